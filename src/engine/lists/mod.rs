//! The change-list algorithm: a generation costs what changes, not what exists.
//!
//! Every cell knows whether it is alive and which of its neighbours are, so nothing is ever
//! recounted. Four lists say where there is work to do:
//!
//! | list      | holds                                               |
//! |-----------|-----------------------------------------------------|
//! | CouldLive | dead cells whose count has become a birth count     |
//! | CouldDie  | live cells whose count has left the survival counts |
//! | Live      | cells born in this generation                       |
//! | Die       | cells that died in this generation                  |
//!
//! A generation is four phases. **Live** and **Die** settle the candidates without touching any
//! count, which is what makes births and deaths simultaneous. **AddNbrs** and **SubNbrs** then tell
//! the neighbours, and nominate the next generation's candidates.
//!
//! Before the first generation, **CreateLists** makes the counts and the first candidates.
//!
//! Every stage works through any range of its entries, and then ends. The tick gives it them all, and
//! the lens one at a time, so both run the same code and leave the same lists.
//!
//! In chaos no processor can guess which cells qualify, and a wrong guess costs more than the work. So
//! the phases do the same steps for every cell, with `&` and `_if` in place of branches.
//!
//! The method is from Kruse, Tondo and Leung, *Data Structures & Program Design in C*, 2nd edition.

mod cell;
mod field;
mod stage;
mod step;

use std::convert::Infallible;
use std::hint::select_unpredictable;
use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use cell::{Cell, List};
use field::{CellId, Field};
pub(crate) use stage::{Phase, Position, Setup, Stage};
pub(crate) use step::{Admission, Nomination, Step, Touch, Verdict};

use super::{Moment, Run, Stepper, Stop};
use crate::pattern::{Pattern, Point, Rect};
use crate::rule::Rule;

/// Cells tell their neighbours this many at a time, so that the waits for their memory overlap.
const BATCH: usize = 32;

#[derive(Clone)]
pub(crate) struct Lists {
    field: Field,
    could_live: Vec<CellId>,
    could_die: Vec<CellId>,
    live: Vec<CellId>,
    die: Vec<CellId>,
    /// The cells that CreateLists is to read, and then the live ones whose counts it is to check.
    given: Arc<[Point]>,
    unchecked: Vec<CellId>,

    rule: Rule,
    alternates: bool,
    /// Whether the rule flips a cell, by [`Cell::situation`].
    flips: [bool; 512],
    /// Whether a cell is to be nominated, and isn't a candidate yet, by [`Cell::standing`].
    qualifies: [bool; 2048],
    /// Room for a batch's nominees. Clearing it anew would cost a small pattern a tenth of its time.
    scratch: Vec<[CellId; 8 * BATCH]>,
    at: Position,
    /// The candidates with which this generation began, once Live has ended.
    examined: usize,
}

// The algorithm.
impl Lists {
    /// Deals with the next `count` entries of the stage that is under way, or as many as it has left.
    pub(crate) fn work(&mut self, count: usize) {
        let entries = self.at.done..self.at.done.saturating_add(count).min(self.entries());
        self.at.done = entries.end;
        match self.at.stage {
            Stage::Setup(Setup::Read) => entries.for_each(|at| self.admit(self.given[at])),
            Stage::Setup(Setup::Count) | Stage::Phase(Phase::AddNbrs) => self.add_to_neighbours(entries),
            Stage::Setup(Setup::Empty) => {}
            // A lone cell is nobody's neighbour, so nothing else would nominate it.
            Stage::Setup(Setup::Check) => entries.for_each(|at| self.nominate(self.unchecked[at])),
            Stage::Phase(Phase::Live) => self.bring_to_life(entries),
            Stage::Phase(Phase::Die) => self.kill(entries),
            Stage::Phase(Phase::SubNbrs) => self.take_from_neighbours(entries),
        }
    }

    /// Runs what is left of the stage that is under way, and moves on to the next.
    fn finish_stage(&mut self) {
        self.work(usize::MAX);
        match self.at.stage {
            Stage::Setup(Setup::Read) => {
                self.given = Arc::default();
                self.nominate_where(self.flips_while_counting());
            }
            Stage::Setup(Setup::Count) => self.nominate_where(self.flips),
            Stage::Setup(Setup::Empty) => {
                self.unchecked = take(&mut self.live);
                self.unchecked.iter().for_each(|&id| self.field[id].leave(List::Live));
            }
            Stage::Setup(Setup::Check) => self.unchecked = Vec::new(),
            Stage::Phase(Phase::Live) => {
                self.examined = self.candidates();
                self.could_live.clear();
            }
            Stage::Phase(Phase::Die) => self.could_die.clear(),
            Stage::Phase(Phase::AddNbrs) => {}
            Stage::Phase(Phase::SubNbrs) => self.finish_generation(),
        }
        (self.at.stage, self.at.done) = (self.at.stage.next(), 0);
    }

    /// CreateLists. A given cell comes alive and joins Live, once, if it is on the grid.
    fn admit(&mut self, point: Point) {
        if self.rule.topology().area().contains(point) {
            let id = self.field.make_cell(point);
            let cell = &mut self.field[id];
            if !cell.is_on(List::Live) {
                cell.flip();
                cell.join_if(List::Live, true);
                self.live.push(id);
            }
        }
    }

    /// Phase 1. Each CouldLive cell that is still due to be born comes alive, and joins Live.
    fn bring_to_life(&mut self, entries: Range<usize>) {
        self.field.sift(&self.could_live[entries], &mut self.live, |cell| {
            cell.leave(List::CouldLive);
            // A nomination goes stale if the count moves on again, so look once more.
            let is_born = !cell.is_alive() & self.flips[cell.situation()];
            cell.flip_if(is_born);
            cell.join_if(List::Live, is_born);
            is_born
        });
    }

    /// Phase 2. Each CouldDie cell that is still due to die does so, and joins Die.
    fn kill(&mut self, entries: Range<usize>) {
        self.field.sift(&self.could_die[entries], &mut self.die, |cell| {
            cell.leave(List::CouldDie);
            // An edit can put a cell on both lists, and one born a moment ago must not die too.
            let dies = cell.is_alive() & !cell.is_on(List::Live) & self.flips[cell.situation()];
            cell.flip_if(dies);
            cell.join_if(List::Die, dies);
            dies
        });
    }

    /// Phase 3. Each Live cell adds one to its neighbours' counts.
    fn add_to_neighbours(&mut self, entries: Range<usize>) {
        let live = take(&mut self.live);
        self.tell_neighbours(&live[entries], Cell::add_neighbour);
        self.live = live;
    }

    /// Phase 4. Each Die cell takes one from its neighbours' counts.
    fn take_from_neighbours(&mut self, entries: Range<usize>) {
        let die = take(&mut self.die);
        self.tell_neighbours(&die[entries], Cell::remove_neighbour);
        self.die = die;
    }

    /// Updates the counts round these cells, and nominates the neighbours that then qualify.
    fn tell_neighbours(&mut self, ids: &[CellId], update: impl Fn(&mut Cell, u8)) {
        let mut scratch = take(&mut self.scratch);
        scratch.resize(2, [CellId::default(); 8 * BATCH]);
        let [qualified, spare] = &mut scratch[..] else { unreachable!("it has just been resized") };
        for batch in ids.chunks(BATCH) {
            let mut count = 0;
            for &id in batch {
                self.field.for_each_neighbour(id, |neighbour, cell, side| {
                    update(cell, side);
                    qualified[count % qualified.len()] = neighbour;
                    count += usize::from(self.qualifies[cell.standing()]);
                });
            }
            self.enlist(&mut qualified[..count], spare);
        }
        self.scratch = scratch;
    }

    /// Puts each of these cells on its list of candidates, once. Its count may have moved on since it qualified,
    /// but it joins all the same, so that the lists come out as they would one cell at a time.
    #[inline]
    fn enlist(&mut self, ids: &mut [CellId], alive: &mut [CellId; 8 * BATCH]) {
        let (mut dead_count, mut alive_count) = (0, 0);
        for at in 0..ids.len() {
            let id = ids[at];
            let cell = &mut self.field[id];
            let is_new = !cell.is_on(cell.candidates_list());
            cell.join_if(cell.candidates_list(), true);
            (ids[dead_count], alive[alive_count % (8 * BATCH)]) = (id, id);
            dead_count += usize::from(is_new & !cell.is_alive());
            alive_count += usize::from(is_new & cell.is_alive());
        }
        self.could_live.extend_from_slice(&ids[..dead_count]);
        self.could_die.extend_from_slice(&alive[..alive_count]);
    }

    /// Makes a cell a candidate if the rule would flip it as things stand, and it isn't one already.
    #[inline]
    fn nominate(&mut self, id: CellId) {
        let cell = &mut self.field[id];
        if self.qualifies[cell.standing()] {
            cell.join_if(cell.candidates_list(), true);
            select_unpredictable(cell.is_alive(), &mut self.could_die, &mut self.could_live).push(id);
        }
    }

    /// Live and Die are spent. Their cells nominate themselves, since one may flip again with no
    /// change beside it: in HighLife, a cell born with six neighbours dies next.
    fn finish_generation(&mut self) {
        self.field.note_flips(&self.live, &self.die);
        let (mut live, mut die) = (take(&mut self.live), take(&mut self.die));
        for (list, ids) in [(List::Live, &mut live), (List::Die, &mut die)] {
            for id in ids.drain(..) {
                self.field[id].leave(list);
                self.nominate(id);
            }
        }
        self.at.generation += 1;
        // The emptied lists keep their memory for the next generation, unless the pattern has shrunk.
        if !self.field.tidy([&mut self.could_live, &mut self.could_die]) {
            (self.live, self.die) = (live, die);
        }
        // Under another table any cell may qualify.
        if self.alternates {
            self.learn_rule();
            self.field.ids().for_each(|id| self.nominate(id));
        }
    }

    /// Fills in the tables for this generation.
    fn learn_rule(&mut self) {
        let table = self.rule.tables()[(self.at.generation % 2) as usize];
        self.flips = std::array::from_fn(|situation| {
            let cell = Cell::numbered(situation);
            table.next(cell.is_alive(), cell.neighbours()) != cell.is_alive()
        });
        self.nominate_where(self.flips);
    }

    /// From now on, cells are nominated in these situations.
    fn nominate_where(&mut self, situations: [bool; 512]) {
        self.qualifies = std::array::from_fn(|standing| {
            let cell = Cell::numbered(standing);
            situations[cell.situation()] & !cell.is_on(cell.candidates_list())
        });
    }

    /// While CreateLists is counting, every live cell has too few neighbours at first. So one is
    /// nominated only when no further neighbours could save it: in Life, on reaching 4.
    fn flips_while_counting(&self) -> [bool; 512] {
        let mut flips = self.flips;
        for situation in (256..512).rev() {
            flips[situation] &= (0..8).all(|side| flips[situation | 1 << side]);
        }
        flips
    }

    /// Edits a cell. A generation that is under way is finished first; a cell off the grid stays dead.
    pub(crate) fn set(&mut self, point: Point, alive: bool) {
        self.complete_generation();
        if self.rule.topology().area().contains(point) && self.cell(point).is_alive() != alive {
            let id = self.field.make_cell(point);
            self.field[id].flip();
            if alive {
                self.field.note_flips(&[id], &[])
            } else {
                self.field.note_flips(&[], &[id])
            }
            self.tell_neighbours(&[id], if alive { Cell::add_neighbour } else { Cell::remove_neighbour });
            self.nominate(id);
        }
    }
}

// Driving it.
impl Lists {
    /// The lists as CreateLists leaves them.
    pub(crate) fn new(moment: &Moment) -> Self {
        let mut lists = Self::blank(moment);
        for_each_cell(&moment.pattern, |cell| lists.admit(cell));
        lists.complete_generation();
        lists
    }

    /// Empty lists, with CreateLists still to run. It reads the `listed` cells if they come to the
    /// moment's pattern, duplicates and strays aside, and otherwise the pattern, row by row.
    pub(crate) fn before_create_lists(moment: &Moment, listed: Option<&[Point]>) -> Self {
        let pattern_of =
            |cells: &[Point]| Moment::new(cells.iter().copied().collect(), moment.rule, 0).pattern;
        let mut given = Vec::new();
        match listed.filter(|cells| pattern_of(cells) == moment.pattern) {
            Some(cells) => given.extend(cells),
            None => for_each_cell(&moment.pattern, |cell| given.push(cell)),
        }
        Self { given: given.into(), ..Self::blank(moment) }
    }

    fn blank(moment: &Moment) -> Self {
        let mut lists = Self {
            field: Field::awaiting(&moment.pattern, moment.rule.topology()),
            could_live: Vec::new(),
            could_die: Vec::new(),
            live: Vec::new(),
            die: Vec::new(),
            given: Arc::default(),
            unchecked: Vec::new(),
            rule: moment.rule,
            alternates: moment.rule.alternates(),
            flips: [false; 512],
            qualifies: [false; 2048],
            scratch: Vec::new(),
            at: Position { generation: moment.generation, stage: Stage::Setup(Setup::Read), done: 0 },
            examined: 0,
        };
        lists.learn_rule();
        lists
    }

    pub(crate) fn live(&mut self) {
        self.run_through(Phase::Live);
    }

    pub(crate) fn die(&mut self) {
        self.run_through(Phase::Die);
    }

    pub(crate) fn add_nbrs(&mut self) {
        self.run_through(Phase::AddNbrs);
    }

    pub(crate) fn sub_nbrs(&mut self) {
        self.run_through(Phase::SubNbrs);
    }

    /// Runs to the end of the generation that is under way, or else of the next.
    pub(crate) fn step(&mut self) {
        self.run_through(Phase::SubNbrs);
    }

    /// Runs from wherever the lists are until `phase` next ends.
    pub(crate) fn run_through(&mut self, phase: Phase) {
        while self.at.stage != Stage::Phase(phase) {
            self.finish_stage();
        }
        self.finish_stage();
    }

    /// Runs what is left of CreateLists, or of a generation that has begun.
    pub(crate) fn complete_generation(&mut self) {
        while self.is_mid_generation() {
            self.finish_stage();
        }
    }

    /// The classic mistake, for teaching: applies the rule to one cell, and lets the change count at once.
    pub(crate) fn update_in_place(&mut self, point: Point) {
        if self.is_due(point) {
            self.set(point, !self.cell(point).is_alive());
        }
    }

    /// Jumps ahead if nothing can ever change again, and tells whether it did.
    pub(crate) fn skip_if_still(&mut self, generations: u128) -> bool {
        let still = self.candidates() == 0 && !self.is_mid_generation() && !self.alternates;
        if still {
            self.at.generation = self.at.generation.saturating_add(generations);
        }
        still
    }
}

fn for_each_cell(pattern: &Pattern, mut visit: impl FnMut(Point)) {
    let Ok(()) = pattern.try_for_each_run(|start, length| {
        (0..length as i64).for_each(|x| visit(start + Point::new(x, 0)));
        Ok::<_, Infallible>(())
    });
}

// Looking inside.
impl Lists {
    /// The least memory that a pattern with this many leaves takes.
    pub(crate) fn memory_for(leaves: u128) -> u128 {
        leaves * Field::CHUNK_BYTES as u128
    }

    /// The last whole generation, even from the middle of the next.
    pub(crate) fn moment(&mut self) -> Moment {
        Moment { pattern: self.snapshot(), rule: self.rule, generation: self.at.generation }
    }

    pub(crate) fn rule(&self) -> &Rule {
        &self.rule
    }

    pub(crate) fn position(&self) -> Position {
        self.at
    }

    /// The phase that is under way or due. During CreateLists, that is Live.
    pub(crate) fn next_phase(&self) -> Phase {
        match self.at.stage {
            Stage::Setup(_) => Phase::Live,
            Stage::Phase(phase) => phase,
        }
    }

    /// Whether CreateLists is still to end, or a generation has begun.
    pub(crate) fn is_mid_generation(&self) -> bool {
        self.at.stage != Stage::Phase(Phase::Live) || self.at.done > 0
    }

    /// The entries of the stage that is under way, done or not.
    pub(crate) fn entries(&self) -> usize {
        if self.at.stage == Stage::Setup(Setup::Read) { self.given.len() } else { self.stage_list().len() }
    }

    /// The cells that the stage works through, once they have been read.
    fn stage_list(&self) -> &[CellId] {
        match self.at.stage {
            Stage::Setup(Setup::Read | Setup::Empty) => &[],
            Stage::Setup(Setup::Count) | Stage::Phase(Phase::AddNbrs) => &self.live,
            Stage::Setup(Setup::Check) => &self.unchecked,
            Stage::Phase(Phase::Live) => &self.could_live,
            Stage::Phase(Phase::Die) => &self.could_die,
            Stage::Phase(Phase::SubNbrs) => &self.die,
        }
    }

    /// The cells that CreateLists has yet to read.
    pub(crate) fn unread(&self) -> &[Point] {
        self.given.get(self.at.done..).unwrap_or_default()
    }

    pub(crate) fn memory(&self) -> usize {
        let listed = [&self.could_live, &self.could_die, &self.live, &self.die, &self.unchecked];
        self.field.memory() + listed.map(Vec::capacity).iter().sum::<usize>() * size_of::<CellId>()
    }

    /// Whether another generation may begin.
    pub(crate) fn check_limits(&self, max_memory: usize) -> Result<(), Stop> {
        let is_born_out_of_reach = |&id: &CellId| {
            let cell = self.field[id];
            !cell.is_alive() && self.flips[cell.situation()] && !Rect::UNIVERSE.contains(self.field.point(id))
        };
        if self.memory() > max_memory.min(Field::MOST_BYTES) {
            Err(Stop::OutOfMemory)
        } else if self.field.reaches_the_end() && self.could_live.iter().any(is_born_out_of_reach) {
            Err(Stop::OutOfReach)
        } else if self.at.generation == u128::MAX {
            Err(Stop::OutOfGenerations)
        } else {
            Ok(())
        }
    }

    pub(crate) fn cell(&self, point: Point) -> Cell {
        self.field.find_cell(point).map_or_else(Cell::default, |id| self.field[id])
    }

    /// The cells in `area` that are alive, have a live neighbour or are on a list.
    pub(crate) fn cells_in(&self, area: Rect) -> impl Iterator<Item = (Point, Cell)> {
        self.field.cells_in(area)
    }

    /// Whether the rule would flip this cell, with the neighbours that it now knows of.
    pub(crate) fn would_flip(&self, cell: Cell) -> bool {
        self.flips[cell.situation()]
    }

    /// The same for the cell at a point.
    pub(crate) fn is_due(&self, point: Point) -> bool {
        self.would_flip(self.cell(point))
    }

    /// A list's cells, in order. A candidate leaves its list as it is tested; Live and Die stay whole
    /// until the generation ends.
    pub(crate) fn members(&self, list: List) -> impl ExactSizeIterator<Item = Point> {
        self.members_from(list, 0)
    }

    /// The same without the first `skipped`, which cost nothing to pass.
    pub(crate) fn members_from(&self, list: List, skipped: usize) -> impl ExactSizeIterator<Item = Point> {
        let tested = |phase| if self.at.stage == Stage::Phase(phase) { self.at.done } else { 0 };
        let ids = match list {
            List::CouldLive => &self.could_live[tested(Phase::Live)..],
            List::CouldDie => &self.could_die[tested(Phase::Die)..],
            List::Live => &self.live,
            List::Die => &self.die,
        };
        ids.get(skipped..).unwrap_or_default().iter().map(|&id| self.field.point(id))
    }

    /// The cells that the next generation will examine.
    pub(crate) fn candidates(&self) -> usize {
        self.could_live.len() + self.could_die.len()
    }

    /// The candidates that the generation under way, or else the next, tests in all.
    pub(crate) fn examined(&self) -> usize {
        if self.next_phase() == Phase::Live { self.candidates() } else { self.examined }
    }

    /// About the work in the next generation, in candidates. An alternating rule has to look at every cell.
    pub(crate) fn cost_of_next_generation(&self) -> usize {
        self.candidates() + if self.alternates { 128 + self.field.memory() / 32 } else { 0 }
    }

    /// About the memory that a snapshot takes: a chunk's sixteen bits a cell become one, plus the tree.
    pub(crate) fn snapshot_bytes(&self) -> usize {
        self.field.memory() / 10
    }

    /// The population of the last whole generation.
    pub(crate) fn population(&self) -> u64 {
        self.field.population()
    }
}

impl Stepper for Lists {
    fn advance(&mut self, run: &mut Run) -> Result<(), Stop> {
        while self.at.generation < run.target && !self.skip_if_still(run.target - self.at.generation) {
            self.check_limits(run.max_memory)?;
            if run.should_pause(self.at.generation, self.cost_of_next_generation())? {
                break;
            }
            self.step();
        }
        Ok(())
    }

    fn generation(&self) -> u128 {
        self.at.generation
    }

    fn snapshot(&mut self) -> Pattern {
        self.field.snapshot()
    }
}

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
//! In chaos no processor can guess which cells qualify, and a wrong guess costs more than the work. So
//! the phases do the same steps for every cell, with `&` and `_if` in place of branches.
//!
//! The method is from Kruse, Tondo and Leung, *Data Structures & Program Design in C*, 2nd edition.

mod cell;
mod field;

use std::hint::select_unpredictable;
use std::mem::take;

pub(crate) use cell::{Cell, List};
use field::{CellId, Field};

use super::{Moment, Run, Stepper, Stop};
use crate::pattern::{Pattern, Point, Rect};
use crate::rule::Rule;

/// The phases of a generation, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Live,
    Die,
    AddNbrs,
    SubNbrs,
}

pub(crate) struct Lists {
    field: Field,
    could_live: Vec<CellId>,
    could_die: Vec<CellId>,
    live: Vec<CellId>,
    die: Vec<CellId>,

    rule: Rule,
    alternates: bool,
    /// Whether the rule flips a cell, by [`Cell::situation`].
    flips: [bool; 512],
    /// Whether a cell is due to flip and not yet a candidate, by [`Cell::standing`].
    qualifies: [bool; 2048],
    generation: u128,
    next_phase: Phase,
}

// The algorithm.
impl Lists {
    /// Phase 1. Each CouldLive cell that is still due to be born comes alive, and joins Live.
    pub(crate) fn live(&mut self) {
        self.field.sift(&mut self.could_live, &mut self.live, |cell| {
            cell.leave(List::CouldLive);
            // A nomination goes stale if the count moves on again, so look once more.
            let is_born = !cell.is_alive() & self.flips[cell.situation()];
            cell.flip_if(is_born);
            cell.join_if(List::Live, is_born);
            is_born
        });
        self.next_phase = Phase::Die;
    }

    /// Phase 2. Each CouldDie cell that is still due to die does so, and joins Die.
    pub(crate) fn die(&mut self) {
        self.field.sift(&mut self.could_die, &mut self.die, |cell| {
            cell.leave(List::CouldDie);
            // An edit can put a cell on both lists, and one born a moment ago must not die too.
            let dies = cell.is_alive() & !cell.is_on(List::Live) & self.flips[cell.situation()];
            cell.flip_if(dies);
            cell.join_if(List::Die, dies);
            dies
        });
        self.next_phase = Phase::AddNbrs;
    }

    /// Phase 3. Each Live cell adds one to its neighbours' counts.
    pub(crate) fn add_nbrs(&mut self) {
        let live = take(&mut self.live);
        self.tell_neighbours(&live, Cell::add_neighbour);
        self.live = live;
        self.next_phase = Phase::SubNbrs;
    }

    /// Phase 4. Each Die cell takes one from its neighbours' counts, and the generation is complete.
    pub(crate) fn sub_nbrs(&mut self) {
        let die = take(&mut self.die);
        self.tell_neighbours(&die, Cell::remove_neighbour);
        self.die = die;
        self.finish_generation();
        self.next_phase = Phase::Live;
    }

    /// Updates the counts round these cells, and nominates the neighbours that then qualify.
    fn tell_neighbours(&mut self, ids: &[CellId], update: impl Fn(&mut Cell, u8)) {
        // A few cells at a time, so that the waits for their memory overlap.
        const BATCH: usize = 32;
        let mut qualified = [CellId::default(); 8 * BATCH];
        for batch in ids.chunks(BATCH) {
            let mut count = 0;
            for &id in batch {
                self.field.for_each_neighbour(id, |neighbour, cell, side| {
                    update(cell, side);
                    qualified[count % qualified.len()] = neighbour;
                    count += usize::from(self.qualifies[cell.standing()]);
                });
            }
            qualified[..count].iter().for_each(|&id| self.nominate(id));
        }
    }

    /// Makes a cell a candidate if the rule would flip it as things stand, and it isn't one already.
    #[inline]
    fn nominate(&mut self, id: CellId) {
        let cell = &mut self.field[id];
        let qualifies = self.qualifies[cell.standing()];
        cell.join_if(cell.candidates_list(), qualifies);
        let list = select_unpredictable(cell.is_alive(), &mut self.could_die, &mut self.could_live);
        list.push(id);
        list.truncate(list.len() - usize::from(!qualifies));
    }

    /// The same, but quicker where few cells qualify.
    fn nominate_unlikely(&mut self, id: CellId) {
        if self.qualifies[self.field[id].standing()] {
            self.nominate(id);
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
                self.nominate_unlikely(id);
            }
        }
        self.generation += 1;
        // The emptied lists keep their memory for the next generation, unless the pattern has shrunk.
        if !self.field.tidy([&mut self.could_live, &mut self.could_die]) {
            (self.live, self.die) = (live, die);
        }
        if self.alternates {
            self.create_lists();
        }
    }

    /// CreateLists: nominates from scratch, at the start and whenever the rule's table changes.
    fn create_lists(&mut self) {
        let table = self.rule.tables()[(self.generation % 2) as usize];
        self.flips = std::array::from_fn(|situation| {
            let cell = Cell::numbered(situation);
            table.next(cell.is_alive(), cell.neighbours()) != cell.is_alive()
        });
        self.qualifies = std::array::from_fn(|standing| {
            let cell = Cell::numbered(standing);
            self.flips[cell.situation()] && !cell.is_on(cell.candidates_list())
        });
        for id in self.field.ids() {
            self.nominate_unlikely(id);
        }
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

// Driving it, and looking inside.
impl Lists {
    pub(crate) fn new(moment: &Moment) -> Self {
        let mut lists = Self {
            field: Field::new(&moment.pattern, moment.rule.topology()),
            could_live: Vec::new(),
            could_die: Vec::new(),
            live: Vec::new(),
            die: Vec::new(),
            rule: moment.rule,
            alternates: moment.rule.alternates(),
            flips: [false; 512],
            qualifies: [false; 2048],
            generation: moment.generation,
            next_phase: Phase::Live,
        };
        lists.create_lists();
        lists
    }

    /// The least memory that a pattern with this many leaves takes.
    pub(crate) fn memory_for(leaves: u128) -> u128 {
        leaves * Field::CHUNK_BYTES as u128
    }

    /// The last whole generation, even from the middle of the next.
    pub(crate) fn moment(&mut self) -> Moment {
        Moment { pattern: self.snapshot(), rule: self.rule, generation: self.generation }
    }

    pub(crate) fn next_phase(&self) -> Phase {
        self.next_phase
    }

    /// Whether another generation may begin.
    pub(crate) fn check_limits(&self, max_memory: usize) -> Result<(), Stop> {
        let is_born_out_of_reach = |&id: &CellId| {
            let cell = self.field[id];
            !cell.is_alive() && self.flips[cell.situation()] && !Rect::UNIVERSE.contains(self.field.point(id))
        };
        let listed = [&self.could_live, &self.could_die, &self.live, &self.die].map(Vec::capacity);
        let memory = self.field.memory() + listed.iter().sum::<usize>() * size_of::<CellId>();
        if memory > max_memory.min(Field::MOST_BYTES) {
            Err(Stop::OutOfMemory)
        } else if self.field.reaches_the_end() && self.could_live.iter().any(is_born_out_of_reach) {
            Err(Stop::OutOfReach)
        } else if self.generation == u128::MAX {
            Err(Stop::OutOfGenerations)
        } else {
            Ok(())
        }
    }

    pub(crate) fn step(&mut self) {
        if self.next_phase == Phase::Live {
            self.live();
        }
        self.complete_generation();
    }

    /// Runs what is left of a generation that has begun.
    pub(crate) fn complete_generation(&mut self) {
        loop {
            match self.next_phase {
                Phase::Live => return,
                Phase::Die => self.die(),
                Phase::AddNbrs => self.add_nbrs(),
                Phase::SubNbrs => self.sub_nbrs(),
            }
        }
    }

    /// Jumps ahead if nothing can ever change again, and tells whether it did.
    pub(crate) fn skip_if_still(&mut self, generations: u128) -> bool {
        let still = self.candidates() == 0 && self.next_phase == Phase::Live && !self.alternates;
        if still {
            self.generation = self.generation.saturating_add(generations);
        }
        still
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

    pub(crate) fn members(&self, list: List) -> impl ExactSizeIterator<Item = Point> {
        let ids = match list {
            List::CouldLive => &self.could_live,
            List::CouldDie => &self.could_die,
            List::Live => &self.live,
            List::Die => &self.die,
        };
        ids.iter().map(|&id| self.field.point(id))
    }

    /// The cells that the next generation will examine.
    pub(crate) fn candidates(&self) -> usize {
        self.could_live.len() + self.could_die.len()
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
        while self.generation < run.target && !self.skip_if_still(run.target - self.generation) {
            self.check_limits(run.max_memory)?;
            if run.should_pause(self.generation, self.cost_of_next_generation())? {
                break;
            }
            self.step();
        }
        Ok(())
    }

    fn generation(&self) -> u128 {
        self.generation
    }

    fn snapshot(&mut self) -> Pattern {
        self.field.snapshot()
    }
}

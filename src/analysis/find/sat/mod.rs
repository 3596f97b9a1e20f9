//! Parents and still lifes, by a SAT solver.
//!
//! Each cell in each generation is a variable, and the rule becomes clauses ([`step`]). Every thread has a solver of its
//! own, which takes its own course through the same [`formula`], and the first to finish answers for all.

mod cover;
mod formula;
mod step;

use std::sync::Mutex;

use formula::{Bit, Count, Formula};
use rustc_hash::FxHashMap;
use step::{Encoding, Generation, Step};

use super::symmetry::RoomSymmetry;
use super::transitions::Transitions;
use super::watch::{GaveUp, Method, Next, Watch};
use crate::model::pattern::{Point, Rect};
use crate::support::platform::{lock, on_threads};

/// Generations that follow one from another. The first is what is searched for.
pub(super) struct Evolution {
    pub(super) transitions: Transitions,
    /// Whether the first generation is an odd one.
    pub(super) starts_odd: bool,
    /// For each generation but the last, where its cells may be.
    pub(super) rooms: Vec<Rect>,
    pub(super) ending: Ending,
    pub(super) symmetry: RoomSymmetry,
    /// Cells of the first generation, and whether each is alive.
    pub(super) fixed: Vec<(Point, bool)>,
}

pub(super) enum Ending {
    /// The last generation is the first again, and isn't empty.
    Still,
    /// It is these cells and no others.
    Exactly(Vec<Point>),
    /// It is these cells within that area. Each room is one cell larger all round than the next, and what happens
    /// outside them is ignored.
    Within(Vec<Point>, Rect),
}

pub(super) struct SatSearch {
    evolution: Evolution,
    encodings: Vec<Encoding>,
    /// Kept between calls, with all that they have learnt.
    solvers: Vec<Solver>,
    /// Each is sorted.
    given: Vec<Vec<Point>>,
}

struct Solver {
    formula: Formula,
    first: Generation,
    population: Option<Count>,
    /// How many of the solutions that were given it has been told to avoid.
    avoided: usize,
}

impl SatSearch {
    pub(super) fn new(evolution: Evolution) -> Self {
        let encodings = evolution.transitions.tables.iter().map(Encoding::of).collect();
        Self { evolution, encodings, solvers: Vec::new(), given: Vec::new() }
    }

}

impl Method for SatSearch {
    fn next(&mut self, most_cells: Option<u32>, watch: &Watch) -> Next {
        let mut watch = watch.clone();
        loop {
            match self.race(most_cells, &watch.for_round()) {
                // Fewer solvers have more memory each.
                Err(GaveUp::OutOfMemory) if watch.threads > 1 => {
                    watch.threads /= 2;
                    self.solvers.truncate(watch.threads);
                }
                Ok(Some(mut cells)) => {
                    cells.sort_unstable();
                    self.given.push(cells.clone());
                    return Ok(Some(cells));
                }
                other => return other,
            }
        }
    }

}

impl SatSearch {
    fn race(&mut self, most_cells: Option<u32>, watch: &Watch) -> Next {
        let mut kept = std::mem::take(&mut self.solvers).into_iter();
        let waiting = Mutex::new((0..watch.threads).map(|seed| (seed, kept.next())));
        let (finished, answer) = (Mutex::new(Vec::new()), Mutex::new(None));
        on_threads(watch.threads, || {
            let Some((seed, solver)) = lock(&waiting).next() else { return };
            let Ok(mut solver) = solver.map_or_else(|| self.build(seed, watch), Ok) else { return };
            if let Ok(found) = solver.solve(&self.given, most_cells, watch) {
                lock(&answer).get_or_insert(found);
                watch.end_round();
            }
            lock(&finished).push(solver);
        });
        self.solvers.append(&mut lock(&finished));
        lock(&answer).take().ok_or_else(|| watch.check().err().unwrap_or(GaveUp::OutOfMemory))
    }

    fn build(&self, seed: usize, watch: &Watch) -> Result<Solver, GaveUp> {
        let Evolution { transitions, starts_odd, rooms, ending, symmetry, fixed } = &self.evolution;
        let mut formula = Formula::new(seed, watch);
        let mut generations: Vec<_> = rooms.iter().enumerate().map(|(i, &room)| unknown(&mut formula, room.padded(-(i as i64 * crate::knob("CONE", 0) / 10)), *symmetry, crate::knob(if i == 0 { "UP0" } else { "UP" }, 0))).collect();
        let dense = crate::knob("DENSE", 0) as u32;
        if dense > 0 { for g in &generations[1..] { for cell in g.area.points() { let (w, h) = (crate::knob("DW", 3) as u64, crate::knob("DH", 3) as u64);
          for (w, h) in [(w, h), (h, w)].into_iter().take(if w == h { 1 } else { 2 }) {
            let b: Vec<_> = Rect::sized(cell, w, h).points().map(|c| g.at(c)).collect();
            for m in 0u32..1 << b.len() { if m.count_ones() == dense { formula.require_any((0..b.len()).filter(|i| m >> i & 1 == 1).map(|i| !b[i])); } } } } } }
        let first = generations[0].clone();
        for &(cell, is_alive) in fixed {
            formula.require_any([first.at(cell).is(is_alive)]);
        }
        generations.push(match ending {
            Ending::Still => {
                formula.require_any(first.bits.iter().copied());
                first.clone()
            }
            Ending::Exactly(cells) => known(cells, first.area),
            Ending::Within(cells, area) => known(cells, *area),
        });
        for (index, [before, after]) in generations.array_windows().enumerate().rev() {
            let mut step = Step::new(&self.encodings[transitions.index_at(index + usize::from(*starts_odd))], before);
            let area = if matches!(ending, Ending::Within(..)) { after.area } else { before.area.padded(1) };
            for cell in area.points() {
                step.require(&mut formula, cell, after.at(cell));
                if cell.x == area.right {
                    formula.check()?;
                }
            }
            if index > 0 && crate::knob("GROW", 0) == 1 { formula.solve(); }
        }
        Ok(Solver { formula, first, population: None, avoided: 0 })
    }
}

fn unknown(formula: &mut Formula, area: Rect, symmetry: RoomSymmetry, up: i64) -> Generation {
    let mut by_first_image = FxHashMap::default();
    let bit = |cell| *by_first_image.entry(symmetry.images(cell, area).min()).or_insert_with(|| formula.new_knob(up, true));
    Generation { area, bits: area.points().map(bit).collect() }
}

/// `cells` are sorted.
fn known(cells: &[Point], area: Rect) -> Generation {
    Generation { area, bits: area.points().map(|cell| Bit::Known(cells.binary_search(&cell).is_ok())).collect() }
}

impl Solver {
    fn solve(&mut self, given: &[Vec<Point>], most_cells: Option<u32>, watch: &Watch) -> Next {
        let Self { formula, first, population, avoided } = self;
        formula.set_watch(watch);
        for cells in &given[*avoided..] {
            formula.require_any(first.area.points().map(|cell| first.at(cell).is(cells.binary_search(&cell).is_err())));
        }
        *avoided = given.len();
        if let Some(too_many) = most_cells.map(|most| most as usize + 1).filter(|&it| it <= first.bits.len()) {
            let count = match population {
                Some(count) => count,
                None => population.insert(formula.count(&first.bits, too_many)?),
            };
            formula.require_any([!count.is_at_least(too_many)]);
        }
        let is_satisfied = formula.solve().ok_or(GaveUp::Stopped)?;
        Ok(is_satisfied.then(|| first.area.points().filter(|&cell| formula.value(first.at(cell))).collect()))
    }
}

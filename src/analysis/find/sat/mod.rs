//! Parents and still lifes, by a SAT solver.
//!
//! Each cell in each generation is a variable, and the rule becomes clauses ([`generation`]). Every thread has a solver of its
//! own, which takes its own course through the same [`formula`], and the first to finish answers for all.

mod cover;
mod formula;
mod generation;

use std::sync::Mutex;

use cover::{Case, cover};
use formula::{Count, Formula};
use generation::Generation;

use super::symmetry::RoomSymmetry;
use super::transitions::Transitions;
use super::watch::{GaveUp, Method, Next, Watch};
use crate::model::pattern::{Point, Rect};
use crate::support::platform::{lock, on_threads};

/// Generations that follow one from another. The first is what is searched for.
#[derive(Clone)]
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

#[derive(Clone)]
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
    /// For each of the rule's tables.
    cases: Vec<Vec<Case>>,
    /// Kept between calls, with all that they have learnt.
    solvers: Vec<Solver>,
    /// As many as fit in memory.
    most_solvers: usize,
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
        let cases = evolution.transitions.tables.iter().map(cover).collect();
        Self { evolution, cases, solvers: Vec::new(), most_solvers: usize::MAX, given: Vec::new() }
    }
}

impl Method for SatSearch {
    fn next(&mut self, most_cells: Option<u32>, watch: &Watch) -> Next {
        let mut watch = watch.clone();
        loop {
            watch.threads = watch.threads.min(self.most_solvers);
            match self.race(most_cells, &watch.for_round()) {
                // Fewer solvers have more memory each.
                Err(GaveUp::OutOfMemory) if watch.threads > 1 => {
                    self.most_solvers = watch.threads / 2;
                    self.solvers.truncate(self.most_solvers);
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
        let (finished, answer, failure) = (Mutex::new(Vec::new()), Mutex::new(None), Mutex::new(None));
        on_threads(watch.threads, || {
            let Some((seed, solver)) = lock(&waiting).next() else { return };
            let solved = solver.map_or_else(|| self.build(seed, watch), Ok).and_then(|mut solver| {
                let solved = solver.solve(&self.given, most_cells, watch);
                lock(&finished).push(solver);
                solved
            });
            match solved {
                Ok(found) => {
                    lock(&answer).get_or_insert(found);
                    watch.end_round();
                }
                Err(reason) => *lock(&failure) = Some(reason),
            }
        });
        self.solvers.append(&mut lock(&finished));
        lock(&answer).take().ok_or_else(|| lock(&failure).unwrap_or(GaveUp::Stopped))
    }

    fn build(&self, seed: usize, watch: &Watch) -> Result<Solver, GaveUp> {
        let Evolution { transitions, starts_odd, rooms, ending, symmetry, fixed } = &self.evolution;
        let mut formula = Formula::new(seed, watch);
        let mut generations: Vec<_> =
            rooms.iter().map(|&room| Generation::unknown(&mut formula, room, *symmetry)).collect();
        let first = generations[0].clone();
        for &(cell, is_alive) in fixed {
            formula.require_any([first.at(cell).is(is_alive)]);
        }
        generations.push(match ending {
            Ending::Still => {
                formula.require_any(first.bits.iter().copied());
                first.clone()
            }
            Ending::Exactly(cells) => Generation::known(cells, rooms[rooms.len() - 1]),
            Ending::Within(cells, area) => Generation::known(cells, *area),
        });
        for (index, [before, after]) in generations.array_windows().enumerate().rev() {
            let cases = &self.cases[transitions.index_at(index + usize::from(*starts_odd))];
            let is_loose = matches!(ending, Ending::Within(..));
            let area = if is_loose { after.area } else { before.area.padded(1).union(after.area) };
            for cell in area.points() {
                before.require_next(&mut formula, cases, cell, after.at(cell));
                formula.check()?;
            }
        }
        Ok(Solver { formula, first, population: None, avoided: 0 })
    }
}

impl Solver {
    fn solve(&mut self, given: &[Vec<Point>], most_cells: Option<u32>, watch: &Watch) -> Next {
        let Self { formula, first, population, avoided } = self;
        formula.set_watch(watch);
        for cells in &given[*avoided..] {
            formula.require_any(
                first.area.points().map(|cell| first.at(cell).is(cells.binary_search(&cell).is_err())),
            );
        }
        *avoided = given.len();
        if let Some(too_many) = most_cells.map(|most| most as usize + 1).filter(|&it| it <= first.bits.len())
        {
            let count = match population {
                Some(count) => count,
                None => population.insert(formula.count(&first.bits, too_many)?),
            };
            formula.require_any([!count.is_at_least(too_many)]);
        }
        let is_satisfied = formula.solve()?;
        Ok(is_satisfied.then(|| first.area.points().filter(|&cell| formula.value(first.at(cell))).collect()))
    }
}

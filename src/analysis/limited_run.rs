//! Running a pattern a generation at a time, under a limit on generations and on work.

use super::runner::Runner;
use crate::engine::lists::Lists;
use crate::engine::{Stop, default_max_memory};
use crate::model::Moment;
use crate::model::pattern::Pattern;
use crate::support::progress::Progress;
use crate::support::text::grouped;

/// How long to wait for a pattern to settle. Whichever limit is met first ends the wait.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) generations: u64,
    /// Cells examined, over all generations.
    pub(crate) work: u64,
}

impl Limits {
    pub(crate) const USUAL: Self = Self { generations: USUAL_GENERATIONS, work: USUAL_WORK };
    pub(crate) const DESCRIPTION: &str = "100,000 generations or 250 million cells examined";
}

const USUAL_GENERATIONS: u64 = 100_000;
const USUAL_WORK: u64 = 250_000_000;
const MOST_CELLS: u128 = 2_000_000;

/// Why a pattern couldn't be analysed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AnalysisError {
    /// It has this many cells, which is over the limit.
    #[error("{} cells are too many to analyse; the limit is {}", grouped(.0), grouped(MOST_CELLS))]
    TooLarge(u128),
    /// Replacing objects would make more than this many cells.
    #[error("the copies would have over {} cells in all", grouped(.0))]
    TooManyCopies(u128),
    /// Running it ended early.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

pub(super) fn check_size(pattern: &Pattern) -> Result<(), AnalysisError> {
    match pattern.population() {
        population if population > MOST_CELLS => Err(AnalysisError::TooLarge(population)),
        _ => Ok(()),
    }
}

/// A run that records its populations, and ends when it reaches its [`Limits`].
pub(super) struct LimitedRun<'a> {
    pub(super) runner: Runner,
    /// One for each generation so far, the first included.
    pub(super) populations: Vec<u64>,
    /// The cells examined so far. Callers add the cost of their own analysis.
    pub(super) work: u64,
    pub(super) progress: &'a Progress,
    limits: Limits,
}

impl<'a> LimitedRun<'a> {
    pub(super) fn new(
        moment: &Moment,
        limits: Limits,
        progress: &'a Progress,
    ) -> Result<Self, AnalysisError> {
        check_size(&moment.pattern)?;
        // A few cells may be scattered over a great many of the engine's chunks.
        if Lists::memory_for(moment.pattern.footprint().leaves) > default_max_memory() as u128 / 8 {
            return Err(Stop::OutOfMemory.into());
        }
        let runner = Runner::new(moment);
        Ok(Self { populations: vec![runner.population()], runner, work: 0, limits, progress })
    }

    /// The generations that have been run.
    pub(super) fn age(&self) -> u64 {
        self.populations.len() as u64 - 1
    }

    /// Runs one generation by calling `step`, and returns true. If a limit has been reached, it returns false
    /// instead.
    pub(super) fn step_with(
        &mut self,
        step: impl FnOnce(&mut Runner) -> Result<(), Stop>,
    ) -> Result<bool, Stop> {
        if self.progress.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        let spent = (self.age() as f64 / self.limits.generations as f64)
            .max(self.work as f64 / self.limits.work as f64);
        self.progress.report(spent);
        let is_within_limits = spent < 1.0;
        if is_within_limits {
            self.work += self.runner.cost_of_next_generation();
            step(&mut self.runner)?;
            self.populations.push(self.runner.population());
        }
        Ok(is_within_limits)
    }
}

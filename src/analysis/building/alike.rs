//! Finding every object like one, in any orientation and phase, and replacing them all.

use super::copies::{Placing, Templates};
use crate::analysis::limited_run::{AnalysisError, check_size};
use crate::analysis::motion::Freedom;
use crate::analysis::orbit::Orbit;
use crate::analysis::runner::{Cell, Runner, sorted, without_marks};
use crate::engine::Stop;
use crate::model::Moment;
use crate::model::pattern::Pattern;
use crate::support::progress::Progress;

/// An object with a longer period is found only in the phase that it is in.
const LONGEST_PERIOD: u64 = 512;
/// The same goes for one with more cells than this in all its phases.
const MOST_PHASE_CELLS: usize = 100_000;
/// The most cells that replacing may add.
const MOST_REPLACING_CELLS: u128 = 20_000_000;

pub(crate) struct Alike {
    phases: Vec<Vec<Cell>>,
    /// Each copy's phase, and how to put that phase there.
    copies: Vec<(usize, Placing)>,
}

impl Alike {
    /// The copies of `model` on the `grid`. Marks make no difference.
    pub(crate) fn find(model: &Pattern, grid: &Moment, progress: &Progress) -> Result<Self, AnalysisError> {
        check_size(&grid.pattern)?;
        let (model, grid) = (without_marks(&Moment { pattern: model.clone(), ..*grid }), without_marks(grid));
        let orbit = Orbit::find(&model, LONGEST_PERIOD, Freedom::PLANE);
        let phases = match orbit {
            Some(orbit) if orbit.phases.iter().map(Vec::len).sum::<usize>() <= MOST_PHASE_CELLS => {
                orbit.phases
            }
            _ => vec![sorted(model.pattern.states())],
        };
        let (templates, cells) = (Templates::new(&phases, &grid.rule), sorted(grid.pattern.states()));
        let (map, mut copies) = (cells.iter().copied().collect(), Vec::new());
        for some in cells.chunks(1024) {
            if progress.is_cancelled() {
                return Err(Stop::Cancelled.into());
            }
            copies.extend(templates.find(some, &map));
        }
        Ok(Self { phases, copies })
    }

    pub(crate) fn count(&self) -> usize {
        self.copies.len()
    }

    /// The cells of all the copies.
    pub(crate) fn cells(&self) -> Pattern {
        self.in_each_place(&self.phases)
    }

    /// `other` lies as it should relative to the model. This gives it likewise at each copy, turned as that is, and
    /// advanced by as many generations as that is ahead.
    pub(crate) fn replacements(&self, other: &Moment, progress: &Progress) -> Result<Pattern, AnalysisError> {
        check_size(&other.pattern)?;
        let total = other.pattern.population().saturating_mul(self.count().max(self.phases.len()) as u128);
        if total > MOST_REPLACING_CELLS {
            return Err(AnalysisError::TooManyCopies(MOST_REPLACING_CELLS));
        }
        // The first phase keeps any marks.
        let (mut phases, mut runner) =
            (vec![sorted(other.pattern.states())], Runner::new(&without_marks(other)));
        while self.copies.iter().any(|&(phase, _)| phase >= phases.len()) {
            if progress.is_cancelled() {
                return Err(Stop::Cancelled.into());
            }
            runner.step()?;
            phases.push(runner.cells());
        }
        Ok(self.in_each_place(&phases))
    }

    fn in_each_place(&self, phases: &[Vec<Cell>]) -> Pattern {
        let placed = |&(phase, placing): &(usize, Placing)| placing.cells(phases[phase].iter().copied());
        Pattern::from_states(self.copies.iter().flat_map(placed))
    }
}

//! Running ships and oscillators backward. Life can't be run backward, but whatever is periodic can.

use super::inventory::Inventory;
use crate::analysis::limited_run::{AnalysisError, check_size};
use crate::analysis::runner::without_marks;
use crate::engine::{Options, Stop, Universe};
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point};
use crate::support::progress::Progress;
use crate::support::text::{counted, grouped};

/// An object with a longer period can't be rewound.
const LONGEST_PERIOD: u64 = 1024;
const FURTHEST_BACK: u64 = 1_000_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum RewindError {
    #[error(
        "the cells at x {}, y {} aren't a still life, a ship or an oscillator, and only those can be run backward",
        grouped(.0.x),
        grouped(.0.y)
    )]
    NotPeriodic(Point),
    #[error("going back {}, the objects would run into each other or off the grid", counted((*.0).into(), "generation"))]
    WouldMeet(u64),
    #[error("under this rule, odd generations are stored inverted, so it must go back by an even number")]
    OddUnderB0,
    #[error("the most is {} generations at once", grouped(FURTHEST_BACK))]
    TooFar,
    #[error(transparent)]
    Analysis(#[from] AnalysisError),
}

impl From<Stop> for RewindError {
    fn from(stop: Stop) -> Self {
        Self::Analysis(stop.into())
    }
}

/// The cells, without marks, that become these in so many generations. That is checked by running them.
pub(crate) fn rewound(
    moment: &Moment,
    generations: u64,
    progress: &Progress,
) -> Result<Pattern, RewindError> {
    if generations > FURTHEST_BACK {
        return Err(RewindError::TooFar);
    }
    if generations % 2 == 1 && moment.rule.alternates() {
        return Err(RewindError::OddUnderB0);
    }
    // Only whether the generation is odd matters.
    let moment = without_marks(&Moment { generation: moment.generation % 2, ..moment.clone() });
    check_size(&moment.pattern)?;
    let Inventory { objects, active } = Inventory::of(&moment, LONGEST_PERIOD, progress)?;
    if let Some(&(cell, _)) = active.first() {
        return Err(RewindError::NotPeriodic(cell));
    }
    let earlier =
        Pattern::from_states(objects.iter().flat_map(|object| object.cells_at(-(generations as i64))));
    let mut universe =
        Universe::at(Moment::new(earlier.clone(), moment.rule, moment.generation), Options::default());
    // Ships that crash on the way may leave chaos that is slow to run, so this looks now and then.
    let mut done = 0;
    while done < generations {
        let step = (done.max(256)).min(generations - done);
        universe.advance_with(step.into(), progress)?;
        done += step;
        let due = objects.iter().flat_map(|object| object.cells_at(done as i64 - generations as i64));
        if universe.pattern() != Pattern::from_states(due) {
            return Err(RewindError::WouldMeet(generations));
        }
    }
    Ok(earlier)
}

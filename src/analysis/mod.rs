//! What a pattern is, and what it settles into.

mod ash;
mod census;
mod identify;
mod orbit;
mod separate;
mod tally;

pub(crate) use census::census;
pub(crate) use identify::{Identity, identify, identify_within};
pub(crate) use orbit::Motion;
pub(crate) use tally::Census;

use crate::engine::lists::Lists;
use crate::engine::{Moment, Stepper, Stop, default_max_memory};
use crate::formats::Behaviour;
use crate::pattern::Point;
use crate::progress::Progress;
use crate::text::grouped;

/// How long to wait for a pattern to settle. Whichever limit is met first ends the wait.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    pub(crate) generations: u64,
    /// Cells examined, over all generations.
    pub(crate) work: u64,
}

impl Patience {
    pub(crate) const USUAL: Self = Self { generations: 100_000, work: 250_000_000 };
    pub(crate) const DESCRIPTION: &str = "100,000 generations or 250 million cells examined";
}

const MOST_CELLS: u128 = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum AnalysisError {
    #[error("{} cells are too many to analyse; the limit is {}", grouped(.0), grouped(MOST_CELLS))]
    TooLarge(u128),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// The list engine, run under a limit of patience.
struct Trial<'a> {
    lists: Lists,
    age: u64,
    work: u64,
    patience: Patience,
    progress: &'a Progress,
}

impl<'a> Trial<'a> {
    fn new(moment: &Moment, patience: Patience, progress: &'a Progress) -> Result<Self, AnalysisError> {
        match moment.pattern.population() {
            population if population > MOST_CELLS => Err(AnalysisError::TooLarge(population)),
            // A few cells may be scattered over a great many of the engine's chunks.
            _ if Lists::memory_for(moment.pattern.footprint().leaves) > default_max_memory() as u128 / 8 => {
                Err(Stop::OutOfMemory.into())
            }
            _ => Ok(Self { lists: Lists::new(moment), age: 0, work: 0, patience, progress }),
        }
    }

    /// Whether there is patience left for another generation, which it is then charged for.
    fn may_step(&mut self) -> Result<bool, Stop> {
        if self.progress.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        self.lists.check_limits(default_max_memory())?;
        let spent = (self.age as f64 / self.patience.generations as f64)
            .max(self.work as f64 / self.patience.work as f64);
        self.progress.report(spent);
        if spent < 1.0 {
            self.age += 1;
            self.work += self.lists.cost_of_next_generation() as u64;
        }
        Ok(spent < 1.0)
    }
}

/// The live cells in a fixed order, for comparing.
fn sorted_cells(lists: &mut Lists) -> Vec<Point> {
    let mut cells: Vec<_> = lists.snapshot().cells().collect();
    cells.sort_unstable();
    cells
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Behaviour {
    /// A few words, such as "period 30 gun".
    pub(crate) fn summary(self) -> String {
        let motion = |period: u32, dx: i32, dy: i32| Motion {
            period: period.into(),
            shift: Point::new(dx.into(), dy.into()),
        };
        match self {
            Self::StillLife => "still life".into(),
            Self::Oscillator { period } => format!("period {period} oscillator"),
            Self::Spaceship { period, dx, dy } => {
                format!("{} spaceship, period {period}", motion(period, dx, dy).speed())
            }
            Self::Gun { period } => format!("period {period} gun"),
            Self::Puffer { period, dx, dy } => {
                format!("{} puffer, period {period}", motion(period, dx, dy).speed())
            }
            Self::Methuselah { lifespan } => format!("settles at generation {}", grouped(lifespan)),
            Self::Dies { lifespan } => format!("vanishes at generation {}", grouped(lifespan)),
            Self::Replicator { period } => format!("copies itself every {period} generations"),
        }
    }
}

#[cfg(test)]
mod tests;

//! Whether a pattern, taken whole, comes to repeat itself.

use super::building::{Circuit, MOST_CIRCUIT_CELLS};
use super::growth::{Growth, GrowthDetector};
use super::limited_run::{AnalysisError, LimitedRun, Limits};
use super::motion::{Freedom, Motion};
use super::orbit::Orbit;
use super::profile::Profile;
use super::runner::{Runner, without_marks};
use super::{names, sources};
use crate::engine::Stop;
use crate::model::Moment;
use crate::model::pattern::Point;
use crate::support::progress::Progress;
use crate::support::text::{counted, grouped};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Identity {
    Periodic {
        motion: Motion,
        /// The generations that pass before the cycle begins.
        after: u64,
        /// This and the profile are missing only for an enormous object.
        apgcode: Option<String>,
        name: Option<&'static str>,
        profile: Option<Box<Profile>>,
    },
    /// A gun, a puffer or a rake, or with `None` several that go different ways.
    Growing(Option<Growth>),
    Dies {
        after: u64,
    },
    Unsettled {
        watched: u64,
    },
    /// Objects that take a signal and give others, with their repeat time.
    Circuit(Box<Circuit>, Option<u64>),
}

impl Identity {
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Periodic { motion, .. } if motion.is_moving() => "spaceship",
            Self::Periodic { motion, .. } if motion.period == 1 => "still-life",
            Self::Periodic { .. } => "oscillator",
            Self::Dies { .. } => "dies",
            Self::Growing(_) | Self::Unsettled { .. } | Self::Circuit(..) => "unsettled",
        }
    }

    pub(crate) fn name(&self) -> Option<&'static str> {
        match self {
            Self::Periodic { name, .. } | Self::Growing(Some(Growth { name, .. })) => *name,
            _ => None,
        }
    }

    /// A sentence or two.
    pub(crate) fn describe(&self) -> String {
        match *self {
            Self::Periodic { motion, after, .. } => {
                let what = match grouped(motion.period) {
                    period if motion.is_moving() => {
                        format!(
                            " spaceship of period {period}: {}, heading {}",
                            motion.speed(),
                            motion.heading()
                        )
                    }
                    _ if motion.period == 1 => " still life".into(),
                    period => format!("n oscillator of period {period}"),
                };
                match after {
                    0 => format!("A{what}."),
                    _ => format!("After {} it becomes a{what}.", counted(after.into(), "generation")),
                }
            }
            Self::Growing(Some(ref growth)) => growth.describe(),
            Self::Growing(None) => {
                "It grows for ever, from parts that go different ways. A census counts them.".into()
            }
            Self::Circuit(ref circuit, Some(time)) => {
                format!("{} Its repeat time is {}.", circuit.describe(), grouped(time))
            }
            Self::Circuit(ref circuit, None) => circuit.describe() + " A second signal doesn't get through.",
            Self::Dies { after: 0 } => "There are no live cells.".into(),
            Self::Dies { after } => format!("It dies out after {}.", counted(after.into(), "generation")),
            Self::Unsettled { watched } => format!(
                "As a whole it didn't repeat in {}. The limit is {}.",
                counted(watched.into(), "generation"),
                Limits::DESCRIPTION
            ),
        }
    }
}

/// A pattern that repeats within this time isn't tried as a circuit.
const BEFORE_CIRCUIT: Limits = Limits { generations: 128, ..Limits::USUAL };

pub(crate) fn identify(moment: &Moment, progress: &Progress) -> Result<Identity, AnalysisError> {
    if without_marks(moment).pattern.population() <= MOST_CIRCUIT_CELLS {
        let soon = identify_within(moment, BEFORE_CIRCUIT, &progress.quiet())?;
        if !matches!(soon, Identity::Unsettled { .. }) {
            return Ok(soon);
        }
        if let Some(circuit) = Circuit::of(moment, progress)?.filter(|circuit| !circuit.outputs.is_empty()) {
            let repeat_time = circuit.repeat_time(progress)?;
            return Ok(Identity::Circuit(circuit.into(), repeat_time));
        }
    }
    identify_within(moment, Limits::USUAL, progress)
}

/// Each generation is compared with the first and, as in Brent's method, with one that moves up at each
/// power of two. So memory stays small, and a cycle is found within three times the wait for its end.
pub(crate) fn identify_within(
    moment: &Moment,
    limits: Limits,
    progress: &Progress,
) -> Result<Identity, AnalysisError> {
    let moment = &without_marks(moment);
    let freedom = Freedom::of_symmetry(moment.rule.topology());
    let mut run = LimitedRun::new(moment, limits, progress)?;
    let (mut spread, mut detector) = (Spread::of(moment), GrowthDetector::default());
    let first = (0, spread.shape(), run.runner.cells());
    let mut recent = first.clone();
    while run.runner.population() > 0 {
        if !run.step_with(|runner| spread.step(runner))? {
            return Ok(Identity::Unsettled { watched: run.age() });
        }
        for (age, shape, cells) in [&first, &recent] {
            let period = run.age() - age;
            if *shape != spread.shape() || period % 2 == 1 && moment.rule.alternates() {
                continue;
            }
            run.work += cells.len() as u64;
            if let Some(shift) = freedom.shift_between(cells, &run.runner.cells()) {
                return Ok(describe_cycle(moment, Motion { period, shift }, *age > 0, freedom)?);
            }
        }
        if run.age().is_power_of_two() {
            recent = (run.age(), spread.shape(), run.runner.cells());
        }
        if let Some(growing) = detector.look(&mut run) {
            let named = |growth| Growth { name: sources::name_of_whole(&growing, &run), ..growth };
            return Ok(Identity::Growing(growing.as_one().map(named)));
        }
    }
    Ok(Identity::Dies { after: run.age() })
}

fn describe_cycle(
    start: &Moment,
    mut motion: Motion,
    starts_late: bool,
    freedom: Freedom,
) -> Result<Identity, Stop> {
    // Two runs a period apart first look alike where the cycle begins.
    let [mut early, mut late] = [(); 2].map(|()| (Runner::new(start), Spread::of(start)));
    let mut after = 0;
    if starts_late {
        (0..motion.period).try_for_each(|_| late.1.step(&mut late.0))?;
        loop {
            let is_alike = early.1.shape() == late.1.shape();
            let mut shift = || freedom.shift_between(&early.0.cells(), &late.0.cells());
            if let Some(shift) = is_alike.then(&mut shift).flatten() {
                motion.shift = shift;
                break;
            }
            early.1.step(&mut early.0)?;
            late.1.step(&mut late.0)?;
            after += 1;
        }
    }
    let orbit = Orbit::find(&early.0.moment(), motion.period, freedom);
    let apgcode = orbit.as_ref().and_then(Orbit::apgcode);
    let name = orbit.as_ref().zip(apgcode.as_ref()).and_then(|(orbit, code)| names::of(orbit, code));
    Ok(Identity::Periodic {
        motion,
        after,
        apgcode,
        name,
        profile: orbit.map(|it| Box::new(Profile::of(&it))),
    })
}

/// Sums over the cells of their states times 1, x, y, x², y² and xy, modulo 2^64. They follow changes at
/// little cost, and tell nearly all different shapes apart wherever they lie.
#[derive(Default)]
struct Spread([i64; 6]);

impl Spread {
    fn of(moment: &Moment) -> Self {
        let mut spread = Self::default();
        moment.pattern.states().for_each(|(cell, state)| spread.add(cell, state.into()));
        spread
    }

    fn add(&mut self, Point { x, y }: Point, weight: i64) {
        let terms = [1, x, y, x.wrapping_mul(x), y.wrapping_mul(y), x.wrapping_mul(y)];
        self.0
            .iter_mut()
            .zip(terms)
            .for_each(|(sum, term)| *sum = sum.wrapping_add(term.wrapping_mul(weight)));
    }

    fn step(&mut self, runner: &mut Runner) -> Result<(), Stop> {
        runner.step_noting(|cell, old, new| self.add(cell, i64::from(new) - i64::from(old)))
    }

    /// The total, and multiples of the variances and the covariance.
    fn shape(&self) -> [i64; 4] {
        let [count, x, y, xx, yy, xy] = self.0;
        let central =
            |product: i64, a: i64, b: i64| count.wrapping_mul(product).wrapping_sub(a.wrapping_mul(b));
        [count, central(xx, x, x), central(yy, y, y), central(xy, x, y)]
    }
}

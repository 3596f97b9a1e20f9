//! Running a pattern until it settles, and counting what is left.
//!
//! 1. Run it until its population repeats. That is only a hint that it has settled.
//! 2. Try to prove it. A pattern has *settled* when it splits into objects that are each periodic alone, that do
//!    together exactly what they do apart, and of which no two will ever meet. If the proof fails, run on.
//! 3. Run those objects backward, to find the first generation at which the pattern was the same as they are.
//!
//! The run also ends if the pattern proves to grow for ever, or if it reaches its [`Limits`].

use super::ash::Ash;
use super::growth::GrowthDetector;
use super::limited_run::{AnalysisError, LimitedRun, Limits};
use super::orbit::LARGEST_ORBIT;
use super::runner::{Runner, without_marks};
use super::sources;
use super::tally::{Census, Fate};
use crate::engine::{Options, Universe};
use crate::model::Moment;
use crate::support::progress::Progress;

/// The longest period of the population that is taken as a hint.
const LONGEST_HINT: usize = 1024;

pub(crate) fn census(start: &Moment, progress: &Progress) -> Result<Census, AnalysisError> {
    let mut census = census_within(&without_marks(start), Limits::USUAL, progress)?;
    if start.rule.marks().is_some() {
        let mut universe = Universe::at(start.clone(), Options::default());
        universe.advance_with(census.moment.generation - start.generation, progress)?;
        (census.moment, census.populations) = (universe.moment(), Vec::new());
    }
    Ok(census)
}

pub(crate) fn census_within(
    start: &Moment,
    limits: Limits,
    progress: &Progress,
) -> Result<Census, AnalysisError> {
    let mut run = LimitedRun::new(start, limits, progress)?;
    let mut next_look = 16;
    let mut next_try = 0;
    let mut failures = 0;
    let mut detector = GrowthDetector::default();
    while run.runner.population() > 0 {
        let (age, population) = (run.age(), run.runner.population());
        // With objects of many periods the population may take too long to repeat, so now and then try
        // without a hint.
        let is_overdue =
            age >= 2048 && age.is_power_of_two() && (age >= 1 << 16 || is_level(&run.populations));
        if age >= next_look || is_overdue {
            next_look = age + 16 + age / 64;
            let hint = if age >= next_try { period_of(&run.populations) } else { None };
            if let Some(period) = hint.or(is_overdue.then_some(age / 4)) {
                // A gun and its eater are one object only once a glider has been seen to go from one to the other.
                let watch = (2 * period).max(4 << failures.min(12)).min(age);
                let watch = watch.min(LARGEST_ORBIT as u64 / 2 / population).max(2);
                run.work += 8 * watch * population;
                if let Some(ash) = Ash::find(&run.runner.moment(), watch, progress) {
                    return ash.census(start, run.populations, progress);
                }
                next_try = age + age / 4;
                failures += 1;
            }
        }
        if let Some(growing) = detector.look(&mut run) {
            let species = sources::species(&growing, &run);
            return Ok(Census::new(Fate::Grows, growing.moment, species, run.populations));
        }
        if !run.step_with(Runner::step)? {
            return Ok(Census::new(Fate::Unknown, run.runner.moment(), Vec::new(), run.populations));
        }
    }
    Ok(Census::new(Fate::Settles, run.runner.moment(), Vec::new(), run.populations))
}

/// Whether the average population has lately held within half a per cent, which in chaos it seldom does.
fn is_level(populations: &[u64]) -> bool {
    let sums = populations.rchunks(populations.len() / 8).take(3).map(|eighth| eighth.iter().sum::<u64>());
    let (least, most) = (sums.clone().min().unwrap_or(0), sums.max().unwrap_or(0));
    most - least <= most / 200
}

/// The period with which the populations have lately been repeating.
fn period_of(populations: &[u64]) -> Option<u64> {
    let repeats = |&period: &usize| {
        let (recent, span) = (populations.iter().rev(), (2 * period).max(14));
        span + period <= populations.len()
            && recent.clone().zip(recent.skip(period)).take(span).all(|(a, b)| a == b)
    };
    (1..=LONGEST_HINT).find(repeats).map(|period| period as u64)
}

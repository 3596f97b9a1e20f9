//! Running a pattern until it settles, and counting what is left.
//!
//! A population that has begun to repeat is only a hint. A pattern has *settled* when it splits into
//! objects that are each periodic alone, that together do just what they do apart, and of which no two
//! will ever meet. Rolling those objects backward then finds the generation at which that began.

use super::ash::Ash;
use super::orbit::LARGEST_ORBIT;
use super::tally::Census;
use super::{AnalysisError, Patience, Trial};
use crate::engine::Moment;
use crate::progress::Progress;

/// The longest period of the population that is taken as a hint.
const LONGEST_HINT: usize = 1024;

pub(crate) fn census(start: &Moment, progress: &Progress) -> Result<Census, AnalysisError> {
    let mut trial = Trial::new(start, Patience::USUAL, progress)?;
    let mut populations = vec![trial.lists.population()];
    let (mut next_look, mut next_try, mut failures) = (16, 0, 0);
    loop {
        if trial.lists.population() == 0 {
            return Ok(Census {
                settled: true,
                moment: trial.lists.moment(),
                species: Vec::new(),
                populations,
            });
        }
        // Many periods at once can hide from the hint, so now and then try without one.
        let is_overdue = trial.age >= 2048
            && trial.age.is_power_of_two()
            && (trial.age >= 1 << 16 || is_level(&populations));
        if trial.age >= next_look || is_overdue {
            next_look = trial.age + 16 + trial.age / 64;
            let hint = (trial.age >= next_try).then(|| period_of(&populations)).flatten();
            if let Some(period) = hint.or(is_overdue.then_some(trial.age / 4)) {
                // A gun and its eater are one object only once a glider has been seen to go from one to the other.
                let watch = (2 * period).max(4 << failures.min(12)).min(trial.age);
                let watch = watch.min(LARGEST_ORBIT as u64 / 2 / trial.lists.population()).max(2);
                trial.work += 8 * watch * trial.lists.population();
                if let Some(ash) = Ash::find(&trial.lists.moment(), watch, progress) {
                    return ash.census(start, &populations, progress);
                }
                (next_try, failures) = (trial.age + trial.age / 4, failures + 1);
            }
        }
        if !trial.may_step()? {
            return Ok(Census {
                settled: false,
                moment: trial.lists.moment(),
                species: Vec::new(),
                populations,
            });
        }
        trial.lists.step();
        populations.push(trial.lists.population());
    }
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

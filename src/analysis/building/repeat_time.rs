//! How soon a second signal may follow the first through a circuit.

use super::circuit::Circuit;
use crate::analysis::runner::moved;
use crate::engine::{Engine, Options, Stop, Universe};
use crate::model::pattern::Pattern;
use crate::support::progress::Progress;

/// The longest gap that is tried is this many generations more than twice the time that one signal takes to get clear.
/// The ships that it sends out may still be crossing the next one's path after that time.
const MARGIN: u64 = 32;

impl Circuit {
    /// The least gap, in generations, at which two signals both get through, as they do at every longer one. Only gaps
    /// that suit the body's period count. `None` if even a long one fails.
    pub(crate) fn repeat_time(&self, progress: &Progress) -> Result<Option<u64>, Stop> {
        let (period, end) = (self.body.len() as u64, self.end + MARGIN);
        let (second, mut least) = (self.after_signals(&[0], end, progress)?, None);
        for gap in (1..=(end + self.end).div_ceil(period)).rev().map(|periods| periods * period) {
            let first = self.advanced(second.clone(), gap, progress)?;
            if !self.can_follow(gap, progress)?
                || self.after_signals(&[0, gap], end + gap, progress)? != first.union(&second)
            {
                break;
            }
            least = Some(gap);
        }
        Ok(least)
    }

    /// Whether two ships can fly this close. If they destroyed each other, that would look like the work of an eater.
    fn can_follow(&self, gap: u64, progress: &Progress) -> Result<bool, Stop> {
        let Some(motion) = self.input.motion else { return Ok(true) };
        let both = self.input_due_at(0).1.union(&self.input_due_at(gap).1);
        Ok(self.advanced(both.clone(), motion.period, progress)? == both.shifted(motion.shift))
    }

    /// The pattern at generation `end`, if a signal is at the input at each of these generations.
    fn after_signals(&self, starts: &[u64], end: u64, progress: &Progress) -> Result<Pattern, Stop> {
        // Each is a generation, the cells to add then, and the cells to take away.
        let mut changes = Vec::new();
        for &start in starts {
            let (generation, cells) = self.input_due_at(start);
            changes.push((generation, cells, Pattern::default()));
            changes
                .extend(self.removal.clone().map(|(when, cells)| (start + when, Pattern::default(), cells)));
        }
        changes.sort_by_key(|change| change.0);
        let (mut pattern, mut now) = (self.body[0].clone(), 0);
        for (generation, added, removed) in changes {
            pattern = self.advanced(pattern, generation - now, progress)?.without(&removed).union(&added);
            now = generation;
        }
        self.advanced(pattern, end - now, progress)
    }

    /// When to add which cells, for a signal to be at the input at `generation`. A ship flies in from the start.
    fn input_due_at(&self, generation: u64) -> (u64, Pattern) {
        let phases = &self.input.phases;
        let Some(motion) = self.input.motion else {
            return (generation, Pattern::from_states(phases[0].iter().copied()));
        };
        let age = -(generation as i64);
        let phase = &phases[age.rem_euclid(motion.period as i64) as usize];
        (0, Pattern::from_states(moved(phase, motion.travel(age))))
    }

    fn advanced(&self, pattern: Pattern, generations: u64, progress: &Progress) -> Result<Pattern, Stop> {
        let options = Options { engine: Engine::Tiles, ..Options::default() };
        let mut universe = Universe::new(pattern, self.rule, 0, options);
        universe.advance_with(generations.into(), &progress.quiet())?;
        Ok(universe.into_pattern())
    }
}

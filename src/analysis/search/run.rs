//! Sharing a search out between threads.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::covered::Stretch;
use super::explosion::is_explosive;
use super::tally::{LONGEST_SEED, SearchError, Tally};
use super::worker::Worker;
use crate::engine::Stop;
use crate::formats::soup::{self, SoupSymmetry};
use crate::model::rule::{Law, Rule};
use crate::support::platform::{self, Instant, lock};
use crate::support::progress::Progress;

/// The most soups that a thread takes at a time.
const LARGEST_BATCH: u64 = 256;

/// A search that is ready to run.
pub(crate) struct Search {
    rule: Rule,
    symmetry: SoupSymmetry,
    wanted: Stretch,
    /// The numbers still to be given out, the last first.
    to_do: Mutex<Vec<Range<u64>>>,
    done: AtomicU64,
    tally: Mutex<Tally>,
}

/// A seed that nobody else is likely to have searched.
pub(crate) fn random_seed() -> String {
    std::iter::repeat_with(fastrand::lowercase).take(10).collect()
}

impl Search {
    /// A search of those among the `wanted` soups that an `earlier` tally lacks.
    pub(crate) fn new(
        rule: Rule,
        symmetry: SoupSymmetry,
        wanted: Stretch,
        earlier: Option<Tally>,
    ) -> Result<Self, SearchError> {
        let seed = &wanted.seed;
        if rule.states() > 2 && !matches!(rule.law(), Law::Generations(..)) {
            return Err(SearchError::ManyStates(rule));
        } else if seed.chars().count() > LONGEST_SEED || !soup::can_name(seed) {
            return Err(SearchError::BadSeed);
        } else if wanted.first.checked_add(wanted.count).is_none() {
            return Err(SearchError::OutOfNumbers);
        }
        let empty = Tally::new(&rule, symmetry);
        let mut tally = earlier.unwrap_or_else(|| empty.clone());
        let gaps = tally.covered.gaps_in(&wanted);
        tally.check_room_for(&empty, &gaps)?;
        tally.unfinished = (!gaps.is_empty()).then(|| wanted.clone());
        let done = wanted.count - gaps.iter().map(|gap| gap.count).sum::<u64>();
        let to_do = Mutex::new(gaps.iter().rev().map(Stretch::numbers).collect());
        Ok(Self { rule, symmetry, wanted, to_do, done: done.into(), tally: tally.into() })
    }

    /// Runs until all is done or `progress` is cancelled, and gives the tally. About `every` so often, each thread
    /// adds what it has found and calls `show`.
    pub(crate) fn run(
        self,
        threads: usize,
        every: Duration,
        progress: &Progress,
        show: impl Fn(&Tally) + Sync,
    ) -> Tally {
        let is_explosive = is_explosive(self.rule, progress);
        platform::on_threads(threads, || {
            let mut worker = Worker::new(self.rule, self.symmetry, &self.wanted.seed, is_explosive);
            let mut numbers = std::iter::from_fn(|| self.take_batch(threads)).flatten().peekable();
            while numbers.peek().is_some() && !progress.is_cancelled() {
                let began = Instant::now();
                while began.elapsed() <= every && !worker.is_full() || !worker.has_results() {
                    let Some(number) = numbers.next() else { break };
                    if self.search(&mut worker, number, progress).is_err() {
                        break;
                    }
                }
                worker.note_records(&lock(&self.tally));
                let (found, mut tally) = (worker.take_tally(), lock(&self.tally));
                tally.add(found);
                if tally.covered.gaps_in(&self.wanted).is_empty() {
                    tally.unfinished = None;
                }
                show(&tally);
            }
        });
        lock(&self.tally).clone()
    }

    fn search(&self, worker: &mut Worker, number: u64, progress: &Progress) -> Result<(), Stop> {
        if progress.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        worker.search(number, progress)?;
        progress.report((self.done.fetch_add(1, Relaxed) + 1) as f64 / self.wanted.count as f64);
        Ok(())
    }

    /// Batches shrink towards the end, so that the threads finish together.
    fn take_batch(&self, threads: usize) -> Option<Range<u64>> {
        let mut to_do = lock(&self.to_do);
        let Range { start, end } = to_do.pop()?;
        let split = start + ((end - start) / (4 * threads as u64)).clamp(1, LARGEST_BATCH);
        if split < end {
            to_do.push(split..end);
        }
        Some(start..split)
    }
}

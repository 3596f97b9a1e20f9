//! What an engine is asked to do, and within which limits.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Stop;
use crate::support::platform::{Instant, cores, memory};
use crate::support::progress::Progress;

/// The work between readings of the clock. One unit is about one cell examined by the list engine.
const WORK_BETWEEN_CHECKS: usize = 4096;

const A_FEW_FRAMES: Duration = Duration::from_millis(100);

/// Each thread has a stack and working memory, and no machine has so many cores.
const MOST_THREADS: usize = 4096;

/// One request to advance to a generation, with its limits and its progress report.
#[derive(Clone)]
pub(crate) struct Run<'a> {
    /// The generation at which the run began, and the number of generations that were asked for.
    start: u128,
    length: u128,
    /// The generation at which to stop.
    pub(super) target: u128,
    pub(super) max_memory: usize,
    pub(super) threads: &'a Threads,
    /// When the engine must return, even if it has to abandon one of HashLife's jumps. Only `auto` sets it.
    pub(super) deadline: Option<Instant>,
    /// When the engine should return at its next convenient generation, so that the caller can show it.
    pub(super) pause_at: Option<Instant>,
    progress: &'a Progress,
    /// The work done since the clock was last read.
    work: usize,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        start: u128,
        target: u128,
        max_memory: usize,
        threads: &'a Threads,
        progress: &'a Progress,
    ) -> Self {
        Self {
            start,
            length: target - start,
            target,
            max_memory,
            threads,
            deadline: None,
            pause_at: None,
            progress,
            work: 0,
        }
    }

    /// Counts `work` as done, and tells whether the run is cancelled or past its deadline. It looks only when enough
    /// work has built up, so an inner loop can call it.
    #[inline]
    pub(super) fn is_interrupted(&mut self, work: usize) -> bool {
        self.work = self.work.saturating_add(work).saturating_add(8);
        if self.work < WORK_BETWEEN_CHECKS {
            return false;
        }
        self.work = 0;
        self.progress.is_cancelled() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(super) fn check_cancelled(&self) -> Result<(), Stop> {
        if self.progress.is_cancelled() { Err(Stop::Cancelled) } else { Ok(()) }
    }

    /// Call this between generations. It counts `work` as done, reports progress, and tells whether to return early.
    #[inline]
    pub(super) fn should_pause(&mut self, generation: u128, work: usize) -> Result<bool, Stop> {
        let interrupted = self.is_interrupted(work);
        let has_read_clock = self.work == 0;
        if !has_read_clock {
            return Ok(false);
        }
        self.progress.report((generation - self.start) as f64 / self.length as f64);
        self.check_cancelled()?;
        Ok(interrupted || self.is_time_to_pause(generation))
    }

    /// Whether the caller wants to show a generation within a few frames.
    pub(super) fn must_pause_soon(&self) -> bool {
        self.pause_at.is_some_and(|time| time < Instant::now() + A_FEW_FRAMES)
    }

    /// Whether `pause_at` has passed. A run never pauses before it has advanced at all.
    pub(super) fn is_time_to_pause(&self, generation: u128) -> bool {
        generation > self.start && self.pause_at.is_some_and(|time| Instant::now() >= time)
    }
}

/// Threads that are started only when there is work enough for them.
pub(super) struct Threads {
    count: usize,
    /// Set when first needed: to the pool, or to `None` if the system refused to start it.
    pool: OnceLock<Option<ThreadPool>>,
}

impl Threads {
    pub(super) fn new(wanted: Option<NonZeroUsize>) -> Self {
        Self::exactly(thread_count(wanted))
    }

    pub(super) fn exactly(count: usize) -> Self {
        Self { count, pool: OnceLock::new() }
    }

    /// Whether more than one thread is allowed, and the system hasn't refused to start them.
    pub(super) fn are_many(&self) -> bool {
        let was_refused = matches!(self.pool.get(), Some(None));
        self.count > 1 && !was_refused
    }

    /// The pool, unless the system refuses to start one.
    pub(super) fn pool(&self) -> Option<&ThreadPool> {
        self.pool.get_or_init(|| ThreadPoolBuilder::new().num_threads(self.count).build().ok()).as_ref()
    }

    #[cfg(test)]
    pub(super) fn have_started(&self) -> bool {
        self.pool.get().is_some()
    }
}

/// As many as are wanted, within the limit, or else one for each core.
pub(crate) fn thread_count(wanted: Option<NonZeroUsize>) -> usize {
    wanted.map_or(cores(), |wanted| wanted.get().min(MOST_THREADS))
}

/// Half of the memory that this process may have.
pub(crate) fn default_max_memory() -> usize {
    memory().map_or(1 << 30, |total| usize::try_from(total / 2).unwrap_or(usize::MAX / 2))
}

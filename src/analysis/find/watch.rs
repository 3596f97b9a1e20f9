//! What a search may spend, and how it is watched and stopped.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::model::pattern::Point;
use crate::support::platform::{Instant, lock};
use crate::support::progress::Progress;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(crate) threads: usize,
    /// In bytes, for all threads together.
    pub(crate) memory: usize,
    pub(crate) time: Option<Duration>,
}

/// Why a search ended with neither a find nor a proof.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum GaveUp {
    #[error("it was stopped")]
    Stopped,
    #[error("its time ran out")]
    OutOfTime,
    #[error("it needs more memory than the limit allows")]
    OutOfMemory,
    #[error("it has tried every length up to {0} cells")]
    TooLong(u64),
    #[error("any other ship of this width shares some rows with one that was found")]
    OnlyVariantsLeft,
    #[error("some collisions didn't settle")]
    Unsettled,
    #[error("the last glider could come later still, and hit a ship that the others gave off")]
    LaterCollisions,
    #[error("what it found failed its check, which is a bug")]
    FailedCheck,
}

/// The live cells of the next solution, or `None` if it is proved that there is no other.
pub(super) type Next = Result<Option<Vec<Point>>, GaveUp>;

/// A way to search. One that gives up can be called again, and goes on from where it was.
pub(super) trait Method: Send {
    /// `most_cells` may fall from one call to the next, but not rise.
    fn next(&mut self, most_cells: Option<u32>, watch: &Watch) -> Next;
}

/// What another thread can see of a search while it runs. Clones share their state.
#[derive(Clone, Default)]
pub(crate) struct Activity {
    steps: Arc<AtomicU64>,
    /// With how far it reaches, in the search's own measure.
    partial: Arc<Mutex<(usize, Vec<Point>)>>,
}

impl Activity {
    /// How many guesses or collisions have been tried.
    pub(crate) fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    /// The cells of the attempt that has come furthest.
    pub(crate) fn partial(&self) -> Vec<Point> {
        lock(&self.partial).1.clone()
    }
}

/// One run of a search, as its threads see it.
#[derive(Clone)]
pub(super) struct Watch {
    pub(super) threads: usize,
    pub(super) memory: usize,
    pub(super) progress: Progress,
    deadline: Option<Instant>,
    activity: Activity,
    is_answered: Arc<AtomicBool>,
}

impl Watch {
    pub(super) fn new(budget: Budget, progress: &Progress, activity: &Activity) -> Self {
        Self {
            threads: budget.threads.max(1),
            memory: budget.memory,
            progress: progress.clone(),
            deadline: budget.time.and_then(|time| Instant::now().checked_add(time)),
            activity: activity.clone(),
            is_answered: Arc::default(),
        }
    }

    /// A copy for one team of threads, any of which can [end](Self::end_round) the work of all.
    pub(super) fn for_round(&self) -> Self {
        Self { is_answered: Arc::default(), ..self.clone() }
    }

    /// A copy that runs out of time after `time`, if not before, and has one of `shares` parts of the memory.
    pub(super) fn for_turn(&self, time: Duration, shares: usize) -> Self {
        let deadline = Instant::now().checked_add(time).into_iter().chain(self.deadline).min();
        Self { deadline, memory: self.memory / shares, ..self.clone() }
    }

    pub(super) fn end_round(&self) {
        self.is_answered.store(true, Relaxed);
    }

    pub(super) fn check(&self) -> Result<(), GaveUp> {
        self.check_stop()?;
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(GaveUp::OutOfTime)
        } else {
            Ok(())
        }
    }

    /// For preparations that can't be taken up again, and so would never end if a short turn could interrupt them.
    pub(super) fn check_stop(&self) -> Result<(), GaveUp> {
        if self.progress.is_cancelled() { Err(GaveUp::Stopped) } else { Ok(()) }
    }

    pub(super) fn count_steps(&self, steps: u64) {
        self.activity.steps.fetch_add(steps, Relaxed);
    }

    /// Counts some more steps, and tells whether the thread should stop. Call it about once a millisecond.
    pub(super) fn should_stop_after(&self, steps: u64) -> bool {
        self.count_steps(steps);
        self.is_answered.load(Relaxed) || self.check().is_err()
    }

    /// Shows a partial result, unless another has reached further.
    pub(super) fn show_partial(&self, reach: usize, cells: Vec<Point>) {
        let mut partial = lock(&self.activity.partial);
        if reach >= partial.0 {
            *partial = (reach, cells);
        }
    }
}

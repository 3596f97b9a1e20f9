//! The script that this thread is running. A page has one thread, and runs one script at a time.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::sync::Arc;

use crate::script::context::SharedContext;
use crate::script::error::Ending;
use crate::script::value::Value;
use crate::support::platform::{Instant, lock};
use crate::support::progress::Progress;

thread_local! {
    static CURRENT: RefCell<Option<Current>> = const { RefCell::new(None) };
}

/// Who stops a script that makes no calls, and keeps it within its memory.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::script) enum Supervision {
    /// A hook that Lua calls every few dozen instructions.
    Hook,
    /// Another thread, which then ends the program.
    Outside,
}

pub(super) struct Current {
    pub(super) context: SharedContext,
    pub(super) progress: Progress,
    pub(super) folder: PathBuf,
    pub(super) supervision: Supervision,
    pub(super) most_bytes: usize,
    pub(super) began: Instant,
    /// When the hook first found that the script had been stopped.
    pub(super) stopped_at: Cell<Option<Instant>>,
    /// How it ends, if that has been decided by force.
    pub(super) ending: Cell<Option<Ending>>,
    /// Reused from call to call.
    pub(super) arguments: RefCell<Vec<Value>>,
    ticks: Cell<u8>,
}

/// Dropping it leaves the thread with no script.
pub(super) struct Entered;

impl Current {
    pub(super) fn enter(shared: &SharedContext, supervision: Supervision, most_bytes: usize) -> Entered {
        let context = lock(shared);
        CURRENT.set(Some(Self {
            context: Arc::clone(shared),
            progress: context.progress.clone(),
            folder: context.places.folder.clone(),
            supervision,
            most_bytes,
            began: Instant::now(),
            stopped_at: Cell::new(None),
            ending: Cell::new(None),
            arguments: RefCell::default(),
            ticks: Cell::new(0),
        }));
        Entered
    }

    /// True once in 16 times, for a check that costs more than the work between two of them.
    pub(super) fn is_time_to_look(&self) -> bool {
        self.ticks.replace((self.ticks.get() + 1) % 16) == 0
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        CURRENT.set(None);
    }
}

#[inline]
pub(super) fn with_current<T>(work: impl FnOnce(&Current) -> T) -> T {
    CURRENT.with_borrow(|current| work(current.as_ref().expect("Lua runs only within a script")))
}

//! One run of a script, as it is seen from outside its thread.

use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use futures_channel::oneshot::{self, Canceled, Receiver};

use super::context::{Context, SharedContext};
use super::error::Ending;
use super::lua::{self, Supervision};
use super::source::{Language, Script};
use crate::support::platform::{Instant, lock, spawn_with_deep_stack, system};
use crate::support::progress::Progress;

/// A script that is still running this long after it was stopped is stuck where no check reaches it, such as in a call
/// to the system. Its work is taken as it stands, and its thread is left to itself.
const TIME_TO_GIVE_UP: Duration = Duration::from_millis(200);

/// Dropping it stops the script.
pub(super) struct Execution {
    context: SharedContext,
    progress: Progress,
    ending: Receiver<Ending>,
    /// When to give up on it, once it has been stopped.
    deadline: Option<Instant>,
}

impl Execution {
    /// `on_end` is called on the script's thread.
    pub(super) fn start(
        script: Script,
        context: Context,
        supervision: Supervision,
        on_end: impl FnOnce() + Send + 'static,
    ) -> Self {
        let (progress, context) = (context.progress.clone(), Arc::new(Mutex::new(context)));
        let ((sender, ending), shared) = (oneshot::channel(), Arc::clone(&context));
        spawn_with_deep_stack(move || {
            let ending = match script.language {
                Language::Lua => lua::run(&script, &shared, supervision),
                #[cfg(not(target_family = "wasm"))]
                Language::Python => super::python::run(&script, &shared),
                #[cfg(target_family = "wasm")]
                Language::Python => {
                    Ending::failed("a web page runs only Lua; Python needs Vivify for the desktop")
                }
            };
            let mut context = lock(&shared);
            let ending = match (ending, context.caught.take()) {
                (Ending::Finished, Some(caught)) => caught,
                (ending, _) => ending,
            };
            context.update();
            drop(context);
            // Sending fails only if the script has been given up on.
            drop(sender.send(ending));
            on_end();
        });
        Self { context, progress, ending, deadline: None }
    }

    pub(super) fn stop(&mut self) {
        self.progress.cancel();
        self.deadline.get_or_insert(Instant::now() + TIME_TO_GIVE_UP);
    }

    pub(super) fn is_stopping(&self) -> bool {
        self.deadline.is_some()
    }

    /// Stops it, and doesn't wait for it to notice.
    pub(super) fn give_up(&mut self) {
        self.progress.cancel();
        self.deadline = Some(Instant::now());
    }

    pub(super) fn context(&self) -> MutexGuard<'_, Context> {
        lock(&self.context)
    }

    /// The script's context, unless it is in the middle of a call.
    pub(super) fn context_between_calls(&self) -> Option<MutexGuard<'_, Context>> {
        match self.context.try_lock() {
            Ok(context) => Some(context),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    /// How it has ended, if it has. By then its host has had the last update.
    pub(super) fn poll(&mut self) -> Option<Ending> {
        let ending = match self.ending.try_recv() {
            Ok(Some(ending)) => return Some(ending),
            // A page has one thread, so a script that was stuck would never have let it come here.
            Ok(None) if system().is_browser || Instant::now() < self.deadline? => return None,
            Ok(None) => Ending::Stopped,
            Err(Canceled) => Ending::failed("the script's interpreter failed, which is a bug"),
        };
        self.context_between_calls()?.update();
        Some(ending)
    }
}

impl Drop for Execution {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

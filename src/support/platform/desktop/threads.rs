//! Background jobs on a desktop, where each has a thread.

use std::num::NonZeroUsize;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
    *CORES
}

type Work = Box<dyn FnOnce() + Send>;

/// Starts `work` on another thread at once, so it never waits for other work. If it panics, whatever it holds is
/// dropped and the program goes on.
pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) {
    // Idle threads are reused, since starting one takes the frame longer than waking one. The pool has no fixed
    // size, since that could make a save wait for a run that never ends.
    static IDLE: Mutex<Vec<mpsc::Sender<Work>>> = Mutex::new(Vec::new());
    const MOST_IDLE: usize = 4;
    let thread = lock(&IDLE).pop().unwrap_or_else(|| {
        let (thread, inbox) = mpsc::channel::<Work>();
        let own = thread.clone();
        std::thread::spawn(move || {
            for work in inbox {
                work();
                let mut idle = lock(&IDLE);
                if idle.len() >= MOST_IDLE {
                    return;
                }
                idle.push(own.clone());
            }
        });
        thread
    });
    thread.send(Box::new(work)).expect("an idle thread is waiting for work");
}

/// Does `work` on `count` threads at once, the caller's among them, or on as many as the system will start.
pub(crate) fn on_threads(count: usize, work: impl Fn() + Sync) {
    std::thread::scope(|scope| {
        for _ in 1..count {
            let started = std::thread::Builder::new().spawn_scoped(scope, &work);
            if started.is_err() {
                break;
            }
        }
        work();
    });
}

/// In a browser this pauses a job so that the window can run. Threads make that unnecessary, so here it does nothing.
#[inline(always)]
pub(crate) fn give_way() {}

/// A cheaper [`give_way`], for loops with very short steps.
#[inline(always)]
pub(crate) fn give_way_sometimes() {}

/// Locks something that stays sound even if a job panics while holding it.
pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Blocks until other threads have made `is_done` true.
pub(crate) fn wait_until(mut is_done: impl FnMut() -> bool) {
    while !is_done() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Drops something on another thread. Freeing a large pattern takes longer than drawing it.
pub(crate) fn discard(value: impl Send + 'static) {
    static BIN: LazyLock<mpsc::Sender<Box<dyn Send>>> = LazyLock::new(|| {
        let (bin, contents) = mpsc::channel();
        spawn(move || contents.into_iter().for_each(drop));
        bin
    });
    // If the thread has gone, the value comes back in the error and is dropped here.
    let _ = BIN.send(Box::new(value));
}

/// Like [`spawn`], for an interpreter, whose calls may nest deeply.
pub(crate) fn spawn_with_deep_stack(work: impl FnOnce() + Send + 'static) {
    if let Err(error) = std::thread::Builder::new().stack_size(64 << 20).spawn(work) {
        log::error!("a thread couldn't be started: {error}");
    }
}

/// Lets other work run for about this long.
pub(crate) fn rest(time: Duration) {
    std::thread::sleep(time);
}

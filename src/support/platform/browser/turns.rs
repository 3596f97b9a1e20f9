//! Background jobs in a browser, where they take turns with the window on one thread.
//!
//! Threads that share memory need special headers from the web host, so the page has only one thread. Each job runs on
//! a stack of its own, for a *turn* of 8 to 50 ms. When its turn is over, it is paused at its next call to
//! [`give_way`]. The browser then reads input and draws, and the job resumes.
//!
//! So a job is the same code here as on a desktop, with one restriction: it must not call `give_way` while it is
//! filling a `LazyLock`, or borrowing a `RefCell` that others use.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

use super::clock::PAUSED;
use super::page;

/// Half of a frame.
const SHORTEST_TURN: Duration = Duration::from_millis(8);
/// Where frames are slow, turns grow with them so that jobs still make progress. Input waits until a turn ends.
const LONGEST_TURN: Duration = Duration::from_millis(50);

thread_local! {
    static WAITING: RefCell<VecDeque<Box<dyn FnOnce()>>> = const { RefCell::new(VecDeque::new()) };
    /// `None` unless a job is running that can be paused.
    static END_OF_TURN: Cell<Option<Instant>> = const { Cell::new(None) };
    static STEPS: Cell<u8> = const { Cell::new(0) };
}

pub(crate) fn cores() -> usize {
    1
}

/// Starts `work` once the caller has returned to the browser, and never behind other work.
pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) {
    WAITING.with_borrow_mut(|waiting| waiting.push_back(Box::new(work)));
    page::start_job();
}

/// The page calls this once for each `spawn`.
#[wasm_bindgen]
pub fn run_job() {
    END_OF_TURN.set(page::can_pause().then(|| Instant::now() + SHORTEST_TURN));
    run_next();
    END_OF_TURN.set(None);
    PAUSED.take();
}

/// Runs the job that has waited longest, and tells whether there was one.
fn run_next() -> bool {
    let Some(work) = WAITING.with_borrow_mut(VecDeque::pop_front) else { return false };
    work();
    true
}

pub(crate) fn on_threads(_count: usize, work: impl Fn() + Sync) {
    work();
}

/// Pauses this job if its turn is over, so that the window and other jobs can run.
#[inline]
pub(crate) fn give_way() {
    if END_OF_TURN.get().is_some_and(|end| Instant::now() >= end) {
        pause();
    }
}

/// Calls [`give_way`] once in 256 times, for loops whose steps take less time than reading the clock.
#[inline]
pub(crate) fn give_way_sometimes() {
    if STEPS.replace(STEPS.get().wrapping_add(1)) == 0 {
        give_way();
    }
}

#[cold]
fn pause() {
    let (began, earlier) = (Instant::now(), PAUSED.take());
    END_OF_TURN.take().expect("only a job is paused");
    page::pause_job();
    let away = began.elapsed();
    END_OF_TURN.set(Some(Instant::now() + (2 * away).clamp(SHORTEST_TURN, LONGEST_TURN)));
    PAUSED.set(earlier + away);
}

/// Locks a mutex, and pauses while another job holds it. The window must not call this on one that may be held, since
/// only a job can be paused.
pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    loop {
        match shared.try_lock() {
            Ok(guard) => return guard,
            Err(TryLockError::Poisoned(poisoned)) => return poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => pause(),
        }
    }
}

/// For use as the page closes. Runs the waiting jobs until `is_done`. A job that is paused can't resume by then, so
/// this gives up once no more jobs arrive.
pub(crate) fn wait_until(mut is_done: impl FnMut() -> bool) {
    let mut idle_rounds = 0;
    while !is_done() && idle_rounds < 8 {
        idle_rounds = if run_next() { 0 } else { idle_rounds + 1 };
    }
}

/// Drops something after the frame. Freeing a large pattern takes longer than drawing it.
pub(crate) fn discard(value: impl Send + 'static) {
    spawn(move || drop(value));
}

/// All jobs have the same room for their calls.
pub(crate) fn spawn_with_deep_stack(work: impl FnOnce() + Send + 'static) {
    spawn(work);
}

/// Ends this job's turn, if it can be paused. It may resume sooner than asked.
pub(crate) fn rest(_time: Duration) {
    if END_OF_TURN.get().is_some() {
        pause();
    }
}

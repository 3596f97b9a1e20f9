//! The clock and threads. The rest of the program reaches them through here, since not every system has both.

use std::num::NonZeroUsize;
use std::sync::{LazyLock, mpsc};
use std::time::Duration;
pub(crate) use std::time::{Instant, SystemTime};

pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
    *CORES
}

/// Starts `work` beside the caller. If it panics, whatever it holds is dropped and the program goes on.
pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) {
    std::thread::spawn(work);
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

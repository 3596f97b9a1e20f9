//! The clock and threads. The rest of the program reaches them through here, since not every system has both.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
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

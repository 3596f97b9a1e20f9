//! What the program needs that has nothing to do with Life.

pub(crate) mod bits;
pub(crate) mod intern;
#[cfg_attr(not(feature = "window"), allow(dead_code))]
pub(crate) mod jobs;
pub(crate) mod platform;
pub(crate) mod progress;
pub(crate) mod text;

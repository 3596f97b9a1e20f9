//! The engines, which compute generations. All give the same cells, and differ only in speed.
//!
//! A [`Universe`] holds a pattern and runs it on one of three: [`lists`], which visits the cells that change; [`tiles`],
//! which visits the small squares that change; or [`hashlife`], which remembers what each square becomes. Unless the
//! user names one, [`auto`] chooses between the last two. They share the [`kernel`], which applies a rule to many
//! cells at once.

mod auto;
mod engines;
mod hashlife;
mod kernel;
pub(crate) mod lists;
mod run;

mod tiles;
mod universe;

use std::fmt;
use std::num::NonZeroUsize;

pub(crate) use run::{Run, default_max_memory, thread_count};
use serde::{Deserialize, Serialize};
pub(crate) use tiles::soup_grid;
pub use universe::Universe;

use crate::model::pattern::Pattern;
use crate::model::rule::Rule;

/// A way to compute generations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// Whichever is faster for the pattern as it now is.
    #[default]
    Auto,
    /// The four-phase change-list algorithm, cell by cell. It leaves Larger than Life to the tiles.
    Lists,
    /// Change lists of tiles, on vector units and all cores. Best for chaos.
    Tiles,
    /// Gosper's algorithm. Best for regular patterns and enormous numbers of generations. It leaves
    /// bounded grids, alternating B0 rules and Larger than Life to the tiles.
    HashLife,
    /// Goucher's variant of HashLife, for patterns with long streams of ships that pass each other, as those that
    /// build copies of themselves have. It leaves rules of many states to HashLife.
    StreamLife,
}

impl Engine {
    pub(crate) const ALL: [Self; 5] =
        [Self::Auto, Self::Lists, Self::Tiles, Self::HashLife, Self::StreamLife];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Lists => "lists",
            Self::Tiles => "tiles",
            Self::HashLife => "hashlife",
            Self::StreamLife => "streamlife",
        }
    }

    /// If this engine can't run `rule`, a sentence that says so and names the engine that is used instead.
    pub(crate) fn fallback_notice(self, rule: &Rule) -> Option<&'static str> {
        if self.for_rule(rule) == self {
            return None;
        }
        match self {
            Self::StreamLife if hashlife::can_run(rule) => {
                Some("StreamLife runs only two states, so HashLife is used.")
            }
            Self::HashLife | Self::StreamLife => Some(
                "HashLife doesn't run bounded grids, alternating B0 rules or Larger than Life, so the tiles are used.",
            ),
            Self::Lists => Some("The lists don't run Larger than Life, so the tiles are used."),
            _ => None,
        }
    }

    /// The engine that does the work when this one is asked to run `rule`.
    pub(crate) fn for_rule(self, rule: &Rule) -> Self {
        match self {
            Self::Auto | Self::HashLife | Self::StreamLife if !hashlife::can_run(rule) => Self::Tiles,
            Self::StreamLife if !rule.is_two_state() => Self::HashLife,
            Self::Lists if !lists::Lists::can_run(rule) => Self::Tiles,
            engine => engine,
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How a [`Universe`] computes. None of this affects the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The engine to use.
    pub engine: Engine,
    /// The most threads to use. The default is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The most bytes for the engine to use. The default is half of the machine's memory.
    pub max_memory: Option<usize>,
}

/// Why a run ended early. The universe is left at the last whole generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The run was cancelled through its [`Progress`](crate::Progress).
    #[error("the run was cancelled")]
    Cancelled,
    /// The pattern doesn't fit in [`Options::max_memory`].
    #[error("the pattern needs more memory than the limit allows")]
    OutOfMemory,
    /// A cell would be born more than 2^62 from the origin.
    #[error("the pattern has reached the edge of the coordinates, 2^62 cells from the origin")]
    OutOfReach,
    /// The generation would pass 2^128 − 1.
    #[error("the generation count can't pass 2^128 − 1")]
    OutOfGenerations,
}

/// What every engine does.
pub(crate) trait Stepper: Send + Sync {
    /// Runs to the target, or until the deadline if there is one.
    fn advance(&mut self, run: &mut Run) -> Result<(), Stop>;

    /// The last whole generation that has been computed.
    fn generation(&self) -> u128;

    /// The cells at that generation.
    fn snapshot(&mut self) -> Pattern;

    /// The last snapshot. The engine may free its own memory before making it, which lowers the peak.
    fn into_pattern(mut self: Box<Self>) -> Pattern {
        self.snapshot()
    }
}

#[cfg(test)]
pub(crate) mod tests;

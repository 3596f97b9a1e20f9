//! The lens: a debugger for the list engine. It walks the lists forward and back, and says what they do.

mod cost;
mod names;
mod pseudocode;
mod states;
mod walk;
mod words;

pub(crate) use cost::Cost;
pub(crate) use names::{Names, Numbering};
pub(crate) use pseudocode::Pseudocode;
pub(crate) use walk::{Grain, Walk};
pub(crate) use words::{Narrator, reason};

use crate::pattern::Pattern;
use crate::text::grouped;

const MOST_CELLS: u128 = 100_000;
const MOST_LEAVES: u128 = 5_000;

/// A pattern is too large for a trace, a lesson or a picture of the lens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the pattern is over the limit of {} live cells, in {} squares of 32 × 32",
    grouped(MOST_CELLS),
    grouped(MOST_LEAVES)
)]
pub(crate) struct TooLarge;

/// Whether a pattern's lists can be made at once.
pub(crate) fn check_size(pattern: &Pattern) -> Result<(), TooLarge> {
    let fits = pattern.population() <= MOST_CELLS && pattern.footprint().leaves <= MOST_LEAVES;
    fits.then_some(()).ok_or(TooLarge)
}

#[cfg(test)]
mod tests;

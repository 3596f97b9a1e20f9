//! The lens: a debugger for the list engine. It walks the lists forward and back, and says what they do.

#[cfg_attr(not(feature = "window"), allow(dead_code))]
mod cost;
mod names;
#[cfg_attr(not(feature = "window"), allow(dead_code))]
mod pseudocode;
mod states;
mod walk;
mod words;

#[cfg_attr(not(feature = "window"), allow(unused_imports))]
pub(crate) use cost::Cost;
pub(crate) use names::{Names, Numbering};
#[cfg_attr(not(feature = "window"), allow(unused_imports))]
pub(crate) use pseudocode::Pseudocode;
pub(crate) use walk::{Grain, Walk};
#[cfg_attr(not(feature = "window"), allow(unused_imports))]
pub(crate) use words::{Narrator, counts_to_live, reason};

use crate::engine::lists::Lists;
use crate::model::Moment;
use crate::support::text::grouped;

const MOST_CELLS: u128 = 100_000;
const MOST_LEAVES: u128 = 5_000;

/// Why there can be no trace, lesson or picture of the lens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unwatchable {
    #[error(
        "the pattern is over the limit of {} live cells, in {} squares of 32 × 32",
        grouped(MOST_CELLS),
        grouped(MOST_LEAVES)
    )]
    TooLarge,
    #[error("the lists run only rules of the nearest neighbours, and this is a Larger than Life rule")]
    WideRange,
}

/// Whether the lists can run this rule, and the pattern is small enough for them to be made without a wait.
pub(crate) fn check_watchable(Moment { pattern, rule, .. }: &Moment) -> Result<(), Unwatchable> {
    if !Lists::can_run(rule) {
        return Err(Unwatchable::WideRange);
    }
    if pattern.population() > MOST_CELLS || pattern.footprint().leaves > MOST_LEAVES {
        return Err(Unwatchable::TooLarge);
    }
    Ok(())
}

#[cfg(test)]
mod tests;

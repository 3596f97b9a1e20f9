//! Running many soups, and tallying what they leave.
//!
//! A soup is named by a seed and a number, so any range of numbers can be searched anywhere and at any time, and
//! tallies add up to the same whatever the order.

mod covered;
mod explosion;
mod file;
mod run;
mod tally;
mod worker;

pub(crate) use covered::Stretch;
pub(crate) use run::{Search, random_seed};
pub(crate) use tally::{SearchError, Tally};

#[cfg(test)]
mod tests;

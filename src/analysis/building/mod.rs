//! What a builder asks of objects: where they were, where else they are, and what they do to a signal.
//!
//! All of it starts from an [`inventory`], which splits cells into objects that are periodic alone, or from [`copies`],
//! which finds a shape in any orientation.

mod alike;
mod circuit;
mod copies;
mod inventory;
mod ray;
mod repeat_time;
mod rewind;
mod salvo;
mod snap;

pub(crate) use alike::Alike;
pub(crate) use circuit::Circuit;
pub(super) use circuit::MOST_CIRCUIT_CELLS;
pub(crate) use inventory::pieces;
pub(crate) use ray::Ray;
pub(crate) use rewind::{RewindError, rewound};
pub(crate) use salvo::Salvo;
pub(crate) use snap::{Snap, Snapper};

#[cfg(test)]
mod tests;

//! What a census finds.

use super::Patience;
use crate::engine::Moment;
use crate::pattern::Rect;
use crate::text::grouped;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Census {
    pub(crate) settled: bool,
    /// Where it settled, or else where the wait ended.
    pub(crate) moment: Moment,
    /// The commonest first.
    pub(crate) species: Vec<Species>,
    /// For each generation from the start to the census's moment.
    pub(crate) populations: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Species {
    pub(crate) apgcode: String,
    pub(crate) name: Option<&'static str>,
    /// Where each one is at the census's moment.
    pub(crate) places: Vec<Rect>,
}

impl Census {
    pub(crate) fn describe(&self) -> String {
        let generation = grouped(self.moment.generation);
        match self.species.len() {
            _ if !self.settled => format!(
                "It hadn't settled by generation {generation}. The limit is {}.",
                Patience::DESCRIPTION
            ),
            0 => format!("Nothing is left at generation {generation}."),
            _ => format!("It settles at generation {generation}."),
        }
    }
}

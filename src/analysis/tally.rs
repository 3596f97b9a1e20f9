//! What a census finds.

use std::cmp::Reverse;

use super::limited_run::Limits;
use crate::formats::apgcode::Prefix;
use crate::model::Moment;
use crate::model::pattern::Rect;
use crate::support::text::grouped;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Census {
    pub(crate) fate: Fate,
    /// Where it settled, or else where the wait ended.
    pub(crate) moment: Moment,
    /// The commonest first.
    pub(crate) species: Vec<Species>,
    /// For each generation from the start to the census's moment, or none if they aren't known.
    pub(crate) populations: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Settles,
    /// It has guns or puffers, and all else has settled.
    Grows,
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Species {
    pub(crate) apgcode: String,
    pub(crate) name: Option<&'static str>,
    /// Where each one is at the census's moment.
    pub(crate) places: Vec<Rect>,
}

impl Species {
    /// Whether it is a gun or a puffer.
    pub(crate) fn grows(&self) -> bool {
        Prefix::of(&self.apgcode) == Some(Prefix::Growth)
    }

    /// Its name, or failing that what sort of thing it is.
    pub(crate) fn label(&self) -> Option<&'static str> {
        self.name.or(self.grows().then_some("gun or puffer"))
    }
}

impl Census {
    pub(super) fn new(fate: Fate, moment: Moment, mut species: Vec<Species>, populations: Vec<u64>) -> Self {
        species.sort_by_cached_key(|it| {
            (!it.grows(), Reverse(it.places.len()), it.name.is_none(), it.name, it.apgcode.clone())
        });
        Self { fate, moment, species, populations }
    }

    pub(crate) fn describe(&self) -> String {
        let generation = grouped(self.moment.generation);
        match self.fate {
            Fate::Unknown => {
                format!("It hadn't settled by generation {generation}. The limit is {}.", Limits::DESCRIPTION)
            }
            Fate::Grows => format!("It grows for ever. This is what there is at generation {generation}."),
            Fate::Settles if self.species.is_empty() => {
                format!("Nothing is left at generation {generation}.")
            }
            Fate::Settles => format!("It settles at generation {generation}."),
        }
    }
}

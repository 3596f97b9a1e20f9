//! What a search has found, and adding tallies together.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::covered::{Covered, Stretch};
use crate::formats::soup::SoupSymmetry;
use crate::model::rule::Rule;
use crate::support::text::excerpt;

/// How many of the longest-lived soups are kept.
pub(super) const RECORDS: usize = 10;
/// How many of the soups that didn't settle are kept.
const SET_ASIDE: usize = 20;
/// In characters.
pub(super) const LONGEST_SEED: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tally {
    pub(crate) rule: String,
    pub(crate) symmetry: String,
    pub(super) covered: Covered,
    /// What was asked for, while some of it is still to do.
    pub(crate) unfinished: Option<Stretch>,
    pub(crate) unsettled: u64,
    /// The first of the soups that didn't settle.
    pub(crate) set_aside: Vec<String>,
    /// By apgcode.
    pub(super) finds: BTreeMap<String, Find>,
    /// The longest-lived first.
    pub(crate) longest: Vec<Record>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Find {
    pub(crate) apgcode: String,
    pub(crate) name: Option<String>,
    pub(crate) count: u64,
    /// The first soup that leaves one.
    pub(crate) soup: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub(crate) soup: String,
    pub(crate) lifespan: u64,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum SearchError {
    #[error("soups are searched in rules of two states and in Generations, and {0} is neither")]
    ManyStates(Rule),
    #[error(
        "a seed has at most {LONGEST_SEED} characters, and can't have “@”, a control character or an unusual space"
    )]
    BadSeed,
    #[error("soups are numbered up to 2^64 − 2")]
    OutOfNumbers,
    #[error("a tally in the rule {} can't be added to one in {}", excerpt(.0), excerpt(.1))]
    MixedRules(String, String),
    #[error("a tally with the symmetry {} can't be added to one with {}", excerpt(.0), excerpt(.1))]
    MixedSymmetries(String, String),
    #[error("the ranges overlap: soup:{} would be counted twice", excerpt(.0))]
    Overlap(String),
    #[error("this isn't a tally as `vivify search --json` gives it: {0}")]
    Unreadable(String),
    #[error("this tally is of version {0}, which needs a newer Vivify")]
    TooNew(u64),
}

/// Soups of one seed sort by their numbers.
fn order(soup: &str) -> (usize, &str) {
    (soup.len(), soup)
}

impl Tally {
    pub(crate) fn new(rule: &Rule, symmetry: SoupSymmetry) -> Self {
        Self::named(rule.to_string(), symmetry.name.into())
    }

    pub(super) fn named(rule: String, symmetry: String) -> Self {
        let (covered, set_aside, finds, longest) = Default::default();
        Self { rule, symmetry, covered, unfinished: None, unsettled: 0, set_aside, finds, longest }
    }

    pub(crate) fn soups(&self) -> u128 {
        self.covered.count()
    }

    pub(crate) fn stretches(&self) -> &[Stretch] {
        self.covered.stretches()
    }

    /// The commonest first.
    pub(crate) fn finds(&self) -> Vec<&Find> {
        let mut finds: Vec<_> = self.finds.values().collect();
        finds.sort_by_key(|find| Reverse(find.count));
        finds
    }

    /// Whether every soup of `other` is counted here.
    pub(crate) fn includes(&self, other: &Self) -> bool {
        self.check_room_for(other, &[]).is_ok()
            && other.stretches().iter().all(|stretch| self.covered.gaps_in(stretch).is_empty())
    }

    /// Adds another tally, unless it has another rule or symmetry, or some of the same soups.
    pub(super) fn merge(&mut self, other: Self) -> Result<(), SearchError> {
        self.check_room_for(&other, other.stretches())?;
        self.add(other);
        self.unfinished = None;
        Ok(())
    }

    pub(super) fn check_room_for(&self, other: &Self, stretches: &[Stretch]) -> Result<(), SearchError> {
        if self.rule != other.rule {
            return Err(SearchError::MixedRules(other.rule.clone(), self.rule.clone()));
        }
        if self.symmetry != other.symmetry {
            return Err(SearchError::MixedSymmetries(other.symmetry.clone(), self.symmetry.clone()));
        }
        self.covered.overlap_with(stretches).map_or(Ok(()), |soup| Err(SearchError::Overlap(soup)))
    }

    pub(super) fn add(&mut self, other: Self) {
        self.covered.add(other.stretches().to_vec());
        self.add_unsettled(other.unsettled, other.set_aside);
        other.finds.into_values().for_each(|find| self.add_find(find));
        self.add_records(other.longest);
    }

    pub(super) fn add_find(&mut self, find: Find) {
        let Some(known) = self.finds.get_mut(&find.apgcode) else {
            self.finds.insert(find.apgcode.clone(), find);
            return;
        };
        known.count = known.count.saturating_add(find.count);
        known.name = known.name.take().or(find.name);
        if order(&find.soup) < order(&known.soup) {
            known.soup = find.soup;
        }
    }

    pub(super) fn add_unsettled(&mut self, count: u64, soups: Vec<String>) {
        self.unsettled = self.unsettled.saturating_add(count);
        self.set_aside.extend(soups);
        self.set_aside.sort_by(|a, b| order(a).cmp(&order(b)));
        self.set_aside.truncate(SET_ASIDE);
    }

    pub(super) fn add_records(&mut self, records: impl IntoIterator<Item = Record>) {
        self.longest.extend(records);
        self.longest.sort_by(|a, b| (b.lifespan, order(&a.soup)).cmp(&(a.lifespan, order(&b.soup))));
        self.longest.truncate(RECORDS);
    }
}

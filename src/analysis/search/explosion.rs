//! Telling whether a rule's soups explode, which is to grow without end and without order.
//!
//! A census takes seconds to give up on such a soup, so in such a rule a search gives up much sooner. That may pass over
//! a soup that would have settled, so it is never done in a rule like Life. The rule is tested on soups of its own,
//! which makes the answer the same in every search.

use crate::analysis::census::census_within;
use crate::analysis::{Fate, Limits, QuickCensus};
use crate::formats::soup::SoupSymmetry;
use crate::model::Moment;
use crate::model::rule::Rule;
use crate::support::progress::Progress;

/// A rule is explosive if at least so many of so many soups explode.
const LEAST_EXPLODING: usize = 2;
const TEST_SOUPS: u32 = 32;
/// Where there is no quick census, a soup explodes if it is this many times as large after a short census.
const GROWTH: u128 = 6;
/// In an explosive rule, no census goes on for longer.
pub(super) const SHORT_CENSUS: Limits = Limits { work: 500_000, ..Limits::USUAL };

pub(super) fn is_explosive(rule: Rule, progress: &Progress) -> bool {
    let (symmetry, mut quick) = (SoupSymmetry::default(), QuickCensus::new(rule));
    let test = |number: &u32| match &mut quick {
        Some(quick) => {
            quick.gives_up_early = true;
            quick.explodes(&symmetry.cells(&number.to_string()))
        }
        None => explodes(&symmetry.start(&number.to_string(), rule), progress),
    };
    rule.topology().is_plane() && (0..TEST_SOUPS).filter(test).nth(LEAST_EXPLODING - 1).is_some()
}

fn explodes(soup: &Moment, progress: &Progress) -> bool {
    census_within(soup, SHORT_CENSUS, &progress.quiet()).is_ok_and(|census| {
        census.fate == Fate::Unknown
            && census.moment.pattern.population() > GROWTH * soup.pattern.population()
    })
}

//! What a collision leaves.

use std::cmp::Reverse;

use crate::analysis::census::census_within;
use crate::analysis::find::watch::GaveUp;
use crate::analysis::limited_run::Limits;
use crate::analysis::quick::QuickCensus;
use crate::analysis::tally::{Fate, Species};
use crate::model::Moment;
use crate::model::pattern::Point;
use crate::model::rule::Rule;
use crate::support::progress::Progress;
use crate::support::text::{excerpt, grouped};

/// For a collision that the quick census can't take.
pub(super) const LIMITS: Limits = Limits { generations: MOST_GENERATIONS, work: MOST_WORK };
const MOST_GENERATIONS: u64 = 30_000;
const MOST_WORK: u64 = 25_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Remains {
    /// By apgcode.
    Objects(Vec<Count>),
    /// It has a gun or a puffer.
    Growth,
    Unsettled,
}

/// Some objects of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Count {
    pub(crate) apgcode: String,
    pub(crate) name: Option<&'static str>,
    pub(crate) count: usize,
}

impl Remains {
    pub(super) fn of(
        cells: &[Point],
        rule: Rule,
        quick: Option<&mut QuickCensus>,
        progress: &Progress,
    ) -> Result<Self, GaveUp> {
        let near_origin: Vec<_> = cells.iter().map(|&cell| cell - cells[0]).collect();
        if let Some(quick) = quick
            && let Ok(mut kinds) = quick.of(&near_origin).map(|remains| remains.objects.to_vec())
        {
            kinds.sort_unstable();
            let counts = kinds.chunk_by(|a, b| a == b).map(|same| (&quick.kinds()[same[0]], same.len()));
            return Ok(Self::objects(counts));
        }
        let start = Moment { pattern: near_origin.into_iter().collect(), rule, generation: 0 };
        match census_within(&start, LIMITS, &progress.quiet()) {
            _ if progress.is_cancelled() => Err(GaveUp::Stopped),
            Ok(census) if census.fate == Fate::Settles => {
                Ok(Self::objects(census.species.iter().map(|species| (species, species.places.len()))))
            }
            Ok(census) if census.fate == Fate::Grows => Ok(Self::Growth),
            _ => Ok(Self::Unsettled),
        }
    }

    fn objects<'a>(kinds: impl Iterator<Item = (&'a Species, usize)>) -> Self {
        let count =
            |(kind, count): (&Species, _)| Count { apgcode: kind.apgcode.clone(), name: kind.name, count };
        let mut counts: Vec<_> = kinds.map(count).collect();
        counts.sort_unstable();
        Self::Objects(counts)
    }

    pub(crate) fn counts(&self) -> &[Count] {
        if let Self::Objects(counts) = self { counts } else { &[] }
    }

    /// Such as "4 × blinker + block".
    pub(crate) fn describe(&self) -> String {
        let one_kind = |Count { apgcode, name, count }: &Count| {
            let name = name.map_or_else(|| excerpt(apgcode), str::to_owned);
            if *count == 1 { name } else { format!("{} × {name}", grouped(count)) }
        };
        match self {
            Self::Objects(counts) if counts.is_empty() => "nothing".into(),
            Self::Objects(counts) => {
                let mut commonest_first: Vec<_> = counts.iter().collect();
                commonest_first.sort_by_key(|kind| Reverse(kind.count));
                commonest_first.into_iter().map(one_kind).collect::<Vec<_>>().join(" + ")
            }
            Self::Growth => "growth without end".into(),
            Self::Unsettled => "something that didn't settle".into(),
        }
    }
}

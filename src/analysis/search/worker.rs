//! One thread's part in a search.

use std::ops::Range;

use super::covered::Stretch;
use super::explosion::SHORT_CENSUS;
use super::tally::{Find, RECORDS, Record, Tally};
use crate::analysis::census::census_within;
use crate::analysis::{AnalysisError, Declined, Fate, Limits, QuickCensus, Species, census};
use crate::engine::Stop;
use crate::formats::soup::SoupSymmetry;
use crate::model::Moment;
use crate::model::pattern::Point;
use crate::model::rule::Rule;
use crate::support::progress::Progress;

/// With this many soups waiting to have their lifespans found, it is time to add them to the tally.
const MOST_RECORD_CANDIDATES: usize = 50_000;

pub(super) struct Worker<'a> {
    rule: Rule,
    symmetry: SoupSymmetry,
    seed: &'a str,
    quick: Option<QuickCensus>,
    is_explosive: bool,
    /// For each of the quick census's kinds: how many there have been, and the number of the first soup with one.
    counts: Vec<(u64, u64)>,
    /// What needed a full census.
    tally: Tally,
    done: Vec<Range<u64>>,
    /// The lifespans in the whole search's list of records, when it was last seen.
    records: Vec<u64>,
    /// Soups that may be among the longest-lived: a generation by which each had settled, its number and its period.
    record_candidates: Vec<(u64, u64, u64)>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(rule: Rule, symmetry: SoupSymmetry, seed: &'a str, is_explosive: bool) -> Self {
        let (counts, done, records, record_candidates) = Default::default();
        let (mut quick, tally) = (QuickCensus::new(rule), Tally::new(&rule, symmetry));
        if let Some(quick) = &mut quick {
            quick.gives_up_early = is_explosive;
        }
        Self { rule, symmetry, seed, quick, is_explosive, counts, tally, done, records, record_candidates }
    }

    /// Counts what a soup leaves. Soups must come in the order of their numbers.
    pub(super) fn search(&mut self, number: u64, progress: &Progress) -> Result<(), Stop> {
        let soup = self.cells(number);
        match self.quick.as_mut().map(|quick| quick.of(&soup)) {
            Some(Ok(remains)) => {
                for &kind in remains.objects {
                    self.counts.resize(self.counts.len().max(kind + 1), (0, 0));
                    let (count, first) = self.counts[kind];
                    self.counts[kind] = (count + 1, if count == 0 { number } else { first });
                }
                if remains.settled_by >= shortest_record(&self.records) {
                    self.record_candidates.push((remains.settled_by, number, remains.period));
                }
            }
            Some(Err(Declined::Explodes | Declined::LeavesTheGrid)) if self.is_explosive => {
                self.give_up_on(number)
            }
            None if self.is_explosive => self.take_full_census(number, SHORT_CENSUS, progress)?,
            Some(Err(_)) | None => self.take_full_census(number, Limits::USUAL, progress)?,
        }
        match self.done.last_mut() {
            Some(last) if last.end == number => last.end += 1,
            _ => self.done.push(number..number + 1),
        }
        Ok(())
    }

    fn give_up_on(&mut self, number: u64) {
        self.tally.add_unsettled(1, vec![self.name(number)]);
    }

    fn take_full_census(&mut self, number: u64, limits: Limits, progress: &Progress) -> Result<(), Stop> {
        let census = match census_within(&self.start(number), limits, &progress.quiet()) {
            Err(AnalysisError::Stopped(Stop::Cancelled)) => return Err(Stop::Cancelled),
            census => census.ok(),
        };
        let soup = self.name(number);
        for species in census.iter().flat_map(|census| &census.species) {
            self.tally.add_find(find(species, species.places.len() as u64, soup.clone()));
        }
        match census.filter(|census| census.fate == Fate::Settles) {
            Some(census) => {
                self.tally.add_records([Record { soup, lifespan: census.moment.generation as u64 }])
            }
            None => self.tally.add_unsettled(1, vec![soup]),
        }
        Ok(())
    }

    pub(super) fn has_results(&self) -> bool {
        !self.done.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        self.record_candidates.len() >= MOST_RECORD_CANDIDATES
    }

    /// Notes the whole search's records, which spares finding the lifespans of soups that can't join them.
    pub(super) fn note_records(&mut self, whole: &Tally) {
        self.records = whole.longest.iter().map(|record| record.lifespan).collect();
    }

    /// All that has been found since the last time.
    pub(super) fn take_tally(&mut self) -> Tally {
        let mut tally = std::mem::replace(&mut self.tally, Tally::new(&self.rule, self.symmetry));
        let kinds = self.quick.iter().flat_map(QuickCensus::kinds);
        for (species, (count, first)) in kinds.zip(std::mem::take(&mut self.counts)).filter(|it| it.1.0 > 0) {
            tally.add_find(find(species, count, self.name(first)));
        }
        let stretch =
            |it: Range<u64>| Stretch { seed: self.seed.into(), first: it.start, count: it.end - it.start };
        tally.covered.add(self.done.drain(..).map(stretch));

        // Of soups that settled by the same generation, the first is taken first.
        self.record_candidates
            .sort_unstable_by_key(|&(settled_by, number, _)| (settled_by, std::cmp::Reverse(number)));
        while let Some((settled_by, number, period)) =
            self.record_candidates.pop().filter(|it| it.0 >= shortest_record(&self.records))
        {
            let lifespan = self.lifespan(number, settled_by, period).unwrap_or(settled_by);
            tally.add_records([Record { soup: self.name(number), lifespan }]);
            self.records.insert(self.records.partition_point(|&longer| longer > lifespan), lifespan);
        }
        self.record_candidates.clear();
        tally
    }

    fn lifespan(&mut self, number: u64, settled_by: u64, period: u64) -> Option<u64> {
        let soup = self.cells(number);
        let quick = self.quick.as_mut()?.lifespan(&soup, settled_by, period);
        quick.or_else(|| {
            census(&self.start(number), &Progress::default()).ok()?.moment.generation.try_into().ok()
        })
    }

    fn cells(&self, number: u64) -> Vec<Point> {
        self.symmetry.cells(&format!("{}{number}", self.seed))
    }

    fn name(&self, number: u64) -> String {
        self.symmetry.soup_name(&format!("{}{number}", self.seed), &self.rule)
    }

    fn start(&self, number: u64) -> Moment {
        self.symmetry.start(&format!("{}{number}", self.seed), self.rule)
    }
}

/// The least lifespan that could join the records.
fn shortest_record(records: &[u64]) -> u64 {
    records.get(RECORDS - 1).copied().unwrap_or(0)
}

fn find(species: &Species, count: u64, soup: String) -> Find {
    Find { apgcode: species.apgcode.clone(), name: species.name.map(String::from), count, soup }
}

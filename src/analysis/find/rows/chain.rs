//! The lookahead for narrow ships, for which a set of rows fits in a `u64`.
//!
//! For each row it keeps the pairs of rows that could lie below it. Those follow from the pairs below the same row a
//! generation earlier, and so on back. So it looks as far down as the [triangle](super::triangle), but over a whole
//! period rather than three generations. That matters most for slow ships, which can only be searched when narrow.

use super::partial::{Lookahead, Partial};
use super::sequence::Sequence;
use super::table::Row;
use crate::model::pattern::node::set_bits;

pub(super) const MOST_BITS: usize = 6;

type RowSet = u64;

/// One of the rule's tables, as sets.
struct Sets {
    /// For two rows and what the second becomes, the rows that can lie below.
    below: Vec<RowSet>,
    /// For two rows, all that the second can become.
    results: Vec<RowSet>,
}

/// What could lie below one row.
#[derive(Clone)]
struct Pairs {
    first: RowSet,
    /// For each of those, the rows that could lie below it.
    second: [RowSet; 1 << MOST_BITS],
}

pub(super) struct Chain {
    bits: usize,
    sets: Vec<Sets>,
    /// For each row whose next generation has been chosen.
    pairs: Vec<Pairs>,
}

impl Chain {
    pub(super) fn new(sequence: &Sequence) -> Self {
        let rows = || 0..1 << sequence.bits;
        let sets = sequence.tables.iter().map(|table| {
            let pairs = rows().flat_map(|top| rows().map(move |middle| table.below(top, middle)));
            let triples = pairs.flat_map(|below| rows().map(move |result| below.giving(result)));
            let below: Vec<_> = triples.map(|rows| rows.fold(0, |set, row| set | 1 << row)).collect();
            let results_of =
                |sets: &[RowSet]| sets.iter().rev().fold(0, |all, &set| 2 * all + u64::from(set != 0));
            Sets { results: below.chunks(1 << sequence.bits).map(results_of).collect(), below }
        });
        Self { bits: sequence.bits, sets: sets.collect(), pairs: Vec::new() }
    }

    /// Finds the pairs below the row at `index`, and tells whether there are any.
    #[inline(always)]
    fn link(&mut self, partial: &Partial, index: usize) -> bool {
        let bits = self.bits;
        let [top, middle, result] = partial.around(index).map(usize::from);
        let allowed = self.sets[partial.slots[index].table].below[(top << bits | middle) << bits | result];
        if allowed == 0 {
            self.pairs[index].first = 0;
            return false;
        }
        let past = partial.past(index);
        let (sets, past_row) = (&self.sets[partial.slots[past].table], usize::from(partial.rows[past]));
        let (earlier, later) = self.pairs.split_at_mut(index);
        let (before, pairs) = (&earlier[past], &mut later[0]);
        let past_firsts = before.first & partial.chosen_below(past).map_or(RowSet::MAX, |row| 1 << row);
        pairs.first = 0;
        for first in set_bits(allowed) {
            let mut second = 0;
            for past_first in set_bits(past_firsts) {
                let below = sets.below[(past_row << bits | past_first) << bits | first];
                for past_second in set_bits(below & before.second[past_first]) {
                    second |= sets.results[past_first << bits | past_second];
                }
            }
            pairs.second[first] = second;
            pairs.first |= u64::from(second != 0) << first;
        }
        pairs.first != 0
    }
}

impl Lookahead for Chain {
    fn load(&mut self, partial: &Partial) {
        let (period, unknown) = (partial.sequence.period, RowSet::MAX);
        // Nothing is ever written for the first period of rows, below which the rows have been chosen.
        self.pairs.resize(
            partial.slots.len().max(self.pairs.len()),
            Pairs { first: unknown, second: [unknown; _] },
        );
        for index in period..2 * period {
            if index + partial.slots[index].to_future < 2 * period {
                self.link(partial, index);
            }
        }
    }

    fn choices(&self, partial: &Partial) -> impl Iterator<Item = Row> + use<> {
        set_bits(self.pairs[partial.rows.len() - partial.sequence.period].first).map(|row| row as Row)
    }

    fn has_future(&mut self, partial: &Partial) -> bool {
        self.link(partial, partial.past(partial.rows.len() - 1))
    }
}

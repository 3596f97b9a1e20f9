//! The last rows of a partial ship, and what it takes to see ahead from them.

use super::sequence::{Sequence, Slot};
use super::table::{Row, Rows};

pub(super) struct Partial<'a> {
    pub(super) sequence: &'a Sequence,
    /// Two periods of rows that were given, and those that have been added.
    pub(super) rows: Vec<Row>,
    /// For each of those, and as many more as may be added.
    pub(super) slots: &'a [Slot],
}

impl Partial<'_> {
    /// The row that becomes the one at `index`.
    #[inline]
    pub(super) fn past(&self, index: usize) -> usize {
        index - self.slots[index].to_past
    }

    /// The row below the one at `index`, if it has been chosen.
    #[inline]
    pub(super) fn chosen_below(&self, index: usize) -> Option<Row> {
        self.rows.get(index + self.sequence.period).copied()
    }

    /// The row at `index`, with the row above it before it and the row that it becomes after it.
    #[inline]
    pub(super) fn around(&self, index: usize) -> [Row; 3] {
        [index - self.sequence.period, index, index + self.slots[index].to_future]
            .map(|index| self.rows[index])
    }

    /// The rows that the rule allows below the one at `index`.
    #[inline(always)]
    pub(super) fn allowed_below(&self, index: usize) -> Rows {
        let [top, middle, result] = self.around(index);
        self.sequence.below(self.slots[index], top, middle).giving(result)
    }

    /// Whether nothing but empty rows need follow.
    pub(super) fn can_end(&mut self) -> bool {
        let (length, period) = (self.rows.len(), self.sequence.period);
        let can_end = (length - period..length + period).all(|index| {
            let [top, middle, result] = self.around(index);
            self.rows.push(0);
            self.sequence.below(self.slots[index], top, middle).can_be_empty(result)
        });
        self.rows.truncate(length);
        can_end
    }
}

/// A way to tell early that a partial ship leads nowhere.
pub(super) trait Lookahead {
    /// Is told that all the rows are new.
    fn load(&mut self, partial: &Partial);

    /// The rows that may come next.
    fn choices(&self, partial: &Partial) -> impl Iterator<Item = Row> + use<Self>;

    /// Is asked of each row as it is added. `false` is certain, and `true` is not.
    fn has_future(&mut self, partial: &Partial) -> bool;
}

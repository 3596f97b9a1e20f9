//! For two rows of a pattern and what the second becomes, the rows that can lie below them.
//!
//! A table of whole rows would be far too large for the processor's cache. So there is one for the left half of a row
//! and one for the right. The halves share two cells, and any two halves that agree on those make a row.

use std::ops::Range;

use crate::analysis::find::transitions::Table;

/// A bit for each cell. Of a mirrored ship it is the right half, with the middle at bit 0.
pub(super) type Row = u16;

/// Each half then has at most four cells of its own, whose 16 settings are a quarter of a `u64`.
pub(super) const MOST_BITS: usize = 10;

/// What lies to the left of bit 0.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LeftEdge {
    Empty,
    /// The mirror runs through bit 0.
    OddMirror,
    /// The mirror runs beside it.
    EvenMirror,
}

pub(super) struct RowTable {
    /// The cells of a result that the left half decides. The shared cells lie on either side of that line.
    half: u32,
    right_bits: u32,
    /// Sets of half rows: 16 bits for each setting of the shared cells, and in those a bit for each setting of the rest.
    left: Vec<u64>,
    right: Vec<u64>,
}

/// The part of the table for one pair of rows.
#[derive(Clone, Copy)]
pub(super) struct Below<'a> {
    table: &'a RowTable,
    left: usize,
    right: usize,
}

/// The rows that can be made from a set of left halves and a set of right halves.
#[derive(Clone)]
pub(super) struct Rows {
    left: u64,
    /// Those that are still to come.
    right: u64,
    shift: u32,
    /// The current right half, and the left halves that are still to go with it.
    high: u32,
    lows: u16,
}

impl Rows {
    pub(super) fn only(row: Row) -> Self {
        Self { left: 0, right: 0, shift: 0, high: row.into(), lows: 1 }
    }
}

impl Iterator for Rows {
    type Item = Row;

    #[inline(always)]
    fn next(&mut self) -> Option<Row> {
        if self.lows == 0 {
            if self.right == 0 {
                return None;
            }
            let bit = self.right.trailing_zeros();
            self.right &= self.right - 1;
            self.high = ((bit & 15) << 2 | bit >> 4) << self.shift;
            self.lows = (self.left >> (bit & 48)) as u16;
        }
        let low = self.lows.trailing_zeros();
        self.lows &= self.lows - 1;
        Some((self.high | low) as Row)
    }
}

/// The top bit of each quarter that isn't empty.
fn occupied_quarters(set: u64) -> u64 {
    const LOW_BITS: u64 = 0x7fff_7fff_7fff_7fff;
    (((set & LOW_BITS) + LOW_BITS) | set) & !LOW_BITS
}

impl Below<'_> {
    #[inline(always)]
    fn halves(self, result: Row) -> (u64, u64) {
        let (table, result) = (self.table, usize::from(result));
        (
            table.left[self.left | result & ((1 << table.half) - 1)],
            table.right[self.right | result >> table.half],
        )
    }

    #[inline(always)]
    pub(super) fn giving(self, result: Row) -> Rows {
        let ((left, right), half) = (self.halves(result), self.table.half);
        let right = right & (0xffff * (occupied_quarters(left) >> 15));
        Rows { left, right, shift: half - 1, high: 0, lows: 0 }
    }

    #[inline(always)]
    pub(super) fn can_be_empty(self, result: Row) -> bool {
        let (left, right) = self.halves(result);
        left & right & 1 == 1
    }

    #[inline(always)]
    pub(super) fn can_give(self, result: Row) -> bool {
        let (left, right) = self.halves(result);
        occupied_quarters(left) & occupied_quarters(right) != 0
    }
}

impl RowTable {
    pub(super) fn new(rule: &Table, bits: usize, left_edge: LeftEdge) -> Self {
        // Two more columns on the left, so that the block round column x starts at bit x + 1.
        let widened = |row: usize| match left_edge {
            LeftEdge::Empty => row << 2,
            LeftEdge::OddMirror => row << 2 | row & 2,
            LeftEdge::EvenMirror => row << 2 | (row & 1) << 1,
        };
        // What those columns of the middle row become, unless a cell is born outside the width.
        let result = |columns: Range<isize>, rows: [usize; 3]| {
            let [top, middle, bottom] = rows.map(widened);
            let lives = |x: &isize| {
                let three = |row: usize| row >> (x + 1) & 7;
                rule[three(top) | three(middle) << 3 | three(bottom) << 6]
            };
            columns.filter(lives).try_fold(0, |row, x| (0..bits as isize).contains(&x).then(|| row | 1 << x))
        };
        let triples = |bits: usize| {
            (0..1usize << (3 * bits))
                .map(move |all| [2, 1, 0].map(|row| all >> (row * bits) & ((1 << bits) - 1)))
        };

        let half = bits.div_ceil(2);
        let first = if left_edge == LeftEdge::Empty { -1 } else { 0 };
        let mut left = vec![0; 1 << (3 * half + 2)];
        for rows @ [top, middle, bottom] in triples(half + 1) {
            if let Some(result) = result(first..half as isize, rows) {
                let (shared, own) = (bottom >> (half - 1), bottom & ((1 << (half - 1)) - 1));
                left[(top << (half + 1) | middle) << half | result] |= 1 << (16 * shared + own);
            }
        }
        let right_bits = bits - half + 1;
        let mut right = vec![0; 1 << (3 * right_bits - 1)];
        for rows @ [top, middle, bottom] in triples(right_bits) {
            if let Some(result) = result(half as isize..bits as isize + 1, rows.map(|row| row << (half - 1)))
            {
                let index = (top << right_bits | middle) << (right_bits - 1) | result >> half;
                right[index] |= 1 << (16 * (bottom & 3) + (bottom >> 2));
            }
        }
        Self { half: half as u32, right_bits: right_bits as u32, left, right }
    }

    #[inline(always)]
    pub(super) fn below(&self, top: Row, middle: Row) -> Below<'_> {
        let Self { half, right_bits, .. } = *self;
        let (left, right) =
            (|row| usize::from(row) & ((2 << half) - 1), |row| usize::from(row) >> (half - 1));
        Below {
            table: self,
            left: (left(top) << (half + 1) | left(middle)) << half,
            right: (right(top) << right_bits | right(middle)) << (right_bits - 1),
        }
    }
}

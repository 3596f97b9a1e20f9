//! One generation of 32 × 32 cells in vector registers, for the tiles and for HashLife's leaves.
//!
//! A row is 32 bits, so left and right neighbours are a shift away. Rows are dealt out like cards to
//! four vectors of eight lanes: row r is lane r / 4 of vector r % 4. The rows above and below are then
//! simply the previous and next vectors, and only the first and last need their lanes rotated.
//!
//! The window has no surroundings, so each generation spoils one more ring of cells at its rim.
//!
//! Everything here is `#[inline(always)]`, with loops in place of closures: that is how the code gets
//! compiled for the instruction set that `dispatch!` picks at run time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x8};

use crate::rule::{Counts, Neighbourhood, Table};

pub(super) type Window<S> = [u32x8<S>; 4];

/// A rule's table, in the form that runs it fastest.
pub(super) enum Kernel {
    Life,
    Totalistic(Box<Polynomial>),
    Lookup(Box<Lookup>),
}

impl Kernel {
    pub(super) fn new(table: Table) -> Self {
        match table.counts(Neighbourhood::Moore) {
            Some(Counts::LIFE) => Self::Life,
            Some(counts) => Self::Totalistic(Box::new(Polynomial::new(counts))),
            None => Self::Lookup(Box::new(Lookup::new(table))),
        }
    }

    #[inline(always)]
    pub(super) fn advance<S: Simd>(&self, simd: S, mut window: Window<S>, generations: u8) -> Window<S> {
        match self {
            Self::Life => {
                for _ in 0..generations {
                    window = step_by_counting(window, &Life);
                }
            }
            Self::Totalistic(polynomial) => {
                for _ in 0..generations {
                    window = step_by_counting(window, &**polynomial);
                }
            }
            Self::Lookup(lookup) => {
                for _ in 0..generations {
                    window = lookup.step(simd, window);
                }
            }
        }
        window
    }
}

/// A count from 0 to 3 for every cell, as two planes of bits.
#[derive(Clone, Copy)]
struct Sum<S: Simd> {
    ones: u32x8<S>,
    twos: u32x8<S>,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn of_two(a: u32x8<S>, b: u32x8<S>) -> Self {
        Self { ones: a ^ b, twos: a & b }
    }

    /// Adds a third bit to a sum of two.
    #[inline(always)]
    fn plus(self, c: u32x8<S>) -> Self {
        Self { ones: self.ones ^ c, twos: self.twos | (self.ones & c) }
    }
}

/// A rule that needs only the counts of the three cells above, the two beside and the three below.
trait Verdict {
    fn next<S: Simd>(&self, alive: u32x8<S>, above: Sum<S>, beside: Sum<S>, below: Sum<S>) -> u32x8<S>;
}

#[inline(always)]
fn step_by_counting<S: Simd>(rows: Window<S>, rule: &impl Verdict) -> Window<S> {
    let [a, b, c, d] = rows;
    let beside = [
        Sum::of_two(a << 1, a >> 1),
        Sum::of_two(b << 1, b >> 1),
        Sum::of_two(c << 1, c >> 1),
        Sum::of_two(d << 1, d >> 1),
    ];
    let triples = [beside[0].plus(a), beside[1].plus(b), beside[2].plus(c), beside[3].plus(d)];
    let above_first = Sum { ones: lane_before(triples[3].ones), twos: lane_before(triples[3].twos) };
    let below_last = Sum { ones: lane_after(triples[0].ones), twos: lane_after(triples[0].twos) };
    [
        rule.next(a, above_first, beside[0], triples[1]),
        rule.next(b, triples[0], beside[1], triples[2]),
        rule.next(c, triples[1], beside[2], triples[3]),
        rule.next(d, triples[2], beside[3], below_last),
    ]
}

#[inline(always)]
fn lane_before<S: Simd>(rows: u32x8<S>) -> u32x8<S> {
    rows.slide::<7>(rows)
}

#[inline(always)]
fn lane_after<S: Simd>(rows: u32x8<S>) -> u32x8<S> {
    rows.slide::<1>(rows)
}

struct Life;

impl Verdict for Life {
    /// The count is 2 or 3 when exactly one of the four twos is set; then it takes an odd count or a live cell.
    #[inline(always)]
    fn next<S: Simd>(&self, alive: u32x8<S>, above: Sum<S>, beside: Sum<S>, below: Sum<S>) -> u32x8<S> {
        let low = Sum::of_two(above.ones, below.ones).plus(beside.ones);
        let odd_twos = (above.twos ^ below.twos) ^ (beside.twos ^ low.twos);
        let from_one_pair = (above.twos | below.twos) ^ (beside.twos | low.twos);
        odd_twos & from_one_pair & (low.ones | alive)
    }
}

/// Any birth and survival counts, as a polynomial modulo 2 in a cell's state and its count's binary digits.
pub(super) struct Polynomial {
    /// Term n multiplies the variables named by n's bits: state, ones, twos, fours, eights.
    /// A coefficient is a whole vector, all set or all clear, so that it can be an operand in memory.
    terms: [[u32; 8]; 18],
}

impl Polynomial {
    fn new(counts: Counts) -> Self {
        let value = |at: usize| (if at & 1 == 1 { counts.survival } else { counts.birth }) >> (at >> 1) & 1;
        let coefficient = |term: usize| (0..=term).filter(|at| at & !term == 0).fold(0, |sum, at| sum ^ value(at));
        Self { terms: std::array::from_fn(|term| [u32::from(coefficient(term)).wrapping_neg(); 8]) }
    }

    #[inline(always)]
    fn pair<S: Simd>(&self, first: usize, alive: u32x8<S>) -> u32x8<S> {
        let simd = alive.simd;
        u32x8::simd_from(simd, self.terms[first]) ^ (alive & u32x8::simd_from(simd, self.terms[first + 1]))
    }

    #[inline(always)]
    fn octet<S: Simd>(&self, first: usize, alive: u32x8<S>, ones: u32x8<S>, twos: u32x8<S>) -> u32x8<S> {
        let without_twos = self.pair(first, alive) ^ (ones & self.pair(first + 2, alive));
        let with_twos = self.pair(first + 4, alive) ^ (ones & self.pair(first + 6, alive));
        without_twos ^ (twos & with_twos)
    }
}

impl Verdict for Polynomial {
    #[inline(always)]
    fn next<S: Simd>(&self, alive: u32x8<S>, above: Sum<S>, beside: Sum<S>, below: Sum<S>) -> u32x8<S> {
        let low = Sum::of_two(above.ones, below.ones).plus(beside.ones);
        let high = Sum::of_two(above.twos, below.twos).plus(beside.twos);
        let middle = Sum::of_two(high.ones, low.twos);
        let (ones, twos, fours, eights) = (low.ones, middle.ones, high.twos ^ middle.twos, high.twos & middle.twos);
        self.octet(0, alive, ones, twos) ^ (fours & self.octet(8, alive, ones, twos)) ^ (eights & self.pair(16, alive))
    }
}

/// Any table at all, looked up with byte shuffles, one cell from each byte at a time.
pub(super) struct Lookup {
    /// By the cell and its east neighbour, then by the three cells above and the west neighbour: a byte
    /// with a bit for each state of the three cells below. Each table is repeated to fill a vector.
    tables: [[u8; 32]; 4],
}

impl Lookup {
    fn new(table: Table) -> Self {
        let entry = |pair: u8, index: u8| {
            let next = |below: u8| table.next(pair & 1 == 1, index | (pair >> 1) << 4 | below << 5);
            (0..8).fold(0, |bits, below| bits | u8::from(next(below)) << below)
        };
        Self { tables: std::array::from_fn(|pair| std::array::from_fn(|index| entry(pair as u8, index as u8 % 16))) }
    }

    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, rows: Window<S>) -> Window<S> {
        let [a, b, c, d] = rows;
        [
            self.next(simd, lane_before(d), a, b),
            self.next(simd, a, b, c),
            self.next(simd, b, c, d),
            self.next(simd, c, d, lane_after(a)),
        ]
    }

    #[inline(always)]
    fn next<S: Simd>(&self, simd: S, above: u32x8<S>, row: u32x8<S>, below: u32x8<S>) -> u32x8<S> {
        const EACH_BYTE: u32 = 0x0101_0101;
        let one_bit = u32x8::simd_from(simd, [0x0804_0201, 0x8040_2010, 0, 0, 0x0804_0201, 0x8040_2010, 0, 0]).to_bytes();
        let zero = u8x32::splat(simd, 0);
        let (alive, east) = (row.to_bytes(), (row >> 1).to_bytes());
        let mut next = zero;
        for column in 0..8 {
            let index = (shifted(above, column - 1) & (7 * EACH_BYTE) | shifted(row, column - 4) & (8 * EACH_BYTE)).to_bytes();
            let bit = u8x32::splat(simd, 1 << column);
            let (is_dead, east_is_dead) = ((alive & bit).simd_eq(zero), (east & bit).simd_eq(zero));
            let mut found = [zero; 4];
            for (found, table) in found.iter_mut().zip(self.tables) {
                *found = u8x32::simd_from(simd, table).swizzle_dyn_within_blocks(index);
            }
            let found = east_is_dead.select(is_dead.select(found[0], found[1]), is_dead.select(found[2], found[3]));
            let wanted = one_bit.swizzle_dyn_within_blocks((shifted(below, column - 1) & (7 * EACH_BYTE)).to_bytes());
            next |= (found & wanted).simd_eq(zero).select(zero, bit);
        }
        u32x8::from_bytes(next)
    }
}

#[inline(always)]
fn shifted<S: Simd>(rows: u32x8<S>, right: i32) -> u32x8<S> {
    if right < 0 { rows << right.unsigned_abs() } else { rows >> right.unsigned_abs() }
}

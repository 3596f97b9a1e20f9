//! HashLife's smallest squares, of 16 × 16 cells, and the brute force that steps them.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x8};

use super::table::{Item, mix};
use crate::engine::kernel::{Kernel, Scratch};
use crate::pattern::node::Rows;

/// Sixteen rows, dealt out as in a kernel's window: row y is at `y % 4 * 4 + y / 4`.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(16))]
pub(super) struct Leaf([u16; 16]);

impl Item for Leaf {
    #[inline]
    fn hash(&self) -> u64 {
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(self.0);
        mix(mix(a, b), mix(c, d))
    }

    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        self == other
    }
}

impl Leaf {
    fn index(y: usize) -> usize {
        y % 4 * 4 + y / 4
    }

    /// The four quarters of a pattern's leaf.
    pub(super) fn quarters(rows: &Rows) -> [Self; 4] {
        let row = |quadrant: usize, y: usize| (rows[quadrant / 2 * 16 + y] >> (quadrant % 2 * 16)) as u16;
        // Dealing out is its own inverse.
        std::array::from_fn(|quadrant| Self(std::array::from_fn(|at| row(quadrant, Self::index(at)))))
    }

    /// A pattern's leaf from its four quarters.
    pub(super) fn joined(quarters: [&Self; 4]) -> Rows {
        std::array::from_fn(|y| {
            let [west, east] =
                [0, 1].map(|east| u32::from(quarters[y / 16 * 2 + east].0[Self::index(y % 16)]));
            west | east << 16
        })
    }

    /// The middle of four leaves, up to eight generations on.
    #[inline(always)]
    pub(super) fn future<S: Simd>(
        simd: S,
        quarters: [&Self; 4],
        kernel: &Kernel,
        generations: u8,
        scratch: &mut Scratch,
    ) -> Self {
        let [nw, ne, sw, se] = quarters;
        let north = u16x16::simd_from(simd, nw.0).interleave(u16x16::simd_from(simd, ne.0));
        let south = u16x16::simd_from(simd, sw.0).interleave(u16x16::simd_from(simd, se.0));
        let (a, b) = stack(north.0.bitcast(), south.0.bitcast());
        let (c, d) = stack(north.1.bitcast(), south.1.bitcast());
        let [a, b, c, d] = kernel.advance(simd, [a, b, c, d], generations, scratch);
        Self(simd.narrow_u32x8(middles(a, b), middles(c, d)).into())
    }
}

/// Two of a window's vectors, from their northern and southern halves.
#[inline(always)]
fn stack<S: Simd>(north: u32x8<S>, south: u32x8<S>) -> (u32x8<S>, u32x8<S>) {
    let (north, south) = (north.split(), south.split());
    (north.0.combine(south.0), north.1.combine(south.1))
}

/// The middle rows of two vectors, with their middle columns in the low bits.
#[inline(always)]
fn middles<S: Simd>(first: u32x8<S>, second: u32x8<S>) -> u32x8<S> {
    let (first, second) = (first.split(), second.split());
    first.0.slide::<2>(first.1).combine(second.0.slide::<2>(second.1)) >> 8
}

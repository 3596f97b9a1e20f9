//! Running four byte leaves under a rule file whose tree fits in [`TwoLookups`].
//!
//! Vectors work out the two indices for 64 cells at once. The lookups themselves are made a cell at a time, and only
//! where a neighbour has just changed.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16};

use crate::engine::kernel::bytes::{ByteKernel, LANES};

use crate::model::rule::file::TwoLookups;

/// The side of four leaves.
pub(super) const WIDTH: usize = 16;
/// Room before and after the cells, for loads that overrun them.
pub(super) const MARGIN: usize = LANES;
/// Four leaves' cells in reading order, between two margins.
pub(super) type Cells = [u8; WIDTH * WIDTH + 2 * MARGIN];
/// A bit for each of those cells, with four rows to a word.
type CellSet = [u64; 4];

pub(super) struct LookupKernel {
    lookups: TwoLookups,
    /// For each level of the tree, how far the cell that it looks at is from the north-west neighbour.
    offsets: Vec<u8>,
    is_von_neumann: bool,
}

impl LookupKernel {
    pub(super) fn new(kernel: &ByteKernel) -> Option<Self> {
        let ByteKernel::File { compiled, places, .. } = kernel else { return None };
        let offsets = places.iter().map(|place| (place / 3 * WIDTH + place % 3) as u8).collect();
        Some(Self { lookups: TwoLookups::of(compiled.tree()?)?, offsets, is_von_neumann: places.len() == 5 })
    }

    /// Runs `cells` on, and gives whichever of the two buffers then holds them. Only the central square is right.
    #[inline(always)]
    pub(super) fn run<'a, S: Simd>(
        &self,
        simd: S,
        kernel: &ByteKernel,
        [mut cells, mut next]: [&'a mut Cells; 2],
        generations: usize,
    ) -> &'a Cells {
        kernel.mark_unstable(simd, &cells[MARGIN..][..WIDTH * WIDTH], &mut next[MARGIN..]);

        let (upper, lower) = self.offsets.split_at(self.lookups.upper_levels());
        for generation in 0..generations {
            // Only the cells that the result depends on are worked out, which is a ring fewer each time.
            let wanted = WITHIN_RIM[WIDTH / 4 + 1 + generation - generations];
            // At first `next` has the marks of the unstable cells, and after that the generation before.
            let changed = differences(simd, if generation == 0 { &[0; _] } else { cells }, next);
            let may_change = self.with_neighbours(changed);
            *next = *cells;
            for word in 0..4 {
                let lanes = may_change[word] & wanted[word];
                if lanes == 0 {
                    continue;
                }
                let first = MARGIN + 64 * word;
                let from = &cells[first - WIDTH - 1..];
                let (upper, lower) = (self.indices(simd, from, upper), self.indices(simd, from, lower));
                self.lookups.look_up(lanes, &upper, &lower, &mut next[first..][..64]);
            }
            (cells, next) = (next, cells);
        }
        cells
    }

    /// For each of 64 cells, the states at these offsets as the digits of one number.
    #[inline(always)]
    fn indices<S: Simd>(&self, simd: S, cells: &[u8], offsets: &[u8]) -> [u16; 64] {
        let (base, mut sums) = (u16x16::splat(simd, self.lookups.states()), [u16x16::splat(simd, 0); 4]);
        for &offset in offsets {
            let states = &cells[offset.into()..][..64];
            for half in 0..2 {
                let (left, right) = u8x32::from_slice(simd, &states[half * LANES..][..LANES]).widen();
                sums[2 * half] = sums[2 * half] * base + left;
                sums[2 * half + 1] = sums[2 * half + 1] * base + right;
            }
        }
        let mut indices = [0; 64];
        for (sum, indices) in sums.into_iter().zip(indices.chunks_exact_mut(16)) {
            sum.store_slice(indices);
        }
        indices
    }

    /// The cells and their neighbours. It may be wrong in the outermost ring, which is never wanted.
    #[inline(always)]
    fn with_neighbours(&self, cells: CellSet) -> CellSet {
        let wide = cells.map(|word| word << 1 | word | word >> 1);
        let spread = if self.is_von_neumann { cells } else { wide };
        let mut all = wide;
        for word in 0..4 {
            let above = if word > 0 { spread[word - 1] >> (3 * WIDTH) } else { 0 };
            let below = if word < 3 { spread[word + 1] << (3 * WIDTH) } else { 0 };
            all[word] |= above | spread[word] << WIDTH | spread[word] >> WIDTH | below;
        }
        all
    }
}

/// The cells that are left when this many rings are taken off the outside.
const WITHIN_RIM: [CellSet; WIDTH / 4 + 1] = {
    let (mut sets, mut rim) = ([[0; 4]; _], 0);
    while rim < sets.len() {
        let mut y = rim;
        while y < WIDTH - rim {
            sets[rim][y / 4] |= 0xffff >> (2 * rim) << rim << (y % 4 * WIDTH);
            y += 1;
        }
        rim += 1;
    }
    sets
};

#[inline(always)]
fn differences<S: Simd>(simd: S, before: &Cells, after: &Cells) -> CellSet {
    let mut set = [0; 4];
    for half in 0..8 {
        let at = MARGIN + half * LANES;
        let is_same = u8x32::from_slice(simd, &before[at..][..LANES])
            .simd_eq(u8x32::from_slice(simd, &after[at..][..LANES]));
        set[half / 2] |= u64::from(!(is_same.to_bitmask() as u32)) << (half % 2 * LANES);
    }
    // If the compiler sees that these bits were a vector, it shifts them one at a time.
    std::hint::black_box(set)
}

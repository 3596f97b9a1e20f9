//! Stepping tiles: gather each one's window, run the kernel, and note what changed.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x8, u32x8};

use super::rim;
use super::tile::{COLUMNS, Cells, EAST_MARGIN, SIDE, WEST_MARGIN};
use crate::engine::kernel::bits::{Kernel, Scratch, Window};
use crate::engine::tiles::change::Change;
use crate::engine::tiles::layout::Layout;
use crate::model::rule::Edges;

pub(super) struct Stepping<'a> {
    pub(super) layout: &'a Layout,
    pub(super) cells: &'a [Cells],
    pub(super) kernels: &'a [Kernel],
    pub(super) first_kernel: usize,
    pub(super) stride: u8,
}

impl Stepping<'_> {
    /// Steps `tiles` into `next`, which starts at tile number `first`.
    #[inline(always)]
    pub(super) fn step_all<S: Simd>(
        &self,
        simd: S,
        tiles: &[u32],
        changes: &mut [Change],
        next: &mut [Cells],
        first: usize,
    ) {
        let scratch = &mut Scratch::default();
        for (&tile, change) in tiles.iter().zip(changes) {
            let tile = tile as usize;
            let window = self.gather(simd, tile);
            let window = match self.kernels {
                [kernel] if !self.layout.at_edge[tile] => kernel.advance(simd, window, self.stride, scratch),
                _ => self.step_by_generation(simd, window, tile, scratch),
            };
            *change = store(simd, window, &mut next[tile - first]);
        }
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, tile: usize) -> Window<S> {
        let [nw, n, ne, w, e, sw, s, se] = self.layout.links[tile];
        let at = |tile: u32| &self.cells[tile as usize];
        window_of(simd, [[at(nw), at(n), at(ne)], [at(w), &self.cells[tile], at(e)], [at(sw), at(s), at(se)]])
    }

    /// Steps a window one generation at a time, as an alternating rule or a tile at the grid's edge needs.
    #[inline(always)]
    fn step_by_generation<S: Simd>(
        &self,
        simd: S,
        mut window: Window<S>,
        tile: usize,
        scratch: &mut Scratch,
    ) -> Window<S> {
        let (corner, topology) = (self.layout.corners[tile], self.layout.topology);
        let (seen, on_grid) = if self.layout.at_edge[tile] {
            let tile_at = |corner| &self.cells[self.layout.tile_at(corner)];
            (rim::seen_across(corner, topology, tile_at), rim::on_grid(corner, topology))
        } else {
            ([[0; 8]; 4], [[u32::MAX; 8]; 4])
        };
        for at in 0..4 {
            window[at] |= u32x8::simd_from(simd, seen[at]);
        }
        for generation in 1..=self.stride {
            let kernel =
                &self.kernels[(self.first_kernel + usize::from(generation - 1)) % self.kernels.len()];
            window = kernel.advance(simd, window, 1, scratch);
            if generation == self.stride || topology.edges() == Edges::Walls {
                for at in 0..4 {
                    window[at] &= u32x8::simd_from(simd, on_grid[at]);
                }
            }
        }
        window
    }
}

/// The window of the middle tile of a 3 × 3 block.
#[inline(always)]
fn window_of<S: Simd>(simd: S, [above, middle, below]: [[&Cells; 3]; 3]) -> Window<S> {
    let west = column(simd, above[0], middle[0], below[0]);
    let east = column(simd, above[2], middle[2], below[2]);
    let mut window = column(simd, above[1], middle[1], below[1]);
    for at in 0..4 {
        window[at] |= (west[at] >> SIDE as u32) | (east[at] << SIDE as u32);
    }
    window
}

/// A tile's rows in six lanes, then the top rows of the tile below, then the bottom rows of the one above.
#[inline(always)]
fn column<S: Simd>(simd: S, above: &Cells, middle: &Cells, below: &Cells) -> Window<S> {
    let below_lane = mask32x8::simd_from(simd, [0, 0, 0, 0, 0, 0, -1, 0]);
    let above_lane = mask32x8::simd_from(simd, [0, 0, 0, 0, 0, 0, 0, -1]);
    let mut window = [u32x8::splat(simd, 0); 4];
    for (rows, first) in window.iter_mut().zip([0, 6, 12, 18]) {
        *rows = u32x8::from_slice(simd, &middle.0[first..first + 8]);
        *rows = below_lane.select(u32x8::splat(simd, below.0[first]), *rows);
        *rows = above_lane.select(u32x8::splat(simd, above.0[first + 5]), *rows);
    }
    window
}

/// Overwrites `cells` with the middle of a window, and tells how they differ from before.
#[inline(always)]
fn store<S: Simd>(simd: S, mut window: Window<S>, cells: &mut Cells) -> Change {
    let zero = u32x8::splat(simd, 0);
    let mut differences = zero;
    for (rows, first) in window.iter_mut().zip([0, 6, 12, 18]) {
        *rows &= COLUMNS;
        differences |= *rows ^ u32x8::from_slice(simd, &cells.0[first..first + 8]);
    }
    // Each store's last two lanes are overwritten by the next.
    for (rows, first) in window.iter().zip([0, 6, 12, 18]) {
        rows.store_slice(&mut cells.0[first..first + 8]);
    }
    Change::from_lanes(
        !differences.simd_eq(zero).to_bitmask(),
        !(differences & WEST_MARGIN).simd_eq(zero).to_bitmask(),
        !(differences & EAST_MARGIN).simd_eq(zero).to_bitmask(),
    )
}

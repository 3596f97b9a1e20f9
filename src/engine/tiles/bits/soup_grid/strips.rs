//! A soup grid's cells, as upright *strips* that are one tile wide.
//!
//! A strip's rows are dealt out to four arrays, as a window's are to its four vectors. So the window at any *lane*,
//! which is four rows, can be loaded straight into vectors.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8, u32x8};

use crate::engine::kernel::bits::Window;
use crate::engine::tiles::bits::tile::{COLUMNS, EAST_MARGIN, MARGIN, SIDE, WEST_MARGIN};
use crate::model::pattern::Point;
use crate::model::pattern::node::{bits_of, set_bits};

pub(super) const STRIPS: usize = 64;
pub(super) const LANES_PER_TILE: usize = SIDE as usize / 4;
const LANES: usize = STRIPS * LANES_PER_TILE;
/// Without this, the same lane of many strips would compete for one place in the processor's cache.
const PADDING: usize = 8;
/// A window's lanes, but for its margins.
pub(super) const OWN_LANES: u64 = 0b0111_1110;

type Strip = [[u32; LANES + PADDING]; 4];

/// Where a window lies. It has a margin of one lane above and below the six that it steps.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) strip: usize,
    /// The upper margin.
    pub(super) top_lane: usize,
}

impl Place {
    /// The window whose middle is this tile.
    pub(super) fn of(tile: Point) -> Self {
        Self { strip: tile.x as usize, top_lane: tile.y as usize * LANES_PER_TILE - 1 }
    }

    /// The first cell that the window steps.
    pub(super) fn corner(self) -> Point {
        Point::new(self.strip as i64 * SIDE, (self.top_lane as i64 + 1) * 4)
    }

    /// The same place, in a form from which the compiler can see that the whole window is on the grid.
    #[inline(always)]
    fn in_range(self) -> (usize, usize) {
        (self.strip.clamp(1, STRIPS - 2), self.top_lane.min(LANES))
    }
}

pub(super) struct Strips(Box<[Strip; STRIPS]>);

impl Strips {
    pub(super) fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    /// A window's own strip, without the margins to west and east.
    #[inline(always)]
    pub(super) fn middle<S: Simd>(&self, simd: S, place: Place) -> Window<S> {
        let (strip, lane) = place.in_range();
        load(simd, &self.0[strip], lane)
    }

    #[inline(always)]
    pub(super) fn window<S: Simd>(&self, simd: S, place: Place) -> Window<S> {
        let (strip, lane) = place.in_range();
        let (west, east) = (load(simd, &self.0[strip - 1], lane), load(simd, &self.0[strip + 1], lane));
        let mut window = self.middle(simd, place);
        for at in 0..4 {
            window[at] |= (west[at] >> SIDE as u32) | (east[at] << SIDE as u32);
        }
        window
    }

    /// Writes a window's cells, but for its margins.
    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, simd: S, place: Place, window: Window<S>) {
        let (strip, lane) = place.in_range();
        let own_lanes = mask32x8::simd_from(simd, [0, -1, -1, -1, -1, -1, -1, 0]);
        for (rows, stored) in window.into_iter().zip(&mut self.0[strip]) {
            let stored = &mut stored[lane..lane + 8];
            own_lanes.select(rows & COLUMNS, u32x8::from_slice(simd, stored)).store_slice(stored);
        }
    }

    pub(super) fn add(&mut self, cell: Point) {
        let (x, y) = (cell.x as usize, cell.y as usize);
        self.0[x / SIDE as usize][y % 4][y / 4] |= 1 << (x % SIDE as usize + MARGIN as usize);
    }

    /// A tile's rows, dealt out to four arrays.
    #[inline(always)]
    fn rows(&self, tile: Point) -> [[u32; LANES_PER_TILE]; 4] {
        let lane = (tile.y as usize % STRIPS) * LANES_PER_TILE;
        let strip = &self.0[tile.x as usize % STRIPS];
        std::array::from_fn(|at| std::array::from_fn(|step| strip[at][lane + step]))
    }

    pub(super) fn population(&self, tile: Point) -> u32 {
        self.rows(tile).as_flattened().iter().map(|row| row.count_ones()).sum()
    }

    pub(super) fn for_each_cell(&self, tile: Point, mut visit: impl FnMut(Point)) {
        let rows = self.rows(tile);
        let used = rows
            .as_flattened()
            .iter()
            .enumerate()
            .fold(0, |used, (at, &row)| used | u32::from(row != 0) << at);
        for at in set_bits(used) {
            let y = tile.y * SIDE + (at % LANES_PER_TILE * 4 + at / LANES_PER_TILE) as i64;
            bits_of(rows.as_flattened()[at])
                .for_each(|bit| visit(Point::new(tile.x * SIDE + bit - MARGIN, y)));
        }
    }

    pub(super) fn clear(&mut self, tile: Point) {
        for rows in &mut self.0[tile.x as usize] {
            rows[tile.y as usize * LANES_PER_TILE..][..LANES_PER_TILE].fill(0);
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [a, b, c, d]: &Strip, lane: usize) -> Window<S> {
    let load = |rows: &[u32; LANES + PADDING]| u32x8::from_slice(simd, &rows[lane..lane + 8]);
    [load(a), load(b), load(c), load(d)]
}

/// Each lane's four rows, laid over each other.
#[inline(always)]
pub(super) fn overlaid<S: Simd>([a, b, c, d]: Window<S>) -> u32x8<S> {
    (a | b) | (c | d)
}

#[inline(always)]
pub(super) fn differences<S: Simd>(a: Window<S>, b: Window<S>) -> Window<S> {
    [a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]]
}

/// A bit for each of a window's own lanes that has a cell which is seen from the strip to the west, from its own, and
/// from that to the east.
#[inline(always)]
pub(super) fn lanes_seen<S: Simd>(window: Window<S>) -> [u64; 3] {
    let rows = overlaid(window);
    [lanes_with(rows, WEST_MARGIN), lanes_with(rows, COLUMNS), lanes_with(rows, EAST_MARGIN)]
}

#[inline(always)]
fn lanes_with<S: Simd>(rows: u32x8<S>, columns: u32) -> u64 {
    let simd = rows.simd;
    let own = u32x8::simd_from(simd, [0, columns, columns, columns, columns, columns, columns, 0]);
    // The columns leave out the highest bit, so any cell makes the number positive.
    (rows & own).bitcast::<i32x8<S>>().simd_gt(0).to_bitmask()
}

/// A window's own rows from top to bottom, with its strip's first column in the lowest bit.
#[inline(always)]
pub(super) fn rows_of<S: Simd>(window: Window<S>) -> [u32; SIDE as usize] {
    let mut vectors = [[0; 8]; 4];
    for (rows, vector) in window.into_iter().zip(&mut vectors) {
        ((rows & COLUMNS) >> MARGIN as u32).store_slice(vector);
    }
    std::array::from_fn(|y| vectors[y % 4][1 + y / 4])
}

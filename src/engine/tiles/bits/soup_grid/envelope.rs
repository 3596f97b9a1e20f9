//! The *envelope* of a settled soup, which is every cell that is alive in any phase, and the clusters that it forms.

use super::{CELLS_ACROSS, SIDE};
use crate::model::pattern::Point;
use crate::model::pattern::node::bits_of;

const ROW_BYTES: usize = CELLS_ACROSS as usize / 8;

/// A bit for each cell of a soup grid.
struct Bitmap(Vec<u8>);

impl Default for Bitmap {
    fn default() -> Self {
        Self(vec![0; ROW_BYTES * CELLS_ACROSS as usize])
    }
}

impl Bitmap {
    /// Replaces the cells from `start` rightwards with `change(old, bits)`, and returns the old ones. At least 25
    /// cells are covered.
    #[inline(always)]
    fn update(&mut self, start: Point, change: impl Fn(u32, u32) -> u32, bits: u32) -> u32 {
        let at = start.y as usize * ROW_BYTES + start.x as usize / 8;
        let bytes: &mut [u8; 4] = self.0[at..].first_chunk_mut().expect("the outermost tiles are unused");
        let old = u32::from_le_bytes(*bytes);
        *bytes = change(old, bits << (start.x & 7)).to_le_bytes();
        old >> (start.x & 7)
    }

    /// Clears the `wanted` cells from `start` on, and gives those that were set.
    #[inline(always)]
    fn take(&mut self, start: Point, wanted: u32) -> u32 {
        self.update(start, |old, wanted| old & !wanted, wanted) & wanted
    }
}

/// Taking the clusters empties it, ready for the next soup.
#[derive(Default)]
pub(super) struct Envelope {
    ever_alive: Bitmap,
    alive_at_first: Bitmap,
    /// A cell in each run of cells that was added.
    starts: Vec<Point>,
}

impl Envelope {
    /// `first_phase` is those of the cells that are alive when the watch begins.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        corner: Point,
        rows: &[u32; SIDE as usize],
        first_phase: &[u32; SIDE as usize],
    ) {
        let used_rows = rows.iter().enumerate().fold(0, |used, (y, &row)| used | u32::from(row != 0) << y);
        for y in bits_of(used_rows) {
            let (start, row) = (corner + Point::new(0, y), rows[y as usize]);
            self.alive_at_first.update(start, |old, more| old | more, first_phase[y as usize]);
            let new = row & !self.ever_alive.update(start, |old, more| old | more, row);
            self.starts.extend(bits_of(new & !(new << 1)).map(|x| start + Point::new(x, 0)));
        }
    }

    /// Calls `visit` with the first phase of each cluster. No cell has neighbours in two clusters.
    pub(super) fn take_clusters(&mut self, mut visit: impl FnMut(&mut [Point])) {
        let mut cluster = Vec::new();
        for start in self.starts.drain(..) {
            if self.ever_alive.take(start, 1) == 0 {
                continue;
            }
            cluster.clear();
            cluster.push(start);
            let mut done = 0;
            while let Some(&Point { x, y }) = cluster.get(done) {
                for y in y - 2..=y + 2 {
                    let near = self.ever_alive.take(Point::new(x - 2, y), 0b11111);
                    cluster.extend(bits_of(near).map(|step| Point::new(x - 2 + step, y)));
                }
                done += 1;
            }
            cluster.retain(|&cell| self.alive_at_first.take(cell, 1) == 1);
            visit(&mut cluster);
        }
    }
}

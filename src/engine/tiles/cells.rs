//! The interface between the tile engine and its cells, whether those are bits or bytes.

use super::change::Change;
use super::layout::Layout;
use crate::model::pattern::{Pattern, Point};

/// Two copies of every tile's cells, and the kernel that steps one into the other. A tile that is missing from the
/// end of a copy is empty.
pub(super) trait TileCells: Send + Sync {
    /// Overwrites the other copy of the pass's tiles with what this copy becomes.
    fn step(&mut self, pass: Pass);

    fn swap_copies(&mut self);

    /// Which neighbours can see a live cell of this tile in either copy. That is the change from an empty tile.
    fn presence(&self, tile: usize) -> Change;

    /// Whether a cell, counted from its tile's corner, is alive in the other copy.
    fn is_alive_next(&self, tile: usize, cell: Point) -> bool;

    fn snapshot(&self, corners: &[Point]) -> Pattern;

    fn drop_other_copy(&mut self);

    fn population(&self) -> u64;
}

/// The work of one pass.
pub(super) struct Pass<'a> {
    pub(super) layout: &'a Layout,
    /// The tiles to step, in increasing order.
    pub(super) tiles: &'a [u32],
    /// The pass fills in how each of those tiles changed.
    pub(super) changes: &'a mut [Change],
    pub(super) generation: u128,
    /// The generations to advance.
    pub(super) stride: u8,
    /// More tiles than this are split between threads.
    pub(super) grain: usize,
}

impl Pass<'_> {
    /// Divides the pass between threads, by halving it until each part is within the grain.
    ///
    /// `next` is the copy to be written. It starts at tile `first`, and has `per_tile` items for each tile. `step`
    /// gets a part of the pass, the part of `next` that holds its tiles, and the tile at which that part starts.
    pub(super) fn share_out<T: Send>(
        self,
        next: &mut [T],
        (first, per_tile): (usize, usize),
        step: &(impl Fn(Pass, &mut [T], usize) + Sync),
    ) {
        if self.tiles.len() <= self.grain {
            return step(self, next, first);
        }
        let (low_tiles, high_tiles) = self.tiles.split_at(self.tiles.len() / 2);
        let (low_changes, high_changes) = self.changes.split_at_mut(low_tiles.len());
        let middle = high_tiles[0] as usize;
        let (low_next, high_next) = next.split_at_mut((middle - first) * per_tile);
        let low = Pass { tiles: low_tiles, changes: low_changes, ..self };
        let high = Pass { tiles: high_tiles, changes: high_changes, ..self };
        rayon::join(
            || low.share_out(low_next, (first, per_tile), step),
            || high.share_out(high_next, (middle, per_tile), step),
        );
    }
}

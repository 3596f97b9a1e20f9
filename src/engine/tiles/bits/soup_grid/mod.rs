//! A fixed grid of 1,536 × 1,536 cells, for running one small soup after another as fast as possible.
//!
//! Like the tile engine, it keeps two copies of the cells, and steps windows from one to the other in passes of four
//! generations. But a window may lie anywhere along its [strip](strips), so fewer are needed to cover what is changing.
//! Whatever a pass leaves as it was, and can't see a change, is the same in both copies and sleeps.
//!
//! The grid runs in *rounds* of 24 generations. Between rounds the caller can look at its cells, and add or remove some.
//! For that it is divided into 64 × 64 tiles.

mod envelope;
mod lane_set;
mod strips;
mod tile_set;

use std::hash::BuildHasher;

use envelope::Envelope;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use lane_set::{LaneSet, cover};
use rustc_hash::FxBuildHasher;
use strips::{OWN_LANES, Place, STRIPS, Strips, differences, lanes_seen, overlaid, rows_of};
use tile_set::TileSet;

use super::tile::{MARGIN, SHAPE, SIDE};
use crate::engine::kernel::bits::{Kernel, Scratch};
use crate::model::pattern::{Point, Rect};
use crate::model::rule::{Law, Rule};

const CELLS_ACROSS: i64 = STRIPS as i64 * SIDE;
/// The tiles in which a round may start with live cells. Those outside give it room to spread.
const ROOM: Rect = Rect { left: 4, top: 4, right: STRIPS as i64 - 5, bottom: STRIPS as i64 - 5 };

pub(crate) struct SoupGrid {
    kernel: Kernel,
    simd: Level,
    cells: Strips,
    other_cells: Strips,
    awake: LaneSet,
    /// Empty between passes.
    next_awake: LaneSet,
    /// The tiles with live cells.
    occupied: TileSet,
    /// The lanes that have changed in this round, and the tiles that changed in the last.
    changed_lanes: LaneSet,
    changed: TileSet,
    /// All that have been written since the grid was cleared.
    used: TileSet,
    hash: u64,
    envelope: Envelope,
}

/// A group of tiles with live cells that touch each other, and touch no other such tile.
pub(crate) struct Island<'a> {
    cells: &'a Strips,
    tiles: &'a [Point],
}

/// The cells have come too near the edge of the grid.
pub(crate) struct Overflow;

impl SoupGrid {
    /// The generations that the grid runs at a time.
    pub(crate) const ROUND: u64 = 24;
    /// Cells sleep if their period divides this.
    pub(crate) const SLEEPING_PERIOD: u64 = MARGIN as u64;
    /// Where a square of 16 × 16 lies in the middle of a tile, and of a band of a [`LaneSet`].
    pub(crate) const MIDDLE: Point = Point::new(31 * SIDE + 4, 31 * SIDE + 4);

    /// An empty grid, or `None` unless the rule has two states, is on the plane, and has no B0.
    pub(crate) fn new(rule: &Rule) -> Option<Self> {
        let Law::TwoState(base) = rule.law() else { return None };
        if !rule.topology().is_plane() || rule.has_b0() {
            return None;
        }
        Some(Self {
            kernel: Kernel::new(base.tables()[0]),
            simd: Level::new(),
            cells: Strips::new(),
            other_cells: Strips::new(),
            awake: LaneSet::EMPTY,
            next_awake: LaneSet::EMPTY,
            occupied: TileSet::EMPTY,
            changed_lanes: LaneSet::EMPTY,
            changed: TileSet::EMPTY,
            used: TileSet::EMPTY,
            hash: 0,
            envelope: Envelope::default(),
        })
    }

    pub(crate) fn clear(&mut self) {
        for tile in self.used.tiles() {
            self.cells.clear(tile);
            self.other_cells.clear(tile);
        }
        self.awake.drain().for_each(drop);
        self.occupied.clear();
        self.used.clear();
    }

    pub(crate) fn add(&mut self, cells: impl Iterator<Item = Point>) -> Result<(), Overflow> {
        let (room, mut last_tile) = (area_of(ROOM), None);
        for cell in cells {
            if !room.contains(cell) {
                return Err(Overflow);
            }
            self.cells.add(cell);
            let tile = Point::new(cell.x / SIDE, cell.y / SIDE);
            if last_tile != Some(tile) {
                last_tile = Some(tile);
                self.note_edit(tile, true);
            }
        }
        Ok(())
    }

    /// Empties the tiles, which are those of an [`Island`].
    pub(crate) fn remove(&mut self, tiles: &[Point]) {
        for &tile in tiles {
            self.cells.clear(tile);
            self.note_edit(tile, false);
        }
    }

    fn note_edit(&mut self, tile: Point, is_occupied: bool) {
        self.awake.add_around_tile(tile, [OWN_LANES; 3]);
        self.used.set(tile, true);
        self.occupied.set(tile, is_occupied);
    }

    /// Runs one round, and returns how many windows were stepped.
    pub(crate) fn run_round(&mut self) -> Result<u64, Overflow> {
        self.run(Self::ROUND)
    }

    fn run(&mut self, generations: u64) -> Result<u64, Overflow> {
        if self.occupied.bounds().is_some_and(|tiles| !ROOM.encloses(tiles)) {
            return Err(Overflow);
        }
        Ok(dispatch!(self.simd, simd => self.run_passes(simd, generations / MARGIN as u64)))
    }

    #[inline(always)]
    fn run_passes<S: Simd>(&mut self, simd: S, passes: u64) -> u64 {
        let scratch = &mut Scratch::default();
        let mut steps = 0;
        let (mut awake, mut next) = (&mut self.awake, &mut self.next_awake);
        for _ in 0..passes {
            for (segment, lanes) in awake.drain() {
                let mut changes = [0; 3];
                for bit in cover(lanes) {
                    let place = segment.place(bit);
                    let window =
                        self.kernel.advance(simd, self.cells.window(simd, place), MARGIN as u8, scratch);
                    let seen = lanes_seen(differences(self.cells.middle(simd, place), window));
                    self.other_cells.store(simd, place, window);
                    (0..3).for_each(|at| changes[at] |= seen[at] << bit);
                    steps += 1;
                }
                next.add_around(segment, changes);
                self.changed_lanes.add(segment, changes[1]);
            }
            std::mem::swap(&mut awake, &mut next);
            std::mem::swap(&mut self.cells, &mut self.other_cells);
        }
        if passes % 2 == 1 {
            std::mem::swap(&mut self.awake, &mut self.next_awake);
        }
        self.note_changes(simd);
        steps
    }

    /// Brings the sets of tiles and the hash up to date.
    #[inline(always)]
    fn note_changes<S: Simd>(&mut self, simd: S) {
        let mut hash = u32x8::splat(simd, 0);
        self.changed.clear();
        for (segment, lanes) in self.changed_lanes.drain() {
            for tile in segment.tiles(lanes) {
                let cells = self.cells.middle(simd, Place::of(tile));
                self.occupied.set(tile, lanes_seen(cells)[1] != 0);
                self.changed.add(tile);
                hash =
                    ((hash ^ (hash >> 15)) * 0x2c1b_3c6d + overlaid(cells)) ^ (tile.y << 8 | tile.x) as u32;
            }
        }
        self.hash = FxBuildHasher.hash_one(<[u32; 8]>::from(hash));
        self.used.add_all(&self.changed);
    }

    pub(crate) fn is_asleep(&self) -> bool {
        self.awake.is_empty()
    }

    /// A hash of the tiles that changed in the last round. If it recurs, the soup has probably become periodic.
    pub(crate) fn hash(&self) -> u64 {
        self.hash
    }

    pub(crate) fn for_each_cell(&self, mut visit: impl FnMut(Point)) {
        self.occupied.tiles().for_each(|tile| self.cells.for_each_cell(tile, &mut visit));
    }

    /// Calls `is_leaving` with each island whose tiles all changed in the last round, and gives the area that the cells can
    /// reach in the next round, without the islands for which it says so.
    pub(crate) fn reach_without(
        &self,
        buffer: &mut Vec<Point>,
        mut is_leaving: impl FnMut(Island) -> bool,
    ) -> Option<Rect> {
        let (mut staying, mut changing) = self.occupied.split_islands(&self.changed);
        while changing.take_island(buffer) {
            if !is_leaving(Island { cells: &self.cells, tiles: buffer }) {
                buffer.iter().for_each(|&tile| staying.add(tile));
            }
        }
        staying.bounds().map(|tiles| area_of(tiles).padded(Self::ROUND as i64))
    }

    /// Runs on for `generations`, a multiple of four, to find the *clusters*: groups of cells that never come near
    /// enough to each other to interact in that time. Calls `visit` with each cluster's cells as they were before
    /// this call.
    pub(crate) fn for_each_cluster(
        &mut self,
        generations: u64,
        visit: impl FnMut(&mut [Point]),
    ) -> Result<(), Overflow> {
        let outcome = (0..generations / MARGIN as u64).try_for_each(|pass| {
            if pass > 0 {
                self.run(MARGIN as u64)?;
            }
            dispatch!(self.simd, simd => self.add_to_envelope(simd, pass == 0));
            Ok(())
        });
        self.envelope.take_clusters(visit);
        outcome
    }

    /// Adds this generation and the next three to the envelope.
    #[inline(always)]
    fn add_to_envelope<S: Simd>(&mut self, simd: S, is_first_pass: bool) {
        let scratch = &mut Scratch::default();
        let near_live_cells = &mut self.next_awake;
        for tile in self.occupied.tiles() {
            near_live_cells.add_around_tile(tile, lanes_seen(self.cells.middle(simd, Place::of(tile))));
        }
        for (segment, lanes) in near_live_cells.drain() {
            for place in cover(lanes).map(|bit| segment.place(bit)) {
                let first_phase = self.cells.window(simd, place);
                let (mut window, mut all_phases) = (first_phase, first_phase);
                for _ in 1..MARGIN {
                    window = self.kernel.advance(simd, window, 1, scratch);
                    (0..4).for_each(|at| all_phases[at] |= window[at]);
                }
                let first_phase = if is_first_pass { rows_of(first_phase) } else { [0; _] };
                self.envelope.add(place.corner(), &rows_of(all_phases), &first_phase);
            }
        }
    }
}

impl Island<'_> {
    pub(crate) fn tiles(&self) -> &[Point] {
        self.tiles
    }

    pub(crate) fn has_at_most(&self, cells: u32) -> bool {
        let mut populations = self.tiles.iter().map(|&tile| self.cells.population(tile));
        populations.try_fold(cells, u32::checked_sub).is_some()
    }

    pub(crate) fn for_each_cell(&self, mut visit: impl FnMut(Point)) {
        self.tiles.iter().for_each(|&tile| self.cells.for_each_cell(tile, &mut visit));
    }
}

/// The cells of these tiles.
fn area_of(tiles: Rect) -> Rect {
    let corner = |tile: Point| Point::new(tile.x * SIDE, tile.y * SIDE);
    SHAPE.area_of(corner(tiles.corner())).union(SHAPE.area_of(corner(tiles.far_corner())))
}

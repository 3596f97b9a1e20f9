//! Which tiles exist, where they are, and which are awake.

use rustc_hash::FxHashMap;

use super::change::Change;
use super::edges;
use super::shape::Shape;
use crate::model::pattern::node::set_bits;
use crate::model::pattern::{Point, Rect};
use crate::model::rule::{AROUND, Topology};
use crate::support::bits::gather_lowest_bits;

/// Stands for every tile that doesn't exist. It is always empty.
pub(super) const ABSENT: u32 = 0;

/// Each tile has a number, which indexes the arrays here. Separate arrays let a pass read only what it needs.
pub(super) struct Layout {
    pub(super) shape: Shape,
    /// The neighbouring tiles, in the order of `AROUND`.
    pub(super) links: Vec<[u32; 8]>,
    pub(super) corners: Vec<Point>,
    /// Whether the tile's window reaches over an edge of the grid.
    pub(super) at_edge: Vec<bool>,
    /// 1 for each tile that the next pass must step, and otherwise 0.
    awake: Vec<u8>,

    tile_at: FxHashMap<Point, u32>,
    /// For tiles at an edge, the corners of those that see them from across it.
    across_edge: FxHashMap<u32, Vec<Point>>,
    /// The numbers of tiles that have been freed, for reuse.
    free: Vec<u32>,
    made_since_tidying: usize,
    pub(super) topology: Topology,
    /// Whether any tile has come near the end of the coordinates.
    pub(super) reaches_the_end: bool,
}

impl Layout {
    /// What a tile takes beside its cells.
    pub(super) const TILE_BYTES: usize = 112;

    /// A layout with a tile at each of these corners, which may come more than once.
    pub(super) fn new(shape: Shape, topology: Topology, wanted: impl Iterator<Item = Point>) -> Self {
        let mut layout = Self {
            shape,
            links: vec![[ABSENT; 8]],
            corners: vec![Point::default()],
            at_edge: vec![false],
            awake: vec![0],
            tile_at: FxHashMap::default(),
            across_edge: FxHashMap::default(),
            free: Vec::new(),
            made_since_tidying: 0,
            topology,
            reaches_the_end: false,
        };
        // Numbered row by row, the tiles that a pass reads form three sequences, which the processor prefetches.
        let mut corners: Vec<_> = Vec::new();
        for corner in wanted {
            corners.push((corner.y, corner.x));
            if corners.len() == corners.capacity() {
                corners.sort_unstable();
                corners.dedup();
                corners.reserve(corners.len() / 2 + 4);
            }
        }
        corners.sort_unstable();
        corners.dedup();
        let room = corners.len() + corners.len() / 8;
        layout.links.reserve(room);
        layout.corners.reserve(room);
        layout.tile_at.reserve(room);
        for (y, x) in corners {
            layout.make_tile(Point::new(x, y));
        }
        layout.made_since_tidying = 0;
        layout
    }

    pub(super) fn tile_at(&self, corner: Point) -> usize {
        self.tile_at.get(&corner).copied().unwrap_or(ABSENT) as usize
    }

    fn beside(&self, corner: Point, way: usize) -> Point {
        corner + Point::new(AROUND[way].x * self.shape.side, AROUND[way].y * self.shape.side)
    }

    fn make_tile(&mut self, corner: Point) -> u32 {
        if let Some(&tile) = self.tile_at.get(&corner) {
            return tile;
        }
        let tile = self.free.pop().unwrap_or_else(|| {
            self.links.push([ABSENT; 8]);
            self.corners.push(corner);
            self.at_edge.push(false);
            self.awake.push(0);
            self.links.len() as u32 - 1
        });
        self.tile_at.insert(corner, tile);
        self.made_since_tidying += 1;
        self.reaches_the_end |=
            !Rect::UNIVERSE.encloses(self.shape.area_of(corner).padded(2 * self.shape.side));
        self.corners[tile as usize] = corner;
        self.at_edge[tile as usize] =
            self.topology.is_crossed_by(self.shape.area_of(corner).padded(self.shape.margin));
        for way in 0..8 {
            let neighbour = self.tile_at.get(&self.beside(corner, way)).copied().unwrap_or(ABSENT);
            self.links[tile as usize][way] = neighbour;
            self.links[neighbour as usize][7 - way] = tile;
        }
        tile
    }

    /// Wakes a tile that has changed, and the tiles that can see the change.
    #[inline(always)]
    pub(super) fn wake_around(&mut self, tile: u32, change: Change) {
        let awake = self.awake.as_mut_slice();
        awake[tile as usize] |= u8::from(change != Change::NONE);
        for (way, &neighbour) in self.links[tile as usize].iter().enumerate() {
            awake[neighbour as usize] |= u8::from(change.is_seen_from(way));
        }
        // If `ABSENT` was woken, a neighbour that can see the change has yet to be made.
        if awake[ABSENT as usize] != 0 || self.at_edge[tile as usize] && change != Change::NONE {
            self.make_and_wake_around(tile, change);
        }
    }

    /// The rare part of `wake_around`: neighbours that must first be made, and those across an edge of the grid.
    #[cold]
    fn make_and_wake_around(&mut self, tile: u32, change: Change) {
        self.awake[ABSENT as usize] = 0;
        let (corner, topology) = (self.corners[tile as usize], self.topology);
        for way in (0..8).filter(|&way| change.is_seen_from(way)) {
            let is_on_grid = || {
                edges::grid_area(topology)
                    .intersection(self.shape.area_of(self.beside(corner, way)))
                    .is_some()
            };
            if self.links[tile as usize][way] == ABSENT && is_on_grid() {
                self.make_and_wake(self.beside(corner, way));
            }
        }
        if self.at_edge[tile as usize] {
            let watchers = self
                .across_edge
                .remove(&tile)
                .unwrap_or_else(|| edges::tiles_across(self.shape, corner, topology));
            watchers.iter().for_each(|&watcher| self.make_and_wake(watcher));
            self.across_edge.insert(tile, watchers);
        }
    }

    fn make_and_wake(&mut self, corner: Point) {
        let tile = self.make_tile(corner);
        self.awake[tile as usize] = 1;
    }

    /// Wakes all of a bounded grid, for a rule under which empty space comes alive.
    pub(super) fn wake_grid(&mut self) {
        let (grid, side) = (self.topology.area(), self.shape.side);
        let first = self.shape.corner_of(grid.corner());
        for y in (first.y..=grid.bottom).step_by(side as usize) {
            (first.x..=grid.right).step_by(side as usize).for_each(|x| self.make_and_wake(Point::new(x, y)));
        }
    }

    /// Lists the tiles that are awake, in order, and puts them back to sleep.
    pub(super) fn take_awake(&mut self, list: &mut Vec<u32>) {
        list.clear();
        for (flags, first) in self.awake.chunks_mut(64).zip((0..).step_by(64)) {
            list.extend(set_bits(as_bits(flags)).map(|at| first + at as u32));
            flags.fill(0);
        }
    }

    /// Frees the tiles that are empty and asleep. It does nothing until enough tiles have been made to justify
    /// looking.
    pub(super) fn tidy(&mut self, is_empty: impl Fn(usize) -> bool) {
        if self.made_since_tidying < self.len() / 3 + 64 {
            return;
        }
        self.made_since_tidying = 0;
        for tile in 1..self.numbers() {
            let is_unused = self.awake[tile] == 0 && is_empty(tile);
            if is_unused && self.tile_at.get(&self.corners[tile]) == Some(&(tile as u32)) {
                for (way, neighbour) in std::mem::take(&mut self.links[tile]).into_iter().enumerate() {
                    self.links[neighbour as usize][7 - way] = ABSENT;
                }
                self.tile_at.remove(&self.corners[tile]);
                self.across_edge.remove(&(tile as u32));
                self.free.push(tile as u32);
            }
        }
    }

    /// The tiles that exist.
    pub(super) fn len(&self) -> usize {
        self.tile_at.len()
    }

    /// How many tile numbers have been issued, including `ABSENT` and those of freed tiles.
    pub(super) fn numbers(&self) -> usize {
        self.links.len()
    }
}

/// Up to 64 flags, each 0 or 1, as the bits of a word.
#[inline]
fn as_bits(flags: &[u8]) -> u64 {
    let (eights, rest) = flags.as_chunks();
    let last = rest.iter().rfold(0, |bits, &flag| bits << 1 | u64::from(flag));
    eights
        .iter()
        .rfold(last, |bits, eight| bits << 8 | u64::from(gather_lowest_bits(u64::from_le_bytes(*eight))))
}

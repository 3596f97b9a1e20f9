//! Which tiles exist, where they are, and which are awake.

use rustc_hash::FxHashMap;

use super::change::Change;
use super::edges;
use super::tile::{COLUMNS, Cells, MARGIN, SIDE, area_of, corner_of};
use crate::pattern::node::Rows;
use crate::pattern::{Builder, Pattern, Point, Rect};
use crate::rule::{AROUND, Topology};

/// Stands for every tile that doesn't exist. It is always empty.
pub(super) const ABSENT: u32 = 0;

/// Tiles are numbered, and each field has an entry for each number, so that a pass reads only what it needs.
pub(super) struct TileMap {
    pub(super) cells: Vec<Cells>,
    /// The state one pass ago, which the next pass overwrites. Entries missing from the end are empty.
    pub(super) other_cells: Vec<Cells>,
    /// The neighbouring tiles, in the order of `AROUND`.
    pub(super) links: Vec<[u32; 8]>,
    pub(super) corners: Vec<Point>,
    /// Whether the tile's window reaches over an edge of the grid.
    pub(super) at_edge: Vec<bool>,
    awake: Vec<u8>,

    pub(super) tile_at: FxHashMap<Point, u32>,
    /// For tiles at an edge, the corners of those that see them from across it.
    across_edge: FxHashMap<u32, Vec<Point>>,
    free: Vec<u32>,
    made_since_tidying: usize,
    pub(super) topology: Topology,
    /// Whether any tile has come near the end of the coordinates.
    pub(super) reaches_the_end: bool,
}

impl TileMap {
    pub(super) const TILE_BYTES: usize = 2 * size_of::<Cells>() + 112;

    pub(super) fn new(pattern: Pattern, topology: Topology) -> Self {
        let mut map = Self {
            cells: vec![Cells::default()],
            other_cells: Vec::new(),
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
        // Numbered row by row, the tiles that a pass reads lie in three streams, which the processor foresees.
        let mut corners: Vec<_> = Vec::new();
        for (leaf, rows) in pattern.leaves() {
            corners.extend(parts_of(leaf, rows.occupied()).map(|(corner, _)| (corner.y, corner.x)));
            if corners.len() + 4 > corners.capacity() {
                corners.sort_unstable();
                corners.dedup();
                corners.reserve(corners.len() / 2 + 4);
            }
        }
        corners.sort_unstable();
        corners.dedup();
        map.reserve(corners.len() + corners.len() / 8);
        corners.into_iter().for_each(|(y, x)| _ = map.make_tile(Point::new(x, y)));
        for (corner, part) in pattern.leaves().flat_map(|(leaf, rows)| parts_of(leaf, rows.occupied())) {
            let tile = map.tile_at[&corner] as usize;
            map.cells[tile].0.iter_mut().zip(part.0).for_each(|(word, more)| *word |= more);
        }
        map.made_since_tidying = 0;
        map
    }

    /// The tile at `corner`, which is empty if there is none.
    pub(super) fn cells_at(&self, corner: Point) -> &Cells {
        &self.cells[self.tile_at.get(&corner).copied().unwrap_or(ABSENT) as usize]
    }

    fn reserve(&mut self, tiles: usize) {
        self.cells.reserve(tiles);
        self.links.reserve(tiles);
        self.corners.reserve(tiles);
        self.tile_at.reserve(tiles);
    }

    fn make_tile(&mut self, corner: Point) -> u32 {
        if let Some(&tile) = self.tile_at.get(&corner) {
            return tile;
        }
        let tile = self.free.pop().unwrap_or_else(|| {
            self.cells.push(Cells::default());
            self.links.push([ABSENT; 8]);
            self.corners.push(corner);
            self.at_edge.push(false);
            self.awake.push(0);
            self.cells.len() as u32 - 1
        });
        self.tile_at.insert(corner, tile);
        self.made_since_tidying += 1;
        self.reaches_the_end |= !Rect::UNIVERSE.encloses(area_of(corner).padded(2 * SIDE));
        self.corners[tile as usize] = corner;
        self.at_edge[tile as usize] = self.topology.is_crossed_by(area_of(corner).padded(MARGIN));
        for way in 0..8 {
            let neighbour = self.tile_at.get(&beside(corner, way)).copied().unwrap_or(ABSENT);
            self.links[tile as usize][way] = neighbour;
            self.links[neighbour as usize][7 - way] = tile;
        }
        tile
    }

    /// Wakes a tile that has changed, and the tiles that can see the change.
    #[inline]
    pub(super) fn wake_around(&mut self, tile: u32, change: Change) {
        self.awake[tile as usize] |= u8::from(change != Change::NONE);
        for (way, neighbour) in self.links[tile as usize].into_iter().enumerate() {
            self.awake[neighbour as usize] |= u8::from(change.is_seen_from(way));
        }
        if self.awake[ABSENT as usize] != 0 || self.at_edge[tile as usize] && change != Change::NONE {
            self.make_and_wake_around(tile, change);
        }
    }

    #[cold]
    fn make_and_wake_around(&mut self, tile: u32, change: Change) {
        self.awake[ABSENT as usize] = 0;
        let (corner, topology) = (self.corners[tile as usize], self.topology);
        for way in (0..8).filter(|&way| change.is_seen_from(way)) {
            let is_on_grid =
                || edges::grid_area(topology).intersection(area_of(beside(corner, way))).is_some();
            if self.links[tile as usize][way] == ABSENT && is_on_grid() {
                self.make_and_wake(beside(corner, way));
            }
        }
        if self.at_edge[tile as usize] {
            let watchers =
                self.across_edge.remove(&tile).unwrap_or_else(|| edges::tiles_across(corner, topology));
            watchers.iter().for_each(|&watcher| self.make_and_wake(watcher));
            self.across_edge.insert(tile, watchers);
        }
    }

    fn make_and_wake(&mut self, corner: Point) {
        let tile = self.make_tile(corner);
        self.awake[tile as usize] = 1;
    }

    /// Wakes every tile that has or could get a live cell in either copy.
    pub(super) fn wake_all(&mut self) {
        for tile in 1..self.cells.len() {
            let other = self.other_cells.get(tile).map_or(Change::NONE, Change::from_empty_to);
            self.wake_around(tile as u32, Change::from_empty_to(&self.cells[tile]) | other);
        }
    }

    /// Lists the tiles that are awake, in order, and puts them back to sleep.
    pub(super) fn take_awake(&mut self, list: &mut Vec<u32>) {
        list.clear();
        for (flags, first) in self.awake.chunks_mut(64).zip((0..).step_by(64)) {
            if flags.iter().fold(0, |any, flag| any | flag) != 0 {
                let (mut found, mut count) = ([0; 65], 0);
                for (flag, tile) in flags.iter_mut().zip(first..) {
                    found[count] = tile;
                    count += usize::from(std::mem::take(flag));
                }
                list.extend_from_slice(&found[..count]);
            }
        }
    }

    /// Now and then, frees the tiles that life has left.
    pub(super) fn tidy(&mut self) {
        if self.made_since_tidying < self.len() / 8 + 64 {
            return;
        }
        self.made_since_tidying = 0;
        for tile in 1..self.other_cells.len() {
            let is_unused =
                self.awake[tile] == 0 && self.cells[tile].is_empty() && self.other_cells[tile].is_empty();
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

    pub(super) fn is_out_of_reach(&self, tile: u32, cells: &[Cells]) -> bool {
        let (corner, cells) = (self.corners[tile as usize], &cells[tile as usize]);
        let is_alive =
            |point: Point| cells.row((point.y - corner.y) as usize) >> (point.x - corner.x) & 1 == 1;
        let area = area_of(corner);
        !Rect::UNIVERSE.encloses(area)
            && area.points().any(|point| is_alive(point) && !Rect::UNIVERSE.contains(point))
    }

    pub(super) fn snapshot(&self) -> Pattern {
        pattern_of(&self.corners, &self.cells)
    }

    /// Like a snapshot, but first frees all that it doesn't need.
    pub(super) fn into_pattern(self) -> Pattern {
        let (corners, cells) = {
            let map = self;
            (map.corners, map.cells)
        };
        pattern_of(&corners, &cells)
    }

    pub(super) fn len(&self) -> usize {
        self.tile_at.len()
    }

    pub(super) fn population(&self) -> u64 {
        self.cells.iter().flat_map(Cells::words).map(|word| u64::from(word.count_ones())).sum()
    }

    pub(super) fn memory(&self) -> usize {
        self.cells.len() * Self::TILE_BYTES
    }
}

/// The live parts of a leaf, by the tiles that they fall in. It lies across exactly two each way, since both
/// sides are multiples of eight.
fn parts_of(leaf: Point, rows: &Rows) -> impl Iterator<Item = (Point, Cells)> {
    let corners =
        [(0, 0), (SIDE, 0), (0, SIDE), (SIDE, SIDE)].map(|(x, y)| corner_of(leaf) + Point::new(x, y));
    corners.into_iter().filter_map(move |corner| {
        let offset = corner - leaf;
        let mut part = Cells::default();
        for y in (-offset.y).max(0)..SIDE.min(32 - offset.y) {
            let row = u64::from(rows[(y + offset.y) as usize]) << 32 >> (32 + offset.x - MARGIN);
            part.0[Cells::index(y as usize)] = row as u32 & COLUMNS;
        }
        (!part.is_empty()).then_some((corner, part))
    })
}

fn beside(corner: Point, way: usize) -> Point {
    corner + Point::new(AROUND[way].x * SIDE, AROUND[way].y * SIDE)
}

fn pattern_of(corners: &[Point], cells: &[Cells]) -> Pattern {
    let mut builder = Builder::default();
    for (&corner, cells) in corners.iter().zip(cells).filter(|(_, cells)| !cells.is_empty()) {
        builder.add_rows(corner, &cells.rows());
    }
    builder.build()
}

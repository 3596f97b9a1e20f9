//! A set of a soup grid's tiles.

use crate::model::pattern::node::bits_of;
use crate::model::pattern::{Point, Rect};

/// A bit for each of 64 × 64 tiles. Those in the outermost ring have no neighbours, and stay unused.
#[derive(Clone)]
pub(super) struct TileSet {
    rows: [u64; 64],
    /// A bit for each row that has any.
    used_rows: u64,
}

impl TileSet {
    pub(super) const EMPTY: Self = Self { rows: [0; 64], used_rows: 0 };

    #[inline(always)]
    pub(super) fn set(&mut self, tile: Point, is_in: bool) {
        let row = self.rows[tile.y as usize % 64] & !(1 << tile.x) | u64::from(is_in) << tile.x;
        self.set_row(tile.y, row);
    }

    #[inline(always)]
    fn set_row(&mut self, y: i64, tiles: u64) {
        self.rows[y as usize % 64] = tiles;
        self.used_rows = self.used_rows & !(1 << y) | u64::from(tiles != 0) << y;
    }

    #[inline(always)]
    pub(super) fn add(&mut self, tile: Point) {
        self.add_row(tile.y, 1 << (tile.x & 63));
    }

    #[inline(always)]
    fn add_row(&mut self, y: i64, tiles: u64) {
        self.rows[y as usize % 64] |= tiles;
        self.used_rows |= u64::from(tiles != 0) << (y & 63);
    }

    #[inline(always)]
    pub(super) fn add_all(&mut self, other: &Self) {
        other.rows().for_each(|(y, row)| self.add_row(y, row));
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        bits_of(std::mem::take(&mut self.used_rows)).for_each(|y| self.rows[y as usize] = 0);
    }

    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = (i64, u64)> {
        bits_of(self.used_rows).map(|y| (y, self.rows[y as usize]))
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = Point> {
        self.rows().flat_map(|(y, row)| bits_of(row).map(move |x| Point::new(x, y)))
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        let columns = self.rows().fold(0, |columns, (_, row)| columns | row);
        let last = Point::new(columns.checked_ilog2()?.into(), self.used_rows.ilog2().into());
        Some(Rect::spanning(
            Point::new(columns.trailing_zeros().into(), self.used_rows.trailing_zeros().into()),
            last,
        ))
    }

    /// Splits the set's islands into those that have a tile outside `area`, and those that are wholly in it.
    #[inline(always)]
    pub(super) fn split_islands(&self, area: &Self) -> (Self, Self) {
        let (mut outside, mut inside) = (Self::EMPTY, Self::EMPTY);
        for (y, row) in self.rows() {
            outside.add_row(y, row & !area.rows[y as usize]);
            inside.add_row(y, row & area.rows[y as usize]);
        }
        loop {
            let mut moved = 0;
            for y in bits_of(inside.used_rows) {
                let near = outside.rows[y as usize - 1..][..3].iter().fold(0, |near, row| near | row);
                let row = inside.rows[y as usize];
                let touching = row & (near << 1 | near | near >> 1);
                inside.set_row(y, row ^ touching);
                outside.add_row(y, touching);
                moved |= touching;
            }
            if moved == 0 {
                return (outside, inside);
            }
        }
    }

    /// Removes a tile from the set, with all that are connected to it by sides or corners, and puts them in `island`.
    /// Returns false if the set was empty.
    pub(super) fn take_island(&mut self, island: &mut Vec<Point>) -> bool {
        island.clear();
        let Some(first) = self.tiles().next() else { return false };
        self.set(first, false);
        island.push(first);
        let mut done = 0;
        while let Some(&tile) = island.get(done) {
            for y in tile.y - 1..=tile.y + 1 {
                let near = self.rows[y as usize] & 0b111 << (tile.x - 1);
                self.set_row(y, self.rows[y as usize] ^ near);
                island.extend(bits_of(near).map(|x| Point::new(x, y)));
            }
            done += 1;
        }
        true
    }
}

//! One tile: its size, its place and its cells.

use crate::pattern::{Point, Rect};

pub(super) const SIDE: i64 = 24;
/// The cells that a window shows on each side of its tile.
pub(super) const MARGIN: i64 = 4;
/// The bits of a window's row that belong to its tile.
pub(super) const COLUMNS: u32 = 0x0fff_fff0;

/// A tile's rows, dealt out as in a window: six for each vector. The last two words only let the
/// fourth vector be loaded and stored whole.
#[derive(Clone, Copy, Default)]
pub(super) struct Cells(pub(super) [u32; 26]);

impl Cells {
    pub(super) fn index(y: usize) -> usize {
        y % 4 * 6 + y / 4
    }

    /// Row `y`, with the tile's first column in the lowest bit.
    pub(super) fn row(&self, y: usize) -> u32 {
        self.0[Self::index(y)] >> MARGIN
    }

    pub(super) fn rows(&self) -> [u32; SIDE as usize] {
        std::array::from_fn(|y| self.row(y))
    }

    pub(super) fn words(&self) -> &[u32] {
        &self.0[..SIDE as usize]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |any, word| any | word) == 0
    }
}

/// The corner of the tile that holds `point`.
pub(super) fn corner_of(point: Point) -> Point {
    Point::new(point.x - point.x.rem_euclid(SIDE), point.y - point.y.rem_euclid(SIDE))
}

pub(super) fn area_of(corner: Point) -> Rect {
    Rect::sized(corner, SIDE as u64, SIDE as u64)
}

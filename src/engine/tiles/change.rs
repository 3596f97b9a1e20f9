//! Which of a tile's neighbours can see that it has changed. A neighbour *sees* the cells that are in its window.

use std::ops::BitOr;

use super::shape::Shape;
use crate::model::pattern::Rect;

/// A bit for each of the eight neighbours that can see the change, in the order of `AROUND`. The ninth bit is set if
/// the tile changed at all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Change(u16);

impl Change {
    pub(super) const NONE: Self = Self(0);

    /// A tile of bits has six *lanes* of four rows, from north to south, so the first and last lanes are what the
    /// northern and southern neighbours see. Each argument has a bit for each lane that differs: in any column, in
    /// the four western columns, and in the four eastern columns.
    #[inline(always)]
    pub(super) fn from_lanes(anywhere: u64, west: u64, east: u64) -> Self {
        const WEST: [u16; 64] = seen_in_column([0, 3, 5]);
        const MIDDLE: [u16; 64] = seen_in_column([1, 8, 6]);
        const EAST: [u16; 64] = seen_in_column([2, 4, 7]);
        Self(WEST[west as usize % 64] | MIDDLE[anywhere as usize % 64] | EAST[east as usize % 64])
    }

    /// The change of a tile whose differing cells have these bounds, counted from its corner.
    pub(super) fn within(bounds: Rect, Shape { side, margin }: Shape) -> Self {
        let lanes = u64::from(bounds.top < margin) | 0b10 | u64::from(bounds.bottom >= side - margin) << 5;
        Self::from_lanes(
            lanes,
            lanes * u64::from(bounds.left < margin),
            lanes * u64::from(bounds.right >= side - margin),
        )
    }

    pub(super) fn is_seen_from(self, way: usize) -> bool {
        self.0 >> way & 1 == 1
    }
}

/// For each set of lanes that differ, the bits of those tiles in a column of three that can see it. The argument
/// gives the bit of each of the three.
const fn seen_in_column([north, level, south]: [u8; 3]) -> [u16; 64] {
    let (mut table, mut lanes) = ([0; 64], 1);
    while lanes < 64 {
        table[lanes as usize] = (lanes & 1) << north | 1 << level | (lanes >> 5) << south;
        lanes += 1;
    }
    table
}

impl BitOr for Change {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

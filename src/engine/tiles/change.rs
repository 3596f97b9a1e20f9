//! Which of a tile's neighbours can see that it has changed.

use std::ops::BitOr;

use super::shape::Shape;
use crate::pattern::Rect;

/// Who can see that a tile has changed: a bit for each way in `AROUND`, and above those, one for the tile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Change(u16);

impl Change {
    pub(super) const NONE: Self = Self(0);
    pub(super) const ALL: Self = Self(0x1ff);

    /// From which lanes differ: anywhere, in the west margin and in the east margin. The first lane
    /// is the north margin, and the sixth is the south.
    #[inline(always)]
    pub(super) fn from_lanes(anywhere: u64, west: u64, east: u64) -> Self {
        let across = |lanes: u64| {
            u16::from(west & lanes != 0)
                | u16::from(anywhere & lanes != 0) << 1
                | u16::from(east & lanes != 0) << 2
        };
        let middle = across(0b11_1111);
        Self(across(0b1) | (middle & 1) << 3 | (middle & 4) << 2 | across(0b10_0000) << 5 | (middle & 2) << 7)
    }

    /// From the bounds of the cells that differ, counted from the tile's corner.
    pub(super) fn within(bounds: Rect, Shape { side, margin }: Shape) -> Self {
        let lanes = u64::from(bounds.top < margin) | 0b10 | u64::from(bounds.bottom >= side - margin) << 5;
        Self::from_lanes(
            lanes,
            lanes * u64::from(bounds.left < margin),
            lanes * u64::from(bounds.right >= side - margin),
        )
    }

    /// The tile and those round it as three rows of three bits, from the north-west.
    #[inline(always)]
    pub(super) fn as_rows(self) -> [u64; 3] {
        let bits = u64::from(self.0);
        [bits & 7, bits >> 3 & 1 | bits >> 7 & 2 | bits >> 2 & 4, bits >> 5 & 7]
    }

    pub(super) fn is_seen_from(self, way: usize) -> bool {
        self.0 >> way & 1 == 1
    }
}

impl BitOr for Change {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

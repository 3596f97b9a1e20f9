//! Which of a tile's neighbours can see that it has changed.

use std::ops::BitOr;

use super::tile::{COLUMNS, Cells};

pub(super) const WEST_MARGIN: u32 = 0x0000_00f0;
pub(super) const EAST_MARGIN: u32 = 0x0f00_0000;

/// Who can see that a tile has changed: a bit for each way in `AROUND`, and above those, one for the tile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Change(u16);

impl Change {
    pub(super) const NONE: Self = Self(0);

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

    pub(super) fn from_empty_to(cells: &Cells) -> Self {
        let lane = |at: usize| cells.0[at] | cells.0[at + 6] | cells.0[at + 12] | cells.0[at + 18];
        let lanes =
            |columns: u32| (0..6).fold(0, |lanes, at| lanes | u64::from(lane(at) & columns != 0) << at);
        Self::from_lanes(lanes(COLUMNS), lanes(WEST_MARGIN), lanes(EAST_MARGIN))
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

//! The symmetries that a find can be asked to have.

use std::str::FromStr;

use crate::model::pattern::{Point, Rect};
use crate::model::rule::GridSymmetry;

/// A symmetry about the middle of the room that is searched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RoomSymmetry {
    pub(crate) name: &'static str,
    /// What other search programs call it.
    code: &'static str,
    /// Indices into [`GridSymmetry::OF_SQUARES`].
    members: &'static [usize],
}

impl RoomSymmetry {
    pub(crate) const NONE: Self = Self::ALL[0];
    pub(crate) const MIRROR: Self = Self::ALL[1];
    pub(crate) const ALL: [Self; 10] = [
        Self { name: "none", code: "C1", members: &[0] },
        Self { name: "left-right", code: "D2|", members: &[0, 5] },
        Self { name: "top-bottom", code: "D2-", members: &[0, 7] },
        Self { name: "diagonal", code: "D2\\", members: &[0, 4] },
        Self { name: "other-diagonal", code: "D2/", members: &[0, 6] },
        Self { name: "half-turn", code: "C2", members: &[0, 2] },
        Self { name: "quarter-turn", code: "C4", members: &[0, 1, 2, 3] },
        Self { name: "two-mirrors", code: "D4+", members: &[0, 2, 5, 7] },
        Self { name: "two-diagonals", code: "D4x", members: &[0, 2, 4, 6] },
        Self { name: "four-mirrors", code: "D8", members: &[0, 1, 2, 3, 4, 5, 6, 7] },
    ];

    pub(super) fn members(self) -> impl Iterator<Item = GridSymmetry> {
        self.members.iter().map(|&index| GridSymmetry::OF_SQUARES[index])
    }

    pub(super) fn needs_square(self) -> bool {
        self.members().any(|member| member.flips().is_none())
    }

    /// Whether it leaves this direction as it is.
    pub(super) fn keeps(self, direction: Point) -> bool {
        self.members().all(|member| member.move_point(direction) == direction)
    }

    /// The cells that must match `cell`, which is among them. Some may come twice.
    pub(super) fn images(self, cell: Point, room: Rect) -> impl Iterator<Item = Point> {
        // The middle may lie between cells, so these are in half cells.
        let middle = room.far_corner() - room.corner();
        let inside = cell - room.corner();
        self.members().map(move |member| {
            let image = member.move_point(inside + inside - middle) + middle;
            room.corner() + Point::new(image.x / 2, image.y / 2)
        })
    }
}

impl Default for RoomSymmetry {
    fn default() -> Self {
        Self::NONE
    }
}

impl FromStr for RoomSymmetry {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_named = |it: &Self| text.eq_ignore_ascii_case(it.name) || text.eq_ignore_ascii_case(it.code);
        let names = || Self::ALL.map(|it| it.name).join(", ");
        Self::ALL.into_iter().find(is_named).ok_or_else(|| format!("the symmetries are {}", names()))
    }
}

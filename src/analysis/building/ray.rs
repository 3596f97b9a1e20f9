//! The line along which a ship travels.

use crate::analysis::runner::{Cell, bounds};
use crate::model::pattern::Point;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ray {
    /// The ship's middle cell.
    pub(crate) from: Point,
    /// How far it moves in a period.
    pub(crate) way: Point,
    /// How many periods it travels, unless it goes on for good.
    pub(crate) periods: Option<u64>,
}

impl Ray {
    /// An endless one from these cells.
    pub(super) fn of(cells: impl IntoIterator<Item = Cell>, way: Point) -> Self {
        Self { from: bounds(cells).map(|area| area.centre()).unwrap_or_default(), way, periods: None }
    }
}

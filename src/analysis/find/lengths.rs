//! Ships of any length that the search by rows can't take, in one box after another.

use super::boxed::BoxSearch;
use super::periodic::Periodic;
use super::problem::MOST_BOX_CELLS;
use super::watch::{GaveUp, Method, Next, Watch};
use crate::model::pattern::Rect;

pub(super) struct LongerBoxes {
    wanted: Periodic,
    search: BoxSearch,
}

impl LongerBoxes {
    /// For a vertical ship. It starts with the room that is given.
    pub(super) fn new(wanted: Periodic) -> Self {
        Self { search: BoxSearch::new(&wanted), wanted }
    }
}

impl Method for LongerBoxes {
    fn next(&mut self, most_cells: Option<u32>, watch: &Watch) -> Next {
        loop {
            if let Some(cells) = self.search.next(most_cells, watch)? {
                return Ok(Some(cells));
            }
            let Periodic { room, period, .. } = self.wanted;
            let longer = Rect::sized(room.corner(), room.width(), room.height() + 1 + room.height() / 8);
            if longer.area() * period as u128 > MOST_BOX_CELLS {
                return Err(GaveUp::TooLong(room.height()));
            }
            watch.check()?;
            *self = Self::new(Periodic { room: longer, ..self.wanted.clone() });
        }
    }
}

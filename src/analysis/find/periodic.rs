//! An oscillator or a ship to search for, and the axes in which it is searched.

use super::symmetry::RoomSymmetry;
use super::transitions::Transitions;
use crate::model::pattern::{Point, Rect};

#[derive(Clone)]
pub(super) struct Periodic {
    pub(super) transitions: Transitions,
    pub(super) period: usize,
    pub(super) shift: Point,
    /// Holds every phase of one period.
    pub(super) room: Rect,
    pub(super) symmetry: RoomSymmetry,
    /// Cells of the first phase, and whether each is alive.
    pub(super) fixed: Vec<(Point, bool)>,
}

impl Periodic {
    pub(super) fn is_still(&self) -> bool {
        self.period == 1 && self.shift == Point::default()
    }

    pub(super) fn is_faster_than_light(&self) -> bool {
        self.shift.x.unsigned_abs().max(self.shift.y.unsigned_abs()) > self.period as u64
    }
}

/// Both searches fill one row after another, from the front of a ship to its back. These axes turn the room so that
/// it is filled from row 0 downward, and a ship moves upward.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    pub(super) across: Point,
    pub(super) along: Point,
    origin: Point,
    pub(super) width: i64,
    pub(super) height: i64,
}

impl Axes {
    /// With `is_sideways`, the rows of the search are the room's columns.
    pub(super) fn new(room: Rect, shift: Point, is_sideways: bool) -> Self {
        let (width, height) = (room.width() as i64, room.height() as i64);
        if is_sideways {
            let (x, step) = if shift.x > 0 { (room.right, -1) } else { (room.left, 1) };
            let (across, along) = (Point::new(0, 1), Point::new(step, 0));
            Self { across, along, origin: Point::new(x, room.top), width: height, height: width }
        } else {
            let (y, step) = if shift.y > 0 { (room.bottom, -1) } else { (room.top, 1) };
            let (across, along) = (Point::new(1, 0), Point::new(0, step));
            Self { across, along, origin: Point::new(room.left, y), width, height }
        }
    }

    pub(super) fn direction_on_grid(self, Point { x, y }: Point) -> Point {
        Point::new(x * self.across.x + y * self.along.x, x * self.across.y + y * self.along.y)
    }

    pub(super) fn direction_from_grid(self, Point { x, y }: Point) -> Point {
        Point::new(x * self.across.x + y * self.across.y, x * self.along.x + y * self.along.y)
    }

    pub(super) fn cell_on_grid(self, cell: Point) -> Point {
        self.origin + self.direction_on_grid(cell)
    }

    pub(super) fn cell_from_grid(self, cell: Point) -> Point {
        self.direction_from_grid(cell - self.origin)
    }
}

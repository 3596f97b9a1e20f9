//! What happens between the press of a button and its release.

use bevy::prelude::*;

use super::shapes::{line, outline, squared, straightened};
use crate::app::tools::Tool;
use crate::app::view::View;
use crate::editor::sheet::{Choice, Edit, Gesture, Request};
use crate::model::pattern::{Point, Rect};

/// A press that moves less than this many pixels is a click.
const CLICK_SLACK: f32 = 4.0;
/// A stroke isn't drawn if it starts more than this many cells outside the view, as it may when the view jumps.
const FURTHEST_START: i64 = 1 << 14;

#[derive(Clone, Copy)]
pub(super) enum Drag {
    Paint {
        state: u8,
        last: Point,
        gesture: Gesture,
    },
    /// A line or a rectangle, which is drawn when the button is let go.
    Shape {
        tool: Tool,
        state: u8,
        from: Point,
    },
    Measure {
        from: Point,
    },
    Pan,
    Select {
        anchor: Point,
        pressed_at: Vec2,
        is_click: bool,
        is_lasso: bool,
        /// Whether it adds to the selection.
        adds: bool,
    },
    Move {
        last: Point,
        gesture: Gesture,
    },
}

/// A line or a rectangle as it would be drawn now.
pub(crate) struct Sketch {
    pub(crate) cells: Vec<Point>,
    pub(crate) state: u8,
    pub(crate) area: Rect,
}

fn can_draw(from: Point, to: Point, view: &View) -> bool {
    view.zoom.texel_level() == 0
        && view.visible_cells().padded(FURTHEST_START).encloses(Rect::spanning(from, to))
}

impl Drag {
    /// Follows the pointer, and returns the request that this makes of the sheet, if any.
    pub(super) fn move_to(&mut self, before: Vec2, screen: Vec2, view: &mut View) -> Option<Request> {
        let cell = view.cell_from_screen(screen);
        match self {
            Self::Pan => {
                view.pan(before.floor() - screen.floor());
                None
            }
            Self::Paint { state, last, gesture } => {
                // Only what can be seen is painted, even if the stroke strays over a panel or the view jumps.
                let from = std::mem::replace(last, cell);
                can_draw(from, cell, view).then(|| Request::Paint {
                    cells: line(from, cell, view.tiling()).filter(|&cell| view.shows(cell)).collect(),
                    state: *state,
                    gesture: *gesture,
                })
            }
            Self::Select { anchor, pressed_at, is_click, is_lasso, adds } => {
                if screen.distance(*pressed_at) >= CLICK_SLACK {
                    *is_click = false;
                }
                // Any other shape is only outlined until the button is let go.
                let is_plain = !*is_click && !*is_lasso && !*adds;
                is_plain.then(|| Request::Select(Choice::Area(Rect::spanning(*anchor, cell))))
            }
            Self::Move { last, gesture } => {
                let from = std::mem::replace(last, cell);
                (from != cell).then(|| Request::Edit(Edit::Nudge(cell - from), *gesture))
            }
            Self::Shape { .. } | Self::Measure { .. } => None,
        }
    }

    /// Extends the line round what is being selected, now that the pointer is on `cell`.
    pub(super) fn trace(self, cell: Point, outline: &mut Vec<Point>) {
        match self {
            Self::Select { is_lasso: true, .. } if outline.last() != Some(&cell) => outline.push(cell),
            Self::Select { is_lasso: false, adds: true, anchor, .. } => {
                *outline = vec![anchor, Point::new(cell.x, anchor.y), cell, Point::new(anchor.x, cell.y)];
            }
            _ => {}
        }
    }

    /// What takes back all that it has done.
    pub(super) fn take_back(self) -> Option<Request> {
        match self {
            Self::Paint { gesture, .. } | Self::Move { gesture, .. } => Some(Request::TakeBack(gesture)),
            Self::Select { is_lasso: false, adds: false, .. } => Some(Request::Select(Choice::Nothing)),
            Self::Pan | Self::Select { .. } | Self::Shape { .. } | Self::Measure { .. } => None,
        }
    }

    /// What letting go at `screen` asks of the sheet.
    pub(super) fn end(
        self,
        screen: Vec2,
        is_regular: bool,
        outline: Vec<Point>,
        view: &View,
    ) -> Option<Request> {
        if let Self::Select { anchor, is_click, is_lasso, adds, .. } = self {
            let texel_level = view.zoom.texel_level();
            let choice = match (is_click, is_lasso) {
                (true, _) => Choice::Object { near: anchor, texel_level },
                (false, true) => Choice::Lasso { corners: outline, texel_level },
                (false, false) => Choice::Area(Rect::spanning(anchor, view.cell_from_screen(screen))),
            };
            return Some(Request::Select(if adds { Choice::Also(choice.into()) } else { choice }));
        }
        let Sketch { cells, state, .. } = self.sketch(screen, is_regular, view)?;
        Some(Request::Paint { cells, state, gesture: Gesture::fresh() })
    }

    /// A regular line is held to 45°, and a regular rectangle is a square.
    pub(super) fn sketch(self, screen: Vec2, is_regular: bool, view: &View) -> Option<Sketch> {
        let (Self::Shape { tool, state, from }, to) = (self, view.cell_from_screen(screen)) else {
            return None;
        };
        if !can_draw(from, to, view) {
            return None;
        }
        let to = match tool {
            _ if !is_regular => to,
            Tool::Line => straightened(from, to, view.tiling()),
            _ => squared(from, to),
        };
        let area = Rect::spanning(from, to);
        let cells = if tool == Tool::Line {
            line(from, to, view.tiling()).collect()
        } else {
            outline(area).collect()
        };
        Some(Sketch { cells, state, area })
    }
}

//! Where cells are, in egui's points.

use bevy_egui::egui::{self, pos2};

use crate::app::view::View;
use crate::pattern::{Point, Rect};

/// Cut down to a little more than the canvas.
pub(super) fn place_of(view: &View, area: Rect) -> egui::Rect {
    let (screen, near) =
        (view.screen_from_area(area), view.canvas.inflate(64.0 + f32::from(view.zoom.pixels_per_texel())));
    let [min, max] =
        [screen.min, screen.max].map(|corner| corner.clamp(near.min, near.max) / view.pixels_per_point);
    egui::Rect::from_min_max(pos2(min.x, min.y), pos2(max.x, max.y))
}

pub(super) fn place_of_cell(view: &View, cell: Point) -> egui::Rect {
    place_of(view, Rect::spanning(cell, cell))
}

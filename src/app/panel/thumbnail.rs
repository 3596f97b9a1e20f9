//! Small pictures of whole patterns.

use bevy_egui::egui::{self, Color32, Rect, TextureHandle, Ui, Vec2, pos2};

use super::style::colour;
use crate::pattern::Pattern;
use crate::picture::{self, Theme, theme::strength};

/// White on clear, to be tinted by the theme. Its side is in points.
pub(super) fn thumbnail(ui: &Ui, pattern: &Pattern, side: f32) -> TextureHandle {
    let side = (side * ui.pixels_per_point()).round() as usize;
    let pixels = picture::thumbnail(pattern, side)
        .into_iter()
        .map(|coverage| Color32::WHITE.gamma_multiply(strength(coverage)));
    ui.ctx().load_texture(
        "thumbnail",
        egui::ColorImage::new([side, side], pixels.collect()),
        egui::TextureOptions::NEAREST,
    )
}

/// Fills `area` with the grid's colour, and puts the picture in the middle.
pub(super) fn paint_thumbnail(ui: &Ui, area: Rect, picture: Option<&TextureHandle>, theme: &Theme) {
    ui.painter().rect_filled(area, 4, colour(theme.background));
    if let Some(picture) = picture {
        let place =
            Rect::from_center_size(area.center(), Vec2::splat(picture.size_vec2().x / ui.pixels_per_point()));
        ui.painter().image(
            picture.id(),
            place,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            colour(theme.cell),
        );
    }
}

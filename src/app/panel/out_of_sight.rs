//! An arrow that points back to a pattern of which nothing is in sight.

use bevy_egui::egui::{self, Align2, Context, Rect, Sense, Stroke, Vec2, vec2};

use super::Model;
use crate::app::view::CameraAction;
use crate::model::rule::Tiling;

const RADIUS: f32 = 15.0;
/// How far its middle stays from the sides of the canvas, and from the bar and the hints.
const INSET: Vec2 = vec2(26.0, 70.0);

pub(super) fn draw(context: &Context, canvas: Rect, model: &mut Model) {
    let (present, view) = (model.sheet().grid().present(), &*model.view);
    let Some(bounds) = present.moment.pattern.bounds().filter(|_| view.has_canvas() && view.is_settled())
    else {
        return;
    };
    // Looking for a gap within a large pattern would take too long.
    let visible = view.visible_cells();
    let is_in_sight = bounds.intersection(visible).is_some()
        && (present.is_large() || !present.moment.pattern.inside(visible).is_empty());
    if is_in_sight || model.pointer.is_dragging() {
        return;
    }
    let target = if visible.contains(bounds.centre()) { present.moment.pattern.cells().next() } else { None };
    let offset = target.unwrap_or(bounds.centre()) - view.centre_cell();
    let lean = if view.tiling() == Tiling::Hexagons { offset.y as f32 / 2.0 } else { 0.0 };
    let way = vec2(offset.x as f32 - lean, offset.y as f32);
    let way = (way / way.abs().max_elem().max(1.0)).normalized();
    let room = (canvas.size() / 2.0 - INSET).max(Vec2::splat(1.0));
    let middle = canvas.center() + way * (room / way.abs()).min_elem().min(room.length());
    let area = egui::Area::new(egui::Id::new("out of sight")).pivot(Align2::CENTER_CENTER).fixed_pos(middle);
    area.fade_in(false).show(context, |ui| {
        let (place, response) = ui.allocate_exact_size(Vec2::splat(2.0 * RADIUS), Sense::click());
        let (visuals, centre) = (ui.visuals(), place.center());
        let fill = if response.hovered() { visuals.selection.bg_fill } else { visuals.window_fill };
        ui.painter().circle(centre, RADIUS - 1.0, fill, visuals.window_stroke);
        let (tip, stroke) = (centre + 7.0 * way, Stroke::new(2.0, visuals.hyperlink_color));
        ui.painter().line_segment([centre - 7.0 * way, tip], stroke);
        ui.painter()
            .line(vec![tip - 5.0 * (way + way.rot90()), tip, tip - 5.0 * (way - way.rot90())], stroke);
        if response.on_hover_text("The pattern is this way. Click to see it.").clicked() {
            model.actions.trigger(CameraAction::Fit);
        }
    });
}

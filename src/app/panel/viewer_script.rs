//! What is seen of a pattern's script, which is LifeViewer's commands: its labels, its caption and its switch.

use bevy_egui::egui::emath::Rot2;
use bevy_egui::egui::epaint::TextShape;
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{self, Align, FontId, Painter, Pos2, TextFormat, Ui, vec2};

use super::Model;
use super::style::colour;
use crate::app::view::IGNORED_IN_WINDOW;
use crate::app::work::EditAction;
use crate::picture::Theme;
use crate::picture::theme::Colour;
use crate::viewer::{Alignment, ShownLabel};

/// In points. Each size of type takes room in a texture.
const LARGEST_LABEL: f32 = 160.0;
const CAPTION_SIZE: f32 = 22.0;

pub(super) fn paint_text(painter: &Painter, model: &Model) {
    let Some(playhead) = model.sheets.driver().playhead() else { return };
    let (shown, camera, canvas) = (model.sheet().moment(), model.view.camera(), painter.clip_rect());
    let theme = model.colours.theme;
    for label in playhead.labels(shown, &camera) {
        let [x, y] = camera.project(label.point, shown.rule.tiling());
        paint_label(painter, &label, canvas.center() + vec2(x as f32, y as f32), theme);
    }
    if let Some(text) = playhead.caption(shown) {
        paint_caption(painter, text, model.colours.look.caption.map_or(theme.text, Colour), theme);
    }
}

/// At the top, since notices have the foot of the grid, and on a plate that hides any label behind it.
fn paint_caption(painter: &Painter, text: String, ink: Colour, theme: &Theme) {
    let canvas = painter.clip_rect();
    let job = LayoutJob::simple(text, FontId::proportional(CAPTION_SIZE), colour(ink), canvas.width() - 44.0);
    let galley = painter.layout_job(LayoutJob { halign: Align::Center, ..job });
    let top = canvas.center_top() + vec2(0.0, 18.0);
    let plate = galley.rect.translate(top.to_vec2()).expand2(vec2(12.0, 5.0));
    painter.rect_filled(plate, 6, colour(theme.shadow_for(ink)).gamma_multiply(0.92));
    painter.galley(top, galley, colour(ink));
}

/// `middle` is that of the first line.
fn paint_label(painter: &Painter, label: &ShownLabel, middle: Pos2, theme: &Theme) {
    let (size, ink) =
        ((label.size as f32).round().clamp(1.0, LARGEST_LABEL), label.colour.map_or(theme.text, Colour));
    let reach = size * (label.text.len() + 1) as f32;
    if !painter.clip_rect().expand(reach).contains(middle) {
        return;
    }
    let format =
        TextFormat { font_id: FontId::proportional(size), line_height: Some(size), ..TextFormat::default() };
    let mut job = LayoutJob::single_section(label.text.clone(), format);
    job.halign = match label.alignment {
        Alignment::Left => Align::LEFT,
        Alignment::Centre => Align::Center,
        Alignment::Right => Align::RIGHT,
    };
    let (galley, angle) = (painter.layout_job(job), label.angle.to_radians() as f32);
    let corner = middle - Rot2::from_angle(angle) * vec2(galley.rect.center().x, 0.58 * size);
    let stamp = |at: Pos2, ink: Colour| {
        let text = TextShape::new(at, galley.clone(), colour(ink)).with_override_text_color(colour(ink));
        painter.add(text.with_angle(angle).with_opacity_factor(label.opacity as f32));
    };
    if label.has_shadow {
        let offset = (size / 20.0).round().max(1.0);
        for way in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0)] {
            stamp(corner + offset * way, theme.shadow_for(ink));
        }
    }
    stamp(corner, ink);
}

/// A menu's item, for a pattern that has commands.
pub(super) fn switch(ui: &mut Ui, model: &mut Model) {
    if !model.sheet().has_commands() {
        return;
    }
    let script = model.sheet().viewer_script();
    let ignored = script.and_then(|script| script.notice(&IGNORED_IN_WINDOW)).unwrap_or_default();
    let tip = format!("Carry out the commands between [[ and ]] in this pattern's notes. {ignored}");
    let mut is_on = script.is_some();
    if ui
        .add(egui::Checkbox::new(&mut is_on, "LifeViewer's commands"))
        .on_hover_text(tip.trim_end())
        .changed()
    {
        model.actions.trigger(EditAction::SwitchViewerScript(is_on));
    }
}

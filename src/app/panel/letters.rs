//! Picking a rule's births and survivals one arrangement of neighbours at a time, each with its picture and its letter.

use bevy_egui::egui::{self, Align2, Context, FontId, Rect, Sense, Ui, vec2};

use super::Model;
use super::rule_editor::set_rule;
use super::style::colour;
use super::widgets::{note, pages};
use crate::app::panel_state::Modal;
use crate::model::pattern::Point;
use crate::model::rule::{AROUND, Arrangement, Rule, Tiling, Topology};

const CELL: f32 = 7.0;
const CHIP: egui::Vec2 = vec2(31.0, 43.0);

pub(super) fn draw(context: &Context, window: Rect, model: &mut Model) {
    if model.focus.modal != Some(Modal::Letters) {
        return;
    }
    let rule = model.sheet().moment().rule;
    model.side_modal(context, "Hensel's letters", 14.0 * (CHIP.x + 2.0) + 4.0, |ui, model| {
        ui.add(
            egui::Label::new(egui::RichText::new(rule.on(Topology::PLANE).to_string()).monospace())
                .truncate(),
        );
        pages(ui, &mut model.panels.shows_survivals, &[(false, "Birth"), (true, "Survival")]);
        let mut arrangements = rule.arrangements();
        arrangements.retain(|it| it.is_alive == model.panels.shows_survivals);
        let height = if model.is_narrow() { 0.4 * window.height() } else { window.height() - 250.0 };
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            for same_count in arrangements.chunk_by(|a, b| a.count == b.count) {
                ui.horizontal_wrapped(|ui| row(ui, model, &rule, same_count));
            }
        });
        note(
            ui,
            "Each picture stands for its rotations and reflections too. A number switches its whole row.",
        );
    });
}

fn row(ui: &mut Ui, model: &mut Model, rule: &Rule, arrangements: &[Arrangement]) {
    let off: Vec<_> = arrangements.iter().copied().filter(|&it| !rule.gives_life(it)).collect();
    let number = egui::Button::selectable(off.is_empty(), arrangements[0].count.to_string());
    if ui.add_sized(CHIP, number).clicked() {
        set_rule(model, rule.toggled(if off.is_empty() { arrangements } else { &off }));
    }
    for &arrangement in arrangements {
        if chip(ui, model, rule, arrangement).clicked() {
            set_rule(model, rule.toggled(&[arrangement]));
        }
    }
}

fn chip(ui: &mut Ui, model: &Model, rule: &Rule, arrangement: Arrangement) -> egui::Response {
    let (area, response) = ui.allocate_exact_size(CHIP, Sense::click());
    let (painter, visuals, theme, is_on) =
        (ui.painter(), ui.visuals(), model.settings.theme(), rule.gives_life(arrangement));
    if is_on || response.hovered() {
        painter.rect_filled(
            area,
            5,
            if is_on { visuals.selection.bg_fill } else { visuals.widgets.inactive.weak_bg_fill },
        );
    }
    let counted = (0..8).filter(|way| rule.neighbourhood().mask() >> way & 1 == 1);
    let cells = counted.map(|way| (AROUND[way], arrangement.neighbours >> way & 1 == 1));
    for (cell, is_alive) in cells.chain([(Point::default(), arrangement.is_alive)]) {
        let lean = if rule.tiling() == Tiling::Hexagons { cell.y as f32 / 2.0 } else { 0.0 };
        let middle =
            area.center_top() + vec2(0.0, 15.0) + vec2(cell.x as f32 - lean, cell.y as f32) * (CELL + 1.0);
        let ink = match (is_alive, cell == Point::default()) {
            (true, true) => colour(theme.newborn),
            (true, false) if is_on => visuals.text_color(),
            (true, false) => visuals.weak_text_color(),
            (false, _) => colour(theme.background),
        };
        painter.rect_filled(Rect::from_center_size(middle, egui::Vec2::splat(CELL)), 1, ink);
    }
    let ink = if is_on { visuals.text_color() } else { visuals.weak_text_color() };
    let letter = arrangement.letter.map(String::from).unwrap_or_default();
    painter.text(
        area.center_bottom() - vec2(0.0, 8.0),
        Align2::CENTER_CENTER,
        letter,
        FontId::monospace(12.0),
        ink,
    );
    response
}

//! Ships' lanes: drawn over the grid for a salvo and for a ghost that can snap, and listed on the Study page.

use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, RichText, Shape, Stroke, Ui, Vec2};

use super::Model;
use super::place::{axes, fill_cell, paint_area};
use super::style::colour;
use super::widgets::{card, note};
use crate::analysis::building::{Ray, Salvo};
use crate::app::study::AnalysisAction;
use crate::app::view::View;
use crate::app::work::ClipboardAction;
use crate::model::pattern::Rect;
use crate::support::text::{counted, excerpt};

/// More lanes than this would only hide the grid.
const MOST_DRAWN: usize = 200;
const ROW: f32 = 19.0;

/// Where a ray starts, in points, and how far it goes in a period.
fn on_screen(view: &View, ray: Ray) -> (Pos2, Vec2) {
    let start = view.screen_from_area(Rect::spanning(ray.from, ray.from)).center() / view.pixels_per_point;
    let ([across, down], cell) = (axes(view), view.camera().zoom as f32);
    (egui::pos2(start.x, start.y), (across * ray.way.x as f32 + down * ray.way.y as f32) * cell)
}

/// The part of a ray that can be in sight. With `has_past` it goes backward too.
fn visible_part(painter: &Painter, view: &View, ray: Ray, has_past: bool) -> Option<[Pos2; 2]> {
    let ((start, step), canvas) = (on_screen(view, ray), painter.clip_rect());
    let (way, reach) = (step.normalized(), canvas.size().length() / 2.0);
    let nearest = (canvas.center() - start).dot(way);
    let first = (nearest - reach).max(if has_past { f32::MIN } else { 0.0 });
    let last = (nearest + reach).min(ray.periods.map_or(f32::MAX, |periods| periods as f32 * step.length()));
    (first < last).then(|| [first, last].map(|distance| start + distance * way))
}

pub(super) fn paint(painter: &Painter, model: &Model) {
    let (view, theme) = (&*model.view, model.colours.theme);
    let faint = Stroke::new(1.0, colour(theme.accent).gamma_multiply(0.55));
    let salvo = model.study.of(model.sheet()).salvo.iter().flat_map(|salvo| &salvo.0);
    for (ship, number) in salvo.zip(1..).take(MOST_DRAWN) {
        painter
            .extend(visible_part(painter, view, ship.ray, true).map(|ends| Shape::line_segment(ends, faint)));
        let (start, step) = on_screen(view, ship.ray);
        let beside = start + step.normalized().rot90() * (3.0 * view.camera().zoom as f32 + 8.0);
        painter.text(beside, Align2::CENTER_CENTER, number, FontId::proportional(13.0), colour(theme.accent));
    }
    let Some(snapper) = model.ghost.snapper().filter(|_| !model.ghost.is_free) else { return };
    for ray in snapper.lanes().take(MOST_DRAWN) {
        match visible_part(painter, view, ray, false) {
            Some(ends) => _ = painter.line_segment(ends, faint),
            None if ray.periods == Some(0) => paint_area(
                painter,
                view,
                Rect::spanning(ray.from, ray.from).padded(2),
                2.0,
                Color32::TRANSPARENT,
                faint,
            ),
            None => {}
        }
    }
    let Some(snap) = model.ghost.snapped() else { return };
    let ink = colour(if snap.joins_lane { theme.fitting() } else { theme.newborn });
    for cell in snap.signals.cells().filter(|&cell| view.shows(cell)) {
        fill_cell(painter, view, cell, ink.gamma_multiply(0.35));
    }
    for &ray in &snap.outputs {
        let stroke = Stroke::new(1.5, ink);
        painter.extend(
            visible_part(painter, view, ray, false)
                .into_iter()
                .flat_map(|ends| Shape::dashed_line(&ends, stroke, 8.0, 5.0)),
        );
        let (start, step) = on_screen(view, ray);
        let (way, tip) = (step.normalized(), start + 10.0 * step + 20.0 * step.normalized());
        painter.line(vec![tip - 6.0 * (way + way.rot90()), tip, tip - 6.0 * (way - way.rot90())], stroke);
    }
}

pub(super) fn list(ui: &mut Ui, model: &mut Model) {
    let Some(salvo @ Salvo(ships)) = &model.study.of(model.sheets.sheet()).salvo else { return };
    card(ui, |ui| {
        if ships.is_empty() {
            ui.label("There are no ships here that stand clear of other cells.");
            return;
        }
        ui.label(counted(ships.len() as u128, "ship"));
        note(
            ui,
            "Of those that go one way, each is so many lanes to the right of the first, and so many generations behind it.",
        );
        row(ui, ["", "", "lane", "delay"].map(|text| RichText::new(text).weak()));
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            egui::ScrollArea::vertical().id_salt("lanes").max_height(12.0 * ROW).show_rows(
                ui,
                ROW,
                ships.len(),
                |ui, rows| {
                    for (ship, number) in ships[rows.clone()].iter().zip(rows.start + 1..) {
                        let what = format!("{}, {}", excerpt(&ship.name), ship.motion.heading());
                        row(
                            ui,
                            [number.to_string(), what, ship.lane.to_string(), ship.delay.to_string()]
                                .map(RichText::new),
                        );
                    }
                },
            );
        });
        ui.horizontal(|ui| {
            if ui.button("Copy the list").clicked() {
                model.actions.trigger(ClipboardAction::CopyText(salvo.as_text(), "the list"));
            }
            if ui.button("Hide").clicked() {
                model.actions.trigger(AnalysisAction::HideLanes);
            }
        });
    });
}

fn row(ui: &mut Ui, cells: [RichText; 4]) {
    let (area, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), ROW), egui::Sense::hover());
    let edges = [area.left(), area.left() + 24.0, area.right() - 92.0, area.right() - 52.0, area.right()];
    for (column, text) in cells.into_iter().enumerate() {
        let place = area.with_min_x(edges[column]).with_max_x(edges[column + 1]);
        let layout = if column < 2 { egui::Layout::left_to_right } else { egui::Layout::right_to_left };
        let mut cell =
            ui.new_child(egui::UiBuilder::new().max_rect(place).layout(layout(egui::Align::Center)));
        cell.add(egui::Label::new(text.size(12.5)).truncate());
    }
}

//! The Study page: the identity, the census and the population plot.

use bevy_egui::egui::{self, Align2, FontId, Sense, Ui, vec2};
use egui_plot::{GridInput, GridMark, Line, Plot, Points, VLine};

use super::timebar::known_stretches;
use super::widgets::{card, heading, note};
use super::{Model, identity, lanes};
use crate::app::action::Action;
use crate::app::playback::PlaybackAction;
use crate::app::study::AnalysisAction;
use crate::app::work::FileUse;
use crate::editor::sheet::Move;
use crate::support::text::{excerpt, grouped};

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    heading(ui, "What is this?");
    ui.horizontal_wrapped(|ui| {
        model.button(ui, "Identify", AnalysisAction::Identify);
        model.button(ui, "Run until settled", AnalysisAction::TakeCensus);
        model.button(ui, "Lanes", AnalysisAction::ListLanes);
    });
    if model.study.of(model.sheets.sheet()).identified.is_none()
        && model.study.of(model.sheets.sheet()).census.is_none()
        && model.study.of(model.sheets.sheet()).salvo.is_none()
    {
        note(
            ui,
            "Identify finds a period, a speed and a name, or what a circuit gives. Running until settled counts what a pattern leaves behind. Lanes lists the ships.",
        );
    }
    identity::draw(ui, model);
    lanes::list(ui, model);
    census(ui, model);
    heading(ui, "Population");
    plot(ui, model);
    ui.horizontal(|ui| {
        model.button(ui, "Export CSV…", Action::ChooseFile(FileUse::ExportPopulation));
        note(ui, format!("{} the plot to go there.", model.click()));
    });
}

fn census(ui: &mut Ui, model: &mut Model) {
    let Some(census) = &model.study.of(model.sheets.sheet()).census else { return };
    card(ui, |ui| {
        ui.label(census.describe());
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().max_height(232.0).show_rows(
            ui,
            21.0,
            census.species.len(),
            |ui, rows| {
                for row in rows {
                    let species = &census.species[row];
                    let (area, response) =
                        ui.allocate_exact_size(vec2(ui.available_width(), 21.0), Sense::click());
                    let (painter, visuals) = (ui.painter_at(area), ui.visuals());
                    if model.study.of(model.sheets.sheet()).marked == Some(row) {
                        painter.rect_filled(area, 4, visuals.selection.bg_fill);
                    } else if response.hovered() {
                        painter.rect_filled(area, 4, visuals.widgets.inactive.weak_bg_fill);
                    }
                    let (at, ink) = (area.left_center() + vec2(44.0, 0.0), visuals.text_color());
                    painter.text(
                        at,
                        Align2::RIGHT_CENTER,
                        grouped(species.places.len()),
                        FontId::monospace(12.5),
                        ink,
                    );
                    let name = species.label().map_or_else(|| excerpt(&species.apgcode), str::to_owned);
                    painter.text(
                        at + vec2(10.0, 0.0),
                        Align2::LEFT_CENTER,
                        name,
                        FontId::proportional(14.0),
                        ink,
                    );
                    if response
                        .on_hover_text(format!(
                            "{}\nClick to show them on the grid.",
                            excerpt(&species.apgcode)
                        ))
                        .clicked()
                    {
                        model.actions.trigger(AnalysisAction::ShowSpecies(row));
                    }
                }
            },
        );
    });
}

fn plot(ui: &mut Ui, model: &mut Model) {
    let stretches = known_stretches(model.sheet().timeline().samples(), 600);
    let (accent, ink) = (ui.visuals().hyperlink_color, ui.visuals().weak_text_color());
    let (first, last, now) = (
        model.sheet().timeline().start().generation,
        model.sheet().timeline().end(),
        model.sheet().generation(),
    );
    let plot = Plot::new("population")
        .height(150.0)
        .include_y(0.0)
        .include_x(first as f64)
        .include_x(first as f64 + 10.0);
    let plot = plot
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    let plot = plot
        .show_x(false)
        .show_y(false)
        .show_grid([false, true])
        .y_axis_min_width(24.0)
        .grid_color(ui.visuals().widgets.inactive.bg_fill)
        .x_grid_spacer(round_marks)
        .y_grid_spacer(round_marks);
    let shown = plot
        .x_axis_formatter(|mark, _| brief(mark.value))
        .y_axis_formatter(|mark, _| brief(mark.value))
        .show(ui, |plot| {
            for stretch in stretches {
                let points: Vec<_> = stretch
                    .into_iter()
                    .map(|(generation, cells)| [generation as f64, cells as f64])
                    .collect();
                match points.len() {
                    1 => plot.points(Points::new("population", points).color(accent).radius(2.0)),
                    _ => plot.line(Line::new("population", points).color(accent).width(1.5)),
                }
            }
            plot.vline(VLine::new("now", now as f64).color(ink));
        });
    if let Some(at) = shown.response.interact_pointer_pos() {
        let goal = (shown.transform.value_from_position(at).x.round() as u128).clamp(first, last);
        if goal != model.sheets.driver().destination() {
            model.actions.trigger(PlaybackAction::Move(Move::GoTo(goal)));
        }
    }
}

/// A few round numbers. The plot's own marks are powers of ten apart, which can leave so small an axis bare.
fn round_marks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let least = ((high - low) / 5.0).max(1.0);
    let power = 10f64.powf(least.log10().floor());
    let step = power * [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= least).unwrap_or(10.0);
    let values = (0..=5).map(|at| ((low / step).ceil() + f64::from(at)) * step);
    // A mark is drawn the fainter the smaller its step.
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size: high - low }).collect()
}

/// An axis label such as 250, 1.5k or 4e12.
fn brief(value: f64) -> String {
    match value {
        _ if value < 0.0 || value.fract() != 0.0 => String::new(),
        ..1e3 => (value as u32).to_string(),
        ..1e6 => format!("{}k", value / 1e3),
        ..1e9 => format!("{}M", value / 1e6),
        _ => format!("{:e}", value as f32),
    }
}

//! The bar along the top of the canvas, with controls for the ghost, a shape, the measure or the selection.

use bevy_egui::egui::{self, Context, RichText, Ui};

use super::style::colour;
use super::widgets::{button_height, note, size_of_area};
use super::{Model, ghost_bar, selection_bar};
use crate::app::tools::Tool;
use crate::support::text::grouped;

/// It lies over the grid, and doesn't push it aside, or the cells would move under the pointer as it comes and goes.
pub(super) fn draw(context: &Context, canvas: egui::Rect, model: &mut Model) {
    let Some((id, contents)) = wanted(model) else { return };
    egui::Area::new(egui::Id::new(id)).fixed_pos(canvas.left_top()).fade_in(false).constrain(false).show(
        context,
        |ui| {
            let frame = egui::Frame::new().fill(colour(model.settings.theme().panel));
            let bar = frame.inner_margin(egui::Margin::symmetric(8, 3)).show(ui, |ui| {
                ui.set_width(canvas.width() - 16.0);
                ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
                let layout = egui::Layout::left_to_right(egui::Align::Center).with_main_wrap(true);
                ui.allocate_ui_with_layout(
                    egui::vec2(canvas.width() - 16.0, button_height(ui)),
                    layout,
                    |ui| contents(ui, model),
                );
            });
            let edge = bar.response.rect;
            ui.painter().hline(
                edge.x_range(),
                edge.bottom() - 0.5,
                ui.visuals().widgets.noninteractive.bg_stroke,
            );
        },
    );
}

type Contents = fn(&mut Ui, &mut Model);

fn wanted(model: &Model) -> Option<(&'static str, Contents)> {
    match *model.tool {
        _ if model.ghost.is_held() => Some(("ghost", ghost_bar::draw)),
        Tool::Measure => Some(("measure", measure)),
        Tool::Label => Some(("label", label)),
        _ if model.pointer.sketch.is_some() => Some(("sketch", sketch)),
        _ if model.pointer.is_dragging() => None,
        _ => model.sheet().selection().area().map(|_| ("selection", selection_bar::draw as Contents)),
    }
}

fn label(ui: &mut Ui, model: &mut Model) {
    ui.label(format!("{} where a label should go, or on one to change it.", model.click()));
}

fn sketch(ui: &mut Ui, model: &mut Model) {
    if let Some(sketch) = &model.pointer.sketch {
        ui.label(size_of_area(sketch.area) + "  ");
    }
    note(ui, if *model.tool == Tool::Line { "Shift holds it to 45°." } else { "Shift makes it square." });
}

fn measure(ui: &mut Ui, model: &mut Model) {
    let Some([from, to]) = model.measure.ends else {
        ui.label("Drag between two cells, or from one ship to another.");
        return;
    };
    let [dx, dy] =
        [(from.x, to.x), (from.y, to.y)].map(|(from, to)| grouped(i128::from(to) - i128::from(from)));
    ui.label(RichText::new(format!("dx {dx}   dy {dy}   ")).monospace());
    if let Some((_, spacing)) = model.measure.ships {
        ui.label(spacing.describe());
    }
}

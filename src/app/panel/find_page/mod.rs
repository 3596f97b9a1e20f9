//! The Find page: what to search for, how the search is going, and what it has found.

mod choices;
mod results;

use bevy_egui::egui::{Painter, Stroke, Ui};
pub(super) use results::status;

use super::Model;
use super::place::paint_area;
use super::style::colour;
use super::widgets::{is_first_click, primary_button};
use crate::analysis::find::FixedCells;
use crate::app::study::{FindAction, shows_find_page};
use crate::editor::{Prospect, Sought};

/// The room round a larger pattern isn't drawn, since finding it would slow each frame.
const MOST_DRAWN_CELLS: u128 = 20_000;

#[derive(Default)]
pub(super) struct FindPage {
    pictures: results::Pictures,
}

pub(super) fn is_shown(model: &Model) -> bool {
    shows_find_page(*model.page, &model.settings, &model.presenting, &model.sheets)
}

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    // A phone shows only the top of the page, where the button and the outcome must then be.
    if !model.is_narrow() {
        choices::draw(ui, model);
        ui.add_space(4.0);
    }
    ui.horizontal(|ui| buttons(ui, model));
    results::summary(ui, model);
    if model.is_narrow() {
        choices::draw(ui, model);
    }
    results::list(ui, model);
}

fn buttons(ui: &mut Ui, model: &mut Model) {
    let finding = model.sheets.finding();
    let prospect =
        finding.filter(|it| it.form == **model.next_find).map_or(Prospect::Nothing, |it| it.prospect);
    if model.sheets.is_finding() {
        if is_first_click(&primary_button(ui, "Stop")) {
            model.actions.trigger(FindAction::Stop);
        }
        return;
    }
    let label = if model.next_find.sought == Sought::Parent { "Find a parent" } else { "Find" };
    if is_first_click(&primary_button(ui, label)) {
        model.actions.trigger(FindAction::Start);
    }
    let goes_on = match prospect {
        Prospect::Resume => is_first_click(&ui.button("Go on")),
        Prospect::FindNext => ui.button("Next solution").clicked(),
        Prospect::Nothing => false,
    };
    if goes_on {
        model.actions.trigger(FindAction::GoOn);
    }
}

/// Tints the room in which the cells that aren't drawn are free. A selection shows that by itself.
pub(super) fn paint_room(painter: &Painter, model: &Model) {
    let (sheet, tab) = (model.sheet(), model.sheets.shown().id());
    let is_find = model.sheets.finding().is_some_and(|it| it.finds.iter().any(|find| find.1 == tab));
    if !is_shown(model)
        || !model.next_find.uses_drawing()
        || is_find
        || sheet.selection().area().is_some()
        || sheet.moment().pattern.population() > MOST_DRAWN_CELLS
    {
        return;
    }
    if let Some(room) = model.next_find.room(&FixedCells::drawn(sheet.moment()), None) {
        let ink = colour(model.colours.theme.newborn);
        paint_area(
            painter,
            &model.view,
            room,
            0.0,
            ink.gamma_multiply(0.07),
            Stroke::new(1.0, ink.gamma_multiply(0.6)),
        );
    }
}

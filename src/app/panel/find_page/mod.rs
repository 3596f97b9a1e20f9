//! The Find page: what to search for, how the search is going, and what it has found.

mod choices;
mod results;

use bevy_egui::egui::{Painter, Response, Stroke, Ui};
pub(super) use results::status;

use super::Model;
use super::place::paint_area;
use super::style::colour;
use super::widgets::primary_button;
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
    let mut pressed = None;
    // Find and Stop are in one place, so the second click of a double click would undo the first.
    let mut offer = |button: Response, action| {
        if button.clicked() && !button.double_clicked() && !button.triple_clicked() {
            pressed = Some(action);
        }
    };
    if model.sheets.is_finding() {
        offer(primary_button(ui, "Stop"), FindAction::Stop);
    } else {
        let label = if model.next_find.sought == Sought::Parent { "Find a parent" } else { "Find" };
        offer(primary_button(ui, label), FindAction::Start);
        match prospect {
            Prospect::Resume => offer(ui.button("Go on"), FindAction::GoOn),
            Prospect::FindNext if ui.button("Next solution").clicked() => {
                model.actions.trigger(FindAction::GoOn)
            }
            Prospect::FindNext | Prospect::Nothing => {}
        }
    }
    if let Some(action) = pressed {
        model.actions.trigger(action);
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

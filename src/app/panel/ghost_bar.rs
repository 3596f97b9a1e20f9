//! The ghost's controls, and what is said about placing it.

use bevy_egui::egui::{self, RichText, Ui};

use super::Model;
use super::icons::Icon;
use super::style::colour;
use super::widgets::{
    Look, compact, coordinate, divide, explain, field, menu_button, note, primary_button, was_entered,
};
use crate::app::view::GhostAction;
use crate::app::work::EditAction;
use crate::editor::sheet::{Blend, Edit};
use crate::model::pattern::Point;
use crate::support::text::{counted, grouped, parse_coordinate};

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    let Some((stamp, at)) = model.ghost.shown() else { return };
    let (corner, age) = (stamp.bounds_at(at).corner(), stamp.age());
    model.bind(primary_button(ui, "Place"), GhostAction::Place);
    ui.add_space(4.0);
    model.turning_buttons(ui);
    divide(ui);
    model.tool_button(ui, Icon::Back, "", Look::Quiet, EditAction::Apply(Edit::AdvanceSelection(-1)));
    if let Some(age) = field(ui, "ghost's age", 48.0, [&grouped(age), ""], parse_coordinate) {
        model.actions.trigger(GhostAction::SetAge(age));
    }
    model.tool_button(ui, Icon::Step, "", Look::Quiet, EditAction::Apply(Edit::AdvanceSelection(1)));
    divide(ui);
    if !model.is_narrow() {
        position(ui, model, at, corner);
        divide(ui);
    }
    let (_, blend, _) = Blend::ALL[model.ghost.blend as usize];
    menu_button(ui, blend, |ui| blends(ui, model));
    if model.ghost.snapper().is_some() {
        let mut snaps = !model.ghost.is_free;
        if ui.checkbox(&mut snaps, "Snap").changed() {
            model.actions.trigger(GhostAction::SetSnapping(snaps));
        }
    }
    if model.sheet().selection().area().is_some() {
        model.button(ui, "Replace all", GhostAction::ReplaceAlike);
    }
    ui.add_space(8.0);
    overlap(ui, model);
}

/// Its corner. Enter places it there.
fn position(ui: &mut Ui, model: &mut Model, at: Point, corner: Point) {
    let typed = Point::new(coordinate(ui, "x", corner.x), coordinate(ui, "y", corner.y));
    let is_entered = was_entered(ui, "x") || was_entered(ui, "y");
    if typed != corner || is_entered {
        model.actions.trigger(GhostAction::Pin(Some(at + (typed - corner))));
    }
    if is_entered {
        model.actions.trigger(GhostAction::Place);
    }
}

fn blends(ui: &mut Ui, model: &mut Model) {
    for (blend, name, meaning) in Blend::ALL {
        model.menu_item(ui, name, GhostAction::SetBlend(blend), model.ghost.blend == blend);
        note(ui, format!("   {meaning}"));
    }
}

fn overlap(ui: &mut Ui, model: &Model) {
    let (clashes, matches) = (model.clashes.cells.population(), model.clashes.matches.population());
    let (theme, more) = (model.settings.theme(), if model.clashes.is_whole { "" } else { "+" });
    let (words, ink, meaning) = if clashes > 0 {
        let meaning = format!("{} of the grid would be covered or cleared.", counted(clashes, "cell"));
        (format!("{}{more} clash", compact(clashes, 4)), theme.death, meaning)
    } else if model.ghost.snapped().is_some_and(|snap| snap.joins_lane) {
        (
            "joins a lane".into(),
            theme.fitting(),
            "What comes out is in line with a ship that is on the grid.".into(),
        )
    } else if matches > 0 {
        let meaning = format!("{} of the grid are whole objects that it has too.", counted(matches, "cell"));
        (format!("{}{more} match", compact(matches, 4)), theme.fitting(), meaning)
    } else {
        return;
    };
    explain(ui.add(egui::Label::new(RichText::new(words).size(12.5).color(colour(ink))).extend()), meaning);
}

/// What to do next, in a line.
pub(super) fn advice(model: &Model) -> String {
    let ghost = &model.ghost;
    match ghost.snapper().filter(|_| !ghost.is_free) {
        _ if ghost.is_pinned() && !model.is_by_touch() => {
            "Enter or a click on it places it. A click elsewhere frees it, and Escape cancels.".into()
        }
        Some(_) if ghost.snapped().is_some() && !model.is_by_touch() => {
            "Click to place it, or Shift-click to keep one in hand.  X mirrors it.".into()
        }
        Some(snapper) if snapper.lanes().next().is_some() => {
            format!("Bring it near a {}'s path, and it will snap to it.", snapper.input())
        }
        _ if model.is_by_touch() => "Drag it into place.".into(),
        _ => "Click to place, or Shift-click for several.  < > rotate,  X Y flip,  arrows nudge.".into(),
    }
}

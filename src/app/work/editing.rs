//! Editing and selecting in the sheet that is shown.

use bevy::prelude::*;

use crate::app::notices::{Notice, Notices};
use crate::app::settings::Settings;
use crate::app::simulation::Sheets;
use crate::app::tools::{Pen, Tool};
use crate::app::view::{Ghost, GhostAction, View};
use crate::editor::sheet::{Choice, Edit, EditError, Gesture, Notes, Request};
use crate::model::pattern::Point;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_edit_action);
}

#[derive(Event, Clone, Debug, PartialEq)]
pub(crate) enum EditAction {
    /// While a ghost is held, turning and advancing apply to the ghost instead.
    Apply(Edit),
    Undo,
    Redo,
    FillRandomly,
    /// Fills the selection with the pen's state.
    FillSelection,
    InvertSelection,
    SelectAll,
    Select(Choice),
    /// Changes to another rule in which the selection or the pattern does the same.
    AnotherRule,
    /// Gives the present cells this generation.
    Renumber(u128),
    Annotate(Notes, Gesture),
    /// Turns LifeViewer's commands in the notes on or off.
    SwitchViewerScript(bool),
    /// An arrow key. It nudges the ghost or the selection if there is one, and otherwise pans.
    Arrow(Point),
}

fn handle_edit_action(
    action: On<EditAction>,
    (mut sheets, mut tool, mut settings): (ResMut<Sheets>, ResMut<Tool>, ResMut<Settings>),
    (ghost, pen, mut view): (Res<Ghost>, Res<Pen>, ResMut<View>),
    (mut notices, mut commands): (ResMut<Notices>, Commands),
) {
    let state = pen.state_under(&sheets.sheet().moment().rule);
    let has_selection = sheets.sheet().will_have_selection();
    match *action {
        EditAction::Apply(Edit::Turn(turn)) if ghost.is_held() => commands.trigger(GhostAction::Turn(turn)),
        EditAction::Apply(Edit::AdvanceSelection(generations)) if ghost.is_held() => {
            commands.trigger(GhostAction::Advance(generations))
        }
        EditAction::Apply(ref edit) => sheets.ask(Request::edit(edit.clone())),
        EditAction::Undo => sheets.ask(Request::Undo),
        EditAction::Redo => sheets.ask(Request::Redo),
        EditAction::FillRandomly => {
            if settings.fresh_seed {
                settings.soup.seed = fastrand::u64(1..1_000_000);
            }
            sheets.ask(Request::edit(Edit::Fill(settings.soup, settings.soup_side)));
        }
        EditAction::FillSelection => sheets.ask(Request::edit(Edit::FillSelection(state))),
        EditAction::InvertSelection => sheets.ask(Request::edit(Edit::InvertSelection(state))),
        EditAction::SelectAll => {
            if !tool.selects() {
                *tool = Tool::Select;
            }
            sheets.ask(Request::Select(Choice::Everything));
        }
        EditAction::Select(Choice::Shrunk) if !has_selection => {
            notices.add(Notice::Refused(EditError::NothingSelected));
        }
        EditAction::Select(ref choice) => sheets.ask(Request::Select(choice.clone())),
        EditAction::AnotherRule => sheets.ask(Request::edit(Edit::AnotherRule(fastrand::u64(..)))),
        EditAction::Renumber(generation) => sheets.ask(Request::Renumber(generation)),
        EditAction::Annotate(ref notes, gesture) => sheets.ask(Request::Annotate(notes.clone(), gesture)),
        EditAction::SwitchViewerScript(is_on) => sheets.ask(Request::SwitchViewerScript(is_on)),
        EditAction::Arrow(way) if ghost.is_held() => commands.trigger(GhostAction::Nudge(way)),
        EditAction::Arrow(way) if has_selection => sheets.ask(Request::edit(Edit::Nudge(way))),
        EditAction::Arrow(way) => view.stride(Point::new(way.x.signum(), way.y.signum())),
    }
}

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
        EditAction::Apply(Edit::AdvanceSelection) if ghost.is_held() => {
            commands.trigger(GhostAction::Advance)
        }
        EditAction::Apply(ref edit) => sheets.ask(Request::edit(edit.clone())),
        EditAction::Undo => {
            // A notice that the last change dropped some cells would now be false.
            notices.retain(|notice| !matches!(notice, Notice::Dropped(_) | Notice::Clipped(_)));
            sheets.ask(Request::Undo);
        }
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
            *tool = Tool::Select;
            sheets.ask(Request::Select(Choice::Everything));
        }
        EditAction::Select(Choice::Shrunk) if !has_selection => {
            notices.add(Notice::Refused(EditError::NothingSelected));
        }
        EditAction::Select(choice) => sheets.ask(Request::Select(choice)),
        EditAction::Annotate(ref notes, gesture) => sheets.ask(Request::Annotate(notes.clone(), gesture)),
        EditAction::SwitchViewerScript(is_on) => sheets.ask(Request::SwitchViewerScript(is_on)),
        EditAction::Arrow(way) if ghost.is_held() => commands.trigger(GhostAction::Nudge(way)),
        EditAction::Arrow(way) if has_selection => sheets.ask(Request::edit(Edit::Nudge(way))),
        EditAction::Arrow(way) => view.stride(way),
    }
}

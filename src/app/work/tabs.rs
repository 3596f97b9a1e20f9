//! Actions on tabs and on earlier work, and the window's title.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use crate::app::Stage;
use crate::app::notices::{Notice, Notices};
use crate::app::panel_state::{Modal, PanelAction};
use crate::app::simulation::Sheets;
use crate::app::tools::Tool;
use crate::editor::Answer;
use crate::editor::storage::WorkspaceId;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_tab_action).add_systems(Update, show_title.in_set(Stage::Draw));
}

#[derive(Event, Clone, Debug, PartialEq)]
pub(crate) enum TabAction {
    New,
    Close,
    CloseAt(usize),
    /// Reopens the tab that was closed last.
    Reopen,
    Duplicate,
    Show(usize),
    ShowLast,
    /// Shows the tab this many places along, wrapping round at the ends.
    Cycle(isize),
    /// Moves the tab that is shown this many places along.
    Move(isize),
    ShowEarlierWork,
    PreviewWork(WorkspaceId),
    ReopenWork(WorkspaceId),
    DeleteWork(WorkspaceId),
    /// Tries again to load the tab that is shown.
    LoadAgain,
    /// Loads whatever can be read of it, as a copy.
    LoadCopy,
    /// Answers the question that is being asked, such as whether to overwrite a file.
    Answer(Answer),
}

fn handle_tab_action(
    action: On<TabAction>,
    mut sheets: ResMut<Sheets>,
    (mut tool, mut notices): (ResMut<Tool>, ResMut<Notices>),
    mut commands: Commands,
) {
    let (shown, count) = (sheets.position(), sheets.all().len());
    // Whoever goes to another tab has seen why a file didn't open.
    notices.retain(|notice| !matches!(notice, Notice::Unreadable(..)));
    match *action {
        TabAction::New => {
            sheets.add_blank();
            // An empty grid is for drawing on.
            *tool = Tool::Draw;
        }
        TabAction::Close => sheets.close(shown),
        TabAction::CloseAt(position) => sheets.close(position),
        TabAction::Reopen => sheets.reopen_latest(),
        TabAction::Duplicate => sheets.duplicate(),
        TabAction::Show(position) => sheets.show(position),
        TabAction::ShowLast => sheets.show(count - 1),
        TabAction::Cycle(places) => {
            sheets.show((shown as isize + places).rem_euclid(count as isize) as usize)
        }
        TabAction::Move(places) => sheets.move_to(shown.saturating_add_signed(places)),
        TabAction::ShowEarlierWork => {
            sheets.list_earlier_work();
            commands.trigger(PanelAction::ShowModal(Modal::EarlierWork));
        }
        TabAction::PreviewWork(ref id) => sheets.choose_preview(id),
        TabAction::ReopenWork(ref id) => sheets.reopen(id),
        TabAction::DeleteWork(ref id) => sheets.delete(id),
        TabAction::LoadAgain => sheets.load_again(false),
        TabAction::LoadCopy => sheets.load_again(true),
        TabAction::Answer(answer) => sheets.answer(answer),
    }
}

fn show_title(sheets: Res<Sheets>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    let tab = sheets.shown();
    let title = format!("{}{} – Vivify", tab.title(), if tab.is_unsaved() { " •" } else { "" });
    if window.title != title {
        window.title = title;
    }
}

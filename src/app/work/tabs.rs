//! Actions on tabs and on earlier work, and the window's title.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use crate::app::Stage;
use crate::app::action::{Action, Tool};
use crate::app::simulation::Sheets;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(manage_tabs).add_systems(Update, show_title.in_set(Stage::Draw));
}

fn manage_tabs(action: On<Action>, mut sheets: ResMut<Sheets>, mut tool: ResMut<Tool>) {
    let (shown, count) = (sheets.position(), sheets.all().len());
    match *action {
        Action::NewTab => {
            sheets.add_blank();
            // An empty grid is for drawing on.
            *tool = Tool::Draw;
        }
        Action::CloseTab => sheets.close(shown),
        Action::CloseTabAt(position) => sheets.close(position),
        Action::ReopenTab => sheets.reopen_latest(),
        Action::DuplicateTab => sheets.duplicate(),
        Action::ShowTab(position) => sheets.show(position),
        Action::ShowLastTab => sheets.show(count - 1),
        Action::CycleTabs(places) => {
            sheets.show((shown as isize + places).rem_euclid(count as isize) as usize)
        }
        Action::MoveTab(places) => sheets.move_to(shown.saturating_add_signed(places)),
        Action::ShowEarlierWork => sheets.list_earlier_work(),
        Action::PreviewWork(ref id) => sheets.choose_preview(id),
        Action::ReopenWork(ref id) => sheets.reopen(id),
        Action::DeleteWork(ref id) => sheets.delete(id),
        Action::Answer(answer) => sheets.answer(answer),
        _ => {}
    }
}

fn show_title(sheets: Res<Sheets>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    let sheet = sheets.sheet();
    let title = format!("{}{} – Vivify", sheet.title(), if sheet.is_unsaved() { " •" } else { "" });
    if window.title != title {
        window.title = title;
    }
}

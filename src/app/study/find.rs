//! Starting and stopping the search for a pattern. The editor runs it, and gives each find a tab.

use bevy::prelude::*;

use super::presenting::Presenting;
use crate::analysis::find::MARKED_DEAD;
use crate::app::notices::{Notice, Notices};
use crate::app::panel_state::{Page, PanelAction};
use crate::app::settings::Settings;
use crate::app::simulation::Sheets;
use crate::app::tools::{Tool, ToolAction};
use crate::editor::sheet::{Edit, Request};
use crate::editor::{FindForm, Sought};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<NextFind>().add_observer(handle_find_action);
}

#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub(crate) enum FindAction {
    /// Finds a parent of the selection, or of the whole pattern.
    Parent,
    /// Starts the search that the Find page describes.
    Start,
    Stop,
    /// Goes on from where it was stopped, or to the next solution.
    GoOn,
    /// Shows the find at this position.
    Show(usize),
    /// Opens the example of this row of the tally.
    OpenCollision(usize),
    /// Sets the pen to draw cells that are so constrained.
    Draw(Constraint),
}

/// What a drawing says of a cell in the pattern that is sought.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Constraint {
    Alive,
    Dead,
    Free,
}

impl Constraint {
    /// The state that it is drawn in.
    pub(crate) fn state(self) -> u8 {
        match self {
            Self::Alive => 1,
            Self::Dead => MARKED_DEAD,
            Self::Free => 0,
        }
    }
}

/// What the next search will be.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct NextFind(FindForm);

/// Whether the Find page is in sight, and so tells of the search itself.
pub(crate) fn shows_find_page(
    page: Page,
    settings: &Settings,
    presenting: &Presenting,
    sheets: &Sheets,
) -> bool {
    page == Page::Find && settings.side_panel && !presenting.is_on && sheets.shown().lesson().is_none()
}

fn handle_find_action(
    action: On<FindAction>,
    (mut sheets, mut next, mut notices): (ResMut<Sheets>, ResMut<NextFind>, ResMut<Notices>),
    mut commands: Commands,
) {
    notices.retain(|notice| !matches!(notice, Notice::NotFound(_) | Notice::FoundElsewhere));
    match *action {
        FindAction::Parent => {
            if next.sought != Sought::Parent {
                next.0 = FindForm::new(Sought::Parent);
            }
            commands.trigger(PanelAction::ShowPage(Page::Find));
            sheets.find(next.clone());
        }
        FindAction::Start => sheets.find(next.clone()),
        FindAction::Stop => sheets.stop_finding(),
        FindAction::GoOn => sheets.go_on_finding(),
        FindAction::Show(position) => sheets.show_find(position),
        FindAction::OpenCollision(row) => sheets.open_collision(row),
        FindAction::Draw(constraint) => {
            // Only a History rule has a state for a cell that must be dead.
            if constraint != Constraint::Alive && sheets.sheet().moment().rule.marks().is_none() {
                sheets.ask(Request::edit(Edit::ToggleHistory));
            }
            commands.trigger(ToolAction::Use(Tool::Draw));
            commands.trigger(ToolAction::DrawState(constraint.state()));
        }
    }
}

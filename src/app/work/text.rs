//! Putting typed text on the grid as live cells.

use bevy::prelude::*;

use crate::app::settings::Settings;
use crate::app::simulation::Sheets;
use crate::app::view::{PickUp, View, follow_shown_tab};
use crate::editor::sheet::{Gesture, Move, Request};
use crate::formats::{Document, Loaded};
use crate::model::pattern::Pattern;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_text_action);
}

/// Each has the text's cells.
#[derive(Event, Clone, Debug, PartialEq)]
pub(crate) enum TextAction {
    /// On this grid if it is empty, and otherwise in a new tab.
    OnEmptyGrid(Pattern),
    /// Makes them the ghost.
    PickUp(Pattern),
}

fn handle_text_action(
    action: On<TextAction>,
    (mut sheets, mut settings): (ResMut<Sheets>, ResMut<Settings>),
    mut commands: Commands,
) {
    settings.hint = false;
    match action.event() {
        TextAction::OnEmptyGrid(cells) => {
            if !sheets.sheet().moment().pattern.is_empty() || !sheets.sheet().is_idle() {
                sheets.add_blank();
            }
            let middle = cells.bounds().map(|area| area.centre()).unwrap_or_default();
            let cells = cells.cells().map(|cell| cell - middle).collect();
            sheets.ask(Request::Move(Move::Stop));
            sheets.ask(Request::Paint { cells, state: 1, gesture: Gesture::fresh() });
            commands.run_system_cached(follow_shown_tab);
            commands.run_system_cached(|sheets: Res<Sheets>, mut view: ResMut<View>| {
                view.fit_grid(sheets.sheet().moment())
            });
        }
        TextAction::PickUp(cells) => {
            let document = Document {
                pattern: cells.clone(),
                rule: sheets.sheet().moment().rule,
                ..Document::default()
            };
            commands.trigger(PickUp::new(Loaded::whole(document), Vec::new()));
        }
    }
}

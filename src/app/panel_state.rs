//! What the panels have open: a page of the side panel, a modal box, a menu or a text field.
//!
//! This is apart from the code that draws them, so that any plugin can show its own page, and the keys can tell
//! whether they are wanted elsewhere.

use bevy::prelude::*;

use super::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Focus>().init_resource::<Page>().add_observer(handle_panel_action);
}

#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub(super) enum PanelAction {
    ToggleSidePanel,
    /// Opens the side panel on this page.
    ShowPage(Page),
    ToggleHelp,
    ShowModal(Modal),
}

/// The page that the side panel shows.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Page {
    #[default]
    Patterns,
    Rule,
    Study,
    Find,
    Soups,
    Lens,
}

/// What may take the keyboard from the grid. The panels keep it up to date.
#[derive(Resource, Default)]
pub(super) struct Focus {
    pub(super) modal: Option<Modal>,
    pub(super) is_dialog_open: bool,
    /// Whether a box is up for a script, or about one.
    pub(super) is_script_asking: bool,
    pub(super) is_typing: bool,
    pub(super) is_menu_open: bool,
    /// Whether some of the panels' own text is selected, and so is what Copy means.
    pub(super) has_selected_text: bool,
}

/// A box over everything else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Modal {
    Help,
    EarlierWork,
    Versions,
    Notes,
    Places,
    Sharing,
    Label,
    Text,
    Generation,
    Letters,
    Manual,
    ScriptKeys,
}

fn handle_panel_action(
    action: On<PanelAction>,
    mut focus: ResMut<Focus>,
    mut shown_page: ResMut<Page>,
    mut settings: ResMut<Settings>,
) {
    match *action {
        PanelAction::ToggleSidePanel => settings.side_panel = !settings.side_panel,
        PanelAction::ShowPage(page) => {
            *shown_page = page;
            settings.side_panel = true;
        }
        PanelAction::ToggleHelp if focus.modal.is_some() => focus.modal = None,
        PanelAction::ToggleHelp => focus.modal = Some(Modal::Help),
        PanelAction::ShowModal(modal) => focus.modal = Some(modal),
    }
}

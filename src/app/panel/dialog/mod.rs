//! Asking which file to open or write.

#[cfg(not(target_family = "wasm"))]
mod chooser;
#[cfg(target_family = "wasm")]
mod download;
#[cfg(not(target_family = "wasm"))]
mod preview;
mod request;

use bevy::prelude::*;
use bevy_egui::egui::Key;
use bevy_egui::{EguiContext, PrimaryEguiContext};
#[cfg(not(target_family = "wasm"))]
use chooser::Chooser;
#[cfg(target_family = "wasm")]
use download::Chooser;
use request::{FileChoice, FileRequest, PreviewSources};

use crate::app::action::Action;
use crate::app::panel_state::Focus;
use crate::app::settings::Settings;
use crate::app::setup::Setup;
use crate::app::simulation::Sheets;
use crate::app::work::{ChooseFile, FileAction, FileUse, ScriptAction, Scripts, TabAction};
use crate::editor::TabId;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<CurrentDialog>().add_observer(open_dialog);
}

#[derive(Resource, Default)]
pub(super) struct CurrentDialog(Option<OpenDialog>);

struct OpenDialog {
    chooser: Chooser,
    request: FileRequest,
    /// The tab that it was opened for. Another may arrive in front meanwhile.
    tab: TabId,
}

fn open_dialog(
    action: On<ChooseFile>,
    (mut open, mut focus): (ResMut<CurrentDialog>, ResMut<Focus>),
    (sheets, settings, scripts): (Res<Sheets>, Res<Settings>, Res<Scripts>),
) {
    let ChooseFile(purpose) = *action;
    let request = FileRequest::new(purpose, sheets.sheet(), &settings).worded_by(scripts.dialog.as_ref());
    let tab = sheets.shown().id();
    open.0 = Chooser::new(&request).map(|chooser| OpenDialog { chooser, request, tab });
    focus.is_dialog_open = open.0.is_some();
}

pub(super) fn draw(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    (mut open, mut focus, sheets): (ResMut<CurrentDialog>, ResMut<Focus>, Res<Sheets>),
    (setup, settings): (Res<Setup>, Res<Settings>),
    mut commands: Commands,
) {
    let Some(OpenDialog { chooser, request, tab }) = &mut open.0 else { return };
    let sources =
        PreviewSources { jobs: &setup.jobs, rule_folders: sheets.rule_folders(), theme: settings.theme() };
    let answer = chooser.draw(context.get_mut(), request, &sources);
    let position = if request.purpose.writes() { sheets.position_of(*tab) } else { Some(sheets.position()) };
    if let (Some(FileChoice::File(file)), Some(position)) = (&answer, position) {
        commands.trigger(Action::Tab(TabAction::Show(position)));
        commands.trigger(Action::File(FileAction::Use(request.purpose, request.completed(file))));
    }
    // The chooser itself would take the first Escape only to leave a text field.
    let is_escaped = context.get_mut().input(|input| input.key_pressed(Key::Escape));
    if is_escaped || position.is_none() || answer.is_some() {
        let is_chosen = matches!(answer, Some(FileChoice::File(_))) && position.is_some();
        if matches!(request.purpose, FileUse::ForScript(_)) && !is_chosen {
            commands.trigger(Action::Script(ScriptAction::Answer(None)));
        }
        (open.0, focus.is_dialog_open) = (None, false);
    }
}

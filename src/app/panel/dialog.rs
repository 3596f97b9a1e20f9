//! The file dialog.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Key};
use bevy_egui::{EguiContext, PrimaryEguiContext};
use egui_file_dialog::{DialogState, FileDialog};

use super::Panels;
use crate::app::action::Action;
use crate::app::files::{Errand, UseFile};
use crate::app::history::Details;
use crate::app::settings::Settings;
use crate::formats::Format;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Dialog>().add_observer(open_dialog);
}

/// The open dialog, what it is for, and the extension for a name that is typed without one.
#[derive(Resource, Default)]
pub(super) struct Dialog(Option<(FileDialog, Errand, &'static str)>);

fn open_dialog(
    action: On<Action>,
    mut open: ResMut<Dialog>,
    mut panels: ResMut<Panels>,
    details: Res<Details>,
    settings: Res<Settings>,
) {
    let (errand, title, extension) = match *action {
        Action::Open => (Errand::Open, "Open a pattern", ""),
        Action::SaveAs => {
            (Errand::Save, "Save as .rle, .mc, .cells, .lif, .csv or .ron", Format::Rle.extensions()[0])
        }
        Action::Export(kind) => (Errand::ExportPicture, "Export a picture", kind.extension()),
        Action::ExportPopulation => (Errand::ExportPopulation, "Export the population", "csv"),
        _ => return,
    };
    let last_folder = details
        .file
        .iter()
        .chain(&settings.recent_files)
        .filter_map(|file| file.parent())
        .find(|folder| folder.is_dir());
    let folder = last_folder.map_or_else(|| std::env::current_dir().unwrap_or_default(), Path::to_owned);
    let stem = details
        .file
        .as_ref()
        .and_then(|file| file.file_prefix())
        .map_or_else(|| details.title(), |stem| stem.to_string_lossy().into());
    let name = format!(
        "{}.{extension}",
        stem.to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("-")
    );

    let mut dialog =
        FileDialog::new().title(title).initial_directory(folder).default_file_name(&name).show_devices(false);
    dialog = dialog
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
        .default_size([600.0, 340.0])
        .show_pinned_folders(false);
    if errand == Errand::Open {
        dialog.pick_file()
    } else {
        dialog.save_file()
    }
    (open.0, panels.is_dialog_open) = (Some((dialog, errand, extension)), true);
}

pub(super) fn draw(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    mut open: ResMut<Dialog>,
    mut panels: ResMut<Panels>,
    mut commands: Commands,
) {
    let Some((dialog, errand, extension)) = &mut open.0 else { return };
    dialog.update(context.get_mut());
    if let Some(file) = dialog.take_picked() {
        // The dialog has asked before overwriting the name as typed, but not this longer one.
        let completed = Some(file.with_extension(*extension))
            .filter(|longer: &PathBuf| file.extension().is_none() && !longer.exists());
        commands.trigger(UseFile(*errand, completed.unwrap_or(file)));
    }
    // The dialog itself would take the first Escape only to leave a text field.
    let is_escaped = context.get_mut().input(|input| input.key_pressed(Key::Escape));
    if is_escaped || *dialog.state() != DialogState::Open {
        (open.0, panels.is_dialog_open) = (None, false);
    }
}

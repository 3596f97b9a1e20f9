//! The file dialog.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Key};
use bevy_egui::{EguiContext, PrimaryEguiContext};
use egui_file_dialog::{DialogState, FileDialog};

use crate::app::action::{Action, FileUse};
use crate::app::input::Focus;
use crate::app::settings::Settings;
use crate::app::simulation::Sheets;
use crate::formats::Format;
use crate::sheet::Sheet;
use crate::storage::Id;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Dialog>().add_observer(open_dialog);
}

#[derive(Resource, Default)]
pub(super) struct Dialog(Option<Open>);

struct Open {
    dialog: FileDialog,
    purpose: FileUse,
    /// For a name that is typed without one. It is empty when a file is to be opened.
    extension: &'static str,
    /// The tab that it was opened for. Another may arrive in front meanwhile.
    tab: Id,
}

fn open_dialog(
    action: On<Action>,
    (mut open, mut focus): (ResMut<Dialog>, ResMut<Focus>),
    (sheets, settings): (Res<Sheets>, Res<Settings>),
) {
    let Action::ChooseFile(purpose) = *action else { return };
    let sheet = sheets.sheet();
    // RLE holds everything, but would take for ever over a pattern that needed a tree.
    let is_tree = sheet.file().is_some_and(|file| file.format == Some(Format::Macrocell));
    let usual = if is_tree { Format::Macrocell } else { Format::Rle }.extensions()[0];
    let (title, extension) = match purpose {
        FileUse::Open => ("Open a pattern, a zip file or a rule", ""),
        FileUse::SaveAs | FileUse::SaveCopy => {
            ("Save as .rle, .mc, .cells, .lif, .csv, .matrix or .ron", usual)
        }
        FileUse::ExportPicture(kind) => ("Export a picture", kind.extension()),
        FileUse::ExportLens(kind) => ("Export a picture of the lens", kind.extension()),
        FileUse::AddFolder => ("Add a folder of patterns", ""),
        FileUse::AddZip => ("Add a zip file of patterns", ""),
        FileUse::ExportTally => ("Save the tally", "json"),
        FileUse::OpenLesson => ("Open a lesson", ""),
        FileUse::OpenRule => ("Run this pattern by a rule file", ""),
        FileUse::ExportPopulation => ("Export the population", "csv"),
    };
    let files = sheet.file().map(|file| &file.path).into_iter().chain(&settings.recent_files);
    let last_folder = files.filter_map(|file| file.parent()).find(|folder| folder.is_dir());
    let folder = last_folder.map_or_else(|| std::env::current_dir().unwrap_or_default(), Path::to_owned);
    let name = match purpose {
        FileUse::ExportTally => format!("tally.{extension}"),
        FileUse::SaveCopy => format!("{}-copy.{extension}", stem(sheet)),
        _ => format!("{}.{extension}", stem(sheet)),
    };

    let mut dialog =
        FileDialog::new().title(title).initial_directory(folder).default_file_name(&name).show_devices(false);
    dialog = dialog
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
        .default_size([600.0, 340.0])
        .show_pinned_folders(false);
    match purpose {
        FileUse::AddFolder => dialog.pick_directory(),
        _ if extension.is_empty() => dialog.pick_file(),
        _ => dialog.save_file(),
    }
    (open.0, focus.is_dialog_open) =
        (Some(Open { dialog, purpose, extension, tab: sheets.shown().id().clone() }), true);
}

fn stem(sheet: &Sheet) -> String {
    let name = sheet.file().and_then(|file| file.path.file_prefix());
    let name = name.map_or_else(|| sheet.title(), |stem| stem.to_string_lossy().into()).to_lowercase();
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

pub(super) fn draw(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    (mut open, mut focus, sheets): (ResMut<Dialog>, ResMut<Focus>, Res<Sheets>),
    mut commands: Commands,
) {
    let Some(Open { dialog, purpose, extension, tab }) = &mut open.0 else { return };
    dialog.update(context.get_mut());
    let position = if extension.is_empty() { Some(sheets.position()) } else { sheets.position_of(tab) };
    if let (Some(file), Some(position)) = (dialog.take_picked(), position) {
        // The dialog has asked before overwriting the name as typed, but not this longer one.
        let completed = Some(file.with_extension(*extension))
            .filter(|longer: &PathBuf| file.extension().is_none() && !longer.exists());
        commands.trigger(Action::ShowTab(position));
        commands.trigger(Action::UseFile(*purpose, completed.unwrap_or(file)));
    }
    // The dialog itself would take the first Escape only to leave a text field.
    let is_escaped = context.get_mut().input(|input| input.key_pressed(Key::Escape));
    if is_escaped || position.is_none() || *dialog.state() != DialogState::Open {
        (open.0, focus.is_dialog_open) = (None, false);
    }
}

//! Choosing a file on a desktop.

use std::path::PathBuf;

use bevy_egui::egui::{Align2, Color32, Context, Style};
use egui_file_dialog::{DialogState, FileDialog, FileDialogLabels};

use super::preview::FilePreview;
use super::request::{FileChoice, FileRequest, PreviewSources};
use crate::app::work::FileUse;
use crate::script::PathKind;

/// In a narrower window there is no room for a preview.
const WIDE_ENOUGH: f32 = 820.0;

pub(super) struct Chooser {
    dialog: FileDialog,
    preview: FilePreview,
}

impl Chooser {
    pub(super) fn new(request: &FileRequest) -> Option<Self> {
        let folder = request.folder.clone().unwrap_or_else(current_folder);
        let mut dialog = FileDialog::new()
            .title(&request.title)
            .initial_directory(folder)
            .default_file_name(&request.name)
            // Windows has no other way to another drive.
            .show_devices(!cfg!(target_os = "linux"))
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
            .default_size([780.0, 420.0])
            .as_modal(true)
            .modal_overlay_color(Color32::from_black_alpha(100))
            .movable(false)
            .labels(plain_labels())
            .default_file_icon(" ")
            .show_back_button(false)
            .show_forward_button(false)
            .show_menu_button(false)
            // Its box is black in every theme.
            .show_search(false)
            .show_new_folder_button(request.purpose.writes())
            .show_all_files_filter(false)
            .show_pinned_folders(false);
        match request.purpose {
            FileUse::AddFolder | FileUse::ForScript(PathKind::Folder) => dialog.pick_directory(),
            purpose if purpose.writes() => dialog.save_file(),
            _ => dialog.pick_file(),
        }
        dialog.set_right_panel_width(FilePreview::WIDTH);
        Some(Self { dialog, preview: FilePreview::default() })
    }

    pub(super) fn draw(
        &mut self,
        context: &Context,
        request: &FileRequest,
        sources: &PreviewSources,
    ) -> Option<FileChoice> {
        let Self { dialog, preview } = self;
        let usual_style = context.global_style();
        context.global_style_mut(match_other_dialogs);
        if request.purpose == FileUse::Open && context.viewport_rect().width() >= WIDE_ENOUGH {
            dialog.update_with_right_panel_ui(context, &mut |ui, dialog| {
                let file = dialog.selected_entry().filter(|entry| entry.is_file());
                preview.draw(ui, file.map(|entry| entry.as_path()), sources);
            });
        } else {
            dialog.update(context);
        }
        context.set_global_style(usual_style);
        let picked = dialog.take_picked().map(FileChoice::File);
        picked.or((*dialog.state() != DialogState::Open).then_some(FileChoice::Cancelled))
    }
}

fn match_other_dialogs(style: &mut Style) {
    let visuals = &mut style.visuals;
    // The title bar.
    visuals.widgets.open.weak_bg_fill = visuals.window_fill;
    // The chosen file's name is written in this colour too.
    visuals.selection.bg_fill = visuals.hyperlink_color;
    visuals.selection.stroke.color = visuals.extreme_bg_color;
}

/// Without the little pictures, which no other button has.
fn plain_labels() -> FileDialogLabels {
    FileDialogLabels {
        home_dir: "Home".into(),
        desktop_dir: "Desktop".into(),
        documents_dir: "Documents".into(),
        downloads_dir: "Downloads".into(),
        audio_dir: "Music".into(),
        pictures_dir: "Pictures".into(),
        videos_dir: "Videos".into(),
        selected_directory: "Folder".into(),
        selected_file: "File".into(),
        file_name: "Name".into(),
        open_button: "Open".into(),
        save_button: "Save".into(),
        cancel_button: "Cancel".into(),
        ..FileDialogLabels::default()
    }
}

fn current_folder() -> PathBuf {
    std::env::current_dir().unwrap_or_else(|error| {
        log::warn!("the current folder isn't known: {error}");
        PathBuf::new()
    })
}

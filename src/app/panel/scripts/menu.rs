//! The Scripts menu.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Ui};

use crate::app::action::Action;
use crate::app::panel::Model;
use crate::app::panel_state::{Modal, PanelAction};
use crate::app::work::{FileUse, ScriptAction};
use crate::script::{Language, gollys_scripts_folder, user_scripts_folder};
use crate::support::platform::files;
use crate::support::text::excerpt;

/// Folders that hold modules for scripts, and no scripts.
const LIBRARIES: [&str; 5] = ["gplus", "oplus", "glife", "sounds", "__pycache__"];

pub(in crate::app::panel) fn draw(ui: &mut Ui, model: &mut Model) {
    let is_free = model.scripts.running.is_none();
    ui.add_enabled_ui(is_free, |ui| {
        model.menu_items(ui, &[Action::ChooseFile(FileUse::RunScript)]);
        model.menu_item(ui, "Run the clipboard", ScriptAction::RunClipboard, false);
        ui.add_enabled_ui(!model.settings.recent_scripts.is_empty(), |ui| {
            ui.menu_button("Run recent", |ui| {
                for script in model.settings.recent_scripts.clone() {
                    item(ui, model, script);
                }
            });
        });
        if let Some(golly) = gollys_scripts_folder() {
            ui.menu_button("Golly's scripts", |ui| folder(ui, model, &golly));
        }
    });
    if !is_free {
        model.menu_item(ui, "Stop the script", Action::Escape, false);
    }
    ui.separator();
    model.menu_switch(ui, ScriptAction::ToggleConsole, model.scripts.console.is_open);
    model.menu_item(ui, "Give a script a key…", PanelAction::ShowModal(Modal::ScriptKeys), false);
    // A page's files are all in one folder, which has no name.
    let own = user_scripts_folder().unwrap_or_default();
    if !scripts_in(&own).is_empty() || !folders_in(&own).is_empty() {
        ui.separator();
        ui.add_enabled_ui(is_free, |ui| folder(ui, model, &own));
    } else if own.is_absolute() {
        ui.separator();
        let advice =
            ui.add(egui::Button::new(egui::RichText::new("Your own scripts will be listed here").weak()));
        if advice.on_hover_text(format!("Put them in {}\nClick to copy that.", own.display())).clicked() {
            if let Err(error) = std::fs::create_dir_all(&own) {
                log::warn!("{} couldn't be made: {error}", own.display());
            }
            ui.ctx().copy_text(own.display().to_string());
        }
    }
}

pub(super) fn name_of(path: &Path) -> String {
    excerpt(&path.file_name().unwrap_or_default().to_string_lossy())
}

pub(super) fn scripts_in(folder: &Path) -> Vec<PathBuf> {
    sorted(files::in_folder(folder).filter(|path| Language::of_path(path).is_some()))
}

fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let is_listed = |path: &PathBuf| {
        path.is_dir() && !name_of(path).starts_with('.') && !LIBRARIES.contains(&&*name_of(path))
    };
    sorted(
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_listed),
    )
}

fn sorted(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut paths: Vec<_> = paths.collect();
    paths.sort_by_cached_key(|path| path.to_string_lossy().to_lowercase());
    paths
}

fn folder(ui: &mut Ui, model: &mut Model, path: &Path) {
    for inner in folders_in(path) {
        ui.menu_button(name_of(&inner), |ui| {
            ui.set_max_height(ui.ctx().viewport_rect().height() - 80.0);
            egui::ScrollArea::vertical().show(ui, |ui| folder(ui, model, &inner));
        });
    }
    for script in scripts_in(path) {
        item(ui, model, script);
    }
}

fn item(ui: &mut Ui, model: &mut Model, script: PathBuf) {
    let button = egui::Button::new(name_of(&script)).wrap_mode(egui::TextWrapMode::Extend);
    let button = button.shortcut_text(model.settings.key_of_script(&script).unwrap_or_default());
    if ui.add(button).on_hover_text(script.display().to_string()).clicked() {
        model.actions.trigger(ScriptAction::Run(script));
        ui.close();
    }
}

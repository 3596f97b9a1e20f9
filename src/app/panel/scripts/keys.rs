//! Giving keys to scripts.

use std::path::PathBuf;

use bevy_egui::egui::{self, Align, Context, Layout, Rect, Ui};

use super::menu::{name_of, scripts_in};
use crate::app::panel::Model;
use crate::app::panel::widgets::{key_cap, note};
use crate::app::panel_state::Modal;
use crate::script::user_scripts_folder;

pub(super) fn draw(context: &Context, window: Rect, model: &mut Model) {
    if model.focus.modal != Some(Modal::ScriptKeys) {
        model.scripts.key_wanted = None;
        return;
    }
    let mut scripts = scripts_in(&user_scripts_folder().unwrap_or_default());
    scripts.extend(model.settings.recent_scripts.iter().chain(model.settings.script_keys.values()).cloned());
    scripts.sort_by_cached_key(|script| (name_of(script).to_lowercase(), script.clone()));
    scripts.dedup();
    model.titled_modal(context, "Keys for scripts", 420.0, |ui, model| {
        egui::ScrollArea::vertical().max_height(window.height() - 180.0).show(ui, |ui| {
            for script in &scripts {
                ui.horizontal(|ui| row(ui, model, script.clone()));
            }
        });
        match &model.scripts.key_wanted {
            Some((_, Some(refusal))) => drop(ui.colored_label(ui.visuals().warn_fg_color, refusal)),
            _ if scripts.is_empty() => {
                note(ui, "The scripts in your folder, and those that you have run, will be listed here.")
            }
            _ => note(ui, "F6 to F10 are free, and so are most letters with Alt."),
        }
    });
}

fn row(ui: &mut Ui, model: &mut Model, script: PathBuf) {
    ui.label(name_of(&script)).on_hover_text(script.display().to_string());
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if model.scripts.key_wanted.as_ref().is_some_and(|wanted| wanted.0 == script) {
            if ui.selectable_label(true, "Press a key…").clicked() {
                model.scripts.key_wanted = None;
            }
        } else if let Some(key) = model.settings.key_of_script(&script).map(str::to_owned) {
            if ui.button("Remove").clicked() {
                model.settings.set_script_key(script, None);
            }
            key_cap(ui, &key);
        } else if ui.button("Give it a key").clicked() {
            model.scripts.key_wanted = Some((script, None));
        }
    });
}

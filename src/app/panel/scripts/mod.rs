//! The Scripts menu, the console, and the boxes that are shown for a script or about one.

mod console;
mod dialogs;
mod keys;
mod menu;

use bevy_egui::egui::{Context, Rect};
pub(super) use console::draw as console;
pub(super) use menu::draw as menu;

use super::Model;

/// What is being typed.
#[derive(Default)]
pub(super) struct Drafts {
    console: console::Draft,
    /// The answer to the script's question.
    answer: Option<String>,
}

pub(super) fn boxes(context: &Context, window: Rect, model: &mut Model) {
    keys::draw(context, window, model);
    dialogs::draw(context, window, model);
    model.focus.is_script_asking = model.scripts.is_asking();
}

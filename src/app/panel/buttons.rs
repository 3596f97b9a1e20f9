//! Buttons and menu items that trigger an action, and show its name and key from the key table.

use bevy_egui::egui::{self, Align, Align2, Context, Layout, Response, Ui, vec2};

use super::Model;
use super::icons::Icon;
use super::widgets::{Look, icon_button, key_cap, modal, modal_at_edge};
use crate::app::action::Action;
use crate::app::input::Binding;
use crate::app::work::EditAction;
use crate::editor::sheet::Edit;
use crate::model::pattern::Turn;

impl Model<'_, '_> {
    pub(super) fn bind(&mut self, response: Response, action: impl Into<Action>) {
        let action = action.into();
        let binding = Binding::of(&action);
        if response.clicked() {
            self.actions.trigger(action);
        }
        if let Some(binding) = binding {
            response.on_hover_ui(|ui| {
                ui.horizontal(|ui| {
                    ui.label(binding.label);
                    binding.keys().take(1).for_each(|key| key_cap(ui, &key));
                });
            });
        }
    }

    pub(super) fn button(&mut self, ui: &mut Ui, label: &str, action: impl Into<Action>) {
        self.bind(ui.button(label), action);
    }

    pub(super) fn tool_button(
        &mut self,
        ui: &mut Ui,
        icon: Icon,
        label: &str,
        look: Look,
        action: impl Into<Action>,
    ) {
        self.bind(icon_button(ui, icon, label, look), action);
    }

    /// For the selection, or the ghost while there is one.
    pub(super) fn turning_buttons(&mut self, ui: &mut Ui) {
        for (icon, turn) in [
            (Icon::Rotate, Turn::CLOCKWISE),
            (Icon::FlipAcross, Turn::FLIP_X),
            (Icon::FlipDown, Turn::FLIP_Y),
        ] {
            self.tool_button(ui, icon, "", Look::Quiet, EditAction::Apply(Edit::Turn(turn)));
        }
    }

    /// Draws the modal that is open, and closes it on Escape, on its cross, or on a click outside.
    pub(super) fn titled_modal(
        &mut self,
        context: &Context,
        title: &str,
        width: f32,
        contents: impl FnOnce(&mut Ui, &mut Self),
    ) {
        let shown = modal(context, title, width, |ui| {
            self.modal_title(ui, title);
            contents(ui, self);
        });
        if shown.should_close() {
            self.focus.modal = None;
        }
    }

    /// The same, placed so that the grid can still be seen.
    pub(super) fn side_modal(
        &mut self,
        context: &Context,
        title: &str,
        width: f32,
        contents: impl FnOnce(&mut Ui, &mut Self),
    ) {
        let place = if self.is_narrow() {
            (Align2::CENTER_BOTTOM, vec2(0.0, -6.0))
        } else {
            (Align2::RIGHT_TOP, vec2(-6.0, 72.0))
        };
        let shown = modal_at_edge(context, title, place, width, |ui| {
            self.modal_title(ui, title);
            contents(ui, self);
        });
        if shown.should_close() {
            self.focus.modal = None;
        }
    }

    fn modal_title(&mut self, ui: &mut Ui, title: &str) {
        ui.horizontal(|ui| {
            ui.heading(title);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if icon_button(ui, Icon::Close, "", Look::Quiet).clicked() {
                    self.focus.modal = None;
                }
            });
        });
    }

    pub(super) fn menu_item(&mut self, ui: &mut Ui, label: &str, action: impl Into<Action>, is_on: bool) {
        let action = action.into();
        let key = Binding::key_for(&action);
        if ui.add(egui::Button::new(label).shortcut_text(key).selected(is_on)).clicked() {
            self.actions.trigger(action);
            ui.close();
        }
    }

    pub(super) fn menu_switch(&mut self, ui: &mut Ui, action: impl Into<Action>, is_on: bool) {
        let action = action.into();
        self.menu_item(ui, Binding::of(&action).map_or("", |binding| binding.label), action, is_on);
    }

    pub(super) fn menu_items(&mut self, ui: &mut Ui, actions: &[Action]) {
        for action in actions.iter() {
            self.menu_switch(ui, action.clone(), false);
        }
    }
}

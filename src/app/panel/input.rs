//! Sharing the keyboard and the mouse between the panels and the grid.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy_egui::input::ModifierKeysState;
use bevy_egui::{EguiContext, EguiInput, EguiInputSet, EguiPreUpdateSet, PrimaryEguiContext, egui};

use super::Panels;
use crate::app::action::Action;
use crate::app::keys::Modifiers;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (
            keep_quick_chords.after(EguiInputSet::InitReading).before(EguiInputSet::ReadBevyMessages),
            (keep_tab_key, drop_repeated_modifiers)
                .after(EguiPreUpdateSet::ProcessInput)
                .before(EguiPreUpdateSet::BeginPass),
        ),
    );
}

/// The input that the panels keep for themselves.
#[derive(SystemParam)]
pub(in crate::app) struct Claims<'w, 's> {
    panels: Res<'w, Panels>,
    contexts: Query<'w, 's, &'static mut EguiContext, With<PrimaryEguiContext>>,
}

impl Claims<'_, '_> {
    /// Whether something floats over this point of the canvas. While a menu is open, a click only closes it.
    pub(in crate::app) fn cover(&mut self, screen: Vec2) -> bool {
        let Ok(mut context) = self.contexts.single_mut() else { return false };
        let context = context.get_mut();
        let layer = context.layer_id_at(egui::pos2(screen.x, screen.y) / context.pixels_per_point());
        self.panels.is_menu_open || layer.is_some_and(|layer| layer.order != egui::Order::Background)
    }

    /// Whether the key for this action is free to trigger it.
    pub(in crate::app) fn allow(&self, action: Action) -> bool {
        let Panels { is_help_open, is_dialog_open, is_typing, is_menu_open, .. } = *self.panels;
        match action {
            Action::Quit => true,
            _ if is_dialog_open => false,
            Action::Open | Action::OpenClipboard | Action::Save | Action::SaveAs => true,
            Action::ToggleHelp => !is_typing,
            _ => !(is_typing || is_help_open || is_menu_open),
        }
    }
}

/// bevy_egui goes by the modifiers as a frame leaves them, so it would take a quick Ctrl+O for a typed "o".
fn keep_quick_chords(
    mut events: MessageReader<WindowEvent>,
    mut held: Local<Modifiers>,
    mut state: ResMut<ModifierKeysState>,
) {
    let at_last_press = events.read().filter_map(|event| held.follow(event).map(|_| *held)).last();
    let Modifiers { command, shift, .. } = at_last_press.unwrap_or(*held);
    state.shift = shift;
    *if cfg!(target_os = "macos") { &mut state.win } else { &mut state.ctrl } = command;
}

/// Outside a text field Tab jumps ahead in time, so egui must not move the focus with it.
fn keep_tab_key(panels: Res<Panels>, mut input: Single<&mut EguiInput>) {
    if !panels.is_typing && !panels.is_dialog_open {
        let is_tab = |event: &egui::Event| matches!(event, egui::Event::Key { key: egui::Key::Tab, .. });
        input.events.retain(|event| !is_tab(event));
    }
}

/// bevy_egui reports the modifiers as changed in every frame, and egui answers any event by asking for
/// another frame. Between them they would never let the window sleep.
fn drop_repeated_modifiers(mut input: Single<&mut EguiInput>, mut last: Local<egui::Modifiers>) {
    input.events.retain(|event| match *event {
        egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *last, now) != now,
        _ => true,
    });
}

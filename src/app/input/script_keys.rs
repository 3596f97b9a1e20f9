//! The keys that the user has given to scripts.

use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::chord::{Chord, Modifiers};
use super::keys::Binding;
use super::panel_input::PanelInput;
use crate::app::action::Action;
use crate::app::settings::Settings;
use crate::app::simulation::Sheets;
use crate::app::work::{ScriptAction, Scripts};
use crate::support::platform::system;

/// Runs the key's script, or gives the key to the script that is waiting for one. Tells whether it did either.
pub(super) fn press_key(
    InRef(event): InRef<WindowEvent>,
    (held, panels, sheets): (Res<Modifiers>, PanelInput, Res<Sheets>),
    (mut scripts, mut settings, mut commands): (ResMut<Scripts>, ResMut<Settings>, Commands),
) -> bool {
    let Some(input) = Modifiers::default().follow(event).filter(|input| !input.repeat) else { return false };
    let Some(&chord) = Chord::meanings(input, *held, system()).first() else { return false };
    let binding = Binding::pressed(input, *held, system());
    if let Some((script, _)) = scripts.key_wanted.take() {
        match binding {
            Some(binding) if binding.action == Action::Escape => {}
            Some(binding) => {
                scripts.key_wanted =
                    Some((script, Some(format!("{chord} is taken, by “{}”.", binding.label))))
            }
            None if !chord.works_on(system()) => {
                scripts.key_wanted = Some((script, Some(format!("The system keeps {chord} for itself."))))
            }
            None => settings.set_script_key(script, Some(chord.to_string())),
        }
        return true;
    }
    let Some(script) = settings.script_keys.get(&chord.to_string()) else { return false };
    let action = Action::Script(ScriptAction::Run(script.clone()));
    let is_allowed = panels.allows(&action, &sheets);
    if is_allowed {
        commands.trigger(action);
    }
    is_allowed
}

//! Keys and clicks for a script that has asked for them, in Golly's words: `key a shift`, `kup a`, `click 3 -4 left none`
//! and `mup left`. The wheel and the middle button always stay with the view.

use bevy::input::keyboard::{self, KeyboardInput};
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::chord::{Chord, Key, Modifiers};
use super::keys::Binding;
use super::panel_input::PanelInput;
use super::picking::{self, Pointer};
use crate::app::action::Action;
use crate::app::simulation::Sheets;
use crate::app::tools::Tool;
use crate::app::view::View;
use crate::app::work::{ClipboardAction, EditAction, Scripts};
use crate::support::platform::system;

/// Golly calls both Delete and Backspace `delete`.
const NAMED_KEYS: [(Key, &str); 11] = [
    (Key::Enter, "return"),
    (Key::Space, "space"),
    (Key::Delete, "delete"),
    (Key::Backspace, "delete"),
    (Key::Tab, "tab"),
    (Key::Left, "left"),
    (Key::Right, "right"),
    (Key::Up, "up"),
    (Key::Down, "down"),
    (Key::PageUp, "pageup"),
    (Key::PageDown, "pagedown"),
];

/// The press that the script was last given, for as long as its button is down.
#[derive(Resource, Default)]
pub(super) struct HeldBackPress(Option<WindowEvent>);

fn name_of(input: &KeyboardInput) -> Option<String> {
    Some(match (Key::of(input, system()), &input.logical_key) {
        (Some(Key::Typed(character)), _) => character.to_ascii_lowercase().into(),
        (Some(Key::Function(number)), _) => format!("f{number}"),
        (Some(key), _) => NAMED_KEYS.iter().find(|named| named.0 == key)?.1.into(),
        (None, keyboard::Key::Home) => "home".into(),
        (None, keyboard::Key::End) => "end".into(),
        (None, keyboard::Key::Insert) => "insert".into(),
        (None, _) => return None,
    })
}

fn words_for(Modifiers { command, shift, alt }: Modifiers) -> String {
    let held = [(alt, "alt"), (command, if system().is_mac { "cmd" } else { "ctrl" }), (shift, "shift")];
    let words: String = held.into_iter().filter(|it| it.0).map(|it| it.1).collect();
    if words.is_empty() { "none".into() } else { words }
}

fn chord_named(name: &str, modifiers: &str) -> Option<Chord> {
    let key = match name.as_bytes() {
        &[character] => Key::Typed(character.to_ascii_uppercase().into()),
        [b'f', b'1'..=b'9', ..] => Key::Function(name[1..].parse().ok()?),
        _ => NAMED_KEYS.iter().find(|named| named.1 == name)?.0,
    };
    let command = modifiers.contains("ctrl") || modifiers.contains("cmd");
    Some(Chord::new(
        key,
        Modifiers { command, shift: modifiers.contains("shift"), alt: modifiers.contains("alt") },
    ))
}

/// Tells whether the key was for the script. Escape stops it, even from a text field.
pub(super) fn divert_key(
    InRef(event): InRef<WindowEvent>,
    (held, panels, sheets): (Res<Modifiers>, PanelInput, Res<Sheets>),
    (mut scripts, mut commands): (ResMut<Scripts>, Commands),
) -> bool {
    let WindowEvent::KeyboardInput(input) = event else { return false };
    if scripts.running.is_none() || !panels.are_at_rest(&sheets) {
        return false;
    }
    match Binding::pressed(input, *held, system()).map(|binding| &binding.action) {
        Some(Action::Quit) => return false,
        Some(Action::Escape) if input.state.is_pressed() => {
            commands.trigger(Action::Escape);
            return true;
        }
        _ => {}
    }
    let (Some(script), Some(name), false) = (scripts.listener(), name_of(input), panels.is_typing()) else {
        return false;
    };
    // Shift is part of typing a symbol.
    let is_symbol = name.len() == 1 && name.starts_with(|c: char| !c.is_ascii_alphabetic());
    let modifiers = words_for(Modifiers { shift: held.shift && !is_symbol, ..*held });
    script.send_event(if input.state.is_pressed() {
        format!("key {name} {modifiers}")
    } else {
        format!("kup {name}")
    });
    true
}

/// Tells whether the event was a press that is only for the script.
pub(super) fn divert_button(
    InRef(event): InRef<WindowEvent>,
    (held, pointer, view, mut panels): (Res<Modifiers>, Res<Pointer>, Res<View>, PanelInput),
    (mut scripts, mut held_back): (ResMut<Scripts>, ResMut<HeldBackPress>),
) -> bool {
    let WindowEvent::MouseButtonInput(input) = event else { return false };
    let button = match input.button {
        MouseButton::Left => "left",
        MouseButton::Right => "right",
        _ => return false,
    };
    held_back.0 = None;
    let Some(script) = scripts.listener() else { return false };
    if !input.state.is_pressed() {
        script.send_event(format!("mup {button}"));
        return false;
    }
    let Some(screen) =
        pointer.screen.filter(|&screen| view.canvas.contains(screen) && !panels.covers(screen))
    else {
        return false;
    };
    let cell = view.cell_from_screen(screen);
    script.send_event(format!("click {} {} {button} {}", cell.x, cell.y, words_for(*held)));
    held_back.0 = Some(event.clone());
    true
}

/// Handles the events that the script has handed back. As in Golly, those that would change the cells are ignored.
pub(super) fn take_passed_on(
    (mut scripts, mut held_back): (ResMut<Scripts>, ResMut<HeldBackPress>),
    (tool, mut view, mut commands): (Res<Tool>, ResMut<View>, Commands),
) {
    for event in std::mem::take(&mut scripts.passed_on) {
        match event.split(' ').collect::<Vec<_>>()[..] {
            ["key", name, modifiers] => {
                let action =
                    chord_named(name, modifiers).and_then(Binding::bound_to).map(|binding| &binding.action);
                if let Some(action) = action.filter(|action| leaves_cells_alone(action)) {
                    commands.trigger(action.clone());
                }
            }
            ["click", ..] if !tool.draws() => {
                if let Some(press) = held_back.0.take() {
                    commands.queue(move |world: &mut World| {
                        world.run_system_cached_with(picking::pick, &press).map_err(BevyError::from)
                    });
                }
            }
            [way @ ("zoomin" | "zoomout"), x, y]
                if let (Ok(x), Ok(y)) = (x.parse::<u16>(), y.parse::<u16>()) =>
            {
                let anchor = view.canvas.min + Vec2::new(x.into(), y.into());
                view.zoom_about(anchor, if way == "zoomin" { 1 } else { -1 });
            }
            _ => {}
        }
    }
}

fn leaves_cells_alone(action: &Action) -> bool {
    matches!(
        action,
        Action::Camera(_)
            | Action::Panel(_)
            | Action::Tool(_)
            | Action::Edit(EditAction::Arrow(_) | EditAction::SelectAll | EditAction::Select(_))
            | Action::Clipboard(ClipboardAction::Copy)
            | Action::Quit
    )
}

pub(super) fn describe_screen(
    mut scripts: ResMut<Scripts>,
    sheets: Res<Sheets>,
    view: Res<View>,
    pointer: Res<Pointer>,
) {
    if let Some(running) = &mut scripts.running {
        running.describe_screen(
            &sheets,
            view.canvas.size().as_dvec2().to_array(),
            view.viewpoint(),
            pointer.cell,
        );
    }
}

//! The keyboard. One table binds the keys, labels the menus and tooltips, and fills the help.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::Stage;
use super::action::Action;
use super::panel::Claims;
use super::picking::Tool;
use crate::pattern::{Point, Turn};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Modifiers>().add_systems(Update, press_keys.in_set(Stage::ReadInput));
}

/// The first of the keys is the one that menus show. "Ctrl" is Cmd on macOS.
pub(super) struct Binding {
    keys: &'static [&'static str],
    pub(super) action: Action,
    pub(super) label: &'static str,
}

const fn bind(keys: &'static [&'static str], action: Action, label: &'static str) -> Binding {
    Binding { keys, action, label }
}

pub(super) const BINDINGS: [(&str, &[Binding]); 5] = [
    (
        "Run",
        &[
            bind(&["Enter"], Action::StartOrStop, "Start or stop"),
            bind(&["Space"], Action::Step, "Step one generation"),
            bind(&["Backspace"], Action::StepBack, "Step back"),
            bind(&["Tab"], Action::Jump, "Jump ahead"),
            bind(&["+", "="], Action::Faster, "Faster"),
            bind(&["-", "_"], Action::Slower, "Slower"),
            bind(&["Ctrl+R"], Action::Reset, "Reset"),
            bind(&["Escape"], Action::Escape, "Stop, cancel or deselect"),
        ],
    ),
    (
        "View",
        &[
            bind(&["]"], Action::ZoomIn, "Zoom in"),
            bind(&["["], Action::ZoomOut, "Zoom out"),
            bind(&["F"], Action::Fit, "Fit the pattern"),
            bind(&["T"], Action::ToggleFollow, "Follow the pattern"),
            bind(&["Left"], Action::Arrow(Point::new(-1, 0)), "Pan, or nudge the selection"),
            bind(&["Right"], Action::Arrow(Point::new(1, 0)), "Pan, or nudge the selection"),
            bind(&["Up"], Action::Arrow(Point::new(0, -1)), "Pan, or nudge the selection"),
            bind(&["Down"], Action::Arrow(Point::new(0, 1)), "Pan, or nudge the selection"),
            bind(&["Ctrl+B"], Action::TogglePanel, "Side panel"),
            bind(&["?", "F1"], Action::ToggleHelp, "Keys and mouse"),
        ],
    ),
    (
        "Study",
        &[
            bind(&["L"], Action::ToggleLens, "Lens"),
            bind(&["P"], Action::StepPhase, "Step one phase"),
            bind(&["I"], Action::Identify, "Identify"),
            bind(&["C"], Action::TakeCensus, "Run until settled"),
        ],
    ),
    (
        "Edit",
        &[
            bind(&["D", "F2"], Action::Use(Tool::Draw), "Draw tool"),
            bind(&["S", "F4"], Action::Use(Tool::Select), "Select tool"),
            bind(&["H", "F5"], Action::Use(Tool::Pan), "Hand tool"),
            bind(&["Ctrl+Z"], Action::Undo, "Undo"),
            bind(&["Ctrl+Shift+Z", "Ctrl+Y"], Action::Redo, "Redo"),
            bind(&["Ctrl+X"], Action::Cut, "Cut"),
            bind(&["Ctrl+C"], Action::Copy, "Copy"),
            bind(&["Ctrl+V"], Action::Paste, "Paste"),
            bind(&["Ctrl+A"], Action::SelectAll, "Select all"),
            bind(&[">", "."], Action::Turn(Turn::CLOCKWISE), "Rotate clockwise"),
            bind(&["<", ","], Action::Turn(Turn::ANTICLOCKWISE), "Rotate anticlockwise"),
            bind(&["X"], Action::Turn(Turn::FLIP_X), "Flip left to right"),
            bind(&["Y"], Action::Turn(Turn::FLIP_Y), "Flip top to bottom"),
            bind(&["Delete"], Action::Delete, "Clear the selection"),
            bind(&["Shift+Delete"], Action::Crop, "Crop to the selection"),
            bind(&["Ctrl+Space"], Action::AdvanceSelection, "Advance the selection"),
            bind(&["R", "Ctrl+5"], Action::FillRandomly, "Random fill"),
        ],
    ),
    (
        "File",
        &[
            bind(&["Ctrl+N"], Action::Clear, "Clear the grid"),
            bind(&["Ctrl+O"], Action::Open, "Open…"),
            bind(&["Ctrl+Shift+O"], Action::OpenClipboard, "Open the clipboard"),
            bind(&["Ctrl+S"], Action::Save, "Save"),
            bind(&["Ctrl+Shift+S"], Action::SaveAs, "Save as…"),
            bind(&["Ctrl+Q"], Action::Quit, "Quit"),
        ],
    ),
];

fn bindings() -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter().flat_map(|(_, bindings)| *bindings)
}

impl Binding {
    pub(super) fn of(action: Action) -> Option<&'static Self> {
        bindings().find(|binding| binding.action == action)
    }

    /// The keys as this system's users know them.
    pub(super) fn keys(&self) -> impl Iterator<Item = String> {
        self.keys.iter().map(|keys| {
            if cfg!(target_os = "macos") { keys.replace("Ctrl", "Cmd") } else { keys.to_string() }
        })
    }
}

#[derive(Resource, Clone, Copy, Default)]
pub(super) struct Modifiers {
    pub(super) command: bool,
    pub(super) shift: bool,
    alt: bool,
}

impl Modifiers {
    /// Keeps up with an event, and gives it back if it is the press of some other key.
    pub(super) fn follow<'a>(&mut self, event: &'a WindowEvent) -> Option<&'a KeyboardInput> {
        if let WindowEvent::KeyboardFocusLost(_) = event {
            *self = Self::default();
        }
        let WindowEvent::KeyboardInput(input) = event else { return None };
        let command_key = if cfg!(target_os = "macos") { Key::Super } else { Key::Control };
        let modifier = match input.key_code {
            _ if input.logical_key == command_key => &mut self.command,
            KeyCode::ShiftLeft | KeyCode::ShiftRight => &mut self.shift,
            KeyCode::AltLeft => &mut self.alt,
            _ => return input.state.is_pressed().then_some(input),
        };
        *modifier = input.state.is_pressed();
        None
    }
}

/// Takes the events in order, so that a chord pressed and let go within one frame still counts.
pub(super) fn press_keys(
    mut events: MessageReader<WindowEvent>,
    mut held: ResMut<Modifiers>,
    claims: Claims,
    mut commands: Commands,
) {
    for event in events.read() {
        let Some(input) = held.follow(event).filter(|_| !held.alt) else { continue };
        let chord = chord(input, &held);
        if let Some(&Binding { action, .. }) =
            bindings().find(|binding| binding.keys.contains(&chord.as_str()))
            && claims.allow(action)
            && (!input.repeat || repeats(action))
        {
            commands.trigger(action);
        }
    }
}

/// A key press, spelled as in the table.
fn chord(input: &KeyboardInput, held: &Modifiers) -> String {
    let name = match &input.logical_key {
        Key::Character(text) if text.is_ascii() => text.to_uppercase(),
        // On a keyboard without Latin letters, go by the key's place.
        Key::Character(_) => format!("{:?}", input.key_code).trim_start_matches("Key").to_owned(),
        named => format!("{named:?}").trim_start_matches("Arrow").to_owned(),
    };
    // Shift is part of typing a symbol, and changes nothing about a plain letter or an arrow.
    let shift = held.shift && (held.command && name.starts_with(char::is_alphabetic) || name == "Delete");
    format!("{}{}{name}", if held.command { "Ctrl+" } else { "" }, if shift { "Shift+" } else { "" })
}

/// Whether holding the key down does it again and again.
fn repeats(action: Action) -> bool {
    use Action::*;
    matches!(
        action,
        Step | StepPhase
            | StepBack
            | Jump
            | Faster
            | Slower
            | ZoomIn
            | ZoomOut
            | Arrow(_)
            | Undo
            | Redo
            | AdvanceSelection
    )
}

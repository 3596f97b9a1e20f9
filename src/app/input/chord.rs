//! A key with its modifiers, and how one is told from the window's events.

use std::fmt;

use bevy::input::keyboard::{self, KeyboardInput};
use bevy::prelude::*;
use bevy::window::WindowEvent;

use crate::support::platform::{System, system};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Key {
    /// A letter is given as its capital.
    Typed(char),
    Enter,
    Space,
    Backspace,
    Delete,
    Tab,
    Escape,
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
    Function(u8),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Chord {
    key: Key,
    held: Modifiers,
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Modifiers {
    /// Ctrl, or on macOS Cmd.
    pub(crate) command: bool,
    pub(crate) shift: bool,
    pub(crate) alt: bool,
}

pub(super) const fn plain(key: Key) -> Chord {
    Chord { key, held: Modifiers { command: false, shift: false, alt: false } }
}

pub(super) const fn typed(character: char) -> Chord {
    plain(Key::Typed(character))
}

impl Chord {
    pub(super) fn new(key: Key, held: Modifiers) -> Self {
        Self { key, held }
    }

    pub(super) const fn ctrl(mut self) -> Self {
        self.held.command = true;
        self
    }

    pub(super) const fn shift(mut self) -> Self {
        self.held.shift = true;
        self
    }

    pub(super) const fn alt(mut self) -> Self {
        self.held.alt = true;
        self
    }

    /// Whether this system's keyboards have it, and neither the system nor a browser keeps it for itself.
    pub(super) fn works_on(&self, system: System) -> bool {
        use Key::*;
        let (key, command) = (self.key, self.held.command);
        let mac_lacks = matches!(key, Backspace | PageUp | PageDown | Function(_))
            || command && matches!(key, Space | Tab | Typed('H' | 'M'));
        let browser_keeps = matches!(key, Function(5 | 11))
            || command && matches!(key, Tab | PageUp | PageDown | Function(_))
            || command && matches!(key, Typed('L' | 'N' | 'Q' | 'R' | 'T' | 'W' | '0'..='9'));
        !(system.is_mac && mac_lacks || system.is_browser && browser_keeps)
    }

    /// What a press may mean, the best first. Shift is part of typing a symbol, and changes nothing about a plain
    /// letter or an arrow, so where nothing is bound with it, it is ignored.
    pub(super) fn meanings(input: &KeyboardInput, held: Modifiers, system: System) -> Vec<Self> {
        let mut meanings = Vec::new();
        let (key, has_option) = (Key::of(input, system), system.is_mac && held.alt);
        if let Some(key) = key {
            let is_shift_meant = held.command && matches!(key, Key::Typed('A'..='Z'));
            let unshifted = Modifiers { shift: held.shift && is_shift_meant, ..held };
            meanings.extend([held, unshifted].map(|held| Self { key, held }));
        }
        // A Mac's Option key types other characters. Either that one is meant, or the key's own.
        if has_option {
            meanings.extend(
                key.filter(|key| matches!(key, Key::Typed(it) if it.is_ascii_punctuation())).map(plain),
            );
            meanings.extend(character_at(input.key_code).map(|own| Self { key: Key::Typed(own), held }));
        }
        meanings
    }
}

impl Key {
    pub(super) fn of(input: &KeyboardInput, system: System) -> Option<Self> {
        use keyboard::Key as Logical;
        Some(match &input.logical_key {
            Logical::Character(text) if text.is_ascii() => {
                Self::Typed(text.chars().next()?.to_ascii_uppercase())
            }
            Logical::Character(_) => Self::Typed(character_at(input.key_code)?),
            Logical::Enter => Self::Enter,
            Logical::Space => Self::Space,
            // A Mac's Backspace key is labelled "delete".
            Logical::Backspace if system.is_mac => Self::Delete,
            Logical::Backspace => Self::Backspace,
            Logical::Delete => Self::Delete,
            Logical::Escape => Self::Escape,
            Logical::ArrowLeft => Self::Left,
            Logical::ArrowRight => Self::Right,
            Logical::ArrowUp => Self::Up,
            Logical::ArrowDown => Self::Down,
            Logical::PageUp => Self::PageUp,
            Logical::PageDown => Self::PageDown,
            Logical::Tab => Self::Tab,
            Logical::F1 => Self::Function(1),
            Logical::F2 => Self::Function(2),
            Logical::F3 => Self::Function(3),
            Logical::F4 => Self::Function(4),
            Logical::F5 => Self::Function(5),
            Logical::F6 => Self::Function(6),
            Logical::F7 => Self::Function(7),
            Logical::F8 => Self::Function(8),
            Logical::F9 => Self::Function(9),
            Logical::F10 => Self::Function(10),
            Logical::F11 => Self::Function(11),
            Logical::F12 => Self::Function(12),
            _ => return None,
        })
    }
}

/// On a keyboard without Latin letters, a key goes by its place.
fn character_at(place: KeyCode) -> Option<char> {
    use KeyCode::*;
    #[rustfmt::skip]
    let places = [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM,
        KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
        Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
    ];
    places.into_iter().zip(('A'..='Z').chain('0'..='9')).find(|known| known.0 == place).map(|known| known.1)
}

/// As this system's users know it.
impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Modifiers { command, shift, alt } = self.held;
        let names = if system().is_mac { ["Cmd+", "Option+"] } else { ["Ctrl+", "Alt+"] };
        let modifiers = [(command, names[0]), (alt, names[1]), (shift, "Shift+")];
        modifiers
            .into_iter()
            .filter(|modifier| modifier.0)
            .try_for_each(|modifier| f.write_str(modifier.1))?;
        match self.key {
            Key::Typed(character) => write!(f, "{character}"),
            Key::Function(number) => write!(f, "F{number}"),
            Key::PageUp => f.write_str("PgUp"),
            Key::PageDown => f.write_str("PgDn"),
            named => write!(f, "{named:?}"),
        }
    }
}

impl Modifiers {
    /// Updates the modifiers from an event, and returns the event if it is the press of a key that isn't a modifier.
    pub(crate) fn follow<'a>(&mut self, event: &'a WindowEvent) -> Option<&'a KeyboardInput> {
        if let WindowEvent::KeyboardFocusLost(_) = event {
            *self = Self::default();
        }
        let WindowEvent::KeyboardInput(input) = event else { return None };
        let command_key = if system().is_mac { keyboard::Key::Super } else { keyboard::Key::Control };
        let modifier = match input.key_code {
            _ if input.logical_key == command_key => &mut self.command,
            KeyCode::ShiftLeft | KeyCode::ShiftRight => &mut self.shift,
            // A browser on Windows reports AltGr as Ctrl too.
            _ if input.logical_key == keyboard::Key::AltGraph => {
                self.command = false;
                return None;
            }
            KeyCode::AltLeft | KeyCode::AltRight => &mut self.alt,
            _ => return input.state.is_pressed().then_some(input),
        };
        *modifier = input.state.is_pressed();
        None
    }
}

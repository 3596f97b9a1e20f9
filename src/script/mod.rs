//! Golly's scripts, in Lua and Python. `docs/scripting.md` describes them as a user sees them.
//!
//! A script never touches the editor. It runs on a thread of its own, and works on a *context*: its own copies of the
//! tabs, which cost nothing since patterns share their nodes. The parts, lowest first:
//!
//! - [`grid`] and [`layers`]: those copies, with cell writes buffered;
//! - [`host`]: what a script needs from outside, such as dialogs and events;
//! - [`context`]: all of that together;
//! - [`api`]: the functions that scripts call, once for both languages;
//! - [`lua`] and `python`: each turns its language's calls into calls of the API;
//! - [`execution`]: starts a script, and takes over from one that won't stop;
//! - `unattended`: runs one with no window;
//! - [`mailbox`] and [`in_editor`]: run one in the window, and give each tab its changes as one step of undo.

mod api;
mod cell_list;
mod context;
mod error;
mod execution;
mod grid;
mod host;
mod in_editor;
mod layers;
mod lua;
mod mailbox;
mod places;
#[cfg(not(target_family = "wasm"))]
mod python;
mod source;
#[cfg(not(target_family = "wasm"))]
mod unattended;
mod value;

pub(crate) use context::ScriptSetup;
pub(crate) use error::{CallError, Ending, Failure};
pub(crate) use grid::LayerGrid;
pub(crate) use host::{Dialog, Host, PathKind, Stream};
pub(crate) use in_editor::{News, Running};
pub(crate) use mailbox::Wake;
pub(crate) use places::{gollys_scripts_folder, user_scripts_folder};
pub(crate) use source::{Language, Script};
#[cfg(not(target_family = "wasm"))]
pub(crate) use unattended::run_unattended;

/// A short form of cells is refused or read, and one that is read is a list that means the same.
#[cfg(any(test, fuzzing))]
pub(crate) fn fuzz_cells(text: &str) {
    use cell_list::CellList;
    // A long number would only make a long list.
    let digits: Vec<_> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    if digits.windows(6).any(|six| six.iter().all(u8::is_ascii_digit)) {
        return;
    }
    let Ok(list) = CellList::parse(text) else { return };
    let value::Value::Ints(numbers) = list.clone().into() else { panic!("a cell list is numbers") };
    assert_eq!(CellList::from_numbers(&numbers).unwrap().cells, list.cells);
}

#[cfg(test)]
mod tests;

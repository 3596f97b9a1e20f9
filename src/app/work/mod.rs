//! Actions on people's work: editing, the clipboard, files, the library, collections, tabs and quitting.

mod clipboard;
mod collections;
mod editing;
mod escape;
mod events;
mod files;
mod library;
mod links;
mod quitting;
mod start;
mod tabs;

use bevy::prelude::App;
#[cfg(test)]
pub(super) use clipboard::OwnClipboard;
pub(super) use clipboard::Transfers;
pub(super) use collections::Shelves;
pub(super) use library::{Item, Library, OWN_CATEGORY, register_sources};
pub(crate) use start::Argument;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((editing::plugin, clipboard::plugin, escape::plugin, files::plugin, library::plugin));
    app.add_plugins((collections::plugin, start::plugin, tabs::plugin, events::plugin, quitting::plugin));
    app.add_plugins(links::plugin);
}

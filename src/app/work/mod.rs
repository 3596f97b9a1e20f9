//! Actions on people's work: editing, the clipboard, files, the library, collections, scripts, tabs, versions and quitting.

mod clipboard;
mod collections;
mod editing;
mod escape;
mod events;
mod file_use;
mod files;
mod labels;
mod library;
mod links;
mod quitting;
mod rule_files;
mod scripts;
mod start;
mod system_clipboard;
mod tabs;
mod text;
mod versions;

use bevy::prelude::App;
pub(super) use clipboard::{ClipboardAction, Transfers};
pub(super) use collections::{CollectionAction, PatternBrowser, PatternList};
pub(super) use editing::EditAction;
pub(super) use escape::Escape;
pub(super) use file_use::{ChooseFile, FileUse};
pub(super) use files::FileAction;
pub(super) use labels::{LabelAction, LabelDraft};
pub(super) use library::{Library, LibraryAction, LibraryItem, OWN_CATEGORY, register_sources};
pub(super) use links::CopyLink;
#[cfg(target_family = "wasm")]
pub(super) use links::LinkOpened;
pub(super) use quitting::Quit;
pub(super) use rule_files::LocateRule;
pub(super) use scripts::{ScriptAction, Scripts};
pub(crate) use start::Argument;
#[cfg(test)]
pub(super) use system_clipboard::OwnClipboard;
pub(super) use tabs::TabAction;
pub(super) use text::TextAction;
pub(super) use versions::VersionAction;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((editing::plugin, clipboard::plugin, escape::plugin, files::plugin, library::plugin));
    app.add_plugins((
        collections::plugin,
        start::plugin,
        tabs::plugin,
        text::plugin,
        events::plugin,
        quitting::plugin,
    ));
    app.add_plugins((links::plugin, versions::plugin, labels::plugin, rule_files::plugin, scripts::plugin));
}

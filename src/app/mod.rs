//! The window: a Bevy app with one plugin for each concern.
//!
//! Start with [`grid`], the resource that holds the cells and the lists. [`tick`] runs the four phases
//! on it, [`picking`] edits it with the mouse, [`sprites`] shows what changed, and [`panel`] has the
//! controls. Keys, menus and buttons all trigger an [`Action`](action::Action), which the plugins observe.

mod action;
mod camera;
mod clipboard;
mod editing;
mod escape;
mod files;
mod frame_log;
mod ghost;
mod glow;
mod grid;
mod history;
mod keys;
mod launch;
mod lens;
mod library;
mod notices;
mod panel;
mod picking;
mod playback;
mod selection;
mod settings;
mod speed;
mod sprites;
mod study;
mod tasks;
mod tick;
mod timeline;
mod worker;
mod workspace;

use bevy::prelude::*;
pub(crate) use launch::run;

/// The order of a frame's `Update`. The tick has run before it, in `FixedUpdate`, and the panels come after.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    ReadInput,
    /// Take in what other threads have finished, and give them more.
    Exchange,
    Record,
    MoveCamera,
    Draw,
}

fn plugin(app: &mut App) {
    app.configure_sets(
        Update,
        (Stage::ReadInput, Stage::Exchange, Stage::Record, Stage::MoveCamera, Stage::Draw).chain(),
    );
    app.add_plugins((
        grid::plugin,
        tick::plugin,
        playback::plugin,
        worker::plugin,
        timeline::plugin,
        lens::plugin,
    ));
    app.add_plugins((
        keys::plugin,
        picking::plugin,
        history::plugin,
        editing::plugin,
        ghost::plugin,
        selection::plugin,
        clipboard::plugin,
        escape::plugin,
    ));
    app.add_plugins((camera::plugin, sprites::plugin, panel::plugin, notices::plugin, settings::plugin));
    app.add_plugins((tasks::plugin, files::plugin, library::plugin, study::plugin, workspace::plugin));
}

#[cfg(test)]
mod tests;

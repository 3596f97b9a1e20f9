//! The user's preferences, which outlast any one pattern.

use std::path::PathBuf;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::engine::Engine;
use crate::pattern::Soup;
use crate::picture::Theme;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Settings>();
}

const MOST_RECENT_FILES: usize = 10;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    pub(super) theme: String,
    pub(super) colouring: Colouring,
    pub(super) trails: bool,
    pub(super) grid_lines: bool,
    pub(super) side_panel: bool,
    /// The hint for newcomers, until they have drawn something or closed it.
    pub(super) hint: bool,
    pub(super) engine: Engine,
    /// The generations that the Jump button advances.
    pub(super) jump: u128,
    pub(super) soup: Soup,
    /// The side of a random fill, when there is no selection or bounded grid to fill.
    pub(super) soup_side: u32,
    /// Whether each fill first picks a new seed.
    pub(super) fresh_seed: bool,
    /// The latest first.
    pub(super) recent_files: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Colouring {
    Plain,
    Births,
    Age,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: Theme::all()[0].name.clone(),
            colouring: Colouring::Plain,
            trails: false,
            grid_lines: true,
            side_panel: true,
            hint: true,
            engine: Engine::Auto,
            jump: 100,
            soup: Soup::default(),
            soup_side: 64,
            fresh_seed: true,
            recent_files: Vec::new(),
        }
    }
}

impl Settings {
    pub(super) fn theme(&self) -> &'static Theme {
        Theme::named(&self.theme).unwrap_or(&Theme::all()[0])
    }

    pub(super) fn remember(&mut self, file: PathBuf) {
        // RON can't hold a path that isn't Unicode, and one such would stop all settings from being saved.
        if file.to_str().is_some() {
            self.recent_files.retain(|recent| *recent != file);
            self.recent_files.insert(0, file);
            self.recent_files.truncate(MOST_RECENT_FILES);
        }
    }
}

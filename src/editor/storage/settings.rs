//! The user's preferences, which outlast any one pattern.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{StorageError, Store, parse_ron, set_aside, to_ron, versioned_text};
use crate::engine::Engine;
use crate::model::pattern::Soup;
use crate::picture::Theme;
use crate::teaching::lens::{Grain, Names};

const VERSION: u32 = 1;
const FILE: &str = "settings.ron";
const MOST_RECENT_FILES: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) theme: String,
    pub(crate) colouring: Colouring,
    pub(crate) trails: bool,
    pub(crate) grid_lines: bool,
    pub(crate) side_panel: bool,
    /// The hint for newcomers, until they have drawn something or closed it.
    pub(crate) hint: bool,
    pub(crate) engine: Engine,
    /// Whether the lens is on.
    pub(crate) lens: bool,
    /// How far a step of the lens goes.
    pub(crate) grain: Grain,
    /// What the lens calls things.
    pub(crate) names: Names,
    /// The generations that the Jump button advances.
    pub(crate) jump: u128,
    pub(crate) soup: Soup,
    /// The side of a random fill, when there is no selection or bounded grid to fill.
    pub(crate) soup_side: u32,
    /// Whether each fill first picks a new seed.
    pub(crate) fresh_seed: bool,
    /// The latest first.
    pub(crate) recent_files: Vec<PathBuf>,
    /// The folders and zip files that the Patterns page offers.
    pub(crate) collections: Vec<PathBuf>,
    /// Where the links that a desktop makes will open.
    pub(crate) page_address: String,
    /// The bytes that all workspaces may take, once the user has allowed more than is usual.
    pub(crate) disk_budget: Option<u64>,
    /// Whether the user has been told that a script can do whatever they can.
    pub(crate) knows_scripts: bool,
    /// The latest first.
    pub(crate) recent_scripts: Vec<PathBuf>,
    /// By the key's name, as the menus show it.
    pub(crate) script_keys: BTreeMap<String, PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Colouring {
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
            lens: false,
            grain: Grain::default(),
            names: Names::default(),
            jump: 100,
            soup: Soup::default(),
            soup_side: 64,
            fresh_seed: true,
            recent_files: Vec::new(),
            collections: Vec::new(),
            page_address: "http://localhost:8000/".into(),
            disk_budget: None,
            knows_scripts: false,
            recent_scripts: Vec::new(),
            script_keys: BTreeMap::new(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct SettingsFile {
    version: u32,
    settings: Settings,
}

impl Settings {
    /// A damaged file is set aside, so that new settings can be saved without destroying it.
    pub(crate) fn load(store: &dyn Store) -> Result<Self, StorageError> {
        let folder = store.settings();
        let read = || {
            let (text, _) = versioned_text(&folder.read(FILE)?, VERSION)?;
            parse_ron::<SettingsFile>(FILE, &text)
        };
        match read() {
            Ok(file) => Ok(file.settings),
            Err(StorageError::Missing) => Ok(Self::default()),
            Err(damage @ StorageError::Damaged { .. }) => {
                set_aside(&*folder, FILE)?;
                Err(damage)
            }
            Err(error) => Err(error),
        }
    }

    pub(crate) fn save(&self, store: &dyn Store) -> Result<(), StorageError> {
        store.settings().write(FILE, &to_ron(&SettingsFile { version: VERSION, settings: self.clone() })?)
    }

    pub(crate) fn theme(&self) -> &'static Theme {
        Theme::named(&self.theme).unwrap_or(&Theme::all()[0])
    }

    pub(crate) fn add_collection(&mut self, path: &Path) {
        if path.to_str().is_some() && !self.collections.iter().any(|known| known == path) {
            self.collections.push(path.into());
        }
    }

    pub(crate) fn remember(&mut self, file: PathBuf) {
        put_first(file, &mut self.recent_files);
    }

    pub(crate) fn remember_script(&mut self, script: PathBuf) {
        put_first(script, &mut self.recent_scripts);
    }

    /// A script has at most one key, and a key one script. `None` takes its key away.
    pub(crate) fn set_script_key(&mut self, script: PathBuf, key: Option<String>) {
        self.script_keys.retain(|_, known| *known != script);
        if let Some(key) = key.filter(|_| script.to_str().is_some()) {
            self.script_keys.insert(key, script);
        }
    }

    pub(crate) fn key_of_script(&self, script: &Path) -> Option<&str> {
        self.script_keys.iter().find(|(_, known)| *known == script).map(|(key, _)| key.as_str())
    }
}

fn put_first(file: PathBuf, recent: &mut Vec<PathBuf>) {
    // RON can't hold a path that isn't Unicode, and one such would stop all settings from being saved.
    if file.to_str().is_some() {
        recent.retain(|known| *known != file);
        recent.insert(0, file);
        recent.truncate(MOST_RECENT_FILES);
    }
}

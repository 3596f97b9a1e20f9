//! The files in which settings and workspaces are kept.
//!
//! Each window has a folder of its own, locked while it is open, so nothing that one window or one start
//! does can overwrite another's work. A save writes new pattern files first and then replaces
//! `workspace.ron`, which names them, so a kill at any point leaves a whole workspace.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::prelude::Resource;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::app::settings::Settings;
use crate::app::speed::Speed;
use crate::formats::{Document, write_atomically};
use crate::progress::Progress;
use crate::text::describe;

const VERSION: u32 = 1;
const MANIFEST: &str = "workspace.ron";
/// Workspaces with unsaved edits are never removed. Of the others, this many are kept.
const MOST_UNEDITED: usize = 5;

#[derive(Resource, Clone)]
pub(in crate::app) struct Folders {
    settings: PathBuf,
    workspaces: PathBuf,
    own_patterns: PathBuf,
    shipped_patterns: PathBuf,
}

impl Folders {
    pub(in crate::app) fn of_this_user() -> Self {
        let beside_program = bevy::asset::io::file::FileAssetReader::get_base_path().join("assets");
        let assets = if beside_program.is_dir() {
            beside_program
        } else {
            std::path::absolute("assets").unwrap_or(beside_program)
        };
        match directories::ProjectDirs::from("", "", "vivify") {
            Some(folders) => Self::new(folders.config_dir(), folders.data_dir(), &assets),
            None => {
                Self::new(&std::env::temp_dir().join("vivify"), &std::env::temp_dir().join("vivify"), &assets)
            }
        }
    }

    pub(in crate::app) fn new(config: &Path, data: &Path, assets: &Path) -> Self {
        let (settings, workspaces) = (config.join("settings.ron"), data.join("workspaces"));
        Self {
            settings,
            workspaces,
            own_patterns: data.join("patterns"),
            shipped_patterns: assets.join("patterns"),
        }
    }

    pub(in crate::app) fn own_patterns(&self) -> &Path {
        &self.own_patterns
    }

    /// Each with its name as an asset source.
    pub(in crate::app) fn of_patterns(&self) -> [(&'static str, &Path); 2] {
        [("shipped", &self.shipped_patterns), ("own", &self.own_patterns)]
    }

    /// The settings, or else a message for the user.
    pub(super) fn load_settings(&self) -> Result<Settings, Fault> {
        match read_versioned::<SettingsFile>(&self.settings) {
            Err(Fault::Missing) => Ok(Settings::default()),
            Err(Fault::Damaged(cause)) => {
                Err(Fault::Damaged(set_aside(&self.settings, "The settings were", &cause)))
            }
            file => file.map(|file| file.settings),
        }
    }

    pub(super) fn save_settings(&self, settings: Settings) -> Result<(), String> {
        write_ron(&self.settings, &SettingsFile { version: VERSION, settings })
    }

    /// The workspaces that no window has open, the latest first.
    pub(super) fn idle_workspaces(&self) -> Vec<Listing> {
        let folders =
            fs::read_dir(&self.workspaces).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut listings: Vec<_> =
            folders.filter(|folder| folder.extension().is_none()).filter_map(Listing::of).collect();
        listings.sort_by_key(|listing| std::cmp::Reverse(listing.saved));
        let unedited = listings
            .extract_if(.., |listing| listing.manifest.as_ref().is_some_and(|manifest| !manifest.is_unsaved));
        let mut unedited: Vec<_> = unedited.collect();
        for old in unedited.drain(unedited.len().min(MOST_UNEDITED)..) {
            let _ = fs::remove_dir_all(old.folder);
        }
        listings.extend(unedited);
        listings.sort_by_key(|listing| std::cmp::Reverse(listing.saved));
        listings
    }

    pub(super) fn new_slot(&self) -> Result<Slot, String> {
        let create = || {
            fs::create_dir_all(&self.workspaces)?;
            Slot::lock(tempfile::Builder::new().prefix("").tempdir_in(&self.workspaces)?.keep())
        };
        create()
            .map_err(|error| format!("can't write in {}: {}", self.workspaces.display(), describe(&error)))
    }
}

#[derive(Serialize, Deserialize)]
struct SettingsFile {
    version: u32,
    settings: Settings,
}

/// `workspace.ron`. The cells, rule, generation, name and comments are in the macrocell files that it names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub(super) version: u32,
    pub(super) title: String,
    pub(super) cells: String,
    /// What Reset goes back to.
    pub(super) start: String,
    pub(super) file: Option<PathBuf>,
    pub(super) is_unsaved: bool,
    pub(super) centre: (i64, i64),
    pub(super) pixels_per_cell: f64,
    pub(super) generations_per_second: Speed,
}

#[derive(Clone)]
pub(super) struct Contents {
    pub(super) manifest: Manifest,
    pub(super) cells: Document,
    pub(super) start: Document,
}

pub(super) enum Fault {
    Missing,
    /// Written by a later release, and so to be left alone.
    TooNew,
    Damaged(String),
    /// It may be sound, but can't be read just now.
    Unreadable(String),
}

/// A workspace on disk that isn't open.
#[derive(Clone)]
pub(in crate::app) struct Listing {
    pub(in crate::app) folder: PathBuf,
    pub(in crate::app) saved: SystemTime,
    manifest: Option<Manifest>,
}

impl Listing {
    fn of(folder: PathBuf) -> Option<Self> {
        let saved = folder.join(MANIFEST).metadata().and_then(|file| file.modified()).ok()?;
        let slot = Slot::lock(folder).ok()?;
        Some(Self { manifest: read_versioned(&slot.folder.join(MANIFEST)).ok(), folder: slot.folder, saved })
    }

    /// Its title, if it holds edits that are in no file of the user's.
    pub(in crate::app) fn unsaved_title(&self) -> Option<&str> {
        self.manifest.as_ref().filter(|manifest| manifest.is_unsaved).map(|manifest| manifest.title.as_str())
    }
}

/// A workspace's folder, locked for as long as this lives.
pub(super) struct Slot {
    folder: PathBuf,
    _lock: File,
    /// What is on disk, so that cells which haven't changed aren't written again.
    stored: Option<Contents>,
}

impl Slot {
    pub(super) fn lock(folder: PathBuf) -> io::Result<Self> {
        let lock = File::options().append(true).create(true).open(folder.join("lock"))?;
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(io::Error::other("another window has it open")),
            // Some network drives can't lock at all, and saving matters more.
            _ => Ok(Self { folder, _lock: lock, stored: None }),
        }
    }

    /// Reads the workspace. A damaged one is set aside, and the fault then says where.
    pub(super) fn load(mut self) -> Result<(Self, Contents), Fault> {
        let read = || {
            let manifest: Manifest = read_versioned(&self.folder.join(MANIFEST))?;
            let open = |name: &str| match Document::open(self.folder.join(name)) {
                Ok(loaded) if loaded.warnings.is_empty() => Ok(loaded.document),
                Ok(loaded) => Err(Fault::Damaged(loaded.warnings.join(" "))),
                Err(error) => Err(Fault::Damaged(error.to_string())),
            };
            Ok(Contents { cells: open(&manifest.cells)?, start: open(&manifest.start)?, manifest })
        };
        match read() {
            Ok(contents) => {
                self.stored = Some(contents.clone());
                Ok((self, contents))
            }
            Err(Fault::Damaged(cause)) => {
                drop(self._lock);
                Err(Fault::Damaged(set_aside(&self.folder, "The last workspace was", &cause)))
            }
            Err(fault) => Err(fault),
        }
    }

    pub(super) fn save(&mut self, mut contents: Contents) -> Result<(), String> {
        fs::create_dir_all(&self.folder).map_err(|error| describe(&error))?;
        let mut known: Vec<(&Document, String)> = Vec::new();
        known.extend(self.stored.iter().flat_map(|old| {
            [(&old.cells, old.manifest.cells.clone()), (&old.start, old.manifest.start.clone())]
        }));
        let mut names = Vec::new();
        for document in [&contents.cells, &contents.start] {
            let is_same =
                |other: &Document| other.pattern.is_clone_of(&document.pattern) && other == document;
            let name =
                match known.iter().find(|(other, name)| is_same(other) && self.folder.join(name).exists()) {
                    Some((_, name)) => name.clone(),
                    // Zipped, because gzip's checksum shows up any damage.
                    None => {
                        let name = format!("{:08x}.mc.gz", fastrand::u32(..));
                        let warnings =
                            document.save(self.folder.join(&name)).map_err(|error| error.to_string())?;
                        if !warnings.is_empty() {
                            let _ = fs::remove_file(self.folder.join(name));
                            return Err("the pattern is too large to be opened again".into());
                        }
                        name
                    }
                };
            known.push((document, name.clone()));
            names.push(name);
        }
        (contents.manifest.version, contents.manifest.cells, contents.manifest.start) =
            (VERSION, names[0].clone(), names[1].clone());
        write_ron(&self.folder.join(MANIFEST), &contents.manifest)?;
        self.stored = Some(contents);
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if (name.ends_with(".mc.gz") || name.starts_with(".vivify-")) && !names.contains(&name) {
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }
}

fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<T, Fault> {
    let bytes = fs::read(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Fault::Missing,
        _ => Fault::Unreadable(format!("Can't read {}: {}.", path.display(), describe(&error))),
    })?;
    let text = String::from_utf8_lossy(&bytes);
    if crate::formats::stated_version(&text).is_some_and(|version| version > VERSION) {
        return Err(Fault::TooNew);
    }
    ron::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| Fault::Damaged(format!("line {}: {}", error.span.start.line, error.code)))
}

fn write_ron(path: &Path, value: &impl Serialize) -> Result<(), String> {
    let text = ron::ser::to_string_pretty(value, ron::ser::PrettyConfig::new())
        .map_err(|error| error.to_string())?;
    // If the folder can't be made, writing in it will say so.
    let _ = path.parent().map(fs::create_dir_all);
    write_atomically(path, &Progress::default(), |out| writeln!(out, "{text}"))
        .map_err(|error| error.to_string())
}

/// Renames something damaged so that it is neither read nor overwritten, and gives a message about it.
fn set_aside(path: &Path, subject: &str, cause: &str) -> String {
    let aside =
        (1..).map(|number| path.with_extension(format!("damaged-{number}"))).find(|aside| !aside.exists());
    let aside = aside.filter(|aside| fs::rename(path, aside).is_ok()).unwrap_or_else(|| path.to_owned());
    format!("{subject} damaged ({cause}), and set aside as {}.", aside.display())
}

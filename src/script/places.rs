//! The folders that a script can ask for, and where Golly's own files may be.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::error::CallError;

/// Where Golly's packages put its patterns, rules and scripts.
const USUAL_GOLLY_FOLDERS: [&str; 3] = ["/usr/share/golly", "/usr/local/share/golly", "/Applications/Golly"];

pub(super) struct Places {
    /// The script's own folder, from which relative paths start.
    pub(super) folder: PathBuf,
    /// The folder of an installed Golly.
    pub(super) golly: Option<PathBuf>,
    rule_folders: Vec<PathBuf>,
    /// Those that the script has set.
    chosen: FxHashMap<String, PathBuf>,
    #[cfg(not(target_family = "wasm"))]
    temporary: Option<tempfile::TempDir>,
}

impl Places {
    pub(super) fn new(folder: &Path, rule_folders: Vec<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            golly: find_golly(folder),
            rule_folders,
            chosen: FxHashMap::default(),
            #[cfg(not(target_family = "wasm"))]
            temporary: None,
        }
    }

    pub(super) fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        self.folder.join(path)
    }

    /// A rule that the script has written comes first.
    pub(super) fn rule_folders(&self) -> Vec<PathBuf> {
        let mut folders = Vec::from_iter(self.chosen.get("rules").cloned());
        folders.extend(self.rule_folders.iter().cloned());
        folders.push(self.folder.clone());
        folders.extend(self.golly.iter().map(|golly| golly.join("Rules")));
        folders
    }

    /// A folder by Golly's name for it. It is made if need be.
    pub(super) fn get(&mut self, name: &str) -> Result<PathBuf, CallError> {
        if !["app", "data", "temp", "rules", "files", "download", "patterns", "scripts"].contains(&name) {
            return Err(format!("there is no folder called “{name}”").into());
        }
        match self.chosen.get(name) {
            Some(chosen) => Ok(chosen.clone()),
            None => self.usual(name).map_err(|error| crate::support::text::describe(&error).into()),
        }
    }

    pub(super) fn set(&mut self, name: &str, folder: &str) -> Result<(), CallError> {
        if !["rules", "files", "download", "patterns", "scripts"].contains(&name) {
            return Err(format!("the folder “{name}” can't be changed").into());
        }
        let folder = self.resolve(folder);
        if !folder.is_dir() {
            return Err(format!("there is no folder {}", folder.display()).into());
        }
        self.chosen.insert(name.into(), folder);
        Ok(())
    }

    /// For a program that is about to end, perhaps with the script's thread still holding these.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn remove_temporary(&mut self) {
        self.temporary = None;
    }

    #[cfg(not(target_family = "wasm"))]
    fn usual(&mut self, name: &str) -> std::io::Result<PathBuf> {
        let no_home = || std::io::Error::other("there is no home folder");
        let own = user_scripts_folder().ok_or_else(no_home);
        let folder = match (name, &self.golly) {
            ("temp", _) => {
                let folder = self.temporary.take().map_or_else(tempfile::tempdir, Ok)?;
                return Ok(self.temporary.insert(folder).path().into());
            }
            ("app" | "files", Some(golly)) => return Ok(golly.clone()),
            ("patterns", Some(golly)) => return Ok(golly.join("Patterns")),
            ("rules", _) => crate::editor::storage::user_rules_folder().ok_or_else(no_home)?,
            ("scripts", _) => own?,
            ("download", _) => own?.with_file_name("downloads"),
            _ => own?.with_file_name("script-data"),
        };
        std::fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    /// A page's files are all in one folder, which has no name.
    #[cfg(target_family = "wasm")]
    fn usual(&mut self, _name: &str) -> std::io::Result<PathBuf> {
        Ok(PathBuf::new())
    }
}

/// The Golly that the user has named, or that `folder` is part of, or that a package has installed.
fn find_golly(folder: &Path) -> Option<PathBuf> {
    let named = std::env::var_os("VIVIFY_GOLLY").map(PathBuf::from);
    named.or_else(|| {
        let mut candidates =
            folder.ancestors().filter(|it| it.is_absolute()).chain(USUAL_GOLLY_FOLDERS.map(Path::new));
        candidates.find(|it| it.join("Scripts/Lua/gplus").is_dir()).map(PathBuf::from)
    })
}

pub(crate) fn gollys_scripts_folder() -> Option<PathBuf> {
    Some(find_golly(Path::new(""))?.join("Scripts")).filter(|folder| folder.is_dir())
}

/// Where the user keeps the scripts that the menu lists. It may not have been made yet.
pub(crate) fn user_scripts_folder() -> Option<PathBuf> {
    #[cfg(not(target_family = "wasm"))]
    return Some(crate::editor::storage::user_rules_folder()?.with_file_name("scripts"));
    #[cfg(target_family = "wasm")]
    None
}

//! A script, before it runs.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::error::Failure;
use crate::support::platform::files;
use crate::support::text::describe;

const LARGEST_SCRIPT: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Language {
    Lua,
    Python,
}

impl Language {
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "lua" => Some(Self::Lua),
            "py" => Some(Self::Python),
            _ => None,
        }
    }

    /// Every script has to ask for Golly's module, and each language has its own way.
    fn of_text(text: &str) -> Option<Self> {
        let imports = |line: &str| {
            let mut words = line.split_whitespace();
            matches!(words.next(), Some("import" | "from"))
                && words.any(|word| ["golly", "glife", "vivify"].iter().any(|name| word.starts_with(name)))
        };
        if text.lines().any(imports) {
            return Some(Self::Python);
        }
        let bare = text.replace([' ', '(', '"', '\''], "");
        let asks = text.contains("golly()")
            || ["=golly)", "requiregplus", "requirevivify"].iter().any(|words| bare.contains(words));
        asks.then_some(Self::Lua)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Script {
    /// What messages call it.
    pub(crate) name: String,
    pub(crate) language: Language,
    pub(super) text: Vec<u8>,
    pub(crate) path: Option<PathBuf>,
    /// Whether it is a line from the console, whose value is printed.
    pub(crate) is_line: bool,
}

impl Script {
    pub(crate) fn read(path: &Path) -> Result<Self, Failure> {
        let failure = |cause: &str| Failure {
            message: format!("{}: {cause}", path.display()),
            traceback: String::new(),
        };
        let language =
            Language::of_path(path).ok_or_else(|| failure("a script's name must end in .lua or .py"))?;
        let mut text = Vec::new();
        let read =
            files::open(path).and_then(|(file, _)| file.take(LARGEST_SCRIPT + 1).read_to_end(&mut text));
        if read.map_err(|error| failure(&describe(&error)))? as u64 > LARGEST_SCRIPT {
            return Err(failure("a script can be at most 64 MiB"));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let path = Some(std::path::absolute(path).unwrap_or_else(|_| path.into()));
        Ok(Self { name, language, text, path, is_line: false })
    }

    /// `None` if the text doesn't look like a script.
    pub(crate) fn from_clipboard(text: &str) -> Option<Self> {
        let language = Language::of_text(text)?;
        Some(Self { name: "clipboard".into(), language, text: text.into(), path: None, is_line: false })
    }

    pub(crate) fn line_of_lua(text: &str) -> Self {
        Self { name: "console".into(), language: Language::Lua, text: text.into(), path: None, is_line: true }
    }

    /// Where its relative paths start. One that has no file works in the user's folder of scripts, once there is one.
    pub(super) fn folder(&self) -> PathBuf {
        let own = self.path.as_deref().and_then(Path::parent).map(PathBuf::from);
        own.or_else(|| super::places::user_scripts_folder().filter(|folder| folder.is_dir()))
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default()
    }
}

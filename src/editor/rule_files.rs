//! Installing rules that have been pasted.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::formats::{ReadError, rules_without_pattern};
use crate::support::platform::files;

/// A rule that is now in the user's folder of rules.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Installed {
    pub(crate) path: PathBuf,
    /// Where the other text that the file had is now.
    pub(crate) earlier: Option<PathBuf>,
}

/// Installs the rules in `text`, unless it has a pattern too. If any of them is unsound, none is installed.
pub(crate) fn install_rules(text: &str, folder: &Path) -> Result<Vec<Installed>, ReadError> {
    let install = |(name, text): (String, String)| {
        let path = folder.join(format!("{name}.rule"));
        let earlier = write_keeping_earlier(&path, text.as_bytes());
        let earlier = earlier.map_err(|error| ReadError::from(error).in_file(&path.display().to_string()))?;
        Ok(Installed { path, earlier })
    };
    let rules = rules_without_pattern(text).map_err(|error| error.in_file("The clipboard"))?;
    rules.into_iter().map(install).collect()
}

fn write_keeping_earlier(path: &Path, bytes: &[u8]) -> io::Result<Option<PathBuf>> {
    let mut old = Vec::new();
    if files::is_file(path) {
        files::open(path)?.0.read_to_end(&mut old)?;
    }
    let mut names = (1..).map(|number| path.with_added_extension(format!("old{number}")));
    let earlier = names.find(|name| !files::is_file(name)).filter(|_| !old.is_empty() && old != bytes);
    if let Some(earlier) = &earlier {
        files::keep(earlier, &old)?;
    }
    files::keep(path, bytes)?;
    Ok(earlier)
}

//! Finding the rule file that a name stands for.

use std::path::{Path, PathBuf};

use super::archive::Archive;
use super::input::IS_ALWAYS_TEXT;
use super::rule_text::{Carried, clean, is_heading, starts_transitions};
use super::{ReadError, read_any_text, read_text_file};
use crate::model::rule::file::{built_in, could_be_name};
use crate::model::rule::{Found, RuleFile};
use crate::support::platform::files;
use crate::support::text::printable;

/// In the order that they are looked for. The last two are from before Golly 2.5.
pub(super) const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// Somewhere that rule files may be.
pub(super) enum Place {
    Folder(PathBuf),
    /// A collection's folder of rules. Golly's has copies of the built-in rules, which aren't taken for the user's own.
    Collection(PathBuf),
    Archive(Archive),
}

impl Place {
    /// The path and text of the file with this name, if there is one.
    fn read(&self, file_name: &str) -> Option<(String, Result<String, ReadError>)> {
        match self {
            Self::Folder(folder) | Self::Collection(folder) => {
                let path = Some(folder.join(file_name)).filter(|path| files::is_file(path))?;
                Some((path.display().to_string(), read_text_file(&path, RuleFile::MOST_BYTES)))
            }
            Self::Archive(_) if IS_ALWAYS_TEXT => None,
            Self::Archive(archive) => {
                let name = archive.find(file_name)?;
                let text = archive.with_file(&name, |file, _| read_any_text(file, RuleFile::MOST_BYTES));
                Some((name, text))
            }
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Folder(folder) | Self::Collection(folder) => in_folder(folder),
            Self::Archive(_) => "in the archive".into(),
        }
    }
}

/// Such as "in rules". A folder's path may be empty, as a browser's one folder's is.
pub(crate) fn in_folder(folder: &Path) -> String {
    if folder.as_os_str().is_empty() {
        files::IN_CURRENT_FOLDER.into()
    } else {
        printable(&format!("in {}", folder.display()))
    }
}

/// Looks in the pattern file itself and then in each place. The rule parser knows the built-in ones.
#[derive(Default)]
pub(super) struct RuleFinder {
    pub(super) carried: Vec<Carried>,
    pub(super) places: Vec<Place>,
}

impl RuleFinder {
    pub(super) fn in_folders<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Self {
        let mut unique = Vec::new();
        for folder in folders {
            if !unique.contains(&folder) {
                unique.push(folder);
            }
        }
        Self { carried: Vec::new(), places: unique.into_iter().map(|it| Place::Folder(it.into())).collect() }
    }

    /// Looks last in the nearest folder `Rules` that is in `folder` or above it.
    pub(super) fn with_rules_above(mut self, folder: &Path) -> Self {
        let folder = std::path::absolute(folder.join(".")).unwrap_or_default();
        let mut candidates =
            folder.ancestors().flat_map(|above| ["Rules", "rules"].map(|name| above.join(name)));
        self.places.extend(candidates.find(|rules| rules.is_dir()).map(Place::Collection));
        self
    }

    fn places_for(&self, name: &str) -> impl Iterator<Item = &Place> {
        self.places
            .iter()
            .filter(move |place| !matches!(place, Place::Collection(_)) || built_in(name).is_none())
    }

    /// The file in a folder that this name stands for.
    pub(super) fn path_of(&self, name: &str) -> Option<PathBuf> {
        self.places_for(name).find_map(|place| match place {
            Place::Folder(folder) | Place::Collection(folder) => EXTENSIONS
                .iter()
                .map(|ending| folder.join(format!("{name}.{ending}")))
                .find(|path| files::is_file(path)),
            Place::Archive(_) => None,
        })
    }

    /// The rule of this name that the pattern file carries.
    pub(super) fn find_carried(&self, name: &str) -> Option<Result<&'static RuleFile, ReadError>> {
        let carried = self.carried.iter().find(|carried| carried.name == name)?;
        Some(carried.compile(&self.with_shared_sections(name, carried.text())))
    }

    pub(super) fn find(&self, name: &str) -> Found {
        let in_place = |place: &Place| {
            EXTENSIONS.iter().find_map(|extension| place.read(&format!("{name}.{extension}")))
        };
        let is_for_built_in_rule = |text: &str| has_only_appearance(text) && built_in(name).is_some();
        let mut files = self.places_for(name).filter_map(in_place);
        let Some((path, text)) = files.find(|(_, text)| !text.as_deref().is_ok_and(is_for_built_in_rule))
        else {
            return Found::Nothing(self.places.iter().map(Place::describe).collect());
        };
        let file = text.and_then(|text| {
            RuleFile::read(name, &self.with_shared_sections(name, &clean(&text))).map_err(|error| ReadError {
                line: error.line.map(|line| line as u64),
                ..ReadError::new(error.cause)
            })
        });
        file.map_or_else(|error| Found::Broken(error.in_file(&path).to_string()), Found::File)
    }

    /// A family such as `Worm-1` and `Worm-2` keeps its colours and icons in `Worm-shared.rule`. Those that a rule
    /// lacks are added to its text, so that they travel with it.
    fn with_shared_sections(&self, name: &str, text: &str) -> String {
        let lacks = |heading: &&str| !text.lines().any(|line| is_heading(line, heading));
        let lacking: Vec<&str> = ["@COLORS", "@ICONS"].into_iter().filter(lacks).collect();
        let shared = || {
            let (family, _) = name.rsplit_once('-').filter(|_| !lacking.is_empty())?;
            self.places.iter().find_map(|place| place.read(&format!("{family}-shared.rule")))?.1.ok()
        };
        let (shared, mut text) = (clean(&shared().unwrap_or_default()), text.to_owned());
        for heading in lacking {
            let section = shared.lines().skip_while(|line| !is_heading(line, heading)).skip(1);
            let section: Vec<_> = section.take_while(|line| !line.trim_start().starts_with('@')).collect();
            if !section.is_empty() {
                text = format!("{}\n\n{heading}\n{}", text.trim_end(), section.join("\n"));
            }
        }
        text
    }
}

/// Golly lets a file with no transitions give colours or icons to a rule that is defined elsewhere.
fn has_only_appearance(text: &str) -> bool {
    let is_appearance =
        |line| ["@COLORS", "@ICONS", "@NAMES"].iter().any(|heading| is_heading(line, heading));
    text.lines().any(is_appearance)
        && !text.lines().any(|line| starts_transitions(line) || line.contains("_states"))
}

/// The rule that a file of this name would hold.
pub(super) fn rule_name(path: &Path) -> Option<&str> {
    path.extension().filter(|found| EXTENSIONS.iter().any(|extension| found == extension))?;
    path.file_stem()?.to_str().filter(|name| could_be_name(name))
}

/// The names of the rules in these folders, in alphabetical order.
pub(super) fn names_in(folders: &[PathBuf]) -> Vec<String> {
    let paths = folders.iter().flat_map(|folder| files::in_folder(folder));
    let mut names: Vec<String> = paths.filter_map(|path| Some(rule_name(&path)?.into())).collect();
    names.retain(|name| !name.ends_with("-shared"));
    names.sort_by_cached_key(|name| (name.to_lowercase(), name.clone()));
    names.dedup();
    names
}

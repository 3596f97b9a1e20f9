//! From a file or any bytes to a pattern, by way of the right format's reader.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::archive::{self, Archive};
use super::detect::{self, Detected};
use super::draft::Draft;
use super::input::IS_ALWAYS_TEXT;
use super::inverted_b0;
use super::lines::Lines;
use super::rule_finder::{self, Place, RuleFinder};
use super::ruling::Ruling;
use super::{
    Format, Loaded, Loss, ReadError, Reading, apgcode, bitmap, coordinates, dblife, input, json, life_105,
    life_106, macrocell, matrix, mcell, pbm, plaintext, rle, ron, separate_rule, soup, viewer_script,
};
use crate::model::rule::{Found, Rule, RuleError};
use crate::support::platform::files;
use crate::support::progress::Progress;

/// Reading, with its rarer options.
///
/// ```
/// use vivify::{Point, Reader};
///
/// let reader = Reader::default().keep_states(true).rule_folder("my-rules");
/// let document = reader.read("x = 3, y = 1, rule = LifeHistory\nABC!".as_bytes())?.document;
/// assert_eq!((document.rule.states(), document.pattern.state(Point::new(2, 0))), (7, 3));
/// # Ok::<(), vivify::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reader {
    /// Takes the place of the file's own rule.
    pub(crate) rule: Option<Rule>,
    /// Settles a file that can be read in more than one way. A file that names its format ignores it.
    pub(crate) reading: Option<Reading>,
    pub(crate) progress: Progress,
    pub(crate) keep_states: bool,
    pub(crate) rule_folders: Vec<PathBuf>,
    /// Leaves out the warnings that only give advice, so that any which remain mean damage.
    pub(crate) is_stored_work: bool,
}

impl Reader {
    /// Whether History and Super patterns keep their marks and their rule. Other rules' states are always kept.
    #[must_use]
    pub fn keep_states(self, keep_states: bool) -> Self {
        Self { keep_states, ..self }
    }

    /// Adds a folder of rule files. Folders are searched in order, after the pattern's own.
    #[must_use]
    pub fn rule_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.rule_folders.push(folder.into());
        self
    }

    /// Reads a rule from any of its spellings, or from the rule file of that name.
    pub fn parse_rule(&self, text: &str) -> Result<Rule, RuleError> {
        match Rule::parse_plain(text, &|_| Found::Nothing(Vec::new())) {
            Ok((base, Some(_))) if !self.keep_states => Ok(base),
            _ => Rule::parse_with(text, &|name| self.finder(None).find(name)),
        }
    }

    /// The rule that a rule file defines.
    pub(crate) fn rule_in(&self, file: &Path) -> Result<Rule, ReadError> {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        Rule::parse_with(&name, &|name| self.finder(file.parent()).find(name)).map_err(ReadError::new)
    }

    /// The file that a rule's name stands for, to a pattern in the folder `beside`.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn rule_path(&self, name: &str, beside: Option<&Path>) -> Option<PathBuf> {
        self.finder(beside).path_of(name)
    }

    /// The names of the rules in the rule folders, in alphabetical order.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn rule_names(&self) -> Vec<String> {
        rule_finder::names_in(&self.rule_folders)
    }

    /// Like [`Document::open`](super::Document::open). A file in a zip archive is `archive.zip/name`.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Loaded, ReadError> {
        let path = path.as_ref();
        let open = || {
            if let Some((zip, name)) = inside_archive(path) {
                return self.read_from(&Archive::open(zip)?, &name, zip.parent());
            }
            let (file, length) = input::open(path)?;
            self.read_sized(file, length, self.finder(path.parent().filter(|_| length.is_some())))
        };
        open().map_err(|error| error.in_file(&path.display().to_string()))
    }

    /// Like [`Document::read`](super::Document::read).
    pub fn read(&self, source: impl Read) -> Result<Loaded, ReadError> {
        self.read_sized(source, None, self.finder(None))
    }

    /// Reads one file of an archive that lies in the folder `beside`.
    pub(crate) fn read_from(
        &self,
        archive: &Archive,
        name: &str,
        beside: Option<&Path>,
    ) -> Result<Loaded, ReadError> {
        self.read_entry(archive, name, self.finder(beside))
    }

    fn read_entry(&self, archive: &Archive, name: &str, mut finder: RuleFinder) -> Result<Loaded, ReadError> {
        finder.places.insert(0, Place::Archive(archive.clone()));
        let mut loaded = archive.with_file(name, |file, size| {
            match input::Bytes::new(file, Some(size), &self.progress)? {
                bytes if bytes.head.starts_with(archive::MAGIC) => {
                    Err(ReadError::new("an archive within an archive isn't opened"))
                }
                bytes => self.read_bytes(bytes, finder),
            }
        })?;
        // Saving can't put it back.
        loaded.format = None;
        Ok(loaded)
    }

    fn finder(&self, beside: Option<&Path>) -> RuleFinder {
        let finder =
            RuleFinder::in_folders(beside.into_iter().chain(self.rule_folders.iter().map(PathBuf::as_path)));
        match beside {
            Some(folder) => finder.with_rules_above(folder),
            None => finder,
        }
    }

    fn read_sized(
        &self,
        source: impl Read,
        length: Option<u64>,
        finder: RuleFinder,
    ) -> Result<Loaded, ReadError> {
        let bytes = input::Bytes::new(source, length, &self.progress)?;
        if IS_ALWAYS_TEXT || !bytes.head.starts_with(archive::MAGIC) {
            return self.read_bytes(bytes, finder);
        }
        let archive = Archive::read(bytes.into_reader())?;
        let name = archive.only_pattern()?;
        self.read_entry(&archive, &name, finder).map_err(|error| ReadError::new(error.in_file(&name)))
    }

    fn read_bytes(&self, bytes: input::Bytes, finder: RuleFinder) -> Result<Loaded, ReadError> {
        let mut draft = Draft::new(self.reading, Ruling::new(finder, self.keep_states, self.rule));
        let format = if !IS_ALWAYS_TEXT && bitmap::looks_like(&bytes.head) {
            bitmap::read(bytes.into_reader(), &mut draft).map(|()| None)
        } else if pbm::looks_binary(&bytes.head) {
            pbm::read(bytes.into_reader(), &mut draft).map(|()| None)
        } else {
            read_text(bytes.into_text()?, &mut draft)
        }?;
        let mut loaded = Loaded { format, ..draft.finish()? };
        if !self.is_stored_work {
            loaded.warnings.extend(viewer_script::warning(loaded.document.commands_changing_cells()));
        }
        if !self.is_stored_work && self.rule.is_none() && format != Some(Format::Ron) {
            loaded.warnings.extend(inverted_b0::warning(&loaded.document.rule));
        }
        Ok(loaded)
    }
}

/// The archive that a path leads through, and the rest of the path.
fn inside_archive(path: &Path) -> Option<(&Path, String)> {
    let zip = path.ancestors().skip(1).find(|part| files::is_file(part))?;
    let parts = path.strip_prefix(zip).ok()?.iter().map(|part| part.to_string_lossy());
    Some((zip, parts.collect::<Vec<_>>().join("/")))
}

/// Gives the format in which the text can be written again.
fn read_text(mut text: input::Text, draft: &mut Draft) -> Result<Option<Format>, ReadError> {
    if let Some(name) = soup::find_with_invisible_seed(&text.head) {
        draft.warn("The soup's name has an invisible character, which was taken as part of it.");
        return soup::read(&name, draft).map(|()| None);
    }
    draft.ruling.finder.carried.extend(separate_rule::take_all(&mut text)?);
    let format = detect::detect(&mut text, draft)?;
    draft.ruling.can_wait = matches!(format, Detected::Rle { .. } | Detected::Macrocell)
        && (text.rest.is_some() || text.head.contains("@RULE"));
    let mut lines = Lines::new(text);
    let writable = format.writable();
    match format {
        Detected::Rle { has_header } => rle::read(&mut lines, draft, has_header),
        Detected::Plaintext(spaces) => plaintext::read(&mut lines, draft, spaces),
        Detected::Life105 => life_105::read(&mut lines, draft),
        Detected::Life106 => life_106::read(&mut lines, draft),
        Detected::Macrocell => macrocell::read(&mut lines, draft),
        Detected::MCell => mcell::read(&mut lines, draft),
        Detected::Coordinates => coordinates::read(&mut lines, draft),
        Detected::Ron => ron::read(&mut lines, draft),
        Detected::Apgcode(word) => apgcode::read(&word, draft),
        Detected::Soup(name) => soup::read(&name, draft),
        Detected::Matrix(plan) => matrix::read(&mut lines, draft, plan),
        Detected::Json => json::read(&mut lines, draft),
        Detected::Pbm => pbm::read(lines.unread(), draft),
        Detected::Dblife => dblife::read(&mut lines, draft),
        Detected::PictureOrPairs => Err(ReadError::picture_or_pairs()),
    }?;
    if lines.is_closed() {
        draft.leave_out(Loss::OtherText);
    }
    lines.finish()?;
    Ok(writable)
}

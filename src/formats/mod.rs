//! Reading and writing pattern files: one file here for each format.
//!
//! Reading goes `input` (unzip, decode) → `pasted` (undo what forums do) → `detect` → the format's own
//! reader, which fills in a `draft`. The file's name plays no part. Writing goes by the name alone.

pub(crate) mod apgcode;
mod atomic;
mod comments;
mod coordinates;
mod detect;
mod draft;
mod fields;
mod gzip;
mod input;
mod life_105;
mod life_106;
mod lines;
mod loss;
mod macrocell;
mod mcell;
mod output;
mod pasted;
mod plaintext;
mod rle;
mod ron;
mod runs;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub(crate) use self::ron::{Behaviour, Facts, stated_version};
pub(crate) use atomic::{check_folder, write_atomically};
use detect::Detected;
use draft::Draft;
use lines::Lines;
pub(crate) use loss::{Loss, Losses};
pub use output::{Format, WriteError};
pub(crate) use plaintext::draw;

use crate::engine::Moment;
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::text::printable;

/// A pattern with all that a file can say about it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Document {
    /// The live cells.
    pub pattern: Pattern,
    /// The rule and the grid.
    pub rule: Rule,
    /// The generation that the cells are at.
    pub generation: u128,
    /// What the pattern is called.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Free text, a line each.
    pub comments: Vec<String>,
    pub(crate) facts: Facts,
}

/// What reading gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The pattern and its details.
    pub document: Document,
    /// A sentence for each thing that was guessed, clipped or dropped.
    pub warnings: Vec<String>,
    /// What the file holds and the document doesn't. Saving over the file would lose it.
    pub(crate) left_out: Losses,
    /// The format in which the file can be written again, if there is one.
    pub(crate) format: Option<Format>,
}

impl Loaded {
    /// A document that came from no file.
    pub(crate) fn whole(document: Document) -> Self {
        Self { document, warnings: Vec::new(), left_out: Losses::new(), format: None }
    }
}

/// Why a pattern couldn't be read. The message gives the file, line and cause, as far as they are known.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    file: Option<String>,
    line: Option<u64>,
    cause: String,
}

impl Document {
    /// Reads a file in any supported format, gzipped or not.
    pub fn open(path: impl AsRef<Path>) -> Result<Loaded, ReadError> {
        Reader::default().open(path.as_ref())
    }

    /// Reads a pattern in any supported format, gzipped or not, from text or any other source of bytes.
    pub fn read(source: impl Read) -> Result<Loaded, ReadError> {
        Reader::default().read(source)
    }

    pub(crate) fn moment(&self) -> Moment {
        Moment::new(self.pattern.clone(), self.rule, self.generation)
    }

    /// The same details about other cells.
    pub(crate) fn at(&self, Moment { pattern, rule, generation }: Moment) -> Self {
        Self { pattern, rule, generation, ..self.clone() }
    }
}

/// Reading, with its rarer options.
#[derive(Default)]
pub(crate) struct Reader {
    /// Takes the place of the file's own rule.
    pub(crate) rule: Option<Rule>,
    pub(crate) progress: Progress,
}

impl Reader {
    pub(crate) fn open(&self, path: &Path) -> Result<Loaded, ReadError> {
        let open = || {
            let mut file = File::open(path)?;
            let length = input::check_file(&mut file)?;
            self.read_sized(file, length)
        };
        open().map_err(|error| error.in_file(&path.display().to_string()))
    }

    pub(crate) fn read(&self, source: impl Read) -> Result<Loaded, ReadError> {
        self.read_sized(source, None)
    }

    fn read_sized(&self, source: impl Read, length: Option<u64>) -> Result<Loaded, ReadError> {
        let mut draft = Draft::default();
        let mut text = input::Bytes::new(source, length, &self.progress)?.into_text()?;
        let format = detect::detect(&mut text, &mut draft)?;
        let mut lines = Lines::new(text);
        let writable = format.writable();
        match format {
            Detected::Rle { has_header } => rle::read(&mut lines, &mut draft, has_header),
            Detected::Plaintext(spaces) => plaintext::read(&mut lines, &mut draft, spaces),
            Detected::Life105 => life_105::read(&mut lines, &mut draft),
            Detected::Life106 => life_106::read(&mut lines, &mut draft),
            Detected::Macrocell => macrocell::read(&mut lines, &mut draft),
            Detected::MCell => mcell::read(&mut lines, &mut draft),
            Detected::Coordinates => coordinates::read(&mut lines, &mut draft),
            Detected::Ron => ron::read(&mut lines, &mut draft),
            Detected::Apgcode(word) => apgcode::read(&word, &mut draft),
        }?;
        if lines.is_closed() {
            draft.leave_out(Loss::OtherText);
        }
        lines.finish()?;
        Ok(Loaded { format: writable, ..draft.finish(self.rule) })
    }
}

impl ReadError {
    fn new(cause: impl ToString) -> Self {
        Self { file: None, line: None, cause: printable(&cause.to_string()) }
    }

    fn on_line(line: u64, cause: impl ToString) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    pub(crate) fn in_file(self, name: &str) -> Self {
        Self { file: Some(printable(name)), ..self }
    }
}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        Self::new(crate::text::describe(&error))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}, line {line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}

//! Reading and writing pattern files: one file here for each format.
//!
//! Reading goes `input` (unzip, decode) → `pasted` (undo what forums do) → `detect` → the format's own
//! reader, which fills in a `draft`. Images skip from unzipping to their reader. The file's name plays no part. Writing goes by the name alone.

pub(crate) mod apgcode;
mod atomic;
mod bitmap;
mod comments;
mod coordinates;
mod dblife;
mod detect;
mod draft;
mod fields;
mod gzip;
mod input;
mod json;
mod life_105;
mod life_106;
mod lines;
mod loss;
mod macrocell;
mod matrix;
mod mcell;
mod output;
mod pasted;
mod pbm;
mod plaintext;
mod reading;
mod rle;
mod ron;
mod runs;
mod sample;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub(crate) use self::ron::{Behaviour, Facts, stated_version};
pub(crate) use atomic::{check_folder, write_atomically};
use detect::Detected;
use draft::Draft;
pub(crate) use input::LARGEST_FILE;
use lines::Lines;
pub(crate) use loss::{Loss, Losses};
pub use output::{Format, WriteError};
pub(crate) use plaintext::draw;
pub(crate) use reading::Reading;

use crate::engine::Moment;
use crate::pattern::{Pattern, Point};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::text::{grouped, printable};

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
    /// The other choices, where a warning says that something was assumed.
    pub(crate) other_readings: Vec<Reading>,
    /// The cells of a coordinate list of modest length, in its order, with any duplicates and strays.
    pub(crate) listed: Option<Arc<[Point]>>,
}

impl Loaded {
    /// A document that came from no file.
    pub(crate) fn whole(document: Document) -> Self {
        Self {
            document,
            warnings: Vec::new(),
            left_out: Losses::new(),
            format: None,
            other_readings: Vec::new(),
            listed: None,
        }
    }
}

/// Why a pattern couldn't be read. The message gives the file, line and cause, as far as they are known.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    file: Option<String>,
    line: Option<u64>,
    cause: String,
    readings: &'static [Reading],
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
    /// Settles a file that can be read in more than one way. A file that names its format ignores it.
    pub(crate) reading: Option<Reading>,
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
        let mut draft = Draft::new(self.reading);
        let bytes = input::Bytes::new(source, length, &self.progress)?;
        let format = if bitmap::looks_like(&bytes.head) {
            bitmap::read(bytes.into_reader(), &mut draft).map(|()| None)
        } else if pbm::looks_binary(&bytes.head) {
            pbm::read(bytes.into_reader(), &mut draft).map(|()| None)
        } else {
            read_text(bytes.into_text()?, &mut draft)
        }?;
        Ok(Loaded { format, ..draft.finish(self.rule) })
    }
}

/// Reads text that is no pattern, in whatever encoding it has.
pub(crate) fn read_any_text(source: impl Read, most_bytes: usize) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    let decoded = input::Bytes::new(source, None, &Progress::default())?.into_text()?;
    if Lines::new(decoded).unread().take(most_bytes as u64 + 1).read_to_end(&mut bytes)? > most_bytes {
        return Err(ReadError::new(format!(
            "the text is larger than the limit of {} KiB",
            grouped(most_bytes >> 10)
        )));
    }
    Ok(String::from_utf8_lossy(&bytes).replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

/// Gives the format in which the text can be written again.
fn read_text(mut text: input::Text, draft: &mut Draft) -> Result<Option<Format>, ReadError> {
    let format = detect::detect(&mut text, draft)?;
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

impl ReadError {
    fn new(cause: impl ToString) -> Self {
        Self { file: None, line: None, cause: printable(&cause.to_string()), readings: &[] }
    }

    fn picture_or_pairs() -> Self {
        let cause = "these 0s and 1s could be a picture two cells wide or a list of coordinates";
        Self { readings: &[Reading::Picture, Reading::Pairs], ..Self::new(cause) }
    }

    /// If the file could be read in more than one way, the ways to choose from.
    pub(crate) fn readings(&self) -> &[Reading] {
        self.readings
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

#[cfg(test)]
mod tests;

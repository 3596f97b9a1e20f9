//! Reading and writing pattern files: one file here for each format.
//!
//! Reading goes `input` (unzip, decode) → `pasted`, `sized` and `line_breaks` (find the pattern among other text) →
//! `detect` → the format's own reader, which fills in a `draft`. Images skip from unzipping to their reader. The
//! file's name plays no part. Writing goes by the name alone.

pub(crate) mod apgcode;
mod archive;
mod atomic;
mod bitmap;
#[cfg_attr(not(feature = "window"), allow(dead_code))]
pub(crate) mod collection;
mod comments;
mod coordinates;
mod dblife;
mod detect;
mod draft;
mod fields;
#[cfg_attr(not(feature = "window"), allow(dead_code))]
mod forum;
mod frame;
mod gzip;
mod input;
mod inverted_b0;
mod json;
pub(crate) mod library;
mod life_105;
mod life_106;
mod line_breaks;
mod lines;
pub(crate) mod link;
mod loss;
mod macrocell;
mod matrix;
mod mcell;
mod output;
mod pasted;
mod pbm;
mod plaintext;
mod reader;
mod reading;
mod rle;
mod ron;
mod rule_finder;
mod rule_text;
mod ruling;
mod runs;
mod sample;
mod separate_rule;
mod sized;
pub(crate) mod soup;
pub(crate) mod viewer_script;

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub(crate) use self::ron::{Behaviour, Facts, stated_version};
pub(crate) use archive::{Archive, could_be_pattern};
pub(crate) use atomic::write_atomically;
#[cfg_attr(not(feature = "window"), allow(unused_imports))]
pub(crate) use draft::dropped_outside_grid;
pub(crate) use input::{LARGEST_FILE, read_any_text, read_text_file};
pub(crate) use loss::{Loss, Losses};
pub use output::{Format, WriteError};
pub(crate) use plaintext::{draw, draw_states};
pub use reader::Reader;
pub(crate) use reading::Reading;
pub(crate) use rle::{rle_in_box, rle_size};
#[cfg_attr(not(feature = "window"), allow(unused_imports))]
pub(crate) use rule_finder::in_folder;
pub(crate) use runs::letters as state_letters;
pub(crate) use separate_rule::rules_without_pattern;

use crate::model::Moment;
use crate::model::pattern::{Pattern, Point};
use crate::model::rule::Rule;
use crate::support::text::printable;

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
    /// Where a script in the comments counts from, unless that is these very cells.
    pub(crate) anchor: Option<viewer_script::Anchor>,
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
    /// Whether the cause is only that it is a folder, or an archive with several patterns.
    pub(crate) is_collection: bool,
    /// Whether the cause is only that its rule file wasn't found.
    pub(crate) lacks_rule: bool,
}

impl Document {
    /// Reads a file in any supported format, zipped or not. A History or Super pattern is read as its live
    /// cells under the base rule, and a rule file is looked for only in it, beside it and in a folder `Rules` above it; [`Reader`] can do more.
    pub fn open(path: impl AsRef<Path>) -> Result<Loaded, ReadError> {
        Reader::default().open(path)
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
        Self { pattern, rule, generation, anchor: self.lasting_anchor(), ..self.clone() }
    }
}

impl ReadError {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self {
            file: None,
            line: None,
            cause: printable(&cause.to_string()),
            readings: &[],
            is_collection: false,
            lacks_rule: false,
        }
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

    /// The message without the file's name.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn cause(&self) -> String {
        Self { file: None, ..self.clone() }.to_string()
    }

    pub(crate) fn in_file(self, name: &str) -> Self {
        Self { file: Some(printable(name)), ..self }
    }
}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        Self::new(crate::support::text::describe(&error))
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

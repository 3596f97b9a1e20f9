//! Writing patterns: choosing a format and checking that it will do.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::draft::{MOST_LEAVES, leaf_weight, no_such_state};
use super::input::LARGEST_FILE;
use super::lines::LONGEST_LINE;
use super::runs::{self, FREE_LEAVES, LONGEST_RUN};
use super::{
    Document, Loss, Losses, coordinates, life_106, macrocell, matrix, plaintext, rle, ron, rule_text,
    write_atomically,
};
use crate::model::pattern::Point;
use crate::model::rule::{Law, Rule};
use crate::support::progress::Progress;
use crate::support::text::{describe, grouped, listed, printable};

/// A format that patterns can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, `.rle`: what most programs and forums use.
    Rle,
    /// Golly's quadtree, `.mc`: for patterns of any size.
    Macrocell,
    /// A picture in dots and `O`s, `.cells`.
    Plaintext,
    /// Life 1.06, `.lif`.
    Life106,
    /// A row and a column on each line, `.csv` or `.txt`.
    Coordinates,
    /// Vivify's own, `.ron`.
    Ron,
    /// Rows of `0`s and `1`s with spaces between, `.matrix`: what students' programs read.
    Matrix,
}

/// Why a pattern couldn't be written. Any file that was there before is unharmed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WriteError(String);

impl Format {
    pub(crate) const ALL: [Self; 7] = [
        Self::Rle,
        Self::Macrocell,
        Self::Plaintext,
        Self::Life106,
        Self::Coordinates,
        Self::Ron,
        Self::Matrix,
    ];

    /// The usual extension comes first.
    pub(crate) fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Rle => &["rle"],
            Self::Macrocell => &["mc"],
            Self::Plaintext => &["cells"],
            Self::Life106 => &["lif", "life"],
            Self::Coordinates => &["csv", "txt"],
            Self::Ron => &["ron"],
            Self::Matrix => &["matrix"],
        }
    }

    pub(crate) fn with_usual_extension(extension: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.extensions()[0] == extension)
    }

    /// The format that a file's name asks for.
    pub(crate) fn of_path(path: &Path) -> Result<Self, WriteError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let extension =
            name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map_or("", |(_, extension)| extension);
        let format = Self::ALL.into_iter().find(|format| format.extensions().contains(&extension));
        format.ok_or_else(|| {
            WriteError::about(
                path,
                "the name must end in .rle, .mc, .cells, .lif, .csv, .txt, .ron or .matrix, with or without .gz",
            )
        })
    }

    fn holds_states(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell | Self::Ron)
    }

    /// Whether the file would be within the limits for reading it back.
    fn can_hold(self, document: &Document) -> bool {
        // A matrix covers the whole of a bounded grid, however few cells live.
        let bounds =
            if self == Self::Matrix { Some(matrix::area_of(document)) } else { document.pattern.bounds() };
        let Some(bounds) = bounds else { return true };
        let (population, limit) = (document.pattern.population(), u128::from(LARGEST_FILE));
        let digits = |number: u64| u128::from(number.max(1).ilog10()) + 1;
        let highest = if self.holds_states() { document.pattern.highest_state() } else { 1 };
        let leaves = document.pattern.footprint().leaves.saturating_mul(leaf_weight(highest) as u128);
        let has_few_leaves = leaves <= MOST_LEAVES as u128;
        match self {
            Self::Macrocell => true,
            Self::Rle | Self::Ron => {
                // A cell costs at most a letter and a gap before it, and a dense pattern about a byte a cell.
                let gap = (bounds.area() / population).min(u64::MAX.into()) as u64;
                let letters = runs::letters(highest).len() as u128;
                let bytes =
                    bounds.area().saturating_mul(letters).min(population * (1 + letters + digits(gap)));
                let has_short_runs = bounds.width() <= LONGEST_RUN || population <= LONGEST_RUN.into();
                let is_solid = leaves > FREE_LEAVES as u128
                    && population > 31 * leaves / leaf_weight(highest) as u128
                    && bounds.area() < 2 * population;
                has_few_leaves && bytes + bytes / 64 <= limit && has_short_runs && !is_solid
            }
            Self::Plaintext => {
                bounds.width() < LONGEST_LINE as u64 && bounds.area() + u128::from(bounds.height()) <= limit
            }
            Self::Matrix => bounds.width() < LONGEST_LINE as u64 / 2 && bounds.area() <= limit / 2,
            Self::Life106 | Self::Coordinates => {
                let furthest = [bounds.left, bounds.top, bounds.right, bounds.bottom]
                    .map(i64::unsigned_abs)
                    .into_iter()
                    .max();
                has_few_leaves && population * (2 * digits(furthest.unwrap_or(0)) + 4) <= limit
            }
        }
    }

    /// What the format has no place for.
    pub(crate) fn losses(self, document: &Document) -> Losses {
        let is_placed = document.pattern.bounds().is_some_and(|bounds| bounds.corner() != Point::default());
        let listable = coordinates::walled_grid(&document.rule)
            .map_or_else(Rule::default, |grid| Rule::default().on(grid));
        let losses = [
            (self == Self::Coordinates && document.rule != listable, Loss::Rule),
            (self == Self::Matrix && document.rule != Rule::default(), Loss::Rule),
            (matches!(self, Self::Plaintext | Self::Matrix) && is_placed, Loss::Position),
            (
                matches!(self, Self::Plaintext | Self::Life106 | Self::Coordinates | Self::Matrix)
                    && document.generation != 0,
                Loss::Generation,
            ),
            (matches!(self, Self::Coordinates | Self::Matrix) && document.has_notes(), Loss::Notes),
            (!self.holds_states() && document.pattern.highest_state() > 1, Loss::States),
            (
                matches!(self, Self::Plaintext | Self::Life106)
                    && rule_text::needed_by(&document.rule).is_some(),
                Loss::RuleFile,
            ),
        ];
        losses.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)).collect()
    }

    /// How other programs would misread the file without a word, and what to save instead.
    fn hazards(self, document: &Document) -> impl Iterator<Item = &'static str> {
        let is_beyond_32_bits = document.pattern.bounds().is_some_and(|area| {
            let sides = [area.width(), area.height()].map(i128::from);
            let edges = [area.left, area.top, area.right, area.bottom].map(i128::from);
            sides.into_iter().chain(edges).any(|number| i32::try_from(number).is_err())
        });
        let has_rule = document.rule != Rule::default();
        let hazards = [
            (
                !matches!(self, Self::Coordinates | Self::Matrix) && document.pastes_differ_in_lifeviewer(),
                "LifeViewer counts its PASTE commands from the saved cells, and may run this file differently. Vivify won't.",
            ),
            (
                matches!(self, Self::Rle | Self::Life106) && is_beyond_32_bits,
                "The cells reach beyond 32 bits, which Golly silently misreads in this format; macrocell (.mc) is safe.",
            ),
            (
                self == Self::Life106 && (document.has_notes() || has_rule),
                "LifeViewer knows no comments or rule in Life 1.06, and takes their digits for cells; RLE (.rle) is safe.",
            ),
            (
                self == Self::Plaintext && has_rule,
                "Plaintext holds the rule only as a comment, which other programs will ignore; RLE (.rle) is safe.",
            ),
            (
                self == Self::Rle
                    && document.rule.law().range_rule().is_some()
                    && document.rule.topology().has_one_endless_side(),
                "Golly has no endless side in Larger than Life, and silently makes this grid's narrow.",
            ),
            (
                self == Self::Macrocell && matches!(document.rule.law(), Law::Range(_)),
                "Golly can't open a Larger than Life pattern from macrocell; RLE (.rle) is safe.",
            ),
        ];
        hazards.into_iter().filter_map(|(applies, warning)| applies.then_some(warning))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rle => "RLE",
            Self::Macrocell => "macrocell",
            Self::Plaintext => "plaintext",
            Self::Life106 => "Life 1.06",
            Self::Coordinates => "a coordinate list",
            Self::Ron => "RON",
            Self::Matrix => "a 0/1 matrix",
        })
    }
}

impl WriteError {
    pub(crate) fn about(path: &Path, cause: impl fmt::Display) -> Self {
        Self(printable(&format!("can't write {}: {cause}", path.display())))
    }
}

impl Document {
    /// Saves in the format that the file's extension names, gzipped if it ends in `.gz`. The file is replaced
    /// whole or not at all. Gives a sentence for anything that the format had no place for, or that other
    /// programs would misread.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>, WriteError> {
        self.save_with(path.as_ref(), &Progress::default())
    }

    /// The pattern as the text of a file.
    pub fn to_text(&self, format: Format) -> Result<String, WriteError> {
        self.text_of(format, |out| self.write(format, out))
    }

    /// RLE that only names its rule, as suits a clipboard or a forum.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn to_rle_without_rule_text(&self) -> Result<String, WriteError> {
        self.text_of(Format::Rle, |out| rle::write_without_rule_text(self, out))
    }

    fn text_of(
        &self,
        format: Format,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<String, WriteError> {
        self.check(format).map_err(WriteError)?;
        let mut bytes = Vec::new();
        write(&mut bytes).map_err(|error| WriteError(describe(&error)))?;
        Ok(String::from_utf8(bytes).expect("every writer writes UTF-8"))
    }

    pub(crate) fn save_with(&self, path: &Path, progress: &Progress) -> Result<Vec<String>, WriteError> {
        self.save_as(path, Format::of_path(path)?, progress)
    }

    /// Saves in `format` whatever the file's name, except that `.gz` still asks for gzip.
    pub(crate) fn save_as(
        &self,
        path: &Path,
        format: Format,
        progress: &Progress,
    ) -> Result<Vec<String>, WriteError> {
        let zipped = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
        self.check(format).map_err(|cause| WriteError::about(path, cause))?;
        let mut bytes = 0;
        let mut write = |out: &mut dyn Write| {
            let mut out = BufWriter::new(Counted { out, bytes: &mut bytes });
            self.write(format, &mut out).and_then(|()| out.flush())
        };
        write_atomically(path, progress, |out| {
            if !zipped {
                return write(out);
            }
            let mut zipper = GzEncoder::new(out, Compression::default());
            write(&mut zipper).and_then(|()| zipper.try_finish())
        })?;
        let losses = format.losses(self);
        let mut warnings = Vec::from_iter((!losses.is_empty()).then(|| {
            format!(
                "The cells are saved, but {format} has no place for {}.",
                listed(losses.iter().map(Loss::to_string))
            )
        }));
        warnings.extend(format.hazards(self).map(str::to_owned));
        // A macrocell's size is known only once it is written, and there is no better format to offer.
        if bytes > LARGEST_FILE {
            warnings.push(format!(
                "The file is over the {} MiB that Vivify opens, though Golly can.",
                LARGEST_FILE >> 20
            ));
        }
        Ok(warnings)
    }

    pub(super) fn has_notes(&self) -> bool {
        self.name.is_some() || self.author.is_some() || !self.comments.is_empty()
    }

    /// Refuses what couldn't be read back.
    fn check(&self, format: Format) -> Result<(), String> {
        let highest = self.pattern.highest_state();
        if u16::from(highest) >= self.rule.states() {
            return Err(no_such_state(highest.into(), &self.rule));
        }
        if format.can_hold(self) {
            return Ok(());
        }
        let better = if Format::Rle.can_hold(self) { "RLE (.rle)" } else { "macrocell (.mc)" };
        let area = if format == Format::Matrix { Some(matrix::area_of(self)) } else { self.pattern.bounds() };
        let size = area.map_or_else(String::new, |bounds| {
            format!("{} × {}", grouped(bounds.width()), grouped(bounds.height()))
        });
        Err(format!(
            "{} cells in {size} are too much for {format}; {better} would do",
            grouped(self.pattern.population())
        ))
    }

    fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        if let Some(anchor) = self.anchor_to_write() {
            let comments = self.comments.iter().cloned().chain([anchor.to_string()]).collect();
            return Self { comments, anchor: None, ..self.clone() }.write(format, out);
        }
        if !format.holds_states() && self.pattern.highest_state() > 1 {
            let pattern = self.pattern.map_states(|state| self.rule.law().is_alive(state).into());
            return Self { pattern, ..self.clone() }.write(format, out);
        }
        match format {
            Format::Rle => rle::write(self, out),
            Format::Macrocell => macrocell::write(self, out),
            Format::Plaintext => plaintext::write(self, out),
            Format::Life106 => life_106::write(self, out),
            Format::Coordinates => coordinates::write(self, out),
            Format::Ron => ron::write(self, out),
            Format::Matrix => matrix::write(self, out),
        }
    }
}

struct Counted<'a> {
    out: &'a mut dyn Write,
    bytes: &'a mut u64,
}

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|&count| *self.bytes += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

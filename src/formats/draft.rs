//! What a reader has gathered so far, and the steps that all formats share in finishing it.

use super::frame::Frame;
use super::lines::Line;
use super::ruling::Ruling;
use super::viewer_script::{Anchor, ScriptLines};
use super::{Document, Loaded, Loss, Losses, ReadError, Reading};
use crate::model::pattern::{Builder, Point, Rect};
use crate::model::rule::{BOUNDARY, Rule};
use crate::support::text::{counted, excerpt, grouped, printable};

/// The most 32 × 32 squares with a live cell that a file may spell out one by one.
pub(super) const MOST_LEAVES: usize = 1 << 23;
/// Comments beyond this many bytes are dropped.
const MOST_COMMENT_BYTES: usize = 4 << 20;
/// A longer coordinate list's order is forgotten.
pub(super) const MOST_LISTED: usize = 10_000;
const MOST_WARNINGS: usize = 20;

#[derive(Default)]
pub(super) struct Draft {
    pub(super) document: Document,
    pub(super) cells: Builder,
    /// What places the cells on a bounded grid, if the file gives no position.
    pub(super) frame: Option<Frame>,
    /// The lines before a code block, which have been emptied and are no rows of a picture.
    pub(super) hidden_lines: u64,
    pub(super) ruling: Ruling,
    /// The line whose cells are being read.
    pub(super) line: u64,
    /// Each state above 1 that was the highest so far, and its line.
    record_states: Vec<(u8, u64)>,
    /// What the user has chosen, if the file can be read in more than one way.
    pub(super) reading: Option<Reading>,
    other_readings: Vec<Reading>,
    has_odd_negative_generation: bool,
    /// A coordinate list's cells, and one too many if it is too long.
    listed: Vec<Point>,
    has_boundary_cells: bool,
    comment_bytes: usize,
    warnings: Vec<String>,
    unlisted_warnings: u128,
    prose: Prose,
    left_out: Losses,
    script_lines: ScriptLines,
    /// Where the file starts its cells, if it says.
    pub(super) position: Option<Point>,
}

/// Ordinary text may come before and after a pattern's lines, but not between them.
#[derive(Default)]
struct Prose {
    has_met_cells: bool,
    after_cells: Option<ReadError>,
    skipped: Option<SkippedLines>,
}

struct SkippedLines {
    first: u64,
    /// The start of the first.
    excerpt: String,
    count: u128,
}

impl Draft {
    pub(super) fn new(reading: Option<Reading>, ruling: Ruling) -> Self {
        // If the file names no rule, its states are those of the one that is chosen for it.
        let rule = ruling.chosen.filter(|rule| rule.states() > 2).unwrap_or_default();
        Self { reading, ruling, document: Document { rule, ..Document::default() }, ..Self::default() }
    }

    pub(super) fn warn(&mut self, warning: impl AsRef<str>) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(printable(warning.as_ref()));
        } else {
            self.unlisted_warnings += 1;
        }
    }

    /// Notes that the file holds something that the document won't.
    pub(super) fn leave_out(&mut self, loss: Loss) {
        self.left_out.insert(loss);
    }

    /// Warns of a loss once, however often the file repeats it.
    pub(super) fn warn_of(&mut self, loss: Loss, warning: &str) {
        if self.left_out.insert(loss) {
            self.warn(warning);
        }
    }

    /// Notes that what was just assumed could be chosen otherwise.
    pub(super) fn offer(&mut self, reading: Reading) {
        self.other_readings.push(reading);
    }

    pub(super) fn set_rule(&mut self, text: &str, line: u64) -> Result<(), ReadError> {
        self.document.rule = self.ruling.read(text, line)?.unwrap_or_default();
        Ok(())
    }

    pub(super) fn set_generation(&mut self, text: &str, line: &Line) -> Result<(), ReadError> {
        let digits = text.trim().trim_start_matches(['-', '−']);
        let unreadable =
            |_| line.error(format!("the generation “{}” is not a number from 0 to 2^128 − 1", excerpt(text)));
        let generation: u128 = digits.replace(',', "").parse().map_err(unreadable)?;
        if digits == text.trim() || generation == 0 {
            self.document.generation = generation;
        } else {
            self.warn(format!("The generation, −{generation}, is negative, so counting starts afresh."));
            self.leave_out(Loss::Generation);
            self.has_odd_negative_generation = generation % 2 == 1;
        }
        Ok(())
    }

    pub(super) fn comment(&mut self, text: &str) {
        self.script_lines.read(text);
        self.keep_comment(text);
    }

    /// Leaves out text round the pattern. But a script is kept as a comment, to be carried out.
    pub(super) fn leave_out_text(&mut self, text: &str) {
        self.leave_out(Loss::OtherText);
        if self.script_lines.read(text) {
            self.keep_comment(text);
        }
    }

    fn keep_comment(&mut self, text: &str) {
        let had_room = self.comment_bytes <= MOST_COMMENT_BYTES;
        self.comment_bytes += text.len() + size_of::<String>();
        if self.comment_bytes <= MOST_COMMENT_BYTES {
            self.document.comments.push(printable(text).trim_end().to_owned());
        } else if had_room {
            self.warn("Comments beyond the first 4 MiB were dropped.");
            self.leave_out(Loss::OtherText);
        }
    }

    /// A comment that may be `Name: …` or `Author: …`.
    pub(super) fn labelled_comment(&mut self, text: &str) {
        match text.split_once(':') {
            Some(("Name", name)) => self.name(name),
            Some(("Author", author)) => self.author(author),
            _ => self.comment(text.strip_prefix(' ').unwrap_or(text)),
        }
    }

    /// A `#` line of RLE or macrocell.
    pub(super) fn tagged_comment(&mut self, tag: &str, line: &Line) {
        match (tag, line.directive().map_or("", |(_, text)| text)) {
            ("N", name) => self.name(name),
            ("O", author) => self.author(author),
            ("C" | "c" | "D" | "", text) => self.comment(text),
            _ => self.comment(line.text()[1..].strip_prefix('C').unwrap_or(&line.text()[1..])),
        }
    }

    fn name(&mut self, text: &str) {
        match self.document.name {
            None => self.document.name = tidy(text),
            Some(_) => self.comment(text),
        }
    }

    fn author(&mut self, text: &str) {
        match self.document.author {
            None => self.document.author = tidy(text),
            Some(_) => self.comment(text),
        }
    }

    /// Brings to life the cell `start + (i, 0)` for each bit i of `bits`.
    pub(super) fn add_cells(&mut self, start: Point, bits: u64) -> Result<(), String> {
        if bits == 0 {
            return Ok(());
        }
        let [first, last] = [bits.trailing_zeros(), bits.ilog2()].map(|at| start + Point::new(at.into(), 0));
        if !Rect::UNIVERSE.encloses(Rect::spanning(first, last)) {
            return Err(out_of_reach());
        }
        self.cells.add(start, bits as u32);
        self.cells.add(start + Point::new(32, 0), (bits >> 32) as u32);
        self.check_spread()
    }

    /// Gives `state` to as many as 32 cells, from `start` to the right.
    pub(super) fn set_cells(&mut self, start: Point, count: u32, state: u8) -> Result<(), String> {
        if !Rect::UNIVERSE.encloses(Rect::spanning(start, start + Point::new(i64::from(count) - 1, 0))) {
            return Err(out_of_reach());
        }
        self.cells.set(start, u32::MAX >> (32 - count), state);
        self.check_spread()
    }

    /// As many leaves of this file's states as take the memory of `plain` two-state ones.
    pub(super) fn leaves_like(&self, plain: usize) -> usize {
        self.record_states.last().map_or(plain, |&(highest, _)| plain / leaf_weight(highest))
    }

    fn check_spread(&self) -> Result<(), String> {
        let most = self.leaves_like(MOST_LEAVES);
        if self.cells.is_larger_than(most) {
            return Err(format!(
                "the cells are scattered over more than {} squares of 32 × 32",
                grouped(most)
            ));
        }
        Ok(())
    }

    /// Brings to life the cells that are true, from `start` to the right.
    pub(super) fn add_row(
        &mut self,
        mut start: Point,
        cells: impl IntoIterator<Item = bool>,
    ) -> Result<(), String> {
        let mut word = 0;
        for (is_alive, x) in cells.into_iter().zip((0..64).cycle()) {
            word |= u64::from(is_alive) << x;
            if x == 63 {
                self.add_cells(start, std::mem::take(&mut word))?;
                start = start + Point::new(64, 0);
            }
        }
        self.add_cells(start, word)
    }

    /// Notes a cell of a coordinate list, whether or not it is new or on the grid.
    pub(super) fn list(&mut self, cell: Point, is_first: bool) {
        if self.listed.len() <= MOST_LISTED {
            self.listed.insert(if is_first { 0 } else { self.listed.len() }, cell);
        }
    }

    /// Whether the cells may have states above 1.
    pub(super) fn may_have_states(&self) -> bool {
        self.ruling.drops_marks() || self.ruling.is_unknown() || self.document.rule.states() > 2
    }

    /// The state that a cell gets, if the file gives it this one.
    pub(super) fn admit(&mut self, state: u32) -> Result<u8, String> {
        if self.ruling.drops_marks() {
            if state == u32::from(BOUNDARY) && !std::mem::replace(&mut self.has_boundary_cells, true) {
                self.warn("Boundary cells (state 6), which kill their neighbours, were read as dead. The outcome may differ.");
            }
            return Ok((state % 2) as u8);
        }
        let state = match u8::try_from(state) {
            Ok(state) if self.ruling.is_unknown() || u16::from(state) < self.document.rule.states() => state,
            _ if self.ruling.is_unknown() => {
                return Err(format!("a cell has state {state}, but the highest is 255"));
            }
            _ => return Err(no_such_state(state, &self.document.rule)),
        };
        if state > self.record_states.last().map_or(1, |record| record.0) {
            self.record_states.push((state, self.line));
        }
        Ok(state)
    }

    /// Notes a line of cells.
    pub(super) fn meet_cells(&mut self) -> Result<(), ReadError> {
        self.prose.has_met_cells = true;
        self.prose.after_cells.take().map_or(Ok(()), Err)
    }

    /// Skips a line that isn't cells. If more cells follow, it was a mistake among them, and `error` is due.
    pub(super) fn skip_prose(&mut self, line: &Line, error: impl FnOnce() -> ReadError) {
        self.skip_line(line.number, line.text());
        if self.prose.has_met_cells {
            self.prose.after_cells.get_or_insert_with(error);
        }
    }

    /// Skips a line that is known to be no part of the pattern.
    pub(super) fn skip_line(&mut self, number: u64, text: &str) {
        self.leave_out_text(text);
        let count = self.prose.skipped.as_ref().map_or(0, |skipped| skipped.count) + 1;
        match &mut self.prose.skipped {
            Some(skipped) if skipped.first < number => skipped.count = count,
            skipped => *skipped = Some(SkippedLines { first: number, excerpt: excerpt(text.trim()), count }),
        }
    }

    /// Warns of the lines that were skipped. If they are all that the file has, it is no empty pattern.
    fn report_skipped_lines(&mut self) -> Result<(), ReadError> {
        let Some(SkippedLines { first, excerpt, count }) = self.prose.skipped.take() else { return Ok(()) };
        if !self.prose.has_met_cells {
            let cause = format!("no pattern was found: “{excerpt}” is not cells, and nor is any other line");
            return Err(ReadError::on_line(first, cause));
        }
        if count == 1 {
            self.warn(format!("Line {first} is not part of the pattern, and was skipped."));
        } else {
            self.warn(format!(
                "{count} lines, from line {first}, are not part of the pattern, and were skipped."
            ));
        }
        Ok(())
    }

    /// Settles the rule, now that all of the file is known, and holds the cells to it.
    fn settle_rule(&mut self) -> Result<(), ReadError> {
        let rule = self.ruling.stop_waiting()?.unwrap_or(self.document.rule);
        self.document.rule = rule;
        let used = rule.file().map(|file| file.name());
        if self.ruling.finder.carried.iter().any(|carried| Some(&*carried.name) != used) {
            self.leave_out(Loss::OtherText);
        }
        if self.ruling.drops_marks() {
            self.leave_out(Loss::Marks);
        }
        if self.ruling.is_unknown() {
            // The rule that takes its place will drop any states that it doesn't have.
            return Ok(());
        }
        match self.record_states.iter().find(|record| u16::from(record.0) >= rule.states()) {
            Some(&(state, line)) => Err(ReadError::on_line(line, no_such_state(state.into(), &rule))),
            None => Ok(()),
        }
    }

    pub(super) fn finish(mut self) -> Result<Loaded, ReadError> {
        self.settle_rule()?;
        self.report_skipped_lines()?;
        if self.unlisted_warnings > 0 {
            self.warnings.push(format!("…and {} more like these.", grouped(self.unlisted_warnings)));
        }
        let mut document = self.document;
        document.pattern = document.pattern.union(&self.cells.build());
        if let Some(warning) = self.ruling.chosen.and_then(|rule| document.change_rule(rule)) {
            self.warnings.push(warning);
            self.left_out.insert(Loss::States);
        }
        self.warnings.extend(document.rule.file().into_iter().flat_map(|file| file.warnings()));
        // An alternating rule's odd generations are stored inverted, so they must stay odd.
        if self.has_odd_negative_generation && document.rule.alternates() {
            document.generation = 1;
        }
        let corner = self.position.or(self.frame.map(|_| Point::default()));
        let anchor = Anchor::with_corner(&document.pattern, corner, document.generation);
        if let Some(frame) = self.frame {
            if frame.has_margins_round(&document.pattern) {
                self.left_out.insert(Loss::Margins);
            }
            let placed = frame.place(&document.pattern, document.rule.topology());
            document.pattern = placed.pattern;
            if placed.is_guess {
                self.warnings.push(
                    "The picture's blank margins don't add up to the grid, and were counted from its top-left cell."
                        .into(),
                );
            }
        }
        if !document.rule.topology().is_plane()
            && let Some(warning) = document.clip_to_grid()
        {
            self.warnings.push(warning);
            self.left_out.insert(Loss::CellsOffGrid);
        }
        document.read_anchor(anchor);
        let Self { warnings, left_out, other_readings, .. } = self;
        let listed = (1..=MOST_LISTED).contains(&self.listed.len()).then(|| self.listed.into());
        Ok(Loaded { listed, document, warnings, left_out, format: None, other_readings })
    }
}

impl Document {
    /// Puts the cells under another rule, and says so if that has no place for some of their states.
    fn change_rule(&mut self, rule: Rule) -> Option<String> {
        let old = std::mem::replace(&mut self.rule, rule);
        let changed =
            self.pattern.map_states(|state| u8::from(rule.adopt(&old, state) != state)).population();
        self.pattern = self.pattern.map_states(|state| rule.adopt(&old, state));
        (changed > 0).then(|| {
            let what = if old.marks().is_some() { "marks" } else { "states" };
            format!("Dropped the {what} of {}, which {rule} has no place for.", counted(changed, "cell"))
        })
    }

    /// Drops the cells that are off the grid, and says so if there were any.
    pub(crate) fn clip_to_grid(&mut self) -> Option<String> {
        let before = self.pattern.population();
        self.pattern = self.moment().pattern;
        let dropped = before - self.pattern.population();
        (dropped > 0).then(|| dropped_outside_grid(dropped))
    }
}

pub(crate) fn dropped_outside_grid(cells: u128) -> String {
    format!("Dropped {} outside the grid.", counted(cells, "cell"))
}

/// How many bitmaps a leaf takes with states up to `highest`.
pub(super) fn leaf_weight(highest: u8) -> usize {
    if highest <= 1 { 1 } else { highest.ilog2() as usize + 2 }
}

pub(super) fn no_such_state(state: u32, rule: &Rule) -> String {
    let states = if rule.states() == 2 { "two".into() } else { rule.states().to_string() };
    format!("a cell has state {state}, but the rule {rule} has only {states} states")
}

pub(super) fn tidy(text: &str) -> Option<String> {
    Some(printable(text).trim().to_owned()).filter(|text| !text.is_empty())
}

pub(super) fn out_of_reach() -> String {
    "a cell lies more than 2^62 from the origin".into()
}

/// Reads `x y` or `x,y`.
pub(super) fn parse_position(text: &str) -> Result<Point, String> {
    let text = text.replace('−', "-");
    let numbers: Vec<_> =
        text.split([' ', '\t', ',']).filter(|word| !word.is_empty()).map(str::parse::<i128>).collect();
    match numbers[..] {
        [Ok(x), Ok(y)] => match (x.try_into(), y.try_into()) {
            (Ok(x), Ok(y)) if Rect::UNIVERSE.contains(Point::new(x, y)) => Ok(Point::new(x, y)),
            _ => Err(out_of_reach()),
        },
        _ => Err(format!("“{}” is not a position, which is two whole numbers", excerpt(text.trim()))),
    }
}

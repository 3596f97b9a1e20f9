//! Telling a file's format from what is in it.

use super::draft::Draft;
use super::input::Text;
use super::pasted::{self, unquoted};
use super::plaintext::{self, Spaces};
use super::{Format, Loss, ReadError, apgcode, coordinates, rle, ron};

pub(super) enum Detected {
    Rle { has_header: bool },
    Plaintext(Spaces),
    Life105,
    Life106,
    Macrocell,
    MCell,
    Coordinates,
    Ron,
    Apgcode(String),
}

impl Detected {
    /// The format that we write in its place.
    pub(super) fn writable(&self) -> Option<Format> {
        match self {
            Self::Rle { .. } => Some(Format::Rle),
            Self::Plaintext(_) => Some(Format::Plaintext),
            Self::Life105 | Self::Life106 => Some(Format::Life106),
            Self::Macrocell => Some(Format::Macrocell),
            Self::Coordinates => Some(Format::Coordinates),
            Self::Ron => Some(Format::Ron),
            Self::MCell | Self::Apgcode(_) => None,
        }
    }
}

/// Finds the format, and trims `text` to the part that is in it.
pub(super) fn detect(text: &mut Text, draft: &mut Draft) -> Result<Detected, ReadError> {
    pasted::plain_spaces(&mut text.head);
    if text.head.trim().is_empty() && text.rest.is_none() {
        return Err(ReadError::new("it is empty"));
    }
    if ron::looks_like(&text.head) {
        return Ok(Detected::Ron);
    }
    // Tags that follow the start of a pattern are part of its closing comments.
    let blocks = pasted::code_blocks(&text.head);
    let is_after_pattern = blocks.first().is_some_and(|block| by_marker(&text.head[..block.start]).is_some());
    let mut patterns = blocks
        .into_iter()
        .filter(|block| !is_after_pattern && recognise(&text.head[block.clone()]).is_some());
    if let Some(block) = patterns.next() {
        if patterns.next().is_some() {
            draft.warn("There is more than one pattern here. Only the first was read.");
            draft.leave_out(Loss::OtherPatterns);
        }
        draft.leave_out(Loss::OtherText);
        text.rest = text.rest.take().filter(|_| block.end == text.head.len());
        text.head = "\n".repeat(text.head[..block.start].matches('\n').count()) + &text.head[block];
    }
    match recognise(&text.head) {
        Some((format, restored)) => {
            if restored.is_some() && matches!(format, Detected::Plaintext(_)) {
                draft.warn(
                    "The line breaks were missing, so each word was read as a row. Blank rows may be lost.",
                );
            }
            if restored.as_ref().is_some_and(|restored| pasted::ink(restored) < pasted::ink(&text.head)) {
                draft.leave_out(Loss::OtherText);
            }
            text.head = restored.unwrap_or_else(|| std::mem::take(&mut text.head));
            Ok(format)
        }
        // Only RLE files are known to begin with this much comment.
        None if text.rest.is_some() && text.head.trim_start().starts_with('#') => {
            Ok(Detected::Rle { has_header: false })
        }
        None => Err(ReadError::new(
            "no pattern was found: it isn't RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell, RON, an apgcode or a list of coordinates",
        )),
    }
}

/// The format, and the text with its line breaks restored if it had lost them.
fn recognise(text: &str) -> Option<(Detected, Option<String>)> {
    if ron::looks_like(text) {
        return Some((Detected::Ron, None));
    }
    let restored = pasted::restore_line_breaks(text);
    let text = restored.as_deref().unwrap_or(text);
    Some((by_marker(text).or_else(|| by_look(text))?, restored))
}

/// Formats that announce themselves.
fn by_marker(text: &str) -> Option<Detected> {
    text.lines().map(unquoted).find_map(|line| {
        let packed =
            || line.chars().filter(|c| !c.is_whitespace()).take(9).collect::<String>().to_lowercase();
        match line.bytes().next()? {
            b'[' => line.starts_with("[M2]").then_some(Detected::Macrocell),
            b'#' if packed() == "#life1.05" => Some(Detected::Life105),
            b'#' if packed() == "#life1.06" => Some(Detected::Life106),
            b'#' => packed().starts_with("#mcell").then_some(Detected::MCell),
            _ => rle::Header::parse(line).map(|_| Detected::Rle { has_header: true }),
        }
    })
}

/// The rest go by what most of their text looks like.
fn by_look(text: &str) -> Option<Detected> {
    let lines = || text.lines().map(unquoted).filter(|line| !line.is_empty());
    let content = || lines().filter(|line| !line.starts_with(['#', '!']));
    let is_picture = |line: &str| plaintext::is_row(line);
    let is_runs = |line: &str| rle::looks_like_cells(line) && !is_picture(line);
    let weight = |is_kind: &dyn Fn(&str) -> bool| {
        let (count, bytes) =
            content().filter(|line| is_kind(line)).fold((0, 0), |sum, line| (sum.0 + 1, sum.1 + line.len()));
        // Among other text, one line proves nothing.
        if count > 1 || count == content().count() { bytes } else { 0 }
    };
    let is_closed_runs = content().any(|line| {
        is_runs(line) && line.contains('!') && line.contains(|c: char| c == '$' || c.is_ascii_digit())
    });
    let (pictures, runs, pairs) = (weight(&is_picture), weight(&is_runs), weight(&coordinates::is_entry));
    let has_blocks = lines().any(|line| line == "#P" || line.starts_with("#P "));
    let words =
        || text.split_whitespace().map(|word| word.trim_matches(|c: char| "\"'“”().,;<>".contains(c)));

    if lines().any(coordinates::is_heading) && pictures + runs == 0 || pairs > pictures.max(runs) {
        Some(Detected::Coordinates)
    } else if is_closed_runs || runs > pictures {
        Some(Detected::Rle { has_header: false })
    } else if pictures > 0 && has_blocks {
        Some(Detected::Life105)
    } else if pictures > 0 || text.trim_start().starts_with('!') {
        Some(Detected::Plaintext(Spaces::in_picture(text)))
    } else if let Some(word) = words().find(|word| apgcode::is_in(word)) {
        Some(Detected::Apgcode(word.to_owned()))
    } else {
        // Perhaps a damaged file: its own reader can say where.
        let first = content().next()?;
        let mostly = |letters: &str| {
            4 * first.chars().filter(|&c| letters.contains(c)).count() >= 3 * first.chars().count()
        };
        if first.contains('$') && mostly("bo$!0123456789")
            || first.starts_with("x =")
            || first.starts_with("x=")
        {
            Some(Detected::Rle { has_header: false })
        } else if mostly(".O*") {
            Some(Detected::Plaintext(Spaces::Layout))
        } else {
            mostly("0123456789-,;. \t").then_some(Detected::Coordinates)
        }
    }
}

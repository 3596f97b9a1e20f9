//! Vivify's own format, which the built-in library uses. `docs/formats.md` lists its fields.

use std::io::{self, Write};

use ron::extensions::Extensions;
use serde::{Deserialize, Serialize};

use super::draft::{Draft, tidy};
use super::frame::Frame;
use super::lines::Lines;
use super::rule_text::{self, Carried};
use super::{Document, Loss, ReadError, plaintext, runs};
use crate::model::pattern::Point;

use crate::support::text::excerpt;

/// Version 2 added `states`, `rule_file` and two behaviours. Version 3 stores Larger than Life with B0 inverted,
/// and added the behaviours of circuits.
const VERSION: u32 = 3;
/// A pattern with a longer side than this is written as RLE rather than as a picture.
const LARGEST_PICTURE: u64 = 100;

/// What the library knows of a pattern, beyond what other formats can hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub(crate) category: Option<String>,
    pub(crate) year: Option<i32>,
    pub(crate) behaviour: Option<Behaviour>,
}

/// A claim about what a pattern does, precise enough to be tested.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Behaviour {
    StillLife,
    Oscillator {
        period: u32,
    },
    Spaceship {
        period: u32,
        dx: i32,
        dy: i32,
    },
    /// Stays where it is, and sends out the same cells each period.
    Gun {
        period: u32,
    },
    /// Travels, and leaves the same cells behind each period.
    Puffer {
        period: u32,
        dx: i32,
        dy: i32,
    },
    /// Settles at this generation.
    Methuselah {
        lifespan: u32,
    },
    /// Has no cells left at this generation.
    Dies {
        lifespan: u32,
    },
    /// Has become two copies of itself after this period.
    Replicator {
        period: u32,
    },
    /// Has built a copy of itself after this period, though it has itself changed.
    Constructor {
        period: u32,
    },
    /// From this generation on, its one moving part lays the same trail each period.
    Highway {
        from: u32,
        period: u32,
    },
    /// Turns the glider that it comes with. This and the rest take another signal after their repeat time.
    Reflector {
        degrees: u32,
        repeat_time: u32,
    },
    /// Makes this many gliders of its glider or Herschel.
    Splitter {
        gliders: u32,
        repeat_time: u32,
    },
    Eater {
        repeat_time: u32,
    },
    /// Gives a Herschel after this many generations.
    Conduit {
        generations: u32,
        repeat_time: u32,
    },
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    version: u32,
    #[serde(skip_serializing_if = "is_default")]
    name: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    category: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    discoverer: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    year: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    description: Option<String>,
    rule: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    behaviour: Option<Behaviour>,
    #[serde(skip_serializing_if = "is_default")]
    generation: u128,
    #[serde(skip_serializing_if = "is_default")]
    position: Option<(i64, i64)>,
    #[serde(skip_serializing_if = "is_default")]
    cells: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    states: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    rle: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    rule_file: Vec<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Optional fields are written without `Some`.
fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

pub(super) fn looks_like(text: &str) -> bool {
    let start = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with("//"))
        .unwrap_or_default();
    let has_field = |name: &str| {
        text.match_indices(name).any(|(at, _)| text[at + name.len()..].trim_start().starts_with(':'))
    };
    (start.starts_with('(') || start.starts_with("#!["))
        && ["version", "cells", "rle"].into_iter().any(has_field)
}

/// The version field of any of our RON files, even one that can't be parsed.
pub(crate) fn stated_version(text: &str) -> Option<u32> {
    text.split_once("version:")?.1.split([',', ')']).next()?.trim().parse().ok()
}

pub(super) fn read(lines: &mut Lines, draft: &mut Draft) -> Result<(), ReadError> {
    let text = lines.rest()?;
    let line_of = |needle: &str| text[..text.find(needle).unwrap_or(0)].matches('\n').count() as u64 + 1;
    let check_version = |version: u32| match version {
        0 => Err(ReadError::new("the file needs a first field “version: 1”")),
        1..=VERSION => Ok(()),
        _ => Err(ReadError::new(format!("the file is of version {version}, which needs a newer Vivify"))),
    };
    let file: File = options().from_str(&text).map_err(|error| {
        // A newer file may well have fields that this version doesn't know.
        let on_line = || ReadError::on_line(error.span.start.line as u64, &error.code);
        stated_version(&text).and_then(|version| check_version(version).err()).unwrap_or_else(on_line)
    })?;
    check_version(file.version)?;
    // Outside the strings, only a comment has a slash.
    if text.replace("\\\\", "").replace("\\\"", "").split('"').step_by(2).any(|code| code.contains('/')) {
        draft.leave_out(Loss::OtherText);
    }

    if !file.rule_file.is_empty() {
        let start = text.find("\"@RULE").map_or_else(|| line_of("rule_file:"), |_| line_of("\"@RULE"));
        let unnamed = || ReadError::on_line(start, "a rule file starts with @RULE and the rule's name");
        draft
            .ruling
            .finder
            .carried
            .push(Carried::new(&file.rule_file.join("\n"), start).ok_or_else(unnamed)?);
    }
    file.rule.map_or(Ok(()), |rule| draft.set_rule(&rule, line_of("rule:")))?;
    if file.version < 3 {
        draft.document.rule = draft.document.rule.migrated_from_uninverted_b0();
    }
    let corner = file.position.map_or_else(Point::default, |(x, y)| Point::new(x, y));
    if file.position.is_none() {
        let width = file.cells.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        draft.frame = Some(Frame::claimed(width as u64, file.cells.len() as u64));
    }
    for (y, row) in (0..).zip(&file.cells) {
        let added = match plaintext::is_row(row) {
            true => plaintext::add_row(row, corner + Point::new(0, y), draft),
            false => Err(format!("the row “{}” has something other than . and O", excerpt(row))),
        };
        added.map_err(|cause| ReadError::on_line(line_of(row), cause))?;
    }
    for (field, cells) in [("states:", file.states.join("$")), ("rle:", file.rle.unwrap_or_default())] {
        let mut decoder = runs::Decoder::new(corner);
        draft.line = line_of(field);
        let decoded = decoder.feed(cells.as_bytes(), draft).map(drop).and_then(|()| decoder.flush(draft));
        decoded.map_err(|cause| ReadError::on_line(draft.line, cause))?;
    }

    file.description.iter().flat_map(|text| text.split('\n')).for_each(|line| draft.comment(line));
    let document = &mut draft.document;
    [document.name, document.author, document.facts.category] =
        [file.name, file.discoverer, file.category].map(|text| text.as_deref().and_then(tidy));
    (document.generation, document.facts.year, document.facts.behaviour) =
        (file.generation, file.year, file.behaviour);
    Ok(())
}

/// A file is written in the oldest version that can hold it, so that older releases open it if they can.
fn oldest_version_for(Document { rule, facts, .. }: &Document) -> u32 {
    use Behaviour::{Conduit, Eater, Reflector, Splitter};
    let is_circuit =
        matches!(facts.behaviour, Some(Reflector { .. } | Splitter { .. } | Eater { .. } | Conduit { .. }));
    if rule.inverts_larger_than_life() || is_circuit {
        3
    } else if rule.is_two_state() {
        1
    } else {
        2
    }
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let bounds = document.pattern.bounds();
    let is_small = bounds.is_none_or(|bounds| bounds.width().max(bounds.height()) <= LARGEST_PICTURE);
    let mut cells = Vec::new();
    let has_states = document.rule.states() > 2;
    match (is_small, has_states) {
        (true, false) => plaintext::draw(&document.pattern, &mut cells),
        (true, true) => plaintext::draw_states(&document.pattern, &mut cells),
        (false, _) => runs::encode(&document.pattern, has_states, &mut cells),
    }?;
    let cells = String::from_utf8_lossy(&cells);
    let lines_if = |is_wanted, text: &str| text.lines().filter(|_| is_wanted).map(str::to_owned).collect();
    let corner = bounds.map(|bounds| (bounds.left, bounds.top));
    let file = File {
        version: oldest_version_for(document),
        name: document.name.clone(),
        category: document.facts.category.clone(),
        discoverer: document.author.clone(),
        year: document.facts.year,
        description: (!document.comments.is_empty()).then(|| document.comments.join("\n")),
        rule: Some(document.rule.to_string()),
        behaviour: document.facts.behaviour,
        generation: document.generation,
        position: corner.filter(|&corner| corner != (0, 0) || !document.rule.topology().is_plane()),
        cells: lines_if(is_small && !has_states, &cells),
        states: lines_if(is_small && has_states, &cells),
        rule_file: lines_if(true, &rule_text::to_carry(&document.rule).unwrap_or_default()),
        rle: (!is_small).then(|| cells.replace('\n', "")),
    };
    let style = ron::ser::PrettyConfig::new().compact_structs(false).depth_limit(2);
    writeln!(out, "{}", options().to_string_pretty(&file, style).map_err(io::Error::other)?)
}

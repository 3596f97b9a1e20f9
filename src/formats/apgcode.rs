//! Apgcodes, Catagolue's names for objects: `xq4_153` is a spaceship of period 4, drawn as `153`.
//!
//! The drawing is in strips five rows high, with one character for each column of a strip. Under a rule of
//! more states there is a drawing for each binary digit of a cell's code, with `_` between them.

use rustc_hash::FxHashMap;

use super::ReadError;
use super::draft::Draft;
use super::frame::Frame;
use crate::model::pattern::{Point, Rect};
use crate::model::rule::{Law, Rule};
use crate::support::text::excerpt;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// What the start of an apgcode says of its object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Prefix {
    StillLife {
        cells: u64,
    },
    Oscillator {
        period: u64,
    },
    Ship {
        period: u64,
    },
    /// A gun or a puffer.
    Growth,
}

impl Prefix {
    /// `None` for any other code, such as that of an object that is too large to draw.
    pub(crate) fn of(code: &str) -> Option<Self> {
        if code.starts_with("yl") {
            return Some(Self::Growth);
        }
        let (letter, number, _) = split(code)?;
        let number = number.parse().ok()?;
        Some(match letter {
            's' => Self::StillLife { cells: number },
            'p' => Self::Oscillator { period: number },
            _ => Self::Ship { period: number },
        })
    }

    /// An oscillator's or a ship's.
    pub(crate) fn period(self) -> Option<u64> {
        match self {
            Self::Oscillator { period } | Self::Ship { period } => Some(period),
            Self::StillLife { .. } | Self::Growth => None,
        }
    }
}

pub(crate) fn is_ship(code: &str) -> bool {
    matches!(Prefix::of(code), Some(Prefix::Ship { .. }))
}

/// The prefix's letter and number, and the drawing.
fn split(code: &str) -> Option<(char, &str, &str)> {
    let (prefix, drawing) = code.strip_prefix('x')?.split_once('_')?;
    let number = prefix.strip_prefix(['s', 'p', 'q'])?;
    let is_number = !number.is_empty() && number.bytes().all(|c| c.is_ascii_digit());
    is_number.then_some((prefix.chars().next()?, number, drawing))
}

/// Codes such as `yl144_1_16_afb5…`, `ov_s23` and `zz_LINEAR` name a pattern that grows or is too large to draw.
fn has_no_drawing(code: &str) -> bool {
    let is_numbered = |prefix| {
        code.strip_prefix(prefix).is_some_and(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_one_word = code.contains('_') && code.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_one_word && (["yl", "ov_s", "ov_p", "ov_q"].into_iter().any(is_numbered) || code.starts_with("zz_"))
}

/// The code and the rule, from `code/rule` or from the address of an object's page on Catagolue.
fn code_and_rule(word: &str) -> (&str, Option<&str>) {
    let mut parts = word.split_once("/object/").map_or(word, |(_, path)| path).split('/');
    (parts.next().unwrap_or_default(), parts.next().filter(|rule| !rule.is_empty()))
}

/// Whether a word is an apgcode, or an address with one in it.
pub(crate) fn is_in(word: &str) -> bool {
    let (code, _) = code_and_rule(word);
    split(code).is_some() || has_no_drawing(code)
}

/// The first word with a drawing in it, or failing that with any apgcode.
pub(super) fn find(text: &str) -> Option<&str> {
    let words = text.split_whitespace().map(|word| word.trim_matches(|c: char| "\"'“”().,;<>".contains(c)));
    words.filter(|word| is_in(word)).min_by_key(|word| has_no_drawing(code_and_rule(word).0))
}

pub(super) fn read(word: &str, draft: &mut Draft) -> Result<(), ReadError> {
    let (code, rule) = code_and_rule(word);
    if has_no_drawing(code) {
        return Err(ReadError::new(format!(
            "the apgcode “{}” holds no cells: it only names a pattern that grows or is too large to draw",
            excerpt(code)
        )));
    }
    if let Some(rule) = rule {
        draft.set_rule(rule, 1)?;
    }
    let invalid = |why: &str| ReadError::new(format!("“{}” is not an apgcode: {why}", excerpt(code)));
    let (kind, number, drawing) = split(code).ok_or_else(|| invalid("it has no prefix such as xs4_"))?;
    let rule = draft.document.rule;
    if rule.states() == 2 && drawing.contains('_') {
        return Err(invalid("a second “_” needs a rule of more than two states"));
    }
    let mut codes: FxHashMap<Point, u32> = FxHashMap::default();
    for (layer, digit) in drawing.split('_').zip(0..) {
        let bit = 1u32.checked_shl(digit).ok_or_else(|| invalid("it has too many layers"))?;
        read_layer(layer, |cell| *codes.entry(cell).or_default() |= bit).map_err(invalid)?;
    }
    let states: FxHashMap<u32, u8> =
        (1..rule.states()).map(|it| (code_of(it as u8, &rule), it as u8)).collect();
    for (&cell, code) in &codes {
        let state = *states.get(code).ok_or_else(|| invalid("it has a state that the rule doesn't"))?;
        let state = draft.admit(state.into()).map_err(ReadError::new)?;
        draft.set_cells(cell, 1, state).map_err(ReadError::new)?;
    }
    let population = codes.len();
    if drawing.is_empty() {
        return Err(invalid("nothing follows the “_”"));
    }
    if kind == 's' && number.parse() != Ok(population) {
        draft.warn(format!(
            "The code says that it has {number} cells but draws {population}, so it may be mistyped."
        ));
    }
    draft.document.name = Some(code.to_owned());
    draft.frame = Some(Frame::default());
    Ok(())
}

fn read_layer(drawing: &str, mut add: impl FnMut(Point)) -> Result<(), &'static str> {
    let mut values =
        drawing.bytes().map(|c| DIGITS.iter().position(|&digit| digit == c).map(|value| value as i64));
    let mut at = Point::default();
    while let Some(value) = values.next() {
        match value.ok_or("only digits and small letters may follow the first “_”")? {
            32 => at.x += 2,
            33 => at.x += 3,
            34 => at.x += 4 + values.next().flatten().ok_or("a “y” needs a digit or letter after it")?,
            35 => at = Point::new(0, at.y + 5),
            column => {
                (0..5).filter(|y| column >> y & 1 == 1).for_each(|y| add(at + Point::new(0, y)));
                at.x += 1;
            }
        }
    }
    Ok(())
}

/// A dying cell's code counts down, above a digit for being alive and one for dying.
fn code_of(state: u8, rule: &Rule) -> u32 {
    match rule.law() {
        Law::Generations(..) | Law::Range(_) if state > 1 => {
            4 * u32::from(rule.states() - u16::from(state)) - 2
        }
        _ => state.into(),
    }
}

/// The drawing of these cells and states as they lie, without a prefix.
pub(crate) fn draw(cells: &[(Point, u8)], rule: &Rule) -> String {
    let Some(bounds) = Rect::around(cells.iter().map(|cell| cell.0)) else { return "0".into() };
    let digits = cells.iter().fold(1, |all, cell| all | code_of(cell.1, rule)).ilog2() + 1;
    let layer = |digit: u32| {
        draw_layer(
            cells.iter().filter(|cell| code_of(cell.1, rule) >> digit & 1 == 1).map(|cell| cell.0),
            bounds,
        )
    };
    (0..digits).map(layer).collect::<Vec<_>>().join("_")
}

fn draw_layer(cells: impl Iterator<Item = Point>, bounds: Rect) -> String {
    let place =
        |cell: Point| ((cell.y - bounds.top) / 5, cell.x - bounds.left, 1 << ((cell.y - bounds.top) % 5));
    let mut places: Vec<(i64, i64, usize)> = cells.map(place).collect();
    places.sort_unstable();
    let mut text = String::new();
    let (mut strip, mut x) = (0, 0);
    for column in places.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        while strip < column[0].0 {
            text.push('z');
            (strip, x) = (strip + 1, 0);
        }
        while x < column[0].1 {
            let gap = (column[0].1 - x).min(39);
            match gap {
                1..=3 => text.push(['0', 'w', 'x'][gap as usize - 1]),
                _ => text.extend(['y', char::from(DIGITS[gap as usize - 4])]),
            }
            x += gap;
        }
        text.push(char::from(DIGITS[column.iter().map(|place| place.2).sum::<usize>()]));
        x += 1;
    }
    if text.is_empty() { "0".into() } else { text }
}

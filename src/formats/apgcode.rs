//! Apgcodes, Catagolue's names for objects: `xq4_153` is a spaceship of period 4, drawn as `153`.
//!
//! The drawing is in strips five rows high, with one character for each column of a strip.

use super::ReadError;
use super::draft::Draft;
use crate::pattern::{Point, Rect};
use crate::text::excerpt;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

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
    let mut values =
        drawing.bytes().map(|c| DIGITS.iter().position(|&digit| digit == c).map(|value| value as i64));
    let (mut at, mut population) = (Point::default(), 0);
    while let Some(value) = values.next() {
        match value.ok_or_else(|| invalid("only digits and small letters may follow the first “_”"))? {
            32 => at.x += 2,
            33 => at.x += 3,
            34 => {
                at.x += 4 + values
                    .next()
                    .flatten()
                    .ok_or_else(|| invalid("a “y” needs a digit or letter after it"))?
            }
            35 => at = Point::new(0, at.y + 5),
            column => {
                for y in 0..5 {
                    draft
                        .add_cells(at + Point::new(0, y), (column >> y & 1) as u64)
                        .map_err(ReadError::new)?;
                }
                at.x += 1;
                population += column.count_ones();
            }
        }
    }
    if drawing.is_empty() {
        return Err(invalid("nothing follows the “_”"));
    }
    if kind == 's' && number.parse() != Ok(population) {
        draft.warn(format!(
            "The code says that it has {number} cells but draws {population}, so it may be mistyped."
        ));
    }
    draft.document.name = Some(code.to_owned());
    draft.floating = Some((0, 0));
    Ok(())
}

/// The drawing of these cells as they lie, without a prefix.
pub(crate) fn draw(cells: &[Point]) -> String {
    let Some(bounds) = Rect::around(cells.iter().copied()) else { return "0".into() };
    let place =
        |cell: &Point| ((cell.y - bounds.top) / 5, cell.x - bounds.left, 1 << ((cell.y - bounds.top) % 5));
    let mut places: Vec<(i64, i64, usize)> = cells.iter().map(place).collect();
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
    text
}

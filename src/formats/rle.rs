//! RLE, with Golly's `#CXRLE` line, the older `#P`, `#R` and `#r`, and the lines of the 5S ship database.

use std::io::{self, Write};

use super::comments::write_tagged_comments;
use super::draft::{Draft, parse_position};
use super::frame::Frame;
use super::lines::{Line, Lines};
use super::rule_text::{self, Carried};
use super::runs::{self, Decoder};
use super::{Document, Loss, ReadError};
use crate::model::pattern::{Pattern, Point, Rect};
use crate::model::rule::Rule;
use crate::support::text::excerpt;

/// What may come between the parts of a header.
const GAPS: [char; 4] = [' ', '\t', ',', ';'];

/// `x = 3, y = 3`, and what follows it.
pub(super) struct Header<'a> {
    size: (u64, u64),
    /// The rule, if it isn't among the keys in `rest`.
    rule: Option<&'a str>,
    rest: &'a str,
}

impl<'a> Header<'a> {
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let Some((width, rest)) = side(text, "x") else { return Self::parse_ship(text) };
        let (height, rest) = side(rest, "y")?;
        Some(Self { size: (width, height), rule: None, rest })
    }

    /// The 5S database has a ship on each line: its population, rule, dx, dy, period and cells.
    fn parse_ship(text: &'a str) -> Option<Self> {
        let is_number = |field: &str| field.trim().parse::<i64>().is_ok();
        let (population, rest) = text.split_once(',').filter(|(population, _)| !population.contains('#'))?;
        // The rule may hold commas, so the other fields are counted back from the end of the cells.
        let end = rest.find('!').map_or(rest.len(), |at| at + 1);
        let mut fields = rest[..end].rsplitn(5, ',');
        let cells = fields.next()?;
        let is_ship = is_number(population)
            && cells.contains(['o', 'A'])
            && cells.contains(['$', '!'])
            && fields.by_ref().take(3).all(is_number);
        let rule = fields.next().filter(|rule| is_ship && !is_number(rule))?;
        Some(Self { size: (0, 0), rule: Some(rule.trim()), rest: &rest[end - cells.len()..] })
    }

    /// Prose may say `x = 3` too, so this is tried only where there is no whole header.
    fn parse_without_height(text: &'a str) -> Option<Self> {
        let (width, rest) = side(text, "x")?;
        let is_header = any_key(rest).is_some()
            || rest.trim_matches(GAPS).is_empty()
            || looks_like_cells(rest.trim_matches(GAPS));
        is_header.then_some(Self { size: (width, 0), rule: None, rest })
    }
}

/// The number after `key =`, and what follows it.
fn side<'a>(text: &'a str, key: &str) -> Option<(u64, &'a str)> {
    let value = after_key(text, key)?.trim_start_matches('-');
    let (digits, rest) = value.split_at(value.find(|c: char| !c.is_ascii_digit()).unwrap_or(value.len()));
    (!digits.is_empty()).then(|| (digits.parse().unwrap_or(u64::MAX), rest))
}

/// The key and what follows its `=`, if the text starts with any.
fn any_key(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(GAPS);
    let (key, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
    let value = rest.trim_start().strip_prefix('=')?.trim_start();
    key.starts_with(char::is_alphabetic).then_some((key, value))
}

/// What follows `key =`, if the text starts with that.
fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (word, rest) = text.trim_start_matches(GAPS).split_at_checked(key.len())?;
    word.eq_ignore_ascii_case(key).then_some(rest)?.trim_start().strip_prefix(['=', ':']).map(str::trim_start)
}

/// Whether a line of a file with no header is cells, or could be.
pub(super) fn looks_like_cells(text: &str) -> bool {
    let cells = text.split('!').next().unwrap_or_default();
    let letters = if cells.contains('$') { "bo$ xyz.ABCDEFO\\" } else { "bo " };
    let has_tag = cells.contains(['b', 'o', '$']);
    has_tag && cells.chars().all(|c| c.is_ascii_digit() || letters.contains(c))
}

/// Whether the start of a long file is all comment. A picture's rows may start with `#` too, but have no words.
pub(super) fn is_all_comment(text: &str) -> bool {
    text.lines().all(|line| line.trim().is_empty() || line.trim_start().starts_with('#'))
        && text.contains(|c: char| c.is_alphabetic() && !"OoXx".contains(c))
}

pub(super) fn read(lines: &mut Lines, draft: &mut Draft, has_header: bool) -> Result<(), ReadError> {
    let mut position = None;
    let mut size = None;
    let mut decoder = None;
    let mut last_line = 0;
    while let Some(piece) = lines.next_piece()? {
        (last_line, draft.line) = (piece.number, piece.number);
        let (header_text, mut cells);
        cells = piece.bytes;
        if piece.starts_line && cells.trim_ascii_start().starts_with(b"#") {
            let line = piece.whole_line()?;
            match decoder {
                None => read_directive(&line, &mut position, draft)?,
                Some(_) => draft.tagged_comment(line.directive().map_or("", |(tag, _)| tag), &line),
            }
            continue;
        }
        if decoder.is_none() {
            header_text = String::from_utf8_lossy(cells);
            let mut text = header_text.trim();
            let header =
                Header::parse(text).or_else(|| Header::parse_without_height(text).filter(|_| !has_header));
            if let Some(header) = header.filter(|_| size.is_none()) {
                if let Some(rule) = header.rule {
                    draft.set_rule(rule, piece.number)?;
                }
                (size, text) = (Some(header.size), read_keys(header.rest, piece.number, draft)?);
            } else if size.is_none() && !text.is_empty() && (has_header || !starts_pattern(text)) {
                skip_introduction(&piece.whole_line()?, has_header, draft)?;
                continue;
            }
            if after_key(text, "rule").is_some() {
                text = read_keys(text, piece.number, draft)?;
            }
            cells = text.trim_start_matches(GAPS).as_bytes();
            if cells.is_empty() {
                continue;
            }
        }
        if decoder.is_none() {
            draft.meet_cells()?;
            draft.position = position;
        }
        let decoder = decoder.get_or_insert_with(|| Decoder::new(position.unwrap_or_default()));
        if let Some(rest) =
            decoder.feed(cells, draft).map_err(|cause| ReadError::on_line(piece.number, cause))?
        {
            draft.frame = frame_of(position, size);
            trailing_comment(rest, draft);
            return read_trailing_comments(lines, draft);
        }
    }
    if decoder.is_none() && size.is_some() && !has_header {
        return Err(ReadError::on_line(last_line, "an RLE header has neither its height nor any cells"));
    }
    if decoder.is_none() && size.is_none() {
        return Err(ReadError::new("no pattern was found: there is neither an RLE header nor any cells"));
    }
    draft.frame = frame_of(position, size);
    draft.warn("The closing “!” is missing, so the pattern may be cut off.");
    decoder
        .map_or(Ok(()), |mut decoder| decoder.flush(draft))
        .map_err(|cause| ReadError::on_line(last_line, cause))
}

/// Whether a line of a file with no header is the first of its pattern.
fn starts_pattern(text: &str) -> bool {
    looks_like_cells(text) || after_key(text, "rule").is_some()
}

fn frame_of(position: Option<Point>, size: Option<(u64, u64)>) -> Option<Frame> {
    let (width, height) = size.unwrap_or_default();
    position.is_none().then(|| Frame::claimed(width, height))
}

/// Text before a header is plainly not cells. With no header to go by, a damaged first line of cells could pass for it.
fn skip_introduction(line: &Line, has_header: bool, draft: &mut Draft) -> Result<(), ReadError> {
    let error = || line.error(format!("“{}” is neither an RLE header nor cells", excerpt(line.text())));
    if has_header {
        draft.leave_out_text(line.text());
        return Ok(());
    }
    if line.text().contains('$') || after_key(line.text(), "x").is_some() {
        return Err(error());
    }
    draft.skip_prose(line, error);
    Ok(())
}

/// Reads the rule and skips the other keys of a header. Gives what follows them.
fn read_keys<'a>(mut text: &'a str, line: u64, draft: &mut Draft) -> Result<&'a str, ReadError> {
    loop {
        if let Some(value) = after_key(text, "rule") {
            // A rule may hold commas and spaces, so it runs up to the next key.
            let mut gaps = value.match_indices(GAPS).take(16).map(|(at, _)| at);
            let next_key = gaps.find(|&at| any_key(&value[at..]).is_some() && !value[..at].contains('!'));
            let (rule, keys) = value.split_at(next_key.unwrap_or(value.len()));
            text = &value[rule.len() - read_rule(rule, line, draft)?.len()..];
            if keys.is_empty() {
                return Ok(text);
            }
        } else if let Some((_, value)) = any_key(text).filter(|(key, _)| *key != "x") {
            draft.leave_out(Loss::Settings);
            let end = match value.chars().next() {
                Some('(') => value.find(')').map(|at| at + 1),
                Some('"') => value[1..].find('"').map(|at| at + 2),
                _ => value.find(GAPS),
            };
            text = &value[end.unwrap_or(value.len())..];
        } else {
            return Ok(text);
        }
    }
}

/// Reads the rule at the start of `text`, and gives the rest: cells, if the line break before them was lost.
fn read_rule<'a>(text: &'a str, line: u64, draft: &mut Draft) -> Result<&'a str, ReadError> {
    let mut ends: Vec<_> =
        text.match_indices([' ', '\t']).map(|(at, _)| at).take(8).chain([text.len()]).collect();
    let rule_to = |end: usize| text[..end].trim_end_matches([',', ';']).trim_matches('"');
    ends.retain(|&end| rule_to(end).parse::<Rule>().is_ok());
    // "Life Foo" is an unknown rule, not Life followed by cells.
    let end = ends.pop().filter(|&end| {
        end == text.len() || text[end..].contains(['$', '!']) || looks_like_cells(&text[end..])
    });
    let first_word = || text.split_whitespace().next().filter(|_| text.contains(['$', '!']));
    match end {
        _ if text.is_empty() => Ok(""),
        Some(end) => draft.set_rule(rule_to(end), line).map(|()| &text[end..]),
        None => {
            let end = first_word().map_or(text.len(), str::len);
            draft.set_rule(rule_to(end), line).map(|()| &text[end..])
        }
    }
}

fn read_directive(line: &Line, position: &mut Option<Point>, draft: &mut Draft) -> Result<(), ReadError> {
    let Some((tag, text)) = line.directive() else { return Ok(()) };
    match tag {
        "CXRLE" => read_extended(text, line, position, draft)?,
        "P" | "R"
            if text.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-')
                && !text.contains('/') =>
        {
            *position = Some(parse_position(text).map_err(|cause| line.error(cause))?);
        }
        "r" | "R" if !text.trim().is_empty() => draft.set_rule(text, line.number)?,
        _ => draft.tagged_comment(tag, line),
    }
    Ok(())
}

/// The keys of a `#CXRLE` line. Programs differ in where they put spaces, so only an `=` marks a key.
fn read_extended(
    text: &str,
    line: &Line,
    position: &mut Option<Point>,
    draft: &mut Draft,
) -> Result<(), ReadError> {
    let parts: Vec<_> = text.split('=').map(str::trim).collect();
    for (at, pair) in parts.windows(2).enumerate() {
        let key = pair[0].rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        // A value ends at the next word, or at the next key if no space comes before that.
        let is_last = at + 2 == parts.len();
        let words = pair[1].split_whitespace().take_while(|word| !word.starts_with(char::is_alphabetic));
        let value: String = words.collect();
        let value = value.trim_end_matches(|c: char| c == ',' || !is_last && c.is_alphabetic());
        match key.to_lowercase().as_str() {
            "pos" => *position = Some(parse_position(value).map_err(|cause| line.error(cause))?),
            "gen" => draft.set_generation(if value.is_empty() { pair[1] } else { value }, line)?,
            _ => draft.leave_out(Loss::Settings),
        }
    }
    Ok(())
}

fn read_trailing_comments(lines: &mut Lines, draft: &mut Draft) -> Result<(), ReadError> {
    while let Some(piece) = lines.next_piece()? {
        if Header::parse(&String::from_utf8_lossy(&piece.bytes[..piece.bytes.len().min(200)])).is_some() {
            draft.warn(format!("Another pattern starts on line {}. Only the first was read.", piece.number));
            draft.leave_out(Loss::OtherPatterns);
            break;
        }
        let text = String::from_utf8_lossy(piece.bytes);
        if draft.ruling.is_waiting() && rule_text::name_in(&text).is_some() {
            let (heading, line) = (text.trim_start().to_owned(), piece.number);
            draft.ruling.finder.carried.extend(Carried::to_the_end(&heading, line, lines)?);
            break;
        }
        trailing_comment(piece.bytes, draft);
    }
    Ok(())
}

fn trailing_comment(bytes: &[u8], draft: &mut Draft) {
    let line = Line { raw: String::from_utf8_lossy(bytes), number: 0 };
    match line.directive() {
        Some((tag, _)) => draft.tagged_comment(tag, &line),
        None if line.text().is_empty() => {}
        None => draft.comment(line.text()),
    }
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    write_without_rule_text(document, out)?;
    rule_text::to_carry(&document.rule).map_or(Ok(()), |text| writeln!(out, "\n{text}"))
}

pub(super) fn write_without_rule_text(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let bounds = document.pattern.bounds();
    let Point { x, y } = bounds.map_or_else(Point::default, |bounds| bounds.corner());
    // Golly reads this only as the first line. Without it, a bounded grid would centre the pattern.
    if (x, y) != (0, 0) || document.generation != 0 || !document.rule.topology().is_plane() {
        let generation =
            if document.generation == 0 { String::new() } else { format!(" Gen={}", document.generation) };
        writeln!(out, "#CXRLE Pos={x},{y}{generation}")?;
    }
    write_tagged_comments(document, ["#N ", "#O ", "#C "], out)?;
    let (width, height) = bounds.map_or((0, 0), |bounds| (bounds.width(), bounds.height()));
    writeln!(out, "x = {width}, y = {height}, rule = {}", document.rule)?;
    runs::encode(&document.pattern, document.rule.states() > 2, out)
}

/// RLE of the cells in `area` that keeps their margins, as Golly's clipboard does.
pub(crate) fn rle_in_box(pattern: &Pattern, rule: &Rule, area: Rect) -> String {
    let mut text = format!("x = {}, y = {}, rule = {rule}\n", area.width(), area.height()).into_bytes();
    runs::encode_from(area.corner(), pattern, rule.states() > 2, &mut text)
        .expect("a vector takes any bytes");
    String::from_utf8(text).expect("every writer writes UTF-8")
}

/// The width and height that an RLE's header gives.
pub(crate) fn rle_size(text: &str) -> Option<(u64, u64)> {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'))?;
    Some(Header::parse(first)?.size)
}

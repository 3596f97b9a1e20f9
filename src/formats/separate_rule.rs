//! A rule file's text that stands apart from its pattern: before the cells, or in a forum's code block of its own.
//!
//! It is taken out before the pattern's format is detected. One that simply follows the cells is left to the RLE reader.

use std::io::{Cursor, Read};

use super::input::{Text, read_at_most};
use super::pasted::{plain_spaces, unquoted};
use super::rule_text::{Carried, name_in, starts_transitions, unquote};
use super::{ReadError, macrocell, rle};
use crate::model::rule::RuleFile;

const OPENING_TAGS: [&str; 5] = ["[code]", "<code>", "<pre>", "```", "~~~"];
const CLOSING_TAGS: [&str; 5] = ["[/code]", "</code>", "</pre>", "```", "~~~"];

/// Gives each such rule, and leaves blank lines in its place, so that the pattern's lines keep their numbers.
pub(super) fn take_all(text: &mut Text) -> Result<Vec<Carried>, ReadError> {
    if !text.head.contains("@RULE") {
        return Ok(Vec::new());
    }
    plain_spaces(&mut text.head);
    if next_rule(&text.head, &mut false).is_none() {
        return Ok(Vec::new());
    }
    extend_head(text)?;
    let (mut rules, mut kept, mut unread) = (Vec::new(), String::new(), &text.head[..]);
    let (mut line, mut has_met_pattern) = (1, false);
    while let Some(start) = next_rule(unread, &mut has_met_pattern) {
        // With no pattern before it or after it, this is only a rule file, perhaps with an example in its description.
        let end = length_of_rule(&unread[start..]).map(|length| start + length);
        let Some(end) = end.or(has_met_pattern.then_some(unread.len())) else { break };
        let (before, rule) = (&unread[..start], &unread[start..end]);
        let (heading, body) = rule.split_once('\n').unwrap_or((rule, ""));
        line += before.matches('\n').count() as u64;
        rules.extend(Carried::new(&format!("{heading}\n{}", unquote(body)), line));
        let lines = rule.matches('\n').count();
        line += lines as u64;
        kept += before;
        kept += &"\n".repeat(lines);
        unread = &unread[end..];
    }
    text.head = kept + unread;
    Ok(rules)
}

/// The name and the text of each rule in a post, once it is known to compile. If the post has a pattern too, there are
/// none, since the pattern carries them.
pub(crate) fn rules_without_pattern(text: &str) -> Result<Vec<(String, String)>, ReadError> {
    let (mut text, mut rules, mut has_met_pattern) = (text.to_owned(), Vec::new(), false);
    plain_spaces(&mut text);
    let mut place = 0;
    while let Some(start) = next_rule(&text[place..], &mut has_met_pattern).map(|start| place + start) {
        place = start + length_of_rule(&text[start..]).unwrap_or(text.len() - start);
        let (heading, body) = text[start..place].split_once('\n').unwrap_or((&text[start..place], ""));
        let line = text[..start].matches('\n').count() as u64 + 1;
        rules.extend(Carried::new(&format!("{heading}\n{}", unquote(body)), line));
    }
    let checked =
        |rule: Carried| rule.compile(rule.text()).map(|_| (rule.name.clone(), rule.text().to_owned()));
    rules.into_iter().filter(|_| !has_met_pattern).map(checked).collect()
}

/// Reads on until the head holds as much as any rule could need.
fn extend_head(text: &mut Text) -> Result<(), ReadError> {
    let Some(mut rest) = text.rest.take() else { return Ok(()) };
    let mut more = Vec::new();
    if rest.by_ref().take(RuleFile::MOST_BYTES as u64).read_to_end(&mut more)? == RuleFile::MOST_BYTES {
        let part_line = more.split_off(memchr::memrchr(b'\n', &more).map_or(0, |at| at + 1));
        text.rest = Some(Box::new(Cursor::new(part_line).chain(rest)));
    }
    text.head += &read_at_most(&more[..], RuleFile::MOST_BYTES)?;
    Ok(())
}

/// Where the next `@RULE` is, unless it directly follows a pattern's cells.
fn next_rule(text: &str, has_met_pattern: &mut bool) -> Option<usize> {
    let mut follows_cells = false;
    for (place, line) in lines_with_places(text) {
        let (is_tagged, content) = without_opening_tag(line);
        if name_in(content).is_some() {
            return line.find("@RULE").filter(|_| is_tagged || !follows_cells).map(|at| place + at);
        }
        if starts_pattern(content) {
            (follows_cells, *has_met_pattern) = (true, true);
        }
        follows_cells &= starts_pattern(content) || closing_tag(line).is_none();
    }
    None
}

/// How far the rule at the start of `text` runs, if anything ends it. Its description can't, whatever that holds.
fn length_of_rule(text: &str) -> Option<usize> {
    let mut first_pattern_comment = None;
    for (place, line) in lines_with_places(text).skip_while(|(_, line)| !starts_transitions(unquoted(line))) {
        let (is_tagged, content) = without_opening_tag(line);
        if is_tagged || starts_pattern(content) || name_in(content).is_some() {
            return Some(first_pattern_comment.unwrap_or(place));
        }
        if let Some(at) = closing_tag(line) {
            return Some(place + at);
        }
        match content
            .strip_prefix('#')
            .map(|comment| comment.split_whitespace().next().filter(|_| !comment.starts_with(' ')))
        {
            Some(Some("C" | "c" | "N" | "O" | "P" | "R" | "r" | "CXRLE")) => {
                first_pattern_comment.get_or_insert(place);
            }
            None if !content.is_empty() => first_pattern_comment = None,
            _ => {}
        }
    }
    None
}

fn lines_with_places(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    text.split_inclusive('\n').map(move |line| {
        end += line.len();
        (end - line.len(), line)
    })
}

/// Whether the line starts a code block, and what follows that and any quote marks.
fn without_opening_tag(line: &str) -> (bool, &str) {
    let mut content = unquoted(line);
    let length = content.len();
    while let Some(rest) = OPENING_TAGS.iter().find_map(|tag| content.strip_prefix(tag)) {
        content = rest.trim_start();
    }
    (content.len() < length, content)
}

/// A tag in a comment or in an icon's pixels is none.
fn closing_tag(line: &str) -> Option<usize> {
    let is_text = unquoted(line).starts_with(['#', '!', '"']) && !line.trim_end().ends_with("[/code]");
    CLOSING_TAGS.iter().filter_map(|tag| line.find(tag)).min().filter(|_| !is_text)
}

fn starts_pattern(line: &str) -> bool {
    rle::Header::parse(line).is_some() || line.starts_with('[') && macrocell::is_first_line(line)
}

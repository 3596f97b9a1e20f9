//! Putting back the line breaks that a chat or a web page has turned into spaces.

use std::collections::BTreeSet;

use super::macrocell;
use super::pasted::unquoted;
use super::plaintext::is_row;
use super::rle::{Header, looks_like_cells};

/// `None` unless the text seems to have lost them.
pub(super) fn restore_line_breaks(text: &str) -> Option<String> {
    let mut lines = text.lines().map(unquoted).filter(|line| !line.is_empty());
    let only_line = lines.next().filter(|_| lines.next().is_none());
    break_before_header(text).or_else(|| only_line.and_then(break_one_line)).or_else(|| isolate_cells(text))
}

/// For an RLE header that has comments or prose before it on its line.
fn break_before_header(text: &str) -> Option<String> {
    let is_cells = |line: &str| line.contains('$') && looks_like_cells(line);
    let starts_pattern = |line: &str| {
        Header::parse(line).is_some() || macrocell::is_first_line(line) || line.starts_with("#Life")
    };
    if text.lines().map(unquoted).any(starts_pattern) {
        return None;
    }
    let after_a_word = |at: usize| text[..at].ends_with(|c: char| c.is_ascii_digit() || c == '_');
    let (at, _) = text
        .rmatch_indices(['x', 'X'])
        .find(|&(at, _)| !after_a_word(at) && Header::parse(&text[at..]).is_some())?;
    let (before, line) = text.split_at(text[..at].rfind('\n').map_or(0, |end| end + 1));
    let (introduction, rest) = line.split_at(at - before.len());
    // In a comment, these may be only words, with the real cells on lines of their own.
    let own_line = rest.lines().next().unwrap_or_default();
    if introduction.trim_start().starts_with(['#', '!'])
        && !own_line.split(' ').any(|word| is_cells(word) || word.ends_with('!'))
    {
        return None;
    }
    Some(format!("{before}{}\n{rest}", introduction.replace(" #", "\n#")))
}

/// For a whole file on one line.
fn break_one_line(line: &str) -> Option<String> {
    if Header::parse(line).is_some()
        || !line.contains([' ', ','])
        || line.starts_with('(') && line.contains(':')
    {
        return None;
    }
    if line.starts_with(['(', '[', '{']) && !macrocell::is_first_line(line) {
        let ends = [("),", ")\n"), ("],", "]\n"), ("},", "}\n"), (") (", ")\n("), ("] [", "]\n[")];
        return Some(
            ends.iter().fold(line.to_owned(), |text, (joined, broken)| text.replace(joined, broken)),
        );
    }
    let words: Vec<_> = line.split_whitespace().collect();
    let is_pair = |word: &&str| word.trim_end_matches([',', ';']).matches([',', ';']).count() == 1;
    let symbols: BTreeSet<char> = words.iter().flat_map(|word| word.chars()).collect();
    let width = words.first().map_or(0, |word| word.chars().count());
    let are_rows = symbols.len() == 2
        && width > 2
        && words.len() > 2
        && words.iter().all(|word| word.chars().count() == width);
    if are_rows
        || words.len() > 1
            && (words.iter().all(is_pair) || words.iter().all(|word| is_row(word) && word.len() > 1))
    {
        return Some(
            words.iter().map(|word| word.trim_end_matches([',', ';'])).collect::<Vec<_>>().join("\n"),
        );
    }
    let is_macrocell = macrocell::is_first_line(line);
    let marker = if line.starts_with('!') { '!' } else { '#' };
    if !is_macrocell && !line.starts_with(marker) {
        return None;
    }
    let (is_life_106, is_mcell) = (line.starts_with("#Life 1.06"), line.starts_with("#MCell"));
    let is_number = |word: &&str| word.parse::<i128>().is_ok();
    let mut restored = Vec::new();
    for line in words.chunk_by(|_, next| !next.starts_with(marker)) {
        // After the marker and its own words come any cells that were on the lines below.
        let is_leaf = |word: &&str| word.contains('$') && word.chars().all(|c| ".*$".contains(c));
        let trailing = |is_data: &dyn Fn(&&str) -> bool| {
            line.len() - line[1..].iter().rev().take_while(|word| is_data(word)).count()
        };
        let (start, per_line) = match () {
            () if is_mcell => (line.len(), 1),
            () if is_macrocell => (line.iter().position(is_leaf).unwrap_or(line.len()), 5),
            () if is_life_106 => (trailing(&is_number) + (line.len() - trailing(&is_number)) % 2, 2),
            () => (
                trailing(&|word| {
                    is_row(word) || marker == '#' && word.contains(['$', '!']) && looks_like_cells(word)
                }),
                1,
            ),
        };
        restored.push(line[..start].join(" "));
        let rows = line[start..].chunk_by(|a, b| is_number(a) && is_number(b));
        restored.extend(rows.flat_map(|row| row.chunks(per_line)).map(|row| row.join(" ")));
    }
    (restored.len() > 1).then(|| restored.join("\n"))
}

/// For headerless RLE in the middle of a sentence.
fn isolate_cells(text: &str) -> Option<String> {
    let is_structured =
        |line: &str| line.starts_with(['#', '(']) || Header::parse(line).is_some() || looks_like_cells(line);
    if text.lines().map(unquoted).any(is_structured) {
        return None;
    }
    let words: Vec<_> =
        text.split_whitespace().map(|word| word.trim_matches(['"', '“', '”', '(', ')', ','])).collect();
    let last =
        words.iter().position(|word| word.contains('$') && word.contains('!') && looks_like_cells(word))?;
    let count = words[..last].iter().rev().take_while(|word| looks_like_cells(word)).count();
    // A word with a "$" that isn't sound cells may be a damaged part of them.
    let is_whole = words[..last - count].iter().all(|word| !word.contains(['$', '=']));
    is_whole.then(|| words[last - count..=last].concat())
}

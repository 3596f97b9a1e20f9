//! Writing a pattern's name, author and comments.

use std::io::{self, Write};

use super::Document;
use crate::text::printable;

/// Writes the name, the author and the comments, each line after its tag, so that none can pass for cells.
pub(super) fn write_tagged_comments(
    document: &Document,
    tags: [&str; 3],
    out: &mut dyn Write,
) -> io::Result<()> {
    // Golly reads what lies past its line buffer as a line of its own.
    const LONGEST: usize = 4000;
    let comments =
        document.comments.iter().flat_map(|comment| comment.split('\n')).map(|line| (tags[2], line));
    let labels = [&document.name, &document.author]
        .into_iter()
        .zip(tags)
        .filter_map(|(text, tag)| Some((tag, text.as_deref()?)));
    for (tag, mut text) in labels.chain(comments) {
        loop {
            let line;
            (line, text) = text.split_at(text.floor_char_boundary(LONGEST));
            writeln!(out, "{}", format!("{tag}{}", printable(line)).trim_end())?;
            if text.is_empty() {
                break;
            }
        }
    }
    Ok(())
}

//! A file's lines, one at a time, in little memory.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use super::ReadError;
use super::input::Text;

/// A longer line comes in pieces of about this size. Only RLE's cells may be on such a line.
pub(super) const LONGEST_LINE: usize = 1 << 20;
const BLOCK: u64 = 64 << 10;

pub(super) struct Lines<'a> {
    buffer: Vec<u8>,
    start: usize,
    source: Option<Box<dyn Read + 'a>>,
    number: u64,
    in_long_line: bool,
    /// A closing code tag has been met.
    is_closed: bool,
}

/// A line or a piece of one, without its ending or any forum's quote marks.
pub(super) struct Piece<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) number: u64,
    pub(super) starts_line: bool,
    ends_line: bool,
}

pub(super) struct Line<'a> {
    /// With its indentation.
    pub(super) raw: Cow<'a, str>,
    pub(super) number: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: Text<'a>) -> Self {
        let (buffer, source) = (text.head.into_bytes(), text.rest);
        Self { buffer, start: 0, source, number: 0, in_long_line: false, is_closed: false }
    }

    pub(super) fn next_line(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        self.next_piece()?.map(|piece| piece.whole_line()).transpose()
    }

    pub(super) fn next_piece(&mut self) -> Result<Option<Piece<'_>>, ReadError> {
        let mut searched = 0;
        let (length, ending) = loop {
            let unread = &self.buffer[self.start..];
            let found = memchr::memchr2(b'\n', b'\r', &unread[searched..]).map(|at| searched + at);
            match found {
                // A line's ending may be up to three bytes long, so wait until they are all here.
                Some(at) if at + 3 <= unread.len() || self.source.is_none() => {
                    let endings = [&b"\r\r\n"[..], b"\r\n"];
                    break (
                        at,
                        endings.iter().find(|end| unread[at..].starts_with(end)).map_or(1, |end| end.len()),
                    );
                }
                None if self.source.is_none() && unread.is_empty() => return Ok(None),
                None if self.source.is_none() => break (unread.len(), 0),
                // The two letters of a state such as `pA` must stay together.
                None if unread.len() > LONGEST_LINE => {
                    break (unread.len() - usize::from(matches!(unread.last(), Some(b'p'..=b'y'))), 0);
                }
                _ => searched = found.unwrap_or(unread.len()),
            }
            self.refill()?;
        };
        let mut bytes = &self.buffer[self.start..][..length];
        self.start += length + ending;
        let ends_line = ending > 0 || self.source.is_none();
        let starts_line = !std::mem::replace(&mut self.in_long_line, !ends_line);
        if starts_line {
            self.number += 1;
            while let Some(unquoted) = bytes.trim_ascii_start().strip_prefix(b">") {
                bytes = unquoted;
            }
            self.is_closed |=
                [&b"```"[..], b"[/code]"].iter().any(|tag| bytes.trim_ascii_start().starts_with(tag));
        }
        Ok((!self.is_closed).then_some(Piece { bytes, number: self.number, starts_line, ends_line }))
    }

    fn refill(&mut self) -> Result<(), ReadError> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        if let Some(source) = &mut self.source
            && source.take(BLOCK).read_to_end(&mut self.buffer)? == 0
        {
            self.source = None;
        }
        Ok(())
    }

    /// What hasn't been read yet, as a stream.
    pub(super) fn unread(&mut self) -> impl Read + 'a {
        let source = self.source.take().unwrap_or_else(|| Box::new(std::io::empty()));
        Cursor::new(self.buffer.split_off(self.start)).chain(source)
    }

    /// All that hasn't been read yet.
    pub(super) fn rest(&mut self) -> Result<String, ReadError> {
        Ok(std::io::read_to_string(self.unread())?)
    }

    /// Whether a closing code tag has hidden the rest of the file.
    pub(super) fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Reads to the end, because that is where gzip keeps its checksum.
    pub(super) fn finish(self) -> Result<(), ReadError> {
        if let Some(mut source) = self.source {
            std::io::copy(&mut source, &mut std::io::sink())?;
        }
        Ok(())
    }
}

impl<'a> Piece<'a> {
    pub(super) fn whole_line(&self) -> Result<Line<'a>, ReadError> {
        if !(self.starts_line && self.ends_line) {
            return Err(ReadError::on_line(self.number, "the line is longer than the limit of 1 MiB"));
        }
        Ok(Line { raw: String::from_utf8_lossy(self.bytes), number: self.number })
    }
}

impl Line<'_> {
    pub(super) fn text(&self) -> &str {
        self.raw.trim()
    }

    /// For a line such as `#R B3/S23`: the word after `#`, and the rest.
    pub(super) fn directive(&self) -> Option<(&str, &str)> {
        let text = self.text().strip_prefix('#')?;
        let (word, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        Some((word, rest.strip_prefix([' ', '\t']).unwrap_or(rest)))
    }

    pub(super) fn error(&self, cause: impl ToString) -> ReadError {
        ReadError::on_line(self.number, cause)
    }
}

//! From bytes to text: size limits, gzip and character encodings.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use flate2::read::MultiGzDecoder;

use super::ReadError;
use crate::progress::Progress;

/// The most bytes in a file, before and after unzipping.
pub(super) const LARGEST_FILE: u64 = 512 << 20;
/// How much of a file is looked at to tell its format. The rest is streamed.
const HEAD: usize = 256 << 10;
const GZIP: &[u8] = b"\x1f\x8b";

type Source<'a> = Box<dyn Read + 'a>;

/// A file's text: the start, which can be searched and rewritten, and then any more that there is.
pub(super) struct Text<'a> {
    /// With `\n` at the end of each line.
    pub(super) head: String,
    pub(super) rest: Option<Source<'a>>,
}

/// Refuses at once a file that says it is too large, and otherwise gives its length, if it has one.
pub(super) fn check_file(file: &mut File) -> Result<Option<u64>, ReadError> {
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(ReadError::new("this is a folder, not a pattern file"));
    }
    if !metadata.is_file() {
        return Ok(None);
    }
    if metadata.len() > LARGEST_FILE {
        return Err(too_large("").into());
    }
    let mut word = [0; 4];
    if file.read_exact(&mut word).is_ok() && word.starts_with(GZIP) {
        // A whole gzip file ends with its unzipped size. A cut-off one ends with anything at all, so
        // believe only a size that gzip's best ratio could give.
        file.seek(SeekFrom::End(-4))?;
        file.read_exact(&mut word)?;
        if (LARGEST_FILE + 1..=metadata.len() * 1032).contains(&u32::from_le_bytes(word).into()) {
            return Err(too_large(" once unzipped, or else it is cut off").into());
        }
    }
    file.rewind()?;
    Ok(Some(metadata.len()))
}

fn too_large(when: &str) -> io::Error {
    io::Error::other(format!("the file is larger than the limit of {} MiB{when}", LARGEST_FILE >> 20))
}

impl<'a> Text<'a> {
    pub(super) fn new(
        source: impl Read + 'a,
        length: Option<u64>,
        progress: &Progress,
    ) -> Result<Self, ReadError> {
        let metered = |source, length, unzipped| {
            Box::new(Metered { source, read: 0, length, unzipped, progress: progress.clone() })
        };
        let mut source: Source = metered(Box::new(source), length, false);
        let mut head = read_head(&mut source)?;
        if head.starts_with(GZIP) {
            source = metered(Box::new(MultiGzDecoder::new(Cursor::new(head).chain(source))), None, true);
            head = read_head(&mut source)?;
        }
        if let Some(decode) = utf16_order(&head) {
            source.read_to_end(&mut head)?;
            let units = head.as_chunks().0.iter().map(|&pair| decode(pair));
            let text: String =
                char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
            source = Box::new(Cursor::new(text));
            head = read_head(&mut source)?;
        }
        if head.starts_with(b"PK\x03\x04") {
            return Err(ReadError::new("this is a zip archive; unpack it and open a pattern from inside"));
        }
        let is_whole = head.len() < HEAD;
        // Old programs pad the end of a file with these.
        while is_whole && head.pop_if(|byte| matches!(byte, 0 | 0x1a)).is_some() {}
        if head.contains(&0) {
            return Err(ReadError::new("this is a binary file, not a pattern"));
        }
        let rest = (!is_whole).then(|| {
            let last_line = memchr::memrchr(b'\n', &head).map_or(HEAD - 2, |at| at + 1);
            Box::new(Cursor::new(head.split_off(last_line)).chain(source)) as Source
        });
        let mut text = String::with_capacity(head.len());
        head.split_inclusive(|&byte| byte == b'\n').for_each(|line| text.push_str(&decode(line)));
        if text.contains('\r') {
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
        }
        Ok(Self { head: text, rest })
    }
}

fn read_head(source: &mut Source) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    source.take(HEAD as u64).read_to_end(&mut head)?;
    Ok(head)
}

/// How to read this as UTF-16, if it has that encoding's byte-order mark or its zero in every other byte.
fn utf16_order(head: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    match head {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

/// UTF-8, or failing that Windows' superset of Latin-1.
pub(super) fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    const WINDOWS: &str = "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";
    let legacy =
        |&byte: &u8| WINDOWS.chars().nth(usize::from(byte).wrapping_sub(0x80)).unwrap_or(char::from(byte));
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(legacy).collect(), Into::into)
}

/// Holds a source to the size limit, reports how far it has come, and ends it on cancellation.
struct Metered<'a> {
    source: Source<'a>,
    read: u64,
    length: Option<u64>,
    unzipped: bool,
    progress: Progress,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof if self.unzipped => io::Error::other("the gzip data is cut off"),
            io::ErrorKind::InvalidInput if self.unzipped => io::Error::other("the gzip data is damaged"),
            _ => error,
        })?;
        self.read += count as u64;
        if let Some(length) = self.length {
            self.progress.report(self.read as f64 / length.max(1) as f64);
        }
        if self.read > LARGEST_FILE {
            Err(too_large(if self.unzipped { " once unzipped" } else { "" }))
        } else if self.progress.is_cancelled() {
            Err(io::Error::other("reading was cancelled"))
        } else {
            Ok(count)
        }
    }
}

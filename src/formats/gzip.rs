//! Unzipping a gzip file of one or more members, and whatever padding follows them.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

pub(super) const MAGIC: &[u8] = b"\x1f\x8b";

pub(super) struct Unzipped<R> {
    /// `None` once the last has ended.
    member: Option<GzDecoder<R>>,
}

impl<R: BufRead> Unzipped<R> {
    pub(super) fn new(source: R) -> Self {
        Self { member: Some(GzDecoder::new(source)) }
    }
}

impl<R: BufRead> Read for Unzipped<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let count = member.read(buffer).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => io::Error::other("the gzip data is cut off"),
                io::ErrorKind::InvalidInput => io::Error::other("the gzip data is damaged"),
                _ => error,
            })?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = skip_padding(member.get_mut())?;
            self.member =
                self.member.take().filter(|_| has_more).map(|last| GzDecoder::new(last.into_inner()));
        }
        Ok(0)
    }
}

/// Tapes and old transfer programs fill a file's last block. Tells whether anything else follows.
fn skip_padding(source: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = source.fill_buf()?;
        match bytes.iter().take_while(|byte| matches!(byte, 0 | 0x1a | b'\r' | b'\n')).count() {
            0 => return Ok(!bytes.is_empty()),
            padding => source.consume(padding),
        }
    }
}

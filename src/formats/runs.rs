//! Run-length encoded cells, such as `bo$2bo$3o!`: the body of RLE and MCell files.

use std::io::{self, Write};

use super::draft::{Draft, out_of_reach};
use crate::model::pattern::{Pattern, Point};
use crate::support::text::grouped;

/// The longest run of live cells. Dead runs may be any length.
pub(super) const LONGEST_RUN: u64 = 1 << 24;
/// Long runs may spread over this many leaves, and one more for each byte read, so that a few bytes can't fill memory.
pub(super) const FREE_LEAVES: usize = 1 << 19;

const DEAD: u8 = 0;
const ALIVE: u8 = 1;
const DIGIT: u8 = 2;
const OTHER: u8 = 3;

const KINDS: [u8; 256] = {
    let mut kinds = [OTHER; 256];
    (kinds[b'b' as usize], kinds[b'o' as usize]) = (DEAD, ALIVE);
    let mut digit = b'0';
    while digit <= b'9' {
        kinds[digit as usize] = DIGIT;
        digit += 1;
    }
    kinds
};

/// Decodes text that may arrive in pieces, broken anywhere.
#[derive(Default)]
pub(super) struct Decoder {
    left: i64,
    /// The first of the `filled` cells that are waiting in `word`.
    at: Point,
    word: u64,
    filled: u64,
    count: u64,
    bytes_read: usize,
    /// `.` or `A` has been seen, so capitals are states rather than a shouted `b` and `o`.
    has_states: bool,
    has_capitals: bool,
}

impl Decoder {
    pub(super) fn new(corner: Point) -> Self {
        Self { left: corner.x, at: corner, ..Self::default() }
    }

    /// Decodes the next piece. If the closing `!` is in it, gives what follows.
    pub(super) fn feed<'a>(
        &mut self,
        mut text: &'a [u8],
        draft: &mut Draft,
    ) -> Result<Option<&'a [u8]>, String> {
        self.bytes_read += text.len();
        loop {
            text = &text[self.take_short_runs(text)..];
            let [byte, rest @ ..] = text else { return Ok(None) };
            text = rest;
            match *byte {
                b'0' if self.count == 0 => return Err("a run's length can't be 0 or start with it".into()),
                b'0'..=b'9' => {
                    let count =
                        self.count.checked_mul(10).and_then(|tens| tens.checked_add(u64::from(byte - b'0')));
                    self.count = count.ok_or_else(out_of_reach)?;
                }
                b'$' => {
                    self.flush(draft)?;
                    self.at = Point::new(self.left, self.at.y.saturating_add_unsigned(self.take_count()));
                }
                b'!' => return self.flush(draft).map(|()| Some(text)),
                _ if byte.is_ascii_whitespace() => {}
                // Markdown's escapes.
                b'\\' if matches!(text, [] | [b'$' | b'!' | b'*', ..]) => {}
                _ => {
                    let state = self.state(*byte, &mut text, draft.may_have_states())?;
                    self.add_run(draft.admit(state)?, draft)?;
                }
            }
        }
    }

    /// Takes `b`, `o` and their counts for as long as the cells fit in the word, and tells how many bytes
    /// that was. Nearly all of a large file passes through here, with no branch that depends on the cells.
    fn take_short_runs(&mut self, text: &[u8]) -> usize {
        let (mut word, mut filled, mut count) = (self.word, self.filled, self.count);
        let mut taken = 0;
        for &byte in text {
            let kind = KINDS[usize::from(byte)];
            let digit_mask = u64::from(kind == DIGIT).wrapping_neg();
            let run = (count | u64::from(count == 0)) & !digit_mask;
            if (kind == OTHER) | (count > 63) | (filled.wrapping_add(run) > 63) | (byte == b'0') {
                break;
            }
            let alive = u64::from(kind & ALIVE);
            word |= ((alive << run) - alive) << filled;
            filled += run;
            count = (10 * count + u64::from(byte & 15)) & digit_mask;
            taken += 1;
        }
        (self.word, self.filled, self.count) = (word, filled, count);
        taken
    }

    fn state(&mut self, byte: u8, rest: &mut &[u8], may_have_states: bool) -> Result<u32, String> {
        self.has_states |= matches!(byte, b'.' | b'A');
        let could_be_capitals = !may_have_states && !self.has_states;
        Ok(match (byte, rest.first()) {
            _ if self.has_capitals && self.has_states => 2,
            (b'b' | b'.', _) => 0,
            (b'B' | b'O', _) if could_be_capitals => {
                self.has_capitals = true;
                u32::from(byte == b'O')
            }
            (b'A'..=b'X', _) => u32::from(byte - b'A') + 1,
            (b'p'..=b'y', Some(&letter @ b'A'..=b'X')) => {
                *rest = &rest[1..];
                24 * u32::from(byte - b'o') + u32::from(letter - b'A') + 1
            }
            (b'o'..=b'z' | b'*', _) => 1,
            _ if byte.is_ascii() => {
                return Err(format!("“{}” doesn't belong among a pattern's cells", byte.escape_ascii()));
            }
            _ => return Err("a character that isn't ASCII doesn't belong among a pattern's cells".into()),
        })
    }

    fn take_count(&mut self) -> u64 {
        std::mem::take(&mut self.count).max(1)
    }

    fn add_run(&mut self, state: u8, draft: &mut Draft) -> Result<(), String> {
        let mut length = self.take_count();
        if state != 0 && length > LONGEST_RUN {
            return Err(format!(
                "a run of {} live cells is over the limit of {}",
                grouped(length),
                grouped(LONGEST_RUN)
            ));
        }
        if state > 1 {
            for done in (0..length).step_by(32) {
                let start = Point::new(self.at.x.saturating_add_unsigned(self.filled + done), self.at.y);
                draft.set_cells(start, (length - done).min(32) as u32, state)?;
                self.check_growth(draft)?;
            }
        }
        // The word holds only state 1, and passes over the rest.
        let alive = state == 1;
        while length > 63 - self.filled {
            self.flush(draft)?;
            if !alive {
                self.at.x = self.at.x.saturating_add_unsigned(length);
                return Ok(());
            }
            if length > 63 {
                (self.word, self.filled, length) = (u64::MAX, 64, length - 64);
                self.flush(draft)?;
            }
            self.check_growth(draft)?;
        }
        self.word |= ((u64::from(alive) << length) - u64::from(alive)) << self.filled;
        self.filled += length;
        Ok(())
    }

    fn check_growth(&self, draft: &Draft) -> Result<(), String> {
        match draft.cells.is_larger_than(draft.leaves_like(FREE_LEAVES) + self.bytes_read) {
            true => Err("its long runs describe more cells than the limit for a file of this size".into()),
            false => Ok(()),
        }
    }

    pub(super) fn flush(&mut self, draft: &mut Draft) -> Result<(), String> {
        draft.add_cells(self.at, std::mem::take(&mut self.word))?;
        self.at.x = self.at.x.saturating_add_unsigned(std::mem::take(&mut self.filled));
        Ok(())
    }
}

/// A state as patterns of more than two spell it: `.`, `A` to `X`, and then `pA` to `yO`.
pub(crate) fn letters(state: u8) -> &'static [u8] {
    static PAIRS: [[u8; 2]; 255] = {
        let (mut pairs, mut at) = ([[0; 2]; 255], 0);
        while at < 255 {
            pairs[at as usize] = [b'o' + at / 24, b'A' + at % 24];
            at += 1;
        }
        pairs
    };
    state.checked_sub(1).map_or(b".", |at| &PAIRS[usize::from(at)][usize::from(at < 24)..])
}

/// Writes a pattern's cells, from the corner of its bounds, in lines of at most 70 characters.
pub(super) fn encode(pattern: &Pattern, has_states: bool, out: &mut dyn Write) -> io::Result<()> {
    encode_from(
        pattern.bounds().map_or_else(Point::default, |bounds| bounds.corner()),
        pattern,
        has_states,
        out,
    )
}

/// The same, with any empty rows and columns between `corner` and the cells.
pub(super) fn encode_from(
    corner: Point,
    pattern: &Pattern,
    has_states: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut line = Vec::new();
    let mut emit = |count: u64, tag: &[u8]| {
        let start = line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => line.push(b'0' + count as u8),
            _ => write!(line, "{count}")?,
        }
        tag.iter().for_each(|&letter| line.push(letter));
        if line.len() > 70 {
            out.write_all(&line[..start])?;
            out.write_all(b"\n")?;
            line.drain(..start);
        }
        io::Result::Ok(())
    };
    let mut at = corner;
    pattern.try_for_each_run(|start, length, state| {
        emit(start.y.abs_diff(at.y), b"$")?;
        emit(
            start.x.abs_diff(if start.y == at.y { at.x } else { corner.x }),
            if has_states { b"." } else { b"b" },
        )?;
        at = start + Point::new(length as i64, 0);
        emit(length, if has_states { letters(state) } else { b"o" })
    })?;
    emit(1, b"!")?;
    line.push(b'\n');
    out.write_all(&line)
}

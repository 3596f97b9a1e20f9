//! Taking a command's arguments from the words that follow it.

use std::ops::RangeInclusive;

use super::ignored::Mistake;
use super::names;
use crate::formats::viewer_script::Word;
use crate::support::text::grouped;

/// The furthest that a script may reach, in cells or in generations. An `f64` is exact well beyond this.
pub(super) const FURTHEST: f64 = 1_000_000_000_000.0;

pub(super) struct Arguments<'a> {
    pub(super) words: &'a [Word<'a>],
}

impl<'a> Arguments<'a> {
    pub(super) fn next(&mut self) -> Option<&'a Word<'a>> {
        self.words.split_off_first()
    }

    /// The next word, unless it is quoted text.
    pub(super) fn peek(&self) -> Option<&'a str> {
        match self.words.first() {
            Some(&Word::Plain(word)) => Some(word),
            _ => None,
        }
    }

    /// Takes the next word if `read` makes something of it.
    pub(super) fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.peek()?)?;
        self.next();
        Some(value)
    }

    /// Takes the next word if it is this one.
    pub(super) fn accept(&mut self, wanted: &str) -> bool {
        self.take(|word| (word == wanted).then_some(())).is_some()
    }

    /// Takes the next word, unless it starts another command.
    pub(super) fn name(&mut self, what: &str) -> Result<&'a str, Mistake> {
        self.take(|word| names::command(word).is_none().then_some(word)).ok_or_else(|| Mistake::needs(what))
    }

    pub(super) fn text(&mut self) -> Option<&'a str> {
        let Some(Word::Text(text)) = self.words.first() else { return None };
        self.next();
        Some(text)
    }

    /// Skips to the next command or caption.
    pub(super) fn skip(&mut self) {
        while self.take(|word| names::command(word).is_none().then_some(())).is_some() {}
    }

    pub(super) fn has_number(&self) -> bool {
        self.peek().and_then(parse_number).is_some()
    }

    pub(super) fn number(&mut self, range: RangeInclusive<f64>) -> Result<f64, Mistake> {
        self.take(parse_number).filter(|number| range.contains(number)).ok_or_else(|| {
            let [least, most] = [*range.start(), *range.end()]
                .map(|end| if end.fract() == 0.0 { grouped(end) } else { end.to_string() });
            Mistake::Needs(format!("a number from {least} to {most}"))
        })
    }

    /// A number of generations. As in LifeViewer, any fraction is dropped.
    pub(super) fn count(&mut self, least: u32) -> Result<u128, Mistake> {
        self.number(least.into()..=FURTHEST).map(|number| number as u128)
    }

    pub(super) fn coordinate(&mut self) -> Result<f64, Mistake> {
        self.number(-FURTHEST..=FURTHEST)
    }

    /// Cells a generation.
    pub(super) fn velocity(&mut self) -> Result<f64, Mistake> {
        self.number(-1000.0..=1000.0)
    }

    /// Degrees clockwise.
    pub(super) fn angle(&mut self) -> Result<f64, Mistake> {
        self.number(-360.0..=360.0).map(|angle| angle.rem_euclid(360.0))
    }

    /// Pixels a cell, where −n means 1/n.
    pub(super) fn zoom(&mut self) -> Result<f64, Mistake> {
        let zoom = self.take(parse_number).map(|zoom| if zoom <= -1.0 { -1.0 / zoom } else { zoom });
        zoom.filter(|zoom| (1.0 / 2048.0..=2048.0).contains(zoom))
            .ok_or_else(|| Mistake::needs("a zoom up to 2,048, or from -1 to -2,048"))
    }
}

/// A number such as `3`, `-0.25` or `1/4`.
fn parse_number(word: &str) -> Option<f64> {
    let (numerator, denominator) = word.split_once('/').unwrap_or((word, "1"));
    let number = numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?;
    number.is_finite().then_some(number)
}

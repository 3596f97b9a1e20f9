//! Which of a picture's two symbols lives.

use crate::formats::Reading;
use crate::formats::draft::Draft;
use crate::formats::fields::parse_number;

/// A space, or an empty field.
pub(in crate::formats) const BLANK: char = ' ';
/// Stands for a field that is no symbol at all.
pub(in crate::formats) const STRAY: char = char::REPLACEMENT_CHARACTER;

/// How much ink a symbol has. People draw live cells with more of it than dead ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ink {
    Faint,
    Hollow,
    Unknown,
    Solid,
}

impl Ink {
    pub(super) fn of(symbol: char) -> Self {
        let kinds = [
            (" .·∙⋅・-–—−_~░", Self::Faint),
            ("0OoFfDdNn□☐○◯◦◻◽▫▢⬜⚪", Self::Hollow),
            ("1#*Xx@+TtAaLlYy█▓▒■▣▪◼◾●•◉⬛⚫", Self::Solid),
        ];
        kinds.into_iter().find(|kind| kind.0.contains(symbol)).map_or(Self::Unknown, |kind| kind.1)
    }
}

/// The symbol that a whole field stands for. Numbers and words become `0` and `1`.
pub(in crate::formats) fn symbol_of(field: &str) -> char {
    let is_among = |words: [&str; 3]| words.iter().any(|word| field.eq_ignore_ascii_case(word));
    let mut symbols = field.chars().filter(|&c| !is_selector(c));
    match (symbols.next(), symbols.next()) {
        (None, _) => BLANK,
        (Some(symbol), None) if !symbol.is_numeric() => symbol,
        _ => match parse_number(field) {
            Some(digit @ 0..=9) => char::from(b'0' + digit as u8),
            _ if is_among(["true", "alive", "live"]) => '1',
            _ if is_among(["false", "dead", "empty"]) => '0',
            _ => STRAY,
        },
    }
}

/// Follows an emoji, to say how it is drawn.
pub(super) fn is_selector(c: char) -> bool {
    matches!(c, '\u{fe0e}' | '\u{fe0f}')
}

/// Whether anyone draws cells with this. Other digits are states or coordinates.
pub(in crate::formats) fn can_be_cell(symbol: char) -> bool {
    !matches!(symbol, '2'..='9' | ',' | ';' | STRAY) && !symbol.is_control()
}

#[derive(Clone, Copy)]
pub(in crate::formats) struct Symbols {
    pub(in crate::formats) dead: char,
    pub(in crate::formats) live: char,
}

impl Symbols {
    /// For a picture that has only this symbol, and perhaps blanks.
    pub(in crate::formats) fn with(symbol: char) -> Self {
        match symbol {
            '0' | '1' => Self { dead: '0', live: '1' },
            _ if Ink::of(symbol) == Ink::Faint => Self { dead: symbol, live: 'X' },
            _ => Self { dead: BLANK, live: symbol },
        }
    }

    /// For two symbols, each with how often it occurs. Where convention is silent, a background is dead.
    pub(in crate::formats) fn between(mut pair: [(char, usize); 2]) -> Self {
        pair.sort_by_key(|&(symbol, count)| (Ink::of(symbol), usize::MAX - count, symbol));
        let [(dead, lighter), (live, heavier)] = pair;
        let by_ink = Self { dead, live };
        if by_ink.is_conventional() || heavier <= 2 * lighter {
            by_ink
        } else {
            Self { dead: live, live: dead }
        }
    }

    pub(super) fn is_conventional(self) -> bool {
        (self.dead, self.live) == ('0', '1')
            || Ink::of(self.dead) == Ink::Faint && Ink::of(self.live) != Ink::Faint
    }

    /// Tells live cells from dead ones as the user has asked, or else says what was assumed.
    pub(in crate::formats) fn settle(self, draft: &mut Draft) -> impl Fn(char) -> bool + use<> {
        let is_inverted = draft.reading == Some(Reading::Inverted);
        if !is_inverted && !self.is_conventional() {
            draft.warn(format!("“{}” was assumed to be alive, and “{}” dead.", self.live, self.dead));
            draft.offer(Reading::Inverted);
        }
        move |symbol| (symbol == self.live) != is_inverted
    }
}

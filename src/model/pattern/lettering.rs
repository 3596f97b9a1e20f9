//! Text as live cells.

use super::{Pattern, Point};

/// Each character's five rows, from the top. They are small, since a small drawing's parents are quick to find.
#[rustfmt::skip]
const FONT: &[(char, &str)] = &[
    ('A', ".O. O.O OOO O.O O.O"), ('B', "OO. O.O OO. O.O OO."), ('C', ".OO O.. O.. O.. .OO"),
    ('D', "OO. O.O O.O O.O OO."), ('E', "OOO O.. OO. O.. OOO"), ('F', "OOO O.. OO. O.. O.."),
    ('G', ".OOO O... O.OO O..O .OO."), ('H', "O.O O.O OOO O.O O.O"), ('I', "OOO .O. .O. .O. OOO"),
    ('J', "..O ..O ..O O.O .O."), ('K', "O..O O.O. OO.. O.O. O..O"), ('L', "O.. O.. O.. O.. OOO"),
    ('M', "O...O OO.OO O.O.O O...O O...O"), ('N', "O..O OO.O O.OO O..O O..O"), ('O', ".OO. O..O O..O O..O .OO."),
    ('P', "OO. O.O OO. O.. O.."), ('Q', ".OO. O..O O..O O.O. .O.O"), ('R', "OO. O.O OO. O.O O.O"),
    ('S', ".OO O.. .O. ..O OO."), ('T', "OOO .O. .O. .O. .O."), ('U', "O..O O..O O..O O..O .OO."),
    ('V', "O...O O...O .O.O. .O.O. ..O.."), ('W', "O...O O...O O.O.O O.O.O .O.O."), ('X', "O.O O.O .O. O.O O.O"),
    ('Y', "O.O O.O .O. .O. .O."), ('Z', "OOO ..O .O. O.. OOO"),
    ('0', "OOO O.O O.O O.O OOO"), ('1', ".O. OO. .O. .O. OOO"), ('2', "OO. ..O .O. O.. OOO"),
    ('3', "OO. ..O .O. ..O OO."), ('4', "O.O O.O OOO ..O ..O"), ('5', "OOO O.. OO. ..O OO."),
    ('6', ".OO O.. OOO O.O OOO"), ('7', "OOO ..O .O. .O. .O."), ('8', "OOO O.O OOO O.O OOO"),
    ('9', "OOO O.O OOO ..O OO."),
    (' ', ".. .. .. .. .."), ('.', ". . . . O"), (',', ".. .. .. .O O."), ('!', "O O O . O"),
    ('?', "OO. ..O .O. ... .O."), ('\'', "O O . . ."), (':', ". O . O ."), ('-', "... ... OOO ... ..."),
    ('+', "... .O. OOO .O. ..."), ('=', "... OOO ... OOO ..."), ('/', "..O ..O .O. O.. O.."),
    ('(', ".O O. O. O. .O"), (')', "O. .O .O .O O."),
];

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("there is no drawing of “{}”: use A to Z, digits and plain punctuation", .0.escape_debug())]
pub(crate) struct UnknownCharacter(char);

impl Pattern {
    /// One line of text, in capitals, with its top-left corner at the origin.
    pub(crate) fn of_text(text: &str) -> Result<Self, UnknownCharacter> {
        let (mut cells, mut left) = (Vec::new(), 0);
        for character in text.chars() {
            let drawn = FONT.iter().find(|known| known.0 == character.to_ascii_uppercase());
            let (_, rows) = drawn.ok_or(UnknownCharacter(character))?;
            for (row, y) in rows.split(' ').zip(0..) {
                cells.extend(row.chars().zip(left..).filter(|it| it.0 == 'O').map(|(_, x)| Point::new(x, y)));
            }
            left += rows.split(' ').next().map_or(0, str::len) as i64 + 1;
        }
        Ok(cells.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_has_five_even_rows_and_a_drawing_of_its_own() {
        for (at, (character, drawing)) in FONT.iter().enumerate() {
            let widths: Vec<_> = drawing.split(' ').map(str::len).collect();
            assert_eq!(widths, [widths[0]; 5], "{character}");
            assert!(
                FONT[..at].iter().all(|other| other.0 != *character && other.1 != *drawing),
                "{character}"
            );
        }
        let area = Pattern::of_text("Hi!").unwrap().bounds().unwrap();
        assert_eq!((area.width(), area.height()), (9, 5));
        assert_eq!(Pattern::of_text("né"), Err(UnknownCharacter('é')));
    }
}

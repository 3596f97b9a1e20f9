//! Alan Hensel's letters, which name the arrangements of each number of neighbours.

use super::AROUND;
use crate::pattern::{Point, Turn};

/// One neighbour mask for each letter, for one to four neighbours. Five to seven use the complements.
#[rustfmt::skip]
const LETTERS: [&[(char, u8)]; 4] = [
    &[('c', 0x01), ('e', 0x02)],
    &[('a', 0x03), ('c', 0x05), ('e', 0x0a), ('i', 0x18), ('k', 0x0c), ('n', 0x24)],
    &[
        ('a', 0x0b), ('c', 0x25), ('e', 0x1a), ('i', 0x07), ('j', 0x0e),
        ('k', 0x32), ('n', 0x0d), ('q', 0x26), ('r', 0x19), ('y', 0x31),
    ],
    &[
        ('a', 0x0f), ('c', 0xa5), ('e', 0x5a), ('i', 0x1d), ('j', 0x3a), ('k', 0x33), ('n', 0x27),
        ('q', 0x36), ('r', 0x1b), ('t', 0x39), ('w', 0x2e), ('y', 0x35), ('z', 0x3c),
    ],
];

/// The letters for `count` neighbours in alphabetical order, each with one of its masks.
pub(super) fn letters(count: u32) -> impl Iterator<Item = (char, u8)> + Clone {
    let row = match count.min(8 - count) {
        0 => &[],
        fewer => LETTERS[fewer as usize - 1],
    };
    row.iter().map(move |&(letter, mask)| (letter, if count > 4 { !mask } else { mask }))
}

/// A neighbour mask in each of the eight orientations.
pub(super) fn images(mask: u8) -> impl Iterator<Item = u8> {
    Turn::all().map(move |turn| {
        let turned = |way: Point| turn.point(way) - turn.point(Point::default());
        (0..8).fold(0, |image, to| {
            let lands_here = |from: usize| mask >> from & 1 == 1 && turned(AROUND[from]) == AROUND[to];
            image | u8::from((0..8).any(lands_here)) << to
        })
    })
}

//! What follows from knowing some of a block's nine cells and its middle cell's next state.
//!
//! Those ten cells are a *constraint*. What is known of them is a number of ten ternary digits, its *knowledge*, which
//! indexes a table of what must follow.

use crate::analysis::find::transitions::Transitions;

pub(super) const DEAD: u8 = 0;
pub(super) const ALIVE: u8 = 1;
pub(super) const UNKNOWN: u8 = 2;

/// The block's cells, and then the next state.
pub(super) const CELLS: usize = 10;
/// The entries for each of the rule's tables.
pub(super) const ENTRIES: u32 = 3u32.pow(CELLS as u32);

/// A bit for each unknown cell whose state follows, and above those, a bit for each that must be alive.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Implication(u32);

impl Implication {
    pub(super) const NOTHING: Self = Self(0);
    pub(super) const CONTRADICTION: Self = Self(u32::MAX);

    /// Each cell that is forced, and its state.
    pub(super) fn forced(self) -> impl Iterator<Item = (usize, u8)> {
        let mut cells = self.0 as u16;
        std::iter::from_fn(move || {
            let cell = (cells != 0).then(|| cells.trailing_zeros())?;
            cells &= cells - 1;
            Some((cell as usize, (self.0 >> (16 + cell) & 1) as u8))
        })
    }
}

/// The cells that are unknown, and those that some way of filling them in leaves dead, or alive.
#[derive(Clone, Copy, Default)]
struct Possible {
    unknown: u16,
    dead: u16,
    alive: u16,
}

pub(super) fn table(transitions: &Transitions) -> Vec<Implication> {
    let mut all: Vec<Possible> = Vec::new();
    for table in &transitions.tables {
        let mut digits = [DEAD; CELLS];
        for _ in 0..ENTRIES {
            let possible = if let Some(cell) = digits.iter().position(|&digit| digit == UNKNOWN) {
                let weight = 3usize.pow(cell as u32);
                let (a, b) = (all[all.len() - weight], all[all.len() - 2 * weight]);
                Possible { unknown: a.unknown | 1 << cell, dead: a.dead | b.dead, alive: a.alive | b.alive }
            } else {
                let alive: u16 = (0..CELLS).map(|cell| u16::from(digits[cell]) << cell).sum();
                let obeys_rule = table[usize::from(alive) % 512] == (alive >= 512);
                if obeys_rule { Possible { unknown: 0, dead: !alive, alive } } else { Possible::default() }
            };
            all.push(possible);
            for digit in &mut digits {
                *digit = (*digit + 1) % 3;
                if *digit != 0 {
                    break;
                }
            }
        }
    }
    let implication = |Possible { unknown, dead, alive }| {
        let forced = unknown & (dead ^ alive);
        if dead | alive == 0 {
            Implication::CONTRADICTION
        } else {
            Implication(u32::from(forced) | u32::from(forced & alive) << 16)
        }
    };
    all.into_iter().map(implication).collect()
}

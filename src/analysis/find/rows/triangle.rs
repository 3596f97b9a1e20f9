//! The lookahead for wide ships, which is that of zfind and qfind.
//!
//! Call the last row `r0`, and the rows in the same place in the three generations before it `r1` to `r3`. It looks for
//! rows `a` to `f` such that each column here becomes the one on its right:
//!
//! ```text
//! r3  r2  r1  r0
//! c   b   a
//! e   d
//! f
//! ```

use super::partial::{Lookahead, Partial};
use super::table::{Row, Rows};

const CACHE_BITS: u32 = 14;

pub(super) struct Triangle {
    /// Recent answers, each in the lowest bit of its question.
    cache: Vec<u128>,
}

impl Triangle {
    pub(super) fn new() -> Self {
        Self { cache: vec![0; 1 << CACHE_BITS] }
    }
}

fn can_fill(partial: &Partial, [r1, r2, r3]: [usize; 3]) -> bool {
    let Partial { sequence, rows, slots } = partial;
    let possible_below = |index: usize| match partial.chosen_below(index) {
        Some(row) => Rows::only(row),
        None => partial.allowed_below(index),
    };
    let (all_a, all_c) = (partial.allowed_below(r1), possible_below(r3));
    for b in possible_below(r2) {
        let below_b = sequence.below(slots[r2], rows[r2], b);
        let mut useful_a = all_a.clone();
        let Some(first_a) = useful_a.find(|&a| below_b.can_give(a)) else { continue };
        for c in all_c.clone() {
            for e in sequence.below(slots[r3], rows[r3], c).giving(b) {
                let below_e = sequence.below(slots[r3], c, e);
                let (mut next_a, mut later_a) = (Some(first_a), useful_a.clone());
                while let Some(a) = next_a {
                    for d in below_b.giving(a) {
                        if below_e.can_give(d) {
                            return true;
                        }
                    }
                    next_a = later_a.next();
                }
            }
        }
    }
    false
}

impl Lookahead for Triangle {
    fn load(&mut self, _: &Partial) {}

    fn choices(&self, partial: &Partial) -> impl Iterator<Item = Row> + use<> {
        partial.allowed_below(partial.rows.len() - partial.sequence.period)
    }

    fn has_future(&mut self, partial: &Partial) -> bool {
        let Partial { sequence, rows, slots } = partial;
        let r0 = rows.len() - 1;
        let r1 = partial.past(r0);
        let [above, middle, result] = partial.around(r1);
        if !sequence.below(slots[r1], above, middle).can_give(result) {
            return false;
        }
        let r2 = partial.past(r1);
        // A fast ship's third generation back is further back than the rows that are kept.
        let Some(r3) = r2.checked_sub(slots[r2].to_past) else { return true };

        let beside = |index: usize| match partial.chosen_below(index) {
            Some(row) => row | 1 << 15,
            None => rows[index - sequence.period],
        };
        let pack = |rows: [Row; 4]| rows.iter().fold(0u64, |bits, &row| bits << 16 | u64::from(row));
        let high = pack([r0, r1, r2, r3].map(|index| rows[index]));
        let low = pack([above, beside(r2), beside(r3), 2 + 4 * slots[r1].table as Row]);
        let question = u128::from(high) << 64 | u128::from(low);
        let hash = (high.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ low)
            .wrapping_mul(0xd6e8_feb8_6659_fd93);
        let entry = (hash >> (64 - CACHE_BITS)) as usize;
        if self.cache[entry] & !1 != question {
            self.cache[entry] = question | u128::from(can_fill(partial, [r1, r2, r3]));
        }
        self.cache[entry] & 1 == 1
    }
}

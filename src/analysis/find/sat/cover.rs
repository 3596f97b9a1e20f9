//! A rule as a short list of cases, each of which settles the next state from some of a block's cells.

use crate::analysis::find::transitions::Table;
use crate::model::pattern::node::set_bits;

/// If the cells in `known` are as they are in `alive`, the middle cell's next state is `next`.
#[derive(Clone, Copy)]
pub(super) struct Case {
    pub(super) known: u16,
    pub(super) alive: u16,
    pub(super) next: bool,
}

/// A set of blocks.
type Blocks = [u64; 8];

impl Case {
    fn blocks(self) -> Blocks {
        let mut blocks = [0; 8];
        for block in (0..512).filter(|block| block & self.known == self.alive) {
            blocks[usize::from(block / 64)] |= 1 << (block % 64);
        }
        blocks
    }
}

/// Cases that between them cover every block. None of them knows a cell that it needn't.
pub(super) fn cover(table: &Table) -> Vec<Case> {
    let mut unused: Vec<_> = prime_cases(table).into_iter().map(|case| (case, case.blocks())).collect();
    let (mut chosen, mut covered) = (Vec::new(), [0; 8]);
    loop {
        let gain =
            |blocks: &Blocks| (0..8).map(|word| (blocks[word] & !covered[word]).count_ones()).sum::<u32>();
        unused.retain(|(_, blocks)| gain(blocks) > 0);
        let Some(&(case, blocks)) = unused.iter().max_by_key(|(_, blocks)| gain(blocks)) else {
            return chosen;
        };
        chosen.push(case);
        covered = std::array::from_fn(|word| covered[word] | blocks[word]);
    }
}

fn prime_cases(table: &Table) -> Vec<Case> {
    let index = |known: u16, alive: u16| usize::from(known) << 9 | usize::from(alive & known);
    let settings = |known: u16| (0..512).filter(move |alive| alive & !known == 0);
    let mut settled = vec![None; 1 << 18];
    for (known, alive) in (0..512u16).rev().flat_map(|known| settings(known).map(move |alive| (known, alive)))
    {
        settled[index(known, alive)] = match set_bits(!known & 511).next() {
            None => Some(table[usize::from(alive)]),
            Some(cell) => {
                let [if_dead, if_alive] =
                    [0, 1 << cell].map(|bit| settled[index(known | 1 << cell, alive | bit)]);
                if_dead.filter(|_| if_dead == if_alive)
            }
        };
    }
    let all = (0..512).flat_map(|known| settings(known).map(move |alive| (known, alive)));
    let cases =
        all.filter_map(|(known, alive)| Some(Case { known, alive, next: settled[index(known, alive)]? }));
    let is_prime = |case: &Case| {
        set_bits(case.known).all(|cell| settled[index(case.known ^ 1 << cell, case.alive)].is_none())
    };
    cases.filter(is_prime).collect()
}

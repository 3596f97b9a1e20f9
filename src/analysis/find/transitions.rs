//! A rule as the searches see it: a cell's next state for each 3 × 3 block.

use crate::model::pattern::Point;
use crate::model::rule::{AROUND, Rule};

/// The cells of a block, from its middle. Bit n of a block's number stands for `BLOCK[n]`.
pub(super) const BLOCK: [Point; 9] = {
    let mut block = [Point::new(0, 0); 9];
    let mut bit = 0;
    while bit < 9 {
        block[bit] = Point::new(bit as i64 % 3 - 1, bit as i64 / 3 - 1);
        bit += 1;
    }
    block
};

pub(super) type Table = [bool; 512];

#[derive(Clone, PartialEq)]
pub(super) struct Transitions {
    /// One table, or under a rule whose background flashes, one for even generations and one for odd.
    pub(super) tables: Vec<Table>,
}

impl Transitions {
    /// `None` unless the rule has two states, looks only at the nearest neighbours, and leaves empty space empty.
    pub(super) fn of(rule: &Rule) -> Option<Self> {
        let table = |generation| {
            let transition = rule.law().transition(generation)?;
            let table: Table = std::array::from_fn(|block| {
                let state = |Point { x, y }| (block >> (3 * y + x + 4) & 1) as u8;
                transition.next(state(Point::default()), &AROUND.map(state)) == 1
            });
            (!table[0]).then_some(table)
        };
        let generations = (rule.states() == 2).then(|| 0..=u128::from(rule.alternates()))?;
        Some(Self { tables: generations.map(table).collect::<Option<_>>()? })
    }

    pub(super) fn alternates(&self) -> bool {
        self.tables.len() > 1
    }

    /// Which of the tables takes `generation` to the next.
    pub(super) fn index_at(&self, generation: usize) -> usize {
        generation % self.tables.len()
    }

    /// The same rule in other axes. `to_grid` rotates or reflects a point from those axes to the grid's.
    pub(super) fn in_axes(&self, to_grid: impl Fn(Point) -> Point) -> Self {
        let bits = BLOCK.map(to_grid).map(|cell| 3 * cell.y + cell.x + 4);
        let on_grid = |block: usize| (0..9).map(|bit| (block >> bit & 1) << bits[bit]).sum::<usize>();
        let turned = |table: &Table| std::array::from_fn(|block| table[on_grid(block)]);
        Self { tables: self.tables.iter().map(turned).collect() }
    }

    pub(super) fn is_symmetric_left_to_right(&self) -> bool {
        self.in_axes(|cell| Point::new(-cell.x, cell.y)) == *self
    }

    /// The numbers of times that a shorter period could fit into `period`, for a pattern that moves by `shift`. Only
    /// primes are given, since any shorter period divides one of those.
    pub(super) fn repeat_counts(&self, period: usize, shift: Point) -> Vec<usize> {
        let cycles = period / self.tables.len();
        let divides_all = |&count: &usize| {
            cycles.is_multiple_of(count) && shift.x % count as i64 == 0 && shift.y % count as i64 == 0
        };
        let is_prime = |&count: &usize| (2..count).all(|factor| !count.is_multiple_of(factor));
        (2..=period).filter(divides_all).filter(is_prime).collect()
    }
}

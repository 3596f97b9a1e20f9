//! The clauses which say that one generation follows from another.

use rustc_hash::FxHashMap;

use super::cover::{Case, cover};
use super::formula::{Bit, Count, Formula};
use crate::analysis::find::transitions::{BLOCK, Table};
use crate::model::pattern::{Point, Rect};

/// A bit for each cell of one generation. Those outside its area are dead.
#[derive(Clone)]
pub(super) struct Generation {
    pub(super) area: Rect,
    /// Row by row.
    pub(super) bits: Vec<Bit>,
}

impl Generation {
    pub(super) fn at(&self, cell: Point) -> Bit {
        if !self.area.contains(cell) {
            return Bit::Known(false);
        }
        let Point { x, y } = cell - self.area.corner();
        self.bits.get((y * self.area.width() as i64 + x) as usize).copied().unwrap_or(Bit::Known(false))
    }
}

pub(super) enum Encoding {
    /// For a rule that only counts neighbours: whether a dead cell and a live one then live, by that count.
    Counts([[bool; 9]; 2]),
    Cases(Vec<Case>),
}

const MIDDLE: usize = 1 << 4;

impl Encoding {
    pub(super) fn of(table: &Table) -> Self {
        let place = |block: usize| (usize::from(block & MIDDLE != 0), (block & !MIDDLE).count_ones() as usize);
        let mut lives = [[false; 9]; 2];
        for (block, &next) in table.iter().enumerate() {
            lives[place(block).0][place(block).1] = next;
        }
        let only_counts = (0..512).all(|block| lives[place(block).0][place(block).1] == table[block]);
        if only_counts && crate::knob("ENC", 0) == 2 { Self::Counts(lives) } else { Self::Cases(cover(table)) }
    }
}

/// Adds the clauses for one step, a cell at a time.
pub(super) struct Step<'a> {
    encoding: &'a Encoding,
    before: &'a Generation,
    /// Neighbouring cells share these partial counts.
    sums: FxHashMap<Vec<Point>, Count>,
}

impl<'a> Step<'a> {
    pub(super) fn new(encoding: &'a Encoding, before: &'a Generation) -> Self {
        Self { encoding, before, sums: FxHashMap::default() }
    }

    pub(super) fn require(&mut self, formula: &mut Formula, cell: Point, next: Bit) {
        match self.encoding {
            Encoding::Counts(lives) => self.require_by_count(formula, lives, cell, next),
            Encoding::Cases(cases) => {
                let block = BLOCK.map(|way| self.before.at(cell + way));
                for case in cases {
                    let known = (0..9).filter(|cell| case.known >> cell & 1 == 1);
                    let differences = known.map(|cell| block[cell].is(case.alive >> cell & 1 == 0));
                    formula.require_any(differences.chain([next.is(case.next)]));
                }
            }
        }
    }

    /// After Knuth's encoding, in section 7.2.2.2 of The Art of Computer Programming.
    fn require_by_count(&mut self, formula: &mut Formula, lives: &[[bool; 9]; 2], cell: Point, next: Bit) {
        // Higher counts are all alike.
        let cap = (1..9).rfind(|&count| lives.iter().any(|lives| lives[count] != lives[count - 1])).unwrap_or(1);
        // The grid is cut into 2 × 2 squares. Each of these is the other line of the cell's own, or the next outside it.
        let Point { x, y } = cell;
        let (near_x, far_x, near_y, far_y) = (x ^ 1, 2 * x - (x ^ 1), y ^ 1, 2 * y - (y ^ 1));
        let beside = [(x, y - 1), (near_x, y - 1), (x, y + 1), (near_x, y + 1)];
        let rest = [(far_x, y), (far_x, near_y), (near_x, y), (far_x, far_y)];
        let [a, b] = [beside, rest].map(|four| self.sum(formula, &four.map(|(x, y)| Point::new(x, y)), cap));
        let count = formula.sum(&a, &b, cap);

        let own = self.before.at(cell);
        let either: Vec<_> = (0..9).map(|count| Some(lives[0][count]).filter(|&it| it == lives[1][count])).collect();
        let [if_dead, if_alive] = lives.map(|lives| lives.map(Some).to_vec());
        for (applies, results) in [(Bit::Known(true), either), (!own, if_dead), (own, if_alive)] {
            let mut first = 0;
            for run in results.chunk_by(|a, b| a == b) {
                let end = first + run.len();
                if let Some(result) = run[0] {
                    let is_more = if end < 9 { count.is_at_least(end) } else { Bit::Known(false) };
                    formula.require_any([!applies, !count.is_at_least(first), is_more, next.is(result)]);
                }
                first = end;
            }
        }
    }

    fn sum(&mut self, formula: &mut Formula, cells: &[Point], cap: usize) -> Count {
        if let &[cell] = cells {
            return Count::of(self.before.at(cell));
        }
        let mut key = cells.to_vec();
        key.sort_unstable();
        if let Some(known) = self.sums.get(&key) {
            return known.clone();
        }
        let (left, right) = cells.split_at(cells.len() / 2);
        let (left, right) = (self.sum(formula, left, cap), self.sum(formula, right, cap));
        self.sums.entry(key).or_insert(formula.sum(&left, &right, cap)).clone()
    }
}

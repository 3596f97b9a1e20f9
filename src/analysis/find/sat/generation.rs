//! A generation's cells as bits of a formula, and the clauses which say that one generation follows from another.

use rustc_hash::FxHashMap;

use super::cover::Case;
use super::formula::{Bit, Formula};
use crate::analysis::find::symmetry::RoomSymmetry;
use crate::analysis::find::transitions::BLOCK;
use crate::model::pattern::{Point, Rect};

/// A bit for each cell of one generation. Those outside its area are dead.
#[derive(Clone)]
pub(super) struct Generation {
    pub(super) area: Rect,
    /// Row by row.
    pub(super) bits: Vec<Bit>,
}

impl Generation {
    pub(super) fn unknown(formula: &mut Formula, area: Rect, symmetry: RoomSymmetry) -> Self {
        let mut by_first_image = FxHashMap::default();
        let bit = |cell| {
            *by_first_image.entry(symmetry.images(cell, area).min()).or_insert_with(|| formula.new_bit())
        };
        Self { area, bits: area.points().map(bit).collect() }
    }

    /// `cells` are sorted.
    pub(super) fn known(cells: &[Point], area: Rect) -> Self {
        Self {
            area,
            bits: area.points().map(|cell| Bit::Known(cells.binary_search(&cell).is_ok())).collect(),
        }
    }

    pub(super) fn at(&self, cell: Point) -> Bit {
        if !self.area.contains(cell) {
            return Bit::Known(false);
        }
        let Point { x, y } = cell - self.area.corner();
        self.bits[(y * self.area.width() as i64 + x) as usize]
    }

    /// Requires that the rule, given as `cases`, turns this generation's `cell` into `next`.
    pub(super) fn require_next(&self, formula: &mut Formula, cases: &[Case], cell: Point, next: Bit) {
        let block = BLOCK.map(|way| self.at(cell + way));
        for case in cases {
            let known = (0..9).filter(|cell| case.known >> cell & 1 == 1);
            let differences = known.map(|cell| block[cell].is(case.alive >> cell & 1 == 0));
            formula.require_any(differences.chain([next.is(case.next)]));
        }
    }
}

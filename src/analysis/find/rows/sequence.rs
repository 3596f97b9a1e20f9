//! The one sequence in which the rows of all a ship's phases are chosen.
//!
//! A ship moves up by `rise` rows in a period. Row y of phase t is ranked by `y * period + t * rise`. So the row above
//! any row comes exactly a period earlier in the sequence, and what that row becomes lies between the two.

use super::table::{Below, LeftEdge, Row, RowTable};
use crate::analysis::find::periodic::{Axes, Periodic};
use crate::analysis::find::symmetry::RoomSymmetry;
use crate::model::pattern::Point;

/// What is the same for every row whose index leaves the same remainder by the period.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    phase: usize,
    pub(super) table: usize,
    /// How much later in the sequence the row that this one becomes is.
    pub(super) to_future: usize,
    /// How much earlier the row that becomes this one is.
    pub(super) to_past: usize,
}

pub(super) struct Sequence {
    pub(super) period: usize,
    pub(super) slots: Vec<Slot>,
    pub(super) tables: Vec<RowTable>,
    pub(super) bits: usize,
    axes: Axes,
    left_edge: LeftEdge,
    /// Whether each ship's mirror image is another ship, which needn't be searched for.
    can_mirror: bool,
    /// How many rows share each rank.
    tied: usize,
    /// For each shorter period, how far apart the tied rows are that it would make equal.
    repeats: Vec<usize>,
}

impl Sequence {
    /// The cells that are chosen in each row.
    pub(super) fn bits(wanted: &Periodic) -> usize {
        let width = Axes::new(wanted.room, wanted.shift, wanted.shift.y == 0).width as usize;
        if wanted.symmetry == RoomSymmetry::NONE { width } else { width.div_ceil(2) }
    }

    pub(super) fn new(wanted: &Periodic) -> Self {
        let (period, bits) = (wanted.period, Self::bits(wanted));
        let axes = Axes::new(wanted.room, wanted.shift, wanted.shift.y == 0);
        let transitions = wanted.transitions.in_axes(|cell| axes.direction_on_grid(cell));
        let rise = axes.direction_from_grid(wanted.shift).y.unsigned_abs() as usize;
        let left_edge = match axes.width % 2 {
            _ if wanted.symmetry == RoomSymmetry::NONE => LeftEdge::Empty,
            0 => LeftEdge::EvenMirror,
            _ => LeftEdge::OddMirror,
        };

        let mut phases: Vec<_> = (0..period).collect();
        phases.sort_by_key(|phase| phase * rise % period);
        // Where row 0 of a generation comes in the sequence.
        let index = |generation: usize| {
            let slot = phases.iter().take_while(|&&phase| phase != generation % period).count();
            generation * rise / period * period + slot
        };
        let slot = |&phase: &usize| Slot {
            phase,
            table: transitions.index_at(phase),
            to_future: index(phase + 1) - index(phase),
            to_past: index(phase + period) - index(phase + period - 1),
        };
        let tied = phases.iter().filter(|&phase| (phase * rise).is_multiple_of(period)).count();
        Self {
            period,
            slots: phases.iter().map(slot).collect(),
            tables: transitions.tables.iter().map(|table| RowTable::new(table, bits, left_edge)).collect(),
            bits,
            axes,
            left_edge,
            can_mirror: left_edge == LeftEdge::Empty && transitions.is_symmetric_left_to_right(),
            tied,
            repeats: transitions
                .repeat_counts(period, wanted.shift)
                .iter()
                .map(|count| tied / count)
                .collect(),
        }
    }

    /// The rows that can lie below these two, which are in the phase of `slot`.
    #[inline]
    pub(super) fn below(&self, slot: Slot, top: Row, middle: Row) -> Below<'_> {
        self.tables[slot.table].below(top, middle)
    }

    /// The slots in which a ship's first live row need be tried. Any phase can be called the first, if the rule is the
    /// same in each.
    pub(super) fn first_slots(&self) -> impl Iterator<Item = usize> {
        (0..self.period).filter(|&slot| self.slots[slot].phase < self.tables.len())
    }

    /// A length that the sequence of no ship in the room can pass.
    pub(super) fn most_rows(&self) -> usize {
        let lead: usize = self.slots.iter().map(|slot| slot.to_future).sum();
        let first = self.first_slots().max().unwrap_or(0);
        first + (self.axes.height as usize - 1) * self.period + lead + self.tied
    }

    pub(super) fn can_be_first(&self, row: Row) -> bool {
        row != 0 && (!self.can_mirror || row <= row.reverse_bits() >> (Row::BITS as usize - self.bits))
    }

    /// The same for any two indices from which the same rows can follow.
    pub(super) fn kind_of_index(&self, index: usize) -> usize {
        index % if self.tables.len() > 1 { self.period } else { self.tied }
    }

    /// A flag for each shorter period that the last of these rows rules out, if that row is at `index`.
    pub(super) fn flags(&self, rows: &[Row], index: usize) -> u8 {
        let last = rows.len() - 1;
        let differs = |gap: usize| index % self.tied >= gap && rows[last] != rows[last - gap];
        self.repeats.iter().fold(0, |flags, &gap| flags << 1 | u8::from(differs(gap)))
    }

    pub(super) fn all_flags(&self) -> u8 {
        (1 << self.repeats.len()) - 1
    }

    /// The first phase, from the whole sequence.
    pub(super) fn cells(&self, rows: &[Row]) -> Vec<Point> {
        let width = self.axes.width;
        let bit = |x: i64| if self.left_edge == LeftEdge::Empty { x } else { (2 * x + 1 - width).abs() / 2 };
        let rows = rows.iter().step_by(self.period).skip_while(|&&row| row == 0).zip(0..);
        let cells = rows.flat_map(|(row, y)| {
            (0..width).filter(move |&x| row >> bit(x) & 1 == 1).map(move |x| Point::new(x, y))
        });
        cells.map(|cell| self.axes.cell_on_grid(cell)).collect()
    }
}

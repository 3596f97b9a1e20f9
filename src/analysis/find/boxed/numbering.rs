//! A box's cells in every phase, numbered in the order in which they are guessed.
//!
//! A *layer* is one row of each phase. A ship's later phases are further forward, so their rows are taken from further
//! forward too. Then no constraint reaches over more than three layers, and every layer is like every other.

use crate::analysis::find::periodic::{Axes, Periodic};
use crate::model::pattern::Point;

/// A cell in one phase, together with those that the symmetry ties to it.
pub(super) type Variable = u32;

pub(super) struct Numbering {
    pub(super) wanted: Periodic,
    pub(super) axes: Axes,
    /// In those axes.
    pub(super) shift: Point,
    /// The place in its layer of each column of each phase.
    places: Vec<usize>,
    pub(super) layers: usize,
}

impl Numbering {
    pub(super) fn new(wanted: &Periodic) -> Self {
        let &Periodic { period, room, symmetry, shift, .. } = wanted;
        // The time grows far faster with a row's free cells than with the number of rows.
        let free = |side: u64, flips| {
            if symmetry.members().any(|member| member.flips() == Some(flips)) {
                side.div_ceil(2)
            } else {
                side
            }
        };
        let (row, column) = (free(room.width(), (true, false)), free(room.height(), (false, true)));
        let is_sideways = (column, shift.y.abs()) < (row, shift.x.abs());
        let axes = Axes::new(room, shift, is_sideways);
        let shift = axes.direction_from_grid(shift);

        let mut order: Vec<_> =
            (0..axes.width).flat_map(|x| (0..period as i64).map(move |t| (x, t))).collect();
        // A ship that moves along the rows has its later phases taken from further forward, as they are in the layers.
        order.sort_by_key(|&(x, t)| (x * period as i64 - t * shift.x, (-t * shift.y) % period as i64, t));
        let mut places = vec![0; order.len()];
        for (place, &(x, t)) in order.iter().enumerate() {
            places[x as usize * period + t as usize] = place;
        }
        let mut numbering = Self { wanted: wanted.clone(), axes, shift, places, layers: 0 };
        numbering.layers = axes.height as usize + numbering.lead(period - 1);
        numbering
    }

    /// How many layers further down a phase's rows are than the first phase's.
    pub(super) fn lead(&self, phase: usize) -> usize {
        phase * self.shift.y.unsigned_abs() as usize / self.wanted.period
    }

    pub(super) fn layer_size(&self) -> usize {
        self.places.len()
    }

    /// The variable after the last, which stands for every cell outside the box.
    pub(super) fn outside(&self) -> Variable {
        (self.layers * self.places.len()) as Variable
    }

    /// The variable of a cell on the grid. The phase may be the period itself.
    pub(super) fn variable(&self, cell: Point, phase: usize) -> Variable {
        let Periodic { period, room, symmetry, shift, .. } = self.wanted;
        let (cell, phase) = if phase == period { (cell - shift, 0) } else { (cell, phase) };
        if !room.contains(cell) {
            return self.outside();
        }
        let number = |image| {
            let Point { x, y } = self.axes.cell_from_grid(image);
            (y as usize + self.lead(phase)) * self.places.len() + self.places[x as usize * period + phase]
        };
        symmetry.images(cell, room).map(number).fold(self.outside(), |least, it| least.min(it as Variable))
    }

    /// Whether a solution can be moved along the box, and is then another.
    pub(super) fn can_slide(&self) -> bool {
        self.wanted.fixed.is_empty() && self.wanted.symmetry.keeps(self.axes.along)
    }
}

//! Every place and timing at which one more piece can arrive at what is already there.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::piece::{Blocks, Piece, Shape};
use crate::model::pattern::Point;

/// Is shown one generation after another, and gives each piece at the first in which it arrives.
pub(super) struct Arrivals {
    /// Which of the shapes the piece may have.
    shapes: Range<usize>,
    arrived: FxHashSet<Piece>,
}

impl Arrivals {
    pub(super) fn new(shapes: Range<usize>) -> Self {
        Self { shapes, arrived: FxHashSet::default() }
    }

    /// The pieces for which `has_arrived` holds for the first time, given the blocks that some cell sees of `present` and
    /// of the piece. They are sorted, and each comes with such cells.
    pub(super) fn at(
        &mut self,
        shapes: &[Shape],
        time: i64,
        present: &Blocks,
        has_arrived: impl Fn(u16, u16) -> bool,
    ) -> Vec<(Piece, Vec<Point>)> {
        let (mut new, present): (Vec<_>, Vec<_>) =
            (Vec::new(), present.iter().map(|it| (*it.0, *it.1)).collect());
        for shape in self.shapes.clone() {
            for phase in 0..shapes[shape].period() {
                for (own_cell, own_block) in shapes[shape].blocks_at(phase + time) {
                    let meetings = present.iter().filter(|&&(_, block)| has_arrived(block, own_block));
                    let pieces =
                        meetings.map(|&(cell, _)| (Piece { shape, phase, offset: cell - own_cell }, cell));
                    new.extend(pieces.filter(|(piece, _)| !self.arrived.contains(piece)));
                }
            }
        }
        new.sort_unstable();
        self.arrived.extend(new.iter().map(|it| it.0));
        new.chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|it| it.1).collect()))
            .collect()
    }

    pub(super) fn bytes(&self) -> usize {
        self.arrived.capacity() * (size_of::<Piece>() + 1)
    }
}

//! A pattern that is in hand, to be turned and placed.

use crate::pattern::{Pattern, Point, Rect, Turn};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stamp {
    pattern: Pattern,
    bounds: Rect,
    bytes: usize,
    /// Turns that have been asked for. Making them may be slow, so it is left to a job.
    turns: Vec<Turn>,
}

impl Stamp {
    /// `None` if there are no cells.
    pub(crate) fn new(pattern: Pattern) -> Option<Self> {
        Some(Self { bounds: pattern.bounds()?, bytes: pattern.footprint().bytes, pattern, turns: Vec::new() })
    }

    pub(crate) fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// How far to move the cells to put their middle on `cell`.
    pub(crate) fn offset_to(&self, cell: Point) -> Point {
        cell - self.bounds.centre()
    }

    /// Where the cells then lie.
    pub(crate) fn bounds_at(&self, cell: Point) -> Rect {
        self.bounds.moved(self.offset_to(cell))
    }

    pub(crate) fn turn_later(&mut self, turn: Turn) {
        self.turns.push(turn);
    }

    /// A turn that would take cells out of reach is left out.
    pub(crate) fn with_turns_made(mut self) -> Self {
        for turn in std::mem::take(&mut self.turns) {
            if let Some(turned) = self.pattern.turned(turn, self.bounds) {
                (self.pattern, self.bounds) = (turned, turn.in_place(self.bounds));
            }
        }
        self
    }
}

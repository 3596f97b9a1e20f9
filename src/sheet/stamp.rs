//! A pattern that is in hand, to be turned and placed.

use super::grid::Measured;
use crate::engine::Moment;
use crate::pattern::{Pattern, Point, Rect, Turn};
use crate::rule::{Rule, Tiling};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stamp {
    pattern: Pattern,
    rule: Rule,
    bounds: Rect,
    bytes: usize,
    /// Turns that have been asked for. Making them may be slow, so it is left to a job.
    turns: Vec<(Turn, Tiling)>,
}

impl Stamp {
    /// `None` if there are no cells.
    pub(crate) fn new(pattern: Pattern, rule: Rule) -> Option<Self> {
        Some(Self {
            bounds: pattern.bounds()?,
            bytes: pattern.footprint().bytes,
            pattern,
            rule,
            turns: Vec::new(),
        })
    }

    pub(crate) fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    pub(crate) fn rule(&self) -> Rule {
        self.rule
    }

    /// The rule that a grid has once this is placed on it. An empty one takes a rule of another family than
    /// Life's, since the cells would mean little without it.
    pub(crate) fn rule_when_placed_on(&self, grid: &Moment) -> Rule {
        let is_taken =
            grid.pattern.is_empty() && !self.rule.is_two_state() && !self.is_at_home_in(&grid.rule);
        if is_taken { self.rule_on_grid_of(&grid.rule) } else { grid.rule }
    }

    /// Its rule on the other's grid, or on its own if it can't run there.
    pub(crate) fn rule_on_grid_of(&self, other: &Rule) -> Rule {
        self.rule.try_on(other.topology()).unwrap_or(self.rule)
    }

    /// Whether it behaves under `rule` as under its own, and loses nothing.
    pub(crate) fn is_at_home_in(&self, rule: &Rule) -> bool {
        self.rule.unmarked().acts_like(&rule.unmarked()) && self.rule.states() <= rule.states()
    }

    pub(super) fn bytes(&self) -> usize {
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

    pub(crate) fn turn_later(&mut self, turn: Turn, tiling: Tiling) {
        self.turns.push((turn, tiling));
    }

    pub(crate) fn is_quick_to_turn(&self) -> bool {
        self.bytes <= Measured::LARGE && self.turns.iter().all(|turn| turn.1.is_quick_to_turn(&self.pattern))
    }

    /// A turn that would take cells out of reach is left out.
    pub(crate) fn with_turns_made(mut self) -> Self {
        for (turn, tiling) in std::mem::take(&mut self.turns) {
            if let Ok(turned) = tiling.turn(&self.pattern, turn, self.bounds) {
                (self.pattern, self.bounds) = turned;
            }
        }
        self
    }
}

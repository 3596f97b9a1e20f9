//! A pattern that is in hand, to be turned, advanced and placed.

use std::sync::Arc;

use super::error::EditError;
use super::objects::advanced;
use super::shape::with_halo;
use super::states::{laid_over, without_trail};
use crate::editor::driver::Measured;
use crate::formats::Document;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect, Turn};
use crate::model::rule::{Rule, Tiling, Topology};
use crate::support::progress::Progress;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stamp {
    pattern: Pattern,
    rule: Rule,
    bounds: Rect,
    bytes: usize,
    /// The cells before they were advanced. It is held by the middle of their area, so a ship moves as it advances.
    start: (Pattern, Rect),
    /// The generations by which it is advanced, or rewound if that is negative, and the rule for that.
    age: (i64, Rule),
    /// The age that its cells have, until a new one is made.
    shown_age: i64,
    /// The name, author and comments that it came with.
    notes: Option<Arc<Document>>,
    /// Turns that have been asked for. Making them, or a new age, may be slow, so it is left to a job.
    turns: Vec<(Turn, Tiling)>,
    has_changes_to_make: bool,
}

/// Cells that are further than this from any difference count as matching, even in one object.
const WIDEST_MISMATCH: usize = 32;

/// How a stamp's cells are combined with the grid's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Blend {
    #[default]
    Or,
    Xor,
    Copy,
    And,
}

impl Blend {
    /// Each with its name and what it does.
    pub(crate) const ALL: [(Self, &str, &str); 4] = [
        (Self::Or, "Or", "Add its cells to the grid's"),
        (Self::Xor, "Xor", "Add its cells, but clear those that are on the grid already"),
        (Self::Copy, "Copy", "Replace everything in its box"),
        (Self::And, "And", "In its box, keep only the cells that both have"),
    ];

    pub(crate) fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()].0
    }

    /// `cells`, whose box is `area`, placed on the grid's.
    pub(super) fn of(self, grid: &Pattern, cells: &Pattern, area: Rect, rule: &Rule) -> Pattern {
        match self {
            Self::Or => laid_over(grid, cells, rule),
            Self::Xor => laid_over(grid, cells, rule).without(&self.clashes(grid, cells, area, rule)),
            Self::Copy => grid.outside(area).union(cells),
            Self::And => grid.without(&self.clashes(grid, cells, area, rule)),
        }
    }

    /// The grid's objects that `cells` has just as they are, and that placing leaves alone.
    pub(crate) fn matches(self, grid: &Pattern, cells: &Pattern, area: Rect, rule: &Rule) -> Pattern {
        if !matches!(self, Self::Or | Self::Copy) {
            return Pattern::default();
        }
        let (under, cells) = (without_trail(&grid.inside(area.padded(1)), rule), without_trail(cells, rule));
        let mut shared = under.shared_with(&cells);
        // An object that has a cell which only one of them has is no match, so that spreads through it.
        let mut differing = under.union(&cells).without(&shared);
        for _ in 0..WIDEST_MISMATCH {
            differing = shared.shared_with(&with_halo(&differing));
            if differing.is_empty() {
                break;
            }
            shared = shared.without(&differing);
        }
        shared
    }

    /// The grid's cells that placing would cover or clear.
    pub(crate) fn clashes(self, grid: &Pattern, cells: &Pattern, area: Rect, rule: &Rule) -> Pattern {
        let (under, cells) = (without_trail(&grid.inside(area), rule), without_trail(cells, rule));
        match self {
            Self::Or | Self::Xor => under.shared_with(&cells),
            Self::Copy => under,
            Self::And => under.without(&cells),
        }
    }
}

impl Stamp {
    /// `None` if there are no cells.
    pub(crate) fn new(pattern: Pattern, rule: Rule) -> Option<Self> {
        let (bounds, bytes) = (pattern.bounds()?, pattern.footprint().bytes);
        let start = (pattern.clone(), bounds);
        Some(Self {
            pattern,
            rule,
            bounds,
            bytes,
            start,
            age: (0, rule),
            shown_age: 0,
            notes: None,
            turns: Vec::new(),
            has_changes_to_make: false,
        })
    }

    /// An empty grid that it is placed on will take these notes.
    pub(crate) fn with_notes(self, notes: &Document) -> Self {
        Self { notes: Some(Arc::new(Document { pattern: Pattern::default(), ..notes.clone() })), ..self }
    }

    /// Its notes, with their labels moved as its cells are when its middle is on `cell`.
    pub(super) fn notes_at(&self, cell: Point) -> Option<Document> {
        Some(self.notes.as_ref()?.with_labels_moved(self.offset_to(cell), Rect::UNIVERSE))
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

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn age(&self) -> i64 {
        self.age.0
    }

    /// The cell by which it is held.
    pub(crate) fn middle(&self) -> Point {
        self.start.1.centre()
    }

    /// How far to move the cells to put their middle on `cell`.
    pub(crate) fn offset_to(&self, cell: Point) -> Point {
        cell - self.middle()
    }

    /// Where the cells then lie.
    pub(crate) fn bounds_at(&self, cell: Point) -> Rect {
        self.bounds.moved(self.offset_to(cell))
    }

    pub(crate) fn turn_later(&mut self, turn: Turn, tiling: Tiling) {
        self.turns.push((turn, tiling));
        self.has_changes_to_make = true;
    }

    /// It is advanced as it would be on `grid`, unless that would lose states.
    pub(crate) fn set_age_later(&mut self, age: i64, grid: &Moment) {
        let theirs = grid.rule.unmarked();
        let rule = if self.rule.states() == 2 && theirs.states() == 2 { theirs } else { self.rule };
        (self.age, self.has_changes_to_make) = ((age, rule.try_on(Topology::PLANE).unwrap_or(rule)), true);
    }

    pub(crate) fn has_new_age(&self) -> bool {
        self.age() != self.shown_age
    }

    /// Gives up a new age that couldn't be made.
    pub(crate) fn keep_shown_age(&mut self) {
        self.age.0 = self.shown_age;
    }

    pub(crate) fn is_quick_to_change(&self) -> bool {
        let is_quick_to_advance =
            || self.bytes as u128 * u128::from(self.age().unsigned_abs()) <= Measured::LARGE as u128;
        !self.has_changes_to_make
            || self.bytes <= Measured::LARGE
                && self.turns.iter().all(|turn| turn.1.is_quick_to_turn(&self.start.0))
                && (self.age() == 0
                    || self.age() > 0 && is_quick_to_advance() && self.start.1.area() <= 1 << 20)
    }

    /// A turn that would take cells out of reach is left out.
    pub(crate) fn with_changes_made(mut self, progress: &Progress) -> Result<Self, EditError> {
        if !std::mem::take(&mut self.has_changes_to_make) {
            return Ok(self);
        }
        for (turn, tiling) in std::mem::take(&mut self.turns) {
            self.start = tiling.turn(&self.start.0, turn, self.start.1).unwrap_or(self.start);
        }
        (self.pattern, self.bounds) = self.start.clone();
        let (age, rule) = self.age;
        self.shown_age = age;
        if age != 0 {
            self.pattern = advanced(Moment::new(self.pattern, rule, 0), age, progress)?;
            self.bounds = self.pattern.bounds().unwrap_or(self.bounds);
        }
        self.bytes = self.pattern.footprint().bytes;
        Ok(self)
    }
}

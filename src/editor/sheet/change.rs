//! What an edit has made: the new cells and selection, and what there is to report.

use super::error::EditError;
use super::selection::{Selection, SplitCells};
use super::states::{Dropped, adopted, laid_over};
use crate::editor::driver::Measured;
use crate::formats::Document;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect};
use crate::model::rule::Rule;

pub(super) enum Outcome {
    Changed(Change),
    Unchanged,
    /// This many objects have been selected, and no cell has changed.
    Selected(Selection, usize),
    /// A pattern that owes nothing to the one before.
    New(Document),
}

pub(super) struct Change {
    pub(super) present: Measured,
    pub(super) selection: Selection,
    /// The cells that were dropped for being off the grid.
    pub(super) clipped: u128,
    pub(super) dropped: Option<Dropped>,
    pub(super) took_rule: bool,
    pub(super) was_moved_onto_grid: bool,
    /// How many objects were replaced.
    pub(super) replaced: Option<usize>,
    /// For the sheet to take, if it has none.
    pub(super) notes: Option<Box<Document>>,
}

impl Change {
    /// These cells, with nothing selected.
    pub(super) fn to(pattern: Pattern, rule: Rule, generation: u128) -> Self {
        let population = pattern.population();
        let present = Measured::new(Moment::new(pattern, rule, generation));
        let clipped = population - present.moment.pattern.population();
        Self {
            present,
            selection: Selection::default(),
            clipped,
            dropped: None,
            took_rule: false,
            was_moved_onto_grid: false,
            replaced: None,
            notes: None,
        }
    }

    /// The same cells, as far as another rule and its grid can have them.
    pub(super) fn of_rule(before: &Moment, rule: Rule, selection: Selection) -> Self {
        let (pattern, dropped) = adopted(&before.pattern, &before.rule, &rule);
        let moved = brought_onto(&pattern, &rule);
        let was_moved_onto_grid = moved.is_some();
        Self {
            selection,
            dropped,
            was_moved_onto_grid,
            ..Self::to(moved.unwrap_or(pattern), rule, before.generation)
        }
    }

    /// The selected cells over the rest. They lie in `area`, and in `shape` if there is one.
    pub(super) fn layered(
        before: &Moment,
        (area, shape): (Rect, Option<Pattern>),
        cells: SplitCells,
    ) -> Result<Self, EditError> {
        let area = area.intersection(Rect::UNIVERSE).ok_or(EditError::OutOfReach)?;
        let change =
            Self::to(laid_over(&cells.rest, &cells.selected, &before.rule), before.rule, before.generation);
        let selection = Selection::of_layers(area, shape, cells, &change.present.moment.pattern);
        Ok(Self { selection, ..change })
    }
}

/// The pattern in the middle of the rule's grid, if it doesn't fit where it is but would there.
fn brought_onto(pattern: &Pattern, rule: &Rule) -> Option<Pattern> {
    let (bounds, grid) = (pattern.bounds()?, rule.topology().area());
    let offset = Point::default() - bounds.centre();
    if grid.encloses(bounds) || !grid.encloses(bounds.moved(offset)) {
        return None;
    }
    pattern.moved(offset)
}

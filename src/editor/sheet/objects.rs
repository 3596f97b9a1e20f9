//! The edits that go by what the selected cells are: a ship, an oscillator, or one of many alike.

use super::change::{Change, Outcome};
use super::error::EditError;
use super::selection::{Selection, SplitCells};
use super::shape::with_halo;
use super::states::{laid_over, with_live_cells};
use crate::analysis::building::{Alike, rewound};
use crate::analysis::{Identity, identify};
use crate::engine::{Options, Universe};
use crate::model::Moment;
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::support::progress::Progress;

/// The cells as they are so many generations later, or earlier if that is negative.
pub(super) fn advanced(moment: Moment, generations: i64, progress: &Progress) -> Result<Pattern, EditError> {
    if generations < 0 {
        let earlier = rewound(&moment, generations.unsigned_abs(), progress)?;
        return Ok(with_live_cells(&moment.pattern, &earlier, &moment.rule));
    }
    let mut universe = Universe::at(moment, Options::default());
    universe.advance_with(generations.unsigned_abs().into(), progress)?;
    Ok(universe.into_pattern())
}

/// The selection goes with its cells.
pub(super) fn advance(
    before: &Moment,
    selection: &Selection,
    generations: i64,
    progress: &Progress,
) -> Result<Change, EditError> {
    let (area, SplitCells { selected, rest }) =
        selection.split(&before.pattern).ok_or(EditError::NothingSelected)?;
    let selected = advanced(Moment { pattern: selected, ..*before }, generations, progress)?;
    let shape = selection.shape().filter(|_| !selected.is_empty()).map(|_| with_halo(&selected));
    let area = match (&shape, selected.bounds()) {
        (Some(shape), _) => shape.bounds().unwrap_or(area),
        (None, Some(bounds)) if bounds.intersection(area).is_none() => bounds,
        (None, bounds) => bounds.map_or(area, |bounds| bounds.union(area)),
    };
    Change::layered(before, (area, shape), SplitCells { selected, rest })
}

fn alike(grid: &Moment, selection: &Selection, progress: &Progress) -> Result<Alike, EditError> {
    let (_, cells) = selection.split(&grid.pattern).ok_or(EditError::NothingSelected)?;
    if cells.selected.is_empty() {
        return Err(EditError::NothingAlive);
    }
    Ok(Alike::find(&cells.selected, grid, progress)?)
}

pub(super) fn select_alike(
    grid: &Moment,
    selection: &Selection,
    progress: &Progress,
) -> Result<Outcome, EditError> {
    let alike = alike(grid, selection, progress)?;
    let cells = grid.pattern.shared_with(&alike.cells());
    let found = if cells.is_empty() {
        selection.clone()
    } else {
        Selection::of_scattered_cells(cells, &grid.pattern)
    };
    Ok(Outcome::Selected(found, alike.count()))
}

pub(super) fn replace_alike(
    before: &Moment,
    selection: &Selection,
    other: Pattern,
    progress: &Progress,
) -> Result<Change, EditError> {
    let alike = alike(before, selection, progress)?;
    let added = alike.replacements(&Moment { pattern: other, ..*before }, progress)?;
    let pattern = laid_over(&before.pattern.without(&alike.cells()), &added, &before.rule);
    Ok(Change { replaced: Some(alike.count()), ..Change::to(pattern, before.rule, before.generation) })
}

pub(super) fn another_rule(
    grid: &Moment,
    selection: &Selection,
    seed: u64,
    progress: &Progress,
) -> Result<Rule, EditError> {
    let pattern = selection.split(&grid.pattern).map_or(grid.pattern.clone(), |(_, cells)| cells.selected);
    let Identity::Periodic { after: 0, profile: Some(profile), .. } =
        identify(&Moment { pattern, ..*grid }, progress)?
    else {
        return Err(EditError::NoRuleRange);
    };
    let range = profile.rules.ok_or(EditError::NoRuleRange)?;
    grid.rule.varied_between(range, &mut fastrand::Rng::with_seed(seed)).ok_or(EditError::NoOtherRule)
}

//! Every edit, as a function from the cells and the selection to new ones.
//!
//! To add one, give it a variant, a [`Step`] and an arm in [`Edit::apply`] here, and a line in the key table. The
//! sheet sees to order, undo, autosave and leaving the frame, and the Edit menu and the help follow the table.

use std::path::PathBuf;

use super::change::{Change, Outcome};
use super::error::EditError;
use super::file::reader;
use super::objects;
use super::selection::{Selection, SplitCells};
use super::stamp::{Blend, Stamp};
use super::states::{adopted, recoloured, without_trail, without_trails};
use crate::editor::driver::Measured;
use crate::editor::history::Step;
use crate::formats::Document;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect, Soup, Turn};
use crate::model::rule::{Marks, Rule};
use crate::support::progress::Progress;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    Nudge(Point),
    Turn(Turn),
    ClearSelection,
    Crop,
    /// Gives this state to every selected cell.
    FillSelection(u8),
    /// Empties the selected cells, and gives this state to those that were empty.
    InvertSelection(u8),
    /// Runs the selected cells alone by this many generations, or backward if it is negative.
    AdvanceSelection(i64),
    /// Gives this state to the selection's live cells. A rule of two states becomes its History form first.
    Recolour(u8),
    /// Clears History's trail, in the selection or else everywhere, and keeps the marks.
    ClearTrail,
    /// Selects every object like the selected one, in any orientation and phase.
    SelectAlike,
    /// Replaces each of those with this pattern, whose middle goes on this cell where it replaces the selected one.
    ReplaceAlike(Box<Stamp>, Point),
    /// Changes to a rule, picked by this seed, in which the selection or the pattern does the same.
    AnotherRule(u64),
    ClearGrid,
    SetRule(Rule),
    /// Sets the rule that is spelled so, which may mean reading its file from one of these folders.
    FindRule(String, Vec<PathBuf>),
    /// Between a rule and its History form.
    ToggleHistory,
    /// Adds a pattern, with its middle on this cell.
    Place(Box<Stamp>, Point, Blend),
    /// Fills the selection. Without one it makes a new pattern: the whole of a bounded grid, or a square of this side.
    Fill(Soup, u32),
}

impl Edit {
    pub(super) fn step(&self) -> Step {
        match self {
            Self::Nudge(_) => Step::Move,
            Self::Turn(_) => Step::Turn,
            Self::ClearSelection => Step::ClearSelection,
            Self::Crop => Step::Crop,
            Self::FillSelection(_) => Step::FillSelection,
            Self::InvertSelection(_) => Step::InvertSelection,
            Self::AdvanceSelection(..0) => Step::RewindSelection,
            Self::AdvanceSelection(_) => Step::AdvanceSelection,
            Self::Recolour(_) => Step::Recolour,
            Self::ClearTrail => Step::ClearTrail,
            // Selecting makes no step.
            Self::SelectAlike | Self::ReplaceAlike(..) => Step::Replace,
            Self::ClearGrid => Step::ClearGrid,
            Self::SetRule(_) | Self::FindRule(..) | Self::ToggleHistory | Self::AnotherRule(_) => {
                Step::ChangeRule
            }
            Self::Place(..) => Step::Place,
            Self::Fill(..) => Step::RandomFill,
        }
    }

    pub(crate) fn needs_selection(&self) -> bool {
        matches!(
            self,
            Self::Nudge(_)
                | Self::Turn(_)
                | Self::ClearSelection
                | Self::Crop
                | Self::AdvanceSelection(_)
                | Self::Recolour(_)
                | Self::SelectAlike
                | Self::ReplaceAlike(..)
                | Self::FillSelection(_)
                | Self::InvertSelection(_)
        )
    }

    /// Whether it can be made within a frame.
    pub(super) fn is_quick(&self, before: &Measured, selection: &Selection) -> bool {
        let Moment { pattern, rule, .. } = &before.moment;
        let is_small = before.bytes.saturating_add(self.added_bytes(rule, selection)) <= Measured::LARGE;
        is_small
            && match self {
                Self::FindRule(..) | Self::SelectAlike | Self::ReplaceAlike(..) | Self::AnotherRule(_) => {
                    false
                }
                Self::AdvanceSelection(generations) => *generations == 1,
                Self::Turn(_) => {
                    rule.tiling().is_quick_to_turn(selection.shape().unwrap_or(pattern))
                        && rule.tiling().is_quick_to_turn(pattern)
                }
                Self::Place(stamp, ..) => stamp.is_quick_to_change(),
                _ => true,
            }
    }

    /// About the memory of the cells that it brings to the grid.
    fn added_bytes(&self, rule: &Rule, selection: &Selection) -> usize {
        match self {
            Self::Place(stamp, ..) => stamp.bytes(),
            Self::Fill(_, side) => area_to_fill(*side, rule, selection)
                .map_or(0, |area| usize::try_from(area.area() / 4).unwrap_or(usize::MAX)),
            _ => 0,
        }
    }

    pub(super) fn apply(
        self,
        before: Moment,
        selection: Selection,
        progress: &Progress,
    ) -> Result<Outcome, EditError> {
        let Moment { pattern, rule, generation } = before.clone();
        let split = || selection.split(&pattern).ok_or(EditError::NothingSelected);
        let in_place = |area: Rect, selected, rest| {
            Change::layered(&before, (area, selection.shape().cloned()), SplitCells { selected, rest })
        };
        let change = match self {
            Self::Nudge(way) => {
                let (area, SplitCells { selected, rest }) = split()?;
                let moved = |cells: &Pattern| cells.moved(way).ok_or(EditError::OutOfReach);
                let place = (area.moved(way), selection.shape().map(moved).transpose()?);
                Change::layered(&before, place, SplitCells { selected: moved(&selected)?, rest })?
            }
            Self::Turn(turn) => {
                let (area, SplitCells { selected, rest }) = split()?;
                let (selected, turned_area) = rule.tiling().turn(&selected, turn, area)?;
                let place = match selection.shape() {
                    Some(shape) => {
                        rule.tiling().turn(shape, turn, area).map(|(shape, area)| (area, Some(shape)))?
                    }
                    None => (turned_area, None),
                };
                Change::layered(&before, place, SplitCells { selected, rest })?
            }
            Self::ClearSelection => {
                let (area, SplitCells { rest, .. }) = split()?;
                in_place(area, Pattern::default(), rest)?
            }
            Self::Crop => {
                let (area, SplitCells { selected, .. }) = split()?;
                in_place(area, selected, Pattern::default())?
            }
            Self::FillSelection(state) | Self::InvertSelection(state) => {
                let ((_, SplitCells { selected, rest }), area) =
                    (split()?, area_to_fill(0, &rule, &selection)?);
                // The rule may have changed while this waited its turn.
                let solid = selection
                    .clip(&Pattern::solid(area, if u16::from(state) < rule.states() { state } else { 1 }));
                let is_inverting = matches!(self, Self::InvertSelection(_));
                let cells =
                    if is_inverting { solid.without(&without_trail(&selected, &rule)) } else { solid };
                in_place(area, cells, rest)?
            }
            Self::AdvanceSelection(0) => return Ok(Outcome::Unchanged),
            Self::AdvanceSelection(generations) => {
                objects::advance(&before, &selection, generations, progress)?
            }
            Self::Recolour(state) => {
                let (area, SplitCells { selected, rest }) = split()?;
                let rule = if rule.states() > 2 {
                    rule
                } else {
                    rule.with_marks(Some(Marks::History)).map_err(EditError::NoHistory)?
                };
                let cells = SplitCells { selected: recoloured(&selected, state, &rule), rest };
                Change::layered(
                    &Moment { rule, ..before.clone() },
                    (area, selection.shape().cloned()),
                    cells,
                )?
            }
            Self::ClearTrail => match selection.split(&pattern) {
                Some((area, SplitCells { selected, rest })) => {
                    // An object is selected without the trail round it.
                    let trail = selection.clip(&rest.without(&without_trails(&rest, &rule)));
                    in_place(area, without_trails(&selected, &rule), rest.without(&trail))?
                }
                None => Change::to(without_trails(&pattern, &rule), rule, generation),
            },
            Self::SelectAlike => return objects::select_alike(&before, &selection, progress),
            Self::ReplaceAlike(stamp, middle) => {
                let stamp = stamp.with_changes_made(progress)?;
                let cells = stamp.pattern().moved(stamp.offset_to(middle)).ok_or(EditError::OutOfReach)?;
                let (cells, dropped) = adopted(&cells, &stamp.rule(), &rule);
                Change { dropped, ..objects::replace_alike(&before, &selection, cells, progress)? }
            }
            Self::AnotherRule(seed) => Change::of_rule(
                &before,
                objects::another_rule(&before, &selection, seed, progress)?,
                selection,
            ),
            Self::ClearGrid => Change::to(Pattern::default(), rule, generation),
            Self::SetRule(rule) => Change::of_rule(&before, rule, selection),
            Self::FindRule(text, rule_folders) => {
                let found = reader(&rule_folders).parse_rule(&text)?;
                if found == rule {
                    return Ok(Outcome::Unchanged);
                }
                Change::of_rule(&before, found, selection)
            }
            Self::ToggleHistory => {
                let marks = rule.marks().is_none().then_some(Marks::History);
                Change::of_rule(&before, rule.with_marks(marks).map_err(EditError::NoHistory)?, selection)
            }
            Self::Place(stamp, middle, blend) => {
                let (took, stamp) = (stamp.rule_when_placed_on(&before), stamp.with_changes_made(progress)?);
                let cells = stamp.pattern().moved(stamp.offset_to(middle)).ok_or(EditError::OutOfReach)?;
                let (cells, dropped) = adopted(&cells, &stamp.rule(), &took);
                let change =
                    Change::to(blend.of(&pattern, &cells, stamp.bounds_at(middle), &took), took, generation);
                let notes = stamp.notes_at(middle).filter(|_| pattern.is_empty()).map(Box::new);
                Change { dropped, took_rule: took != rule, notes, ..change }
            }
            Self::Fill(soup, side) => {
                let soup = Soup { symmetry: rule.tiling().symmetry(soup.symmetry), ..soup };
                let area = area_to_fill(side, &rule, &selection)?;
                if selection.area().is_none() {
                    let name = Some(format!("Soup {}", soup.seed));
                    return Ok(Outcome::New(Document {
                        pattern: soup.fill(area),
                        rule,
                        name,
                        ..Document::default()
                    }));
                }
                in_place(area, selection.clip(&soup.fill(area)), pattern.without(&selection.clip(&pattern)))?
            }
        };
        Ok(Outcome::Changed(change))
    }
}

fn area_to_fill(side: u32, rule: &Rule, selection: &Selection) -> Result<Rect, EditError> {
    let (grid, side) = (rule.topology().area(), side.max(1));
    let square =
        Rect::sized(Point::new(-i64::from(side / 2), -i64::from(side / 2)), side.into(), side.into());
    let wanted = selection.area().unwrap_or(if grid.area() <= Soup::LARGEST { grid } else { square });
    let area = wanted.intersection(grid).ok_or(EditError::OffGrid)?;
    if area.area() > Soup::LARGEST || area.width().max(area.height()) > 1 << 20 {
        return Err(EditError::TooMuchToFill);
    }
    Ok(area)
}

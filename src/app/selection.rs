//! The selection, and what can be done to it.

use bevy::prelude::*;
use rustc_hash::FxHashSet;

use super::action::Action;
use super::ghost::Ghost;
use super::history::Editor;
use super::tasks::Tasks;
use crate::engine::{Moment, Options, Universe};
use crate::pattern::{Pattern, Point, Rect};
use crate::progress::Progress;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Selection>().add_observer(rework_selection).add_observer(apply_rework);
}

/// A click takes in no more cells than this. Anything larger is for a rectangle.
const LARGEST_OBJECT: usize = 5_000;
const OUT_OF_REACH: &str = "That would take cells more than 2^62 from the origin.";

#[derive(Resource, Clone, Default)]
pub(super) struct Selection {
    pub(super) area: Option<Rect>,
    /// So that a selection can pass over other cells without picking them up or wiping them out.
    layers: Option<Layers>,
}

#[derive(Clone)]
pub(super) struct Layers {
    pub(super) selected: Pattern,
    pub(super) rest: Pattern,
    /// The two together. They hold for as long as this is what is on the grid.
    whole: Pattern,
}

impl Selection {
    pub(super) fn of_area(area: Rect) -> Self {
        Self { area: Some(area), layers: None }
    }

    pub(super) fn of_layers(area: Rect, selected: Pattern, rest: Pattern) -> Self {
        Self { area: Some(area), layers: Some(Layers { whole: rest.union(&selected), selected, rest }) }
    }

    /// The object at or beside a cell: all that can be reached from it in hops of up to two cells.
    pub(super) fn of_object_near(cell: Point, pattern: &Pattern, texel_level: u8) -> Self {
        let within = |cell: Point, distance: i64| Rect::spanning(cell, cell).padded(distance);
        let near = |distance: i64| pattern.inside(within(cell, distance << texel_level)).cells().next();
        let Some(first) = (0..=2).find_map(near) else { return Self::default() };
        let mut found = FxHashSet::from_iter([first]);
        let mut waiting = vec![first];
        while let Some(cell) = waiting.pop().filter(|_| found.len() < LARGEST_OBJECT) {
            waiting.extend(pattern.inside(within(cell, 2)).cells().filter(|&other| found.insert(other)));
        }
        let selected: Pattern = found.into_iter().collect();
        let layers = Layers { rest: pattern.without(&selected), selected, whole: pattern.clone() };
        Self { area: layers.selected.bounds(), layers: Some(layers) }
    }

    /// The selected cells of `pattern`, and the rest.
    pub(super) fn split(&self, pattern: &Pattern) -> Option<(Rect, Layers)> {
        let area = self.area?;
        let by_area =
            || Layers { selected: pattern.inside(area), rest: pattern.outside(area), whole: pattern.clone() };
        Some((
            area,
            self.layers.clone().filter(|layers| layers.whole.is_clone_of(pattern)).unwrap_or_else(by_area),
        ))
    }

    /// Makes the selection's layers the cells on the grid.
    pub(super) fn apply(mut self, editor: &mut Editor) {
        if let Some(layers) = &mut self.layers {
            editor.set_pattern(layers.whole.clone());
            layers.whole = editor.grid.pattern().clone();
        }
        *editor.selection = self;
    }

    fn reworked(&self, action: Action, moment: &Moment, progress: &Progress) -> Result<Self, String> {
        let Some((area, Layers { selected, rest, .. })) = self.split(&moment.pattern) else {
            return Ok(Self::default());
        };
        let (area, selected, rest) = match action {
            Action::Arrow(way) => (area.moved(way), selected.moved(way).ok_or(OUT_OF_REACH)?, rest),
            Action::Turn(turn) => {
                (turn.in_place(area), selected.turned(turn, area).ok_or(OUT_OF_REACH)?, rest)
            }
            Action::Crop => (area, selected, Pattern::default()),
            Action::AdvanceSelection => {
                let mut universe =
                    Universe::new(selected, moment.rule, moment.generation, Options::default());
                universe.advance_with(1, progress).map_err(|stop| stop.to_string())?;
                let selected = universe.into_pattern();
                (selected.bounds().map_or(area, |bounds| bounds.union(area)), selected, rest)
            }
            _ => (area, Pattern::default(), rest),
        };
        Ok(Self::of_layers(area.intersection(Rect::UNIVERSE).ok_or(OUT_OF_REACH)?, selected, rest))
    }
}

/// Moves the selection as part of a change that has already begun.
pub(super) fn drag_by(offset: Point, editor: &mut Editor) {
    if let Ok(moved) =
        editor.selection.reworked(Action::Arrow(offset), editor.grid.moment(), &Progress::default())
    {
        moved.apply(editor);
    }
}

/// A selection with its new cells, worked out from `basis`.
#[derive(Event)]
pub(super) struct Reworked {
    pub(super) label: &'static str,
    pub(super) basis: Moment,
    pub(super) selection: Selection,
}

fn rework_selection(action: On<Action>, mut editor: Editor, ghost: Res<Ghost>, mut tasks: Tasks) {
    let label = match *action {
        Action::SelectAll => {
            *editor.selection = editor.grid.pattern().bounds().map(Selection::of_area).unwrap_or_default();
            return;
        }
        Action::Turn(_) if ghost.is_held() => return,
        Action::Arrow(_) if editor.selection.area.is_none() => return,
        Action::Arrow(_) => "nudge",
        Action::Turn(_) => "turn",
        Action::Delete => "clearing the selection",
        Action::Crop => "crop",
        Action::AdvanceSelection => "advancing the selection",
        _ => return,
    };
    if editor.selection.area.is_none() {
        return editor.notices.tell("Select something first: press S and drag, or click an object.");
    }
    let (action, selection, basis) = (*action, editor.selection.clone(), editor.hold_still());
    tasks.run("Editing", editor.grid.is_large(), move |progress| {
        Ok(Reworked { label, selection: selection.reworked(action, &basis, progress)?, basis })
    });
}

fn apply_rework(reworked: On<Reworked>, mut editor: Editor) {
    if reworked.basis.is_clone_of(editor.grid.moment()) {
        editor.begin(reworked.label);
        reworked.selection.clone().apply(&mut editor);
    } else {
        editor.notices.tell("The pattern changed meanwhile, so that edit was dropped.");
    }
}

//! The selection, and the ways to make one.

use rustc_hash::FxHashSet;

use super::shape::{enclosed_by, with_halo};
use super::states::without_trail;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect};

/// A click takes in no more cells than this. Anything larger is for a rectangle.
const LARGEST_OBJECT: usize = 5_000;
/// A rectangle with a longer side can't be part of another shape.
const LONGEST_SIDE: u64 = 1 << 60;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choice {
    Nothing,
    Everything,
    Area(Rect),
    /// The box round the cells that are selected now.
    Shrunk,
    /// The object at or beside a cell, as seen with 2^`texel_level` cells to a pixel.
    Object {
        near: Point,
        texel_level: u8,
    },
    /// What lies within a line through these cells, at the same scale.
    Lasso {
        corners: Vec<Point>,
        texel_level: u8,
    },
    /// This as well as what is selected. An object that is selected already is left out instead.
    Also(Box<Choice>),
}

#[derive(Clone, Default)]
pub(crate) struct Selection {
    area: Option<Rect>,
    /// Every cell that it covers, unless that is all of the area.
    shape: Option<Pattern>,
    /// So that a selection can pass over other cells without picking them up or wiping them out. They hold for
    /// as long as the pattern beside them, which is the two together, is what is on the grid.
    layers: Option<(SplitCells, Pattern)>,
}

/// A pattern as the selected cells and the rest, which may overlap.
#[derive(Clone)]
pub(super) struct SplitCells {
    pub(super) selected: Pattern,
    pub(super) rest: Pattern,
}

impl Selection {
    pub(super) fn changed_to(&self, choice: Choice, moment: &Moment) -> Self {
        match choice {
            Choice::Nothing => Self::default(),
            Choice::Everything => Self::of_area(moment.pattern.bounds()),
            Choice::Area(area) => Self::of_area(Some(area)),
            Choice::Shrunk => {
                let cells = self.split(&moment.pattern).map(|(_, layers)| layers.selected);
                let area = cells.and_then(|cells| cells.bounds()).or(self.area);
                let shape = self.shape.as_ref().zip(area).map(|(shape, area)| shape.inside(area));
                Self { area, shape, ..self.clone() }
            }
            Choice::Object { near, texel_level } => {
                Self::of_cells(object_near(near, moment, texel_level, LARGEST_OBJECT), &moment.pattern)
            }
            Choice::Lasso { corners, texel_level } => Self::of_shape(enclosed_by(&corners, texel_level)),
            Choice::Also(choice) => {
                let is_object = matches!(*choice, Choice::Object { .. });
                self.combined_with(&self.changed_to(*choice, moment), is_object, &moment.pattern)
            }
        }
    }

    pub(super) fn of_area(area: Option<Rect>) -> Self {
        Self { area, ..Self::default() }
    }

    fn of_shape(shape: Pattern) -> Self {
        Self { area: shape.bounds(), shape: Some(shape).filter(|shape| !shape.is_empty()), layers: None }
    }

    pub(super) fn of_layers(area: Rect, shape: Option<Pattern>, layers: SplitCells, whole: &Pattern) -> Self {
        Self { area: Some(area), shape, layers: Some((layers, whole.clone())) }
    }

    /// These cells of the `whole`, in their box.
    fn of_cells(selected: Pattern, whole: &Pattern) -> Self {
        let Some(area) = selected.bounds() else { return Self::default() };
        Self::of_layers(area, None, SplitCells { rest: whole.without(&selected), selected }, whole)
    }

    /// These cells of the `whole`, and only what is next to them.
    pub(super) fn of_scattered_cells(selected: Pattern, whole: &Pattern) -> Self {
        let shape = with_halo(&selected).without(&whole.without(&selected));
        Self::of_shape(shape)
    }

    fn combined_with(&self, other: &Self, may_remove: bool, whole: &Pattern) -> Self {
        let (Some((_, ours)), Some((_, theirs))) = (self.split(whole), other.split(whole)) else {
            return if self.area.is_some() { self } else { other }.clone();
        };
        let (Some(our_shape), Some(their_shape)) = (self.covered(&ours), other.covered(&theirs)) else {
            return self.clone();
        };
        let (shape, layers) = if may_remove && theirs.selected.without(&ours.selected).is_empty() {
            let selected = ours.selected.without(&theirs.selected);
            if selected.is_empty() {
                return Self::default();
            }
            let shape = our_shape.without(&with_halo(&theirs.selected).union(&their_shape)).union(&selected);
            (shape, SplitCells { selected, rest: ours.rest.union(&theirs.selected) })
        } else {
            let layers = SplitCells {
                selected: ours.selected.union(&theirs.selected),
                rest: ours.rest.without(&theirs.selected),
            };
            (our_shape.union(&their_shape), layers)
        };
        Self { layers: Some((layers, whole.clone())), ..Self::of_shape(shape) }
    }

    /// Every cell that it covers, unless it is enormous. An object's box doesn't cover other objects that reach into it.
    fn covered(&self, cells: &SplitCells) -> Option<Pattern> {
        let area = self.area.filter(|area| area.width().max(area.height()) <= LONGEST_SIDE)?;
        let shape = self.shape.clone().unwrap_or_else(|| Pattern::solid(area, 1));
        Some(shape.without(&cells.rest.inside(area).without(&cells.selected)))
    }

    /// The box round it.
    pub(crate) fn area(&self) -> Option<Rect> {
        self.area
    }

    /// Every cell that it covers, unless it is a rectangle.
    pub(crate) fn shape(&self) -> Option<&Pattern> {
        self.shape.as_ref()
    }

    /// The area, if that is all there is to it.
    pub(super) fn rectangle(&self) -> Option<Rect> {
        self.area.filter(|_| self.shape.is_none())
    }

    pub(crate) fn contains(&self, cell: Point) -> bool {
        self.area.is_some_and(|area| area.contains(cell))
            && self.shape().is_none_or(|shape| shape.is_alive(cell))
    }

    /// The cells of `pattern` that it covers.
    pub(super) fn clip(&self, pattern: &Pattern) -> Pattern {
        match (&self.shape, self.area) {
            (Some(shape), _) => pattern.shared_with(shape),
            (None, Some(area)) => pattern.inside(area),
            (None, None) => Pattern::default(),
        }
    }

    /// The selected cells of `pattern`, and the rest.
    pub(super) fn split(&self, pattern: &Pattern) -> Option<(Rect, SplitCells)> {
        let area = self.area?;
        let layers = match (&self.layers, &self.shape) {
            (Some((layers, whole)), _) if whole.is_clone_of(pattern) => layers.clone(),
            (_, Some(shape)) => SplitCells { selected: self.clip(pattern), rest: pattern.without(shape) },
            (_, None) => SplitCells { selected: self.clip(pattern), rest: pattern.outside(area) },
        };
        Some((area, layers))
    }
}

/// All that can be reached from the cell in hops of up to two cells, or about the `most` cells of it. A trail is no
/// part of an object.
pub(crate) fn object_near(
    cell: Point,
    Moment { pattern, rule, .. }: &Moment,
    texel_level: u8,
    most: usize,
) -> Pattern {
    let within = |cell: Point, distance: i64| {
        without_trail(&pattern.inside(Rect::spanning(cell, cell).padded(distance)), rule)
    };
    let near = |distance: i64| within(cell, distance << texel_level).cells().next();
    let mut waiting = Vec::from_iter((0..=2).find_map(near));
    let mut found = FxHashSet::from_iter(waiting.clone());
    while let Some(cell) = waiting.pop().filter(|_| found.len() < most) {
        waiting.extend(within(cell, 2).cells().filter(|&other| found.insert(other)));
    }
    Pattern::from_states(found.into_iter().map(|cell| (cell, pattern.state(cell))))
}

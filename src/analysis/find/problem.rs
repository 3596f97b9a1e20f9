//! What is searched for, and the limits on it.

use super::symmetry::RoomSymmetry;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect};
use crate::model::rule::{BOUNDARY, Rule};
use crate::support::text::grouped;

/// For a parent or a still life: the cells of the room, in all generations together.
pub(super) const MOST_SOLVED_CELLS: u128 = 40_000;
pub(crate) const MOST_GENERATIONS: u32 = 32;
/// For an oscillator or a ship: the cells of the box, in all phases together.
pub(super) const MOST_BOX_CELLS: u128 = 200_000;
pub(crate) const LONGEST_PERIOD: u32 = 64;
pub(super) const LONGEST_TARGET_SIDE: u64 = 40;

pub(crate) const USUAL_MARGIN: u32 = 4;
/// The state of a History pattern that marks a cell as dead.
pub(crate) const MARKED_DEAD: u8 = 4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Problem {
    pub(crate) rule: Rule,
    pub(crate) goal: Goal,
    /// About the middle of the room.
    pub(crate) symmetry: RoomSymmetry,
    /// For an oscillator or a ship, in its smallest phase.
    pub(crate) most_cells: Option<u32>,
    /// Whether to go on until it is proved that nothing smaller exists.
    pub(crate) wants_fewest: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Goal {
    /// What becomes `child` after some generations.
    Parent {
        child: Pattern,
        /// The child's. Only whether it is odd matters, and only under a rule whose background flashes.
        generation: u128,
        generations: u32,
        /// How far outside the child's bounds its ancestors may lie. With `None`, the child need match only within its
        /// bounds, and what lies outside them is ignored.
        margin: Option<u32>,
    },
    /// A still life, an oscillator or a ship, with every phase of one period in `room`.
    Periodic { period: u32, shift: Point, room: Rect, fixed: FixedCells },
    /// A ship of any length that moves `dy` cells down in each period.
    ShipOfWidth { period: u32, dy: i64, width: u32 },
    /// Gliders that meet each other, and the target unless that is empty.
    Collision { gliders: u32, target: Pattern, makes: Option<Pattern> },
}

/// What is given of the first phase. All other cells are free.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FixedCells {
    pub(crate) alive: Pattern,
    pub(crate) dead: Pattern,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum ProblemError {
    #[error("patterns can be found only under a rule of two states and the nearest neighbours")]
    OtherRule,
    #[error("patterns can be found only on the unbounded plane, and this rule has a grid with edges")]
    BoundedGrid,
    #[error("there are no live cells to find a parent of")]
    NoChild,
    #[error("no cells have been drawn")]
    NoDrawing,
    #[error("the number of generations is from 1 to {MOST_GENERATIONS}")]
    Generations,
    #[error("the period is from 1 to {LONGEST_PERIOD}")]
    Period,
    #[error("the background flashes under this rule, so every period is even")]
    OddPeriod,
    #[error("a ship must move")]
    Motionless,
    #[error("that is {} cells to decide, over all generations; the limit is {}", grouped(.cells), grouped(.limit))]
    TooLarge { cells: u128, limit: u128 },
    #[error("the room for it would reach past the edge of the universe")]
    TooFar,
    #[error("the cell at x {}, y {} must be alive, but is outside the box", grouped(.0.x), grouped(.0.y))]
    FixedOutside(Point),
    #[error("the symmetry {0} needs a square room")]
    NotSquare(&'static str),
    #[error("this rule doesn't have the symmetry {0}")]
    RuleLacksSymmetry(&'static str),
    #[error("a ship that goes this way can't have the symmetry {0}")]
    ShipLacksSymmetry(&'static str),
    #[error("the fewest cells can be proved only in a box")]
    FewestWithoutBox,
    #[error("a symmetry and a number of cells don't apply to collisions")]
    CollisionOptions,
    #[error("a collision is of two or three gliders, or of one or two and a target")]
    Gliders,
    #[error("Life's glider isn't a glider under this rule")]
    NoGlider,
    #[error(
        "a target must stay in place, with a period of up to {LONGEST_PERIOD}, in {LONGEST_TARGET_SIDE} × {LONGEST_TARGET_SIDE} cells"
    )]
    Target,
    #[error(
        "what is to be made must be a still life, an oscillator or a ship, with a period of up to {LONGEST_PERIOD}, in {LONGEST_TARGET_SIDE} × {LONGEST_TARGET_SIDE} cells"
    )]
    Product,
}

impl Problem {
    /// With no symmetry, and any number of cells.
    pub(crate) fn new(rule: Rule, goal: Goal) -> Self {
        Self { rule, goal, symmetry: RoomSymmetry::NONE, most_cells: None, wants_fewest: false }
    }
}

impl Goal {
    /// A parent of the live cells, without their marks.
    pub(crate) fn parent_of(moment: &Moment, generations: u32, margin: Option<u32>) -> Self {
        Self::Parent { child: live_cells(moment), generation: moment.generation, generations, margin }
    }

    /// A still life that has these cells, within a margin round them.
    pub(crate) fn completing(fixed: FixedCells, margin: u32) -> Result<Self, ProblemError> {
        let drawn = fixed.bounds().ok_or(ProblemError::NoDrawing)?;
        Ok(Self::Periodic { period: 1, shift: Point::default(), room: drawn.padded(margin.into()), fixed })
    }

    /// Gliders that hit the live cells of `target`, and leave those of `makes`. By default they are as few as can be.
    pub(crate) fn collision(gliders: Option<u32>, target: Option<&Moment>, makes: Option<&Moment>) -> Self {
        let target = target.map(live_cells).unwrap_or_default();
        let gliders = gliders.unwrap_or(if target.is_empty() { 2 } else { 1 });
        Self::Collision { gliders, target, makes: makes.map(live_cells) }
    }

    /// What is searched for, such as "period 3 oscillator".
    pub(crate) fn name(&self) -> String {
        match *self {
            Self::Parent { .. } => "parent".into(),
            Self::Periodic { period, shift, .. } if shift != Point::default() => {
                format!("period {period} ship")
            }
            Self::ShipOfWidth { period, .. } => format!("period {period} ship"),
            Self::Periodic { period: 1, .. } => "still life".into(),
            Self::Periodic { period, .. } => format!("period {period} oscillator"),
            Self::Collision { .. } => "collision".into(),
        }
    }
}

impl FixedCells {
    /// Live cells must be alive. Under History or Super, marked dead cells and boundaries must be dead.
    pub(crate) fn drawn(moment: &Moment) -> Self {
        let is_dead = |state| moment.rule.marks().is_some() && matches!(state, MARKED_DEAD | BOUNDARY);
        Self { alive: live_cells(moment), dead: moment.pattern.map_states(|state| is_dead(state).into()) }
    }

    /// `None` if every cell is free.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        self.alive.union(&self.dead).bounds()
    }

    /// Each cell in the room, and whether it is alive.
    pub(super) fn listed(&self, room: Rect) -> Result<Vec<(Point, bool)>, ProblemError> {
        if let Some(cell) = self.alive.outside(room).cells().next() {
            return Err(ProblemError::FixedOutside(cell));
        }
        let dead = self.dead.inside(room);
        Ok(self
            .alive
            .cells()
            .map(|cell| (cell, true))
            .chain(dead.cells().map(|cell| (cell, false)))
            .collect())
    }
}

/// All in state 1, without their marks.
fn live_cells(Moment { pattern, rule, .. }: &Moment) -> Pattern {
    pattern.map_states(|state| rule.law().is_alive(state).into())
}

//! What the user chooses for a search, and the problem that this makes of a sheet's cells.

use super::sheet::Snapshot;
use crate::analysis::find::{FixedCells, Goal, Problem, ProblemError, RoomSymmetry, USUAL_MARGIN};
use crate::model::Moment;
use crate::model::pattern::{Point, Rect};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Sought {
    #[default]
    Parent,
    StillLife,
    Oscillator,
    Ship,
    Collision,
}

/// What the selected cells, or all of them, are to a collision.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum GridCells {
    #[default]
    Ignored,
    Target,
    Product,
}

/// Only the choices that apply to what is sought are heeded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FindForm {
    pub(crate) sought: Sought,
    pub(crate) generations: u32,
    pub(crate) margin: u32,
    /// Whether a parent need match only within the pattern's bounds.
    pub(crate) is_loose: bool,
    pub(crate) period: u32,
    pub(crate) shift: Point,
    /// The box's width and height.
    pub(crate) size: [u32; 2],
    pub(crate) has_any_length: bool,
    /// Whether an oscillator or a ship must have the cells that are drawn.
    pub(crate) has_fixed_cells: bool,
    pub(crate) gliders: u32,
    pub(crate) grid_cells: GridCells,
    /// What a collision must make, as it was typed and as cells.
    pub(crate) product: Option<(String, Moment)>,
    pub(crate) symmetry: RoomSymmetry,
    pub(crate) most_cells: Option<u32>,
    pub(crate) wants_fewest: bool,
}

impl Default for FindForm {
    fn default() -> Self {
        Self::new(Sought::default())
    }
}

impl FindForm {
    /// With choices that have a quick answer in Life.
    pub(crate) fn new(sought: Sought) -> Self {
        let (period, size) = if sought == Sought::Ship { (4, [7, 9]) } else { (3, [9, 6]) };
        Self {
            sought,
            generations: 1,
            margin: USUAL_MARGIN,
            is_loose: false,
            period,
            shift: Point::new(0, -2),
            size,
            has_any_length: false,
            has_fixed_cells: false,
            gliders: 2,
            grid_cells: GridCells::default(),
            product: None,
            symmetry: RoomSymmetry::NONE,
            most_cells: None,
            wants_fewest: sought == Sought::StillLife,
        }
    }

    /// Whether it is for a ship whose length is left open. Only one that goes straight up or down can be.
    pub(crate) fn is_length_open(&self) -> bool {
        self.sought == Sought::Ship && self.has_any_length && self.shift.x == 0
    }

    /// Whether the cells on the grid say which cells must be alive or dead.
    pub(crate) fn uses_drawing(&self) -> bool {
        match self.sought {
            Sought::StillLife => true,
            Sought::Oscillator | Sought::Ship => self.has_fixed_cells && !self.is_length_open(),
            Sought::Parent | Sought::Collision => false,
        }
    }

    /// The room for something periodic: the selection, or else a rectangle round the cells that are drawn.
    pub(crate) fn room(&self, drawn: &FixedCells, selection: Option<Rect>) -> Option<Rect> {
        let [width, height] = self.size.map(u64::from);
        if !self.uses_drawing() {
            return Some(Rect::sized(Point::default(), width, height));
        }
        let around = |area: Rect| match self.sought {
            Sought::StillLife => area.padded(self.margin.into()),
            _ => Rect::sized(area.centre() - Point::new(width as i64 / 2, height as i64 / 2), width, height),
        };
        selection.or(drawn.bounds().map(around))
    }

    pub(super) fn problem(&self, sheet: &Snapshot) -> Result<Problem, ProblemError> {
        let (moment, period) =
            (sheet.selected().unwrap_or_else(|| sheet.present.moment.clone()), self.period);
        let in_box = |period, shift| {
            let fixed = if self.uses_drawing() { FixedCells::drawn(&moment) } else { FixedCells::default() };
            let room = self.room(&fixed, sheet.selection.area()).ok_or(ProblemError::NoDrawing)?;
            Ok(Goal::Periodic { period, shift, room, fixed })
        };
        let goal = match self.sought {
            Sought::Parent => {
                Goal::parent_of(&moment, self.generations, (!self.is_loose).then_some(self.margin))
            }
            Sought::StillLife => in_box(1, Point::default())?,
            Sought::Oscillator => in_box(period, Point::default())?,
            Sought::Ship if self.shift == Point::default() => return Err(ProblemError::Motionless),
            Sought::Ship if self.is_length_open() => {
                Goal::ShipOfWidth { period, dy: self.shift.y, width: self.size[0] }
            }
            Sought::Ship => in_box(period, self.shift)?,
            Sought::Collision => return Ok(Problem::new(moment.rule, self.collision(&moment)?)),
        };
        let &Self { symmetry, most_cells, wants_fewest, .. } = self;
        let wants_fewest = wants_fewest && !self.is_length_open();
        Ok(Problem { rule: moment.rule, goal, symmetry, most_cells, wants_fewest })
    }

    fn collision(&self, moment: &Moment) -> Result<Goal, ProblemError> {
        if self.grid_cells != GridCells::Ignored && FixedCells::drawn(moment).alive.is_empty() {
            return Err(ProblemError::NoDrawing);
        }
        let typed = self.product.as_ref().map(|(_, cells)| cells);
        let (target, makes) = match self.grid_cells {
            GridCells::Ignored => (None, typed),
            GridCells::Target => (Some(moment), typed),
            GridCells::Product => (None, Some(moment)),
        };
        Ok(Goal::collision(Some(self.gliders), target, makes))
    }
}

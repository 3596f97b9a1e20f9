//! The gliders and the target, and whether two sets of cells disturb each other.

use rustc_hash::FxHashMap;

use crate::analysis::find::problem::{LONGEST_PERIOD, LONGEST_TARGET_SIDE, ProblemError};
use crate::analysis::find::transitions::{BLOCK, Table};
use crate::analysis::motion::Freedom;
use crate::analysis::orbit::Orbit;
use crate::analysis::orientation::transformed;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point};
use crate::model::rule::{GridSymmetry, Rule};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// For each cell that is alive or has a live neighbour, the number of the block round it.
pub(super) type Blocks = FxHashMap<Point, u16>;

pub(super) fn blocks_of(cells: impl Iterator<Item = Point>) -> Blocks {
    let mut blocks = Blocks::default();
    for cell in cells {
        for (bit, &way) in BLOCK.iter().enumerate() {
            *blocks.entry(cell - way).or_default() |= 1 << bit;
        }
    }
    blocks
}

/// Whether two sets of cells, of which a cell sees these blocks, do something there that they wouldn't do apart.
pub(super) fn interact(table: &Table, a: u16, b: u16) -> bool {
    let next = |block: u16| u8::from(table[usize::from(block)]);
    next(a | b) != next(a) + next(b)
}

/// A glider that goes one way, or the target.
pub(super) struct Shape {
    pub(super) orbit: Orbit,
    /// For each phase.
    blocks: Vec<Vec<(Point, u16)>>,
}

/// The orbit of a pattern that is small enough to be a target or a product.
pub(super) fn small_orbit(pattern: &Pattern, rule: Rule) -> Option<Orbit> {
    pattern.bounds().filter(|area| area.width().max(area.height()) <= LONGEST_TARGET_SIDE)?;
    let moment = Moment { pattern: pattern.at_origin(), rule, generation: 0 };
    Orbit::find(&moment, LONGEST_PERIOD.into(), Freedom::PLANE)
}

impl Shape {
    fn new(orbit: Orbit) -> Self {
        let blocks =
            orbit.phases.iter().map(|phase| blocks_of(phase.iter().map(|cell| cell.0)).into_iter().collect());
        Self { blocks: blocks.collect(), orbit }
    }

    /// One for each way in which the glider can go under this rule.
    pub(super) fn gliders(rule: Rule) -> Result<Vec<Self>, ProblemError> {
        let glider = GLIDER.map(|(x, y)| (Point::new(x, y), 1));
        let mut orbits: Vec<Orbit> = Vec::new();
        for &symmetry in GridSymmetry::OF_SQUARES {
            let pattern = Pattern::from_states(transformed(&glider, symmetry)).at_origin();
            let is_known =
                |phase: &Vec<_>| Pattern::from_states(phase.iter().copied()).at_origin() == pattern;
            if !orbits.iter().flat_map(|orbit| &orbit.phases).any(is_known) {
                let glides = |orbit: &Orbit| {
                    orbit.motion.period == 4 && (orbit.motion.shift.x * orbit.motion.shift.y).abs() == 1
                };
                orbits.extend(
                    Orbit::find(&Moment { pattern, rule, generation: 0 }, 4, Freedom::PLANE).filter(glides),
                );
            }
        }
        if orbits.is_empty() || rule.alternates() {
            return Err(ProblemError::NoGlider);
        }
        Ok(orbits.into_iter().map(Self::new).collect())
    }

    /// With its corner at the origin.
    pub(super) fn target(pattern: &Pattern, rule: Rule) -> Result<Self, ProblemError> {
        small_orbit(pattern, rule)
            .filter(|orbit| !orbit.motion.is_moving())
            .map(Self::new)
            .ok_or(ProblemError::Target)
    }

    pub(super) fn period(&self) -> i64 {
        self.orbit.motion.period as i64
    }

    /// Its blocks `age` generations after its first phase.
    pub(super) fn blocks_at(&self, age: i64) -> impl Iterator<Item = (Point, u16)> {
        let by = self.orbit.motion.travel(age);
        self.blocks[age.rem_euclid(self.period()) as usize]
            .iter()
            .map(move |&(cell, block)| (cell + by, block))
    }
}

/// A shape as it moves when nothing is in its way, for all time.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Piece {
    /// Its place among the shapes.
    pub(super) shape: usize,
    /// At time 0.
    pub(super) phase: i64,
    pub(super) offset: Point,
}

impl Piece {
    pub(super) fn cells_at(self, shapes: &[Shape], time: i64) -> impl Iterator<Item = Point> {
        shapes[self.shape].orbit.cells_at(self.phase + time).map(move |(cell, _)| cell + self.offset)
    }

    pub(super) fn blocks_at(self, shapes: &[Shape], time: i64) -> impl Iterator<Item = (Point, u16)> {
        shapes[self.shape].blocks_at(self.phase + time).map(move |(cell, block)| (cell + self.offset, block))
    }
}

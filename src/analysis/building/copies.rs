//! Finding a shape among other cells, in any orientation.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::orientation::symmetries_of;
use crate::analysis::runner::{Cell, sorted};
use crate::model::pattern::Point;
use crate::model::rule::{AROUND, GridSymmetry, Rule};

/// A turn about the cell `from`, and a move that takes that cell to `to`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placing {
    pub(super) symmetry: GridSymmetry,
    pub(super) from: Point,
    pub(super) to: Point,
}

impl Placing {
    pub(super) fn point(self, point: Point) -> Point {
        self.to + self.symmetry.move_point(point - self.from)
    }

    pub(super) fn cells(self, cells: impl IntoIterator<Item = Cell>) -> impl Iterator<Item = Cell> {
        cells.into_iter().map(move |(point, state)| (self.point(point), state))
    }
}

/// Cells that are quick to look up.
pub(super) type CellMap = FxHashMap<Point, u8>;

/// One orientation of a shape, counted from its first cell.
struct Template {
    cells: Vec<Cell>,
    /// The cells that touch it, which must be empty.
    rim: Vec<Point>,
    placing: Placing,
    /// Which of the shapes that were given it is.
    shape: usize,
}

/// Some shapes, in each different orientation that the rule treats alike.
pub(super) struct Templates(Vec<Template>);

impl Templates {
    /// Where two look the same, the earlier shape counts, and a rotation counts before a reflection.
    pub(super) fn new(shapes: &[Vec<Cell>], rule: &Rule) -> Self {
        let (mut templates, mut seen) = (Vec::new(), FxHashSet::default());
        for (shape, cells) in shapes.iter().enumerate() {
            for &symmetry in symmetries_of(rule) {
                let turned = |cell: &&Cell| symmetry.move_point(cell.0 - cells[0].0);
                let Some(&(from, _)) = cells.iter().min_by_key(turned) else { continue };
                let placing = Placing { symmetry, from, to: Point::default() };
                let cells = sorted(placing.cells(cells.iter().copied()));
                if seen.insert(cells.clone()) {
                    templates.push(Template { rim: rim_of(&cells), cells, placing, shape });
                }
            }
        }
        Self(templates)
    }

    /// Each copy that touches no other cell: which shape it is, and how to put that there. `cells` gives the order.
    pub(super) fn find<'a>(
        &'a self,
        cells: &'a [Cell],
        map: &'a CellMap,
    ) -> impl Iterator<Item = (usize, Placing)> + 'a {
        cells.iter().flat_map(move |&(to, _)| {
            let is_here = move |template: &&Template| {
                template.cells.iter().all(|(way, state)| map.get(&(to + *way)) == Some(state))
                    && template.rim.iter().all(|&way| !map.contains_key(&(to + way)))
            };
            self.0
                .iter()
                .filter(is_here)
                .map(move |template| (template.shape, Placing { to, ..template.placing }))
        })
    }
}

fn rim_of(cells: &[Cell]) -> Vec<Point> {
    let own: FxHashSet<Point> = cells.iter().map(|cell| cell.0).collect();
    let beside = own.iter().flat_map(|&cell| AROUND.map(|way| cell + way));
    let rim: FxHashSet<Point> = beside.filter(|cell| !own.contains(cell)).collect();
    rim.into_iter().collect()
}

//! Patterns: sets of cells with their states, stored as the immutable quadtree that [`node`] describes.

mod builder;
mod edit;
mod geometry;
#[cfg(feature = "window")]
mod lettering;
mod measure;
pub(crate) mod node;
mod scan;
mod soup;
mod states;
pub(crate) mod texels;
mod transform;
mod writes;

use std::fmt;

pub(crate) use builder::Builder;
pub(crate) use geometry::REACH;
pub use geometry::{Point, Rect};
pub(crate) use measure::Footprint;
use node::{LEAF_LEVEL, Node, Square};
use rustc_hash::FxHashSet;
pub(crate) use soup::{FillSymmetry, Soup};
pub use transform::Turn;
pub(crate) use writes::{CellWrites, place_in_leaf};

/// A set of live cells, each within 2^62 of the origin along both axes.
///
/// Under a rule of more than two states each has a [state](Self::state) from 1 to 255, and all those count
/// as live here, as they do in Golly.
///
/// A pattern is immutable and shares its parts, so a clone costs nothing and a regular pattern of
/// trillions of cells takes kilobytes.
///
/// Each edit makes a new pattern. This puts two gliders on course to collide:
///
/// ```
/// use vivify::{Document, Point, Rect, Turn};
///
/// # fn main() { edit().unwrap() }
/// # fn edit() -> Option<()> {
/// let glider = Document::read("x = 3, y = 3\nbo$2bo$3o!".as_bytes()).ok()?.document.pattern;
/// let oncoming = glider.turned(Turn::HALF, glider.bounds()?)?.moved(Point::new(10, 10))?;
/// let both = glider.union(&oncoming);
/// assert_eq!(both.bounds(), Rect::new(Point::new(0, 0), 13, 13));
///
/// let corner = Rect::new(Point::new(0, 0), 5, 5)?;
/// assert_eq!(both.inside(corner), glider);
/// assert_eq!(both.outside(corner), both.without(&glider));
/// # Some(())
/// # }
/// ```
#[derive(Clone)]
pub struct Pattern {
    /// Centred on the origin, and no larger than the cells need.
    root: Node,
    level: u8,
}

impl Pattern {
    const LOWEST_LEVEL: u8 = LEAF_LEVEL + 1;

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.root.population()
    }

    /// Whether no cell is alive.
    pub fn is_empty(&self) -> bool {
        self.root.is_empty()
    }

    /// Whether the cell at `point` is alive.
    pub fn is_alive(&self, point: Point) -> bool {
        self.state(point) != 0
    }

    /// The pattern under a root that is centred on `centre`, or `None` if a cell would be over 2^62 from the origin.
    pub(crate) fn from_root(root: Node, level: u8, centre: Point) -> Option<Self> {
        let pattern = Self::trimmed(root, level);
        if pattern.level > 64 {
            return None;
        }
        pattern.moved(centre)
    }

    /// The pattern under `root`, with the smallest root that holds its cells.
    fn trimmed(mut root: Node, mut level: u8) -> Self {
        while level > Self::LOWEST_LEVEL {
            let children = root.children();
            let rim_is_empty = (0..4)
                .all(|at| (0..4).all(|inner| inner == 3 - at || children[at].children()[inner].is_empty()));
            if !rim_is_empty {
                break;
            }
            root = Node::branch(std::array::from_fn(|at| children[at].children()[3 - at].clone()));
            level -= 1;
        }
        Self { root, level }
    }

    pub(crate) fn root(&self) -> (&Node, Square) {
        (&self.root, Square::centred(self.level))
    }

    /// The root with empty space round it, to make up `level`.
    pub(crate) fn root_at(&self, level: u8) -> Node {
        (self.level..level).fold(self.root.clone(), |root, _| {
            Node::branch(std::array::from_fn(|at| {
                let mut children: [Node; 4] = Default::default();
                children[3 - at] = root.children()[at].clone();
                Node::branch(children)
            }))
        })
    }

    /// The level of the smallest root that covers `area`.
    fn level_for(area: Rect) -> u8 {
        let bits = |edge: i64| 65 - (edge ^ edge >> 63).leading_zeros() as u8;
        [area.left, area.top, area.right, area.bottom].into_iter().map(bits).fold(Self::LOWEST_LEVEL, u8::max)
    }

    /// The node of `wanted`'s level, from 5 to 63, that holds `wanted`'s corner.
    pub(crate) fn node_at(&self, wanted: Square) -> Node {
        let level = self.level.max(wanted.level + 1);
        let (root, mut square) = (self.root_at(level), Square::centred(level));
        if !square.rect().contains(wanted.corner) {
            return Node::Empty;
        }
        let mut node = &root;
        while square.level > wanted.level && !node.is_empty() {
            let quadrant = square.quadrant_of(wanted.corner);
            (node, square) = (&node.children()[quadrant], square.child(quadrant));
        }
        node.clone()
    }

    /// Whether one is a clone of the other: a check that costs nothing, and may miss equal patterns.
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        self.root.identity() == other.root.identity()
    }
}

impl Default for Pattern {
    fn default() -> Self {
        Self { root: Node::Empty, level: Self::LOWEST_LEVEL }
    }
}

/// Collects live cells. Any beyond 2^62 are left out.
impl FromIterator<Point> for Pattern {
    fn from_iter<I: IntoIterator<Item = Point>>(cells: I) -> Self {
        let mut builder = Builder::default();
        for cell in cells.into_iter().filter(|&cell| Rect::UNIVERSE.contains(cell)) {
            builder.add(cell, 1);
        }
        builder.build()
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        fn same(a: &Node, b: &Node, seen: &mut FxHashSet<(usize, usize)>) -> bool {
            if a.population() != b.population() {
                return false;
            }
            let pair = (a.identity(), b.identity());
            if pair.0 == pair.1 {
                return true;
            }
            match a {
                // This pair has been compared before. Had it differed, the comparison would have ended then.
                Node::Branch(..) if !seen.insert(pair) => true,
                Node::Branch(..) => a.children().iter().zip(b.children()).all(|(a, b)| same(a, b, seen)),
                _ => a.planes() == b.planes(),
            }
        }
        self.level == other.level && same(&self.root, &other.root, &mut FxHashSet::default())
    }
}

impl Eq for Pattern {}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first: Vec<_> = self.states().take(40).map(|(cell, state)| (cell.x, cell.y, state)).collect();
        write!(f, "Pattern({} cells in {:?}, from {first:?})", self.population(), self.bounds())
    }
}

#[cfg(test)]
mod tests;

//! Moving, flipping and rotating patterns of any scale.

use rustc_hash::FxHashMap;

use super::node::{LEAF_LEVEL, LEAF_SIDE, Node, Rows, set_bits};
use super::{Pattern, Point, Rect};

/// One of the eight rotations and reflections of a square, for [`Pattern::turned`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The axes are swapped first, and then mirrored.
    swap: bool,
    mirror_x: bool,
    mirror_y: bool,
}

impl Turn {
    /// Leaves the cells as they are.
    pub const NONE: Self = Self::numbered(0);
    /// Swaps left and right.
    pub const FLIP_X: Self = Self::numbered(1);
    /// Swaps top and bottom.
    pub const FLIP_Y: Self = Self::numbered(2);
    /// Half a turn.
    pub const HALF: Self = Self::numbered(3);
    /// Swaps the top-right and bottom-left corners.
    pub const TRANSPOSE: Self = Self::numbered(4);
    /// A quarter turn that takes the top to the right.
    pub const CLOCKWISE: Self = Self::numbered(5);
    /// A quarter turn that takes the top to the left.
    pub const ANTICLOCKWISE: Self = Self::numbered(6);
    /// Swaps the top-left and bottom-right corners.
    pub const ANTITRANSPOSE: Self = Self::numbered(7);

    const fn numbered(number: u8) -> Self {
        Self { mirror_x: number & 1 != 0, mirror_y: number & 2 != 0, swap: number & 4 != 0 }
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self::numbered)
    }

    /// Turns about the point where the four cells round the origin meet, so that x mirrors to −1 − x.
    pub(crate) fn point(self, point: Point) -> Point {
        let (x, y) = if self.swap { (point.y, point.x) } else { (point.x, point.y) };
        Point::new(if self.mirror_x { !x } else { x }, if self.mirror_y { !y } else { y })
    }

    fn rect(self, rect: Rect) -> Rect {
        Rect::spanning(self.point(rect.corner()), self.point(rect.far_corner()))
    }

    /// Where `area` lies after turning about its own middle. Four quarter turns bring it back.
    pub(crate) fn in_place(self, area: Rect) -> Rect {
        let turned = self.rect(area);
        let shrink = |from: u64, to: u64| ((i128::from(from) - i128::from(to)) / 2) as i64;
        let offset = Point::new(shrink(area.width(), turned.width()), shrink(area.height(), turned.height()));
        Rect::sized(area.corner() + offset, turned.width(), turned.height())
    }

    fn rows(self, rows: &Rows) -> Rows {
        let mut turned = [0; LEAF_SIDE];
        for (y, &row) in rows.iter().enumerate() {
            for x in set_bits(row) {
                let to = self.point(Point::new(x as i64, y as i64));
                turned[(to.y & 31) as usize] |= 1 << (to.x & 31);
            }
        }
        turned
    }

    fn node(self, node: &Node, done: &mut FxHashMap<usize, Node>) -> Node {
        if let Some(turned) = done.get(&node.identity()) {
            return turned.clone();
        }
        let turned = match node {
            Node::Empty => Node::Empty,
            Node::Leaf { .. } | Node::Layered { .. } => node.map_planes(|rows| self.rows(rows)),
            Node::Branch(..) => {
                let mut children: [Node; 4] = Default::default();
                for (at, child) in (0..).zip(node.children()) {
                    let to = self.point(Point::new(at & 1, at >> 1));
                    children[((to.x & 1) + 2 * (to.y & 1)) as usize] = self.node(child, done);
                }
                Node::branch(children)
            }
        };
        done.insert(node.identity(), turned.clone());
        turned
    }
}

impl Pattern {
    /// This pattern moved, or `None` if that takes a cell over 2^62 from the origin.
    pub fn moved(&self, by: Point) -> Option<Self> {
        if by == Point::default() && self.level < 64 {
            return Some(self.clone());
        }
        self.bounds().is_none_or(|bounds| Rect::UNIVERSE.encloses(bounds.moved(by))).then(|| self.shifted(by))
    }

    /// This pattern moved, for a caller that has made sure that the coordinates don't overflow.
    pub(crate) fn shifted(&self, by: Point) -> Self {
        let Some(bounds) = self.bounds() else { return self.clone() };
        let level = self.level.max(Self::level_for(bounds.moved(by)));
        // The new root is a window on a 2 × 2 block of squares, of which the old root is one.
        let root = self.root_at(level);
        let mut block = [&Node::Empty; 4];
        block[usize::from(by.x > 0) + 2 * usize::from(by.y > 0)] = &root;
        let offset = [by.x.wrapping_neg() as u64, by.y.wrapping_neg() as u64];
        Self::trimmed(window(block, level, offset, &mut FxHashMap::default()), level)
    }

    /// This pattern with the corner of its bounds at the origin. One that is wider than 2^62 stays where it is.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn at_origin(&self) -> Self {
        self.bounds()
            .and_then(|bounds| self.moved(Point::default() - bounds.corner()))
            .unwrap_or_else(|| self.clone())
    }

    /// This pattern turned together with `area`, about the area's middle. It is `None` if that takes a cell over 2^62
    /// from the origin.
    pub fn turned(&self, turn: Turn, area: Rect) -> Option<Self> {
        let turned = Self { root: turn.node(&self.root, &mut FxHashMap::default()), level: self.level };
        turned.moved(turn.in_place(area).corner() - turn.rect(area).corner())
    }
}

/// The node that a window shows, at `offset` (modulo the nodes' side) into a 2 × 2 block of nodes.
fn window(
    mut block: [&Node; 4],
    level: u8,
    offset: [u64; 2],
    done: &mut FxHashMap<[usize; 4], Node>,
) -> Node {
    let [x, y] = offset.map(|offset| offset & u64::MAX >> (64 - level));
    if x == 0 && y == 0 {
        return block[0].clone();
    }
    // Forgetting the nodes that the window misses makes more blocks alike.
    for at in (1..4).filter(|at| x == 0 && at & 1 != 0 || y == 0 && at & 2 != 0) {
        block[at] = &Node::Empty;
    }
    let key = block.map(Node::identity);
    if key == [0; 4] {
        return Node::Empty;
    }
    if let Some(node) = done.get(&key) {
        return node.clone();
    }
    let node = if level == LEAF_LEVEL {
        let depth = block.iter().fold(0, |depth, leaf| leaf.planes().len().max(depth));
        Node::from_planes(depth, |digit| {
            let planes = block.map(|leaf| leaf.plane(digit));
            std::array::from_fn(|row| {
                let (south, row) = ((row + y as usize) / LEAF_SIDE, (row + y as usize) % LEAF_SIDE);
                let [west, east] = [0, 1].map(|east| u64::from(planes[2 * south + east][row]));
                ((west | east << 32) >> x) as u32
            })
        })
    } else {
        let grandchild = |x: usize, y: usize| &block[x / 2 + 2 * (y / 2)].children()[x % 2 + 2 * (y % 2)];
        let [left, top] = [x, y].map(|offset| (offset >> (level - 1)) as usize);
        Node::branch(std::array::from_fn(|at| {
            let block =
                std::array::from_fn(|part| grandchild(left + at % 2 + part % 2, top + at / 2 + part / 2));
            window(block, level - 1, offset, done)
        }))
    };
    done.insert(key, node.clone());
    node
}

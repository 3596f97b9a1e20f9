//! Adding and removing cells. Each edit makes a new pattern and works at any scale.

use rustc_hash::FxHashMap;

use super::node::{LEAF_LEVEL, Node, Square, bit_span};
use super::{Pattern, Point, Rect};

impl Pattern {
    /// The cells that are alive in either pattern. Where both have one, it takes its state from `other`.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        self.combine(other, Combine::Union)
    }

    /// The cells of this pattern that are dead in `other`.
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, Combine::Difference)
    }

    /// The cells of this pattern that are alive in `other` too.
    pub(crate) fn shared_with(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }

    /// Every cell of `area`, which has sides of at most 2^60, in one state.
    pub(crate) fn solid(area: Rect, state: u8) -> Self {
        let at_origin = Rect::sized(Point::default(), area.width(), area.height());
        let (leaf, level) = (Node::leaf([u32::MAX; 32]), Self::level_for(at_origin));
        let root =
            (LEAF_LEVEL..level).fold(leaf, |node, _| Node::branch(std::array::from_fn(|_| node.clone())));
        Self { root, level }.inside(at_origin).shifted(area.corner()).map_states(|_| state)
    }

    /// The cells inside `area`.
    #[must_use]
    pub fn inside(&self, area: Rect) -> Self {
        self.cut(area, true)
    }

    /// The cells outside `area`.
    #[must_use]
    pub fn outside(&self, area: Rect) -> Self {
        self.cut(area, false)
    }

    fn combine(&self, other: &Self, how: Combine) -> Self {
        let level = self.level.max(other.level);
        Self::trimmed(
            combine(&self.root_at(level), &other.root_at(level), how, &mut FxHashMap::default()),
            level,
        )
    }

    fn cut(&self, area: Rect, keep_inside: bool) -> Self {
        let (root, square) = self.root();
        Self::trimmed(Cut { area, keep_inside, done: FxHashMap::default() }.apply(root, square), self.level)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Combine {
    Union,
    Difference,
}

fn combine(a: &Node, b: &Node, how: Combine, done: &mut FxHashMap<(usize, usize), Node>) -> Node {
    let pair = (a.identity(), b.identity());
    if b.is_empty() {
        return a.clone();
    }
    if a.is_empty() {
        return if how == Combine::Difference { Node::Empty } else { b.clone() };
    }
    if pair.0 == pair.1 {
        return if how == Combine::Union { b.clone() } else { Node::Empty };
    }
    if let Some(node) = done.get(&pair) {
        return node.clone();
    }
    let node = match a {
        Node::Branch(..) => {
            Node::branch(std::array::from_fn(|at| combine(&a.children()[at], &b.children()[at], how, done)))
        }
        _ => Node::from_planes(a.planes().len().max(b.planes().len()), |digit| {
            let (ours, theirs, covered) = (a.plane(digit), b.plane(digit), b.occupied());
            std::array::from_fn(|y| match how {
                Combine::Union => ours[y] & !covered[y] | theirs[y],
                Combine::Difference => ours[y] & !covered[y],
            })
        }),
    };
    done.insert(pair, node.clone());
    node
}

struct Cut {
    area: Rect,
    keep_inside: bool,
    /// By node, and by the part of it that the area covers.
    done: FxHashMap<(usize, Rect), Node>,
}

impl Cut {
    fn apply(&mut self, node: &Node, square: Square) -> Node {
        let whole = square.rect();
        let covered = match whole.intersection(self.area) {
            Some(covered) if covered != whole && !node.is_empty() => covered,
            covered if covered.is_some() == self.keep_inside => return node.clone(),
            _ => return Node::Empty,
        };
        let covered = Rect::spanning(covered.corner() - square.corner, covered.far_corner() - square.corner);
        if let Some(cut) = self.done.get(&(node.identity(), covered)) {
            return cut.clone();
        }
        let cut = if square.level == LEAF_LEVEL {
            node.map_planes(|rows| {
                std::array::from_fn(|y| {
                    let crosses = covered.contains(Point::new(covered.left, y as i64));
                    let inside = if crosses { bit_span(covered.left, covered.right) } else { 0 };
                    rows[y] & if self.keep_inside { inside } else { !inside }
                })
            })
        } else {
            Node::branch(std::array::from_fn(|at| self.apply(&node.children()[at], square.child(at))))
        };
        self.done.insert((node.identity(), covered), cut.clone());
        cut
    }
}

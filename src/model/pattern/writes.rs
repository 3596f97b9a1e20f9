//! Changing many cells one at a time, without making a new pattern for each.

use rustc_hash::FxHashMap;

use super::node::{Bytes, LEAF_LEVEL, LEAF_SIDE, Node, Rows, Square, set_bits};
use super::{Pattern, Point};

/// States that are waiting to be written to a pattern. The caller must keep their cells within 2^62 of the origin.
#[derive(Default)]
pub(crate) struct CellWrites {
    leaves: Vec<LeafWrites>,
    by_corner: FxHashMap<Point, usize>,
    /// The leaf that was used last, which is most often the next one too.
    latest: usize,
}

struct LeafWrites {
    corner: Point,
    is_written: Rows,
    states: Bytes,
}

impl CellWrites {
    /// About 5 MiB.
    const MOST_LEAVES: usize = 4096;

    pub(crate) fn is_empty(&self) -> bool {
        self.leaves.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.leaves.clear();
        self.by_corner.clear();
    }

    /// Whether it is time to apply them, since they take more memory here than in a pattern.
    pub(crate) fn is_full(&self) -> bool {
        self.leaves.len() >= Self::MOST_LEAVES
    }

    #[inline]
    pub(crate) fn set(&mut self, cell: Point, state: u8) {
        let (corner, x, y) = place_in_leaf(cell);
        if !self.find(corner) {
            self.latest = self.leaves.len();
            self.by_corner.insert(corner, self.latest);
            self.leaves.push(LeafWrites { corner, is_written: Rows::default(), states: Bytes::default() });
        }
        let leaf = &mut self.leaves[self.latest];
        leaf.is_written[y] |= 1 << x;
        leaf.states[y][x] = state;
    }

    /// The state that is waiting for this cell, if there is one.
    #[inline]
    pub(crate) fn get(&mut self, cell: Point) -> Option<u8> {
        let (corner, x, y) = place_in_leaf(cell);
        if !self.find(corner) {
            return None;
        }
        let leaf = &self.leaves[self.latest];
        (leaf.is_written[y] >> x & 1 == 1).then_some(leaf.states[y][x])
    }

    /// Makes the leaf at this corner the latest, and tells whether there is one.
    #[inline]
    fn find(&mut self, corner: Point) -> bool {
        if self.leaves.get(self.latest).is_some_and(|leaf| leaf.corner == corner) {
            return true;
        }
        let Some(&at) = self.by_corner.get(&corner) else { return false };
        self.latest = at;
        true
    }

    /// `pattern` with the writes made. None is left waiting.
    pub(crate) fn apply(&mut self, pattern: &Pattern) -> Pattern {
        self.by_corner.clear();
        let leaves = self.leaves.drain(..).map(|LeafWrites { corner, is_written, mut states }| {
            let old = pattern.node_at(Square { corner, level: LEAF_LEVEL });
            for y in 0..LEAF_SIDE {
                for x in set_bits(old.occupied()[y] & !is_written[y]) {
                    states[y][x] = old.state(x, y);
                }
            }
            (corner, Node::from_bytes(&states))
        });
        pattern.with_leaves(leaves.collect())
    }
}

/// The corner of a cell's leaf, and its column and row there.
#[inline]
pub(crate) fn place_in_leaf(cell: Point) -> (Point, usize, usize) {
    (Point::new(cell.x & !31, cell.y & !31), (cell.x & 31) as usize, (cell.y & 31) as usize)
}

//! The order in which partial ships are extended.
//!
//! Nearly all of them are short, and a long one is rare and promising. So every length gets its turn, however few there
//! are of it, and of each length the sparsest goes first, as the nearest to ending. This is cyclic best-first search.
//! Shorter lengths get more turns, so that short ships tend to be found first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(super) type NodeId = u32;

#[derive(Default)]
struct Level {
    /// By the number of live cells in their windows.
    nodes: Vec<Vec<NodeId>>,
    count: usize,
    /// The level whose turn is least goes next.
    turn: u64,
}

#[derive(Default)]
pub(super) struct Frontier {
    levels: Vec<Level>,
    /// The turn and the index of each level that has nodes.
    waiting: BinaryHeap<Reverse<(u64, usize)>>,
}

impl Frontier {
    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub(super) fn push(&mut self, id: NodeId, index: usize, cells: usize) {
        self.levels.resize_with(self.levels.len().max(index + 1), Level::default);
        let level = &mut self.levels[index];
        level.nodes.resize_with(level.nodes.len().max(cells + 1), Vec::new);
        level.nodes[cells].push(id);
        level.count += 1;
        if level.count == 1 {
            self.waiting.push(Reverse((level.turn, index)));
        }
    }

    pub(super) fn pop(&mut self) -> Option<NodeId> {
        let Reverse((_, index)) = self.waiting.pop()?;
        let level = &mut self.levels[index];
        level.count -= 1;
        level.turn += index as u64 + 1;
        if level.count > 0 {
            self.waiting.push(Reverse((level.turn, index)));
        }
        level.nodes.iter_mut().find_map(Vec::pop)
    }
}

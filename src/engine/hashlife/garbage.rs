//! Garbage collection: marking the nodes that are still needed, and dropping the rest.
//!
//! The nodes that are left close up in their tables, so every id changes. A result that was dropped becomes unknown.

use std::sync::atomic::Ordering::Relaxed;

use super::leaf::Leaf;
use super::nodes::{GcRoots, Nodes};
use super::records::{Branch, BranchKey, PairKey, UNKNOWN};
use super::store::NodeStore;
use super::table::{EMPTY, Item, NodeId};
use crate::support::platform::give_way_sometimes;

/// About a node's share of its table's index.
const INDEX_BYTES_PER_NODE: usize = 12;

/// Drops all nodes but those that `root` and unfinished work lead to, and returns the root's new ids. The results of their
/// descendants are kept too, if it all fits in `allowance` bytes.
pub(super) fn collect<L: Leaf>(store: &mut NodeStore<L>, root: [NodeId; 2], allowance: usize) -> [NodeId; 2] {
    let mut keep = store.take_unfinished();
    let nodes = &mut store.nodes;
    keep.branches.extend(root);
    keep.branches.extend(keep.pairs.iter().flat_map(|&pair| nodes.pairs[pair].key().0));
    let (branches, leaves) = (nodes.branches.take_scratch(), nodes.leaves.take_scratch());
    let mut marks = Marks { branches, leaves, waiting: Vec::new(), bytes: 0 };
    let all_results_fit = marks.mark(nodes, &keep, true, allowance);
    if !all_results_fit {
        marks.branches.fill(0);
        marks.leaves.fill(0);
        marks.mark(nodes, &keep, false, usize::MAX);
    }
    // Replace each mark with the node's new id.
    for marks in [&mut marks.branches, &mut marks.leaves] {
        marks.iter_mut().filter(|mark| **mark != 0).zip(1..).for_each(|(mark, new_id)| *mark = new_id);
    }

    let Nodes { branches, leaves, pairs, .. } = nodes;
    let is_lost = |old: NodeId, new: NodeId| new == EMPTY && old != EMPTY;
    pairs.retain(|_, pair| {
        let (layers, result) = (pair.key().0, pair.result());
        let new_layers = layers.map(|id| marks.branches[id as usize]);
        let new_result =
            result.map(|id| marks.of_parts::<L>(level_of(&layers, |id| &branches[id]))[id as usize]);
        let step_tag = pair.step_tag.load(Relaxed);
        pair.set_key(PairKey(new_layers));
        pair.set_result(new_result, step_tag);
        step_tag != UNKNOWN
            && !(0..2).any(|at| is_lost(layers[at], new_layers[at]) || is_lost(result[at], new_result[at]))
    });
    leaves.retain(|id, _| marks.leaves[id as usize] != 0);
    branches.retain(|id, branch| {
        if marks.branches[id as usize] == 0 {
            return false;
        }
        let new_ids = marks.of_parts::<L>(branch.level());
        let result = new_ids[branch.result() as usize];
        let step_tag = if is_lost(branch.result(), result) { UNKNOWN } else { branch.step_tag.load(Relaxed) };
        branch
            .set_key(BranchKey::new(branch.children().map(|child| new_ids[child as usize]), branch.level()));
        branch.set_result(result, step_tag);
        true
    });
    root.map(|id| marks.branches[id as usize])
}

/// One of two layers may be empty, and so have no level.
fn level_of<'a>(layers: &[NodeId; 2], branch: impl Fn(NodeId) -> &'a Branch) -> u8 {
    branch(layers[0]).level().max(branch(layers[1]).level())
}

/// For each branch and leaf: 0 if it is to be dropped, and otherwise 1, which later becomes its new id.
struct Marks {
    branches: Vec<NodeId>,
    leaves: Vec<NodeId>,
    /// Marked branches whose children and results have yet to be marked.
    waiting: Vec<NodeId>,
    /// The memory that the marked nodes take, with their share of the index.
    bytes: usize,
}

impl Marks {
    /// The marks for the children and the result of a branch of `parent_level`.
    fn of_parts<L: Leaf>(&self, parent_level: u8) -> &[NodeId] {
        if parent_level == L::LOWEST_BRANCH { &self.leaves } else { &self.branches }
    }

    /// Marks what is to be kept, and tells whether it came within `allowance`.
    fn mark<L: Leaf>(
        &mut self,
        nodes: &Nodes<L>,
        keep: &GcRoots,
        all_results: bool,
        allowance: usize,
    ) -> bool {
        self.bytes = 0;
        self.waiting.clear();
        for &id in &keep.branches {
            self.reach::<L>(id, u8::MAX);
            self.reach::<L>(nodes.branches[id].result(), nodes.branches[id].level());
        }
        for pair in keep.pairs.iter().map(|&id| &nodes.pairs[id]) {
            let level = level_of(&pair.key().0, |id| &nodes.branches[id]);
            pair.result().into_iter().for_each(|id| self.reach::<L>(id, level));
        }
        // Breadth first, so that each branch can be prefetched well before it is read.
        while !self.waiting.is_empty() {
            let queue = std::mem::take(&mut self.waiting);
            for (at, &id) in queue.iter().enumerate() {
                give_way_sometimes();
                if let Some(&later) = queue.get(at + 16) {
                    nodes.branches.prefetch(later);
                }
                let branch = &nodes.branches[id];
                for part in branch.children().into_iter().chain(all_results.then(|| branch.result())) {
                    self.reach::<L>(part, branch.level());
                }
                if self.bytes > allowance {
                    return false;
                }
            }
        }
        true
    }

    /// Marks a child or result of a branch of `parent_level`, and queues it if it is a branch.
    fn reach<L: Leaf>(&mut self, id: NodeId, parent_level: u8) {
        let is_leaf = parent_level == L::LOWEST_BRANCH;
        let marks = if is_leaf { &mut self.leaves } else { &mut self.branches };
        if id == EMPTY || marks[id as usize] != 0 {
            return;
        }
        marks[id as usize] = 1;
        self.bytes += INDEX_BYTES_PER_NODE + if is_leaf { size_of::<L>() } else { size_of::<Branch>() };
        if !is_leaf {
            self.waiting.push(id);
        }
    }
}

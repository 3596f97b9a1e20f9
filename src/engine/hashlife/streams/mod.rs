//! Adam P. Goucher's StreamLife: HashLife that keeps opposed streams of ships apart.
//!
//! A *stream* is a long line of ships that travel the same way. One stream is easy for HashLife, since the same nodes
//! recur further along it. Two that pass each other are hard: every part of one comes beside every part of the other,
//! and each such combination is a new node.
//!
//! So StreamLife works on *pairs* of nodes that cover the same square, called *layers*. Of two opposite directions,
//! one counts as *backward*. Ships that go backward are in the second layer, and everything else is in the first. A
//! pair gets its result in one of three ways:
//!
//! 1. If each layer only moves along without changing ([`drift`]), and their paths are far enough apart ([`lanes`]),
//!    they can't interact. Each then gets its own result from plain HashLife, where it is probably cached.
//! 2. Otherwise the pair is split into smaller pairs, by the usual recursion.
//! 3. The smallest pairs are merged, stepped cell by cell, and sorted into layers again.
//!
//! Both tests in 1 are exact, so a cell that is sorted into the wrong layer costs only time.

mod drift;
mod lanes;
mod survey;

use std::sync::atomic::AtomicU8;

use drift::{Drift, VELOCITIES, mismatches};
pub(super) use lanes::LaneCache;
pub(super) use survey::opposed_share;

use super::jump::{Jump, NodeKind, Single, claim};
use super::leaf::{BitLeaf, Leaf};
use super::nodes::{Buffers, GcRoots, Nodes};
use super::records::{Pair, PairKey, StepTag};
use super::store::Needs;
use super::table::{EMPTY, Item, NodeId};
use super::team::Halt;
use crate::engine::kernel::bits::Scratch;
use crate::model::pattern::node::Rows;

/// StreamLife's kind of node: two layers.
pub(super) struct Paired<'a>(pub(super) &'a LaneCache);

impl NodeKind<BitLeaf, 2> for Paired<'_> {
    type Record = Pair;

    #[inline(always)]
    fn records(nodes: &Nodes<BitLeaf>) -> &[Pair] {
        nodes.pairs.items()
    }

    #[inline(always)]
    fn layers(_: NodeId, record: &Pair) -> [NodeId; 2] {
        record.key().0
    }

    #[inline(always)]
    fn result(record: &Pair) -> [NodeId; 2] {
        record.result()
    }

    #[inline(always)]
    fn set_result(record: &Pair, result: [NodeId; 2], step_tag: StepTag) {
        record.set_result(result, step_tag);
    }

    #[inline(always)]
    fn step_tag(record: &Pair) -> &AtomicU8 {
        &record.step_tag
    }

    fn stack(nodes: &Nodes<BitLeaf>, buffers: &mut Buffers<BitLeaf>) {
        let (under, over) = buffers.current.split_at(buffers.current.len() / 2);
        let layers = |(&under, &over)| [PairKey([under, over])];
        nodes.pairs.intern_all(&mut buffers.pairs, under.iter().zip(over), layers, &mut buffers.output);
        buffers.take_output();
    }

    fn take_shortcuts<'a>(
        &self,
        jump: &mut Jump<BitLeaf>,
        ids: &'a mut [NodeId],
        level: u8,
    ) -> Result<&'a mut [NodeId], Halt> {
        let step_tag = jump.step_tag(level);
        if level == BitLeaf::LOWEST_BRANCH {
            jump.for_each_chunk(ids, Needs { leaves: 2, ..Needs::default() }, |nodes, buffers, ids| {
                let result = |&id: &NodeId| step_merged(nodes, id, 1 << (step_tag - 1), &mut buffers.scratch);
                nodes.leaves.intern_all(&mut buffers.leaves, ids.iter(), result, &mut buffers.current);
                for (&id, &result) in ids.iter().zip(buffers.current.as_chunks().0) {
                    nodes.pairs[id].set_result(result, step_tag);
                }
            })?;
            return Ok(&mut []);
        }

        // The second layer's drift matters only if the first layer drifts.
        for layer in 0..2 {
            let nodes = jump.nodes;
            let pairs = ids.iter().map(|&id| nodes.pairs[id].key().0);
            let open = pairs.filter(|layers| Drift::of(nodes, &layers[..layer]) != Drift::NONE);
            Drift::compute(jump, open.map(|layers| layers[layer]).collect(), level)?;
        }
        let mut apart = Vec::new();
        for at in 0..ids.len() {
            if let Some(layers) = self.separate(jump.nodes, ids[at], level) {
                apart.push((ids[at], layers));
                ids.swap(at, apart.len() - 1);
            }
        }
        if !apart.is_empty() {
            let (nodes, buffers) = (jump.nodes, &mut *jump.buffers);
            buffers.current.clear();
            buffers.current.extend(apart.iter().flat_map(|(_, layers)| layers));
            claim::<Single, _, 1>(nodes, buffers, step_tag);
            jump.resolve(&Single, level)?;
            let nodes = jump.nodes;
            for (id, layers) in &apart {
                nodes.pairs[*id].set_result(layers.map(|layer| nodes.branches[layer].result()), step_tag);
            }
        }
        Ok(&mut ids[apart.len()..])
    }

    fn gc_roots(keep: &mut GcRoots) -> &mut Vec<NodeId> {
        &mut keep.pairs
    }
}

impl Paired<'_> {
    /// The pair's layers, forward and then backward, if they can't interact.
    fn separate(&self, nodes: &Nodes<BitLeaf>, id: NodeId, level: u8) -> Option<[NodeId; 2]> {
        let [under, over] = nodes.pairs[id].key().0;
        if under == EMPTY || over == EMPTY {
            let drift = Drift::of(nodes, &[under, over]);
            let is_misplaced = if over == EMPTY { drift.forward() == 0 } else { drift.backward() == 0 };
            if drift == Drift::NONE {
                return None;
            }
            return Some(if is_misplaced { [over, under] } else { [under, over] });
        }
        let velocities = Drift::of(nodes, &[under]).forward() & Drift::of(nodes, &[over]).backward();
        let is_apart = velocities != 0
            && level <= lanes::HIGHEST_LEVEL
            && self.0.are_apart(nodes, [under, over], level, velocities.trailing_zeros() as u8);
        is_apart.then_some([under, over])
    }
}

/// The result of a pair whose children are leaves, found by applying the rule to its cells. A cell goes in the second
/// layer if everything near it is drifting backward.
fn step_merged(nodes: &Nodes<BitLeaf>, id: NodeId, generations: u8, scratch: &mut Scratch) -> [BitLeaf; 2] {
    let mut cells = Rows::default();
    for layer in nodes.pairs[id].key().0 {
        nodes.paste(layer, BitLeaf::LOWEST_BRANCH, &mut cells, 0, 0);
    }
    let mut advance = |by| BitLeaf::advance_block(nodes.simd, &cells, &nodes.kernel, by, scratch);
    let (later, result) = (advance(4), advance(generations));
    let mut under = result;
    for (x, y) in VELOCITIES {
        let near = within_four(mismatches(&cells, &later, (-x, -y)));
        (8..24).for_each(|row| under[row] &= near[row]);
    }
    let over = std::array::from_fn(|row| result[row] ^ under[row]);
    [BitLeaf::cut(&under, 8, 8), BitLeaf::cut(&over, 8, 8)]
}

/// The cells within four of these, in the middle sixteen rows.
fn within_four(cells: Rows) -> Rows {
    let threes: [u32; 22] = std::array::from_fn(|at| cells[at + 4] | cells[at + 5] | cells[at + 6]);
    let mut near = Rows::default();
    for at in 0..16 {
        let column = threes[at] | threes[at + 3] | threes[at + 6];
        let three = column | column << 1 | column >> 1;
        near[at + 8] = three | three << 3 | three >> 3;
    }
    near
}

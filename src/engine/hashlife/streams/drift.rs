//! Which ways a node drifts. It *drifts* at a velocity if four generations only move its cells by that much, as they
//! do a stream of ships.

use std::sync::atomic::Ordering::Relaxed;

use crate::engine::hashlife::jump::Jump;
use crate::engine::hashlife::leaf::{BitLeaf, Leaf};
use crate::engine::hashlife::nodes::Nodes;
use crate::engine::hashlife::store::Needs;
use crate::engine::hashlife::table::{EMPTY, NodeId};
use crate::engine::hashlife::team::Halt;
use crate::engine::kernel::bits::Scratch;
use crate::model::pattern::node::Rows;

/// How far gliders and the light, middle and heavy spaceships go in four generations. These are the forward
/// velocities, and their opposites are the backward ones.
pub(super) const VELOCITIES: [(i32, i32); 4] = [(1, 1), (-1, 1), (2, 0), (0, 2)];

/// The columns of a 32 × 32 block that are still valid after four generations.
const VALID_COLUMNS: u32 = 0x0fff_fff0;

/// The velocities at which a node drifts: a bit for each of [`VELOCITIES`], forward in the low four bits and backward
/// in the high four.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Drift(pub(super) u8);

impl Drift {
    pub(super) const NONE: Self = Self(0);
    /// Empty space drifts at every velocity.
    pub(super) const ANY: Self = Self(u8::MAX);

    pub(super) fn forward(self) -> u8 {
        self.0 & 0xf
    }

    pub(super) fn backward(self) -> u8 {
        self.0 >> 4
    }

    fn known(nodes: &Nodes<BitLeaf>, id: NodeId) -> Option<Self> {
        if id == EMPTY {
            return Some(Self::ANY);
        }
        let cached = nodes.branches[id].drift.load(Relaxed);
        (cached != 0).then_some(Self(cached as u8))
    }

    /// Stores this in the branch, with a ninth bit to say that it is known.
    fn cache(self, nodes: &Nodes<BitLeaf>, id: NodeId) -> Self {
        nodes.branches[id].drift.store(0x100 | u16::from(self.0), Relaxed);
        self
    }

    /// The velocities at which all these nodes may drift, going by those that have been [computed](Self::compute).
    #[inline]
    pub(super) fn of(nodes: &Nodes<BitLeaf>, ids: &[NodeId]) -> Self {
        Self(ids.iter().fold(u8::MAX, |ways, &id| ways & Self::known(nodes, id).unwrap_or(Self::ANY).0))
    }

    /// Finds which ways each of these nodes drifts.
    pub(super) fn compute(jump: &mut Jump<BitLeaf>, mut ids: Vec<NodeId>, level: u8) -> Result<(), Halt> {
        ids.retain(|&id| Self::known(jump.nodes, id).is_none());
        ids.sort_unstable();
        ids.dedup();
        let outcome = ids.chunks(jump.batch).try_for_each(|batch| Self::compute_batch(jump, batch, level));
        if outcome.is_err() {
            jump.buffers.unfinished.branches.extend(ids);
        }
        outcome
    }

    /// A node drifts if its nine overlapping parts do. The test ignores a rim of four cells, and the parts overlap
    /// enough to cover all of the node but its own rim.
    fn compute_batch(jump: &mut Jump<BitLeaf>, ids: &[NodeId], level: u8) -> Result<(), Halt> {
        jump.start_batch(ids.len())?;
        if level == BitLeaf::LOWEST_BRANCH {
            return jump.for_each_chunk(&mut ids.to_vec(), Needs::default(), |nodes, buffers, ids| {
                for &mut id in ids {
                    Self::of_lowest(nodes, id, &mut buffers.scratch);
                }
            });
        }
        // If the parts rule out every velocity, this also caches that answer.
        let may_drift = |jump: &Jump<BitLeaf>, id: NodeId, parts: &[NodeId]| {
            let is_ruled_out = Self::of(jump.nodes, parts) == Self::NONE;
            if is_ruled_out {
                Self::NONE.cache(jump.nodes, id);
            }
            !is_ruled_out
        };
        let children = |jump: &Jump<BitLeaf>, id: NodeId| jump.nodes.children(id);

        // The children often rule it out, which saves making the five that straddle them.
        let mut open: Vec<_> = ids.iter().map(|&id| (id, [EMPTY; 9])).collect();
        open.retain(|&(id, _)| may_drift(jump, id, &children(jump, id)));
        Self::compute(jump, open.iter().flat_map(|&(id, _)| children(jump, id)).collect(), level - 1)?;
        open.retain(|&(id, _)| may_drift(jump, id, &children(jump, id)));

        jump.for_each_chunk(&mut open, Needs { branches: 5, ..Needs::default() }, |nodes, buffers, open| {
            buffers.current.extend(open.iter().map(|&(id, _)| id));
            nodes.split_in_nine(buffers, level - 1);
            open.iter_mut().zip(buffers.current.as_chunks().0).for_each(|((_, parts), &nine)| *parts = nine);
        })?;
        open.retain(|(id, nine)| may_drift(jump, *id, nine));
        Self::compute(jump, open.iter().flat_map(|&(_, nine)| nine).collect(), level - 1)?;
        let nodes = jump.nodes;
        for (id, nine) in &open {
            Self::of(nodes, nine).cache(nodes, *id);
        }
        Ok(())
    }

    /// The drift of a branch whose children are leaves, which is computed and cached if need be.
    pub(super) fn of_lowest(nodes: &Nodes<BitLeaf>, id: NodeId, scratch: &mut Scratch) -> Self {
        Self::known(nodes, id)
            .unwrap_or_else(|| Self::of_leaves(nodes, nodes.children(id), scratch).cache(nodes, id))
    }

    pub(super) fn of_leaves(nodes: &Nodes<BitLeaf>, leaves: [NodeId; 4], scratch: &mut Scratch) -> Self {
        let mut cells = Rows::default();
        for (at, leaf) in leaves.into_iter().enumerate() {
            let [x, y] = [at % 2, at / 2].map(|half| half << BitLeaf::LEVEL);
            nodes.paste(leaf, BitLeaf::LEVEL, &mut cells, x, y);
        }
        let later = BitLeaf::advance_block(nodes.simd, &cells, &nodes.kernel, 4, scratch);
        let ways = VELOCITIES.into_iter().chain(VELOCITIES.map(|(x, y)| (-x, -y)));
        let bits = ways.map(|way| u8::from(mismatches(&cells, &later, way) == Rows::default()));
        Self(bits.rev().fold(0, |drift, bit| drift << 1 | bit))
    }
}

/// The valid cells in which a block, four generations `later`, differs from its `cells` moved by `(x, y)`.
pub(super) fn mismatches(cells: &Rows, later: &Rows, (x, y): (i32, i32)) -> Rows {
    let mut mismatches = Rows::default();
    for row in 4..28 {
        mismatches[row] =
            (cells[(row as i32 - y) as usize].rotate_left(x as u32) ^ later[row]) & VALID_COLUMNS;
    }
    mismatches
}

//! The node tables under a memory limit, with each thread's working memory.

use fearless_simd::Level;

use super::leaf::Leaf;
use super::nodes::{Buffers, GcRoots, Nodes};
use super::records::{BranchKey, FIRST_CLAIM, StepTag};
use super::table::{Full, NodeId, NodeTable};

pub(super) struct NodeStore<L: Leaf> {
    pub(super) nodes: Nodes<L>,
    /// One for each thread. Work outside the recursion uses the first.
    buffer_sets: Vec<Buffers<L>>,
    /// The most bytes for the tables.
    pub(super) max_memory: usize,
    /// The threads that take part in a jump. With more than one, the store is being used in a pool.
    pub(super) threads: usize,
}

/// The most that a piece of work adds to each table.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub(super) branches: usize,
    pub(super) leaves: usize,
    pub(super) pairs: usize,
}

impl Needs {
    #[inline(always)]
    pub(super) fn max(self, other: Self) -> Self {
        Self {
            branches: self.branches.max(other.branches),
            leaves: self.leaves.max(other.leaves),
            pairs: self.pairs.max(other.pairs),
        }
    }
}

impl<L: Leaf> NodeStore<L> {
    pub(super) fn new(kernel: L::Kernel, simd: Level) -> Self {
        let nodes = Nodes {
            branches: NodeTable::new(),
            leaves: NodeTable::new(),
            pairs: NodeTable::new(),
            kernel,
            simd,
        };
        Self { nodes, buffer_sets: vec![Buffers::default()], max_memory: 0, threads: 1 }
    }

    pub(super) fn memory(&self) -> usize {
        self.nodes.branches.memory() + self.nodes.leaves.memory() + self.nodes.pairs.memory()
    }

    #[inline]
    pub(super) fn make_room(&mut self, needs: Needs) -> Result<(), Full> {
        macro_rules! make_room_in {
            ($($table:ident),*) => {$(
                if !self.nodes.$table.has_room(needs.$table) {
                    let spare = self.max_memory.saturating_sub(self.memory());
                    self.nodes.$table.make_room(needs.$table, spare, self.threads)?;
                }
            )*};
        }
        make_room_in!(branches, leaves, pairs);
        Ok(())
    }

    /// The tables, and buffers for each thread.
    pub(super) fn share(&mut self) -> (&Nodes<L>, &mut [Buffers<L>]) {
        let Nodes { branches, leaves, pairs, .. } = &mut self.nodes;
        [branches.is_shared, leaves.is_shared, pairs.is_shared] = [self.threads > 1; 3];
        self.buffer_sets.resize_with(self.buffer_sets.len().max(self.threads), Buffers::default);
        for (buffers, claim) in self.buffer_sets.iter_mut().zip(FIRST_CLAIM..=StepTag::MAX) {
            buffers.own_claim = claim;
            buffers.unfinished = GcRoots::default();
        }
        (&self.nodes, &mut self.buffer_sets[..self.threads])
    }

    /// What the threads were working on when they last halted. The buffers are replaced, since the ids in them mean
    /// nothing once garbage collection has renumbered the nodes.
    pub(super) fn take_unfinished(&mut self) -> GcRoots {
        let mut all = GcRoots::default();
        for buffers in std::mem::replace(&mut self.buffer_sets, vec![Buffers::default()]) {
            all.branches.extend(buffers.unfinished.branches);
            all.pairs.extend(buffers.unfinished.pairs);
        }
        all
    }

    /// The results that have been computed since the last call, and the batches that they were in.
    pub(super) fn take_counts(&mut self) -> (u64, u64) {
        let counts = self.buffer_sets.iter_mut().map(|buffers| std::mem::take(&mut buffers.counts));
        counts.fold((0, 0), |sum, (results, batches)| (sum.0 + results, sum.1 + batches))
    }

    pub(super) fn leaf(&mut self, leaf: L) -> Result<NodeId, Full> {
        self.make_room(Needs { leaves: 1, ..Needs::default() })?;
        Ok(self.nodes.leaves.intern(&mut self.buffer_sets[0].leaves, leaf))
    }

    pub(super) fn join(&mut self, children: [NodeId; 4], level: u8) -> Result<NodeId, Full> {
        self.make_room(Needs { branches: 1, ..Needs::default() })?;
        Ok(self.nodes.branches.intern(&mut self.buffer_sets[0].branches, BranchKey::new(children, level)))
    }
}

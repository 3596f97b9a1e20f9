//! Every node that HashLife has made, each stored once, and the operations that make nodes from others in bulk.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use fearless_simd::Level;

use super::leaf::Leaf;
use super::memory::prefetch;
use super::records::{Branch, BranchKey, FIRST_CLAIM, Pair, PairKey, StepTag};
use super::table::{EMPTY, Inserter, Item, NodeId, NodeTable};

/// The hash tables and the rule, which all threads share.
pub(super) struct Nodes<L: Leaf> {
    pub(super) branches: NodeTable<Branch>,
    pub(super) leaves: NodeTable<L::Stored>,
    pub(super) pairs: NodeTable<Pair>,
    pub(super) kernel: L::Kernel,
    pub(super) simd: Level,
}

/// One thread's working memory.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Buffers<L: Leaf> {
    pub(super) branches: Inserter<BranchKey>,
    pub(super) leaves: Inserter<L>,
    pub(super) pairs: Inserter<PairKey>,
    pub(super) scratch: L::Scratch,
    /// The nodes being worked on. Each bulk operation of [`Nodes`] reads these, and replaces them with its output.
    pub(super) current: Vec<NodeId>,
    pub(super) output: Vec<NodeId>,
    /// The tag with which this thread claims nodes.
    pub(super) own_claim: StepTag,
    /// Nodes whose results are needed, and that nobody was going to compute.
    pub(super) claimed: Vec<NodeId>,
    /// Nodes whose results are needed, and that another thread had claimed.
    pub(super) awaited: Vec<NodeId>,
    /// After a halt, the nodes that were being worked on.
    pub(super) unfinished: GcRoots,
    /// The results that have been computed, and the batches that they were in.
    pub(super) counts: (u64, u64),
}

/// The nodes that must survive garbage collection, each with its result and its descendants.
#[derive(Default)]
pub(super) struct GcRoots {
    pub(super) branches: Vec<NodeId>,
    pub(super) pairs: Vec<NodeId>,
}

impl<L: Leaf> Buffers<L> {
    /// Makes the output the current nodes.
    #[inline(always)]
    pub(super) fn take_output(&mut self) {
        std::mem::swap(&mut self.current, &mut self.output);
        self.output.clear();
    }

    /// Claims the current nodes whose step tag isn't `wanted`. Two threads may both claim one node, which only
    /// repeats a little work.
    #[inline(always)]
    pub(super) fn claim<'a>(&mut self, wanted: StepTag, step_tag_of: impl Fn(NodeId) -> &'a AtomicU8) {
        // Whether a result is known is too hard for the processor to guess, so this doesn't branch on it.
        let (first, mut count) = (self.claimed.len(), 0);
        self.claimed.resize(first + self.current.len(), EMPTY);
        let claimed = &mut self.claimed[first..];
        for &id in &self.current {
            claimed[count] = id;
            count += usize::from((step_tag_of(id).load(Acquire) != wanted) & (id != EMPTY));
        }
        let (candidates, own) = (count, self.own_claim);
        count = 0;
        for at in 0..candidates {
            let id = claimed[at];
            let tag = step_tag_of(id).load(Relaxed);
            if (tag == wanted) | (tag >= FIRST_CLAIM) & (tag != own) {
                self.awaited.push(id);
                continue;
            }
            step_tag_of(id).store(own, Relaxed);
            claimed[count] = id;
            // A node that has come up twice is dropped.
            count += usize::from(tag != own);
        }
        self.claimed.truncate(first + count);
    }
}

impl<L: Leaf> Nodes<L> {
    #[inline(always)]
    pub(super) fn children(&self, id: NodeId) -> [NodeId; 4] {
        self.branches[id].children()
    }

    /// Replaces each node with nine overlapping ones of half the side, which have `level`: its four children, and
    /// five that straddle them.
    pub(super) fn split_in_nine(&self, buffers: &mut Buffers<L>, level: u8) {
        let branches = self.branches.items();
        let children = |id: NodeId| branches[id as usize].children();
        for &id in &buffers.current {
            children(id).into_iter().for_each(|child| prefetch(branches, child as usize));
        }
        let keys = |&id: &NodeId| {
            let [a, b, c, d, e] = straddlers(branches, children(id));
            let key = |children| BranchKey::new(children, level);
            [key(a), key(b), key(c), key(d), key(e)]
        };
        self.branches.intern_all(&mut buffers.branches, buffers.current.iter(), keys, &mut buffers.output);
        let count = buffers.current.len();
        buffers.current.resize(9 * count, EMPTY);
        for (at, &[north, west, middle, east, south]) in buffers.output.as_chunks().0.iter().enumerate().rev()
        {
            let [nw, ne, sw, se] = children(buffers.current[at]);
            buffers.current[9 * at..][..9]
                .copy_from_slice(&[nw, north, ne, west, middle, east, sw, south, se]);
        }
        buffers.output.clear();
    }

    /// Replaces each 3 × 3 block of nodes with its four overlapping 2 × 2 blocks, as nodes of `level`.
    pub(super) fn join_in_four(&self, buffers: &mut Buffers<L>, level: u8) {
        let keys = |nine| {
            let [a, b, c, d] = fours(nine);
            [
                BranchKey::new(a, level),
                BranchKey::new(b, level),
                BranchKey::new(c, level),
                BranchKey::new(d, level),
            ]
        };
        self.branches.intern_all(
            &mut buffers.branches,
            buffers.current.as_chunks().0.iter(),
            keys,
            &mut buffers.output,
        );
        buffers.take_output();
    }

    /// Replaces each 3 × 3 block of nodes of `level` with the four nodes of that level that cover its centre.
    pub(super) fn middles(&self, buffers: &mut Buffers<L>, level: u8) {
        let nines = buffers.current.as_chunks().0.iter();
        if level == L::LEVEL {
            let middles = |nine| fours(nine).map(|four| self.step_leaves(four, 0, &mut buffers.scratch));
            self.leaves.intern_all(&mut buffers.leaves, nines, middles, &mut buffers.output);
        } else {
            buffers.current.iter().for_each(|&id| self.branches.prefetch(id));
            let middle = |four: [NodeId; 4]| {
                BranchKey::new(std::array::from_fn(|at| self.children(four[at])[3 - at]), level)
            };
            self.branches.intern_all(
                &mut buffers.branches,
                nines,
                |nine| fours(nine).map(middle),
                &mut buffers.output,
            );
        }
        buffers.take_output();
    }

    /// Replaces each four nodes with the branch of `level` that has them as children.
    pub(super) fn join(&self, buffers: &mut Buffers<L>, level: u8) {
        let key = |&children| [BranchKey::new(children, level)];
        self.branches.intern_all(
            &mut buffers.branches,
            buffers.current.as_chunks().0.iter(),
            key,
            &mut buffers.output,
        );
        buffers.take_output();
    }

    /// Replaces each branch whose children are leaves with its result, which is a leaf.
    pub(super) fn step_lowest(&self, buffers: &mut Buffers<L>, generations: u8) {
        buffers.current.iter().for_each(|&id| self.branches.prefetch(id));
        for &id in &buffers.current {
            self.children(id).into_iter().for_each(|child| self.leaves.prefetch(child));
        }
        let result = |&id: &NodeId| [self.step_leaves(self.children(id), generations, &mut buffers.scratch)];
        self.leaves.intern_all(&mut buffers.leaves, buffers.current.iter(), result, &mut buffers.output);
        buffers.take_output();
    }

    #[inline(always)]
    fn step_leaves(&self, [nw, ne, sw, se]: [NodeId; 4], generations: u8, scratch: &mut L::Scratch) -> L {
        let quarters = [&self.leaves[nw], &self.leaves[ne], &self.leaves[sw], &self.leaves[se]];
        L::result(self.simd, quarters, &self.kernel, generations, scratch)
    }

    /// Copies a node's cells to an empty part of `block`, with their corner at (`x`, `y`).
    pub(super) fn paste(&self, id: NodeId, level: u8, block: &mut L::Block, x: usize, y: usize) {
        if level == L::LEVEL {
            return self.leaves[id].key().paste(block, x, y);
        }
        let half = 1 << (level - 1);
        for (at, child) in self.children(id).into_iter().enumerate().filter(|&(_, child)| child != EMPTY) {
            self.paste(child, level - 1, block, x + at % 2 * half, y + at / 2 * half);
        }
    }
}

/// The four overlapping 2 × 2 blocks of a 3 × 3 block.
#[inline(always)]
fn fours(&[a, b, c, d, e, f, g, h, i]: &[NodeId; 9]) -> [[NodeId; 4]; 4] {
    [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]
}

/// The children of the five nodes that straddle these four: north, west, middle, east and south.
#[inline(always)]
fn straddlers(branches: &[Branch], [nw, ne, sw, se]: [NodeId; 4]) -> [[NodeId; 4]; 5] {
    let children = |id: NodeId| branches[id as usize].children();
    let (a, b, c, d) = (children(nw), children(ne), children(sw), children(se));
    [
        [a[1], b[0], a[3], b[2]],
        [a[2], a[3], c[0], c[1]],
        [a[3], b[2], c[1], d[0]],
        [b[2], b[3], d[0], d[1]],
        [c[1], d[0], c[3], d[2]],
    ]
}

//! What the hash tables hold: branches, leaves, and StreamLife's pairs of branches.

use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use bytemuck::{Pod, cast};

use super::table::{EMPTY, Item, Key, NodeId, mix};

/// Which step a cached result is for: a tag of k + 1 means 2^k generations.
///
/// A result is written before its tag, so a thread that has seen the tag can read the result.
pub(super) type StepTag = u8;
/// The tag of a node that has no result.
pub(super) const UNKNOWN: StepTag = 0;
/// The tags from this up are *claims*. Each thread has one, for the nodes whose results it is going to compute. No node
/// has one between jumps.
pub(super) const FIRST_CLAIM: StepTag = StepTag::MAX - (CLAIMS - 1) as StepTag;
/// The tags that steps leave free. A jump has at most this many threads.
pub(super) const CLAIMS: usize = 127;

/// A branch's four children, two to a word, and its level. The ids of leaves and branches overlap, so the children
/// alone don't tell the level.
#[derive(Clone, Copy, Default)]
pub(super) struct BranchKey {
    north: u64,
    south: u64,
    level: u64,
}

impl BranchKey {
    /// The children are north-west, north-east, south-west and south-east.
    #[inline(always)]
    pub(super) fn new(children: [NodeId; 4], level: u8) -> Self {
        let [north, south] = cast(children);
        Self { north, south, level: level.into() }
    }
}

impl PartialEq for BranchKey {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.north ^ other.north) | (self.south ^ other.south) | (self.level ^ other.level) == 0
    }
}

impl Key for BranchKey {
    #[inline(always)]
    fn hash(&self) -> u64 {
        mix(self.north, self.south)
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.north | self.south == 0
    }
}

/// A node above the leaves, with its cached result.
#[derive(Default)]
pub(super) struct Branch {
    north: AtomicU64,
    south: AtomicU64,
    result: AtomicU32,
    pub(super) step_tag: AtomicU8,
    level: AtomicU8,
    /// For StreamLife: the node's `Drift`, or 0 until that is known.
    pub(super) drift: AtomicU16,
}

impl Branch {
    #[inline(always)]
    pub(super) fn children(&self) -> [NodeId; 4] {
        cast([self.north.load(Relaxed), self.south.load(Relaxed)])
    }

    #[inline(always)]
    pub(super) fn level(&self) -> u8 {
        self.level.load(Relaxed)
    }

    /// The central square of this node, as many generations later as its step tag says.
    #[inline(always)]
    pub(super) fn result(&self) -> NodeId {
        self.result.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn set_result(&self, result: NodeId, step_tag: StepTag) {
        self.result.store(result, Relaxed);
        self.step_tag.store(step_tag, Release);
    }
}

impl Item for Branch {
    type Key = BranchKey;

    #[inline(always)]
    fn key(&self) -> BranchKey {
        BranchKey {
            north: self.north.load(Relaxed),
            south: self.south.load(Relaxed),
            level: self.level().into(),
        }
    }

    #[inline(always)]
    fn set_key(&self, key: BranchKey) {
        self.north.store(key.north, Relaxed);
        self.south.store(key.south, Relaxed);
        self.level.store(key.level as u8, Relaxed);
    }
}

/// Two *layers*: branches of one level that cover the same square and have no live cell in common.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct PairKey(pub(super) [NodeId; 2]);

impl Key for PairKey {
    #[inline(always)]
    fn hash(&self) -> u64 {
        mix(self.0[0].into(), self.0[1].into())
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0 == [EMPTY; 2]
    }
}

/// For StreamLife: two layers, and their result as two layers.
#[derive(Default)]
pub(super) struct Pair {
    layers: [AtomicU32; 2],
    result: [AtomicU32; 2],
    pub(super) step_tag: AtomicU8,
}

impl Pair {
    #[inline(always)]
    pub(super) fn result(&self) -> [NodeId; 2] {
        [self.result[0].load(Relaxed), self.result[1].load(Relaxed)]
    }

    #[inline(always)]
    pub(super) fn set_result(&self, result: [NodeId; 2], step_tag: StepTag) {
        self.result[0].store(result[0], Relaxed);
        self.result[1].store(result[1], Relaxed);
        self.step_tag.store(step_tag, Release);
    }
}

impl Item for Pair {
    type Key = PairKey;

    #[inline(always)]
    fn key(&self) -> PairKey {
        PairKey([self.layers[0].load(Relaxed), self.layers[1].load(Relaxed)])
    }

    #[inline(always)]
    fn set_key(&self, PairKey(layers): PairKey) {
        self.layers[0].store(layers[0], Relaxed);
        self.layers[1].store(layers[1], Relaxed);
    }
}

/// A leaf's cells as `WORDS` atomic words.
#[repr(align(16))]
pub(in crate::engine) struct StoredLeaf<L, const WORDS: usize>([AtomicU64; WORDS], PhantomData<L>);

impl<L, const WORDS: usize> Default for StoredLeaf<L, WORDS> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| AtomicU64::new(0)), PhantomData)
    }
}

impl<L: Key + Pod + Sync, const WORDS: usize> Item for StoredLeaf<L, WORDS> {
    type Key = L;

    #[inline(always)]
    fn key(&self) -> L {
        let mut words = [0; WORDS];
        words.iter_mut().zip(&self.0).for_each(|(word, stored)| *word = stored.load(Relaxed));
        cast(words)
    }

    #[inline(always)]
    fn set_key(&self, leaf: L) {
        let words: [u64; WORDS] = cast(leaf);
        words.into_iter().zip(&self.0).for_each(|(word, stored)| stored.store(word, Relaxed));
    }
}

//! What the tables hold: branches, pairs of squares, and leaves.

use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use bytemuck::{Pod, cast};

use super::table::{EMPTY, Id, Item, Key, mix};

/// How far on a future is: one more than the logarithm of the generations. A square gets its stamp when it joins a
/// batch, and its future before any at its level is read.
pub(super) type Stamp = u8;
pub(super) const UNKNOWN: Stamp = 0;

/// What makes a branch. Leaves and branches are numbered apart, so children alone don't tell the level.
#[derive(Clone, Copy, Default)]
pub(super) struct Family {
    north: u64,
    south: u64,
    level: u64,
}

impl Family {
    /// The children are north-west, north-east, south-west and south-east.
    #[inline(always)]
    pub(super) fn new(children: [Id; 4], level: u8) -> Self {
        let [north, south] = cast(children);
        Self { north, south, level: level.into() }
    }
}

impl PartialEq for Family {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.north ^ other.north) | (self.south ^ other.south) | (self.level ^ other.level) == 0
    }
}

impl Key for Family {
    #[inline(always)]
    fn hash(&self) -> u64 {
        mix(self.north, self.south)
    }

    #[inline(always)]
    fn is_blank(&self) -> bool {
        self.north | self.south == 0
    }
}

#[derive(Default)]
pub(super) struct Branch {
    north: AtomicU64,
    south: AtomicU64,
    future: AtomicU32,
    pub(super) stamp: AtomicU8,
    level: AtomicU8,
    /// For StreamLife: 0 until it is known which ways the square drifts.
    pub(super) drift: AtomicU16,
}

impl Branch {
    #[inline(always)]
    pub(super) fn children(&self) -> [Id; 4] {
        cast([self.north.load(Relaxed), self.south.load(Relaxed)])
    }

    #[inline(always)]
    pub(super) fn level(&self) -> u8 {
        self.level.load(Relaxed)
    }

    /// The middle of this square, as many generations on as its stamp says.
    #[inline(always)]
    pub(super) fn future(&self) -> Id {
        self.future.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn set_future(&self, future: Id, stamp: Stamp) {
        self.future.store(future, Relaxed);
        self.stamp.store(stamp, Relaxed);
    }
}

impl Item for Branch {
    type Key = Family;

    #[inline(always)]
    fn key(&self) -> Family {
        Family {
            north: self.north.load(Relaxed),
            south: self.south.load(Relaxed),
            level: self.level().into(),
        }
    }

    #[inline(always)]
    fn set_key(&self, key: Family) {
        self.north.store(key.north, Relaxed);
        self.south.store(key.south, Relaxed);
        self.level.store(key.level as u8, Relaxed);
    }
}

/// Two branches of one level that lie on top of each other, with no cell in common.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Layers(pub(super) [Id; 2]);

impl Key for Layers {
    #[inline(always)]
    fn hash(&self) -> u64 {
        mix(self.0[0].into(), self.0[1].into())
    }

    #[inline(always)]
    fn is_blank(&self) -> bool {
        self.0 == [EMPTY; 2]
    }
}

/// For StreamLife: two layers, and their future as two layers.
#[derive(Default)]
pub(super) struct Pair {
    layers: [AtomicU32; 2],
    future: [AtomicU32; 2],
    pub(super) stamp: AtomicU8,
}

impl Pair {
    #[inline(always)]
    pub(super) fn future(&self) -> [Id; 2] {
        [self.future[0].load(Relaxed), self.future[1].load(Relaxed)]
    }

    #[inline(always)]
    pub(super) fn set_future(&self, future: [Id; 2], stamp: Stamp) {
        self.future[0].store(future[0], Relaxed);
        self.future[1].store(future[1], Relaxed);
        self.stamp.store(stamp, Relaxed);
    }
}

impl Item for Pair {
    type Key = Layers;

    #[inline(always)]
    fn key(&self) -> Layers {
        Layers([self.layers[0].load(Relaxed), self.layers[1].load(Relaxed)])
    }

    #[inline(always)]
    fn set_key(&self, Layers(layers): Layers) {
        self.layers[0].store(layers[0], Relaxed);
        self.layers[1].store(layers[1], Relaxed);
    }
}

/// A leaf of `WORDS` words.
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

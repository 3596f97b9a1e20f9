//! A set that gives each distinct item a small number.
//!
//! Items lie in an array in the order in which they were made, so those made together, which tend to
//! be used together, share cache lines. They are found through an open-addressed index of four bytes
//! a slot. The low bits of a slot number an item, and whatever bits are left hold part of its hash, so
//! a search seldom touches an item other than the one it wants.

use std::ops::{Index, IndexMut};

use super::memory::{prefer_huge_pages, prefetch};

/// Item 0 is `T::default()`, which stands for empty space. It is not in the index.
pub(super) type Id = u32;

pub(super) trait Item: Copy + Default {
    fn hash(&self) -> u64;
    fn is_same(&self, other: &Self) -> bool;
}

/// How many items may be added between one [`Table::make_room`] and the next.
const HEADROOM: usize = 1024;
const FEWEST_SLOTS: usize = 4 * HEADROOM;

pub(super) struct Table<T> {
    items: Vec<T>,
    slots: Vec<u32>,
    /// The length at which `make_room` has something to do.
    crowded_at: usize,
}

impl<T: Item> Table<T> {
    pub(super) fn new() -> Self {
        Self { items: vec![T::default()], slots: vec![0; FEWEST_SLOTS], crowded_at: 0 }
    }

    /// Starts to fetch the slot that `intern` will want, so that several cache misses can overlap.
    #[inline]
    pub(super) fn expect(&self, hash: u64) {
        prefetch(&self.slots, hash as usize & (self.slots.len() - 1));
    }

    /// The number of an item that isn't empty, added if need be.
    #[inline(always)]
    pub(super) fn intern(&mut self, item: T, hash: u64) -> Id {
        let mask = self.slots.len() - 1;
        let tag = (hash >> 32) as u32 & !(mask as u32);
        let mut at = hash as usize & mask;
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                let id = self.items.len() as Id;
                self.items.push(item);
                self.slots[at] = tag | id;
                return id;
            }
            let id = slot ^ tag;
            if id as usize <= mask && self.items[id as usize].is_same(&item) {
                return id;
            }
            at = (at + 1) & mask;
        }
    }

    #[inline]
    pub(super) fn is_crowded(&self) -> bool {
        self.items.len() >= self.crowded_at
    }

    /// Makes sure of [`HEADROOM`], unless that takes more than `spare` further bytes.
    pub(super) fn make_room(&mut self, spare: usize) -> bool {
        let (length, slots) = (self.items.len(), self.slots.len());
        // The index is kept half empty for speed, but may fill to three quarters when memory is short.
        let can_double = slots * (size_of::<u32>() + size_of::<T>() / 4) <= spare && slots < 1 << 31;
        if length >= slots / 2 && can_double {
            self.reindex(2 * slots);
        } else if length + HEADROOM >= slots / 4 * 3 || spare < HEADROOM * size_of::<T>() {
            return false;
        }
        self.crowded_at = length + HEADROOM;
        if self.items.capacity() < length + 2 * HEADROOM {
            // Pages cost nothing until they are touched, and few large steps mean little moving.
            let more = (15 * length).min(spare / size_of::<T>()).max(4 * HEADROOM);
            if self.items.try_reserve_exact(more).is_err() && self.items.try_reserve(2 * HEADROOM).is_err() {
                return false;
            }
            prefer_huge_pages(&self.items, length);
        }
        true
    }

    fn reindex(&mut self, slots: usize) {
        const LOOK_AHEAD: usize = 16;
        self.slots = Vec::new();
        self.slots = vec![0; slots];
        prefer_huge_pages(&self.slots, slots);
        let mask = slots - 1;
        let mut hashes = [0; LOOK_AHEAD];
        for (batch, first) in self.items[1..].chunks(LOOK_AHEAD).zip((1..).step_by(LOOK_AHEAD)) {
            for (hash, item) in hashes.iter_mut().zip(batch) {
                *hash = item.hash();
                prefetch(&self.slots, *hash as usize & mask);
            }
            for (&hash, id) in hashes[..batch.len()].iter().zip(first..) {
                let mut at = hash as usize & mask;
                while self.slots[at] != 0 {
                    at = (at + 1) & mask;
                }
                self.slots[at] = (hash >> 32) as u32 & !(mask as u32) | id;
            }
        }
    }

    /// Takes the index apart to serve as scratch space: a zero for each item.
    pub(super) fn take_scratch(&mut self) -> Vec<Id> {
        let mut scratch = std::mem::take(&mut self.slots);
        scratch.truncate(self.items.len());
        scratch.fill(0);
        scratch
    }

    /// Moves each item to its new number, which is 0 to drop it, and passes it through `rewrite`.
    pub(super) fn compact(&mut self, new_ids: &[Id], rewrite: impl Fn(T) -> T) {
        let mut kept = 1;
        for old in (1..self.items.len()).filter(|&old| new_ids[old] != 0) {
            self.items[kept] = rewrite(self.items[old]);
            kept += 1;
        }
        self.items.truncate(kept);
        self.items.shrink_to_fit();
    }

    /// Builds the index again after `take_scratch`.
    pub(super) fn restore_index(&mut self) {
        self.reindex((2 * self.items.len() + FEWEST_SLOTS).next_power_of_two());
        self.crowded_at = 0;
    }

    pub(super) fn drop_index(&mut self) {
        self.slots = Vec::new();
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.slots[..])
    }
}

impl<T> Index<Id> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id) -> &T {
        &self.items[id as usize]
    }
}

impl<T> IndexMut<Id> for Table<T> {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.items[id as usize]
    }
}

/// Mixes two words by folding their 128-bit product.
#[inline]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd6e8_feb8_6659_fd93);
    product as u64 ^ (product >> 64) as u64
}

//! A cache of the pairs of layers that no solution continues from.
//!
//! What can follow depends only on the last two layers, and the same two are reached in many ways. Keys are kept whole,
//! so the cache may forget a dead end but never invents one.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::support::bits::gather_lowest_bits;

const FIRST_SLOTS: usize = 1 << 10;

pub(super) struct DeadEnds {
    /// Each slot is a key, and then one more than the earliest layer at which it failed, or 0 if the slot is empty.
    words: Vec<u64>,
    key: Vec<u64>,
    slots: usize,
    insertions: usize,
    most_bytes: usize,
}

impl DeadEnds {
    pub(super) fn new(layer_size: usize, most_bytes: usize) -> Self {
        let key = vec![0; (2 * layer_size).div_ceil(64) + 1];
        Self {
            words: vec![0; FIRST_SLOTS * (key.len() + 1)],
            key,
            slots: FIRST_SLOTS,
            insertions: 0,
            most_bytes,
        }
    }

    /// Sets the key for the calls that follow. Every state must be known. `tag` is whatever else the future depends on.
    pub(super) fn select(&mut self, states: &[u8], tag: u64) {
        self.key.fill(0);
        self.key[0] = tag;
        let (eights, rest) = states.as_chunks::<8>();
        let mut last = [0; 8];
        last[..rest.len()].copy_from_slice(rest);
        for (index, &eight) in eights.iter().chain((!rest.is_empty()).then_some(&last)).enumerate() {
            let bits = u64::from(gather_lowest_bits(u64::from_le_bytes(eight)));
            self.key[1 + index / 8] |= bits << (index % 8 * 8);
        }
    }

    fn slot(&mut self) -> (&mut [u64], &[u64]) {
        let size = self.key.len() + 1;
        let index = FxBuildHasher.hash_one(&self.key) as usize & (self.slots - 1);
        (&mut self.words[index * size..][..size], &self.key)
    }

    /// Whether the key has failed at this layer or an earlier one, where it had more room.
    pub(super) fn contains(&mut self, layer: usize) -> bool {
        let (slot, key) = self.slot();
        (1..=layer as u64 + 1).contains(&slot[key.len()]) && slot.starts_with(key)
    }

    pub(super) fn insert(&mut self, layer: usize) {
        self.insertions += 1;
        // While it grows, the old table and the new take three times the room of the old.
        if self.insertions > self.slots / 2 && 3 * size_of_val(&self.words[..]) <= self.most_bytes {
            // A key's new slot is its old one in one half or the other.
            self.words = self.words.repeat(2);
            self.slots *= 2;
        }
        let (slot, key) = self.slot();
        slot[..key.len()].copy_from_slice(key);
        slot[key.len()] = layer as u64 + 1;
    }
}

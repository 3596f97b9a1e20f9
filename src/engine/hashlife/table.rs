//! The hash table that makes equal nodes one. It gives each distinct *key*, such as a branch's four children, a small
//! id. Finding a key's id, and adding the key if it is new, is called *interning* it.
//!
//! An *item* is a key together with what is cached about it. Items lie in an array in the order in which they were
//! made, and an id is a position in that array. Items that are made together tend to be used together, and this way
//! they share cache lines.
//!
//! Items are found through an *index*, which is an open-addressed array of four-byte *slots*. A slot's low bits hold an
//! id. The remaining bits hold part of the key's hash, the *tag*, so a lookup seldom reads an item that it doesn't want.
//!
//! Many threads can add keys at once, without locks. Each has an [`Inserter`] that reserves a few ids. The thread fills
//! in the item for one of those, which no other thread can see yet, and then publishes it by writing the id to an
//! empty slot with a compare-and-swap.

use std::hint::select_unpredictable;
use std::ops::{Index, Range};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use rayon::prelude::*;

use super::memory::{prefer_huge_pages, prefetch};
use crate::support::platform::give_way_sometimes;

/// A node's position in its table. Leaves, branches and pairs have a table each, so their ids overlap.
pub(super) type NodeId = u32;

/// The id of empty space, at every level. It is not in the index.
pub(super) const EMPTY: NodeId = 0;

pub(super) trait Key: Copy + Default + PartialEq + Send {
    fn hash(&self) -> u64;
    fn is_empty(&self) -> bool;
}

/// A key and what is cached about it, stored in atomics. The default has the empty key and nothing cached.
pub(super) trait Item: Default + Send + Sync {
    type Key: Key;
    fn key(&self) -> Self::Key;
    fn set_key(&self, key: Self::Key);
}

/// The memory that is allowed has run out.
pub(super) struct Full;

/// The ids that an inserter reserves at a time.
pub(super) const IDS_PER_RESERVATION: usize = 64;
/// A jump must stop while a table grows, so a large table grows by at least this many bytes for each thread.
const LEAST_GROWTH: usize = 2 << 20;
const FEWEST_SLOTS: usize = 1024;
/// Work on a whole table is shared between threads in pieces of this many items.
const ITEMS_PER_THREAD_TASK: usize = 1 << 13;

pub(super) struct NodeTable<T> {
    items: Vec<T>,
    slots: Vec<AtomicU32>,
    /// Whether several threads may be adding at once. A thread that is alone needs no compare-and-swap.
    pub(super) is_shared: bool,
    /// How many ids may be issued before `make_room` has something to do.
    room: usize,
    issued: OwnCacheLine<AtomicUsize>,
}

/// So that threads which write it don't slow those that read what would lie beside it.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct OwnCacheLine<T>(pub(super) T);

/// What one thread needs to add to a table: ids that only it may use, and a queue of keys to look up.
#[derive(Default)]
pub(super) struct Inserter<K> {
    reserved: Range<NodeId>,
    queue: Vec<Lookup<K>>,
}

#[derive(Clone, Copy, Default)]
struct Lookup<K> {
    key: K,
    hash: u64,
    /// The position in the output at which the key's id belongs.
    place: u32,
}

impl<T: Item> NodeTable<T> {
    pub(super) fn new() -> Self {
        let issued = OwnCacheLine(AtomicUsize::new(1));
        Self { items: vec![T::default()], slots: Vec::new(), is_shared: false, room: 0, issued }
    }

    /// The items as a slice. A loop that indexed the table would reload the array's address after each atomic
    /// operation.
    #[inline(always)]
    pub(super) fn items(&self) -> &[T] {
        &self.items
    }

    /// Starts to load an item into the processor's cache, because it will soon be read.
    #[inline(always)]
    pub(super) fn prefetch(&self, id: NodeId) {
        prefetch(&self.items, id as usize);
    }

    /// The id of a key, which is added if it is new.
    pub(super) fn intern(&self, inserter: &mut Inserter<T::Key>, key: T::Key) -> NodeId {
        if key.is_empty() {
            EMPTY
        } else {
            self.find_or_add((&self.slots, &self.items), &mut inserter.reserved, &key, key.hash())
        }
    }

    /// Interns the `N` keys that each input gives, and appends their ids to `ids`.
    ///
    /// A lookup waits for memory twice: for a slot, and then for an item. So this makes three passes over the keys,
    /// in which the waits overlap. The first prefetches slots, the second prefetches items, and the third looks up.
    #[inline(always)]
    pub(super) fn intern_all<I, const N: usize>(
        &self,
        inserter: &mut Inserter<T::Key>,
        inputs: impl ExactSizeIterator<Item = I>,
        mut keys: impl FnMut(I) -> [T::Key; N],
        ids: &mut Vec<NodeId>,
    ) {
        let (first, count) = (ids.len(), N * inputs.len());
        ids.resize(first + count, EMPTY);
        if inserter.queue.len() < count {
            inserter.queue.resize(count, Lookup::default());
        }
        let (queue, ids) = (&mut inserter.queue[..count], &mut ids[first..]);
        let (slots, items) = (&self.slots[..], &self.items[..]);
        let mask = slots.len() - 1;
        let mut queued = 0;
        let mut place = 0;
        for input in inputs {
            for key in keys(input) {
                let hash = key.hash();
                prefetch(slots, hash as usize & mask);
                queue[queued] = Lookup { key, hash, place };
                // An empty key needs no lookup, so the next one overwrites it. This avoids a branch.
                queued += usize::from(!key.is_empty());
                place += 1;
            }
        }
        for lookup in &queue[..queued] {
            let id = slots[lookup.hash as usize & mask].load(Relaxed) ^ tag(lookup.hash, mask);
            prefetch(items, select_unpredictable(id as usize <= mask, id as usize, 0));
        }
        for lookup in &queue[..queued] {
            ids[lookup.place as usize] =
                self.find_or_add((slots, items), &mut inserter.reserved, &lookup.key, lookup.hash);
        }
    }

    #[inline(always)]
    fn find_or_add(
        &self,
        (slots, items): (&[AtomicU32], &[T]),
        reserved: &mut Range<NodeId>,
        key: &T::Key,
        hash: u64,
    ) -> NodeId {
        let mask = slots.len() - 1;
        let (tag, mut at) = (tag(hash, mask), hash as usize & mask);
        loop {
            let slot = slots[at].load(Acquire);
            // If the slot has this tag, the high bits cancel and an id is left.
            let id = slot ^ tag;
            if id as usize <= mask && items[id as usize].key() == *key {
                return id;
            }
            if slot != 0 {
                at = (at + 1) & mask;
                continue;
            }
            if reserved.start == reserved.end {
                let first = self.issued.0.fetch_add(IDS_PER_RESERVATION, Relaxed);
                *reserved = first as NodeId..(first + IDS_PER_RESERVATION) as NodeId;
            }
            let (id, item) = (reserved.start, &items[reserved.start as usize]);
            item.set_key(*key);
            if self.publish(&slots[at], tag | id) {
                reserved.start += 1;
                return id;
            }
            // Another thread took the slot, perhaps for the same key.
            item.set_key(T::Key::default());
        }
    }

    /// Fills a slot that was seen to be empty, and tells whether it still was.
    #[inline(always)]
    fn publish(&self, slot: &AtomicU32, value: u32) -> bool {
        if self.is_shared {
            return slot.compare_exchange(0, value, Release, Relaxed).is_ok();
        }
        slot.store(value, Relaxed);
        true
    }

    /// The ids that have been issued. A few are reserved and still unused.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.issued.0.load(Relaxed)
    }

    /// Whether an inserter can add `count` keys.
    #[inline]
    pub(super) fn has_room(&self, count: usize) -> bool {
        count == 0 || self.len() + count + IDS_PER_RESERVATION <= self.room
    }

    /// Makes [`has_room`](Self::has_room) true, unless that takes more than `spare` further bytes. With more than one
    /// of `threads`, the caller is in a pool, which is then used.
    #[cold]
    pub(super) fn make_room(&mut self, count: usize, mut spare: usize, threads: usize) -> Result<(), Full> {
        let (needed, in_pool) = (self.len() + count + IDS_PER_RESERVATION, threads > 1);
        let slots = (2 * needed).next_power_of_two().max(FEWEST_SLOTS);
        // The index is kept half empty for speed, but may fill to three quarters when memory is short.
        if slots > self.slots.len() && slots <= 1 << 31 {
            let more = slots - self.slots.len();
            if more * (size_of::<u32>() + size_of::<T>() / 4) <= spare {
                spare -= more * size_of::<u32>();
                self.reindex(slots, in_pool);
            }
        }
        let usable_slots =
            if needed <= self.slots.len() / 2 { self.slots.len() / 2 } else { self.slots.len() / 4 * 3 };
        let most = usable_slots.min(self.items.len() + spare / size_of::<T>());
        if needed > most {
            return Err(Full);
        }
        let growth = ((threads * LEAST_GROWTH).min(spare / 8) / size_of::<T>()).max(needed / 32);
        let length = (needed + growth).min(most).max(self.items.len());
        if self.items.capacity() < length {
            // Pages cost nothing until they are touched, and few large steps mean little moving.
            let least = length - self.items.len();
            if self.items.try_reserve_exact((15 * length).min(spare / size_of::<T>())).is_err() {
                self.items.try_reserve(least).map_err(|_| Full)?;
            }
            prefer_huge_pages(&self.items, length);
        }
        fill_to(&mut self.items, length, in_pool);
        self.room = length.min(usable_slots);
        Ok(())
    }

    fn reindex(&mut self, slots: usize, in_pool: bool) {
        self.slots = Vec::new();
        self.slots.reserve_exact(slots);
        prefer_huge_pages(&self.slots, slots);
        fill_to(&mut self.slots, slots, in_pool);
        let was_shared = std::mem::replace(&mut self.is_shared, in_pool);
        let index_from =
            |first: usize| self.index_items(first..self.len().min(first + ITEMS_PER_THREAD_TASK));
        if in_pool {
            (1..self.len()).into_par_iter().step_by(ITEMS_PER_THREAD_TASK).for_each(index_from);
        } else {
            (1..self.len()).step_by(ITEMS_PER_THREAD_TASK).for_each(index_from);
        }
        self.is_shared = was_shared;
    }

    /// Adds these items to the index. Each slot is prefetched `RING` items before it is written.
    fn index_items(&self, ids: Range<usize>) {
        const RING: usize = 32;
        let mask = self.slots.len() - 1;
        let mut hashes = [None; RING];
        for id in ids.start..ids.end + RING {
            give_way_sometimes();
            if let Some(hash) = hashes[id % RING].take() {
                let (value, mut at) = (tag(hash, mask) | (id - RING) as NodeId, hash as usize & mask);
                while self.slots[at].load(Relaxed) != 0 || !self.publish(&self.slots[at], value) {
                    at = (at + 1) & mask;
                }
            }
            if id < ids.end {
                let key = self.items[id].key();
                if !key.is_empty() {
                    let hash = key.hash();
                    prefetch(&self.slots, hash as usize & mask);
                    hashes[id % RING] = Some(hash);
                }
            }
        }
    }

    /// Destroys the index, and reuses its memory for an array with a zero for each item.
    pub(super) fn take_scratch(&mut self) -> Vec<NodeId> {
        self.room = 0;
        let mut scratch: Vec<NodeId> = std::mem::take(&mut self.slots).into_iter().map(|_| 0).collect();
        scratch.resize(self.len(), 0);
        scratch
    }

    /// Keeps the items that `keep` accepts, in order, which gives them new ids. `keep` may also change them. After
    /// this the inserters must be replaced, and `make_room` rebuilds the index.
    pub(super) fn retain(&mut self, mut keep: impl FnMut(NodeId, &T) -> bool) {
        self.drop_index();
        self.items.truncate(self.len());
        let mut ids = 0..;
        self.items.retain(|item| ids.next().is_some_and(|id| id == EMPTY || keep(id, item)));
        self.items.shrink_to_fit();
        *self.issued.0.get_mut() = self.items.len();
    }

    pub(super) fn drop_index(&mut self) {
        self.slots = Vec::new();
        self.room = 0;
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.slots[..])
    }
}

impl<T> Index<NodeId> for NodeTable<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: NodeId) -> &T {
        &self.items[id as usize]
    }
}

/// The bits of a hash that are stored in a slot, above the id.
#[inline(always)]
fn tag(hash: u64, mask: usize) -> u32 {
    (hash >> 32) as u32 & !(mask as u32)
}

/// Lengthens an array with defaults. The first write to a page is slow, so threads share the work.
fn fill_to<T: Default + Send>(items: &mut Vec<T>, length: usize, in_pool: bool) {
    if in_pool {
        let added = (items.len()..length).into_par_iter().with_min_len(ITEMS_PER_THREAD_TASK);
        items.par_extend(added.map(|_| T::default()));
    } else {
        items.resize_with(length, T::default);
    }
}

/// Mixes two words by folding their 128-bit product.
#[cfg(not(target_family = "wasm"))]
#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd6e8_feb8_6659_fd93);
    product as u64 ^ (product >> 64) as u64
}

/// WebAssembly can't multiply into 128 bits.
#[cfg(target_family = "wasm")]
#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let fold = |word: u64| word ^ word >> 32;
    fold((fold(a.wrapping_mul(0x9e37_79b9_7f4a_7c15)) ^ b).wrapping_mul(0xd6e8_feb8_6659_fd93))
}

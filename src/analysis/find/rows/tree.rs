//! The partial ships that have been reached.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::frontier::{Frontier, NodeId};
use super::table::Row;
use crate::support::platform::give_way_sometimes;

/// A partial ship. With its last two periods of rows, its *window*, this is all that its future depends on.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) parent: Option<NodeId>,
    /// The index of its next row in the sequence.
    pub(super) length: u32,
    /// See `Sequence::kind_of_index`.
    pub(super) kind: u8,
    /// The shorter periods that it can't have.
    pub(super) flags: u8,
}

/// Nodes with their windows.
#[derive(Default)]
pub(super) struct Nodes {
    nodes: Vec<Node>,
    windows: Vec<Row>,
}

impl Nodes {
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn push(&mut self, node: Node, window: &[Row]) {
        self.nodes.push(node);
        self.windows.extend_from_slice(window);
    }

    pub(super) fn iter(&self, window_size: usize) -> impl Iterator<Item = (Node, &[Row])> {
        self.nodes.iter().copied().zip(self.windows.chunks_exact(window_size))
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.windows.clear();
    }
}

pub(super) struct Tree {
    window_size: usize,
    /// A parent comes before its children.
    all: Nodes,
    by_hash: FxHashMap<u32, NodeId>,
    /// The nodes that haven't been extended.
    open: Frontier,
    /// Whether a ship's length is limited, so that a shorter way to a window has more of a future.
    is_bounded: bool,
}

impl Tree {
    pub(super) fn new(window_size: usize, is_bounded: bool) -> Self {
        let (all, by_hash, open) = Default::default();
        Self { window_size, all, by_hash, open, is_bounded }
    }

    /// The most that it may take before it next grows, and while it does.
    pub(super) fn bytes(&self) -> usize {
        2 * self.all.len() * (size_of::<Node>() + self.window_size * size_of::<Row>() + 24)
    }

    pub(super) fn get(&self, id: NodeId) -> (Node, &[Row]) {
        (self.all.nodes[id as usize], &self.all.windows[id as usize * self.window_size..][..self.window_size])
    }

    /// Adds an open node, unless one with the same future has been reached before.
    pub(super) fn add(&mut self, node: Node, window: &[Row]) {
        if let Some(id) = self.store(node, window) {
            self.reopen(id);
        }
    }

    fn store(&mut self, node: Node, window: &[Row]) -> Option<NodeId> {
        let id = self.all.len() as NodeId;
        let mut hash = FxBuildHasher.hash_one((node.kind, node.flags, window)) as u32;
        while let Some(&known) = self.by_hash.get(&hash) {
            let (other, other_window) = self.get(known);
            if (other.kind, other.flags, other_window) == (node.kind, node.flags, window) {
                if self.is_bounded && node.length < other.length {
                    break;
                }
                return None;
            }
            hash = hash.wrapping_add(1);
        }
        self.by_hash.insert(hash, id);
        self.all.push(node, window);
        Some(id)
    }

    pub(super) fn reopen(&mut self, id: NodeId) {
        let (node, window) = self.get(id);
        let cells: u32 = window.iter().map(|row| row.count_ones()).sum();
        self.open.push(id, node.length as usize, cells as usize);
    }

    pub(super) fn has_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub(super) fn take(&mut self) -> Option<NodeId> {
        self.open.pop()
    }

    /// The whole sequence of rows up to a node's end.
    pub(super) fn rows(&self, id: NodeId) -> Vec<Row> {
        let mut rows = vec![0; self.get(id).0.length as usize];
        for id in std::iter::successors(Some(id), |&id| self.get(id).0.parent) {
            let (node, window) = self.get(id);
            let backward = rows[..node.length as usize].iter_mut().rev().zip(window.iter().rev());
            backward.for_each(|(row, &known)| *row = known);
        }
        rows
    }

    /// Makes these the open nodes, and forgets all others but their ancestors.
    pub(super) fn keep_only(&mut self, open: &[NodeId]) {
        let mut is_kept = vec![false; self.all.len()];
        for &id in open {
            let mut next = Some(id);
            while let Some(id) = next.filter(|&id| !is_kept[id as usize]) {
                is_kept[id as usize] = true;
                next = self.get(id).0.parent;
            }
        }
        let old = std::mem::replace(self, Self::new(self.window_size, self.is_bounded)).all;
        let mut new_ids = vec![None; old.len()];
        for (id, (node, window)) in old.iter(self.window_size).enumerate().filter(|it| is_kept[it.0]) {
            let parent = node.parent.and_then(|parent| new_ids[parent as usize]);
            new_ids[id] = self.store(Node { parent, ..node }, window);
            give_way_sometimes();
        }
        for id in open.iter().filter_map(|&id| new_ids[id as usize]) {
            self.reopen(id);
        }
    }
}

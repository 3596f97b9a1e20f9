//! Every square that HashLife has met, each kept once, and the collection of those no longer needed.

use rustc_hash::FxHashMap;

use super::leaf::Leaf;
use super::table::{Id, Item, Table, mix};
use crate::pattern::node::{LEAF_LEVEL, Node};

/// Empty space, at every level.
pub(super) const EMPTY: Id = 0;

#[derive(Clone, Copy, Default)]
pub(super) struct Branch {
    /// North-west, north-east, south-west, south-east.
    pub(super) children: [Id; 4],
    /// The middle of this square, some generations on.
    pub(super) future: Id,
    /// One more than the logarithm of how many generations that is, or 0 if the future is unknown.
    pub(super) future_stamp: u8,
    level: u8,
}

impl Branch {
    #[inline]
    fn new(children: [Id; 4], level: u8) -> Self {
        Self { children, level, future: EMPTY, future_stamp: 0 }
    }
}

impl Item for Branch {
    #[inline]
    fn hash(&self) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(self.children);
        mix(north, south)
    }

    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        // Leaves and branches are numbered apart, so children alone don't tell the level.
        (self.children == other.children) & (self.level == other.level)
    }
}

pub(super) struct Store<L> {
    pub(super) branches: Table<Branch>,
    pub(super) leaves: Table<L>,
}

impl<L: Leaf> Store<L> {
    /// The level of the branches whose children are leaves.
    pub(super) const LOWEST: u8 = L::LEVEL + 1;

    pub(super) fn new() -> Self {
        Self { branches: Table::new(), leaves: Table::new() }
    }

    #[inline]
    pub(super) fn leaf(&mut self, leaf: L) -> Id {
        if leaf == L::default() { EMPTY } else { self.leaves.intern(leaf, leaf.hash()) }
    }

    #[inline]
    pub(super) fn join(&mut self, children: [Id; 4], level: u8) -> Id {
        let [id] = self.join_all([children], level);
        id
    }

    /// Several joins at once, so that their cache misses overlap.
    #[inline]
    pub(super) fn join_all<const N: usize>(&mut self, families: [[Id; 4]; N], level: u8) -> [Id; N] {
        let mut hashes = [0; N];
        for at in 0..N {
            hashes[at] = Branch::new(families[at], level).hash();
            self.branches.expect(hashes[at]);
        }
        let mut ids = [EMPTY; N];
        for at in 0..N {
            if families[at] != [EMPTY; 4] {
                ids[at] = self.branches.intern(Branch::new(families[at], level), hashes[at]);
            }
        }
        ids
    }

    #[inline]
    pub(super) fn children(&self, id: Id) -> [Id; 4] {
        self.branches[id].children
    }

    pub(super) fn memory(&self) -> usize {
        self.branches.memory() + self.leaves.memory()
    }

    /// Whether there is room for a thousand more squares within `max_memory`.
    #[inline]
    pub(super) fn has_room(&mut self, max_memory: usize) -> bool {
        (!self.branches.is_crowded() || self.branches.make_room(max_memory.saturating_sub(self.memory())))
            && (!self.leaves.is_crowded() || self.leaves.make_room(max_memory.saturating_sub(self.memory())))
    }

    /// Takes in a pattern's node, unless memory runs out.
    pub(super) fn import(
        &mut self,
        node: &Node,
        level: u8,
        max_memory: usize,
        done: &mut FxHashMap<usize, Id>,
    ) -> Option<Id> {
        if node.is_empty() {
            return Some(EMPTY);
        }
        if let Some(&id) = done.get(&node.identity()) {
            return Some(id);
        }
        let id = if level == LEAF_LEVEL {
            self.has_room(max_memory).then(|| self.cut(&L::unpack(node), level, 0, 0))?
        } else {
            let mut children = [EMPTY; 4];
            for (id, child) in children.iter_mut().zip(node.children()) {
                *id = self.import(child, level - 1, max_memory, done)?;
            }
            self.has_room(max_memory).then(|| self.join(children, level))?
        };
        if node.is_shared() {
            done.insert(node.identity(), id);
        }
        Some(id)
    }

    fn cut(&mut self, sheet: &L::Sheet, level: u8, x: usize, y: usize) -> Id {
        if level == L::LEVEL {
            return self.leaf(L::cut(sheet, x, y));
        }
        let half = 1 << (level - 1);
        let children =
            std::array::from_fn(|at| self.cut(sheet, level - 1, x + at % 2 * half, y + at / 2 * half));
        self.join(children, level)
    }

    fn paste(&self, id: Id, sheet: &mut L::Sheet, level: u8, x: usize, y: usize) {
        if level == L::LEVEL {
            return self.leaves[id].paste(sheet, x, y);
        }
        let half = 1 << (level - 1);
        for (at, child) in self.children(id).into_iter().enumerate().filter(|&(_, child)| child != EMPTY) {
            self.paste(child, sheet, level - 1, x + at % 2 * half, y + at / 2 * half);
        }
    }

    pub(super) fn export(&self, id: Id, done: &mut FxHashMap<Id, Node>) -> Node {
        if id == EMPTY {
            return Node::Empty;
        }
        if let Some(node) = done.get(&id) {
            return node.clone();
        }
        let Branch { children, level, .. } = self.branches[id];
        let node = match level {
            LEAF_LEVEL => {
                let mut sheet = L::Sheet::default();
                self.paste(id, &mut sheet, level, 0, 0);
                L::pack(&sheet)
            }
            _ => Node::branch(children.map(|child| self.export(child, done))),
        };
        done.insert(id, node.clone());
        node
    }

    /// Drops all but the `roots`, their futures and their descendants, and renumbers what is left. The
    /// descendants' futures are kept too, if all that fits in `allowance` bytes.
    pub(super) fn collect_garbage(&mut self, roots: &mut [Id], allowance: usize) {
        let mut marks =
            Marks { branches: self.branches.take_scratch(), leaves: self.leaves.take_scratch(), bytes: 0 };
        if !self.mark(roots, true, allowance, &mut marks) {
            marks.branches.fill(0);
            marks.leaves.fill(0);
            marks.bytes = 0;
            self.mark(roots, false, usize::MAX, &mut marks);
        }
        let Marks { mut branches, mut leaves, .. } = marks;
        for marks in [&mut branches, &mut leaves] {
            marks.iter_mut().filter(|mark| **mark != 0).zip(1..).for_each(|(mark, new_id)| *mark = new_id);
        }
        self.leaves.compact(&leaves, |leaf| leaf);
        self.branches.compact(&branches, |old| {
            let new_ids = if old.level == Self::LOWEST { &leaves } else { &branches };
            let future = new_ids[old.future as usize];
            let future_stamp = if future == EMPTY && old.future != EMPTY { 0 } else { old.future_stamp };
            Branch {
                children: old.children.map(|child| new_ids[child as usize]),
                future,
                future_stamp,
                ..old
            }
        });
        roots.iter_mut().for_each(|root| *root = branches[*root as usize]);
        drop((branches, leaves));
        self.branches.restore_index();
        self.leaves.restore_index();
    }

    /// Marks what is to be kept, and tells whether it came within `allowance`.
    fn mark(&self, roots: &[Id], all_futures: bool, allowance: usize, marks: &mut Marks) -> bool {
        let mut waiting = Vec::new();
        for &root in roots {
            let branch = &self.branches[root];
            marks.reach::<L>(root, u8::MAX, &mut waiting);
            marks.reach::<L>(branch.future, branch.level, &mut waiting);
        }
        while let Some(id) = waiting.pop() {
            let branch = &self.branches[id];
            for part in branch.children.into_iter().chain(all_futures.then_some(branch.future)) {
                marks.reach::<L>(part, branch.level, &mut waiting);
            }
            if marks.bytes > allowance {
                return false;
            }
        }
        true
    }
}

struct Marks {
    branches: Vec<Id>,
    leaves: Vec<Id>,
    /// The memory that the marked squares take, with their share of the index.
    bytes: usize,
}

impl Marks {
    /// Marks a part of a branch of level `parent_level`, and queues it if it has parts of its own.
    fn reach<L: Leaf>(&mut self, id: Id, parent_level: u8, waiting: &mut Vec<Id>) {
        let is_leaf = parent_level == Store::<L>::LOWEST;
        let marks = if is_leaf { &mut self.leaves } else { &mut self.branches };
        if id != EMPTY && std::mem::replace(&mut marks[id as usize], 1) == 0 {
            self.bytes += 12 + if is_leaf { size_of::<L>() } else { size_of::<Branch>() };
            waiting.extend((!is_leaf).then_some(id));
        }
    }
}

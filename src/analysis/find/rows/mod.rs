//! Ships of a given width and any length, row by row, after David Eppstein's "Searching for spaceships".
//!
//! 1. The rows of all phases are put in one [`sequence`], in which three earlier rows say what the next can be
//!    ([`table`]).
//! 2. A partial ship is extended by a few rows in every way that seems to have a future ([`extender`]). It is a ship once
//!    empty rows can follow.
//! 3. Its future depends only on its last two periods of rows. There are finitely many of those, and none is extended
//!    twice ([`tree`]), so the search ends even if there is no ship.
//! 4. When memory is full, each partial ship is searched depth first for some more rows, and dropped if it has none.

mod chain;
mod extender;
mod frontier;
mod partial;
mod sequence;
mod table;
mod tree;
mod triangle;

use std::ops::ControlFlow;
use std::sync::Mutex;

use chain::Chain;
use extender::{Break, Extender, Visit};
use frontier::NodeId;
use partial::Lookahead;
use sequence::{Sequence, Slot};
use table::Row;
use tree::{Node, Nodes, Tree};
use triangle::Triangle;

use super::periodic::Periodic;
use super::watch::{GaveUp, Method, Next, Watch};
use crate::model::pattern::Point;
use crate::support::platform::{lock, on_threads, wait_until};

/// How many nodes a thread takes at a time.
const BATCH: usize = 16;
/// About one partial ship in this many is stored as a node. The rest are extended at once, which is cheaper.
const NODE_RARITY: u64 = 128;
/// Once this many extensions of one node have been visited, the rest are all stored.
const MOST_VISITS: usize = 4096;
/// The most rows that a depth-first search may look ahead.
const DEEPEST_PROBE: usize = 2000;
/// Nodes are numbered in 32 bits.
const MOST_TREE_BYTES: u64 = 64 << 30;

pub(super) struct RowSearch {
    sequence: Sequence,
    slots: Vec<Slot>,
    /// No ship need be given whose sequence is longer.
    most_rows: usize,
    /// How many more rows a node must be able to have, to be kept when memory is full.
    probe: usize,
    has_found: bool,
    shared: Mutex<Shared>,
}

struct Shared {
    tree: Tree,
    found: Vec<Vec<Point>>,
    longest: u32,
    busy: usize,
}

impl RowSearch {
    /// Whether this search can take the problem at all.
    pub(super) fn suits(wanted: &Periodic) -> bool {
        let Point { x, y } = wanted.shift;
        let is_orthogonal = (x == 0) != (y == 0);
        let is_slower_than_light = (x + y).abs() < wanted.period as i64;
        is_orthogonal
            && is_slower_than_light
            && wanted.fixed.is_empty()
            && Sequence::bits(wanted) <= table::MOST_BITS
    }

    /// With `is_bounded`, it leaves out ships that are too long for the room in whichever phase they start.
    pub(super) fn new(wanted: &Periodic, is_bounded: bool) -> Self {
        let (sequence, period) = (Sequence::new(wanted), wanted.period);
        let mut tree = Tree::new(2 * period, is_bounded);
        for slot in sequence.first_slots() {
            // A root has the kind of no other node, since its next row can't be empty.
            let root = Node { parent: None, length: slot as u32, kind: u8::MAX - slot as u8, flags: 0 };
            tree.add(root, &vec![0; 2 * period]);
        }
        Self {
            most_rows: if is_bounded { sequence.most_rows() } else { usize::MAX },
            slots: sequence.slots.repeat(DEEPEST_PROBE / period + 7),
            sequence,
            probe: period,
            has_found: false,
            shared: Mutex::new(Shared { tree, found: Vec::new(), longest: 0, busy: 0 }),
        }
    }

    fn next_with<L: Lookahead>(&mut self, lookahead: fn(&Sequence) -> L, watch: &Watch) -> Next {
        loop {
            let mut shared = lock(&self.shared);
            if let Some(cells) = shared.found.pop() {
                self.has_found = true;
                return Ok(Some(cells));
            } else if !shared.tree.has_open() {
                return if self.has_found { Err(GaveUp::OnlyVariantsLeft) } else { Ok(None) };
            }
            let is_tree_full = shared.tree.bytes() > tree_room(watch);
            drop(shared);
            watch.check()?;
            if is_tree_full {
                self.prune(lookahead, watch)?;
            } else {
                let round = watch.for_round();
                on_threads(watch.threads, || self.work(lookahead(&self.sequence), &round));
            }
        }
    }

    fn work(&self, lookahead: impl Lookahead, watch: &Watch) {
        let size = 2 * self.sequence.period;
        let mut extender = Extender::new(&self.sequence, &self.slots, lookahead, watch);
        let (mut ids, mut batch, mut children) = (Vec::new(), Nodes::default(), Nodes::default());
        while self.take_batch(&mut ids, &mut batch, watch) {
            let mut done = 0;
            for (&id, (node, window)) in ids.iter().zip(batch.iter(size)) {
                if self.extend(&mut extender, id, node, window, &mut children).is_break() {
                    break;
                }
                done += 1;
            }
            let mut shared = lock(&self.shared);
            children.iter(size).for_each(|(node, window)| shared.tree.add(node, window));
            children.clear();
            ids[done..].iter().for_each(|&id| shared.tree.reopen(id));
            shared.busy -= 1;
            if !shared.found.is_empty() || shared.tree.bytes() > tree_room(watch) {
                watch.end_round();
            }
        }
    }

    /// Waits for nodes for as long as another thread might add some, and tells whether it got any.
    fn take_batch(&self, ids: &mut Vec<NodeId>, batch: &mut Nodes, watch: &Watch) -> bool {
        ids.clear();
        batch.clear();
        while !watch.should_stop_after(0) {
            let mut shared = lock(&self.shared);
            ids.extend(std::iter::from_fn(|| shared.tree.take()).take(BATCH));
            for &id in ids.iter() {
                let (node, window) = shared.tree.get(id);
                batch.push(node, window);
                if node.length > shared.longest {
                    shared.longest = node.length;
                    watch.show_partial(node.length as usize, self.sequence.cells(&shared.tree.rows(id)));
                }
            }
            if !ids.is_empty() || shared.busy == 0 {
                shared.busy += usize::from(!ids.is_empty());
                break;
            }
            drop(shared);
            wait_until(|| {
                let shared = lock(&self.shared);
                shared.tree.has_open() || shared.busy == 0
            });
        }
        !ids.is_empty()
    }

    /// Lists a node's children, and notes any whole ships on the way to them.
    fn extend(
        &self,
        extender: &mut Extender<impl Lookahead>,
        id: NodeId,
        node: Node,
        window: &[Row],
        children: &mut Nodes,
    ) -> ControlFlow<Break> {
        let (sequence, size, start) = (&self.sequence, window.len(), node.length as usize);
        let flags_of = |rows: &[Row]| {
            let flags = (size..rows.len()).map(|last| sequence.flags(&rows[..=last], start + last - size));
            if node.flags == sequence.all_flags() { node.flags } else { flags.fold(node.flags, |a, b| a | b) }
        };
        let mut visits = 0;
        extender.explore(window, start, |partial| {
            let added = partial.rows.len() - size;
            let row = partial.rows[size + added - 1];
            let is_bad_start = node.parent.is_none() && added == 1 && !sequence.can_be_first(row);
            if is_bad_start || row != 0 && start + added > self.most_rows {
                return Visit::Leave;
            }
            if row != 0 && partial.can_end() {
                let ended = [&partial.rows[..], &vec![0; size]].concat();
                if flags_of(&ended) == sequence.all_flags() {
                    let mut shared = lock(&self.shared);
                    let rows = [&shared.tree.rows(id), &ended[size..]].concat();
                    shared.found.push(sequence.cells(&rows));
                }
            }
            let window = &partial.rows[added..];
            visits += 1;
            if added < size && visits < MOST_VISITS && !is_distinguished(window) {
                return Visit::Extend;
            }
            let flags = flags_of(&partial.rows);
            // After a gap comes a separate ship, which is of use only if the two together have a longer period.
            if window.iter().any(|&row| row != 0) || flags != 0 && flags != sequence.all_flags() {
                let kind = sequence.kind_of_index(start + added) as u8;
                children.push(Node { parent: Some(id), length: (start + added) as u32, kind, flags }, window);
            }
            Visit::Leave
        })
    }

    /// Drops the open nodes that can't be extended far, looking further until half of the tree's room is free.
    fn prune<L: Lookahead>(&mut self, lookahead: fn(&Sequence) -> L, watch: &Watch) -> Result<(), GaveUp> {
        loop {
            let mut shared = lock(&self.shared);
            let tree = &mut shared.tree;
            let waiting = Mutex::new(std::iter::from_fn(|| tree.take()).collect::<Vec<_>>());
            let kept = Mutex::new(Vec::new());
            let round = watch.for_round();
            on_threads(watch.threads, || {
                let mut extender =
                    Extender::new(&self.sequence, &self.slots, lookahead(&self.sequence), &round);
                let take = || lock(&waiting).pop();
                while let Some(id) = take() {
                    let (node, window) = tree.get(id);
                    let flow = extender.explore(window, node.length as usize, |partial| {
                        if partial.rows.len() < window.len() + self.probe {
                            Visit::Extend
                        } else {
                            Visit::Finish
                        }
                    });
                    if flow.is_break() {
                        lock(&kept).push(id);
                    }
                    if flow == ControlFlow::Break(Break::Interrupted) {
                        return;
                    }
                }
            });
            let is_finished = lock(&waiting).is_empty();
            tree.keep_only(&[&lock(&kept)[..], &lock(&waiting)[..]].concat());
            if !is_finished || tree.bytes() <= tree_room(watch) / 2 {
                return Ok(());
            }
            watch.check()?;
            if self.probe + self.sequence.period > DEEPEST_PROBE {
                return Err(GaveUp::OutOfMemory);
            }
            self.probe += self.sequence.period;
        }
    }
}

impl Method for RowSearch {
    /// It can't count cells, so it may give a ship that has too many.
    fn next(&mut self, _: Option<u32>, watch: &Watch) -> Next {
        if self.sequence.bits <= chain::MOST_BITS {
            self.next_with(Chain::new, watch)
        } else {
            self.next_with(|_| Triangle::new(), watch)
        }
    }
}

fn tree_room(watch: &Watch) -> usize {
    (watch.memory as u64).min(MOST_TREE_BYTES) as usize
}

/// Whether a partial ship becomes a node. Few need to, and since the choice rests on the last rows alone, two ways to
/// the same rows choose alike. The empty window is always chosen.
fn is_distinguished(window: &[Row]) -> bool {
    let last = window.iter().rev().take(4).fold(0u64, |bits, &row| bits << 16 | u64::from(row));
    ((!last).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56).is_multiple_of(NODE_RARITY)
        || last == 0 && window.iter().all(|&row| row == 0)
}

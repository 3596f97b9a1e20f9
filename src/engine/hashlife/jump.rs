//! One thread's recursion: which nodes it computes, in which batches, and what it leaves to other threads.
//!
//! A node whose result is needed and isn't cached is *claimed*: it is marked, so that it is queued only once, and
//! joins a batch of the level below. Each thread runs a recursion of its own, and waits for the results of nodes that
//! others have claimed.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use super::leaf::Leaf;
use super::nodes::{Buffers, GcRoots, Nodes};
use super::records::{Branch, FIRST_CLAIM, StepTag, UNKNOWN};
use super::store::Needs;
use super::table::{EMPTY, IDS_PER_RESERVATION, NodeId};
use super::team::{Halt, Offer, Rank, Team};
use crate::engine::Run;

/// The most nodes in a batch. More would fit worse in the processor's caches.
const LARGEST_BATCH: usize = 768;
/// The tasks that are taken through a stage at once. All that they touch should fit in the nearest cache.
const TASKS_PER_CHUNK: usize = 32;
/// The threads' batches have at most one node for this many bytes of the memory limit, since all that a batch is
/// working on must survive garbage collection.
pub(super) const BYTES_PER_TASK: usize = 16 << 10;
/// The most that a stage adds to a table for each task.
const MOST_NEEDED: usize = 10;
/// A batch of this many nodes is worth sharing at any level.
const ALWAYS_SHARED: usize = 128;
/// A batch with fewer nodes than this mostly waits for memory, and its halves would each wait as long. If the average
/// batch is so small, only far larger pieces of work are worth sharing.
const NARROW_BATCH: u64 = 8;
/// The least work that is worth sharing, in lowest branches: usually, and when batches are narrow.
const LEAST_SHARED_WORK: usize = 1 << 6;
const LEAST_SHARED_NARROW_WORK: usize = 1 << 16;

/// The kind of node that the recursion works on. It has one id and `N` *layers*, which are branches that cover the
/// same square. Plain HashLife has one layer and StreamLife has two.
pub(super) trait NodeKind<L: Leaf, const N: usize>: Sync {
    type Record: Sync;
    fn records(nodes: &Nodes<L>) -> &[Self::Record];

    fn layers(id: NodeId, record: &Self::Record) -> [NodeId; N];
    fn result(record: &Self::Record) -> [NodeId; N];
    fn set_result(record: &Self::Record, result: [NodeId; N], step_tag: StepTag);
    fn step_tag(record: &Self::Record) -> &AtomicU8;

    /// Replaces the current nodes, which are all the first layers and then all the second, with the nodes of this
    /// kind that they make.
    fn stack(nodes: &Nodes<L>, buffers: &mut Buffers<L>);

    /// Computes the results that need no recursion, and returns the nodes that are left.
    fn take_shortcuts<'a>(
        &self,
        jump: &mut Jump<L>,
        ids: &'a mut [NodeId],
        level: u8,
    ) -> Result<&'a mut [NodeId], Halt>;

    /// The list of roots that holds nodes of this kind.
    fn gc_roots(keep: &mut GcRoots) -> &mut Vec<NodeId>;
}

/// One thread's part in a jump of 2^`exponent` generations.
pub(super) struct Jump<'a, L: Leaf> {
    pub(super) nodes: &'a Nodes<L>,
    pub(super) buffers: &'a mut Buffers<L>,
    /// The most nodes in a batch.
    pub(super) batch: usize,
    team: &'a Team,
    run: Run<'a>,
    exponent: u8,
    /// The most that the other threads may add to a table before they next check for room.
    margin: usize,
    /// The most room that any stage has asked for. A new try goes through those stages again, and must get as far as this
    /// one did. Otherwise garbage collection would keep only the start of the work in progress.
    most_needed: Needs,
    /// Vectors to reuse, since allocating would take longer than the work of a small batch.
    spare: Vec<Vec<NodeId>>,
    spare_tasks: Vec<Vec<Task>>,
}

/// A node whose result is being computed, with the nine smaller nodes of stage 1 and the four of stage 2.
#[derive(Clone, Copy, Default)]
pub(super) struct Task {
    pub(super) id: NodeId,
    pub(super) nine: [NodeId; 9],
    pub(super) four: [NodeId; 4],
}

impl<'a, L: Leaf> Jump<'a, L> {
    pub(super) fn new(
        nodes: &'a Nodes<L>,
        buffers: &'a mut Buffers<L>,
        team: &'a Team,
        (threads, max_memory): (usize, usize),
        exponent: u8,
        run: Run<'a>,
    ) -> Self {
        let batch = (max_memory / BYTES_PER_TASK / threads).clamp(1, LARGEST_BATCH);
        let margin = (threads - 1) * (MOST_NEEDED * batch + IDS_PER_RESERVATION);
        Self {
            nodes,
            buffers,
            batch,
            team,
            run,
            exponent,
            margin,
            most_needed: Needs::default(),
            spare: Vec::new(),
            spare_tasks: Vec::new(),
        }
    }

    /// The tag that results of this level need. Their step is the whole jump, or a quarter of their side in
    /// generations if that is less.
    pub(super) fn step_tag(&self, level: u8) -> StepTag {
        self.exponent.min(level - 2) + 1
    }

    /// The result of the node that has these layers.
    pub(super) fn result<S: NodeKind<L, N>, const N: usize>(
        &mut self,
        kind: &S,
        layers: [NodeId; N],
        level: u8,
    ) -> Result<[NodeId; N], Halt> {
        let step_tag = self.step_tag(level);
        let mut id = EMPTY;
        self.for_each_chunk(
            &mut [layers],
            Needs { pairs: N - 1, ..Needs::default() },
            |nodes, buffers, _| {
                buffers.current.extend(layers);
                claim::<S, L, N>(nodes, buffers, step_tag);
                id = buffers.current[0];
            },
        )?;
        self.resolve(kind, level)?;
        Ok(S::result(&S::records(self.nodes)[id as usize]))
    }

    /// Computes what other threads offer, until the team halts.
    pub(super) fn help<S: NodeKind<L, N>, const N: usize>(&mut self, kind: &S) {
        // The team has the cause of the halt.
        let _ = self.help_until(kind, Rank::HIGHEST, || false);
    }

    fn help_until<S: NodeKind<L, N>, const N: usize>(
        &mut self,
        kind: &S,
        highest: Rank,
        is_done: impl Fn() -> bool,
    ) -> Result<(), Halt> {
        while let Some(Offer { rank, ids }) = self.team.next_offer(highest, &is_done)? {
            match rank.layers {
                1 => self.compute_all(&Single, ids, rank.level)?,
                _ => self.compute_all(kind, ids, rank.level)?,
            }
        }
        Ok(())
    }

    /// Returns when all the nodes that have just been claimed, or found to be claimed, have their results.
    pub(super) fn resolve<S: NodeKind<L, N>, const N: usize>(
        &mut self,
        kind: &S,
        level: u8,
    ) -> Result<(), Halt> {
        if self.buffers.claimed.is_empty() && self.buffers.awaited.is_empty() {
            return Ok(());
        }
        let claimed = std::mem::replace(&mut self.buffers.claimed, self.spare.pop().unwrap_or_default());
        let awaited = std::mem::replace(&mut self.buffers.awaited, self.spare.pop().unwrap_or_default());
        self.compute_and_await(kind, claimed, awaited, level)
    }

    fn compute_all<S: NodeKind<L, N>, const N: usize>(
        &mut self,
        kind: &S,
        ids: Vec<NodeId>,
        level: u8,
    ) -> Result<(), Halt> {
        let awaited = self.spare.pop().unwrap_or_default();
        self.compute_and_await(kind, ids, awaited, level)
    }

    fn compute_and_await<S: NodeKind<L, N>, const N: usize>(
        &mut self,
        kind: &S,
        mut claimed: Vec<NodeId>,
        mut awaited: Vec<NodeId>,
        level: u8,
    ) -> Result<(), Halt> {
        let (records, step_tag, rank) =
            (S::records(self.nodes), self.step_tag(level), Rank { layers: N as u8, level });
        let tag_of = |id: NodeId| S::step_tag(&records[id as usize]);
        let mut tasks = self.spare_tasks.pop().unwrap_or_default();
        let outcome =
            self.compute_in_batches(kind, &mut claimed, &mut awaited, &mut tasks, rank).and_then(|()| {
                for &id in &awaited {
                    let is_done = || tag_of(id).load(Acquire) == step_tag;
                    if !is_done() {
                        self.help_until(kind, rank, is_done)?;
                    }
                }
                Ok(())
            });
        if outcome.is_err() {
            // Release the claims that got no result, and protect the work in progress from garbage collection.
            for &id in claimed.iter().chain(&awaited) {
                let _ =
                    tag_of(id).fetch_update(Relaxed, Relaxed, |tag| (tag >= FIRST_CLAIM).then_some(UNKNOWN));
            }
            let parts = tasks.iter().flat_map(|task| task.nine.into_iter().chain(task.four));
            S::gc_roots(&mut self.buffers.unfinished).extend(parts.chain(claimed).filter(|&id| id != EMPTY));
            return outcome;
        }
        for mut ids in [claimed, awaited] {
            ids.clear();
            // Offers bring more vectors than a recursion can use.
            if self.spare.len() < 4 * usize::from(u8::MAX) {
                self.spare.push(ids);
            }
        }
        tasks.clear();
        self.spare_tasks.push(tasks);
        Ok(())
    }

    /// Computes the claimed nodes, except for those that it offers to idle threads. Those are added to `awaited`.
    fn compute_in_batches<S: NodeKind<L, N>, const N: usize>(
        &mut self,
        kind: &S,
        mut claimed: &mut [NodeId],
        awaited: &mut Vec<NodeId>,
        tasks: &mut Vec<Task>,
        rank: Rank,
    ) -> Result<(), Halt> {
        while !claimed.is_empty() {
            if self.team.wants(rank) && self.is_worth_sharing(claimed.len(), rank.level - L::LOWEST_BRANCH) {
                let (own, offered) = claimed.split_at_mut(claimed.len().div_ceil(2));
                awaited.extend_from_slice(offered);
                self.team.offer(Offer { rank, ids: offered.to_vec() });
                claimed = own;
            }
            // As few batches as will do, of about equal size.
            let size = if claimed.len() <= self.batch {
                claimed.len()
            } else {
                claimed.len().div_ceil(claimed.len().div_ceil(self.batch))
            };
            let (batch, rest) = claimed.split_at_mut(size);
            claimed = rest;
            self.start_batch(size)?;
            tasks.clear();
            let open = kind.take_shortcuts(self, batch, rank.level)?;
            tasks.extend(open.iter().map(|&id| Task { id, ..Task::default() }));
            if !tasks.is_empty() {
                self.compute(kind, tasks, rank.level)?;
            }
        }
        Ok(())
    }

    /// Whether to give half of this many nodes to another thread. `height` is their level above the lowest branches.
    fn is_worth_sharing(&self, count: usize, height: u8) -> bool {
        // The work below a node about doubles with each level.
        let work = count.saturating_mul(1 << height.min(16));
        let (results, batches) = self.buffers.counts;
        let least =
            if results >= NARROW_BATCH * batches { LEAST_SHARED_WORK } else { LEAST_SHARED_NARROW_WORK };
        count >= ALWAYS_SHARED || count >= 2 && work >= least
    }

    /// Counts a batch of this many nodes, and fails if the jump must halt.
    #[inline]
    pub(super) fn start_batch(&mut self, size: usize) -> Result<(), Halt> {
        let (results, batches) = &mut self.buffers.counts;
        *results += size as u64;
        *batches += 1;
        if self.run.is_interrupted(8 * size) {
            return Err(self.team.halt(Halt::Interrupted));
        }
        self.team.check()
    }

    /// Calls `work` with a chunk of the tasks at a time, if the tables have room for what `each` needs.
    #[inline(always)]
    pub(super) fn for_each_chunk<T>(
        &mut self,
        tasks: &mut [T],
        each: Needs,
        mut work: impl FnMut(&Nodes<L>, &mut Buffers<L>, &mut [T]),
    ) -> Result<(), Halt> {
        let in_all = |each: usize| if each == 0 { 0 } else { each * tasks.len() + self.margin };
        let needs =
            Needs { branches: in_all(each.branches), leaves: in_all(each.leaves), pairs: in_all(each.pairs) };
        self.most_needed = self.most_needed.max(needs);
        let Nodes { branches, leaves, pairs, .. } = self.nodes;
        if !(branches.has_room(needs.branches)
            && leaves.has_room(needs.leaves)
            && pairs.has_room(needs.pairs))
        {
            return Err(self.team.halt(Halt::Full(self.most_needed)));
        }
        for chunk in tasks.chunks_mut(TASKS_PER_CHUNK) {
            self.buffers.current.clear();
            work(self.nodes, self.buffers, chunk);
        }
        Ok(())
    }
}

/// Claims those of the current nodes that have no result for this step.
#[inline(always)]
pub(super) fn claim<S: NodeKind<L, N>, L: Leaf, const N: usize>(
    nodes: &Nodes<L>,
    buffers: &mut Buffers<L>,
    step_tag: StepTag,
) {
    S::stack(nodes, buffers);
    let records = S::records(nodes);
    buffers.claim(step_tag, |id| S::step_tag(&records[id as usize]));
}

/// Plain HashLife's kind of node: one branch.
pub(super) struct Single;

impl<L: Leaf> NodeKind<L, 1> for Single {
    type Record = Branch;

    #[inline(always)]
    fn records(nodes: &Nodes<L>) -> &[Branch] {
        nodes.branches.items()
    }

    #[inline(always)]
    fn layers(id: NodeId, _: &Branch) -> [NodeId; 1] {
        [id]
    }

    #[inline(always)]
    fn result(record: &Branch) -> [NodeId; 1] {
        [record.result()]
    }

    #[inline(always)]
    fn set_result(record: &Branch, [result]: [NodeId; 1], step_tag: StepTag) {
        record.set_result(result, step_tag);
    }

    #[inline(always)]
    fn step_tag(record: &Branch) -> &AtomicU8 {
        &record.step_tag
    }

    #[inline(always)]
    fn stack(_: &Nodes<L>, _: &mut Buffers<L>) {}

    /// A branch whose children are leaves gets its result by applying the rule to its cells.
    #[inline(always)]
    fn take_shortcuts<'a>(
        &self,
        jump: &mut Jump<L>,
        ids: &'a mut [NodeId],
        level: u8,
    ) -> Result<&'a mut [NodeId], Halt> {
        if level > L::LOWEST_BRANCH {
            return Ok(ids);
        }
        let step_tag = jump.step_tag(level);
        jump.for_each_chunk(ids, Needs { leaves: 1, ..Needs::default() }, |nodes, buffers, ids| {
            buffers.current.extend_from_slice(ids);
            nodes.step_lowest(buffers, 1 << (step_tag - 1));
            ids.iter()
                .zip(&buffers.current)
                .for_each(|(&id, &leaf)| nodes.branches[id].set_result(leaf, step_tag));
        })?;
        Ok(&mut [])
    }

    fn gc_roots(keep: &mut GcRoots) -> &mut Vec<NodeId> {
        &mut keep.branches
    }
}

//! Bill Gosper's HashLife, which never computes the future of the same square twice.
//!
//! The universe is a quadtree. A *node* of *level* n is a square of side 2^n. The smallest nodes are *leaves*, which
//! hold cells. Every larger node is a *branch*, which holds the ids of its four quarters. Nodes are kept in hash
//! tables, so equal squares are one node.
//!
//! Nothing travels faster than one cell a generation. So a node of level n alone decides what its central square, of
//! half the side, will be for the next 2^(n−2) generations. That later central square is the node's *result*, and is
//! cached in the node. A pattern that repeats in space or time needs few new results, and so can advance billions of
//! generations in one step.
//!
//! A step of 2^k generations is called a *jump*, and goes like this:
//!
//! 1. Pad the root with empty space, until its result must hold all that can grow ([`root`]).
//! 2. Compute the root's result from the results of smaller nodes, recursively ([`jump`], [`stages`]). A branch whose children
//!    are leaves gets its result by applying the rule to its cells ([`leaf`]).
//! 3. Trim the empty space from that result, and make it the new root.
//!
//! Taken one node at a time, the recursion would spend nearly all its time waiting for memory. So it takes a *batch* of
//! nodes of one level through each stage together, and their waits overlap.
//!
//! Nodes of one level don't depend on each other. So a thread that is idle takes half of another's batch, and runs the
//! recursion below those nodes by itself ([`team`]). All threads use the same tables, and so share every result.
//!
//! When a table fills, the recursion unwinds, the table grows or [`garbage`] is collected, and the jump starts again.
//! It finds its earlier results in the cache, so little is lost, and the recursion need know nothing of either.
//! Cancelling unwinds in the same way, and leaves the root as it was.
//!
//! StreamLife is a [`variant`] that uses the same nodes and recursion; see [`streams`].

mod garbage;
mod jump;
mod launch;
mod leaf;
mod memory;
mod nodes;
mod records;
mod root;
mod stages;
mod store;
mod streams;
mod table;
mod team;
mod transfer;
mod variant;

use fearless_simd::Level;
use jump::BYTES_PER_TASK;
use leaf::{ByteLeafKernel, Leaf};
use root::Root;
use rustc_hash::FxHashMap;
use store::{Needs, NodeStore};
use table::{EMPTY, Full};
use team::Halt;
use transfer::{Exports, import};
pub(super) use variant::SeparateStreams;
use variant::{ManyState, TwoState, Variant};

use super::kernel::bits::Kernel;
use super::kernel::bytes::ByteKernel;
use super::{Run, Stepper, Stop};
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point};
use crate::model::rule::{Law, Rule};

/// A run that needn't pause soon starts with a jump of 2 to this power. For a large pattern, shorter jumps would take
/// nearly as long.
pub(super) const FIRST_JUMP_EXPONENT: u8 = 8;
/// With fewer branches than this, waking other threads would cost more than they could save.
const WORTH_SHARING: usize = 10_000;

/// How a jump ended, if nothing stopped the run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum JumpEnd {
    Finished,
    /// The run's deadline came first. The generation is unchanged, but the results so far are cached.
    OutOfTime,
}

/// HashLife for any rule. The trait hides whether its leaves hold bits or bytes.
pub(super) trait AnyHashLife: Stepper {
    /// Replaces the cells with others under the same rule, and keeps the cache.
    fn load(&mut self, moment: &Moment, max_memory: usize) -> Result<(), Stop>;

    /// The generations in the next jump towards the run's target.
    fn next_jump(&self, run: &Run) -> u128;

    /// Tries to make one jump towards the run's target.
    fn jump(&mut self, run: &mut Run) -> Result<JumpEnd, Stop>;

    /// Makes the next jump no longer than `generations`.
    fn limit_next_jump(&mut self, generations: u128);

    /// The setting with which it was made.
    fn separate_streams(&self) -> SeparateStreams;

    #[cfg(test)]
    fn keeps_streams_apart(&self) -> bool;

    fn memory(&self) -> usize;
}

pub(super) fn can_run(rule: &Rule) -> bool {
    rule.topology().is_plane() && !rule.alternates() && !matches!(rule.law(), Law::Range(_))
}

/// An engine with no cells yet.
pub(super) fn new(rule: &Rule, streams: SeparateStreams, simd: Level) -> Box<dyn AnyHashLife> {
    match rule.law() {
        Law::TwoState(base) => {
            Box::new(HashLife::new(TwoState::new(streams), Kernel::new(base.tables()[0]), simd))
        }
        law => Box::new(HashLife::new(
            ManyState(streams),
            ByteLeafKernel::new(ByteKernel::new(law).expect("HashLife can run the rule")),
            simd,
        )),
    }
}

struct HashLife<V: Variant> {
    variant: V,
    store: NodeStore<V::Leaf>,
    exports: Exports,
    root: Root,
    generation: u128,
    /// The next jump is of at most 2 to this power. It rises by one after each such jump. Doubling costs little more
    /// than one long jump, and leaves a recent generation to show if the run is stopped.
    max_exponent: Option<u8>,
}

impl<V: Variant> AnyHashLife for HashLife<V> {
    fn load(&mut self, moment: &Moment, max_memory: usize) -> Result<(), Stop> {
        let (node, square) = moment.pattern.root();
        self.variant.before_load();
        self.limit_to(max_memory);
        let id = match import(&mut self.store, node, square.level, &mut FxHashMap::default()) {
            Ok(id) => id,
            Err(Full) => {
                // Make room by dropping the old cells, and try once more.
                self.root = Root::EMPTY;
                self.store.take_unfinished();
                self.collect_garbage(Needs::default(), max_memory)?;
                import(&mut self.store, node, square.level, &mut FxHashMap::default())
                    .map_err(|_| Stop::OutOfMemory)?
            }
        };
        self.root = Root { layers: [id, EMPTY], level: square.level };
        self.generation = moment.generation;
        Ok(())
    }

    fn next_jump(&self, run: &Run) -> u128 {
        1 << (run.target - self.generation).trailing_zeros().min(self.max_exponent(run).into())
    }

    fn jump(&mut self, run: &mut Run) -> Result<JumpEnd, Stop> {
        let is_large = self.store.nodes.branches.len() >= WORTH_SHARING;
        let pool = if is_large && run.threads.are_many() { run.threads.pool() } else { None };
        let Some(pool) = pool else { return self.longest_jump(run) };
        // Each thread's unfinished work must fit in memory.
        let most_threads = (run.max_memory / (4 * BYTES_PER_TASK)).clamp(1, records::CLAIMS);
        self.store.threads = pool.current_num_threads().min(most_threads);
        let outcome = pool.install(|| self.longest_jump(run));
        self.store.threads = 1;
        outcome
    }

    fn limit_next_jump(&mut self, generations: u128) {
        self.max_exponent =
            self.max_exponent.map(|max_exponent| max_exponent.min(generations.max(1).ilog2() as u8));
    }

    fn separate_streams(&self) -> SeparateStreams {
        self.variant.separate_streams()
    }

    #[cfg(test)]
    fn keeps_streams_apart(&self) -> bool {
        self.root.layers[1] != EMPTY
    }

    fn memory(&self) -> usize {
        self.store.memory() + self.variant.memory() + self.exports.memory()
    }
}

impl<V: Variant> HashLife<V> {
    fn new(variant: V, kernel: <V::Leaf as Leaf>::Kernel, simd: Level) -> Self {
        let store = NodeStore::new(kernel, simd);
        Self {
            variant,
            store,
            exports: Exports::default(),
            root: Root::EMPTY,
            generation: 0,
            max_exponent: None,
        }
    }

    fn max_exponent(&self, run: &Run) -> u8 {
        self.max_exponent.unwrap_or(if run.must_pause_soon() { 0 } else { FIRST_JUMP_EXPONENT })
    }

    fn limit_to(&mut self, max_memory: usize) {
        self.store.max_memory = max_memory.saturating_sub(self.exports.memory());
    }

    /// Makes the longest jump that is allowed, or a shorter one if that fails.
    fn longest_jump(&mut self, run: &mut Run) -> Result<JumpEnd, Stop> {
        loop {
            let generations = self.next_jump(run);
            let exponent = generations.ilog2() as u8;
            match self.try_jump(exponent, run) {
                Ok(Some(root)) => {
                    self.root = root;
                    self.max_exponent = Some(self.max_exponent(run).max(exponent + 1).min(127));
                    self.generation += generations;
                    return Ok(JumpEnd::Finished);
                }
                Ok(None) => return Ok(JumpEnd::OutOfTime),
                // A shorter jump needs less memory, and may stop short of the edge.
                Err(Stop::OutOfMemory | Stop::OutOfReach) if exponent > 0 => {
                    self.max_exponent = Some(exponent - 1)
                }
                Err(stop) => return Err(stop),
            }
        }
    }

    /// The root after 2^`exponent` generations, or `None` if the run's deadline comes first. Collects garbage as
    /// often as it must.
    fn try_jump(&mut self, exponent: u8, run: &mut Run) -> Result<Option<Root>, Stop> {
        loop {
            self.limit_to(run.max_memory);
            let outcome =
                self.root.with_room(exponent, &mut self.store).map_err(Halt::from).and_then(|root| {
                    let layers = self.variant.result(&mut self.store, root, exponent, run)?;
                    Ok(Root { layers, level: root.level - 1 }.trimmed(&mut self.store)?)
                });
            let (results, batches) = self.store.take_counts();
            log::debug!(target: "hashlife", "{results} results in {batches} batches");
            match outcome {
                // Only a root of level 64 or more can have cells beyond the end of the coordinates.
                Ok(root) if root.level < 64 || root.level == 64 && self.export(root).is_some() => {
                    return Ok(Some(root));
                }
                Ok(_) => return Err(Stop::OutOfReach),
                Err(Halt::Interrupted) => {
                    run.check_cancelled()?;
                    return Ok(None);
                }
                Err(Halt::Full(needs)) => self.collect_garbage(needs, run.max_memory)?,
            }
        }
    }

    /// Fails if it frees too little to go on with: less than an eighth of the memory, or less than the jump `needs` to
    /// get back to where it was and a little further.
    fn collect_garbage(&mut self, needs: Needs, max_memory: usize) -> Result<(), Stop> {
        self.exports = Exports::default();
        self.variant.before_collection();
        self.root.layers = garbage::collect(&mut self.store, self.root.layers, max_memory / 2);
        self.limit_to(max_memory);
        let (nodes, further) = (&self.store.nodes, |count: usize| 1 + count / 16);
        let needs = Needs {
            branches: needs.branches + further(nodes.branches.len()),
            leaves: needs.leaves + further(nodes.leaves.len()),
            pairs: needs.pairs + further(nodes.pairs.len()),
        };
        let has_room = self.store.make_room(needs).is_ok();
        if has_room && self.store.memory() <= max_memory / 8 * 7 { Ok(()) } else { Err(Stop::OutOfMemory) }
    }

    fn export(&mut self, root: Root) -> Option<Pattern> {
        let node = self.exports.export(&self.store.nodes, root.layers, root.level);
        Pattern::from_root(node, root.level, Point::default())
    }
}

impl<V: Variant> Stepper for HashLife<V> {
    fn advance(&mut self, run: &mut Run) -> Result<(), Stop> {
        while self.generation < run.target {
            if run.should_pause(self.generation, usize::MAX)? {
                break;
            }
            if self.jump(run)? == JumpEnd::OutOfTime {
                break;
            }
        }
        Ok(())
    }

    fn generation(&self) -> u128 {
        self.generation
    }

    fn snapshot(&mut self) -> Pattern {
        self.export(self.root).expect("every root has been checked")
    }

    fn into_pattern(mut self: Box<Self>) -> Pattern {
        self.store.nodes.branches.drop_index();
        self.store.nodes.leaves.drop_index();
        self.snapshot()
    }
}

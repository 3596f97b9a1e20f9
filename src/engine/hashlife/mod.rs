//! Bill Gosper's HashLife: never work out the same square's future twice.
//!
//! The universe is a quadtree in which equal squares are one node. Nothing travels faster than a cell
//! a generation, so a square of side 2^n decides its own middle for the next 2^(n−2) generations, and
//! that future is stored in the node. A pattern that repeats itself in space or time is then mostly
//! looked up, and can jump by billions of generations.
//!
//! When memory fills, the recursion unwinds, garbage is collected, and the jump starts again. It finds
//! its earlier answers waiting, so little is lost, and the recursion itself need know nothing of
//! collection. Cancelling works in the same way, and never touches the root.

mod jump;
mod leaf;
mod memory;
mod store;
mod table;

use fearless_simd::Level;
use jump::{Halt, Jump};
use leaf::{BitLeaf, ByteLeaf, Leaf};
use rustc_hash::FxHashMap;
use store::{EMPTY, Store};
use table::Id;

use super::kernel::bits::Kernel;
use super::kernel::bytes::ByteKernel;
use super::{Moment, Run, Stepper, Stop};
use crate::pattern::{Pattern, Point};
use crate::rule::{Law, Rule};

/// The level of a pattern's smallest root.
const LOWEST_ROOT: u8 = crate::pattern::node::LEAF_LEVEL + 1;

/// HashLife, whatever its leaves.
pub(super) trait Jumper: Stepper {
    /// Changes to other cells under the same rule, keeping all that has been learnt.
    fn load(&mut self, moment: &Moment, max_memory: usize) -> Result<(), Stop>;

    /// The generations in the next jump towards `target`.
    fn next_jump(&self, target: u128) -> u128;

    /// Makes one jump towards the run's target, and tells whether it did so in the time allowed.
    fn jump(&mut self, run: &mut Run) -> Result<bool, Stop>;
}

pub(super) fn can_run(rule: &Rule) -> bool {
    rule.topology().is_plane() && !rule.alternates() && !matches!(rule.law(), Law::Range(_))
}

pub(super) fn new(moment: &Moment, simd: Level, max_memory: usize) -> Result<Box<dyn Jumper>, Stop> {
    let mut engine: Box<dyn Jumper> = match moment.rule.law() {
        Law::TwoState(base) => Box::new(HashLife::<BitLeaf>::new(Kernel::new(base.tables()[0]), simd)),
        law => Box::new(HashLife::<ByteLeaf>::new(
            ByteKernel::new(law).expect("HashLife can run the rule"),
            simd,
        )),
    };
    engine.load(moment, max_memory).map(|()| engine)
}

struct HashLife<L: Leaf> {
    store: Store<L>,
    kernel: L::Kernel,
    simd: Level,
    root: Root,
    generation: u128,
    /// The logarithm of the longest jump to try next. Starting small and doubling costs little more than
    /// one leap, and leaves a recent generation to show for a run that is stopped.
    pace: u8,
}

/// A square centred on the origin.
#[derive(Clone, Copy)]
struct Root {
    id: Id,
    level: u8,
}

impl<L: Leaf> Jumper for HashLife<L> {
    fn load(&mut self, moment: &Moment, max_memory: usize) -> Result<(), Stop> {
        let (node, square) = moment.pattern.root();
        let import =
            |store: &mut Store<L>| store.import(node, square.level, max_memory, &mut FxHashMap::default());
        let id = import(&mut self.store).or_else(|| {
            self.store = Store::new();
            import(&mut self.store)
        });
        self.root = Root { id: id.ok_or(Stop::OutOfMemory)?, level: square.level };
        self.generation = moment.generation;
        Ok(())
    }

    fn next_jump(&self, target: u128) -> u128 {
        1 << (target - self.generation).trailing_zeros().min(self.pace.into())
    }

    fn jump(&mut self, run: &mut Run) -> Result<bool, Stop> {
        loop {
            let generations = self.next_jump(run.target);
            let exponent = generations.ilog2() as u8;
            match self.try_jump(exponent, run) {
                Ok(Some(root)) => {
                    (self.root, self.pace) = (root, self.pace.max(exponent + 1).min(127));
                    self.generation += generations;
                    return Ok(true);
                }
                Ok(None) => return Ok(false),
                // A shorter jump needs less memory, and may stop short of the edge.
                Err(Stop::OutOfMemory | Stop::OutOfReach) if exponent > 0 => self.pace = exponent - 1,
                Err(stop) => return Err(stop),
            }
        }
    }
}

impl<L: Leaf> HashLife<L> {
    fn new(kernel: L::Kernel, simd: Level) -> Self {
        Self {
            store: Store::new(),
            kernel,
            simd,
            root: Root { id: EMPTY, level: LOWEST_ROOT },
            generation: 0,
            pace: 0,
        }
    }

    fn try_jump(&mut self, exponent: u8, run: &mut Run) -> Result<Option<Root>, Stop> {
        loop {
            let mut keep = Vec::new();
            if self.store.has_room(run.max_memory) {
                // The future is only the root's middle, and the pattern may grow at the speed of light.
                let mut root = self.padded(self.root);
                while root.level < exponent + 2 {
                    root = self.padded(root);
                }
                let root = self.padded(root);
                let Self { store, kernel, simd, .. } = self;
                let mut jump = Jump {
                    store,
                    kernel,
                    scratch: Default::default(),
                    simd: *simd,
                    exponent,
                    run,
                    unfinished: Vec::new(),
                };
                match jump.future(root.id, root.level) {
                    Ok(id) => return self.within_reach(Root { id, level: root.level - 1 }).map(Some),
                    Err(Halt::Interrupted) => return run.check_cancelled().map(|()| None),
                    Err(Halt::Full) => keep = jump.unfinished,
                }
            }
            keep.push(self.root.id);
            self.store.collect_garbage(&mut keep, run.max_memory / 2);
            self.root.id = keep[keep.len() - 1];
            if self.store.memory() > run.max_memory / 8 * 7 || !self.store.has_room(run.max_memory) {
                return Err(Stop::OutOfMemory);
            }
        }
    }

    fn padded(&mut self, root: Root) -> Root {
        let children = self.store.children(root.id);
        let families = std::array::from_fn(|at| {
            std::array::from_fn(|inner| if inner == 3 - at { children[at] } else { EMPTY })
        });
        let children = self.store.join_all(families, root.level);
        Root { id: self.store.join(children, root.level + 1), level: root.level + 1 }
    }

    /// The root without its empty rim, provided that all its cells have coordinates.
    fn within_reach(&mut self, mut root: Root) -> Result<Root, Stop> {
        while root.level > LOWEST_ROOT {
            let families = self.store.children(root.id).map(|child| self.store.children(child));
            if (0..4).any(|at| (0..4).any(|inner| inner != 3 - at && families[at][inner] != EMPTY)) {
                break;
            }
            let level = root.level - 1;
            root = Root { id: self.store.join(std::array::from_fn(|at| families[at][3 - at]), level), level };
        }
        let fits = root.level < 64 || root.level == 64 && self.export(root).is_some();
        if fits { Ok(root) } else { Err(Stop::OutOfReach) }
    }

    fn export(&self, root: Root) -> Option<Pattern> {
        Pattern::from_root(
            self.store.export(root.id, &mut FxHashMap::default()),
            root.level,
            Point::default(),
        )
    }
}

impl<L: Leaf> Stepper for HashLife<L> {
    fn advance(&mut self, run: &mut Run) -> Result<(), Stop> {
        while self.generation < run.target
            && !run.should_pause(self.generation, usize::MAX)?
            && self.jump(run)?
        {}
        Ok(())
    }

    fn generation(&self) -> u128 {
        self.generation
    }

    fn snapshot(&mut self) -> Pattern {
        self.export(self.root).expect("every root has been checked")
    }

    fn into_pattern(mut self: Box<Self>) -> Pattern {
        self.store.branches.drop_index();
        self.store.leaves.drop_index();
        self.snapshot()
    }
}

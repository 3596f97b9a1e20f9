//! The choice between plain HashLife and StreamLife, which use the same tables of nodes.

use super::jump::Single;
use super::launch;
use super::leaf::{BitLeaf, ByteLeaf, Leaf};
use super::root::Root;
use super::store::NodeStore;
use super::streams::{LaneCache, Paired, opposed_share};
use super::table::{EMPTY, NodeId};
use super::team::Halt;
use crate::engine::Run;

/// A *survey* samples the newest branches to see whether StreamLife would be faster. There is one each time this many
/// branches have been made, and a whole one takes about as long as making 20,000.
const BETWEEN_SURVEYS: usize = 200_000;
/// The share of the work that StreamLife must save, since it takes about three times as long over the rest.
const LEAST_SAVING: f64 = 2.0 / 3.0;

/// When to keep opposed streams of ships in separate layers, which is what makes HashLife StreamLife.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum SeparateStreams {
    Never,
    Always,
    /// From the first survey that finds most of the work to be such streams. `auto` uses this.
    WhenFaster,
}

/// What differs between rules of two states and of more: the leaves, and whether StreamLife is possible.
pub(super) trait Variant: Send + Sync + 'static {
    type Leaf: Leaf;

    /// The two layers of the root's result, in a jump of 2^`exponent` generations.
    fn result(
        &mut self,
        store: &mut NodeStore<Self::Leaf>,
        root: Root,
        exponent: u8,
        run: &Run,
    ) -> Result<[NodeId; 2], Halt>;

    /// The setting with which it was made.
    fn separate_streams(&self) -> SeparateStreams;

    /// Called before the root is replaced with other cells, all in the first layer.
    fn before_load(&mut self) {}

    /// Called before garbage collection changes the ids of the nodes.
    fn before_collection(&mut self) {}

    fn memory(&self) -> usize {
        0
    }
}

/// For rules of more than two states. It is always plain HashLife, since StreamLife doesn't know their ships.
pub(super) struct ManyState(pub(super) SeparateStreams);

impl Variant for ManyState {
    type Leaf = ByteLeaf;

    fn result(
        &mut self,
        store: &mut NodeStore<ByteLeaf>,
        root: Root,
        exponent: u8,
        run: &Run,
    ) -> Result<[NodeId; 2], Halt> {
        plain_result(store, root, exponent, run)
    }

    fn separate_streams(&self) -> SeparateStreams {
        self.0
    }
}

/// For rules of two states.
pub(super) struct TwoState {
    streams: SeparateStreams,
    /// Present once streams are being kept apart.
    lanes: Option<LaneCache>,
    /// How many branches there were at the last survey.
    surveyed: usize,
}

impl TwoState {
    pub(super) fn new(streams: SeparateStreams) -> Self {
        Self { streams, lanes: (streams == SeparateStreams::Always).then(LaneCache::default), surveyed: 0 }
    }
}

impl Variant for TwoState {
    type Leaf = BitLeaf;

    fn result(
        &mut self,
        store: &mut NodeStore<BitLeaf>,
        root: Root,
        exponent: u8,
        run: &Run,
    ) -> Result<[NodeId; 2], Halt> {
        let nodes = &store.nodes;
        let (first, count) = (self.surveyed, nodes.branches.len());
        if self.streams == SeparateStreams::WhenFaster
            && self.lanes.is_none()
            && count >= first + BETWEEN_SURVEYS
        {
            self.surveyed = count;
            if opposed_share(nodes, first) >= LEAST_SAVING {
                self.lanes = Some(LaneCache::default());
            }
        }
        match &self.lanes {
            Some(lanes) => launch::result(store, &Paired(lanes), (root.layers, root.level), exponent, run),
            None => plain_result(store, root, exponent, run),
        }
    }

    fn separate_streams(&self) -> SeparateStreams {
        self.streams
    }

    fn before_load(&mut self) {
        if self.streams != SeparateStreams::Always {
            self.lanes = None;
        }
    }

    fn before_collection(&mut self) {
        self.surveyed = 0;
        if let Some(lanes) = &mut self.lanes {
            *lanes = LaneCache::default();
        }
    }

    fn memory(&self) -> usize {
        self.lanes.as_ref().map_or(0, LaneCache::memory)
    }
}

fn plain_result<L: Leaf>(
    store: &mut NodeStore<L>,
    root: Root,
    exponent: u8,
    run: &Run,
) -> Result<[NodeId; 2], Halt> {
    launch::result(store, &Single, ([root.layers[0]], root.level), exponent, run)
        .map(|[result]| [result, EMPTY])
}

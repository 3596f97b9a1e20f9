//! The choice between plain HashLife and StreamLife, which share their squares.

use super::jump::{Halt, Jump, Single};
use super::leaf::{BitLeaf, ByteLeaf, Leaf};
use super::root::Root;
use super::streams::{LaneBook, Paired, opposed_share};
use super::table::{EMPTY, Id};

/// The branches to be made between one survey and the next. A survey takes about as long as making 20,000.
const BETWEEN_SURVEYS: usize = 200_000;
/// The share of the work that StreamLife must save, since it takes about three times as long over the rest.
const LEAST_SAVING: f64 = 2.0 / 3.0;

/// When opposed streams of ships are kept apart.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Streams {
    Never,
    Always,
    WhenItPays,
}

pub(super) trait Method: Send + 'static {
    type Leaf: Leaf;

    /// The layers of the root's middle, after the jump.
    fn future(&mut self, jump: &mut Jump<Self::Leaf>, root: Root) -> Result<[Id; 2], Halt>;

    /// What was asked for.
    fn streams(&self) -> Streams;

    /// The root is about to be one of other cells, in one layer.
    fn reconsider(&mut self) {}

    /// The squares are about to be renumbered.
    fn forget(&mut self) {}

    fn memory(&self) -> usize {
        0
    }
}

/// For rules of many states, whose ships StreamLife doesn't know.
pub(super) struct Plain(pub(super) Streams);

impl Method for Plain {
    type Leaf = ByteLeaf;

    fn future(&mut self, jump: &mut Jump<ByteLeaf>, root: Root) -> Result<[Id; 2], Halt> {
        plain_future(jump, root)
    }

    fn streams(&self) -> Streams {
        self.0
    }
}

pub(super) struct TwoState {
    streams: Streams,
    /// Present once streams are being kept apart.
    lanes: Option<LaneBook>,
    /// How many branches there were at the last survey.
    surveyed: usize,
}

impl TwoState {
    pub(super) fn new(streams: Streams) -> Self {
        Self { streams, lanes: (streams == Streams::Always).then(LaneBook::default), surveyed: 0 }
    }
}

impl Method for TwoState {
    type Leaf = BitLeaf;

    fn future(&mut self, jump: &mut Jump<BitLeaf>, root: Root) -> Result<[Id; 2], Halt> {
        let squares = &jump.store.squares;
        let (first, count) = (self.surveyed, squares.branches.len());
        if self.streams == Streams::WhenItPays && self.lanes.is_none() && count >= first + BETWEEN_SURVEYS {
            self.surveyed = count;
            self.lanes = (opposed_share(squares, first) >= LEAST_SAVING).then(LaneBook::default);
        }
        match &mut self.lanes {
            Some(lanes) => jump.future(&mut Paired(lanes), root.layers, root.level),
            None => plain_future(jump, root),
        }
    }

    fn streams(&self) -> Streams {
        self.streams
    }

    fn reconsider(&mut self) {
        self.lanes.take_if(|_| self.streams != Streams::Always);
    }

    fn forget(&mut self) {
        self.surveyed = 0;
        self.lanes.iter_mut().for_each(|lanes| *lanes = LaneBook::default());
    }

    fn memory(&self) -> usize {
        self.lanes.as_ref().map_or(0, LaneBook::memory)
    }
}

fn plain_future<L: Leaf>(jump: &mut Jump<L>, root: Root) -> Result<[Id; 2], Halt> {
    jump.future(&mut Single, [root.layers[0]], root.level).map(|[future]| [future, EMPTY])
}

//! The lanes that a node's cells lie in. A *lane* is a line along which a cell moves as it drifts.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::drift::VELOCITIES;
use crate::engine::hashlife::leaf::{BitLeaf, Leaf};
use crate::engine::hashlife::nodes::Nodes;
use crate::engine::hashlife::table::{EMPTY, NodeId};
use crate::model::pattern::node::{Rows, set_bits};
use crate::support::platform::lock;

/// Above this level the numbers of lanes would overflow.
pub(super) const HIGHEST_LEVEL: u8 = 60;
/// The lanes that share a bit in [`Lanes::bands`].
const BAND: i64 = 4;

/// A set of lanes, summarised in two ways: by its range, and by a bitmap. Each can prove two sets to be apart in
/// cases where the other cannot.
#[derive(Clone, Copy)]
struct Lanes {
    first: i64,
    last: i64,
    /// A bit for each *band* of four lanes that is used, modulo 128 bands.
    bands: u128,
}

impl Lanes {
    const NONE: Self = Self { first: i64::MAX, last: i64::MIN, bands: 0 };

    fn one(lane: i64) -> Self {
        Self { first: lane, last: lane, bands: 1u128.rotate_left(lane.div_euclid(BAND) as u32) }
    }

    /// `by` must be a whole number of bands.
    fn moved(self, by: i64) -> Self {
        Self {
            first: self.first + by,
            last: self.last + by,
            bands: self.bands.rotate_left((by / BAND) as u32),
        }
    }

    fn with(self, other: Self) -> Self {
        Self {
            first: self.first.min(other.first),
            last: self.last.max(other.last),
            bands: self.bands | other.bands,
        }
    }

    /// Whether every lane of one set is more than `gap` from every lane of the other. `gap` must be a whole number of
    /// bands.
    fn is_apart_from(self, other: Self, gap: i64) -> bool {
        let near = |bands: i64| self.bands.rotate_left(bands as u32) & other.bands != 0;
        self.last + gap < other.first
            || other.last + gap < self.first
            || !(-gap / BAND..=gap / BAND).any(near)
    }
}

/// The lanes that have been computed, by node and velocity. It is in parts, so that threads seldom want the same lock.
#[derive(Default)]
pub(in crate::engine::hashlife) struct LaneCache([Mutex<FxHashMap<(NodeId, u8), Lanes>>; 32]);

impl LaneCache {
    /// Whether two nodes that drift in opposite directions can never affect each other. During its four generations
    /// each can reach three cells sideways, and cells that are over two apart have no neighbour in common.
    pub(super) fn are_apart(
        &self,
        nodes: &Nodes<BitLeaf>,
        layers: [NodeId; 2],
        level: u8,
        velocity: u8,
    ) -> bool {
        let [under, over] = layers.map(|id| self.lanes(nodes, id, level, velocity));
        let (x, y) = VELOCITIES[usize::from(velocity)];
        under.is_apart_from(over, (3 + 3 + 2) * i64::from(x.signum().abs() + y.signum().abs()))
    }

    fn lanes(&self, nodes: &Nodes<BitLeaf>, id: NodeId, level: u8, velocity: u8) -> Lanes {
        let part = &self.0[id as usize % self.0.len()];
        if let Some(&lanes) = lock(part).get(&(id, velocity)) {
            return lanes;
        }
        let way = VELOCITIES[usize::from(velocity)];
        let lane =
            |x: usize, y: usize| x as i64 * i64::from(way.1.signum()) - y as i64 * i64::from(way.0.signum());
        let mut lanes = Lanes::NONE;
        if level == BitLeaf::LOWEST_BRANCH {
            let mut cells = Rows::default();
            nodes.paste(id, level, &mut cells, 0, 0);
            for (y, row) in cells.into_iter().enumerate() {
                set_bits(row).for_each(|x| lanes = lanes.with(Lanes::one(lane(x, y))));
            }
        } else {
            for (at, child) in nodes.children(id).into_iter().enumerate().filter(|&(_, child)| child != EMPTY)
            {
                let offset = lane(at % 2, at / 2) << (level - 1);
                lanes = lanes.with(self.lanes(nodes, child, level - 1, velocity).moved(offset));
            }
        }
        lock(part).insert((id, velocity), lanes);
        lanes
    }

    pub(in crate::engine::hashlife) fn memory(&self) -> usize {
        self.0.iter().map(|part| lock(part).capacity()).sum::<usize>() * size_of::<((NodeId, u8), Lanes)>()
    }
}

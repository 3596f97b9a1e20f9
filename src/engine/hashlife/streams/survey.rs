//! Estimating whether StreamLife would be faster, from a sample of the branches that HashLife has made lately.

use std::sync::atomic::Ordering::Relaxed;

use super::drift::Drift;
use crate::engine::hashlife::leaf::{BitLeaf, Leaf};
use crate::engine::hashlife::nodes::Nodes;
use crate::engine::hashlife::records::UNKNOWN;
use crate::engine::hashlife::table::{EMPTY, NodeId};
use crate::engine::kernel::bits::Scratch;

const SAMPLES: usize = 400;
/// Most patterns have no streams at all, so a survey ends if under a quarter of this many first samples have any.
const FIRST_SAMPLES: usize = 40;
/// The most descendants of each sampled branch that are looked at.
const BRANCHES_PER_SAMPLE: usize = 400;

/// Of the branches from id `first` on that have results, the share that hold nothing but two opposed streams.
/// StreamLife would not have had to compute those.
pub(in crate::engine::hashlife) fn opposed_share(nodes: &Nodes<BitLeaf>, first: usize) -> f64 {
    let mut random = fastrand::Rng::with_seed(0);
    let scratch = &mut Scratch::default();
    let ids =
        std::iter::repeat_with(|| random.usize(first..nodes.branches.len()) as NodeId).take(8 * SAMPLES);
    let worked_on = ids.filter(|&id| nodes.branches[id].step_tag.load(Relaxed) != UNKNOWN).take(SAMPLES);
    let mut verdicts = worked_on.map(|id| usize::from(is_opposed(nodes, id, scratch)));
    let among_first: usize = verdicts.by_ref().take(FIRST_SAMPLES).sum();
    if 4 * among_first < FIRST_SAMPLES {
        return among_first as f64 / FIRST_SAMPLES as f64;
    }
    (among_first + verdicts.sum::<usize>()) as f64 / SAMPLES as f64
}

/// A column and a row of leaves, counted from the corner of a sample.
type Place = [i128; 2];

fn is_opposed(nodes: &Nodes<BitLeaf>, sample: NodeId, scratch: &mut Scratch) -> bool {
    let mut waiting = vec![(sample, [0, 0])];
    let mut seen = Drift::NONE;
    for _ in 0..BRANCHES_PER_SAMPLE {
        let Some((id, [x, y])) = waiting.pop() else { break };
        let level = nodes.branches[id].level();
        if level > BitLeaf::LOWEST_BRANCH {
            let places = four_places([x, y], 1 << (level - 1 - BitLeaf::LEVEL));
            waiting.extend(nodes.children(id).into_iter().zip(places).filter(|&(id, _)| id != EMPTY));
            continue;
        }
        // The test ignores the rim, so a ship there seems to have several velocities, and its whole lane may lie
        // along rims. Looking again one leaf to the side settles which it has.
        let drift = Drift::of_lowest(nodes, id, scratch);
        let beside = [[x, y - 1], [x, y + 1], [x - 1, y], [x + 1, y]].into_iter().filter_map(|corner| {
            let [nw, ne, sw, se] = four_places(corner, 1).map(|place| leaf_at(nodes, sample, place));
            Some(Drift::of_leaves(nodes, [nw?, ne?, sw?, se?], scratch))
        });
        match std::iter::once(drift).chain(beside).find(|drift| drift.0.count_ones() <= 1) {
            Some(Drift::NONE) => return false,
            Some(Drift(way)) => seen.0 |= way,
            None => {}
        }
    }
    seen.forward().is_power_of_two() && seen.forward() == seen.backward()
}

fn four_places([x, y]: Place, apart: i128) -> [Place; 4] {
    [[x, y], [x + apart, y], [x, y + apart], [x + apart, y + apart]]
}

/// `None` outside the sample.
fn leaf_at(nodes: &Nodes<BitLeaf>, sample: NodeId, [x, y]: Place) -> Option<NodeId> {
    let depth = nodes.branches[sample].level() - BitLeaf::LEVEL;
    let child = |id, bit: u8| nodes.children(id)[((y >> bit & 1) * 2 + (x >> bit & 1)) as usize];
    ((x | y) >> depth == 0).then(|| (0..depth).rev().fold(sample, child))
}

//! Finding out whether StreamLife would pay, from a sample of what HashLife has lately been working on.

use std::sync::atomic::Ordering::Relaxed;

use super::drift::Drift;
use crate::engine::hashlife::leaf::{BitLeaf, Leaf};
use crate::engine::hashlife::records::UNKNOWN;
use crate::engine::hashlife::squares::Squares;
use crate::engine::hashlife::table::{EMPTY, Id};
use crate::engine::kernel::bits::Scratch;

const SAMPLES: usize = 400;
/// The branches that are looked at in each sample.
const GLANCE: usize = 400;

/// Of the futures that were found for branches numbered from `first`, the share that are of nothing but opposed
/// streams. StreamLife would have been spared those.
pub(in crate::engine::hashlife) fn opposed_share(squares: &Squares<BitLeaf>, first: usize) -> f64 {
    let (mut random, scratch) = (fastrand::Rng::with_seed(0), &mut Scratch::default());
    let ids = std::iter::repeat_with(|| random.usize(first..squares.branches.len()) as Id).take(8 * SAMPLES);
    let worked_on = ids.filter(|&id| squares.branches[id].stamp.load(Relaxed) != UNKNOWN).take(SAMPLES);
    worked_on.filter(|&id| is_opposed(squares, id, scratch)).count() as f64 / SAMPLES as f64
}

/// A column and a row of leaves, counted from the corner of a sample.
type Place = [i128; 2];

fn is_opposed(squares: &Squares<BitLeaf>, sample: Id, scratch: &mut Scratch) -> bool {
    let (mut waiting, mut seen) = (vec![(sample, [0, 0])], Drift::NONE);
    for _ in 0..GLANCE {
        let Some((id, [x, y])) = waiting.pop() else { break };
        let level = squares.branches[id].level();
        if level > BitLeaf::LOWEST_BRANCH {
            let places = four_places([x, y], 1 << (level - 1 - BitLeaf::LEVEL));
            waiting.extend(squares.children(id).into_iter().zip(places).filter(|&(id, _)| id != EMPTY));
            continue;
        }
        // A ship at the rim fits several ways, and its whole lane may run along rims. A leaf to one side, it is clear.
        let drift = Drift::of_lowest(squares, id, scratch);
        let beside = [[x, y - 1], [x, y + 1], [x - 1, y], [x + 1, y]].into_iter().filter_map(|corner| {
            let [nw, ne, sw, se] = four_places(corner, 1).map(|place| leaf_at(squares, sample, place));
            Some(Drift::of_leaves(squares, [nw?, ne?, sw?, se?], scratch))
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
fn leaf_at(squares: &Squares<BitLeaf>, sample: Id, [x, y]: Place) -> Option<Id> {
    let depth = squares.branches[sample].level() - BitLeaf::LEVEL;
    let child = |id, bit: u8| squares.children(id)[((y >> bit & 1) * 2 + (x >> bit & 1)) as usize];
    ((x | y) >> depth == 0).then(|| (0..depth).rev().fold(sample, child))
}

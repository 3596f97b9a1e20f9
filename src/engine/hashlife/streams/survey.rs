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

fn is_opposed(squares: &Squares<BitLeaf>, id: Id, scratch: &mut Scratch) -> bool {
    let (mut waiting, mut seen) = (vec![id], Drift::NONE);
    for _ in 0..GLANCE {
        let Some(id) = waiting.pop() else { break };
        if squares.branches[id].level() > BitLeaf::LOWEST_BRANCH {
            waiting.extend(squares.children(id).into_iter().filter(|&child| child != EMPTY));
            continue;
        }
        match Drift::of_lowest(squares, id, scratch) {
            Drift::NONE => return false,
            // Only a scrap of a ship at the rim fits several ways.
            Drift(way) if way.is_power_of_two() => seen.0 |= way,
            _ => {}
        }
    }
    seen.forward().is_power_of_two() && seen.forward() == seen.backward()
}

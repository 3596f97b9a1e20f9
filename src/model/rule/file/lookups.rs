//! A rule's tree as two flat tables, so that a cell costs two lookups and not one for each neighbour.
//!
//! The first table stands for the upper half of the tree's levels, and the second for the lower half. An index into
//! either is the states that its levels look at, as the digits of one number.

use rustc_hash::FxHashMap;

use super::tree::RuleTree;
use crate::model::pattern::node::set_bits;

/// The second table is at most this long, so that building it is quick and what is used of it stays in the caches.
const MOST_BYTES: usize = 1 << 20;

pub(crate) struct TwoLookups {
    /// Where in `lower` the next states start.
    upper: Vec<u32>,
    lower: Vec<u8>,
    upper_levels: usize,
    states: u16,
}

impl TwoLookups {
    /// `None` if the tables would be too large.
    pub(crate) fn of(tree: &RuleTree) -> Option<Self> {
        let (levels, states) = (tree.order().count(), tree.states);
        let upper_levels = levels.div_ceil(2);
        // An index must fit in 16 bits.
        u16::try_from(u64::from(states).pow(upper_levels as u32) - 1).ok()?;
        let (mut upper, mut lower, mut starts) = (Vec::new(), Vec::new(), FxHashMap::default());
        for node in descend(tree, tree.root, upper_levels) {
            upper.push(*starts.entry(node).or_insert_with(|| {
                let start = lower.len() as u32;
                lower.extend(descend(tree, node, levels - upper_levels).into_iter().map(|state| state as u8));
                start
            }));
            if lower.len() > MOST_BYTES {
                return None;
            }
        }
        Some(Self { upper, lower, upper_levels, states })
    }

    /// How many of the tree's levels make the first index. The rest make the second.
    pub(crate) fn upper_levels(&self) -> usize {
        self.upper_levels
    }

    /// The base in which the indices are written.
    pub(crate) fn states(&self) -> u16 {
        self.states
    }

    /// Sets the `next` state of each of 64 cells that has a bit in `lanes`, given its two indices.
    #[inline(always)]
    pub(crate) fn look_up(&self, lanes: u64, upper: &[u16; 64], lower: &[u16; 64], next: &mut [u8]) {
        let (starts, states) = (&self.upper[..], &self.lower[..]);
        for lane in set_bits(lanes).map(|lane| lane % 64) {
            next[lane] = states[starts[usize::from(upper[lane])] as usize + usize::from(lower[lane])];
        }
    }
}

/// Where every way down from `node` is after this many levels, in order.
fn descend(tree: &RuleTree, node: u32, levels: usize) -> Vec<u32> {
    let mut nodes = vec![node];
    for _ in 0..levels {
        let mut below = Vec::with_capacity(nodes.len() * usize::from(tree.states));
        for node in nodes {
            below.extend_from_slice(&tree.branches[node as usize..][..tree.states.into()]);
        }
        nodes = below;
    }
    nodes
}

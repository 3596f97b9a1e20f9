//! HashLife's smallest nodes, which hold cells: bits for rules of two states, and bytes for more.

mod bits;
mod bytes;
mod lookups;

pub(super) use bits::BitLeaf;
pub(super) use bytes::{ByteLeaf, ByteLeafKernel};
use fearless_simd::Level;

use super::table::{Item, Key};
use crate::model::pattern::node::Node;

pub(super) trait Leaf: Key + Sync + 'static {
    /// A leaf has a side of 2 to this power.
    const LEVEL: u8;
    /// The level of the branches whose children are leaves.
    const LOWEST_BRANCH: u8 = Self::LEVEL + 1;
    type Stored: Item<Key = Self>;
    type Kernel: Send + Sync;
    type Scratch: Default + Send + Sync;
    /// The 32 × 32 cells of a pattern's leaf, in the form that is easiest to cut into leaves and to put together.
    type Block: Default;

    fn unpack(node: &Node) -> Self::Block;
    fn pack(block: &Self::Block) -> Node;
    /// The leaf with its corner in this column and row of a block.
    fn cut(block: &Self::Block, x: usize, y: usize) -> Self;
    /// Copies this leaf to an empty part of a block.
    fn paste(&self, block: &mut Self::Block, x: usize, y: usize);

    /// The central square of four leaves after `generations`, which is at most half a leaf's side.
    fn result(
        simd: Level,
        quarters: [&Self::Stored; 4],
        kernel: &Self::Kernel,
        generations: u8,
        scratch: &mut Self::Scratch,
    ) -> Self;
}

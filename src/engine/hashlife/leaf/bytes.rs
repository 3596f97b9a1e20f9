//! Leaves with a byte for each cell.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

use super::Leaf;
use super::lookups::{Cells, LookupKernel, MARGIN, WIDTH};
use crate::engine::hashlife::records::StoredLeaf;
use crate::engine::hashlife::table::{Item, Key, mix};
use crate::engine::kernel::bytes::{ByteKernel, LANES};
use crate::model::pattern::node::{Bytes, Node};

const SIDE: usize = WIDTH / 2;

#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(16))]
pub(in crate::engine) struct ByteLeaf([[u8; SIDE]; SIDE]);

pub(in crate::engine) struct ByteLeafKernel {
    general: ByteKernel,
    /// A faster way, which most rule files allow.
    lookups: Option<LookupKernel>,
}

impl ByteLeafKernel {
    pub(in crate::engine) fn new(general: ByteKernel) -> Self {
        Self { lookups: LookupKernel::new(&general), general }
    }
}

/// Two copies of four leaves' cells, and what changed between them.
#[repr(align(64))]
pub(in crate::engine) struct Scratch([Cells; 4]);

impl Default for Scratch {
    fn default() -> Self {
        Self([[0; _]; _])
    }
}

impl Key for ByteLeaf {
    #[inline]
    fn hash(&self) -> u64 {
        let pairs: [[u64; 2]; SIDE * SIDE / 16] = bytemuck::cast(self.0);
        pairs.iter().fold(0, |hash, pair| mix(pair[0] ^ hash, pair[1].wrapping_add(hash)))
    }

    #[inline]
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Leaf for ByteLeaf {
    const LEVEL: u8 = SIDE.ilog2() as u8;
    type Stored = StoredLeaf<Self, { SIDE * SIDE / 8 }>;
    type Kernel = ByteLeafKernel;
    type Scratch = Scratch;
    type Block = Bytes;

    fn unpack(node: &Node) -> Bytes {
        node.bytes()
    }

    fn pack(bytes: &Bytes) -> Node {
        Node::from_bytes(bytes)
    }

    fn cut(bytes: &Bytes, x: usize, y: usize) -> Self {
        Self(std::array::from_fn(|row| std::array::from_fn(|column| bytes[y + row][x + column])))
    }

    fn paste(&self, bytes: &mut Bytes, x: usize, y: usize) {
        (0..SIDE).for_each(|row| bytes[y + row][x..][..SIDE].copy_from_slice(&self.0[row]));
    }

    #[inline]
    fn result(
        simd: Level,
        quarters: [&Self::Stored; 4],
        kernel: &ByteLeafKernel,
        generations: u8,
        scratch: &mut Scratch,
    ) -> Self {
        let [cells, next, changes, next_changes] = scratch.0.each_mut();
        let (general, generations) = (&kernel.general, generations.into());
        let cells = dispatch!(simd, simd => {
            for (at, quarter) in quarters.into_iter().enumerate() {
                for (y, row) in quarter.key().0.iter().enumerate() {
                    cells[MARGIN + (at / 2 * SIDE + y) * WIDTH + at % 2 * SIDE..][..SIDE].copy_from_slice(row);
                }
            }
            match &kernel.lookups {
                Some(lookups) => &lookups.run(simd, general, [cells, next], generations)[MARGIN..],
                None => run(simd, general, [cells, next, changes, next_changes], generations),
            }
        });
        let mut middle = ByteLeaf::default();
        for (y, row) in middle.0.iter_mut().enumerate() {
            row.copy_from_slice(&cells[(SIDE / 2 + y) * WIDTH + SIDE / 2..][..SIDE]);
        }
        middle
    }
}

/// Runs the cells in the first buffer on, and gives them. Only the central square is right.
#[inline(always)]
fn run<'a, S: Simd>(
    simd: S,
    kernel: &ByteKernel,
    buffers: [&'a mut Cells; 4],
    generations: usize,
) -> &'a [u8] {
    let [mut cells, mut next, mut changes, mut next_changes] = buffers.map(|buffer| &mut buffer[MARGIN..]);
    kernel.mark_unstable(simd, &cells[..WIDTH * WIDTH], changes);
    for generation in 0..generations {
        // Only the cells that the result depends on are worked out, which is a ring fewer each time.
        let rim = SIDE / 2 + 1 + generation - generations;
        let row = (u32::MAX >> (32 - WIDTH)) >> (2 * rim) << (rim - 1);
        let rows = row * (u32::MAX / (u32::MAX >> (32 - WIDTH)));
        let end = (WIDTH - rim) * WIDTH;
        for at in (rim * WIDTH + 1..end).step_by(LANES) {
            let (from, wanted) = (at - WIDTH - 1, rows & u32::MAX >> (at + LANES).saturating_sub(end));
            let states = kernel.next::<S, WIDTH>(simd, &cells[from..], &changes[from..], wanted);
            states.store_slice(&mut next[at..][..LANES]);
            if kernel.goes_cell_by_cell() {
                (states ^ u8x32::from_slice(simd, &cells[at..][..LANES]))
                    .store_slice(&mut next_changes[at..][..LANES]);
            }
        }
        (cells, next, changes, next_changes) = (next, cells, next_changes, changes);
    }
    cells
}

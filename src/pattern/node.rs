//! The quadtree under every [`Pattern`](super::Pattern).
//!
//! A node of level n is a square of side 2^n. Leaves are 32 × 32 bitmaps, and anything larger is
//! four children. Nodes never change once made, so any number of parents and patterns can share
//! one: a few kilobytes can hold 10^13 cells, and an edited copy costs one path from root to leaf.
//!
//! The price is that a walk which visits a node once per *use* may never end. Whatever has to
//! work at any scale remembers its answers by [`Node::identity`].

use std::sync::Arc;

use super::{Point, Rect};

pub(crate) const LEAF_LEVEL: u8 = 5;
pub(crate) const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// A leaf's cells: bit x of row y.
pub(crate) type Rows = [u32; LEAF_SIDE];

#[derive(Clone, Default)]
pub(crate) enum Node {
    /// A square of any level with no live cell.
    #[default]
    Empty,
    Leaf {
        rows: Arc<Rows>,
        population: u16,
        /// The population of each 16 × 16 quarter, up to 255. It fits in what would be padding, and saves
        /// a distant view from reading the rows.
        quarters: [u8; 4],
    },
    Branch(Arc<Branch>),
}

pub(crate) struct Branch {
    /// North-west, north-east, south-west, south-east.
    children: [Node; 4],
    population: u128,
}

static NO_CHILDREN: [Node; 4] = [Node::Empty, Node::Empty, Node::Empty, Node::Empty];

impl Node {
    pub(crate) fn leaf(rows: impl Into<Arc<Rows>>) -> Self {
        let rows = rows.into();
        let (bands, _) = rows.as_chunks::<16>();
        let [north, south] = [0, 1].map(|band| populations_by_byte(&bands[band]).map(u16::from));
        let quarters = [north[0] + north[1], north[2] + north[3], south[0] + south[1], south[2] + south[3]];
        match quarters.iter().sum() {
            0 => Self::Empty,
            population => {
                Self::Leaf { rows, population, quarters: quarters.map(|count| count.min(255) as u8) }
            }
        }
    }

    pub(crate) fn branch(children: [Self; 4]) -> Self {
        match children.iter().map(Self::population).fold(0, u128::saturating_add) {
            0 => Self::Empty,
            population => Self::Branch(Arc::new(Branch { children, population })),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub(crate) fn population(&self) -> u128 {
        match self {
            Self::Empty => 0,
            Self::Leaf { population, .. } => u128::from(*population),
            Self::Branch(branch) => branch.population,
        }
    }

    /// The children of a node above the leaves.
    pub(crate) fn children(&self) -> &[Self; 4] {
        match self {
            Self::Branch(branch) => &branch.children,
            _ => &NO_CHILDREN,
        }
    }

    /// The cells of a node at the leaves' level.
    pub(crate) fn rows(&self) -> &Rows {
        match self {
            Self::Leaf { rows, .. } => rows,
            _ => &[0; LEAF_SIDE],
        }
    }

    /// The same for every use of one node, for as long as that node is kept alive.
    pub(crate) fn identity(&self) -> usize {
        match self {
            Self::Empty => 0,
            Self::Leaf { rows, .. } => Arc::as_ptr(rows).addr(),
            Self::Branch(branch) => Arc::as_ptr(branch).addr(),
        }
    }

    /// Whether a walk could reach this node twice, which makes its answer worth remembering.
    pub(crate) fn is_shared(&self) -> bool {
        match self {
            Self::Empty => false,
            Self::Leaf { rows, .. } => Arc::strong_count(rows) > 1,
            Self::Branch(branch) => Arc::strong_count(branch) > 1,
        }
    }
}

/// Where a node lies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    pub(crate) corner: Point,
    pub(crate) level: u8,
}

impl Square {
    /// The place of a root. Level 64 covers every `i64`.
    pub(crate) fn centred(level: u8) -> Self {
        let edge = -1 << (level - 1);
        Self { corner: Point::new(edge, edge), level }
    }

    pub(crate) fn rect(self) -> Rect {
        let last = u64::MAX >> (64 - self.level);
        let Point { x, y } = self.corner;
        Rect { left: x, top: y, right: x.wrapping_add_unsigned(last), bottom: y.wrapping_add_unsigned(last) }
    }

    pub(crate) fn child(self, quadrant: usize) -> Self {
        let level = self.level - 1;
        let x = self.corner.x.wrapping_add(((quadrant & 1) as i64) << level);
        let y = self.corner.y.wrapping_add(((quadrant >> 1) as i64) << level);
        Self { corner: Point::new(x, y), level }
    }

    pub(crate) fn quadrant_of(self, point: Point) -> usize {
        let middle = self.child(3).corner;
        usize::from(point.x >= middle.x) + 2 * usize::from(point.y >= middle.y)
    }
}

/// The live cells in each eight columns of up to 31 rows, in a form that the compiler can vectorise.
#[inline(always)]
pub(super) fn populations_by_byte(rows: &[u32]) -> [u8; 4] {
    let by_byte = |&row: &u32| {
        let pairs = row - (row >> 1 & 0x5555_5555);
        let nibbles = (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333);
        (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f
    };
    rows.iter().map(by_byte).sum::<u32>().to_le_bytes()
}

/// The positions of the set bits, lowest first.
pub(crate) fn set_bits(mut word: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// A row with the bits `first..=last` set.
pub(crate) fn bit_span(first: i64, last: i64) -> u32 {
    (u32::MAX << first) & (u32::MAX >> (31 - last))
}

//! The quadtree under every [`Pattern`](super::Pattern).
//!
//! A *node* of *level* n is a square of side 2^n. A *leaf* is a bitmap of 32 × 32 cells, and any larger node is a
//! *branch* with four children. Nodes never change once they are made, so any number of branches and patterns can share
//! one. A few kilobytes can therefore hold 10^13 cells, and an edited copy needs only one new path from root to leaf.
//!
//! A leaf that has a state above 1 stores a bitmap for each binary digit of the states, called a *plane*, and another
//! of the cells that aren't empty. A leaf of only 0 and 1 is a single bitmap, so many states cost Life nothing.
//!
//! Sharing has a drawback: a walk that visits a node once for each *use* may never end. So every operation that must
//! work at any size caches its answer for each node, under the key [`Node::identity`].

use std::sync::Arc;

use super::{Point, Rect};
use crate::support::bits::{EACH_BYTE, gather_lowest_bits};
use crate::support::platform::give_way_sometimes;

pub(crate) const LEAF_LEVEL: u8 = 5;
pub(crate) const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// A leaf's cells: bit x of row y.
pub(crate) type Rows = [u32; LEAF_SIDE];

/// A leaf's cells as states, row by row.
pub(crate) type Bytes = [[u8; LEAF_SIDE]; LEAF_SIDE];

/// The small fields fit in what would be padding. They let a zoomed-out view be drawn without following the pointer.
#[derive(Clone, Default)]
pub(crate) enum Node {
    /// A square of any level in which every state is 0.
    #[default]
    Empty,
    Leaf {
        rows: Arc<Rows>,
        population: u16,
        /// The population of each 16 × 16 quarter, up to 255.
        quarters: [u8; 4],
    },
    /// A leaf with a state above 1.
    Layered {
        cells: Arc<Planes>,
        population: u16,
        states: StateSpan,
    },
    Branch(Arc<Branch>, StateSpan),
}

/// The lowest and highest states in a square, other than 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StateSpan {
    pub(crate) lowest: u8,
    pub(crate) highest: u8,
}

/// The cells of a leaf that has a state above 1.
pub(crate) struct Planes {
    occupied: Rows,
    /// Lowest digit first. The last isn't blank.
    planes: Box<[Rows]>,
}

pub(crate) struct Branch {
    /// North-west, north-east, south-west, south-east.
    children: [Node; 4],
    population: u128,
}

const BLANK: Rows = [0; LEAF_SIDE];
static NO_CHILDREN: [Node; 4] = [Node::Empty, Node::Empty, Node::Empty, Node::Empty];

impl Node {
    pub(crate) fn leaf(rows: impl Into<Arc<Rows>>) -> Self {
        give_way_sometimes();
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

    /// A leaf from the first `depth` of its planes. The rest are blank.
    pub(crate) fn from_planes(depth: usize, plane: impl Fn(usize) -> Rows) -> Self {
        if depth <= 1 {
            return Self::leaf(plane(0));
        }
        let mut planes: Vec<Rows> = (0..depth).map(plane).collect();
        while planes.len() > 1 && planes.last() == Some(&BLANK) {
            planes.pop();
        }
        if let [rows] = planes[..] {
            return Self::leaf(rows);
        }
        let occupied: Rows = std::array::from_fn(|y| planes.iter().fold(0, |any, plane| any | plane[y]));
        let extreme = |highest| extreme_state(&planes, 0, occupied, highest);
        Self::Layered {
            population: occupied.iter().map(|row| row.count_ones() as u16).sum(),
            states: StateSpan { lowest: extreme(false), highest: extreme(true) },
            cells: Arc::new(Planes { occupied, planes: planes.into() }),
        }
    }

    pub(crate) fn from_bytes(bytes: &Bytes) -> Self {
        let digits = bytes.as_flattened().iter().fold(0, |digits, state| digits | state);
        Self::from_planes(8 - digits.leading_zeros() as usize, |digit| {
            bytes.map(|row| {
                let eights: [[u8; 8]; 4] = bytemuck::cast(row);
                u32::from_le_bytes(eights.map(|eight| gather_lowest_bits(u64::from_le_bytes(eight) >> digit)))
            })
        })
    }

    pub(crate) fn branch(children: [Self; 4]) -> Self {
        give_way_sometimes();
        let spans = children.each_ref().map(Self::states);
        let states = StateSpan {
            lowest: spans.iter().fold(u8::MAX, |lowest, span| lowest.min(span.lowest)),
            highest: spans.iter().fold(0, |highest, span| highest.max(span.highest)),
        };
        match children.iter().map(Self::population).fold(0, u128::saturating_add) {
            0 => Self::Empty,
            population => Self::Branch(Arc::new(Branch { children, population }), states),
        }
    }

    pub(crate) fn states(&self) -> StateSpan {
        match self {
            Self::Empty => StateSpan { lowest: u8::MAX, highest: 0 },
            Self::Leaf { .. } => StateSpan { lowest: 1, highest: 1 },
            Self::Layered { states, .. } | Self::Branch(_, states) => *states,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub(crate) fn population(&self) -> u128 {
        match self {
            Self::Empty => 0,
            Self::Leaf { population, .. } | Self::Layered { population, .. } => u128::from(*population),
            Self::Branch(branch, _) => branch.population,
        }
    }

    /// The children of a node above the leaves.
    pub(crate) fn children(&self) -> &[Self; 4] {
        match self {
            Self::Branch(branch, _) => &branch.children,
            _ => &NO_CHILDREN,
        }
    }

    /// Which of a leaf's cells aren't empty. Whatever must keep their states uses its planes.
    pub(crate) fn occupied(&self) -> &Rows {
        match self {
            Self::Leaf { rows, .. } => rows,
            Self::Layered { cells, .. } => &cells.occupied,
            _ => &BLANK,
        }
    }

    /// A leaf's planes, up to the last that isn't blank.
    pub(crate) fn planes(&self) -> &[Rows] {
        match self {
            Self::Leaf { rows, .. } => std::slice::from_ref(rows),
            Self::Layered { cells, .. } => &cells.planes,
            _ => &[],
        }
    }

    pub(crate) fn plane(&self, digit: usize) -> &Rows {
        self.planes().get(digit).unwrap_or(&BLANK)
    }

    /// This leaf with the same done to each plane.
    pub(crate) fn map_planes(&self, change: impl Fn(&Rows) -> Rows) -> Self {
        Self::from_planes(self.planes().len(), |digit| change(self.plane(digit)))
    }

    /// The state in column `x` and row `y` of a leaf.
    pub(crate) fn state(&self, x: usize, y: usize) -> u8 {
        self.planes().iter().rev().fold(0, |state, plane| state << 1 | (plane[y] >> x & 1) as u8)
    }

    pub(crate) fn bytes(&self) -> Bytes {
        let spread = |bits: u8| {
            let own_bits = (u64::from(bits) * EACH_BYTE) & 0x8040_2010_0804_0201;
            (own_bits + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE
        };
        std::array::from_fn(|y| {
            let eight = |at: usize| {
                let digits = self.planes().iter().rev().map(|plane| spread((plane[y] >> (8 * at)) as u8));
                digits.fold(0, |states, digit| states << 1 | digit).to_le_bytes()
            };
            bytemuck::cast([0, 1, 2, 3].map(eight))
        })
    }

    /// The node's address. It is the same for every use of one node, and unique while that node is kept alive.
    pub(crate) fn identity(&self) -> usize {
        match self {
            Self::Empty => 0,
            Self::Leaf { rows, .. } => Arc::as_ptr(rows).addr(),
            Self::Layered { cells, .. } => Arc::as_ptr(cells).addr(),
            Self::Branch(branch, _) => Arc::as_ptr(branch).addr(),
        }
    }

    /// Whether a walk could reach this node twice, which makes its answer worth remembering.
    pub(crate) fn is_shared(&self) -> bool {
        match self {
            Self::Empty => false,
            Self::Leaf { rows, .. } => Arc::strong_count(rows) > 1,
            Self::Layered { cells, .. } => Arc::strong_count(cells) > 1,
            Self::Branch(branch, _) => Arc::strong_count(branch) > 1,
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

/// The lowest or highest state among some cells of a leaf, given for the rows from `top` down.
pub(super) fn extreme_state<const N: usize>(
    planes: &[Rows],
    top: usize,
    mut cells: [u32; N],
    highest: bool,
) -> u8 {
    planes.iter().rev().fold(0, |state, plane| {
        let better: [u32; N] =
            std::array::from_fn(|y| cells[y] & if highest { plane[top + y] } else { !plane[top + y] });
        let is_found = better != [0; N];
        if is_found {
            cells = better;
        }
        state << 1 | u8::from(is_found == highest)
    })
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
#[inline(always)]
pub(crate) fn set_bits(word: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut word = word.into();
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The positions of the set bits, lowest first, as coordinates.
#[inline(always)]
pub(crate) fn bits_of(word: impl Into<u64>) -> impl Iterator<Item = i64> {
    set_bits(word).map(|bit| bit as i64)
}

/// A row with the bits `first..=last` set.
pub(crate) fn bit_span(first: i64, last: i64) -> u32 {
    (u32::MAX << first) & (u32::MAX >> (31 - last))
}

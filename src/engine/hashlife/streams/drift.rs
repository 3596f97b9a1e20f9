//! Which ways a square drifts: whether four generations only move its cells, as they do a stream of ships.

use std::sync::atomic::Ordering::Relaxed;

use crate::engine::hashlife::jump::{Halt, Jump};
use crate::engine::hashlife::leaf::{BitLeaf, Leaf};
use crate::engine::hashlife::squares::{self, Squares};
use crate::engine::hashlife::table::{EMPTY, Id};
use crate::engine::kernel::bits::Scratch;
use crate::pattern::node::Rows;

/// How far gliders and the light, middle and heavy ships go in four generations. Each may also go backward.
pub(super) const COURSES: [(i32, i32); 4] = [(1, 1), (-1, 1), (2, 0), (0, 2)];

/// The columns of a lowest branch that it decides for four generations.
const SURE_COLUMNS: u32 = 0x0fff_fff0;

/// For each of [`COURSES`] a bit, forward in the low four and backward in the high.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Drift(pub(super) u8);

impl Drift {
    pub(super) const NONE: Self = Self(0);
    /// That of empty space.
    pub(super) const ANY: Self = Self(u8::MAX);

    pub(super) fn forward(self) -> u8 {
        self.0 & 0xf
    }

    pub(super) fn backward(self) -> u8 {
        self.0 >> 4
    }

    fn known(squares: &Squares<BitLeaf>, id: Id) -> Option<Self> {
        let note = squares.branches[id].drift.load(Relaxed);
        if id == EMPTY { Some(Self::ANY) } else { (note != 0).then_some(Self(note as u8)) }
    }

    fn note(self, squares: &Squares<BitLeaf>, id: Id) -> Self {
        squares.branches[id].drift.store(0x100 | u16::from(self.0), Relaxed);
        self
    }

    /// A square drifts if its nine overlapping parts do. Each is sure of all but a rim of four cells, and so is the whole.
    #[inline]
    pub(super) fn of(jump: &mut Jump<BitLeaf>, id: Id, level: u8) -> Result<Self, Halt> {
        Self::known(&jump.store.squares, id).map_or_else(|| Self::work_out(jump, id, level), Ok)
    }

    fn work_out(jump: &mut Jump<BitLeaf>, id: Id, level: u8) -> Result<Self, Halt> {
        if level == BitLeaf::LOWEST_BRANCH {
            let (squares, desk) = jump.store.at_desk();
            return Ok(Self::of_lowest(squares, id, &mut desk.scratch));
        }
        if jump.run.is_interrupted(8) {
            return Err(Halt::Interrupted);
        }
        let children = jump.store.squares.children(id);
        let mut drift = Self::ANY.shared_with(jump, &children, level - 1)?;
        if drift != Self::NONE {
            let mut straddlers = [EMPTY; 5];
            for (id, family) in
                straddlers.iter_mut().zip(squares::straddlers(jump.store.squares.branches.items(), children))
            {
                *id = jump.store.join(family, level - 1)?;
            }
            drift = drift.shared_with(jump, &straddlers, level - 1)?;
        }
        Ok(drift.note(&jump.store.squares, id))
    }

    fn shared_with(mut self, jump: &mut Jump<BitLeaf>, ids: &[Id], level: u8) -> Result<Self, Halt> {
        // What is known may already rule it out.
        ids.iter().filter_map(|&id| Self::known(&jump.store.squares, id)).for_each(|known| self.0 &= known.0);
        for &id in ids {
            if self != Self::NONE {
                self.0 &= Self::of(jump, id, level).inspect_err(|_| jump.unfinished.branches.extend(ids))?.0;
            }
        }
        Ok(self)
    }

    pub(super) fn of_lowest(squares: &Squares<BitLeaf>, id: Id, scratch: &mut Scratch) -> Self {
        Self::known(squares, id).unwrap_or_else(|| {
            let mut cells = Rows::default();
            squares.paste(id, BitLeaf::LOWEST_BRANCH, &mut cells, 0, 0);
            let later = BitLeaf::advance_sheet(squares.simd, &cells, &squares.kernel, 4, scratch);
            let ways = COURSES.into_iter().chain(COURSES.map(|(x, y)| (-x, -y)));
            let bits = ways.map(|way| u8::from(strays(&cells, &later, way) == Rows::default()));
            Self(bits.rev().fold(0, |drift, bit| drift << 1 | bit)).note(squares, id)
        })
    }
}

/// Where a square, four generations `later`, is sure to differ from its `cells` moved by `(x, y)`.
pub(super) fn strays(cells: &Rows, later: &Rows, (x, y): (i32, i32)) -> Rows {
    let mut strays = Rows::default();
    for row in 4..28 {
        strays[row] = (cells[(row as i32 - y) as usize].rotate_left(x as u32) ^ later[row]) & SURE_COLUMNS;
    }
    strays
}

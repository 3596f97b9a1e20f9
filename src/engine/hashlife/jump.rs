//! The recursion: the future of a square's middle, from the futures of smaller squares.

use fearless_simd::Level;

use super::leaf::Leaf;
use super::store::{EMPTY, Store};
use super::table::Id;
use crate::engine::Run;

/// Why a jump was broken off. What it had worked out is remembered, so trying again carries on from there.
pub(super) enum Halt {
    /// Cancelled, or out of time.
    Interrupted,
    Full,
}

/// One jump of 2^`exponent` generations.
pub(super) struct Jump<'a, 'run, L: Leaf> {
    pub(super) store: &'a mut Store<L>,
    pub(super) kernel: &'a L::Kernel,
    pub(super) scratch: L::Scratch,
    pub(super) simd: Level,
    pub(super) exponent: u8,
    pub(super) run: &'a mut Run<'run>,
    /// After a halt, the squares that were being worked on. Collecting garbage must spare them.
    pub(super) unfinished: Vec<Id>,
}

impl<L: Leaf> Jump<'_, '_, L> {
    /// The middle of a square, after the jump or after a quarter of its side in generations, if that is less.
    #[inline]
    pub(super) fn future(&mut self, id: Id, level: u8) -> Result<Id, Halt> {
        let stamp = self.exponent.min(level - 2) + 1;
        let known = &self.store.branches[id];
        if (known.future_stamp == stamp) | (id == EMPTY) {
            return Ok(known.future);
        }
        let future = match level {
            _ if level == Store::<L>::LOWEST => self.step_leaves(known.children, 1 << (stamp - 1)),
            _ => self.work_out(known.children, level)?,
        };
        let branch = &mut self.store.branches[id];
        (branch.future, branch.future_stamp) = (future, stamp);
        Ok(future)
    }

    fn work_out(&mut self, children: [Id; 4], level: u8) -> Result<Id, Halt> {
        if !self.store.has_room(self.run.max_memory) {
            return Err(Halt::Full);
        }
        if level > Store::<L>::LOWEST + 1 && self.run.is_interrupted(64) {
            return Err(Halt::Interrupted);
        }

        // Nine overlapping squares of half the side: the children, and five that straddle them.
        let [nw, ne, sw, se] = children;
        let (a, b) = (self.store.children(nw), self.store.children(ne));
        let (c, d) = (self.store.children(sw), self.store.children(se));
        let [north, west, middle, east, south] = self.store.join_all(
            [
                [a[1], b[0], a[3], b[2]],
                [a[2], a[3], c[0], c[1]],
                [a[3], b[2], c[1], d[0]],
                [b[2], b[3], d[0], d[1]],
                [c[1], d[0], c[3], d[2]],
            ],
            level - 1,
        );
        let nine = [nw, north, ne, west, middle, east, sw, south, se];

        // Their futures tile the square's inner part, and make four overlapping squares again.
        let f = self.futures(nine, level - 1)?;
        let four = [
            [f[0], f[1], f[3], f[4]],
            [f[1], f[2], f[4], f[5]],
            [f[3], f[4], f[6], f[7]],
            [f[4], f[5], f[7], f[8]],
        ];
        let quarters = if self.exponent >= level - 2 {
            let four = self.store.join_all(four, level - 1);
            self.futures(four, level - 1).inspect_err(|_| self.unfinished.extend(nine))?
        } else {
            // The first half has done the whole jump.
            four.map(|parts| self.middle(parts, level - 1))
        };
        Ok(self.store.join(quarters, level - 1))
    }

    #[inline]
    fn futures<const N: usize>(&mut self, squares: [Id; N], level: u8) -> Result<[Id; N], Halt> {
        let mut futures = [EMPTY; N];
        for at in 0..N {
            futures[at] = self.future(squares[at], level).inspect_err(|_| self.unfinished.extend(squares))?;
        }
        Ok(futures)
    }

    /// The middle of the square of `level` that has these children.
    fn middle(&mut self, children: [Id; 4], level: u8) -> Id {
        match level {
            _ if level == Store::<L>::LOWEST => self.step_leaves(children, 0),
            _ => self
                .store
                .join(std::array::from_fn(|at| self.store.children(children[at])[3 - at]), level - 1),
        }
    }

    fn step_leaves(&mut self, [nw, ne, sw, se]: [Id; 4], generations: u8) -> Id {
        let leaves = &self.store.leaves;
        let quarters = [&leaves[nw], &leaves[ne], &leaves[sw], &leaves[se]];
        let leaf = L::future(self.simd, quarters, self.kernel, generations, &mut self.scratch);
        self.store.leaf(leaf)
    }
}

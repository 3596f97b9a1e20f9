//! The squares with their memory limit and their desks: adding to them, on one thread or on many.

use fearless_simd::Level;
use rayon::prelude::*;

use super::leaf::Leaf;
use super::records::Family;
use super::squares::{Desk, Squares};
use super::table::{Full, Id, Table};

/// The fewest tasks that are worth handing to another thread.
const FEWEST_SHARED: usize = 48;
/// The tasks that are in hand at once. All that they touch should stay in the nearest cache.
const HANDFUL: usize = 32;
/// With more parts than threads, a thread that comes late can still help.
const PARTS_PER_THREAD: usize = 4;

pub(super) struct Store<L: Leaf> {
    pub(super) squares: Squares<L>,
    desks: Vec<Desk<L>>,
    /// The most bytes for the tables.
    pub(super) max_memory: usize,
    /// The threads of the pool that the store is being used in, or 1 if it isn't in one.
    pub(super) threads: usize,
}

/// The most that a piece of work adds to each table.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub(super) branches: usize,
    pub(super) leaves: usize,
    pub(super) pairs: usize,
}

impl<L: Leaf> Store<L> {
    pub(super) fn new(kernel: L::Kernel, simd: Level) -> Self {
        let squares =
            Squares { branches: Table::new(), leaves: Table::new(), pairs: Table::new(), kernel, simd };
        Self { squares, desks: vec![Desk::default()], max_memory: 0, threads: 1 }
    }

    pub(super) fn memory(&self) -> usize {
        self.squares.branches.memory() + self.squares.leaves.memory() + self.squares.pairs.memory()
    }

    /// Makes room for so many tasks, at so many desks.
    #[inline]
    pub(super) fn make_room(&mut self, each: Needs, tasks: usize, desks: usize) -> Result<(), Full> {
        macro_rules! make_room_in {
            ($($table:ident),*) => {$(
                if each.$table > 0 && !self.squares.$table.has_room(each.$table * tasks, desks) {
                    let spare = self.max_memory.saturating_sub(self.memory());
                    self.squares.$table.make_room(each.$table * tasks, desks, spare, self.threads > 1)?;
                }
                self.squares.$table.is_shared = desks > 1;
            )*};
        }
        make_room_in!(branches, leaves, pairs);
        Ok(())
    }

    /// Calls `work` with a handful of the tasks at a time, on all threads if there are tasks enough.
    #[inline(always)]
    pub(super) fn share<T: Send>(
        &mut self,
        tasks: &mut [T],
        each: Needs,
        work: impl Fn(&Squares<L>, &mut Desk<L>, &mut [T]) + Sync,
    ) -> Result<(), Full> {
        let most_parts = if self.threads > 1 { PARTS_PER_THREAD * self.threads } else { 1 };
        let parts = (tasks.len() / FEWEST_SHARED).clamp(1, most_parts);
        self.make_room(each, tasks.len(), parts)?;
        let squares = &self.squares;
        let do_part = |(desk, part): (&mut Desk<L>, &mut [T])| {
            for handful in part.chunks_mut(HANDFUL) {
                desk.parts.clear();
                work(squares, desk, handful);
            }
        };
        if parts == 1 {
            do_part((&mut self.desks[0], tasks));
        } else {
            self.desks.resize_with(self.desks.len().max(parts), Desk::default);
            let parts = tasks.par_chunks_mut(tasks.len().div_ceil(parts));
            self.desks.par_iter_mut().zip(parts).with_max_len(1).for_each(do_part);
        }
        Ok(())
    }

    /// Moves what has been claimed at all desks to an empty list.
    #[inline]
    pub(super) fn take_claims(&mut self, claimed: &mut Vec<Id>) {
        std::mem::swap(claimed, &mut self.desks[0].claimed);
        self.desks[1..].iter_mut().for_each(|desk| claimed.append(&mut desk.claimed));
    }

    /// For work on a single square, which must have had room made for it.
    pub(super) fn at_desk(&mut self) -> (&Squares<L>, &mut Desk<L>) {
        (&self.squares, &mut self.desks[0])
    }

    /// Forgets the numbers that the desks hold, which mean nothing once the tables have been renumbered.
    pub(super) fn clear_desks(&mut self) {
        self.desks = vec![Desk::default()];
    }

    pub(super) fn leaf(&mut self, leaf: L) -> Result<Id, Full> {
        self.make_room(Needs { leaves: 1, ..Needs::default() }, 1, 1)?;
        Ok(self.squares.leaves.intern(&mut self.desks[0].leaves, leaf))
    }

    pub(super) fn join(&mut self, children: [Id; 4], level: u8) -> Result<Id, Full> {
        self.make_room(Needs { branches: 1, ..Needs::default() }, 1, 1)?;
        Ok(self.squares.branches.intern(&mut self.desks[0].branches, Family::new(children, level)))
    }
}

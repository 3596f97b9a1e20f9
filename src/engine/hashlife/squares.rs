//! Every square that HashLife has met, each kept once, and the ways to make squares from others, many at a time.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Level;

use super::leaf::Leaf;
use super::memory::prefetch;
use super::records::{Branch, Family, Layers, Pair, Stamp};
use super::table::{Clerk, EMPTY, Id, Item, Table};

/// What all threads share.
pub(super) struct Squares<L: Leaf> {
    pub(super) branches: Table<Branch>,
    pub(super) leaves: Table<L::Stored>,
    pub(super) pairs: Table<Pair>,
    pub(super) kernel: L::Kernel,
    pub(super) simd: Level,
}

/// What one thread works with.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Desk<L: Leaf> {
    pub(super) branches: Clerk<Family>,
    pub(super) leaves: Clerk<L>,
    pub(super) pairs: Clerk<Layers>,
    pub(super) scratch: L::Scratch,
    /// The squares in hand. Each of the methods below replaces them with what it makes of them.
    pub(super) parts: Vec<Id>,
    pub(super) made: Vec<Id>,
    /// Squares whose futures were wanted and aren't known.
    pub(super) claimed: Vec<Id>,
}

impl<L: Leaf> Desk<L> {
    /// Takes what has been made as the squares in hand.
    #[inline(always)]
    pub(super) fn take_made(&mut self) {
        std::mem::swap(&mut self.parts, &mut self.made);
        self.made.clear();
    }

    /// Claims those in hand whose futures haven't the stamp `wanted`. Two threads may both claim one, which
    /// only repeats a little work.
    #[inline(always)]
    pub(super) fn claim<'a>(&mut self, wanted: Stamp, stamp_of: impl Fn(Id) -> &'a AtomicU8) {
        // Whether a future is known is too hard for the processor to guess, so this doesn't branch on it.
        let (first, mut count) = (self.claimed.len(), 0);
        self.claimed.resize(first + self.parts.len(), EMPTY);
        let claimed = &mut self.claimed[first..];
        for &id in &self.parts {
            claimed[count] = id;
            count += usize::from((stamp_of(id).load(Relaxed) != wanted) & (id != EMPTY));
        }
        // Some come more than once.
        for at in 0..std::mem::take(&mut count) {
            let id = claimed[at];
            claimed[count] = id;
            count += usize::from(stamp_of(id).load(Relaxed) != wanted);
            stamp_of(id).store(wanted, Relaxed);
        }
        self.claimed.truncate(first + count);
    }
}

impl<L: Leaf> Squares<L> {
    #[inline(always)]
    pub(super) fn children(&self, id: Id) -> [Id; 4] {
        self.branches[id].children()
    }

    /// From each square, nine overlapping ones of half the side, which have `level`: its children, and five that
    /// straddle them.
    pub(super) fn split_in_nine(&self, desk: &mut Desk<L>, level: u8) {
        let branches = self.branches.items();
        let children = |id: Id| branches[id as usize].children();
        for &id in &desk.parts {
            children(id).into_iter().for_each(|child| prefetch(branches, child as usize));
        }
        let families = |&id: &Id| {
            let [a, b, c, d, e] = straddlers(branches, children(id));
            let family = |children| Family::new(children, level);
            [family(a), family(b), family(c), family(d), family(e)]
        };
        self.branches.intern_all(&mut desk.branches, desk.parts.iter(), families, &mut desk.made);
        let count = desk.parts.len();
        desk.parts.resize(9 * count, EMPTY);
        for (at, &[north, west, middle, east, south]) in desk.made.as_chunks().0.iter().enumerate().rev() {
            let [nw, ne, sw, se] = children(desk.parts[at]);
            desk.parts[9 * at..][..9].copy_from_slice(&[nw, north, ne, west, middle, east, sw, south, se]);
        }
        desk.made.clear();
    }

    /// From each nine squares that lie side by side, four overlapping ones of twice the side, which have `level`.
    pub(super) fn join_in_four(&self, desk: &mut Desk<L>, level: u8) {
        let families = |nine| {
            let [a, b, c, d] = fours(nine);
            [Family::new(a, level), Family::new(b, level), Family::new(c, level), Family::new(d, level)]
        };
        self.branches.intern_all(
            &mut desk.branches,
            desk.parts.as_chunks().0.iter(),
            families,
            &mut desk.made,
        );
        desk.take_made();
    }

    /// From each nine squares of `level` that lie side by side, the four of that level that make up their middle.
    pub(super) fn middles(&self, desk: &mut Desk<L>, level: u8) {
        let nines = desk.parts.as_chunks().0.iter();
        if level == L::LEVEL {
            let middles = |nine| fours(nine).map(|four| self.step_leaves(four, 0, &mut desk.scratch));
            self.leaves.intern_all(&mut desk.leaves, nines, middles, &mut desk.made);
        } else {
            desk.parts.iter().for_each(|&id| self.branches.expect(id));
            let middle =
                |four: [Id; 4]| Family::new(std::array::from_fn(|at| self.children(four[at])[3 - at]), level);
            self.branches.intern_all(
                &mut desk.branches,
                nines,
                |nine| fours(nine).map(middle),
                &mut desk.made,
            );
        }
        desk.take_made();
    }

    /// From each four squares, the one of `level` that they make.
    pub(super) fn join(&self, desk: &mut Desk<L>, level: u8) {
        let family = |&children| [Family::new(children, level)];
        self.branches.intern_all(&mut desk.branches, desk.parts.as_chunks().0.iter(), family, &mut desk.made);
        desk.take_made();
    }

    /// From each branch whose children are leaves, the leaf that its middle becomes.
    pub(super) fn step_lowest(&self, desk: &mut Desk<L>, generations: u8) {
        desk.parts.iter().for_each(|&id| self.branches.expect(id));
        for &id in &desk.parts {
            self.children(id).into_iter().for_each(|child| self.leaves.expect(child));
        }
        let future = |&id: &Id| [self.step_leaves(self.children(id), generations, &mut desk.scratch)];
        self.leaves.intern_all(&mut desk.leaves, desk.parts.iter(), future, &mut desk.made);
        desk.take_made();
    }

    #[inline(always)]
    fn step_leaves(&self, [nw, ne, sw, se]: [Id; 4], generations: u8, scratch: &mut L::Scratch) -> L {
        let quarters = [&self.leaves[nw], &self.leaves[ne], &self.leaves[sw], &self.leaves[se]];
        L::future(self.simd, quarters, &self.kernel, generations, scratch)
    }

    /// Copies a square's cells to a part of a sheet that is blank.
    pub(super) fn paste(&self, id: Id, level: u8, sheet: &mut L::Sheet, x: usize, y: usize) {
        if level == L::LEVEL {
            return self.leaves[id].key().paste(sheet, x, y);
        }
        let half = 1 << (level - 1);
        for (at, child) in self.children(id).into_iter().enumerate().filter(|&(_, child)| child != EMPTY) {
            self.paste(child, level - 1, sheet, x + at % 2 * half, y + at / 2 * half);
        }
    }
}

#[inline(always)]
fn fours(&[a, b, c, d, e, f, g, h, i]: &[Id; 9]) -> [[Id; 4]; 4] {
    [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]
}

/// The children of the five squares that straddle these four: north, west, middle, east and south.
#[inline(always)]
fn straddlers(branches: &[Branch], [nw, ne, sw, se]: [Id; 4]) -> [[Id; 4]; 5] {
    let children = |id: Id| branches[id as usize].children();
    let (a, b, c, d) = (children(nw), children(ne), children(sw), children(se));
    [
        [a[1], b[0], a[3], b[2]],
        [a[2], a[3], c[0], c[1]],
        [a[3], b[2], c[1], d[0]],
        [b[2], b[3], d[0], d[1]],
        [c[1], d[0], c[3], d[2]],
    ]
}

//! The recursion: the futures of a batch of squares, from the futures of a batch of smaller ones.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::garbage::Keep;
use super::leaf::Leaf;
use super::records::{Branch, Stamp, UNKNOWN};
use super::squares::{Desk, Squares};
use super::store::{Needs, Store};
use super::table::{EMPTY, Full, Id};
use crate::engine::Run;

/// The squares in a batch, for each thread. More would share out better, and leave less in the caches.
const BATCH_PER_THREAD: usize = 768;
/// The least memory for each square in a batch. All that batches are working on has to outlive a collection.
const BYTES_PER_TASK: usize = 16 << 10;

/// Why a jump was broken off. What it had worked out is remembered, so trying again carries on from there.
pub(super) enum Halt {
    /// Cancelled, or out of time.
    Interrupted,
    Full,
}

impl From<Full> for Halt {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// What futures are found for: `N` squares on top of each other, that go by one number.
pub(super) trait Subject<L: Leaf, const N: usize> {
    type Record: Sync;
    fn records(squares: &Squares<L>) -> &[Self::Record];

    fn layers(id: Id, record: &Self::Record) -> [Id; N];
    fn future(record: &Self::Record) -> [Id; N];
    fn set_future(record: &Self::Record, future: [Id; N], stamp: Stamp);
    fn stamp(record: &Self::Record) -> &AtomicU8;

    /// Replaces the squares in hand, which come a whole layer at a time, with the subjects that they make.
    fn stack(squares: &Squares<L>, desk: &mut Desk<L>);

    /// Finds those futures that need no recursion, and returns the subjects that are left.
    fn take_shortcuts<'a>(
        &mut self,
        jump: &mut Jump<L>,
        ids: &'a mut [Id],
        level: u8,
    ) -> Result<&'a mut [Id], Halt>;

    fn kept(keep: &mut Keep) -> &mut Vec<Id>;
}

/// One jump of 2^`exponent` generations.
pub(super) struct Jump<'a, 'run, L: Leaf> {
    pub(super) store: &'a mut Store<L>,
    pub(super) run: &'a mut Run<'run>,
    /// After a halt, what was being worked on.
    pub(super) unfinished: Keep,
    /// The most squares in a batch.
    pub(super) batch: usize,
    exponent: u8,
    /// Lists to use again, since allocating would cost a small batch more than its work.
    spare: Vec<(Vec<Id>, Vec<Task>)>,
}

/// A subject on its way to a future, with the smaller ones whose futures it needs in each half of its time.
#[derive(Clone, Copy, Default)]
struct Task {
    id: Id,
    nine: [Id; 9],
    four: [Id; 4],
}

impl<'a, 'run, L: Leaf> Jump<'a, 'run, L> {
    pub(super) fn new(store: &'a mut Store<L>, exponent: u8, run: &'a mut Run<'run>) -> Self {
        let batch = (store.max_memory / BYTES_PER_TASK).clamp(1, BATCH_PER_THREAD * store.threads);
        Self { store, run, unfinished: Keep::default(), exponent, batch, spare: Vec::new() }
    }

    /// A square's future is after the jump, or after a quarter of its side in generations if that is less.
    pub(super) fn stamp(&self, level: u8) -> Stamp {
        self.exponent.min(level - 2) + 1
    }

    /// The future of the middle of these layers.
    pub(super) fn future<S: Subject<L, N>, const N: usize>(
        &mut self,
        subject: &mut S,
        layers: [Id; N],
        level: u8,
    ) -> Result<[Id; N], Halt> {
        let stamp = self.stamp(level);
        self.store.make_room(Needs { pairs: N - 1, ..Needs::default() }, 1, 1)?;
        let (squares, desk) = self.store.at_desk();
        desk.parts = layers.into();
        claim::<S, L, N>(squares, desk, stamp);
        let id = desk.parts[0];
        self.resolve(subject, level)?;
        Ok(S::future(&S::records(&self.store.squares)[id as usize]))
    }

    /// Finds the futures of all that has just been claimed.
    pub(super) fn resolve<S: Subject<L, N>, const N: usize>(
        &mut self,
        subject: &mut S,
        level: u8,
    ) -> Result<(), Halt> {
        let (mut claimed, mut tasks) = self.spare.pop().unwrap_or_default();
        self.store.take_claims(&mut claimed);
        let size = claimed.len().div_ceil(claimed.len().div_ceil(self.batch).max(1)).max(1);
        let mut done = 0;
        let outcome = claimed.chunks_mut(size).try_for_each(|batch| {
            tasks.clear();
            if self.run.is_interrupted(8 * batch.len()) {
                return Err(Halt::Interrupted);
            }
            tasks.extend(
                subject.take_shortcuts(self, batch, level)?.iter().map(|&id| Task { id, ..Task::default() }),
            );
            if !tasks.is_empty() {
                self.work_out(subject, &mut tasks, level)?;
            }
            done += batch.len();
            Ok(())
        });
        if outcome.is_err() {
            let records = S::records(&self.store.squares);
            claimed[done..].iter().for_each(|&id| S::stamp(&records[id as usize]).store(UNKNOWN, Relaxed));
            let parts = tasks.iter().flat_map(|task| task.nine.into_iter().chain(task.four));
            S::kept(&mut self.unfinished)
                .extend(parts.chain(claimed.iter().copied()).filter(|&id| id != EMPTY));
        }
        claimed.clear();
        self.spare.push((claimed, tasks));
        outcome
    }

    fn work_out<S: Subject<L, N>, const N: usize>(
        &mut self,
        subject: &mut S,
        tasks: &mut [Task],
        level: u8,
    ) -> Result<(), Halt> {
        let (below, stamp, stamp_below) = (level - 1, self.stamp(level), self.stamp(level - 1));
        let needs =
            |branches, subjects| Needs { branches: branches * N, leaves: 0, pairs: subjects * (N - 1) };
        let finish = |squares: &Squares<L>, desk: &mut Desk<L>, tasks: &[Task]| {
            squares.join(desk, below);
            for (at, task) in tasks.iter().enumerate() {
                let future = std::array::from_fn(|layer| desk.parts[layer * tasks.len() + at]);
                S::set_future(&S::records(squares)[task.id as usize], future, stamp);
            }
        };

        self.store.share(tasks, needs(5, 9), |squares, desk, tasks| {
            take_in_hand(desk, S::records(squares), tasks, |task| [task.id], S::layers);
            squares.split_in_nine(desk, below);
            claim::<S, L, N>(squares, desk, stamp_below);
            tasks.iter_mut().zip(desk.parts.as_chunks().0).for_each(|(task, &nine)| task.nine = nine);
        })?;
        self.resolve(subject, below)?;

        if stamp == stamp_below {
            // The first half has done the whole jump.
            let leaves = if below - 1 == L::LEVEL { 4 * N } else { 0 };
            return Ok(self.store.share(
                tasks,
                Needs { leaves, ..needs(5, 0) },
                |squares, desk, tasks| {
                    take_in_hand(
                        desk,
                        S::records(squares),
                        tasks,
                        |task| task.nine,
                        |_, record| S::future(record),
                    );
                    squares.middles(desk, below - 1);
                    finish(squares, desk, tasks);
                },
            )?);
        }

        self.store.share(tasks, needs(4, 4), |squares, desk, tasks| {
            take_in_hand(desk, S::records(squares), tasks, |task| task.nine, |_, record| S::future(record));
            squares.join_in_four(desk, below);
            claim::<S, L, N>(squares, desk, stamp_below);
            tasks.iter_mut().zip(desk.parts.as_chunks().0).for_each(|(task, &four)| task.four = four);
        })?;
        self.resolve(subject, below)?;

        Ok(self.store.share(tasks, needs(1, 0), |squares, desk, tasks| {
            take_in_hand(desk, S::records(squares), tasks, |task| task.four, |_, record| S::future(record));
            finish(squares, desk, tasks);
        })?)
    }
}

/// Takes in hand the squares of some subjects of each task, a whole layer at a time.
#[inline(always)]
fn take_in_hand<L: Leaf, R, const N: usize, const EACH: usize>(
    desk: &mut Desk<L>,
    records: &[R],
    tasks: &[Task],
    subjects: impl Fn(&Task) -> [Id; EACH],
    squares: impl Fn(Id, &R) -> [Id; N],
) {
    desk.parts.resize(N * EACH * tasks.len(), EMPTY);
    for (layer, parts) in desk.parts.chunks_exact_mut(EACH * tasks.len()).enumerate() {
        for (parts, task) in parts.as_chunks_mut::<EACH>().0.iter_mut().zip(tasks) {
            parts
                .iter_mut()
                .zip(subjects(task))
                .for_each(|(part, id)| *part = squares(id, &records[id as usize])[layer]);
        }
    }
}

#[inline(always)]
pub(super) fn claim<S: Subject<L, N>, L: Leaf, const N: usize>(
    squares: &Squares<L>,
    desk: &mut Desk<L>,
    stamp: Stamp,
) {
    S::stack(squares, desk);
    let records = S::records(squares);
    desk.claim(stamp, |id| S::stamp(&records[id as usize]));
}

/// Plain HashLife's subject: one branch.
pub(super) struct Single;

impl<L: Leaf> Subject<L, 1> for Single {
    type Record = Branch;

    #[inline(always)]
    fn records(squares: &Squares<L>) -> &[Branch] {
        squares.branches.items()
    }

    #[inline(always)]
    fn layers(id: Id, _: &Branch) -> [Id; 1] {
        [id]
    }

    #[inline(always)]
    fn future(record: &Branch) -> [Id; 1] {
        [record.future()]
    }

    #[inline(always)]
    fn set_future(record: &Branch, [future]: [Id; 1], stamp: Stamp) {
        record.set_future(future, stamp);
    }

    #[inline(always)]
    fn stamp(record: &Branch) -> &AtomicU8 {
        &record.stamp
    }

    #[inline(always)]
    fn stack(_: &Squares<L>, _: &mut Desk<L>) {}

    /// The lowest branches go by brute force.
    #[inline(always)]
    fn take_shortcuts<'a>(
        &mut self,
        jump: &mut Jump<L>,
        ids: &'a mut [Id],
        level: u8,
    ) -> Result<&'a mut [Id], Halt> {
        if level > L::LOWEST_BRANCH {
            return Ok(ids);
        }
        let stamp = jump.stamp(level);
        jump.store.share(ids, Needs { leaves: 1, ..Needs::default() }, |squares, desk, ids| {
            desk.parts.extend_from_slice(ids);
            squares.step_lowest(desk, 1 << (stamp - 1));
            ids.iter().zip(&desk.parts).for_each(|(&id, &leaf)| squares.branches[id].set_future(leaf, stamp));
        })?;
        Ok(&mut [])
    }

    fn kept(keep: &mut Keep) -> &mut Vec<Id> {
        &mut keep.branches
    }
}

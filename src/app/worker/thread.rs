//! The worker's own thread. It keeps its universe between jobs, and with it all that HashLife has learnt.

use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use crate::engine::lists::Lists;
use crate::engine::{Engine, Moment, Options, Stop, Universe};
use crate::progress::Progress;

/// The largest pattern for which lists are made.
pub(in crate::app) const MOST_LISTED_CELLS: u128 = 2_000_000;
const MOST_LISTED_BYTES: u128 = 512 << 20;

pub(super) struct Job {
    pub(super) start: Moment,
    pub(super) generations: u128,
    pub(super) engine: Engine,
    /// When to come back with whatever has been reached.
    pub(super) patience: Duration,
    /// Make lists too, if a generation on them costs no more than this.
    pub(super) lists_within: Option<usize>,
    pub(super) progress: Progress,
    pub(super) reply: Sender<Outcome>,
}

pub(super) struct Outcome {
    pub(super) moment: Moment,
    pub(super) bytes: usize,
    pub(super) lists: Option<Lists>,
    pub(super) engine: Engine,
    pub(super) stop: Option<Stop>,
}

pub(super) fn work(jobs: Receiver<Job>) {
    // One core is left for the window.
    let threads = std::thread::available_parallelism()
        .ok()
        .and_then(|cores| NonZeroUsize::new(cores.get() - 1))
        .or(NonZeroUsize::new(1));
    let mut universe = Universe::at(Moment::default(), Options { threads, ..Options::default() });
    let mut held = Some(Moment::default());
    let (mut snapshot_time, mut next_lists) = (Duration::ZERO, Instant::now());
    for job in jobs.into_iter().filter(|job| !job.progress.is_cancelled()) {
        let (mut moment, mut stop) = (job.start, None);
        if job.generations > 0 {
            if !held.take().is_some_and(|held| held.is_clone_of(&moment)) {
                universe.load(moment);
            }
            universe.set_engine(job.engine);
            let pause_at = Instant::now() + job.patience.max(4 * snapshot_time);
            stop = universe.advance_until(job.generations, &job.progress, Some(pause_at)).err();
            if job.progress.is_cancelled() {
                continue;
            }
            let began = Instant::now();
            moment = universe.moment();
            (held, snapshot_time) = (Some(moment.clone()), began.elapsed());
        }

        let size = moment.pattern.footprint();
        let fits = moment.pattern.population() <= MOST_LISTED_CELLS
            && Lists::memory_for(size.leaves) <= MOST_LISTED_BYTES;
        let began = Instant::now();
        let lists = job
            .lists_within
            .filter(|_| fits && (job.generations == 0 || began >= next_lists))
            .and_then(|within| {
                let lists = Lists::new(&moment);
                // Finding out that the lists are still too slow should take a small part of the time.
                next_lists = Instant::now() + 30 * began.elapsed();
                (lists.cost_of_next_generation() <= within).then_some(lists)
            });
        let _ = job.reply.send(Outcome { moment, bytes: size.bytes, lists, engine: universe.engine(), stop });
    }
}

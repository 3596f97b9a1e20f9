//! Oscillators and ships in a box, by backtracking, after David Bell's lifesrc.
//!
//! 1. Each cell in each phase is a variable ([`layout`]).
//! 2. Guess the first that is unknown, and fill in all that the rule then forces, forward and backward in time
//!    ([`board`], [`implications`]).
//! 3. On a contradiction, take back the latest guess and try its other state ([`worker`]).
//! 4. Remember the rows that led nowhere, so as not to follow them again ([`dead_ends`]).
//!
//! The work that is left is a stack of *cases*, each a list of assumptions. A thread takes one, and splits it when
//! another thread has none. A thread that is stopped puts back what it hasn't tried, so the search can go on later.

mod board;
mod dead_ends;
mod implications;
mod layout;
mod worker;

use std::sync::Mutex;

use dead_ends::DeadEnds;
use layout::{Assumptions, Layout};
use worker::{Pause, Worker};

use super::periodic::Periodic;
use super::watch::{Next, Watch};
use crate::model::pattern::Point;
use crate::support::platform::{lock, on_threads, wait_until};

const STEPS_BETWEEN_CHECKS: u64 = 2048;
/// A larger cache of dead ends saves less than its slower lookups cost.
const MOST_CACHE_BYTES: usize = 512 << 20;

pub(super) struct BoxSearch {
    layout: Layout,
    shared: Mutex<Shared>,
}

#[derive(Default)]
struct Shared {
    cases: Vec<Assumptions>,
    found: Vec<Vec<Point>>,
    /// One for each thread, between rounds.
    caches: Vec<DeadEnds>,
    busy: usize,
}

impl BoxSearch {
    pub(super) fn new(wanted: &Periodic) -> Self {
        let layout = Layout::new(wanted);
        let mut cases = layout.numbering.cases();
        if crate::knob("REV", 0) == 1 { cases.reverse(); }
        Self { layout, shared: Mutex::new(Shared { cases, ..Shared::default() }) }
    }

    /// `most_cells` may fall from one call to the next, but not rise.
    pub(super) fn next(&mut self, most_cells: Option<u32>, watch: &Watch) -> Next {
        loop {
            let mut shared = lock(&self.shared);
            if !shared.found.is_empty() || shared.cases.is_empty() {
                return Ok(shared.found.pop());
            }
            drop(shared);
            watch.check()?;
            let round = watch.for_round();
            on_threads(watch.threads, || self.work(most_cells, &round));
        }
    }

    fn work(&self, most_cells: Option<u32>, watch: &Watch) {
        let bytes = (watch.memory / 2 / watch.threads).min(MOST_CACHE_BYTES);
        let cache = lock(&self.shared).caches.pop();
        let mut cache = cache.unwrap_or_else(|| DeadEnds::new(self.layout.layer_size, bytes));
        let Some(mut worker) = Worker::new(&self.layout, &mut cache, most_cells) else {
            return lock(&self.shared).cases.clear();
        };
        while let Some(case) = self.take_case(watch) {
            worker.begin(case);
            self.work_through(&mut worker, watch);
            let mut shared = lock(&self.shared);
            shared.cases.extend(worker.remainder());
            shared.busy -= 1;
        }
        lock(&self.shared).caches.push(cache);
    }

    /// Waits for a case for as long as another thread might split one off.
    fn take_case(&self, watch: &Watch) -> Option<Assumptions> {
        while !watch.should_stop_after(0) {
            let mut shared = lock(&self.shared);
            if !shared.cases.is_empty() || shared.busy == 0 {
                let case = shared.cases.pop()?;
                shared.busy += 1;
                return Some(case);
            }
            drop(shared);
            wait_until(|| {
                let shared = lock(&self.shared);
                !shared.cases.is_empty() || shared.busy == 0
            });
        }
        None
    }

    fn work_through(&self, worker: &mut Worker, watch: &Watch) {
        loop {
            let pause = worker.run(STEPS_BETWEEN_CHECKS);
            if let Some(states) = worker.partial.take() {
                watch.show_partial(worker.reach, self.layout.live_cells(&states));
            }
            match pause {
                Pause::Exhausted => return,
                Pause::Found(cells) => {
                    lock(&self.shared).found.push(cells);
                    return watch.end_round();
                }
                Pause::OutOfSteps if watch.should_stop_after(STEPS_BETWEEN_CHECKS) => return,
                Pause::OutOfSteps => {
                    let mut shared = lock(&self.shared);
                    if shared.cases.is_empty() && shared.busy < watch.threads {
                        shared.cases.extend(worker.split());
                    }
                }
            }
        }
    }
}

//! Oscillators and ships in a box, by backtracking, after David Bell's lifesrc.
//!
//! 1. Each cell in each phase is a variable ([`numbering`], [`layout`]).
//! 2. Guess the first that is unknown, and fill in all that the rule then forces, forward and backward in time
//!    ([`board`], [`implications`]).
//! 3. On a contradiction, take back the latest guess and try its other state ([`worker`]).
//! 4. Remember the rows that led nowhere, so as not to follow them again ([`dead_ends`]).
//!
//! The work that is left is a stack of [`cases`]. A thread takes one, and splits it when another thread has none.
//! A thread that is stopped leaves its worker as it is, so the search can go on later.

mod board;
mod cases;
mod dead_ends;
mod implications;
mod layout;
mod numbering;
mod worker;

use std::sync::Mutex;

use board::Board;
use cases::Case;
use dead_ends::DeadEnds;
use layout::Layout;
use worker::{Pause, Worker};

use super::periodic::Periodic;
use super::watch::{Method, Next, Watch};
use crate::model::pattern::Point;
use crate::support::platform::{lock, on_threads, wait_until};

const STEPS_BETWEEN_CHECKS: u64 = 2048;
/// A larger cache of dead ends saves less than its slower lookups cost.
const MOST_CACHE_BYTES: usize = 512 << 20;

pub(super) struct BoxSearch {
    layout: Layout,
    /// Before any case. `None` if the box allows nothing at all.
    board: Option<Board>,
    shared: Mutex<Shared>,
}

#[derive(Default)]
struct Shared {
    cases: Vec<Case>,
    /// Workers that are partway through a case.
    paused: Vec<Worker>,
    /// Those that have none, and are kept for their caches.
    spare: Vec<Worker>,
    busy: usize,
    found: Vec<Vec<Point>>,
}

impl Shared {
    fn has_work(&self) -> bool {
        !self.cases.is_empty() || !self.paused.is_empty()
    }
}

impl Method for BoxSearch {
    fn next(&mut self, most_cells: Option<u32>, watch: &Watch) -> Next {
        let Some(board) = &self.board else { return Ok(None) };
        loop {
            let mut shared = lock(&self.shared);
            if !shared.found.is_empty() || !shared.has_work() {
                return Ok(shared.found.pop());
            }
            drop(shared);
            watch.check()?;
            let round = watch.for_round();
            on_threads(watch.threads, || {
                while let Some(worker) = self.take_worker(board, &round) {
                    self.run(worker, most_cells, &round);
                }
            });
        }
    }
}

impl BoxSearch {
    pub(super) fn new(wanted: &Periodic) -> Self {
        let layout = Layout::new(wanted);
        let cases = Case::all(&layout.numbering);
        Self { board: Board::new(&layout), layout, shared: Mutex::new(Shared { cases, ..Shared::default() }) }
    }

    /// A worker that has a case. It waits for as long as another thread might split one off.
    fn take_worker(&self, board: &Board, watch: &Watch) -> Option<Worker> {
        while !watch.should_stop_after(0) {
            let mut shared = lock(&self.shared);
            if let Some(worker) = shared.paused.pop() {
                shared.busy += 1;
                return Some(worker);
            }
            if let Some(case) = shared.cases.pop() {
                shared.busy += 1;
                let spare = shared.spare.pop();
                drop(shared);
                let bytes = (watch.memory / 2 / watch.threads).min(MOST_CACHE_BYTES);
                let new = || Worker::new(board.clone(), DeadEnds::new(self.layout.layer_size, bytes));
                let mut worker = spare.unwrap_or_else(new);
                worker.begin(&self.layout, case);
                return Some(worker);
            }
            if shared.busy == 0 {
                break;
            }
            drop(shared);
            wait_until(|| {
                let shared = lock(&self.shared);
                shared.has_work() || shared.busy == 0
            });
        }
        None
    }

    /// Runs a worker until its case or the round ends, and puts it back.
    fn run(&self, mut worker: Worker, most_cells: Option<u32>, watch: &Watch) {
        worker.most_cells = most_cells;
        let has_finished = loop {
            let pause = worker.run(&self.layout, STEPS_BETWEEN_CHECKS);
            if let Some(states) = worker.partial.take() {
                watch.show_partial(worker.reach, self.layout.live_cells(&states));
            }
            match pause {
                Pause::Exhausted => break true,
                Pause::Found(cells) => {
                    lock(&self.shared).found.push(cells);
                    watch.end_round();
                    break false;
                }
                Pause::OutOfSteps if watch.should_stop_after(STEPS_BETWEEN_CHECKS) => break false,
                Pause::OutOfSteps => {
                    let mut shared = lock(&self.shared);
                    if !shared.has_work() && shared.busy < watch.threads {
                        shared.cases.extend(worker.split());
                    }
                }
            }
        };
        let mut shared = lock(&self.shared);
        shared.busy -= 1;
        if has_finished { &mut shared.spare } else { &mut shared.paused }.push(worker);
    }
}

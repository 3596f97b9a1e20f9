//! The engine's side of a job. It keeps its universe between jobs, and with it HashLife's cache.

use std::sync::Arc;
use std::time::Duration;

use super::measured::Measured;
use crate::engine::lists::Lists;
use crate::engine::{Engine, Options, Stop, Universe};
use crate::model::Moment;
use crate::support::platform::Instant;
use crate::support::progress::Progress;
use crate::viewer::Pastes;

/// The largest pattern for which lists are made.
pub(crate) const MOST_LISTED_CELLS: u128 = 2_000_000;
const MOST_LISTED_BYTES: u128 = 512 << 20;

/// What one job is to do.
pub(super) struct Order {
    pub(super) start: Measured,
    pub(super) generations: u128,
    pub(super) pastes: Arc<Pastes>,
    pub(super) engine: Engine,
    pub(super) max_memory: usize,
    /// When to come back with whatever generation has been reached.
    pub(super) time_limit: Duration,
    /// Make lists too, if a generation on them costs no more than this.
    pub(super) lists_within: Option<usize>,
    /// And if the pattern has no more cells than this.
    pub(super) most_listed_cells: u128,
}

pub(super) struct Outcome {
    pub(super) present: Measured,
    pub(super) lists: Option<Lists>,
    pub(super) engine: Engine,
    pub(super) stop: Option<Stop>,
}

pub(super) struct Runner {
    universe: Universe,
    /// What the universe holds, if a snapshot of that has been taken.
    held: Option<Moment>,
    snapshot_time: Duration,
    /// While the pattern runs, lists aren't tried again before this.
    next_lists: Instant,
}

impl Default for Runner {
    fn default() -> Self {
        let universe = Universe::at(Moment::default(), Options::default());
        Self { universe, held: None, snapshot_time: Duration::ZERO, next_lists: Instant::now() }
    }
}

impl Runner {
    /// `None` if it is cancelled.
    pub(super) fn run(&mut self, order: Order, progress: &Progress) -> Option<Outcome> {
        if progress.is_cancelled() {
            return None;
        }
        let mut stop = None;
        let mut moment = order.start.moment;
        if order.generations > 0 {
            self.universe.set_max_memory(order.max_memory);
            if !self.held.take().is_some_and(|held| held.is_clone_of(&moment)) {
                self.universe.load(moment);
            }
            self.universe.set_engine(order.engine);
            let pause_at = Instant::now() + order.time_limit.max(4 * self.snapshot_time);
            stop =
                order.pastes.advance(&mut self.universe, order.generations, progress, Some(pause_at)).err();
            if progress.is_cancelled() {
                return None;
            }
            let began = Instant::now();
            moment = self.universe.moment();
            self.snapshot_time = began.elapsed();
            self.held = Some(moment.clone());
        }

        let size = moment.pattern.footprint();
        // A job may start from another edit than the present one, and so under another rule.
        let fits = Lists::can_run(&moment.rule)
            && moment.pattern.population() <= order.most_listed_cells
            && Lists::memory_for(size.leaves) <= MOST_LISTED_BYTES;
        let is_time_for_lists = order.generations == 0 || Instant::now() >= self.next_lists;
        let lists = match order.lists_within {
            Some(most_cost) if fits && is_time_for_lists => self.lists_if_cheap(&moment, most_cost),
            _ => None,
        };
        let mut present = Measured::of_size(moment, size.bytes);
        if order.generations == 0 {
            present.id = order.start.id;
        }
        Some(Outcome { present, lists, engine: self.universe.engine(), stop })
    }

    fn lists_if_cheap(&mut self, moment: &Moment, most_cost: usize) -> Option<Lists> {
        let began = Instant::now();
        let lists = Lists::new(moment);
        // Finding out that the lists are still too slow should take a small part of the time.
        self.next_lists = Instant::now() + 30 * began.elapsed();
        (lists.cost_of_next_generation() <= most_cost).then_some(lists)
    }
}

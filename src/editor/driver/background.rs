//! Running, in jobs, whatever the tick can't.
//!
//! The lists keep the pattern for as long as they keep up with the speed. When they fall behind they are dropped, and
//! the other engines take over, one short job at a time. Each job is told how cheap a generation must be for the lists
//! to come back.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::grid::{Grid, QUICK_CELLS};
use super::measured::MomentId;
use super::runner::{MOST_LISTED_CELLS, Order, Outcome, Runner};
use super::speed::Speed;
use super::{Driver, Failure};
use crate::engine::Engine;
use crate::support::jobs::{Job, JobKind, Jobs, LONG, Task};
use crate::support::platform::{Instant, discard, lock};

/// The candidates that the lists may examine in a second, if they are to come back. It is well under
/// what the tick has time for, so that the engines don't keep changing places.
const COMFORTABLE_RATE: f64 = 1.5e6;
/// What a generation costs the tick however little changes, in candidates.
const GENERATION_OVERHEAD: f64 = 30.0;
/// While the timeline is being dragged, a job this young may finish though its goal has moved.
const YOUNG: Duration = Duration::from_millis(300);

/// What decides which engine runs, apart from the pattern.
#[derive(Clone, Copy, Default)]
pub(crate) struct Conditions {
    /// The user's choice.
    pub(crate) engine: Engine,
    /// The lens looks into the lists, so it needs them to be the engine.
    pub(crate) is_lens_on: bool,
    /// Whether the tick has been running out of time.
    pub(crate) is_tick_behind: bool,
}

#[derive(Default)]
pub(super) struct Background {
    /// Made for the first job, and kept while the sheet is driven.
    runner: Option<Arc<Mutex<Runner>>>,
    job: Option<Job<Option<Outcome>>>,
    /// What the latest job was for, and the present when it began. If either has changed, its outcome is of no use.
    asked: Option<(Purpose, MomentId)>,
    span: Option<Span>,
    last_engine: Option<Engine>,
}

/// The generations up to a goal, or of one large step, which may take many jobs.
struct Span {
    from: u128,
    to: u128,
    began: Instant,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Run(Speed, Engine),
    Reach(u128),
    MakeLists(Engine),
}

impl Background {
    pub(super) fn cancel(&mut self) {
        self.job = None;
        self.asked = None;
        self.span = None;
    }
}

impl Driver {
    /// Takes in the last job, and starts the next if one is needed.
    pub(in crate::editor) fn drive(&mut self, conditions: Conditions, max_memory: usize, jobs: &Jobs) {
        let engine = self.engine_for(conditions);
        self.take_outcome(engine);
        if self.is_held {
            return;
        }
        if self.must_drop_lists(engine, conditions) {
            self.drop_lists();
        }
        if !self.is_busy() {
            self.start_job(conditions, max_memory, jobs);
        }
    }

    /// Frees the engine, for a sheet that isn't going to be driven for a while.
    pub(in crate::editor) fn release_engine(&mut self) {
        self.background.cancel();
        if let Some(runner) = self.background.runner.take() {
            discard(runner);
        }
    }

    /// Whether a job is running.
    pub(crate) fn is_busy(&self) -> bool {
        self.background.job.is_some()
    }

    /// The engine that did the last job.
    pub(crate) fn last_engine(&self) -> Engine {
        self.background.last_engine.unwrap_or(Engine::Tiles)
    }

    /// If it has been on its way to some generation for long enough to be worth mentioning: which generation,
    /// and what part of the way it has come.
    pub(crate) fn long_run_progress(&self) -> Option<(u128, f64)> {
        let span = self.background.span.as_ref().filter(|span| span.began.elapsed() > LONG)?;
        let job = self.background.job.as_ref()?;
        let done = self.generation().saturating_sub(span.from) as f64;
        let left = span.to.saturating_sub(self.generation()) as f64;
        let done_by_job = job.status().progress.fraction() * left;
        Some((span.to, (done + done_by_job) / (done + left).max(1.0)))
    }

    fn engine_for(&self, conditions: Conditions) -> Engine {
        let rule = &self.grid.present().moment.rule;
        if !Grid::can_have_lists(rule) {
            conditions.engine.for_rule(rule)
        } else if conditions.is_lens_on {
            Engine::Lists
        } else {
            conditions.engine
        }
    }

    fn purpose(&self, engine: Engine) -> Purpose {
        match self.playback.goal() {
            Some(goal) => Purpose::Reach(goal),
            None if self.playback.is_running() => Purpose::Run(self.speed(), engine),
            None => Purpose::MakeLists(engine),
        }
    }

    fn is_outcome_wanted(&self, engine: Engine) -> bool {
        let Some((purpose, present)) = self.background.asked else { return false };
        let is_young = self.background.job.as_ref().is_some_and(|job| job.status().began.elapsed() < YOUNG);
        let has_same_purpose = match (purpose, self.purpose(engine)) {
            (Purpose::Reach(_), Purpose::Reach(_)) if is_young => true,
            (old, new) => old == new,
        };
        let has_other_lists = !matches!(purpose, Purpose::Reach(_)) && self.grid.lists().is_some();
        has_same_purpose && !has_other_lists && !self.is_held && present == self.grid.present().id
    }

    fn take_outcome(&mut self, engine: Engine) {
        if !self.is_outcome_wanted(engine) {
            self.background.cancel();
        }
        match Job::finish(&mut self.background.job) {
            None => {}
            Some(Ok(Some(outcome))) => self.arrive(outcome),
            Some(Ok(None) | Err(_)) => {
                self.release_engine();
                self.fail(Failure::Crashed);
            }
        }
    }

    fn arrive(&mut self, Outcome { present, lists, engine, stop }: Outcome) {
        let generation = present.generation();
        if generation != self.generation() {
            self.background.last_engine = Some(engine);
        }
        self.playback.count_made(generation.saturating_sub(self.generation()));
        self.timeline.note_population(generation, present.population);
        if self.playback.goal().is_some() {
            self.timeline.add_checkpoint(&present);
        }
        if self.playback.goal() == Some(generation) {
            self.playback.stop();
        }
        self.grid.set(present, lists);
        if let Some(stop) = stop {
            self.fail(Failure::Stopped(stop));
        }
    }

    fn must_drop_lists(&self, engine: Engine, conditions: Conditions) -> bool {
        if self.grid.lists().is_none() {
            return false;
        }
        let is_running = self.playback.is_running();
        match engine {
            Engine::Lists => is_running && !self.grid.is_quick_to_step(),
            Engine::Auto => is_running && (!self.grid.is_quick_to_step() || conditions.is_tick_behind),
            _ => true,
        }
    }

    /// The most that a generation may cost on the lists, if the next job is to make them.
    fn lists_within(&self, engine: Engine, purpose: Purpose) -> Option<usize> {
        match (engine, purpose) {
            _ if !Grid::can_have_lists(&self.grid.present().moment.rule) => None,
            (Engine::Lists, Purpose::MakeLists(_)) => Some(usize::MAX),
            (Engine::Auto, Purpose::Run(speed, _)) => {
                let each = COMFORTABLE_RATE / speed.generations_per_second() - GENERATION_OVERHEAD;
                (each > 0.0).then_some((each as usize).min(Grid::LARGEST_GENERATION / 2))
            }
            (Engine::Lists | Engine::Auto, _) => Some(Grid::LARGEST_GENERATION / 2),
            _ => None,
        }
    }

    fn start_job(&mut self, conditions: Conditions, max_memory: usize, jobs: &Jobs) {
        let (engine, present) = (self.engine_for(conditions), self.grid.present());
        let purpose = self.purpose(engine);
        let asked = Some((purpose, present.id));
        let lists_within = self.lists_within(engine, purpose);
        let (start, generations) = match purpose {
            Purpose::Reach(goal) => {
                let start = self.timeline.nearest_before(goal, present);
                (start, goal.saturating_sub(start.generation()))
            }
            _ if self.grid.lists().is_some() => return,
            Purpose::Run(..) if self.playback.due() > 0 => (present, self.playback.due()),
            Purpose::MakeLists(_) if lists_within.is_some() && self.background.asked != asked => (present, 0),
            _ => return,
        };

        let background = &mut self.background;
        let to = start.generation().saturating_add(generations);
        if generations == 0 || matches!(purpose, Purpose::Run(Speed::FLAT_OUT, _)) {
            background.span = None;
        } else if background.span.as_ref().is_none_or(|span| span.to != to) {
            background.span = Some(Span { from: start.generation(), to, began: Instant::now() });
        }
        // Each job leaves the engine idle for part of a frame as it ends, so a long span has fewer and longer ones.
        let time_limit = match &background.span {
            Some(span) => span.began.elapsed().clamp(Duration::from_millis(250), Duration::from_secs(1)),
            None => Duration::from_millis(30),
        };
        let is_for_goal = matches!(purpose, Purpose::Reach(_));
        let order = Order {
            start: start.clone(),
            generations,
            pastes: Arc::clone(self.grid.pastes()),
            // The lens wants the lists to look at, but has no need of them on the way to a goal.
            engine: if is_for_goal { conditions.engine } else { engine },
            max_memory,
            time_limit,
            lists_within,
            // Making large lists would delay a goal, so another job makes them once it is shown.
            most_listed_cells: if is_for_goal { QUICK_CELLS } else { MOST_LISTED_CELLS },
        };
        let runner = Arc::clone(background.runner.get_or_insert_default());
        let task = Task::new(JobKind::Hidden, move |progress| lock(&runner).run(order, progress));
        background.job = Some(jobs.start(task));
        background.asked = asked;
    }
}

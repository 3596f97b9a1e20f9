//! Handing the pattern to a thread that runs whatever the tick can't, and taking it back.
//!
//! The list engine is the one that people watch, so it keeps the pattern for as long as it keeps up.
//! When it falls behind, the lists are dropped and the worker takes over, a short job at a time. Each
//! job says how cheap a generation must be for the lists to be worth having back.

mod thread;

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use bevy::prelude::*;
pub(super) use thread::MOST_LISTED_CELLS;
use thread::{Job, Outcome};

use super::Stage;
use super::grid::Grid;
use super::lens::Lens;
use super::notices::Notices;
use super::playback::Playback;
use super::settings::Settings;
use super::speed::Speed;
use super::tick::Budget;
use super::timeline::Timeline;
use crate::engine::Engine;
use crate::progress::Progress;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Worker::spawn());
    app.add_systems(Update, (take_outcome, give_up_lists, give_job).chain().in_set(Stage::Exchange));
}

/// The candidates that the lists may examine in a second, if they are to come back. It is well under
/// what the tick's budget allows, so that the engines don't keep changing places.
const COMFORTABLE_RATE: f64 = 1.5e6;
/// What a generation costs the tick however little changes, in candidates.
const GENERATION_OVERHEAD: f64 = 30.0;

#[derive(Resource)]
pub(super) struct Worker {
    jobs: Sender<Job>,
    pending: Option<Pending>,
    journey: Option<Journey>,
    /// The edition, generation and cost for which lists were last asked while paused.
    asked_for_lists: Option<(u64, u128, usize)>,
    /// The engine that did the last job.
    pub(super) engine: Engine,
}

/// A goal or a step, which may take many jobs.
struct Journey {
    from: u128,
    to: u128,
    began: Instant,
}

struct Pending {
    purpose: Purpose,
    /// The grid's edition and generation. If either changes, the outcome is of no use.
    grid: (u64, u128),
    began: Instant,
    progress: Progress,
    reply: Mutex<Receiver<Outcome>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Run(Speed, Engine),
    Reach(u128),
    MakeLists,
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Worker {
    fn spawn() -> Self {
        let (jobs, inbox) = mpsc::channel();
        std::thread::spawn(move || thread::work(inbox));
        Self { jobs, pending: None, journey: None, asked_for_lists: None, engine: Engine::Tiles }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    /// If the worker has been on its way to some generation for long enough to be worth mentioning: which,
    /// and what part of the way it has come.
    pub(super) fn long_journey(&self, generation: u128) -> Option<(u128, f64)> {
        let journey =
            self.journey.as_ref().filter(|journey| journey.began.elapsed() > Duration::from_millis(600))?;
        let (done, left) =
            (generation.saturating_sub(journey.from) as f64, journey.to.saturating_sub(generation) as f64);
        let in_hand = self.pending.as_ref()?.progress.fraction() * left;
        Some((journey.to, (done + in_hand) / (done + left).max(1.0)))
    }
}

fn purpose(playback: &Playback, engine: Engine) -> Purpose {
    match playback.goal {
        Some(goal) => Purpose::Reach(goal),
        None if playback.is_running() => Purpose::Run(playback.speed, engine),
        None => Purpose::MakeLists,
    }
}

fn chosen_engine(settings: &Settings, lens: &Lens) -> Engine {
    if lens.is_on { Engine::Lists } else { settings.engine }
}

fn take_outcome(
    (mut worker, mut grid, mut playback): (ResMut<Worker>, ResMut<Grid>, ResMut<Playback>),
    (settings, lens): (Res<Settings>, Res<Lens>),
    mut timeline: ResMut<Timeline>,
    mut notices: ResMut<Notices>,
) {
    let Some(pending) = worker.pending.take() else { return };
    let is_wanted = match (pending.purpose, purpose(&playback, chosen_engine(&settings, &lens))) {
        // While the timeline is being dragged, a generation near the pointer is better than none.
        (Purpose::Reach(old), Purpose::Reach(new)) => {
            old == new || pending.began.elapsed() < Duration::from_millis(300)
        }
        (old, new) => old == new,
    };
    if !is_wanted || pending.grid != (grid.edition(), grid.generation()) {
        (worker.asked_for_lists, worker.journey) = (None, None);
        return;
    }
    let reply = pending.reply.lock().map(|reply| reply.try_recv()).ok();
    let outcome = match reply {
        Some(Ok(outcome)) => outcome,
        Some(Err(mpsc::TryRecvError::Empty)) => return worker.pending = Some(pending),
        _ => {
            *worker = Worker::spawn();
            playback.stop();
            return notices
                .error("The engine failed, which is a bug. The cells are as they were before that step.");
        }
    };
    playback.pay(outcome.moment.generation.saturating_sub(grid.generation()));
    if pending.purpose != Purpose::MakeLists {
        worker.engine = outcome.engine;
    }
    if matches!(pending.purpose, Purpose::Reach(_)) {
        timeline.keep(&outcome.moment, outcome.bytes);
    }
    grid.arrive_at(outcome.moment, outcome.bytes, outcome.lists);
    if let Some(stop) = outcome.stop {
        playback.stop();
        notices.stopped(stop);
    }
}

fn give_up_lists(
    mut grid: ResMut<Grid>,
    mut budget: ResMut<Budget>,
    playback: Res<Playback>,
    settings: Res<Settings>,
    lens: Res<Lens>,
) {
    let Some(lists) = &grid.lists else { return };
    let is_too_large = playback.is_running() && lists.cost_of_next_generation() > Budget::LARGEST_GENERATION;
    let must_go = match chosen_engine(&settings, &lens) {
        Engine::Lists => is_too_large,
        Engine::Auto => is_too_large || playback.is_running() && budget.frames_behind >= 4,
        _ => true,
    };
    if must_go {
        grid.complete_generation();
        (grid.lists, budget.frames_behind) = (None, 0);
    }
}

fn give_job(
    (mut worker, mut grid, mut playback): (ResMut<Worker>, ResMut<Grid>, ResMut<Playback>),
    (settings, lens, timeline): (Res<Settings>, Res<Lens>, Res<Timeline>),
) {
    if worker.is_busy() {
        return;
    }
    if let Some(goal) = playback.goal
        && let Some(moment) = timeline.at(goal, grid.moment())
    {
        (playback.goal, worker.journey) = (None, None);
        if moment.generation != grid.generation() || grid.is_mid_generation() {
            let moment = moment.clone();
            grid.return_to(moment);
        }
    }
    let chosen = chosen_engine(&settings, &lens);
    let purpose = purpose(&playback, chosen);
    let lists_within = match (chosen, purpose) {
        (Engine::Lists, Purpose::MakeLists) => Some(usize::MAX),
        (Engine::Auto, Purpose::Run(speed, _)) => {
            let each = COMFORTABLE_RATE / speed.generations_per_second() - GENERATION_OVERHEAD;
            (each > 0.0).then_some((each as usize).min(Budget::LARGEST_GENERATION / 2))
        }
        (Engine::Lists | Engine::Auto, _) => Some(Budget::LARGEST_GENERATION / 2),
        _ => None,
    };
    let (start, generations) = match purpose {
        Purpose::Reach(goal) => {
            let start = timeline.nearest_before(goal, grid.moment());
            (start, goal.saturating_sub(start.generation))
        }
        _ if grid.lists.is_some() => return,
        Purpose::Run(..) if playback.owed() > 0 => (grid.moment(), playback.owed()),
        Purpose::Run(..) => return,
        Purpose::MakeLists => {
            let question = lists_within.map(|cost| (grid.edition(), grid.generation(), cost));
            if question.is_none() || std::mem::replace(&mut worker.asked_for_lists, question) == question {
                return;
            }
            (grid.moment(), 0)
        }
    };
    let is_flat_out = matches!(purpose, Purpose::Run(Speed::FLAT_OUT, _));
    let to = start.generation.saturating_add(generations);
    if generations == 0 || is_flat_out {
        worker.journey = None;
    } else if worker.journey.as_ref().is_none_or(|journey| journey.to != to) {
        worker.journey = Some(Journey { from: start.generation, to, began: Instant::now() });
    }
    let patience = Duration::from_millis(if is_flat_out { 30 } else { 250 });
    // The lens wants the lists to look at, but has no need of them on the way.
    let engine = if matches!(purpose, Purpose::Reach(_)) { settings.engine } else { chosen };
    let (progress, (reply, inbox)) = (Progress::default(), mpsc::channel());
    let job = Job {
        start: start.clone(),
        generations,
        engine,
        patience,
        lists_within,
        progress: progress.clone(),
        reply,
    };
    // If the thread has gone, so has the reply's sender, and `take_outcome` will notice.
    let _ = worker.jobs.send(job);
    let grid = (grid.edition(), grid.generation());
    worker.pending =
        Some(Pending { purpose, grid, began: Instant::now(), progress, reply: Mutex::new(inbox) });
}

//! Long work that isn't running the pattern: loads, saves, analysis and large edits.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;

use super::Stage;
use super::notices::Notices;
use crate::progress::Progress;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Running>().add_systems(Update, finish_tasks.in_set(Stage::Exchange));
    app.add_systems(Last, wait_for_saves.run_if(on_message::<AppExit>).after(bevy::window::ExitSystems));
}

type Ending = Box<dyn FnOnce(&mut World) + Send>;

pub(super) struct Task {
    pub(super) label: &'static str,
    pub(super) progress: Progress,
    began: Instant,
    thread: JoinHandle<Ending>,
}

impl Task {
    /// A task that ends at once shouldn't flash a progress bar.
    pub(super) fn is_worth_showing(&self) -> bool {
        self.began.elapsed() > Duration::from_millis(200) && !self.progress.is_cancelled()
    }
}

pub(super) const SAVING: &str = "Saving";

#[derive(Resource, Default)]
pub(super) struct Running(pub(super) Vec<Task>);

#[derive(SystemParam)]
pub(super) struct Tasks<'w, 's> {
    running: ResMut<'w, Running>,
    commands: Commands<'w, 's>,
}

impl Tasks<'_, '_> {
    /// Does `work`, on a thread of its own if it may be slow, and then triggers the event that it gives or
    /// shows its error. A task takes the place of any other with its label, unless they are saves.
    pub(super) fn run<E>(
        &mut self,
        label: &'static str,
        may_be_slow: bool,
        work: impl FnOnce(&Progress) -> Result<E, String> + Send + 'static,
    ) where
        E: for<'a> Event<Trigger<'a>: Default>,
    {
        self.running
            .0
            .iter()
            .filter(|task| task.label == label && label != SAVING)
            .for_each(|task| task.progress.cancel());
        let progress = Progress::default();
        let watched = progress.clone();
        let run = move || -> Ending {
            match work(&watched) {
                Ok(event) => Box::new(|world| world.trigger(event)),
                Err(message) => Box::new(|world| world.resource_mut::<Notices>().error(message)),
            }
        };
        if may_be_slow {
            self.running.0.push(Task {
                label,
                progress,
                began: Instant::now(),
                thread: std::thread::spawn(run),
            });
        } else {
            self.commands.queue(run());
        }
    }

    /// Cancels every task, and tells whether there was any.
    pub(super) fn cancel_all(&mut self) -> bool {
        let any = self.running.0.iter().any(|task| !task.progress.is_cancelled());
        self.running.0.iter().for_each(|task| task.progress.cancel());
        any
    }
}

/// Drops something off the frame. Freeing a large pattern takes longer than drawing it.
pub(super) fn discard(value: impl Send + 'static) {
    if let Some(pool) = AsyncComputeTaskPool::try_get() {
        pool.spawn(async move { drop(value) }).detach();
    }
}

fn finish_tasks(mut running: ResMut<Running>, mut notices: ResMut<Notices>, mut commands: Commands) {
    for task in running.0.extract_if(.., |task| task.thread.is_finished()) {
        match task.thread.join() {
            Ok(_) if task.progress.is_cancelled() && task.label != SAVING => {}
            Ok(ending) => commands.queue(ending),
            Err(_) => notices.error(format!("{} failed, which is a bug. Nothing was changed.", task.label)),
        }
    }
}

fn wait_for_saves(mut running: ResMut<Running>) {
    for task in running.0.drain(..).filter(|task| task.label == SAVING) {
        let _ = task.thread.join();
    }
}

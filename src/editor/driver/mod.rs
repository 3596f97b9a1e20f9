//! The driver: the one owner of a sheet's time. It holds the grid, the timeline and the engine.
//!
//! Generations are made in two ways. The list engine is the one that people watch: the window's tick runs its four
//! phases through the calls in `tick.rs`. Whatever the lists can't do within a frame is done by short jobs on the
//! sheet's one [`Universe`](crate::engine::Universe), which `background.rs` starts.

mod background;
mod grid;
mod measured;
mod playback;
mod runner;
mod speed;
mod tick;
mod timeline;
mod viewer_script;

use std::time::Duration;

use background::Background;
pub(crate) use background::Conditions;
pub(crate) use grid::Grid;
pub(crate) use measured::{Measured, MomentId};
pub(crate) use playback::Playback;
pub(crate) use runner::MOST_LISTED_CELLS;
pub(crate) use speed::Speed;
pub(super) use timeline::Samples;
pub(crate) use timeline::Timeline;
use viewer_script::Scripted;

use crate::engine::Stop;
use crate::engine::lists::Lists;
use crate::model::pattern::Point;
use crate::teaching::lens::{Grain, Walk};

pub(crate) struct Driver {
    grid: Grid,
    timeline: Timeline,
    playback: Playback,
    background: Background,
    scripted: Option<Scripted>,
    /// How long the sheet has run in all.
    run_time: Duration,
    /// Time stands still while the sheet waits for a job to make the next cells from these.
    is_held: bool,
    failures: Vec<Failure>,
}

/// Why the driver has stopped by itself.
pub(super) enum Failure {
    Stopped(Stop),
    Crashed,
}

impl Driver {
    pub(super) fn new(present: Measured, timeline: Timeline, speed: Speed, run_time: Duration) -> Self {
        Self {
            grid: Grid::new(present),
            timeline,
            playback: Playback::new(speed),
            background: Background::default(),
            scripted: None,
            run_time,
            is_held: false,
            failures: Vec::new(),
        }
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.grid
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub(crate) fn playback(&self) -> &Playback {
        &self.playback
    }

    pub(crate) fn generation(&self) -> u128 {
        self.grid.present().generation()
    }

    /// The generation that it is at or heading for.
    pub(crate) fn destination(&self) -> u128 {
        self.playback.goal().unwrap_or(self.generation())
    }

    pub(super) fn run_time(&self) -> Duration {
        self.run_time
    }

    pub(crate) fn is_held(&self) -> bool {
        self.is_held
    }

    pub(super) fn set_held(&mut self, is_held: bool) {
        self.is_held = is_held;
    }

    pub(crate) fn set_speed(&mut self, speed: Speed) {
        self.playback.set_speed(speed);
        self.drop_viewer_script_speed();
    }

    pub(super) fn start(&mut self) {
        self.update_playhead();
        self.playback.start();
    }

    /// Stops running, or stops short of the goal.
    pub(crate) fn stop(&mut self) {
        self.playback.stop();
    }

    fn fail(&mut self, failure: Failure) {
        self.playback.stop();
        self.failures.push(failure);
    }

    pub(super) fn take_failures(&mut self) -> Vec<Failure> {
        std::mem::take(&mut self.failures)
    }

    /// Goes to a generation: at once if the timeline has it, and otherwise by making it the goal.
    pub(super) fn go_to(&mut self, generation: u128) {
        self.keep_present();
        let nearest = self.timeline.nearest_before(generation, self.grid.present()).clone();
        if nearest.generation() < generation {
            self.playback.head_for(generation);
            return;
        }
        self.playback.stop();
        if nearest.generation() != self.generation() || self.grid.is_mid_generation() {
            self.show(nearest);
        }
        self.seek_playhead();
    }

    /// Makes the present a checkpoint.
    pub(super) fn keep_present(&mut self) {
        self.timeline.add_checkpoint(self.grid.present());
    }

    /// Takes in a run that was made elsewhere, from this timeline's last edit: its populations, and where it ended.
    pub(super) fn record_run(&mut self, populations: &[u64], last: &Measured) {
        let first = last.generation() + 1 - populations.len() as u128;
        for (generation, &population) in (first..).zip(populations) {
            self.timeline.note_population(generation, population.into());
        }
        self.timeline.add_checkpoint(last);
    }

    fn show(&mut self, present: Measured) {
        self.grid.set(present, None);
        self.grid.make_lists_if_quick();
    }

    /// Stops, and changes to another timeline.
    pub(super) fn replace(&mut self, present: Measured, timeline: Timeline) {
        self.playback.stop();
        self.background.cancel();
        self.timeline = timeline;
        self.show(present);
    }

    /// Makes these cells the present and the timeline's last edit.
    pub(super) fn edit(&mut self, present: Measured) {
        self.show(present);
        self.record_edit();
    }

    /// The one edit that is made in place, so that drawing costs only the cells that are drawn.
    pub(super) fn paint(&mut self, cells: &[Point], state: u8) {
        self.grid.set_cells(cells, state);
        self.record_edit();
    }

    fn record_edit(&mut self) {
        self.grid.rename_present();
        self.timeline.add_edit(self.grid.present());
    }

    /// Ends the timeline at the present.
    pub(super) fn forget_future(&mut self) {
        self.background.cancel();
        self.timeline.forget_after(self.generation());
    }

    /// Frees a little memory, and tells whether it could.
    pub(super) fn drop_checkpoint(&mut self) -> bool {
        self.timeline.drop_checkpoint(self.generation())
    }

    /// Makes the lists, if that takes no time to speak of. Otherwise it is left to a job.
    pub(super) fn make_lists_if_quick(&mut self) {
        self.grid.make_lists_if_quick();
    }

    /// Takes lists that were made for the present.
    pub(super) fn use_lists(&mut self, lists: Lists) {
        self.grid.set(self.grid.present().clone(), Some(lists));
    }

    /// The same, with the way that the lens has taken them.
    pub(super) fn use_walk(&mut self, lists: Lists, walk: Walk) {
        self.stop();
        self.use_lists(lists);
        self.grid.set_walk(walk);
    }

    /// Frees the lists, for when another engine is to run or none is.
    pub(super) fn drop_lists(&mut self) {
        self.complete_generation();
        self.grid.drop_lists();
    }

    /// Runs what is left of a generation that the lens has begun.
    pub(super) fn complete_generation(&mut self) {
        self.grid.complete_generation();
        self.note_population();
    }

    fn note_population(&mut self) {
        self.timeline.note_population(self.generation(), self.grid.present().population);
    }

    /// Takes a step of the lens, and tells whether it could.
    pub(super) fn walk_forward(&mut self, grain: Grain) -> bool {
        match self.grid.walk_forward(grain) {
            Ok(()) => true,
            Err(stop) => {
                self.fail(Failure::Stopped(stop));
                false
            }
        }
    }

    /// Takes back a step of the lens, and tells whether there was one.
    pub(super) fn walk_back(&mut self, grain: Grain) -> bool {
        self.grid.walk_back(grain)
    }
}

#[cfg(test)]
mod tests;

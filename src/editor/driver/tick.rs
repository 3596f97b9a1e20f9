//! What the window's fixed tick calls to run the list engine.

use std::time::Duration;

use super::{Driver, Failure};
use crate::engine::lists::Phase;
use crate::engine::{Stepper, default_max_memory};

impl Driver {
    /// Lets real time pass, so that generations fall due.
    pub(crate) fn pass_time(&mut self, time: Duration) {
        if self.playback.is_going() && !self.is_held {
            self.run_time = self.run_time.saturating_add(time);
            let is_checkpoint_due = self.playback.pass_time(time);
            if is_checkpoint_due {
                self.keep_present();
            }
            if self.playback.is_running() {
                self.follow_viewer_script(time);
            }
        }
    }

    /// Whether the lists may run their next phase. If a limit is in the way, the driver stops and says so.
    pub(crate) fn may_step(&mut self) -> bool {
        let Some(lists) = self.grid.lists() else { return false };
        if !lists.is_mid_generation()
            && let Err(stop) = lists.check_limits(default_max_memory())
        {
            self.fail(Failure::Stopped(stop));
            return false;
        }
        true
    }

    /// Runs a phase, if it is the one that is due.
    pub(crate) fn run_phase(&mut self, phase: Phase) {
        if self.grid.lists().is_some_and(|lists| lists.next_phase() == phase) {
            self.run_next_phase();
        }
    }

    fn run_next_phase(&mut self) {
        self.grid.run_phase();
        // Under History the lists count trails too, so there the population is noted only when it is published.
        if let Some(lists) = self.grid.lists()
            && lists.next_phase() == Phase::Live
            && lists.rule().marks().is_none()
        {
            self.timeline.note_population(lists.generation(), lists.population().into());
        }
    }

    /// Runs the lists to the end of a generation, at once.
    pub(in crate::editor) fn step_lists(&mut self) {
        if self.may_step() {
            self.run_next_phase();
        }
        self.complete_generation();
    }

    /// Jumps ahead if nothing can ever change again, and tells whether it did.
    pub(crate) fn skip_if_still(&mut self, generations: u128) -> bool {
        self.grid.skip_if_still(generations)
    }

    /// Makes the generation that the lists have reached the present.
    pub(crate) fn publish(&mut self) {
        let before = self.generation();
        self.grid.publish();
        self.playback.count_made(self.generation().saturating_sub(before));
        self.note_population();
    }
}

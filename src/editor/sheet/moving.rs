//! Moving a sheet through time. The driver does the moving, and the sheet makes each move a step that can be undone.

use super::Sheet;
use super::error::EditError;
use super::event::Event;
use super::request::{Gesture, Move, Request};
use super::snapshot::Revision;
use crate::editor::driver::{Grid, Measured};
use crate::editor::history::Step;
use crate::engine::lists::{Lists, Position, Stage};
use crate::teaching::lens::{Grain, check_watchable};

impl Sheet {
    pub(super) fn move_in_time(&mut self, how: Move) {
        let from = self.driver.destination();
        let has_goal = self.playback().goal().is_some();
        match how {
            Move::Stop => self.driver.stop(),
            Move::StartOrStop if self.playback().is_running() => self.driver.stop(),
            Move::StartOrStop | Move::Start => {
                self.begin_run();
                self.driver.start();
            }
            Move::Forward(1) if !has_goal && self.grid().is_quick_to_step() => {
                self.driver.stop();
                self.begin_run();
                self.driver.step_lists();
            }
            Move::Forward(generations) => {
                self.begin_run();
                self.driver.go_to(from.saturating_add(generations));
            }
            Move::BeginRun => {
                self.driver.stop();
                self.begin_run();
            }
            Move::Walk(grain) => self.walk(grain),
            Move::WalkBack(grain) => self.walk_back(grain),
            Move::Retrace(grain) => self.retrace(grain),
            Move::CreateLists => self.empty_lists(),
            Move::RestOfGeneration => self.driver.complete_generation(),
            // From the middle of a generation, back is to its start.
            Move::Back if !has_goal && self.grid().is_mid_generation() => self.driver.go_to(from),
            Move::Back => self.rewind(Step::Rewind, Gesture::REWINDING, from.saturating_sub(1)),
            Move::GoTo(generation) => self.rewind(Step::GoTo, Gesture::REWINDING, generation),
            Move::Reset => {
                self.rewind(Step::Reset, Gesture::fresh(), 0);
                self.driver.take_viewer_script_speed();
            }
        }
    }

    /// Any amount of running is one step. Running on from the past leaves the later edits on another branch.
    fn begin_run(&mut self) {
        let has_later_edits = self.timeline().has_edits_after(self.driver.destination());
        if has_later_edits {
            // The version that has those edits must not be the one that loses them.
            self.undo.open_gesture = None;
        }
        self.begin_step(Step::Run, Gesture::RUNNING);
        self.undo.history.forget_redo();
        if has_later_edits {
            self.driver.forget_future();
            self.revision = Revision::fresh();
            self.events.push(Event::Branched);
        }
    }

    /// Looking along the timeline can be undone, but changes nothing, and so leaves what can be redone.
    fn rewind(&mut self, step: Step, gesture: Gesture, generation: u128) {
        let generation = generation.max(self.timeline().start().generation);
        if generation != self.driver.destination() {
            self.begin_step(step, gesture);
        }
        self.driver.go_to(generation);
    }

    /// Takes in a run that a job has made from this revision, such as a census: the populations on the way, and
    /// the `last` moment. It goes there, unless it has been asked for something else meanwhile.
    pub(crate) fn take_run(&mut self, populations: &[u64], last: &Measured) {
        // Such a run knows of no timed pastes.
        let first = last.generation() + 1 - populations.len() as u128;
        if self.driver.pastes().next_after(first).is_some_and(|next| next <= last.generation()) {
            return;
        }
        self.driver.record_run(populations, last);
        if self.is_idle() {
            self.driver.go_to(last.generation());
        }
    }

    fn walk(&mut self, grain: Grain) {
        self.driver.make_lists_if_quick();
        if grain == Grain::Generation && !self.grid().is_quick_to_step() {
            self.move_in_time(Move::Forward(1));
        } else if self.grid().lists().is_some() {
            self.driver.stop();
            // Making the lists moves no time on, and so is no step.
            if !self.grid().is_creating_lists() {
                self.begin_run();
            }
            if self.driver.walk_forward(grain) {
                self.driver.publish();
            }
        }
    }

    /// Beyond the start of the walk it goes by the timeline, and beyond the start of that, into CreateLists.
    fn walk_back(&mut self, grain: Grain) {
        self.driver.stop();
        self.driver.keep_present();
        let generation = self.generation();
        let place_in_generation = self.lens_position().filter(|_| self.grid().is_mid_generation());
        if self.driver.walk_back(grain) {
            if self.lens_position().is_some_and(|position| position.generation != generation) {
                self.begin_step(Step::Rewind, Gesture::REWINDING);
            }
            self.driver.publish();
        } else if self.grid().is_creating_lists() {
            // Nothing comes before CreateLists.
        } else if grain == Grain::Generation {
            self.move_in_time(Move::Back);
        } else if let Some(place) = place_in_generation {
            // The walk began part of the way through this generation, which can be walked again.
            self.move_in_time(Move::Back);
            self.walk_to_stage(place.stage);
            self.driver.walk_back(grain);
        } else if generation == self.timeline().start().generation {
            self.empty_lists();
            if self.grid().is_creating_lists() {
                self.retrace(grain);
            }
        } else {
            let was_edited = self.timeline().edit_before(generation).generation() == generation;
            self.move_in_time(Move::Back);
            // No phase led to cells that were drawn or pasted.
            if !was_edited && !self.driver.pastes().are_due(generation) {
                self.queue.push_front(Request::Move(Move::Retrace(grain)));
            }
        }
    }

    pub(in crate::editor) fn lens_position(&self) -> Option<Position> {
        self.grid().lists().map(Lists::position)
    }

    fn walk_to_stage(&mut self, stage: Stage) {
        while self.lens_position().is_some_and(|position| position.stage < stage) {
            if !self.driver.walk_forward(Grain::Phase) {
                break;
            }
        }
    }

    fn retrace(&mut self, grain: Grain) {
        self.driver.make_lists_if_quick();
        if self.grid().is_quick_to_step() && self.driver.walk_forward(Grain::Generation) {
            self.driver.walk_back(grain);
            self.driver.publish();
        }
    }

    fn empty_lists(&mut self) {
        self.driver.stop();
        if !Grid::can_have_lists(&self.moment().rule) {
            return;
        }
        match check_watchable(self.moment()) {
            Ok(()) => {
                self.driver.use_lists(Lists::before_create_lists(self.moment(), self.listed.as_deref()))
            }
            Err(cause) => self.events.push(Event::Refused(EditError::Unwatchable(cause))),
        }
    }
}

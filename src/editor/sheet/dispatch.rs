//! Taking a sheet's requests in order, and handing each to the code that carries it out.

use std::collections::VecDeque;

use futures_channel::oneshot::{self, Receiver};

use super::Sheet;
use super::error::EditError;
use super::event::Event;
use super::file::Risk;
use super::queue::{JobResult, Navigation};
use super::request::{Move, Request};
use super::selection::Choice;
use super::snapshot::Snapshot;
use crate::editor::driver::Failure;

impl Sheet {
    pub(crate) fn ask(&mut self, request: Request) {
        if let Some(refusal) = self.refusal_of(&request) {
            self.events.push(Event::Refused(refusal));
            return;
        }
        // These are how people get out of a run that has no end, so they can't wait for it.
        let is_stop = matches!(request, Request::Move(Move::StartOrStop | Move::Stop));
        let is_way_out = is_stop || matches!(request, Request::Undo);
        if is_way_out && self.queue.awaits_goal && self.playback().has_long_awaited_goal() {
            self.driver.stop();
            if is_stop {
                self.queue.drop_starts();
                self.poll();
                return;
            }
        }
        self.queue.push(request);
        self.poll();
    }

    fn refusal_of(&self, request: &Request) -> Option<EditError> {
        let is_harmless = request.only_reads()
            || matches!(request, Request::Select(_) | Request::Move(Move::Stop | Move::RestOfGeneration));
        match &self.refusal {
            None if self.is_held_by_script && !is_harmless => Some(EditError::HeldByScript),
            Some(EditError::Frozen) if is_harmless => None,
            refusal => refusal.clone(),
        }
    }

    /// The sheet as it will be once all that has been asked so far is done.
    pub(crate) fn snapshot_in_turn(&mut self) -> Receiver<Snapshot> {
        let (sender, snapshot) = oneshot::channel();
        self.ask(Request::Snapshot(sender));
        snapshot
    }

    /// Whether something will be selected once all that has been asked so far is done.
    pub(crate) fn will_have_selection(&self) -> bool {
        self.queue.leaves_selection().unwrap_or(self.selection.area().is_some())
    }

    /// Whether a random fill is still to come, which may end in a new tab.
    pub(in crate::editor) fn may_spawn(&self) -> bool {
        self.queue.has_random_fill()
    }

    /// Whether a request is waiting for the driver to reach its goal.
    pub(in crate::editor) fn awaits_goal(&self) -> bool {
        self.queue.awaits_goal
    }

    /// Makes this sheet stand in for one that is still to be loaded. It only collects requests.
    pub(in crate::editor) fn collect_requests(&mut self) {
        self.queue.awaits_loading = true;
    }

    pub(in crate::editor) fn take_requests(&mut self) -> VecDeque<Request> {
        self.queue.take_all()
    }

    /// Stops the slow work that the queue is waiting for, and tells whether there was any.
    pub(in crate::editor) fn cancel(&mut self) -> bool {
        let is_waiting = self.queue.has_job() || self.queue.awaits_goal;
        if is_waiting {
            self.driver.stop();
            let dropped = self.queue.cancel();
            self.events.push(Event::Cancelled(dropped));
            self.poll();
        }
        is_waiting
    }

    /// How many requests are held up by slow work.
    pub(crate) fn backlog(&self) -> usize {
        self.queue.len()
    }

    /// Whether all that has been asked is done.
    pub(crate) fn is_idle(&self) -> bool {
        self.queue.is_idle() && self.saver.is_idle()
    }

    /// What a save would destroy, if it is waiting for [`answer`](Self::answer).
    pub(in crate::editor) fn question(&self) -> Option<&Risk> {
        self.saver.question()
    }

    pub(in crate::editor) fn answer(&mut self, overwrite: bool) {
        self.saver.answer(overwrite);
        self.poll_saver();
    }

    /// Takes in finished work, and carries on down the queue as far as is possible without waiting.
    pub(in crate::editor) fn poll(&mut self) {
        self.take_job_result();
        while let Some(request) = self.queue.pop() {
            let needs_goal = self.playback().goal().is_some() && self.must_arrive_before(&request);
            if !needs_goal {
                self.queue.awaits_goal = false;
                self.begin(request);
            } else if self.playback().has_long_awaited_goal() && !self.queue.awaits_goal {
                self.begin_short_of_goal(request);
            } else {
                self.queue.push_front(request);
                self.queue.awaits_goal = true;
                break;
            }
            self.take_job_result();
        }
        self.driver.set_held(self.queue.has_job());
        for failure in self.driver.take_failures() {
            self.events.push(match failure {
                Failure::Stopped(stop) => Event::Stopped(stop),
                Failure::Crashed => Event::Crashed,
            });
        }
        self.poll_saver();
    }

    fn poll_saver(&mut self) {
        self.saver.poll(&self.services.jobs, &self.services.store, &mut self.events);
        if self.saver.take_has_dropped_all() {
            self.queue.drop_saves_to_own_file();
        }
    }

    /// Whether a request means the generation that the sheet is heading for, and can't just build on the goal.
    fn must_arrive_before(&self, request: &Request) -> bool {
        match request {
            Request::Undo | Request::Redo | Request::GoBack(_) | Request::GoBackToFile(..) => false,
            Request::Annotate(..) | Request::SwitchViewerScript(_) | Request::DeleteOtherVersions => false,
            Request::TakeBack(_) => false,
            Request::Move(Move::Forward(_)) => self.timeline().has_edits_after(self.driver.destination()),
            Request::Move(Move::Back | Move::GoTo(_) | Move::Reset) => false,
            Request::Select(Choice::Nothing | Choice::Area(_)) => false,
            Request::Edit(..) | Request::Paint { .. } | Request::Select(_) | Request::Move(_) => true,
            Request::Save(_) | Request::Snapshot(_) | Request::PlaceLens(_) | Request::Renumber(_) => true,
        }
    }

    /// Someone who has watched the sheet head for its goal for a while means the generation that they see.
    fn begin_short_of_goal(&mut self, request: Request) {
        if !request.only_reads() {
            self.driver.stop();
        }
        if !matches!(request, Request::Move(Move::StartOrStop)) {
            self.begin(request);
        }
    }

    fn begin(&mut self, request: Request) {
        match request {
            Request::Edit(edit, gesture) => self.begin_edit(edit, gesture),
            Request::Paint { cells, state, gesture } => self.paint(cells, state, gesture),
            Request::Select(choice) => self.selection = self.selection.changed_to(choice, self.moment()),
            Request::Annotate(notes, gesture) => self.annotate(notes, gesture),
            Request::SwitchViewerScript(is_on) => self.switch_viewer_script(is_on),
            Request::Renumber(generation) => self.renumber(generation),
            Request::Undo => self.begin_loading(Navigation::Undo, self.history().undo_target()),
            Request::TakeBack(gesture) if self.undo.open_gesture == Some(gesture) => {
                self.begin(Request::Undo)
            }
            Request::TakeBack(_) => {}
            Request::PlaceLens(place) => self.return_lens_to(&place),
            Request::Redo => self.begin_loading(Navigation::Redo, self.history().redo_target()),
            Request::GoBack(version) => self.begin_loading(Navigation::GoBack, Some(version)),
            Request::GoBackToFile(file, rule_folders) => self.begin_reading(file, rule_folders),
            Request::DeleteOtherVersions => self.delete_other_versions(),
            Request::Move(how) => self.move_in_time(how),
            Request::Save(path) => {
                self.usage.is_touched = true;
                self.saver.push(self.snapshot(), path);
            }
            // Sending fails only if whoever asked has lost interest.
            Request::Snapshot(sender) => {
                drop(sender.send(Snapshot { lens: self.lens_place(), ..self.snapshot() }))
            }
        }
    }

    /// The changes that are waiting were meant for the version that couldn't be loaded.
    fn fail_to_go_back(&mut self, cause: Event) {
        self.queue.cancel();
        self.events.push(cause);
    }

    fn take_job_result(&mut self) {
        match self.queue.finish_job() {
            None => {}
            Some(Ok(JobResult::Edit(step, gesture, outcome))) => match *outcome {
                Ok(outcome) => self.finish_edit(step, gesture, outcome),
                Err(error) => self.events.push(Event::Refused(error)),
            },
            Some(Ok(JobResult::Version(way, loaded))) => match *loaded {
                Ok(loaded) => self.change_version(way, loaded),
                Err(error) => self.fail_to_go_back(Event::VersionUnreadable(error)),
            },
            Some(Ok(JobResult::ReplacedFile(read))) => match *read {
                Ok(Ok(pattern)) => self.go_back_to_file(pattern),
                Ok(Err(error)) => self.fail_to_go_back(Event::NotAPattern(error)),
                Err(error) => self.fail_to_go_back(Event::VersionUnreadable(error)),
            },
            Some(Err(_)) => {
                self.driver.stop();
                self.events.push(Event::Crashed);
            }
        }
    }
}

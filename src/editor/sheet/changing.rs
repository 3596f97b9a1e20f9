//! Changing a sheet's cells or notes, and going to another version.

use std::path::PathBuf;
use std::sync::Arc;

use super::change::{Change, Outcome};
use super::edit::Edit;
use super::error::EditError;
use super::event::Event;
use super::file::reader;
use super::notes::Notes;
use super::queue::{JobResult, Navigation};
use super::request::Gesture;
use super::selection::Selection;
use super::snapshot::{Revision, Snapshot};
use super::undo::Unstored;
use super::{LONG_RUN, Sheet, state_of};
use crate::editor::driver::{Driver, Measured, Timeline};
use crate::editor::history::{Details, LoadedVersion, ReplacedFile, Step, VersionId};
use crate::formats::viewer_script::Anchor;
use crate::formats::{Document, Reader};
use crate::model::Moment;
use crate::model::pattern::Point;
use crate::support::jobs::{JobKind, Task};

impl Sheet {
    /// Writes the sheet as it stands into its current version, which is about to be left.
    fn update_history(&mut self) {
        self.undo.history.update(state_of(&self.driver, &self.details, &self.selection));
        let samples = self.timeline().shared_samples();
        self.undo.keep_unstored(Unstored { selection: self.selection.clone(), samples });
    }

    /// Starts a new version, unless this gesture has already.
    pub(super) fn begin_step(&mut self, step: Step, gesture: Gesture) {
        if self.undo.open_gesture != Some(gesture) {
            self.update_history();
            self.undo.history.begin_step(step);
            self.undo.open_gesture = Some(gesture);
        }
    }

    /// The same, for a step that makes something.
    pub(super) fn begin_change(&mut self, step: Step, gesture: Gesture) {
        self.begin_step(step, gesture);
        self.undo.history.forget_redo();
        self.usage.is_touched = true;
        self.details.is_as_opened = false;
        self.revision = Revision::fresh();
    }

    /// Every edit of the cells passes through here.
    fn edit(&mut self, step: Step, gesture: Gesture, change: impl FnOnce(&mut Driver)) {
        self.begin_change(step, gesture);
        if self.timeline().has_edits_after(self.generation()) {
            self.events.push(Event::Branched);
        }
        let start = self.timeline().start().generation;
        change(&mut self.driver);
        self.update_viewer_script();
        if self.timeline().start().generation > start {
            self.events.push(Event::TimelineFull(self.timeline().start().generation));
        }
    }

    pub(super) fn paint(&mut self, mut cells: Vec<Point>, state: u8, gesture: Gesture) {
        self.driver.complete_generation();
        let Moment { pattern, rule, .. } = self.moment();
        // The rule may have changed while the stroke waited its turn.
        let state = if u16::from(state) < rule.states() { state } else { 1 };
        cells.retain(|&cell| rule.topology().area().contains(cell) && pattern.state(cell) != state);
        if !cells.is_empty() {
            let step = if state == 0 { Step::Erase } else { Step::Draw };
            self.edit(step, gesture, |driver| driver.paint(&cells, state));
        }
    }

    pub(super) fn annotate(&mut self, notes: Notes, gesture: Gesture) {
        let notes = notes.put_in(self.notes());
        if notes != *self.notes() {
            self.begin_change(Step::Annotate, gesture);
            self.details.notes = Arc::new(self.with_anchor(notes, None));
            self.details.has_typed_notes = true;
            self.update_viewer_script();
        }
    }

    pub(super) fn switch_viewer_script(&mut self, is_on: bool) {
        if self.has_commands() && self.viewer_script().is_some() != is_on {
            self.begin_change(Step::SwitchViewerScript, Gesture::fresh());
            self.details.notes = Arc::new(self.with_anchor(self.notes().clone(), Some(!is_on)));
            self.update_viewer_script();
        }
    }

    pub(super) fn begin_edit(&mut self, edit: Edit, gesture: Gesture) {
        if edit.needs_selection() && self.selection.area().is_none() {
            self.events.push(Event::Refused(EditError::NothingSelected));
            return;
        }
        if edit == Edit::SetRule(self.moment().rule) {
            return;
        }
        self.driver.complete_generation();
        let (moment, selection) = (self.moment().clone(), self.selection.clone());
        let is_quick = edit.is_quick(self.grid().present(), &selection);
        let task = Task::new(JobKind::Shown("Editing"), move |progress| {
            JobResult::Edit(edit.step(), gesture, Box::new(edit.apply(moment, selection, progress)))
        });
        self.queue.wait_for(self.services.jobs.start(task.quick_if(is_quick)));
    }

    pub(super) fn finish_edit(&mut self, step: Step, gesture: Gesture, outcome: Outcome) {
        match outcome {
            Outcome::Unchanged => {}
            Outcome::Selected(selection, count) => {
                self.selection = selection;
                self.events.push(Event::SelectedAlike(count));
            }
            Outcome::Changed(change) => self.apply_change(step, gesture, change),
            Outcome::New(document) => self.take_new_pattern(step, gesture, document),
        }
    }

    fn apply_change(&mut self, step: Step, gesture: Gesture, change: Change) {
        let Change { present, selection, clipped, dropped, took_rule, was_moved_onto_grid, replaced, notes } =
            change;
        let grid_before = self.moment().rule.topology();
        self.edit(step, gesture, |driver| driver.edit(present));
        self.selection = selection;

        if let Some(notes) = notes {
            self.take_pasted_notes(&notes);
        }
        self.events.extend(replaced.map(Event::Replaced));
        let rule = self.moment().rule;
        if took_rule {
            self.events.push(Event::TookRule(rule));
        }
        if let Some(dropped) = dropped {
            self.events.push(Event::Dropped(dropped));
        }
        if was_moved_onto_grid {
            self.events.push(Event::MovedOntoGrid);
        }
        if clipped > 0 {
            self.events.push(Event::Clipped(clipped));
        }
        if rule.topology() != grid_before && !rule.topology().is_plane() {
            self.events.push(Event::Reshaped);
        }
    }

    /// LifeViewer's commands, apart from labels, were written for where the cells were, so they are turned off.
    fn take_pasted_notes(&mut self, pasted: &Document) {
        if Notes::of(self.notes()) == Notes::default() && Notes::of(pasted) != Notes::default() {
            let is_off = pasted.has_commands_besides_labels().then_some(true);
            self.details.notes = Arc::new(self.with_anchor(Notes::of(pasted).put_in(self.notes()), is_off));
            self.details.has_typed_notes = true;
            self.update_viewer_script();
        }
    }

    pub(super) fn renumber(&mut self, generation: u128) {
        self.driver.complete_generation();
        let (before, bytes) = (self.moment().clone(), self.grid().present().bytes);
        if before.rule.alternates() && generation % 2 != before.generation % 2 {
            self.events.push(Event::Refused(EditError::OtherParity));
            return;
        }
        if generation == before.generation && generation == self.timeline().start().generation {
            return;
        }
        self.begin_change(Step::Renumber, Gesture::fresh());
        // A viewer script starts again from here.
        if let Some(anchor) = self.notes().anchor {
            let anchor = Some(Anchor { generation, is_pasted: true, ..anchor });
            self.details.notes = Arc::new(Document { anchor, ..self.notes().clone() });
        }
        let present = Measured::of_size(Moment { generation, ..before }, bytes);
        self.driver.replace(present.clone(), Timeline::new(&present));
        self.load_viewer_script();
    }

    /// A new soup takes the place of a pattern that is only being looked at. Otherwise it gets a tab of its own.
    fn take_new_pattern(&mut self, step: Step, gesture: Gesture, document: Document) {
        let is_running = self.playback().is_running();
        let has_file = self.file().is_some() || !self.saver.is_idle();
        if has_file || self.is_unsaved() || self.driver.run_time() >= LONG_RUN {
            self.events.push(Event::Spawned(Box::new(document), is_running));
            return;
        }
        self.begin_change(step, gesture);
        self.replace_pattern(Snapshot::of(&document));
        if is_running {
            self.driver.start();
        }
    }

    fn replace_pattern(&mut self, Snapshot { present, timeline, selection, details, .. }: Snapshot) {
        self.driver.replace(present, timeline);
        self.selection = selection;
        self.details = details;
        self.load_viewer_script();
        self.events.push(Event::Reshaped);
    }

    /// Starts to load a version. It is quick unless some of its moments have to be read from the workspace.
    pub(super) fn begin_loading(&mut self, way: Navigation, version: Option<VersionId>) {
        let Some(version) = version else { return };
        self.update_history();
        let Some(to_load) = self.history().to_load(version) else { return };
        let (is_quick, store) = (to_load.is_in_memory(), Arc::clone(&self.services.store));
        let task = Task::new(JobKind::Shown("Going back"), move |_| {
            JobResult::Version(way, Box::new(to_load.load(&mut store.moment_reader())))
        });
        self.queue.wait_for(self.services.jobs.start(task.quick_if(is_quick)));
    }

    pub(super) fn change_version(&mut self, way: Navigation, loaded: LoadedVersion) {
        let LoadedVersion { version, mut timeline, present, missing_present, damage } = loaded;
        match way {
            Navigation::Undo => self.undo.history.undo(),
            Navigation::Redo => self.undo.history.redo(),
            Navigation::GoBack => self.begin_change(Step::GoBack, Gesture::fresh()),
        }
        if !damage.is_empty() {
            if way != Navigation::GoBack {
                self.undo.history.begin_recovery();
            }
            self.events.push(Event::Recovered(damage));
        }
        self.selection = Selection::of_area(version.selection);
        if let Some(unstored) = self.undo.current_unstored() {
            self.selection = unstored.selection.clone();
            timeline.resume(version.timeline.end, Some(Arc::clone(&unstored.samples)));
        }
        if way == Navigation::GoBack || version.details.origin != self.details.origin {
            self.events.push(Event::Reshaped);
        }
        self.details = version.details.clone();
        self.undo.open_gesture = None;
        self.revision = Revision::fresh();
        self.driver.replace(present, timeline);
        self.load_viewer_script();
        if let Some(goal) = version.timeline.goal.or(missing_present) {
            self.driver.go_to(goal);
        }
    }

    /// Starts to read the pattern in a file that a save replaced.
    pub(super) fn begin_reading(&mut self, file: ReplacedFile, rule_folders: Vec<PathBuf>) {
        let store = Arc::clone(&self.services.store);
        let task = Task::new(JobKind::Shown("Going back"), move |progress| {
            let reader = Reader { progress: progress.clone(), ..reader(&rule_folders) };
            let read = |bytes: Vec<u8>| match reader.read(&bytes[..]) {
                Ok(loaded) => Ok(Snapshot::of(&loaded.document)),
                Err(error) => Err(error.in_file(file.name())),
            };
            JobResult::ReplacedFile(Box::new(store.read_replaced(&file).map(read)))
        });
        self.queue.wait_for(self.services.jobs.start(task));
    }

    pub(super) fn go_back_to_file(&mut self, pattern: Snapshot) {
        self.begin_change(Step::GoBack, Gesture::fresh());
        // It counts as an earlier form of the same pattern, so that it can be saved again unasked.
        let origin = self.saved_state().map_or(self.details.origin, |saved| saved.origin);
        let details = Details { origin, is_as_opened: false, ..pattern.details };
        self.replace_pattern(Snapshot { details, ..pattern });
    }

    pub(super) fn delete_other_versions(&mut self) {
        self.undo.history.delete_others(state_of(&self.driver, &self.details, &self.selection));
        self.undo.open_gesture = None;
        self.saver.deleted.append(&mut self.saver.replaced);
    }
}

//! A sheet: the one owner of an open pattern, with its driver, history, selection and file.
//!
//! Its fields are private. Every change is a [`Request`] handed to [`Sheet::ask`], which takes them strictly in
//! order: at once if they are quick, and otherwise in a job while later ones wait. So no change can escape the
//! history, or overtake another. Only running and stopping can bypass the queue: they belong to the [`Driver`].

mod change;
mod changing;
mod dispatch;
mod edit;
mod error;
mod event;
mod file;
mod lens_place;
mod moving;
mod notes;
mod objects;
mod queue;
mod record;
mod request;
mod revised;
mod saving;
mod selection;
mod shape;
mod snapshot;
mod stamp;
mod states;
mod tiling;
mod undo;
mod viewer_script;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use edit::Edit;
pub(crate) use error::EditError;
pub(crate) use event::Event;
pub(crate) use file::{File, Fingerprint, OutsideChange, Risk, is_rule_file, reader};
pub(crate) use notes::Notes;
use queue::RequestQueue;
pub(super) use record::{SheetRecord, Usage};
pub(crate) use request::{Gesture, Move, Request};
pub(crate) use revised::Revised;
use rustc_hash::FxHashSet;
pub(super) use saving::SavedState;
use saving::Saver;
pub(crate) use selection::{Choice, Selection, object_near};
pub(crate) use snapshot::{Revision, Snapshot};
pub(crate) use stamp::{Blend, Stamp};
pub(crate) use states::Dropped;
use undo::Undo;
use viewer_script::ViewerScriptSource;

use super::driver::{Driver, Grid, MomentId, Playback, Timeline};
use super::history::{Details, History, HistoryStore, LoadedVersion, ReplacedFile, SheetState, Step};
use crate::formats::Document;
use crate::model::Moment;
use crate::model::pattern::Point;
use crate::support::jobs::Jobs;
use crate::support::text::excerpt;

/// A sheet that has run for this long is never tidied away, though nothing was edited.
const LONG_RUN: Duration = Duration::from_secs(60);

pub(crate) struct Sheet {
    driver: Driver,
    selection: Selection,
    details: Details,
    viewer_script_source: ViewerScriptSource,
    undo: Undo,
    queue: RequestQueue,
    saver: Saver,
    revision: Revision,
    usage: Usage,
    /// The cells in the order in which their file listed them, for CreateLists to read.
    listed: Option<Arc<[Point]>>,
    /// While there is one, it is the answer to every request that could change the cells.
    refusal: Option<EditError>,
    /// While it is held, only the script that holds it can change it.
    is_held_by_script: bool,
    events: Vec<Event>,
    services: Services,
}

/// What a sheet is given by its tab.
#[derive(Clone)]
pub(super) struct Services {
    pub(super) jobs: Jobs,
    pub(super) store: Arc<dyn HistoryStore>,
}

impl Sheet {
    /// A sheet with no history yet. If it has a `file`, that holds its present.
    pub(super) fn new(snapshot: Snapshot, file: Option<File>, usage: Usage, services: Services) -> Self {
        let saved = file.map(|file| SavedState::holding(&snapshot, file));
        let Snapshot { present, timeline, selection, details, speed, listed, .. } = snapshot;
        let history = History::new(SheetState {
            timeline: &timeline,
            present: &present,
            goal: None,
            details: &details,
            selection: selection.rectangle(),
        });
        let mut sheet = Self {
            driver: Driver::new(present, timeline, speed, Duration::ZERO),
            selection,
            details,
            viewer_script_source: ViewerScriptSource::default(),
            undo: Undo::new(history),
            queue: RequestQueue::default(),
            saver: Saver::new(saved, Vec::new()),
            revision: Revision::fresh(),
            usage,
            listed,
            refusal: None,
            is_held_by_script: false,
            events: Vec::new(),
            services,
        };
        sheet.load_viewer_script();
        sheet
    }

    /// A sheet as it was stored. `current` is its history's current version.
    pub(super) fn restored(record: SheetRecord, current: LoadedVersion, services: Services) -> Self {
        let mut sheet = Self {
            driver: Driver::new(current.present, current.timeline, record.speed, record.run_time),
            selection: Selection::of_area(current.version.selection),
            details: current.version.details.clone(),
            viewer_script_source: ViewerScriptSource::default(),
            undo: Undo::new(record.history),
            queue: RequestQueue::default(),
            saver: Saver::new(record.saved, record.replaced),
            revision: Revision::fresh(),
            usage: record.usage,
            listed: record.listed,
            refusal: None,
            is_held_by_script: false,
            events: Vec::new(),
            services,
        };
        sheet.load_viewer_script();
        if let Some(generation) = current.missing_present {
            sheet.driver.go_to(generation);
        } else if let Some(place) = record.lens {
            sheet.return_lens_to(&place);
        }
        sheet
    }

    /// A copy of its history, with the current version up to date. Updating its own would make that hold on to every
    /// stage of a stroke or a run.
    pub(super) fn updated_history(&self) -> History {
        let mut history = self.undo.history.clone();
        history.update(state_of(&self.driver, &self.details, &self.selection));
        history
    }

    /// All that its workspace keeps.
    pub(super) fn record(&self) -> SheetRecord {
        SheetRecord {
            history: self.updated_history(),
            saved: self.saver.saved.clone(),
            replaced: self.saver.replaced.clone(),
            deleted: self.saver.deleted.clone(),
            usage: self.usage(),
            speed: self.playback().speed(),
            run_time: self.driver.run_time(),
            listed: self.listed.clone(),
            lens: self.is_under_lens().then(|| self.lens_place()).flatten(),
        }
    }

    /// The sheet as it is now. [`snapshot_in_turn`](Self::snapshot_in_turn) waits for what has been asked.
    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot {
            present: self.grid().present().clone(),
            timeline: self.timeline().without_checkpoints(),
            selection: self.selection.clone(),
            details: self.details.clone(),
            speed: self.playback().speed(),
            listed: self.listed.clone(),
            lens: None,
            revision: self.revision,
        }
    }

    pub(crate) fn driver(&self) -> &Driver {
        &self.driver
    }

    pub(crate) fn driver_mut(&mut self) -> &mut Driver {
        &mut self.driver
    }

    pub(crate) fn grid(&self) -> &Grid {
        self.driver.grid()
    }

    pub(crate) fn moment(&self) -> &Moment {
        &self.grid().present().moment
    }

    pub(crate) fn generation(&self) -> u128 {
        self.driver.generation()
    }

    pub(crate) fn population(&self) -> u128 {
        self.grid().present().population
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        self.driver.timeline()
    }

    pub(crate) fn playback(&self) -> &Playback {
        self.driver.playback()
    }

    pub(crate) fn selection(&self) -> &Selection {
        &self.selection
    }

    pub(crate) fn notes(&self) -> &Document {
        &self.details.notes
    }

    pub(crate) fn file(&self) -> Option<&File> {
        self.saver.file()
    }

    pub(super) fn saved_state(&self) -> Option<&SavedState> {
        self.saver.saved.as_ref()
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    pub(super) fn history(&self) -> &History {
        &self.undo.history
    }

    /// The files that its saves have replaced, the oldest first.
    pub(crate) fn replaced_files(&self) -> &[ReplacedFile] {
        &self.saver.replaced
    }

    pub(super) fn add_replaced_file(&mut self, file: ReplacedFile) {
        self.saver.replaced.push(file);
    }

    pub(super) fn mark_as_touched(&mut self) {
        self.usage.is_touched = true;
    }

    /// What would be undone, and what redone.
    pub(crate) fn undo_labels(&self) -> [Option<&'static str>; 2] {
        self.undo.history.undo_and_redo_steps().map(|step| step.map(Step::words))
    }

    pub(crate) fn title(&self) -> String {
        let file_name = || Some(self.file()?.path.file_name()?.to_string_lossy().into_owned());
        excerpt(&self.notes().name.clone().or_else(file_name).unwrap_or_else(|| "Untitled".into()))
    }

    /// Whether it is shown as edited. We compare the sheet with its last save, or with what was opened.
    /// Running alone doesn't make a sheet unsaved.
    pub(crate) fn is_unsaved(&self) -> bool {
        match &self.saver.saved {
            Some(saved) => !saved.is_up_to_date(&self.details, self.timeline(), self.generation()),
            None => !self.details.is_as_opened,
        }
    }

    pub(super) fn usage(&self) -> Usage {
        Usage { is_touched: self.usage.is_touched || self.driver.run_time() >= LONG_RUN, ..self.usage }
    }

    /// Whether it is an empty grid that nothing has been done with.
    pub(super) fn is_blank(&self) -> bool {
        !self.usage().is_touched
            && self.undo_labels() == [None, None]
            && self.is_idle()
            && self.file().is_none()
            && self.details.is_as_opened
            && self.timeline().start().pattern.is_empty()
    }

    /// While a lesson needs the cells to stay as they are, every request that could change them is refused.
    pub(crate) fn is_frozen(&self) -> bool {
        self.refusal == Some(EditError::Frozen)
    }

    pub(super) fn refuse_changes(&mut self, refusal: Option<EditError>) {
        self.refusal = refusal;
    }

    /// The memory that the history and the timeline take, at most.
    pub(super) fn past_bytes(&self) -> usize {
        self.undo.history.bytes() + self.timeline().bytes()
    }

    /// Frees a little memory that can be read or computed again, and tells whether it could.
    pub(super) fn free_some_memory(&mut self) -> bool {
        self.undo.unload_oldest(self.driver.timeline()) || self.driver.drop_checkpoint()
    }

    /// The workspace has these moments, so they may be freed.
    pub(super) fn note_stored(&mut self, moments: Arc<FxHashSet<MomentId>>) {
        self.undo.stored = moments;
    }

    pub(super) fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    #[cfg(test)]
    pub(super) fn save_by_downloading(&mut self) {
        self.saver.downloads = true;
    }
}

fn state_of<'a>(driver: &'a Driver, details: &'a Details, selection: &Selection) -> SheetState<'a> {
    SheetState {
        timeline: driver.timeline(),
        present: driver.grid().present(),
        goal: driver.playback().goal(),
        details,
        selection: selection.rectangle(),
    }
}

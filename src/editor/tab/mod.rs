//! One tab: a sheet, its views and lesson, and the workspace that keeps them.
//!
//! A tab from an earlier start is loaded only when it is first shown. Until then an empty sheet stands in for its
//! own, and collects whatever is asked of it.

mod autosave;
mod loading;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use autosave::{Autosave, ChangeStamp};
pub(super) use loading::{LoadMode, LoadReport};
use loading::{Loaded, Unloaded};

use super::sheet::{EditError, File, Services, Sheet, Snapshot, Usage};
use super::storage::{StorageError, Store, WorkspaceId};
use super::workspace::{LessonPlace, Listing, Place, Summary, TabRecord, Timestamp, Views, Workspace};
use crate::formats::Document;
use crate::support::jobs::Jobs;
use crate::teaching::lesson::Player;

/// Names a tab for as long as the program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TabId(u64);

impl TabId {
    fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

pub(crate) struct Tab {
    id: TabId,
    pub(super) sheet: Sheet,
    pub(super) views: Views,
    lesson: Option<Player>,
    pub(super) closure: Option<Closure>,
    pub(super) autosave: Autosave,
    unloaded: Option<Unloaded>,
    jobs: Jobs,
}

pub(super) struct Closure {
    pub(super) position: usize,
    pub(super) time: Timestamp,
    pub(super) fate: Fate,
}

/// What is to become of a closed tab.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    ToBeStored,
    Stored,
    /// Its workspace is left as it is: it couldn't be loaded, or couldn't be stored and the user has let it go.
    Abandoned,
    Deleted,
}

impl Tab {
    pub(super) fn new(
        snapshot: Snapshot,
        file: Option<File>,
        usage: Usage,
        store: &Arc<dyn Store>,
        jobs: &Jobs,
    ) -> Self {
        let autosave = Autosave::new(Workspace::new(store, WorkspaceId::fresh()), 0);
        Self::with(autosave, snapshot, file, usage, jobs)
    }

    /// It needs a `claim_lock` unless the workspace has been claimed.
    pub(super) fn unloaded(
        workspace: Workspace,
        summary: Summary,
        claim_lock: Option<Arc<Mutex<()>>>,
        jobs: &Jobs,
    ) -> Self {
        let (autosave, empty) = (Autosave::new(workspace, summary.bytes), Snapshot::of(&Document::default()));
        let mut tab = Self::with(autosave, empty, None, Usage::default(), jobs);
        tab.sheet.collect_requests();
        tab.unloaded = Some(Unloaded::new(summary, claim_lock));
        tab
    }

    fn with(autosave: Autosave, snapshot: Snapshot, file: Option<File>, usage: Usage, jobs: &Jobs) -> Self {
        let services = Services { jobs: jobs.clone(), store: autosave.workspace.clone() };
        Self {
            id: TabId::fresh(),
            sheet: Sheet::new(snapshot, file, usage, services),
            views: Views::default(),
            lesson: None,
            closure: None,
            autosave,
            unloaded: None,
            jobs: jobs.clone(),
        }
    }

    pub(crate) fn id(&self) -> TabId {
        self.id
    }

    pub(crate) fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    pub(crate) fn views(&self) -> &Views {
        &self.views
    }

    pub(crate) fn title(&self) -> String {
        match &self.unloaded {
            Some(unloaded) if unloaded.summary.title.is_empty() => "Untitled".into(),
            Some(unloaded) => unloaded.summary.title.clone(),
            None => self.sheet.title(),
        }
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        match &self.unloaded {
            Some(unloaded) => unloaded.summary.is_unsaved,
            None => self.sheet.is_unsaved(),
        }
    }

    #[cfg(test)]
    pub(crate) fn workspace_id(&self) -> &WorkspaceId {
        &self.autosave.id
    }

    /// The size of its workspace, as of the last autosave.
    pub(crate) fn stored_bytes(&self) -> u64 {
        self.autosave.bytes
    }

    /// Whether anybody has made anything in it.
    pub(super) fn is_touched(&self) -> bool {
        match &self.unloaded {
            Some(unloaded) => !unloaded.summary.is_disposable,
            None => self.sheet.usage().is_touched || !self.views.named.is_empty(),
        }
    }

    /// Whether all that it holds can be had again from where it came.
    pub(super) fn is_disposable(&self) -> bool {
        let has_source = !self.is_loaded() || self.sheet.usage().has_source && self.lesson.is_none();
        has_source && !self.is_touched()
    }

    /// Whether it is an empty grid that nothing has been done with.
    pub(crate) fn is_blank(&self) -> bool {
        self.is_loaded() && self.sheet.is_blank() && !self.is_touched() && self.lesson.is_none()
    }

    pub(crate) fn lesson(&self) -> Option<&Player> {
        self.lesson.as_ref()
    }

    pub(crate) fn lesson_mut(&mut self) -> Option<&mut Player> {
        self.lesson.as_mut()
    }

    /// Gives back the lesson that it had.
    pub(super) fn set_lesson(&mut self, lesson: Option<Player>) -> Option<Player> {
        let holds_pattern = lesson.as_ref().is_some_and(|player| player.page().holds_pattern());
        if self.is_loaded() {
            self.sheet.refuse_changes(holds_pattern.then_some(EditError::Frozen));
        }
        std::mem::replace(&mut self.lesson, lesson)
    }

    pub(super) fn fate(&self) -> Option<Fate> {
        self.closure.as_ref().map(|closure| closure.fate)
    }

    /// How it appears under Earlier work, once it has been closed.
    pub(super) fn listing(&self) -> Option<Listing> {
        let summary = Summary {
            title: self.title(),
            tab: None,
            is_unsaved: self.is_unsaved(),
            is_disposable: self.is_disposable(),
            bytes: self.autosave.bytes,
            time: self.closure.as_ref()?.time,
        };
        Some(Listing { id: self.autosave.id.clone(), summary, problem: None, predates_tabs: false })
    }

    /// Loads it if need be, and makes its lists.
    pub(super) fn show(&mut self) {
        self.load(LoadMode::Whole);
        self.sheet.driver_mut().make_lists_if_quick();
    }

    /// Out of sight it has no use for its lists, unless the lens is in the middle of them.
    pub(super) fn hide(&mut self) {
        if !self.sheet.grid().is_mid_generation() {
            self.sheet.driver_mut().drop_lists();
        }
    }

    pub(crate) fn is_loaded(&self) -> bool {
        self.unloaded.is_none()
    }

    /// Whether it is being loaded, and hasn't failed before.
    pub(super) fn is_opening(&self) -> bool {
        self.unloaded.as_ref().is_some_and(|unloaded| unloaded.is_loading() && unloaded.failure().is_none())
    }

    /// Why its workspace can't be read just now.
    pub(crate) fn load_failure(&self) -> Option<&StorageError> {
        self.unloaded.as_ref()?.failure()
    }

    /// Starts to load it, unless it is loaded or loading.
    pub(super) fn load(&mut self, mode: LoadMode) {
        if let Some(unloaded) = &mut self.unloaded
            && !unloaded.is_loading()
        {
            let workspace = &self.autosave.workspace;
            let services = Services { jobs: self.jobs.clone(), store: workspace.clone() };
            let is_free = workspace.try_lock().is_ok();
            unloaded.start(workspace, services, mode, is_free);
        }
    }

    pub(super) fn load_again_if_due(&mut self, now: Duration) {
        if self.unloaded.as_ref().is_some_and(|unloaded| unloaded.is_time_to_try_again(now)) {
            self.load(LoadMode::Whole);
        }
    }

    /// If loading has just ended: what it found, or why it failed.
    pub(super) fn finish_loading(&mut self, now: Duration) -> Option<Result<LoadReport, StorageError>> {
        let result = self.unloaded.as_mut()?.finish(now)?;
        let requests = self.sheet.take_requests();
        let is_held_by_script = self.sheet.is_held_by_script();
        let outcome = match result {
            Ok(Loaded { sheet, views, lesson, report, id }) => {
                self.unloaded = None;
                self.sheet = sheet;
                self.views = views;
                self.set_lesson(lesson);
                self.autosave.id = id;
                self.autosave.retry();
                Ok(report)
            }
            Err(error) => {
                self.sheet.refuse_changes(Some(EditError::NotOpen));
                Err(error)
            }
        };
        for request in requests {
            self.sheet.ask(request);
        }
        self.sheet.set_held_by_script(is_held_by_script);
        Some(outcome)
    }

    /// Whether its queue has drained, and storing it has succeeded or failed.
    pub(super) fn is_at_rest(&self) -> bool {
        self.sheet.is_idle() && self.autosave.is_at_rest()
    }

    /// Takes in a finished autosave, and starts another if one is due. Tells whether its workspace has forked.
    pub(super) fn keep_stored(&mut self, place: Option<Place>, now: Duration, is_urgent: bool) -> bool {
        let mut has_forked = false;
        if let Some(stored) = self.autosave.finish(now) {
            has_forked = stored.id != self.autosave.id;
            self.autosave.id = stored.id;
            self.autosave.bytes = stored.bytes;
            self.sheet.note_stored(stored.moments);
        }
        // A workspace that can't be read is left exactly as it is, unless the user closes its tab.
        let is_unread = self.unloaded.as_ref().is_some_and(|it| it.is_loading() || it.failure().is_some());
        if is_unread && place.is_some() || matches!(self.fate(), Some(Fate::Abandoned | Fate::Deleted)) {
            self.autosave.skip();
            return has_forked;
        }
        let lesson = self
            .lesson
            .as_ref()
            .map(|player| LessonPlace { text: player.text(), page: player.page_number() });
        let stamp = if self.is_loaded() {
            ChangeStamp::of(place, &self.sheet, &self.views, lesson.as_ref())
        } else {
            ChangeStamp::of_place(place)
        };
        if self.autosave.is_due(&stamp, now, is_urgent) {
            let record = self.is_loaded().then(|| TabRecord {
                sheet: self.sheet.record(),
                title: self.title(),
                is_unsaved: self.is_unsaved(),
                is_disposable: self.is_disposable(),
                place,
                views: self.views.clone(),
                lesson,
            });
            self.autosave.start(stamp, record, is_urgent, &self.jobs);
        }
        has_forked
    }
}

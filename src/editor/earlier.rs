//! Earlier work: the tabs that were open last time, and those that have been closed.

use std::sync::{Arc, Mutex};

use super::storage::{StorageError, Store, WorkspaceId};
use super::tab::{Fate, LoadMode};
use super::workspace::{self, Listing, Workspace};
use super::{Editor, Event, Tab};
use crate::model::Moment;
use crate::support::jobs::{JobKind, Jobs, Queue, Task};
use crate::support::platform::lock;

pub(super) struct Earlier {
    /// The workspaces in storage that no window holds, the latest first.
    pub(super) stored: Vec<Listing>,
    /// Whether a new list was thrown away because other chores were waiting, and so must be made again.
    is_out_of_date: bool,
    preview: Option<Preview>,
    chores: Queue<Report>,
    /// Each job claims a folder for a while, and so would find another's claim in its way.
    turn: Arc<Mutex<()>>,
}

struct Preview {
    of: WorkspaceId,
    /// `None` until they have been read.
    cells: Option<Result<Moment, StorageError>>,
}

enum Report {
    Listed(Result<Vec<Listing>, StorageError>),
    Previewed(WorkspaceId, Box<Result<Moment, StorageError>>),
    Deleted(Result<(), StorageError>),
}

impl Earlier {
    pub(super) fn new(jobs: &Jobs) -> Self {
        Self {
            stored: Vec::new(),
            is_out_of_date: false,
            preview: None,
            chores: Queue::new(jobs),
            turn: Arc::default(),
        }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.chores.is_empty()
    }
}

impl Editor {
    /// Brings back the tabs of every window that has ended, and tells whether there were any. It reads only their
    /// manifests, and starts to load the one that is shown.
    pub(crate) fn restore(&mut self) -> bool {
        self.searches.restore(self.rule_folders.clone());
        let listings = workspace::list(&*self.store).unwrap_or_else(|error| {
            self.events.push(Event::CannotReopen(error));
            Vec::new()
        });
        let mut were_open = Vec::new();
        for (age, listing) in listings.into_iter().enumerate() {
            // One that can't say whether it was open is taken to have been, so that no tab vanishes without a word.
            let was_open = match listing.problem {
                Some(StorageError::TooNew) => age == 0,
                Some(_) => true,
                None => listing.summary.tab.is_some() || listing.predates_tabs && age == 0,
            };
            if was_open {
                were_open.push(listing);
            } else {
                self.earlier.stored.push(listing);
            }
        }
        // Each window had a tab that it showed. One with work in it comes before another window's empty tab.
        let shown = were_open.iter().filter(|listing| listing.summary.tab.is_some_and(|tab| tab.is_shown));
        let was_shown = shown.min_by_key(|listing| listing.summary.is_disposable);
        let was_shown = was_shown.or(were_open.first()).map(|listing| listing.id.clone());
        were_open.sort_by_key(|listing| listing.summary.tab);

        let blank = self.shown().id();
        for listing in were_open {
            self.add_unloaded(listing);
        }
        let has_any = self.open.len() > 1;
        if has_any {
            let position = self.open.iter().position(|tab| Some(&tab.autosave.id) == was_shown.as_ref());
            self.show(position.unwrap_or(self.open.len() - 1));
            self.remove_tab(blank, Fate::Deleted);
        }
        self.list_earlier_work();
        has_any
    }

    fn add_unloaded(&mut self, listing: Listing) {
        let mut workspace = Workspace::new(&self.store, listing.id.clone());
        let claimed = match &listing.problem {
            Some(StorageError::TooNew) => Err(StorageError::TooNew),
            _ => workspace.claim(),
        };
        match claimed {
            Ok(()) => {
                let mut tab = Tab::unloaded(workspace, listing.summary, None, &self.jobs);
                // Only loading can tell what it is called.
                if listing.problem.is_some() {
                    tab.load(LoadMode::Whole);
                }
                self.open.push(tab);
            }
            // A window that started at the same time has got there first.
            Err(StorageError::InUse) => {}
            Err(error) => {
                self.events.push(Event::CannotReopen(error));
                self.earlier.stored.insert(0, listing);
            }
        }
    }

    /// Closed tabs and stored workspaces, the latest first.
    pub(crate) fn earlier_work(&self) -> Vec<Listing> {
        let closed = self.closed.iter().rev().filter(|tab| tab.is_reopenable()).filter_map(Tab::listing);
        closed.chain(self.earlier.stored.iter().cloned()).collect()
    }

    pub(crate) fn reopen_latest(&mut self) {
        if let Some(latest) = self.earlier_work().first() {
            self.reopen(&latest.id);
        }
    }

    pub(crate) fn reopen(&mut self, id: &WorkspaceId) {
        if let Some(at) = self.closed.iter().position(|tab| tab.autosave.id == *id) {
            self.reopen_closed(at);
        } else if let Some(listing) = self.take_off_list(id) {
            let (workspace, turn) = (Workspace::new(&self.store, listing.id), Arc::clone(&self.earlier.turn));
            self.insert_over_blank(
                self.open.len(),
                Tab::unloaded(workspace, listing.summary, Some(turn), &self.jobs),
            );
        }
    }

    pub(super) fn reopen_closed(&mut self, at: usize) {
        let mut tab = self.closed.remove(at);
        let position = tab.closure.take().map_or(0, |closure| closure.position);
        self.insert_over_blank(position, tab);
    }

    /// Deletes a closed tab with its whole history.
    pub(crate) fn delete(&mut self, id: &WorkspaceId) {
        let closed = self.closed.iter_mut().find(|tab| tab.autosave.id == *id);
        if let Some(closure) = closed.and_then(|tab| tab.closure.as_mut()) {
            closure.fate = Fate::Deleted;
        } else if let Some(listing) = self.take_off_list(id) {
            let mut workspace = Workspace::new(&self.store, listing.id);
            self.add_chore(move |_| Report::Deleted(workspace.delete()));
        }
    }

    /// For a tab that is leaving memory.
    pub(super) fn delete_workspace_of(&mut self, tab: &Tab) {
        let (workspace, was_loaded) = (Arc::clone(&tab.autosave.workspace), tab.is_loaded());
        self.add_chore(move |_| {
            let mut workspace = lock(&workspace);
            Report::Deleted(if was_loaded { workspace.delete_own() } else { workspace.delete() })
        });
    }

    /// Starts to find the cells that [`preview`](Self::preview) gives.
    pub(crate) fn choose_preview(&mut self, id: &WorkspaceId) {
        let closed = self.closed.iter().find(|tab| tab.autosave.id == *id);
        let cells = closed.filter(|tab| tab.is_loaded()).map(|tab| Ok(tab.sheet.moment().clone()));
        if cells.is_none() {
            let workspace = match closed {
                Some(tab) => Arc::clone(&tab.autosave.workspace),
                None => Arc::new(Mutex::new(Workspace::new(&self.store, id.clone()))),
            };
            let id = id.clone();
            self.add_chore(move |_| Report::Previewed(id, Box::new(lock(&workspace).preview())));
        }
        self.earlier.preview = Some(Preview { of: id.clone(), cells });
    }

    pub(crate) fn preview(&self, id: &WorkspaceId) -> Option<&Result<Moment, StorageError>> {
        self.earlier.preview.as_ref().filter(|preview| preview.of == *id)?.cells.as_ref()
    }

    /// Looks in storage again, where other windows may have left something, and tidies it.
    pub(crate) fn list_earlier_work(&mut self) {
        self.add_chore(|store| {
            Report::Listed(workspace::list(store).map(|mut listings| {
                workspace::tidy(store, &mut listings);
                listings
            }))
        });
    }

    fn take_off_list(&mut self, id: &WorkspaceId) -> Option<Listing> {
        let at = self.earlier.stored.iter().position(|listing| listing.id == *id)?;
        Some(self.earlier.stored.remove(at))
    }

    fn add_chore(&mut self, work: impl FnOnce(&dyn Store) -> Report + Send + Sync + 'static) {
        let task = self.with_claim_lock(JobKind::Hidden, work);
        self.earlier.chores.push(task);
    }

    /// A task that may claim workspaces which no tab has.
    pub(super) fn with_claim_lock<T>(
        &self,
        kind: JobKind,
        work: impl FnOnce(&dyn Store) -> T + Send + Sync + 'static,
    ) -> Task<T> {
        let (store, turn) = (Arc::clone(&self.store), Arc::clone(&self.earlier.turn));
        Task::new(kind, move |_| {
            let _turn = lock(&turn);
            work(&*store)
        })
    }

    pub(super) fn poll_earlier(&mut self) {
        while let Some(report) = self.earlier.chores.poll() {
            match report {
                Ok(report) => self.take_report(report),
                Err(_) => self.events.push(Event::Crashed),
            }
        }
        if self.earlier.is_idle() && std::mem::take(&mut self.earlier.is_out_of_date) {
            self.list_earlier_work();
        }
    }

    fn take_report(&mut self, report: Report) {
        match report {
            // A deletion may be waiting behind it.
            Report::Listed(_) if !self.earlier.is_idle() => self.earlier.is_out_of_date = true,
            Report::Listed(Ok(mut listings)) => {
                listings.retain(|listing| self.tabs().all(|tab| tab.autosave.id != listing.id));
                self.earlier.stored = listings;
            }
            Report::Listed(Err(error)) => self.events.push(Event::CannotReopen(error)),
            Report::Previewed(id, cells) => {
                if let Some(preview) = self.earlier.preview.as_mut().filter(|preview| preview.of == id) {
                    preview.cells = Some(*cells);
                }
            }
            Report::Deleted(Ok(())) => {}
            Report::Deleted(Err(error)) => {
                self.events.push(Event::CannotDelete(error));
                self.list_earlier_work();
            }
        }
    }
}

//! Bringing patterns into tabs. None takes the place of anything but a blank one.

use std::path::PathBuf;
use std::sync::Arc;

use super::tab::Tab;
use super::{Event, Tabs};
use crate::formats::{Loaded, ReadError, Reader};
use crate::jobs::{Kind, Task, Unfinished};
use crate::progress::Progress;
use crate::sheet::{File, Fingerprint, Move, Request, Snapshot};
use crate::storage::{Id, Restored, StorageError, Viewpoint};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    File(PathBuf),
    Clipboard(Arc<str>),
}

impl Source {
    pub(crate) fn read(&self, progress: &Progress) -> Result<Loaded, ReadError> {
        let reader = Reader { progress: progress.clone(), ..Reader::default() };
        match self {
            Self::File(path) => reader.open(path),
            Self::Clipboard(text) => {
                reader.read(text.as_bytes()).map_err(|error| error.in_file("The clipboard"))
            }
        }
    }

    /// Even a short text can describe a great many cells, but only through long numbers.
    pub(crate) fn is_quick(&self) -> bool {
        let Self::Clipboard(text) = self else { return false };
        text.len() <= 50_000 && !text.as_bytes().windows(5).any(|five| five.iter().all(u8::is_ascii_digit))
    }
}

/// A pattern that has been read, and is ready for a tab.
pub(crate) struct Opening {
    sheet: Snapshot,
    warnings: Vec<String>,
}

impl Opening {
    /// One that can be had again by its name.
    pub(crate) fn from_library(loaded: &Loaded) -> Self {
        Self { sheet: Snapshot::of(&loaded.document, None), warnings: loaded.warnings.clone() }
    }

    /// One that may be nowhere else, and so counts as work.
    pub(crate) fn from_text(loaded: &Loaded) -> Self {
        let mut opening = Self::from_library(loaded);
        opening.sheet.baseline = None;
        opening
    }

    pub(crate) fn read(source: &Source, progress: &Progress) -> Result<Self, ReadError> {
        // A pipe has no fingerprint, and is no file to save to.
        let file = match source {
            Source::File(path) => Fingerprint::of(path).map(|fingerprint| (path, fingerprint)),
            Source::Clipboard(_) => None,
        };
        let loaded = source.read(progress)?;
        let Some((path, fingerprint)) = file else { return Ok(Self::from_text(&loaded)) };
        let sheet = Snapshot::of(&loaded.document, Some(File::opened(path, fingerprint, &loaded)));
        Ok(Self { sheet, warnings: loaded.warnings })
    }

    /// Whether the tab has this very pattern, with nothing done to it but running.
    fn is_in(&self, tab: &Tab) -> bool {
        let (sheet, start) = (tab.sheet(), &self.sheet.present.moment);
        let is_same = sheet.file() == self.sheet.file.as_ref() && sheet.notes().name == self.sheet.notes.name;
        let is_untouched = !sheet.has_work() && sheet.is_idle() && sheet.timeline().edits().next().is_none();
        is_same && is_untouched && sheet.timeline().start() == start
    }
}

pub(super) enum Arrival {
    Read(Result<Opening, ReadError>),
    Duplicate { sheet: Snapshot, of: Id, view: Option<Viewpoint> },
    Reopened(Result<Restored, StorageError>),
}

impl Tabs {
    pub(crate) fn open(&mut self, source: Source) {
        let is_quick = source.is_quick();
        let read = move |progress: &Progress| Arrival::Read(Opening::read(&source, progress));
        self.arrivals.push(Task::new(Kind::Stoppable("Opening"), read).quick_if(is_quick));
        self.take_arrivals();
    }

    /// Shows the pattern in a new tab, or in the tab that has it already.
    pub(crate) fn adopt(&mut self, opening: Opening) {
        let twin = self.open.iter().position(|tab| opening.is_in(tab));
        let Opening { sheet, warnings } = opening;
        let file = sheet.file.as_ref().map(|file| file.path.clone());
        match twin {
            None => self.insert_over_blank(self.open.len(), self.tab_for(sheet)),
            Some(position) => {
                self.show(position);
                self.ask(Request::Move(Move::Reset));
                self.events.push(Event::Sheet(self.shown().id().clone(), crate::sheet::Event::Reshaped));
            }
        }
        self.events.push(Event::Opened { tab: self.shown().id().clone(), file, warnings });
    }

    /// Copies the tab that is shown, without its file or its undo.
    pub(crate) fn duplicate(&mut self) {
        let (of, view, title) = (self.shown().id().clone(), self.shown().viewpoint(), self.sheet().title());
        let snapshot = self.sheet_mut().snapshot_in_turn();
        self.arrivals.push_after(snapshot, move |mut sheet| {
            if sheet.file.take().is_some() {
                sheet.baseline = None;
                Arc::make_mut(&mut sheet.notes).name.get_or_insert(title + " copy");
            }
            Task::new(Kind::Hidden, move |_| Arrival::Duplicate { sheet, of, view }).quick_if(true)
        });
        self.take_arrivals();
    }

    pub(super) fn take_arrivals(&mut self) {
        while let Some(arrival) = self.arrivals.poll() {
            match arrival {
                Ok(Arrival::Read(Ok(opening))) => self.adopt(opening),
                Ok(Arrival::Read(Err(error))) => self.events.push(Event::Unreadable(error)),
                Ok(Arrival::Duplicate { sheet, of, view }) => {
                    let mut tab = Tab::new(sheet, &self.store, &self.jobs);
                    tab.viewpoint = view;
                    self.insert(self.position_of(&of).map_or(self.open.len(), |original| original + 1), tab);
                }
                Ok(Arrival::Reopened(restored)) => self.take_restored(restored),
                // Work that was being reopened is off the list, and must go back on it.
                Err(Unfinished::Cancelled) => self.list_earlier_work(),
                Err(Unfinished::Crashed) => self.events.push(Event::Crashed),
            }
        }
    }

    pub(super) fn take_restored(&mut self, restored: Result<Restored, StorageError>) {
        match restored {
            Ok(restored) => {
                let damage = Some(restored.damage.clone()).filter(|damage| !damage.is_empty());
                self.events.extend(damage.map(Event::Recovered));
                self.insert_over_blank(self.open.len(), Tab::restored(restored, &self.jobs));
            }
            Err(error) => {
                self.events.push(Event::CannotReopen(error));
                self.list_earlier_work();
            }
        }
    }
}

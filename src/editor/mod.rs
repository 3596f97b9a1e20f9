//! The editor: the open tabs, and all that can be done to them, as plain calls.
//!
//! It knows nothing of Bevy. No call waits for slow work: the window calls [`Editor::poll`] and [`Editor::drive`] every
//! frame, and shows the [`Event`]s. A caller without frames uses the calls in `blocking.rs`, which wait for the result.
//!
//! The parts, lowest first:
//!
//! - [`storage`]: named files in named folders, on a disk or in a browser;
//! - [`driver`]: one pattern's grid, timeline and engine;
//! - [`history`]: the tree of its versions;
//! - [`sheet`]: those two, with a selection, a file and a queue of requests;
//! - [`workspace`]: how a sheet is stored;
//! - [`tab`]: a sheet and its workspace.
//!
//! The files beside this one each add one feature to the editor.

mod autosave;
#[cfg_attr(not(test), allow(dead_code, reason = "the window has frames, so only tests wait for results"))]
mod blocking;
mod disk_budget;
pub(crate) mod driver;
mod earlier;
mod event;
mod exports;
mod find_form;
mod finding;
pub(crate) mod history;
mod leaving;
mod lessons;
mod memory;
mod opening;
mod rule_files;
mod scripts;
mod searches;
pub(crate) mod sheet;
mod source;
pub(crate) mod storage;
mod tab;
mod versions;
pub(crate) mod workspace;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use driver::{Conditions, Driver};
pub(crate) use event::Event;
use sheet::{File, Move, Request, Sheet, Snapshot, Usage};
use storage::{StorageError, Store};
use tab::{Fate, LoadMode, LoadReport};
use workspace::Views;

pub(crate) use self::find_form::{FindForm, GridCells, Sought};
pub(crate) use self::finding::{Finding, Prospect};
pub(crate) use self::leaving::{Answer, Question, UnkeptWork};
pub(crate) use self::opening::Opening;
pub(crate) use self::rule_files::{Installed, install_rules};
pub(crate) use self::searches::{KeptSearch, Searches};
pub(crate) use self::source::Source;
pub(crate) use self::tab::{Tab, TabId};
pub(crate) use self::versions::{VersionKey, VersionRow};
use crate::formats::Document;
use crate::model::rule::Rule;
use crate::support::jobs::{Jobs, Queue};

pub(crate) struct Editor {
    /// There is always one.
    open: Vec<Tab>,
    shown: usize,
    /// The latest last. They finish their queues here, and stay for a while in case they are reopened.
    closed: Vec<Tab>,
    /// Patterns that are on their way to a tab, in the order asked.
    arrivals: Queue<opening::Arrival>,
    exports: Vec<exports::Export>,
    searches: Searches,
    /// The latest search for a pattern.
    finding: Option<Finding>,
    earlier: earlier::Earlier,
    disk_budget: disk_budget::DiskBudget,
    leaving: Option<leaving::Leaving>,
    /// Whether the user has been told that autosave is failing.
    is_failing: bool,
    /// The time of the last poll.
    now: Duration,
    /// The number that this window's tabs are stored with.
    window: u32,
    rule_folders: Vec<PathBuf>,
    events: Vec<Event>,
    store: Arc<dyn Store>,
    jobs: Jobs,
}

impl Editor {
    /// One blank tab. [`restore`](Self::restore) brings back the others.
    pub(crate) fn new(store: Arc<dyn Store>, jobs: Jobs, rule_folders: Vec<PathBuf>) -> Self {
        let mut blank = Tab::new(Snapshot::of(&Document::default()), None, Usage::WITH_SOURCE, &store, &jobs);
        blank.show();
        Self {
            open: vec![blank],
            shown: 0,
            closed: Vec::new(),
            arrivals: Queue::new(&jobs),
            exports: Vec::new(),
            searches: Searches::new(&store, &jobs),
            finding: None,
            earlier: earlier::Earlier::new(&jobs),
            disk_budget: disk_budget::DiskBudget::new(store.usual_budget()),
            leaving: None,
            is_failing: false,
            now: Duration::ZERO,
            window: fastrand::u32(..),
            rule_folders,
            events: Vec::new(),
            store,
            jobs,
        }
    }

    pub(crate) fn all(&self) -> &[Tab] {
        &self.open
    }

    /// The open tabs and the closed ones that are still in memory.
    fn tabs(&self) -> impl Iterator<Item = &Tab> {
        self.open.iter().chain(&self.closed)
    }

    fn tabs_mut(&mut self) -> impl Iterator<Item = &mut Tab> {
        self.open.iter_mut().chain(&mut self.closed)
    }

    /// The place of the tab that is shown.
    pub(crate) fn position(&self) -> usize {
        self.shown
    }

    pub(crate) fn shown(&self) -> &Tab {
        &self.open[self.shown]
    }

    pub(crate) fn shown_mut(&mut self) -> &mut Tab {
        &mut self.open[self.shown]
    }

    /// The sheet that is shown.
    pub(crate) fn sheet(&self) -> &Sheet {
        self.shown().sheet()
    }

    pub(crate) fn sheet_mut(&mut self) -> &mut Sheet {
        &mut self.shown_mut().sheet
    }

    /// The driver of the sheet that is shown.
    pub(crate) fn driver(&self) -> &Driver {
        self.sheet().driver()
    }

    pub(crate) fn driver_mut(&mut self) -> &mut Driver {
        self.sheet_mut().driver_mut()
    }

    pub(crate) fn sheets_mut(&mut self) -> impl Iterator<Item = &mut Sheet> {
        self.tabs_mut().map(|tab| &mut tab.sheet)
    }

    pub(crate) fn position_of(&self, id: TabId) -> Option<usize> {
        self.open.iter().position(|tab| tab.id() == id)
    }

    pub(crate) fn searches(&self) -> &Searches {
        &self.searches
    }

    pub(crate) fn searches_mut(&mut self) -> &mut Searches {
        &mut self.searches
    }

    /// Asks something of the sheet that is shown.
    pub(crate) fn ask(&mut self, request: Request) {
        self.sheet_mut().ask(request);
    }

    pub(crate) fn views_mut(&mut self) -> &mut Views {
        &mut self.shown_mut().views
    }

    pub(crate) fn show(&mut self, position: usize) {
        if position < self.open.len() && position != self.shown {
            self.shown_mut().hide();
            self.shown = position;
            self.prepare_shown_tab();
        }
    }

    /// A small tab is loaded before this returns.
    fn prepare_shown_tab(&mut self) {
        self.shown_mut().show();
        self.finish_loading();
    }

    /// Tries again to load the tab that is shown. As a copy, it makes do with whatever can be read.
    pub(crate) fn load_again(&mut self, as_copy: bool) {
        self.shown_mut().load(if as_copy { LoadMode::AsCopy } else { LoadMode::Whole });
        self.finish_loading();
    }

    fn finish_loading(&mut self) {
        let (now, shown) = (self.now, self.shown().id());
        let mut outcomes = Vec::new();
        for tab in self.tabs_mut() {
            let Some(outcome) = tab.finish_loading(now) else { continue };
            if outcome.is_ok() && tab.id() == shown {
                tab.show();
            }
            outcomes.push((tab.id(), outcome));
        }
        for (id, outcome) in outcomes {
            match outcome {
                Ok(LoadReport::Whole) => {}
                Ok(LoadReport::Copy) => self.events.push(Event::OpenedCopy),
                Ok(LoadReport::Damaged(damage)) => self.events.push(Event::Recovered(damage)),
                // The tab says so itself, and tries again.
                Err(StorageError::Refused(_)) => {}
                Err(error) => {
                    self.events.push(Event::CannotReopen(error));
                    self.remove_tab(id, Fate::Abandoned);
                }
            }
        }
    }

    /// Moves the tab that is shown.
    pub(crate) fn move_to(&mut self, position: usize) {
        let tab = self.open.remove(self.shown);
        self.shown = position.min(self.open.len());
        self.open.insert(self.shown, tab);
    }

    /// Adds an empty grid with the rule of the one that is shown. A lesson's rule and board are only for the lesson.
    pub(crate) fn add_blank(&mut self) {
        let rule = if self.shown().lesson().is_some() { Rule::default() } else { self.sheet().moment().rule };
        let blank = Document { rule, ..Document::default() };
        self.insert(self.open.len(), self.new_tab(Snapshot::of(&blank), None, Usage::WITH_SOURCE));
    }

    /// Every tab goes at the speed of the one before it, until it is given its own.
    fn new_tab(&self, sheet: Snapshot, file: Option<File>, usage: Usage) -> Tab {
        let speed = self.sheet().playback().speed();
        Tab::new(Snapshot { speed, ..sheet }, file, usage, &self.store, &self.jobs)
    }

    /// Puts a tab at `position`, and shows it.
    fn insert(&mut self, position: usize, tab: Tab) {
        self.shown_mut().hide();
        self.shown = position.min(self.open.len());
        self.open.insert(self.shown, tab);
        self.prepare_shown_tab();
    }

    /// The same, except that it takes the place of a blank tab.
    fn insert_over_blank(&mut self, position: usize, tab: Tab) {
        if self.shown().is_blank() {
            let blank = self.shown().id();
            self.insert(self.shown + 1, tab);
            self.remove_tab(blank, Fate::Deleted);
        } else {
            self.insert(position, tab);
        }
    }

    /// Takes in finished work, and starts whatever is due at this time on the window's clock.
    pub(crate) fn poll(&mut self, now: Duration) {
        self.now = now;
        self.shown_mut().load_again_if_due(now);
        self.finish_loading();
        self.poll_sheets();
        self.take_arrivals();
        self.poll_exports();
        self.searches.poll(now, self.leaving.is_some(), &mut self.events);
        self.poll_finding();
        self.poll_earlier();
        self.autosave();
        self.settle_closed_tabs();
        self.share_memory();
        self.check_disk_budget();
    }

    /// Runs the engines: that of the tab that is shown, and of any other whose queue is waiting for a generation.
    pub(crate) fn drive(&mut self, conditions: Conditions) {
        let (shown, max_memory, jobs) = (self.shown().id(), self.memory_for_engine(), self.jobs.clone());
        for tab in self.tabs_mut() {
            if tab.id() == shown || tab.sheet.awaits_goal() {
                tab.sheet.driver_mut().drive(conditions, max_memory, &jobs);
                tab.sheet.poll();
            } else {
                tab.sheet.driver_mut().release_engine();
            }
        }
    }

    fn poll_sheets(&mut self) {
        let mut events = Vec::new();
        for tab in self.tabs_mut() {
            tab.sheet.poll();
            let id = tab.id();
            events.extend(tab.sheet.take_events().into_iter().map(|event| (id, event)));
        }
        for (id, event) in events {
            if let sheet::Event::Spawned(document, is_running) = event {
                let usage = Usage { is_touched: true, has_source: false };
                self.insert(self.open.len(), self.new_tab(Snapshot::of(&document), None, usage));
                if is_running {
                    self.ask(Request::Move(Move::Start));
                }
            } else {
                self.stay_if_needed(id, &event);
                self.events.push(Event::Sheet(id, event));
            }
        }
    }

    /// Whether another tab, or the contents of this one, are about to be shown.
    pub(crate) fn expects_tab(&self) -> bool {
        !self.arrivals.is_empty() || self.sheet().may_spawn() || self.shown().is_opening()
    }

    /// Stops the slow work that the user can be waiting for, but never a save. Tells whether there was any.
    pub(crate) fn stop_slow_work(&mut self) -> bool {
        let (shown, is_quitting) = (self.shown().id(), self.is_quitting());
        let mut has_stopped_any = self.jobs.stop();
        for tab in self.tabs_mut() {
            if is_quitting || tab.id() == shown || tab.closure.is_some() {
                has_stopped_any |= tab.sheet.cancel();
            }
        }
        has_stopped_any
    }

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }
}

#[cfg(test)]
mod tests;

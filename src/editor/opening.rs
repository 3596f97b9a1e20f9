//! Bringing patterns into tabs. None takes the place of anything but a blank one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::sheet::{self, File, Fingerprint, Move, Request, Snapshot, Usage, is_rule_file, reader};
use super::source::Source;
use super::tab::Fate;
use super::workspace::Views;
use super::{Editor, Event, Tab, TabId};
use crate::formats::link::Link;
use crate::formats::{Document, Loaded, ReadError, Reading};
use crate::support::jobs::{JobKind, Task, Unfinished};
use crate::support::platform::files;
use crate::support::progress::Progress;

/// A pattern that has been read, and is ready for a tab.
pub(crate) struct Opening {
    sheet: Snapshot,
    file: Option<File>,
    /// Whether it can be had again from where it came.
    has_source: bool,
    warnings: Vec<String>,
    other_readings: Vec<(Reading, Source)>,
    link: Option<Link>,
}

impl Opening {
    /// One that can be had again by its name: a built-in pattern, or a soup.
    pub(crate) fn by_name(loaded: &Loaded) -> Self {
        let mut loaded = loaded.clone();
        if !loaded.document.viewer_script_anchor().is_off {
            loaded.drop_viewer_script_warning();
        }
        Self {
            sheet: Snapshot { listed: loaded.listed.clone(), ..Snapshot::of(&loaded.document) },
            file: None,
            has_source: true,
            warnings: loaded.warnings,
            other_readings: Vec::new(),
            link: None,
        }
    }

    /// One from the Patterns page. Unless it is built in, its file may not be there later.
    pub(crate) fn from_library(loaded: &Loaded) -> Self {
        let built_in = loaded.document.name.as_deref().and_then(Document::built_in);
        Self { has_source: built_in.as_ref() == Some(&loaded.document), ..Self::by_name(loaded) }
    }

    /// One that may be nowhere else, and so is unsaved from the start.
    pub(crate) fn from_text(loaded: &Loaded) -> Self {
        let mut opening = Self { has_source: false, ..Self::by_name(loaded) };
        opening.sheet.details.is_as_opened = false;
        opening
    }

    pub(crate) fn read(
        source: &Source,
        rule_folders: &[PathBuf],
        progress: &Progress,
    ) -> Result<Self, ReadError> {
        if let Some(path) = source.path().filter(|path| is_rule_file(path)) {
            let rule = reader(rule_folders).rule_in(path)?;
            return Ok(Self::from_library(&Loaded::whole(Document { rule, ..Document::default() })));
        }
        // A pipe has no fingerprint, and is no file to save to.
        let file = source.path().and_then(|path| Some((path, Fingerprint::of(path)?)));
        let loaded = source.read(rule_folders, progress)?;
        let (other_readings, link) = (source.read_as(&loaded.other_readings), source.as_link());
        let opening = match file {
            Some((path, fingerprint)) => {
                Self { file: Some(File::opened(path, fingerprint, &loaded)), ..Self::by_name(&loaded) }
            }
            None if link.is_some() => Self { has_source: false, ..Self::by_name(&loaded) },
            None => Self::from_text(&loaded),
        };
        Ok(Self { other_readings, link, ..opening })
    }

    /// Whether the tab has this very pattern, with nothing done to it but running.
    fn is_in(&self, tab: &Tab) -> bool {
        let sheet = tab.sheet();
        let is_untouched = tab.is_loaded() && !tab.is_touched() && !tab.is_unsaved() && sheet.is_idle();
        is_untouched
            && sheet.file() == self.file.as_ref()
            && sheet.notes().name == self.sheet.notes().name
            && sheet.notes().viewer_script_words() == self.sheet.notes().viewer_script_words()
            && sheet.timeline().edits().next().is_none()
            && *sheet.timeline().start() == self.sheet.present.moment
    }
}

pub(super) enum Arrival {
    Read(Source, Box<Result<Opening, ReadError>>),
    Duplicate { sheet: Box<Snapshot>, of: TabId, views: Views },
}

impl Editor {
    pub(crate) fn open(&mut self, source: Source) {
        if let Some(path) = source.path() {
            self.note_rule_file(path);
        }
        let (is_quick, folders) = (source.is_quick(), self.rule_folders.clone());
        let read = move |progress: &Progress| {
            Arrival::Read(source.clone(), Box::new(Opening::read(&source, &folders, progress)))
        };
        self.arrivals.push(Task::new(JobKind::Stoppable("Opening"), read).quick_if(is_quick));
        self.take_arrivals();
    }

    /// Where rule files are looked for.
    pub(crate) fn rule_folders(&self) -> &[PathBuf] {
        &self.rule_folders
    }

    /// Whoever opens a rule file is about to open or paste patterns that name it, so its folder is looked in first.
    pub(crate) fn note_rule_file(&mut self, path: &Path) {
        let whole = std::path::absolute(path).ok().filter(|path| is_rule_file(path) && files::is_file(path));
        if let Some(folder) = whole.as_deref().and_then(Path::parent) {
            self.look_for_rules_in(folder);
        }
    }

    /// A collection's rules may be in a folder of their own, within it or, as Golly's are, beside it.
    pub(crate) fn note_collection(&mut self, path: &Path) {
        let mut folders =
            path.ancestors().take(2).flat_map(|folder| ["Rules", "rules"].map(|name| folder.join(name)));
        if let Some(folder) = folders.find(|folder| folder.is_dir()) {
            self.look_for_rules_in(&folder);
        }
    }

    fn look_for_rules_in(&mut self, folder: &Path) {
        self.rule_folders.retain(|known| known != folder);
        self.rule_folders.insert(0, folder.into());
    }

    /// Reads the pattern in the tab that is shown in another way. Unless it has been edited, it was only a misreading.
    pub(crate) fn open_instead(&mut self, source: Source) {
        if self.shown().is_loaded() && !self.shown().is_touched() && self.sheet().is_idle() {
            self.remove_tab(self.shown().id(), Fate::Deleted);
        }
        self.open(source);
    }

    /// Shows the pattern in a new tab, or in the tab that has it already.
    pub(crate) fn adopt(&mut self, opening: Opening) {
        let twin = self.open.iter().position(|tab| opening.is_in(tab));
        let Opening { sheet, file, has_source, warnings, other_readings, link } = opening;
        let path = file.as_ref().map(|file| file.path.clone());
        if let Some(position) = twin {
            self.show(position);
            self.ask(Request::Move(Move::Reset));
            self.events.push(Event::Sheet(self.shown().id(), sheet::Event::Reshaped));
        } else {
            self.add_opened(self.new_tab(sheet, file, Usage { is_touched: false, has_source }));
        }
        self.events.push(Event::Opened { tab: self.shown().id(), file: path, warnings, other_readings });
        // A link says for itself where to start, and whether to run.
        match link {
            Some(link) => self.events.push(Event::Show(link.showing, link.lens_place)),
            None => self.sheet_mut().begin_viewer_script(),
        }
    }

    /// An untouched tab of the same name that hasn't been loaded is most likely the same pattern, so it is closed.
    fn add_opened(&mut self, tab: Tab) {
        let title = tab.title();
        let is_namesake = |old: &Tab| !old.is_loaded() && old.is_disposable() && old.title() == title;
        match self.open.iter().position(is_namesake) {
            Some(position) => {
                let namesake = self.open[position].id();
                self.insert(position + 1, tab);
                self.remove_tab(namesake, Fate::ToBeStored);
            }
            None => self.insert_over_blank(self.open.len(), tab),
        }
    }

    /// Copies the tab that is shown, with its timeline but without its file or its other versions.
    pub(crate) fn duplicate(&mut self) {
        let (of, views, title) = (self.shown().id(), self.shown().views().clone(), self.shown().title());
        let has_file = self.sheet().file().is_some();
        let snapshot = self.sheet_mut().snapshot_in_turn();
        self.arrivals.push_after(snapshot, move |mut sheet| {
            if has_file {
                sheet.details.is_as_opened = false;
                Arc::make_mut(&mut sheet.details.notes).name.get_or_insert(title + " copy");
            }
            let arrival = Arrival::Duplicate { sheet: Box::new(sheet), of, views };
            Task::new(JobKind::Hidden, move |_| arrival).quick_if(true)
        });
        self.take_arrivals();
    }

    pub(super) fn take_arrivals(&mut self) {
        while let Some(arrival) = self.arrivals.poll() {
            match arrival {
                Ok(Arrival::Read(source, opening)) => match *opening {
                    Ok(opening) => self.adopt(opening),
                    Err(error) => self.events.push(Event::Unreadable(source, error)),
                },
                Ok(Arrival::Duplicate { sheet, of, views }) => {
                    let mut tab = Tab::new(*sheet, None, Usage::default(), &self.store, &self.jobs);
                    tab.views = views;
                    self.insert(self.position_of(of).map_or(self.open.len(), |original| original + 1), tab);
                }
                // Escape stops all the files of one drop, and not just the first.
                Err(Unfinished::Cancelled) => self.arrivals.drop_waiting(),
                Err(Unfinished::Crashed) => self.events.push(Event::Crashed),
            }
        }
    }
}

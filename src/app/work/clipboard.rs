//! Cut, copy and paste, as text that Golly and forums understand. A paste waits for the copies before it.

use std::path::PathBuf;

use bevy::prelude::*;
use futures_channel::oneshot;

use super::file_use::FileUse;
use super::files::FileAction;
use super::system_clipboard::{OwnClipboard, SystemClipboard};
use crate::app::CollectResults;
use crate::app::notices::{Notice, Notices, Offer, offer_readings, offer_remedies};
use crate::app::setup::Setup;
use crate::app::simulation::Sheets;
use crate::app::view::PickUp;
use crate::editor::{Installed, Source, install_rules};

use crate::editor::sheet::{Edit, Request, Snapshot, reader};
use crate::formats::link::LinkError;
use crate::formats::{Document, Format, WriteError};
use crate::model::Moment;
use crate::model::rule::Topology;
use crate::support::jobs::{JobKind, Queue, Task, Unfinished};

pub(super) fn plugin(app: &mut App) {
    let jobs = &app.world().resource::<Setup>().jobs;
    app.insert_resource(Transfers {
        is_pasting: false,
        last_link: None,
        uses: Queue::new(jobs),
        copies: Queue::new(jobs),
        pastes: Queue::new(jobs),
    });
    app.init_resource::<OwnClipboard>().add_observer(handle_clipboard_action);
    app.add_systems(CollectResults, (use_clipboard, take_pastes).chain());
}

#[derive(Event, Clone, Debug, PartialEq)]
pub(crate) enum ClipboardAction {
    Cut,
    /// Copies the selection, or the whole pattern if nothing is selected.
    Copy,
    /// The same as a post for a forum, with its labels.
    CopyForForum,
    /// With what to call it, such as "the apgcode".
    CopyText(String, &'static str),
    /// Makes the clipboard's pattern the ghost.
    Paste,
    /// Makes this source's pattern the ghost.
    PasteFrom(Source),
    /// Opens the clipboard's pattern in a tab of its own.
    Open,
}

/// More cells than this are copied as macrocell, which Golly pastes too.
const MOST_RLE_CELLS: u128 = 20_000_000;

#[derive(Resource)]
pub(crate) struct Transfers {
    /// Whether a ghost or a tab is still to come from the clipboard.
    pub(crate) is_pasting: bool,
    /// The link or the HTML that was last made, for the dialog to show.
    pub(crate) last_link: Option<String>,
    uses: Queue<ClipboardUse>,
    /// What to say of each copy, once the system has answered.
    copies: Queue<Notice>,
    pastes: Queue<Pasted>,
}

impl Transfers {
    pub(crate) fn is_under_way(&self) -> bool {
        self.is_pasting || !self.copies.is_empty()
    }

    pub(super) fn copy_link(
        &mut self,
        sheet: oneshot::Receiver<Snapshot>,
        make: impl FnOnce(&Snapshot) -> Result<String, LinkError> + Send + Sync + 'static,
    ) {
        self.uses.push_after(sheet, |sheet| {
            Task::new(JobKind::Shown("Copying"), move |_| ClipboardUse::Link(make(&sheet)))
        });
    }
}

enum Pasted {
    Ghost(Box<PickUp>),
    Tab(Source),
    Rules(Vec<Installed>),
    Refused(Box<Notice>),
}

/// One use of the clipboard. These are queued, so that they happen in the order in which they were asked for.
enum ClipboardUse {
    Copy(Result<Copied, WriteError>),
    Text(String, &'static str),
    Link(Result<String, LinkError>),
    Paste,
    Open,
}

struct Copied {
    text: String,
    population: u128,
    format: Format,
}

fn handle_clipboard_action(
    action: On<ClipboardAction>,
    mut sheets: ResMut<Sheets>,
    (mut transfers, setup): (ResMut<Transfers>, Res<Setup>),
) {
    match &*action {
        ClipboardAction::Cut => {
            if sheets.sheet().will_have_selection() {
                copy(&mut sheets, &mut transfers);
            }
            sheets.ask(Request::edit(Edit::ClearSelection));
        }
        ClipboardAction::Copy => copy(&mut sheets, &mut transfers),
        ClipboardAction::CopyForForum => {
            let post = |sheet| Task::new(JobKind::Shown("Copying"), move |_| as_post(&sheet));
            transfers.uses.push_after(sheets.sheet_mut().snapshot_in_turn(), post);
        }
        ClipboardAction::CopyText(text, what) => {
            transfers.uses.push(at_once(ClipboardUse::Text(text.clone(), what)))
        }
        ClipboardAction::Paste => {
            transfers.is_pasting = true;
            transfers.uses.push(at_once(ClipboardUse::Paste));
        }
        ClipboardAction::PasteFrom(source) => {
            transfers.is_pasting = true;
            transfers.pastes.push(read_for_pasting(
                source.clone(),
                sheets.rule_folders().into(),
                setup.own_rules.clone(),
            ));
        }
        ClipboardAction::Open => {
            transfers.is_pasting = true;
            transfers.uses.push(at_once(ClipboardUse::Open));
        }
    }
}

fn copy(sheets: &mut Sheets, transfers: &mut Transfers) {
    let folders = sheets.rule_folders().to_vec();
    transfers.uses.push_after(sheets.sheet_mut().snapshot_in_turn(), move |sheet| {
        let Moment { pattern, rule, .. } = &sheet.present.moment;
        let is_quick = !sheet.present.is_large() && pattern.population() <= 100_000 && rule.file().is_none();
        // Once cells are cut, the copy is all that is left of them, so Escape can't stop this job.
        Task::new(JobKind::Shown("Copying"), move |_| ClipboardUse::Copy(as_text(&sheet, &folders)))
            .quick_if(is_quick)
    });
}

fn as_text(sheet: &Snapshot, rule_folders: &[PathBuf]) -> Result<Copied, WriteError> {
    // A selection is copied without the name, the position and the bounded grid of the whole pattern.
    let document = match sheet.selected() {
        Some(part) => {
            // Some rules can't run without their grid.
            let rule = part.rule.try_on(Topology::PLANE).unwrap_or(part.rule);
            Document { pattern: part.pattern.at_origin(), rule, ..default() }
        }
        None => sheet.document(),
    };
    let population = document.pattern.population();
    // A rule's table is copied too, unless the rule can be found again by its name.
    let is_found_by_name =
        || reader(rule_folders).parse_rule(&document.rule.to_string()) == Ok(document.rule);
    let write = |format| {
        let is_bare = format == Format::Rle && is_found_by_name();
        let text = if is_bare { document.to_rle_without_rule_text() } else { document.to_text(format) };
        text.map(|text| Copied { text, population, format })
    };
    if population <= MOST_RLE_CELLS {
        match write(Format::Rle) {
            Ok(copied) => return Ok(copied),
            Err(error) => log::warn!("copying as macrocell, because RLE failed: {error}"),
        }
    }
    write(Format::Macrocell)
}

fn as_post(sheet: &Snapshot) -> ClipboardUse {
    let document = match sheet.selected().zip(sheet.selection.area()) {
        Some((part, area)) => sheet.document().part(part.pattern, area),
        None => sheet.document(),
    };
    match document.to_forum_post() {
        Ok(post) => ClipboardUse::Text(post, "it for a forum, as RLE in a code block"),
        Err(error) => ClipboardUse::Copy(Err(error)),
    }
}

fn at_once<T: Send + Sync + 'static>(outcome: T) -> Task<T> {
    Task::new(JobKind::Hidden, move |_| outcome).quick_if(true)
}

fn read_for_pasting(source: Source, rule_folders: Vec<PathBuf>, own_rules: PathBuf) -> Task<Pasted> {
    // A link brings its own rule, time and view.
    if source.is_link() {
        return at_once(Pasted::Tab(source));
    }
    let is_quick = source.is_quick();
    let task = Task::new(JobKind::Stoppable("Pasting"), move |progress| {
        match source.text().map(|text| install_rules(text, &own_rules)) {
            Some(Ok(rules)) if !rules.is_empty() => return Pasted::Rules(rules),
            Some(Err(error)) => return Pasted::Refused(Notice::Unreadable(error, Vec::new()).into()),
            _ => {}
        }
        match source.read(&rule_folders, progress) {
            Ok(loaded) => {
                let others = offer_readings(source.read_as(&loaded.other_readings), Offer::Paste);
                Pasted::Ghost(Box::new(PickUp::pasted(loaded, others)))
            }
            Err(error) => {
                let offers = offer_remedies(&source, &error, Offer::Paste);
                Pasted::Refused(Notice::Unreadable(error, offers).into())
            }
        }
    });
    task.quick_if(is_quick)
}

fn use_clipboard(
    (mut transfers, mut notices): (ResMut<Transfers>, ResMut<Notices>),
    mut clipboard: SystemClipboard,
    (sheets, setup): (Res<Sheets>, Res<Setup>),
) {
    let Transfers { uses, copies, pastes, last_link, .. } = &mut *transfers;
    while let Some(next) = uses.poll() {
        let mut put = |text: String, success: Notice| {
            let say = |is_copied| at_once(if is_copied { success } else { Notice::CopyRefused });
            copies.push_after(clipboard.write(text), say);
        };
        match next {
            Ok(next @ (ClipboardUse::Open | ClipboardUse::Paste)) => {
                let (folders, own_rules) = (sheets.rule_folders().to_vec(), setup.own_rules.clone());
                pastes.push_after(clipboard.read(), move |text: Option<String>| match (text, next) {
                    (None, _) => at_once(Pasted::Refused(Notice::PasteRefused.into())),
                    (Some(text), ClipboardUse::Open) => at_once(Pasted::Tab(Source::clipboard(&text))),
                    (Some(text), _) => read_for_pasting(Source::clipboard(&text), folders, own_rules),
                });
            }
            Ok(ClipboardUse::Copy(Ok(Copied { text, population, format }))) => {
                put(text, Notice::Copied(population, format));
            }
            Ok(ClipboardUse::Text(text, what)) => put(text, Notice::CopiedText(what)),
            Ok(ClipboardUse::Link(Ok(link))) => {
                put(link.clone(), Notice::CopiedLink(link.len()));
                *last_link = Some(link);
            }
            Ok(ClipboardUse::Link(Err(error))) => notices.add(Notice::NoLink(error)),
            Ok(ClipboardUse::Copy(Err(error))) => notices.add(Notice::Unwritable(error)),
            Err(Unfinished::Crashed) => notices.add(Notice::Crashed),
            Err(Unfinished::Cancelled) => {}
        }
    }
    while let Some(outcome) = copies.poll() {
        if let Ok(notice) = outcome {
            notices.add(notice);
        }
    }
}

fn take_pastes(
    mut transfers: ResMut<Transfers>,
    sheets: Res<Sheets>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    while let Some(paste) = transfers.pastes.poll() {
        match paste {
            Ok(Pasted::Ghost(pickup)) => {
                notices.retain(|notice| !matches!(notice, Notice::PasteRefused | Notice::Unreadable(..)));
                commands.trigger(*pickup);
            }
            Ok(Pasted::Rules(rules)) => {
                notices.retain(|notice| !matches!(notice, Notice::Unreadable(error, _) if error.lacks_rule));
                // The pattern that is shown may have nothing to do with the rule.
                let (file, moment) = (rules[0].path.clone(), sheets.sheet().moment());
                let runs_it =
                    moment.rule.file().is_some_and(|own| file.file_stem() == Some(own.name().as_ref()));
                let mut offers = Vec::new();
                if moment.pattern.is_empty() || runs_it {
                    commands.trigger(FileAction::Use(FileUse::OpenRule, file));
                } else {
                    offers.push(("Run this pattern by it", Offer::UseRuleFile(file)));
                }
                notices.add(Notice::InstalledRules(rules, offers));
            }
            Ok(Pasted::Tab(source)) => commands.trigger(FileAction::Open(source)),
            Ok(Pasted::Refused(refusal)) => notices.add(*refusal),
            Err(Unfinished::Crashed) => notices.add(Notice::Crashed),
            Err(Unfinished::Cancelled) => transfers.pastes.drop_waiting(),
        }
    }
    if transfers.uses.is_empty() && transfers.pastes.is_empty() {
        transfers.is_pasting = false;
    }
}

//! Keeping up with rule files: noticing that one has been edited, and asking where a missing one is.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::clipboard::ClipboardAction;
use super::file_use::{ChooseFile, FileUse, RuleLocated};
use super::files::FileAction;
use crate::app::Stage;
use crate::app::notices::{Notice, Notices, Offer};
use crate::app::setup::Setup;
use crate::app::simulation::Sheets;
use crate::editor::TabId;
use crate::editor::sheet::{Edit, Request, reader};
use crate::model::rule::{Rule, RuleError};
use crate::support::jobs::{Job, JobKind, Task};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Retry>().add_observer(ask_for_rule).add_observer(try_again);
    app.init_resource::<Watch>()
        .add_systems(Update, (look_at_file, take_reading).chain().in_set(Stage::ReadInput));
}

/// Asks where a rule file is, and then opens or pastes again.
#[derive(Event)]
pub(crate) struct LocateRule(pub(crate) Offer);

#[derive(Resource, Default)]
struct Retry(Option<Offer>);

fn ask_for_rule(locate: On<LocateRule>, mut retry: ResMut<Retry>, mut commands: Commands) {
    retry.0 = Some(locate.0.clone());
    commands.trigger(ChooseFile(FileUse::LocateRule));
}

fn try_again(
    file: On<RuleLocated>,
    mut retry: ResMut<Retry>,
    mut sheets: ResMut<Sheets>,
    mut commands: Commands,
) {
    sheets.note_rule_file(&file.0);
    match retry.0.take() {
        Some(Offer::Open(source)) => commands.trigger(FileAction::Open(source)),
        Some(Offer::Paste(source)) => commands.trigger(ClipboardAction::PasteFrom(source)),
        _ => {}
    }
}

/// The file is looked at this often while the window is awake, and whenever the window gets the keyboard.
const INTERVAL: Duration = Duration::from_secs(1);

#[derive(Resource, Default)]
struct Watch {
    next_look: Duration,
    /// The file of each tab's rule, as it last was.
    seen: Vec<(TabId, FileStamp)>,
    reading: Option<Job<Reading>>,
}

#[derive(Clone, PartialEq)]
struct FileStamp {
    path: PathBuf,
    modified: SystemTime,
    length: u64,
}

struct Reading {
    tab: TabId,
    path: PathBuf,
    /// The tab's rule when the file was read.
    running: Rule,
    found: Result<Rule, RuleError>,
    /// Whether the file has changed since this tab last looked. If not, the tab may have a rule of its own on purpose.
    has_changed: bool,
}

impl FileStamp {
    fn of(path: PathBuf) -> Option<Self> {
        let file = path.metadata().ok()?;
        Some(Self { modified: file.modified().ok()?, length: file.len(), path })
    }
}

fn look_at_file(
    (sheets, setup, time): (Res<Sheets>, Res<Setup>, Res<Time<Real>>),
    mut events: MessageReader<WindowEvent>,
    mut watch: ResMut<Watch>,
) {
    let has_returned = events.read().any(|event| matches!(event, WindowEvent::WindowFocused(_)));
    let (tab, running) = (sheets.shown().id(), sheets.sheet().moment().rule);
    let Some(name) = running.file().map(|file| file.name()) else { return };
    if watch.reading.is_some() || !has_returned && time.elapsed() < watch.next_look {
        return;
    }
    watch.next_look = time.elapsed() + INTERVAL;
    let beside = sheets.sheet().file().and_then(|file| file.path.parent());
    let Some(stamp) = reader(sheets.rule_folders()).rule_path(name, beside).and_then(FileStamp::of) else {
        return;
    };
    watch.seen.retain(|(tab, _)| sheets.position_of(*tab).is_some());
    let before = watch.seen.iter().position(|seen| seen.0 == tab).map(|at| watch.seen.swap_remove(at).1);
    watch.seen.push((tab, stamp.clone()));
    if before.as_ref() == Some(&stamp) {
        return;
    }
    let (has_changed, path) = (before.is_some_and(|before| before.path == stamp.path), stamp.path);
    let read = move |_: &_| {
        let folder = Vec::from_iter(path.parent().map(Path::to_owned));
        let found = reader(&folder).parse_rule(&format!("{name}{}", running.topology()));
        Reading { tab, path, running, found, has_changed }
    };
    watch.reading = Some(setup.jobs.start(Task::new(JobKind::Hidden, read)));
}

fn take_reading(mut watch: ResMut<Watch>, mut sheets: ResMut<Sheets>, mut notices: ResMut<Notices>) {
    let Some(Ok(Reading { tab, path, running, found, has_changed })) = Job::finish(&mut watch.reading) else {
        return;
    };
    let is_still_shown = sheets.shown().id() == tab && sheets.sheet().moment().rule == running;
    let notice = match found {
        Ok(rule) if rule == running => return,
        Ok(rule) if has_changed && is_still_shown => {
            sheets.ask(Request::edit(Edit::SetRule(rule)));
            Notice::ReloadedRule(path)
        }
        Ok(rule) if rule.acts_like(&running) => return,
        Ok(rule) => Notice::OtherRuleFile(path, rule),
        Err(error) if has_changed => Notice::Refused(error.into()),
        Err(_) => return,
    };
    notices.add_about(Some(tab), notice);
}

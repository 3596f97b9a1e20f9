//! Nothing lost: the workspace is saved every few seconds, off the frame, and comes back at the next start.

mod store;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use store::{Contents, Fault, Manifest, Slot};
pub(super) use store::{Folders, Listing};

use super::camera::{View, Zoom};
use super::files::Opened;
use super::history::Editor;
use super::notices::Notices;
use super::settings::Settings;
use super::tasks::Tasks;
use super::timeline::Timeline;
use crate::engine::Moment;
use crate::formats::{Document, Loaded};
use crate::pattern::{Point, Rect};

pub(super) fn plugin(app: &mut App) {
    let folders = app.world().resource::<Folders>().clone();
    app.insert_resource(Workspace::new(folders)).init_resource::<Argument>();
    app.add_systems(Startup, (load_settings, begin).chain()).add_observer(reopen).add_observer(take_reopened);
    app.add_systems(Last, autosave.after(bevy::window::ExitSystems));
}

/// The wait between saves, unless a save takes more than a fifth of that.
const INTERVAL: Duration = Duration::from_secs(2);
const NOT_KEPT: &str = "Your work isn't being kept automatically";

/// The pattern that was named on the command line, and its file.
#[derive(Resource, Default)]
pub(super) struct Argument(pub(super) Option<(Loaded, Option<PathBuf>)>);

/// Asks for one of the earlier workspaces.
#[derive(Event)]
pub(super) struct Reopen(pub(super) PathBuf);

#[derive(Event)]
struct Reopened(Option<(Slot, Contents)>);

#[derive(Resource)]
pub(super) struct Workspace {
    folders: Folders,
    /// Made at the first save. Saves take turns through its lock.
    slot: Arc<Mutex<Option<Slot>>>,
    saving: Vec<JoinHandle<Saved>>,
    /// What was last sent to be saved.
    saved: Option<(Moment, u64, Manifest)>,
    /// `None` if the settings file is one that mustn't be overwritten.
    saved_settings: Option<Settings>,
    next_save: Duration,
    is_failing: bool,
    is_behind: bool,
    /// Other workspaces that hold unsaved edits, the latest first.
    pub(super) earlier: Vec<Listing>,
}

struct Saved {
    result: Result<(), String>,
    took: Duration,
    /// The list of workspaces, if it has changed.
    idle: Option<Vec<Listing>>,
}

impl Workspace {
    fn new(folders: Folders) -> Self {
        let (slot, saving, earlier) = default();
        Self {
            folders,
            slot,
            saving,
            saved: None,
            saved_settings: None,
            next_save: INTERVAL,
            is_failing: false,
            is_behind: false,
            earlier,
        }
    }

    /// Whether a save is under way or due.
    pub(super) fn has_work(&self) -> bool {
        self.is_behind || !self.saving.is_empty()
    }

    /// Leaves the present work in a workspace of its own, among the earlier ones, and goes on in a new one.
    pub(super) fn shelve(&mut self, editor: &Editor, view: &View) {
        let slot = std::mem::take(&mut self.slot);
        self.save(slot, Some(contents(editor, view)), None, true);
        self.saved = None;
    }

    fn save(
        &mut self,
        slot: Arc<Mutex<Option<Slot>>>,
        contents: Option<Contents>,
        settings: Option<Settings>,
        is_last: bool,
    ) {
        let folders = self.folders.clone();
        self.saving.push(std::thread::spawn(move || {
            let began = Instant::now();
            let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
            let save_contents = |contents| {
                let opened = slot.take().map_or_else(|| folders.new_slot(), Ok)?;
                slot.insert(opened).save(contents)
            };
            let result = contents
                .map_or(Ok(()), save_contents)
                .and(settings.map_or(Ok(()), |settings| folders.save_settings(settings)));
            let idle = is_last.then(|| {
                *slot = None;
                folders.idle_workspaces()
            });
            Saved { result, took: began.elapsed(), idle }
        }));
    }

    fn list(&mut self, idle: Vec<Listing>) {
        self.earlier = idle.into_iter().filter(|listing| listing.unsaved_title().is_some()).collect();
    }

    fn finish(&mut self, saved: Saved, now: Duration, notices: &mut Notices) {
        self.next_save = now + INTERVAL.max(5 * saved.took);
        if let Some(idle) = saved.idle {
            self.list(idle);
        }
        let was_failing = std::mem::replace(&mut self.is_failing, saved.result.is_err());
        if let Err(cause) = saved.result {
            // Forgetting what was sent makes it be tried again.
            (self.saved, self.next_save) = (None, now + 3 * INTERVAL);
            self.saved_settings.iter_mut().for_each(|settings| settings.theme.clear());
            if !was_failing {
                notices.error(format!("{NOT_KEPT}: {cause}. Save it somewhere else."));
            }
        } else if was_failing {
            notices.0.retain(|notice| !notice.text.starts_with(NOT_KEPT));
            notices.tell("Your work is being kept again.");
        }
    }
}

fn manifest(editor: &Editor, view: &View) -> Manifest {
    let centre = view.centre_cell();
    Manifest {
        title: editor.details.title(),
        file: editor.details.file.clone().filter(|file| file.to_str().is_some()),
        is_unsaved: editor.details.is_unsaved,
        centre: (centre.x, centre.y),
        pixels_per_cell: view.zoom.pixels_per_cell(),
        generations_per_second: editor.playback.speed,
        ..default()
    }
}

fn contents(editor: &Editor, view: &View) -> Contents {
    Contents {
        manifest: manifest(editor, view),
        cells: editor.document(),
        start: editor.details.words.at(editor.timeline.start().clone()),
    }
}

fn load_settings(
    mut workspace: ResMut<Workspace>,
    mut settings: ResMut<Settings>,
    mut notices: ResMut<Notices>,
) {
    match workspace.folders.load_settings() {
        Ok(loaded) => *settings = loaded,
        Err(Fault::Damaged(message)) => notices.warn(message),
        Err(Fault::Unreadable(message)) => return notices.warn(message),
        Err(_) => {
            return notices
                .warn("The settings are from a newer Vivify, so they are neither used nor changed.");
        }
    }
    workspace.saved_settings = Some(settings.clone());
}

/// Opens the argument, or else the latest workspace, or else something to watch.
fn begin(
    mut workspace: ResMut<Workspace>,
    mut argument: ResMut<Argument>,
    mut editor: Editor,
    mut view: ResMut<View>,
    mut commands: Commands,
) {
    let mut idle = workspace.folders.idle_workspaces();
    let mut restored = None;
    if argument.0.is_none() && !idle.is_empty() {
        restored = open_slot(idle.remove(0).folder).map_err(|message| editor.notices.warn(message)).ok();
    }
    workspace.list(idle);
    if let Some(latest) = workspace.earlier.first().and_then(Listing::unsaved_title)
        && restored.as_ref().is_none_or(|(_, contents)| !contents.manifest.is_unsaved)
    {
        editor.notices.tell(format!("Your unsaved work on “{latest}” is under File > Earlier work."));
    }
    if let Some((loaded, file)) = argument.0.take() {
        commands.trigger(Opened { loaded, file });
    } else if let Some((slot, contents)) = restored {
        restore(slot, contents, &mut workspace, &mut editor, &mut view);
    } else {
        editor.open(&Document::built_in("gosper-glider-gun").unwrap_or_default(), None);
        // The gun, with room for its gliders.
        view.fit(Rect::sized(Point::new(-6, -6), 58, 40));
        editor.playback.start();
    }
}

fn open_slot(folder: PathBuf) -> Result<(Slot, Contents), String> {
    let slot = Slot::lock(folder).map_err(|error| format!("That workspace can't be opened: {error}."))?;
    slot.load().map_err(|fault| match fault {
        Fault::Damaged(message) | Fault::Unreadable(message) => message,
        Fault::TooNew => "The last workspace is from a newer Vivify, so it was left as it is.".into(),
        Fault::Missing => "That workspace has been removed.".into(),
    })
}

fn restore(
    slot: Slot,
    Contents { manifest, cells, start }: Contents,
    workspace: &mut Workspace,
    editor: &mut Editor,
    view: &mut View,
) {
    editor.open(&cells, manifest.file);
    if start.generation < cells.generation {
        // The edits in between are gone, so the present stands as one.
        *editor.timeline = Timeline::new(&start.moment(), start.pattern.footprint().bytes);
        editor.timeline.branch(editor.grid.moment(), editor.grid.bytes());
    }
    (editor.details.is_unsaved, editor.playback.speed) =
        (manifest.is_unsaved, manifest.generations_per_second);
    view.look_at(
        Point::clamped(manifest.centre.0.into(), manifest.centre.1.into()),
        Zoom::showing(manifest.pixels_per_cell),
    );
    (workspace.slot, workspace.saved) = (Arc::new(Mutex::new(Some(slot))), None);
}

fn reopen(wanted: On<Reopen>, mut tasks: Tasks) {
    let folder = wanted.0.clone();
    tasks.run("Opening", true, move |_| open_slot(folder).map(|opened| Reopened(Some(opened))));
}

fn take_reopened(
    mut reopened: On<Reopened>,
    mut workspace: ResMut<Workspace>,
    mut editor: Editor,
    mut view: ResMut<View>,
) {
    let Some((slot, contents)) = reopened.0.take() else { return };
    workspace.shelve(&editor, &view);
    editor.begin("opening earlier work");
    restore(slot, contents, &mut workspace, &mut editor, &mut view);
}

fn autosave(
    mut workspace: ResMut<Workspace>,
    mut editor: Editor,
    (view, settings, time): (Res<View>, Res<Settings>, Res<Time<Real>>),
    exits: MessageReader<AppExit>,
) {
    let is_leaving = !exits.is_empty();
    let collect = |workspace: &mut Workspace, notices: &mut Notices| {
        let finished: Vec<_> =
            workspace.saving.extract_if(.., |thread| is_leaving || thread.is_finished()).collect();
        for saved in finished.into_iter().filter_map(|thread| thread.join().ok()) {
            if let (true, Err(cause)) = (is_leaving, &saved.result) {
                eprintln!("warning: the workspace wasn't kept: {cause}");
            }
            workspace.finish(saved, time.elapsed(), notices);
        }
    };
    collect(&mut workspace, &mut editor.notices);

    let now = (editor.grid.moment().clone(), editor.grid.edition(), manifest(&editor, &view));
    let has_changed = !workspace
        .saved
        .as_ref()
        .is_some_and(|old| old.0.is_clone_of(&now.0) && old.1 == now.1 && old.2 == now.2);
    let has_new_settings = workspace.saved_settings.as_ref().is_some_and(|old| *old != *settings);
    workspace.is_behind = has_changed || has_new_settings;
    if workspace.is_behind
        && (is_leaving || workspace.saving.is_empty() && time.elapsed() >= workspace.next_save)
    {
        let slot = Arc::clone(&workspace.slot);
        workspace.save(
            slot,
            has_changed.then(|| contents(&editor, &view)),
            has_new_settings.then(|| settings.clone()),
            false,
        );
        workspace.saved = Some(now);
        workspace.saved_settings.iter_mut().for_each(|saved| saved.clone_from(&settings));
        collect(&mut workspace, &mut editor.notices);
    }
}

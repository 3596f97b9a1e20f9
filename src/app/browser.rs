//! The app in a web page: starting it, and what passes between the two.

use std::cell::RefCell;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use bevy::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

use super::Stage;
use super::action::Action;
use super::launch::{assemble, engine_plugins, run_on_one_thread};
use super::notices::{Notice, Notices};
use super::settings::Settings;
use super::setup::Setup;
use super::simulation::Sheets;
use super::sleep::waker;
use super::work::{Argument, ChooseFile, FileAction, FileUse, LinkOpened};
use crate::editor::Source;
use crate::editor::sheet::is_rule_file;
use crate::editor::storage::BrowserStore;
use crate::formats::{LARGEST_FILE, ReadError};
use crate::support::platform::{files, page};
use crate::support::text::grouped;

/// Starts the window in the page's canvas, on the link in its address if there is one.
pub fn main() -> ExitCode {
    let link = Some(page::fragment()).filter(|it| !it.is_empty()).map(|fragment| Source::address(&fragment));
    let store = Arc::new(BrowserStore);
    let setup = Setup { rule_folders: vec![PathBuf::new()], saves_when_dropped: true, ..Setup::with(store) };
    let window = Window {
        title: "Vivify".into(),
        canvas: Some("canvas".into()),
        fit_canvas_to_parent: true,
        ..default()
    };
    std::panic::set_hook(Box::new(|panic| page::fail(&panic.to_string())));
    let engine = engine_plugins(window).disable::<bevy::app::PanicHandlerPlugin>();
    let mut app = assemble(engine, setup, link.map_or(Argument::Nothing, Argument::Unread));
    WAKER.set(Box::new(waker(&app)));
    app.init_resource::<FilePickerPurpose>().add_observer(pick_files).add_systems(Startup, start);
    app.add_systems(Update, (take_arrivals.in_set(Stage::ReadInput), describe.in_set(Stage::Draw)));
    app.add_systems(Update, ask_to_persist);
    app.add_observer(|_: On<LinkOpened>| page::forget_fragment());
    run_on_one_thread(&mut app);
    app.run();
    ExitCode::SUCCESS
}

fn start(mut settings: ResMut<Settings>, mut notices: ResMut<Notices>) {
    // The files that these name were forgotten with the last page.
    settings.recent_files.clear();
    settings.recent_scripts.clear();
    settings.collections.clear();
    if !page::can_pause() {
        notices.add(Notice::CannotPause);
    }
    let elsewhere = BrowserStore::tabs_open_elsewhere();
    if elsewhere > 0 && page::fragment().is_empty() {
        notices.add(Notice::OpenElsewhere(elsewhere));
    }
}

/// Firefox asks the user, so this waits until there is something to keep.
fn ask_to_persist(sheets: Res<Sheets>, mut has_asked: Local<bool>) {
    if !*has_asked && sheets.holds_work() {
        *has_asked = true;
        BrowserStore::ask_to_persist(|| arrive(Arrival::NotPersistent));
    }
}

enum Arrival {
    File { path: PathBuf, was_picked: bool },
    TooLarge(String),
    Link(String),
    NotPersistent,
}

thread_local! {
    static ARRIVALS: RefCell<Vec<Arrival>> = const { RefCell::new(Vec::new()) };
    static WAKER: RefCell<Box<dyn Fn()>> = RefCell::new(Box::new(|| {}));
}

fn arrive(arrival: Arrival) {
    ARRIVALS.with_borrow_mut(|arrivals| arrivals.push(arrival));
    wake();
}

/// Makes the window run a frame.
#[wasm_bindgen]
pub fn wake() {
    WAKER.with_borrow(|wake| wake());
}

/// The page reads no file of more bytes than this.
#[wasm_bindgen]
pub fn largest_file() -> f64 {
    LARGEST_FILE as f64
}

/// A file has been picked, dropped or pasted. It has no bytes if it is too large.
#[wasm_bindgen]
pub fn receive_file(name: String, bytes: Option<Vec<u8>>, was_picked: bool) {
    let Some(bytes) = bytes else { return arrive(Arrival::TooLarge(name)) };
    files::hold(name.as_ref(), bytes);
    arrive(Arrival::File { path: name.into(), was_picked });
}

/// The address has been given another fragment.
#[wasm_bindgen]
pub fn receive_link(fragment: String) {
    arrive(Arrival::Link(fragment));
}

/// What the browser's file picker was last opened for.
#[derive(Resource, Default)]
struct FilePickerPurpose(Option<FileUse>);

/// A file to write is named in the program's own dialog instead.
fn pick_files(action: On<ChooseFile>, mut picker: ResMut<FilePickerPurpose>) {
    let ChooseFile(purpose) = *action;
    if !purpose.writes() {
        picker.0 = Some(purpose);
        page::pick_files(purpose == FileUse::Open);
    }
}

fn take_arrivals(picker: Res<FilePickerPurpose>, mut notices: ResMut<Notices>, mut commands: Commands) {
    let arrivals = ARRIVALS.take();
    let has_pattern =
        arrivals.iter().any(|it| matches!(it, Arrival::File { path, .. } if !is_rule_file(path)));
    for arrival in arrivals {
        match arrival {
            // A rule file that comes with a pattern is there for that pattern to use, and isn't opened itself.
            Arrival::File { path, .. } if has_pattern && is_rule_file(&path) => {}
            Arrival::File { path, was_picked } => commands.trigger(Action::File(FileAction::Use(
                picker.0.filter(|_| was_picked).unwrap_or(FileUse::Open),
                path,
            ))),
            Arrival::TooLarge(name) => {
                notices.add(Notice::Unreadable(ReadError::too_large().in_file(&name), Vec::new()))
            }
            Arrival::NotPersistent => notices.add(Notice::MayBeCleared),
            Arrival::Link(fragment) => {
                commands.trigger(Action::File(FileAction::Open(Source::address(&fragment))))
            }
        }
    }
}

/// Tells screen readers what the canvas shows, and the page whether to warn before it is left.
fn describe(sheets: Res<Sheets>, notices: Res<Notices>, mut last: Local<(String, String, bool)>) {
    let sheet = sheets.sheet();
    let (generation, population) = (grouped(sheet.generation()), grouped(sheet.population()));
    let state = if sheet.playback().is_going() { "running" } else { "stopped" };
    let words = format!("{}: generation {generation}, population {population}, {state}", sheet.title());
    let notices = notices.iter().map(Notice::text).collect::<Vec<_>>().join("\n");
    let now = (words, notices, sheets.has_work_at_risk());
    if *last != now {
        page::describe(&now.0, &now.1, now.2);
        *last = now;
    }
}

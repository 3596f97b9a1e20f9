//! The whole app, panels included, with no display: input is injected, and the clock is moved by hand.

mod building;
mod collections;
mod drawing;
mod editing;
mod files;
mod finding;
mod hexagons;
mod icons;
mod lens;
mod links;
mod model;
mod notices;
mod objects;
mod order;
mod random_actions;
mod rules;
mod running;
mod saving;
mod scripts;
mod search;
mod states;
mod systems;
mod tabs;
mod versions;
mod viewer_scripts;
mod workspace;

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::camera::RenderTargetInfo;
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput, NativeKeyCode};
use bevy::input::mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::{PrimaryWindow, WindowEvent};

use super::action::Action;
use super::desktop::setup_in;
use super::notices::{Notice, Notices};
use super::playback::PlaybackAction;
use super::settings::Settings;
use super::setup::Setup;
use super::simulation::{Budget, Sheets};
use super::study::{AnalysisAction, LensAction, LessonAction, SearchAction};
use super::tools::{Tool, ToolAction};
use super::view::{CameraAction, GhostAction, Hexagons, NamedViewAction, View, Zoom};
use super::work::{
    Argument, ClipboardAction, CollectionAction, CopyLink, EditAction, FileAction, FileUse, Library,
    LibraryAction, OwnClipboard, PatternList, TabAction,
};
use crate::editor::driver::Speed;
use crate::editor::sheet::{Edit, Move, Sheet, reader};
use crate::editor::storage::memory::Memory;
use crate::editor::{Answer, Opening, Question, Source};
use crate::engine::tests::step_plainly;
use crate::formats::{Document, Loaded};
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point};
use crate::model::rule::Rule;
use crate::support::jobs::{Jobs, Work};
use crate::support::platform::lock;

struct Harness {
    app: App,
    window: Entity,
    /// Jobs that haven't been run yet, if the test is the one to run them.
    held: Arc<Mutex<Vec<Work>>>,
}

fn loaded(text: &str) -> Loaded {
    let document =
        Document::built_in(text).unwrap_or_else(|| reader(&[]).read(text.as_bytes()).unwrap().document);
    Loaded::whole(document)
}

fn cells(points: &[(i64, i64)]) -> Pattern {
    points.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

fn in_states(cells: &[(i64, i64, u8)]) -> Pattern {
    Pattern::from_states(cells.iter().map(|&(x, y, state)| (Point::new(x, y), state)))
}

fn rule(spelling: &str) -> Rule {
    Rule::parse_keeping_states(spelling).unwrap()
}

fn in_file(file: &Path) -> Moment {
    reader(&[]).open(file).unwrap().document.moment()
}

fn later(moment: &Moment, generations: u128) -> Moment {
    (0..generations).fold(moment.clone(), |moment, _| step_plainly(&moment))
}

const EMPTY: &str = "x = 0, y = 0\n!";

/// The renderer's job, were there one.
fn size_camera(window: Single<&Window>, mut camera: Single<&mut Camera>) {
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: window.physical_size(), scale_factor: 1.0 });
}

impl Harness {
    /// Paused on a built-in pattern, or on one given as text.
    fn with(pattern: &str) -> Self {
        Self::in_memory(&Memory::default(), Some(pattern), Jobs::default())
    }

    /// Its jobs, even quick ones if `holds_quick` says so, wait until the test runs them or waits for something.
    fn holding_jobs(
        store: &Memory,
        argument: Option<&str>,
        holds_quick: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Self {
        let held = Arc::<Mutex<Vec<Work>>>::default();
        let shelf = Arc::clone(&held);
        let jobs = Jobs::run_by(
            move |work, is_quick| if is_quick && !holds_quick() { work() } else { lock(&shelf).push(work) },
        );
        Self { held, ..Self::in_memory(store, argument, jobs) }
    }

    fn in_memory(store: &Memory, argument: Option<&str>, jobs: Jobs) -> Self {
        let nowhere = Path::new("no such folder");
        Self::set_up(
            Setup { store: Arc::new(store.clone()), jobs, ..setup_in(nowhere, nowhere, nowhere) },
            argument,
        )
    }

    /// On a real disk.
    fn start(home: &Path, argument: Option<&str>) -> Self {
        Self::set_up(setup_in(&home.join("config"), &home.join("data"), &home.join("assets")), argument)
    }

    fn set_up(setup: Setup, argument: Option<&str>) -> Self {
        let mut app = App::new();
        super::work::register_sources(&mut app, &setup);
        app.add_plugins((
            MinimalPlugins,
            AssetPlugin::default(),
            bevy::input::InputPlugin,
            WindowPlugin { close_when_requested: false, ..default() },
        ));
        app.init_asset::<Image>()
            .init_asset::<Mesh>()
            .init_asset::<Shader>()
            .add_plugins(bevy_egui::EguiPlugin::default());
        app.insert_resource(setup).insert_resource(
            argument
                .map_or(Argument::Nothing, |text| Argument::Read(Box::new(Opening::by_name(&loaded(text))))),
        );
        app.add_plugins(super::plugin).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.add_systems(First, size_camera);
        super::launch::run_on_one_thread(&mut app);
        // No test may depend on how fast the machine is, or touch the real clipboard.
        app.world_mut().resource_mut::<Budget>().each_frame = Duration::from_secs(60);
        app.world_mut().resource_mut::<OwnClipboard>().is_private = true;
        app.update();
        let window =
            app.world_mut().query_filtered::<Entity, With<PrimaryWindow>>().single(app.world()).unwrap();
        let mut harness = Self { app, window, held: default() };
        harness.resize(1280, 720);
        harness
    }

    fn resize(&mut self, width: u32, height: u32) {
        let world = self.app.world_mut();
        world.get_mut::<Window>(self.window).unwrap().resolution.set_physical_resolution(width, height);
        self.frames(3);
    }

    /// Each frame is one tick, a sixtieth of a second.
    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.app.update());
    }

    /// Runs frames until other threads have done what `holds` waits for.
    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        self.frames(1);
        while !holds(self) {
            assert!(
                began.elapsed() < Duration::from_secs(60),
                "gave up waiting; the notices are: {}",
                self.notices()
            );
            if !self.run_latest_job() {
                std::thread::sleep(Duration::from_millis(1));
            }
            self.frames(1);
        }
    }

    /// The latest first is the order that is most likely to go wrong.
    fn run_latest_job(&self) -> bool {
        let work = lock(&self.held).pop();
        work.map(|work| work()).is_some()
    }

    /// Waits until all that has been asked is done, or a question is in the way.
    fn settle(&mut self) {
        self.until(|app| {
            let is_working = app.sheets().driver().is_busy()
                || !app.get::<Setup>().jobs.under_way().is_empty()
                || app.get::<Library>().is_loading();
            !is_working && app.sheet().playback().goal().is_none()
        });
    }

    /// Lets time pass quickly until autosave has caught up.
    fn wait_for_autosave(&mut self) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1)));
        self.until(|app| {
            app.sheets().is_stored() && !app.get::<super::settings::Autosave>().is_behind(app.get())
        });
        self.app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        self.settle();
    }

    fn has_exited(&self) -> bool {
        self.app.should_exit().is_some()
    }

    fn quit(mut self) {
        self.trigger(Action::Quit);
        self.until(Self::has_exited);
    }

    fn sheets(&self) -> &Sheets {
        self.get()
    }

    fn sheet(&self) -> &Sheet {
        self.sheets().sheet()
    }

    fn titles(&self) -> Vec<String> {
        self.sheets().all().iter().map(|tab| tab.title()).collect()
    }

    fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    fn get_mut<R: Resource<Mutability = bevy::ecs::component::Mutable>>(&mut self) -> Mut<'_, R> {
        self.app.world_mut().resource_mut()
    }

    fn moment(&self) -> Moment {
        self.sheet().moment().clone()
    }

    fn pattern(&self) -> Pattern {
        self.moment().pattern
    }

    fn notices(&self) -> String {
        self.get::<Notices>().iter().map(Notice::text).collect()
    }

    fn trigger(&mut self, action: impl Into<Action>) {
        self.app.world_mut().trigger(action.into());
        self.app.world_mut().flush();
    }

    fn act(&mut self, action: impl Into<Action>) {
        self.trigger(action);
        self.settle();
    }

    fn open(&mut self, pattern: &str) {
        self.get_mut::<Sheets>().adopt(Opening::by_name(&loaded(pattern)));
        self.settle();
    }

    fn set_rule(&mut self, spelling: &str) {
        self.act(EditAction::Apply(Edit::SetRule(rule(spelling))));
    }

    /// Picks up the text as a ghost.
    fn paste(&mut self, text: &str) {
        self.get_mut::<OwnClipboard>().text = text.into();
        self.act(ClipboardAction::Paste);
    }

    /// The colours in the sprites' images, but for clear.
    fn texels(&self) -> Vec<[u8; 4]> {
        let world = self.app.world();
        let (mut squares, mut hexagons) =
            (world.try_query::<&Sprite>(), world.try_query::<&MeshMaterial2d<Hexagons>>());
        let squares = squares.iter_mut().flat_map(|query| query.iter(world)).map(|sprite| &sprite.image);
        let hexagons = hexagons.iter_mut().flat_map(|query| query.iter(world));
        let hexagons = hexagons.map(|it| &self.get::<Assets<Hexagons>>().get(it).unwrap().texels);
        let images = squares.chain(hexagons).map(|handle| self.get::<Assets<Image>>().get(handle).unwrap());
        let texels = images.flat_map(|image| image.data.as_ref().unwrap().as_chunks().0);
        texels.copied().filter(|texel: &[u8; 4]| texel[3] > 0).collect()
    }

    fn turn_wheel(&mut self, notches: f32) {
        let (unit, phase) = (MouseScrollUnit::Line, TouchPhase::Moved);
        self.send(MouseWheel { unit, x: 0.0, y: notches, window: self.window, phase });
        self.frames(1);
    }

    fn open_file(&mut self, file: &Path) {
        self.act(FileAction::Open(Source::file(file.to_owned())));
    }

    fn send(&mut self, event: impl Into<WindowEvent>) {
        self.app.world_mut().write_message(event.into());
    }

    /// Presses and lets go of a chord such as "Ctrl+Z", all within one frame.
    fn press(&mut self, chord: &str) {
        self.send_chord(chord);
        self.frames(1);
    }

    /// Chords with spaces between them, all within one frame.
    fn press_quickly(&mut self, chords: &str) {
        chords.split(' ').for_each(|chord| self.send_chord(chord));
        self.frames(1);
    }

    fn send_chord(&mut self, chord: &str) {
        let key = |name: &str| match name {
            "Ctrl" if cfg!(target_os = "macos") => (Key::Super, KeyCode::SuperLeft),
            "Ctrl" => (Key::Control, KeyCode::ControlLeft),
            "Shift" => (Key::Shift, KeyCode::ShiftLeft),
            "Alt" => (Key::Alt, KeyCode::AltLeft),
            "Tab" => (Key::Tab, KeyCode::Tab),
            "PageUp" => (Key::PageUp, KeyCode::PageUp),
            "Enter" => (Key::Enter, KeyCode::Enter),
            "Space" => (Key::Space, KeyCode::Space),
            "Backspace" => (Key::Backspace, KeyCode::Backspace),
            "Delete" => (Key::Delete, KeyCode::Delete),
            "Escape" => (Key::Escape, KeyCode::Escape),
            "Down" => (Key::ArrowDown, KeyCode::ArrowDown),
            "Right" => (Key::ArrowRight, KeyCode::ArrowRight),
            text => (
                Key::Character(text.to_lowercase().into()),
                KeyCode::Unidentified(NativeKeyCode::Unidentified),
            ),
        };
        let keys: Vec<_> = if chord == "+" { vec![key(chord)] } else { chord.split('+').map(key).collect() };
        for state in [ButtonState::Pressed, ButtonState::Released] {
            for (logical_key, key_code) in keys.clone() {
                let input = KeyboardInput {
                    key_code,
                    logical_key,
                    state,
                    text: None,
                    repeat: false,
                    window: self.window,
                };
                // Our systems read the one message, and egui reads the other.
                self.send(input.clone());
                self.app.world_mut().write_message(input);
            }
        }
    }

    fn point_at_screen(&mut self, position: Vec2) {
        self.send(CursorMoved { window: self.window, position, delta: None });
    }

    fn point_at(&mut self, (x, y): (i64, i64)) {
        let view = self.get::<View>();
        self.point_at_screen(
            view.screen_from_cell(Point::new(x, y)) + f32::from(view.zoom.pixels_per_texel()) / 2.0,
        );
    }

    fn button(&mut self, button: MouseButton, state: ButtonState) {
        self.send(MouseButtonInput { button, state, window: self.window });
    }

    /// A whole drag within one frame. From a cell to itself, it is a click.
    fn drag(&mut self, button: MouseButton, from: (i64, i64), to: (i64, i64)) {
        self.point_at(from);
        self.button(button, ButtonState::Pressed);
        self.point_at(to);
        self.button(button, ButtonState::Released);
        self.frames(1);
    }

    /// Draws one cell, wherever the view was.
    fn draw(&mut self, cell: (i64, i64)) {
        self.trigger(ToolAction::Use(Tool::Draw));
        self.get_mut::<Notices>().retain(|_| false);
        self.look_at(cell, 12.0);
        self.click(cell);
    }

    fn click(&mut self, cell: (i64, i64)) {
        self.drag(MouseButton::Left, cell, cell);
    }

    fn look_at(&mut self, (x, y): (i64, i64), pixels_per_cell: f64) {
        self.get_mut::<View>().look_at(Point::new(x, y), Zoom::showing(pixels_per_cell));
        self.frames(1);
    }
}

//! The whole app, panels included, with no display: input is injected, and the clock is moved by hand.

mod drawing;
mod editing;
mod files;
mod lens;
mod random_actions;
mod running;
mod workspace;

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::camera::RenderTargetInfo;
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput, NativeKeyCode};
use bevy::input::mouse::MouseButtonInput;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::{PrimaryWindow, WindowEvent};

use super::action::Action;
use super::camera::{View, Zoom};
use super::clipboard::OwnClipboard;
use super::files::Opened;
use super::grid::Grid;
use super::notices::Notices;
use super::playback::Playback;
use super::workspace::{Argument, Folders};
use crate::engine::Moment;
use crate::engine::tests::step_plainly;
use crate::formats::{Document, Loaded};
use crate::pattern::{Pattern, Point};

struct Harness {
    app: App,
    window: Entity,
    _home: Option<tempfile::TempDir>,
}

fn loaded(text: &str) -> Loaded {
    let document =
        Document::built_in(text).unwrap_or_else(|| Document::read(text.as_bytes()).unwrap().document);
    Loaded::whole(document)
}

fn cells(points: &[(i64, i64)]) -> Pattern {
    points.iter().map(|&(x, y)| Point::new(x, y)).collect()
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
        let home = tempfile::tempdir().unwrap();
        let harness = Self::start(home.path(), Some(pattern));
        Self { _home: Some(home), ..harness }
    }

    fn start(home: &Path, argument: Option<&str>) -> Self {
        let folders = Folders::new(&home.join("config"), &home.join("data"), &home.join("assets"));
        let mut app = App::new();
        super::library::register_sources(&mut app, &folders);
        app.add_plugins((
            MinimalPlugins,
            AssetPlugin::default(),
            bevy::input::InputPlugin,
            WindowPlugin::default(),
        ));
        app.init_asset::<Image>().init_asset::<Shader>().add_plugins(bevy_egui::EguiPlugin::default());
        app.insert_resource(folders).insert_resource(Argument(argument.map(|text| (loaded(text), None))));
        app.add_plugins(super::plugin).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.add_systems(First, size_camera);
        super::launch::run_on_one_thread(&mut app);
        // No test may depend on how fast the machine is, or touch the real clipboard.
        app.world_mut().resource_mut::<super::tick::Budget>().each_frame = Duration::from_secs(60);
        app.world_mut().resource_mut::<OwnClipboard>().is_private = true;
        app.update();
        let window =
            app.world_mut().query_filtered::<Entity, With<PrimaryWindow>>().single(app.world()).unwrap();
        let mut harness = Self { app, window, _home: None };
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
            std::thread::sleep(Duration::from_millis(1));
            self.frames(1);
        }
    }

    fn settle(&mut self) {
        self.until(|app| {
            let is_working = app.get::<super::worker::Worker>().is_busy()
                || !app.get::<super::tasks::Running>().0.is_empty();
            !is_working
                && app.get::<Playback>().goal.is_none()
                && !app.get::<super::library::Library>().is_loading()
        });
    }

    fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    fn get_mut<R: Resource<Mutability = bevy::ecs::component::Mutable>>(&mut self) -> Mut<'_, R> {
        self.app.world_mut().resource_mut()
    }

    fn moment(&self) -> Moment {
        self.get::<Grid>().moment().clone()
    }

    fn pattern(&self) -> Pattern {
        self.moment().pattern
    }

    fn notices(&self) -> String {
        self.get::<Notices>().0.iter().map(|notice| notice.text.as_str()).collect()
    }

    fn trigger<E: for<'a> Event<Trigger<'a>: Default>>(&mut self, event: E) {
        self.app.world_mut().trigger(event);
        self.app.world_mut().flush();
    }

    fn act(&mut self, action: Action) {
        self.trigger(action);
        self.settle();
    }

    fn open(&mut self, pattern: &str) {
        self.trigger(Opened { loaded: loaded(pattern), file: None });
        self.settle();
    }

    fn send(&mut self, event: impl Into<WindowEvent>) {
        self.app.world_mut().write_message(event.into());
    }

    /// Presses and lets go of a chord such as "Ctrl+Z", all within one frame.
    fn press(&mut self, chord: &str) {
        let key = |name: &str| match name {
            "Ctrl" if cfg!(target_os = "macos") => (Key::Super, KeyCode::SuperLeft),
            "Ctrl" => (Key::Control, KeyCode::ControlLeft),
            "Shift" => (Key::Shift, KeyCode::ShiftLeft),
            "Enter" => (Key::Enter, KeyCode::Enter),
            "Space" => (Key::Space, KeyCode::Space),
            "Backspace" => (Key::Backspace, KeyCode::Backspace),
            "Delete" => (Key::Delete, KeyCode::Delete),
            "Escape" => (Key::Escape, KeyCode::Escape),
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
        self.frames(1);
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

    fn click(&mut self, cell: (i64, i64)) {
        self.drag(MouseButton::Left, cell, cell);
    }

    fn look_at(&mut self, (x, y): (i64, i64), pixels_per_cell: f64) {
        self.get_mut::<View>().look_at(Point::new(x, y), Zoom::showing(pixels_per_cell));
        self.frames(1);
    }
}

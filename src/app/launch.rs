//! Opening the real window, and letting it sleep when nothing is happening.

use std::path::PathBuf;
use std::time::Duration;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::{WindowEvent, WindowResizeConstraints};
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::EguiPlugin;

use super::action::Action;
use super::library::Library;
use super::notices::Notices;
use super::panel::SMALLEST_WINDOW;
use super::playback::Playback;
use super::tasks::Running;
use super::worker::Worker;
use super::workspace::{Argument, Folders, Workspace};
use crate::formats::Loaded;

const NO_DISPLAY: &str =
    "there is no display to open a window on; `vivify --help` lists the commands that need none";
const NO_ADAPTER: &str = "no graphics adapter was found; install a Vulkan, Metal or DirectX 12 driver (on Debian, mesa-vulkan-drivers)";
const NO_LIBRARY: &str = "a system library that the window needs is missing (on Debian, libxkbcommon-x11-0, libxcursor1 and libxi6)";

/// Runs the window until it is closed.
pub(crate) fn run(argument: Option<(Loaded, Option<PathBuf>)>) -> anyhow::Result<()> {
    explain_start_up_panics();
    let folders = Folders::of_this_user();
    let window = Window {
        title: "Vivify".into(),
        name: Some("vivify".into()),
        resolution: (1280, 800).into(),
        resize_constraints: WindowResizeConstraints {
            min_width: SMALLEST_WINDOW.x,
            min_height: SMALLEST_WINDOW.y,
            ..default()
        },
        ..default()
    };
    let mut app = App::new();
    super::library::register_sources(&mut app, &folders);
    // A shader that was compiled in the background could be ready only after the window had gone to sleep.
    let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    let mut plugins =
        DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(renderer);
    if std::env::var_os("RUST_LOG").is_none() {
        plugins = plugins.disable::<LogPlugin>();
    }
    app.add_plugins((plugins, EguiPlugin::default()))
        .insert_resource(folders)
        .insert_resource(Argument(argument));
    app.add_plugins((super::plugin, super::frame_log::plugin));
    app.init_resource::<Wakefulness>()
        .add_observer(|_: On<Action>, mut awake: ResMut<Wakefulness>| awake.renew());
    app.add_systems(Last, sleep_when_idle);
    run_on_one_thread(&mut app);
    anyhow::ensure!(app.run().is_success(), "the window failed; RUST_LOG=info may say why");
    Ok(())
}

/// A frame's systems are many and short, so sharing them between threads costs more than it saves.
pub(super) fn run_on_one_thread(app: &mut App) {
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

/// Bevy and winit panic when the machine can't show a window. That is no bug, so say it plainly.
fn explain_start_up_panics() {
    let report_bug = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let message = panic.payload_as_str().unwrap_or_default();
        let explanation = match message {
            _ if message.contains("could not be loaded") || message.contains("LibraryOpenError") => {
                NO_LIBRARY
            }
            _ if message.contains("Failed to build event loop") => NO_DISPLAY,
            _ if message.contains("Unable to find a GPU") || message.contains("create wgpu surface") => {
                NO_ADAPTER
            }
            _ => return report_bug(panic),
        };
        eprintln!("error: {explanation}");
        std::process::exit(1);
    }));
}

/// A change takes a few frames to pass from the panels through the systems and the renderer to the screen.
#[derive(Resource)]
struct Wakefulness {
    frames_left: u32,
}

impl Default for Wakefulness {
    /// At the start, nothing is drawn until the shaders have loaded.
    fn default() -> Self {
        Self { frames_left: 60 }
    }
}

impl Wakefulness {
    fn renew(&mut self) {
        self.frames_left = self.frames_left.max(4);
    }
}

fn sleep_when_idle(
    (playback, worker, tasks, library): (Res<Playback>, Res<Worker>, Res<Running>, Res<Library>),
    (workspace, notices): (Res<Workspace>, Res<Notices>),
    mut events: MessageReader<WindowEvent>,
    (mut awake, mut winit): (ResMut<Wakefulness>, ResMut<WinitSettings>),
) {
    let has_input = events.read().any(|event| !matches!(event, WindowEvent::MouseMotion(_)));
    events.clear();
    if has_input
        || playback.is_running()
        || playback.goal.is_some()
        || worker.is_busy()
        || !tasks.0.is_empty()
        || library.is_loading()
    {
        awake.renew();
    }
    awake.frames_left = awake.frames_left.saturating_sub(1);
    let wait = match awake.frames_left {
        // A hidden window has no vertical sync to wait for, so even a busy one must not spin.
        1.. => Duration::from_millis(8),
        0 if workspace.has_work() || notices.has_passing() => Duration::from_millis(250),
        0 => Duration::from_secs(3600),
    };
    let mode = UpdateMode::reactive_low_power(wait);
    if winit.focused_mode != mode {
        *winit = WinitSettings { focused_mode: mode, unfocused_mode: mode };
    }
}

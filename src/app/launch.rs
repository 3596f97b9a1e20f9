//! Opening the real window.

use std::path::PathBuf;

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::{Monitor, PrimaryWindow, WindowResizeConstraints};
use bevy_egui::EguiPlugin;

use super::panel::SMALLEST_WINDOW;
use super::setup::Setup;
use super::work::{Argument, register_sources};
use super::{frame_log, signals, sleep};

/// In points. With its title bar and a task bar, it fits a screen of 1280 × 800.
const FIRST_WINDOW: (u32, u32) = (1200, 700);
/// What a frame, a title bar and a task bar take of a screen, in points.
const SURROUND: Vec2 = Vec2::new(20.0, 100.0);

const NO_DISPLAY: &str =
    "there is no display to open a window on; `vivify --help` lists the commands that need none";
const NO_ADAPTER: &str = "no graphics adapter was found; install a Vulkan, Metal or DirectX 12 driver (on Debian, mesa-vulkan-drivers)";
const NO_LIBRARY: &str = "a system library that the window needs is missing (on Debian, libxkbcommon-x11-0, libxcursor1 and libxi6)";

/// Runs the window until it is closed.
pub(crate) fn run(argument: Argument, rule_folders: Vec<PathBuf>) -> anyhow::Result<()> {
    explain_start_up_panics();
    let setup = Setup { rule_folders, ..Setup::of_this_user() };
    let window = Window {
        title: "Vivify".into(),
        name: Some("vivify".into()),
        resolution: FIRST_WINDOW.into(),
        resize_constraints: WindowResizeConstraints {
            min_width: SMALLEST_WINDOW.x,
            min_height: SMALLEST_WINDOW.y,
            ..default()
        },
        ..default()
    };
    let mut app = App::new();
    register_sources(&mut app, &setup);
    // A shader that was compiled in the background could be ready only after the window had gone to sleep.
    let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    // The close button asks to quit, which waits until the work is safe.
    let windows = WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() };
    let mut plugins = DefaultPlugins.set(windows).set(renderer).disable::<TerminalCtrlCHandlerPlugin>();
    if std::env::var_os("RUST_LOG").is_none() {
        plugins = plugins.disable::<LogPlugin>();
    }
    app.add_plugins((plugins, EguiPlugin::default())).insert_resource(setup).insert_resource(argument);
    app.add_plugins((super::plugin, sleep::plugin, signals::plugin, frame_log::plugin));
    app.add_systems(Startup, fit_small_screen);
    run_on_one_thread(&mut app);
    let exit = app.run();
    signals::end_as_signalled();
    anyhow::ensure!(exit.is_success(), "the window failed; RUST_LOG=info may say why");
    Ok(())
}

fn fit_small_screen(monitors: Query<&Monitor>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    let room = |monitor: &Monitor| monitor.physical_size().as_vec2() / monitor.scale_factor as f32 - SURROUND;
    if let Some(room) =
        monitors.iter().map(room).reduce(Vec2::max).filter(|room| room.cmplt(window.size()).any())
    {
        let size = window.size().min(room).max(Vec2::new(SMALLEST_WINDOW.x, SMALLEST_WINDOW.y));
        window.resolution.set(size.x, size.y);
    }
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

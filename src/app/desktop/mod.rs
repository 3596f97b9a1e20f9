//! The app in a window of its own.

mod frame_log;
mod signals;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::prelude::*;
use bevy::window::{Monitor, PrimaryWindow, WindowResizeConstraints};

use super::launch::{assemble, engine_plugins, run_on_one_thread};
use super::panel::SMALLEST_WINDOW;
use super::setup::Setup;
use super::work::Argument;
use crate::editor::storage::Disk;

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
    let setup = Setup { rule_folders, saves_when_dropped: true, ..setup_of_this_user() };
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
    let mut app = assemble(engine_plugins(window).disable::<TerminalCtrlCHandlerPlugin>(), setup, argument);
    app.add_plugins((signals::plugin, frame_log::plugin)).add_systems(Startup, fit_small_screen);
    run_on_one_thread(&mut app);
    let exit = app.run();
    signals::end_as_signalled();
    anyhow::ensure!(exit.is_success(), "the window failed; RUST_LOG=info may say why");
    Ok(())
}

fn setup_of_this_user() -> Setup {
    let beside_program = bevy::asset::io::file::FileAssetReader::get_base_path().join("assets");
    let assets = if beside_program.is_dir() {
        beside_program
    } else {
        std::path::absolute("assets").unwrap_or(beside_program)
    };
    let temporary = std::env::temp_dir().join("vivify");
    match directories::ProjectDirs::from("", "", "vivify") {
        Some(folders) => setup_in(folders.config_dir(), folders.data_dir(), &assets),
        None => setup_in(&temporary, &temporary, &assets),
    }
}

pub(super) fn setup_in(config: &Path, data: &Path, assets: &Path) -> Setup {
    Setup {
        own_patterns: data.join("patterns"),
        own_rules: data.join("rules"),
        rule_folders: vec![data.join("rules")],
        shipped_patterns: assets.join("patterns"),
        ..Setup::with(Arc::new(Disk::new(config, data)))
    }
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

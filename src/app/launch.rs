//! Putting the app together for a real window or page.

use std::sync::Arc;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy_egui::EguiPlugin;

use super::setup::Setup;
use super::sleep;
use super::work::{Argument, register_sources};
use crate::support::jobs::Jobs;

/// Bevy's own plugins, for this window.
pub(super) fn engine_plugins(window: Window) -> bevy::app::PluginGroupBuilder {
    // A shader that was compiled in the background could be ready only after the window had gone to sleep.
    let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    // The close button asks to quit, which waits until the work is safe.
    let windows = WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() };
    // Bevy and winit warn at every start, of things that a user can't mend. `RUST_LOG` overrides this.
    let log = LogPlugin { level: Level::ERROR, filter: "vivify=warn".into(), ..default() };
    DefaultPlugins.set(windows).set(renderer).set(log)
}

pub(super) fn assemble(engine: impl PluginGroup, setup: Setup, argument: Argument) -> App {
    let mut app = App::new();
    register_sources(&mut app, &setup);
    app.add_plugins((engine, EguiPlugin::default()));
    let wake = sleep::waker(&app);
    app.insert_resource(Setup { jobs: Jobs::waking(wake.clone()), wake: Arc::new(wake), ..setup })
        .insert_resource(argument);
    app.add_plugins((super::plugin, sleep::plugin));
    app
}

/// A frame's systems are many and short, so sharing them between threads costs more than it saves.
pub(super) fn run_on_one_thread(app: &mut App) {
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

//! The window: a Bevy app with one plugin for each feature.
//!
//! Start with [`simulation`], which has the resource that holds the grid and the lists, and the tick that runs the
//! four phases on it. [`input`] edits it with the mouse, [`view`] shows what changed, and [`panel`] has the
//! controls. Keys, menus and buttons all trigger an [`Action`], which the plugins observe.

mod action;
#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod input;
mod launch;
mod notices;
mod panel;
mod settings;
mod setup;
mod simulation;
mod sleep;
mod study;
mod view;
mod work;

use action::Action;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
#[cfg(target_family = "wasm")]
pub use browser::main;
#[cfg(not(target_family = "wasm"))]
pub(crate) use desktop::run;
pub(crate) use work::Argument;

/// The order of a frame's `Update`. The tick has run before it, in `FixedUpdate`, and the panels come after.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    ReadInput,
    Exchange,
    RunWorker,
    MoveCamera,
    Draw,
}

/// Takes in what the sheets and the jobs have finished. It runs every frame, and also after every action, so
/// that the next key finds the result of the last even if both come in one frame.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Exchange;

fn exchange(world: &mut World) {
    // An action that the exchange itself triggers finds it running already.
    let _ = world.try_run_schedule(Exchange);
}

/// Needs the [`Setup`](setup::Setup) resource.
fn plugin(app: &mut App) {
    let stages = (Stage::ReadInput, Stage::Exchange, Stage::RunWorker, Stage::MoveCamera, Stage::Draw);
    app.configure_sets(Update, stages.chain()).add_systems(Update, exchange.in_set(Stage::Exchange));
    app.add_observer(|_: On<Action>, mut commands: Commands| commands.queue(exchange));
    app.add_plugins((
        notices::plugin,
        settings::plugin,
        simulation::plugin,
        view::plugin,
        study::plugin,
        work::plugin,
        input::plugin,
        panel::plugin,
    ));
}

#[cfg(test)]
mod tests;

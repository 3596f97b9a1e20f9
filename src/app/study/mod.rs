//! Understanding a pattern: the lens, its identity and its census.

mod findings;
mod lens;

use bevy::prelude::App;
pub(super) use findings::Study;
pub(super) use lens::{LEGIBLE_CELL, explain, last_phase, narrate};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((lens::plugin, findings::plugin));
}

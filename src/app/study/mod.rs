//! Understanding and teaching: the lens, lessons, presenting, and a pattern's identity and census.

mod findings;
mod lens;
mod lesson;
mod presenting;

use bevy::prelude::App;
pub(super) use findings::Study;
pub(super) use lens::{LEGIBLE_CELL, SlowMotion};
pub(super) use lesson::Classroom;
pub(super) use presenting::Presenting;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((lens::plugin, lesson::plugin, presenting::plugin, findings::plugin));
}

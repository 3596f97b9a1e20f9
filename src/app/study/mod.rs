//! Understanding and teaching: the lens, lessons, presenting, a pattern's identity and census, the measure, the
//! soup search and finding patterns.

mod find;
mod findings;
mod lens;
mod lesson;
mod measure;
mod presenting;
mod search;

use bevy::prelude::App;
pub(super) use find::{Constraint, FindAction, NextFind, shows_find_page};
pub(super) use findings::{AnalysisAction, Study};
pub(super) use lens::{LEGIBLE_CELL, LensAction, SlowMotion};
pub(super) use lesson::LessonAction;
pub(super) use measure::{Measure, MeasureBetween};
pub(super) use presenting::{Presenting, TogglePresenting};
pub(super) use search::{NextSearch, SearchAction};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        lens::plugin,
        lesson::plugin,
        presenting::plugin,
        findings::plugin,
        measure::plugin,
        search::plugin,
        find::plugin,
    ));
}

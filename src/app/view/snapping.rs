//! Working out, in the background, where the ghost could snap to.

use bevy::prelude::*;

use super::camera::View;
use super::ghost::Ghost;
use crate::analysis::building::Snapper;
use crate::app::CollectResults;
use crate::app::setup::Setup;
use crate::app::simulation::Sheets;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Rect};
use crate::support::jobs::{Job, JobKind, Task};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Snapping>()
        .add_systems(CollectResults, find_snapper.after(super::ghost::finish_change));
}

/// The ghost snaps from this many points away, or this many cells if that is further.
const REACH_IN_POINTS: f64 = 36.0;
const REACH_IN_CELLS: f64 = 7.0;
/// Of a grid with more cells, only what is near the view is run ahead.
const MOST_CELLS: u128 = 5_000;
/// With more than this near the view, nothing snaps.
const MOST_NEAR_CELLS: u128 = 200_000;

#[derive(Resource, Default)]
struct Snapping {
    asked: Option<Question>,
    job: Option<Job<Option<Snapper>>>,
}

struct Question {
    part: Pattern,
    grid: Moment,
    area: Rect,
}

impl Question {
    fn is_same_as(&self, other: &Self) -> bool {
        self.part.is_clone_of(&other.part) && self.grid.is_clone_of(&other.grid) && self.area == other.area
    }
}

fn find_snapper(
    (mut snapping, mut ghost): (ResMut<Snapping>, ResMut<Ghost>),
    (sheets, view, setup): (Res<Sheets>, Res<View>, Res<Setup>),
) {
    let (sheet, reach) = (sheets.sheet(), (REACH_IN_POINTS / view.camera().zoom).max(REACH_IN_CELLS));
    let question = ghost.stamp().filter(|_| !sheet.playback().is_going()).map(|stamp| {
        let area =
            if sheet.population() > MOST_CELLS { round_about(view.visible_cells()) } else { Rect::UNIVERSE };
        Question { part: stamp.pattern().clone(), grid: sheet.moment().clone(), area }
    });
    let is_same = match (&question, &snapping.asked) {
        (Some(new), Some(old)) => new.is_same_as(old),
        (new, old) => new.is_none() && old.is_none(),
    };
    if !is_same {
        ghost.set_snapper(None, reach);
        snapping.job = question.as_ref().map(|Question { part, grid, area }| {
            let (part, grid, area) = (part.clone(), grid.clone(), *area);
            setup.jobs.start(Task::new(JobKind::Hidden, move |progress| {
                let pattern =
                    Some(grid.pattern.inside(area)).filter(|near| near.population() <= MOST_NEAR_CELLS)?;
                Snapper::new(&part, &Moment { pattern, ..grid }, progress).ok().flatten()
            }))
        });
        snapping.asked = question;
    }
    match Job::finish(&mut snapping.job) {
        Some(outcome) => ghost.set_snapper(outcome.ok().flatten(), reach),
        None => ghost.set_reach(reach),
    }
}

/// A wider area, which stays the same while the view moves a little.
fn round_about(area: Rect) -> Rect {
    let Rect { left, top, right, bottom } = area.padded(128);
    Rect { left: left & !255, top: top & !255, right: right | 255, bottom: bottom | 255 }
}

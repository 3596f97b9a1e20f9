//! What moves the camera: a script, the pattern, or the reader.

use serde::{Deserialize, Serialize};

use super::camera::{Camera, Screen};
use crate::model::Moment;
use crate::model::pattern::{Point, Rect};
use crate::viewer::{self, Playhead};

/// Fitting gives a cell no more points than this.
const CLOSEST_FIT: f64 = 28.0;
/// Left to itself, the camera stops following a growing pattern before its cells get smaller than this.
const FURTHEST_FOLLOWED: f64 = 2.0;
/// Following closes about two thirds of the distance to a new fit in this time.
const EASING_SECONDS: f64 = 0.3;
/// A script that gives no width was written for at least this many points.
const NARROWEST_SCRIPTED: u32 = 480;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Guide {
    ViewerScript,
    /// The camera fits the pattern again whenever it leaves the view, but no further out than `least_zoom`.
    Pattern {
        least_zoom: f64,
    },
    /// The camera stays where a link or the reader has put it.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct View {
    pub(super) camera: Camera,
    pub(super) guide: Guide,
    /// Where following is taking the camera.
    goal: Camera,
}

impl View {
    pub(super) fn held(camera: Camera) -> Self {
        Self { camera, guide: Guide::Nothing, goal: camera }
    }

    /// Shows the whole pattern, and follows it however far it grows.
    pub(super) fn fitting(moment: &Moment, angle: f64, screen: Screen) -> Self {
        let upright = Camera::new(Point::default(), [0.0; 2], 1.0, angle, moment.rule.tiling());
        let area = area_of(moment).unwrap_or(Rect::sized(Point::default(), 1, 1));
        let camera = upright.fitted(area, CLOSEST_FIT, screen);
        Self { camera, guide: Guide::Pattern { least_zoom: 0.0 }, goal: camera }
    }

    /// Shows the whole pattern, and follows it for as long as its cells can be made out.
    pub(super) fn following(moment: &Moment, screen: Screen) -> Self {
        let view = Self::fitting(moment, 0.0, screen);
        Self { guide: Guide::Pattern { least_zoom: FURTHEST_FOLLOWED.min(view.camera.zoom() / 2.0) }, ..view }
    }

    pub(super) fn is_held(&self) -> bool {
        self.guide == Guide::Nothing
    }

    pub(super) fn is_moving(&self) -> bool {
        self.camera != self.goal
    }

    pub(super) fn update(
        &mut self,
        moment: &Moment,
        playhead: Option<&mut Playhead>,
        screen: Screen,
        seconds: f64,
    ) {
        match (self.guide, playhead) {
            (Guide::ViewerScript, Some(playhead)) => {
                let scale = script_scale(playhead, screen);
                let viewer::Camera { centre, zoom, angle } =
                    playhead.camera(moment, screen.in_points().map(|side| side / scale));
                let tiling = moment.rule.tiling();
                self.camera = Camera::new(Point::default(), centre, zoom * scale, angle.to_radians(), tiling);
                self.goal = self.camera;
            }
            (Guide::Pattern { least_zoom }, _) => self.follow(moment, least_zoom, screen, seconds),
            _ => {}
        }
    }

    fn follow(&mut self, moment: &Moment, least_zoom: f64, screen: Screen, seconds: f64) {
        // Setting off a little early leaves time to ease.
        let inner = Screen { width: screen.width * 9 / 10, height: screen.height * 9 / 10, ..screen };
        if let Some(area) = area_of(moment).filter(|&area| !self.goal.shows_all_of(area, inner)) {
            let fit = self.goal.fitted(area, self.goal.zoom(), screen);
            if fit.zoom() >= least_zoom {
                self.goal = fit;
            }
            let is_lost = self.camera.area(screen).intersection(area).is_none();
            if is_lost {
                self.camera = self.goal;
            }
        }
        self.camera = self.camera.towards(self.goal, 1.0 - (-seconds / EASING_SECONDS).exp());
    }
}

/// On a canvas that is narrower than its script expects, everything is drawn smaller, and so nothing is cut off.
pub(super) fn script_scale(playhead: &Playhead, screen: Screen) -> f64 {
    let expected = playhead.script().size[0].unwrap_or(NARROWEST_SCRIPTED);
    (screen.in_points()[0] / f64::from(expected)).min(1.0)
}

/// The pattern's bounds, or all of a bounded grid that isn't much larger.
fn area_of(moment: &Moment) -> Option<Rect> {
    let (bounds, grid) = (moment.pattern.bounds(), moment.rule.topology().area());
    let is_small = grid.area() <= bounds.map_or(0, |bounds| bounds.area().saturating_mul(4)).max(1 << 14);
    if is_small { Some(grid) } else { bounds }
}

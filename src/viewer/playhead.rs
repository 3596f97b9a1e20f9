//! Playing a script against a clock.

use std::sync::Arc;

use super::ViewerScript;
use super::camera::Camera;
use super::labels::{ShownLabel, Time, substituted};
use super::look::Look;
use super::waypoints::{Setting, Waypoint};
use crate::formats::Document;
use crate::model::Moment;
use crate::model::pattern::{Point, Rect};

/// The clock waits for an engine that is this many seconds behind it.
const LONGEST_LAG: f64 = 0.25;
/// `AUTOFIT` closes about two thirds of the distance to a new fit in this many seconds.
const FITTING_SECONDS: f64 = 0.25;

/// What the clock asks of whoever runs the pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cue {
    /// Run to this generation, which may be the one that is shown.
    RunTo(u128),
    /// `STOP` has been reached, so pause. Playing on from there passes it.
    Stop,
    /// `LOOP` has been reached, so show the first generation again. The clock has already gone back.
    Loop,
}

/// How to draw a generation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scene {
    pub(crate) camera: Camera,
    pub(crate) look: Look,
    pub(crate) labels: Vec<ShownLabel>,
    /// Lines end with a newline.
    pub(crate) caption: Option<String>,
}

/// A place in a script.
#[derive(Clone)]
pub(crate) struct Playhead {
    script: Arc<ViewerScript>,
    name: String,
    author: String,
    /// The part of the page that the first generation covers.
    start: Rect,
    seconds: f64,
    has_stopped: bool,
    /// Without this it plays on past `LOOP`.
    pub(crate) may_loop: bool,
    /// Where `AUTOFIT` last put the camera, and when.
    fitted: Option<(Camera, f64)>,
    /// Whether it has been sought since. With the clock standing still, there is no time in which to ease to a new fit.
    has_jumped: bool,
    /// The part of the page that `HISTORYFIT` has seen cells on.
    visited: Option<Rect>,
}

impl Playhead {
    /// At the generation of the document, which is as [`ViewerScript::opened`] gave it.
    pub(crate) fn new(script: Arc<ViewerScript>, document: &Document) -> Self {
        let extent = document.rule.tiling().extent(&document.pattern);
        let mut playhead = Self {
            name: document.name.clone().unwrap_or_default(),
            author: document.author.clone().unwrap_or_default(),
            start: extent.unwrap_or(Rect::sized(Point::default(), 1, 1)),
            script,
            seconds: 0.0,
            has_stopped: false,
            may_loop: true,
            fitted: None,
            has_jumped: true,
            visited: None,
        };
        playhead.seek(document.generation);
        playhead
    }

    pub(crate) fn script(&self) -> &Arc<ViewerScript> {
        &self.script
    }

    /// The time since the script's start.
    pub(crate) fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Goes to a generation that the user has chosen, by stepping, rewinding or otherwise.
    pub(crate) fn seek(&mut self, generation: u128) {
        let seconds = self.script.seconds_at(generation);
        if seconds < self.seconds {
            self.visited = None;
        }
        self.seconds = seconds;
        self.has_stopped = self.script.stops_at.is_some_and(|stop| generation >= stop);
        self.has_jumped = true;
    }

    /// Lets time pass while playing at the script's speed. `shown` is the generation that the pattern has reached.
    pub(crate) fn advance(&mut self, elapsed: f64, shown: u128) -> Cue {
        let script = Arc::clone(&self.script);
        let loop_end = script.seconds_to_loop().filter(|_| self.may_loop).unwrap_or(f64::MAX);
        if let Some(cue) = self.end_at(shown, self.seconds >= loop_end) {
            return cue;
        }
        let next = shown.saturating_add(script.step_at(self.seconds));
        let latest = (script.seconds_at(next) + LONGEST_LAG.max(elapsed)).min(loop_end);
        let latest = self.next_stop().map_or(latest, |stop| latest.min(script.seconds_at(stop)));
        self.seconds = (self.seconds + elapsed).min(latest).max(self.seconds);
        let due = match self.next_end() {
            Some(end) if self.seconds >= script.seconds_at(end) => end,
            _ => script.generation_at(self.seconds),
        };
        Cue::RunTo(due.max(shown))
    }

    /// The same, while playing at a speed of the user's that calls for the generation `wanted`. There are no pauses.
    pub(crate) fn keep_up(&mut self, shown: u128, wanted: u128) -> Cue {
        self.seconds = self.script.seconds_at(shown).max(self.seconds);
        let due = self.next_end().map_or(wanted, |end| wanted.min(end));
        self.end_at(shown, true).unwrap_or(Cue::RunTo(due.max(shown)))
    }

    fn next_stop(&self) -> Option<u128> {
        self.script.stops_at.filter(|_| !self.has_stopped)
    }

    fn next_loop(&self) -> Option<u128> {
        self.script.loops_at.filter(|_| self.may_loop)
    }

    fn next_end(&self) -> Option<u128> {
        self.next_stop().into_iter().chain(self.next_loop()).min()
    }

    /// Stops or loops, if this is the generation for it.
    fn end_at(&mut self, shown: u128, are_pauses_over: bool) -> Option<Cue> {
        if self.next_stop().is_some_and(|stop| shown >= stop) {
            self.seek(shown);
            Some(Cue::Stop)
        } else if are_pauses_over && self.next_loop().is_some_and(|end| shown >= end) {
            self.seek(self.script.first_generation);
            Some(Cue::Loop)
        } else {
            None
        }
    }

    /// Lets the clock run on to this time, whatever the script says of stopping.
    pub(crate) fn play_to(&mut self, seconds: f64) {
        self.seconds = seconds;
    }

    /// How to draw the generation that the pattern has reached, through the script's [camera](Self::camera) or another.
    pub(crate) fn scene(&self, shown: &Moment, camera: Camera) -> Scene {
        Scene {
            camera,
            look: self.script.look_at(self.seconds),
            labels: self.labels(shown, &camera),
            caption: self.caption(shown),
        }
    }

    /// The labels that a camera sees. It may be the user's own.
    pub(crate) fn labels(&self, shown: &Moment, camera: &Camera) -> Vec<ShownLabel> {
        let time = self.time(shown);
        let labels = self.script.labels.iter().filter_map(|label| label.shown(camera, &time));
        labels.map(|label| ShownLabel { text: self.filled_in(&label.text, shown), ..label }).collect()
    }

    /// A caption shows on the way to its waypoint. The first and the last also show for a few seconds after.
    pub(crate) fn caption(&self, shown: &Moment) -> Option<String> {
        const LINGERING_SECONDS: f64 = 5.0;
        let waypoint = self.script.waypoints.leading_to(self.seconds);
        let caption =
            waypoint.caption.as_ref().filter(|_| self.seconds < waypoint.seconds + LINGERING_SECONDS)?;
        Some(self.filled_in(caption, shown)).filter(|caption| !caption.is_empty())
    }

    fn time(&self, shown: &Moment) -> Time {
        let generations = shown.generation.saturating_sub(self.script.first_generation);
        let step = self.script.step_at(self.seconds);
        let progress = self.script.waypoints.progress_by(self.seconds);
        let progress = progress.clamp(generations as f64, generations.saturating_add(step) as f64);
        Time {
            generations,
            progress,
            tracked: self.script.track.map_or([0.0; 2], |track| track.shift(progress)),
        }
    }

    fn filled_in(&self, text: &str, shown: &Moment) -> String {
        substituted(text, |letter| match letter {
            'G' | 'H' => Some(shown.generation.saturating_sub(self.script.first_generation).to_string()),
            'I' | 'J' => Some(shown.generation.to_string()),
            'P' if shown.rule.marks().is_some() => {
                Some(shown.pattern.map_states(|it| it % 2).population().to_string())
            }
            'P' => Some(shown.pattern.population().to_string()),
            'N' => Some(self.name.chars().take(200).collect()),
            'O' => Some(self.author.chars().take(200).collect()),
            'R' => Some(shown.rule.to_string()),
            _ => None,
        })
    }

    /// Where the script has the camera. What it doesn't say is as if the camera were fitted to the first generation.
    pub(crate) fn camera(&mut self, shown: &Moment, size: [f64; 2]) -> Camera {
        let script = Arc::clone(&self.script);
        let [from, to] = script.waypoints.around(self.seconds);
        let length = to.seconds - from.seconds;
        let steady = if length > 0.0 { (self.seconds - from.seconds) / length } else { 1.0 };
        let eased = steady * steady * (3.0 - 2.0 * steady);
        let [x, y, zoom] = to.is_linear.map(|is_linear| if is_linear { steady } else { eased });
        let [start, end] = [from, to].map(|waypoint| self.camera_at(waypoint, shown, size));
        let camera = start.towards(&end, [x, y, zoom, eased]);
        let has_jumped = std::mem::take(&mut self.has_jumped);
        if to.fits {
            return self.fit(start, camera.angle, has_jumped, shown, size);
        }
        match script.track {
            Some(track) => track.follow(camera, self.time(shown).progress, self.start, size),
            None => camera,
        }
    }

    fn camera_at(&self, waypoint: &Waypoint, shown: &Moment, size: [f64; 2]) -> Camera {
        let settings = |camera: Camera| [camera.centre[0], camera.centre[1], camera.zoom];
        let first = Camera::fitting(self.start, shown.rule.tiling(), size, self.script.waypoints.0[0].angle);
        let fitted = self.fitted.map_or(first, |(camera, _)| camera);
        let origin = [self.script.origin.x as f64, self.script.origin.y as f64, 0.0];
        let [x, y, zoom] = [0, 1, 2].map(|at| match waypoint.camera[at] {
            Setting::Unset => settings(first)[at],
            Setting::Fitted => settings(fitted)[at],
            Setting::Given(value) => origin[at] + value,
        });
        Camera { centre: [x, y], zoom, angle: waypoint.angle }
    }

    /// Eases towards a fit of the cells, from the last one or else from `start`.
    fn fit(&mut self, start: Camera, angle: f64, has_jumped: bool, shown: &Moment, size: [f64; 2]) -> Camera {
        let tiling = shown.rule.tiling();
        let mut extent = tiling.extent(&shown.pattern);
        if self.script.fits_history {
            self.visited = extent.into_iter().chain(self.visited).chain([self.start]).reduce(Rect::union);
            extent = self.visited;
        }
        let waypoint_began = self.script.waypoints.around(self.seconds)[0].seconds;
        let (last, time) =
            self.fitted.filter(|&(_, time)| time >= waypoint_began).unwrap_or((start, waypoint_began));
        let target = extent.map_or(last, |extent| Camera::fitting(extent, tiling, size, angle));
        let eased = 1.0 - ((time - self.seconds).min(0.0) / FITTING_SECONDS).exp();
        let fraction = if has_jumped || self.seconds == 0.0 { 1.0 } else { eased };
        let camera = Camera { angle, ..last.towards(&target, [fraction; 4]) };
        self.fitted = Some((camera, self.seconds));
        camera
    }
}

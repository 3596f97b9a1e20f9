//! LifeViewer's commands, for every part of Vivify that carries them out. `docs/lifeviewer.md` lists them.
//!
//! 1. [`ViewerScript::of`] reads the commands in a document's comments. Its times and places are then Vivify's own
//!    generations and cells.
//! 2. [`Pastes`] are the part of a script that changes the cells. They run a pattern, pasting on the way.
//! 3. A [`Playhead`] follows the clock. It says which generation is due, and gives the [`Scene`] to draw it in.

mod arguments;
mod camera;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzzing;
mod ignored;
mod labels;
mod look;
mod names;
mod parse;
mod pastes;
mod playhead;
mod snippet;
mod waypoints;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use camera::Camera;
use camera::Track;
pub(crate) use ignored::Ignored;
pub(crate) use labels::{Alignment, Label, ShownLabel};
pub(crate) use look::Look;
pub(crate) use pastes::Pastes;
pub(crate) use playhead::{Cue, Playhead, Scene};
use waypoints::Waypoints;

use crate::formats::Document;
use crate::formats::viewer_script::Anchor;
use crate::model::pattern::Point;

/// All that a document's commands say.
#[derive(Clone, Debug, Default)]
pub(crate) struct ViewerScript {
    /// The generation that its times count from.
    pub(crate) first_generation: u128,
    /// `AUTOSTART`.
    pub(crate) starts_running: bool,
    /// `STARTFROM`: the generation to open at.
    pub(crate) opens_at: Option<u128>,
    /// `STOP`.
    pub(crate) stops_at: Option<u128>,
    /// `LOOP` or `TRACKLOOP`: on reaching this generation, it goes back to the first.
    pub(crate) loops_at: Option<u128>,
    /// `WIDTH` and `HEIGHT`, in pixels.
    pub(crate) size: [Option<u32>; 2],
    pub(crate) labels: Vec<Label>,
    pub(crate) pastes: Arc<Pastes>,
    /// The cell that X and Y count from. Major grid lines pass through its top-left corner.
    pub(crate) origin: Point,
    pub(crate) ignored: Ignored,
    waypoints: Waypoints,
    track: Option<Track>,
    /// `HISTORYFIT`: `AUTOFIT` takes in everywhere that cells have been.
    fits_history: bool,
    /// `COLOR` and `GRIDMAJOR`, which apply on top of any theme.
    colours: Look,
    /// The names of the commands that were understood.
    commands: BTreeSet<&'static str>,
}

impl ViewerScript {
    /// The script in a document's comments, if it has one that isn't turned off.
    pub(crate) fn of(document: &Document) -> Option<Self> {
        let (words, anchor) = (document.viewer_script_words(), document.viewer_script_anchor());
        (!words.is_empty() && !anchor.is_off).then(|| parse::parse(&words, document.rule, anchor))
    }

    /// The document as it is first shown: with the pastes of the script's first generation made, if it lacks them.
    pub(crate) fn opened(&self, document: &Document) -> Document {
        let anchor = document.viewer_script_anchor();
        let lacks_pastes = !anchor.is_pasted && document.generation == self.first_generation;
        match self.pastes.apply(&document.moment()).filter(|_| lacks_pastes) {
            Some(pasted) => {
                Document { anchor: Some(Anchor { is_pasted: true, ..anchor }), ..document.at(pasted) }
            }
            None => document.clone(),
        }
    }

    /// Whether it has this command, by the name that `docs/lifeviewer.md` gives first.
    pub(crate) fn has(&self, command: &str) -> bool {
        self.commands.contains(command)
    }

    /// Whether it says where the camera is.
    pub(crate) fn sets_camera(&self) -> bool {
        ["X", "Y", "ZOOM", "ANGLE", "AUTOFIT"].iter().any(|command| self.has(command)) || self.track.is_some()
    }

    /// Whether it says how fast to run. If it doesn't, a playhead makes 60 generations a second.
    pub(crate) fn sets_speed(&self) -> bool {
        ["GPS", "STEP", "T", "PAUSE"].iter().any(|command| self.has(command))
    }

    pub(crate) fn has_waypoints(&self) -> bool {
        self.waypoints.length().is_some()
    }

    /// Whether it has labels or captions.
    pub(crate) fn has_text(&self) -> bool {
        !self.labels.is_empty() || self.waypoints.0.iter().any(|waypoint| waypoint.caption.is_some())
    }

    /// How long it plays before it stops, loops or passes its last waypoint, in seconds.
    pub(crate) fn length(&self) -> Option<f64> {
        let (stop, end) = (self.stops_at.map(|stop| self.seconds_at(stop)), self.seconds_to_loop());
        stop.into_iter().chain(end).reduce(f64::min).or(self.waypoints.length())
    }

    /// Waypoints may pause at the loop's generation, and those pauses are played first.
    fn seconds_to_loop(&self) -> Option<f64> {
        let generations = self.loops_at? - self.first_generation;
        let last = self.waypoints.0.iter().rfind(|waypoint| waypoint.generations <= generations)?;
        Some(last.seconds.max(self.waypoints.seconds_to(generations)))
    }

    /// The generation that is due this long after the start, were there no stop or loop.
    pub(crate) fn generation_at(&self, seconds: f64) -> u128 {
        self.first_generation.saturating_add(self.waypoints.generations_by(seconds))
    }

    /// When a generation first falls due.
    pub(crate) fn seconds_at(&self, generation: u128) -> f64 {
        self.waypoints.seconds_to(generation.saturating_sub(self.first_generation))
    }

    /// Generations a second, at this time. A pause has the speed that follows it.
    pub(crate) fn speed_at(&self, seconds: f64) -> f64 {
        self.waypoints.leading_to(seconds).speed.generations_per_second()
    }

    /// Generations a step, at this time.
    pub(crate) fn step_at(&self, seconds: f64) -> u128 {
        self.waypoints.leading_to(seconds).speed.step
    }

    /// The colours and the grid, at this time.
    pub(crate) fn look_at(&self, seconds: f64) -> Look {
        let waypoint = self.waypoints.leading_to(seconds);
        let theme = waypoint.theme.map(look::theme).unwrap_or_default();
        Look { has_grid: waypoint.has_grid, ..self.colours.over(theme) }
    }

    /// A few sentences on what isn't carried out, counting any of `also` that the script has.
    pub(crate) fn notice(&self, also: &[&str]) -> Option<String> {
        let mut ignored = self.ignored.clone();
        also.iter().filter(|command| self.has(command)).for_each(|command| ignored.add(command));
        ignored.sentences()
    }
}

#[cfg(test)]
mod tests;

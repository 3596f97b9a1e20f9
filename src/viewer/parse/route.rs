//! The commands for the camera, the speed and waypoints.

use super::{Known, Outcome};
use crate::model::rule::Tiling;
use crate::viewer::ViewerScript;
use crate::viewer::arguments::Arguments;
use crate::viewer::camera::Track;
use crate::viewer::ignored::Mistake;
use crate::viewer::look::find_theme;
use crate::viewer::waypoints::{Setting, Speed, Waypoint, Waypoints};

/// What a point of interest may have. Vivify ignores those, so none of it applies.
const PART_OF_A_POI: [&str; 11] =
    ["X", "Y", "ZOOM", "ANGLE", "AUTOFIT", "GPS", "STEP", "THEME", "GRID", "STOP", "LOOP"];

#[derive(Default)]
pub(super) struct RouteReader {
    tiling: Tiling,
    finished: Vec<Waypoint>,
    /// It starts as a copy of the one before.
    current: Waypoint,
    /// How long the current waypoint lasts, if `PAUSE` opened it.
    pause: Option<f64>,
    /// Whether the current waypoint has given its speed, or part of it.
    has_speed: bool,
    is_in_poi: bool,
    stop: Option<u128>,
    loop_length: Option<u128>,
    track: Option<Track>,
    /// The period that `TRACKLOOP` gives.
    track_period: Option<u128>,
}

impl RouteReader {
    pub(super) fn new(tiling: Tiling) -> Self {
        Self { tiling, ..Self::default() }
    }

    pub(super) fn set_caption(&mut self, caption: String) {
        if !self.is_in_poi {
            self.current.caption = Some(caption);
        }
    }

    pub(super) fn read(&mut self, command: &str, arguments: &mut Arguments) -> Outcome {
        match command {
            "POI" => {
                // The initial one is where LifeViewer opens.
                self.is_in_poi = !(arguments.accept("INITIAL") && self.finished.is_empty());
                return Ok(Known::No);
            }
            _ if self.is_in_poi && PART_OF_A_POI.contains(&command) => arguments.skip(),
            "X" => self.current.camera[0] = Setting::Given(arguments.coordinate()?),
            "Y" => self.current.camera[1] = Setting::Given(arguments.coordinate()?),
            "ZOOM" => self.current.camera[2] = Setting::Given(arguments.zoom()?),
            "ANGLE" if self.tiling == Tiling::Hexagons => return Err(Mistake::Unusable("on hexagons")),
            "ANGLE" => self.current.angle = arguments.angle()?,
            "AUTOFIT" => self.current.fits = !arguments.accept("OFF"),
            "LINEAR" | "BEZIER" => self.read_easing(command == "LINEAR", arguments)?,
            "GPS" => self.speed().steps_per_second = arguments.number(0.01..=1000.0)?,
            "STEP" => self.speed().step = arguments.count(1)?,
            "GRID" => self.current.has_grid = Some(!arguments.accept("OFF")),
            "THEME" => match arguments.name("a name or a number")? {
                name if name.eq_ignore_ascii_case("CUSTOM") => {}
                name => self.current.theme = Some(find_theme(name).ok_or(Mistake::unknown(name, "theme"))?),
            },
            "T" => self.open_at(arguments.count(0)?)?,
            "PAUSE" => {
                let seconds = arguments.number(0.0..=86_400.0)?;
                self.close_waypoint();
                self.pause = Some(seconds);
            }
            "STOP" => self.stop = count_or_off(arguments)?,
            "LOOP" => self.loop_length = count_or_off(arguments)?,
            "TRACK" | "TRACKLOOP" => {
                let period = if command == "TRACK" { None } else { Some(arguments.count(1)?) };
                let velocity = [arguments.velocity()?, arguments.velocity()?];
                (self.track, self.track_period) = (Some(Track { near: velocity, far: velocity }), period);
            }
            "TRACKBOX" => {
                let far = [arguments.velocity()?, arguments.velocity()?];
                let near = [arguments.velocity()?, arguments.velocity()?];
                if near[0] > far[0] || near[1] > far[1] {
                    return Err(Mistake::needs("east and south to be no less than west and north"));
                }
                self.track = Some(Track { near, far });
            }
            _ => return Ok(Known::No),
        }
        Ok(Known::Yes)
    }

    /// A waypoint that gives only `GPS` or only `STEP` has the usual value of the other.
    fn speed(&mut self) -> &mut Speed {
        if !std::mem::replace(&mut self.has_speed, true) {
            self.current.speed = Speed::default();
        }
        &mut self.current.speed
    }

    fn read_easing(&mut self, is_linear: bool, arguments: &mut Arguments) -> Result<(), Mistake> {
        let settings = arguments.take(|word| match word {
            "X" => Some(0..1),
            "Y" => Some(1..2),
            "ZOOM" | "Z" => Some(2..3),
            "ALL" => Some(0..3),
            _ => None,
        });
        self.current.is_linear[settings.ok_or(Mistake::needs("X, Y, ZOOM or ALL"))?].fill(is_linear);
        Ok(())
    }

    fn open_at(&mut self, generations: u128) -> Result<(), Mistake> {
        self.is_in_poi = false;
        if generations == 0 && self.current.generations == 0 {
            return Ok(());
        }
        // Its commands still make a waypoint of their own, which takes no time.
        self.close_waypoint();
        if generations <= self.current.generations {
            return Err(Mistake::needs("a later generation than the T before it"));
        }
        self.current.generations = generations;
        Ok(())
    }

    fn close_waypoint(&mut self) {
        if let Some(previous) = self.finished.last() {
            let generations = (self.current.generations - previous.generations) as f64;
            let running = generations / self.current.speed.generations_per_second();
            self.current.seconds = previous.seconds + self.pause.take().unwrap_or(running);
        }
        if self.current.fits {
            self.current.camera = [Setting::Fitted; 3];
        }
        let caption = self.current.caption.take();
        self.finished.push(Waypoint { caption, ..self.current.clone() });
        (self.current.fits, self.has_speed, self.is_in_poi) = (false, false, false);
    }

    pub(super) fn finish(mut self, script: &mut ViewerScript) {
        self.close_waypoint();
        if self.finished.len() > 1 && self.track.take().is_some() {
            script.ignored.add_mistake("TRACK", &Mistake::Unusable("with waypoints"));
            self.track_period = None;
        }
        script.waypoints = Waypoints(self.finished);
        script.track = self.track;
        // The loop is long enough for the major grid lines to come round too.
        let major = script.look_at(0.0).major_every.filter(|_| self.tiling == Tiling::Squares);
        let usual = if self.tiling == Tiling::Squares { 10 } else { 1 };
        let track_loop = self.track_period.map(|period| period * u128::from(major.unwrap_or(usual).max(1)));
        let generation = |count: u128| script.first_generation.saturating_add(count);
        let [stop, end] = [self.stop, track_loop.or(self.loop_length)].map(|count| count.map(generation));
        (script.stops_at, script.loops_at) = (stop, end);
    }
}

fn count_or_off(arguments: &mut Arguments) -> Result<Option<u128>, Mistake> {
    if arguments.accept("OFF") { Ok(None) } else { arguments.count(1).map(Some) }
}

//! Which generations a script's GIF shows, and how fast.

use std::io;

use crate::model::Moment;
use crate::picture::Style;
use crate::picture::animation::{USUAL_FRAMES, period_in_place};
use crate::support::progress::Progress;
use crate::viewer::{Playhead, ViewerScript};

/// Enough for a camera to glide, and no divisor of LifeViewer's 60, at which a blinker would seem to stand still.
const CLOCK_FRAMES_PER_SECOND: u32 = 25;
/// Browsers slow down a GIF that is any faster.
const MOST_FRAMES_PER_SECOND: f64 = 50.0;

pub(super) struct Timing {
    pub(super) frames: u32,
    pub(super) frames_per_second: u32,
    pace: Pace,
}

enum Pace {
    /// Each frame is a step of this many generations, from the first.
    Steps { first: u128, step: u128 },
    /// The frames keep to the script's clock, between these times.
    Clock { first: f64, last: f64 },
}

impl Timing {
    /// It ends where the script does, or else after a period.
    pub(super) fn plan(
        playhead: &Playhead,
        start: &Moment,
        style: &Style,
        frames_per_second: Option<u32>,
        progress: &Progress,
    ) -> io::Result<Self> {
        let (script, now) = (playhead.script(), playhead.seconds());
        let end = script.length().filter(|&end| end > now);
        // The frame after a loop's last is its first again.
        let shows_end = script.loops_at.is_none_or(|end| script.stops_at.is_some_and(|stop| stop < end));

        let (pace, usual_rate, frames) = match end {
            Some(end) if script.has_waypoints() && style.step.is_none() => {
                let rate = frames_per_second.unwrap_or(CLOCK_FRAMES_PER_SECOND);
                let last = if style.frames.is_some() { f64::MAX } else { end };
                let frames = ((end - now) * f64::from(rate)).ceil() as u128 + u128::from(shows_end);
                (Pace::Clock { first: now, last }, rate, frames)
            }
            _ => {
                let (step, rate) = match script.sets_speed() {
                    true => (script.step_at(now), script.speed_at(now) / script.step_at(now) as f64),
                    false => (1 + u128::from(start.rule.alternates()), style.frames_per_second.into()),
                };
                let step = style.step.map_or(step, u128::from);
                let frames = match end {
                    Some(end) => {
                        let last = [script.stops_at, script.loops_at].into_iter().flatten().min();
                        let generations =
                            last.unwrap_or(script.generation_at(end)).saturating_sub(start.generation);
                        if shows_end { generations / step + 1 } else { generations.div_ceil(step) }
                    }
                    None => frames_of_period(script, start, step, progress).unwrap_or(USUAL_FRAMES).into(),
                };
                let rate = rate.round().clamp(1.0, MOST_FRAMES_PER_SECOND) as u32;
                (Pace::Steps { first: start.generation, step }, rate, frames)
            }
        };
        let frames = style.frames.map_or(frames.max(1), u128::from);
        if frames > Style::MOST_FRAMES.into() {
            return Err(io::Error::other("its commands run for over the limit of 10,000 frames"));
        }
        Ok(Self { frames: frames as u32, frames_per_second: frames_per_second.unwrap_or(usual_rate), pace })
    }

    /// A frame's time in the script, and its generation.
    pub(super) fn of_frame(&self, frame: u32, script: &ViewerScript) -> (f64, u128) {
        match self.pace {
            Pace::Steps { first, step } => {
                let generation = first.saturating_add(step * u128::from(frame));
                (script.seconds_at(generation), generation)
            }
            Pace::Clock { first, last } => {
                let seconds = (first + f64::from(frame) / f64::from(self.frames_per_second)).min(last);
                (seconds, script.generation_at(seconds))
            }
        }
    }
}

/// The frames after which an oscillator is as it was.
fn frames_of_period(script: &ViewerScript, start: &Moment, step: u128, progress: &Progress) -> Option<u32> {
    if script.pastes.next_after(start.generation).is_some() {
        return None;
    }
    let period = u128::from(period_in_place(start, progress)?);
    (1..=Style::MOST_FRAMES).find(|&frames| (u128::from(frames) * step).is_multiple_of(period))
}

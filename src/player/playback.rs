//! Playing, pausing and stepping, at a speed of the reader's or by a script's clock.

use std::sync::Arc;
use std::time::Duration;

use super::frame::Speed;
use super::timeline::Timeline;
use crate::engine::Stop;
use crate::formats::Document;
use crate::support::text::grouped;
use crate::viewer::{Cue, Playhead, ViewerScript};

/// The notches of the speed control, in generations a second.
const SPEEDS: [f64; 15] = [1., 2., 4., 8., 15., 30., 60., 120., 250., 500., 1e3, 5e3, 25e3, 1e6, 1e9];
const USUAL_SPEED: f64 = 15.0;
/// The work that is done for one frame. Other players wait for it.
const WORK_WHILE_PLAYING: Duration = Duration::from_millis(12);
const WORK_WHILE_SEEKING: Duration = Duration::from_millis(40);

pub(super) struct Playback {
    pub(super) timeline: Timeline,
    pub(super) playhead: Option<Playhead>,
    pub(super) is_playing: bool,
    /// The speed that the reader has chosen, if any.
    pub(super) notch: Option<usize>,
    /// The part of a generation that has fallen due since the last.
    owed: f64,
}

impl Playback {
    pub(super) fn new(document: &Document, script: Option<Arc<ViewerScript>>) -> Self {
        let pastes = script.as_ref().map(|script| script.pastes.clone()).unwrap_or_default();
        Self {
            timeline: Timeline::new(document.moment(), pastes),
            playhead: script.map(|script| Playhead::new(script, document)),
            is_playing: false,
            notch: None,
            owed: 0.0,
        }
    }

    pub(super) fn seek(&mut self, generation: u128) {
        self.timeline.aim_at(generation);
        self.owed = 0.0;
        if let Some(playhead) = &mut self.playhead {
            playhead.seek(self.timeline.goal());
        }
    }

    /// Lets time pass, and does a frame's work. At one of the engine's limits, it pauses.
    pub(super) fn advance(&mut self, seconds: f64) -> Result<(), Stop> {
        let outcome = if !self.timeline.has_arrived() {
            self.timeline.work(WORK_WHILE_SEEKING)
        } else if self.is_playing {
            let due = self.generation_due(seconds);
            self.timeline.aim_at(due);
            let outcome = self.timeline.work(WORK_WHILE_PLAYING);
            // A pattern that can't keep up runs more slowly, and owes nothing.
            self.timeline.halt();
            outcome
        } else {
            Ok(())
        };
        outcome.inspect_err(|_| {
            self.is_playing = false;
            self.seek(self.timeline.goal());
        })
    }

    fn generation_due(&mut self, seconds: f64) -> u128 {
        let (present, haste) = (self.timeline.present().generation, self.haste());
        let Some(playhead) = &mut self.playhead else {
            self.owed += seconds * USUAL_SPEED * haste;
            let whole = self.owed.floor();
            self.owed -= whole;
            return present.saturating_add(whole as u128);
        };
        match playhead.advance(seconds * haste, present) {
            Cue::RunTo(generation) => generation,
            Cue::Loop => self.timeline.start().generation,
            Cue::Stop => {
                self.is_playing = false;
                present
            }
        }
    }

    /// Generations a second, unless the reader chooses otherwise.
    fn own_speed(&self) -> f64 {
        self.playhead.as_ref().map_or(USUAL_SPEED, |playhead| playhead.script().speed_at(playhead.seconds()))
    }

    /// The reader's speed makes the whole clock faster or slower, so a script's camera stays in time with its cells.
    fn haste(&self) -> f64 {
        self.chosen_speed().map_or(1.0, |speed| speed / self.own_speed())
    }

    fn chosen_speed(&self) -> Option<f64> {
        self.notch.and_then(|notch| SPEEDS.get(notch)).copied()
    }

    pub(super) fn speed(&self) -> Speed {
        let (speed, last_notch) = (self.chosen_speed().unwrap_or_else(|| self.own_speed()), SPEEDS.len() - 1);
        let amount = match speed {
            1e9.. => format!("{} billion", (speed / 1e9).round()),
            1e6.. => format!("{} million", (speed / 1e6).round()),
            10.0.. => grouped(speed.round()),
            _ => ((speed * 100.0).round() / 100.0).to_string(),
        };
        let notch = SPEEDS.iter().position(|&notch| notch >= speed).unwrap_or(last_notch);
        Speed { notch, last_notch, words: format!("{amount} a second") }
    }
}

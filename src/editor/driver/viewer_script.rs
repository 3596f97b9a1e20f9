//! Keeping to a script's clock while running: its speed and pauses, and where it stops or loops.

use std::sync::Arc;
use std::time::Duration;

use super::{Driver, Speed, Timeline};
use crate::viewer::{Cue, Pastes, Playhead};

/// A sheet's place in its script.
pub(super) struct Scripted {
    playhead: Playhead,
    /// The generation that the playhead was last told of.
    generation: u128,
    /// Whether the script sets the speed. It doesn't once the user has chosen one.
    is_pacing: bool,
}

impl Driver {
    pub(crate) fn playhead(&self) -> Option<&Playhead> {
        self.scripted.as_ref().map(|scripted| &scripted.playhead)
    }

    /// Brought up to date with the present.
    pub(crate) fn playhead_mut(&mut self) -> Option<&mut Playhead> {
        self.update_playhead();
        self.scripted.as_mut().map(|scripted| &mut scripted.playhead)
    }

    pub(crate) fn pastes(&self) -> &Arc<Pastes> {
        self.grid.pastes()
    }

    /// Takes the script that the timeline was made with.
    pub(in crate::editor) fn set_viewer_script(&mut self, playhead: Option<Playhead>) {
        self.grid.set_pastes(playhead.as_ref().map(|it| Arc::clone(&it.script().pastes)).unwrap_or_default());
        self.scripted = playhead.map(|playhead| Scripted { playhead, generation: 0, is_pacing: false });
        self.take_viewer_script_speed();
        self.seek_playhead();
    }

    /// Takes another script. If its pastes differ, all that running gave is computed again.
    pub(in crate::editor) fn change_viewer_script(&mut self, playhead: Option<Playhead>) {
        let before = Arc::clone(self.pastes());
        self.set_viewer_script(playhead);
        if *self.pastes() != before {
            let (generation, edits) = (self.destination(), self.timeline.edited_moments().cloned().collect());
            self.replace(self.timeline.edit_before(generation).clone(), Timeline::of_edits(edits));
            self.go_to(generation);
        }
    }

    /// Goes at the script's speed again, if it has one.
    pub(in crate::editor) fn take_viewer_script_speed(&mut self) {
        if let Some(scripted) = &mut self.scripted {
            scripted.is_pacing = scripted.playhead.script().sets_speed();
        }
    }

    pub(super) fn drop_viewer_script_speed(&mut self) {
        if let Some(scripted) = &mut self.scripted {
            scripted.is_pacing = false;
        }
    }

    /// Generations a second, if the script sets them.
    pub(crate) fn viewer_script_speed(&self) -> Option<f64> {
        let Scripted { playhead, .. } = self.scripted.as_ref().filter(|scripted| scripted.is_pacing)?;
        Some(playhead.script().speed_at(playhead.seconds()))
    }

    /// The notch that is nearest to the speed in force, be it the script's or the user's.
    pub(crate) fn speed(&self) -> Speed {
        self.viewer_script_speed().map_or(self.playback.speed(), Speed::from)
    }

    pub(super) fn seek_playhead(&mut self) {
        let generation = self.generation();
        if let Some(scripted) = &mut self.scripted {
            scripted.playhead.seek(generation);
            scripted.generation = generation;
        }
    }

    /// Follows any move that running didn't make.
    pub(super) fn update_playhead(&mut self) {
        let has_moved =
            self.scripted.as_ref().is_some_and(|scripted| scripted.generation != self.generation());
        if has_moved && !self.playback.is_running() {
            self.seek_playhead();
        }
    }

    /// Lets the script decide what is due, now that `time` has passed while running.
    pub(super) fn follow_viewer_script(&mut self, time: Duration) {
        let (generation, start) = (self.generation(), self.timeline.start().generation);
        let Some(scripted) = &mut self.scripted else { return };
        // Running from the start again would pass over later edits.
        let is_loop_ahead = scripted.playhead.script().loops_at.is_some_and(|end| start < end);
        scripted.playhead.may_loop = is_loop_ahead && !self.timeline.has_edits_after(start);
        scripted.generation = generation;
        let cue = if scripted.is_pacing {
            scripted.playhead.advance(time.as_secs_f64(), generation)
        } else {
            scripted.playhead.keep_up(generation, generation.saturating_add(self.playback.due()))
        };
        match cue {
            Cue::RunTo(due) => self.playback.set_due(due - generation),
            Cue::Stop => self.playback.stop(),
            Cue::Loop => {
                self.playback.set_due(0);
                self.show(self.timeline.edit_before(start).clone());
                self.seek_playhead();
            }
        }
    }
}

//! Escape cancels one thing at a time, the most urgent first. It never stops a save.

use bevy::prelude::*;

use super::scripts::Scripts;
use crate::app::notices::Notices;
use crate::app::simulation::Sheets;
use crate::app::study::{Presenting, SlowMotion, TogglePresenting};
use crate::app::tools::Tool;
use crate::app::view::Ghost;
use crate::editor::sheet::{Choice, Request};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(escape);
}

/// Cancels the first of these that there is: a script, long work, quitting, a ghost, the run, a search for a pattern, a
/// selection, and the notices.
#[derive(Event)]
pub(crate) struct Escape;

fn escape(
    _: On<Escape>,
    (mut sheets, mut ghost, mut notices): (ResMut<Sheets>, ResMut<Ghost>, ResMut<Notices>),
    (presenting, mut tool, mut scripts): (Res<Presenting>, ResMut<Tool>, ResMut<Scripts>),
    (mut slow_motion, mut commands): (ResMut<SlowMotion>, Commands),
) {
    if scripts.stop() || sheets.stop_slow_work() {
        return;
    }
    let playback = sheets.sheet().playback();
    if sheets.is_quitting() {
        sheets.cancel_quit();
    } else if ghost.is_held() && playback.goal().is_none() {
        ghost.dismiss(&mut notices);
    } else if matches!(*tool, Tool::Eyedropper | Tool::Measure | Tool::Label) {
        *tool = Tool::Draw;
    } else if slow_motion.is_playing() {
        slow_motion.stop();
    } else if playback.is_going() {
        sheets.driver_mut().stop();
    } else if sheets.is_finding() {
        sheets.stop_finding();
    } else if sheets.sheet().will_have_selection() {
        sheets.ask(Request::Select(Choice::Nothing));
    } else if presenting.is_on && notices.iter().next().is_none() {
        commands.trigger(TogglePresenting);
    } else {
        notices.retain(|_| false);
        scripts.status.clear();
    }
}

//! Start, Step, speed and the other controls of time.

use bevy::prelude::*;

use super::settings::Settings;
use super::simulation::{Lens, Sheets};
use super::study::{LensAction, LessonAction, SlowMotion};
use super::view::View;
use crate::editor::driver::Speed;
use crate::editor::sheet::{Move, Request};
use crate::teaching::lens::Grain;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_playback_action);
}

#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub(super) enum PlaybackAction {
    Move(Move),
    /// Goes forward by the jump size in the settings.
    Jump,
    Faster,
    Slower,
    SetSpeed(Speed),
}

fn handle_playback_action(
    action: On<PlaybackAction>,
    (mut sheets, settings): (ResMut<Sheets>, Res<Settings>),
    (mut lens, mut slow_motion): (ResMut<Lens>, ResMut<SlowMotion>),
    (mut view, mut commands): (ResMut<View>, Commands),
) {
    let is_in_lesson = sheets.shown().lesson().is_some();
    if is_in_lesson && *action == PlaybackAction::Move(Move::Reset) {
        slow_motion.stop();
        return commands.trigger(LessonAction::RestartPage);
    }
    let sheet = sheets.sheet_mut();
    let notch = sheet.driver().speed().notch();
    match *action {
        PlaybackAction::Move(how) => {
            slow_motion.stop();
            if how == Move::Reset && !lens.is_on {
                view.follow_viewer_script(sheet);
            }
            if lens.is_on {
                sheet.ask(Request::Move(move_under_lens(how, &mut lens, is_in_lesson)));
            } else {
                sheet.ask(Request::Move(how));
                // Setting up the lists can be seen only through the lens.
                if how == Move::CreateLists {
                    commands.trigger(LensAction::Toggle);
                }
            }
        }
        PlaybackAction::Jump => sheet.ask(Request::Move(Move::Forward(settings.jump))),
        PlaybackAction::Faster => sheet.driver_mut().set_speed(Speed::at_notch(notch + 1)),
        PlaybackAction::Slower => sheet.driver_mut().set_speed(Speed::at_notch(notch.saturating_sub(1))),
        PlaybackAction::SetSpeed(speed) => sheet.driver_mut().set_speed(speed),
    }
}

/// While the lens is on, a single step goes through the lists, so that it can be watched.
fn move_under_lens(how: Move, lens: &mut Lens, is_in_lesson: bool) -> Move {
    // A step is a whole generation, except in a lesson, where each page chooses how large it is.
    let grain = if is_in_lesson { None } else { Some(Grain::Generation) };
    match how {
        Move::Forward(1) => Move::Walk(lens.choose_grain(grain)),
        Move::Back => Move::WalkBack(lens.choose_grain(grain)),
        other => other,
    }
}

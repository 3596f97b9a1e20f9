//! Turning actions into requests for the sheet that is shown.

use bevy::prelude::*;

use crate::app::action::{Action, Tool};
use crate::app::settings::Settings;
use crate::app::setup::Setup;
use crate::app::simulation::Sheets;
use crate::app::view::{Ghost, View};
use crate::sheet::{Choice, Edit, Request};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Tool>().add_observer(edit);
}

fn edit(
    action: On<Action>,
    (mut sheets, mut tool, mut settings): (ResMut<Sheets>, ResMut<Tool>, ResMut<Settings>),
    (mut ghost, mut view, setup): (ResMut<Ghost>, ResMut<View>, Res<Setup>),
) {
    let request = match *action {
        Action::Edit(Edit::Turn(turn)) if ghost.is_held() => return ghost.turn(turn, &setup.jobs),
        Action::Edit(ref edit) => Request::edit(edit.clone()),
        Action::Arrow(way) if sheets.sheet().will_have_selection() => Request::edit(Edit::Nudge(way)),
        Action::Arrow(way) => return view.stride(way),
        Action::FillRandomly => {
            if settings.fresh_seed {
                settings.soup.seed = fastrand::u64(1..1_000_000);
            }
            Request::edit(Edit::Fill(settings.soup, settings.soup_side))
        }
        Action::Undo => Request::Undo,
        Action::Redo => Request::Redo,
        Action::SelectAll => {
            *tool = Tool::Select;
            Request::Select(Choice::Everything)
        }
        Action::Use(Tool::Draw) => {
            *tool = Tool::Draw;
            Request::Select(Choice::Nothing)
        }
        Action::Use(chosen) => return *tool = chosen,
        _ => return,
    };
    sheets.ask(request);
}

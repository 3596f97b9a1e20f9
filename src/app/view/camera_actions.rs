//! What keys and buttons ask of the camera.

use bevy::prelude::*;

use super::camera::{Follow, View};
use super::ghost::Ghost;
use crate::app::notices::{Notice, Notices};
use crate::app::simulation::Sheets;
use crate::editor::sheet::EditError;
use crate::model::pattern::Point;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_camera_action);
}

#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub(crate) enum CameraAction {
    ZoomIn,
    ZoomOut,
    Fit,
    FitSelection,
    GoTo(Point),
    ToggleFollow,
}

fn handle_camera_action(
    action: On<CameraAction>,
    mut view: ResMut<View>,
    (sheets, ghost): (Res<Sheets>, Res<Ghost>),
    mut notices: ResMut<Notices>,
) {
    let (middle, sheet) = (view.canvas.center(), sheets.sheet());
    match *action {
        CameraAction::ZoomIn => view.zoom_about(middle, 1),
        CameraAction::ZoomOut => view.zoom_about(middle, -1),
        CameraAction::Fit => match ghost.shown().map(|(stamp, at)| stamp.bounds_at(at)) {
            Some(held) => view.fit(sheet.grid().pattern().bounds().map_or(held, |cells| cells.union(held))),
            None => view.fit_grid(sheet.moment()),
        },
        CameraAction::FitSelection if !sheet.will_have_selection() => {
            notices.add(Notice::Refused(EditError::NothingSelected));
        }
        CameraAction::FitSelection => {
            if let Some(area) = sheet.selection().area() {
                view.follow = Follow::Nothing;
                view.fit(area);
            }
        }
        CameraAction::GoTo(cell) => {
            view.centre_on(cell);
            (view.follow, view.target) = (Follow::Nothing, Some(cell));
        }
        CameraAction::ToggleFollow if !view.is_following() => view.follow = Follow::Pattern,
        CameraAction::ToggleFollow => view.follow = Follow::Nothing,
    }
}

//! Letting a pattern's script, which is LifeViewer's commands, move the camera until the user does.

use std::sync::Arc;

use bevy::prelude::*;

use super::camera::{Follow, View};
use super::zoom::Zoom;
use crate::app::Stage;
use crate::app::simulation::Sheets;
use crate::editor::TabId;
use crate::editor::sheet::{Revision, Sheet};
use crate::viewer::ViewerScript;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (notice_changes, direct_camera).chain().in_set(Stage::MoveCamera));
}

/// What the window doesn't carry out, though a picture does: its grid can't turn, and its size is the user's.
pub(crate) const IGNORED_IN_WINDOW: [&str; 3] = ["ANGLE", "WIDTH", "HEIGHT"];

/// A fitted pattern may outgrow its fit by this much before the zoom goes down a notch.
const SLACK: f64 = 1.15;

impl View {
    /// Gives the camera to the sheet's script, if that has a use for it.
    pub(crate) fn follow_viewer_script(&mut self, sheet: &Sheet) {
        if sheet.viewer_script().is_some_and(|script| script.sets_camera()) {
            self.follow = Follow::ViewerScript;
        }
    }
}

struct Seen {
    tab: TabId,
    script: Option<Arc<ViewerScript>>,
    revision: Revision,
}

/// A script that has just been typed or turned on takes the camera. An edit ends `AUTOFIT`, or the grid would move under
/// the pen.
fn notice_changes(sheets: Res<Sheets>, mut view: ResMut<View>, mut last: Local<Option<Seen>>) {
    if !sheets.shown().is_loaded() {
        return;
    }
    let sheet = sheets.sheet();
    let now =
        Seen { tab: sheets.shown().id(), script: sheet.viewer_script().cloned(), revision: sheet.revision() };
    let Some(before) = last.replace(now).filter(|before| before.tab == sheets.shown().id()) else { return };
    if before.script.as_ref().map(Arc::as_ptr) != sheet.viewer_script().map(Arc::as_ptr) {
        view.leave_viewer_script();
        view.follow_viewer_script(sheet);
    } else if before.revision != sheet.revision()
        && sheet.viewer_script().is_some_and(|script| script.has("AUTOFIT"))
    {
        view.leave_viewer_script();
    }
}

fn direct_camera(mut sheets: ResMut<Sheets>, mut view: ResMut<View>) {
    if view.follow != Follow::ViewerScript || !view.has_canvas() || !sheets.shown().is_loaded() {
        return;
    }
    let (shown, scale) = (sheets.sheet().moment().clone(), f64::from(view.pixels_per_point));
    let Some(playhead) = sheets.driver_mut().playhead_mut() else { return };
    let size = view.canvas.size().to_array().map(|pixels| f64::from(pixels) / scale);
    let camera = playhead.camera(&shown, size);
    let wanted = camera.zoom * scale;
    let is_fitted = playhead.script().has("AUTOFIT") || !playhead.script().has("ZOOM");
    let zoom = if is_fitted { zoom_to_fit(wanted, view.zoom) } else { Zoom::nearest(wanted) };
    view.place_for_viewer_script(camera.centre_on_page(shown.rule.tiling()), zoom);
}

/// The largest zoom within a fit. A pattern that pulses at the edge of a notch must not make it flicker.
fn zoom_to_fit(pixels_per_cell: f64, present: Zoom) -> Zoom {
    let within = Zoom::at_most(pixels_per_cell);
    if within < present && present.pixels_per_cell() <= SLACK * pixels_per_cell { present } else { within }
}

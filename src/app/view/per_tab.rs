//! Giving each tab a view of its own.

use bevy::prelude::*;
use rustc_hash::FxHashMap;

use super::camera::{View, Zoom};
use crate::app::Stage;
use crate::app::simulation::Sheets;
use crate::pattern::Point;
use crate::storage::{Id, Viewpoint};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<OtherViews>().add_systems(Update, follow_shown_tab.in_set(Stage::Draw));
}

#[derive(Resource, Default)]
pub(crate) struct OtherViews {
    /// The tab that the [`View`] resource belongs to.
    owner: Option<Id>,
    hidden: FxHashMap<Id, View>,
}

/// Swaps the view when another tab is shown, and tells the tab where it stands so that it is stored.
pub(crate) fn follow_shown_tab(
    mut sheets: ResMut<Sheets>,
    mut view: ResMut<View>,
    mut others: ResMut<OtherViews>,
) {
    let tab = sheets.shown();
    if others.owner.as_ref() != Some(tab.id()) {
        let known = others.hidden.remove(tab.id());
        let is_known = known.is_some();
        let old = view.swap(known.unwrap_or_default());
        if let Some(owner) = others.owner.replace(tab.id().clone()) {
            others.hidden.insert(owner, old);
        }
        others.hidden.retain(|id, _| sheets.position_of(id).is_some());
        match tab.viewpoint() {
            _ if is_known => {}
            Some(Viewpoint { centre: (x, y), pixels_per_cell }) => {
                view.look_at(Point::clamped(x.into(), y.into()), Zoom::showing(pixels_per_cell))
            }
            None => view.fit_grid(tab.sheet().moment()),
        }
    }
    let tiling = tab.sheet().moment().rule.tiling();
    if view.tiling() != tiling {
        view.set_tiling(tiling);
    }
    if view.is_settled() {
        let Point { x, y } = view.centre_cell();
        sheets.set_viewpoint(Viewpoint { centre: (x, y), pixels_per_cell: view.zoom.pixels_per_cell() });
    }
}

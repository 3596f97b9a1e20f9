//! Giving each tab a view of its own, and its named ones.

use std::sync::Arc;

use bevy::prelude::*;
use rustc_hash::FxHashMap;

use super::camera::{Follow, View};
use super::zoom::Zoom;
use crate::app::Stage;
use crate::app::simulation::Sheets;
use crate::editor::TabId;
use crate::editor::workspace::NamedView;
use crate::model::Viewpoint;
use crate::model::pattern::Point;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<OtherViews>()
        .add_observer(handle_named_view_action)
        .add_systems(Update, follow_shown_tab.in_set(Stage::Draw));
}

/// A number is a view's position among the tab's named views.
#[derive(Event, Clone, Debug, PartialEq)]
pub(crate) enum NamedViewAction {
    /// Keeps the present view under this name.
    Add(String),
    Show(usize),
    Forget(usize),
}

#[derive(Resource, Default)]
pub(crate) struct OtherViews {
    /// The tab that the [`View`] resource belongs to.
    owner: Option<TabId>,
    hidden: FxHashMap<TabId, View>,
}

impl OtherViews {
    /// For a tab whose stored view has been set to this. `view` is that of the tab that was last shown.
    pub(crate) fn move_view(&mut self, tab: TabId, viewpoint: Viewpoint, view: &mut View) {
        self.hidden.remove(&tab);
        if self.owner == Some(tab) {
            view.stand_at(viewpoint);
        }
    }
}

/// Swaps the view when another tab is shown, and tells the tab where it stands so that it is stored.
pub(crate) fn follow_shown_tab(
    mut sheets: ResMut<Sheets>,
    mut view: ResMut<View>,
    mut others: ResMut<OtherViews>,
) {
    let tab = sheets.shown();
    if !tab.is_loaded() {
        return;
    }
    if others.owner != Some(tab.id()) {
        let known = others.hidden.remove(&tab.id());
        let is_known = known.is_some();
        let old = view.swap(known.unwrap_or_default());
        if let Some(owner) = others.owner.replace(tab.id()) {
            others.hidden.insert(owner, old);
        }
        others.hidden.retain(|id, _| sheets.position_of(*id).is_some());
        match tab.views().present {
            _ if is_known => {}
            Some(viewpoint) => view.stand_at(viewpoint),
            None => view.fit_grid(tab.sheet().moment()),
        }
    }
    let tiling = tab.sheet().moment().rule.tiling();
    if view.tiling() != tiling {
        view.set_tiling(tiling);
    }
    if view.is_settled() {
        sheets.views_mut().present = Some(view.viewpoint());
    }
}

fn handle_named_view_action(action: On<NamedViewAction>, mut sheets: ResMut<Sheets>, mut view: ResMut<View>) {
    match *action {
        NamedViewAction::Add(ref name) => {
            let (named, new) = (Arc::make_mut(&mut sheets.views_mut().named), view.viewpoint());
            match named.iter_mut().find(|known| known.name == *name) {
                Some(known) => known.view = new,
                None => named.push(NamedView { name: name.clone(), view: new }),
            }
        }
        NamedViewAction::Show(position) => {
            if let Some(named) = sheets.shown().views().named.get(position) {
                view.stand_at(named.view);
            }
        }
        NamedViewAction::Forget(position) => {
            if position < sheets.shown().views().named.len() {
                Arc::make_mut(&mut sheets.views_mut().named).remove(position);
            }
        }
    }
}

impl View {
    pub(crate) fn viewpoint(&self) -> Viewpoint {
        let Point { x, y } = self.centre_cell();
        Viewpoint { centre: (x, y), pixels_per_cell: self.zoom.pixels_per_cell() }
    }

    pub(crate) fn stand_at(&mut self, Viewpoint { centre: (x, y), pixels_per_cell }: Viewpoint) {
        self.look_at(Point::clamped(x.into(), y.into()), Zoom::showing(pixels_per_cell));
        (self.follow, self.target) = (Follow::Nothing, None);
    }
}

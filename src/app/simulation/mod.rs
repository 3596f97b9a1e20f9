//! The resource with the grid and the lists, and what moves it through time.

mod controls;
mod runner;
mod tick;
mod worker;

use std::sync::Arc;

use bevy::prelude::*;
pub(super) use controls::AchievedSpeed;
pub(super) use runner::MOST_LISTED_CELLS;
#[cfg(test)]
pub(super) use tick::Budget;
pub(super) use worker::Worker;

use super::setup::Setup;
use crate::engine::lists::Lists;
use crate::lens::Grain;
use crate::tabs::Tabs;

pub(super) fn plugin(app: &mut App) {
    let Setup { store, jobs, rule_folders, .. } = app.world().resource();
    app.insert_resource(Sheets(Tabs::new(Arc::clone(store), jobs.clone(), rule_folders.clone())))
        .init_resource::<Lens>();
    app.add_plugins((tick::plugin, worker::plugin, controls::plugin));
}

/// The resource that holds the grid and the lists: a [`Grid`](crate::sheet::Grid) in the sheet of each tab.
#[derive(Resource, Deref, DerefMut)]
pub(super) struct Sheets(Tabs);

impl Sheets {
    /// The cells of the sheet that is shown, their counts and the four lists, while the list engine is the one running.
    pub(super) fn lists(&self) -> Option<&Lists> {
        self.sheet().grid().lists()
    }
}

/// While it is on, the lists are the engine, so that there is something to look into.
#[derive(Resource, Default)]
pub(super) struct Lens {
    pub(super) is_on: bool,
    pub(super) grain: Grain,
}

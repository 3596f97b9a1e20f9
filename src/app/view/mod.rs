//! What is seen of the grid: the camera, the sprites and the ghost.

mod camera;
mod camera_actions;
mod clashes;
mod colours;
mod ghost;
mod ghost_rule;
mod glow;
mod hexagons;
mod icons;
mod per_tab;
mod snapping;
mod sprites;
mod viewer_script;
mod zoom;

use bevy::prelude::App;
pub(super) use camera::{Follow, View};
pub(super) use camera_actions::CameraAction;
pub(super) use clashes::Clashes;
pub(super) use colours::Colours;
pub(super) use ghost::{Ghost, GhostAction, PickUp};
pub(super) use hexagons::HEXAGON;
#[cfg(test)]
pub(super) use hexagons::Hexagons;
#[cfg(test)]
pub(super) use icons::IconMaterial;
pub(super) use per_tab::{NamedViewAction, OtherViews, follow_shown_tab};
#[cfg(test)]
pub(super) use sprites::Sprites;
pub(super) use viewer_script::IGNORED_IN_WINDOW;
pub(super) use zoom::Zoom;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        camera::plugin,
        camera_actions::plugin,
        per_tab::plugin,
        viewer_script::plugin,
        colours::plugin,
        ghost::plugin,
        ghost_rule::plugin,
        snapping::plugin,
        clashes::plugin,
        hexagons::plugin,
        icons::plugin,
        sprites::plugin,
    ));
}

//! Presenting: the whole screen, with few things on it, in large type.

use bevy::prelude::*;
use bevy::window::{MonitorSelection, PrimaryWindow, WindowMode};

use crate::app::action::Action;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Presenting>().add_observer(toggle);
}

#[derive(Resource, Default)]
pub(crate) struct Presenting {
    pub(crate) is_on: bool,
}

fn toggle(
    action: On<Action>,
    mut presenting: ResMut<Presenting>,
    mut windows: Query<&mut Window, With<PrimaryWindow>>,
) {
    if let (Action::TogglePresenting, Ok(mut window)) = (&*action, windows.single_mut()) {
        presenting.is_on ^= true;
        window.mode = match presenting.is_on {
            true => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
            false => WindowMode::Windowed,
        };
    }
}

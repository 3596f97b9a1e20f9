//! The keyboard, the mouse and touch.

mod chord;
mod claims;
mod drag;
mod events;
mod keys;
mod picking;
mod shapes;
mod touch;

use bevy::prelude::*;
pub(super) use chord::Modifiers;
pub(super) use claims::{Focus, Modal};
pub(super) use keys::{BINDINGS, Binding};
pub(super) use picking::{Pointer, state_seen};
pub(super) use touch::Fingers;

use super::Stage;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Modifiers>()
        .init_resource::<Focus>()
        .init_resource::<Pointer>()
        .init_resource::<Fingers>();
    app.init_resource::<events::Waiting>().add_observer(events::give_up_waiting);
    app.add_systems(Update, (events::read_events, picking::hover).chain().in_set(Stage::ReadInput));
}

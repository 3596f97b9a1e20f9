//! The keyboard, the mouse and touch.

mod chord;
mod drag;
mod events;
mod keys;
mod panel_input;
mod picking;
mod script_events;
mod script_keys;
mod shapes;
mod touch;

use bevy::prelude::*;
pub(super) use chord::Modifiers;
pub(super) use keys::{BINDINGS, Binding};
pub(super) use picking::{Pointer, state_seen};
pub(super) use touch::Fingers;

use super::Stage;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Modifiers>().init_resource::<Pointer>().init_resource::<Fingers>();
    app.init_resource::<events::QueuedEvents>().add_observer(events::drop_queued_presses);
    app.init_resource::<script_events::HeldBackPress>();
    let systems =
        (events::read_events, script_events::take_passed_on, picking::hover, script_events::describe_screen);
    app.add_systems(Update, systems.chain().in_set(Stage::ReadInput));
}

//! The keyboard and the mouse.

mod chord;
mod claims;
mod keys;
mod picking;

use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;
use bevy::window::WindowEvent;
pub(super) use chord::Modifiers;
pub(super) use claims::Focus;
pub(super) use keys::{BINDINGS, Binding};
pub(super) use picking::Pointer;

use super::Stage;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Modifiers>().init_resource::<Focus>().init_resource::<Pointer>();
    app.add_systems(Update, (read_events, picking::hover).chain().in_set(Stage::ReadInput));
}

/// Sees each event through before the next, so that however slow the frames, a click and the key after it keep
/// their order, and a chord that is pressed and let go within one frame still counts.
fn read_events(world: &mut World, mut cursor: Local<MessageCursor<WindowEvent>>) -> Result {
    let events: Vec<_> = cursor.read(world.resource()).cloned().collect();
    for event in &events {
        world.run_system_cached_with(keys::press_key, event)?;
        world.run_system_cached_with(picking::pick, event)?;
    }
    Ok(())
}

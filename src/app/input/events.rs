//! Taking keys and clicks in the order in which they were made.
//!
//! Each key or click is handled completely before the next is read. So however slow the frames, a click and the key
//! after it keep their order, and a chord that is pressed and released within one frame still counts. While a file
//! is being opened or a pattern pasted, presses are meant for the result, so they are queued until it has come.

use std::collections::VecDeque;

use bevy::ecs::message::MessageCursor;
use bevy::input::keyboard::Key;
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::chord::Modifiers;
use super::{keys, picking, script_events, script_keys, touch};
use crate::app::action::Action;
use crate::app::simulation::Sheets;
use crate::app::work::{Escape, Transfers};

#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct QueuedEvents(VecDeque<WindowEvent>);

pub(super) fn read_events(world: &mut World, mut cursor: Local<MessageCursor<WindowEvent>>) -> Result {
    handle_queued_events(world)?;
    for event in cursor.read(world.resource()).cloned().collect::<Vec<_>>() {
        let is_escape =
            matches!(&event, WindowEvent::KeyboardInput(input) if input.logical_key == Key::Escape);
        if is_escape && is_press(&event) && is_opening_or_pasting(world) {
            world.trigger(Action::Escape);
            world.flush();
        } else {
            world.resource_mut::<QueuedEvents>().push_back(event);
        }
        handle_queued_events(world)?;
    }
    Ok(())
}

/// Escape cancels the opening or pasting, so the presses that were meant for its result are dropped.
pub(super) fn drop_queued_presses(_: On<Escape>, mut queued: ResMut<QueuedEvents>) {
    queued.retain(|event| !is_press(event));
}

fn handle_queued_events(world: &mut World) -> Result {
    loop {
        let is_opening_or_pasting = is_opening_or_pasting(world);
        let next = world
            .resource_mut::<QueuedEvents>()
            .pop_front_if(|event| !(is_opening_or_pasting && is_press(event)));
        let Some(event) = next else { return Ok(()) };
        let is_taken = world.run_system_cached_with(script_events::divert_key, &event)?
            || world.run_system_cached_with(script_keys::press_key, &event)?;
        if !is_taken {
            world.run_system_cached_with(keys::press_key, &event)?;
        }
        let as_mouse = world.run_system_cached_with(touch::follow, &event)?;
        for event in [&event].into_iter().chain(&as_mouse) {
            if !world.run_system_cached_with(script_events::divert_button, event)? {
                world.run_system_cached_with(picking::pick, event)?;
            }
        }
    }
}

fn is_opening_or_pasting(world: &World) -> bool {
    world.resource::<Sheets>().expects_tab() || world.resource::<Transfers>().is_pasting
}

fn is_press(event: &WindowEvent) -> bool {
    match event {
        WindowEvent::KeyboardInput(_) => Modifiers::default().follow(event).is_some(),
        WindowEvent::MouseButtonInput(input) => {
            input.state.is_pressed() && input.button != MouseButton::Middle
        }
        WindowEvent::TouchInput(touch) => touch.phase == bevy::input::touch::TouchPhase::Started,
        _ => false,
    }
}

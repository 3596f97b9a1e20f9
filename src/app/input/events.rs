//! Taking keys and clicks in the order in which they were made.
//!
//! Each is seen through before the next, so that however slow the frames, a click and the key after it keep their
//! order, and a chord that is pressed and let go within one frame still counts. While a tab or a ghost is on its
//! way, presses are meant for that, and wait for it.

use std::collections::VecDeque;

use bevy::ecs::message::MessageCursor;
use bevy::input::keyboard::Key;
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::chord::Modifiers;
use super::{keys, picking, touch};
use crate::app::action::Action;
use crate::app::simulation::Sheets;
use crate::app::work::Transfers;

#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct Waiting(VecDeque<WindowEvent>);

pub(super) fn read_events(world: &mut World, mut cursor: Local<MessageCursor<WindowEvent>>) -> Result {
    catch_up(world)?;
    for event in cursor.read(world.resource()).cloned().collect::<Vec<_>>() {
        let is_escape =
            matches!(&event, WindowEvent::KeyboardInput(input) if input.logical_key == Key::Escape);
        if is_escape && is_press(&event) && is_expecting(world) {
            world.trigger(Action::Escape);
            world.flush();
        } else {
            world.resource_mut::<Waiting>().push_back(event);
        }
        catch_up(world)?;
    }
    Ok(())
}

/// Escape gives up the wait, and so the presses that were meant for its end.
pub(super) fn give_up_waiting(action: On<Action>, mut waiting: ResMut<Waiting>) {
    if *action == Action::Escape {
        waiting.retain(|event| !is_press(event));
    }
}

fn catch_up(world: &mut World) -> Result {
    loop {
        let is_expecting = is_expecting(world);
        let next = world.resource_mut::<Waiting>().pop_front_if(|event| !(is_expecting && is_press(event)));
        let Some(event) = next else { return Ok(()) };
        world.run_system_cached_with(keys::press_key, &event)?;
        let as_mouse = world.run_system_cached_with(touch::follow, &event)?;
        for event in [&event].into_iter().chain(&as_mouse) {
            world.run_system_cached_with(picking::pick, event)?;
        }
    }
}

fn is_expecting(world: &World) -> bool {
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

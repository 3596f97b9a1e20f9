//! Leaving only once the work is safe.

use bevy::prelude::*;
use bevy::window::{ExitSystems, WindowCloseRequested};

use super::scripts::Scripts;
use crate::app::Stage;
use crate::app::simulation::Sheets;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(begin)
        .add_systems(Update, (hear_close_button, leave_when_safe).chain().in_set(Stage::Draw));
    app.add_systems(Last, leave_unattended.run_if(on_message::<AppExit>).after(ExitSystems));
}

/// Asks to quit, which happens once the work is safe.
#[derive(Event)]
pub(crate) struct Quit;

fn hear_close_button(mut requests: MessageReader<WindowCloseRequested>, mut commands: Commands) {
    if requests.read().count() > 0 {
        commands.trigger(Quit);
    }
}

fn begin(_: On<Quit>, mut sheets: ResMut<Sheets>, mut scripts: ResMut<Scripts>) {
    scripts.stop();
    sheets.quit();
}

fn leave_when_safe(sheets: Res<Sheets>, scripts: Res<Scripts>, mut exits: MessageWriter<AppExit>) {
    if scripts.running.is_none() && sheets.may_quit() {
        exits.write(AppExit::Success);
    }
}

fn leave_unattended(mut sheets: ResMut<Sheets>) {
    sheets.store_before_ending();
}

//! Escape lets go of one thing at a time, the most pressing first.

use bevy::prelude::*;

use super::action::Action;
use super::ghost::Ghost;
use super::history::Editor;
use super::selection::Selection;
use super::tasks::Tasks;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(escape);
}

fn escape(action: On<Action>, mut ghost: ResMut<Ghost>, mut editor: Editor, mut tasks: Tasks) {
    if *action != Action::Escape || tasks.cancel_all() {
        return;
    }
    if editor.playback.goal.is_some() {
        editor.playback.stop();
    } else if ghost.is_held() {
        ghost.dismiss(&mut editor.notices);
    } else if editor.playback.is_running() {
        editor.playback.stop();
    } else if editor.selection.area.is_some() {
        *editor.selection = Selection::default();
    } else {
        editor.notices.0.clear();
    }
}

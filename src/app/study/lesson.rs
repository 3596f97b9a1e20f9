//! Starting a lesson, turning its pages and doing its tasks.

use std::path::PathBuf;

use bevy::prelude::*;

use crate::app::notices::{Notice, Notices};
use crate::app::settings::Settings;
use crate::app::simulation::{Lens, Sheets};
use crate::app::tools::Tool;
use crate::editor::FindForm;
use crate::editor::sheet::EditError;
use crate::model::pattern::Point;
use crate::teaching::lesson::Lesson;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_lesson_action);
}

#[derive(Event, Clone, Debug, PartialEq)]
pub(crate) enum LessonAction {
    /// Starts the built-in lesson at this position.
    Start(usize),
    /// Starts the lesson in this file.
    Open(PathBuf),
    NextPage,
    PreviousPage,
    RestartPage,
    /// Presses the button of the page's task.
    PressTaskButton,
    /// Gives the page's task a click on this cell.
    PickForTask(Point),
    End,
}

fn handle_lesson_action(
    action: On<LessonAction>,
    (mut sheets, mut notices): (ResMut<Sheets>, ResMut<Notices>),
    mut commands: Commands,
) {
    match action.event() {
        LessonAction::Start(position) => {
            if let Some(lesson) = Lesson::built_in().get(*position) {
                commands.run_system_cached_with(start, lesson.clone());
            }
        }
        LessonAction::Open(file) => match Lesson::open(file) {
            Ok(lesson) => commands.run_system_cached_with(start, lesson),
            Err(error) => notices.add(Notice::UnreadableLesson(error)),
        },
        LessonAction::NextPage | LessonAction::PreviousPage => {
            if sheets.turn_page(*action == LessonAction::NextPage) {
                commands.run_system_cached(prepare_page);
            }
        }
        LessonAction::RestartPage => {
            sheets.restart_page();
            commands.run_system_cached(prepare_page);
        }
        LessonAction::PressTaskButton
            if let Some((generations, is_loose)) =
                sheets.shown().lesson().and_then(|it| it.page().parent_search()) =>
        {
            notices.retain(|notice| !matches!(notice, Notice::NotFound(_)));
            sheets.find_another(FindForm { generations, is_loose, ..FindForm::default() });
        }
        LessonAction::PressTaskButton => {
            if let Some(player) = sheets.shown_mut().lesson_mut() {
                player.press();
            }
        }
        LessonAction::PickForTask(cell) => {
            if let Some(player) = sheets.shown_mut().lesson_mut() {
                player.click(*cell);
            }
        }
        LessonAction::End => sheets.end_lesson(),
    }
}

fn start(
    In(lesson): In<Lesson>,
    (mut sheets, mut settings, mut tool): (ResMut<Sheets>, ResMut<Settings>, ResMut<Tool>),
    mut commands: Commands,
) {
    sheets.start_lesson(lesson);
    settings.hint = false;
    *tool = Tool::Draw;
    commands.run_system_cached(prepare_page);
}

/// Sets the lens as the page that has just been opened wants it.
fn prepare_page(sheets: Res<Sheets>, mut lens: ResMut<Lens>, mut notices: ResMut<Notices>) {
    let grain = sheets.shown().lesson().and_then(|player| player.page().grain());
    lens.is_on = grain.is_some();
    lens.choose_grain(grain);
    notices
        .retain(|notice| !matches!(notice, Notice::UnreadableLesson(_) | Notice::Refused(EditError::Frozen)));
}

//! Giving a lesson. Each page's pattern is opened on an ordinary sheet, and stepped with the ordinary lens.

use bevy::prelude::*;

use crate::app::Exchange;
use crate::app::action::{Action, FileUse, Tool};
use crate::app::notices::{Notice, Notices};
use crate::app::settings::Settings;
use crate::app::simulation::{Lens, Sheets};
use crate::formats::{Document, Loaded};
use crate::lesson::{Lesson, Player};
use crate::storage::Id;
use crate::tabs::Opening;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Classroom>().add_observer(run_lesson).add_systems(Exchange, end_with_its_tab);
}

#[derive(Resource, Default)]
pub(crate) struct Classroom {
    /// The lesson's title, and the place in it.
    lesson: Option<(String, Player)>,
    tab: Option<Id>,
}

impl Classroom {
    /// The lesson, while its tab is the one that is shown.
    pub(crate) fn player(&self, sheets: &Sheets) -> Option<&Player> {
        self.lesson
            .as_ref()
            .filter(|_| self.tab.as_ref() == Some(sheets.shown().id()))
            .map(|lesson| &lesson.1)
    }

    fn end(&mut self, sheets: &mut Sheets) {
        self.lesson = None;
        if let Some(sheet) = self.tab.take().and_then(|tab| sheets.sheet_of(&tab)) {
            sheet.set_frozen(false);
        }
    }

    fn open_page(&mut self, sheets: &mut Sheets, lens: &mut Lens) {
        let Some((title, player)) = &self.lesson else { return };
        let page = player.page();
        if let Some(sheet) = self.tab.as_ref().and_then(|tab| sheets.sheet_of(tab)) {
            sheet.set_frozen(false);
        }
        let document = Document { name: Some(title.clone()), ..default() }.at(page.moment.clone());
        let loaded = Loaded { listed: page.listed.clone(), ..Loaded::whole(document) };
        sheets.adopt_in_place_of(self.tab.as_ref(), Opening::from_library(&loaded));
        self.tab = Some(sheets.shown().id().clone());

        let (sheet, under_lens) = (sheets.sheet_mut(), page.lens());
        sheet.set_frozen(page.holds_pattern());
        lens.is_on = under_lens.is_some();
        if let Some((lists, grain)) = under_lens {
            sheet.arrive(sheet.grid().present().clone(), Some(lists));
            lens.grain = grain;
        }
    }
}

fn run_lesson(
    action: On<Action>,
    (mut classroom, mut sheets, mut lens): (ResMut<Classroom>, ResMut<Sheets>, ResMut<Lens>),
    (mut settings, mut notices, mut tool): (ResMut<Settings>, ResMut<Notices>, ResMut<Tool>),
) {
    let is_shown = classroom.player(&sheets).is_some();
    let player = classroom.lesson.as_mut().filter(|_| is_shown).map(|lesson| &mut lesson.1);
    let lesson = match (&*action, player) {
        (&Action::StartLesson(at), _) => Lesson::built_in().get(at).cloned(),
        (Action::UseFile(FileUse::OpenLesson, file), _) => match Lesson::open(file) {
            Ok(lesson) => Some(lesson),
            Err(error) => return notices.add(Notice::UnreadableLesson(error)),
        },
        (Action::NextPage, Some(player)) => match player.next() {
            true => None,
            false => return classroom.end(&mut sheets),
        },
        (Action::PreviousPage, Some(player)) => match player.back() {
            true => None,
            false => return,
        },
        (Action::PressTaskButton, Some(player)) => return player.press(),
        (&Action::PickForTask(cell), Some(player)) => return player.click(cell),
        (Action::EndLesson, _) => return classroom.end(&mut sheets),
        _ => return,
    };
    if let Some(lesson) = lesson {
        classroom.lesson = Some((lesson.title.clone(), Player::new(lesson)));
        (settings.hint, *tool) = (false, Tool::Draw);
    }
    classroom.open_page(&mut sheets, &mut lens);
}

fn end_with_its_tab(mut classroom: ResMut<Classroom>, mut sheets: ResMut<Sheets>) {
    if classroom.tab.as_ref().is_some_and(|tab| sheets.position_of(tab).is_none()) {
        classroom.end(&mut sheets);
    }
}

//! Finding patterns.

use super::*;
use crate::app::study::{Constraint, FindAction, NextFind};
use crate::editor::{FindForm, Finding, GridCells, Prospect, Sought};

impl Harness {
    fn finding(&self) -> &Finding {
        self.sheets().finding().unwrap()
    }

    fn fill_in(&mut self, form: FindForm) {
        **self.get_mut::<NextFind>() = form;
        self.act(crate::app::panel_state::PanelAction::ShowPage(crate::app::panel_state::Page::Find));
    }

    fn find(&mut self, form: FindForm) {
        self.fill_in(form);
        self.act(FindAction::Start);
    }
}

#[test]
fn a_typed_words_parent_opens_in_a_tab_that_runs_as_far_as_the_word_and_is_kept() {
    let store = Memory::default();
    let mut app = Harness::in_memory(&store, Some("glider"), Jobs::default());
    app.press("Shift+T");
    app.frames(2);
    app.press_quickly("H I");
    app.press("Enter");
    app.frames(2);
    app.settle();
    let word = app.pattern();
    app.press("Shift+G");
    app.settle();
    let parent = app.moment();
    assert_eq!((app.titles().len(), word.population(), later(&parent, 1).pattern), (3, 20, word.clone()));
    app.press("Enter");
    app.until(|app| !app.sheet().playback().is_going());
    assert_eq!(app.pattern(), word);

    app.act(FindAction::GoOn);
    let other = app.moment();
    assert!(other != parent && later(&other, 1).pattern == word && app.titles().len() == 4);
    app.quit();
    let mut app = Harness::in_memory(&store, None, Jobs::default());
    app.settle();
    assert_eq!((app.titles().len(), app.moment()), (4, other));
}

#[test]
fn a_find_doesnt_take_the_grid_from_someone_who_has_gone_on_drawing() {
    let mut app = Harness::holding_jobs(&Memory::default(), Some("block"), || false);
    app.trigger(FindAction::Parent);
    app.act(EditAction::Apply(Edit::ClearGrid));
    assert_eq!((app.titles().len(), app.sheets().position()), (2, 0));
    assert!(app.notices().contains("last tab"), "{}", app.notices());
    app.act(FindAction::Show(0));
    app.act(TabAction::Close);
    app.act(FindAction::Show(0));
    assert_eq!(later(&app.moment(), 1).pattern, loaded("block").document.pattern);
}

#[test]
fn a_still_life_has_the_cells_that_were_painted_alive_and_dead() {
    let mut app = Harness::with("x = 2, y = 1\n2o!");
    app.find(FindForm::new(Sought::StillLife));
    assert_eq!(app.pattern().population(), 4);

    app.act(TabAction::Show(0));
    app.act(FindAction::Draw(Constraint::Dead));
    let state = app.get::<crate::app::tools::Pen>().state_under(&app.moment().rule);
    let corner = app.pattern().bounds().unwrap().corner();
    let dead = vec![corner + Point::new(0, 1), corner + Point::new(0, -1)];
    let gesture = crate::editor::sheet::Gesture::fresh();
    app.get_mut::<Sheets>().ask(crate::editor::sheet::Request::Paint { cells: dead.clone(), state, gesture });
    app.act(FindAction::Start);
    let still = app.moment();
    assert!(still.pattern.is_alive(corner) && dead.iter().all(|&cell| !still.pattern.is_alive(cell)));
    assert_eq!((still.pattern.population(), later(&still, 1).pattern), (5, still.pattern.clone()));
}

#[test]
fn escape_stops_a_search_which_is_not_taken_for_a_proof_and_can_go_on() {
    let mut app = Harness::with("block");
    let hopeless =
        FindForm { period: 19, shift: Point::new(0, 3), size: [30, 30], ..FindForm::new(Sought::Ship) };
    app.fill_in(hopeless);
    let mut steps = 0;
    for action in [FindAction::Start, FindAction::GoOn] {
        app.trigger(action);
        app.until(|app| app.finding().activity.steps() > steps);
        app.press("Escape");
        app.settle();
        assert!(app.finding().verdict.as_ref().unwrap().contains("may still be"));
        assert_eq!(app.finding().prospect, Prospect::Resume);
        steps = app.finding().activity.steps();
    }
    app.find(FindForm { size: [4, 4], ..FindForm::new(Sought::Oscillator) });
    assert_eq!(app.finding().verdict.as_deref(), Some("There is no period 3 oscillator in 4 × 4."));
    app.find(FindForm { size: [999, 999], ..FindForm::new(Sought::Oscillator) });
    assert!(app.finding().verdict.as_ref().unwrap().contains("the limit is"));
}

#[test]
fn a_row_of_the_tally_opens_its_collision_once() {
    let mut app = Harness::with("block");
    app.find(FindForm { gliders: 1, grid_cells: GridCells::Target, ..FindForm::new(Sought::Collision) });
    app.act(FindAction::OpenCollision(0));
    app.act(FindAction::OpenCollision(0));
    assert_eq!((app.titles().len(), app.pattern().population()), (2, 9));
    assert!(later(&app.moment(), 60).pattern.is_empty());
}

#[test]
fn the_lesson_on_running_backwards_does_what_it_says() {
    let mut app = Harness::with(EMPTY);
    app.act(LessonAction::Start(1));
    let blocks = later(&app.moment(), 1);
    assert_eq!((blocks.pattern.population(), later(&blocks, 1).pattern), (12, blocks.pattern.clone()));
    for generations in [1, 3] {
        app.act(LessonAction::NextPage);
        let child = app.pattern();
        let [first, second] = [(); 2].map(|()| {
            app.act(LessonAction::PressTaskButton);
            app.moment()
        });
        assert!(first != second && app.sheets().shown().lesson().is_some());
        assert_eq!([first, second].map(|parent| later(&parent, generations).pattern), [child.clone(), child]);
    }
    app.act(LessonAction::NextPage);
    app.act(LessonAction::PressTaskButton);
    assert!(app.notices().contains("Garden of Eden"), "{}", app.notices());
}

//! Working with objects: selections of any shape, rewinding, replacing, snapping, marking and posting.

use super::*;
use crate::app::view::{Clashes, Ghost, PickUp};
use crate::app::work::{LabelAction, LabelDraft};
use crate::editor::sheet::Choice;
use crate::formats::viewer_script::PlacedLabel;

const TWO_BLOCKS_AND_A_BLINKER: &str = "x = 14, y = 12\n2o$2o4$5b3o5$12b2o$12b2o!";

impl Harness {
    fn selected(&self) -> Pattern {
        self.sheet().snapshot().selected().unwrap().pattern
    }

    fn with_shift(&mut self, act: impl FnOnce(&mut Self)) {
        let (window, logical_key, key_code) = (self.window, Key::Shift, KeyCode::ShiftLeft);
        let shift = |state| KeyboardInput {
            key_code,
            logical_key: logical_key.clone(),
            state,
            text: None,
            repeat: false,
            window,
        };
        self.send(shift(ButtonState::Pressed));
        act(self);
        self.send(shift(ButtonState::Released));
        self.settle();
    }

    fn pick_up(&mut self, name: &str) {
        self.app.world_mut().trigger(PickUp::new(loaded(name), Vec::new()));
        self.settle();
    }
}

#[test]
fn shift_adds_and_removes_objects_and_the_selection_moves_without_what_lies_between() {
    let mut app = Harness::with(TWO_BLOCKS_AND_A_BLINKER);
    let (before, blinker) = (app.pattern(), cells(&[(5, 5), (6, 5), (7, 5)]));
    app.press("S");
    app.click((0, 0));
    app.with_shift(|app| app.drag(MouseButton::Left, (11, 9), (14, 11)));
    assert_eq!(app.selected(), before.without(&blinker));
    app.with_shift(|app| app.click((6, 5)));
    assert_eq!(app.selected(), before);
    app.with_shift(|app| app.click((6, 5)));
    app.press_quickly("Ctrl+Right Shift+Down");
    assert_eq!(app.pattern(), before.without(&blinker).shifted(Point::new(1, 11)).union(&blinker));
    // Its shape outlasts a generation, after which it no longer knows its cells.
    app.press_quickly("Space Space Delete");
    assert_eq!(app.pattern(), blinker);
}

#[test]
fn a_lasso_takes_what_is_diagonal() {
    let mut app = Harness::with("x = 12, y = 12\no10bo11$o10bo!");
    app.look_at((6, 6), 12.0);
    app.press("O");
    app.point_at((-3, -1));
    app.button(MouseButton::Left, ButtonState::Pressed);
    for corner in [(-1, -3), (14, 12), (12, 14)] {
        app.point_at(corner);
    }
    app.button(MouseButton::Left, ButtonState::Released);
    app.frames(1);
    assert_eq!(app.selected(), cells(&[(0, 0), (11, 11)]));
}

#[test]
fn a_rewound_synthesis_still_works_and_anything_else_says_why_not() {
    let mut app = Harness::with("x = 8, y = 7\nbo$2bo$3o2$5b2o$5bobo$5bo!");
    let before = app.moment();
    app.act(EditAction::SelectAll);
    app.act(EditAction::Apply(Edit::AdvanceSelection(-40)));
    assert_eq!((later(&app.moment(), 40).pattern, app.pattern().population()), (before.pattern, 10));
    app.open("r-pentomino");
    app.act(EditAction::SelectAll);
    app.act(EditAction::Apply(Edit::AdvanceSelection(-1)));
    assert!(app.notices().contains("can't be rewound"), "{}", app.notices());
    app.pick_up("r-pentomino");
    app.act(GhostAction::SetAge(-3));
    assert_eq!(app.get::<Ghost>().stamp().map(|stamp| stamp.age()), Some(0));
}

#[test]
fn the_generation_can_be_set_and_that_can_be_undone() {
    let mut app = Harness::with("glider");
    app.act(PlaybackAction::Move(Move::Forward(9)));
    let ninth = app.moment();
    app.act(EditAction::Renumber(0));
    app.act(PlaybackAction::Move(Move::Forward(5)));
    app.act(PlaybackAction::Move(Move::Reset));
    assert_eq!(app.moment(), Moment { generation: 0, ..ninth.clone() });
    (0..3).for_each(|_| app.act(EditAction::Undo));
    assert_eq!(app.moment(), ninth);
}

#[test]
fn every_like_object_is_selected_and_replaced() {
    let mut app = Harness::with(TWO_BLOCKS_AND_A_BLINKER);
    let first = EditAction::Select(Choice::Object { near: Point::new(0, 0), texel_level: 0 });
    app.act(first.clone());
    app.act(EditAction::Apply(Edit::SelectAlike));
    assert_eq!((app.selected().population(), &app.notices()[..]), (8, "Selected 2 objects."));
    app.act(first);
    app.paste("x = 1, y = 1\no!");
    app.act(GhostAction::Pin(Some(Point::new(1, 0))));
    app.act(GhostAction::ReplaceAlike);
    assert_eq!(app.pattern(), cells(&[(1, 0), (5, 5), (6, 5), (7, 5), (13, 10)]));
}

#[test]
fn a_snark_snaps_to_a_glider_and_an_exact_overlap_is_a_match() {
    let mut app = Harness::with("glider");
    app.look_at((20, 20), 6.0);
    app.pick_up("snark");
    app.point_at((33, 29));
    app.settle();
    assert!(app.get::<Ghost>().snapped().is_some());
    app.click((33, 29));
    let snark = app.pattern().without(&loaded("glider").document.pattern);
    assert_eq!(later(&app.moment(), 300).pattern.without(&snark).population(), 5);

    app.pick_up("glider");
    app.act(GhostAction::Pin(Some(Point::new(1, 1))));
    let overlap =
        |app: &Harness| [&app.get::<Clashes>().cells, &app.get::<Clashes>().matches].map(Pattern::population);
    assert_eq!(overlap(&app), [0, 5]);
    app.act(GhostAction::Nudge(Point::new(1, 0)));
    assert_eq!(overlap(&app), [2, 0]);
}

#[test]
fn what_is_marked_and_labelled_comes_back_from_a_post_into_an_empty_tab() {
    let mut app = Harness::with("glider");
    app.act(EditAction::SelectAll);
    app.act(EditAction::Apply(Edit::Recolour(3)));
    app.act(EditAction::Select(Choice::Nothing));
    app.act(PlaybackAction::Move(Move::Forward(40)));
    app.act(EditAction::Apply(Edit::ClearTrail));
    let marked = app.pattern();
    assert_eq!([1, 2, 4].map(|state| marked.states().filter(|cell| cell.1 == state).count()), [5, 0, 5]);
    app.act(LabelAction::Begin(Point::new(4, 5)));
    let (label, _) = app.get::<LabelDraft>().0.clone().unwrap();
    app.act(LabelAction::Put(PlacedLabel { text: "in".into(), ..label }));
    app.act(ClipboardAction::CopyForForum);

    app.act(TabAction::New);
    app.act(ClipboardAction::Paste);
    app.act(GhostAction::Place);
    let (notes, corner) = (app.sheet().notes(), app.pattern().bounds().unwrap().corner());
    assert_eq!((app.pattern().at_origin(), notes.name.as_deref()), (marked, Some("glider")));
    assert_eq!(
        notes.placed_labels().map(|label| label.cell - corner).collect::<Vec<_>>(),
        [Point::new(4, 5)]
    );
}

#[test]
fn switching_to_a_placed_patterns_rule_brings_its_marks_back() {
    let mut app = Harness::with("block");
    app.paste("x = 3, y = 1, rule = LifeHistory\nCDA!");
    app.act(GhostAction::Pin(Some(Point::new(11, 0))));
    app.act(GhostAction::Place);
    let (_, offer) = app.get::<Notices>().iter().flat_map(Notice::offers).next().unwrap();
    app.act(offer);
    assert_eq!([10, 11, 12].map(|x| app.pattern().state(Point::new(x, 0))), [3, 4, 1]);
}

#[test]
fn a_large_paste_is_brought_into_view() {
    let mut app = Harness::with("block");
    app.paste("x = 5000, y = 5000\no4999$4999bo!");
    app.frames(2);
    assert!(app.get::<View>().whole_cells().iter().all(|&cells| cells >= 5000));
    app.act(GhostAction::Pin(Some(Point::new(90_000, 0))));
    app.act(CameraAction::Fit);
    assert!([0, 90_000].iter().all(|&x| app.get::<View>().shows(Point::new(x, 0))));
}

#[test]
fn another_rule_still_has_the_ship() {
    let mut app = Harness::with("glider");
    let after_a_lap = later(&app.moment(), 4).pattern;
    for _ in 0..5 {
        let before = app.moment().rule;
        app.act(EditAction::AnotherRule);
        assert_ne!(app.moment().rule, before);
        assert_eq!(later(&app.moment(), 4).pattern, after_a_lap);
    }
}

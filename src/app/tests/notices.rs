//! A message belongs to a tab and a cause, and goes when that does.

use super::*;

#[test]
fn a_message_stays_with_its_tab_and_goes_with_the_next_edit() {
    let mut app = Harness::with("glider");
    app.act(EditAction::Apply(Edit::FindRule("NoSuchRule".into(), Vec::new())));
    assert!(app.notices().contains("NoSuchRule"));
    app.act(TabAction::New);
    assert_eq!(app.notices(), "");
    app.act(TabAction::Show(0));
    assert!(app.notices().contains("NoSuchRule"));
    app.set_rule("HighLife");
    assert_eq!(app.notices(), "");
}

#[test]
fn a_lesson_is_reset_to_its_pages_start_and_lends_no_board_to_a_new_tab() {
    let mut app = Harness::with("glider");
    app.act(LessonAction::Start(0));
    while app
        .sheets()
        .shown()
        .lesson()
        .unwrap()
        .page()
        .lens()
        .is_none_or(|(lists, _)| !lists.is_mid_generation())
    {
        app.act(LessonAction::NextPage);
    }
    let place = |app: &Harness| app.sheets().lists().unwrap().position();
    let start = place(&app);
    (0..30).for_each(|_| app.act(LensAction::Step(None)));
    app.act(PlaybackAction::Move(Move::Reset));
    assert_eq!(place(&app), start);
    app.act(TabAction::New);
    assert_eq!(app.moment().rule, Rule::default());
}

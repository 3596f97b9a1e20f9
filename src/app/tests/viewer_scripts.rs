//! LifeViewer's commands in the window.

use super::*;
use crate::app::view::Colours;

fn glider(commands: &str) -> String {
    format!("#C [[ {commands} ]]\nx = 3, y = 3\nbo$2bo$3o!")
}

fn camera(app: &Harness) -> ([f64; 2], f64) {
    let camera = app.get::<View>().camera();
    (camera.centre, camera.zoom)
}

#[test]
fn the_camera_follows_the_script_until_the_user_moves_it() {
    let mut app = Harness::with(&glider("AUTOSTART X 0 Y 0 ZOOM 8 STEP 2 TRACK 1/4 1/4 STOP 40"));
    app.until(|app| !app.sheet().playback().is_running());
    assert_eq!((app.sheet().generation(), camera(&app)), (40, ([11.0, 11.0], 8.0)));

    app.press("]");
    let own = camera(&app);
    app.act(PlaybackAction::Move(Move::Forward(20)));
    assert_eq!((camera(&app), own.1), (own, 10.0));
    app.act(PlaybackAction::Move(Move::Reset));
    assert_eq!(camera(&app), ([1.0, 1.0], 8.0));
}

#[test]
fn the_colours_are_that_tabs_alone_and_can_be_turned_off() {
    let mut app = Harness::with("block");
    let usual = app.get::<Colours>().theme;
    app.open(&glider("COLOR ALIVE 250 0 0 COLOR BACKGROUND White"));
    app.frames(2);
    assert_eq!(app.texels(), [[250, 0, 0, 255]; 5]);
    assert_eq!(app.get::<ClearColor>().0, Color::srgb_u8(255, 255, 255));
    app.act(EditAction::SwitchViewerScript(false));
    assert_eq!(app.get::<Colours>().theme, usual);
    app.act(EditAction::Undo);
    assert_ne!(app.get::<Colours>().theme, usual);
    app.open("blinker");
    assert_eq!(app.get::<Colours>().theme, usual);
}

#[test]
fn one_notice_names_what_is_ignored() {
    let mut app = Harness::with("block");
    app.act(FileAction::Open(Source::clipboard(&glider(
        r#"STARS ANGLE 30 PASTE o! 9 9 LABEL 0 0 32 "a" "b""#,
    ))));
    assert_eq!(app.notices(), "Ignored LifeViewer's commands STARS and ANGLE.");
    app.act(FileAction::Open(Source::clipboard(&glider("KILLGLIDERS STARS"))));
    assert!(app.notices().ends_with("the outcome may differ. Ignored LifeViewer's command STARS."));
}

#[test]
fn a_still_pattern_gets_its_pastes_at_any_speed_and_a_census_waits_for_them() {
    let mut app = Harness::with("#C [[ PASTET EVERY 100 100 900 PASTEDELTA 4 0 PASTE 2o$2o! 4 0 ]]\n2o$2o!");
    app.act(AnalysisAction::TakeCensus);
    assert!(app.notices().contains("timed pastes still to come"));
    app.trigger(PlaybackAction::SetSpeed(Speed::from(15_000.0)));
    app.trigger(PlaybackAction::Move(Move::Start));
    app.until(|app| app.sheet().generation() > 900);
    assert_eq!((app.sheet().population(), app.sheet().is_unsaved()), (40, false));
}

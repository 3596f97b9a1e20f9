//! LifeViewer's commands in a sheet.

use super::*;
use crate::editor::driver::Speed;
use crate::editor::sheet::Notes;
use crate::engine::lists::Phase;
use crate::engine::tests::step_plainly;
use crate::teaching::lens::Grain;
use crate::viewer::ViewerScript;

const PASTES: &str = "PASTEMODE XOR PASTE 2o$2o! -8 0 PASTET EVERY 5 5 PASTEDELTA 1 0 PASTE 3o! 6 1";

fn text(commands: &str) -> String {
    format!("#C [[ {commands} ]]\nx = 3, y = 3\nb2o$2o$bo!")
}

fn opened(store: &Memory, commands: &str) -> Editor {
    let mut editor = start(store);
    editor.adopt(Opening::by_name(&Document::read(text(commands).as_bytes()).unwrap()));
    editor.finish().unwrap();
    editor
}

fn expected(commands: &str, generations: u128) -> Moment {
    let document = Document::read(text(commands).as_bytes()).unwrap().document;
    let script = ViewerScript::of(&document).unwrap();
    let step = |moment: Moment, _| {
        let next = step_plainly(&moment);
        script.pastes.apply(&next).unwrap_or(next)
    };
    (0..generations).fold(script.opened(&document).moment(), step)
}

/// Sixtieths of a second, as the window's tick runs them. Gives the generation after each.
fn tick(editor: &mut Editor, ticks: usize) -> Vec<u128> {
    let tick = |_| {
        let driver = editor.driver_mut();
        driver.pass_time(Duration::from_secs(1) / 60 + Duration::from_nanos(1));
        for _ in 0..driver.playback().due() {
            for phase in [Phase::Live, Phase::Die, Phase::AddNbrs, Phase::SubNbrs] {
                driver.run_phase(phase);
            }
        }
        driver.publish();
        driver.generation()
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn pastes_are_exact_however_time_moves_and_are_no_edits() {
    let mut editor = opened(&Memory::default(), PASTES);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..150 {
        let moves = [
            Move::Forward(1),
            Move::Forward(random.u128(2..9)),
            Move::Back,
            Move::GoTo(random.u128(..30)),
            Move::Walk(Grain::Phase),
            Move::Walk(Grain::Generation),
            Move::WalkBack(Grain::Phase),
            Move::RestOfGeneration,
            Move::Start,
        ];
        let how = moves[random.usize(..moves.len())];
        editor.ask(Request::Move(how));
        if how == Move::Start {
            editor.driver_mut().set_speed(Speed::from(120.0));
            tick(&mut editor, 3);
            editor.ask(Request::Move(Move::Stop));
        }
        editor.finish().unwrap();
        assert_eq!(editor.present(), expected(PASTES, editor.sheet().generation()), "after {how:?}");
    }
    assert!(!editor.sheet().is_unsaved() && editor.sheet().timeline().edits().next().is_none());
}

#[test]
fn it_starts_keeps_the_scripts_time_and_loops() {
    let mut editor = opened(&Memory::default(), "AUTOSTART GPS 30 T 2 PAUSE 0.05 LOOP 3");
    assert_eq!(tick(&mut editor, 11), [0, 1, 1, 2, 2, 2, 2, 2, 3, 0, 0]);
    assert_eq!(editor.undo_everything().len(), 2);

    // The user's speed takes over, and an edit is not looped over.
    editor.travel(Move::Forward(1));
    editor.draw(9, 9);
    editor.driver_mut().set_speed(Speed::from(60.0));
    editor.ask(Request::Move(Move::Start));
    assert_eq!(tick(&mut editor, 4), [2, 3, 4, 5]);
}

#[test]
fn it_opens_at_startfrom_and_stops_once() {
    let mut editor = opened(&Memory::default(), "AUTOSTART STARTFROM 8 STEP 4 STOP 14");
    assert_eq!(tick(&mut editor, 4), [12, 14, 14, 14]);
    editor.ask(Request::Move(Move::Start));
    assert_eq!(tick(&mut editor, 2), [16, 20]);
}

#[test]
fn a_restored_tab_has_its_pastes_and_does_not_start() {
    let (store, commands) = (Memory::default(), format!("AUTOSTART {PASTES}"));
    let mut editor = opened(&store, &commands);
    editor.travel(Move::GoTo(10));
    editor.end();
    let mut editor = start(&store);
    assert!(!editor.sheet().playback().is_running());
    assert_eq!(editor.travel(Move::GoTo(22)), expected(PASTES, 22));
    assert_eq!(editor.travel(Move::GoTo(7)), expected(PASTES, 7));
}

#[test]
fn switching_or_retyping_the_commands_computes_the_run_again() {
    let (store, commands) = (Memory::default(), "PASTET 5 PASTE 2o$2o! 20 0");
    let mut editor = opened(&store, commands);
    editor.travel(Move::GoTo(12));
    editor.perform(Request::SwitchViewerScript(false)).unwrap();
    assert_eq!(editor.present(), expected("GRID", 12));
    editor.end();

    let mut editor = start(&store);
    assert_eq!(editor.travel(Move::GoTo(9)), expected("GRID", 9));
    editor.perform(Request::SwitchViewerScript(true)).unwrap();
    assert_eq!(editor.present(), expected(commands, 9));
    let retyped = "PASTET 3 PASTE 3o! 20 0";
    let notes = Notes { comments: format!("[[ {retyped} ]]"), ..Notes::default() };
    editor.perform(Request::Annotate(notes, Gesture::fresh())).unwrap();
    assert_eq!(editor.present(), expected(retyped, 9));
    editor.perform(Request::Undo).unwrap();
    assert_eq!(editor.travel(Move::GoTo(6)), expected(commands, 6));
}

#[test]
fn a_save_at_a_later_generation_runs_on_the_same_and_warns_of_lifeviewer() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut editor) = (folder.path().join("later.rle"), opened(&Memory::default(), PASTES));
    editor.travel(Move::GoTo(10));
    let warnings = editor.sheet().snapshot().document().save(&file).unwrap();
    assert!(warnings.concat().contains("LifeViewer counts its PASTE commands from the saved cells"));
    editor.open_file(&file);
    assert_eq!((editor.sheet().timeline().start().generation, editor.sheet().is_unsaved()), (10, false));
    assert_eq!(editor.travel(Move::GoTo(21)), expected(PASTES, 21));
}

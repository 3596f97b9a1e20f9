//! Scripts on the editor's tabs. `tests/scripts.rs` has the API through the command line, and `app/tests` the window.

use std::sync::Arc;
use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::*;
use crate::editor::sheet::{Edit, EditError, Event as SheetEvent, Move, Request};
use crate::editor::storage::memory::Memory;
use crate::editor::{Editor, Event, Opening};
use crate::formats::{Document, Loaded};
use crate::model::Moment;
use crate::model::pattern::Point;
use crate::support::jobs::Jobs;

fn editor_on(store: &Memory) -> Editor {
    let mut editor = Editor::new(Arc::new(store.clone()), Jobs::run_by(|work, _| work()), Vec::new());
    editor.restore();
    editor.finish().unwrap();
    editor
}

fn editor_with(name: &str) -> Editor {
    let mut editor = editor_on(&Memory::default());
    editor.adopt(Opening::from_library(&Loaded::whole(Document::built_in(name).unwrap())));
    editor
}

fn start(editor: &mut Editor, lua: &str) -> Running {
    Running::start(Script::line_of_lua(lua), editor, 1, Arc::new(|| {}))
}

#[track_caller]
fn wait_for<T>(running: &mut Running, editor: &mut Editor, wanted: impl Fn(News) -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        editor.poll(Duration::ZERO);
        if let Some(found) = running.poll(editor).into_iter().find_map(&wanted) {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(60), "gave up waiting");
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn ending(running: &mut Running, editor: &mut Editor) -> Ending {
    wait_for(running, editor, |news| if let News::Ended(ending) = news { Some(ending) } else { None })
}

fn run(editor: &mut Editor, lua: &str) -> Ending {
    ending(&mut start(editor, lua), editor)
}

/// Starts a script, and waits until it shows something.
fn start_until_shown(editor: &mut Editor, lua: &str) -> Running {
    let mut running = start(editor, lua);
    wait_for(&mut running, editor, |news| matches!(news, News::Status(_)).then_some(()));
    running
}

fn moment(editor: &Editor) -> Moment {
    editor.sheet().moment().clone()
}

#[test]
fn a_script_is_one_step_of_undo_however_it_ends() {
    let work =
        "g.run(7) g.setcell(40, 40, 1) g.update() g.setrule('B36/S23') g.update() g.setcell(41, 40, 1)";
    for end in ["", "g.exit()", "error('no')", "os.exit(0)", "g.setcell(0, 0, 9)"] {
        let mut editor = editor_with("glider");
        let before = moment(&editor);
        let ending = run(&mut editor, &format!("{work} {end}"));
        assert_eq!(matches!(ending, Ending::Failed(_)), end.contains("no") || end.contains('9'), "{end}");
        let after = moment(&editor);
        assert_eq!(
            (after.generation, after.pattern.population(), after.rule.to_string()),
            (7, 7, "B36/S23".into())
        );
        editor.perform(Request::Undo).unwrap();
        assert_eq!(
            (moment(&editor), editor.sheet().undo_labels()),
            (before, [None, Some("running a script")])
        );
        editor.perform(Request::Redo).unwrap();
        assert_eq!(moment(&editor), after);
    }
}

#[test]
fn an_endless_script_can_be_stopped_and_keeps_its_work() {
    for forever in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "coroutine.wrap(function() while true do end end)()",
        "while true do pcall(g.getpop) g.continue('') end",
        "g.sleep(1e9)",
        "g.setrule('B2/S') g.run(1e15)",
        "g.getstring('well?')",
    ] {
        let mut editor = editor_with("block");
        let mut running =
            start_until_shown(&mut editor, &format!("g.setcell(9, 9, 1) g.show('begun') {forever}"));
        running.stop();
        assert_eq!(ending(&mut running, &mut editor), Ending::Stopped, "{forever}");
        assert_ne!(moment(&editor).pattern.population(), 4, "{forever}");
        editor.perform(Request::Undo).unwrap();
        assert_eq!(moment(&editor).pattern.population(), 4);
    }
}

#[test]
fn a_stopped_script_may_tidy_up() {
    let mut editor = editor_with("block");
    let lua = "g.setcell(9, 9, 1) g.show('begun') local _, why = pcall(g.sleep, 1e9) g.continue(why) g.setcell(9, 9, 0)";
    let mut running = start_until_shown(&mut editor, lua);
    running.stop();
    assert_eq!((ending(&mut running, &mut editor), editor.sheet().population()), (Ending::Stopped, 4));
}

#[test]
fn a_tab_refuses_other_changes_only_while_the_script_runs() {
    let mut editor = editor_with("glider");
    let mut running = start_until_shown(&mut editor, "g.show('begun') g.sleep(1e9)");
    editor.ask(Request::edit(Edit::ClearGrid));
    editor.poll(Duration::ZERO);
    let is_refusal =
        |event: &Event| matches!(event, Event::Sheet(_, SheetEvent::Refused(EditError::HeldByScript)));
    assert!(editor.take_events().iter().any(is_refusal));
    running.stop();
    ending(&mut running, &mut editor);
    editor.perform(Request::edit(Edit::ClearGrid)).unwrap();
    assert_eq!(editor.sheet().population(), 0);
}

#[test]
fn reading_is_no_step_and_running_is_no_edit() {
    let mut editor = editor_with("glider");
    run(&mut editor, "g.select(g.getrect()) g.getcells(g.getrect()) g.update() g.fit()");
    assert_eq!(editor.sheet().undo_labels(), [None, None]);
    assert_eq!(editor.sheet().selection().area(), moment(&editor).pattern.bounds());
    let start = moment(&editor);
    run(&mut editor, "g.run(100)");
    assert_eq!((editor.sheet().generation(), editor.sheet().is_unsaved()), (100, false));
    editor.perform(Request::Move(Move::Reset)).unwrap();
    assert_eq!(moment(&editor), start);
}

#[test]
fn a_script_resets_to_the_start_of_the_tabs_own_timeline() {
    let mut editor = editor_with("r-pentomino");
    let start = moment(&editor);
    editor.perform(Request::Move(Move::Forward(30))).unwrap();
    run(&mut editor, "g.run(5) g.setcell(90, 90, 1) g.run(5) g.update() g.reset()");
    assert_eq!(moment(&editor), start);
}

#[test]
fn layers_are_tabs_and_all_is_there_after_a_restart() {
    let store = Memory::default();
    let mut editor = editor_on(&store);
    let lua = "g.setcell(0, 0, 1) g.setname('first')
        g.addlayer() g.setname('second') g.putcells({0, 0, 1, 0}) g.update()
        g.addlayer() g.setname('scratch') g.update() g.dellayer()
        g.movelayer(1, 0)";
    assert_eq!(run(&mut editor, lua), Ending::Finished);
    for minute in 1..5 {
        editor.poll(Duration::from_secs(60 * minute));
    }
    assert!(editor.earlier_work().is_empty());
    drop(editor);

    let mut editor = editor_on(&store);
    assert_eq!(editor.all().iter().map(|tab| tab.title()).collect::<Vec<_>>(), ["second", "first"]);
    // The other tab hasn't been loaded yet.
    assert_eq!(run(&mut editor, "g.setlayer(1) g.setcell(5, 5, tonumber(g.getpop()))"), Ending::Finished);
    assert_eq!((editor.position(), editor.sheet().population()), (1, 2));
    assert!(moment(&editor).pattern.is_alive(Point::new(5, 5)));
    editor.perform(Request::Undo).unwrap();
    editor.perform(Request::Undo).unwrap();
    assert_eq!(editor.sheet().population(), 0);
}

#[test]
fn work_on_a_tab_that_the_user_has_closed_gets_another() {
    let mut editor = editor_with("block");
    let mut running = start_until_shown(&mut editor, "g.setcell(9, 9, 1) g.show('begun') g.sleep(1e9)");
    editor.close(0);
    running.stop();
    ending(&mut running, &mut editor);
    assert_eq!(editor.sheet().population(), 5);
}

#[test]
fn the_clipboard_is_a_script_only_if_it_asks_for_golly() {
    let language = |text| Script::from_clipboard(text).map(|script| script.language);
    assert_eq!(language("import golly as g\ng.run(1)"), Some(Language::Python));
    assert_eq!(language("local g = golly()"), Some(Language::Lua));
    assert_eq!(language("local gp = require 'gplus'"), Some(Language::Lua));
    assert_eq!(language("#C It will require a block.\nx = 3, y = 1\n3o!"), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_short_form_of_cells_is_refused_or_read(text in "[0-9bo$!.*A-Xp-y \n]{0,40}") {
        fuzz_cells(&text);
    }
}

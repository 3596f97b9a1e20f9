//! Running scripts in the window.

use std::path::PathBuf;

use super::*;
use crate::app::panel_state::{Focus, Modal, PanelAction};
use crate::app::work::{ScriptAction, Scripts};
use crate::script::Stream;

fn script_in(folder: &Path, lua: &str) -> PathBuf {
    let file = folder.join("mine.lua");
    std::fs::write(&file, format!("local g = golly()\n{lua}")).unwrap();
    file
}

impl Harness {
    fn knowing_scripts(pattern: &str) -> Self {
        let mut app = Self::with(pattern);
        app.get_mut::<Settings>().knows_scripts = true;
        app
    }

    fn begin_script(&mut self, lua: &str) {
        self.get_mut::<OwnClipboard>().text = format!("local g = golly()\n{lua}");
        self.trigger(ScriptAction::RunClipboard);
        self.frames(1);
    }

    fn finish_script(&mut self) {
        self.until(|app| app.get::<Scripts>().running.is_none());
        self.frames(2);
    }

    fn wait_for_status(&mut self, status: &str) {
        self.until(|app| app.get::<Scripts>().status == status);
    }

    fn wait_for_dialog(&mut self) {
        self.until(|app| app.get::<Scripts>().is_asking());
        self.frames(3);
    }
}

#[test]
fn the_first_script_runs_only_after_the_warning_and_one_that_is_opened_always_asks() {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), Harness::with("glider"));
    let file = script_in(folder.path(), "g.run(4)");
    for (action, key, generation) in [
        (Action::from(ScriptAction::Run(file.clone())), Some("Escape"), 0),
        (ScriptAction::Run(file.clone()).into(), Some("Enter"), 4),
        (ScriptAction::Run(file.clone()).into(), None, 8),
        (FileAction::Open(Source::file(file.clone())).into(), Some("Escape"), 8),
        (FileAction::Use(FileUse::Open, file.clone()).into(), Some("Enter"), 12),
    ] {
        app.trigger(action);
        app.frames(3);
        assert_eq!(app.get::<Scripts>().offered.is_some(), key.is_some());
        key.inspect(|key| app.press(key));
        app.finish_script();
        assert_eq!((app.sheet().generation(), app.sheet().playback().is_going()), (generation, false));
    }
    assert_eq!(app.get::<Settings>().recent_scripts, [file]);
}

#[test]
fn a_script_gets_keys_and_clicks_in_gollys_words_until_escape() {
    let mut app = Harness::knowing_scripts("block");
    app.look_at((0, 0), 10.0);
    app.begin_script(
        "g.getevent() g.show('ready') local seen = {}
        while true do
            local event = g.getevent()
            if event == '' then g.sleep(1) elseif not event:find('kup') then
                seen[#seen + 1] = event g.show(table.concat(seen, '|')) g.doevent(event)
            end
        end",
    );
    app.wait_for_status("ready");
    app.press_quickly("Shift+R Space ]");
    app.draw((7, -3));
    app.wait_for_status("key r shift|key space none|key ] none|click 7 -3 left none|mup left");
    app.until(|app| app.get::<View>().viewpoint().pixels_per_cell > 10.0);
    assert_eq!((app.sheet().generation(), app.sheet().population()), (0, 4));
    app.press("Escape");
    app.finish_script();
    app.draw((7, -3));
    assert_eq!(app.sheet().population(), 5);
}

#[test]
fn a_script_sees_what_the_user_selects_meanwhile() {
    let mut app = Harness::knowing_scripts("block");
    app.begin_script("g.show('ready') while #g.getselrect() == 0 do g.sleep(1) end g.clear(0)");
    app.wait_for_status("ready");
    app.press("Ctrl+A");
    app.finish_script();
    assert_eq!(app.sheet().population(), 0);
}

#[test]
fn dialogs_answer_with_enter_and_cancel_with_escape() {
    let mut app = Harness::knowing_scripts("glider");
    app.begin_script("g.run(g.getstring('How far?', '12')) g.note('Again?') g.run(100)");
    app.wait_for_dialog();
    app.press("Enter");
    app.until(|app| app.sheet().generation() == 12);
    app.wait_for_dialog();
    app.press("Escape");
    app.finish_script();
    assert_eq!((app.sheet().generation(), app.sheet().playback().is_going()), (12, false));
}

#[test]
fn the_clipboard_and_the_view_pass_both_ways() {
    let mut app = Harness::knowing_scripts("glider");
    app.look_at((30, 40), 8.0);
    app.begin_script("local x, y = g.getpos() g.setclipstr(g.getclipstr():sub(1, 5) .. x .. y) g.setpos('-7', '9') g.setmag(2)");
    app.finish_script();
    assert_eq!(app.get::<OwnClipboard>().text, "local3040");
    let view = app.get::<View>().viewpoint();
    assert_eq!((view.centre, view.pixels_per_cell), ((-7, 9), 4.0));
}

#[test]
fn the_console_shows_values_and_an_error_with_its_line() {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), Harness::knowing_scripts("glider"));
    app.trigger(ScriptAction::RunLine("g.getpop(), {1, a = 'b'}".into()));
    app.finish_script();
    app.trigger(ScriptAction::Run(script_in(
        folder.path(),
        "local function inner()\ng.flip(0) end\ninner()",
    )));
    app.finish_script();
    let console = &app.get::<Scripts>().console;
    assert!(console.is_open && console.lines.iter().any(|line| line.0.contains("mine.lua:4: in main chunk")));
    assert_eq!(console.lines[1].0, r#"5  {1, a = "b"}"#);
    assert_eq!(console.lines.back(), Some(&("mine.lua:3: flip: nothing is selected".into(), Stream::Error)));
}

#[test]
fn the_console_has_the_keyboard_again_after_a_dialog() {
    let mut app = Harness::knowing_scripts("glider");
    app.press("Alt+L");
    app.trigger(ScriptAction::RunLine("g.note('Hello')".into()));
    app.wait_for_dialog();
    app.press("Enter");
    app.finish_script();
    app.press("Space");
    app.settle();
    assert_eq!((app.get::<Focus>().is_typing, app.sheet().generation()), (true, 0));
}

#[test]
fn a_script_can_have_any_key_that_is_free() {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), Harness::knowing_scripts("glider"));
    let file = script_in(folder.path(), "g.run(4)");
    app.act(PanelAction::ShowModal(Modal::ScriptKeys));
    app.get_mut::<Scripts>().key_wanted = Some((file.clone(), None));
    app.press("F");
    assert_eq!(app.get::<Settings>().key_of_script(&file), None);
    app.press("Alt+G");
    app.press("Escape");
    app.frames(2);
    assert_eq!(app.sheet().generation(), 0);
    app.press("Alt+G");
    app.finish_script();
    assert_eq!(app.sheet().generation(), 4);
}

#[test]
fn quitting_stops_a_script_and_keeps_its_work() {
    let store = Memory::default();
    let mut app = Harness::in_memory(&store, Some("block"), Jobs::default());
    app.get_mut::<Settings>().knows_scripts = true;
    app.begin_script("g.setcell(9, 9, 1) g.show('ready') while true do end");
    app.wait_for_status("ready");
    app.quit();
    let mut app = Harness::in_memory(&store, None, Jobs::default());
    app.settle();
    assert_eq!(app.sheet().population(), 5);
}

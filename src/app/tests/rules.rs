//! Choosing rules, and finding rule files.

use std::fs;

use super::*;
use crate::app::panel::edit_for;

/// Every cell of state 1 or 2 changes to the other.
const BLINK: &str = "@RULE Blink\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\nvar a={0,1,2}\nvar b={0,1,2}\n1,a,b,2\n2,a,b,1\n";
const PATTERN: &str = "x = 2, y = 1, rule = Blink\nAB!";

fn write(folder: &Path, name: &str, text: &str) -> std::path::PathBuf {
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join(name), text).unwrap();
    folder.join(name)
}

fn type_rule(app: &mut Harness, text: &str) -> Result<String, String> {
    let edit = edit_for(text, &app.moment().rule, app.sheets().rule_folders())?;
    app.act(EditAction::Apply(edit));
    Ok(app.moment().rule.to_string())
}

#[test]
fn a_rule_of_any_family_can_be_typed_and_keeps_the_grid() {
    let home = tempfile::tempdir().unwrap();
    write(&home.path().join("data/rules"), "Blink.rule", BLINK);
    write(&home.path().join("data/rules"), "Broken.rule", &BLINK.replace("2,a,b,1", "2,a,b,7"));
    let mut app = Harness::start(home.path(), Some("x = 3, y = 1, rule = B3/S23:T40,40\n3o!"));
    for spelling in ["LifeHistory", "B36/S23Super", "345/2/4", "Bosco", "WireWorld"] {
        assert_eq!(type_rule(&mut app, spelling), Ok(rule(&format!("{spelling}:T40,40")).to_string()));
    }
    assert_eq!(type_rule(&mut app, "Blink").as_deref(), Ok("Blink:T40,40"));
    assert!(type_rule(&mut app, "Blonk").unwrap_err().contains("rules"), "it says where it looked");
    assert!(type_rule(&mut app, "Bosco:K40*,40").is_err());
    assert_eq!(type_rule(&mut app, "Broken").as_deref(), Ok("Blink:T40,40"));
    assert!(app.notices().contains("line 9"), "{}", app.notices());
}

#[test]
fn a_dropped_rule_file_opens_and_serves_what_is_pasted_after_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = Harness::with("glider");
    app.paste(PATTERN);
    assert!(app.notices().contains("Blink.rule"), "{}", app.notices());
    let path_buf = write(folder.path(), "Blink.rule", BLINK);
    app.app.world_mut().write_message(FileDragAndDrop::DroppedFile { window: app.window, path_buf });
    app.settle();
    assert_eq!((app.titles().len(), app.moment().rule.to_string()), (2, "Blink".into()));
    app.get_mut::<Notices>().retain(|_| false);
    app.paste(PATTERN);
    app.click((1, 0));
    app.press("Space");
    assert_eq!(app.pattern(), in_states(&[(0, 0, 2), (1, 0, 1)]));
}

#[test]
fn a_rule_file_can_be_given_to_the_pattern_that_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = Harness::with("glider");
    let start = app.moment();
    app.act(FileAction::Use(FileUse::OpenRule, write(folder.path(), "Blink.rule", BLINK)));
    assert_eq!((app.pattern(), app.moment().rule.to_string()), (start.pattern.clone(), "Blink".into()));
    app.press("Ctrl+Z");
    assert_eq!(app.moment(), start);
}

#[test]
fn work_under_a_rule_file_is_copied_and_comes_back_after_the_file_has_gone() {
    let home = tempfile::tempdir().unwrap();
    let own = home.path().join("data/patterns");
    let (rule_file, _) = (write(&own, "Blink.rule", BLINK), write(&own, "pair.rle", PATTERN));
    let mut app = Harness::start(home.path(), Some(EMPTY));
    app.settle();
    assert_eq!((app.get::<Library>().items[0].name.as_str(), app.notices()), ("pair.rle", String::new()));
    app.act(LibraryAction::Open(0));
    fs::remove_file(rule_file).unwrap();
    app.press("2");
    app.draw((5, 5));
    let work = app.moment();
    app.press_quickly("Ctrl+C Ctrl+Shift+O");
    app.settle();
    assert_eq!((app.moment(), app.titles().len(), work.pattern.highest_state()), (work.clone(), 2, 2));
    app.quit();
    assert_eq!(Harness::start(home.path(), None).moment(), work);
}

#[test]
fn a_pasted_rule_is_installed_and_read_again_when_its_file_is_edited() {
    let home = tempfile::tempdir().unwrap();
    let mut app = Harness::start(home.path(), Some("block"));
    let post = |to: u8| {
        format!(
            "Try this:\n[code]@RULE Posted\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:permute\n1,1,1,0,0,{to}\n[/code]\nEnjoy."
        )
    };
    let next_state = |app: &Harness| later(&app.moment(), 1).pattern.highest_state();
    app.paste("x = 1, y = 1, rule = Posted\no!");
    app.paste(&post(2));
    assert_eq!((app.get::<Notices>().iter().count(), app.moment().rule), (1, Rule::default()));
    let (_, offer) = app.get::<Notices>().iter().flat_map(Notice::offers).next().unwrap();
    app.act(offer);
    app.paste(&post(3));
    let file = home.path().join("data/rules/Posted.rule");
    assert_eq!(next_state(&app), 3);
    assert!(std::fs::read_to_string(file.with_added_extension("old1")).unwrap().contains("0,0,2"));

    app.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1)));
    app.frames(3);
    app.settle();
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace("0,0,3", "0,0,2 ")).unwrap();
    app.until(|app| next_state(app) == 2);
    app.act(EditAction::Undo);
    app.frames(3);
    assert_eq!(next_state(&app), 3);
}

#[test]
fn a_missing_rule_can_be_located_and_one_above_the_pattern_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let [deep, elsewhere] = ["all/Patterns/Deep", "elsewhere"].map(|name| folder.path().join(name));
    [&deep, &elsewhere].iter().for_each(|folder| std::fs::create_dir_all(folder).unwrap());
    let pattern = write(&deep, "one.rle", "x = 1, y = 1, rule = Blink\nA!");
    let mut app = Harness::with("block");
    app.open_file(&pattern);
    let (_, locate) = app.get::<Notices>().iter().flat_map(Notice::offers).next().unwrap();
    app.act(locate);
    app.act(FileAction::Use(FileUse::LocateRule, write(&elsewhere, "Blink.rule", BLINK)));
    assert_eq!(app.moment().rule.to_string(), "Blink");

    std::fs::rename(elsewhere, folder.path().join("all/Rules")).unwrap();
    assert_eq!(in_file(&pattern).rule.to_string(), "Blink");
}

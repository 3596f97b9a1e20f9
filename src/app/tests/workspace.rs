//! Nothing lost. Dropping the app stands for a kill: it gets no chance to save.

use std::fs;
use std::path::PathBuf;

use super::*;
use crate::app::history::Details;
use crate::app::settings::{Colouring, Settings};
use crate::app::speed::Speed;
use crate::app::workspace::{Reopen, Workspace};

fn wait_for_autosave(app: &mut Harness) {
    app.until(|app| !app.get::<Workspace>().has_work());
}

/// Draws a row of cells, and is killed once it has been saved.
fn draw_and_die(home: &Path, length: i64) -> Moment {
    let mut app = Harness::start(home, Some(EMPTY));
    app.drag(MouseButton::Left, (1, 0), (length, 0));
    wait_for_autosave(&mut app);
    app.moment()
}

fn workspaces(home: &Path) -> Vec<PathBuf> {
    fs::read_dir(home.join("data/workspaces")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn everything_comes_back_paused_after_a_kill() {
    let home = tempfile::tempdir().unwrap();
    let mut app = Harness::start(home.path(), Some("acorn"));
    app.act(Action::SetRule("B36/S23:K200*,100".parse().unwrap()));
    let start = app.moment();
    app.act(Action::GoTo(50));
    app.act(Action::SetSpeed(Speed::FLAT_OUT));
    app.look_at((33, -9), 0.25);
    app.get_mut::<Settings>().theme = "light".into();
    wait_for_autosave(&mut app);
    let before = (app.moment(), app.get::<Settings>().clone(), app.get::<View>().clone());
    drop(app);

    let mut app = Harness::start(home.path(), None);
    app.frames(10);
    assert_eq!((app.moment(), app.get::<Settings>().clone(), app.get::<View>().clone()), before);
    assert_eq!(
        (app.get::<Playback>().speed, app.get::<Details>().title().as_str()),
        (Speed::FLAT_OUT, "acorn")
    );
    app.act(Action::Reset);
    assert_eq!(app.moment(), start);
}

#[test]
fn quitting_saves_at_once() {
    let home = tempfile::tempdir().unwrap();
    let mut app = Harness::start(home.path(), Some(EMPTY));
    app.click((4, 4));
    app.press("Ctrl+Q");
    drop(app);
    assert_eq!(Harness::start(home.path(), None).pattern(), cells(&[(4, 4)]));
}

#[test]
fn neither_an_argument_nor_a_second_window_nor_an_open_destroys_unsaved_work() {
    let home = tempfile::tempdir().unwrap();
    let drawn = draw_and_die(home.path(), 5);
    let mut first = Harness::start(home.path(), Some("pulsar"));
    wait_for_autosave(&mut first);
    assert_eq!(first.get::<Workspace>().earlier.len(), 1);

    let mut second = Harness::start(home.path(), None);
    assert_eq!(second.moment(), drawn, "the first window's workspace is in use, so this is the latest");
    second.open("glider");
    wait_for_autosave(&mut second);
    drop(second);

    first.trigger(Reopen(first.get::<Workspace>().earlier[0].folder.clone()));
    first.settle();
    assert_eq!(first.moment(), drawn);
}

#[test]
fn a_damaged_workspace_is_set_aside_with_a_message() {
    for damaged in [".ron", ".mc.gz"] {
        let home = tempfile::tempdir().unwrap();
        draw_and_die(home.path(), 5);
        let files = fs::read_dir(&workspaces(home.path())[0]).unwrap().map(|entry| entry.unwrap().path());
        let file = files.into_iter().find(|file| file.to_string_lossy().ends_with(damaged)).unwrap();
        let half = fs::read(&file).unwrap()[..30].to_vec();
        fs::write(&file, &half).unwrap();

        let mut app = Harness::start(home.path(), None);
        assert!(app.notices().contains("damaged"), "{}", app.notices());
        app.press("Enter");
        wait_for_autosave(&mut app);
        let aside = workspaces(home.path())
            .into_iter()
            .find(|folder| folder.to_string_lossy().contains("damaged"))
            .unwrap();
        assert_eq!(fs::read(aside.join(file.file_name().unwrap())).unwrap(), half);
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_reported_and_tried_again() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("data"), "a file in the way").unwrap();
    let mut app = Harness::start(home.path(), Some("glider"));
    app.until(|app| app.notices().contains("isn't being kept"));
    fs::remove_file(home.path().join("data")).unwrap();
    wait_for_autosave(&mut app);
    assert_eq!(app.notices(), "Your work is being kept again.");
    drop(app);
    assert_eq!(Harness::start(home.path(), None).pattern().population(), 5);
}

fn install_fixture(home: &Path, edit: impl Fn(String) -> String) {
    for (name, folder) in [
        ("settings.ron", "config"),
        ("workspace.ron", "data/workspaces/a"),
        ("cells.mc", "data/workspaces/a"),
        ("start.mc", "data/workspaces/a"),
    ] {
        fs::create_dir_all(home.join(folder)).unwrap();
        fs::write(
            home.join(folder).join(name),
            edit(fs::read_to_string(Path::new("tests/fixtures/workspace-v1").join(name)).unwrap()),
        )
        .unwrap();
    }
}

#[test]
fn version_1_still_opens_whole() {
    let home = tempfile::tempdir().unwrap();
    install_fixture(home.path(), |text| text);
    let app = Harness::start(home.path(), None);
    let (settings, view) = (app.get::<Settings>(), app.get::<View>());
    assert_eq!(
        (app.pattern().population(), app.moment().generation, app.moment().rule.to_string().as_str()),
        (5, 4, "B36/S23")
    );
    assert_eq!(
        (view.centre_cell(), view.zoom.pixels_per_cell(), app.get::<Playback>().speed),
        (Point::new(3, -2), 20.0, Speed::from(30.0))
    );
    assert_eq!(
        (settings.theme.as_str(), settings.colouring, settings.jump, settings.soup.seed),
        ("light", Colouring::Age, 35_328, 7)
    );
    assert_eq!(
        (settings.recent_files.len(), app.get::<Details>().is_unsaved, app.notices().as_str()),
        (1, true, "")
    );
}

#[test]
fn files_from_a_newer_release_are_left_alone() {
    let home = tempfile::tempdir().unwrap();
    install_fixture(home.path(), |text| text.replace("version: 1", "version: 2"));
    let mut app = Harness::start(home.path(), None);
    assert!(app.notices().contains("newer Vivify"));
    app.press("Enter");
    app.get_mut::<Settings>().trails = true;
    wait_for_autosave(&mut app);
    for file in ["config/settings.ron", "data/workspaces/a/workspace.ron"] {
        assert!(fs::read_to_string(home.path().join(file)).unwrap().contains("version: 2"));
    }
}

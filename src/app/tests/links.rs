//! Making and opening share links.

use super::*;
use crate::app::simulation::Lens;
use crate::engine::lists::List;
use crate::teaching::lens::{Grain, Names};

fn copy_link(app: &mut Harness, is_running: bool) -> String {
    app.act(CopyLink { as_html: false, is_running });
    app.get::<OwnClipboard>().text.clone()
}

#[test]
fn a_link_brings_the_cells_rule_generation_view_and_lens() {
    let mut sender = Harness::with("r-pentomino");
    sender.set_rule("B36/S23");
    sender.act(PlaybackAction::Move(Move::GoTo(3)));
    sender.draw((9, 9));
    let edited = sender.moment();
    sender.act(PlaybackAction::Move(Move::Forward(4)));
    sender.act(LensAction::Toggle);
    sender.look_at((-5, 12), 30.0);
    let link = copy_link(&mut sender, false);

    let mut reader = Harness::with("glider");
    reader.paste(&link);
    reader.frames(2);
    assert_eq!((reader.titles().len(), reader.moment()), (2, sender.moment()), "{}", reader.notices());
    assert_eq!(reader.get::<View>().viewpoint(), sender.get::<View>().viewpoint());
    assert!(reader.get::<Lens>().is_on && !reader.sheet().is_unsaved());
    reader.act(PlaybackAction::Move(Move::Reset));
    assert_eq!(reader.moment(), edited);
}

#[test]
fn a_link_can_run_on_from_its_generation() {
    let mut app = Harness::with("glider");
    app.act(FileAction::Open(Source::link("acorn&generation=5000&run")));
    app.until(|app| app.sheet().playback().is_running() && app.sheet().generation() > 5000);
    assert!(app.sheet().generation() < 5100);
}

#[test]
fn a_link_with_no_view_keeps_a_ship_in_sight() {
    let mut app = Harness::with("block");
    app.act(FileAction::Open(Source::link("glider&generation=4000")));
    app.until(|app| app.sheet().generation() == 4000);
    app.frames(2);
    let middle = app.get::<View>().centre_cell();
    assert!(middle.x.abs_diff(1000) < 30 && middle.y.abs_diff(1000) < 30, "{middle:?}");
}

#[test]
fn escape_stops_a_link_that_would_run_for_ever() {
    let mut app = Harness::with("glider");
    app.trigger(FileAction::Open(Source::link("soup:a1&rule=B2/S&generation=2^60&run")));
    app.until(|app| app.titles().len() == 2 && app.sheet().playback().goal().is_some());
    app.press("Escape");
    app.settle();
    assert!(!app.sheet().playback().is_going());
}

#[test]
fn a_bad_link_says_why_and_changes_nothing() {
    let mut app = Harness::with("glider");
    let link = copy_link(&mut app, false);
    app.paste(&link[..link.len() - 9]);
    assert_eq!(
        (app.titles().len(), app.notices()),
        (1, "The link: its cells have been cut short or changed".into())
    );
}

#[test]
fn a_link_in_the_address_that_is_broken_shows_no_pattern_behind_its_message() {
    let mut app = Harness::with("glider");
    app.act(FileAction::Open(Source::address("v=1&cells=eJw")));
    app.frames(1);
    assert_eq!((app.titles(), app.pattern().population()), (vec!["glider".into(), "Untitled".into()], 0));
    assert!(app.notices().contains("cut short or changed. Ask for the link again"), "{}", app.notices());
}

/// The lists hold stale candidates, in an order that depends on how the pattern came about.
#[test]
fn a_link_and_a_restart_show_the_same_lists_at_the_same_step() {
    let lens_of = |app: &Harness| {
        let lists = app.sheets().lists().unwrap();
        let members = List::ALL.map(|list| lists.members(list).collect::<Vec<_>>());
        (lists.position(), members, lists.unread().to_vec(), app.get::<Settings>().names)
    };
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..12 {
        let store = Memory::default();
        let mut sender = Harness::in_memory(&store, Some(EMPTY), Jobs::default());
        sender.act(FileAction::Open(Source::clipboard("#Life 1.06\n1 1\n0 1\n1 2\n2 0\n1 0\n")));
        sender.get_mut::<Settings>().names = Names::Kruse;
        sender.act(LensAction::Toggle);
        if round % 3 == 0 {
            sender.act(PlaybackAction::Move(Move::CreateLists));
        } else {
            (0..random.usize(1..6)).for_each(|_| sender.act(LensAction::Step(Some(Grain::Generation))));
        }
        if round % 3 == 2 {
            sender.draw((1, 1));
        }
        (0..random.usize(1..30)).for_each(|_| sender.act(LensAction::Step(Some(Grain::Entry))));

        let mut reader = Harness::with("block");
        reader.paste(&copy_link(&mut sender, false));
        reader.settle();
        let expected = lens_of(&sender);
        assert_eq!(lens_of(&reader), expected, "round {round}");
        sender.quit();
        let mut restarted = Harness::in_memory(&store, None, Jobs::default());
        restarted.settle();
        assert_eq!(lens_of(&restarted), expected, "round {round}");
    }
}

#[test]
fn a_phone_sees_the_whole_grid_that_the_sender_saw_under_its_files_name() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("week 3.rle");
    std::fs::write(&file, "x = 3, y = 1, rule = B3/S23:P5,5\n3o!").unwrap();
    let mut sender = Harness::with(EMPTY);
    sender.open_file(&file);
    sender.act(LensAction::Toggle);
    sender.frames(3);

    let mut phone = Harness::with("block");
    phone.resize(390, 664);
    phone.paste(&copy_link(&mut sender, false));
    phone.frames(4);
    let view = phone.get::<View>();
    let grid = view.screen_from_area(phone.moment().rule.topology().area());
    assert!(
        view.canvas.union(grid) == view.canvas && grid.height() >= 140.0,
        "{grid:?} in {:?}",
        view.canvas
    );
    assert_eq!(phone.sheet().title(), "week 3.rle");
}

//! Stepping by phase.

use super::*;
use crate::app::study::explain;

fn said_of(app: &Harness, x: i64, y: i64) -> String {
    explain(app.sheets().lists().unwrap(), &app.moment().rule, Point::new(x, y))
}

#[test]
fn a_cell_is_explained_at_every_phase() {
    let mut app = Harness::with("blinker");
    app.press("L");
    assert_eq!(said_of(&app, 0, 0), "alive, 1 neighbour, on CouldDie: will die");
    assert_eq!(said_of(&app, 1, 0), "alive, 2 neighbours, on no list: survives");
    let above_the_middle = [
        "dead, 3 neighbours, on CouldLive: will be born",
        "alive, 3 neighbours, on Live: just born, and will add 1 to its neighbours' counts",
        "alive, 3 neighbours, on Live: just born, and will add 1 to its neighbours' counts",
        "alive, 3 neighbours, on Live: just born, and has added 1 to its neighbours' counts",
    ];
    for sentence in above_the_middle {
        assert_eq!((said_of(&app, 1, -1).as_str(), app.moment().generation), (sentence, 0));
        app.press("P");
    }
    assert_eq!(
        (said_of(&app, 1, -1).as_str(), app.moment().generation),
        ("alive, 1 neighbour, on CouldDie: will die", 1)
    );
    assert_eq!(
        said_of(&app, 1, 0),
        "alive, 2 neighbours, on CouldDie: its count has moved on since, so it will survive"
    );
}

#[test]
fn editing_saving_and_running_from_the_middle_of_a_generation_are_right() {
    let folder = tempfile::tempdir().unwrap();
    for phases in 1..4 {
        let mut app = Harness::with("r-pentomino");
        let start = app.moment();
        let go_part_way = |app: &mut Harness| {
            app.open("r-pentomino");
            (0..phases).for_each(|_| app.press("P"));
            assert!(app.sheet().grid().is_mid_generation());
        };
        app.press("L");
        go_part_way(&mut app);
        app.trigger(Action::UseFile(FileUse::SaveAs, folder.path().join("a.rle")));
        app.settle();
        assert_eq!(Document::open(folder.path().join("a.rle")).unwrap().document.moment(), start);
        app.press("Enter");
        app.frames(30);
        assert!(app.moment().generation > 5 && app.moment() == later(&start, app.moment().generation));

        go_part_way(&mut app);
        app.click((3, 1));
        let next = later(&start, 1);
        let edited = Moment { pattern: next.pattern.union(&cells(&[(3, 1)])), ..next };
        app.press("Space");
        assert_eq!(app.moment(), later(&edited, 1));
    }
}

//! The soup search.

use super::*;
use crate::app::study::{NextSearch, Study};

#[test]
fn a_search_can_be_stopped_and_resumed_and_its_rarest_find_opened() {
    let mut app = Harness::with("glider");
    let tally = |app: &Harness| app.sheets().searches().shown().unwrap().tally.clone();
    app.get_mut::<NextSearch>().soups = u64::MAX;
    app.trigger(SearchAction::Start);
    app.until(|app| tally(app).soups() > 0);
    app.press("Escape");
    assert!(app.sheets().searches().is_running());
    app.act(SearchAction::Stop);
    let stopped = tally(&app).soups();
    app.trigger(SearchAction::Resume);
    app.until(|app| tally(app).soups() > stopped);

    let mut search = app.get_mut::<NextSearch>();
    (search.soups, search.seed) = (40, "demo".into());
    app.act(SearchAction::Start);
    let (tally, finds) = (tally(&app), tally(&app).finds().into_iter().cloned().collect::<Vec<_>>());
    let rarest = finds.last().unwrap();
    assert_eq!((tally.soups(), rarest.count), (40, 1));
    app.act(AnalysisAction::OpenSoup(rarest.soup.clone(), Some(rarest.apgcode.clone())));
    assert_eq!(app.titles(), ["glider", &rarest.soup]);
    let [place] = *app.get::<Study>().marked_places(app.sheet()) else { panic!("one is marked") };
    let object = Moment { pattern: app.pattern().inside(place), ..app.moment() };
    let identity = crate::analysis::identify(&object, &default()).unwrap();
    assert!(
        matches!(identity, crate::analysis::Identity::Periodic { apgcode: Some(code), .. } if code == rarest.apgcode)
    );
}

#[test]
fn a_rule_file_is_refused() {
    let mut app = Harness::with("x = 1, y = 1, rule = WireWorld\nA!");
    app.act(SearchAction::Start);
    assert!(app.notices().contains("two states"), "{}", app.notices());
}

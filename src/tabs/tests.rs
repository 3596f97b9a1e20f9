//! The parts of the tabs that can be tried alone. The whole is tried through the window, in `app/tests`.

use super::*;
use crate::formats::Loaded;
use crate::pattern::Point;
use crate::sheet::Gesture;
use crate::storage::memory::Memory;

/// Every job is done as it starts.
fn tabs_in(store: &Memory) -> Tabs {
    Tabs::new(Arc::new(store.clone()), Jobs::run_by(|work, _| work()))
}

fn open_and_draw(tabs: &mut Tabs, name: &str, strokes: i64) {
    let document = Document { name: Some(name.into()), ..Document::built_in("block").unwrap() };
    tabs.adopt(Opening::from_library(&Loaded::whole(document)));
    for x in 0..strokes {
        tabs.ask(Request::Paint { cells: vec![Point::new(x, 9)], alive: true, gesture: Gesture::fresh() });
    }
}

fn undo_everything(tabs: &mut Tabs) -> usize {
    std::iter::from_fn(|| tabs.sheet().undo_labels()[0].map(|_| tabs.ask(Request::Undo))).count()
}

#[test]
fn tabs_share_one_budget_and_the_largest_gives_way() {
    let mut tabs = tabs_in(&Memory::default());
    open_and_draw(&mut tabs, "small", 20);
    open_and_draw(&mut tabs, "large", 200);
    let budget = tabs.past_bytes() / 2;
    tabs.shrink_to(budget);
    assert!(tabs.past_bytes() <= budget && tabs.open[0].sheet.grid().lists().is_none());
    assert_eq!(tabs.sheet().moment().pattern.population(), 204);
    assert!((2..120).contains(&undo_everything(&mut tabs)));
    tabs.show(0);
    assert_eq!(undo_everything(&mut tabs), 20);
    assert!(tabs.memory_for_engine() < crate::engine::default_max_memory());
}

#[test]
fn closed_tabs_with_work_are_all_kept_and_of_the_others_only_the_latest() {
    let store = Memory::default();
    let mut tabs = tabs_in(&store);
    for number in 0..60 {
        open_and_draw(&mut tabs, &number.to_string(), number % 2);
        tabs.close(tabs.position());
        (0..3).for_each(|_| tabs.poll(Duration::ZERO));
    }
    let count = |tabs: &Tabs, has_work| {
        tabs.earlier_work().iter().filter(|listing| listing.has_work() == has_work).count()
    };
    assert_eq!((tabs.closed.len(), count(&tabs, true)), (10, 30));
    drop(tabs);
    let mut tabs = tabs_in(&store);
    tabs.restore();
    assert_eq!((count(&tabs, true), count(&tabs, false)), (30, 10));
    tabs.reopen_latest();
    assert_eq!((tabs.sheet().title().as_str(), tabs.sheet().moment().pattern.population()), ("59", 5));
}

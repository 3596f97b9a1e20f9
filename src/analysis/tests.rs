use super::*;
use crate::engine::{Options, Universe};
use crate::formats::Document;
use crate::pattern::{Pattern, Rect, Soup};

fn moment(text: &str) -> Moment {
    Document::built_in(text).unwrap_or_else(|| Document::read(text.as_bytes()).unwrap().document).moment()
}

fn counted(start: &Moment) -> (Option<u128>, String) {
    let census = census(start, &Progress::default()).unwrap();
    let rows = census
        .species
        .iter()
        .map(|species| format!("{} {}", species.places.len(), species.name.unwrap_or(&species.apgcode)));
    (census.settled.then_some(census.moment.generation), rows.collect::<Vec<_>>().join(", "))
}

#[test]
fn famous_methuselahs_leave_what_they_are_known_to() {
    assert_eq!(
        counted(&moment("r-pentomino")),
        (Some(1103), "8 block, 6 glider, 4 beehive, 4 blinker, 1 boat, 1 loaf, 1 ship".into())
    );
    let acorn =
        "41 blinker, 34 block, 30 beehive, 13 glider, 8 boat, 5 loaf, 3 ship, 2 barge, 2 pond, 1 mango";
    assert_eq!(counted(&moment("acorn")), (Some(5206), acorn.into()));
    assert_eq!(counted(&moment("diehard")), (Some(130), String::new()));
}

#[test]
fn neighbours_are_one_object_only_if_they_interact() {
    let cases = [
        ("3o$bo!", 9, "4 blinker"),
        ("2ob2o$2ob2o!", 0, "2 block"),
        ("aircraft-carrier", 0, "1 aircraft carrier"),
        ("pulsar", 0, "1 pulsar"),
        ("beacon", 0, "1 beacon"),
        ("lwss", 0, "1 lightweight spaceship"),
        ("hwss", 0, "1 heavyweight spaceship"),
        ("pentadecathlon", 0, "1 pentadecathlon"),
        ("queen-bee-shuttle", 0, "1 queen bee shuttle"),
        ("gabriels-p138", 0, "1 Gabriel's p138"),
        ("x = 3, y = 3, rule = Life:T20,20\nbo$2bo$3o!", 0, "1 glider"),
        ("#CXRLE Pos=-5,0\nx = 10, y = 2, rule = Life:T10,10\no8bo$o8bo!", 0, "1 block"),
    ];
    for (text, generation, objects) in cases {
        assert_eq!(counted(&moment(text)), (Some(generation), objects.into()), "{text}");
    }
}

#[test]
fn a_glider_that_has_yet_to_hit_something_has_not_settled() {
    let (glider, block) = (moment("glider"), moment("block").pattern);
    let with_block_at = |x, y| Moment {
        pattern: glider.pattern.union(&block.moved(Point::new(x, y)).unwrap()),
        ..glider.clone()
    };
    assert!(counted(&with_block_at(500, 500)).0.is_some_and(|generation| generation > 1900));
    assert_eq!(counted(&with_block_at(500, 520)), (Some(0), "1 block, 1 glider".into()));
    assert_eq!(counted(&with_block_at(-500, -500)), (Some(0), "1 block, 1 glider".into()));
}

#[test]
fn a_soups_census_accounts_for_its_whole_future() {
    for seed in 0..40 {
        let start = Moment {
            pattern: Soup { seed, ..Soup::default() }.fill(Rect::sized(Point::default(), 16, 16)),
            ..Moment::default()
        };
        let census = census(&start, &Progress::default()).unwrap();
        let population_later = |pattern: Pattern| {
            let mut universe = Universe::new(pattern, start.rule, 0, Options::default());
            universe.advance(120_000).unwrap();
            universe.pattern().population()
        };
        // Phases differ in population, so compare the whole with its own earlier self, a common period apart.
        assert!(census.settled, "seed {seed}");
        assert_eq!(
            population_later(census.moment.pattern.clone()),
            census.moment.pattern.population(),
            "seed {seed}"
        );
        let places: Vec<_> = census.species.iter().flat_map(|species| &species.places).collect();
        assert!(
            census.moment.pattern.cells().all(|cell| places.iter().any(|place| place.contains(cell))),
            "seed {seed}"
        );
    }
}

#[test]
fn objects_get_their_canonical_apgcodes() {
    let cases = [
        ("block", "xs4_33", "A still life."),
        ("eater-1", "xs7_178c", "A still life."),
        ("blinker", "xp2_7", "An oscillator of period 2."),
        ("pulsar", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "An oscillator of period 3."),
        ("pentadecathlon", "xp15_4r4z4r4", "An oscillator of period 15."),
        ("glider", "xq4_153", "A spaceship of period 4: c/4 diagonal, heading south-east."),
        ("lwss", "xq4_6frc", "A spaceship of period 4: c/2 orthogonal, heading west."),
        ("2o$o!", "xs4_33", "After 1 generation it becomes a still life."),
        ("10o!", "xp15_4r4z4r4", "After 2 generations it becomes an oscillator of period 15."),
        ("2o45b2o$2o45b2o!", "xs8_33yzy233", "A still life."),
    ];
    for (text, code, sentence) in cases {
        let identity = identify(&moment(text), &Progress::default()).unwrap();
        let Identity::Periodic { apgcode: Some(found), .. } = &identity else {
            panic!("{text} is {identity:?}")
        };
        assert_eq!((identity.describe().as_str(), found.as_str()), (sentence, code));
        assert!(
            matches!(identify(&moment(code), &Progress::default()), Ok(Identity::Periodic { apgcode: Some(again), .. }) if again == *found)
        );
    }
}

#[test]
fn speeds_are_in_lowest_terms() {
    let speed = |period, x, y| Motion { period, shift: Point::new(x, y) }.speed();
    assert_eq!(
        [speed(7, 0, -2), speed(96, 8, -8), speed(6, -1, -2), speed(1, 1, 0)],
        ["2c/7 orthogonal", "c/12 diagonal", "(2,1)c/6 oblique", "c orthogonal"]
    );
}

#[test]
fn patience_runs_out_and_work_can_be_cancelled() {
    let brief = Patience { generations: 500, work: u64::MAX };
    assert_eq!(
        identify_within(&moment("gosper-glider-gun"), brief, &Progress::default()),
        Ok(Identity::Unsettled { watched: 500 })
    );
    let cancelled = Progress::default();
    cancelled.cancel();
    assert_eq!(census(&moment("acorn"), &cancelled), Err(Stop::Cancelled.into()));
    assert_eq!(identify(&moment("acorn"), &cancelled), Err(Stop::Cancelled.into()));
}

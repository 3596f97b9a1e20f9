use std::collections::BTreeMap;
use std::time::Duration;

use super::*;
use crate::analysis::{Fate, QuickCensus, census};
use crate::formats::Document;
use crate::formats::soup::SoupSymmetry;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point};
use crate::model::rule::Rule;
use crate::support::progress::Progress;

const NEVER: Duration = Duration::from_secs(3600);

fn stretch(seed: &str, first: u64, count: u64) -> Stretch {
    Stretch { seed: seed.into(), first, count }
}

fn ready(wanted: Stretch, earlier: Option<Tally>) -> Result<Search, SearchError> {
    Search::new(Rule::default(), SoupSymmetry::default(), wanted, earlier)
}

fn searched(wanted: Stretch) -> Tally {
    ready(wanted, None).unwrap().run(1, NEVER, &Progress::default(), |_| {})
}

fn open(text: &str) -> Document {
    Document::read(text.as_bytes()).unwrap().document
}

#[test]
fn a_soup_is_the_hash_of_its_text() {
    // The SHA-256 of "abc" is the standard's first example, and begins BA78 16BF and ends 15AD.
    let soup = open("soup:abc").pattern;
    let row = |y| (0..16).fold(0, |row, x| row << 1 | u16::from(soup.is_alive(Point::new(x, y))));
    assert_eq!([0, 1, 15].map(row), [0xba78, 0x16bf, 0x15ad]);
    assert_eq!(open(" \"soup:abc\",\r\n").pattern, soup);
    assert_eq!(open("soup:abc@1x256").pattern.bounds().unwrap().height(), 1);
    assert_eq!(open("soup:abc@d8_1@HighLife").rule.to_string(), "B36/S23");
    for (text, cause) in
        [("soup:", "nothing follows"), ("soup:a@C5_1", "no symmetry"), ("soup:a@C1@Life@x", "“@x”")]
    {
        assert!(Document::read(text.as_bytes()).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn each_symmetry_has_the_order_and_the_centre_that_it_names() {
    for symmetry in SoupSymmetry::ALL
        .into_iter()
        .filter(|it| it.name.starts_with(['C', 'D']) && !it.description.starts_with("hexagons"))
    {
        let soup = open(&symmetry.soup_name("demo1", &Rule::default())).pattern;
        let area = soup.bounds().unwrap();
        let order = crate::model::pattern::Turn::all()
            .filter(|&turn| soup.turned(turn, area).unwrap() == soup)
            .count();
        assert_eq!(order.to_string(), symmetry.name[1..2], "{symmetry}");
        if let (Some(centre @ ('1' | '2' | '4')), 2..) = (symmetry.name.chars().last(), order) {
            let is_even = |side: u64| side > 16 && side.is_multiple_of(2);
            let cells = [area.width(), area.height()].map(|side| 1 + u32::from(is_even(side)));
            assert_eq!(Some(cells[0] * cells[1]), centre.to_digit(10), "{symmetry}");
        }
    }
}

#[test]
fn a_tally_is_the_sum_of_its_soups_censuses() {
    for (rule, symmetry, count) in [
        ("B3/S23", "C1", 120),
        ("B3/S23", "D8_1", 25),
        ("B3/S23", "C2_4", 25),
        ("B3/S23", "1x256", 10),
        ("B36/S23", "C1", 40),
        ("B3/S2-i34q", "D2_x", 40),
        ("B3678/S34678", "C1", 40),
        ("B2/S34H", "C1", 40),
        ("B3/S23:T24,24", "C1", 10),
        ("R2,C0,M1,S7..11,B7..8,NM:P40,40", "C1", 2),
    ] {
        let (rule, symmetry): (Rule, SoupSymmetry) = (rule.parse().unwrap(), symmetry.parse().unwrap());
        let search = Search::new(rule, symmetry, stretch("sum", 0, count), None).unwrap();
        let tally = search.run(2, NEVER, &Progress::default(), |_| {});

        let (mut finds, mut lifespans) = (BTreeMap::new(), Vec::new());
        for soup in (0..count).map(|number| symmetry.soup_name(&format!("sum{number}"), &rule)) {
            let census = census(&open(&soup).moment(), &Progress::default()).unwrap();
            for species in census.species {
                finds.entry(species.apgcode).or_insert((0, soup.clone())).0 += species.places.len() as u64;
            }
            lifespans
                .extend((census.fate == Fate::Settles).then_some((census.moment.generation as u64, soup)));
        }
        let found = tally.finds().into_iter().map(|it| (it.apgcode.clone(), (it.count, it.soup.clone())));
        assert_eq!(found.collect::<BTreeMap<_, _>>(), finds, "{rule} {symmetry}");
        assert_eq!(tally.unsettled, count - lifespans.len() as u64);
        lifespans.sort_by_key(|it| std::cmp::Reverse(it.0));
        lifespans.truncate(10);
        assert_eq!(tally.longest.into_iter().map(|it| (it.lifespan, it.soup)).collect::<Vec<_>>(), lifespans);
    }
}

#[test]
fn the_quick_census_takes_nearly_every_soup_in_life() {
    let mut quick = QuickCensus::new(Rule::default()).unwrap();
    let declines = |number: &u32| quick.of(&SoupSymmetry::default().cells(&format!("most{number}"))).is_err();
    assert!((0..2000).filter(declines).count() <= 2);
}

#[test]
fn soups_are_given_up_on_only_in_rules_where_they_explode() {
    let progress = Progress::default();
    for rule in ["B3/S23", "B36/S23", "B3678/S34678", "B3/S2-i34q", "B2/S:T64,64", "23/3/8"] {
        assert!(!explosion::is_explosive(rule.parse().unwrap(), &progress), "{rule}");
    }
    for rule in ["B2/S", "B34/S34", "B3/S012345678", "/2/3"] {
        let rule = rule.parse().unwrap();
        assert!(explosion::is_explosive(rule, &progress), "{rule}");
        let search = Search::new(rule, SoupSymmetry::default(), stretch("grow", 0, 8), None).unwrap();
        let tally = search.run(2, NEVER, &progress, |_| {});
        assert!(tally.soups() == 8 && tally.unsettled > 0, "{rule}");
    }
}

#[test]
fn a_ship_that_was_taken_off_can_still_be_caught() {
    let ship = |text: &str, at| open(text).pattern.moved(at).unwrap();
    let (mut quick, mut caught) = (QuickCensus::new(Rule::default()).unwrap(), 0);
    // A glider sets out alone. A spaceship, which is hidden for a while among blocks, comes up behind and crosses its path.
    for (lane, behind) in (30..70).step_by(3).flat_map(|lane| [(lane, 60), (lane, 75)]) {
        let blocks = (0..3).map(|at| ship("2o$2o!", Point::new(20 * at - behind, lane + 12)));
        let ships =
            [ship("bo$2bo$3o!", Point::default()), ship("o2bo$4bo$o3bo$b4o!", Point::new(-behind, lane))];
        let pattern = blocks.chain(ships).fold(Pattern::default(), |all, part| all.union(&part));
        let expected =
            census(&Moment { pattern: pattern.clone(), ..Moment::default() }, &Progress::default());
        let species = expected.unwrap().species;
        let mut expected: Vec<_> = species.iter().flat_map(|it| vec![&it.apgcode; it.places.len()]).collect();
        let kinds = quick.of(&pattern.cells().collect::<Vec<_>>()).unwrap().objects.to_vec();
        let mut found: Vec<_> = kinds.iter().map(|&kind| &quick.kinds()[kind].apgcode).collect();
        [&mut expected, &mut found].into_iter().for_each(|codes| codes.sort());
        assert_eq!(found, expected, "lane {lane}, {behind} behind");
        caught += usize::from(found != ["xq4_153", "xq4_6frc", "xs4_33", "xs4_33", "xs4_33"]);
    }
    assert!(caught > 0);
}

#[test]
fn threads_stops_and_ranges_change_nothing() {
    let whole = searched(stretch("same", 95, 600));
    let hurried = ready(stretch("same", 95, 600), None).unwrap();
    assert_eq!(hurried.run(7, Duration::from_millis(20), &Progress::default(), |_| {}), whole);

    let parts =
        [(400, 295), (95, 5), (100, 300)].map(|(first, count)| searched(stretch("same", first, count)));
    assert_eq!(Tally::from_json(&parts.map(|part| part.to_json()).join("\n")), Ok(whole.clone()));

    let progress = Progress::default();
    let stop_early = |tally: &Tally| {
        if tally.soups() >= 3 {
            progress.cancel()
        }
    };
    let stopped =
        ready(stretch("same", 95, 600), None).unwrap().run(3, Duration::ZERO, &progress, stop_early);
    assert!((3..600).contains(&stopped.soups()));
    let stopped = Tally::from_json(&stopped.to_json()).unwrap();
    let resumed = ready(stopped.unfinished.clone().unwrap(), Some(stopped)).unwrap();
    assert_eq!(resumed.run(2, NEVER, &Progress::default(), |_| {}), whole);
}

#[test]
fn tallies_that_do_not_add_up_are_refused() {
    let sum = |a: &Tally, b: Tally| Tally::sum([Ok::<_, SearchError>(a.clone()), Ok(b)].into_iter());
    let tally = searched(stretch("a", 8, 5));
    assert_eq!(sum(&tally, searched(stretch("a", 12, 2))), Err(SearchError::Overlap("a12".into())));
    assert_eq!(sum(&tally, searched(stretch("a1", 1, 1))), Err(SearchError::Overlap("a11".into())));
    assert_eq!(
        ready(stretch("a1", 0, 9), Some(tally.clone())).err(),
        Some(SearchError::Overlap("a10".into()))
    );
    assert_eq!(sum(&tally, searched(stretch("a1", 3, 9))).unwrap().soups(), 14);
    let other = |rule: &str, symmetry: &str| Tally::new(&rule.parse().unwrap(), symmetry.parse().unwrap());
    assert!(matches!(sum(&tally, other("B36/S23", "C1")), Err(SearchError::MixedRules(..))));
    assert!(matches!(sum(&tally, other("B3/S23", "C4_1")), Err(SearchError::MixedSymmetries(..))));

    let json = tally.to_json();
    assert_eq!(
        Tally::from_json(&json.replace("\"version\":1", "\"version\":3")),
        Err(SearchError::TooNew(3))
    );
    for broken in ["", "[]", &json[..json.len() - 9], &json.replace("\"soups\":5", "\"soups\":6")] {
        assert!(matches!(Tally::from_json(broken), Err(SearchError::Unreadable(_))), "{broken}");
    }
}

#[test]
fn a_tally_of_version_1_opens_whole() {
    let text = include_str!("../../../tests/fixtures/tally-v1.json");
    let tally = Tally::from_json(text).unwrap();
    assert_eq!(tally, searched(stretch("demo", 0, 3)));
    assert_eq!(tally.to_json(), text.trim());
}

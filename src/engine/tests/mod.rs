//! Every engine is held to a plain stepper that counts each cell's neighbours.

use std::collections::BTreeSet;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lists::{List, Lists, Phase};
use super::run::Threads;
use super::*;
use crate::formats::Document;
use crate::model::Moment;
use crate::model::pattern::{Point, REACH, Rect, Soup};
use crate::model::rule::{AROUND, Background, Law, RangeRule, fade};
use crate::support::progress::Progress;

mod hashlife;
mod ranges;
mod soup_grid;
mod states;

pub(crate) fn step_plainly(moment: &Moment) -> Moment {
    let (law, topology) = (moment.rule.law(), moment.rule.topology());
    let cells: FxHashMap<Point, u8> = moment.pattern.states().collect();
    let state = |cell: Option<Point>| cell.and_then(|cell| cells.get(&cell)).copied().unwrap_or(0);
    let ways: Vec<Point> = match law {
        Law::Range(rule) => rule.neighbours().map(|(x, y, _)| Point::new(x.into(), y.into())).collect(),
        _ => AROUND.into(),
    };
    let near: FxHashSet<Point> = match law {
        Law::Range(rule) if rule.background() == Background::Uninverted => topology.area().points().collect(),
        _ => cells
            .keys()
            .flat_map(|&cell| ways.iter().filter_map(move |&way| topology.fold(cell - way)).chain([cell]))
            .collect(),
    };
    let transition = law.transition(moment.generation);
    let next = |cell: Point| {
        let (own, mut around) = (state(Some(cell)), ways.iter().map(|&way| state(topology.fold(cell + way))));
        match (law, transition.as_ref()) {
            (Law::Range(rule), _) => next_by_counting(rule, moment.generation, own, around),
            (_, transition) => {
                transition.unwrap().next(own, &std::array::from_fn(|_| around.next().unwrap()))
            }
        }
    };
    let pattern =
        Pattern::from_states(near.into_iter().map(|cell| (cell, next(cell))).filter(|cell| cell.1 != 0));
    Moment { pattern, rule: moment.rule, generation: moment.generation + 1 }
}

/// A stored cell's next stored state, from the stored states of the rule's neighbours in their order.
fn next_by_counting(rule: &RangeRule, generation: u128, own: u8, around: impl Iterator<Item = u8>) -> u8 {
    let inversion = |generation: u128| match rule.background() {
        Background::Dead | Background::Uninverted => 0,
        Background::Inverted => 1,
        Background::Alternating => (generation % 2) as u8,
    };
    let real = |stored: u8| stored ^ inversion(generation);
    let terms =
        rule.neighbours().zip(around).map(|((_, _, weight), state)| weight * rule.state_weight(real(state)));
    fade(real(own), rule.lives(real(own) == 1, terms.sum()), rule.states()) ^ inversion(generation + 1)
}

pub(crate) fn random_rule(random: &mut Rng) -> Rule {
    let mut counts = |most: u8| {
        (0..=most).filter(|_| random.u8(..3) == 0).map(|count| count.to_string()).collect::<String>()
    };
    let laws = [
        "B3/S23".into(),
        "B36/S23".into(),
        "B3/S2-i34q".into(),
        "B2-a/S12".into(),
        "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8".into(),
        "W110".into(),
        format!("B{}/S{}", counts(8), counts(8)),
        format!("B3{}/S{}", counts(8), counts(8)),
        format!("B{}/S{}H", counts(6), counts(6)),
        format!("B{}/S{}V", counts(4), counts(4)),
        format!("MAP{}", (0..86).map(|_| random.alphanumeric()).collect::<String>()),
    ];
    let (width, height, shift) = (random.u32(1..70), random.u32(1..70), random.i32(-9..9));
    let grids = [
        format!(":P{width},{height}"),
        format!(":P{width},0"),
        format!(":T{width},{height}"),
        format!(":T{width}{shift:+},{height}"),
        format!(":T{width},{height}{shift:+}"),
        format!(":T0,{height}"),
        format!(":T{width},0"),
        format!(":K{width}*{shift:+},{height}"),
        format!(":K{width},{height}*{shift:+}"),
        format!(":C{width},{height}"),
        format!(":S{width}"),
    ];
    let grid = grids.get(random.usize(..2 * grids.len())).map_or("", String::as_str);
    format!("{}{grid}", laws[random.usize(..laws.len())]).parse().unwrap()
}

fn soup(seed: u64, side: u64, rule: &str) -> Moment {
    let half = (side / 2) as i64;
    Moment::new(
        Soup { seed, ..Soup::default() }.fill(Rect::sized(Point::new(-half, -half), side, side)),
        rule.parse().unwrap(),
        0,
    )
}

fn on(engine: Engine, moment: &Moment) -> Universe {
    Universe::at(moment.clone(), Options { engine, ..Options::default() })
}

fn built_in(name: &str) -> Moment {
    Document::built_in(name).unwrap().moment()
}

fn after(engine: Engine, moment: &Moment, generations: u128) -> Moment {
    let mut universe = on(engine, moment);
    universe.advance(generations).unwrap();
    universe.moment()
}

#[test]
fn all_engines_match_the_plain_stepper_through_edits_and_handovers() {
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let rule = random_rule(random);
        let area = Rect::sized(
            Point::new(random.i64(-40..0), random.i64(-40..0)),
            random.u64(1..70),
            random.u64(1..70),
        );
        let mut expected = Moment::new(
            Soup { seed, density: random.u8(5..60), ..Soup::default() }.fill(area),
            rule,
            random.u128(..2),
        );
        let mut universes = Engine::ALL.map(|engine| on(engine, &expected));
        // On some seeds, the instructions that every processor has.
        if seed % 4 == 0 {
            universes
                .iter_mut()
                .for_each(|universe| universe.engines.simd = fearless_simd::Level::baseline());
        }
        for _ in 0..4 {
            let generations = [1, 2, 3, 4, 7, 12][random.usize(..6)];
            (0..generations).for_each(|_| expected = step_plainly(&expected));
            universes[0].set_engine(Engine::ALL[random.usize(..Engine::ALL.len())]);
            for universe in &mut universes {
                universe.advance(generations).unwrap();
                assert_eq!(universe.moment(), expected, "seed {seed}, {rule} on {}", universe.engine());
            }
            for _ in 0..[0, 0, 1, 12][random.usize(..4)] {
                let (cell, alive) =
                    (area.corner() + Point::new(random.i64(-2..8), random.i64(-2..8)), random.bool());
                let dot = Pattern::from_iter([cell]);
                let pattern =
                    if alive { expected.pattern.union(&dot) } else { expected.pattern.without(&dot) };
                expected = Moment::new(pattern, rule, expected.generation);
                universes.iter_mut().for_each(|universe| universe.set_cell(cell, alive));
            }
        }
    }
}

#[test]
fn tiles_sleep_and_wake_correctly_over_long_runs() {
    let grids = ["", ":T100,90", ":T97+13,96", ":K96*+1,70", ":C80,72", ":S85", ":P100,49", ":T0,50"];
    for (seed, grid) in (0..).zip(grids) {
        for law in ["B3/S23", "B3/S2-i34q", "B0124-k/S1c25", "B0123478/S01234678"]
            .into_iter()
            .filter(|law| !law.contains("-k") || grid.len() > 6)
        {
            let start = soup(seed, 70, &format!("{law}{grid}"));
            let (mut lists, mut tiles) = (on(Engine::Lists, &start), on(Engine::Tiles, &start));
            for generations in [400, 3, 201, 1, 1, 1, 600] {
                [&mut lists, &mut tiles]
                    .into_iter()
                    .for_each(|universe| universe.advance(generations).unwrap());
                assert_eq!(tiles.moment(), lists.moment(), "{law}{grid}");
            }
        }
    }
}

#[test]
fn famous_patterns_come_out_right_on_every_engine() {
    for engine in Engine::ALL {
        for (name, generations, population) in
            [("r-pentomino", 1103, 116), ("acorn", 5206, 633), ("diehard", 129, 2), ("diehard", 130, 0)]
        {
            assert_eq!(
                after(engine, &built_in(name), generations).pattern.population(),
                population,
                "{name} on {engine}"
            );
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let start = soup(1, 800, "B3/S23:T840,840");
    let results = [1, 2, 5].map(|threads| {
        let mut universe = on(Engine::Tiles, &start);
        universe.threads = Threads::exactly(threads);
        universe.advance(202).unwrap();
        assert_eq!(universe.threads.have_started(), threads > 1);
        universe.moment()
    });
    assert!(results.iter().all(|result| *result == results[0]));
    assert_eq!(results[0], after(Engine::Lists, &start, 202));
}

#[test]
fn running_out_of_memory_keeps_the_last_whole_generation() {
    let start = soup(1, 30, "B2/S");
    for engine in Engine::ALL {
        let mut universe = Universe::at(
            start.clone(),
            Options { engine, max_memory: Some(300 << 10), ..Options::default() },
        );
        assert_eq!(universe.advance(1_000_000), Err(Stop::OutOfMemory), "{engine}");
        assert!(universe.generation() > 20, "{engine}");
        assert_eq!(universe.moment(), after(Engine::Tiles, &start, universe.generation()), "{engine}");
    }
}

#[test]
fn every_engine_stops_at_the_same_generation_at_the_edge() {
    let glider = built_in("glider");
    let start = Moment { pattern: glider.pattern.moved(Point::new(0, REACH - 102)).unwrap(), ..glider };
    for engine in Engine::ALL {
        let mut universe = on(engine, &start);
        assert_eq!(universe.advance(1000), Err(Stop::OutOfReach), "{engine}");
        assert_eq!(
            (universe.generation(), universe.pattern().bounds().unwrap().bottom),
            (400, REACH),
            "{engine}"
        );
    }
    let mut universe = on(Engine::Auto, &built_in("glider"));
    assert_eq!(
        (universe.advance(1 << 100), universe.generation()),
        (Err(Stop::OutOfReach), 4 * (REACH as u128 - 2))
    );
}

#[test]
fn a_cancelled_run_keeps_the_pattern() {
    let start = soup(2, 100, "B34/S34");
    for engine in Engine::ALL {
        let (mut universe, progress) = (on(engine, &start), Progress::default());
        progress.cancel();
        assert_eq!(universe.advance_with(1 << 60, &progress), Err(Stop::Cancelled));
        assert_eq!(universe.moment(), after(Engine::Tiles, &start, universe.generation()), "{engine}");
    }
}

#[test]
fn auto_takes_a_soup_to_a_billion_generations_on_hashlife() {
    let start = soup(3, 128, "B3/S23");
    let mut universe = on(Engine::Auto, &start);
    universe.advance(4).unwrap();
    assert_eq!(universe.engine(), Engine::Tiles);
    universe.advance(1_000_000_000 - 4).unwrap();
    assert_eq!(universe.engine(), Engine::HashLife);
    assert_eq!(universe.moment(), after(Engine::HashLife, &start, 1_000_000_000));
}

#[test]
fn what_has_settled_skips_ahead() {
    assert_eq!(after(Engine::Lists, &built_in("block"), u128::MAX).pattern, built_in("block").pattern);
    let blinker = built_in("blinker");
    for engine in [Engine::Tiles, Engine::HashLife] {
        assert_eq!(after(engine, &blinker, (1 << 100) + 1).pattern, step_plainly(&blinker).pattern);
    }
}

#[test]
fn a_glider_flies_in_constant_memory() {
    for engine in [Engine::Lists, Engine::Tiles] {
        let mut universe = Universe::at(
            built_in("glider"),
            Options { engine, max_memory: Some(200 << 10), ..Options::default() },
        );
        universe.advance(200_000).unwrap();
        assert_eq!(universe.pattern(), built_in("glider").pattern.moved(Point::new(50_000, 50_000)).unwrap());
    }
}

#[test]
fn a_blinker_goes_through_the_four_phases() {
    let members = |lists: &Lists| {
        List::ALL.map(|list| lists.members(list).map(|cell| (cell.x, cell.y)).collect::<BTreeSet<_>>())
    };
    let (ends, tips, none) =
        (BTreeSet::from([(0, 0), (2, 0)]), BTreeSet::from([(1, -1), (1, 1)]), BTreeSet::new());
    let start = built_in("blinker");
    let mut lists = Lists::new(&start);
    assert_eq!(members(&lists), [tips.clone(), ends.clone(), none.clone(), none.clone()]);
    lists.live();
    assert_eq!(members(&lists), [none.clone(), ends.clone(), tips.clone(), none.clone()]);
    lists.die();
    assert_eq!(members(&lists), [none.clone(), none.clone(), tips.clone(), ends.clone()]);
    assert_eq!(lists.cell(Point::new(1, 0)).neighbours().count_ones(), 2, "counts wait for AddNbrs");
    assert_eq!(lists.moment(), start, "a snapshot is of the last whole generation");
    lists.add_nbrs();
    assert_eq!(
        (lists.cell(Point::new(1, 0)).neighbours().count_ones(), lists.next_phase()),
        (4, Phase::SubNbrs)
    );
    lists.sub_nbrs();
    let [could_live, could_die, live, die] = members(&lists);
    assert!(
        could_live.is_superset(&ends) && could_die.is_superset(&tips) && live.is_empty() && die.is_empty()
    );
    assert_eq!(lists.moment(), step_plainly(&start));
}

#[test]
fn a_universe_can_be_read_from_several_threads() {
    let universe = Universe::at(Moment { generation: 7, ..Moment::default() }, Options::default());
    let seen = std::thread::scope(|scope| scope.spawn(|| universe.generation()).join());
    assert_eq!(seen.ok(), Some(7));
}

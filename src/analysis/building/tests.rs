use fastrand::Rng;

use super::*;
use crate::engine::tests::step_plainly;
use crate::formats::Document;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Turn};
use crate::support::progress::Progress;

fn built_in(name: &str) -> Pattern {
    Document::built_in(name).unwrap().pattern
}

fn life(pattern: Pattern) -> Moment {
    Moment { pattern, ..Moment::default() }
}

fn after(pattern: &Pattern, generations: u64) -> Pattern {
    (0..generations).fold(life(pattern.clone()), |moment, _| step_plainly(&moment)).pattern
}

/// In a random orientation and phase, with its corner at (`x`, `y`).
fn somehow(name: &str, (x, y): (i64, i64), random: &mut Rng) -> Pattern {
    let pattern = after(&built_in(name), random.u64(..30));
    let turn = Turn::all().nth(random.usize(..8)).unwrap();
    pattern.turned(turn, pattern.bounds().unwrap()).unwrap().at_origin().shifted(Point::new(x, y))
}

#[test]
fn what_is_rewound_runs_forward_to_what_it_was() {
    let names = ["glider", "lwss", "pulsar", "pentadecathlon", "queen-bee-shuttle", "block", "copperhead"];
    let mut random = Rng::with_seed(1);
    for _ in 0..6 {
        let objects = names.iter().zip(0..).map(|(name, at)| somehow(name, (120 * at, 7 * at), &mut random));
        let pattern = objects.fold(Pattern::default(), |all, object| all.union(&object));
        let generations = random.u64(1..60);
        let earlier = rewound(&life(pattern.clone()), generations, &Progress::default()).unwrap();
        assert_eq!(after(&earlier, generations), pattern);
    }
}

#[test]
fn what_cannot_be_rewound_is_refused_with_the_cause() {
    let back = |pattern, generations| rewound(&life(pattern), generations, &Progress::default());
    assert!(matches!(back(built_in("r-pentomino"), 1), Err(RewindError::NotPeriodic(_))));
    let block_behind = built_in("glider").union(&built_in("block").shifted(Point::new(-10, -10)));
    assert!(back(block_behind.clone(), 8).is_ok());
    assert_eq!(back(block_behind, 1_000_000), Err(RewindError::WouldMeet(1_000_000)));
    let far = Point::new(-250_000_000, -250_000_000);
    assert_eq!(back(built_in("glider"), 1_000_000_000), Ok(built_in("glider").shifted(far)));
}

#[test]
fn every_copy_is_found_and_replaced_as_it_is_turned_and_advanced() {
    let (mut random, progress) = (Rng::with_seed(2), Progress::default());
    let (glider, block) = (built_in("glider"), built_in("block").shifted(Point::new(0, -30)));
    let gliders =
        (1..20).fold(glider.clone(), |all, at| all.union(&somehow("glider", (40 * at, 0), &mut random)));
    let touched = glider.union(&Pattern::from_iter([Point::new(3, 3)])).shifted(Point::new(0, 50));
    let alike = Alike::find(&glider, &life(gliders.union(&block).union(&touched)), &progress).unwrap();
    assert_eq!((alike.count(), alike.cells()), (20, gliders.clone()));
    let replaced = alike.replacements(&life(after(&glider, 8)), &progress).unwrap();
    assert_eq!(replaced, after(&gliders, 8));
}

#[test]
fn a_salvo_is_listed_from_its_leader() {
    let glider = built_in("glider");
    let behind = after(&glider, 1).shifted(Point::new(-20, -20));
    let beside = glider.shifted(Point::new(-13, -7));
    let pattern = glider.union(&behind).union(&beside).union(&built_in("block").shifted(Point::new(30, 0)));
    let Salvo(ships) = Salvo::of(&life(pattern), &Progress::default()).unwrap();
    let rows: Vec<_> = ships.iter().map(|ship| (&ship.name[..], ship.lane, ship.delay)).collect();
    assert_eq!(rows, [("glider", 0.0, 0.0), ("glider", 6.0, 40.0), ("glider", 0.0, 79.0)]);
}

#[test]
fn a_glider_that_misses_or_wrecks_is_no_circuit() {
    for offset in [Point::new(30, 0), Point::new(10, 10)] {
        let pattern = built_in("glider").union(&built_in("block").shifted(offset));
        assert_eq!(Circuit::of(&life(pattern), &Progress::default()), Ok(None));
    }
}

fn snapped(part: &str, grid: &Pattern, pointer: Point) -> Snap {
    let snapper = Snapper::new(&built_in(part), &life(grid.clone()), &Progress::default()).unwrap().unwrap();
    snapper.near(pointer, 12.0).unwrap()
}

fn along(ray: Ray, periods: i64) -> Point {
    ray.from + Point::new(ray.way.x * periods, ray.way.y * periods)
}

#[test]
fn a_part_snaps_to_the_lane_and_timing_of_a_glider_in_any_orientation() {
    let mut random = Rng::with_seed(3);
    for part in ["snark", "p8-bouncer", "buckaroo", "glider-eater"] {
        let glider = somehow("glider", (0, 0), &mut random);
        let ahead = after(&glider, random.u64(100..140)).bounds().unwrap().centre();
        let Snap { body, outputs, .. } = snapped(part, &glider, ahead);
        let left = after(&glider.union(&body), 360).without(&after(&body, 360));
        assert_eq!(left.population(), 5 * outputs.len() as u128, "{part}");
        for ray in outputs {
            let way = left.bounds().unwrap().centre() - ray.from;
            assert!((way.x * ray.way.y - way.y * ray.way.x).abs() <= 2, "{part}");
        }
    }
}

#[test]
fn four_snarks_that_are_roughly_placed_close_a_loop() {
    let (mut grid, mut pointer) = (built_in("glider"), Point::new(22, 20));
    for number in 1..=4 {
        let snap = snapped("snark", &grid, pointer);
        assert_eq!(snap.joins_lane, number == 4);
        (grid, pointer) = (grid.union(&snap.body), along(snap.outputs[0], if number == 3 { 41 } else { 44 }));
    }
    let identity = crate::analysis::identify(&life(grid), &Progress::default()).unwrap();
    assert_eq!(identity.kind(), "oscillator");
}

#[test]
fn a_conduit_snaps_to_the_herschel_that_another_gives() {
    let (first, progress) = (built_in("fx77"), Progress::default());
    let output = Circuit::of(&life(first.clone()), &progress).unwrap().unwrap().outputs.pop().unwrap();
    let both = first.union(&snapped("l112", &first, output.corner()).body);
    let outputs = Circuit::of(&life(both), &progress).unwrap().unwrap().outputs;
    assert_eq!(outputs.iter().find(|it| it.name == "Herschel").map(|it| it.generation), Some(77 + 112));
}

//! Each search against what is published for Life, and at its limits.

mod random_rules;

use std::collections::BTreeSet;
use std::time::Duration;

use super::*;
use crate::analysis::motion::Freedom;
use crate::analysis::orbit::Orbit;
use crate::analysis::{Fate, census};
use crate::formats::Document;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect};
use crate::model::rule::Rule;

fn budget(threads: usize) -> Budget {
    Budget { threads, memory: 256 << 20, time: None }
}

fn solve(problem: Problem) -> Outcome {
    find(problem, budget(1), &Progress::default()).unwrap()
}

fn found(problem: Problem) -> Find {
    match solve(problem) {
        Outcome::Found(find) => find,
        other => panic!("{other:?}"),
    }
}

/// Every solution, and then the proof that there is no other.
fn all(problem: &Problem, threads: usize) -> Vec<Find> {
    let (mut finder, mut finds) = (Finder::new(problem.clone(), Activity::default()).unwrap(), Vec::new());
    loop {
        match finder.next(budget(threads), &Progress::default()) {
            Outcome::Found(find) => finds.push(find),
            Outcome::None => return finds,
            other => panic!("{other:?} for {problem:?}"),
        }
    }
}

fn in_life(goal: Goal) -> Problem {
    Problem::new(Rule::default(), goal)
}

fn built_in(name: &str) -> Pattern {
    Document::built_in(name).unwrap().pattern
}

fn picture(rows: &str) -> Pattern {
    Document::read(rows.replace(' ', "\n").as_bytes()).unwrap().document.pattern
}

fn room(width: u64, height: u64) -> Rect {
    Rect::sized(Point::default(), width, height)
}

fn in_box(period: u32, (dx, dy): (i64, i64), room: Rect) -> Goal {
    Goal::Periodic { period, shift: Point::new(dx, dy), room, fixed: FixedCells::default() }
}

fn apgcode(moment: &Moment) -> String {
    Orbit::find(moment, 64, Freedom::PLANE).unwrap().apgcode().unwrap()
}

#[test]
fn a_search_that_keeps_being_stopped_finds_the_same() {
    let problem = in_life(in_box(2, (0, 0), room(5, 5)));
    let (mut finder, mut kinds, mut stops) =
        (Finder::new(problem.clone(), Activity::default()).unwrap(), BTreeSet::new(), 0);
    let mut time = Duration::ZERO;
    loop {
        match finder.next(Budget { time: Some(time), ..budget(1 + stops % 3) }, &Progress::default()) {
            Outcome::Found(find) => assert!(kinds.insert(apgcode(&find.moment))),
            Outcome::GaveUp(GaveUp::OutOfTime) => {
                (stops, time) = (stops + 1, time + Duration::from_micros(20))
            }
            outcome => break assert_eq!(outcome, Outcome::None),
        }
    }
    assert_eq!(kinds, all(&problem, 1).iter().map(|find| apgcode(&find.moment)).collect());
    assert!(
        stops > 0 && ["xp2_7", "xp2_7e", "xp2_318c", "xp2_2a54"].iter().all(|&code| kinds.contains(code))
    );
}

#[test]
fn life_has_its_known_ships_at_their_known_widths() {
    let ship = |period, dy, width| in_life(Goal::ShipOfWidth { period, dy, width });
    assert_eq!(solve(ship(4, 2, 4)), Outcome::None);
    assert_eq!(apgcode(&found(ship(4, -2, 5)).moment), "xq4_6frc");
    assert_eq!(solve(ship(3, 1, 7)), Outcome::None);
    // This one is too wide to search by rows.
    assert_eq!(found(ship(3, 1, 16)).title, "Period 3 ship, c/3 orthogonal");
    assert_eq!(found(Problem { most_cells: Some(9), ..ship(4, 2, 7) }).size, 9);
    assert_eq!(apgcode(&found(in_life(in_box(4, (1, 1), room(4, 4)))).moment), "xq4_153");
    assert_eq!(solve(in_life(in_box(2, (i64::MIN, 0), room(9, 9)))), Outcome::None);
}

#[test]
fn a_search_by_rows_gives_the_same_answers_in_little_memory() {
    let little = Budget { memory: 2 << 10, ..budget(2) };
    let ship = |width| {
        let goal = Goal::ShipOfWidth { period: 3, dy: 1, width };
        find(Problem { symmetry: RoomSymmetry::MIRROR, ..in_life(goal) }, little, &Progress::default())
            .unwrap()
    };
    assert_eq!(ship(10), Outcome::None);
    assert!(matches!(ship(12), Outcome::Found(_)));
}

#[test]
fn a_garden_of_eden_has_no_parent() {
    // By Hartman, Heule, Kwekkeboom and Noels, 2011.
    let eden = ".O.OOO.O.. ..O.O.O..O O.OOO..OO. .O.OOOOO.O O..O..OOOO OOOO..O..O O.OOOOO.O. .OO..OOO.O O..O.O.O.. ..O.OOO.O.";
    let problem = in_life(Goal::Parent { child: picture(eden), generation: 0, generations: 1, margin: None });
    assert_eq!(solve(problem.clone()), Outcome::None);
    assert!(problem.describe_none(0).contains("Garden of Eden"));
    assert!(!Problem { most_cells: Some(9), ..problem.clone() }.describe_none(0).contains("Garden of Eden"));

    let no_memory = Budget { memory: 1000, ..budget(2) };
    assert_eq!(
        find(problem.clone(), no_memory, &Progress::default()),
        Ok(Outcome::GaveUp(GaveUp::OutOfMemory))
    );
    let stopped = Progress::default();
    stopped.cancel();
    assert_eq!(find(problem, budget(1), &stopped), Ok(Outcome::GaveUp(GaveUp::Stopped)));
}

fn collisions(gliders: u32, target: Pattern) -> Collisions {
    match solve(in_life(Goal::Collision { gliders, target, makes: None })) {
        Outcome::Tallied(collisions) => collisions,
        other => panic!("{other:?}"),
    }
}

fn count_of(collisions: &Collisions, leaves: &str) -> u64 {
    collisions.rows.iter().find(|row| row.remains.describe() == leaves).map_or(0, |row| row.count)
}

#[test]
fn two_gliders_collide_in_the_published_71_ways() {
    let tally = collisions(2, Pattern::default());
    assert_eq!((tally.total, tally.unfinished), (71, None));
    assert_eq!(["nothing", "block", "pond", "glider"].map(|it| count_of(&tally, it)), [28, 6, 2, 2]);
    for row in &tally.rows {
        let start = tally.document(row).moment();
        let census = census(&start, &Progress::default()).unwrap();
        let objects: usize = census.species.iter().map(|species| species.places.len()).sum();
        assert_eq!((start.pattern.population(), census.fate), (10, Fate::Settles));
        assert_eq!(objects, row.remains.counts().iter().map(|kind| kind.count).sum::<usize>());
    }
}

#[test]
fn a_glider_hits_a_block_in_six_ways_and_a_target_stays_where_it_was_given() {
    let block = built_in("block").shifted(Point::new(-70, 1 << 40));
    let tally = collisions(1, block.clone());
    assert_eq!((tally.total, count_of(&tally, "nothing"), count_of(&tally, "block")), (6, 3, 1));
    let blinker = built_in("blinker");
    for (target, tally) in [(block, tally), (blinker.clone(), collisions(1, blinker))] {
        for row in &tally.rows {
            let glider =
                Moment { pattern: tally.document(row).pattern.without(&target), ..Moment::default() };
            assert_eq!(apgcode(&glider), "xq4_153");
        }
    }
}

#[test]
fn syntheses_make_just_what_was_asked_and_can_be_rewound() {
    let making =
        |gliders, target, product| in_life(Goal::Collision { gliders, target, makes: Some(product) });
    assert_eq!(all(&making(2, Pattern::default(), built_in("pond")), 2).len(), 2);
    assert_eq!(solve(making(2, Pattern::default(), picture(".O. O.O .O."))), Outcome::None);
    // Two gliders do leave two blocks, but not this far apart.
    assert_eq!(
        solve(making(2, Pattern::default(), picture("OO...............OO OO...............OO"))),
        Outcome::None
    );

    for (gliders, target, product) in
        [(3, Pattern::default(), ".O. O.O .O."), (2, built_in("block"), "OO. O.O .OO")]
    {
        let start = found(making(gliders, target.clone(), picture(product))).moment;
        assert_eq!(start.pattern.without(&target).population(), 5 * u128::from(gliders));
        let end = census(&start, &Progress::default()).unwrap().moment;
        assert_eq!(apgcode(&end), apgcode(&Moment { pattern: picture(product), ..Moment::default() }));
        crate::analysis::building::rewound(&start, 400, &Progress::default()).unwrap();
    }
}

#[test]
fn a_problem_past_a_limit_is_refused() {
    let refusal = |problem| find(problem, budget(1), &Progress::default()).unwrap_err();
    let parent = |child, generations| Goal::Parent { child, generation: 0, generations, margin: Some(4) };
    let far_apart = [Point::default(), Point::new(1 << 62, -1 << 62)].into_iter().collect();
    assert!(matches!(refusal(in_life(parent(far_apart, 32))), ProblemError::TooLarge { .. }));
    assert!(matches!(refusal(in_life(in_box(3, (0, 0), room(300, 300)))), ProblemError::TooLarge { .. }));
    assert_eq!(
        refusal(in_life(parent([Point::new(1 << 62, 0)].into_iter().collect(), 1))),
        ProblemError::TooFar
    );
    assert_eq!(refusal(in_life(parent(built_in("block"), 0))), ProblemError::Generations);
    assert_eq!(refusal(in_life(in_box(65, (0, 0), room(3, 3)))), ProblemError::Period);
    let target = built_in("glider");
    assert_eq!(refusal(in_life(Goal::Collision { gliders: 1, target, makes: None })), ProblemError::Target);

    let under = |rule: &str| Problem::new(rule.parse().unwrap(), in_box(3, (0, 0), room(4, 3)));
    assert_eq!(refusal(under("/2/3")), ProblemError::OtherRule);
    assert_eq!(refusal(under("R2,C2,S6-9,B7-8")), ProblemError::OtherRule);
    assert_eq!(refusal(under("B3/S23:T20,20")), ProblemError::BoundedGrid);
    assert_eq!(refusal(under("B03/S23")), ProblemError::OddPeriod);
    let mirrored = Problem { symmetry: RoomSymmetry::MIRROR, ..under("B2/S34H") };
    assert_eq!(refusal(mirrored), ProblemError::RuleLacksSymmetry("left-right"));
    assert_eq!(
        refusal(Problem { symmetry: "C4".parse().unwrap(), ..under("Life") }),
        ProblemError::NotSquare("quarter-turn")
    );
}

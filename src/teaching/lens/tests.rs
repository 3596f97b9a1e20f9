use fastrand::Rng;

use super::*;
use crate::engine::lists::{Admission, Cell, List, Lists, Nomination, Phase, Position, Setup, Stage, Step};
use crate::engine::tests::{random_rule, step_plainly};
use crate::model::pattern::{Point, Rect, Soup};
use crate::model::{LensPlace, Moment};

const GRAINS: [Grain; 3] = [Grain::Entry, Grain::Phase, Grain::Generation];

/// All that can be seen of some lists.
type State = (Position, [Vec<Point>; 4], Vec<(Point, Cell)>, usize);

fn state(lists: &Lists) -> State {
    let mut cells: Vec<_> = lists.cells_in(Rect::sized(Point::new(-64, -64), 128, 128)).collect();
    cells.sort_by_key(|&(point, _)| point);
    (lists.position(), List::ALL.map(|list| lists.members(list).collect()), cells, lists.examined())
}

fn soup(random: &mut Rng) -> Moment {
    let corner = Point::new(random.i64(-12..0), random.i64(-12..0));
    let area = Rect::sized(corner, random.u64(1..16), random.u64(1..16));
    let pattern = Soup { seed: random.u64(..), ..Soup::default() }.fill(area);
    Moment::new(pattern, random_rule(random), random.u128(..3))
}

fn walled(cells: &[(i64, i64)]) -> Lists {
    let listed: Vec<_> = cells.iter().map(|&(row, column)| Point::new(column - 3, row - 3)).collect();
    let moment = Moment::new(listed.iter().copied().collect(), "B3/S23:P5,5".parse().unwrap(), 0);
    Lists::before_create_lists(&moment, Some(&listed))
}

#[test]
fn any_mix_of_steps_forward_and_back_leaves_the_lists_of_running_straight() {
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let start = soup(random);
        let mut lists = Lists::before_create_lists(&start, None);
        if random.bool() {
            lists = Lists::new(&start);
            lists.set(Point::default(), random.bool());
            (0..random.u8(..40)).for_each(|_| _ = lists.single_step());
        }
        let (origin, mut walk) = (lists.clone(), Walk::default());
        for _ in 0..40 {
            let (grain, from) = (GRAINS[random.usize(..3)], lists.position());
            if random.u8(..5) < 3 {
                walk.forward(&mut lists, grain).unwrap();
                assert!(lists.position() > from);
            } else {
                assert_eq!(walk.back(&mut lists, grain), from > origin.position());
                assert!(lists.position() < from || from == origin.position());
            }
            let (mut straight, mut last) = (origin.clone(), None);
            while straight.position().generation + 1 < lists.position().generation {
                straight.step();
            }
            while straight.position() < lists.position() {
                last = Some(straight.single_step());
            }
            assert_eq!((state(&lists), walk.last()), (state(&straight), last.as_ref()), "seed {seed}");
            let narrator = Narrator { lists: &lists, names: Names::Kruse };
            let code = Pseudocode::of(&lists, walk.last(), Names::Kruse);
            let words =
                narrator.title(walk.last()) + &narrator.narrate(walk.last()) + &code.lines[code.current];
            assert!(!words.contains(['{', '}']), "{words}");
            lists.moment();
        }
    }
}

#[test]
fn the_ticks_calls_are_right_from_the_middle_of_any_stage() {
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let start = soup(random);
        let (mut lists, mut straight) = (Lists::before_create_lists(&start, None), Lists::new(&start));
        let mut plain = start;
        for _ in 0..12 {
            (0..random.usize(..200)).for_each(|_| _ = lists.single_step());
            while plain.generation < lists.position().generation {
                plain = step_plainly(&plain);
            }
            assert_eq!(lists.moment(), plain, "seed {seed}");
            match random.u8(..3) {
                0 => lists.run_through(Phase::ALL[random.usize(..4)]),
                1 => lists.complete_generation(),
                _ => lists.set(Point::new(i64::MAX, 0), true),
            }
            while straight.position() < lists.position() {
                straight.run_through(straight.next_phase());
            }
            assert_eq!(state(&lists), state(&straight), "seed {seed}");
        }
    }
}

#[test]
fn a_step_back_undoes_a_step_of_the_same_grain() {
    for grain in GRAINS {
        let (mut lists, mut walk) = (walled(&[(3, 2), (3, 3), (3, 4)]), Walk::default());
        let mut way = Vec::new();
        for _ in 0..60 {
            way.push(state(&lists));
            walk.forward(&mut lists, grain).unwrap();
        }
        while let Some(earlier) = way.pop() {
            assert!(walk.back(&mut lists, grain));
            assert_eq!(state(&lists), earlier);
        }
        assert!(!walk.can_go_back(&lists));
    }
}

#[test]
fn a_long_walk_goes_back_to_its_start_unless_memory_is_short() {
    let pattern = Soup::default().fill(Rect::sized(Point::new(-48, -48), 96, 96));
    let start = Moment::new(pattern, "B3/S23:T96,96".parse().unwrap(), 0);
    for (most_bytes, reaches_start) in [(Walk::default().most_bytes, true), (150_000, false), (0, false)] {
        let (mut lists, mut walk, mut way) = (Lists::new(&start), Walk::default(), Vec::new());
        walk.most_bytes = most_bytes;
        for _ in 0..200 {
            way.push(state(&lists));
            walk.forward(&mut lists, Grain::Generation).unwrap();
        }
        while walk.back(&mut lists, Grain::Generation) {
            assert_eq!(Some(state(&lists)), way.pop());
        }
        assert_eq!((way.is_empty(), way.len() < 200), (reaches_start, most_bytes > 0));
    }
}

#[test]
fn create_lists_refuses_duplicates_and_strays_and_finds_the_lone_cell() {
    let mut lists = walled(&[(2, 1), (2, 2), (2, 2), (7, 1), (2, 3), (5, 5)]);
    let mut said = Vec::new();
    let mut admissions = Vec::new();
    while lists.is_mid_generation() {
        let step = lists.single_step();
        said.push(Narrator { lists: &lists, names: Names::Kruse }.narrate(Some(&step)));
        if let Step::Read { admission, .. } = step {
            admissions.push(admission);
        }
    }
    use Admission::*;
    assert_eq!(admissions, [Joined, Joined, Duplicate, OffGrid, Joined, Joined]);
    assert_eq!(said[3], "Cell [7, 1] is off the grid, so it is refused.");
    assert_eq!(said[9], "Cell [2, 3] adds 1 to the 8 counts round it. [1, 2] and [3, 2] join maylive.");
    assert!(said[16].starts_with("Cell [5, 5] has 0 neighbours, so it joins maydie."), "{said:#?}");
    let numbering = Names::Kruse.numbering(lists.rule());
    let could_die: Vec<_> = lists.members_from(List::CouldDie, 1).map(|cell| numbering.entry(cell)).collect();
    assert_eq!(could_die, ["[2, 3]", "[5, 5]"]);
    let pattern = lists.moment().pattern;
    assert_eq!(Cost::of(&lists, &pattern), Cost { by_lists: 5, by_scan: 25, scanned: "the whole grid" });
}

#[test]
fn cells_listed_for_another_pattern_are_not_read() {
    let moment = walled(&[(1, 1), (1, 2)]).moment();
    let lists = Lists::before_create_lists(&moment, Some(&[Point::default()]));
    assert_eq!(lists.unread(), [Point::new(-2, -2), Point::new(-1, -2)]);
    assert_eq!(lists.position().stage, Stage::Setup(Setup::Read));
}

#[test]
fn stale_candidates_and_refused_duplicates_are_shown_as_such() {
    let mut lists = walled(&[(3, 2), (3, 3), (3, 4)]);
    lists.add_nbrs();
    lists.single_step();
    let step = lists.single_step();
    assert_eq!(step.touched().len(), 8);
    assert!(step.touched().iter().all(|touch| touch.before == touch.after + 1));
    assert!(step.touched().iter().any(|touch| touch.nomination == Some(Nomination::Joined(List::CouldDie))));
    lists.complete_generation();

    let step = lists.single_step();
    let narrator = Narrator { lists: &lists, names: Names::Ours };
    assert_eq!(narrator.title(Some(&step)), "Generation 1 to 2: Live, 1 of 6");
    assert_eq!(
        narrator.narrate(Some(&step)),
        "Cell (-1, -1) comes off CouldLive. A birth needs 3. Its count is now 2, so it stays dead after all."
    );
    assert_eq!(narrator.explain(Point::new(1, 0)), "(1, 0): dead, 3 neighbours, on CouldLive: will be born");
    let code = Pseudocode::of(&lists, Some(&step), Names::Ours);
    assert_eq!(code.lines[code.current], "  if its count is 3:");

    let mut crowded = walled(&[(2, 2), (2, 3), (2, 4), (3, 2), (3, 3), (3, 4)]);
    let steps: Vec<_> = (0..13).map(|_| crowded.single_step()).collect();
    let refused = |step: &Step| {
        step.touched().iter().any(|touch| touch.nomination == Some(Nomination::Duplicate(List::CouldDie)))
    };
    assert!(refused(&steps[12]), "{:?}", steps[12]);
}

#[test]
fn a_cell_of_many_states_is_explained_by_its_count_or_its_line_of_the_table() {
    let explained = |text: &str, x| {
        let document = crate::Reader::default().keep_states(true).read(text.as_bytes()).unwrap().document;
        Narrator { lists: &Lists::new(&document.moment()), names: Names::Ours }.explain(Point::new(x, 0))
    };
    let cases = [
        (
            "x = 3, y = 1, rule = WireWorld\nBAC!",
            2,
            "state 3 (wire), on CouldDie: line 33 of WireWorld matches",
        ),
        ("x = 3, y = 1, rule = WireWorld\nBA2C!", 3, "on no list: no line of WireWorld matches, so it stays"),
        ("x = 3, y = 1, rule = /2/3\nA.A!", 1, "it has 2 live neighbours, so it goes to state 1 (alive)"),
        ("x = 3, y = 1, rule = /2/3\nB!", 0, "it is fading, whatever its neighbours, so it goes to state 0"),
        ("x = 3, y = 2, rule = LifeHistory\n2AF$2A!", 1, "it is beside a boundary, so it goes to state 2"),
    ];
    for (text, x, words) in cases {
        assert!(explained(text, x).contains(words), "{}", explained(text, x));
    }
}

#[test]
fn a_link_names_the_stages_in_the_lists_order() {
    let name = |stage| match stage {
        Stage::Setup(part) => format!("{part:?}"),
        Stage::Phase(phase) => format!("{phase:?}"),
    };
    assert_eq!(Stage::ALL.map(name), LensPlace::STAGES);
    assert_eq!(Stage::ALL[LensPlace::FIRST_PHASE], Stage::Phase(Phase::Live));
}

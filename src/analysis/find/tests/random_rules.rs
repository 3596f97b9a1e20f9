//! Each search against trying every pattern, or against another search, under random rules.

use base64::Engine as _;
use fastrand::Rng;

use super::*;
use crate::analysis::find::transitions::{BLOCK, Transitions};
use crate::analysis::find::watch::Method;

type Cells = Vec<Point>;

const SEEDS: u64 = 120;

/// One that counts neighbours, one in Hensel's letters, or one with no symmetry. A few have B0, and few have B1.
fn random_rule(random: &mut Rng) -> Rule {
    if random.u8(..6) == 0 {
        let mut table = [0u8; 64];
        for block in (0..512usize).filter(|block| block.count_ones() > 1 && random.u8(..5) < 2) {
            table[block / 8] |= 128 >> (block % 8);
        }
        return format!("MAP{}", base64::engine::general_purpose::STANDARD_NO_PAD.encode(table))
            .parse()
            .unwrap();
    }
    let mut counts = |chances: [u8; 9]| -> String {
        (0..9).filter(|&count| random.u8(..10) < chances[count]).map(|count| count.to_string()).collect()
    };
    let text = format!("B{}/S{}", counts([1, 1, 4, 7, 3, 3, 3, 3, 3]), counts([4; 9]));
    let rule: Rule = text.parse().unwrap();
    let mut toggled = rule.arrangements();
    let has_letters = random.bool();
    toggled.retain(|it| has_letters && it.count > 1 && random.u8(..3) == 0);
    rule.toggled(&toggled).unwrap()
}

/// A plain stepper. The cells are sorted.
fn step(cells: &[Point], transitions: &Transitions, generation: usize) -> Cells {
    let mut seen: Vec<_> =
        cells.iter().flat_map(|&cell| (0..9).map(move |bit| (cell - BLOCK[bit], 1 << bit))).collect();
    seen.sort_unstable();
    let table = &transitions.tables[transitions.index_at(generation)];
    let lives = |block: &&[(Point, usize)]| table[block.iter().map(|it| it.1).sum::<usize>()];
    seen.chunk_by(|a, b| a.0 == b.0).filter(lives).map(|block| block[0].0).collect()
}

/// Every pattern in the room that has the symmetry, each sorted.
fn every_pattern(room: Rect, symmetry: RoomSymmetry) -> impl Iterator<Item = Cells> {
    let sets: BTreeSet<BTreeSet<_>> =
        room.points().map(|cell| symmetry.images(cell, room).collect()).collect();
    (0..1u32 << sets.len()).map(move |bits| {
        let chosen = sets.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
        let mut cells: Cells = chosen.flat_map(|(_, set)| set.iter().copied()).collect();
        cells.sort_unstable();
        cells
    })
}

fn moved(cells: &[Point], by: Point) -> Cells {
    cells.iter().map(|&cell| cell + by).collect()
}

/// If the cells stay in the room until they first recur, within `longest`: the period, the move and the fewest cells.
fn recurrence(
    cells: &[Point],
    transitions: &Transitions,
    room: Rect,
    longest: usize,
) -> Option<(usize, Point, usize)> {
    let (mut now, mut fewest) = (cells.to_vec(), cells.len());
    for period in 1..=longest {
        now = step(&now, transitions, period - 1);
        let shift = *now.first()? - cells[0];
        if period % transitions.tables.len() == 0 && now == moved(cells, shift) {
            return Some((period, shift, fewest));
        }
        fewest = fewest.min(now.len());
        now.iter().all(|&cell| room.contains(cell)).then_some(())?;
    }
    None
}

/// A rule in which some small pattern is a ship that `is_wanted`, with its period, its move and the room that it needs.
fn rule_with_ship(
    random: &mut Rng,
    is_wanted: impl Fn(usize, Point, Rect) -> bool,
) -> (Rule, usize, Point, Rect) {
    loop {
        let rule = random_rule(random);
        let transitions = Transitions::of(&rule).unwrap();
        for _ in 0..20 {
            let mut cells: Cells = room(3, 3).points().filter(|_| random.bool()).collect();
            cells = (0..4).fold(cells, |cells, generation| step(&cells, &transitions, generation));
            if cells.len() > 16 {
                break;
            }
            let Some((period, shift, _)) = recurrence(&cells, &transitions, room(3, 3).padded(4), 8) else {
                continue;
            };
            let phases = (0..period).scan(cells, |cells, generation| {
                let next = step(cells, &transitions, generation);
                Some(std::mem::replace(cells, next))
            });
            let envelope = Rect::around(phases.flatten()).unwrap();
            if shift != Point::default() && is_wanted(period, shift, envelope) {
                return (rule, period, shift, envelope);
            }
        }
    }
}

/// A room with up to `most` cells that are free of each other.
fn random_room(random: &mut Rng, symmetry: RoomSymmetry, most: usize) -> Rect {
    loop {
        let (width, height) = (random.u64(1..=8), random.u64(1..=8));
        let corner = Point::new(random.i64(-9..9), random.i64(-9..9));
        let room = Rect::sized(corner, width, if symmetry.needs_square() { width } else { height });
        let free =
            room.points().filter(|&cell| symmetry.images(cell, room).all(|image| cell <= image)).count();
        if (most / 2..=most).contains(&free) {
            return room;
        }
    }
}

fn random_symmetry(random: &mut Rng, rule: &Rule) -> RoomSymmetry {
    let choice = if rule.is_isotropic() { random.usize(..16) } else { 0 };
    RoomSymmetry::ALL[if choice < 10 { choice } else { choice % 3 }]
}

#[test]
fn a_box_gives_just_the_oscillators_and_ships_that_trying_every_pattern_gives() {
    let (mut with_none, mut with_oscillators, mut with_ships) = (0, 0, 0);
    for seed in 0..SEEDS {
        let random = &mut Rng::with_seed(seed);
        let (rule, symmetry, room) = if seed % 3 == 0 {
            let (rule, _, _, room) =
                rule_with_ship(random, |period, _, room| period > 1 && room.area() <= 12);
            (rule, RoomSymmetry::NONE, room)
        } else {
            let rule = random_rule(random);
            let symmetry = random_symmetry(random, &rule);
            (rule, symmetry, random_room(random, symmetry, 12))
        };
        let transitions = Transitions::of(&rule).unwrap();
        let periodic: Vec<_> = every_pattern(room, symmetry)
            .skip(1)
            .filter_map(|cells| Some((recurrence(&cells, &transitions, room, 8)?, cells)))
            .collect();
        let mut motions: BTreeSet<_> =
            periodic.iter().map(|&((period, shift, _), _)| (period, shift)).collect();
        let shifts = [(0, 0), (0, 1), (0, -2), (1, 0), (-1, 1), (2, 1)].map(|(x, y)| Point::new(x, y));
        motions.insert((transitions.tables.len() * random.usize(1..=4), shifts[random.usize(..6)]));

        for (period, shift) in motions.into_iter().filter(|motion| symmetry.keeps(motion.1)) {
            let mut fixed = FixedCells::default();
            if random.u8(..4) == 0 {
                let mut cells: Cells = room.points().collect();
                random.shuffle(&mut cells);
                fixed = FixedCells {
                    alive: [cells[0]].into_iter().collect(),
                    dead: [cells[1]].into_iter().collect(),
                };
            }
            let most_cells = (random.u8(..4) == 0).then(|| random.u32(2..12));
            let solutions: Vec<_> = periodic
                .iter()
                .filter(|(it, _)| {
                    (it.0, it.1) == (period, shift) && most_cells.is_none_or(|most| it.2 <= most as usize)
                })
                .map(|(it, cells)| {
                    (it.2, Moment { pattern: cells.iter().copied().collect(), rule, generation: 0 })
                })
                .filter(|(_, it)| {
                    fixed.alive.without(&it.pattern).is_empty()
                        && fixed.dead.shared_with(&it.pattern).is_empty()
                })
                .collect();
            let goal = Goal::Periodic { period: period as u32, shift, room, fixed };
            let problem = Problem { symmetry, most_cells, ..Problem::new(rule, goal) };
            let context =
                format!("seed {seed}: {rule}, period {period}, {shift:?}, {room:?}, {}", symmetry.name);

            let fewest = match solve(Problem { wants_fewest: true, ..problem.clone() }) {
                Outcome::Found(find) if find.is_fewest == Some(true) => Some(find.size as usize),
                Outcome::None => None,
                other => panic!("{context}: {other:?}"),
            };
            assert_eq!(fewest, solutions.iter().map(|it| it.0).min(), "{context}");
            if solutions.len() < 200 {
                let finds = all(&problem, random.usize(1..=3));
                let kinds: BTreeSet<_> = finds.iter().map(|find| apgcode(&find.moment)).collect();
                assert_eq!(kinds, solutions.iter().map(|it| apgcode(&it.1)).collect(), "{context}");
            }
            *match fewest {
                None => &mut with_none,
                Some(_) if shift == Point::default() => &mut with_oscillators,
                Some(_) => &mut with_ships,
            } += 1;
        }
    }
    assert!(
        with_none > 30 && with_oscillators > 30 && with_ships > 30,
        "{with_none} {with_oscillators} {with_ships}"
    );
}

#[test]
fn the_parents_are_just_those_that_trying_every_pattern_gives() {
    let mut with_parents = 0;
    for seed in 0..SEEDS / 2 {
        let random = &mut Rng::with_seed(seed);
        let (rule, generations, generation) = (random_rule(random), random.u32(1..=3), random.u128(..2));
        let (margin, area) = match random.u8(..3) {
            0 => (Some(0), room(4, 3)),
            1 => (Some(1), room(2, 1)),
            _ => (None, room(1, 2)),
        };
        let generations = if margin.is_some() { generations } else { 1 };
        let (transitions, room) = (Transitions::of(&rule).unwrap(), area.padded(margin.unwrap_or(1).into()));
        let first = (generation ^ u128::from(generations)) as usize % 2;
        let descendant = |mut cells: Cells| {
            for generation in first..first + generations as usize {
                cells.iter().all(|&cell| room.contains(cell)).then_some(())?;
                cells = step(&cells, &transitions, generation);
            }
            cells.retain(|&cell| margin.is_some() || area.contains(cell));
            (Rect::around(cells.iter().copied()) == Some(area)).then_some(cells)
        };
        let pairs: Vec<_> = every_pattern(room, RoomSymmetry::NONE)
            .filter_map(|it| Some((descendant(it.clone())?, it)))
            .collect();
        let child = match random.choice(&pairs) {
            Some((child, _)) if seed % 3 > 0 => child.clone(),
            _ => BTreeSet::from_iter(area.points()).into_iter().collect(),
        };
        let parents: BTreeSet<_> =
            pairs.into_iter().filter(|pair| pair.0 == child).map(|pair| pair.1).collect();

        let goal = Goal::Parent { child: child.into_iter().collect(), generation, generations, margin };
        let most_cells = parents.iter().map(|cells| cells.len() as u32 + 1).min();
        let finds = all(&Problem { most_cells, ..Problem::new(rule, goal) }, 1 + seed as usize % 2);
        let cells =
            |find: &Find| BTreeSet::from_iter(find.moment.pattern.cells()).into_iter().collect::<Cells>();
        let small = parents.into_iter().filter(|cells| Some(cells.len() as u32) <= most_cells);
        assert_eq!(finds.iter().map(cells).collect::<BTreeSet<_>>(), small.collect(), "seed {seed}: {rule}");
        with_parents += u64::from(!finds.is_empty());
    }
    assert!((SEEDS / 8..SEEDS * 3 / 8).contains(&with_parents), "{with_parents}");
}

/// The boxes here are too large to try every pattern, so the two searches for ships are compared with each other.
#[test]
fn rows_and_boxes_agree_on_which_ships_exist() {
    let (mut with_ships, mut without) = (0, 0);
    for seed in 0..SEEDS {
        let random = &mut Rng::with_seed(seed);
        let suits = |period, shift: Point, room: Rect| {
            shift.x == 0 && shift.y.abs() < period as i64 && period <= 6 && room.width() <= 5
        };
        let (rule, period, shift, envelope) = rule_with_ship(random, suits);
        let transitions = Transitions::of(&rule).unwrap();
        let is_mirrored = rule.is_isotropic() && random.bool();
        let symmetry = if is_mirrored { RoomSymmetry::MIRROR } else { RoomSymmetry::NONE };
        // Twice the period needs two ships, or another ship altogether.
        let times = if period <= 3 { random.i64(1..=2) } else { 1 };
        let (period, shift) = (period * times as usize, Point::new(0, shift.y * times));
        let widest = if period <= 3 { 8 } else { 5 };
        let room =
            room(random.u64(envelope.width().max(2) - 1..=widest), envelope.height() + random.u64(..3));
        let wanted = periodic::Periodic { transitions, period, shift, room, symmetry, fixed: Vec::new() };
        let watch = Watch::new(budget(1 + seed as usize % 2), &Progress::default(), &Activity::default());
        let by_rows = rows::RowSearch::new(&wanted, true).next(None, &watch).unwrap();
        let in_box = boxed::BoxSearch::new(&wanted).next(None, &watch).unwrap();
        assert!(by_rows.is_some() || in_box.is_none(), "seed {seed}: {rule} has {in_box:?}");
        let is_sure = times == 1 && !is_mirrored && room.width() >= envelope.width();
        assert!(in_box.is_some() || !is_sure, "seed {seed}: {rule}");
        let problem = Problem::new(rule, self::in_box(period as u32, (0, shift.y), room));
        let fits =
            by_rows.is_some_and(|cells| check(&problem, cells.into_iter().collect()).unwrap().is_some());
        assert!(in_box.is_some() || !fits, "seed {seed}: {rule}");
        *if in_box.is_some() { &mut with_ships } else { &mut without } += 1;
    }
    assert!(with_ships > 20 && without > 20, "{with_ships} {without}");
}

//! What only HashLife and StreamLife have: collection, a shared table, streams and shared snapshots.

use std::time::Duration;

use super::*;
use crate::engine::engines::Active;
use crate::model::pattern::Turn;

const BOTH: [Engine; 2] = [Engine::HashLife, Engine::StreamLife];

fn within(engine: Engine, moment: &Moment, max_memory: usize, threads: usize) -> Universe {
    let options = Options { engine, max_memory: Some(max_memory), ..Options::default() };
    let mut universe = Universe::at(moment.clone(), options);
    universe.threads = Threads::exactly(threads);
    universe
}

fn keeps_streams_apart(universe: &Universe) -> bool {
    matches!(&universe.engines.active, Active::HashLife(engine) if engine.keeps_streams_apart())
}

/// Two streams of `count` ships at uneven gaps that head for each other, about `offset` lanes apart.
fn opposed_streams(ship: &str, count: usize, offset: i64, random: &mut Rng) -> Moment {
    let ship = built_in(ship);
    let phases = [0, 1, 2, 3, 4].map(|phase| after(Engine::Lists, &ship, phase).pattern);
    let travel = phases[4].bounds().unwrap().corner() - phases[0].bounds().unwrap().corner();
    let way = Point::new(travel.x.signum(), travel.y.signum());
    let mut stream = |side: i64| {
        let (mut cells, mut back) = (Vec::new(), 0);
        for _ in 0..count {
            back += random.i64(12..50);
            let place =
                Point::new(-way.x * back - way.y * side, -way.y * back + way.x * side * (1 - way.y.abs()));
            cells.extend(phases[random.usize(..4)].cells().map(|cell| cell + place));
        }
        cells
    };
    let (there, back) = (stream(0), stream(offset));
    let pattern = there.into_iter().chain(back.into_iter().map(|cell| Point::default() - cell)).collect();
    Moment { pattern, ..ship }
}

#[test]
fn streams_pass_or_collide_as_they_should_at_every_distance() {
    let mut passes = 0;
    for seed in 0..160 {
        let random = &mut Rng::with_seed(seed);
        // Lanes wrap round at 512, so the furthest look like the nearest.
        let offset = (seed as i64 / 2 % 40) + [0, 0, 0, 492][random.usize(..4)];
        let mut start = opposed_streams(["glider", "lwss"][seed as usize % 2], 8, offset, random);
        let turn = [Turn::HALF, Turn::CLOCKWISE, Turn::FLIP_X, Turn::FLIP_Y][random.usize(..4)];
        let area = Rect::sized(Point::new(random.i64(..0) % 64, random.i64(..0) % 64), 1, 1);
        start.pattern = start.pattern.turned(turn, area).unwrap();
        let (mut streams, mut tiles) = (on(Engine::StreamLife, &start), on(Engine::Tiles, &start));
        for generations in [random.u128(1..20), 256, random.u128(1..700)] {
            [&mut streams, &mut tiles].into_iter().for_each(|it| it.advance(generations).unwrap());
            assert_eq!(streams.moment(), tiles.moment(), "seed {seed}");
        }
        passes += usize::from(keeps_streams_apart(&streams) && streams.pattern().population() < 250);
    }
    assert!(passes > 60, "{passes}");
}

#[test]
fn auto_keeps_streams_apart_only_where_that_is_faster() {
    // One lane of LWSSs runs along the rims of the lowest branches.
    let streams = [("glider", 60, 0), ("lwss", 138, 28)].map(|(ship, offset, down)| {
        let mut start = opposed_streams(ship, 1000, offset, &mut Rng::with_seed(1));
        start.pattern = start.pattern.cells().map(|cell| cell + Point::new(0, down)).collect();
        (start, 1 << 22, true)
    });
    for (start, generations, is_faster) in
        streams.into_iter().chain([(soup(4, 300, "B3/S23"), 1 << 12, false)])
    {
        let mut universe = on(Engine::Auto, &start);
        universe
            .engines
            .switch_to_hashlife(crate::engine::hashlife::SeparateStreams::WhenFaster, usize::MAX)
            .unwrap();
        let progress = Progress::default();
        universe
            .engines
            .advance(&mut Run::new(0, generations, usize::MAX, &universe.threads, &progress))
            .unwrap();
        assert_eq!((keeps_streams_apart(&universe), universe.engine()), (is_faster, Engine::HashLife));
        assert_eq!(universe.moment(), after(Engine::StreamLife, &start, generations));
    }
}

#[test]
fn hashlife_survives_garbage_collection() {
    // Each needs several times the cap, if nothing is thrown away.
    let soups = (0..).zip(["B3/S23", "B36/S23", "B3/S2-i34q"]).map(|(seed, rule)| soup(seed, 200, rule));
    for start in soups.chain([opposed_streams("glider", 150, 40, &mut Rng::with_seed(2))]) {
        let expected = after(Engine::Tiles, &start, 3001);
        for engine in BOTH {
            let mut universe = within(engine, &start, 500 << 10, 1);
            universe.advance(3001).unwrap();
            assert_eq!(universe.moment(), expected, "{} on {engine}", start.rule);
        }
    }
}

#[test]
fn far_more_threads_than_cores_change_nothing() {
    // Equal soups make the threads race for the same squares, and the lower cap makes them collect garbage too.
    for (rule, side, max_memory) in
        [("B3/S23", 256, 6 << 20), ("B36/S23", 256, 1 << 30), ("345/2/4", 96, 8 << 20)]
    {
        let mut start = soup(5, side, rule);
        start.pattern = start.pattern.union(&start.pattern.moved(Point::new(4096 + 64, 0)).unwrap());
        let expected = after(Engine::Tiles, &start, 500);
        for (engine, threads) in [(Engine::HashLife, 3), (Engine::HashLife, 64), (Engine::StreamLife, 64)] {
            let mut universe = within(engine, &start, max_memory, threads);
            universe.advance(500).unwrap();
            assert_eq!(universe.moment(), expected, "{rule} on {engine} with {threads} threads");
        }
    }
}

#[test]
fn jumps_that_are_broken_off_leave_no_wrong_answers() {
    let start = soup(6, 200, "B3/S23");
    for engine in BOTH {
        let (mut universe, progress) = (within(engine, &start, 1 << 30, 4), Progress::default());
        universe.engines.switch_to(engine, 1 << 30).unwrap();
        let mut patience = Duration::from_micros(50);
        while universe.generation() < 1024 {
            let mut run = Run::new(0, 1024, 1 << 30, &universe.threads, &progress);
            patience += patience / 8;
            run.deadline = Some(crate::support::platform::Instant::now() + patience);
            universe.engines.advance(&mut run).unwrap();
        }
        assert_eq!(universe.moment(), after(Engine::Tiles, &start, 1024), "{engine}");
    }
}

#[test]
fn snapshots_share_what_has_not_changed() {
    let far = Point::new(1000, 1000);
    let glider = built_in("glider");
    let pattern = built_in("block")
        .pattern
        .moved(Point::default() - far)
        .unwrap()
        .union(&glider.pattern.moved(far).unwrap());
    for engine in BOTH {
        let mut universe = on(engine, &Moment { pattern: pattern.clone(), ..glider });
        let [first, second] = [8, 8].map(|generations| {
            universe.advance(generations).unwrap();
            universe.pattern()
        });
        let north_west = |pattern: &Pattern| pattern.root().0.children()[0].identity();
        assert!(first != second && north_west(&first) == north_west(&second), "{engine}");
    }
}

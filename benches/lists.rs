//! The list engine: beside Golly, beside a full scan, and with much that exists but little that changes.

mod measure;

use std::hint::black_box;
use std::time::Instant;

use measure::common::{has, soup};
use measure::{Entrant, is_wanted, race, saved};
use vivify::{Document, Engine, Options, Pattern, Point, Rule, Universe};

fn main() {
    if !is_wanted("lists") {
        return;
    }
    if has(&["bgolly"], "the list engine's race") {
        let folder = tempfile::tempdir().unwrap();
        let file = saved(&soup(1024, 1024, 1, "Life"), folder.path());
        let [ours, golly] =
            race([Entrant::vivify(&file, 2000, "--engine lists"), Entrant::golly(&file, 2000, "QuickLife")]);
        let (ours, golly) = (ours.seconds, golly.seconds);
        println!(
            "1024² soup, 2,000 generations: lists {ours:.2} s, Golly {golly:.2} s, {:.1}× as long",
            ours / golly
        );
    }

    // Both are in the same place, so that they lie alike across the engine's chunks.
    let blinker = [(-8, -8), (-7, -8), (-6, -8)].map(|(x, y)| Point::new(x, y));
    let blocks = (0..90_000).flat_map(|at| {
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| Point::new(at % 300 * 4 + x, at / 300 * 4 + y))
    });
    let (alone, crowded) = (Pattern::from_iter(blinker), blocks.chain(blinker).collect::<Pattern>());
    let heats =
        [(); 5].map(|()| [&alone, &crowded].map(|pattern| on_lists(pattern, Rule::default(), 2_000_000).0));
    let [alone_cost, crowded_cost] =
        [0, 1].map(|at| heats.iter().map(|heat| heat[at]).fold(f64::MAX, f64::min));
    println!(
        "a blinker: {:.0} ns a generation alone, {:.0} ns among 90,000 blocks, {:.2}× as long",
        alone_cost * 1e9,
        crowded_cost * 1e9,
        crowded_cost / alone_cost
    );

    let centred = crowded.cells().map(|cell| cell - Point::new(600, 600)).collect();
    let acorn = Document::built_in("acorn").unwrap().pattern;
    let cases = [
        ("the blinker among blocks", centred, 1220, 200),
        ("the acorn", acorn, 1024, 2000),
        ("the 1024² soup", soup(1024, 1024, 1, "Life").pattern, 1024, 2000),
    ];
    for (name, pattern, side, generations) in cases {
        let lists = on_lists(&pattern, format!("Life:P{side},{side}").parse().unwrap(), generations);
        let scan = by_full_scan(&pattern, side, generations);
        assert_eq!(lists.1, scan.1, "{name}");
        println!(
            "{name} in {side}² walls: lists {:.2} µs a generation, full scan {:.0} µs, a gain of {:.2}×",
            lists.0 * 1e6,
            scan.0 * 1e6,
            scan.0 / lists.0
        );
    }
}

/// The seconds for a generation, once the lists are set up, and the population at the end.
fn on_lists(pattern: &Pattern, rule: Rule, generations: u32) -> (f64, u128) {
    let mut options = Options::default();
    options.engine = Engine::Lists;
    let mut universe = Universe::new(pattern.clone(), rule, 0, options);
    universe.advance(1).unwrap();
    let began = Instant::now();
    universe.advance(u128::from(generations) - 1).unwrap();
    (began.elapsed().as_secs_f64() / f64::from(generations - 1), universe.pattern().population())
}

/// The same for the textbook method: a byte a cell, and every cell's neighbours counted every time,
/// in a loop that the compiler can vectorise.
fn by_full_scan(pattern: &Pattern, side: usize, generations: u32) -> (f64, u128) {
    let width = side + 2;
    let mut cells = vec![0u8; width * width];
    let index = |at: i64| (at + side as i64 / 2 + 1) as usize;
    pattern.cells().for_each(|cell| cells[index(cell.y) * width + index(cell.x)] = 1);
    let (mut next, mut columns) = (cells.clone(), vec![0u8; width]);

    let began = Instant::now();
    for _ in 0..generations {
        for y in 1..=side {
            let [above, row, below] = [y - 1, y, y + 1].map(|y| &cells[y * width..][..width]);
            for (sum, ((above, middle), below)) in columns.iter_mut().zip(above.iter().zip(row).zip(below)) {
                *sum = above + middle + below;
            }
            let blocks = columns.iter().zip(&columns[1..]).zip(&columns[2..]).map(|((a, b), c)| a + b + c);
            for ((out, alive), block) in next[y * width + 1..].iter_mut().zip(&row[1..]).zip(blocks) {
                *out = u8::from((block - alive) | alive == 3);
            }
        }
        std::mem::swap(&mut cells, black_box(&mut next));
    }
    (began.elapsed().as_secs_f64() / f64::from(generations), cells.into_iter().map(u128::from).sum())
}

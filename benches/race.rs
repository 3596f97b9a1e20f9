//! `vivify run` beside Golly's `bgolly`, in time and memory, with loading included.

mod measure;

use std::path::Path;

use measure::common::{has, soup};
use measure::{Entrant, GIANTS, best_of, from_golly, giant, golly_patterns, is_wanted, race, saved};

/// Side, rule and generations.
const SOUPS: [(i64, &str, u128); 5] = [
    (1024, "B3/S23", 30_000),
    (4096, "B3/S23", 1000),
    (1024, "B3678/S34678", 10_000),
    (2048, "B3/S2-i34q", 2000),
    (1024, "B3/S23:T1024,1024", 2000),
];
/// From Golly's collection, each with its generations and whether it suits HashLife.
const FILES: [(&str, u128, bool); 6] = [
    ("Life/Puffers/line-puffer-unstable.rle", 20_000, false),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 1 << 30, true),
    ("Life/Miscellaneous/twinprimes.rle", 1 << 18, true),
    ("HashLife/metapixel-galaxy.mc.gz", 1 << 20, true),
    ("HashLife/hexadecimal.mc.gz", 1 << 17, true),
    (METACATACRYST, 1 << 32, true),
];
const METACATACRYST: &str = "HashLife/metacatacryst.mc";

/// Side, rule, generations, and Golly's algorithm and its best step.
const SOUPS_OF_STATES: [(i64, &str, u128, &str, &str); 3] = [
    (256, "/2/3", 768, "Generations", "64"),
    (512, "LifeHistory", 512, "RuleLoader", "64"),
    (1024, "R5,C0,M1,S34..58,B34..45,NM:T1024,1024", 500, "Larger than Life", "500"),
];
/// Each with its generations and Golly's algorithm.
const FILES_OF_STATES: [(&str, u128, &str); 5] = [
    ("WireWorld/primes.mc", 1 << 20, "RuleLoader"),
    ("Loops/Evoloop.rle", 1 << 13, "RuleLoader"),
    ("Self-Rep/JvN/Hutton-replicator.rle", 1 << 16, "JvN"),
    ("Self-Rep/JvN/Boustrophedon-replicator.rle", 1 << 15, "JvN"),
    ("Self-Rep/JvN/N-compressed-replicator.rle", 1 << 18, "JvN"),
];

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let parts: [(_, fn(&Path), _); 6] = [
        ("engines", engines, true),
        ("giants", giants, true),
        ("states", states, true),
        ("loading", loading, true),
        ("area", area, false),
        ("cap", cap, false),
    ];
    for (name, part, needs_golly) in parts {
        if is_wanted(name) && (!needs_golly || has(&["bgolly"], name)) {
            part(folder.path());
        }
    }
}

/// The memory that we and Golly take to do nothing.
fn start_up_memory(folder: &Path) -> [f64; 2] {
    let file = saved(&soup(2, 2, 1, "Life"), folder);
    race([Entrant::vivify(&file, 1, ""), Entrant::golly(&file, 1, "QuickLife")]).map(|best| best.mebibytes)
}

/// Prints a table's heading, and gives the way to race and print each row.
fn table(folder: &Path) -> impl Fn(&str, &Path, u128, Entrant) {
    let start = start_up_memory(folder);
    println!(
        "To start, Vivify takes {:.1} MiB and Golly {:.1}. Memory below is beyond that.",
        start[0], start[1]
    );
    println!("{:40} 1 thread      all    Golly    lead   our MiB Golly MiB", "");
    let rules = golly_patterns().with_file_name("Rules").display().to_string() + "/";
    move |name, file, generations, golly| {
        let ours = |flags: &str| {
            let entrant =
                Entrant::vivify(file, generations, &format!("--max-memory 2000 --keep-states {flags}"));
            if Path::new(&rules).is_dir() { entrant.with(["--rules", &rules]) } else { entrant }
        };
        let [one, all, golly] = race([ours("--threads 1"), ours(""), golly.with(["-s", &rules])]);
        println!(
            "{name:40} {:8.2} {:8.2} {:8.2} {:6.1}× {:9.1} {:9.1}",
            one.seconds,
            all.seconds,
            golly.seconds,
            golly.seconds / all.seconds,
            all.mebibytes - start[0],
            golly.mebibytes - start[1]
        );
    }
}

fn engines(folder: &Path) {
    let row = table(folder);
    for (side, rule, generations) in SOUPS {
        let file = saved(&soup(side, side, 1, rule), folder);
        row(
            &format!("{side}² soup, {rule}"),
            &file,
            generations,
            Entrant::golly(&file, generations, "QuickLife"),
        );
    }
    for (name, generations, is_regular) in FILES {
        if let Some(file) = from_golly(name) {
            let golly = Entrant::golly(&file, generations, if is_regular { "HashLife" } else { "QuickLife" });
            row(name.rsplit('/').next().unwrap(), &file, generations, golly);
        }
    }
}

fn giants(folder: &Path) {
    let row = table(folder);
    for (name, generations) in GIANTS {
        if let Some(file) = giant(name) {
            row(name, &file, generations, Entrant::golly(&file, generations, "HashLife"));
        }
    }
}

fn states(folder: &Path) {
    let row = table(folder);
    for (side, rule, generations, algorithm, step) in SOUPS_OF_STATES {
        let mut document = soup(side, side, 1, "Life");
        document.rule = vivify::Rule::parse_keeping_states(rule).unwrap();
        let file = saved(&document, folder);
        let golly = Entrant::golly(&file, generations, algorithm).with(["-i", step]);
        row(&format!("{side}² soup, {rule:.24}"), &file, generations, golly);
    }
    for (name, generations, algorithm) in FILES_OF_STATES {
        if let Some(file) = from_golly(name) {
            row(
                name.rsplit('/').next().unwrap(),
                &file,
                generations,
                Entrant::golly(&file, generations, algorithm),
            );
        }
    }
}

fn loading(folder: &Path) {
    let file = saved(&soup(8192, 8192, 1, "Life"), folder);
    let [ours, golly] = race([Entrant::vivify(&file, 0, ""), Entrant::golly(&file, 0, "QuickLife")]);
    println!(
        "loading an RLE of {} MB: {:.2} s and {:.0} MiB; Golly {:.2} s and {:.0} MiB",
        file.metadata().unwrap().len() / 1_000_000,
        ours.seconds,
        ours.mebibytes,
        golly.seconds,
        golly.mebibytes
    );
}

fn area(folder: &Path) {
    let [start] = best_of([Entrant::vivify(Path::new("block"), 1, "")]);
    let files = [2000, 6325].map(|side| {
        let file = folder.join(format!("{side}.rle"));
        soup(side, side, 1, "Life").save(&file).unwrap();
        file
    });
    let [small, large] = best_of(files.map(|file| Entrant::vivify(&file, 1000, "")));
    println!(
        "ten times the area (2000² to 6325² soup, 1,000 generations): {:.1}× the time, {:.1}× the memory",
        large.seconds / small.seconds,
        (large.mebibytes - start.mebibytes) / (small.mebibytes - start.mebibytes)
    );
}

fn cap(_: &Path) {
    let Some(file) = from_golly(METACATACRYST) else { return };
    for cap in [128, 32] {
        let capped = Entrant::vivify(&file, 1 << 32, &format!("--max-memory {cap}")).run();
        assert_eq!(capped.population, 96_610_819_553);
        println!(
            "metacatacryst to 2^32 within {cap} MiB: {:.2} s, {:.0} MiB in all",
            capped.seconds, capped.mebibytes
        );
    }
}

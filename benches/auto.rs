//! `auto` beside the best of the other engines, on Golly's whole collection, the giants and soups.

mod measure;

use std::path::{Path, PathBuf};

use measure::common::soup;
use measure::{Entrant, GIANTS, from_golly, giant, golly_patterns, is_wanted};

const RULES: [&str; 9] = [
    "B3/S23",
    "B36/S23",
    "B3678/S34678",
    "B4678/S35678",
    "B36/S125",
    "B368/S245",
    "B3/S2-i34q",
    "B2/S",
    "345/2/4",
];
const SIDES: [i64; 3] = [32, 256, 1024];
/// In seconds. A shorter run isn't counted, and a pattern is run no further once it takes the longest.
const SHORTEST: f64 = 0.1;
const LONGEST: f64 = 2.0;
const CLOSE_ENOUGH: f64 = 1.3;

fn main() {
    if !is_wanted("auto") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let collection = from_golly("").into_iter().flat_map(walkdir::WalkDir::new).map(Result::unwrap);
    let collection = collection.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
    let giants = GIANTS.into_iter().filter_map(|(name, _)| giant(name));
    let files = collection.chain(giants).chain(soups(folder.path()));
    let ratios: Vec<_> = files.flat_map(|file| ratios(&file)).collect();

    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let [over, far_over] = [CLOSE_ENOUGH, 2.0].map(|most| ratios.iter().filter(|&&it| it > most).count());
    println!(
        "{} runs: {mean:.2}× the best, {over} over {CLOSE_ENOUGH}× and {far_over} over 2×",
        ratios.len()
    );
}

fn soups(folder: &Path) -> impl Iterator<Item = PathBuf> {
    RULES.into_iter().flat_map(|rule| SIDES.map(|side| (rule, side))).map(|(rule, side)| {
        let file = folder.join(format!("{} {side}.rle", rule.replace('/', "_")));
        soup(side, side, 1, rule).save(&file).unwrap();
        file
    })
}

/// For 100 generations, then 1,000 and so on, how many times as long `auto` takes as the best engine, itself included.
fn ratios(file: &Path) -> Vec<f64> {
    let mut ratios = Vec::new();
    for generations in (2..=8).map(|power| 10u128.pow(power)) {
        let Some(mut times) = heat(file, generations) else { break };
        let [first, _] = times;
        for _ in 0..2 {
            // A busy spell on the machine shouldn't pass for a bad choice.
            if times[0] > CLOSE_ENOUGH * times[1] {
                let again = heat(file, generations).unwrap_or(times);
                times = [0, 1].map(|at| times[at].min(again[at]));
            }
        }
        let [auto, best] = times;
        if auto >= SHORTEST {
            ratios.push((auto / best).max(1.0));
            if auto > CLOSE_ENOUGH * best {
                println!("{:4.2}× {best:5.2} s: {} to {generations}", auto / best, file.display());
            }
        }
        if first > LONGEST / 4.0 {
            break;
        }
    }
    ratios
}

/// The time on `auto`, and the least on any engine. `None` for a run that is too long, or a file that isn't a pattern.
fn heat(file: &Path, generations: u128) -> Option<[f64; 2]> {
    let rules = golly_patterns().with_file_name("Rules");
    let within = |engine: &str, seconds| {
        let entrant = Entrant::vivify(file, generations, &format!("--engine {engine}"));
        if rules.is_dir() { entrant.with(["--rules", rules.to_str()?]) } else { entrant }
            .seconds_within(seconds)
    };
    let auto = within("auto", LONGEST)?;
    let rivals = if auto < SHORTEST { &[][..] } else { &["hashlife", "tiles", "streamlife"] };
    Some([
        auto,
        rivals.iter().fold(auto, |best, engine| within(engine, best).map_or(best, |it| it.min(best))),
    ])
}

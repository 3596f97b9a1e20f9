//! Timing whole programs side by side.

#![allow(dead_code, reason = "each benchmark uses a different part")]

#[path = "../../tests/common/mod.rs"]
pub mod common;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use vivify::Document;

/// Each with its generations.
pub const GIANTS: [(&str, u128); 6] = [
    ("gemini", 1 << 17),
    ("0hd-demonoid-p438852", 1 << 17),
    ("waterbear", 1 << 12),
    ("lightspeed-telegraph", 1 << 16),
    ("pi", 1 << 28),
    ("caterloopillar-c17", 1 << 14),
];
const HEATS: usize = 3;
const GNU_TIME: &str = "/usr/bin/time";

/// Whether the words after `cargo bench --` ask for this part. No words ask for all.
pub fn is_wanted(name: &str) -> bool {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    words.is_empty() || words.iter().any(|word| name.contains(word))
}

pub fn golly_patterns() -> PathBuf {
    std::env::var_os("GOLLY_PATTERNS").unwrap_or("/usr/share/golly/Patterns".into()).into()
}

/// A file from Golly's collection, which `GOLLY_PATTERNS` can locate.
pub fn from_golly(name: &str) -> Option<PathBuf> {
    let file = Some(golly_patterns().join(name)).filter(|file| file.exists());
    file.or_else(|| {
        eprintln!("skipped: {name}, because Golly's collection is not installed");
        None
    })
}

/// A famous engineered pattern, from the folder that `GIANTS` names.
pub fn giant(name: &str) -> Option<PathBuf> {
    let file = std::env::var_os("GIANTS").map(|folder| Path::new(&folder).join(format!("{name}.mc.gz")));
    file.filter(|file| file.exists()).or_else(|| {
        eprintln!("skipped: {name}, because GIANTS names no folder with {name}.mc.gz");
        None
    })
}

pub fn saved(document: &Document, folder: &Path) -> PathBuf {
    let file = folder.join("pattern.rle");
    document.save(&file).unwrap();
    file
}

pub struct Entrant(Vec<String>);

#[derive(Clone)]
pub struct Outcome {
    pub seconds: f64,
    /// Peak resident memory, or NaN without GNU time.
    pub mebibytes: f64,
    pub population: u128,
}

impl Entrant {
    pub fn vivify(file: &Path, generations: u128, flags: &str) -> Self {
        Self::new(common::VIVIFY, &format!("run --json -g {generations} {flags}"), file)
    }

    pub fn golly(file: &Path, generations: u128, algorithm: &str) -> Self {
        Self::new("bgolly", &format!("-M 2000 -m {generations}"), file).with(["-a", algorithm])
    }

    pub fn with(mut self, words: [&str; 2]) -> Self {
        self.0.splice(self.0.len() - 1..self.0.len() - 1, words.map(String::from));
        self
    }

    fn new(program: &str, flags: &str, file: &Path) -> Self {
        let words = [program].into_iter().chain(flags.split_whitespace()).chain(file.to_str());
        Self(words.map(String::from).collect())
    }

    /// `None` if it fails, or has to be stopped.
    pub fn seconds_within(&self, seconds: f64) -> Option<f64> {
        let (began, mut command) = (Instant::now(), assert_cmd::Command::new(&self.0[0]));
        command.args(&self.0[1..]).timeout(Duration::from_secs_f64(seconds)).ok().ok()?;
        Some(began.elapsed().as_secs_f64())
    }

    pub fn run(&self) -> Outcome {
        let has_time = cfg!(target_os = "linux") && Path::new(GNU_TIME).exists();
        let wrapper = if has_time { &[GNU_TIME, "-f", "%M"][..] } else { &[] };
        let mut words = wrapper.iter().copied().chain(self.0.iter().map(String::as_str));

        let began = Instant::now();
        let done = Command::new(words.next().unwrap()).args(words).output().unwrap();
        let seconds = began.elapsed().as_secs_f64();

        let [out, errors] = [&done.stdout, &done.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(done.status.success(), "{:?} failed: {errors}", self.0);
        let kibibytes = errors.lines().last().and_then(|line| line.parse().ok()).unwrap_or(f64::NAN);
        Outcome { seconds, mebibytes: kibibytes / 1024.0, population: population_in(&out) }
    }
}

/// From our JSON, or from Golly's last line, which is "generation: population".
fn population_in(out: &str) -> u128 {
    let figure = match serde_json::from_str::<serde_json::Value>(out) {
        Ok(answer) => answer["population"].as_str().unwrap().to_owned(),
        Err(_) => out.rsplit(": ").next().unwrap().trim().replace(',', ""),
    };
    figure.parse().unwrap()
}

/// Each entrant's best of a few heats. They take turns, so that a busy spell on the machine slows all alike.
pub fn best_of<const N: usize>(entrants: [Entrant; N]) -> [Outcome; N] {
    let heats: Vec<_> = (0..HEATS).map(|_| entrants.each_ref().map(Entrant::run)).collect();
    std::array::from_fn(|at| {
        heats.iter().map(|heat| heat[at].clone()).min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap()
    })
}

/// The same, for entrants that do the same work and so must agree.
pub fn race<const N: usize>(entrants: [Entrant; N]) -> [Outcome; N] {
    let outcomes = best_of(entrants);
    assert!(outcomes.iter().all(|outcome| outcome.population == outcomes[0].population), "they disagree");
    outcomes
}

/// The value below which `fraction` of the samples lie.
pub fn percentile(samples: &[f64], fraction: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * fraction).ceil() as usize]
}

//! What the tests and benchmarks that use outside programs share.
#![allow(dead_code, reason = "the tests and the benchmarks use different parts")]

pub mod browser;
pub mod visitor;
pub mod window;

use std::io::Write;
use std::path::Path;
use std::process::Command;

use vivify::{Document, Point};

pub const VIVIFY: &str = env!("CARGO_BIN_EXE_vivify");

/// Whether these programs are installed. If not, the caller is skipped and says so, except in CI, where it fails.
pub fn has(programs: &[&str], purpose: &str) -> bool {
    let is_installed = |program: &str| {
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
            .any(|folder| folder.join(program).exists())
    };
    let Some(missing) = programs.iter().find(|program| !is_installed(program)) else { return true };
    assert!(std::env::var_os("VIVIFY_REQUIRE_TOOLS").is_none(), "{missing} is needed for {purpose}");
    // Written directly, since the test harness hides what a passing test prints.
    let _ = writeln!(std::io::stderr(), "skipped: {purpose}, because {missing} is not installed");
    false
}

/// A half-full rectangle, centred on the origin.
pub fn soup(width: i64, height: i64, seed: u64, rule: &str) -> Document {
    let mut random = fastrand::Rng::with_seed(seed);
    let cells = (0..height).flat_map(|y| (0..width).map(move |x| Point::new(x - width / 2, y - height / 2)));
    let mut document = Document::default();
    (document.pattern, document.rule) = (cells.filter(|_| random.bool()).collect(), rule.parse().unwrap());
    document
}

/// The cells, relative to the corner of their bounds, in order.
pub fn shape(document: &Document) -> Vec<Point> {
    let corner = document.pattern.bounds().map(|bounds| bounds.corner()).unwrap_or_default();
    let mut cells: Vec<_> = document.pattern.cells().map(|cell| cell - corner).collect();
    cells.sort_unstable();
    cells
}

/// What Golly makes of a file at a generation, through the format of `extension`.
pub fn golly(file: &Path, generation: u128, extension: &str) -> Document {
    let out = file.with_file_name(format!("from-golly.{extension}"));
    let _ = std::fs::remove_file(&out);
    let algorithm =
        if extension == "mc" || file.to_string_lossy().contains(".mc") { "HashLife" } else { "QuickLife" };
    let done = Command::new("bgolly")
        .args(["-a", algorithm, "-m", &generation.to_string(), "-o"])
        .args([&out, file])
        .output()
        .unwrap();
    assert!(
        done.status.success(),
        "bgolly refused {}: {}",
        file.display(),
        String::from_utf8_lossy(&done.stdout)
    );
    Document::open(out).unwrap().document
}

pub fn vivify(folder: &Path, words: &str) -> std::process::Output {
    Command::new(VIVIFY).args(words.split(' ')).current_dir(folder).output().unwrap()
}

pub fn answer(folder: &Path, words: &str) -> serde_json::Value {
    let done = vivify(folder, words);
    assert!(done.status.success(), "{words}: {}", String::from_utf8_lossy(&done.stderr));
    serde_json::from_slice(&done.stdout).unwrap()
}

pub fn refusal(folder: &Path, words: &str) -> String {
    let done = vivify(folder, words);
    assert_eq!((done.status.code(), &done.stdout[..]), (Some(1), &[][..]), "{words}");
    String::from_utf8(done.stderr).unwrap()
}

//! `vivify census` and `vivify search` on 16 × 16 soups, as whole processes.

mod measure;

use std::process::Command;
use std::time::Instant;

use measure::common::{VIVIFY, soup};
use measure::{is_wanted, percentile, saved};

fn main() {
    is_wanted("census").then(census);
    is_wanted("search").then(search);
}

fn search() {
    for (soups, flags) in [(100_000, &["--threads", "1"][..]), (1_000_000, &[])] {
        let began = Instant::now();
        let done = Command::new(VIVIFY).args(["search", "--soups", &soups.to_string()]).args(flags).output();
        assert!(done.unwrap().status.success());
        println!(
            "search of {soups} soups {flags:?}: {:.0} a second",
            f64::from(soups) / began.elapsed().as_secs_f64()
        );
    }
}

fn census() {
    let folder = tempfile::tempdir().unwrap();
    let time = |seed| {
        let file = saved(&soup(16, 16, seed, "Life"), folder.path());
        let began = Instant::now();
        let done = Command::new(VIVIFY).args(["census", "--json"]).arg(file).output().unwrap();
        assert!(done.stdout.starts_with(br#"{"settled":true"#), "soup {seed} didn't settle");
        began.elapsed().as_secs_f64() * 1e3
    };
    let times: Vec<_> = (0..200).map(time).collect();
    let [median, high, most] = [0.5, 0.95, 1.0].map(|fraction| percentile(&times, fraction));
    println!(
        "census of 200 soups of 16²: median {median:.0} ms, 95th percentile {high:.0} ms, longest {most:.0} ms"
    );
}

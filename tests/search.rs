//! `vivify search` as people run it: shared out, interrupted, resumed and merged.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::common::{VIVIFY, has};
use serde_json::Value;

fn vivify(folder: &Path, words: &str) -> Output {
    Command::new(VIVIFY).args(words.split(' ')).current_dir(folder).output().unwrap()
}

fn answer(folder: &Path, words: &str) -> Value {
    let done = vivify(folder, words);
    assert!(done.status.success(), "{words}: {}", String::from_utf8_lossy(&done.stderr));
    serde_json::from_slice(&done.stdout).unwrap()
}

fn refusal(folder: &Path, words: &str) -> String {
    let done = vivify(folder, words);
    assert_eq!((done.status.code(), &done.stdout[..]), (Some(1), &[][..]), "{words}");
    String::from_utf8(done.stderr).unwrap()
}

#[test]
fn every_soup_that_is_reported_works_as_a_pattern() {
    let here = Path::new(".");
    for options in [
        "--seed demo --rule HighLife --symmetry D2_+1",
        "--seed de\u{ad}mo",
        "--seed \u{2060}\"demo\u{ad} --rule Life:T30,30",
    ] {
        let tally = answer(here, &format!("search --soups 30 --json {options}"));
        let rarest = tally["objects"].as_array().unwrap().last().unwrap();
        let census = answer(here, &format!("census --json {}", rarest["soup"].as_str().unwrap()));
        assert!(
            census["objects"].as_array().unwrap().iter().any(|object| object["apgcode"] == rarest["apgcode"])
        );
        let longest = &tally["longest"][0];
        let census = answer(here, &format!("census --json {}", longest["soup"].as_str().unwrap()));
        assert_eq!(census["generation"], longest["lifespan"]);
    }
}

#[test]
fn gnu_parallel_shares_a_search_out() {
    if !has(&["parallel"], "sharing a search out") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let script = "seq 0 100 300 | parallel \"$0\" search --seed demo --first {} --soups 100 --threads 1 -o part-{}.json \
        && \"$0\" search --merge part-*.json -o all.json";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, VIVIFY]).current_dir(folder.path()).env("PARALLEL_HOME", folder.path());
    assert!(shell.stdout(Stdio::null()).status().unwrap().success());
    let whole = answer(folder.path(), "search --seed demo --soups 400 --json");
    assert_eq!(answer(folder.path(), "search --merge all.json --json"), whole);
}

#[test]
fn no_tally_is_lost_or_counted_twice() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    answer(here, "search --seed a --soups 10 -o a.json --json");
    answer(here, "search --seed b --soups 5 -o b.json --json");
    answer(here, "search --seed a --first 10 --soups 5 --rule B36/S23 -o other.json --json");
    std::fs::write(here.join("notes.txt"), "mine").unwrap();
    for (words, cause) in [
        ("search --merge a.json a.json", "overlap"),
        ("search --merge a.json other.json", "B36/S23"),
        ("search --merge b.json -o a.json", "name it among"),
        ("search --rule HighLife -o a.json", "B36/S23"),
        ("search -o notes.txt", "isn't a tally"),
        ("search --merge gone.json", "gone.json"),
        ("search --rule WireWorld", "two states"),
        ("search --seed a@b", "seed"),
        ("search --seed a\u{200b}b", "seed"),
    ] {
        assert!(refusal(here, words).contains(cause), "{words}");
    }
    assert_eq!(std::fs::read_to_string(here.join("notes.txt")).unwrap(), "mine");
    assert_eq!(
        answer(here, "search --soups 25 -o a.json --json"),
        answer(here, "search --seed a --soups 25 --json")
    );
    assert_eq!(answer(here, "search --merge a.json b.json -o a.json --json")["soups"], 30);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_search_keeps_its_tally_and_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut search = Command::new(VIVIFY);
    search.args("search --seed demo --soups 1e9 --json -o t.json".split(' ')).current_dir(folder.path());
    let search = search.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It is under way once it has used some of the processor's time.
    let ticks = || {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", search.id())).unwrap();
        status.rsplit(')').next().unwrap().split_whitespace().nth(11).unwrap().parse::<u32>().unwrap()
    };
    crate::common::window::eventually("the search to start", || ticks() >= 40);
    Command::new("sh").args(["-c", &format!("kill -INT {}", search.id())]).status().unwrap();
    let done = search.wait_with_output().unwrap();
    let stopped: Value = serde_json::from_slice(&done.stdout).unwrap();
    assert!(String::from_utf8_lossy(&done.stderr).contains("--resume t.json"));
    assert_eq!((done.status.code(), &stopped["unfinished"]["count"]), (Some(1), &1_000_000_000.into()));

    let last = stopped["ranges"].as_array().unwrap().last().unwrap();
    let soups = last["first"].as_u64().unwrap() + last["count"].as_u64().unwrap() + 50;
    let resumed = answer(folder.path(), &format!("search --resume t.json --soups {soups} --json"));
    assert_eq!(resumed, answer(folder.path(), &format!("search --seed demo --soups {soups} --json")));
}

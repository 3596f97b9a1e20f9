//! `vivify find`: its answers, its files and its exit statuses.

use std::path::Path;

use serde_json::{Value, json};

use crate::common::{answer, refusal, vivify};

fn find(words: &str) -> Value {
    answer(Path::new("."), &format!("find {words} --json"))
}

#[test]
fn each_outcome_is_a_success_and_says_which_it_is() {
    let block = json!([[0, 0], [1, 0], [0, 1], [1, 1]]);
    assert_eq!(
        find("oscillator --period 1 --box 2x2"),
        json!({"outcome": "found", "cells": block, "population": "4", "rule": "B3/S23"})
    );
    assert_eq!(
        find("ship --period 4 --dy -2 --width 4 --rule HighLife"),
        json!({"outcome": "none", "cells": null, "population": null, "rule": "B36/S23"})
    );
    let hopeless = find("ship --period 19 --dy 3 --box 30x30 --seconds 0.1");
    assert_eq!([&hopeless["outcome"], &hopeless["reason"]], ["gave-up", "its time ran out"]);
}

#[test]
fn a_saved_parent_runs_into_the_pattern_where_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    // Under the last rule the parent is an odd generation, which the file must say.
    for rule in ["B3/S23", "B0123478/S01234678", "B013468/S02"] {
        std::fs::write(
            folder.join("child.rle"),
            format!("#CXRLE Pos=-40,7\nx = 3, y = 1, rule = {rule}\n3o!"),
        )
        .unwrap();
        assert_eq!(
            answer(folder, "find parent child.rle -o parent.rle --json")["outcome"],
            "found",
            "{rule}"
        );
        let end = answer(folder, "run parent.rle -g 1 --json");
        assert_eq!(end["bounds"], json!({"x": -40, "y": 7, "width": 3, "height": 1}), "{rule}");
        assert_eq!(end["population"], "3");
    }
    assert!(vivify(folder, "find oscillator --period 3 --box 3x3 -o none.rle").status.success());
    assert!(!folder.join("none.rle").exists());
}

#[test]
fn a_history_pattern_says_which_cells_must_be_dead() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("drawing.rle"), "x = 2, y = 3, rule = LifeHistory\nDB$2A$F!").unwrap();
    let still = answer(folder.path(), "find still drawing.rle --fewest --json");
    assert_eq!(
        [&still["population"], &still["fewest"], &still["rule"]],
        [&json!("5"), &json!(true), &json!("B3/S23")]
    );
}

#[test]
fn collisions_are_tallied_or_counted_out() {
    let tally = find("collision");
    assert_eq!([&tally["collisions"], &tally["tally"][0]["leaves"]], [&json!(71), &json!("nothing")]);
    let ponds = find("collision --makes pond --count 9");
    assert_eq!((ponds["more"].as_array().unwrap().len(), &ponds["reason"]), (1, &Value::Null));
}

#[test]
fn a_file_with_two_readings_is_sent_to_a_command_that_can_choose() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("two.txt"), "0 1\n1 0\n1 1\n").unwrap();
    let said = refusal(folder.path(), "find parent two.txt");
    assert!(said.contains("--format pairs in `vivify run`"), "{said}");
}

#[test]
fn what_cant_be_searched_is_refused() {
    for (words, cause) in [
        ("oscillator --period 3 --box 4000000000x4000000000", "the limit is 200,000"),
        ("parent glider --margin 4000000000", "the limit is 40,000"),
        ("ship --period 4 --box 5x5", "must move"),
        ("ship --period 4 --dx 1 --dy 1 --width 5", "--box"),
        ("ship --period 4 --dx 1 --dy 1 --box 5x5 --mirror", "can't have the symmetry"),
        ("oscillator --period 2 --box 2x2 --fixed glider", "outside the box"),
        ("collision --gliders 4", "two or three"),
        ("collision --rule B2/S", "isn't a glider"),
        ("collision --makes r-pentomino", "must be a still life"),
        ("parent glider --rule WireWorld", "two states"),
    ] {
        let message = refusal(Path::new("."), &format!("find {words}"));
        assert!(message.contains(cause), "{words}: {message}");
    }
}

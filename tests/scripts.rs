//! `vivify script`: Golly's API in both languages, and how scripts end.

use std::fs;
use std::path::Path;
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;

use crate::common::{VIVIFY, has};

struct Outcome {
    status: Option<i32>,
    report: Value,
    out: String,
    errors: String,
}

fn run_in(folder: &Path, name: &str, text: &str, arguments: &[&str]) -> Outcome {
    fs::write(folder.join(name), text).unwrap();
    let mut command = Command::new(VIVIFY);
    command.current_dir(folder).env("HOME", folder).env("XDG_DATA_HOME", folder).env("VIVIFY_GOLLY", folder);
    let done = command
        .args(["script", name, "--json"])
        .args(arguments)
        .timeout(Duration::from_secs(120))
        .output()
        .unwrap();
    let [out, errors] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let report = serde_json::from_str(out.lines().last().unwrap_or_else(|| panic!("{errors}"))).unwrap();
    Outcome { status: done.status.code(), report, out, errors }
}

fn lua(text: &str, arguments: &[&str]) -> Outcome {
    run_in(tempfile::tempdir().unwrap().path(), "mine.lua", &format!("local g = golly() {text}"), arguments)
}

fn python(text: &str, arguments: &[&str]) -> Outcome {
    run_in(tempfile::tempdir().unwrap().path(), "mine.py", &format!("import golly as g; {text}"), arguments)
}

fn has_python() -> bool {
    has(&["python3"], "scripts in Python")
}

/// Calls, and what the last of them gives. They are written in Lua, and are Python too but for their brackets.
const CALLS: &[(&str, &str)] = &[
    ("g.putcells(g.parse('bo$2bo$3o!')); g.hash(g.getrect())", "-1009722861"),
    ("g.putcells({2,1, 0,1, 1,0}); g.getcells(g.getrect())", "1,0,0,1,2,1"),
    ("g.transform({2,1, 0,1}, 10, 0, 0, -1, 1, 0)", "9,2,9,0"),
    ("g.join({0,0}, {0,0})", "0,0,0,0"),
    ("g.join({0,0}, {1,1,2})", "0,0,1,1,1,2,0"),
    ("g.evolve({0,0, 1,0, 2,0}, 1)", "1,-1,1,0,1,1"),
    ("g.run(5); g.getgen()", "0"),
    ("g.putcells({0,0, 1,0, 2,0}); g.setstep(3); g.step(); g.getgen(',')", "1,000"),
    ("g.putcells({0,0, 1,0, 2,0}); g.run(3); g.reset(); g.getrect()", "0,0,3,1"),
    (
        "g.putcells({0,0, 1,0}); g.putcells({1,0, 2,0}, 0, 0, 1, 0, 0, 1, 'xor'); g.getcells(g.getrect())",
        "0,0,2,0",
    ),
    (
        "g.setrule('LifeHistory'); g.setcell(0, 0, 3); g.putcells({0,0,6}, 0, 0, 1, 0, 0, 1, 'xor'); g.getcell(0, 0)",
        "5",
    ),
    (
        "g.setrule('LifeHistory'); g.setcell(0, 0, 4); g.setcell(1, 0, 2); g.getcells(g.getrect())",
        "0,0,4,1,0,2,0",
    ),
    ("g.getcell(0, 0); g.setcell(0, 0, 1); g.getcell(0, 0)", "1"),
    ("g.putcells({0,0, 1,0, 2,0}); g.getcell(0, 0); g.run(1); g.getcell(0, 0)", "0"),
    ("g.setcell(0, 0, 1); g.getcell(0, 0); g.addlayer(); g.getcell(0, 0)", "0"),
    ("g.setcell(0, 0, 1); g.clone(); g.setcell(1, 0, 1); g.dellayer(); g.getpop()", "2"),
    ("g.setcell(1, 1, 1); g.select({0,0,4,3}); g.cut(); g.paste(10, 10, 'or'); g.getrect()", "11,11,1,1"),
    (
        "g.setcell(0, 0, 1); g.select({0,0,4,2}); g.rotate(0); g.join(g.getselrect(), g.getrect())",
        "1,-1,2,4,2,-1,1,1",
    ),
    ("g.store({5,5, 6,5}, 'two.rle'); g.load('two.rle')", "0,0,1,0"),
    ("g.setcell(7, -7, 1); g.save('one.mc', 'mc'); g.new(''); g.open('one.mc'); g.getrect()", "7,-7,1,1"),
    ("g.setrule('b3/s23:T10,8'); g.getheight()", "8"),
    ("g.getstring('How many?', 'some')", "some"),
];

#[test]
fn both_languages_get_gollys_answers() {
    let script = |start: &str, say: fn(&str) -> String| {
        let case = |(calls, _): &(&str, &str)| {
            let (first, last) = calls.rsplit_once("; ").unwrap_or(("g.update()", calls));
            format!("g.setrule('Life'); g.new(''); {first}; {}\n", say(last))
        };
        CALLS.iter().map(case).fold(start.to_owned(), |script, line| script + &line)
    };
    let mut outcomes = vec![lua(
        &script(
            "local function say(v) print(type(v) == 'table' and table.concat(v, ',') or v) end\n",
            |call| format!("say({call})"),
        ),
        &[],
    )];
    if has_python() {
        let text =
            script("say = lambda v: print(','.join(map(str, v)) if type(v) == list else v)\n", |call| {
                format!("say({call})")
            });
        outcomes.push(python(&text.replace('{', "[").replace('}', "]"), &[]));
    }
    for outcome in outcomes {
        assert_eq!(outcome.status, Some(0), "{}", outcome.errors);
        for ((calls, wanted), said) in CALLS.iter().zip(outcome.out.lines()) {
            assert_eq!(said, *wanted, "{calls}");
        }
    }
}

#[test]
fn it_takes_a_pattern_a_selection_and_answers_and_reports_in_json() {
    let folder = tempfile::tempdir().unwrap();
    let text = "local g = golly() io.write('open line') g.copy() g.run(g.getstring('') + g.getstring('', '1')) g.exit('done')";
    let outcome = run_in(
        folder.path(),
        "mine.lua",
        text,
        &["xq4_153", "--select=0,0,4,1", "--answer=3", "-o", "out.rle"],
    );
    let Outcome { status, report, .. } = outcome;
    assert_eq!((status, &report["generation"], &report["message"]), (Some(0), &"4".into(), &"done".into()));
    assert!(report["clipboard"].as_str().unwrap().starts_with("x = 4, y = 1, rule = B3/S23\n"));
    assert_eq!(vivify::Document::open(folder.path().join("out.rle")).unwrap().document.generation, 4);
    assert_eq!(lua("", &[]).report["message"], Value::Null);
}

#[test]
fn a_failure_names_its_file_and_line_and_writes_no_output() {
    let folder = tempfile::tempdir().unwrap();
    let fails = |name: &str, text: &str, words: &[&str]| {
        let outcome = run_in(folder.path(), name, text, &["-o", "out.rle"]);
        assert_eq!((outcome.status, folder.path().join("out.rle").exists()), (Some(1), false), "{text}");
        assert!(words.iter().all(|word| outcome.errors.contains(word)), "{}", outcome.errors);
    };
    fails(
        "a.lua",
        "local function f()\ngolly().overlay('create 1 1') end\nf()",
        &["a.lua:2: overlay:", "a.lua:3: in main"],
    );
    fails("a.lua", "\nlocal = 1", &["a.lua:2:"]);
    fails("a.lua", "local function f() return 1 + f() end f()", &["stack overflow"]);
    fails("a.lua", "golly().open('é.rle')", &["a.lua:1: open:", "é.rle"]);
    fails("a.lua", "require 'oplus'", &["a.lua:1:", "overlay"]);
    fails("a.lua", "while golly().getstring('Name?') == '' do end", &["--answer"]);
    if has_python() {
        fails(
            "a.py",
            "import golly\ndef f():\n  golly.setcell(0, 0, 2)\nf()",
            &["a.py:3: RuntimeError: setcell:", "line 4"],
        );
        fails("a.py", "\nprint 'hello'", &["a.py:2: this is Python 2"]);
        fails("a.py", "\n\nfor i in xrange(3): pass", &["a.py:3: this is Python 2"]);
    }
}

#[test]
fn a_script_that_takes_too_much_memory_or_dies_keeps_its_work() {
    for greed in [
        "local t = {} while true do t[#t + 1] = {} end",
        "local s = 'x' while true do s = s .. s end",
        "pcall(string.rep, 'x', 1e9)",
    ] {
        let outcome = lua(&format!("g.setcell(0, 0, 1) {greed}"), &["--max-memory", "32"]);
        assert!(outcome.errors.contains("memory that Lua may have"), "{greed}: {}", outcome.errors);
        assert_eq!((outcome.status, &outcome.report["population"]), (Some(1), &"1".into()));
    }
    if has_python() {
        let outcome = python("import os; g.setcell(0, 0, 1); g.update(); os._exit(3)", &[]);
        assert!(outcome.errors.contains("Python ended in the middle"), "{}", outcome.errors);
        assert_eq!((outcome.status, &outcome.report["population"]), (Some(1), &"1".into()));
    }
}

#[test]
fn without_python_it_says_how_to_get_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.py"), "").unwrap();
    let mut command = Command::new(VIVIFY);
    let done = command
        .current_dir(&folder)
        .args(["script", "a.py"])
        .env("PATH", "")
        .env_remove("VIVIFY_PYTHON")
        .assert();
    assert!(String::from_utf8_lossy(&done.code(1).get_output().stderr).contains("python.org"));
}

#[test]
fn gplus_and_glife_are_built_in_and_another_supplies_what_they_lack() {
    let folder = tempfile::tempdir().unwrap();
    for (file, text) in [
        ("gplus/init.lua", "return {extra = 7, int = 0}"),
        ("gplus/text.lua", "return 8"),
        ("glife/__init__.py", "extra = 7"),
        ("glife/text.py", "size = 8"),
    ] {
        fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
        fs::write(folder.path().join(file), text).unwrap();
    }
    let text = "local gp, objects = require 'gplus', require 'gplus.objects'
        local both = objects.glider[4].t(9, 0, gp.rcw) + objects.block
        both.put() golly().show(gp.getminbox(both).wd .. gp.int(gp.extra + 0.5) .. require 'gplus.text')";
    let mut outcomes = vec![run_in(folder.path(), "a.lua", text, &[])];
    if has_python() {
        let text = "from glife.base import *; import glife, glife.text
both = glider[4](9, 0, rcw) + block
both.put(); golly.show(f'{getminbox(both).wd}{glife.extra}{glife.text.size}')";
        outcomes.push(run_in(folder.path(), "a.py", text, &[]));
    }
    for Outcome { report, errors, .. } in outcomes {
        assert_eq!((&report["population"], &report["message"]), (&"9".into(), &"1178".into()), "{errors}");
    }
}

#[test]
fn the_module_vivify_identifies_counts_splits_and_draws() {
    let folder = tempfile::tempdir().unwrap();
    let text = "local g, v = golly(), require 'vivify'
        g.putcells(v.pattern('glider')) g.putcells(v.pattern('xs4_33'), -20, 20)
        local objects = v.objects()
        v.picture('it.png', {cells = objects[1], scale = 4})
        g.show(#objects .. v.identify(objects[1]).name .. v.census(v.pattern('r-pentomino')).generation)";
    let mut outcomes = vec![run_in(folder.path(), "a.lua", text, &[])];
    assert!(fs::read(folder.path().join("it.png")).unwrap().starts_with(b"\x89PNG"));
    if has_python() {
        let text = "import golly as g, vivify as v
g.putcells(v.pattern('glider')); g.putcells(v.pattern('xs4_33'), -20, 20)
objects = v.objects()
v.picture('it.svg', cells=objects[0], scale=4)
g.show(str(len(objects)) + v.identify(objects[0])['name'] + v.census(v.pattern('r-pentomino'))['generation'])";
        outcomes.push(run_in(folder.path(), "a.py", text, &[]));
        assert!(folder.path().join("it.svg").exists());
    }
    for Outcome { report, errors, .. } in outcomes {
        assert_eq!(report["message"], "2glider1103", "{errors}");
    }
}

#[test]
fn the_manuals_scripts_run() {
    for block in include_str!("../docs/scripting.md").split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        let name = match language.trim() {
            "lua" => "a.lua",
            "python" if has_python() => "a.py",
            _ => continue,
        };
        let outcome = run_in(tempfile::tempdir().unwrap().path(), name, text, &["glider"]);
        assert_eq!(outcome.status, Some(0), "{text}: {}", outcome.errors);
    }
}

#[test]
fn a_script_can_find_patterns() {
    let text = "local find = require('vivify').find
        g.putcells(g.parse('3o$o!'))
        local hash, parent = g.hash({0, 0, 3, 2}), find('parent', { generations = 2 })
        g.new('') g.putcells(parent.cells) g.run(2)
        assert(parent.outcome == 'found' and g.getpop() == '4' and g.hash({0, 0, 3, 2}) == hash)
        assert(find('ship', { period = 4, dy = 2, width = 4 }).outcome == 'none')
        assert(#find('oscillator', { period = 2, box = {5, 5}, fewest = true }).cells == 6)
        assert(#find('still', { cells = {0, 0, 1, 1}, dead = {1, 0}, fewest = true }).cells == 8)
        assert(find('collision').results[1].count == 28)
        find('oscillator', { period = -1, box = {3, 3} })";
    let Outcome { status, errors, .. } = lua(text, &[]);
    assert!(status == Some(1) && errors.contains(":10: find: period must be a whole number"), "{errors}");
    if has_python() {
        let text = "import vivify; g.show(vivify.find('ship', period=4, dx=1, dy=1, box=[4, 4])['outcome'])";
        assert_eq!(python(text, &[]).report["message"], "found");
    }
}

#[test]
fn an_unfinished_tally_is_found_and_says_why_there_may_be_more() {
    // The whole tally takes minutes. The time is doubled until it is enough for a first collision.
    let text = "local find, seconds, tally = require('vivify').find, 0.05
        repeat
            seconds = 2 * seconds
            tally = find('collision', { gliders = 3, seconds = seconds })
        until tally.results
        g.show(tally.outcome .. ': ' .. tally.reason)";
    let Outcome { report, errors, .. } = lua(text, &[]);
    assert_eq!(report["message"], "found: its time ran out", "{errors}");
}

#[test]
fn a_collisions_target_is_only_its_live_cells() {
    // A block with a marked cell, and one cell of history.
    let text = "g.setrule('LifeHistory')
        g.show(require('vivify').find('collision', { target = {0,0,1, 1,0,1, 0,1,1, 1,1,3, 5,5,2} }).description)";
    let Outcome { report, errors, .. } = lua(text, &[]);
    assert!(report["message"].as_str().is_some_and(|it| it.starts_with("6 collisions")), "{report} {errors}");
}

#[test]
fn a_bad_option_is_refused_by_its_name() {
    for (options, refusal) in [
        ("cells = 'x'", "picture: cells must be a list of cells"),
        ("area = {1, 2}", "picture: area must be a rectangle"),
        ("theme = {}", "picture: theme must be a name"),
        ("fps = 51", "picture: fps must be a whole number from 1 to 50"),
    ] {
        let Outcome { errors, .. } =
            lua(&format!("require('vivify').picture('it.png', {{ {options} }})"), &[]);
        assert!(errors.contains(refusal), "{errors}");
    }
}

#[test]
fn a_folder_is_set_from_beside_the_script() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("scripts/own")).unwrap();
    fs::write(folder.path().join("scripts/own/it.rle"), "x = 3, y = 1\n3o!").unwrap();
    let text =
        "local g = golly() g.setdir('files', 'own') g.open(g.getdir('files') .. 'it.rle') g.show(g.getpop())";
    let Outcome { report, errors, .. } = run_in(folder.path(), "scripts/a.lua", text, &[]);
    assert_eq!(report["message"], "3", "{errors}");
}

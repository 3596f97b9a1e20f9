//! The same Lua scripts in `vivify script` and in Golly, and the first of them in Python.
//!
//! Golly needs a window, so it runs under Xvfb. Times are CPU time, less that of a script which does nothing.

mod measure;

use std::fs;
use std::path::Path;
use std::process::Command;

use measure::common::{VIVIFY, has};
use measure::is_wanted;

const HEATS: usize = 3;

/// Each sets `result`, on which the two programs must agree. Starting with `new` spares Golly its record for undo.
const SCRIPTS: [(&str, &str); 3] = [
    (
        "a million setcell and getcell",
        "g.new('')
        for y = 0, 999 do for x = 0, 999 do g.setcell(x, y, (x * y + x) % 3 // 2) end end
        for y = 0, 999 do for x = 0, 999 do result = result + g.getcell(x, y) end end",
    ),
    (
        "100,000 rounds of run(100)",
        "for round = 1, 100000 do
            local cells = {}
            for at = 0, 35 do
                if coin() then cells[#cells + 1] = at % 6 cells[#cells + 1] = at // 6 end
            end
            g.new('') g.putcells(cells) g.run(100)
            result = result + tonumber(g.getpop())
        end",
    ),
    (
        "a long run",
        "g.new('')
        for y = 0, 511 do for x = 0, 511 do if coin() then g.setcell(x, y, 1) end end end
        g.run(100000)
        result = g.getpop()",
    ),
];

const PYTHON: &str = "import golly as g
g.new('')
for y in range(1000):
    for x in range(1000):
        g.setcell(x, y, (x * y + x) % 3 // 2)
open('result', 'w').write(str(sum(g.getcell(x, y) for y in range(1000) for x in range(1000))))";

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("bench.lua");
    let write = |algorithm: &str, body: &str| {
        let script = format!(
            "local g, result, seed = golly(), 0, 1
            local function coin() seed = (seed * 1103515245 + 12345) % 2147483648 return seed >= 1073741824 end
            g.setalgo('{algorithm}')
            {body}
            local file = io.open('result', 'w') file:write(result) file:close() os.exit(0)"
        );
        fs::write(&file, script).unwrap();
    };
    let golly = ["/usr/games/golly", "/usr/bin/golly"].into_iter().find(|path| Path::new(path).exists());
    let golly = golly.filter(|_| has(&["xvfb-run"], "the comparison with Golly"));
    let ours = || best_time(&[], &[VIVIFY, "script"], &file);
    let theirs = || golly.map(|golly| best_time(&["xvfb-run", "-a"], &[golly], &file));

    write("QuickLife", "");
    let (our_start, their_start) = (ours().0, theirs().map_or(0.0, |outcome| outcome.0));
    for (name, body) in SCRIPTS.into_iter().filter(|script| is_wanted(script.0)) {
        write("QuickLife", body);
        let (seconds, result) = ours();
        print!("{name}: {:.2} s", seconds - our_start);
        for algorithm in &["QuickLife", "HashLife"][..1 + usize::from(name == "a long run")] {
            // Golly redraws its window in each round, and would take many minutes over them all.
            let shortened = body.replace("round = 1, 100000", "round = 1, 1000");
            let (scale, sign) = if shortened == body { (1.0, "") } else { (100.0, "about ") };
            write(algorithm, &shortened);
            if let Some((their_seconds, their_result)) = theirs() {
                assert_eq!(
                    if shortened == body { result.clone() } else { ours().1 },
                    their_result,
                    "they disagree"
                );
                print!(", {algorithm} {sign}{:.2} s", scale * (their_seconds - their_start));
            }
        }
        println!();
    }
    if is_wanted("python") && has(&["python3"], "the benchmark in Python") {
        let file = file.with_extension("py");
        fs::write(&file, PYTHON).unwrap();
        println!(
            "{} in Python, with its start: {:.2} s",
            SCRIPTS[0].0,
            best_time(&[], &[VIVIFY, "script"], &file).0
        );
    }
}

/// The least CPU time that `program` takes for `script` within `wrapper`, and the script's result.
fn best_time(wrapper: &[&str], program: &[&str], script: &Path) -> (f64, String) {
    let folder = script.parent().unwrap();
    let heat = |_| {
        let words = [wrapper, &["sh", "-c", "\"$@\" && times", "sh"], program].concat();
        let done = Command::new(words[0]).args(&words[1..]).arg(script).env("HOME", folder).output().unwrap();
        assert!(done.status.success(), "{program:?} failed: {}", String::from_utf8_lossy(&done.stderr));
        // The last line is the children's time, such as `0m1.25s 0m0.04s`.
        let seconds = |time: &str| {
            let (minutes, seconds) = time.trim_end_matches('s').split_once('m').unwrap();
            60.0 * minutes.parse::<f64>().unwrap() + seconds.parse::<f64>().unwrap()
        };
        String::from_utf8_lossy(&done.stdout).lines().last().unwrap().split(' ').map(seconds).sum::<f64>()
    };
    let best = (0..HEATS).map(heat).fold(f64::INFINITY, f64::min);
    let result = fs::read_to_string(folder.join("result")).unwrap();
    fs::remove_file(folder.join("result")).unwrap();
    (best, result)
}

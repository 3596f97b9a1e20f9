//! The web page in Chromium beside the native program on one thread, and how soon the page answers Escape.

mod measure;

use std::path::Path;
use std::time::Duration;

use measure::common::browser::{Browser, TOOLS, Tab, built_page};
use measure::common::{has, soup};
use measure::{Entrant, best_of, from_golly, is_wanted};
use serde_json::json;

/// Notes the time at which each label first appears, and each key is pressed.
const STOPWATCH: &str = "window.times = [];
    addEventListener('keydown', (event) => times.push([event.key, event.timeStamp]), true);
    new MutationObserver(([change]) => times.push([change.target.ariaLabel, performance.now()]))
        .observe(document, {subtree: true, attributeFilter: ['aria-label']});";
/// Small, since the software renderer shares the cores.
const SCREEN: [u32; 2] = [700, 420];

fn main() {
    if !is_wanted("browser") || !has(&TOOLS, "browser") {
        return;
    } else if built_page().is_none() {
        return eprintln!("skipped: browser, because .ci/build-web hasn't been run");
    }
    let folder = tempfile::tempdir().unwrap();
    let soups = [("B3/S23", 2048, 30_000), ("B3/S2-i34q", 2048, 10_000), ("/2/3", 256, 1000)];
    let soups = soups.into_iter().enumerate().map(|(at, (rule, side, generations))| {
        let file = folder.path().join(format!("{at}.rle"));
        soup(side, side, 1, rule).save(&file).unwrap();
        (format!("{side}² soup, {rule}"), Some(file), generations)
    });
    let files = [("HashLife/hexadecimal.mc.gz", 1 << 17), ("HashLife/metacatacryst.mc", 1 << 32)];
    let files = files.map(|(name, generations)| (name.to_owned(), from_golly(name), generations));
    println!("{:32}   native     page   share   Escape", "");
    for (name, file, generations) in soups.chain(files) {
        let Some(file) = file else { continue };
        let [native] = best_of([Entrant::vivify(&file, generations, "--threads 1")]);
        let heats = [(); 3].map(|()| time_run(&file, generations, native.population));
        let seconds = heats.into_iter().fold(f64::INFINITY, f64::min);
        let escape = time_escape(&file, generations, Duration::from_secs_f64(seconds / 5.0));
        let share = 100.0 * native.seconds / seconds;
        println!("{name:32} {:6.2} s {seconds:6.2} s {share:6.0}% {:5.0} ms", native.seconds, 1e3 * escape);
    }
}

fn open(file: &Path) -> (Browser, Tab) {
    let mut browser = Browser::new();
    let tab = browser.new_tab(SCREEN);
    browser.prepare(&tab, STOPWATCH);
    browser.go(&tab, "block");
    browser.expect(&tab, "block");
    for kind in ["dragEnter", "drop"] {
        let data = json!({"items": [], "files": [file], "dragOperationsMask": 1});
        browser.call(
            &tab,
            "Input.dispatchDragEvent",
            json!({"type": kind, "x": 200, "y": 200, "data": data}),
        );
    }
    browser.until(&tab, "String(times.at(-1)[0].startsWith('block'))", "false");
    std::thread::sleep(Duration::from_secs(2));
    (browser, tab)
}

fn time_run(file: &Path, generations: u128, population: u128) -> f64 {
    let (mut browser, tab) = open(file);
    go_to(&mut browser, &tab, generations);
    let label = "times.at(-1)[0].replace(/,(?=\\d)/g, '')";
    browser.until(&tab, label, &format!("generation {generations}, population {population}, stopped"));
    since(&mut browser, &tab, "Enter")
}

/// The slowest of three stops, each after a `wait` that is too short for the run to end by itself.
fn time_escape(file: &Path, generations: u128, wait: Duration) -> f64 {
    let (mut browser, tab) = open(file);
    let times = [(); 3].map(|()| {
        go_to(&mut browser, &tab, 1000 * generations);
        browser.expect(&tab, "running");
        std::thread::sleep(wait);
        browser.press(&tab, "Escape");
        browser.expect(&tab, "stopped");
        let time = since(&mut browser, &tab, "Escape");
        assert!(time > 0.0, "the run had already ended");
        time
    });
    times.into_iter().fold(0.0, f64::max)
}

fn go_to(browser: &mut Browser, tab: &Tab, generation: u128) {
    let field = [SCREEN[0] - 220, SCREEN[1] - 42];
    browser.frames(tab);
    browser.drag(tab, field, field);
    browser.frames(tab);
    generation.to_string().chars().for_each(|digit| browser.press(tab, &digit.to_string()));
    browser.frames(tab);
    browser.press(tab, "Enter");
}

fn since(browser: &mut Browser, tab: &Tab, key: &str) -> f64 {
    let script = format!("times.at(-1)[1] - times.findLast(([what]) => what == '{key}')[1]");
    browser.evaluate(tab, &script).as_f64().unwrap() / 1e3
}

//! The built page in real Chromium. It needs `.ci/build-web` first, so it runs only when asked:
//! `cargo test --no-default-features --test integration browser -- --ignored`.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::common::VIVIFY;
use crate::common::browser::{Browser, Tab, built_page};
use crate::common::window::eventually;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use vivify::Document;

/// Two points on the grid, eleven cells apart at 12 pixels a cell, and clear of any small pattern in the middle.
const STROKE: [[u32; 2]; 2] = [[100, 150], [220, 150]];
const WARNS_ON_LEAVING: &str = "String(!dispatchEvent(new Event('beforeunload', {cancelable: true})))";
const NOTICES: &str = "document.getElementById('notices').textContent";

fn draw(browser: &mut Browser, tab: &Tab) {
    browser.frames(tab);
    browser.drag(tab, STROKE[0], STROKE[1]);
}

fn drop_file(browser: &mut Browser, tab: &Tab, file: &Path) {
    for kind in ["dragEnter", "dragOver", "drop"] {
        let data = json!({"items": [], "files": [file], "dragOperationsMask": 1});
        browser.call(tab, "Input.dispatchDragEvent", json!({"type": kind, "x": 200, "y": 200, "data": data}));
    }
}

#[test]
#[ignore = "needs the built page"]
fn a_link_is_opened_stepped_and_drawn_on_and_the_work_survives_a_reload() {
    let mut browser = Browser::new();
    let tab = browser.open("v=1&generation=8&view=0,0,12&pattern=glider");
    browser.expect(&tab, "glider: generation 8, population 5, stopped");
    browser.press(&tab, " ");
    browser.expect(&tab, "generation 9,");
    draw(&mut browser, &tab);
    browser.expect(&tab, "population 16");
    // Too soon after the last for autosave.
    browser.press(&tab, " ");
    let before = browser.expect(&tab, "generation 10,");
    browser.reload(&tab);
    browser.expect(&tab, &before);
    browser.press(&tab, "Backspace");
    browser.expect(&tab, "generation 9, population 16");
    browser.frames(&tab);
    let cell = [0xbf, 0xe9, 0xe0];
    let is_lit = |pixel: &image::Rgb<u8>| pixel.0.iter().zip(cell).all(|(&seen, due)| seen.abs_diff(due) < 4);
    let photograph = browser.photograph(&tab);
    assert!((0..4).any(|near| is_lit(photograph.get_pixel(160 + near, 150 + near))));

    let requests = browser.events.iter().filter_map(|event| event["params"]["request"]["url"].as_str());
    let (own, others): (Vec<_>, Vec<_>) = requests.partition(|url| url.starts_with(&browser.address));
    assert!(own.len() > 5 && others.is_empty(), "{others:?}");
    assert_eq!(browser.exceptions(), [""; 0]);
}

#[test]
#[ignore = "needs the built page"]
fn the_download_is_under_ten_megabytes() {
    let files = built_page().unwrap().read_dir().unwrap().map(Result::unwrap);
    // The player lies beside the page, which doesn't load it.
    let bytes: u64 = files
        .filter(|file| file.file_name() != "vivify-player.js")
        .map(|file| file.metadata().unwrap().len())
        .sum();
    assert!(bytes < 10_000_000, "{bytes}");
}

#[test]
#[ignore = "needs the built page"]
fn every_family_of_rules_runs_as_it_does_natively() {
    let mut browser = Browser::new();
    let tab = browser.open("block");
    browser.expect(&tab, "block");
    let links = [
        "acorn&generation=2^40",
        "gosper-glider-gun&generation=2^50",
        "soup:a1&rule=B3/S2-i34q&generation=3000",
        "soup:a2&rule=B2/S&generation=700",
        "soup:a3&rule=B2/S34H&generation=500",
        "soup:a4&rule=B3/S23:K40*,30&generation=900",
        "soup:a5&rule=/2/3&generation=400",
        "soup:a6&rule=LifeHistory&generation=600",
        "soup:a7&rule=R5,C0,M1,S34..58,B34..45,NM&generation=200",
        "langtons-loop&generation=2000",
    ];
    for link in links {
        let address = format!("{}#v=1&{link}", browser.address);
        let native = Command::new(VIVIFY).args(["run", "--json", &address]).output().unwrap();
        let native: Value = serde_json::from_slice(&native.stdout).expect(link);
        let [generation, population] = ["generation", "population"].map(|key| native[key].as_str().unwrap());
        browser.go(&tab, link);
        let label = "document.querySelector('canvas').ariaLabel.replace(/,(?=\\d)/g, '')";
        browser.until(&tab, label, &format!("generation {generation}, population {population}, stopped"));
    }
}

#[test]
#[ignore = "needs the built page"]
fn escape_stops_work_that_would_never_end() {
    let mut browser = Browser::new();
    let tab = browser.open("soup:a1&rule=B2/S&generation=2^50");
    browser.expect(&tab, "running");
    browser.press(&tab, "Escape");
    browser.expect(&tab, "stopped");
    // A census is one long job.
    browser.press(&tab, "c");
    browser.frames(&tab);
    browser.press(&tab, "Escape");
    browser.press(&tab, "Alt+n");
    browser.expect(&tab, "generation 0, population 0");
    assert_eq!(browser.exceptions(), [""; 0]);
}

#[test]
#[ignore = "needs the built page"]
fn two_pages_each_keep_their_own_work() {
    let mut browser = Browser::new();
    let tabs = [("block", "population 15"), ("beehive", "population 17")].map(|(name, drawn)| {
        let tab = browser.open(&format!("{name}&view=0,0,12"));
        browser.expect(&tab, name);
        draw(&mut browser, &tab);
        browser.expect(&tab, drawn);
        tab
    });
    let [first, second] = tabs;
    let visitor = browser.open("");
    browser.until(&visitor, NOTICES, "already open in another browser tab, with 2 patterns");
    browser.press(&visitor, "Alt+w");
    browser.expect(&visitor, "population 0");
    browser.close(visitor);
    browser.reload(&first);
    browser.expect(&first, "block: generation 0, population 15");
    browser.close(second);
    // The first page may have the visitor's empty tab as well as its own.
    let claims = "Object.keys(localStorage).filter((key) => key.includes('claims/'))";
    browser.until(&first, &format!("String(new Set({claims}.map((key) => localStorage[key])).size)"), "1");
    let third = browser.open("");
    browser.expect(&third, "beehive: generation 0, population 17");
}

#[test]
#[ignore = "needs the built page"]
fn a_full_or_blocked_store_is_reported_and_the_page_goes_on() {
    let full = "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }";
    let blocked = "for (const name of ['localStorage', 'indexedDB'])
        Object.defineProperty(window, name, {get() { throw new DOMException('', 'SecurityError') }})";
    for (script, cause) in [(full, "is full"), (blocked, "blocks storage")] {
        let mut browser = Browser::new();
        let tab = browser.new_tab([1000, 640]);
        browser.prepare(&tab, script);
        browser.go(&tab, "block&view=0,0,12");
        browser.until(&tab, NOTICES, cause);
        assert_eq!(browser.evaluate(&tab, WARNS_ON_LEAVING), "false");
        draw(&mut browser, &tab);
        browser.until(&tab, WARNS_ON_LEAVING, "true");
    }
}

#[test]
#[ignore = "needs the built page"]
fn files_come_by_picker_drop_and_paste_and_leave_as_downloads() {
    let mut browser = Browser::new();
    let tab = browser.open("block");
    browser.expect(&tab, "block");
    let [pattern, rule] = ["one.rle", "Spread.rule"].map(|name| browser.folder.path().join(name));
    std::fs::write(&pattern, "x = 1, y = 1, rule = Spread\no!").unwrap();
    std::fs::write(
        &rule,
        "@RULE Spread\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n",
    )
    .unwrap();
    browser.call(&tab, "Page.setInterceptFileChooserDialog", json!({"enabled": true}));
    browser.press(&tab, "Control+o");
    browser.frames(&tab);
    let opened = browser.events.iter().find(|event| event["method"] == "Page.fileChooserOpened").unwrap();
    let choice = json!({"files": [pattern, rule], "backendNodeId": opened["params"]["backendNodeId"]});
    browser.call(&tab, "DOM.setFileInputFiles", choice);
    browser.expect(&tab, "generation 0, population 1,");
    browser.press(&tab, " ");
    browser.expect(&tab, "generation 1, population 5,");

    let dropped = browser.folder.path().join("row.cells");
    std::fs::write(&dropped, "!Name: <b>Row</b>\nOOOOOOO\n").unwrap();
    drop_file(&mut browser, &tab, &dropped);
    browser.expect(&tab, "<b>Row</b>: generation 0, population 7,");

    browser.evaluate(&tab, "navigator.clipboard.writeText('x = 2, y = 1\\n2o!')");
    browser.press(&tab, "Control+v");
    browser.frames(&tab);
    browser.drag(&tab, STROKE[0], STROKE[0]);
    browser.expect(&tab, "population 9,");

    browser.press(&tab, "Control+Shift+S");
    browser.frames(&tab);
    browser.press(&tab, "Enter");
    let download = browser.folder.path().join("row.rle");
    eventually("the download comes", || {
        Document::open(&download).is_ok_and(|it| it.document.pattern.population() == 9)
    });
}

#[test]
#[ignore = "needs the built page"]
fn without_locks_a_second_pages_work_is_not_overwritten() {
    let mut browser = Browser::new();
    let open = |browser: &mut Browser, fragment| {
        let tab = browser.new_tab([1000, 640]);
        browser.prepare(&tab, "delete Navigator.prototype.locks");
        browser.go(&tab, fragment);
        tab
    };
    let first = open(&mut browser, "block&view=0,0,12");
    browser.expect(&first, "block");
    draw(&mut browser, &first);
    browser.expect(&first, "population 15");
    std::thread::sleep(Duration::from_secs(6));
    let second = open(&mut browser, "");
    browser.expect(&second, "population 15");
    browser.frames(&second);
    browser.drag(&second, [100, 200], [100, 200]);
    browser.expect(&second, "population 16");
    browser.close(second);
    browser.press(&first, "]");
    browser.until(&first, NOTICES, "carries on in a copy");
    browser.close(first);

    let third = open(&mut browser, "");
    let before = browser.expect(&third, "block: generation 0, population 1");
    browser.press(&third, "Alt+w");
    browser.expect(&third, if before.contains("population 15") { "population 16" } else { "population 15" });
}

#[test]
#[ignore = "needs the built page"]
fn work_in_local_storage_moves_to_the_database() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/workspace-v2");
    let mut browser = Browser::new();
    let tab = browser.new_tab([1000, 640]);
    browser.call(&tab, "Page.navigate", json!({"url": format!("{}icon.svg", browser.address)}));
    browser.until(&tab, "location.href", "icon.svg");
    for file in fixture.read_dir().unwrap().map(Result::unwrap) {
        let (name, text) = (file.file_name(), BASE64_STANDARD.encode(std::fs::read(file.path()).unwrap()));
        let item = format!("vivify / workspaces/0123456789ab/{}", name.display());
        browser.evaluate(&tab, &format!("localStorage.setItem('{item}', '1790000000000 {text}')"));
    }
    browser.go(&tab, "");
    let before = browser.expect(&tab, "stopped");
    assert!(!before.contains("population 0") && !before.contains("Gosper"), "{before}");
    let items = "String(Object.keys(localStorage).some((key) => key.startsWith('vivify / workspaces/')))";
    browser.until(&tab, items, "false");
    browser.reload(&tab);
    browser.expect(&tab, &before);
    assert_eq!(browser.evaluate(&tab, NOTICES), "");
}

#[test]
#[ignore = "needs the built page"]
fn a_phone_draws_with_one_finger_and_pinches_with_two() {
    let mut browser = Browser::new();
    let tab = browser.new_touch_tab([390, 664]);
    browser.go(&tab, "block&view=0,0,12");
    browser.expect(&tab, "block");
    browser.frames(&tab);
    browser.touch(&tab, &[&[[100, 100]], &[[160, 100]], &[[220, 100]]]);
    browser.expect(&tab, "population 15,");
    browser.touch(&tab, &[&[[150, 250], [230, 250]], &[[130, 250], [250, 250]], &[[110, 250], [270, 250]]]);
    // At twice the size, the same stroke covers half as many cells.
    browser.touch(&tab, &[&[[100, 100]], &[[160, 100]], &[[220, 100]]]);
    browser.expect(&tab, "population 21,");
}

#[test]
#[ignore = "needs the built page"]
fn a_rested_finger_steps_and_the_on_screen_keyboard_types() {
    let (step, go_to) = ([114, 640], [345, 541]);
    let mut browser = Browser::new();
    let tab = browser.new_touch_tab([390, 664]);
    browser.go(&tab, "glider");
    browser.expect(&tab, "glider");
    browser.tap(&tab, step);
    browser.expect(&tab, "generation 1,");
    browser.tap(&tab, go_to);
    assert_eq!(browser.evaluate(&tab, "document.activeElement.id"), "typing");
    browser.compose(&tab, "125");
    browser.compose(&tab, "\n");
    browser.expect(&tab, "generation 125,");
    browser.until(&tab, "document.activeElement.tagName", "CANVAS");
}

#[test]
#[ignore = "needs the built page"]
fn a_refused_clipboard_is_never_taken_for_a_copy_or_a_paste() {
    let mut browser = Browser::new();
    let tab = browser.new_tab([1000, 640]);
    browser.prepare(
        &tab,
        "Clipboard.prototype.writeText = Clipboard.prototype.readText = () => Promise.reject()",
    );
    browser.go(&tab, "glider");
    browser.expect(&tab, "glider");
    browser.press(&tab, "Control+c");
    browser.until(&tab, "document.querySelector('#copying[open] textarea')?.value", "bo$2bo$3o!");
    assert_eq!(browser.evaluate(&tab, NOTICES), "");
    browser.evaluate(&tab, "document.querySelector('#copying button').click()");
    browser.until(&tab, NOTICES, "the clipboard is unchanged");

    browser.press(&tab, "Control+Shift+O");
    browser.until(&tab, "document.querySelector('#pasting[open]')?.innerText", "Paste into this box");
    browser.evaluate(&tab, "document.querySelector('#pasting button').click()");
    browser.until(&tab, NOTICES, "Nothing was pasted");
}

#[test]
#[ignore = "needs the built page"]
fn a_broken_link_and_a_missing_script_say_what_happened() {
    let mut browser = Browser::new();
    let tab = browser.open("glider");
    browser.expect(&tab, "glider");
    browser.until(&tab, "`(${location.hash})`", "()");
    browser.go(&tab, "v=1&cells=eJw");
    browser.until(&tab, NOTICES, "This link can't be opened");
    browser.expect(&tab, "population 0");
    assert_eq!(browser.evaluate(&tab, "location.hash"), "#v=1&cells=eJw");

    browser.call(&tab, "Network.setBlockedURLs", json!({"urls": ["*/store.js"]}));
    browser.reload(&tab);
    browser.until(&tab, "document.body.innerText", "Part of Vivify couldn't be loaded");
    let file = built_page().unwrap().join("index.html");
    browser.call(&tab, "Page.navigate", json!({"url": format!("file://{}", file.display())}));
    browser.until(&tab, "document.body.innerText", "won't run Vivify from a file");
}

#[test]
#[ignore = "needs the built page"]
fn a_browser_is_told_what_it_lacks() {
    let mut browser = Browser::new();
    let tab = browser.new_tab([1000, 640]);
    browser.prepare(&tab, "HTMLCanvasElement.prototype.getContext = () => null");
    browser.go(&tab, "");
    browser.until(&tab, "document.body.innerText", "needs WebGL2");

    let tab = browser.new_tab([1000, 640]);
    browser.prepare(&tab, "delete WebAssembly.Suspending; delete WebAssembly.promising");
    browser.go(&tab, "acorn&generation=5206");
    browser.expect(&tab, "generation 5,206, population 633");
    browser.until(&tab, NOTICES, "can't pause long work");
}

#[test]
#[ignore = "needs the built page"]
fn a_dropped_script_asks_first_reaches_only_given_files_and_can_be_stopped_and_undone() {
    let mut browser = Browser::new();
    let tab = browser.open("glider");
    browser.expect(&tab, "glider");
    let [script, other] = ["mine.lua", "other.txt"].map(|name| browser.folder.path().join(name));
    std::fs::write(&other, "not given").unwrap();
    let lua = format!(
        "local g, gp = golly(), require 'gplus'
        assert(io.open('mine.lua') and not io.open('other.txt') and not io.open({other:?}))
        assert(not pcall(os.execute, 'true') or not os.execute('true'))
        assert(os.time() > 1e9 and os.date() and os.clock() and math.random(5) and g.millisecs())
        assert(coroutine.wrap(function() coroutine.yield(true) end)())
        local function deep() return (('x'):gsub('x', deep)) end
        assert(not pcall(deep))
        g.run(g.getstring('How far?', '8'))
        gp.pattern('2o$2o!').put(-9, -9)
        local file = io.open('said.txt', 'w') file:write(require('vivify').census().objects[1].name) file:close()
        g.update()
        g.setcell(20, 20, 1)
        while true do end"
    );
    std::fs::write(&script, lua).unwrap();
    drop_file(&mut browser, &tab, &script);
    for _dialog in ["consent", "question"] {
        browser.frames(&tab);
        browser.frames(&tab);
        browser.expect(&tab, "generation 0, population 5,");
        browser.press(&tab, "Enter");
    }
    browser.expect(&tab, "generation 8, population 9,");
    let download = browser.folder.path().join("said.txt");
    eventually("the download comes", || std::fs::read_to_string(&download).is_ok_and(|text| text == "block"));
    browser.press(&tab, "Escape");
    browser.expect(&tab, "population 10,");
    browser.press(&tab, "Control+z");
    browser.expect(&tab, "generation 0, population 5,");
    assert_eq!(browser.exceptions(), [""; 0]);
}

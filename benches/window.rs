//! The real window on a virtual screen, running heavy patterns while it is panned, zoomed and drawn in.

mod measure;

use std::path::Path;
use std::time::Instant;

use measure::common::window::{Frame, HEIGHT, Screen, TOOLS, WIDTH, eventually};
use measure::common::{has, soup};
use measure::{Entrant, best_of, from_golly, giant, is_wanted, percentile, saved};

fn main() {
    if !is_wanted("window") || !has(&TOOLS, "the window's benchmark") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    exercise("4096² soup", &saved(&soup(4096, 4096, 1, "Life"), folder.path()), 7);
    if let Some(file) = from_golly("HashLife/metapixel-galaxy.mc.gz") {
        exercise("metapixel galaxy", &file, 12);
    }
    for (name, generations) in [("gemini", 1 << 20), ("caterloopillar-c17", 1 << 17)] {
        if let Some(file) = giant(name) {
            beside_command_line(name, &file, generations);
        }
    }
}

fn beside_command_line(name: &str, file: &Path, generations: u128) {
    let [plain] = best_of([Entrant::vivify(file, generations, "")]);
    println!("{name} to {generations}: {:.1} s on the command line", plain.seconds);
    for (label, is_moved) in [("left alone", false), ("zoomed and panned twice a second", true)] {
        let heats = [(); 3].map(|()| go_to(file, generations, is_moved));
        let (seconds, frames) = heats.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        println!("  {label}: {seconds:.1} s and {frames} frames, {:.2}×", seconds / plain.seconds);
    }
}

/// The seconds and the frames that the window takes.
fn go_to(file: &Path, generations: u128, is_moved: bool) -> (f64, usize) {
    let screen = Screen::new();
    let _window = screen.open(Some(file));
    screen.xdo(&format!("getwindowfocus windowsize {WIDTH} {HEIGHT} sleep 5"));
    screen.click(WIDTH - 220, HEIGHT - 42);
    screen.xdo(&format!("type {generations}"));
    screen.xdo("sleep 2 mousemove 480 380 key Return");
    let (began, first) = (Instant::now(), screen.frames().len());
    let has_arrived = || screen.frames().last().unwrap().generation == generations as f64;
    for (wheel, x) in [(4, 520), (4, 480), (5, 520), (5, 480)].into_iter().cycle() {
        if is_moved {
            screen.xdo(&format!("click {wheel} mousedown 2 mousemove {x} 380 mouseup 2"));
        }
        let moved = Instant::now();
        eventually("it is time to move", || has_arrived() || moved.elapsed().as_millis() > 500);
        if has_arrived() {
            break;
        }
        assert!(began.elapsed().as_secs() < 300, "{} never arrived", file.display());
    }
    (began.elapsed().as_secs_f64(), screen.frames().len() - first)
}

/// Runs `file` at the speed that is `notches` above the usual one.
fn exercise(name: &str, file: &Path, notches: usize) {
    let screen = Screen::new();
    let _window = screen.open(Some(file));
    screen.xdo(&format!("getwindowfocus windowsize {WIDTH} {HEIGHT} sleep 1"));
    let now = || screen.frames().last().copied().unwrap_or_default();
    screen.xdo(&format!("mousemove 480 380 key --repeat {notches} plus sleep 1"));
    let first = screen.frames().len();
    screen.xdo("key Return sleep 15");

    // How long it takes for a frame to show what was asked, xdotool's start and the rendering included.
    let mut slowest_answer: f64 = 0.0;
    let mut answer = |script: &str, is_shown: &dyn Fn(Frame, Frame) -> bool| {
        let (before, began) = (now(), Instant::now());
        screen.xdo(script);
        eventually(script, || is_shown(before, now()));
        slowest_answer = slowest_answer.max(began.elapsed().as_secs_f64());
    };
    while now().pixels_per_cell < 12.0 {
        answer("click 4", &|before, now| now.pixels_per_cell > before.pixels_per_cell);
        for way in ["520 400", "480 380"] {
            answer(&format!("mousedown 2 mousemove {way} mouseup 2"), &|before, now| {
                now.centre != before.centre
            });
        }
        screen.xdo("sleep 0.5");
    }
    for y in (200..600).step_by(50) {
        let stroke = format!("mousemove 200 {y} mousedown 1 mousemove 700 {y} mouseup 1");
        answer(&stroke, &|before, now| now.revision > before.revision);
        screen.xdo("sleep 0.5");
    }
    answer("key Return", &|_, now| !now.is_running);

    let frames = &screen.frames()[first..];
    println!("{name}: {} frames to generation {}", frames.len(), now().generation);
    for (label, share_of_waiting) in [("our systems", 0.0), ("with waits for a core", 1.0)] {
        let time = |frame: &Frame| (frame.microseconds - (1.0 - share_of_waiting) * frame.waiting) / 1e3;
        let times: Vec<_> = frames.iter().map(time).collect();
        let [median, high, most] = [0.5, 0.99, 1.0].map(|fraction| percentile(&times, fraction));
        println!("  {label}: median {median:.1} ms, 99th percentile {high:.1} ms, longest {most:.1} ms");
    }
    println!("  slowest answer to input: {:.0} ms", slowest_answer * 1e3);
}

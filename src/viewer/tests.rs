use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::fuzzing::play_briefly;
use super::*;
use crate::engine::tests::step_plainly;
use crate::engine::{Engine, Options, Universe};
use crate::formats::{Format, Reader};
use crate::model::Moment;
use crate::model::pattern::Pattern;
use crate::support::progress::Progress;

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!";
const BLOCK: &str = "x = 2, y = 2\n2o$2o!";
const VIEW: [f64; 2] = [400.0, 300.0];

fn read(text: &str) -> Document {
    Reader::default().keep_states(true).read(text.as_bytes()).unwrap().document
}

fn document(commands: &str, cells: &str) -> Document {
    read(&format!("#C [[ {commands} ]]\n{cells}"))
}

fn script(commands: &str) -> ViewerScript {
    ViewerScript::of(&document(commands, GLIDER)).unwrap()
}

fn playhead(commands: &str) -> (Playhead, Moment) {
    let document = document(commands, GLIDER);
    (Playhead::new(Arc::new(ViewerScript::of(&document).unwrap()), &document), document.moment())
}

/// As a player runs it.
fn run(document: &Document, generations: u128) -> Document {
    let script = ViewerScript::of(document).unwrap();
    let start = script.opened(document);
    let mut universe = Universe::at(start.moment(), Options::default());
    script.pastes.advance(&mut universe, generations, &Progress::default(), None).unwrap();
    start.at(universe.moment())
}

fn cells(points: &[(i64, i64)]) -> Pattern {
    points.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

/// What the commands paste on an empty grid at the start.
fn pasted(commands: &str) -> Pattern {
    run(&document(commands, "x = 0, y = 0\n!"), 0).pattern
}

/// Plays at 60 frames a second with an engine that keeps up, and gives each frame's cue.
fn cues(commands: &str, frames: usize) -> Vec<Cue> {
    let (mut playhead, mut shown) = (playhead(commands).0, 0);
    let frame = |_| {
        let cue = playhead.advance(1.0 / 60.0, shown);
        shown = match cue {
            Cue::RunTo(generation) => generation,
            Cue::Stop => shown,
            Cue::Loop => 0,
        };
        cue
    };
    (0..frames).map(frame).collect()
}

#[test]
fn only_what_stands_between_double_brackets_is_a_script() {
    for comment in ["ZOOM 4", "see [[Glider]] and [[Gosper glider gun]]", "[[ ]] ZOOM 4"] {
        assert!(ViewerScript::of(&read(&format!("#C {comment}\n{GLIDER}"))).is_none(), "{comment}");
    }
    for text in
        ["#C [[ STOP\n#C 9 ]] STOP 3", "[[ STOP 9 ]]", "#C [[STOP 9]]", "#C [[ \"a ]] b\n#C c\" STOP 9 ]]"]
    {
        let script = ViewerScript::of(&read(&format!("{text}\n{GLIDER}"))).unwrap();
        assert_eq!((script.stops_at, script.notice(&[])), (Some(9), None), "{text}");
    }
    let unclosed = read(&format!("#C [[ \"never closed\n#C STOP 9 \"another\" ]]\n{GLIDER}"));
    assert_eq!(ViewerScript::of(&unclosed).unwrap().stops_at, Some(9));
}

#[test]
fn whatever_is_ignored_is_named_and_the_rest_is_still_read() {
    let script =
        script(r#"STARS TITLE "T 5" ARROW 1 2 3 4 8 ZOOM fast COLOR UIBORDER Red zoom 3 ANGLE 9 STOP 7"#);
    assert_eq!((script.stops_at, script.has_text(), script.ignored.changes_cells()), (Some(7), false, false));
    assert_eq!(
        script.notice(&["ANGLE", "WIDTH"]).unwrap(),
        "Ignored LifeViewer's commands STARS, TITLE, ARROW, COLOR UIBORDER and ANGLE. Skipped among LifeViewer's \
         commands: ZOOM needs a zoom up to 2,048, or from -1 to -2,048; “zoom” is no command."
    );
}

#[test]
fn an_ignored_command_that_changes_the_cells_is_a_warning() {
    for (commands, words) in [
        ("KILLGLIDERS", "command KILLGLIDERS,"),
        ("RANDOMIZE RANDSEED 7", "commands RANDOMIZE and RANDSEED,"),
        ("PASTE RANDCELLS 8 8", "RANDCELLS"),
        ("PASTE nothing 1 1", "“nothing”, which is no RLE"),
        ("PASTET soon PASTE o!", "PASTET needs a number"),
        ("paste o!", "command PASTE,"),
        ("PASTE 99999999o!", "past the limit of 10,000,000 cells"),
        ("RLE b 2o$2o! PASTE b[4000000000]", "past the limit"),
        ("PASTEMODE ONE PASTE 99999b99999$o!", "past the limit"),
    ] {
        let script = script(commands);
        assert!(script.ignored.changes_cells() && script.notice(&[]).unwrap().contains(words), "{commands}");
    }
    let inverted = ViewerScript::of(&document("PASTE o!", "x = 1, y = 1, rule = B0/S8\no!")).unwrap();
    assert!(inverted.pastes.is_empty() && inverted.notice(&[]).unwrap().contains("B0"));
}

#[test]
fn the_camera_counts_from_the_middle_of_the_cells() {
    let camera = |text: &str| {
        let document = read(text);
        Playhead::new(Arc::new(ViewerScript::of(&document).unwrap()), &document)
            .camera(&document.moment(), VIEW)
    };
    let given = camera(&format!("#C [[ X 10 Y -1/2 Z -4 ANGLE 90 ]]\n{GLIDER}"));
    assert_eq!(given, Camera { centre: [11.0, 0.5], zoom: 0.25, angle: 90.0 });
    assert_eq!(given.project([15.0, 0.5], Default::default()).map(f64::round), [0.0, 1.0]);
    assert_eq!(camera("#C [[ X 0 Y 0 ]]\nx = 9, y = 1\n8bo!").centre, [4.0, 0.0]);
    assert_eq!(camera("#C [[ X 0 Y 0 ]]\nx = 9, y = 1, rule = B3/S23:T20,20\n9o!").centre, [0.0, 0.0]);
    let fitted = camera("#C [[ GRID ]]\nx = 80, y = 1\n80o!");
    assert_eq!(fitted, Camera { centre: [40.0, 0.5], zoom: 4.0, angle: 0.0 });
}

#[test]
fn waypoints_tie_generations_and_the_camera_to_the_clock() {
    let commands =
        r#"X 0 Z 4 GPS 10 "start" T 20 X 100 Z 16 "going" PAUSE 1 ANGLE 350 THEME Book T 140 STEP 4"#;
    let (mut playhead, moment) = playhead(commands);
    let script = Arc::clone(playhead.script());
    assert_eq!(
        [0.0, 1.0, 2.0, 2.9, 3.02, 3.5, 4.5].map(|at| script.generation_at(at)),
        [0, 10, 20, 20, 24, 140, 380]
    );
    assert_eq!((script.length(), script.seconds_at(20)), (Some(3.5), 2.0));
    let mut at = |seconds| {
        playhead.play_to(seconds);
        let camera = playhead.camera(&moment, VIEW);
        let Scene { caption, look, .. } = playhead.scene(&moment, camera);
        (camera.centre[0], camera.zoom, camera.angle, caption.unwrap_or_default(), look.background.is_some())
    };
    assert_eq!(at(0.0), (1.0, 4.0, 0.0, "start".into(), false));
    assert_eq!(at(1.0), (51.0, 8.0, 0.0, "going".into(), false));
    assert!(at(0.5).0 < 26.0, "it eases in");
    assert_eq!(at(2.5), (101.0, 16.0, 355.0, String::new(), true));
}

#[test]
fn it_stops_once_and_loops_after_any_pause() {
    use Cue::*;
    assert_eq!(cues("STOP 2", 5), [RunTo(1), RunTo(2), Stop, RunTo(3), RunTo(4)]);
    assert_eq!(cues("STEP 4 LOOP 6", 5), [RunTo(4), RunTo(6), Loop, RunTo(4), RunTo(6)]);
    let paused = cues("T 2 PAUSE 0.5 LOOP 2", 40);
    assert!((31..=33).contains(&paused.iter().position(|&cue| cue == Loop).unwrap()));

    let mut playhead = playhead("STOP 5 LOOP 8").0;
    let at_own_speed =
        [(0, 9), (5, 9), (5, 9), (8, 9)].map(|(shown, wanted)| playhead.keep_up(shown, wanted));
    assert_eq!(at_own_speed, [RunTo(5), Stop, RunTo(8), Loop]);
}

#[test]
fn the_clock_waits_for_a_slow_engine() {
    let mut playhead = playhead("GPS 60").0;
    let last = (0..600).map(|_| playhead.advance(1.0 / 60.0, 0)).last();
    assert_eq!(last, Some(Cue::RunTo(16)));
}

#[test]
fn tracking_and_fitting_keep_a_ship_in_the_middle() {
    assert_eq!(script("TRACKLOOP 4 1/4 1/4").loops_at, Some(40));
    assert_eq!(script("TRACKLOOP 4 1/4 1/4 GRIDMAJOR 0").loops_at, Some(4));
    for commands in ["TRACK 1/4 1/4", "AUTOFIT", "TRACKBOX 1/4 1/4 1/4 1/4"] {
        let mut playhead = playhead(commands).0;
        playhead.seek(400);
        let later = run(&document(commands, GLIDER), 400).moment();
        assert_eq!(playhead.camera(&later, VIEW).centre, [101.5, 101.5], "{commands}");
    }
}

#[test]
fn a_label_shows_at_its_zooms_and_generations() {
    let commands = r#"COLOR LABEL Yellow LABELT 10 20 0 LABELTRACK 1 0 LABEL 4 5 8 "at #G\n##P is #P""#;
    let (mut playhead, moment) = playhead(commands);
    let mut shown = |generation: u128, zoom: f64| {
        playhead.seek(generation);
        playhead
            .labels(&Moment { generation, ..moment.clone() }, &Camera { centre: [0.0; 2], zoom, angle: 0.0 })
            .pop()
    };
    let label = shown(12, 16.0).unwrap();
    assert_eq!((label.point, label.size, label.opacity), ([6.5, 5.5], 36.0, 1.0));
    assert_eq!((&*label.text, label.colour), ("at 12\n#P is 5", Some([255, 255, 0])));
    assert_eq!([shown(9, 8.0), shown(21, 8.0), shown(12, 2.0), shown(12, 40.0)], [const { None }; 4]);
}

#[test]
fn colours_lie_over_the_theme() {
    let look = script("COLOR ALIVE #102030 THEME Golly COLOR GRID 1 2 3 GRID GRIDMAJOR 4").look_at(0.0);
    assert_eq!((look.alive, look.background), (Some([16, 32, 48]), Some([48; 3])));
    assert_eq!(
        (look.grid_line, look.has_grid, look.major_interval()),
        (Some([1, 2, 3]), Some(true), Some(4))
    );
    assert_eq!(script("THEME 6").look_at(0.0), script("THEME inverse").look_at(0.0));
    let history =
        ViewerScript::of(&document("COLOR MARK1 Red", "x = 1, y = 1, rule = LifeHistory\nC!")).unwrap();
    assert_eq!(history.look_at(0.0).states, [(3, [255, 0, 0])]);
}

#[test]
fn a_snippet_is_transformed_about_its_corner_and_then_moved() {
    assert_eq!(pasted("PASTE 2o$ o! 10 20"), cells(&[(10, 20), (11, 20), (10, 21)]));
    assert_eq!(pasted("RLE a 2bo! PASTE a 10 20 RCW"), cells(&[(10, 22)]));
    assert_eq!(pasted("RLE a 2bo! 1 0 FLIPX PASTE a 0 0 SWAPXY"), cells(&[(0, -1)]));
    assert_eq!(pasted("RLE blinker 3o! PASTE blinker[1] 5 5"), cells(&[(6, 4), (6, 5), (6, 6)]));
    assert_eq!(pasted("XOFFSET 3 PASTE o!"), cells(&[(-3, 0)]));
    let on_torus = run(&document("PASTE o! 0 2 PASTE o! 99 0", "x = 4, y = 1, rule = B3/S23:T8,8\n4o!"), 0);
    assert_eq!(on_torus.pattern, cells(&[(-2, 0), (-1, 0), (0, 0), (1, 0), (-2, 2)]));
}

#[test]
fn each_mode_is_its_truth_table() {
    // From the left: dead on dead, dead on live, live on dead, live on live.
    let row = |mode: &str| {
        let pattern =
            run(&document(&format!("PASTEMODE {mode} PASTE 2b2o!"), "x = 5, y = 1\nbob2o!"), 0).pattern;
        assert!(pattern.is_alive(Point::new(4, 0)), "{mode} reached beyond its snippet");
        (0..4).map(|x| if pattern.is_alive(Point::new(x, 0)) { '1' } else { '0' }).collect::<String>()
    };
    for number in 0..16 {
        assert_eq!(row(&number.to_string()), format!("{number:04b}"));
    }
    assert_eq!(
        ["OR", "XOR", "AND", "COPY", "DIFF", "1011"].map(row),
        ["0111", "0110", "0001", "0011", "0100", "1011"]
    );
}

#[test]
fn pastes_come_at_their_times() {
    let times = |commands: &str| {
        let pastes = script(commands).pastes;
        (0..=30).filter(|&generation| pastes.are_due(generation)).collect::<Vec<_>>()
    };
    assert_eq!(times("PASTE o! PASTET 7 PASTE o!"), [0, 7]);
    assert_eq!(times("RECIPE r 2 3 PASTET 1 r 10 r PASTE o!"), [1, 3, 6, 16, 18, 21]);
    assert_eq!(times("PASTET EVERY 12 PASTE o!"), [0, 12, 24]);
    assert_eq!(times("PASTET EVERY 5 3 13 PASTE o!"), [3, 8, 13]);
    assert_eq!(times("PASTET 2 PASTE o! 0 0 XT 5 4 5 10"), [2, 6, 16]);
    let blocks = run(&document("PASTET EVERY 10 10 PASTEDELTA 5 0 PASTE 2o$2o! 5 0", BLOCK), 30).pattern;
    assert_eq!((blocks.population(), blocks.bounds().unwrap().right), (16, 16));
}

#[test]
fn a_file_saved_at_any_generation_runs_on_the_same() {
    let commands = "X 2 PASTEMODE XOR PASTE 2o$2o! -9 0 PASTET EVERY 7 7 PASTE 3o! 20 -4";
    for cells in ["x = 5, y = 4\n$3bo$4bo$2b3o!", "x = 3, y = 3, rule = B3/S23:T50,50\nbo$2bo$3o!"] {
        let original = document(commands, cells);
        for (generation, format) in
            [(0, Format::Rle), (7, Format::Macrocell), (10, Format::Ron), (14, Format::Rle)]
        {
            let saved = read(&run(&original, generation).to_text(format).unwrap());
            assert_eq!(saved.comments, original.comments);
            assert_eq!(run(&saved, 30 - generation).moment(), run(&original, 30).moment(), "{generation}");
            assert_eq!(ViewerScript::of(&saved).unwrap().origin, ViewerScript::of(&original).unwrap().origin);
        }
    }
    let untouched = document(commands, GLIDER);
    assert!(!untouched.to_text(Format::Rle).unwrap().contains("Vivify"));
}

const WORDS: &str = "X Y ZOOM ANGLE AUTOFIT HISTORYFIT TRACK TRACKBOX TRACKLOOP T PAUSE LINEAR GPS STEP STOP LOOP POI \
    THEME COLOR LABEL LABELT LABELSIZE LABELVIEWDIST LABELZOOMRANGE RLE RECIPE PASTE PASTET PASTEDELTA PASTEMODE EVERY \
    XT RCW XOFFSET OFF ALL FIXED a a[3] 3o! 2bo$ yX \"text \"#G\" é\" [[ ]] 0 0 1 1 2 8 -3 1/3 1/0 1e12 -1e12 1e400 NaN";

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_engine_makes_the_pastes_that_a_plain_stepper_does(
        engine in prop::sample::select(Engine::ALL.to_vec()),
        rule in prop::sample::select(vec!["Life", "LifeHistory", "23/3/4", "Life:T16,16"]),
        (mode, interval, x, first_leg) in (0..16, 1..9, -6..6, 0..24u128),
    ) {
        let commands = format!("PASTEMODE {mode} PASTET EVERY {interval} 2 PASTEDELTA 1 -1 PASTE 3o$bo! {x} 1");
        let document = document(&commands, &format!("x = 3, y = 3, rule = {rule}\nb2o$2o$bo!"));
        let pastes = ViewerScript::of(&document).unwrap().pastes;
        let plainly = (0..24).fold(document.moment(), |moment, _| {
            let next = step_plainly(&moment);
            let cells = next.pattern.states().chain(pastes.changes(&next));
            Moment { pattern: Pattern::from_states(cells), ..next }
        });
        let mut universe = Universe::at(document.moment(), Options { engine, ..Options::default() });
        for generations in [first_leg, 24 - first_leg] {
            pastes.advance(&mut universe, generations, &Progress::default(), None).unwrap();
        }
        prop_assert_eq!(universe.moment(), plainly);
    }
}

#[test]
fn any_jumble_of_commands_plays_without_a_panic() {
    let (words, mut random) = (WORDS.split(' ').collect::<Vec<_>>(), fastrand::Rng::with_seed(1));
    let numbers = &words[words.len() - 13..];
    for _ in 0..1000 {
        let word = |random: &mut fastrand::Rng| {
            let choices = if random.bool() { numbers } else { &words[..] };
            choices[random.usize(..choices.len())]
        };
        let commands: Vec<_> = (0..random.usize(1..30)).map(|_| word(&mut random)).collect();
        play_briefly(&document(&commands.join(" "), GLIDER));
    }
}

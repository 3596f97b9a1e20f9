//! What `.fuzz` needs of the readers that aren't public. Only a fuzzer's build has it.

use crate::analysis::search::Tally;
use crate::formats::link::Link;
use crate::formats::viewer_script::PlacedLabel;
use crate::formats::{Document, Reader, rules_without_pattern};
use crate::model::Moment;
use crate::model::pattern::Point;
use crate::teaching::homework::mark;
use crate::teaching::lesson::Lesson;
use crate::viewer::fuzzing::play_briefly;

/// A link is refused or read, and the address of one that is read means the same.
pub fn link(text: &str) {
    let fragment = Link::find(text).unwrap_or_else(|| text.into());
    let Ok(link) = Link::parse(&fragment) else { return };
    let Ok(loaded) = link.read(Reader::default().keep_states(true)) else { return };
    // Writing a large pattern would only slow the fuzzer down.
    if loaded.document.pattern.population() < 2000 {
        let made = Link::to(&loaded.document, link.showing).unwrap();
        let Ok(made) = made.with_lens(link.lens_place.clone(), loaded.listed.clone()) else { return };
        let address = made.address("https://example.org/");
        let again = Link::parse(&Link::find(&address).unwrap()).unwrap();
        assert_eq!((again.showing, &again.lens_place), (link.showing, &link.lens_place));
        let again = again.read(Reader::default().keep_states(true)).unwrap().document;
        assert_eq!((again.pattern, again.rule), (loaded.document.pattern, loaded.document.rule));
    }
}

/// A tally is refused or read, and one that is read is written as it reads back.
pub fn tally(text: &str) {
    if let Ok(json) = Tally::from_json(text).map(|tally| tally.to_json()) {
        assert_eq!(Tally::from_json(&json).unwrap().to_json(), json);
    }
}

/// A lesson is refused or read, without a panic.
pub fn lesson(text: &str) {
    let _ = Lesson::parse(text);
}

/// LifeViewer's commands are ignored or played, without a panic.
pub fn commands(text: &str) {
    let comments = ["[["].into_iter().chain(text.lines()).map(str::to_owned).collect();
    play_briefly(&Document { comments, ..Document::built_in("glider").unwrap() });
}

/// What a student printed is refused or marked, without a panic.
pub fn homework(text: &str) {
    let on_plane = Document::built_in("glider").unwrap().moment();
    let walled = Moment::new(on_plane.pattern.clone(), "Life:P6,7".parse().unwrap(), 0);
    let _ = mark(&on_plane, text, Some(3));
    let _ = mark(&walled, text, None);
}

/// Pasted rules are refused, or have names that stay within a folder.
pub fn pasted_rules(text: &str) {
    for (name, _) in rules_without_pattern(text).unwrap_or_default() {
        assert!(!name.contains(['/', '\\']) && !name.starts_with('.'));
    }
}

/// Whatever is typed as a label is one label and no other command, also after it has been posted.
pub fn label(text: &str) {
    let label = PlacedLabel { cell: Point::new(1, 2), zoom: 8, text: text.chars().take(200).collect() };
    let labelled = Document::built_in("glider").unwrap().with_label(&label);
    let read = Document::read(labelled.to_forum_post().unwrap().as_bytes()).unwrap().document;
    assert!(read.pattern == labelled.pattern && !read.has_commands_besides_labels());
    assert_eq!(read.placed_labels().count(), labelled.placed_labels().count());
}

/// The short form of cells that scripts parse.
pub fn script_cells(text: &str) {
    crate::script::fuzz_cells(text);
}

//! What both the fuzzer and a seeded test ask of any script.

use std::sync::Arc;

use super::{Cue, Playhead, ViewerScript};
use crate::formats::Document;
use crate::model::Moment;

/// Plays the document's script, though not its cells. The camera must always be somewhere.
pub(crate) fn play_briefly(document: &Document) {
    let Some(script) = ViewerScript::of(document).map(Arc::new) else { return };
    let start = script.opened(document);
    let (mut playhead, mut shown) = (Playhead::new(Arc::clone(&script), &start), start.moment());
    for elapsed in [0.0, 0.01, 0.5, 3.0, 1e6, 0.1] {
        let generation = match playhead.advance(elapsed, shown.generation) {
            Cue::RunTo(generation) => generation,
            Cue::Stop => shown.generation,
            Cue::Loop => start.generation,
        };
        shown = Moment { generation, ..shown };
        shown = script.pastes.apply(&shown).unwrap_or(shown);
        let camera = playhead.camera(&shown, [640.0, 480.0]);
        playhead.scene(&shown, camera);
        let numbers = [camera.centre[0], camera.centre[1], camera.zoom, camera.angle];
        assert!(
            camera.zoom > 0.0 && numbers.into_iter().all(f64::is_finite),
            "{camera:?} for {:?}",
            document.comments
        );
    }
}

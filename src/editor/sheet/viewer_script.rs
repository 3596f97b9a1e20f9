//! The script in a sheet's notes: LifeViewer's commands.

use std::sync::Arc;

use super::Sheet;
use super::request::{Move, Request};
use super::snapshot::anchored;
use crate::formats::Document;
use crate::formats::viewer_script::Anchor;
use crate::model::rule::Rule;
use crate::viewer::{Playhead, ViewerScript};

/// What the driver's script was read from.
#[derive(Default)]
pub(super) struct ViewerScriptSource {
    notes: Arc<Document>,
    rule: Rule,
    has_commands: bool,
}

impl Sheet {
    /// The script, unless there is none or it is turned off.
    pub(crate) fn viewer_script(&self) -> Option<&Arc<ViewerScript>> {
        self.driver.playhead().map(Playhead::script)
    }

    /// Whether the notes have any commands, even if they are turned off.
    pub(crate) fn has_commands(&self) -> bool {
        self.viewer_script_source.has_commands
    }

    /// Whether running on would make a timed paste.
    pub(crate) fn has_pastes_to_come(&self) -> bool {
        self.driver.pastes().next_after(self.driver.destination()).is_some()
    }

    /// Does what the script asks for when the pattern is opened.
    pub(in crate::editor) fn begin_viewer_script(&mut self) {
        let Some(script) = self.viewer_script().cloned() else { return };
        let ahead =
            script.opens_at.map_or(0, |generation| generation.saturating_sub(self.driver.destination()));
        if ahead > 0 {
            self.ask(Request::Move(Move::Forward(ahead)));
        }
        if script.starts_running {
            self.ask(Request::Move(Move::Start));
        }
    }

    /// For a timeline that has just been loaded or made, together with its notes.
    pub(super) fn load_viewer_script(&mut self) {
        if self.is_viewer_script_stale() {
            let playhead = self.read_viewer_script();
            self.driver.set_viewer_script(playhead);
        }
    }

    /// For after the notes or the rule may have changed.
    pub(super) fn update_viewer_script(&mut self) {
        if self.is_viewer_script_stale() {
            let playhead = self.read_viewer_script();
            self.driver.change_viewer_script(playhead);
        }
    }

    fn is_viewer_script_stale(&self) -> bool {
        let (ViewerScriptSource { notes: read, rule, .. }, notes) =
            (&self.viewer_script_source, &self.details.notes);
        let is_same = Arc::ptr_eq(read, notes)
            || read.anchor == notes.anchor && read.viewer_script_words() == notes.viewer_script_words();
        !is_same || *rule != self.timeline().start().rule
    }

    fn read_viewer_script(&mut self) -> Option<Playhead> {
        let start = anchored(self.notes(), self.timeline().start());
        let has_commands = !start.viewer_script_words().is_empty();
        self.viewer_script_source =
            ViewerScriptSource { notes: Arc::clone(&self.details.notes), rule: start.rule, has_commands };
        ViewerScript::of(&start).map(|script| Playhead::new(Arc::new(script), &start))
    }

    /// These notes, with their script counting from where the sheet's own does, or else from the timeline's start.
    pub(super) fn with_anchor(&self, notes: Document, is_off: Option<bool>) -> Document {
        if is_off.is_none() && notes.viewer_script_words() == self.notes().viewer_script_words() {
            return notes;
        }
        let anchor = anchored(self.notes(), self.timeline().start()).viewer_script_anchor();
        // The first generation is never computed again, so it gets no more pastes than it has had.
        let is_pasted = anchor.is_pasted || notes.commands_changing_cells().contains("PASTE");
        Document {
            anchor: Some(Anchor { is_pasted, is_off: is_off.unwrap_or(anchor.is_off), ..anchor }),
            ..notes
        }
    }
}

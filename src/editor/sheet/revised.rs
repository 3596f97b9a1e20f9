//! Taking in what a script has made of a sheet.

use std::sync::Arc;

use super::Sheet;
use super::request::Gesture;
use super::selection::Selection;
use crate::editor::driver::{Measured, Timeline};
use crate::editor::history::Step;
use crate::formats::Document;
use crate::model::pattern::Rect;

/// A sheet's contents, as a script has left them.
#[derive(Clone)]
pub(crate) struct Revised {
    /// The timeline's edits, in order of generation. There is at least one, and none is later than the present.
    pub(crate) edits: Vec<Measured>,
    pub(crate) present: Measured,
    pub(crate) notes: Document,
    pub(crate) selection: Option<Rect>,
    /// Whether the script has done more to the cells than run them.
    pub(crate) is_edited: bool,
    /// Whether the pattern owes nothing to the one that the sheet had.
    pub(crate) is_new: bool,
}

impl Sheet {
    pub(crate) fn is_held_by_script(&self) -> bool {
        self.is_held_by_script
    }

    pub(in crate::editor) fn set_held_by_script(&mut self, is_held: bool) {
        self.is_held_by_script = is_held;
    }

    /// All the revisions of one gesture are one step. One that changes nothing but the selection is no step.
    pub(in crate::editor) fn revise(&mut self, revised: Revised, gesture: Gesture) {
        let Revised { edits, present, notes, selection, is_edited, is_new } = revised;
        let (has_other_cells, has_other_notes) =
            (!present.moment.is_clone_of(self.moment()), notes != *self.notes());
        let has_same_edits =
            self.timeline().edited_moments().map(|it| it.id).eq(edits.iter().map(|it| it.id));
        if has_other_cells || has_other_notes || is_edited && !has_same_edits {
            let was_as_opened = self.details.is_as_opened;
            self.begin_change(Step::Script, gesture);
            self.details.is_as_opened = was_as_opened && !is_edited && !has_other_notes;
            if has_other_notes {
                self.details.notes = Arc::new(notes);
                self.details.has_typed_notes = true;
            }
            if is_new {
                self.details.origin = edits[0].id;
            }
            let mut timeline =
                if has_same_edits { self.timeline().clone() } else { Timeline::of_edits(edits) };
            timeline.add_checkpoint(&present);
            self.driver.replace(present, timeline);
            self.load_viewer_script();
        }
        if selection != self.selection.area() {
            self.selection = Selection::of_area(selection);
        }
    }
}

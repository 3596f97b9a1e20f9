//! A sheet at one instant, as it is saved, copied, exported and studied.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::selection::Selection;
use crate::editor::driver::{Measured, Speed, Timeline};
use crate::editor::history::Details;
use crate::formats::Document;
use crate::formats::viewer_script::Anchor;
use crate::model::pattern::Point;
use crate::model::{LensPlace, Moment};
use crate::viewer::ViewerScript;

/// Changes with every edit and undo, but not with the passing of time. No two sheets have the same. A result that was
/// worked out from another revision is stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Revision(u64);

impl Revision {
    pub(super) fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn number(self) -> u64 {
        self.0
    }
}

/// Patterns share their parts, so this is cheap.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub(crate) present: Measured,
    pub(crate) timeline: Timeline,
    pub(crate) selection: Selection,
    pub(in crate::editor) details: Details,
    pub(crate) speed: Speed,
    /// The cells in the order in which their file listed them, for CreateLists to read.
    pub(crate) listed: Option<Arc<[Point]>>,
    /// Only in a snapshot that was taken [in turn](super::Sheet::snapshot_in_turn).
    pub(crate) lens: Option<LensPlace>,
    pub(crate) revision: Revision,
}

/// A sheet's notes with the cells that its timeline starts with.
///
/// Notes from an earlier release have no anchor for their script. They were run without its pastes, so one that has
/// any is turned off.
pub(super) fn anchored(notes: &Document, start: &Moment) -> Document {
    let document = Document { anchor: notes.anchor, ..notes.at(start.clone()) };
    let is_off = notes.anchor.is_none() && notes.commands_changing_cells().contains("PASTE");
    let anchor = document.lasting_anchor().map(|anchor| Anchor { is_off: anchor.is_off || is_off, ..anchor });
    Document { anchor, ..document }
}

impl Snapshot {
    /// A pattern that has just been opened.
    pub(in crate::editor) fn of(document: &Document) -> Self {
        let opened = ViewerScript::of(document).map(|script| script.opened(document));
        let document = opened.as_ref().unwrap_or(document);
        let present = Measured::new(document.moment());
        let notes = Arc::new(document.at(Moment::default()));
        Self {
            timeline: Timeline::new(&present),
            selection: Selection::default(),
            details: Details { notes, origin: present.id, is_as_opened: true, has_typed_notes: false },
            speed: Speed::default(),
            listed: None,
            lens: None,
            revision: Revision::fresh(),
            present,
        }
    }

    /// The name, author and comments.
    pub(crate) fn notes(&self) -> &Document {
        &self.details.notes
    }

    pub(crate) fn document(&self) -> Document {
        anchored(self.notes(), self.timeline.start()).at(self.present.moment.clone())
    }

    /// The pattern as its last edit left it, from which running gives the present.
    pub(crate) fn as_last_edited(&self) -> Document {
        self.document().at(self.timeline.edit_before(self.present.generation()).moment.clone())
    }

    /// The selected cells, if there is a selection.
    pub(crate) fn selected(&self) -> Option<Moment> {
        let moment = &self.present.moment;
        let (_, cells) = self.selection.split(&moment.pattern)?;
        Some(Moment { pattern: cells.selected, ..moment.clone() })
    }
}

//! `workspace.ron`, and the files of older history that it names.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::editor::driver::{MomentId, Speed};
use crate::editor::history::{Details, MomentFacts, Step, TimelineIds, Version, VersionId};
use crate::editor::sheet::{File, Fingerprint, Usage};
use crate::formats::viewer_script::Anchor;
use crate::formats::{Document, Facts, Format, Losses};
use crate::model::LensPlace;
use crate::model::Viewpoint;
use crate::model::pattern::{Point, Rect};
use crate::support::platform::SystemTime;

pub(super) const VERSION: u32 = 3;
pub(super) const FILE: &str = "workspace.ron";
/// Ends the name of a file that holds a [`HistoryPart`].
pub(super) const PART: &str = ".history.ron";

/// Fields that are described as attachments hold the name of a file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub(super) version: u32,
    pub(super) summary: Summary,
    pub(super) usage: Usage,
    pub(super) saved: Option<SavedEntry>,
    pub(super) seconds_run: u64,
    pub(super) generations_per_second: Speed,
    pub(super) view: Option<Viewpoint>,
    pub(super) named_views: Vec<NamedView>,
    pub(super) lens: Option<LensPlace>,
    /// An attachment: the cells in the order in which their file listed them.
    pub(super) listed: Option<String>,
    /// An attachment with the lesson's text, and the page that it is at, from 0.
    pub(super) lesson: Option<(String, usize)>,
    pub(super) current: VersionId,
    pub(super) redo: Vec<VersionId>,
    /// The files of older history, the oldest first. An entry in a later part overrides one in an earlier.
    pub(super) parts: Vec<String>,
    /// The part after those.
    pub(super) recent: HistoryPart,
}

impl Manifest {
    /// The attachments that it names itself, and not through a version.
    pub(super) fn attachments(&self) -> impl Iterator<Item = String> {
        let saved_notes = self.saved.as_ref().and_then(|saved| saved.notes.clone());
        let lesson = self.lesson.as_ref().map(|(name, _)| name.clone());
        [saved_notes, self.listed.clone(), lesson].into_iter().flatten()
    }
}

/// What a list of workspaces needs, so that it reads no cells.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) title: String,
    /// `None` once its tab has been closed.
    pub(crate) tab: Option<Place>,
    pub(crate) is_unsaved: bool,
    /// Whether nobody has made anything in it, and it can be had again from its source.
    pub(crate) is_disposable: bool,
    /// The size of its files.
    pub(crate) bytes: u64,
    pub(crate) time: Timestamp,
}

/// Microseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Timestamp(u64);

impl Timestamp {
    pub(in crate::editor) fn now() -> Self {
        Self::of(SystemTime::now())
    }

    pub(super) fn of(time: SystemTime) -> Self {
        Self(time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_micros() as u64)
    }

    pub(crate) fn time(self) -> SystemTime {
        // Windows can't count as far as a damaged file may say.
        SystemTime::UNIX_EPOCH.checked_add(Duration::from_micros(self.0)).unwrap_or(SystemTime::UNIX_EPOCH)
    }
}

/// Where a tab stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Place {
    /// A number that the tabs of one window share, so that they come back side by side.
    pub(crate) window: u32,
    pub(crate) position: usize,
    pub(crate) is_shown: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct NamedView {
    pub(crate) name: String,
    pub(crate) view: Viewpoint,
}

/// All of a tab's views.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Views {
    /// `None` until the window has chosen one.
    pub(crate) present: Option<Viewpoint>,
    pub(crate) named: Arc<Vec<NamedView>>,
}

impl Views {
    /// A zoom that isn't a number equals nothing, so autosave would never find such a view stored.
    pub(super) fn from_stored(present: Option<Viewpoint>, mut named: Vec<NamedView>) -> Self {
        let is_sound = |view: &Viewpoint| view.pixels_per_cell.is_finite();
        named.retain(|named| is_sound(&named.view));
        Self { present: present.filter(is_sound), named: Arc::new(named) }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct HistoryPart {
    pub(super) versions: BTreeMap<VersionId, VersionEntry>,
    pub(super) moments: BTreeMap<MomentId, MomentFacts>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct VersionEntry {
    parent: Option<VersionId>,
    step: Step,
    time: Timestamp,
    timeline: TimelineIds,
    origin: MomentId,
    /// An attachment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) notes: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_as_opened: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_typed_notes: bool,
    /// Two opposite corners.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    selection: Option<[(i64, i64); 2]>,
}

impl VersionEntry {
    pub(super) fn of(version: &Version, notes: Option<String>) -> Self {
        Self {
            parent: version.parent,
            step: version.step,
            time: Timestamp::of(version.time),
            timeline: version.timeline,
            origin: version.details.origin,
            notes,
            is_as_opened: version.details.is_as_opened,
            has_typed_notes: version.details.has_typed_notes,
            selection: version.selection.map(|area| [(area.left, area.top), (area.right, area.bottom)]),
        }
    }

    pub(super) fn to_version(&self, notes: Arc<Document>) -> Version {
        let Self { parent, step, time, timeline, origin, is_as_opened, has_typed_notes, .. } = *self;
        let corner = |(x, y): (i64, i64)| Point::clamped(x.into(), y.into());
        Version {
            parent,
            step,
            time: time.time(),
            timeline,
            details: Details { notes, origin, is_as_opened, has_typed_notes },
            selection: self.selection.map(|[first, last]| Rect::spanning(corner(first), corner(last))),
        }
    }
}

/// What an attachment of notes holds.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct NotesEntry {
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    facts: Facts,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    anchor: Option<Anchor>,
}

impl NotesEntry {
    pub(super) fn of(notes: &Document) -> Self {
        let Document { name, author, comments, facts, anchor, .. } = notes.clone();
        Self { name, author, comments, facts, anchor }
    }

    pub(super) fn into_notes(self) -> Document {
        let Self { name, author, comments, facts, anchor } = self;
        Document { name, author, comments, facts, anchor, ..Document::default() }
    }
}

/// A [`SavedState`](crate::editor::sheet::SavedState), as it is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedEntry {
    pub(super) file: FileEntry,
    pub(super) origin: MomentId,
    pub(super) edit: Option<MomentId>,
    pub(super) generation: u128,
    pub(super) holds_notes: bool,
    /// An attachment.
    pub(super) notes: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct FileEntry {
    path: PathBuf,
    /// By its usual extension.
    format: Option<String>,
    fingerprint: Option<Fingerprint>,
    extras: Losses,
}

impl FileEntry {
    /// RON can't hold a path that isn't Unicode.
    pub(super) fn of(File { path, format, fingerprint, extras }: File) -> Option<Self> {
        let format = format.map(|format| format.extensions()[0].to_owned());
        path.to_str().is_some().then_some(Self { path, format, fingerprint, extras })
    }

    pub(super) fn into_file(self) -> File {
        let format = self.format.as_deref().and_then(Format::with_usual_extension);
        File { path: self.path, format, fingerprint: self.fingerprint, extras: self.extras }
    }

    /// Whether the file still holds what it did.
    pub(super) fn is_unchanged(&self) -> bool {
        self.fingerprint.is_some() && self.fingerprint == Fingerprint::of(&self.path)
    }
}

//! All that can be asked of a sheet.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use futures_channel::oneshot::Sender;

use super::edit::Edit;
use super::notes::Notes;
use super::selection::Choice;
use super::snapshot::Snapshot;
use crate::editor::history::{ReplacedFile, VersionId};
use crate::model::LensPlace;
use crate::model::pattern::Point;
use crate::teaching::lens::Grain;

pub(crate) enum Request {
    Edit(Edit, Gesture),
    Paint {
        cells: Vec<Point>,
        state: u8,
        gesture: Gesture,
    },
    Select(Choice),
    Annotate(Notes, Gesture),
    /// Turns LifeViewer's commands in the notes on or off.
    SwitchViewerScript(bool),
    /// Gives the present cells this generation. The timeline then starts there.
    Renumber(u128),
    Undo,
    Redo,
    /// Undoes this gesture, if it was the last step.
    TakeBack(Gesture),
    /// Goes back to a version. That is a step like any other, and can be undone.
    GoBack(VersionId),
    /// The same, to the pattern that a save replaced. Its rule may be in one of these folders.
    GoBackToFile(ReplacedFile, Vec<PathBuf>),
    /// Deletes every version but the current one, and all that saves replaced.
    DeleteOtherVersions,
    Move(Move),
    /// Puts the lens at this place in the present generation.
    PlaceLens(LensPlace),
    /// To the sheet's own file, or to another that then becomes its own.
    Save(Option<PathBuf>),
    Snapshot(Sender<Snapshot>),
}

impl Request {
    /// An edit that is undone by itself.
    pub(crate) fn edit(edit: Edit) -> Self {
        Self::Edit(edit, Gesture::fresh())
    }

    pub(super) fn only_reads(&self) -> bool {
        matches!(self, Self::Save(_) | Self::Snapshot(_))
    }
}

/// A move through time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Move {
    StartOrStop,
    Start,
    Stop,
    Forward(u128),
    /// Stops, ready for a job to run on from here: see [`Sheet::take_run`](super::Sheet::take_run).
    BeginRun,
    /// A step of the lens, forward or back.
    Walk(Grain),
    WalkBack(Grain),
    /// Runs the generation that has just been rewound, and steps back into its end.
    Retrace(Grain),
    /// Empties the lists, so that the lens can watch them being made.
    CreateLists,
    /// Runs what is left of a generation that has begun.
    RestOfGeneration,
    Back,
    GoTo(u128),
    Reset,
}

/// Changes in a row that are part of one gesture, such as a stroke, are undone together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gesture(u64);

impl Gesture {
    pub(super) const RUNNING: Self = Self(0);
    pub(super) const REWINDING: Self = Self(1);

    pub(crate) fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(2);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

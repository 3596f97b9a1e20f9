//! A version: a sheet as one step left it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::editor::driver::MomentId;
use crate::formats::Document;
use crate::model::pattern::Rect;
use crate::support::platform::SystemTime;

/// Versions are numbered in the order in which they were made, so a parent's number is less than its child's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct VersionId(pub(super) u32);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Version {
    /// Where undo leads.
    pub(crate) parent: Option<VersionId>,
    /// What was done to the parent.
    pub(crate) step: Step,
    pub(crate) time: SystemTime,
    pub(crate) timeline: TimelineIds,
    pub(crate) details: Details,
    pub(crate) selection: Option<Rect>,
}

/// A version's timeline, by the names of its moments.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimelineIds {
    /// Each edit names the one before it, so the first and the last give them all.
    pub(crate) first_edit: MomentId,
    pub(crate) last_edit: MomentId,
    pub(crate) present: MomentId,
    /// A checkpoint beyond the present and the edits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) furthest: Option<MomentId>,
    /// The generation that it was heading for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) goal: Option<u128>,
    /// The furthest generation that it had seen.
    pub(crate) end: u128,
}

/// What undo brings back, besides the timeline and the selection.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Details {
    /// The name, author and comments. Its cells are left empty.
    pub(crate) notes: Arc<Document>,
    /// The moment that this pattern began as. It changes when a new soup takes the pattern's place.
    pub(crate) origin: MomentId,
    /// Whether it is still as a file, the library or a soup's seed gave it, apart from running.
    pub(crate) is_as_opened: bool,
    pub(crate) has_typed_notes: bool,
}

/// The kinds of thing that can be undone. Their names are stored, so never change one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Step {
    Open,
    Draw,
    Erase,
    Move,
    Turn,
    ClearSelection,
    Crop,
    FillSelection,
    InvertSelection,
    AdvanceSelection,
    RewindSelection,
    Recolour,
    ClearTrail,
    Replace,
    Renumber,
    ClearGrid,
    ChangeRule,
    Place,
    RandomFill,
    Annotate,
    SwitchViewerScript,
    Run,
    Rewind,
    GoTo,
    Reset,
    GoBack,
    Recover,
    Script,
}

impl Step {
    /// What follows "Undo" in the menu, and "After" in the list of versions.
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Open => "opening",
            Self::Draw => "drawing",
            Self::Erase => "erasing",
            Self::Move => "moving",
            Self::Turn => "turning",
            Self::ClearSelection => "clearing the selection",
            Self::Crop => "cropping",
            Self::FillSelection => "filling the selection",
            Self::InvertSelection => "inverting the selection",
            Self::AdvanceSelection => "advancing the selection",
            Self::RewindSelection => "rewinding the selection",
            Self::Recolour => "recolouring",
            Self::ClearTrail => "clearing the trail",
            Self::Replace => "replacing objects",
            Self::Renumber => "setting the generation",
            Self::ClearGrid => "clearing the grid",
            Self::ChangeRule => "changing the rule",
            Self::Place => "placing a pattern",
            Self::RandomFill => "a random fill",
            Self::Annotate => "editing the notes",
            Self::SwitchViewerScript => "switching LifeViewer's commands",
            Self::Run => "running",
            Self::Rewind => "rewinding",
            Self::GoTo => "going to a generation",
            Self::Reset => "resetting",
            Self::GoBack => "going back to a version",
            Self::Recover => "recovering from damage",
            Self::Script => "running a script",
        }
    }

    /// Whether it only moves through time, and makes nothing.
    pub(crate) fn only_moves(self) -> bool {
        matches!(self, Self::Run | Self::Rewind | Self::GoTo | Self::Reset)
    }
}

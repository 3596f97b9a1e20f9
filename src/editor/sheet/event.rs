//! What a sheet has to report.

use std::path::PathBuf;

use super::error::EditError;
use super::states::Dropped;
use crate::editor::storage::StorageError;
use crate::engine::Stop;
use crate::formats::{Document, ReadError, WriteError};
use crate::model::rule::Rule;

#[derive(Debug)]
pub(crate) enum Event {
    Refused(EditError),
    /// This many cells were off the grid, and are gone.
    Clipped(u128),
    Dropped(Dropped),
    /// An empty grid has taken the rule of a pattern that was placed on it.
    TookRule(Rule),
    MovedOntoGrid,
    /// How many objects were like the selected one.
    SelectedAlike(usize),
    Replaced(usize),
    /// The grid has another shape or a wholly new pattern, so the view may no longer suit it.
    Reshaped,
    /// Carrying on from the past has left the later edits on another branch.
    Branched,
    /// A new pattern was made that is to have a tab of its own, and whether it should start running.
    Spawned(Box<Document>, bool),
    /// The timeline had no room for another edit, and now starts at this generation.
    TimelineFull(u128),
    Stopped(Stop),
    /// Slow work was stopped, and with it this many requests that were waiting.
    Cancelled(usize),
    Crashed,
    /// A version couldn't be read, and the sheet is as it was.
    VersionUnreadable(StorageError),
    /// A version has been loaded without these parts.
    Recovered(Vec<StorageError>),
    /// The file that a save replaced holds no pattern.
    NotAPattern(ReadError),
    /// A save was asked for, and there is no file that it could go to.
    NeedsFile,
    Saved(PathBuf, Vec<String>),
    /// A browser has been handed the file. Nobody can tell whether it will be kept.
    Downloaded(PathBuf, Vec<String>),
    SaveFailed(WriteError),
}

//! What the editor has to report.

use std::path::PathBuf;

use super::sheet;
use super::source::Source;
use super::storage::StorageError;
use super::tab::TabId;
use crate::formats::link::Showing;
use crate::formats::{ReadError, Reading, WriteError};
use crate::model::LensPlace;

#[derive(Debug)]
pub(crate) enum Event {
    Sheet(TabId, sheet::Event),
    Opened {
        tab: TabId,
        file: Option<PathBuf>,
        warnings: Vec<String>,
        other_readings: Vec<(Reading, Source)>,
    },
    /// The tab that has just been opened came from a link, which asks for this.
    Show(Showing, Option<LensPlace>),
    Unreadable(Source, ReadError),
    Crashed,
    Exported(PathBuf),
    ExportStopped(PathBuf),
    ExportFailed(WriteError),
    /// A workspace has been opened without these parts.
    Recovered(Vec<StorageError>),
    /// A tab that couldn't be read whole is now a copy of what could.
    OpenedCopy,
    CannotReopen(StorageError),
    CannotDelete(StorageError),
    SearchUnreadable(StorageError),
    /// A search for a pattern has found one, which is in this tab and is described in these words.
    Found(TabId, String),
    /// It has ended without a new one, for the reason that these words give.
    NotFound(String),
    /// A tab with unsaved work has been closed and stored. It has this title.
    ClosedAndStored(String),
    /// Something else has changed or removed the workspace of the tab with this title, which now has a new one.
    Forked(String),
    NotKept(StorageError),
    KeptAgain,
    /// The workspaces take more than the budget, even without their checkpoints.
    OverBudget {
        bytes: u64,
        budget: u64,
    },
}

//! What a file is chosen for.

use std::path::PathBuf;

use bevy::prelude::Event;

use crate::picture::PictureFormat;
use crate::script::PathKind;

/// Asks for the file dialog. When a file has been chosen, the dialog triggers
/// [`FileAction::Use`](crate::app::work::FileAction::Use).
#[derive(Event)]
pub(crate) struct ChooseFile(pub(crate) FileUse);

/// The file that was chosen for [`FileUse::LocateRule`].
#[derive(Event)]
pub(super) struct RuleLocated(pub(super) PathBuf);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FileUse {
    Open,
    SaveAs,
    /// Like `SaveAs`, but the dialog suggests a name other than that of the sheet's own file.
    SaveCopy,
    ExportPicture(PictureFormat),
    ExportLens(PictureFormat),
    ExportPopulation,
    ExportTally,
    /// Writes again the file at this position among those that the sheet's saves replaced.
    ExportReplaced(usize),
    OpenLesson,
    /// Makes a rule file the rule of the tab that is shown.
    OpenRule,
    /// Shows where the rule is that a pattern lacked.
    LocateRule,
    /// Adds a folder to the collections on the Patterns page.
    AddFolder,
    /// Adds a zip file to the collections on the Patterns page.
    AddZip,
    RunScript,
    /// The running script has asked for it.
    ForScript(PathKind),
}

impl FileUse {
    pub(crate) fn writes(self) -> bool {
        match self {
            Self::SaveAs | Self::SaveCopy | Self::ExportReplaced(_) => true,
            Self::ExportPicture(_) | Self::ExportLens(_) | Self::ExportPopulation | Self::ExportTally => true,
            Self::ForScript(kind) => kind == PathKind::Save,
            Self::Open
            | Self::RunScript
            | Self::OpenLesson
            | Self::OpenRule
            | Self::LocateRule
            | Self::AddFolder
            | Self::AddZip => false,
        }
    }
}

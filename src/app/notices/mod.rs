//! Every message for the user. The panel shows them at the foot of the grid.

mod offers;
mod posted;
mod text;

use std::mem::discriminant;
use std::path::PathBuf;

use bevy::prelude::*;
pub(super) use offers::{Offer, Offers, offer_readings, offer_remedies};
pub(super) use posted::Notices;
pub(super) use text::NO_LISTS;

use crate::analysis::AnalysisError;
use crate::analysis::search::SearchError;
use crate::editor::Installed;
use crate::editor::sheet::{Dropped, EditError};
use crate::editor::storage::StorageError;
use crate::engine::Stop;
use crate::formats::link::LinkError;
use crate::formats::{Format, ReadError, WriteError};
use crate::model::rule::Rule;
use crate::support::platform::system;
use crate::teaching::lens::Unwatchable;
use crate::teaching::lesson::LessonError;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(Update, posted::expire_notices);
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Notice {
    // Editing
    Refused(EditError),
    Clipped(u128),
    Dropped(Dropped),
    TookRule(Rule),
    MovedOntoGrid,
    Branched,
    /// With the generation at which it now starts.
    TimelineFull(u128),
    /// With this many requests that were waiting.
    Cancelled(usize),
    TooFarToDraw,
    ScriptIsRunning,
    ScriptStopped,
    NoScriptOnClipboard,
    /// With how many objects.
    SelectedAlike(usize),
    Replaced(usize),
    Copied(u128, Format),
    /// What has been copied, such as "the apgcode".
    CopiedText(&'static str),
    /// With its length.
    CopiedLink(usize),
    NoLink(LinkError),
    CopyRefused,
    PasteRefused,
    NothingToPlace,
    OtherRule {
        theirs: Rule,
        ours: Rule,
    },

    // Running and studying
    Stopped(Stop),
    CannotAnalyse(AnalysisError),
    CannotSearch(SearchError),
    /// Each with the search's own words.
    Found(String),
    NotFound(String),
    FoundElsewhere,
    Crashed,
    UnreadableLesson(LessonError),
    NoLensPicture(Unwatchable),
    NoLists,
    PastesToCome,
    #[cfg(target_family = "wasm")]
    CannotPause,
    /// With how many tabs other pages have open.
    #[cfg(target_family = "wasm")]
    OpenElsewhere(u32),
    #[cfg(target_family = "wasm")]
    MayBeCleared,

    // Files
    Warnings(Vec<String>, Offers),
    /// LifeViewer's, none of which changes the cells.
    IgnoredCommands(String),
    Unreadable(ReadError, Offers),
    /// The link in the page's address.
    BrokenAddress(ReadError),
    LeftOutOfLibrary(ReadError),
    InstalledRules(Vec<Installed>, Offers),
    ReloadedRule(PathBuf),
    /// With the rule that it has.
    OtherRuleFile(PathBuf, Rule),
    Saved(PathBuf),
    Downloading(PathBuf),
    ExportStopped(PathBuf),
    Unwritable(WriteError),

    // Storage
    /// By its title.
    ClosedAndStored(String),
    Recovered(Vec<StorageError>),
    CannotReopen(StorageError),
    CannotDelete(StorageError),
    VersionUnreadable(StorageError),
    SearchUnreadable(StorageError),
    /// By the tab's title.
    Forked(String),
    OpenedCopy,
    OverBudget {
        bytes: u64,
        budget: u64,
    },
    NotKept(StorageError),
    KeptAgain,
    SettingsUnused(StorageError),
    SettingsNotKept(StorageError),
}

/// What a notice is about.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Window,
    Tab,
    /// A tab's cells as they are. The next edit or undo ends it.
    Cells,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tone {
    /// Goes away by itself. The others stay until they are dismissed.
    Passing,
    Warning,
    Error,
}

impl Notice {
    /// A browser can only start a download, which the user may yet cancel.
    pub(super) fn written(file: PathBuf) -> Self {
        if system().is_browser { Self::Downloading(file) } else { Self::Saved(file) }
    }

    fn scope(&self) -> Scope {
        use Notice::*;
        match self {
            Refused(_) | Clipped(_) | Dropped(_) | Stopped(_) | CannotAnalyse(_) | NoLensPicture(_) => {
                Scope::Cells
            }
            TimelineFull(_) | VersionUnreadable(_) | OtherRuleFile(..) | NotFound(_) => Scope::Cells,
            #[cfg(target_family = "wasm")]
            CannotPause | OpenElsewhere(_) | MayBeCleared => Scope::Window,
            Unreadable(..) | LeftOutOfLibrary(_) | InstalledRules(..) | UnreadableLesson(_) => Scope::Window,
            Saved(_) | Downloading(_) | ExportStopped(_) | Unwritable(_) | CannotSearch(_) => Scope::Window,
            ClosedAndStored(_) | Recovered(_) | CannotReopen(_) | CannotDelete(_) | Forked(_) => {
                Scope::Window
            }
            SearchUnreadable(_) | OverBudget { .. } | NotKept(_) | KeptAgain => Scope::Window,
            SettingsUnused(_) | SettingsNotKept(_) => Scope::Window,
            _ => Scope::Tab,
        }
    }

    pub(super) fn is_about_running_script(&self) -> bool {
        matches!(self, Self::ScriptIsRunning | Self::Refused(EditError::HeldByScript))
    }

    pub(super) fn tone(&self) -> Tone {
        use Notice::*;
        match self {
            Refused(
                EditError::NothingSelected
                | EditError::OffGrid
                | EditError::Frozen
                | EditError::HeldByScript
                | EditError::NotOpen
                | EditError::NothingAlive
                | EditError::NoOtherRule
                | EditError::NoHistory(_),
            ) => Tone::Passing,
            TookRule(_) | NoLists | CopiedLink(_) | Found(_) => Tone::Passing,
            NotFound(_) | FoundElsewhere => Tone::Warning,
            ScriptIsRunning | ScriptStopped | NoScriptOnClipboard => Tone::Passing,
            SelectedAlike(_) | Replaced(_) | ReloadedRule(_) => Tone::Passing,
            InstalledRules(rules, offers)
                if offers.is_empty() && rules.iter().all(|rule| rule.earlier.is_none()) =>
            {
                Tone::Passing
            }
            InstalledRules(..) | OtherRuleFile(..) => Tone::Warning,
            #[cfg(target_family = "wasm")]
            CannotPause | OpenElsewhere(_) | MayBeCleared => Tone::Warning,
            CopyRefused | PasteRefused => Tone::Warning,
            BrokenAddress(_) => Tone::Error,
            MovedOntoGrid | Branched | Cancelled(_) | TooFarToDraw | NothingToPlace => Tone::Passing,
            Downloading(_) | IgnoredCommands(_) | PastesToCome => Tone::Passing,
            ExportStopped(_) | SearchUnreadable(_) | Forked(_) | OpenedCopy | OverBudget { .. } => {
                Tone::Warning
            }
            VersionUnreadable(_) => Tone::Error,
            Copied(..) | CopiedText(_) | Saved(_) | ClosedAndStored(_) | KeptAgain => Tone::Passing,
            TimelineFull(_)
            | Clipped(_)
            | Dropped(_)
            | OtherRule { .. }
            | Warnings(..)
            | LeftOutOfLibrary(_) => Tone::Warning,
            Recovered(_) | CannotReopen(_) | SettingsUnused(_) | SettingsNotKept(_) => Tone::Warning,
            Refused(_) | Stopped(_) | CannotAnalyse(_) | Crashed | UnreadableLesson(_) | NoLensPicture(_) => {
                Tone::Error
            }
            NoLink(_) | CannotSearch(_) | Unreadable(..) | Unwritable(_) | CannotDelete(_) | NotKept(_) => {
                Tone::Error
            }
        }
    }

    /// Whether this notice replaces an earlier one. A notice about one file doesn't replace one about another.
    fn outdates(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            _ if earlier.tone() == Tone::Passing => true,
            (
                Self::Warnings(..)
                | Self::Unreadable(..)
                | Self::LeftOutOfLibrary(_)
                | Self::Unwritable(_)
                | Self::ExportStopped(_),
                _,
            ) => self == earlier,
            (Self::Copied(..) | Self::CopiedText(_) | Self::CopiedLink(_), Self::CopyRefused) => true,
            (Self::Saved(_) | Self::Downloading(_), Self::Unwritable(_)) => true,
            (Self::KeptAgain, Self::NotKept(_) | Self::SettingsNotKept(_)) => true,
            (Self::NotKept(_), Self::SettingsNotKept(_)) => true,
            _ => discriminant(self) == discriminant(earlier),
        }
    }
}

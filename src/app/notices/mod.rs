//! Every message for the user. The panel shows them at the foot of the grid.

mod posted;

use std::mem::discriminant;
use std::path::PathBuf;

use bevy::prelude::*;
pub(super) use posted::Notices;

use crate::analysis::AnalysisError;
use crate::analysis::search::SearchError;

use crate::editor::sheet::{Dropped, EditError};
use crate::editor::storage::StorageError;
use crate::editor::{Installed, Source};
use crate::engine::Stop;
use crate::formats::link::LinkError;
use crate::formats::{Format, ReadError, Reading, WriteError, dropped_outside_grid};
use crate::model::rule::{Rule, Topology};
use crate::support::platform::system;
use crate::support::text::{counted, excerpt, grouped, in_bytes, printable, sentence};
use crate::teaching::lens::Unwatchable;
use crate::teaching::lesson::LessonError;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(Update, posted::expire_notices);
}

pub(super) const NO_LISTS: &str = "The lens looks into the lists, which keep count of a cell's nearest neighbours. This is a Larger than Life rule, which runs on another engine.";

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

/// What a button on a notice does.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Offer {
    /// To that of the pattern that is being pasted.
    SwitchRule(Rule),
    SetRule(Rule),
    UseRuleFile(PathBuf),
    /// Asks where a rule file is, and then tries this again.
    LocateRule(Box<Offer>),
    Open(Source),
    /// Opens it in place of the tab that is shown.
    OpenInstead(Source),
    Paste(Source),
    ShowVersions,
    ShowEarlierWork,
    SetDiskBudget(u64),
}

/// A notice's buttons, each with its label.
pub(super) type Offers = Vec<(&'static str, Offer)>;

/// A button for each other way to read something.
pub(super) fn offer_readings(readings: Vec<(Reading, Source)>, offer: fn(Source) -> Offer) -> Offers {
    readings.into_iter().map(|(reading, source)| (reading.label(), offer(source))).collect()
}

/// A button for each way to read a source that couldn't be, and one to look for its rule if that is missing.
pub(super) fn offer_remedies(source: &Source, error: &ReadError, offer: fn(Source) -> Offer) -> Offers {
    let locate =
        error.lacks_rule.then(|| ("Locate the rule…", Offer::LocateRule(offer(source.clone()).into())));
    offer_readings(source.read_as(error.readings()), offer).into_iter().chain(locate).collect()
}

fn installed(Installed { path, earlier }: &Installed) -> String {
    let earlier =
        earlier.as_ref().map(|earlier| format!(" The file that was there is now {}.", earlier.display()));
    format!("Installed {}.{}", path.display(), earlier.unwrap_or_default())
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

    pub(super) fn text(&self) -> String {
        let rule_name = |rule: &Rule| {
            rule.name().map_or_else(|| excerpt(&rule.on(Topology::PLANE).to_string()), str::to_owned)
        };
        let text = match self {
            Self::Refused(error) => error.to_string(),
            Self::Clipped(cells) => dropped_outside_grid(*cells),
            Self::Dropped(Dropped { cells, states, were_marks, to }) => {
                let cells = counted(*cells, "cell");
                let what = match states {
                    _ if *were_marks => format!("the marks and history of {cells}"),
                    [only, last] if only == last => format!("{cells} in state {only}"),
                    [first, last] => format!("{cells} in states {first} to {last}"),
                };
                format!("Dropped {what}, for which {} has no place.", rule_name(to))
            }
            Self::TookRule(rule) => format!("The grid was empty, so it now runs {}.", rule_name(rule)),
            Self::MovedOntoGrid => "The pattern was moved onto the grid.".into(),
            Self::Branched => {
                "The edits at later generations are now a branch, under File > Versions.".into()
            }
            Self::TimelineFull(start) => {
                format!("The timeline is full, so it now starts at generation {}. File > Versions shows every step before that.", grouped(start))
            }
            Self::Cancelled(0) => "Stopped. Nothing was changed.".into(),
            Self::Cancelled(waiting) => {
                format!("Stopped that, and {} that waited for it.", counted(*waiting as u128, "step"))
            }
            Self::ScriptIsRunning => "A script is running already. Escape stops it.".into(),
            Self::ScriptStopped => "The script was stopped.".into(),
            Self::NoScriptOnClipboard => "The clipboard holds no script for Golly, in Lua or Python.".into(),
            Self::TooFarToDraw => "Zoom in to draw: at this distance a pixel is many cells.".into(),
            Self::Copied(cells, format) => format!("Copied {} as {format}.", counted(*cells, "cell")),
            Self::CopiedText(what) => format!("Copied {what}."),
Self::SelectedAlike(0) | Self::Replaced(0) => "No such object stands clear of other cells, not even the selected one.".into(),
Self::SelectedAlike(count) => format!("Selected {}.", counted(*count as u128, "object")),
Self::Replaced(count) => format!("Replaced {}.", counted(*count as u128, "object")),
Self::InstalledRules(rules, _) => rules.iter().map(installed).collect::<Vec<_>>().join("\n"),
Self::ReloadedRule(file) => format!("{} has changed, so it was read again. Undo brings the old rule back.", file.display()),
Self::OtherRuleFile(file, _) => format!("{} differs from the rule of that name that this tab runs.", file.display()),
            Self::CopiedLink(length @ 2000..) => {
                format!("Copied the link. It has {} characters, which is too many for some sites.", grouped(length))
            }
            Self::CopiedLink(_) => "Copied the link.".into(),
            Self::NoLink(cause) => sentence(cause),
            #[cfg(target_family = "wasm")]
            Self::CannotPause => {
                "This browser can't pause long work, so the page will stand still during a census. A newer one can.".into()
            }
            #[cfg(target_family = "wasm")]
            Self::OpenElsewhere(tabs) => format!(
                "Vivify is already open in another browser tab, with {} of yours. Carry on there, or close it and reload this page.",
                counted((*tabs).into(), "pattern")
            ),
            #[cfg(target_family = "wasm")]
            Self::MayBeCleared => {
                "Your work is kept in this browser, which may delete it after seven days without a visit. File > Save as downloads a copy.".into()
            }
            Self::CopyRefused => "The browser didn't allow copying, so the clipboard is unchanged.".into(),
            Self::PasteRefused => "Nothing was pasted: the browser didn't allow reading the clipboard.".into(),
            Self::BrokenAddress(error) => format!(
                "This link can't be opened: {}. Ask for the link again, or check it in the address bar.",
                error.cause().trim_end_matches(['.', '?'])
            ),
            Self::NothingToPlace => "That pattern has no live cells.".into(),
            Self::OtherRule { theirs, ours } => {
                format!(
                    "That pattern's rule is {}, but this grid runs {}.",
                    rule_name(theirs),
                    rule_name(ours)
                )
            }
            Self::Stopped(stop) => format!("Stopped at the last whole generation: {stop}."),
            Self::CannotAnalyse(error) => sentence(error),
            Self::CannotSearch(error) => sentence(error),
            Self::Found(words) | Self::NotFound(words) => words.clone(),
            Self::FoundElsewhere => "The search has found one, which is in the last tab.".into(),
            Self::UnreadableLesson(error) => format!("That lesson can't be used: {error}."),
            Self::NoLensPicture(cause) => format!("There is no picture of the lens: {cause}."),
            Self::NoLists => NO_LISTS.into(),
            Self::Crashed => "That failed, which is a bug. Nothing was changed.".into(),
            Self::Warnings(warnings, _) => warnings.join("\n"),
            Self::IgnoredCommands(text) => text.clone(),
            Self::PastesToCome => {
                "This pattern has timed pastes still to come. Run past them, or turn off View > LifeViewer's commands.".into()
            }
            Self::Unreadable(error, _) => error.to_string(),
            Self::LeftOutOfLibrary(error) => format!("Left out of the library: {error}"),
            Self::Saved(file) => format!("Saved {}", file.display()),
            Self::Downloading(file) => format!("Handed {} to the browser to download.", file.display()),
            Self::ExportStopped(file) => format!("Stopped exporting {}.", file.display()),
            Self::VersionUnreadable(cause) => format!("That version can't be opened: {cause}. Nothing was changed."),
            Self::SearchUnreadable(cause) => format!("An earlier search can't be shown: {cause}."),
            Self::OpenedCopy => {
                "This is a copy of what could be read. The original is unchanged, and comes back at the next start.".into()
            }
            Self::Forked(title) => {
                format!("Something else, such as another window, has changed where “{title}” is stored. That is left as it is, and this tab carries on in a copy.")
            }
            Self::OverBudget { bytes, budget } => format!(
                "Your tabs and their versions now take {}, which is over the {} set aside for them. Nothing has been deleted. Would you like to delete some?",
                in_bytes(*bytes),
                in_bytes(*budget)
            ),
            Self::Unwritable(error) => sentence(error),
            Self::ClosedAndStored(title) => format!("Your unsaved work on “{title}” is under File > Earlier work."),
            Self::Recovered(damage) => {
                let causes = damage.iter().map(|cause| format!("\n{cause}")).collect::<String>();
                format!(
                    "A workspace was damaged. What could be read is open, and File > Versions may have more.{causes}"
                )
            }
            Self::CannotReopen(cause) => format!("A workspace can't be opened: {cause}."),
            Self::CannotDelete(cause) => format!("That work wasn't deleted: {cause}."),
            Self::NotKept(cause) => {
                format!("Your work isn't being kept automatically: {cause}. Save it somewhere else.")
            }
            Self::KeptAgain => "Your work is being kept again.".into(),
            Self::SettingsUnused(cause) => format!("The settings aren't used: {cause}."),
            Self::SettingsNotKept(cause) => format!("The settings aren't being kept: {cause}."),
        };
        text.lines().map(printable).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn offers(&self) -> Offers {
        match self {
            Self::OtherRule { theirs, .. } => {
                vec![("Switch to its rule", Offer::SwitchRule(*theirs))]
            }
            Self::OtherRuleFile(_, rule) => vec![("Use the file", Offer::SetRule(*rule))],
            Self::OverBudget { bytes, .. } => {
                let mut offers = vec![
                    ("Earlier work…", Offer::ShowEarlierWork),
                    ("This tab's versions…", Offer::ShowVersions),
                ];
                // A browser has no more room to give.
                if !system().is_browser {
                    offers.push(("Allow twice as much", Offer::SetDiskBudget(bytes.saturating_mul(2))));
                }
                offers
            }
            Self::Warnings(_, offers) | Self::Unreadable(_, offers) | Self::InstalledRules(_, offers) => {
                offers.clone()
            }
            _ => Vec::new(),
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

//! What each notice says.

use super::Notice;
use crate::editor::Installed;
use crate::editor::sheet::Dropped;
use crate::formats::dropped_outside_grid;
use crate::model::rule::{Rule, Topology};
use crate::support::text::{counted, excerpt, grouped, in_bytes, printable, sentence};

pub(in crate::app) const NO_LISTS: &str = "The lens looks into the lists, which keep count of a cell's nearest neighbours. This is a Larger than Life rule, which runs on another engine.";

impl Notice {
    pub(in crate::app) fn text(&self) -> String {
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
}

fn installed(Installed { path, earlier }: &Installed) -> String {
    let earlier =
        earlier.as_ref().map(|earlier| format!(" The file that was there is now {}.", earlier.display()));
    format!("Installed {}.{}", path.display(), earlier.unwrap_or_default())
}

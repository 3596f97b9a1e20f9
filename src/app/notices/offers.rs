//! The buttons on a notice.

use std::path::PathBuf;

use super::Notice;
use crate::editor::Source;
use crate::formats::{ReadError, Reading};
use crate::model::rule::Rule;
use crate::support::platform::system;

/// What a button on a notice does.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::app) enum Offer {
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
pub(in crate::app) type Offers = Vec<(&'static str, Offer)>;

/// A button for each other way to read something.
pub(in crate::app) fn offer_readings(readings: Vec<(Reading, Source)>, offer: fn(Source) -> Offer) -> Offers {
    readings.into_iter().map(|(reading, source)| (reading.label(), offer(source))).collect()
}

/// A button for each way to read a source that couldn't be, and one to look for its rule if that is missing.
pub(in crate::app) fn offer_remedies(
    source: &Source,
    error: &ReadError,
    offer: fn(Source) -> Offer,
) -> Offers {
    let locate =
        error.lacks_rule.then(|| ("Locate the rule…", Offer::LocateRule(offer(source.clone()).into())));
    offer_readings(source.read_as(error.readings()), offer).into_iter().chain(locate).collect()
}

impl Notice {
    pub(in crate::app) fn offers(&self) -> Offers {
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
}

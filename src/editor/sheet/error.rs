//! Why an edit wasn't made.

use super::tiling::TurnError;
use crate::analysis::AnalysisError;
use crate::analysis::building::RewindError;
use crate::engine::Stop;
use crate::model::rule::RuleError;
use crate::teaching::lens::Unwatchable;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum EditError {
    #[error("Select something first: with the Select tool, drag round it or pick an object.")]
    NothingSelected,
    #[error("That would take cells more than 2^62 from the origin.")]
    OutOfReach,
    #[error(transparent)]
    CannotTurn(#[from] TurnError),
    #[error("{}", crate::support::text::sentence(.0))]
    BadRule(#[from] RuleError),
    #[error("There is no History form of this rule: {}.", .0.cause)]
    NoHistory(RuleError),
    #[error("The selection is off the grid.")]
    OffGrid,
    #[error("That is too much to fill: the limit is 16,384 × 16,384 cells, and a million on a side.")]
    TooMuchToFill,
    #[error("This page of the lesson keeps its pattern still.")]
    Frozen,
    #[error("A script is working on this tab. Escape stops it.")]
    HeldByScript,
    #[error("This tab couldn't be opened, so nothing can be done in it yet.")]
    NotOpen,
    #[error("CreateLists can't be watched: {0}.")]
    Unwatchable(Unwatchable),
    #[error("The cells weren't advanced: {0}.")]
    Stopped(#[from] Stop),
    #[error("That can't be rewound: {0}.")]
    CannotRewind(#[from] RewindError),
    #[error("{}", crate::support::text::sentence(.0))]
    CannotAnalyse(#[from] AnalysisError),
    #[error("The selection has no live cells.")]
    NothingAlive,
    #[error(
        "This needs a still life, an oscillator or a ship, under an isotropic rule of two states without B0."
    )]
    NoRuleRange,
    #[error("It works in no other isotropic rule.")]
    NoOtherRule,
    #[error(
        "Under this rule, odd generations are stored inverted, so an odd one must stay odd, and an even one even."
    )]
    OtherParity,
}

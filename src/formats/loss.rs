//! What reading or writing a file can leave behind.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that a file holds and a document doesn't, or the other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Loss {
    // Left behind by reading.
    Marks,
    OtherPatterns,
    CellsOffGrid,
    OtherColumns,
    OtherText,
    Framing,
    Margins,
    Settings,
    Colours,

    // Left behind by writing.
    Rule,
    Position,
    Generation,
    Notes,
    States,
    RuleFile,
}

pub(crate) type Losses = BTreeSet<Loss>;

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Marks => "the history marks",
            Self::OtherPatterns => "the other patterns",
            Self::CellsOffGrid => "the cells outside the grid",
            Self::OtherColumns => "the other columns",
            Self::OtherText => "the text round the pattern",
            Self::Framing => "the size, count or end mark",
            Self::Margins => "the dead cells round the pattern",
            Self::Settings => "other programs' settings",
            Self::Colours => "the image's colours",
            Self::Rule => "the rule",
            Self::Position => "the position",
            Self::Generation => "the generation",
            Self::Notes => "the name and comments",
            Self::States => "the cells' states",
            Self::RuleFile => "the rule's table",
        })
    }
}

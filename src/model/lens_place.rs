//! Where the lens is within a generation, in a form that a workspace or a link can hold.

use serde::{Deserialize, Serialize};

/// With a moment, this is enough to make the same lists again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LensPlace {
    /// A position in [`STAGES`](Self::STAGES).
    pub(crate) stage: usize,
    pub(crate) entries_done: usize,
    /// The x and y of the cells that were on CouldLive and CouldDie when the generation began, in order. They depend
    /// on how the pattern came about, and not only on its cells. Without them, the lists are as CreateLists makes them.
    #[serde(default)]
    pub(crate) candidates: Option<[Vec<(i64, i64)>; 2]>,
}

impl LensPlace {
    /// The four parts of CreateLists, and then the four phases, as a link spells them. The order is that of the lists'
    /// `Stage::ALL`, which a format can't import.
    pub(crate) const STAGES: [&str; 8] =
        ["Read", "Count", "Empty", "Check", "Live", "Die", "AddNbrs", "SubNbrs"];
    pub(crate) const FIRST_PHASE: usize = 4;
    /// Longer lists than anyone would read aren't held.
    pub(crate) const MOST_CANDIDATES: usize = 2_000;
}

//! The parts of the algorithm, and how far the lists have come through them.

/// The phases of a generation, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Live,
    Die,
    AddNbrs,
    SubNbrs,
}

impl Phase {
    pub(crate) const ALL: [Self; 4] = [Self::Live, Self::Die, Self::AddNbrs, Self::SubNbrs];
}

/// The parts of CreateLists, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Setup {
    /// Each given cell joins Live.
    Read,
    /// AddNbrs runs over Live.
    Count,
    /// Live is emptied.
    Empty,
    /// Live cells with a wrong count join CouldDie.
    Check,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Setup(Setup),
    Phase(Phase),
}

impl Stage {
    pub(crate) const ALL: [Self; 8] = [
        Self::Setup(Setup::Read),
        Self::Setup(Setup::Count),
        Self::Setup(Setup::Empty),
        Self::Setup(Setup::Check),
        Self::Phase(Phase::Live),
        Self::Phase(Phase::Die),
        Self::Phase(Phase::AddNbrs),
        Self::Phase(Phase::SubNbrs),
    ];

    pub(super) fn next(self) -> Self {
        match self {
            Self::Setup(part) => Self::ALL[part as usize + 1],
            Self::Phase(phase) => Self::Phase(Phase::ALL[(phase as usize + 1) % 4]),
        }
    }
}

/// A later position is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    /// The last whole generation.
    pub(crate) generation: u128,
    /// The stage that is under way or due.
    pub(crate) stage: Stage,
    /// How many of its entries have been dealt with.
    pub(crate) done: usize,
}

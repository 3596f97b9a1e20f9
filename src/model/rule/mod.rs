//! How cells change, and the shape of the grid.
//!
//! A [`Rule`] is small enough to copy. The laws that aren't, those of a wide range and those from rule
//! files, are kept once for the life of the program, and the rule points to them.

#[cfg_attr(not(feature = "window"), allow(dead_code))]
mod arrangement;
pub(crate) mod file;
mod grid_symmetry;
mod hensel;
pub(crate) mod investigator;
mod law;
mod marks;
mod migration;
mod names;
mod parse;
mod parse_base;
pub(crate) mod range;
mod spell;
mod table;
mod tiling;
mod topology;

#[cfg_attr(not(feature = "window"), allow(unused_imports))]
pub(crate) use arrangement::Arrangement;
pub(crate) use file::RuleFile;
pub(crate) use grid_symmetry::GridSymmetry;
#[cfg(test)]
pub(crate) use law::fade;
pub(crate) use law::{Around, Law, Transition};
pub(crate) use marks::{BOUNDARY, Marks};
#[cfg_attr(not(feature = "window"), allow(unused_imports))]
pub(crate) use names::NAMED_RULES;
pub(crate) use parse::Found;
pub use parse::RuleError;
pub(crate) use range::{Background, RangeRule};
pub(crate) use table::{AROUND, Base, Counts, Neighbourhood, Table};
pub(crate) use tiling::Tiling;
pub(crate) use topology::{Edges, Topology};

/// A rule and the grid that it runs on, such as `B3/S23`, `345/2/4` or `B36/S23:T100,100`.
///
/// Parse one from any of its usual spellings or names; it displays in the canonical spelling.
/// The default is Conway's Life on the unbounded plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    law: Law,
    topology: Topology,
}

impl Rule {
    /// How many states a cell can have, from 2 to 256. State 0 is empty space.
    pub fn states(&self) -> u16 {
        self.law.states()
    }

    pub(crate) fn from_counts(counts: Counts, neighbourhood: Neighbourhood) -> Self {
        Law::TwoState(Base::from_counts(counts, neighbourhood)).into()
    }

    pub(crate) fn on(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    pub(crate) fn law(&self) -> &Law {
        &self.law
    }

    pub(crate) fn topology(&self) -> Topology {
        self.topology
    }

    pub(crate) fn tiling(&self) -> Tiling {
        self.neighbourhood().into()
    }

    /// Which of the eight nearest cells count. For a wider range, only whether the grid is hexagonal.
    pub(crate) fn neighbourhood(&self) -> Neighbourhood {
        match self.law {
            Law::TwoState(base) | Law::Generations(base, _) | Law::Marked(base, _) => base.neighbourhood,
            Law::Investigator(base) => base.neighbourhood,
            Law::Range(range) if range.is_hexagonal() => Neighbourhood::Hexagonal,
            Law::Range(_) => Neighbourhood::Moore,
            Law::File(file) => file.neighbourhood(),
        }
    }

    /// The base rule's counts, if there is one and nothing else matters to it.
    pub(crate) fn counts(&self) -> Option<Counts> {
        self.law.base()?.counts()
    }

    /// A rule of the same family and grid, with another base. One that has no base becomes a two-state rule.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn with_counts(
        &self,
        counts: Counts,
        neighbourhood: Neighbourhood,
    ) -> Result<Self, RuleError> {
        self.with_base(Base::from_counts(counts, neighbourhood))
    }

    fn with_base(&self, base: Base) -> Result<Self, RuleError> {
        let law = match self.law {
            Law::Generations(_, states) => Law::generations(base, states),
            Law::Marked(_, marks) => Law::marked(base, marks),
            Law::Investigator(_) => Law::investigator(base),
            _ => Ok(Law::TwoState(base)),
        };
        self.with_law(law)
    }

    /// The History or Super form of a two-state rule, or with `None` the plain form.
    pub(crate) fn with_marks(&self, marks: Option<Marks>) -> Result<Self, RuleError> {
        self.with_law(match (self.law, marks) {
            (Law::TwoState(base) | Law::Marked(base, _), Some(marks)) => Law::marked(base, marks),
            (_, Some(_)) => Err("only a two-state rule of the nearest neighbours has a History form".into()),
            (_, None) => Ok(self.unmarked().law),
        })
    }

    /// The two-state form of a rule that has a base.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn with_two_states(&self) -> Option<Self> {
        Some(Self { law: Law::TwoState(self.law.base()?.without_range_notation()), ..*self })
    }

    /// The Generations form, with this many states, of a rule that has a base.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn with_generations(&self, states: u16) -> Result<Self, RuleError> {
        self.with_law(match self.law.base() {
            Some(base) => Law::generations(base.without_range_notation(), states),
            None => Err("only a rule of the nearest neighbours has a Generations form".into()),
        })
    }

    /// The Investigator form of a rule that has a base.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn with_investigator(&self) -> Result<Self, RuleError> {
        self.with_law(match self.law.base() {
            Some(&base) => Law::investigator(base),
            None => Err("only a rule of the nearest neighbours has an Investigator form".into()),
        })
    }

    fn with_law(&self, law: Result<Law, String>) -> Result<Self, RuleError> {
        law.map(|law| Self { law, ..*self }).map_err(|cause| RuleError::new(&self.to_string(), cause))
    }

    pub(crate) fn marks(&self) -> Option<Marks> {
        if let Law::Marked(_, marks) = self.law { Some(marks) } else { None }
    }

    /// The base of a History or Super rule. Any other is itself.
    pub(crate) fn unmarked(&self) -> Self {
        if let Law::Marked(base, _) = self.law { Self { law: Law::TwoState(base), ..*self } } else { *self }
    }

    pub(crate) fn file(&self) -> Option<&'static RuleFile> {
        if let Law::File(file) = self.law { Some(file) } else { None }
    }

    /// Whether this is a rule of two states and the nearest neighbours, as Life is.
    pub(crate) fn is_two_state(&self) -> bool {
        matches!(self.law, Law::TwoState(_))
    }

    /// Whether the cells are stored inverted, on every generation or on the odd ones.
    pub(crate) fn has_b0(&self) -> bool {
        match self.law {
            Law::Range(range) => range.inverts(),
            _ => self.law.base().is_some_and(Base::has_b0),
        }
    }

    /// Whether even and odd generations follow different tables.
    pub(crate) fn alternates(&self) -> bool {
        match self.law {
            Law::Range(range) => range.background() == Background::Alternating,
            _ => self.law.base().is_some_and(Base::alternates),
        }
    }

    /// Whether a pattern is known to behave the same in all eight orientations.
    pub(crate) fn is_isotropic(&self) -> bool {
        match self.law {
            Law::TwoState(base) | Law::Generations(base, _) | Law::Marked(base, _) => base.is_isotropic(),
            Law::Investigator(base) => base.is_isotropic(),
            Law::Range(range) => range.is_isotropic(),
            Law::File(file) => file.is_isotropic(),
        }
    }

    /// The same for the twelve orientations of a hexagon.
    pub(crate) fn is_isotropic_on_hexagons(&self) -> bool {
        match self.law {
            Law::TwoState(base) | Law::Generations(base, _) | Law::Marked(base, _) => {
                base.is_isotropic_on_hexagons()
            }
            Law::Investigator(base) => base.is_isotropic_on_hexagons(),
            Law::Range(range) => range.is_isotropic_on_hexagons(),
            Law::File(file) => file.is_isotropic_on_hexagons(),
        }
    }

    /// How far away a neighbour can be.
    pub(crate) fn range(&self) -> u16 {
        if let Law::Range(range) = self.law { range.range() } else { 1 }
    }

    /// The isotropic rules with the fewest and the most transitions that agree with this one wherever `is_met`,
    /// given whether the cell is alive and which neighbours are. Only an isotropic two-state rule without B0 has them.
    pub(crate) fn range_agreeing(&self, is_met: impl Fn(bool, u8) -> bool) -> Option<[Self; 2]> {
        let Law::TwoState(base) = self.law else { return None };
        Some(base.range_agreeing(is_met)?.map(|base| Law::TwoState(base).into()))
    }

    /// Whether the two change cells in the same way, whatever their spellings and grids.
    pub(crate) fn acts_like(&self, other: &Self) -> bool {
        match (self.law, other.law) {
            (Law::TwoState(ours), Law::TwoState(theirs)) => ours.table == theirs.table,
            (Law::Generations(ours, a), Law::Generations(theirs, b)) => ours.table == theirs.table && a == b,
            (Law::Marked(ours, a), Law::Marked(theirs, b)) => ours.table == theirs.table && a == b,
            (Law::Investigator(ours), Law::Investigator(theirs)) => {
                ours.table == theirs.table && ours.neighbourhood == theirs.neighbourhood
            }
            (Law::Range(ours), Law::Range(theirs)) => ours.acts_like(theirs),
            (Law::File(ours), Law::File(theirs)) => ours.acts_like(theirs),
            (Law::File(file), Law::TwoState(base)) | (Law::TwoState(base), Law::File(file)) => {
                file.acts_like_two_state(&base.table)
            }
            _ => false,
        }
    }

    /// What a cell in `state` under the rule `from` becomes under this one. Marks that have no place here
    /// leave a plain live or dead cell, and other such states leave nothing.
    pub(crate) fn adopt(&self, from: &Self, state: u8) -> u8 {
        let fits = u16::from(state) < self.states();
        match (from.marks(), self.marks()) {
            (Some(_), Some(_)) | (None, None) if fits => state,
            (Some(_), _) => state % 2,
            _ => u8::from(state == 1),
        }
    }
}

impl From<Law> for Rule {
    fn from(law: Law) -> Self {
        Self { law, topology: Topology::PLANE }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::from_counts(Counts::LIFE, Neighbourhood::Moore)
    }
}

#[cfg(test)]
mod tests;

//! An isotropic rule, taken one arrangement of neighbours at a time: what Hensel's letters name.

use super::table::{Base, Neighbourhood, Notation, Table};
use super::{Rule, RuleError, hensel};

/// A dead or a live cell with its neighbours, in any orientation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Arrangement {
    pub(crate) is_alive: bool,
    pub(crate) count: u32,
    /// A count that can be arranged in only one way has none.
    pub(crate) letter: Option<char>,
    /// One orientation of them, as a mask.
    pub(crate) neighbours: u8,
}

impl Rule {
    /// Births and then survivals, by count. A rule that has no letters has none.
    pub(crate) fn arrangements(&self) -> Vec<Arrangement> {
        let neighbourhood = self.neighbourhood();
        let has_letters = self.law.base().is_some_and(|base| match neighbourhood {
            Neighbourhood::Moore => base.is_isotropic(),
            Neighbourhood::Hexagonal => base.is_isotropic_on_hexagons(),
            Neighbourhood::VonNeumann => false,
        });
        let mut all = Vec::new();
        for is_alive in [false, true].into_iter().filter(|_| has_letters) {
            for count in 0..=neighbourhood.count(u8::MAX) {
                let mut ways: Vec<_> =
                    hensel::letters(neighbourhood, count).map(|(it, mask)| (Some(it), mask)).collect();
                if ways.is_empty() {
                    ways.extend(
                        (0..=u8::MAX)
                            .find(|&mask| neighbourhood.count(mask) == count)
                            .map(|mask| (None, mask)),
                    );
                }
                all.extend(ways.into_iter().map(|(letter, mask)| Arrangement {
                    is_alive,
                    count,
                    letter,
                    neighbours: mask & neighbourhood.mask(),
                }));
            }
        }
        all
    }

    /// Whether the cell is alive next.
    pub(crate) fn gives_life(&self, arrangement: Arrangement) -> bool {
        self.law.base().is_some_and(|base| base.table.next(arrangement.is_alive, arrangement.neighbours))
    }

    /// The rule that does the opposite in these arrangements, and the same in all others.
    pub(crate) fn toggled(&self, arrangements: &[Arrangement]) -> Result<Self, RuleError> {
        let Some(&base) = self.law.base() else { return Ok(*self) };
        let class = |mask: u8| hensel::classes(base.neighbourhood)[usize::from(mask)];
        let table = Table::from_fn(|is_alive, mask| {
            let is_this = |it: &Arrangement| it.is_alive == is_alive && class(it.neighbours) == class(mask);
            base.table.next(is_alive, mask) != arrangements.iter().any(is_this)
        });
        self.with_base(Base { table, notation: Notation::BirthSurvival, ..base })
    }

    /// A rule that differs in a few of the arrangements in which `least` and `most` differ, if there are any.
    pub(crate) fn varied_between(
        &self,
        [least, most]: [Self; 2],
        random: &mut fastrand::Rng,
    ) -> Option<Self> {
        let mut free = self.arrangements();
        free.retain(|&it| least.gives_life(it) != most.gives_life(it));
        // With these births nearly everything explodes, so they come last.
        let is_explosive =
            |it: &Arrangement| !it.is_alive && (it.count == 1 || it.count == 2 && it.letter == Some('a'));
        if !free.iter().all(is_explosive) {
            free.retain(|it| !is_explosive(it));
        }
        random.shuffle(&mut free);
        free.truncate(random.usize(2..=5));
        self.toggled(&free).ok().filter(|_| !free.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_arrangement_toggles_its_own_letter() {
        for (rule, total) in [("B/S", 102), ("B/SH", 26)] {
            let rule: Rule = rule.parse().unwrap();
            assert_eq!(rule.arrangements().len(), total);
            for it in rule.arrangements() {
                let part = format!("{}{}", it.count, it.letter.map(String::from).unwrap_or_default());
                let (birth, survival) = if it.is_alive { ("", &part[..]) } else { (&part[..], "") };
                let spelling = format!("B{birth}/S{survival}{}", if total == 26 { "H" } else { "" });
                assert_eq!(rule.toggled(&[it]), spelling.parse(), "{spelling}");
            }
        }
    }
}

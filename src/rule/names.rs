//! Rules that go by a name.

use super::Rule;
use crate::text::letters;

pub(crate) struct NamedRule {
    pub(crate) name: &'static str,
    pub(crate) spelling: &'static str,
    pub(crate) character: &'static str,
}

const fn named(name: &'static str, spelling: &'static str, character: &'static str) -> NamedRule {
    NamedRule { name, spelling, character }
}

pub(crate) const NAMED_RULES: &[NamedRule] = &[
    named("Life", "B3/S23", "Conway's rule, balanced between growth and decay"),
    named("HighLife", "B36/S23", "Like Life, with a small pattern that copies itself"),
    named("Day & Night", "B3678/S34678", "Live and dead regions behave alike"),
    named("Seeds", "B2/S", "No cell survives, yet nearly everything explodes"),
    named("Life without Death", "B3/S012345678", "Ink blots that send out ladders"),
    named("Morley", "B368/S245", "Settles quickly, and is rich in slow spaceships"),
    named("2x2", "B36/S125", "Patterns made of 2 × 2 blocks stay made of them"),
    named("34 Life", "B34/S34", "Small oscillators, and large patterns that boil over"),
    named("Maze", "B3/S12345", "Grows corridors"),
    named("Mazectric", "B3/S1234", "Grows longer, straighter corridors"),
    named("Coral", "B3/S45678", "Grows slowly, with a coral's texture"),
    named("Diamoeba", "B35678/S5678", "Solid diamonds with restless edges"),
    named("Amoeba", "B357/S1358", "Chaotic blobs that swell and shrink"),
    named("Anneal", "B4678/S35678", "Regions smooth their borders, like oil in water"),
    named("Replicator", "B1357/S1357", "Every pattern makes copies of itself"),
    named("DryLife", "B37/S23", "Like Life, but large soups keep growing"),
    named("Pedestrian Life", "B38/S23", "Like Life, with natural guns and puffers"),
    named("AntiLife", "B0123478/S01234678", "Life with live and dead exchanged"),
    named("tlife", "B3/S2-i34q", "Non-totalistic: the T-tetromino is a spaceship"),
    named("Just Friends", "B2-a/S12", "Non-totalistic: two parents, but not side by side"),
    named("Hexagonal Life", "B2/S34H", "Six neighbours to a cell"),
    named("Rule 30", "W30", "One-dimensional chaos, drawn row under row"),
    named("Rule 110", "W110", "One-dimensional, and able to compute anything"),
];

const OTHER_NAMES: &[(&str, &str)] = &[
    ("Conway", "Life"),
    ("Conway's Life", "Life"),
    ("Game of Life", "Life"),
    ("Conway's Game of Life", "Life"),
    ("Day and Night", "Day & Night"),
    ("Move", "Morley"),
    ("Flakes", "Life without Death"),
];

/// The spelling of the rule called `name`, whatever its case, spaces and punctuation.
pub(super) fn spelling_of(name: &str) -> Option<&'static str> {
    let wanted = letters(name);
    let wanted =
        OTHER_NAMES.iter().find(|names| letters(names.0) == wanted).map_or(wanted, |names| letters(names.1));
    NAMED_RULES.iter().find(|rule| letters(rule.name) == wanted).map(|rule| rule.spelling)
}

impl NamedRule {
    pub(crate) fn rule(&self) -> Rule {
        self.spelling.parse().expect("named rules are spelled correctly")
    }
}

impl Rule {
    pub(crate) fn name(&self) -> Option<&'static str> {
        let spelling = self.on(super::Topology::PLANE).to_string();
        NAMED_RULES.iter().find(|named| named.spelling == spelling).map(|named| named.name)
    }
}

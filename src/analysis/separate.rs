//! Telling a pattern's objects apart by whether they interact.
//!
//! Cells that touch start with the same owner, and a newborn cell takes its parents'. Wherever two
//! owners meet, each is asked what it would do alone. If together they do something else, they are one
//! object. So the blinkers of a traffic light stay four, while a pulsar's quarters become one.

use rustc_hash::FxHashMap;

use crate::engine::Moment;
use crate::pattern::Point;
use crate::rule::{AROUND, Table};

type Owner = u32;
const NOBODY: Owner = Owner::MAX;

/// The owners of a cell's eight neighbours, and last its own.
type Surroundings = [Owner; 9];

/// The objects' cells, `generations` after `moment`, in a fixed order.
pub(super) fn separate(moment: &Moment, generations: u64) -> Vec<Vec<Point>> {
    let (tables, topology) = (moment.rule.law().base().unwrap().tables(), moment.rule.topology());
    let mut cells: FxHashMap<Point, Owner> = moment.pattern.cells().zip(0..).collect();
    let mut owners = Owners((0..cells.len() as Owner).collect());
    let counted = moment.rule.neighbourhood().mask();
    let mut around: FxHashMap<Point, Surroundings> = FxHashMap::default();

    for age in 0..generations {
        for (&cell, &owner) in &cells {
            around.entry(cell).or_insert([NOBODY; 9])[8] = owner;
            for way in 0..8 {
                let Some(neighbour) = topology.fold(cell + AROUND[way]) else { continue };
                let seen = around.entry(neighbour).or_insert([NOBODY; 9]);
                if topology.is_plane() {
                    seen[7 - way] = owner;
                } else {
                    (0..8)
                        .filter(|&side| topology.fold(neighbour + AROUND[side]) == Some(cell))
                        .for_each(|side| seen[side] = owner);
                }
            }
        }
        if age == 0 {
            for seen in around.values().filter(|seen| seen[8] != NOBODY) {
                let touching = (0..8).filter(|&side| seen[side] != NOBODY && counted >> side & 1 == 1);
                touching.for_each(|side| owners.merge(seen[8], seen[side]));
            }
        }
        let table = &tables[((moment.generation % 2) as usize + age as usize) % 2];
        cells.clear();
        cells.extend(around.drain().filter_map(|(cell, seen)| Some((cell, owners.settle(seen, table)?))));
    }

    let mut objects: FxHashMap<Owner, Vec<Point>> = FxHashMap::default();
    cells.into_iter().for_each(|(cell, owner)| objects.entry(owners.leader(owner)).or_default().push(cell));
    let mut objects: Vec<_> = objects.into_values().collect();
    objects.iter_mut().for_each(|cells| cells.sort_unstable());
    objects.sort_unstable();
    objects
}

/// A union-find forest.
struct Owners(Vec<Owner>);

impl Owners {
    fn leader(&mut self, mut owner: Owner) -> Owner {
        while owner != NOBODY && self.0[owner as usize] != owner {
            self.0[owner as usize] = self.0[self.0[owner as usize] as usize];
            owner = self.0[owner as usize];
        }
        owner
    }

    fn merge(&mut self, a: Owner, b: Owner) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// The owner of a cell in the next generation, if it is alive then. Owners that interact here are merged.
    fn settle(&mut self, seen: Surroundings, table: &Table) -> Option<Owner> {
        let seen = seen.map(|owner| self.leader(owner));
        let first = seen.into_iter().min()?;
        let outcome = next_state(&seen, table, |owner| owner != NOBODY);
        if seen.iter().all(|&owner| owner == first || owner == NOBODY) {
            return outcome.then_some(first);
        }
        let mut present: Vec<_> = seen.into_iter().filter(|&owner| owner != NOBODY).collect();
        present.sort_unstable();
        present.dedup();
        // Whether the owners account for the outcome, each alone but for one pair acting together.
        let explain = |a: Owner, b: Owner| {
            let brings_life =
                |owner: Owner| next_state(&seen, table, |other| other == owner || owner == a && other == b);
            let claims: Vec<_> = present
                .iter()
                .copied()
                .filter(|&owner| (owner != b || a == b) && brings_life(owner))
                .collect();
            (claims.len() == usize::from(outcome)).then(|| (a, b, claims.first().copied()))
        };
        let pairs =
            present.iter().flat_map(|&a| present.iter().filter(move |&&b| a < b).map(move |&b| (a, b)));
        if let Some((a, b, claim)) =
            [(first, first)].into_iter().chain(pairs).find_map(|(a, b)| explain(a, b))
        {
            self.merge(a, b);
            return claim;
        }
        present.iter().for_each(|&owner| self.merge(first, owner));
        outcome.then_some(first)
    }
}

/// What a cell does when only some owners' cells are there.
fn next_state(seen: &Surroundings, table: &Table, is_there: impl Fn(Owner) -> bool) -> bool {
    table.next(is_there(seen[8]), (0..8).fold(0, |mask, side| mask | u8::from(is_there(seen[side])) << side))
}

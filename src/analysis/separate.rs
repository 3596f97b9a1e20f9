//! Telling a pattern's objects apart by whether they interact.
//!
//! Every live cell has an *owner*, which stands for its object. Cells that touch start with the same owner, and a
//! newborn cell takes that of its parents. Where a cell has neighbours of several owners, the rule is applied to each
//! owner's cells alone, and to all of them together. If the outcomes disagree, those owners are merged. So the blinkers
//! of a traffic light stay four objects, while the quarters of a pulsar become one.
//!
//! Under a rule of wide range that test would take too long. There, whatever comes near enough to interact is one object.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::runner::{Cell, Runner, seen_as, sorted};
use crate::model::Moment;
use crate::model::pattern::{Point, Rect};
use crate::model::rule::{AROUND, Edges, Rule, Topology, Transition};

type Owner = u32;
const NOBODY: Owner = Owner::MAX;

/// The owners and states of a cell's eight neighbours, and last its own.
#[derive(Clone, Copy)]
struct Surroundings {
    owners: [Owner; 9],
    states: [u8; 9],
    is_awake: bool,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self { owners: [NOBODY; 9], states: [0; 9], is_awake: false }
    }
}

impl Surroundings {
    fn put(&mut self, side: usize, owner: Owner, state: u8) {
        (self.owners[side], self.states[side]) = (owner, state);
    }

    /// What the cell does when only some owners' cells are there.
    fn next(&self, rule: &Rule, transition: &Transition, is_there: impl Fn(Owner) -> bool) -> u8 {
        let state = |side: usize| if is_there(self.owners[side]) { self.states[side] } else { 0 };
        seen_as(rule, transition.next(state(8), &std::array::from_fn(state)))
    }
}

/// The objects' sorted cells, `generations` after `moment`, in a fixed order.
pub(super) fn separate(moment: &Moment, generations: u64) -> Vec<Vec<Cell>> {
    let (cells, mut owners) = match [0, 1].map(|parity| moment.rule.law().transition(parity)) {
        [Some(even), Some(odd)] => by_interaction(moment, generations, &[even, odd]),
        _ => by_distance(moment, generations),
    };
    let mut objects: FxHashMap<Owner, Vec<Cell>> = FxHashMap::default();
    cells.into_iter().for_each(|(cell, owner)| objects.entry(owners.root(owner)).or_default().push(cell));
    let mut objects: Vec<_> = objects.into_values().map(sorted).collect();
    objects.sort_unstable();
    objects
}

/// The surroundings of every cell that has any, at the even generations or at the odd.
struct Phase {
    around: FxHashMap<Point, Surroundings>,
    /// The cells that may not do what they did two generations ago. Most of an ash sleeps.
    awake: Vec<Point>,
}

impl Phase {
    fn with_room_for(cells: usize) -> Self {
        // A cell of ash and its neighbours come to about this many.
        let room = 5 * cells;
        Self {
            around: FxHashMap::with_capacity_and_hasher(room, FxBuildHasher),
            awake: Vec::with_capacity(room),
        }
    }

    fn wake(&mut self, cell: Point) -> &mut Surroundings {
        let seen = self.around.entry(cell).or_default();
        if !seen.is_awake {
            seen.is_awake = true;
            self.awake.push(cell);
        }
        seen
    }

    fn put(&mut self, cell: Point, state: u8, owner: Owner, topology: Topology) {
        self.wake(cell).put(8, owner, state);
        for (way, step) in AROUND.into_iter().enumerate() {
            let Some(neighbour) = topology.fold(cell + step) else { continue };
            let seen = self.wake(neighbour);
            if topology.is_plane() {
                seen.put(7 - way, owner, state);
            } else {
                (0..8)
                    .filter(|&side| topology.fold(neighbour + AROUND[side]) == Some(cell))
                    .for_each(|side| seen.put(side, owner, state));
            }
        }
    }

    /// Puts a cell to sleep, and gives its surroundings.
    fn take(&mut self, cell: Point) -> Surroundings {
        match self.around.get_mut(&cell) {
            Some(seen) if seen.states != [0; 9] => {
                seen.is_awake = false;
                *seen
            }
            _ => self.around.remove(&cell).unwrap_or_default(),
        }
    }
}

fn by_interaction(
    moment: &Moment,
    generations: u64,
    transitions: &[Transition; 2],
) -> (Vec<(Cell, Owner)>, Owners) {
    let (rule, topology) = (&moment.rule, moment.rule.topology());
    let cells = sorted(moment.pattern.states());
    let (mut now, mut next) = (Phase::with_room_for(cells.len()), Phase::with_room_for(cells.len()));
    let mut owners = Owners(Vec::new());
    for ((cell, state), owner) in cells.into_iter().zip(0..) {
        now.put(cell, state, owner, topology);
        next.wake(cell);
        owners.0.push(owner);
    }
    let counted = rule.neighbourhood().mask();
    for seen in now.around.values().map(|seen| &seen.owners).filter(|seen| seen[8] != NOBODY) {
        let touching = (0..8).filter(|&side| seen[side] != NOBODY && counted >> side & 1 == 1);
        touching.for_each(|side| owners.merge(seen[8], seen[side]));
    }

    let (mut awake, mut shared, mut outcomes) = (Vec::new(), Vec::new(), Vec::new());
    for age in 0..generations {
        let transition = &transitions[((moment.generation % 2) as usize + age as usize) % 2];
        std::mem::swap(&mut awake, &mut now.awake);
        for point in awake.drain(..) {
            let mut seen = now.take(point);
            seen.owners = seen.owners.map(|owner| owners.root(owner));
            let first = seen.owners.into_iter().fold(NOBODY, Owner::min);
            if seen.owners.iter().any(|&owner| owner != first && owner != NOBODY) {
                shared.push((point, seen));
            } else {
                let state = seen.next(rule, transition, |_| true);
                outcomes.push((point, (state != 0).then_some((state, first))));
            }
        }
        // The order can matter where three owners meet, and mustn't depend on where the pattern lies.
        shared.sort_unstable_by_key(|&(point, _)| point);
        for (point, seen) in shared.drain(..) {
            outcomes.push((point, owners.settle(seen, rule, transition)));
            // Two of its owners may yet become one, and together do what neither did alone.
            now.wake(point);
        }
        for (point, outcome) in outcomes.drain(..) {
            let (state, owner) = outcome.unwrap_or((0, NOBODY));
            let old = next.around.get(&point).map_or((0, NOBODY), |seen| (seen.states[8], seen.owners[8]));
            if old.0 != state || owners.root(old.1) != owners.root(owner) {
                next.put(point, state, owner, topology);
            }
        }
        std::mem::swap(&mut now, &mut next);
    }
    let cells = now.around.into_iter().map(|(point, seen)| ((point, seen.states[8]), seen.owners[8]));
    (cells.filter(|cell| cell.1 != NOBODY).collect(), owners)
}

fn by_distance(moment: &Moment, generations: u64) -> (Vec<(Cell, Owner)>, Owners) {
    let (mut runner, mut envelope) = (Runner::new(moment), moment.pattern.clone());
    for _ in 0..generations {
        if runner.step().is_ok() {
            envelope = envelope.union(&runner.moment().pattern);
        }
    }
    let (range, topology) = (moment.rule.range(), moment.rule.topology());
    let level = range.ilog2() as u8;
    let square = |point: Point| Point::new(point.x >> level, point.y >> level);
    let mut squares: FxHashMap<Point, (Owner, Rect)> = FxHashMap::default();
    for point in envelope.cells() {
        let (next, cell) = (squares.len() as Owner, Rect::spanning(point, point));
        squares
            .entry(square(point))
            .and_modify(|known| known.1 = known.1.union(cell))
            .or_insert((next, cell));
    }
    let mut owners = Owners((0..squares.len() as Owner).collect());
    let (width, height) =
        if matches!(topology.edges(), Edges::Torus { .. }) { topology.size() } else { (0, 0) };
    let (width, height) = (i64::from(width), i64::from(height));
    for &(owner, area) in squares.values() {
        for (x, y) in [(0, 0), (width, 0), (0, height), (width, height), (width, -height)] {
            let reach = area.moved(Point::new(x, y)).padded(2 * i64::from(range));
            let near = reach.coarsened(level).points().filter_map(|square| squares.get(&square));
            near.filter(|other| other.1.intersection(reach).is_some())
                .for_each(|other| owners.merge(owner, other.0));
        }
    }
    (runner.cells().into_iter().map(|cell| (cell, squares[&square(cell.0)].0)).collect(), owners)
}

/// A union-find forest.
struct Owners(Vec<Owner>);

impl Owners {
    fn root(&mut self, mut owner: Owner) -> Owner {
        while owner != NOBODY && self.0[owner as usize] != owner {
            self.0[owner as usize] = self.0[self.0[owner as usize] as usize];
            owner = self.0[owner as usize];
        }
        owner
    }

    fn merge(&mut self, a: Owner, b: Owner) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// A cell's next state and its owner, unless it is empty then. Owners that interact here are merged.
    fn settle(
        &mut self,
        mut seen: Surroundings,
        rule: &Rule,
        transition: &Transition,
    ) -> Option<(u8, Owner)> {
        seen.owners = seen.owners.map(|owner| self.root(owner));
        let outcome = seen.next(rule, transition, |_| true);
        let mut present: Vec<_> = seen.owners.into_iter().filter(|&owner| owner != NOBODY).collect();
        present.sort_unstable();
        present.dedup();
        let first = *present.first()?;
        // Whether the owners account for the outcome, each alone but for one pair acting together.
        let explain = |a: Owner, b: Owner| {
            let alone = |&owner: &Owner| {
                (seen.next(rule, transition, |other| other == owner || owner == a && other == b), owner)
            };
            let mut claims =
                present.iter().filter(|&&owner| owner != b || a == b).map(alone).filter(|it| it.0 != 0);
            let claim = claims.next();
            (claim.map_or(0, |it| it.0) == outcome && claims.next().is_none()).then_some((a, b, claim))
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
        (outcome != 0).then_some((outcome, first))
    }
}

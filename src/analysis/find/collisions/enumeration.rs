//! Listing every collision once.
//!
//! 1. Find every *pair* of pieces that come near each other. Most pairs interact, and those are the collisions of two.
//! 2. For collisions of three, run each pair, and find every third piece that interacts with it at each generation, until
//!    it has settled and later arrivals would only repeat earlier ones. A piece that arrives before the pair's own
//!    meeting belongs to another pair.
//! 3. Leave out those that are only rotations or reflections of one that has been listed.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::arrivals::Arrivals;
use super::piece::{Blocks, Piece, Shape, blocks_of, interact};
use super::remains::LIMITS;
use crate::analysis::census::census_within;
use crate::analysis::find::transitions::Table;
use crate::analysis::find::watch::{GaveUp, Watch};
use crate::analysis::motion::lcm;
use crate::analysis::orientation::symmetries_of;
use crate::analysis::runner::Runner;
use crate::analysis::tally::Fate;
use crate::formats::apgcode::{self, Prefix};
use crate::model::Moment;
use crate::model::pattern::{Point, Rect};
use crate::model::rule::{GridSymmetry, Rule};
use crate::support::platform::give_way;

/// A collision is given at least this many generations before its first interaction.
const LEAD: i64 = 16;

/// All that stays the same during a search.
pub(super) struct Setting {
    pub(super) rule: Rule,
    pub(super) table: Table,
    /// The gliders, and then the target if there is one.
    pub(super) shapes: Vec<Shape>,
    pub(super) gliders: Range<usize>,
    /// Where the target's corner belongs.
    pub(super) target_corner: Option<Point>,
    pub(super) has_three_pieces: bool,
}

struct Pair {
    pieces: [Piece; 2],
    /// The first time at which some cell sees both.
    near_at: i64,
    /// The last time at which they are as they would be apart, unless they only pass each other.
    meets_at: Option<i64>,
    /// The shapes that a third piece may have.
    third: Range<usize>,
}

/// A pair that is being run, to find the third pieces that reach it.
struct Reaction {
    pair: Pair,
    runner: Runner,
    arrivals: Arrivals,
    times: Range<i64>,
    settles_at: i64,
    /// The period of what it leaves. `None` if that flies apart, and so never repeats as a whole.
    period: Option<i64>,
    /// All that it has touched so far.
    envelope: Option<Rect>,
    /// The arrivals since it settled, by how they look as they happen.
    late: FxHashSet<u128>,
}

impl Reaction {
    /// An estimate.
    fn bytes(&self) -> usize {
        (64 << 10) + self.arrivals.bytes()
    }
}

pub(super) struct Enumeration {
    pub(super) setting: Setting,
    /// `None` until they have been found.
    pairs: Option<VecDeque<Pair>>,
    /// They take a generation each in turn, so that the collisions that are over soonest come first.
    reactions: VecDeque<Reaction>,
    reaction_bytes: usize,
    listed: FxHashSet<u128>,
    /// Why the list, once it ends, isn't of every collision.
    pub(super) shortfall: Option<GaveUp>,
}

impl Enumeration {
    pub(super) fn new(setting: Setting) -> Self {
        let (reactions, listed) = Default::default();
        Self { setting, pairs: None, reactions, reaction_bytes: 0, listed, shortfall: None }
    }

    /// The cells of some more collisions, perhaps of none. `None` at the end of the list.
    pub(super) fn more(&mut self, watch: &Watch) -> Result<Option<Vec<Vec<Point>>>, GaveUp> {
        watch.check()?;
        if self.bytes() > watch.memory / 2 {
            return Err(GaveUp::OutOfMemory);
        }
        let pairs = match &mut self.pairs {
            Some(pairs) => pairs,
            None => self.pairs.insert(self.setting.pairs(watch)?),
        };
        if let Some(pair) = pairs.pop_front() {
            if self.setting.has_three_pieces {
                self.begin(pair, watch)?;
                return Ok(Some(Vec::new()));
            }
            return Ok(Some(
                pair.meets_at.map(|time| self.setting.rewound(&pair.pieces, time)).into_iter().collect(),
            ));
        }
        let Some(mut reaction) = self.reactions.pop_front() else { return Ok(None) };
        self.reaction_bytes -= reaction.bytes();
        let Some(time) = reaction.times.next() else { return Ok(Some(Vec::new())) };
        let collisions = self.third_pieces(&mut reaction, time);
        if reaction.runner.step().is_ok() {
            self.push(reaction);
        } else {
            self.shortfall = Some(GaveUp::OutOfMemory);
        }
        Ok(Some(collisions))
    }

    pub(super) fn bytes(&self) -> usize {
        self.listed.capacity() * (size_of::<u128>() + 1) + self.reaction_bytes
    }

    fn push(&mut self, reaction: Reaction) {
        self.reaction_bytes += reaction.bytes();
        self.reactions.push_back(reaction);
    }

    /// Starts to run a pair, or puts it back if the search is stopped.
    fn begin(&mut self, pair: Pair, watch: &Watch) -> Result<(), GaveUp> {
        let Setting { rule, ref table, ref shapes, .. } = self.setting;
        let start = self.setting.cells(&pair.pieces, pair.near_at).collect();
        let start = Moment { pattern: start, rule, generation: 0 };
        let census = census_within(&start, LIMITS, &watch.progress.quiet());
        if watch.progress.is_cancelled() {
            self.pairs.get_or_insert_default().push_front(pair);
            return Err(GaveUp::Stopped);
        }
        let Some(census) = census.ok().filter(|census| census.fate == Fate::Settles) else {
            self.shortfall = Some(GaveUp::Unsettled);
            return Ok(());
        };
        let periods = census.species.iter().filter_map(|species| Prefix::of(&species.apgcode)?.period());
        let period = periods.fold(4, lcm).min(LIMITS.generations) as i64;
        let settles_at = pair.near_at + census.moment.generation as i64;
        let lifetime = settles_at - pair.near_at + period + self.setting.time_to_pass();
        let has_ship = census.species.iter().any(|species| apgcode::is_ship(&species.apgcode));
        let objects: usize = census.species.iter().map(|species| species.places.len()).sum();
        let period = (!has_ship || objects == 1).then_some(period);
        if pair.meets_at.is_some() && period.is_none() {
            self.shortfall.get_or_insert(GaveUp::LaterCollisions);
        }

        // A third piece is on its way for at most this long while it could meet either of the two.
        let reach = self.setting.time_to_pass() + 2 * lifetime;
        let mut arrivals = Arrivals::new(pair.third.clone());
        for time in pair.near_at - reach..pair.near_at {
            let present = blocks_of(self.setting.cells(&pair.pieces, time));
            arrivals.at(shapes, time, &present, |a, b| interact(table, a, b));
            give_way();
        }
        let times = pair.near_at..pair.near_at + lifetime;
        let (runner, late) = (Runner::new(&start), FxHashSet::default());
        self.push(Reaction { pair, runner, arrivals, times, settles_at, period, envelope: None, late });
        Ok(())
    }

    fn third_pieces(&mut self, reaction: &mut Reaction, time: i64) -> Vec<Vec<Point>> {
        let (setting, Reaction { pair, runner, arrivals, times, settles_at, period, envelope, late }) =
            (&self.setting, reaction);
        let cells: Vec<_> = runner.cells().into_iter().map(|cell| cell.0).collect();
        if let Some(period) = period.filter(|_| time <= *settles_at) {
            // A glider that reaches the ash later than this was never in the way of the reaction.
            *envelope = Rect::around(cells.iter().copied()).into_iter().chain(*envelope).reduce(Rect::union);
            times.end = times.end.max(*settles_at + period + time_to_cross(*envelope));
        }
        let present = blocks_of(cells.iter().copied());
        let arrived = arrivals.at(&setting.shapes, time, &present, |a, b| interact(&setting.table, a, b));
        let met_at = pair.meets_at.filter(|&meeting| meeting <= time);
        // Three pieces can give birth to a cell that no two of them would.
        let sees_both = |cell: &Point| {
            pair.pieces
                .iter()
                .all(|piece| piece.blocks_at(&setting.shapes, time).any(|(seen, _)| seen == *cell))
        };
        let (mut collisions, symmetries) = (Vec::new(), symmetries_of(&setting.rule));
        for (third, places) in arrived {
            let (pieces, first_time) = ([pair.pieces[0], pair.pieces[1], third], met_at.unwrap_or(time));
            let as_it_happens = cells.iter().copied().chain(third.cells_at(&setting.shapes, time));
            if (met_at.is_some() || places.iter().any(sees_both))
                && (time < *settles_at || late.insert(fingerprint(as_it_happens, symmetries)))
                && self.listed.insert(fingerprint(setting.cells(&pieces, first_time), symmetries))
            {
                collisions.push(setting.rewound(&pieces, first_time));
            }
        }
        collisions
    }
}

impl Setting {
    fn target(&self) -> Range<usize> {
        self.gliders.end..self.shapes.len()
    }

    fn cells(&self, pieces: &[Piece], time: i64) -> impl Iterator<Item = Point> {
        pieces.iter().flat_map(move |piece| piece.cells_at(&self.shapes, time))
    }

    /// Two pieces that go different ways are near each other for less time than this.
    fn time_to_pass(&self) -> i64 {
        let cells = self.shapes.iter().flat_map(|shape| shape.orbit.phases.iter().flatten());
        time_to_cross(Rect::around(cells.map(|cell| cell.0)))
    }

    fn pairs(&self, watch: &Watch) -> Result<VecDeque<Pair>, GaveUp> {
        let (gliders, symmetries) = (self.gliders.clone(), symmetries_of(&self.rule));
        let mut pairs = VecDeque::new();
        if self.target().is_empty() {
            self.add_pairs(gliders.clone(), gliders, symmetries, &mut pairs, watch)?;
            return Ok(pairs);
        }
        self.add_pairs(self.target(), gliders.clone(), symmetries, &mut pairs, watch)?;
        if self.has_three_pieces {
            // The gliders may meet each other first. The target is never turned, so they must be.
            self.add_pairs(gliders, self.target(), &[GridSymmetry::IDENTITY], &mut pairs, watch)?;
        }
        Ok(pairs)
    }

    /// Adds the pairs of a piece of one of the `first` shapes and a glider that differ by more than `symmetries`.
    fn add_pairs(
        &self,
        first: Range<usize>,
        third: Range<usize>,
        symmetries: &[GridSymmetry],
        pairs: &mut VecDeque<Pair>,
        watch: &Watch,
    ) -> Result<(), GaveUp> {
        let (mut listed, passing) = (FxHashSet::default(), self.time_to_pass());
        for shape in first {
            let first = Piece { shape, phase: 0, offset: Point::default() };
            let period = self.shapes[shape].period();
            let blocks: Vec<Blocks> = (-passing..period + passing)
                .map(|time| first.blocks_at(&self.shapes, time).collect())
                .collect();
            let blocks_at = |time: i64| &blocks[(time + passing) as usize];
            let mut arrivals = Arrivals::new(self.gliders.clone());
            for near_at in -passing..period {
                watch.check_stop()?;
                let arrived = arrivals.at(&self.shapes, near_at, blocks_at(near_at), |_, _| true);
                for (second, _) in arrived.into_iter().filter(|_| near_at >= 0) {
                    let meets_at = (near_at..near_at + passing).find(|&time| {
                        let meets = |(cell, own)| {
                            blocks_at(time).get(&cell).is_some_and(|&it| interact(&self.table, it, own))
                        };
                        second.blocks_at(&self.shapes, time).any(meets)
                    });
                    let pieces = [first, second];
                    if listed
                        .insert(fingerprint(self.cells(&pieces, meets_at.unwrap_or(near_at)), symmetries))
                    {
                        pairs.push_back(Pair { pieces, near_at, meets_at, third: third.clone() });
                    }
                }
            }
        }
        Ok(())
    }

    /// The cells a little before they first interact. Any target is in the place and the phase in which it was given.
    fn rewound(&self, pieces: &[Piece], first_time: i64) -> Vec<Point> {
        let mut time = first_time - LEAD;
        let target = pieces.iter().find(|piece| self.target().contains(&piece.shape));
        let by = match target.zip(self.target_corner) {
            Some((target, corner)) => {
                time -= (target.phase + time).rem_euclid(self.shapes[target.shape].period());
                corner - target.offset
            }
            None => {
                Point::default()
                    - Rect::around(self.cells(pieces, time)).map_or(Point::default(), |it| it.corner())
            }
        };
        self.cells(pieces, time).map(|cell| cell + by).collect()
    }
}

/// The same for any two sets of cells that only differ by a move and one of `symmetries`.
fn fingerprint(cells: impl Iterator<Item = Point>, symmetries: &[GridSymmetry]) -> u128 {
    let cells: Vec<_> = cells.collect();
    let drawing = |symmetry: &GridSymmetry| {
        let mut turned: Vec<_> = cells.iter().map(|&cell| symmetry.move_point(cell)).collect();
        turned.sort_unstable();
        turned.iter().map(|&cell| cell - turned[0]).collect::<Vec<_>>()
    };
    let mut hasher = DefaultHasher::new();
    symmetries.iter().map(drawing).min().hash(&mut hasher);
    let half = hasher.finish();
    hasher.write_u64(half);
    u128::from(half) << 64 | u128::from(hasher.finish())
}

/// How long a glider takes to cross an area, from when it first comes near.
fn time_to_cross(area: Option<Rect>) -> i64 {
    4 * (8 + area.map_or(0, |area| area.width().max(area.height()) as i64))
}

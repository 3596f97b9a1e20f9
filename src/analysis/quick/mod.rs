//! The census of a small soup in a fraction of a millisecond. It gives the same answer as the full census, or none.
//!
//! 1. Run the soup in a [`SoupGrid`], a round of 24 generations at a time. After each round, remove the ships that
//!    nothing can catch ([`ships`]).
//! 2. When the rest is asleep or has begun to repeat, watch it for one period, and split it into clusters that never
//!    come near each other.
//! 3. Look up each cluster in a cache of [`shapes`]. If each stays in place and repeats within the time for which it
//!    was watched, the soup has settled.

mod lifespan;
mod shapes;
mod ships;

use shapes::Shapes;
use ships::Ships;

use super::tally::Species;
use crate::engine::soup_grid::{Overflow, SoupGrid};
use crate::model::pattern::Point;
use crate::model::rule::Rule;

/// These limits are well within the full census's, which decides whether a soup counts as settled.
const MOST_GENERATIONS: u64 = 40_000;
const MOST_STEPS: u64 = 300_000;
/// A soup that takes more steps than this, in all or in one round, is [exploding](Declined::Explodes).
const STEPS_OF_AN_EXPLOSION: u64 = 75_000;
const STEPS_IN_A_ROUND_OF_AN_EXPLOSION: u64 = 1_300;
/// The most rounds over which a repeat is looked for.
const LONGEST_REPEAT: usize = 48;

pub(crate) struct QuickCensus {
    grid: SoupGrid,
    shapes: Shapes,
    ships: Ships,
    /// A hash of the awake tiles after each round so far.
    hashes: Vec<u64>,
    objects: Vec<usize>,
    /// Whether to stop as soon as a soup seems to be exploding.
    pub(crate) gives_up_early: bool,
}

/// Why there is no answer for a soup.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Declined {
    /// It is far busier than soups in a rule like Life ever are.
    Explodes,
    LeavesTheGrid,
    /// It goes on too long, or leaves something that only the full census can tell.
    Unusual,
}

impl From<Overflow> for Declined {
    fn from(_: Overflow) -> Self {
        Self::LeavesTheGrid
    }
}

/// What a soup leaves.
pub(crate) struct Remains<'a> {
    /// For each object, its place among the [kinds](QuickCensus::kinds).
    pub(crate) objects: &'a [usize],
    /// It had settled by this generation.
    pub(crate) settled_by: u64,
    /// All but its ships repeat in this time.
    pub(crate) period: u64,
}

impl QuickCensus {
    /// `None` for a rule that only the full census can take.
    pub(crate) fn new(rule: Rule) -> Option<Self> {
        Some(Self {
            grid: SoupGrid::new(&rule)?,
            shapes: Shapes::new(rule),
            ships: Ships::default(),
            hashes: Vec::new(),
            objects: Vec::new(),
            gives_up_early: false,
        })
    }

    /// The kinds of object met so far, without places.
    pub(crate) fn kinds(&self) -> &[Species] {
        &self.shapes.kinds
    }

    pub(crate) fn of(&mut self, soup: &[Point]) -> Result<Remains<'_>, Declined> {
        let (settled_by, period) = self.settle(soup)?;
        let Self { grid, shapes, ships, objects, .. } = self;
        objects.clear();
        objects.extend(ships.escaping.iter().flat_map(|ship| &ship.shape.objects));
        let mut is_proved = true;
        let count = |cluster: &mut [Point]| {
            if !is_proved {
                return;
            }
            let Some(shape) = shapes.of(cluster, |_, _| true) else {
                is_proved = false;
                return;
            };
            let track = shape.track.moved(cluster[0]);
            is_proved = !track.motion.is_moving()
                && period.is_multiple_of(track.motion.period)
                && ships.reach.is_some_and(|reach| reach.encloses(track.envelope));
            objects.extend(&shape.objects);
        };
        grid.for_each_cluster(period, count)?;
        if is_proved { Ok(Remains { objects, settled_by, period }) } else { Err(Declined::Unusual) }
    }

    /// Whether a soup is [far busier](Declined::Explodes) than any in Life. It is false unless `gives_up_early` is set.
    pub(crate) fn explodes(&mut self, soup: &[Point]) -> bool {
        self.settle(soup) == Err(Declined::Explodes)
    }

    fn start(&mut self, soup: &[Point]) -> Result<(), Overflow> {
        self.grid.clear();
        self.ships.clear();
        self.hashes.clear();
        self.grid.add(soup.iter().map(|&cell| cell + SoupGrid::MIDDLE))
    }

    /// Runs the round that ends at this generation, and tells how many windows it stepped.
    fn run_round(&mut self, generation: u64) -> Result<u64, Overflow> {
        let steps = self.grid.run_round()?;
        self.ships.review(&mut self.grid, &mut self.shapes, generation)?;
        Ok(steps)
    }

    /// Runs the soup until it seems to repeat, and gives that generation and the period.
    fn settle(&mut self, soup: &[Point]) -> Result<(u64, u64), Declined> {
        self.start(soup)?;
        let mut steps = 0;
        for generation in (SoupGrid::ROUND..MOST_GENERATIONS).step_by(SoupGrid::ROUND as usize) {
            let steps_in_round = self.run_round(generation)?;
            steps += steps_in_round;
            let explodes = steps > STEPS_OF_AN_EXPLOSION || steps_in_round > STEPS_IN_A_ROUND_OF_AN_EXPLOSION;
            if explodes && self.gives_up_early {
                return Err(Declined::Explodes);
            } else if steps > MOST_STEPS {
                return Err(Declined::Unusual);
            }

            if self.grid.is_asleep() {
                return Ok((generation, SoupGrid::SLEEPING_PERIOD));
            }
            let now = self.grid.hash();
            let recent = &self.hashes[self.hashes.len().saturating_sub(LONGEST_REPEAT)..];
            // `contains` uses vectors, and nearly always settles it.
            if recent.contains(&now)
                && let Some(ago) = recent.iter().rev().position(|&then| then == now)
            {
                return Ok((generation, (ago as u64 + 1) * SoupGrid::ROUND));
            }
            self.hashes.push(now);
        }
        Err(Declined::Unusual)
    }
}

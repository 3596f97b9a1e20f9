//! The tile engine, which cuts the plane into square *tiles* and steps only those in which something is changing.
//! Tiles hold [`bits`] for two-state rules like Life, and [`bytes`] for all others.
//!
//! A tile is stepped through its *window*, which is the tile and a *margin* of its neighbours' cells. The engine keeps
//! two copies of every tile, and advances in *passes* of one to four generations:
//!
//! 1. Each tile that is *awake* is read from the current copy, stepped, and written over the other copy. Tiles don't
//!    depend on each other within a pass, so threads can divide them in any way and get the same result.
//! 2. The copies swap places.
//! 3. What was overwritten was the tile as it was two passes ago. A tile that came out different from that is awake
//!    for the next pass, and so are the neighbours whose windows include the difference. All other tiles *sleep*.
//!
//! A sleeping tile would only alternate between its two copies, so swapping them keeps it right with no work. In Life a
//! pass is four generations, so still lifes and oscillators of period 2, 4 and 8 cost nothing.

mod bits;
mod bytes;
mod cells;
mod change;
mod edges;
mod layout;
mod shape;

use bits::BitTiles;
pub(crate) use bits::soup_grid;
use bytes::ByteTiles;
use cells::{Pass, TileCells};
use change::Change;
use fearless_simd::Level;
use layout::Layout;

use super::{Run, Stepper, Stop};
use crate::model::Moment;
use crate::model::pattern::{Pattern, Rect};
use crate::model::rule::{Background, Edges, Law, Rule};

/// With less work than this many tiles of bits, sharing a pass between threads takes more time than it saves.
const WORTH_SHARING: usize = 320;

pub(super) struct Tiles {
    layout: Layout,
    cells: Box<dyn TileCells>,
    rule: Rule,
    generation: u128,
    /// The generations in a pass.
    stride: u8,
    /// The passes that must wake every tile, because the other copy is not yet the state of two passes ago.
    passes_before_sleep: u8,
    /// The tiles that the last pass stepped, and how each of them changed.
    awake: Vec<u32>,
    changes: Vec<Change>,
}

/// How busy the tiles are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Activity {
    pub(super) tiles: usize,
    pub(super) awake: usize,
    pub(super) population: u64,
}

/// Why a series of passes ended.
enum PassesEnd {
    /// The run has reached its target, or must pause.
    Done,
    /// The amount of work has changed, so that the passes should now be shared between threads, or no longer be.
    ChangeThreads { shared: bool },
}

impl Tiles {
    pub(super) fn new(Moment { pattern, rule, generation }: Moment, simd: Level) -> Self {
        let (layout, cells) = match rule.law() {
            Law::TwoState(base) => BitTiles::load(&pattern, base, rule.topology(), simd),
            _ => ByteTiles::load(&pattern, &rule, simd),
        };
        Self {
            layout,
            cells,
            rule,
            generation,
            stride: 0,
            passes_before_sleep: 0,
            awake: Vec::new(),
            changes: Vec::new(),
        }
    }

    /// About the bytes that a pattern would take as tiles.
    pub(super) fn memory_for(pattern: &Pattern, rule: &Rule) -> u128 {
        let tiles = match rule.law() {
            Law::TwoState(_) => 2 * pattern.footprint().leaves,
            law => pattern.occupied_squares(bytes::Kernel::shape_for(law).side.ilog2() as u8),
        };
        tiles.saturating_mul(Self::tile_bytes(rule) as u128)
    }

    fn tile_bytes(rule: &Rule) -> usize {
        Layout::TILE_BYTES
            + match rule.law() {
                Law::TwoState(_) => BitTiles::TILE_BYTES,
                law => 2 * bytes::Kernel::shape_for(law).side.pow(2) as usize,
            }
    }

    /// About how many times as long a tile takes to step as a tile of bits does.
    pub(super) fn weight(rule: &Rule) -> usize {
        match rule.law() {
            Law::TwoState(_) => 1,
            Law::File(_) => 32,
            _ => Self::tile_bytes(rule) / 256,
        }
    }

    pub(super) fn activity(&self) -> Activity {
        Activity { tiles: self.layout.len(), awake: self.awake.len(), population: self.cells.population() }
    }

    /// The work in a pass, in tiles of bits.
    fn work(&self) -> usize {
        self.awake.len() * Self::weight(&self.rule)
    }

    fn longest_stride(&self) -> u8 {
        // Only a plane and a torus look the same four cells over the edge as they do inside.
        let is_flat = matches!(self.layout.topology.edges(), Edges::Walls | Edges::Torus { .. });
        if is_flat && !self.layout.reaches_the_end && self.rule.is_two_state() { BitTiles::STRIDE } else { 1 }
    }

    /// Wakes every tile that has or could get a live cell in either copy.
    fn wake_all(&mut self) {
        if matches!(self.rule.law(), Law::Range(rule) if rule.background() == Background::Uninverted) {
            return self.layout.wake_grid();
        }
        (1..self.layout.numbers())
            .for_each(|tile| self.layout.wake_around(tile as u32, self.cells.presence(tile)));
    }

    /// Whether the pass that has just been made took a tile's cells past the end of the coordinates.
    fn is_out_of_reach(&self, tile: u32) -> bool {
        let corner = self.layout.corners[tile as usize];
        let area = self.layout.shape.area_of(corner);
        let is_stray = |point| {
            !Rect::UNIVERSE.contains(point) && self.cells.is_alive_next(tile as usize, point - corner)
        };
        !Rect::UNIVERSE.encloses(area) && area.points().any(is_stray)
    }

    /// Runs passes, on many threads if `shared`, until the run is done or the other choice would be faster.
    fn run_passes(&mut self, run: &mut Run, shared: bool) -> Result<PassesEnd, Stop> {
        while self.generation < run.target {
            self.pass(run, shared)?;
            if self.awake.is_empty() && self.passes_before_sleep == 0 {
                // Everything repeats every two passes from now on, so whole pairs of passes can be skipped.
                let remaining = run.target - self.generation;
                self.generation += remaining - remaining % (2 * u128::from(self.stride));
            }
            if run.should_pause(self.generation, 8 * self.work())? {
                break;
            }
            let worth_sharing = self.work() >= if shared { WORTH_SHARING / 2 } else { WORTH_SHARING };
            if worth_sharing != shared && run.threads.are_many() {
                return Ok(PassesEnd::ChangeThreads { shared: worth_sharing });
            }
        }
        Ok(PassesEnd::Done)
    }

    fn pass(&mut self, run: &Run, shared: bool) -> Result<(), Stop> {
        let stride = (run.target - self.generation).min(self.longest_stride().into()) as u8;
        if stride != self.stride {
            self.stride = stride;
            self.passes_before_sleep = 2;
        }
        if self.passes_before_sleep > 0 {
            self.wake_all();
        }
        if self.layout.numbers() * Self::tile_bytes(&self.rule) > run.max_memory {
            return Err(Stop::OutOfMemory);
        }
        self.passes_before_sleep = self.passes_before_sleep.saturating_sub(1);
        self.layout.take_awake(&mut self.awake);
        self.changes.resize(self.awake.len(), Change::NONE);

        let least_grain = 48usize.div_ceil(Self::weight(&self.rule));
        let grain = if shared {
            least_grain.max(self.awake.len().div_ceil(4 * rayon::current_num_threads()))
        } else {
            usize::MAX
        };
        let Self { layout, awake: tiles, changes, generation, .. } = self;
        self.cells.step(Pass { layout, tiles, changes, generation: *generation, stride, grain });
        if self.layout.reaches_the_end && self.awake.iter().any(|&tile| self.is_out_of_reach(tile)) {
            // The other copy has been overwritten. This makes the next pass wake every tile.
            self.stride = 0;
            return Err(Stop::OutOfReach);
        }
        self.cells.swap_copies();
        self.generation += u128::from(stride);
        for (&tile, &change) in self.awake.iter().zip(&self.changes) {
            self.layout.wake_around(tile, change);
        }
        self.layout.tidy(|tile| self.cells.presence(tile) == Change::NONE);
        Ok(())
    }
}

impl Stepper for Tiles {
    fn advance(&mut self, run: &mut Run) -> Result<(), Stop> {
        let mut shared = run.threads.are_many() && self.work() >= WORTH_SHARING;
        loop {
            let pool = if shared { run.threads.pool() } else { None };
            // Entering the pool once for many passes keeps its threads from going to sleep between them.
            let end = match pool {
                Some(pool) => pool.install(|| self.run_passes(run, true))?,
                None => self.run_passes(run, false)?,
            };
            match end {
                PassesEnd::Done => return Ok(()),
                PassesEnd::ChangeThreads { shared: now_shared } => shared = now_shared,
            }
        }
    }

    fn generation(&self) -> u128 {
        self.generation
    }

    fn snapshot(&mut self) -> Pattern {
        self.cells.snapshot(&self.layout.corners)
    }

    fn into_pattern(self: Box<Self>) -> Pattern {
        // The rest of the engine is dropped here, before the snapshot takes memory of its own.
        let (corners, mut cells) = {
            let tiles = *self;
            (tiles.layout.corners, tiles.cells)
        };
        cells.drop_other_copy();
        cells.snapshot(&corners)
    }
}

//! The change-list idea, lifted from cells to tiles of 24 × 24 bits.
//!
//! A tile and four cells all round make one 32 × 32 [window](super::kernel), which is enough to take
//! the tile four generations on without leaving the registers. A *pass* does that for every tile that
//! is awake, reading one copy of the cells and writing the other. Tiles don't depend on each other
//! within a pass, so threads can share them out in any way and get the same result.
//!
//! What a pass overwrites is the state two passes ago. A tile that comes out the same as that, with
//! neighbours that do too, would only go on repeating itself, so it sleeps: both its states are already
//! there. That covers still lifes and periods 2, 4 and 8. A tile that differs wakes itself, and those
//! neighbours that can see the difference.

mod change;
mod edges;
mod map;
mod step;
mod tile;

use change::Change;
use fearless_simd::Level;
use map::TileMap;
use step::Pass;
use tile::MARGIN;

use super::kernel::Kernel;
use super::{Moment, Run, Stepper, Stop};
use crate::pattern::Pattern;
use crate::rule::Edges;

/// Below this many awake tiles, sharing a pass between threads costs more than it saves.
const WORTH_SHARING: usize = 256;

pub(super) struct Tiles {
    map: TileMap,
    /// For even and odd generations, or just one for both.
    kernels: Vec<Kernel>,
    simd: Level,
    generation: u128,
    /// The generations in a pass.
    stride: u8,
    /// Passes to go before the other copy really is the state two passes ago, and tiles may sleep.
    sleepless_passes: u8,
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

impl Tiles {
    pub(super) fn new(moment: Moment, simd: Level) -> Self {
        let tables = moment
            .rule
            .law()
            .base()
            .unwrap()
            .tables()
            .into_iter()
            .take(1 + usize::from(moment.rule.alternates()));
        Self {
            map: TileMap::new(moment.pattern, moment.rule.topology()),
            kernels: tables.map(Kernel::new).collect(),
            simd,
            generation: moment.generation,
            stride: 0,
            sleepless_passes: 0,
            awake: Vec::new(),
            changes: Vec::new(),
        }
    }

    /// About the memory that a pattern with this many leaves takes.
    pub(super) fn memory_for(leaves: u128) -> u128 {
        leaves * 2 * TileMap::TILE_BYTES as u128
    }

    pub(super) fn activity(&self) -> Activity {
        Activity { tiles: self.map.len(), awake: self.awake.len(), population: self.map.population() }
    }

    fn longest_stride(&self) -> u8 {
        // Only a plane and a torus look the same four cells over the edge as they do inside.
        let is_flat = matches!(self.map.topology.edges(), Edges::Walls | Edges::Torus { .. });
        if is_flat && !self.map.reaches_the_end { MARGIN as u8 } else { 1 }
    }

    /// Runs passes until done or told to pause, or until it is time to change between one thread and many.
    fn run_passes(&mut self, run: &mut Run, shared: bool) -> Result<Option<bool>, Stop> {
        while self.generation < run.target {
            if self.map.memory() > run.max_memory {
                return Err(Stop::OutOfMemory);
            }
            self.pass(run.target - self.generation, shared)?;
            if self.awake.is_empty() && self.sleepless_passes == 0 {
                let remaining = run.target - self.generation;
                self.generation += remaining - remaining % (2 * u128::from(self.stride));
            }
            if run.should_pause(self.generation, 8 * self.awake.len())? {
                break;
            }
            let worth_sharing = self.awake.len() >= if shared { WORTH_SHARING / 2 } else { WORTH_SHARING };
            if worth_sharing != shared && run.threads.are_many() {
                return Ok(Some(worth_sharing));
            }
        }
        Ok(None)
    }

    fn pass(&mut self, remaining: u128, shared: bool) -> Result<(), Stop> {
        let stride = remaining.min(self.longest_stride().into()) as u8;
        if stride != self.stride {
            (self.stride, self.sleepless_passes) = (stride, 2);
        }
        if self.sleepless_passes > 0 {
            self.sleepless_passes -= 1;
            self.map.wake_all();
        }
        self.map.take_awake(&mut self.awake);
        self.changes.resize(self.awake.len(), Change::NONE);

        let mut next = std::mem::take(&mut self.map.other_cells);
        next.resize(self.map.cells.len(), Default::default());
        let first_kernel = (self.generation % 2) as usize;
        let pass = Pass { map: &self.map, kernels: &self.kernels, first_kernel, stride, simd: self.simd };
        let grain =
            if shared { (self.awake.len() / (4 * rayon::current_num_threads())).max(48) } else { usize::MAX };
        pass.share_out(&self.awake, &mut self.changes, &mut next, 0, grain);

        if self.map.reaches_the_end && self.awake.iter().any(|&tile| self.map.is_out_of_reach(tile, &next)) {
            (self.map.other_cells, self.stride) = (next, 0);
            return Err(Stop::OutOfReach);
        }
        self.map.other_cells = std::mem::replace(&mut self.map.cells, next);
        self.generation += u128::from(stride);
        for (&tile, &change) in self.awake.iter().zip(&self.changes) {
            self.map.wake_around(tile, change);
        }
        self.map.tidy();
        Ok(())
    }
}

impl Stepper for Tiles {
    fn advance(&mut self, run: &mut Run) -> Result<(), Stop> {
        let mut next = Some(run.threads.are_many() && self.awake.len() >= WORTH_SHARING);
        while let Some(shared) = next {
            // Entering the pool once for many passes keeps its threads from dozing off between them.
            next = match shared.then(|| run.threads.pool()).flatten() {
                Some(pool) => pool.install(|| self.run_passes(run, true))?,
                None => self.run_passes(run, false)?,
            };
        }
        Ok(())
    }

    fn generation(&self) -> u128 {
        self.generation
    }

    fn snapshot(&mut self) -> Pattern {
        self.map.snapshot()
    }

    fn into_pattern(self: Box<Self>) -> Pattern {
        self.map.into_pattern()
    }
}

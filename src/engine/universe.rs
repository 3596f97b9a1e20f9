//! A pattern in motion, on whichever engine suits it.

use std::time::Instant;

use fearless_simd::Level;

use super::auto::Auto;
use super::hashlife::HashLife;
use super::lists::Lists;
use super::run::Threads;
use super::tiles::Tiles;
use super::{Engine, Moment, Options, Run, Stepper, Stop, default_max_memory};
use crate::pattern::{Pattern, Point};
use crate::progress::Progress;
use crate::rule::Rule;

/// A pattern that can be run forward under a rule.
pub struct Universe {
    pub(super) state: State,
    options: Options,
    pub(super) threads: Threads,
    auto: Auto,
}

/// The cells, in the hands of one engine or of none.
pub(super) struct State {
    pub(super) rule: Rule,
    pub(super) simd: Level,
    pub(super) holder: Holder,
}

pub(super) enum Holder {
    Nobody { pattern: Pattern, generation: u128 },
    Lists(Box<Lists>),
    Tiles(Box<Tiles>),
    HashLife(Box<HashLife>),
}

impl Universe {
    /// A universe at `generation`. Cells that are off the rule's grid are left out.
    pub fn new(pattern: Pattern, rule: Rule, generation: u128, options: Options) -> Self {
        let Moment { pattern, .. } = Moment::new(pattern, rule, generation);
        let state = State { rule, simd: Level::new(), holder: Holder::Nobody { pattern, generation } };
        Self { state, options, threads: Threads::new(options.threads), auto: Auto::default() }
    }

    /// Runs `generations` on.
    pub fn advance(&mut self, generations: u128) -> Result<(), Stop> {
        self.advance_with(generations, &Progress::default())
    }

    /// Runs `generations` on, while another thread may watch or cancel through `progress`.
    pub fn advance_with(&mut self, generations: u128, progress: &Progress) -> Result<(), Stop> {
        self.advance_until(generations, progress, None)
    }

    /// Also returns early, at a whole generation soon after `pause_at`.
    pub(crate) fn advance_until(
        &mut self,
        generations: u128,
        progress: &Progress,
        pause_at: Option<Instant>,
    ) -> Result<(), Stop> {
        if generations == 0 {
            return Ok(());
        }
        let start = self.generation();
        let target = start.checked_add(generations).ok_or(Stop::OutOfGenerations)?;
        let max_memory = self.max_memory();
        let mut run = Run::new(start, target, max_memory, &self.threads, progress);
        run.pause_at = pause_at;
        match self.options.engine.for_rule(&self.state.rule) {
            Engine::Auto => self.auto.advance(&mut self.state, &mut run),
            engine => {
                self.state.hand_to(engine, max_memory)?;
                self.state.advance(&mut run)
            }
        }
    }

    /// The generation that has been reached.
    pub fn generation(&self) -> u128 {
        self.state.generation()
    }

    /// The live cells.
    pub fn pattern(&mut self) -> Pattern {
        self.state.pattern()
    }

    /// The live cells, with less memory at the peak than [`pattern`](Self::pattern) takes.
    pub fn into_pattern(mut self) -> Pattern {
        self.state.take().pattern
    }

    /// Brings a cell to life or kills it. A cell that is off the grid stays dead.
    pub fn set_cell(&mut self, point: Point, alive: bool) {
        if let Holder::Lists(lists) = &mut self.state.holder {
            return lists.set(point, alive);
        }
        let (before, cell) = (self.pattern(), Pattern::from_iter([point]));
        let after = if alive { before.union(&cell) } else { before.without(&cell) };
        self.load(Moment::new(after, self.state.rule, self.generation()));
    }

    /// The engine that last ran, or that will run first. It is never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        match (self.state.engine(), self.options.engine.for_rule(&self.state.rule)) {
            (Some(engine), _) => engine,
            (None, Engine::Auto) => Engine::Tiles,
            (None, engine) => engine,
        }
    }

    pub(crate) fn at(moment: Moment, options: Options) -> Self {
        Self::new(moment.pattern, moment.rule, moment.generation, options)
    }

    pub(crate) fn moment(&mut self) -> Moment {
        Moment { pattern: self.pattern(), rule: self.state.rule, generation: self.generation() }
    }

    /// Changes to other cells. If HashLife is running and the rule is the same, it keeps what it has learnt.
    pub(crate) fn load(&mut self, moment: Moment) {
        let max_memory = self.max_memory();
        if let Holder::HashLife(hashlife) = &mut self.state.holder
            && self.state.rule == moment.rule
            && hashlife.load(&moment, max_memory).is_ok()
        {
            return self.auto.review_soon();
        }
        self.auto = Auto::default();
        self.state.rule = moment.rule;
        self.state.holder = Holder::Nobody { pattern: moment.pattern, generation: moment.generation };
    }

    pub(crate) fn set_engine(&mut self, engine: Engine) {
        self.options.engine = engine;
    }

    fn max_memory(&self) -> usize {
        self.options.max_memory.unwrap_or_else(default_max_memory)
    }
}

impl State {
    pub(super) fn engine(&self) -> Option<Engine> {
        match self.holder {
            Holder::Nobody { .. } => None,
            Holder::Lists(_) => Some(Engine::Lists),
            Holder::Tiles(_) => Some(Engine::Tiles),
            Holder::HashLife(_) => Some(Engine::HashLife),
        }
    }

    pub(super) fn generation(&self) -> u128 {
        match &self.holder {
            Holder::Nobody { generation, .. } => *generation,
            Holder::Lists(engine) => engine.generation(),
            Holder::Tiles(engine) => engine.generation(),
            Holder::HashLife(engine) => engine.generation(),
        }
    }

    pub(super) fn pattern(&mut self) -> Pattern {
        match &mut self.holder {
            Holder::Nobody { pattern, .. } => pattern.clone(),
            Holder::Lists(engine) => engine.snapshot(),
            Holder::Tiles(engine) => engine.snapshot(),
            Holder::HashLife(engine) => engine.snapshot(),
        }
    }

    pub(super) fn advance(&mut self, run: &mut Run) -> Result<(), Stop> {
        match &mut self.holder {
            Holder::Nobody { .. } => unreachable!("an engine is chosen before a run"),
            Holder::Lists(engine) => engine.advance(run),
            Holder::Tiles(engine) => engine.advance(run),
            Holder::HashLife(engine) => engine.advance(run),
        }
    }

    fn take(&mut self) -> Moment {
        let generation = self.generation();
        let pattern = match std::mem::replace(
            &mut self.holder,
            Holder::Nobody { pattern: Pattern::default(), generation },
        ) {
            Holder::Nobody { pattern, .. } => pattern,
            Holder::Lists(engine) => engine.into_pattern(),
            Holder::Tiles(engine) => engine.into_pattern(),
            Holder::HashLife(engine) => engine.into_pattern(),
        };
        Moment { pattern, rule: self.rule, generation }
    }

    /// Moves the cells to `engine`. If they don't fit there, nobody holds them, but none is lost.
    pub(super) fn hand_to(&mut self, engine: Engine, max_memory: usize) -> Result<(), Stop> {
        if self.engine() == Some(engine) {
            return Ok(());
        }
        let moment = self.take();
        let fits = |memory_for: fn(u128) -> u128| {
            memory_for(moment.pattern.footprint().leaves) <= max_memory as u128
        };
        let holder = match engine {
            Engine::Lists if fits(Lists::memory_for) => Ok(Holder::Lists(Box::new(Lists::new(&moment)))),
            Engine::Tiles if fits(Tiles::memory_for) => {
                self.holder = Holder::Tiles(Box::new(Tiles::new(moment, self.simd)));
                return Ok(());
            }
            Engine::HashLife => {
                HashLife::new(&moment, self.simd, max_memory).map(Box::new).map(Holder::HashLife)
            }
            _ => Err(Stop::OutOfMemory),
        };
        self.holder = Holder::Nobody { pattern: moment.pattern, generation: moment.generation };
        holder.map(|holder| self.holder = holder)
    }
}

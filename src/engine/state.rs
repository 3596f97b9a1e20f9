//! Which engine has the cells, and moving them from one to another.

use fearless_simd::Level;

use super::hashlife::{self, Jumper};
use super::lists::Lists;
use super::tiles::Tiles;
use super::{Engine, Moment, Run, Stepper, Stop};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The cells, in the hands of one engine or of none.
pub(super) struct State {
    pub(super) rule: Rule,
    pub(super) simd: Level,
    pub(super) holder: Holder,
}

pub(super) enum Holder {
    Idle { pattern: Pattern, generation: u128 },
    Lists(Box<Lists>),
    Tiles(Box<Tiles>),
    HashLife(Box<dyn Jumper>),
}

impl State {
    pub(super) fn engine(&self) -> Option<Engine> {
        match self.holder {
            Holder::Idle { .. } => None,
            Holder::Lists(_) => Some(Engine::Lists),
            Holder::Tiles(_) => Some(Engine::Tiles),
            Holder::HashLife(_) => Some(Engine::HashLife),
        }
    }

    pub(super) fn generation(&self) -> u128 {
        match &self.holder {
            Holder::Idle { generation, .. } => *generation,
            Holder::Lists(engine) => engine.generation(),
            Holder::Tiles(engine) => engine.generation(),
            Holder::HashLife(engine) => engine.generation(),
        }
    }

    pub(super) fn pattern(&mut self) -> Pattern {
        match &mut self.holder {
            Holder::Idle { pattern, .. } => pattern.clone(),
            Holder::Lists(engine) => engine.snapshot(),
            Holder::Tiles(engine) => engine.snapshot(),
            Holder::HashLife(engine) => engine.snapshot(),
        }
    }

    pub(super) fn advance(&mut self, run: &mut Run) -> Result<(), Stop> {
        match &mut self.holder {
            Holder::Idle { .. } => unreachable!("an engine is chosen before a run"),
            Holder::Lists(engine) => engine.advance(run),
            Holder::Tiles(engine) => engine.advance(run),
            Holder::HashLife(engine) => engine.advance(run),
        }
    }

    pub(super) fn take(&mut self) -> Moment {
        let generation = self.generation();
        let pattern = match std::mem::replace(
            &mut self.holder,
            Holder::Idle { pattern: Pattern::default(), generation },
        ) {
            Holder::Idle { pattern, .. } => pattern,
            Holder::Lists(engine) => engine.into_pattern(),
            Holder::Tiles(engine) => engine.into_pattern(),
            Holder::HashLife(engine) => engine.into_pattern(),
        };
        Moment { pattern, rule: self.rule, generation }
    }

    /// Moves the cells to `engine`. If they don't fit there, no engine holds them, but none is lost.
    pub(super) fn hand_to(&mut self, engine: Engine, max_memory: usize) -> Result<(), Stop> {
        if self.engine() == Some(engine) {
            return Ok(());
        }
        let moment = self.take();
        let fits = |memory: u128| memory <= max_memory as u128;
        let holder = match engine {
            Engine::Lists if fits(Lists::memory_for(moment.pattern.footprint().leaves)) => {
                Ok(Holder::Lists(Box::new(Lists::new(&moment))))
            }
            Engine::Tiles if fits(Tiles::memory_for(&moment.pattern, &moment.rule)) => {
                self.holder = Holder::Tiles(Box::new(Tiles::new(moment, self.simd)));
                return Ok(());
            }
            Engine::HashLife => hashlife::new(&moment, self.simd, max_memory).map(Holder::HashLife),
            _ => Err(Stop::OutOfMemory),
        };
        self.holder = Holder::Idle { pattern: moment.pattern, generation: moment.generation };
        holder.map(|holder| self.holder = holder)
    }
}

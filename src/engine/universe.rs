//! The public face of the engines: a pattern that can be run, on whichever engine suits it.

use fearless_simd::Level;

use super::auto::Auto;
use super::engines::{Active, Engines};
use super::run::Threads;
use super::{Engine, Options, Run, Stop, default_max_memory};
use crate::model::Moment;
use crate::model::pattern::{CellWrites, Pattern, Point};
use crate::model::rule::Rule;
use crate::support::platform::Instant;
use crate::support::progress::Progress;

/// A pattern that can be run forward under a rule.
///
/// ```
/// use vivify::{Options, Pattern, Point, Rule, Universe};
///
/// let mut universe = Universe::new(Pattern::default(), Rule::default(), 0, Options::default());
/// for x in 0..10 {
///     universe.set_cell(Point::new(x, 0), true);
/// }
/// universe.advance(2)?;
/// universe.set_rule("B36/S23".parse()?);
/// universe.advance(1)?;
/// assert_eq!((universe.rule().to_string(), universe.generation()), ("B36/S23".into(), 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Universe {
    pub(super) engines: Engines,
    options: Options,
    pub(super) threads: Threads,
    auto: Auto,
    /// Cells that have been set, and that the engine has yet to be given.
    writes: CellWrites,
}

impl Universe {
    /// A universe at `generation`. Cells that are off the rule's grid, or in states that it doesn't have, are left out.
    pub fn new(pattern: Pattern, rule: Rule, generation: u128, options: Options) -> Self {
        let Moment { pattern, .. } = Moment::new(pattern, rule, generation);
        let engines = Engines {
            rule,
            simd: Level::new(),
            active: Active::None { pattern, generation },
            suspended_hashlife: None,
        };
        let threads = Threads::new(options.threads);
        Self { engines, options, threads, auto: Auto::default(), writes: CellWrites::default() }
    }

    /// Runs `generations` on.
    pub fn advance(&mut self, generations: u128) -> Result<(), Stop> {
        self.advance_with(generations, &Progress::default())
    }

    /// Runs `generations` on, while another thread may watch or cancel through `progress`.
    pub fn advance_with(&mut self, generations: u128, progress: &Progress) -> Result<(), Stop> {
        self.advance_until(generations, progress, None)
    }

    /// Like [`advance_with`](Self::advance_with), but returns early, at a whole generation soon after `pause_at`.
    pub(crate) fn advance_until(
        &mut self,
        generations: u128,
        progress: &Progress,
        pause_at: Option<Instant>,
    ) -> Result<(), Stop> {
        if generations == 0 {
            return Ok(());
        }
        self.apply_writes();
        let start = self.generation();
        let target = start.checked_add(generations).ok_or(Stop::OutOfGenerations)?;
        let max_memory = self.max_memory();
        let mut run = Run::new(start, target, max_memory, &self.threads, progress);
        run.pause_at = pause_at;
        match self.options.engine.for_rule(&self.engines.rule) {
            Engine::Auto => self.auto.advance(&mut self.engines, &mut run),
            engine => {
                self.engines.suspended_hashlife = None;
                self.engines.switch_to(engine, max_memory)?;
                self.engines.advance(&mut run)
            }
        }
    }

    /// The generation that has been reached.
    pub fn generation(&self) -> u128 {
        self.engines.generation()
    }

    /// The rule and the grid.
    pub fn rule(&self) -> Rule {
        self.engines.rule
    }

    /// Changes the rule. Cells that are off its grid, or in states that it doesn't have, are left out.
    pub fn set_rule(&mut self, rule: Rule) {
        let moment = Moment::new(self.pattern(), rule, self.generation());
        self.load(moment);
    }

    /// The live cells.
    pub fn pattern(&mut self) -> Pattern {
        self.apply_writes();
        self.engines.pattern()
    }

    /// The live cells, with less memory at the peak than [`pattern`](Self::pattern) takes.
    pub fn into_pattern(mut self) -> Pattern {
        self.apply_writes();
        self.engines.take().pattern
    }

    /// Brings a cell to life or kills it. A cell that is off the grid stays dead.
    pub fn set_cell(&mut self, point: Point, alive: bool) {
        self.set_state(point, alive.into());
    }

    /// Gives a cell a state. One that the rule doesn't have empties the cell, and a cell off the grid stays empty.
    ///
    /// It is cheap to set many, since the engine is given them together when it is next needed.
    pub fn set_state(&mut self, point: Point, state: u8) {
        if let Active::Lists(lists) = &mut self.engines.active {
            lists.set_state(point, state);
            return;
        }
        if self.engines.rule.topology().area().contains(point) {
            self.writes.set(point, if u16::from(state) < self.engines.rule.states() { state } else { 0 });
        }
        if self.writes.is_full() {
            self.apply_writes();
        }
    }

    fn apply_writes(&mut self) {
        if !self.writes.is_empty() {
            let before = self.engines.moment();
            let pattern = self.writes.apply(&before.pattern);
            self.load(Moment { pattern, ..before });
        }
    }

    /// The engine that last ran, or that will run first. It is never [`Engine::Auto`], and is
    /// [`Engine::StreamLife`] only if that was asked for.
    pub fn engine(&self) -> Engine {
        match (self.engines.engine(), self.options.engine.for_rule(&self.engines.rule)) {
            (Some(engine), _) => engine,
            (None, Engine::Auto) => Engine::Tiles,
            (None, engine) => engine,
        }
    }

    pub(crate) fn at(moment: Moment, options: Options) -> Self {
        Self::new(moment.pattern, moment.rule, moment.generation, options)
    }

    pub(crate) fn moment(&mut self) -> Moment {
        self.apply_writes();
        self.engines.moment()
    }

    /// Replaces the cells, rule and generation. If HashLife is running and the rule is the same, it keeps its cache.
    pub(crate) fn load(&mut self, moment: Moment) {
        self.writes.clear();
        let max_memory = self.max_memory();
        if let Active::HashLife(hashlife) = &mut self.engines.active
            && self.engines.rule == moment.rule
            && hashlife.load(&moment, max_memory).is_ok()
        {
            self.auto.reset_budget();
            return;
        }
        self.auto = Auto::default();
        self.engines.rule = moment.rule;
        self.engines.suspended_hashlife = None;
        self.engines.active = Active::None { pattern: moment.pattern, generation: moment.generation };
    }

    pub(crate) fn set_engine(&mut self, engine: Engine) {
        self.options.engine = engine;
    }

    pub(crate) fn set_max_memory(&mut self, bytes: usize) {
        self.options.max_memory = Some(bytes);
    }

    fn max_memory(&self) -> usize {
        self.options.max_memory.unwrap_or_else(default_max_memory)
    }
}

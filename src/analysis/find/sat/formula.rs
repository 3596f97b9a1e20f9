//! A SAT solver that takes constants as well as variables, can count, and stops when it is told to.

use std::ops::Not;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use crate::analysis::find::watch::{GaveUp, Watch};

const DECISIONS_BETWEEN_CHECKS: u64 = 64;
/// Ten times the solver's default, which is much slower on parents.
const CONFLICTS_BETWEEN_RESTARTS: i32 = 1000;
/// Likewise slower than its default of 0.95.
const ACTIVITY_DECAY: f64 = 0.98;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Bit {
    Known(bool),
    Open(Lit),
}

impl Bit {
    /// A bit that is true if this one has `value`.
    pub(super) fn is(self, value: bool) -> Self {
        if value { self } else { !self }
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Open(literal) => Self::Open(!literal),
        }
    }
}

/// A number of true bits, in unary. Its last bit stands for that many or more.
#[derive(Clone, Default)]
pub(super) struct Count(Vec<Bit>);

impl Count {
    fn of(bit: Bit) -> Self {
        Self(if bit == Bit::Known(false) { Vec::new() } else { vec![bit] })
    }

    /// `number` must be within the cap that the count was made with.
    pub(super) fn is_at_least(&self, number: usize) -> Bit {
        match number.checked_sub(1) {
            None => Bit::Known(true),
            Some(index) => self.0.get(index).copied().unwrap_or(Bit::Known(false)),
        }
    }
}

/// What the solver calls as it runs.
struct Monitor {
    watch: Watch,
    decisions: AtomicU64,
    /// An estimate for the clauses that it holds.
    bytes: usize,
}

impl Monitor {
    fn is_out_of_memory(&self) -> bool {
        self.bytes > self.watch.memory / self.watch.threads
    }
}

/// A clause, its two watchers, and as much again for arrays that grow and for clauses that wait to be freed.
fn bytes_for(literals: usize) -> usize {
    2 * (4 * literals + 28)
}

impl Callbacks for Monitor {
    fn on_new_clause(&mut self, clause: &[Lit], kind: ClauseKind) {
        if kind == ClauseKind::Learnt {
            self.bytes += bytes_for(clause.len());
        }
    }

    fn on_delete_clause(&mut self, clause: &[Lit]) {
        self.bytes = self.bytes.saturating_sub(bytes_for(clause.len()));
    }

    fn stop(&self) -> bool {
        let decisions = self.decisions.load(Relaxed);
        let is_due = decisions >= DECISIONS_BETWEEN_CHECKS;
        // The solver asks again after it has been told to stop, and must get the same answer. So the check stays due.
        if is_due && (self.is_out_of_memory() || self.watch.should_stop_after(decisions)) {
            return true;
        }
        self.decisions.store(if is_due { 0 } else { decisions + 1 }, Relaxed);
        false
    }
}

pub(super) struct Formula {
    solver: Solver<Monitor>,
    clause: Vec<Lit>,
}

impl Formula {
    /// Each `seed` makes the solver take another course.
    pub(super) fn new(seed: usize, watch: &Watch) -> Self {
        let options = SolverOpts {
            random_seed: 1_000_003.0 * (seed + 1) as f64,
            rnd_init_act: seed > 0,
            var_decay: ACTIVITY_DECAY,
            restart_first: CONFLICTS_BETWEEN_RESTARTS,
            ..SolverOpts::default()
        };
        let monitor = Monitor { watch: watch.clone(), decisions: 0.into(), bytes: 0 };
        Self { solver: Solver::new(options, monitor), clause: Vec::new() }
    }

    pub(super) fn set_watch(&mut self, watch: &Watch) {
        self.solver.cb_mut().watch = watch.clone();
    }

    /// Whether it may be added to. Time isn't heeded, since a formula that was half made would be thrown away.
    pub(super) fn check(&self) -> Result<(), GaveUp> {
        let monitor = self.solver.cb();
        if monitor.is_out_of_memory() { Err(GaveUp::OutOfMemory) } else { monitor.watch.check_stop() }
    }

    pub(super) fn new_bit(&mut self) -> Bit {
        self.solver.cb_mut().bytes += 200;
        // The solver first guesses that a variable is true, and a cell is more likely to be dead.
        Bit::Open(Lit::new(self.solver.new_var_default(), false))
    }

    /// Requires that at least one of these is true.
    pub(super) fn require_any(&mut self, bits: impl IntoIterator<Item = Bit>) {
        self.clause.clear();
        for bit in bits {
            match bit {
                Bit::Known(true) => return,
                Bit::Known(false) => {}
                Bit::Open(literal) => self.clause.push(literal),
            }
        }
        self.solver.cb_mut().bytes += bytes_for(self.clause.len());
        self.solver.add_clause_reuse(&mut self.clause);
    }

    /// The sum, counted no higher than `cap`. This is Bailleux and Boufkhad's totalizer.
    fn sum(&mut self, a: &Count, b: &Count, cap: usize) -> Result<Count, GaveUp> {
        if a.0.is_empty() || b.0.is_empty() {
            return Ok(if a.0.is_empty() { b.clone() } else { a.clone() });
        }
        let length = (a.0.len() + b.0.len()).min(cap);
        let sum = Count((0..length).map(|_| self.new_bit()).collect());
        for i in 0..=a.0.len().min(length) {
            self.check()?;
            for j in 0..=b.0.len().min(length - i) {
                self.require_any([!a.is_at_least(i), !b.is_at_least(j), sum.is_at_least(i + j)]);
                if i + j < length {
                    self.require_any([
                        a.is_at_least(i + 1),
                        b.is_at_least(j + 1),
                        !sum.is_at_least(i + j + 1),
                    ]);
                }
            }
        }
        Ok(sum)
    }

    /// How many of these are true, counted no higher than `cap`.
    pub(super) fn count(&mut self, bits: &[Bit], cap: usize) -> Result<Count, GaveUp> {
        if let [] | [_] = bits {
            return Ok(bits.first().copied().map(Count::of).unwrap_or_default());
        }
        let (left, right) = bits.split_at(bits.len() / 2);
        let (left, right) = (self.count(left, cap)?, self.count(right, cap)?);
        self.sum(&left, &right, cap)
    }

    /// Whether it can be satisfied.
    pub(super) fn solve(&mut self) -> Result<bool, GaveUp> {
        let answer = self.solver.solve_limited(&[]);
        if answer != lbool::UNDEF {
            return Ok(answer == lbool::TRUE);
        }
        self.check()?;
        Err(self.solver.cb().watch.check().err().unwrap_or(GaveUp::Stopped))
    }

    /// In the solution that was last found.
    pub(super) fn value(&self, bit: Bit) -> bool {
        match bit {
            Bit::Known(value) => value,
            Bit::Open(literal) => self.solver.value_lit(literal) == lbool::TRUE,
        }
    }
}

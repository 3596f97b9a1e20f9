//! One thread's backtracking through one case.

use super::board::Board;
use super::cases::Case;
use super::dead_ends::DeadEnds;
use super::implications::{ALIVE, DEAD, UNKNOWN};
use super::layout::Layout;
use super::numbering::Variable;
use crate::model::pattern::Point;

/// A dead end that took fewer guesses than this isn't worth a place in the cache.
const FEWEST_GUESSES_CACHED: u64 = 6;

struct Guess {
    variable: Variable,
    state: u8,
    checkpoint: usize,
    /// Whether the other state is still to be tried.
    is_open: bool,
}

/// The moment at which every layer before `layer` became known.
#[derive(Clone, Copy, Default)]
struct Milestone {
    layer: usize,
    /// Those that the known layers raise.
    flags: u8,
    /// The worker's three counts at that moment.
    guesses: usize,
    steps: u64,
    omissions: u64,
}

pub(super) enum Pause {
    Found(Vec<Point>),
    Exhausted,
    OutOfSteps,
}

/// Every call must be given the layout that it was made for.
pub(super) struct Worker {
    board: Board,
    dead_ends: DeadEnds,
    /// It may fall, but not rise.
    pub(super) most_cells: Option<u32>,
    /// The checkpoint before any case.
    start: usize,
    case: Case,
    /// No variable from this one on is assumed by the case.
    first_unassumed: usize,
    guesses: Vec<Guess>,
    milestones: Vec<Milestone>,
    /// Whether the board may still lead to a solution that hasn't been given.
    is_promising: bool,
    steps: u64,
    /// How often a branch was left for another reason than having no solution. No milestone above it is a dead end.
    omissions: u64,
    /// The furthest layer that was reached.
    pub(super) reach: usize,
    /// The states at that time, until they are taken.
    pub(super) partial: Option<Vec<u8>>,
}

impl Worker {
    pub(super) fn new(board: Board, dead_ends: DeadEnds) -> Self {
        Self {
            start: board.checkpoint(),
            board,
            dead_ends,
            most_cells: None,
            case: Case::default(),
            first_unassumed: 0,
            guesses: Vec::new(),
            milestones: Vec::new(),
            is_promising: false,
            steps: 0,
            omissions: 0,
            reach: 0,
            partial: None,
        }
    }

    pub(super) fn begin(&mut self, layout: &Layout, case: Case) {
        self.board.undo(layout, self.start);
        self.guesses.clear();
        self.milestones.clear();
        self.is_promising = case.assumptions().all(|(variable, state)| self.assume(layout, variable, state));
        self.first_unassumed =
            case.assumptions().map(|(variable, _)| variable as usize + 1).max().unwrap_or(0);
        self.case = case;
    }

    pub(super) fn run(&mut self, layout: &Layout, steps: u64) -> Pause {
        for _ in 0..steps {
            self.steps += 1;
            if !self.is_promising {
                if !self.backtrack(layout) {
                    return Pause::Exhausted;
                }
                continue;
            }
            let from = self.guesses.last().map_or(0, |guess| guess.variable as usize);
            let unknown = self.board.states[from..].iter().position(|&state| state == UNKNOWN);
            let variable = unknown.map_or(layout.numbering.outside(), |index| (from + index) as Variable);
            self.is_promising = self.pass_layers_before(layout, variable);
            if self.is_promising && unknown.is_some() {
                let checkpoint = self.board.checkpoint();
                self.guesses.push(Guess { variable, state: DEAD, checkpoint, is_open: true });
                self.is_promising = self.assume(layout, variable, DEAD);
            } else if self.is_promising {
                self.is_promising = false;
                self.omissions += 1;
                return Pause::Found(layout.live_cells(&self.board.states));
            }
        }
        Pause::OutOfSteps
    }

    fn assume(&mut self, layout: &Layout, variable: Variable, state: u8) -> bool {
        if !self.board.assume(layout, variable, state) {
            return false;
        }
        let is_too_large = self.most_cells.is_some_and(|most| self.board.has_more_cells_than(most));
        self.omissions += u64::from(is_too_large);
        !is_too_large
    }

    /// Notes any layers that have just become known, and tells whether a solution may follow them.
    fn pass_layers_before(&mut self, layout: &Layout, variable: Variable) -> bool {
        let last = self.milestones.last().copied().unwrap_or_default();
        if (variable as usize) < (last.layer + 1) * layout.layer_size {
            return true;
        }
        let layer = variable as usize / layout.layer_size;
        let mut flags = last.flags;
        if flags != layout.all_flags {
            for &(a, b, flag) in layout.comparisons[last.layer..layer].iter().flatten() {
                flags |= flag * u8::from(self.board.states[a as usize] != self.board.states[b as usize]);
            }
        }
        if variable == layout.numbering.outside() {
            return flags == layout.all_flags;
        }
        let Self { steps, omissions, .. } = *self;
        let milestone = Milestone { layer, flags, guesses: self.guesses.len(), steps, omissions };
        if self.select(layout, milestone) && self.dead_ends.contains(layer) {
            return false;
        }
        if layer > self.reach && flags == layout.all_flags {
            (self.reach, self.partial) = (layer, Some(self.board.states.clone()));
        }
        self.milestones.push(milestone);
        true
    }

    /// Makes a milestone the cache's key, if it has two layers before it.
    fn select(&mut self, layout: &Layout, Milestone { layer, flags, .. }: Milestone) -> bool {
        let Some(first) = layer.checked_sub(2) else { return false };
        let size = layout.layer_size;
        let is_uniform = layout.uniform_from.is_some_and(|from| layer >= from);
        let place = if is_uniform { 0 } else { layer as u64 };
        self.dead_ends.select(&self.board.states[first * size..layer * size], place << 8 | u64::from(flags));
        true
    }

    /// Tries the other state of the latest open guess, and tells whether there was one.
    fn backtrack(&mut self, layout: &Layout) -> bool {
        let Some(index) = self.guesses.iter().rposition(|guess| guess.is_open) else { return false };
        while let Some(milestone) = self.milestones.pop_if(|milestone| milestone.guesses > index) {
            let is_dead_end = milestone.omissions == self.omissions
                && milestone.layer * layout.layer_size >= self.first_unassumed;
            if is_dead_end
                && self.steps - milestone.steps >= FEWEST_GUESSES_CACHED
                && self.select(layout, milestone)
            {
                self.dead_ends.insert(milestone.layer);
            }
        }
        self.guesses.truncate(index + 1);
        let guess = &mut self.guesses[index];
        (guess.state, guess.is_open) = (ALIVE - guess.state, false);
        let Guess { variable, state, checkpoint, .. } = *guess;
        self.board.undo(layout, checkpoint);
        self.is_promising = self.assume(layout, variable, state);
        true
    }

    /// Hands over the untried state of the earliest open guess, as a case of its own.
    pub(super) fn split(&mut self) -> Option<Case> {
        let index = self.guesses.iter().position(|guess| guess.is_open)?;
        self.guesses[index].is_open = false;
        self.omissions += 1;
        let Guess { variable, state, .. } = self.guesses[index];
        let earlier = self.guesses[..index].iter().map(|guess| (guess.variable, guess.state));
        Some(self.case.with(earlier.chain([(variable, ALIVE - state)])))
    }
}

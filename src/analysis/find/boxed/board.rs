//! What is known of each variable, with all that follows from it, and the means to take it back.

use super::implications::{ALIVE, Implication, UNKNOWN};
use super::layout::{Layout, Use};
use super::numbering::Variable;

/// Every call must be given the layout that it was made for.
#[derive(Clone)]
pub(super) struct Board {
    pub(super) states: Vec<u8>,
    knowledge: Vec<u32>,
    /// The variables that have been given states, in order.
    trail: Vec<Variable>,
    /// How many of those have been added to the knowledge.
    applied: usize,
    /// The live cells so far in each phase.
    populations: Vec<u32>,
}

impl Board {
    /// `None` if the box allows nothing at all.
    pub(super) fn new(layout: &Layout) -> Option<Self> {
        let mut board = Self {
            states: layout.states.clone(),
            knowledge: layout.knowledge.clone(),
            trail: Vec::new(),
            applied: 0,
            populations: vec![0; layout.numbering.wanted.period],
        };
        let is_consistent = (0..layout.constraints.len()).all(|constraint| board.examine(layout, constraint));
        (is_consistent && board.propagate(layout)).then_some(board)
    }

    /// A point to [go back to](Self::undo).
    pub(super) fn checkpoint(&self) -> usize {
        self.trail.len()
    }

    pub(super) fn has_more_cells_than(&self, most: u32) -> bool {
        self.populations.iter().all(|&population| population > most)
    }

    /// Gives a variable a state, and draws every conclusion. After `false`, for a contradiction, it must be undone.
    pub(super) fn assume(&mut self, layout: &Layout, variable: Variable, state: u8) -> bool {
        self.set(variable, state) && self.propagate(layout)
    }

    fn set(&mut self, variable: Variable, state: u8) -> bool {
        let known = &mut self.states[variable as usize];
        if *known == UNKNOWN {
            *known = state;
            self.trail.push(variable);
        }
        *known == state
    }

    fn propagate(&mut self, layout: &Layout) -> bool {
        while let Some(&variable) = self.trail.get(self.applied) {
            self.applied += 1;
            let (state, uses) = (self.states[variable as usize], &layout.uses[variable as usize]);
            let (phase, size) = layout.sizes[variable as usize];
            self.populations[usize::from(phase)] += u32::from(size) * u32::from(state == ALIVE);
            // Few constraints imply anything, so they are picked out first, without a branch for each.
            let (mut implying, fall) = (0u32, u32::from(UNKNOWN - state));
            for &Use { constraint, weight } in uses.iter().rev() {
                let knowledge = &mut self.knowledge[constraint as usize];
                *knowledge -= weight * fall;
                implying = 2 * implying
                    + u32::from(layout.implications[*knowledge as usize] != Implication::NOTHING);
            }
            while implying != 0 {
                if !self.examine(layout, uses[implying.trailing_zeros() as usize].constraint as usize) {
                    return false;
                }
                implying &= implying - 1;
            }
        }
        true
    }

    #[inline(always)]
    fn examine(&mut self, layout: &Layout, constraint: usize) -> bool {
        let implication = layout.implications[self.knowledge[constraint] as usize];
        let variables = &layout.constraints[constraint];
        implication != Implication::CONTRADICTION
            && implication.forced().all(|(cell, state)| self.set(variables[cell], state))
    }

    pub(super) fn undo(&mut self, layout: &Layout, checkpoint: usize) {
        for &variable in &self.trail[checkpoint..self.applied.max(checkpoint)] {
            let state = self.states[variable as usize];
            let (phase, size) = layout.sizes[variable as usize];
            self.populations[usize::from(phase)] -= u32::from(size) * u32::from(state == ALIVE);
            for &Use { constraint, weight } in &layout.uses[variable as usize] {
                self.knowledge[constraint as usize] += weight * u32::from(UNKNOWN - state);
            }
        }
        for variable in self.trail.drain(checkpoint..) {
            self.states[variable as usize] = UNKNOWN;
        }
        self.applied = self.applied.min(checkpoint);
    }
}

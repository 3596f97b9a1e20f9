//! Adding rows to a partial ship, depth first.

use std::ops::ControlFlow;

use super::partial::{Lookahead, Partial};
use super::sequence::{Sequence, Slot};
use super::table::Row;
use crate::analysis::find::watch::Watch;

const STEPS_BETWEEN_CHECKS: u64 = 1024;

/// What to do with a partial ship that has been reached.
pub(super) enum Visit {
    Extend,
    Leave,
    Finish,
}

/// Why not every extension was tried.
#[derive(PartialEq)]
pub(super) enum Break {
    Finished,
    Interrupted,
}

pub(super) struct Extender<'a, L> {
    partial: Partial<'a>,
    lookahead: L,
    slots: &'a [Slot],
    watch: &'a Watch,
    steps: u64,
}

impl<'a, L: Lookahead> Extender<'a, L> {
    /// `slots` are the sequence's, repeated often enough for all the rows that will be added.
    pub(super) fn new(sequence: &'a Sequence, slots: &'a [Slot], lookahead: L, watch: &'a Watch) -> Self {
        Self { partial: Partial { sequence, rows: Vec::new(), slots }, lookahead, slots, watch, steps: 0 }
    }

    /// Starts from two periods of rows, after which comes the row at `index`. Calls `visit` after each row that is added,
    /// if that may have a future.
    pub(super) fn explore(
        &mut self,
        rows: &[Row],
        index: usize,
        mut visit: impl FnMut(&mut Partial) -> Visit,
    ) -> ControlFlow<Break> {
        rows.clone_into(&mut self.partial.rows);
        self.partial.slots = &self.slots[index % self.partial.sequence.period..];
        self.lookahead.load(&self.partial);
        self.extend(&mut visit)
    }

    fn extend(&mut self, visit: &mut impl FnMut(&mut Partial) -> Visit) -> ControlFlow<Break> {
        self.lookahead.choices(&self.partial).try_for_each(|row| {
            self.steps += 1;
            if self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS)
                && self.watch.should_stop_after(STEPS_BETWEEN_CHECKS)
            {
                return ControlFlow::Break(Break::Interrupted);
            }
            self.partial.rows.push(row);
            if self.lookahead.has_future(&self.partial) {
                match visit(&mut self.partial) {
                    Visit::Extend => self.extend(visit)?,
                    Visit::Leave => {}
                    Visit::Finish => return ControlFlow::Break(Break::Finished),
                }
            }
            self.partial.rows.pop();
            ControlFlow::Continue(())
        })
    }
}

//! Several methods that take turns, for problems on which there is no telling which will be the fastest.

use std::time::Duration;

use super::watch::{GaveUp, Method, Next, Watch};

const FIRST_UNIT: Duration = Duration::from_millis(25);

pub(super) struct Turns {
    /// Each with the length of its turn, in units. The one whose turn it is comes first.
    methods: Vec<(Box<dyn Method>, u32)>,
    /// It grows, so that less and less time is lost in changing over.
    unit: Duration,
}

impl Turns {
    /// Each method's `none` must be a proof for the whole problem. Two of them may give the same solution.
    pub(super) fn new(methods: Vec<(Box<dyn Method>, u32)>) -> Self {
        Self { methods, unit: FIRST_UNIT }
    }
}

/// A search of only part of a problem, whose `none` therefore proves nothing. It takes turns with a search of the
/// whole, and so has the last word only if that has run out of memory.
pub(super) struct Partly<M>(pub(super) M);

impl<M: Method> Method for Partly<M> {
    fn next(&mut self, most_cells: Option<u32>, watch: &Watch) -> Next {
        self.0.next(most_cells, watch)?.ok_or(GaveUp::OutOfMemory).map(Some)
    }
}

impl Method for Turns {
    fn next(&mut self, most_cells: Option<u32>, watch: &Watch) -> Next {
        loop {
            let count = self.methods.len();
            let (method, length) = &mut self.methods[0];
            if count == 1 {
                return method.next(most_cells, watch);
            }
            match method.next(most_cells, &watch.for_turn(self.unit * *length, count)) {
                Err(GaveUp::OutOfTime | GaveUp::Stopped) => {
                    watch.check()?;
                    self.methods.rotate_left(1);
                    self.unit += self.unit / 4;
                }
                Err(_) => drop(self.methods.remove(0)),
                // One that keeps giving what isn't wanted mustn't keep the turn.
                answer => {
                    self.methods.rotate_left(1);
                    return answer;
                }
            }
        }
    }
}

//! The resource that holds the grid and the lists.

use bevy::prelude::{App, Resource};

use crate::engine::lists::{Lists, Phase};
use crate::engine::{Moment, Stepper};
use crate::pattern::{Pattern, Point};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Grid::new(Moment::default()));
}

/// Patterns up to this size get their lists within the frame. Larger ones get them from the worker.
const QUICK_CELLS: u128 = 30_000;
const QUICK_LEAVES: u128 = 1_000;

#[derive(Resource)]
pub(super) struct Grid {
    /// The cells, their neighbour counts and the four lists, whenever the list engine is the one running.
    pub(super) lists: Option<Lists>,
    /// The last whole generation. It is what is drawn, saved and rewound to, whichever engine made it.
    moment: Moment,
    /// About the memory that the moment takes.
    bytes: usize,
    /// Counts the changes that aren't the passing of time: edits, loads and undos.
    edition: u64,
}

impl Grid {
    fn new(moment: Moment) -> Self {
        let size = moment.pattern.footprint();
        let is_quick = moment.pattern.population() <= QUICK_CELLS && size.leaves <= QUICK_LEAVES;
        Self { lists: is_quick.then(|| Lists::new(&moment)), moment, bytes: size.bytes, edition: 0 }
    }

    pub(super) fn moment(&self) -> &Moment {
        &self.moment
    }

    pub(super) fn pattern(&self) -> &Pattern {
        &self.moment.pattern
    }

    pub(super) fn generation(&self) -> u128 {
        self.moment.generation
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn edition(&self) -> u64 {
        self.edition
    }

    /// Whether reworking the whole pattern could hold up a frame.
    pub(super) fn is_large(&self) -> bool {
        self.bytes > 1 << 20
    }

    pub(super) fn is_mid_generation(&self) -> bool {
        self.lists.as_ref().is_some_and(|lists| lists.next_phase() != Phase::Live)
    }

    /// Brings the moment up to date with the lists, at a cost that follows what has changed.
    pub(super) fn publish(&mut self) {
        if let Some(lists) = &mut self.lists {
            (self.moment.pattern, self.moment.generation) = (lists.snapshot(), lists.generation());
            self.bytes = lists.snapshot_bytes();
        }
    }

    /// An edit applies to a whole generation, so one that the lens has begun is run to its end first.
    pub(super) fn complete_generation(&mut self) {
        self.lists.iter_mut().for_each(Lists::complete_generation);
        self.publish();
    }

    pub(super) fn set_cells(&mut self, cells: impl Iterator<Item = Point>, alive: bool) {
        self.edition += 1;
        match &mut self.lists {
            Some(lists) => cells.for_each(|cell| lists.set(cell, alive)),
            None => {
                let cells = cells.collect::<Pattern>().inside(self.moment.rule.topology().area());
                self.moment.pattern =
                    if alive { self.pattern().union(&cells) } else { self.pattern().without(&cells) };
            }
        }
        self.publish();
    }

    /// Changes to other cells, or another rule.
    pub(super) fn replace(&mut self, moment: Moment) {
        *self = Self { edition: self.edition + 1, ..Self::new(moment) };
    }

    /// Changes to another generation of the same history.
    pub(super) fn arrive_at(&mut self, moment: Moment, bytes: usize, lists: Option<Lists>) {
        *self = Self { lists, moment, bytes, edition: self.edition };
    }

    /// The same, when the lists are still to be made.
    pub(super) fn return_to(&mut self, moment: Moment) {
        *self = Self { edition: self.edition, ..Self::new(moment) };
    }
}

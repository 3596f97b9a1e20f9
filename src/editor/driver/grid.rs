//! The grid and the lists.

use std::sync::Arc;

use super::measured::{Measured, MomentId, population};
use crate::engine::lists::{Lists, Phase, Stage};
use crate::engine::{Engine, Stepper, Stop};
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point};
use crate::model::rule::Rule;
use crate::support::platform::discard;
use crate::teaching::lens::{Grain, Walk};
use crate::viewer::Pastes;

/// Patterns up to this size get their lists within the frame. Larger ones get them from a job.
pub(super) const QUICK_CELLS: u128 = 30_000;
const QUICK_LEAVES: u128 = 1_000;

pub(crate) struct Grid {
    /// The cells, their neighbour counts and the four lists, whenever the list engine is the one running.
    lists: Option<Lists>,
    /// The last whole generation. It is what is drawn, saved and rewound to, whichever engine made it.
    present: Measured,
    /// The way that the lens has taken the lists. Anything else that changes them starts it afresh.
    walk: Walk,
    /// A script's timed pastes, which are made as the lists end each generation.
    pastes: Arc<Pastes>,
}

impl Grid {
    /// A generation with more candidates than this would overrun a frame by itself.
    pub(crate) const LARGEST_GENERATION: usize = 120_000;

    pub(crate) fn can_have_lists(rule: &Rule) -> bool {
        Engine::Lists.for_rule(rule) == Engine::Lists
    }

    /// Its lists are made when it is first shown.
    pub(super) fn new(present: Measured) -> Self {
        Self { lists: None, present, walk: Walk::default(), pastes: Arc::default() }
    }

    pub(crate) fn lists(&self) -> Option<&Lists> {
        self.lists.as_ref()
    }

    pub(crate) fn present(&self) -> &Measured {
        &self.present
    }

    pub(crate) fn pattern(&self) -> &Pattern {
        &self.present.moment.pattern
    }

    pub(crate) fn walk(&self) -> &Walk {
        &self.walk
    }

    pub(super) fn pastes(&self) -> &Arc<Pastes> {
        &self.pastes
    }

    pub(super) fn set_pastes(&mut self, pastes: Arc<Pastes>) {
        self.pastes = pastes;
    }

    pub(crate) fn is_mid_generation(&self) -> bool {
        self.lists().is_some_and(Lists::is_mid_generation)
    }

    pub(crate) fn is_creating_lists(&self) -> bool {
        self.lists().is_some_and(|lists| matches!(lists.position().stage, Stage::Setup(_)))
    }

    /// Whether the lists can make the next generation within a frame.
    pub(crate) fn is_quick_to_step(&self) -> bool {
        self.lists().is_some_and(|lists| lists.cost_of_next_generation() <= Self::LARGEST_GENERATION)
    }

    pub(super) fn make_lists_if_quick(&mut self) {
        let pattern = self.pattern();
        if self.lists.is_none()
            && Grid::can_have_lists(&self.present.moment.rule)
            && pattern.population() <= QUICK_CELLS
            && pattern.footprint().leaves <= QUICK_LEAVES
        {
            self.lists = Some(Lists::new(&self.present.moment));
        }
    }

    /// Changes to other cells, with their lists if those are made.
    pub(super) fn set(&mut self, present: Measured, lists: Option<Lists>) {
        let pastes = Arc::clone(&self.pastes);
        let old = std::mem::replace(self, Self { lists, present, walk: Walk::default(), pastes });
        if old.present.is_large() {
            discard(old);
        }
    }

    pub(super) fn set_walk(&mut self, walk: Walk) {
        self.walk = walk;
    }

    pub(super) fn drop_lists(&mut self) {
        self.complete_generation();
        discard((self.lists.take(), std::mem::take(&mut self.walk)));
    }

    /// Runs the phase that is due.
    pub(super) fn run_phase(&mut self) {
        let Some(lists) = &mut self.lists else { return };
        self.walk = Walk::default();
        let before = lists.generation();
        match lists.next_phase() {
            Phase::Live => lists.live(),
            Phase::Die => lists.die(),
            Phase::AddNbrs => lists.add_nbrs(),
            Phase::SubNbrs => lists.sub_nbrs(),
        }
        self.paste_if_past(before);
    }

    /// Makes the pastes of the generation that the lists have reached, unless they were already at it `before`.
    fn paste_if_past(&mut self, before: u128) {
        let Some(lists) = &mut self.lists else { return };
        if lists.generation() != before && self.pastes.are_due(lists.generation()) {
            for (cell, state) in self.pastes.changes(&lists.moment()) {
                lists.set_state(cell, state);
            }
            self.walk = Walk::default();
        }
    }

    /// Takes a step that can be taken back.
    pub(super) fn walk_forward(&mut self, grain: Grain) -> Result<(), Stop> {
        let Some(lists) = &mut self.lists else { return Ok(()) };
        let before = lists.generation();
        self.walk.forward(lists, grain)?;
        self.paste_if_past(before);
        Ok(())
    }

    /// Tells whether the walk went back that far. The present isn't brought up to date.
    pub(super) fn walk_back(&mut self, grain: Grain) -> bool {
        self.lists.as_mut().is_some_and(|lists| self.walk.back(lists, grain))
    }

    pub(super) fn skip_if_still(&mut self, generations: u128) -> bool {
        self.walk = Walk::default();
        let Some(lists) = &mut self.lists else { return false };
        let next_paste = self.pastes.next_after(lists.generation());
        next_paste.is_none_or(|next| next - lists.generation() > generations)
            && lists.skip_if_still(generations)
    }

    /// Brings the present up to date with the lists, at a cost that follows what has changed.
    pub(super) fn publish(&mut self) {
        if let Some(lists) = &mut self.lists {
            let latest = Measured::of_size(lists.moment(), lists.snapshot_bytes());
            if !latest.moment.is_clone_of(&self.present.moment) {
                self.present = latest;
            }
        }
    }

    /// Gives the present a name that nothing else has, as every edit needs.
    pub(super) fn rename_present(&mut self) {
        self.present.id = MomentId::fresh();
    }

    /// An edit applies to a whole generation, so one that the lens has begun is run to its end first.
    pub(super) fn complete_generation(&mut self) {
        if let Some(lists) = self.lists.as_mut().filter(|lists| lists.is_mid_generation()) {
            let before = lists.generation();
            lists.complete_generation();
            self.paste_if_past(before);
            self.walk = Walk::default();
            self.publish();
        }
    }

    pub(super) fn set_cells(&mut self, cells: &[Point], state: u8) {
        self.walk = Walk::default();
        match &mut self.lists {
            Some(lists) => cells.iter().for_each(|&cell| lists.set_state(cell, state)),
            None => {
                // Counting only what is painted keeps the cost to that.
                let Measured { moment, population: total, .. } = &mut self.present;
                let painted = |state: &dyn Fn(Point) -> u8| Moment {
                    pattern: Pattern::from_states(cells.iter().map(|&cell| (cell, state(cell)))),
                    ..*moment
                };
                let (old, new) = (painted(&|cell| moment.pattern.state(cell)), painted(&|_| state));
                *total = *total - population(&old) + population(&new);
                moment.pattern = moment.pattern.without(&old.pattern).union(&new.pattern);
            }
        }
        self.publish();
    }
}

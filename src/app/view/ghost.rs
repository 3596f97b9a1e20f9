//! The ghost: a pasted or library pattern that follows the pointer, from tab to tab, until it is placed.

use bevy::prelude::*;

use crate::app::Exchange;
use crate::app::notices::{Notice, Notices, Offers};
use crate::app::simulation::Sheets;
use crate::engine::Moment;
use crate::formats::Loaded;
use crate::jobs::{Job, Jobs, Kind, Task};
use crate::pattern::{Point, Turn};
use crate::rule::{Rule, Tiling};
use crate::sheet::{Edit, EditError, Stamp};
use crate::storage::Id;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Ghost>().add_observer(pick_up).add_systems(Exchange, (finish_turn, compare_rules));
}

#[derive(Resource, Default)]
pub(crate) struct Ghost {
    held: Option<Stamp>,
    /// The cell under the pointer, unless a panel is in the way.
    pub(crate) at: Option<Point>,
    turning: Option<Job<Stamp>>,
    /// The tab whose rule has been compared with the ghost's, and that rule.
    compared_with: Option<(Id, Rule)>,
}

/// Makes a pattern the ghost.
#[derive(Event)]
pub(crate) struct PickUp {
    held: Option<Stamp>,
    warnings: Notice,
}

impl PickUp {
    /// This takes time for a large pattern. The offers go with its warnings.
    pub(crate) fn new(Loaded { document, warnings, .. }: Loaded, offers: Offers) -> Self {
        Self {
            held: Stamp::new(document.pattern, document.rule),
            warnings: Notice::Warnings(warnings, offers),
        }
    }
}

impl Ghost {
    pub(crate) fn is_held(&self) -> bool {
        self.held.is_some()
    }

    pub(crate) fn stamp(&self) -> Option<&Stamp> {
        self.held.as_ref()
    }

    /// The cells, and the cell that their middle is over.
    pub(crate) fn shown(&self) -> Option<(&Stamp, Point)> {
        Some((self.stamp()?, self.at?))
    }

    /// Turns it as it will lie on `grid`.
    pub(crate) fn turn(&mut self, turn: Turn, grid: &Moment, jobs: &Jobs) -> Result<(), EditError> {
        let Some(stamp) = &mut self.held else { return Ok(()) };
        let tiling = stamp.rule_when_placed_on(grid).tiling();
        tiling.check_turn(stamp.pattern())?;
        stamp.turn_later(turn, tiling);
        let (stamp, is_quick) = (stamp.clone(), stamp.is_quick_to_turn());
        let task = Task::new(Kind::Stoppable("Turning"), move |_| stamp.with_turns_made());
        self.turning = Some(jobs.start(task.quick_if(is_quick)));
        Ok(())
    }

    /// The edit that adds the ghost's cells to the grid. The ghost goes, unless it is to be kept for another copy.
    pub(crate) fn place(&mut self, cell: Point, keep: bool) -> Option<Edit> {
        let edit = Edit::Place(self.held.clone()?, cell);
        if !keep {
            (self.held, self.turning) = (None, None);
        }
        Some(edit)
    }

    /// Lets go of it unplaced, and with it any offer to switch to its rule.
    pub(crate) fn dismiss(&mut self, notices: &mut Notices) {
        if self.held.take().is_some() {
            self.turning = None;
            withdraw_offer(notices);
        }
    }
}

fn withdraw_offer(notices: &mut Notices) {
    notices.retain(|notice| !matches!(notice, Notice::OtherRule { .. }));
}

fn pick_up(mut picked: On<PickUp>, mut ghost: ResMut<Ghost>, mut notices: ResMut<Notices>) {
    (ghost.held, ghost.turning, ghost.compared_with) = (picked.held.take(), None, None);
    notices.add(picked.warnings.clone());
    if !ghost.is_held() {
        notices.add(Notice::NothingToPlace);
    }
}

fn finish_turn(mut ghost: ResMut<Ghost>, mut notices: ResMut<Notices>) {
    match (Job::finish(&mut ghost.turning), &mut ghost.held) {
        (Some(Ok(turned)), Some(stamp)) => *stamp = turned,
        // It would be placed turned, though it isn't shown so.
        (Some(Err(_)), _) => ghost.dismiss(&mut notices),
        _ => {}
    }
}

fn compare_rules(mut ghost: ResMut<Ghost>, sheets: Res<Sheets>, mut notices: ResMut<Notices>) {
    let grid = sheets.sheet().moment();
    let now =
        (sheets.shown().id().clone(), ghost.stamp().map_or(grid.rule, |it| it.rule_when_placed_on(grid)));
    if ghost.compared_with.replace(now.clone()).as_ref() != Some(&now) {
        withdraw_offer(&mut notices);
        if let Some(stamp) = ghost.stamp().filter(|stamp| !stamp.is_at_home_in(&now.1)) {
            notices.add(Notice::OtherRule { theirs: stamp.rule_on_grid_of(&grid.rule), ours: grid.rule });
        }
    }
}

//! The ghost: a pasted or library pattern that follows the pointer, from tab to tab, until it is placed.
//! Nudging it, or typing its place, pins it. A circuit snaps to a signal that is near the pointer.

use bevy::prelude::*;

use super::camera::View;
use crate::analysis::building::{Snap, Snapper};
use crate::app::CollectResults;
use crate::app::notices::{Notice, Notices, Offers};
use crate::app::setup::Setup;
use crate::app::simulation::Sheets;
use crate::editor::TabId;
use crate::editor::sheet::{Blend, Edit, EditError, Gesture, Request, Revision, Stamp};

use crate::formats::Loaded;
use crate::model::Moment;
use crate::model::pattern::{Point, Turn};
use crate::model::rule::Rule;
use crate::support::jobs::{Job, JobKind, Jobs, Task, Unfinished};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Ghost>().add_observer(pick_up).add_observer(handle_ghost_action);
    app.add_systems(CollectResults, finish_change);
}

/// These do nothing unless a ghost is held.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub(crate) enum GhostAction {
    Turn(Turn),
    /// Runs the ghost by this many generations, or backward if it is negative.
    Advance(i64),
    /// Shows the ghost as it is this many generations after it was picked up, or before.
    SetAge(i64),
    /// Moves it by this many cells, and pins it there.
    Nudge(Point),
    /// Holds its middle on this cell, or with `None` lets it follow the pointer.
    Pin(Option<Point>),
    SetBlend(Blend),
    CycleBlend,
    SetSnapping(bool),
    Place,
    /// Puts it in the place of every object like the selected one, as it now lies by that one.
    ReplaceAlike,
    /// Gives the grid its rule. This works after it has been placed, too.
    SwitchRule(Rule),
}

#[derive(Resource, Default)]
pub(crate) struct Ghost {
    held: Option<Stamp>,
    /// The cell that its middle is over, once it has been over any.
    at: Option<Point>,
    is_pinned: bool,
    pub(crate) blend: Blend,
    /// Whether the user has turned snapping off.
    pub(crate) is_free: bool,
    /// With how far it reaches, in cells. Only a circuit has one.
    snapper: Option<(Snapper, f64)>,
    /// What is shown and placed instead, while it has snapped.
    snapped: Option<(Stamp, Snap)>,
    changing: Option<Job<Result<Stamp, EditError>>>,
    pub(super) placed: Placed,
    /// The tab whose rule has been compared with the ghost's, and that rule.
    pub(super) compared_with: Option<(TabId, Rule)>,
}

/// Where the ghost has been put since anything else happened.
#[derive(Default)]
pub(super) struct Placed {
    pub(super) edits: Vec<Edit>,
    /// The sheet's revision and generation, once those edits have been made.
    pub(super) outcome: Option<(Revision, u128)>,
}

/// Makes a pattern the ghost.
#[derive(Event)]
pub(crate) struct PickUp {
    held: Option<Stamp>,
    warnings: Notice,
}

impl PickUp {
    /// The same, but an empty grid takes its notes too.
    pub(crate) fn pasted(loaded: Loaded, offers: Offers) -> Self {
        let notes = loaded.document.clone();
        let picked = Self::new(loaded, offers);
        Self { held: picked.held.map(|stamp| stamp.with_notes(&notes)), ..picked }
    }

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
        match (&self.snapped, self.stamp().zip(self.at)) {
            (Some((stamp, _)), Some(_)) => Some((stamp, stamp.middle())),
            (_, held) => held,
        }
    }

    pub(crate) fn is_pinned(&self) -> bool {
        self.is_held() && self.is_pinned
    }

    pub(crate) fn follow(&mut self, pointer: Point) {
        if !self.is_pinned() && self.at.replace(pointer) != Some(pointer) {
            self.snap();
        }
    }

    pub(crate) fn snapper(&self) -> Option<&Snapper> {
        self.snapper.as_ref().filter(|_| self.is_held()).map(|(snapper, _)| snapper)
    }

    pub(crate) fn snapped(&self) -> Option<&Snap> {
        self.snapped.as_ref().filter(|_| self.is_held()).map(|(_, snap)| snap)
    }

    pub(super) fn set_snapper(&mut self, snapper: Option<Snapper>, reach: f64) {
        self.snapper = snapper.map(|snapper| (snapper, reach));
        self.snap();
    }

    pub(super) fn set_reach(&mut self, reach: f64) {
        if let Some((_, old)) = &mut self.snapper {
            *old = reach;
        }
    }

    fn snap(&mut self) {
        let snapper = self.snapper.as_ref().filter(|_| !self.is_free && !self.is_pinned);
        let snap = snapper.zip(self.at).and_then(|((snapper, reach), at)| snapper.near(at, *reach));
        self.snapped = snap
            .zip(self.stamp())
            .and_then(|(snap, held)| Some((Stamp::new(snap.body.clone(), held.rule())?, snap)));
    }

    /// Holds its middle on this cell. If it had snapped, it stays as that made it.
    fn pin(&mut self, cell: Point) {
        if let Some((stamp, _)) = self.snapped.take() {
            self.held = Some(stamp);
        }
        (self.at, self.is_pinned) = (Some(cell), true);
    }

    pub(super) fn unpin(&mut self) {
        self.is_pinned = false;
    }

    /// Turns it as it will lie on `grid`.
    fn turn(&mut self, turn: Turn, grid: &Moment, jobs: &Jobs) -> Result<(), EditError> {
        let Some(stamp) = &mut self.held else { return Ok(()) };
        let tiling = stamp.rule_when_placed_on(grid).tiling();
        tiling.check_turn(stamp.pattern())?;
        stamp.turn_later(turn, tiling);
        self.start_change("Turning", jobs);
        Ok(())
    }

    fn set_age(&mut self, age: i64, grid: &Moment, jobs: &Jobs) {
        if let Some(stamp) = &mut self.held {
            stamp.set_age_later(age, grid);
        }
        self.start_change("Advancing", jobs);
    }

    fn start_change(&mut self, label: &'static str, jobs: &Jobs) {
        self.changing = self.held.clone().map(|stamp| {
            let is_quick = stamp.is_quick_to_change();
            let task =
                Task::new(JobKind::Stoppable(label), move |progress| stamp.with_changes_made(progress));
            jobs.start(task.quick_if(is_quick))
        });
    }

    /// Places it, unless it is pinned somewhere else, in which case it comes back to the pointer.
    pub(crate) fn click(&mut self, cell: Point, keep: bool) -> Option<Request> {
        self.follow(cell);
        let (stamp, at) = self.shown()?;
        if !self.is_pinned || at == cell || stamp.bounds_at(at).padded(1).contains(cell) {
            return self.place(keep);
        }
        (self.at, self.is_pinned) = (Some(cell), false);
        None
    }

    /// The edit that adds the ghost's cells to the grid. The ghost goes, unless it is to be kept for another copy.
    fn place(&mut self, keep: bool) -> Option<Request> {
        let (stamp, cell) = self.shown()?;
        let edit = Edit::Place(Box::new(stamp.clone()), cell, self.blend);
        self.placed.outcome = None;
        self.placed.edits.push(edit.clone());
        if !keep {
            (self.held, self.changing) = (None, None);
        }
        Some(Request::edit(edit))
    }

    /// Drops the ghost without placing it, and withdraws any offer to switch to its rule.
    pub(crate) fn dismiss(&mut self, notices: &mut Notices) {
        if self.held.take().is_some() {
            self.changing = None;
            withdraw_offer(notices);
        }
    }
}

fn handle_ghost_action(
    action: On<GhostAction>,
    (mut ghost, mut sheets, mut notices): (ResMut<Ghost>, ResMut<Sheets>, ResMut<Notices>),
    (view, setup): (Res<View>, Res<Setup>),
) {
    if let GhostAction::SwitchRule(rule) = *action {
        return switch_rule(rule, &mut ghost.placed, &mut sheets);
    }
    let Some(age) = ghost.stamp().map(Stamp::age) else { return };
    let (ghost, grid, jobs) = (&mut *ghost, sheets.sheet().moment(), &setup.jobs);
    ghost.at.get_or_insert(view.centre_cell());
    let Some((_, at)) = ghost.shown() else { return };
    match *action {
        GhostAction::Turn(turn) => {
            if let Err(error) = ghost.turn(turn, grid, jobs) {
                notices.add(Notice::Refused(error));
            }
        }
        GhostAction::Advance(generations) => ghost.set_age(age.saturating_add(generations), grid, jobs),
        GhostAction::SetAge(age) => ghost.set_age(age, grid, jobs),
        GhostAction::Nudge(way) => ghost.pin(at + way),
        GhostAction::Pin(Some(cell)) => ghost.pin(cell),
        GhostAction::Pin(None) => ghost.unpin(),
        GhostAction::SetSnapping(is_on) => {
            ghost.is_free = !is_on;
            ghost.snap();
        }
        GhostAction::ReplaceAlike if !sheets.sheet().will_have_selection() => {
            notices.add(Notice::Refused(EditError::NothingSelected));
        }
        GhostAction::ReplaceAlike => {
            if let Some((stamp, at)) = ghost.shown() {
                sheets.ask(Request::edit(Edit::ReplaceAlike(stamp.clone().into(), at)));
            }
            ghost.dismiss(&mut notices);
        }
        GhostAction::SwitchRule(_) => {}
        GhostAction::SetBlend(blend) => ghost.blend = blend,
        GhostAction::CycleBlend => ghost.blend = ghost.blend.next(),
        GhostAction::Place => {
            if let Some(request) = ghost.place(false) {
                sheets.ask(request);
            }
        }
    }
}

/// Whatever has been placed lost the states that the old rule lacked, so it is placed again, in the same step.
fn switch_rule(rule: Rule, placed: &mut Placed, sheets: &mut Sheets) {
    let gesture = Gesture::fresh();
    sheets.ask(Request::Edit(Edit::SetRule(rule), gesture));
    for edit in std::mem::take(placed).edits {
        if !matches!(edit, Edit::Place(_, _, Blend::Xor)) {
            sheets.ask(Request::Edit(edit, gesture));
        }
    }
}

pub(super) fn withdraw_offer(notices: &mut Notices) {
    notices.retain(|notice| !matches!(notice, Notice::OtherRule { .. }));
}

fn pick_up(
    mut picked: On<PickUp>,
    mut ghost: ResMut<Ghost>,
    mut view: ResMut<View>,
    mut notices: ResMut<Notices>,
) {
    *ghost = Ghost { held: picked.held.take(), blend: ghost.blend, is_free: ghost.is_free, ..default() };
    if let Some(stamp) = ghost.stamp() {
        view.make_room_for(stamp.bounds_at(Point::default()));
    }
    notices.add(picked.warnings.clone());
    if !ghost.is_held() {
        notices.add(Notice::NothingToPlace);
    }
}

pub(super) fn finish_change(mut ghost: ResMut<Ghost>, setup: Res<Setup>, mut notices: ResMut<Notices>) {
    let Some(outcome) = Job::finish(&mut ghost.changing) else { return };
    match outcome {
        Ok(Ok(changed)) => {
            if let Some(stamp) = &mut ghost.held {
                *stamp = changed;
            }
            return;
        }
        Ok(Err(error @ EditError::CannotRewind(_)))
            if let Some(stamp) = ghost.held.as_mut().filter(|it| it.has_new_age()) =>
        {
            stamp.keep_shown_age();
            ghost.start_change("Turning", &setup.jobs);
            return notices.add(Notice::Refused(error));
        }
        Ok(Err(error)) => notices.add(Notice::Refused(error)),
        Err(Unfinished::Crashed) => notices.add(Notice::Crashed),
        Err(Unfinished::Cancelled) => {}
    }
    // If the ghost stayed, it would be placed with a change that it doesn't show.
    ghost.dismiss(&mut notices);
}

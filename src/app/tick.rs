//! The fixed-timestep tick, which runs the four phases once for each generation that is owed.

use std::time::{Duration, Instant};

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;

use super::grid::Grid;
use super::notices::Notices;
use super::playback::Playback;
use super::timeline::Timeline;
use crate::engine::lists::{List, Lists, Phase};
use crate::engine::{Stepper, default_max_memory};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Generation,
        (
            live.run_if(is_due(Phase::Live)),
            die.run_if(is_due(Phase::Die)),
            add_nbrs.run_if(is_due(Phase::AddNbrs)),
            sub_nbrs.run_if(is_due(Phase::SubNbrs)),
        )
            .chain(),
    );
    app.insert_resource(Time::<Fixed>::from_hz(60.0))
        .init_resource::<Budget>()
        .init_resource::<Tally>()
        .init_resource::<OnlyPhase>();
    app.add_systems(First, renew_budget).add_systems(FixedUpdate, tick);
}

/// One generation of the list engine.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Generation;

fn live(mut grid: ResMut<Grid>, mut tally: ResMut<Tally>) {
    let Some(lists) = &mut grid.lists else { return };
    let [could_live, could_die] = [List::CouldLive, List::CouldDie].map(|list| lists.members(list).len());
    lists.live();
    *tally = Tally {
        generation: Some(lists.generation()),
        could_live,
        could_die,
        born: lists.members(List::Live).len(),
        died: 0,
    };
}

fn die(mut grid: ResMut<Grid>, mut tally: ResMut<Tally>) {
    let Some(lists) = &mut grid.lists else { return };
    lists.die();
    tally.died = lists.members(List::Die).len();
}

fn add_nbrs(mut grid: ResMut<Grid>) {
    grid.lists.iter_mut().for_each(Lists::add_nbrs);
}

fn sub_nbrs(mut grid: ResMut<Grid>, mut timeline: ResMut<Timeline>) {
    let Some(lists) = &mut grid.lists else { return };
    lists.sub_nbrs();
    timeline.note_population(lists.generation(), lists.population().into());
}

/// What the phases of the latest generation did.
#[derive(Resource, Default)]
pub(super) struct Tally {
    /// The generation that they started from.
    pub(super) generation: Option<u128>,
    pub(super) could_live: usize,
    pub(super) could_die: usize,
    pub(super) born: usize,
    pub(super) died: usize,
}

/// Set while the lens runs a single phase.
#[derive(Resource, Default)]
struct OnlyPhase(Option<Phase>);

fn is_due(phase: Phase) -> impl Fn(Res<Grid>, Res<OnlyPhase>) -> bool {
    move |grid, only| {
        grid.lists.as_ref().is_some_and(|lists| lists.next_phase() == phase)
            && only.0.is_none_or(|only| only == phase)
    }
}

/// Bevy makes up for a slow frame with more ticks, which would snowball. So a frame's ticks share a budget.
#[derive(Resource)]
pub(super) struct Budget {
    pub(super) each_frame: Duration,
    spent: Duration,
    /// How many frames in a row have ended with their budget spent and generations still owed.
    pub(super) frames_behind: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { each_frame: Duration::from_millis(4), spent: Duration::ZERO, frames_behind: 0 }
    }
}

impl Budget {
    /// A generation with more candidates than this would overrun a frame by itself.
    pub(super) const LARGEST_GENERATION: usize = 120_000;
}

fn renew_budget(mut budget: ResMut<Budget>) {
    if budget.spent >= budget.each_frame {
        budget.frames_behind += 1;
    } else if !budget.spent.is_zero() {
        budget.frames_behind = 0;
    }
    budget.spent = Duration::ZERO;
}

fn tick(world: &mut World) {
    let timestep = world.resource::<Time<Fixed>>().timestep();
    world.resource_mut::<Playback>().accrue(timestep);
    let owed = world.resource::<Playback>().owed();
    let budget = world.resource::<Budget>();
    let (began, allowance) = (Instant::now(), budget.each_frame.saturating_sub(budget.spent));
    if owed == 0 || allowance.is_zero() || world.resource::<Grid>().lists.is_none() {
        return;
    }
    let mut done = 0;
    while done < owed && began.elapsed() < allowance {
        let mut grid = world.resource_mut::<Grid>();
        let Some(lists) =
            grid.lists.as_mut().filter(|lists| lists.cost_of_next_generation() <= Budget::LARGEST_GENERATION)
        else {
            break;
        };
        if owed - done > 1 && lists.skip_if_still(owed - done) {
            done = owed;
        } else if run_phases(world, None) {
            done += 1;
        } else {
            break;
        }
    }
    world.resource_mut::<Grid>().publish();
    world.resource_mut::<Playback>().pay(done);
    world.resource_mut::<Budget>().spent += began.elapsed();
}

/// Runs the rest of a generation, or `only` one phase of it, and tells whether that was possible.
pub(super) fn run_phases(world: &mut World, only: Option<Phase>) -> bool {
    let Some(lists) = &world.resource::<Grid>().lists else { return false };
    if let (Phase::Live, Err(stop)) = (lists.next_phase(), lists.check_limits(default_max_memory())) {
        world.resource_mut::<Playback>().stop();
        world.resource_mut::<Notices>().stopped(stop);
        return false;
    }
    world.resource_mut::<OnlyPhase>().0 = only;
    world.run_schedule(Generation);
    true
}

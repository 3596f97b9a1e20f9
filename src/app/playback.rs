//! What time is meant to be doing: standing still, running at a speed, or heading for a generation.

use std::time::Duration;

use bevy::prelude::*;

use super::action::Action;
use super::grid::Grid;
use super::history::Editor;
use super::speed::Speed;
use super::{Stage, tick};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Playback>().add_observer(control_time);
    app.add_systems(Update, measure_speed.in_set(Stage::Record));
}

/// Time that the engines couldn't keep up with is forgiven after this long, in seconds.
const LONGEST_DEBT: f64 = 0.3;

#[derive(Resource, Default)]
pub(super) struct Playback {
    is_running: bool,
    pub(super) speed: Speed,
    /// The generation to get to, while not running. It is the worker's job.
    pub(super) goal: Option<u128>,
    /// Generations that the speed has called for and no engine has yet made.
    owed: u128,
    part_of_step: f64,
    /// Generations a second, as measured.
    pub(super) achieved: Option<f64>,
}

impl Playback {
    pub(super) fn is_running(&self) -> bool {
        self.is_running
    }

    pub(super) fn start(&mut self) {
        // The first step comes at once, however slow the speed.
        *self = Self {
            is_running: true,
            part_of_step: 1.0 - self.speed.steps_per_second() / 60.0,
            speed: self.speed,
            ..default()
        };
    }

    pub(super) fn stop(&mut self) {
        *self = Self { speed: self.speed, ..default() };
    }

    pub(super) fn head_for(&mut self, generation: u128) {
        self.stop();
        self.goal = Some(generation);
    }

    pub(super) fn accrue(&mut self, time: Duration) {
        if self.is_running {
            let rate = self.speed.steps_per_second();
            self.part_of_step += time.as_secs_f64() * rate;
            // Steps are forgiven whole, so the generations shown stay multiples of the step.
            let room =
                ((LONGEST_DEBT * rate).ceil() as u128).saturating_sub(self.owed.div_ceil(self.speed.step()));
            self.owed += (self.part_of_step as u128).min(room) * self.speed.step();
            self.part_of_step = self.part_of_step.fract();
        }
    }

    pub(super) fn owed(&self) -> u128 {
        self.owed
    }

    pub(super) fn pay(&mut self, generations: u128) {
        self.owed = self.owed.saturating_sub(generations);
    }

    fn set_speed(&mut self, speed: Speed) {
        (self.speed, self.owed) = (speed, 0);
    }
}

fn control_time(
    action: On<Action>,
    mut editor: Editor,
    settings: Res<super::settings::Settings>,
    mut commands: Commands,
) {
    let (speed, generation) =
        (editor.playback.speed, editor.playback.goal.unwrap_or(editor.grid.generation()));
    match *action {
        Action::StartOrStop if editor.playback.is_running || editor.playback.goal.is_some() => {
            editor.playback.stop()
        }
        Action::StartOrStop => {
            editor.begin_run();
            editor.playback.start();
        }
        Action::Step | Action::Jump => {
            editor.begin_run();
            let generations = if *action == Action::Step { 1 } else { settings.jump };
            let is_quick = |grid: &Grid| {
                grid.lists
                    .as_ref()
                    .is_some_and(|lists| lists.cost_of_next_generation() <= tick::Budget::LARGEST_GENERATION)
            };
            if generations == 1 && editor.playback.goal.is_none() && is_quick(&editor.grid) {
                editor.playback.stop();
                commands.queue(|world: &mut World| {
                    tick::run_phases(world, None);
                    world.resource_mut::<Grid>().publish();
                });
            } else {
                editor.playback.head_for(generation.saturating_add(generations));
            }
        }
        // From the middle of a generation, back is to its start.
        Action::StepBack => {
            let earlier = generation.saturating_sub(u128::from(!editor.grid.is_mid_generation()));
            editor.go_to(earlier);
        }
        Action::GoTo(generation) => {
            if generation > editor.timeline.end() {
                editor.record_run();
            }
            editor.go_to(generation);
        }
        Action::Reset => editor.go_to(0),
        Action::Faster => editor.playback.set_speed(Speed::at_notch(speed.notch() + 1)),
        Action::Slower => editor.playback.set_speed(Speed::at_notch(speed.notch().saturating_sub(1))),
        Action::SetSpeed(speed) => editor.playback.set_speed(speed),
        _ => {}
    }
}

fn measure_speed(
    time: Res<Time<Real>>,
    grid: Res<Grid>,
    mut playback: ResMut<Playback>,
    mut since: Local<Option<(Duration, u128)>>,
) {
    let now = (time.elapsed(), grid.generation());
    if !playback.is_running {
        *since = None;
        return;
    }
    let (began, first) = *since.get_or_insert(now);
    let seconds = (now.0 - began).as_secs_f64();
    // A measurement runs from one new generation to another, so that slow speeds come out right.
    if now.1 != first && seconds >= 1.0 && grid.is_changed() {
        (playback.achieved, *since) = (Some(now.1.saturating_sub(first) as f64 / seconds), Some(now));
    }
}

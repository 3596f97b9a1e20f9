//! The past: checkpoints from which any earlier generation can be worked out again, and the population.
//!
//! Life can't be run backward, so rewinding is running forward from the checkpoint before. Most
//! checkpoints only save time, and are thinned out to stay within a memory bound. One made by an edit
//! can't be worked out again, and goes only when nothing else is left to drop.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;

use super::Stage;
use super::grid::Grid;
use super::tasks::discard;
use crate::engine::Moment;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Timeline::new(&Moment::default(), 0));
    app.add_systems(Update, record_time.in_set(Stage::Record).run_if(resource_changed::<Grid>));
}

const MOST_BYTES: usize = 256 << 20;
const MOST_SPARE_CHECKPOINTS: usize = 200;
const MOST_EDITS: usize = 2000;
const CHECKPOINT_INTERVAL: Duration = Duration::from_millis(250);
/// Beyond this many, every other population sample is dropped.
const MOST_SAMPLES: usize = 20_000;

#[derive(Resource, Clone)]
pub(super) struct Timeline {
    /// In order of generation. There is always one.
    checkpoints: Vec<Checkpoint>,
    /// Generation and population, in order.
    samples: Arc<Vec<(u128, u128)>>,
    sample_gap: u128,
    end: u128,
}

#[derive(Clone)]
struct Checkpoint {
    moment: Moment,
    bytes: usize,
    is_edit: bool,
}

fn record_time(
    grid: Res<Grid>,
    time: Res<Time<Real>>,
    mut timeline: ResMut<Timeline>,
    mut last_kept: Local<Duration>,
) {
    timeline.note_population(grid.generation(), grid.pattern().population());
    if time.elapsed() >= *last_kept + CHECKPOINT_INTERVAL {
        timeline.keep(grid.moment(), grid.bytes());
        *last_kept = time.elapsed();
    }
}

impl Timeline {
    pub(super) fn new(start: &Moment, bytes: usize) -> Self {
        let checkpoints = vec![Checkpoint { moment: start.clone(), bytes, is_edit: true }];
        let samples = Arc::new(vec![(start.generation, start.pattern.population())]);
        Self { checkpoints, samples, sample_gap: 1, end: start.generation }
    }

    pub(super) fn start(&self) -> &Moment {
        &self.checkpoints[0].moment
    }

    /// The furthest generation that has been seen.
    pub(super) fn end(&self) -> u128 {
        self.end
    }

    pub(super) fn samples(&self) -> &[(u128, u128)] {
        &self.samples
    }

    /// The generations at which the cells or the rule were changed.
    pub(super) fn edits(&self) -> impl DoubleEndedIterator<Item = u128> {
        self.checkpoints[1..]
            .iter()
            .filter(|checkpoint| checkpoint.is_edit)
            .map(|checkpoint| checkpoint.moment.generation)
    }

    /// The best place from which to run to `generation`, counting the present as a checkpoint.
    pub(super) fn nearest_before<'a>(&'a self, generation: u128, present: &'a Moment) -> &'a Moment {
        let kept = &self.checkpoints[self.count_up_to(generation).saturating_sub(1)].moment;
        if (kept.generation..=generation).contains(&present.generation) { present } else { kept }
    }

    /// The moment at `generation`, if it is to hand. Nothing is earlier than the start.
    pub(super) fn at<'a>(&'a self, generation: u128, present: &'a Moment) -> Option<&'a Moment> {
        Some(self.nearest_before(generation, present)).filter(|moment| moment.generation >= generation)
    }

    fn count_up_to(&self, generation: u128) -> usize {
        self.checkpoints.partition_point(|checkpoint| checkpoint.moment.generation <= generation)
    }

    pub(super) fn note_population(&mut self, generation: u128, population: u128) {
        self.end = self.end.max(generation);
        if self.samples.last().is_some_and(|last| generation < last.0.saturating_add(self.sample_gap)) {
            return;
        }
        let samples = Arc::make_mut(&mut self.samples);
        samples.push((generation, population));
        if samples.len() > MOST_SAMPLES {
            *samples = samples.iter().copied().step_by(2).collect();
            self.sample_gap = (generation - samples[0].0) / samples.len() as u128;
        }
    }

    pub(super) fn keep(&mut self, moment: &Moment, bytes: usize) {
        self.end = self.end.max(moment.generation);
        let at = self.count_up_to(moment.generation);
        if at > 0 && self.checkpoints[at - 1].moment.generation != moment.generation {
            self.checkpoints.insert(at, Checkpoint { moment: moment.clone(), bytes, is_edit: false });
            self.thin_out(moment.generation);
        }
    }

    /// An edit has made `moment`, so whatever was to follow no longer will.
    pub(super) fn branch(&mut self, moment: &Moment, bytes: usize) {
        self.checkpoints.retain(|checkpoint| checkpoint.moment.generation < moment.generation);
        self.checkpoints.push(Checkpoint { moment: moment.clone(), bytes, is_edit: true });
        let kept = self.samples.partition_point(|sample| sample.0 < moment.generation);
        let samples = Arc::make_mut(&mut self.samples);
        samples.truncate(kept);
        samples.push((moment.generation, moment.pattern.population()));
        (self.end, self.sample_gap) = (moment.generation, 1);
        self.thin_out(moment.generation);
    }

    fn thin_out(&mut self, present: u128) {
        loop {
            let spare = (1..self.checkpoints.len()).filter(|&at| !self.checkpoints[at].is_edit);
            let (spare_count, is_too_large) = (spare.clone().count(), self.bytes() > MOST_BYTES);
            // The gap that a checkpoint would leave matters less the further it is from the present.
            let worth = |at: usize| {
                let generation_at =
                    |at: usize| self.checkpoints.get(at).map_or(self.end, |kept| kept.moment.generation);
                (generation_at(at + 1) - generation_at(at - 1)) as f64
                    / (generation_at(at).abs_diff(present) as f64 + 0.01)
            };
            let dropped = match spare.min_by(|&a, &b| worth(a).total_cmp(&worth(b))) {
                Some(at) if is_too_large || spare_count > MOST_SPARE_CHECKPOINTS => {
                    self.checkpoints.remove(at)
                }
                _ if self.checkpoints.len() > 2
                    && (is_too_large || self.checkpoints.len() - spare_count > MOST_EDITS) =>
                {
                    self.checkpoints[1].is_edit = true;
                    self.checkpoints.remove(0)
                }
                _ => return,
            };
            discard(dropped);
        }
    }

    /// A copy without the checkpoints that can be worked out again.
    pub(super) fn essentials(&self) -> Self {
        let checkpoints = self.checkpoints.iter().filter(|checkpoint| checkpoint.is_edit).cloned().collect();
        Self { checkpoints, samples: Arc::clone(&self.samples), ..*self }
    }

    /// An upper bound, since checkpoints share whatever hasn't changed.
    pub(super) fn bytes(&self) -> usize {
        self.checkpoints.iter().map(|checkpoint| checkpoint.bytes + size_of::<Checkpoint>()).sum::<usize>()
            + size_of_val(self.samples())
    }

    /// What a copy adds to the original, at most.
    pub(super) fn overhead(&self) -> usize {
        size_of_val(&self.checkpoints[..]) + size_of_val(self.samples()) + self.checkpoints[0].bytes
    }
}

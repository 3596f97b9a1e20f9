//! Lining a circuit up with a signal on the grid.
//!
//! The grid is run ahead, and every sighting of the circuit's input is noted, in any orientation. So a circuit can be
//! put on a lane that a glider will take only after other reflectors have turned it.

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Signal};
use super::copies::{Placing, Templates};
use super::ray::Ray;
use crate::analysis::runner::{Runner, without_marks};
use crate::analysis::spacing::dot;
use crate::engine::Stop;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point};
use crate::support::progress::Progress;

/// How far the grid is run ahead, unless it has first taken this many cells over all generations.
const LOOK_AHEAD: u64 = 4_096;
const MOST_WORK: usize = 2_000_000;
/// A circuit slides by up to this many periods of its input, if that puts an output on another ship's lane.
const LONGEST_SLIDE: i64 = 4;

pub(crate) struct Snapper {
    circuit: Circuit,
    passages: Vec<Passage>,
}

/// A stretch over which a signal travels freely. A Herschel's has no length.
struct Passage {
    /// Puts the circuit's input on the first sighting.
    placing: Placing,
    /// Counted from the present.
    generation: u64,
    ray: Ray,
}

/// A circuit's body, where a signal will go through it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Snap {
    /// In the phase that it must have now.
    pub(crate) body: Pattern,
    /// The input and the outputs, each where it is first whole.
    pub(crate) signals: Pattern,
    /// Where ships come out.
    pub(crate) outputs: Vec<Ray>,
    /// Whether one of those is on the lane of a ship that is on the grid now, and behind it.
    pub(crate) joins_lane: bool,
}

impl Snapper {
    /// `None` unless `part` is a circuit under the grid's rule.
    pub(crate) fn new(part: &Pattern, grid: &Moment, progress: &Progress) -> Result<Option<Self>, Stop> {
        let Some(circuit) = Circuit::of(&Moment { pattern: part.clone(), ..*grid }, progress)? else {
            return Ok(None);
        };
        let passages = passages_of(&circuit, &without_marks(grid), progress)?;
        Ok(Some(Self { circuit, passages }))
    }

    /// The name of the signal that it takes.
    pub(crate) fn input(&self) -> &str {
        &self.circuit.input.name
    }

    /// Where its signals are, or will pass.
    pub(crate) fn lanes(&self) -> impl Iterator<Item = Ray> {
        self.passages.iter().filter(|passage| !self.mirrors_another(passage)).map(|passage| passage.ray)
    }

    /// A glider is its own mirror image two generations later, so it makes two passages on one lane.
    fn mirrors_another(&self, passage: &Passage) -> bool {
        let input = &self.circuit.input;
        let Some(motion) = input.motion.filter(|_| passage.placing.symmetry.is_reflection()) else {
            return false;
        };
        let first =
            self.passages.partition_point(|other| other.generation + motion.period <= passage.generation);
        let mut at_that_time = self.passages[first..]
            .iter()
            .take_while(|other| other.generation < passage.generation + motion.period);
        at_that_time.any(|other| {
            !other.placing.symmetry.is_reflection()
                && other.ray.way == passage.ray.way
                && lane_of(input, other.placing) == lane_of(input, passage.placing)
        })
    }

    /// The place nearest to `pointer`, if one is within `reach` cells. It is mirrored only if it must be, so that the
    /// user's own mirroring decides which way a reflector turns.
    pub(crate) fn near(&self, pointer: Point, reach: f64) -> Option<Snap> {
        let places = self.passages.iter().map(|passage| (passage, self.nearest_on(passage, pointer)));
        let order = |(passage, (_, distance)): &(&Passage, (i64, f64))| {
            (passage.placing.symmetry.is_reflection(), distance.to_bits())
        };
        let (passage, (periods, _)) =
            places.filter(|(_, (_, distance))| *distance <= reach).min_by_key(order)?;
        let slides = (-LONGEST_SLIDE..=LONGEST_SLIDE)
            .map(|slide| periods + slide)
            .filter(|&slid| slid == passage.clamp(slid));
        let joining = slides.filter(|&slid| self.joins_lane(passage.placing_after(slid)));
        let periods = joining.min_by_key(|slid| slid.abs_diff(periods)).unwrap_or(periods);
        Some(self.snap(passage, periods))
    }

    /// After how many periods of the passage the circuit is nearest to `pointer`, and how near.
    fn nearest_on(&self, passage: &Passage, pointer: Point) -> (i64, f64) {
        let middle = self.circuit.body[0].bounds().map(|area| area.centre()).unwrap_or_default();
        let distance = |cell: Point| ((pointer - cell).x as f64).hypot((pointer - cell).y as f64);
        let (start, way) = (passage.placing.point(middle), passage.ray.way);
        if way == Point::default() {
            return (0, distance(start).min(distance(passage.ray.from)));
        }
        let periods = passage.clamp((dot(pointer - start, way) as f64 / dot(way, way) as f64).round() as i64);
        // A circuit's middle may be well off its lane, and either may be aimed at.
        let on_lane = passage.ray.from
            + times(way, passage.clamp((dot(pointer - passage.ray.from, way) / dot(way, way)) as i64));
        (periods, distance(passage.placing_after(periods).point(middle)).min(distance(on_lane)))
    }

    fn joins_lane(&self, placing: Placing) -> bool {
        let input = &self.circuit.input;
        let is_there_now =
            |passage: &&Passage| input.motion.is_some_and(|motion| passage.generation < motion.period);
        self.circuit.outputs.iter().filter(|output| output.name == input.name).any(|output| {
            let ray = ray_of(output, placing);
            self.passages.iter().filter(is_there_now).any(|passage| {
                passage.ray.way == ray.way
                    && dot(passage.ray.from - ray.from, ray.way) > 0
                    && lane_of(input, passage.placing) == lane_of(output, placing)
            })
        })
    }

    fn snap(&self, passage: &Passage, periods: i64) -> Snap {
        let (Circuit { body, input, outputs, .. }, placing) = (&self.circuit, passage.placing_after(periods));
        let period = input.motion.map_or(0, |motion| motion.period);
        let wait = i128::from(passage.generation) + i128::from(periods) * i128::from(period);
        let phase = &body[(-wait).rem_euclid(body.len() as i128) as usize];
        let signals = outputs.iter().chain([input]).flat_map(|signal| signal.phases[0].iter().copied());
        let ships = outputs.iter().filter(|output| output.motion.is_some());
        Snap {
            body: Pattern::from_states(placing.cells(phase.states())),
            signals: Pattern::from_states(placing.cells(signals)),
            outputs: ships.map(|output| ray_of(output, placing)).collect(),
            joins_lane: self.joins_lane(placing),
        }
    }
}

impl Passage {
    fn clamp(&self, periods: i64) -> i64 {
        periods.clamp(0, self.ray.periods.map_or(1 << 60, |most| most as i64))
    }

    fn placing_after(&self, periods: i64) -> Placing {
        Placing { to: self.placing.to + times(self.ray.way, periods), ..self.placing }
    }
}

fn passages_of(circuit: &Circuit, grid: &Moment, progress: &Progress) -> Result<Vec<Passage>, Stop> {
    let (input, mut runner) = (&circuit.input, Runner::new(grid));
    let (templates, mut passages) = (Templates::new(&input.phases[..1], &grid.rule), Vec::<Passage>::new());
    // Which passage a sighting would continue, by its generation, its first cell and its way.
    let mut expected: FxHashMap<(u64, Point, Point), usize> = FxHashMap::default();
    let (mut generation, mut work) = (0, 0);
    while generation < LOOK_AHEAD && work < MOST_WORK {
        if progress.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        let cells = runner.cells();
        for (_, placing) in templates.find(&cells, &cells.iter().copied().collect()) {
            let ray = Ray { periods: Some(0), ..ray_of(input, placing) };
            let at = expected.remove(&(generation, placing.to, ray.way)).unwrap_or(passages.len());
            match passages.get_mut(at) {
                Some(passage) => passage.ray.periods = passage.ray.periods.map(|periods| periods + 1),
                None => passages.push(Passage { placing, generation, ray }),
            }
            if let Some(motion) = input.motion {
                expected.insert((generation + motion.period, placing.to + ray.way, ray.way), at);
            }
        }
        (generation, work) = (generation + 1, work + cells.len());
        runner.step()?;
    }
    for (&(due, ..), &at) in &expected {
        if due >= generation {
            passages[at].ray.periods = None;
        }
    }
    // A reaction often looks like a ship for a moment.
    passages
        .retain(|passage| input.motion.is_none() || passage.ray.periods.is_none_or(|periods| periods > 1));
    Ok(passages)
}

fn ray_of(signal: &Signal, placing: Placing) -> Ray {
    let way = signal.motion.map_or(Point::default(), |motion| placing.symmetry.move_point(motion.shift));
    Ray::of(placing.cells(signal.phases[0].iter().copied()), way)
}

/// The two edges of all that a ship ever covers.
fn lane_of(signal: &Signal, placing: Placing) -> [Option<i128>; 2] {
    let way = ray_of(signal, placing).way;
    let cells = signal.phases.iter().flatten();
    let across = cells.map(|cell| dot(placing.point(cell.0), Point::new(-way.y, way.x)));
    [across.clone().min(), across.max()]
}

fn times(way: Point, count: i64) -> Point {
    Point::new(way.x.saturating_mul(count), way.y.saturating_mul(count))
}

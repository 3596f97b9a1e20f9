//! The lanes and timing of two ships of one speed, such as two gliders.
//!
//! Neither depends on the phases in which the ships are seen. A lane is the middle of all that a ship ever covers,
//! and how far it has come is an average over a whole period. For gliders, lanes are half a diagonal apart.

use super::motion::{Freedom, Motion, gcd};
use super::orbit::Orbit;
use super::runner::without_marks;
use crate::model::Moment;
use crate::model::pattern::Point;

pub(super) const LONGEST_PERIOD: u64 = 64;

/// Where the second ship is, relative to the first. Lanes are counted to the first one's right, and times are in
/// generations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spacing {
    Together {
        lanes: f64,
        ahead: f64,
    },
    Opposed {
        lanes: f64,
        until_level: f64,
    },
    /// When each is where their paths cross.
    Crossing([f64; 2]),
}

struct Ship {
    orbit: Orbit,
    /// The cell from which both ships are measured.
    origin: Point,
}

impl Ship {
    /// For each phase, its least and its greatest dot product with `way`.
    fn spans(&self, way: Point) -> impl Iterator<Item = [i128; 2]> {
        self.orbit.phases.iter().map(move |phase| {
            let products = phase.iter().map(|&(cell, _)| dot(cell - self.origin, way));
            [products.clone().min().unwrap_or(0), products.max().unwrap_or(0)]
        })
    }

    /// Where its path lies, along a `way` that crosses it.
    fn path(&self, way: Point) -> f64 {
        let [least, most] =
            self.spans(way).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        (least + most) as f64 / 2.0
    }

    /// The generations since it passed `mark`, which is a dot product with its shift.
    fn time_since(&self, mark: f64) -> f64 {
        let Motion { period, shift } = self.orbit.motion;
        let come = self.spans(shift).flatten().sum::<i128>() as f64 / 2.0 - mark * period as f64;
        // The period that was averaged starts now.
        come / dot(shift, shift) as f64 - (period - 1) as f64 / 2.0
    }
}

pub(super) fn dot(a: Point, b: Point) -> i128 {
    i128::from(a.x) * i128::from(b.x) + i128::from(a.y) * i128::from(b.y)
}

impl Spacing {
    /// `None` unless each is a ship alone, and they go equally fast, and parallel or at right angles.
    pub(crate) fn between(ships: [&Moment; 2]) -> Option<Self> {
        let origin = ships[0].pattern.bounds()?.corner();
        let [first, second] = ships.map(|moment| {
            let orbit = Orbit::find(&without_marks(moment), LONGEST_PERIOD, Freedom::PLANE)?;
            orbit.motion.is_moving().then_some(Ship { orbit, origin })
        });
        let (first, second) = (first?, second?);
        let [(period, ours), (other_period, theirs)] =
            [&first, &second].map(|ship| (ship.orbit.motion.period, ship.orbit.motion.shift));
        if period != other_period || dot(ours, ours) != dot(theirs, theirs) {
            return None;
        }
        let common = gcd(ours.x.unsigned_abs(), ours.y.unsigned_abs()) as i64;
        let right = Point::new(-ours.y / common, ours.x / common);
        let (lanes, [a, b]) =
            (second.path(right) - first.path(right), [&first, &second].map(|it| it.time_since(0.0)));
        match dot(ours, theirs) {
            _ if ours == theirs => Some(Self::Together { lanes, ahead: b - a }),
            _ if ours + theirs == Point::default() => {
                Some(Self::Opposed { lanes, until_level: -(a + b) / 2.0 })
            }
            0 => Some(Self::Crossing([
                -first.time_since(second.path(ours)),
                -second.time_since(first.path(theirs)),
            ])),
            _ => None,
        }
    }

    pub(crate) fn describe(self) -> String {
        let some = |count: f64, noun: &str| {
            let count = (count.abs() * 100.0).round() / 100.0;
            format!("{count} {noun}{}", if count == 1.0 { "" } else { "s" })
        };
        let lane = |lanes: f64| match lanes {
            0.0 => "in the same lane".into(),
            _ => format!(
                "{} to the first's {}",
                some(lanes, "lane"),
                if lanes > 0.0 { "right" } else { "left" }
            ),
        };
        let time = |lead: f64, [before, after]: [&str; 2], level: &str| match lead {
            0.0 => level.into(),
            _ => format!("{} {}", some(lead, "generation"), if lead > 0.0 { before } else { after }),
        };
        match self {
            Self::Together { lanes, ahead } => {
                format!(
                    "The second ship is {}, and {}.",
                    lane(lanes),
                    time(ahead, ["ahead", "behind"], "level with it")
                )
            }
            Self::Opposed { lanes, until_level } => {
                let when = time(until_level, ["from now", "ago"], "now");
                format!("The ships are opposed. The second is {}, and they are level {when}.", lane(lanes))
            }
            Self::Crossing([first, second]) => format!(
                "The ships' paths cross. The first is there {}, and the second {}.",
                time(first, ["from now", "ago"], "now"),
                time(second - first, ["after it", "before it"], "at the same time")
            ),
        }
    }
}

//! The lanes and timings of many ships at once.

use super::inventory::Inventory;
use super::ray::Ray;
use crate::analysis::limited_run::{AnalysisError, check_size};
use crate::analysis::motion::Motion;
use crate::analysis::objects::Object;
use crate::analysis::runner::without_marks;
use crate::analysis::spacing::{LONGEST_PERIOD, Spacing};
use crate::engine::Stop;
use crate::model::Moment;
use crate::model::pattern::Pattern;
use crate::support::progress::Progress;

/// The ships among some cells. Those that go the same way stand together, the leader first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Salvo(pub(crate) Vec<SalvoShip>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SalvoShip {
    pub(crate) name: String,
    pub(crate) motion: Motion,
    pub(crate) ray: Ray,
    /// How many lanes it is to its leader's right.
    pub(crate) lane: f64,
    /// How many generations it is behind its leader.
    pub(crate) delay: f64,
}

impl Salvo {
    pub(crate) fn of(moment: &Moment, progress: &Progress) -> Result<Self, AnalysisError> {
        let moment = without_marks(moment);
        check_size(&moment.pattern)?;
        let mut objects = Inventory::of(&moment, LONGEST_PERIOD, progress)?.objects;
        objects.retain(|object| object.track.motion.is_moving());
        objects.sort_by_key(|object| (object.track.motion.shift, object.track.motion.period));
        let mut ships = Vec::new();
        for together in objects.chunk_by(|a, b| a.track.motion == b.track.motion) {
            ships.extend(in_order(together, &moment, progress)?);
        }
        Ok(Self(ships))
    }

    /// A table, for pasting into a message or a spreadsheet.
    pub(crate) fn as_text(&self) -> String {
        let row = |(ship, number): (&SalvoShip, usize)| {
            format!("{number}\t{}\t{}\t{}\t{}\n", ship.name, ship.motion.heading(), ship.lane, ship.delay)
        };
        "number\tship\theading\tlane\tdelay\n".to_owned()
            + &self.0.iter().zip(1..).map(row).collect::<String>()
    }
}

/// Ships that have one motion, measured from their leader.
fn in_order(together: &[Object], grid: &Moment, progress: &Progress) -> Result<Vec<SalvoShip>, Stop> {
    let alone = |object: &Object| Moment { pattern: Pattern::from_states(object.cells_at(0)), ..*grid };
    let (first, mut ships) = (alone(&together[0]), Vec::new());
    for object in together {
        if progress.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        if let Some(Spacing::Together { lanes, ahead }) = Spacing::between([&first, &alone(object)]) {
            let (motion, name) = (object.track.motion, object.name());
            let ray = Ray::of(object.cells_at(0), motion.shift);
            ships.push(SalvoShip { name, motion, ray, lane: lanes, delay: -ahead });
        }
    }
    ships.sort_by(|a, b| a.delay.total_cmp(&b.delay).then(a.lane.total_cmp(&b.lane)));
    let (lane, delay) = ships.first().map_or((0.0, 0.0), |leader| (leader.lane, leader.delay));
    // Adding zero turns −0 into 0.
    let rounded = |number: f64| (number * 100.0).round() / 100.0 + 0.0;
    for ship in &mut ships {
        (ship.lane, ship.delay) = (rounded(ship.lane - lane), rounded(ship.delay - delay));
    }
    Ok(ships)
}

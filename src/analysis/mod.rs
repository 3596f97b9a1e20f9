//! What a pattern is, and what it settles into.
//!
//! - [`identify`](fn@identify) says what a pattern is as a whole: a still life, an oscillator, a spaceship, a gun and so on.
//! - [`census`](fn@census) runs a pattern until it settles, and counts the objects that are left, which are called its *ash*.
//! - [`building`] rewinds objects, finds their copies, and reads circuits.
//! - [`find`](mod@find) searches for parents, still lifes, oscillators, ships and collisions.
//! - [`search`] takes the census of many soups, by way of [`quick`], and adds them up.
//!
//! An object's *orbit* is its cells in each phase of one period. Its *envelope* is the rectangle that holds them all. A
//! *species* is a kind of object, whatever its place, phase and orientation, and is named by its *apgcode*.

mod ash;
#[cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]
pub(crate) mod building;
mod census;
#[cfg(any(feature = "window", not(target_family = "wasm")))]
#[cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]
pub(crate) mod find;
mod growth;
mod identify;
mod limited_run;
mod meeting;
mod motion;
mod names;
mod objects;
mod orbit;
mod orientation;
mod profile;
mod quick;
mod report;
mod runner;
pub(crate) mod search;
mod separate;
mod sources;
#[cfg_attr(not(feature = "window"), allow(dead_code))]
mod spacing;
mod tally;

pub(crate) use census::census;
pub(crate) use identify::{Identity, identify, identify_within};
pub use limited_run::AnalysisError;
pub(crate) use limited_run::Limits;
pub(crate) use motion::Motion;
pub(crate) use profile::Profile;
pub(crate) use quick::{Declined, QuickCensus};
pub use report::{CensusReport, IdentityReport, ObjectCount};
#[cfg_attr(not(feature = "window"), allow(unused_imports))]
pub(crate) use spacing::Spacing;
#[cfg_attr(not(feature = "window"), allow(unused_imports))]
pub(crate) use tally::{Census, Fate, Species};

use crate::formats::Behaviour;
use crate::model::pattern::Point;
use crate::support::text::grouped;

impl Behaviour {
    /// A few words, such as "period 30 gun".
    pub(crate) fn summary(self) -> String {
        let motion = |period: u32, dx: i32, dy: i32| Motion {
            period: period.into(),
            shift: Point::new(dx.into(), dy.into()),
        };
        match self {
            Self::StillLife => "still life".into(),
            Self::Oscillator { period } => format!("period {period} oscillator"),
            Self::Spaceship { period, dx, dy } => {
                format!("{} spaceship, period {period}", motion(period, dx, dy).speed())
            }
            Self::Gun { period } => format!("period {period} gun"),
            Self::Puffer { period, dx, dy } => {
                format!("{} puffer, period {period}", motion(period, dx, dy).speed())
            }
            Self::Methuselah { lifespan } => format!("settles at generation {}", grouped(lifespan)),
            Self::Dies { lifespan } => format!("vanishes at generation {}", grouped(lifespan)),
            Self::Replicator { period } => format!("copies itself every {period} generations"),
            Self::Constructor { period } => format!("builds a copy in {period} generations"),
            Self::Reflector { degrees, repeat_time } => {
                format!("turns {degrees}°, repeat time {repeat_time}")
            }
            Self::Splitter { gliders, repeat_time } => {
                format!("gives {gliders} gliders, repeat time {repeat_time}")
            }
            Self::Eater { repeat_time } => format!("eats a glider, repeat time {repeat_time}"),
            Self::Conduit { generations, repeat_time } => {
                format!("Herschel in {generations}, repeat time {repeat_time}")
            }
            Self::Highway { from, .. } => format!("builds a road from generation {}", grouped(from)),
        }
    }
}

#[cfg(test)]
mod tests;

//! How a search ends.

use super::collisions::Collisions;
use super::problem::{Goal, Problem};
use super::symmetry::RoomSymmetry;
use super::watch::GaveUp;
use crate::formats::Document;
use crate::model::Moment;
use crate::support::text::counted;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    Found(Find),
    /// The answer for collisions when nothing in particular is to be made. There is at least one.
    Tallied(Collisions),
    /// It is proved that there is none, or none besides those that have been given.
    None,
    GaveUp(GaveUp),
}

impl Outcome {
    /// What the command's JSON and a script call it. A tally is `found` even if it is unfinished.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Found(_) | Self::Tallied(_) => "found",
            Self::None => "none",
            Self::GaveUp(_) => "gave-up",
        }
    }

    /// Why it gave up, or why its tally is unfinished.
    pub(crate) fn reason(&self) -> Option<GaveUp> {
        match self {
            Self::Tallied(collisions) => collisions.unfinished,
            Self::GaveUp(reason) => Some(*reason),
            Self::Found(_) | Self::None => None,
        }
    }

    /// Whether the search was stopped or ran out of time, and would have more to say if it went on.
    pub(crate) fn is_cut_short(&self) -> bool {
        match self {
            Self::Found(find) => find.is_fewest == Some(false),
            _ => matches!(self.reason(), Some(GaveUp::Stopped | GaveUp::OutOfTime)),
        }
    }

    /// A sentence or two, after `finds` solutions have been given.
    pub(crate) fn describe(&self, problem: &Problem, finds: usize) -> String {
        match self {
            Self::Found(find) => find.describe(),
            Self::Tallied(collisions) => collisions.describe(),
            Self::None => problem.describe_none(finds),
            Self::GaveUp(reason) => reason.describe(finds),
        }
    }
}

/// A solution that an engine has checked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Find {
    /// At generation 0, or at 1 if it is an odd generation under a rule whose background flashes.
    pub(crate) moment: Moment,
    /// Such as "Period 3 oscillator".
    pub(crate) title: String,
    /// A sentence or two.
    pub(crate) description: String,
    /// Its live cells. An oscillator's or a ship's are counted in its smallest phase.
    pub(super) size: u32,
    /// If the fewest cells were asked for, whether it is proved that nothing has fewer.
    pub(crate) is_fewest: Option<bool>,
}

impl Find {
    pub(crate) fn document(&self) -> Document {
        let notes = Document {
            name: Some(self.title.clone()),
            comments: vec![self.describe()],
            ..Document::default()
        };
        notes.at(self.moment.clone())
    }

    pub(crate) fn describe(&self) -> String {
        let fewest = match self.is_fewest {
            None => "",
            Some(true) => " Nothing in that room has fewer cells.",
            Some(false) => " The search for one with fewer cells wasn't finished.",
        };
        self.description.clone() + fewest
    }
}

impl Problem {
    /// What [`Outcome::None`] proves, after `finds` solutions have been given.
    pub(super) fn describe_none(&self, finds: usize) -> String {
        let is_plain = finds == 0 && self.symmetry == RoomSymmetry::NONE && self.most_cells.is_none();
        let place = match &self.goal {
            Goal::Parent { generations: 1, margin: None, .. } if is_plain => {
                return "It has no parent at all: it is a Garden of Eden.".into();
            }
            Goal::Collision { makes: Some(_), .. } => {
                return format!("No {}such collision makes that.", if finds > 0 { "other " } else { "" });
            }
            Goal::Collision { .. } => return "Those never collide.".into(),
            Goal::Parent { generations, margin, .. } => {
                let room =
                    margin.map(|margin| format!("within a margin of {}", counted(margin.into(), "cell")));
                let room = room.unwrap_or_else(|| "of any size".into());
                format!("{room}, {} back", counted((*generations).into(), "generation"))
            }
            Goal::Periodic { room, fixed, .. } => {
                let cells = if fixed.bounds().is_none() { "" } else { " with the cells that were given" };
                format!("in {} × {}{cells}", room.width(), room.height())
            }
            Goal::ShipOfWidth { width, .. } => {
                format!("of that speed and any length within a width of {width}")
            }
        };
        let mut words =
            format!("There is no {}{} {place}", if finds > 0 { "other " } else { "" }, self.goal.name());
        if self.symmetry != RoomSymmetry::NONE {
            words += &format!(", with the symmetry {}", self.symmetry.name);
        }
        if let Some(most) = self.most_cells {
            words += &format!(", of up to {}", counted(most.into(), "cell"));
        }
        words + "."
    }
}

impl GaveUp {
    /// After `finds` solutions have been given.
    fn describe(self, finds: usize) -> String {
        let end = if self == Self::Stopped { "was stopped".into() } else { format!("gave up: {self}") };
        format!("The search {end}. There may still be {}.", if finds > 0 { "another" } else { "one" })
    }
}

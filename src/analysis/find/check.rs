//! Running what a search has found, on an engine that shares no code with it.

use super::collisions::time_to_make;
use super::outcome::Find;
use super::problem::{FixedCells, Goal, Problem};
use super::watch::GaveUp;
use crate::analysis::motion::{Freedom, Motion};
use crate::analysis::names;
use crate::analysis::orbit::Orbit;
use crate::analysis::runner::{Runner, bounds};
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect};
use crate::support::text::{counted, grouped};

/// What two solutions share if they count as the same.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Likeness {
    /// For something periodic that could be anywhere in its room, and so turns up in many places and phases.
    Apgcode(String),
    Cells(Vec<Point>),
}

/// What the cells are. `None` for a ship that is too long for its box.
pub(super) fn check(problem: &Problem, cells: Pattern) -> Result<Option<(Find, Likeness)>, GaveUp> {
    Ok(run(problem, cells)?.map(|(find, apgcode)| {
        let likeness =
            apgcode.map_or_else(|| Likeness::Cells(find.moment.pattern.cells().collect()), Likeness::Apgcode);
        (find, likeness)
    }))
}

fn run(problem: &Problem, cells: Pattern) -> Result<Option<(Find, Option<String>)>, GaveUp> {
    let start = Moment { pattern: cells, rule: problem.rule, generation: 0 };
    match problem.goal {
        Goal::Parent { ref child, generation, generations, margin } => {
            let generation =
                u128::from(problem.rule.alternates() && (generation ^ u128::from(generations)) % 2 == 1);
            Ok(Some((parent(Moment { generation, ..start }, child, generations, margin)?, None)))
        }
        Goal::Periodic { period, shift, room, ref fixed } => {
            periodic(&start, Motion { period: period.into(), shift }, room, fixed)
        }
        Goal::ShipOfWidth { period, dy, width } => {
            let motion = Motion { period: period.into(), shift: Point::new(0, dy) };
            let Some(area) = start.pattern.bounds() else { return Err(GaveUp::FailedCheck) };
            let start = Moment { pattern: start.pattern.shifted(Point::new(0, -area.top)), ..start };
            let room = Rect { left: 0, right: i64::from(width) - 1, ..Rect::UNIVERSE };
            periodic(&start, motion, room, &FixedCells::default())
        }
        Goal::Collision { ref makes, .. } => {
            let time = makes
                .as_ref()
                .and_then(|product| time_to_make(&start, product))
                .ok_or(GaveUp::FailedCheck)?;
            let description = format!("The collision is over at generation {}.", grouped(time));
            let size = start.pattern.population() as u32;
            Ok(Some((
                Find { moment: start, title: "Synthesis".into(), description, size, is_fewest: None },
                None,
            )))
        }
    }
}

fn parent(start: Moment, child: &Pattern, generations: u32, margin: Option<u32>) -> Result<Find, GaveUp> {
    let area = child.bounds().ok_or(GaveUp::FailedCheck)?;
    let room = margin.map_or(Rect::UNIVERSE, |margin| area.padded(margin.into()));
    let mut runner = Runner::new(&start);
    for _ in 0..generations {
        if !runner.moment().pattern.outside(room).is_empty() || runner.step().is_err() {
            return Err(GaveUp::FailedCheck);
        }
    }
    let end = runner.moment().pattern;
    if *child != if margin.is_some() { end } else { end.inside(area) } {
        return Err(GaveUp::FailedCheck);
    }
    let (size, time) = (start.pattern.population(), counted(generations.into(), "generation"));
    let others = if margin.is_some() { "" } else { ", perhaps with other cells round it" };
    Ok(Find {
        moment: start,
        title: if generations == 1 { "Parent".into() } else { format!("Parent, {time} back") },
        description: format!(
            "It has {}, and becomes the pattern after {time}{others}.",
            counted(size, "cell")
        ),
        size: size as u32,
        is_fewest: None,
    })
}

fn periodic(
    start: &Moment,
    motion: Motion,
    room: Rect,
    fixed: &FixedCells,
) -> Result<Option<(Find, Option<String>)>, GaveUp> {
    let has_fixed_cells =
        fixed.alive.without(&start.pattern).is_empty() && fixed.dead.shared_with(&start.pattern).is_empty();
    let orbit = Orbit::find(start, motion.period, Freedom::PLANE);
    let orbit = orbit.filter(|orbit| orbit.motion == motion && has_fixed_cells).ok_or(GaveUp::FailedCheck)?;
    let is_free = fixed.bounds().is_none();

    // It is given in the smallest phase from which a whole period fits.
    let period = motion.period as i64;
    let phases = (0..if is_free { period } else { 1 }).step_by(1 + usize::from(start.rule.alternates()));
    let placings = phases.filter_map(|phase| {
        let envelope = bounds((phase..phase + period).flat_map(|age| orbit.cells_at(age)))?;
        Some((phase, move_into(envelope, room)?))
    });
    let Some((phase, by)) = placings.min_by_key(|&(phase, _)| orbit.cells_at(phase).len()) else {
        return if motion.is_moving() && is_free { Ok(None) } else { Err(GaveUp::FailedCheck) };
    };
    if !is_free && by != Point::default() {
        return Err(GaveUp::FailedCheck);
    }
    let pattern = orbit.cells_at(phase).map(|(cell, _)| cell + by).collect();

    let size = orbit.phases.iter().map(Vec::len).min().unwrap_or(0);
    let title = match period {
        _ if motion.is_moving() => format!("Period {period} ship, {}", motion.speed()),
        1 => "Still life".into(),
        _ => format!("Period {period} oscillator"),
    };
    let mut description = format!("It has {}", counted(size as u128, "cell"));
    description += if period > 1 { " in its smallest phase." } else { "." };
    let apgcode = orbit.apgcode();
    if let Some(name) = apgcode.as_ref().and_then(|code| names::of(&orbit, code)) {
        description += &format!(" Its name is “{name}”.");
    }
    let find =
        Find { moment: Moment { pattern, ..*start }, title, description, size: size as u32, is_fewest: None };
    Ok(Some((find, apgcode.filter(|_| is_free))))
}

/// The shortest move that takes `area` into `room`, if it fits.
fn move_into(area: Rect, room: Rect) -> Option<Point> {
    let (least, most) = (room.corner() - area.corner(), room.far_corner() - area.far_corner());
    (least.x <= most.x && least.y <= most.y)
        .then(|| Point::new(0.clamp(least.x, most.x), 0.clamp(least.y, most.y)))
}

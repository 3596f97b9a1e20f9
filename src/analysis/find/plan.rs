//! Checking a problem against the limits, and choosing the method that suits it.

use super::boxed::BoxSearch;
use super::collisions::{CollisionSearch, Syntheses};
use super::lengths::LongerBoxes;
use super::periodic::Periodic;
use super::problem::{
    FixedCells, Goal, LONGEST_PERIOD, MOST_BOX_CELLS, MOST_GENERATIONS, MOST_SOLVED_CELLS, Problem,
    ProblemError,
};
use super::rows::RowSearch;
use super::sat::{Ending, Evolution, SatSearch};
use super::symmetry::RoomSymmetry;
use super::transitions::Transitions;
use super::turns::{Partly, Turns};
use super::watch::Method;
use crate::model::pattern::{Pattern, Point, Rect};

pub(super) enum Plan {
    Solve(Box<dyn Method>),
    Tally(Box<CollisionSearch>),
    /// It would have to move faster than a cell a generation.
    Impossible,
}

impl Plan {
    pub(super) fn of(problem: &Problem) -> Result<Self, ProblemError> {
        if !problem.rule.topology().is_plane() {
            return Err(ProblemError::BoundedGrid);
        }
        let transitions = Transitions::of(&problem.rule).ok_or(ProblemError::OtherRule)?;
        let symmetry = problem.symmetry;
        if symmetry.members().any(|member| transitions.in_axes(|cell| member.move_point(cell)) != transitions)
        {
            return Err(ProblemError::RuleLacksSymmetry(symmetry.name));
        }
        match problem.goal {
            Goal::Parent { ref child, generation, generations, margin } => {
                let starts_odd = (generation ^ u128::from(generations)) % 2 == 1;
                let (rooms, ending) = ancestry(child, generations, margin, symmetry)?;
                let whole = Evolution { transitions, starts_odd, rooms, ending, symmetry, fixed: Vec::new() };
                Ok(Self::of_ancestry(whole, margin.unwrap_or(0)))
            }
            Goal::Periodic { period, shift, room, ref fixed } => {
                Ok(Self::in_box(periodic(transitions, period, shift, room, symmetry, fixed)?))
            }
            Goal::ShipOfWidth { .. } if problem.wants_fewest => Err(ProblemError::FewestWithoutBox),
            Goal::ShipOfWidth { dy: 0, .. } => Err(ProblemError::Motionless),
            Goal::ShipOfWidth { period, dy, width } => {
                let (shift, row) = (Point::new(0, dy), Rect::sized(Point::default(), width.into(), 1));
                let wanted = periodic(transitions, period, shift, row, symmetry, &FixedCells::default())?;
                Ok(Self::of_any_length(wanted, problem.most_cells.is_some()))
            }
            Goal::Collision { .. }
                if symmetry != RoomSymmetry::NONE || problem.most_cells.is_some() || problem.wants_fewest =>
            {
                Err(ProblemError::CollisionOptions)
            }
            Goal::Collision { gliders, ref target, ref makes } => {
                let search = CollisionSearch::new(problem.rule, &transitions, gliders, target)?;
                Ok(match makes {
                    Some(product) => Self::Solve(Box::new(Syntheses::new(search, product)?)),
                    None => Self::Tally(Box::new(search)),
                })
            }
        }
    }

    /// An ancestor that is no more than a cell wider all round than its child, and so on back, is found about ten times
    /// as fast as one that may use the whole margin in every generation.
    fn of_ancestry(whole: Evolution, margin: u32) -> Self {
        let generations = whole.rooms.len() as u32;
        let unused = |back: u32| margin - back.min((back * margin).div_ceil(generations));
        let rooms = whole.rooms.iter().zip((1..=generations).rev());
        let rooms: Vec<_> = rooms.map(|(room, back)| room.padded(-i64::from(unused(back)))).collect();
        if rooms == whole.rooms {
            return Self::Solve(Box::new(SatSearch::new(whole)));
        }
        // The turns are long, since the solver loses some of its way at each change.
        let narrow = Partly(SatSearch::new(Evolution { rooms, ..whole.clone() }));
        Self::Solve(Box::new(Turns::new(vec![(Box::new(narrow), 24), (Box::new(SatSearch::new(whole)), 4)])))
    }

    fn in_box(wanted: Periodic) -> Self {
        if wanted.is_still() {
            let Periodic { transitions, room, symmetry, fixed, .. } = wanted;
            let (rooms, ending) = (vec![room], Ending::Still);
            let still = Evolution { transitions, starts_odd: false, rooms, ending, symmetry, fixed };
            Self::Solve(Box::new(SatSearch::new(still)))
        } else if wanted.is_faster_than_light() {
            Self::Impossible
        } else if RowSearch::suits(&wanted) {
            // The rows are mostly much the faster. But they pass over ships that only differ in part from one that they
            // have found, and that one may be too long for the box.
            let (rows, whole) = (RowSearch::new(&wanted, true), BoxSearch::new(&wanted));
            Self::Solve(Box::new(Turns::new(vec![(Box::new(rows), 4), (Box::new(whole), 1)])))
        } else {
            Self::Solve(Box::new(BoxSearch::new(&wanted)))
        }
    }

    fn of_any_length(wanted: Periodic, counts_cells: bool) -> Self {
        if wanted.is_faster_than_light() {
            return Self::Impossible;
        }
        if !RowSearch::suits(&wanted) {
            return Self::Solve(Box::new(LongerBoxes::new(wanted)));
        }
        let rows = Box::new(RowSearch::new(&wanted, false));
        if counts_cells {
            Self::Solve(Box::new(Turns::new(vec![(rows, 1), (Box::new(LongerBoxes::new(wanted)), 1)])))
        } else {
            Self::Solve(rows)
        }
    }
}

/// The room for each generation before the child, the earliest first, and what they must lead to.
fn ancestry(
    child: &Pattern,
    generations: u32,
    margin: Option<u32>,
    symmetry: RoomSymmetry,
) -> Result<(Vec<Rect>, Ending), ProblemError> {
    if !(1..=MOST_GENERATIONS).contains(&generations) {
        return Err(ProblemError::Generations);
    }
    let area = child.bounds().ok_or(ProblemError::NoChild)?;
    let rooms: Vec<_> =
        (1..=generations).rev().map(|back| area.padded(margin.unwrap_or(back).into())).collect();
    let cells = rooms.iter().map(Rect::area).fold(0, u128::saturating_add);
    check_room(rooms[0], cells, MOST_SOLVED_CELLS, symmetry)?;
    let mut cells: Vec<_> = child.cells().collect();
    cells.sort_unstable();
    Ok((rooms, if margin.is_some() { Ending::Exactly(cells) } else { Ending::Within(cells, area) }))
}

fn periodic(
    transitions: Transitions,
    period: u32,
    shift: Point,
    room: Rect,
    symmetry: RoomSymmetry,
    fixed: &FixedCells,
) -> Result<Periodic, ProblemError> {
    if !(1..=LONGEST_PERIOD).contains(&period) {
        return Err(ProblemError::Period);
    }
    if transitions.alternates() && period % 2 == 1 {
        return Err(ProblemError::OddPeriod);
    }
    if !symmetry.keeps(shift) {
        return Err(ProblemError::ShipLacksSymmetry(symmetry.name));
    }
    let wanted = Periodic { transitions, period: period as usize, shift, room, symmetry, fixed: Vec::new() };
    let limit = if wanted.is_still() { MOST_SOLVED_CELLS } else { MOST_BOX_CELLS };
    check_room(room, room.area().saturating_mul(period.into()), limit, symmetry)?;
    Ok(Periodic { fixed: fixed.listed(room)?, ..wanted })
}

fn check_room(room: Rect, cells: u128, limit: u128, symmetry: RoomSymmetry) -> Result<(), ProblemError> {
    if cells > limit {
        Err(ProblemError::TooLarge { cells, limit })
    } else if !Rect::UNIVERSE.encloses(room.padded(4 * i64::from(LONGEST_PERIOD))) {
        Err(ProblemError::TooFar)
    } else if symmetry.needs_square() && room.width() != room.height() {
        Err(ProblemError::NotSquare(symmetry.name))
    } else {
        Ok(())
    }
}

//! One turn of a periodic object: its phases, its motion, and what it is called.

use super::{gcd, sorted_cells};
use crate::engine::Moment;
use crate::engine::lists::Lists;
use crate::formats::{Behaviour, apgcode};
use crate::library;
use crate::pattern::{Point, Rect, Turn};
use crate::rule::{Edges, Rule, Topology};

/// The most cells, over all phases, that an orbit may have.
pub(super) const LARGEST_ORBIT: usize = 4_000_000;
/// An apgcode spells out blank space too, so it is given only to objects no wider or higher than this.
const LARGEST_CODED: u64 = 10_000;

/// A pattern recurs after `period` generations, moved by `shift`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Motion {
    pub(crate) period: u64,
    pub(crate) shift: Point,
}

impl Motion {
    pub(crate) fn is_moving(self) -> bool {
        self.shift != Point::default()
    }

    /// Such as "c/4 diagonal", where c is a cell a generation.
    pub(crate) fn speed(self) -> String {
        let (across, down) = (self.shift.x.unsigned_abs(), self.shift.y.unsigned_abs());
        let (most, least) = (across.max(down), across.min(down));
        let common = gcd(gcd(most, least), self.period).max(1);
        let (most, least, period) = (most / common, least / common, self.period / common);
        let over = if period == 1 { String::new() } else { format!("/{period}") };
        let times = if most == 1 { String::new() } else { most.to_string() };
        match least {
            0 => format!("{times}c{over} orthogonal"),
            _ if least == most => format!("{times}c{over} diagonal"),
            _ => format!("({most},{least})c{over} oblique"),
        }
    }

    /// Such as "south-east".
    pub(crate) fn heading(self) -> String {
        let way = |step: i64, names: [&'static str; 2]| (step != 0).then(|| names[usize::from(step > 0)]);
        let ways = [way(self.shift.y, ["north", "south"]), way(self.shift.x, ["west", "east"])];
        ways.into_iter().flatten().collect::<Vec<_>>().join("-")
    }
}

/// Along which axes a pattern that has moved counts as having recurred.
#[derive(Clone, Copy)]
pub(super) struct Freedom {
    pub(super) x: bool,
    pub(super) y: bool,
}

impl Freedom {
    /// Where the grid goes on for ever.
    pub(super) fn of_open_sides(topology: Topology) -> Self {
        Self { x: topology.size().0 == 0, y: topology.size().1 == 0 }
    }

    /// Where the grid is the same everywhere, which a torus is too.
    pub(super) fn of_symmetry(topology: Topology) -> Self {
        match topology.edges() {
            Edges::Torus { .. } => Self { x: true, y: true },
            _ => Self::of_open_sides(topology),
        }
    }

    /// The move that takes one sorted list of cells to the other, if there is one and it is allowed.
    pub(super) fn shift_between(self, before: &[Point], after: &[Point]) -> Option<Point> {
        let shift = *after.first()? - *before.first()?;
        let is_allowed = (self.x || shift.x == 0) && (self.y || shift.y == 0);
        (is_allowed && before.len() == after.len() && before.iter().zip(after).all(|(&a, &b)| a + shift == b))
            .then_some(shift)
    }
}

pub(super) struct Orbit {
    pub(super) motion: Motion,
    pub(super) phases: Vec<Vec<Point>>,
}

impl Orbit {
    /// The orbit of a pattern that is already periodic, within `longest` generations.
    pub(super) fn find(moment: &Moment, longest: u64, freedom: Freedom) -> Option<Self> {
        let mut lists = Lists::new(moment);
        let mut phases = vec![sorted_cells(&mut lists)];
        let mut total = 0;
        for period in 1..=longest {
            lists.check_limits(usize::MAX).ok()?;
            lists.step();
            let cells = sorted_cells(&mut lists);
            let is_same_rule = period % 2 == 0 || !moment.rule.alternates();
            if let Some(shift) = freedom.shift_between(&phases[0], &cells).filter(|_| is_same_rule) {
                return Some(Self { motion: Motion { period, shift }, phases });
            }
            total += cells.len();
            if cells.is_empty() || total > LARGEST_ORBIT {
                break;
            }
            phases.push(cells);
        }
        None
    }

    /// The cells `age` generations after the first phase, or before it.
    pub(super) fn cells_at(&self, age: i64) -> impl ExactSizeIterator<Item = Point> {
        let Motion { period, shift } = self.motion;
        let laps = age.div_euclid(period as i64);
        let moved = Point::new(laps * shift.x, laps * shift.y);
        self.phases[age.rem_euclid(period as i64) as usize].iter().map(move |&cell| cell + moved)
    }

    /// The shortest drawing, and then the first in ASCII order, over all phases and orientations.
    pub(super) fn apgcode(&self, is_isotropic: bool) -> Option<String> {
        let is_small = |phase: &Vec<Point>| {
            Rect::around(phase.iter().copied())
                .is_some_and(|area| area.width().max(area.height()) <= LARGEST_CODED)
        };
        if !self.phases.iter().all(is_small) {
            return None;
        }
        let turns = || Turn::all().filter(|&turn| is_isotropic || turn == Turn::NONE);
        let drawings = self.phases.iter().flat_map(|phase| {
            turns().map(|turn| apgcode::draw(&phase.iter().map(|&cell| turn.point(cell)).collect::<Vec<_>>()))
        });
        let drawing = drawings.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))?;
        Some(match self.motion.period {
            period if self.motion.is_moving() => format!("xq{period}_{drawing}"),
            1 => format!("xs{}_{drawing}", self.phases[0].len()),
            period => format!("xp{period}_{drawing}"),
        })
    }

    /// The library's name for the object with this apgcode, preferring one of the same rule.
    pub(super) fn name(&self, code: &str, rule: &Rule) -> Option<&'static str> {
        let is_match = |entry: &&library::Entry| {
            let period = match entry.document.facts.behaviour {
                Some(Behaviour::StillLife) => 1,
                Some(Behaviour::Oscillator { period } | Behaviour::Spaceship { period, .. }) => period.into(),
                _ => return false,
            };
            let population = entry.document.pattern.population();
            let orbit = || Self::find(&entry.document.moment(), period, Freedom { x: true, y: true });
            period == self.motion.period
                && self.phases.iter().any(|phase| phase.len() as u128 == population)
                && orbit().and_then(|orbit| orbit.apgcode(true)).is_some_and(|theirs| theirs == code)
        };
        library::entries()
            .iter()
            .filter(is_match)
            .min_by_key(|entry| !entry.document.rule.acts_like(rule))
            .map(library::Entry::name)
    }
}

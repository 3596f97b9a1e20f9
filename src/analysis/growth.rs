//! Recognising guns, puffers and rakes.
//!
//! 1. Wait until the population gains the same amount in every period. That is only a hint of steady growth.
//! 2. Split the pattern into objects, and do so again some periods later. A part that isn't periodic alone, such as
//!    a gun, is called *busy*. Every busy part must have come back exactly.
//! 3. An object at the later time is *steady* if the earlier time had one in the same place relative to a busy part.
//!    The others are *one-offs*: the oldest output, and the debris of starting up. No one-off may be on its way to meet
//!    anything. For example, a gun whose stream has yet to reach an eater will stop growing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::limited_run::LimitedRun;
use super::meeting::Track;
use super::motion::{Motion, lcm};
use super::objects::{Object, Orbits, species_of};
use super::runner::{Cell, Runner, bounds, moved, without_marks};
use super::separate::separate;
use crate::engine::{Options, Universe};
use crate::formats::apgcode;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect};
use crate::model::rule::Rule;
use crate::support::progress::Progress;
use crate::support::text::{counted, grouped, listed};

const LONGEST_HINT: usize = 8192;
/// The true period may be this many times that of the population, as when four barrels fire in turn.
const MOST_HINT_MULTIPLES: u64 = 8;
/// The most cells, over all generations, that one split may look at.
const MOST_WORK: u64 = 8_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Growth {
    pub(crate) motion: Motion,
    /// What each period adds, the commonest first.
    pub(crate) output: Vec<Output>,
    pub(crate) name: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Output {
    pub(crate) apgcode: String,
    pub(crate) name: Option<&'static str>,
    pub(crate) count: u64,
}

impl Growth {
    pub(crate) fn kind(&self) -> &'static str {
        let makes_only_ships = self.output.iter().all(|output| apgcode::is_ship(&output.apgcode));
        if !self.motion.is_moving() {
            "gun"
        } else if makes_only_ships {
            "rake"
        } else {
            "puffer"
        }
    }

    pub(super) fn describe(&self) -> String {
        const MOST_NAMED: usize = 6;
        let Self { motion, output, .. } = self;
        let travel = if motion.is_moving() {
            format!(": {}, heading {}", motion.speed(), motion.heading())
        } else {
            String::new()
        };
        let mention = |it: &Output| match it.count {
            1 => format!("1 {}", it.name.unwrap_or(&it.apgcode)),
            count => format!("{} × {}", grouped(count), it.name.unwrap_or(&it.apgcode)),
        };
        let others: u64 = output.iter().skip(MOST_NAMED).map(|it| it.count).sum();
        let others = (others > 0).then(|| counted(others.into(), "other object"));
        let made = listed(output.iter().take(MOST_NAMED).map(mention).chain(others));
        format!("A {} of period {}{travel}. Each period makes {made}.", self.kind(), grouped(motion.period))
    }
}

/// A busy part, and how it recurs.
pub(super) struct Part {
    pub(super) cells: Vec<Cell>,
    pub(super) motion: Motion,
}

/// A pattern that will go on growing as it does now.
pub(super) struct Growing {
    pub(super) moment: Moment,
    pub(super) parts: Vec<Part>,
    pub(super) objects: Vec<Object>,
    /// A multiple of every period.
    span: u64,
    /// The objects that are added in each span.
    output: Vec<Output>,
}

/// Watches a run for signs of growth.
#[derive(Default)]
pub(super) struct GrowthDetector {
    next_look: u64,
}

impl GrowthDetector {
    /// Call this after each generation. Now and then it tests for steady growth, and returns the proof if it finds
    /// one.
    pub(super) fn look(&mut self, run: &mut LimitedRun) -> Option<Growing> {
        let age = run.age();
        if age < self.next_look {
            return None;
        }
        self.next_look = age + 16 + age / 16;
        let hint = period_of_growth(&run.populations)?;
        let work = hint.max(8) * run.runner.population();
        let moment = run.runner.moment();
        if !moment.rule.topology().is_plane() || work > MOST_WORK {
            return None;
        }
        self.next_look = age + age / 3;
        run.work += 32 * work;
        Growing::find(&moment, hint, run.progress)
    }
}

/// The period in which the population has lately gained just what it did in the period before.
pub(super) fn period_of_growth(populations: &[u64]) -> Option<u64> {
    let is_steady = |&period: &usize| {
        let (span, last) = (period.max(32), populations.len() - 1);
        let gains_alike =
            |at: usize| populations[at] + populations[at - 2 * period] == 2 * populations[at - period];
        span + 2 * period <= last && (last - span..=last).rev().all(gains_alike)
    };
    let period = (1..=LONGEST_HINT.min(populations.len() / 3)).find(is_steady)?;
    (populations.last() > populations.iter().rev().nth(period)).then_some(period as u64)
}

/// A pattern split into periodic objects and busy parts.
struct Split {
    objects: Vec<Object>,
    /// The largest first.
    busy: Vec<Vec<Cell>>,
}

impl Split {
    fn after(moment: &Moment, watch: u64, progress: &Progress) -> Option<Self> {
        let mut orbits = Orbits::new(moment.rule, moment.generation.checked_add(watch.into())?, watch);
        let (mut objects, mut busy) = (Vec::new(), Vec::new());
        for cells in separate(moment, watch) {
            match orbits.objects(&cells) {
                _ if progress.is_cancelled() => return None,
                Some(found) => objects.extend(found),
                None => busy.push(cells),
            }
        }
        busy.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
        (!busy.is_empty()).then_some(Self { objects, busy })
    }
}

impl Growing {
    fn find(start: &Moment, hint: u64, progress: &Progress) -> Option<Self> {
        let rough = Self::find_by_watching(start, hint, hint.max(8), progress)?;
        // A gun's block is seen to belong to it only when what it eats has been seen made, which may take two periods.
        let watch = 2 * rough.span;
        let is_affordable = u128::from(watch) * start.pattern.population() <= MOST_WORK.into();
        if is_affordable && let Some(exact) = Self::find_by_watching(start, hint, watch, progress) {
            return Some(exact);
        }
        Some(rough)
    }

    fn find_by_watching(start: &Moment, hint: u64, watch: u64, progress: &Progress) -> Option<Self> {
        let later = |generations: u64| {
            let mut universe = Universe::at(start.clone(), Options::default());
            universe.advance_with(generations.into(), progress).ok().map(|()| universe.moment())
        };
        let Split { objects, busy } = Split::after(start, watch, progress)?;
        let moment = Moment { rule: start.rule, ..without_marks(&later(watch)?) };
        let parts = find_motions(busy, &moment, (MOST_HINT_MULTIPLES * hint).max(64), progress)?;
        let span = parts.iter().fold(hint, |span, part| lcm(span, part.motion.period));
        if span > (MOST_HINT_MULTIPLES * hint).max(512) {
            return None;
        }
        let next = later(span)?;
        let next = Moment { rule: start.rule, ..without_marks(&next) };
        let next = Split::after(&next, watch, progress)?;
        let output = gains(&objects, &next.objects)?;
        let growing = Self { moment, parts, objects, span, output };
        growing.continues_in(&next).then_some(growing)
    }

    /// Whether `next`, one span later, has the same busy parts, and nothing in it is going to collide.
    fn continues_in(&self, next: &Split) -> bool {
        let travel = |motion: Motion| motion.travel(self.span as i64);
        let due: FxHashSet<Vec<Cell>> =
            self.parts.iter().map(|part| moved(&part.cells, travel(part.motion)).collect()).collect();
        if next.busy.len() != due.len() || !next.busy.iter().all(|cells| due.contains(cells)) {
            return false;
        }
        let shifts: FxHashSet<Point> = self.parts.iter().map(|part| travel(part.motion)).collect();
        let earlier: FxHashSet<Vec<Cell>> = self.objects.iter().map(|it| it.cells_at(0).collect()).collect();
        let recurs = |object: &&Object| {
            let cells: Vec<_> = object.cells_at(0).collect();
            shifts
                .iter()
                .any(|&shift| earlier.contains(&moved(&cells, Point::default() - shift).collect::<Vec<_>>()))
        };
        let (steady, one_offs): (Vec<_>, Vec<_>) = next.objects.iter().partition(recurs);
        let track_of = |part: &Part| {
            // In other phases it may reach a little further.
            let envelope = bounds(moved(&part.cells, travel(part.motion)))?.padded(4);
            Some(Track { envelope, motion: part.motion })
        };
        let parts: Vec<_> = self.parts.iter().filter_map(track_of).collect();
        let rule = &self.moment.rule;
        let all: Vec<_> = next.objects.iter().map(|it| it.track).chain(parts.iter().copied()).collect();
        let loose: Vec<_> = one_offs.iter().map(|it| it.track).chain(parts.iter().copied()).collect();
        // A part meets its own output, and has been seen to come back all the same.
        let are_apart = |(at, a): (usize, &Track)| {
            let others = if at < one_offs.len() { &all } else { &parts };
            others.iter().all(|&b| a.motion.keeps_pace_with(b.motion) || !a.may_meet(b, rule))
        };
        loose.iter().enumerate().all(are_apart)
            && !self.future_ship_will_hit(&one_offs, &steady, &parts, rule)
    }

    /// Whether a ship that a moving part has yet to send out will meet one of the `one_offs`.
    fn future_ship_will_hit(
        &self,
        one_offs: &[&Object],
        steady: &[&Object],
        parts: &[Track],
        rule: &Rule,
    ) -> bool {
        const MOST_PERIODS: i64 = 2000;
        let Some(source) = parts.iter().find(|part| part.motion.is_moving()) else { return false };
        let distance = |track: &Track| {
            let apart = track.envelope.centre() - source.envelope.centre();
            apart.x.unsigned_abs().max(apart.y.unsigned_abs())
        };
        let mut ships: Vec<_> = steady.iter().map(|it| it.track).filter(|it| it.motion.is_moving()).collect();
        ships.sort_by_key(distance);
        // The newest ships stand for those that are still to be made.
        ships.truncate(2 * self.output.iter().map(|it| it.count as usize).sum::<usize>());
        one_offs.iter().map(|one_off| one_off.track).any(|one_off| {
            (1..MOST_PERIODS.min(distance(&one_off).min(1 << 20) as i64)).any(|periods| {
                let time = periods * self.span as i64;
                let one_off = one_off.moved(one_off.motion.travel(time));
                let mut ships = ships.iter().map(|ship| ship.moved(source.motion.travel(time)));
                ships.any(|ship| !ship.motion.keeps_pace_with(one_off.motion) && ship.may_meet(one_off, rule))
            })
        })
    }

    /// What it is as a whole, if all its busy parts travel together.
    pub(super) fn as_one(&self) -> Option<Growth> {
        let first = self.parts[0].motion;
        if !self.parts.iter().all(|part| part.motion.keeps_pace_with(first)) {
            return None;
        }
        let least = self.parts.iter().fold(1, |period, part| lcm(period, part.motion.period));
        let divides_output = |period: &u64| {
            self.span.is_multiple_of(*period)
                && self.output.iter().all(|it| it.count.is_multiple_of(self.span / period))
        };
        let period = (least..=self.span).step_by(least as usize).find(divides_output)?;
        let share = |it: &Output| Output { count: it.count / (self.span / period), ..it.clone() };
        let motion = Motion { period, shift: first.travel(period as i64) };
        Some(Growth { motion, output: self.output.iter().map(share).collect(), name: None })
    }
}

/// How many more objects of each kind there are. `None` if some kind has become fewer, or if none has become more.
fn gains(before: &[Object], after: &[Object]) -> Option<Vec<Output>> {
    let mut counts: FxHashMap<String, usize> =
        species_of(before, 0).into_iter().map(|it| (it.apgcode, it.places.len())).collect();
    let mut output = Vec::new();
    for species in species_of(after, 0) {
        let count = species.places.len().checked_sub(counts.remove(&species.apgcode).unwrap_or(0))? as u64;
        if count > 0 {
            output.push(Output { apgcode: species.apgcode, name: species.name, count });
        }
    }
    output.sort_by(|a, b| (b.count, &a.apgcode).cmp(&(a.count, &b.apgcode)));
    (counts.is_empty() && !output.is_empty()).then_some(output)
}

/// Finds how each busy part recurs. A small piece of exhaust may be mistaken for another, so motions are taken from
/// the largest part that is left, and then tried on the rest.
fn find_motions(
    mut busy: Vec<Vec<Cell>>,
    moment: &Moment,
    longest: u64,
    progress: &Progress,
) -> Option<Vec<Part>> {
    const MOST_MOTIONS: usize = 16;
    let mut parts = Vec::new();
    for _ in 0..MOST_MOTIONS {
        let (motion, later) = recurrence(&busy[0], moment, longest, progress)?;
        let shift = motion.travel(2 * motion.period as i64);
        let recurs = |cells: &mut Vec<Cell>| moved(cells, shift).all(|(at, state)| later.state(at) == state);
        parts.extend(busy.extract_if(.., recurs).map(|cells| Part { cells, motion }));
        if busy.is_empty() {
            return Some(parts);
        }
    }
    None
}

/// The first motion by which `cells` are seen again twice, and the pattern on the second occasion.
fn recurrence(
    cells: &[Cell],
    moment: &Moment,
    longest: u64,
    progress: &Progress,
) -> Option<(Motion, Pattern)> {
    let (mut runner, mut seen) = (Runner::new(moment), FxHashSet::default());
    // A cell in the midst of others rules out most places at once.
    let (anchor, range) = (cells[cells.len() / 2].0, i64::from(moment.rule.range()));
    let near = |a: &Cell| (a.0.x - anchor.x).abs().max((a.0.y - anchor.y).abs());
    let mut probes = cells.to_vec();
    probes.sort_by_key(near);
    for age in 1..=2 * longest {
        if runner.step().is_err() || progress.is_cancelled() {
            return None;
        }
        let pattern = runner.moment().pattern;
        let reach = Rect::spanning(anchor, anchor).padded(range * age as i64);
        let live: FxHashSet<Cell> =
            pattern.inside(bounds(cells.iter().copied())?.padded(range * age as i64)).states().collect();
        let mut shifts: Vec<_> =
            live.iter().filter(|cell| reach.contains(cell.0)).map(|cell| cell.0 - anchor).collect();
        shifts.retain(|&shift| moved(&probes, shift).all(|cell| live.contains(&cell)));
        shifts.sort_by_key(|shift| (shift.x.abs() + shift.y.abs(), *shift));
        for shift in shifts {
            let half = Motion { period: age / 2, shift: Point::new(shift.x / 2, shift.y / 2) };
            if age % 2 == 0 && half.shift + half.shift == shift && seen.contains(&half) {
                return Some((half, pattern));
            }
            if age % 2 == 0 || !moment.rule.alternates() {
                seen.insert(Motion { period: age, shift });
            }
        }
    }
    None
}

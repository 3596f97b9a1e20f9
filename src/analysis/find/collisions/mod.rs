//! Every way in which gliders can meet each other or a target, and what each leaves.
//!
//! A *piece* is a glider or the target ([`piece`]). One thread at a time lists the collisions ([`enumeration`]), and all
//! threads run them ([`remains`]).

mod arrivals;
mod enumeration;
mod piece;
mod remains;

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Mutex;

use enumeration::{Enumeration, Setting};
use piece::{Shape, small_orbit};
use remains::LIMITS;
pub(crate) use remains::Remains;
use rustc_hash::FxHashMap;

use super::problem::ProblemError;
use super::transitions::Transitions;
use super::watch::{GaveUp, Method, Next, Watch};
use crate::analysis::census::census_within;
use crate::analysis::motion::Freedom;
use crate::analysis::orbit::Orbit;
use crate::analysis::quick::QuickCensus;
use crate::analysis::tally::Fate;
use crate::formats::Document;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect};
use crate::model::rule::Rule;
use crate::support::platform::{lock, on_threads};
use crate::support::progress::Progress;
use crate::support::text::counted;

/// How many collisions a thread takes at a time.
const BATCH: usize = 32;

/// Collisions, tallied by what they leave.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Collisions {
    pub(crate) rule: Rule,
    pub(crate) total: u64,
    /// The commonest first.
    pub(crate) rows: Vec<Row>,
    /// Why the search ended before it had run them all.
    pub(crate) unfinished: Option<GaveUp>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub(crate) remains: Remains,
    pub(crate) count: u64,
    /// The collision that takes the least room, a little before it happens.
    pub(crate) example: Vec<Point>,
}

impl Collisions {
    pub(crate) fn describe(&self) -> String {
        let results = counted(self.rows.len() as u128, "result");
        let tally = format!("{}, with {results}.", counted(self.total.into(), "collision"));
        match self.unfinished {
            Some(reason) => format!("{tally} That isn't all of them: {reason}."),
            None => tally,
        }
    }

    pub(crate) fn document(&self, row: &Row) -> Document {
        let (leaves, pattern) = (row.remains.describe(), row.example.iter().copied().collect());
        let comments = vec![format!("It leaves {leaves}.")];
        Document { pattern, rule: self.rule, name: Some("Collision".into()), comments, ..Document::default() }
    }
}

pub(super) struct CollisionSearch {
    rule: Rule,
    queue: Mutex<Queue>,
    /// For each result, its count and its example.
    tally: FxHashMap<Remains, (u64, Vec<Point>)>,
}

struct Queue {
    enumeration: Enumeration,
    /// Those that have been listed and not run.
    waiting: VecDeque<Vec<Point>>,
    /// Why threads must stop.
    failure: Option<GaveUp>,
}

impl Queue {
    /// Some collisions to run, or none if there are no more or the round is over.
    fn take(&mut self, watch: &Watch) -> Vec<Vec<Point>> {
        while self.waiting.len() < BATCH && self.failure.is_none() {
            match self.enumeration.more(watch) {
                Ok(Some(collisions)) => self.waiting.extend(collisions),
                Ok(None) => break,
                Err(reason) => self.failure = Some(reason),
            }
        }
        let count = if self.failure.is_some() || watch.should_stop_after(0) { 0 } else { BATCH };
        self.waiting.drain(..count.min(self.waiting.len())).collect()
    }
}

impl CollisionSearch {
    pub(super) fn new(
        rule: Rule,
        transitions: &Transitions,
        gliders: u32,
        target: &Pattern,
    ) -> Result<Self, ProblemError> {
        let pieces = gliders.saturating_add((!target.is_empty()).into());
        if !(2..=3).contains(&pieces) {
            return Err(ProblemError::Gliders);
        }
        let mut shapes = Shape::gliders(rule)?;
        let gliders = 0..shapes.len();
        if let Some(area) = target.bounds() {
            shapes.push(Shape::target(target, rule)?);
            if !Rect::UNIVERSE.encloses(area.padded(4 * LIMITS.generations as i64)) {
                return Err(ProblemError::TooFar);
            }
        }
        let (table, target_corner) = (transitions.tables[0], target.bounds().map(|area| area.corner()));
        let setting = Setting { rule, table, shapes, gliders, target_corner, has_three_pieces: pieces == 3 };
        let queue = Queue { enumeration: Enumeration::new(setting), waiting: VecDeque::new(), failure: None };
        Ok(Self { rule, queue: Mutex::new(queue), tally: FxHashMap::default() })
    }

    /// Runs collisions and hands each to `take`, until there are no more or `take` ends the round.
    fn run(&self, watch: &Watch, take: impl Fn(Vec<Point>, Remains) + Sync) -> Result<(), GaveUp> {
        on_threads(watch.threads, || {
            let mut quick = QuickCensus::new(self.rule);
            loop {
                let batch = lock(&self.queue).take(watch);
                if batch.is_empty() {
                    return;
                }
                for cells in batch {
                    match watch
                        .check()
                        .and_then(|()| Remains::of(&cells, self.rule, quick.as_mut(), &watch.progress))
                    {
                        Ok(remains) => {
                            watch.count_steps(1);
                            take(cells, remains);
                        }
                        Err(_) => lock(&self.queue).waiting.push_front(cells),
                    }
                }
            }
        });
        let mut queue = lock(&self.queue);
        match queue.failure.take() {
            Some(reason) => Err(reason),
            None if queue.waiting.is_empty() => Ok(()),
            None => watch.check(),
        }
    }

    /// All that have been run so far, in this call and in earlier ones.
    pub(super) fn tally(&mut self, watch: &Watch) -> Collisions {
        let tally = Mutex::new(std::mem::take(&mut self.tally));
        let room = |cells: &[Point]| Rect::around(cells.iter().copied()).map(|area| area.area());
        let ran = self.run(watch, |cells, remains| {
            let mut tally = lock(&tally);
            let (count, example) = tally.entry(remains).or_insert_with(|| (0, cells.clone()));
            *count += 1;
            if (room(&cells), &cells) < (room(example), example) {
                *example = cells;
            }
        });
        self.tally = std::mem::take(&mut lock(&tally));
        let row = |(remains, (count, example)): (&Remains, &(u64, Vec<Point>))| Row {
            remains: remains.clone(),
            count: *count,
            example: example.clone(),
        };
        let mut rows: Vec<_> = self.tally.iter().map(row).collect();
        let objects = |row: &Row| row.remains.counts().iter().map(|kind| kind.count).sum::<usize>();
        rows.sort_by(|a, b| {
            (Reverse(a.count), objects(a), &a.remains).cmp(&(Reverse(b.count), objects(b), &b.remains))
        });
        // The tally doesn't claim to hold the endless collisions with ships that have left.
        let shortfall = lock(&self.queue).enumeration.shortfall.filter(|&it| it != GaveUp::LaterCollisions);
        let total = rows.iter().map(|row| row.count).sum();
        Collisions { rule: self.rule, total, rows, unfinished: ran.err().or(shortfall) }
    }
}

/// The collisions that leave one thing and nothing else.
pub(super) struct Syntheses {
    search: CollisionSearch,
    product: Pattern,
    remains: Remains,
    found: VecDeque<Vec<Point>>,
    has_unsettled: bool,
}

impl Syntheses {
    pub(super) fn new(search: CollisionSearch, product: &Pattern) -> Result<Self, ProblemError> {
        let remains = if product.is_empty() {
            Remains::Objects(Vec::new())
        } else {
            small_orbit(product, search.rule).ok_or(ProblemError::Product)?;
            let cells: Vec<_> = product.cells().collect();
            Remains::of(&cells, search.rule, None, &Progress::default()).map_err(|_| ProblemError::Product)?
        };
        Ok(Self { search, product: product.clone(), remains, found: VecDeque::new(), has_unsettled: false })
    }
}

impl Method for Syntheses {
    fn next(&mut self, _: Option<u32>, watch: &Watch) -> Next {
        if self.found.is_empty() {
            let (round, news) = (watch.for_round(), Mutex::new((VecDeque::new(), false)));
            let ran = self.search.run(&round, |cells, remains| {
                let start = || Moment {
                    pattern: cells.iter().copied().collect(),
                    rule: self.search.rule,
                    generation: 0,
                };
                // The same objects can lie in another arrangement.
                if remains == self.remains && time_to_make(&start(), &self.product).is_some() {
                    lock(&news).0.push_back(cells);
                    round.end_round();
                } else if remains == Remains::Unsettled {
                    lock(&news).1 = true;
                }
            });
            let (found, has_unsettled) = std::mem::take(&mut *lock(&news));
            (self.found, self.has_unsettled) = (found, self.has_unsettled || has_unsettled);
            if self.found.is_empty() {
                ran?;
                let shortfall = lock(&self.search.queue).enumeration.shortfall;
                return shortfall.or(self.has_unsettled.then_some(GaveUp::Unsettled)).map_or(Ok(None), Err);
            }
        }
        Ok(self.found.pop_front())
    }
}

/// The generation at which a collision has left the product and nothing else, in any place, phase and orientation.
pub(super) fn time_to_make(start: &Moment, product: &Pattern) -> Option<u128> {
    let census =
        census_within(start, LIMITS, &Progress::default()).ok().filter(|it| it.fate == Fate::Settles)?;
    let end = &census.moment.pattern;
    let is_made = if product.is_empty() {
        end.is_empty()
    } else {
        let orbit = small_orbit(product, start.rule)?;
        let made = Orbit::find(&census.moment, orbit.motion.period, Freedom::PLANE)?;
        made.apgcode()? == orbit.apgcode()?
    };
    is_made.then_some(census.moment.generation)
}

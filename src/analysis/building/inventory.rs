//! Splitting cells, as they are now, into objects that are each periodic alone.
//!
//! A census proves that objects never meet. This doesn't, so it also suits gliders that are about to collide.

use rustc_hash::FxHashMap;

use crate::analysis::limited_run::{AnalysisError, check_size};
use crate::analysis::objects::{Object, Orbits};
use crate::analysis::runner::{Cell, bounds, sorted, without_marks};
use crate::engine::Stop;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect};
use crate::model::rule::{AROUND, Rule, Topology};
use crate::support::progress::Progress;

/// With more cells than this in no object, it isn't tried whether they make objects together.
const MOST_ACTIVE: usize = 2_000;
/// The parts of one oscillator may be this far apart. The narrowest is tried first.
const WIDE_GAPS: [i64; 4] = [4, 8, 16, 32];
const LONGEST_PIECE_PERIOD: u64 = 256;

pub(super) struct Inventory {
    pub(super) objects: Vec<Object>,
    /// The cells that are in no object, sorted.
    pub(super) active: Vec<Cell>,
}

impl Inventory {
    /// For a moment without marks. Objects are run on the plane, for up to `longest` generations.
    pub(super) fn of(moment: &Moment, longest: u64, progress: &Progress) -> Result<Self, Stop> {
        let mut orbits = Orbits::new(on_the_plane(moment.rule), moment.generation, longest);
        let mut inventory = Self { objects: Vec::new(), active: Vec::new() };
        let range = i64::from(moment.rule.range());
        for group in groups(&sorted(moment.pattern.states()), 2 * range) {
            if progress.is_cancelled() {
                return Err(Stop::Cancelled);
            }
            let is_worth_trying = inventory.active.len() <= MOST_ACTIVE;
            match is_worth_trying.then(|| objects_in(&group, range, &mut orbits)).flatten() {
                Some(objects) => inventory.objects.extend(objects),
                None => inventory.active.extend(group),
            }
        }
        if inventory.active.len() <= MOST_ACTIVE {
            for gap in WIDE_GAPS {
                inventory.join_across(gap * range, &mut orbits, progress)?;
            }
        }
        inventory.active.sort_unstable();
        Ok(inventory)
    }

    /// Tries the active cells in wider groups: alone, and then with what stands still near them.
    fn join_across(&mut self, gap: i64, orbits: &mut Orbits, progress: &Progress) -> Result<(), Stop> {
        for group in groups(&std::mem::take(&mut self.active), gap) {
            if progress.is_cancelled() {
                return Err(Stop::Cancelled);
            }
            if let Some(objects) = orbits.objects(&group) {
                self.objects.extend(objects);
                continue;
            }
            let reach = bounds(group.iter().copied()).unwrap_or(Rect::UNIVERSE).padded(gap);
            let is_near = |object: &Object| {
                !object.track.motion.is_moving() && object.track.envelope.intersection(reach).is_some()
            };
            let near =
                self.objects.iter().filter(|object| is_near(object)).flat_map(|object| object.cells_at(0));
            match orbits.objects(&sorted(near.chain(group.iter().copied()))) {
                Some(objects) => {
                    self.objects.retain(|object| !is_near(object));
                    self.objects.extend(objects);
                }
                None => self.active.extend(group),
            }
        }
        Ok(())
    }
}

/// Every live cell in a piece of its own: each object, and each cluster of the cells that are in none. They are in
/// reading order, by their bounds.
pub(crate) fn pieces(moment: &Moment, progress: &Progress) -> Result<Vec<Pattern>, AnalysisError> {
    let moment = without_marks(moment);
    check_size(&moment.pattern)?;
    let Inventory { objects, active } = Inventory::of(&moment, LONGEST_PIECE_PERIOD, progress)?;
    let clusters = groups(&active, 2 * i64::from(moment.rule.range())).into_iter().map(Pattern::from_states);
    let mut pieces: Vec<_> =
        objects.iter().map(|object| Pattern::from_states(object.cells_at(0))).chain(clusters).collect();
    pieces.sort_by_cached_key(|piece| piece.bounds().map(|bounds| (bounds.top, bounds.left)));
    Ok(pieces)
}

/// Cells that are near enough to interact may be one object, or several that haven't begun to.
fn objects_in(group: &[Cell], range: i64, orbits: &mut Orbits) -> Option<Vec<Object>> {
    if let Some(objects) = orbits.objects(group) {
        return Some(objects);
    }
    let parts: Option<Vec<_>> = groups(group, range).iter().map(|part| orbits.objects(part)).collect();
    Some(parts?.into_iter().flatten().collect())
}

/// A rule that needs its grid keeps it.
fn on_the_plane(rule: Rule) -> Rule {
    rule.try_on(Topology::PLANE).unwrap_or(rule)
}

/// The sets of cells that are connected by hops of up to `gap`, each sorted, in a fixed order.
pub(super) fn groups(cells: &[Cell], gap: i64) -> Vec<Vec<Cell>> {
    // All the cells in a square of that side are connected, so whole squares are joined.
    let square_of = |cell: Point| Point::new(cell.x.div_euclid(gap), cell.y.div_euclid(gap));
    let mut squares: FxHashMap<Point, Vec<Cell>> = FxHashMap::default();
    for &cell in cells {
        squares.entry(square_of(cell.0)).or_default().push(cell);
    }
    let are_near = |these: &[Cell], those: &[Cell]| {
        let is_hop = |way: Point| way.x.abs().max(way.y.abs()) <= gap;
        these.iter().any(|this| those.iter().any(|that| is_hop(this.0 - that.0)))
    };
    let mut groups = Vec::new();
    for &(first, _) in cells {
        let (mut group, mut waiting) = (Vec::new(), Vec::from_iter(squares.remove_entry(&square_of(first))));
        while let Some((square, members)) = waiting.pop() {
            for beside in AROUND.map(|way| square + way) {
                if squares.get(&beside).is_some_and(|others| are_near(&members, others)) {
                    waiting.extend(squares.remove_entry(&beside));
                }
            }
            group.extend(members);
        }
        if !group.is_empty() {
            groups.push(sorted(group));
        }
    }
    groups
}

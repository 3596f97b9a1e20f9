//! Ash: objects that are proved to go on as they are for ever.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::orbit::{Freedom, LARGEST_ORBIT, Orbit};
use super::separate::separate;
use super::tally::{Census, Species};
use super::{AnalysisError, Motion, Patience, gcd, sorted_cells};
use crate::engine::lists::Lists;
use crate::engine::{Moment, Options, Stepper, Universe};
use crate::pattern::{Point, Rect};
use crate::progress::Progress;
use crate::rule::{Edges, Rule, Topology};

struct Object {
    /// Shared by all objects that are in the same phase and orientation.
    orbit: Rc<Orbit>,
    offset: Point,
    /// All that it touches in one period.
    envelope: Rect,
}

impl Object {
    fn cells_at(&self, age: i64) -> impl ExactSizeIterator<Item = Point> {
        self.orbit.cells_at(age).map(|cell| cell + self.offset)
    }
}

pub(super) struct Ash {
    rule: Rule,
    generation: u128,
    objects: Vec<Object>,
}

impl Ash {
    /// The ash that `moment` is, if it is ash, judged by watching it for `watch` generations.
    pub(super) fn find(moment: &Moment, watch: u64, progress: &Progress) -> Option<Self> {
        let (rule, generation) = (moment.rule, moment.generation.checked_add(watch.into())?);
        let freedom = Freedom::of_open_sides(rule.topology());
        // On a bounded grid, a spaceship recurs only when it has gone all the way round.
        let longest = if rule.topology().is_plane() { watch.max(64) } else { Patience::USUAL.generations };
        let mut orbits: FxHashMap<Vec<Point>, Rc<Orbit>> = FxHashMap::default();
        let mut objects = Vec::new();
        for cells in separate(moment, watch) {
            let offset =
                Point::new(if freedom.x { cells[0].x } else { 0 }, if freedom.y { cells[0].y } else { 0 });
            let shape: Vec<_> = cells.into_iter().map(|cell| cell - offset).collect();
            if !orbits.contains_key(&shape) {
                let alone = Moment { pattern: shape.iter().copied().collect(), rule, generation };
                let orbit = Orbit::find(&alone, longest, freedom).filter(|_| !progress.is_cancelled())?;
                orbits.insert(shape.clone(), Rc::new(orbit));
            }
            let orbit = Rc::clone(&orbits[&shape]);
            let envelope = Rect::around(orbit.phases.iter().flatten().map(|&cell| cell + offset))?;
            objects.push(Object { orbit, offset, envelope });
        }
        let ash = Self { rule, generation, objects };
        let joint_period = ash.joint_period(freedom)?;
        ash.is_independent_for(joint_period).then_some(ash)
    }

    /// How long it takes every two neighbours to go through all their phases together. `None` if two
    /// objects with different velocities may yet meet.
    fn joint_period(&self, freedom: Freedom) -> Option<u64> {
        let mut by_motion: FxHashMap<Motion, Vec<Rect>> = FxHashMap::default();
        for object in &self.objects {
            by_motion.entry(object.orbit.motion).or_default().push(object.envelope);
        }
        let groups: Vec<_> = by_motion.into_iter().collect();
        let mut longest = groups.iter().map(|(motion, _)| motion.period).max().unwrap_or(1);
        for (at, (a, these)) in groups.iter().enumerate() {
            for (b, those) in &groups[..at] {
                let joint = a.period / gcd(a.period, b.period) * b.period;
                let travel_together = a.shift.x * b.period as i64 == b.shift.x * a.period as i64
                    && a.shift.y * b.period as i64 == b.shift.y * a.period as i64;
                let any_meet = || {
                    these
                        .iter()
                        .any(|&this| those.iter().any(|&that| may_meet((this, *a), (that, *b), freedom)))
                };
                if (!travel_together || joint > longest) && any_meet() {
                    longest = Some(joint).filter(|_| travel_together)?;
                }
            }
        }
        Some(longest)
    }

    fn is_independent_for(&self, generations: u64) -> bool {
        let cells = self.cells_at(0);
        if generations.saturating_mul(cells.len() as u64) > 4 * LARGEST_ORBIT as u64 {
            return false;
        }
        let mut lists = Lists::new(&Moment {
            pattern: cells.into_iter().collect(),
            rule: self.rule,
            generation: self.generation,
        });
        (1..=generations as i64).all(|age| {
            lists.check_limits(usize::MAX).map(|()| lists.step()).is_ok()
                && sorted_cells(&mut lists) == self.cells_at(age)
        })
    }

    fn cells_at(&self, age: i64) -> Vec<Point> {
        let mut cells: Vec<_> = self.objects.iter().flat_map(|object| object.cells_at(age)).collect();
        cells.sort_unstable();
        cells
    }

    /// Finds where the ash began, given the populations from `start` until about then.
    pub(super) fn census(
        &self,
        start: &Moment,
        populations: &[u64],
        progress: &Progress,
    ) -> Result<Census, AnalysisError> {
        let age_at = |generation: u128| -((self.generation - generation) as i64);
        let population_at =
            |age: i64| self.objects.iter().map(|object| object.cells_at(age).len() as u64).sum::<u64>();
        let differs = |&at: &usize| populations[at] != population_at(age_at(start.generation + at as u128));
        let earliest = (0..populations.len()).rev().find(differs).map_or(0, |at| at + 1);

        let mut universe = Universe::at(start.clone(), Options::default());
        universe.advance_with(earliest as u128, progress)?;
        let mut lists = Lists::new(&universe.moment());
        while lists.generation() < self.generation
            && sorted_cells(&mut lists) != self.cells_at(age_at(lists.generation()))
        {
            lists.step();
        }
        let moment = lists.moment();
        let populations =
            populations.iter().copied().take((moment.generation - start.generation) as usize + 1).collect();
        Ok(Census { settled: true, species: self.species(age_at(moment.generation)), moment, populations })
    }

    fn species(&self, age: i64) -> Vec<Species> {
        let is_isotropic = self.rule.is_isotropic();
        let mut by_orbit: FxHashMap<*const Orbit, usize> = FxHashMap::default();
        let mut species: Vec<Species> = Vec::new();
        for object in &self.objects {
            let at = *by_orbit.entry(Rc::as_ptr(&object.orbit)).or_insert_with(|| {
                let on_plane = self.on_the_plane(&object.orbit);
                let orbit = on_plane.as_ref().unwrap_or(&object.orbit);
                // This is Catagolue's way to name an object that is too large to draw.
                let apgcode =
                    orbit.apgcode(is_isotropic).unwrap_or_else(|| format!("ov_p{}", orbit.motion.period));
                species.iter().position(|known| known.apgcode == apgcode).unwrap_or_else(|| {
                    species.push(Species {
                        name: orbit.name(&apgcode, &self.rule),
                        apgcode,
                        places: Vec::new(),
                    });
                    species.len() - 1
                })
            });
            species[at].places.extend(Rect::around(object.cells_at(age)));
        }
        species.sort_by(|a, b| {
            (b.places.len(), a.name.is_none(), a.name, &a.apgcode).cmp(&(
                a.places.len(),
                b.name.is_none(),
                b.name,
                &b.apgcode,
            ))
        });
        species
    }

    /// The orbit that an object on a bounded grid would have on the plane, if it doesn't depend on the edges.
    fn on_the_plane(&self, orbit: &Orbit) -> Option<Orbit> {
        let topology = Some(self.rule.topology()).filter(|topology| !topology.is_plane())?;
        // An object that lies across a torus's seam is in one piece half a turn away.
        let (width, height) =
            if matches!(topology.edges(), Edges::Torus { .. }) { topology.size() } else { (0, 0) };
        let turns = [(0, 0), (width, 0), (0, height), (width, height)]
            .map(|(x, y)| Point::new((x / 2).into(), (y / 2).into()));
        let views = orbit.phases.iter().zip(self.generation..).take(64).flat_map(|(phase, generation)| {
            turns.map(|turn| {
                (phase.iter().filter_map(|&cell| topology.fold(cell + turn)).collect::<Vec<_>>(), generation)
            })
        });
        let (cells, generation) =
            views.min_by_key(|(cells, _)| Rect::around(cells.iter().copied()).map(|area| area.area()))?;
        let alone =
            Moment { pattern: cells.into_iter().collect(), rule: self.rule.on(Topology::PLANE), generation };
        Orbit::find(&alone, orbit.motion.period, Freedom { x: true, y: true })
    }
}

/// Whether two moving envelopes ever come near enough for a cell to see both. Round a bounded axis, they may.
fn may_meet((a, a_motion): (Rect, Motion), (b, b_motion): (Rect, Motion), freedom: Freedom) -> bool {
    // An envelope moves in jumps, so one that glides must be a jump wider.
    let swept =
        |area: Rect, motion: Motion| area.union(area.moved(Point::default() - motion.shift)).padded(1);
    let (a, b) = (swept(a, a_motion), swept(b, b_motion));
    let closing =
        |of_a: i64, of_b: i64| of_a as f64 / a_motion.period as f64 - of_b as f64 / b_motion.period as f64;
    let axes = [
        (
            freedom.x,
            b.left.saturating_sub(a.right),
            b.right.saturating_sub(a.left),
            closing(a_motion.shift.x, b_motion.shift.x),
        ),
        (
            freedom.y,
            b.top.saturating_sub(a.bottom),
            b.bottom.saturating_sub(a.top),
            closing(a_motion.shift.y, b_motion.shift.y),
        ),
    ];
    let (mut from, mut until) = (0.0, f64::INFINITY);
    for (_, near, far, speed) in axes.into_iter().filter(|axis| axis.0) {
        // They overlap along this axis while `speed` × time is between `near` and `far`.
        if speed != 0.0 {
            let (first, second) = (near as f64 / speed, far as f64 / speed);
            (from, until) = (first.min(second).max(from), first.max(second).min(until));
        } else if near > 0 || far < 0 {
            return false;
        }
    }
    from <= until
}

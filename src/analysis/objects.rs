//! Objects that are periodic when alone, and counting them by kind.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::limited_run::Limits;
use super::meeting::Track;
use super::motion::Freedom;
use super::names;
use super::orbit::Orbit;
use super::runner::{Cell, bounds, moved};
use super::separate::separate;
use super::tally::Species;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point};
use crate::model::rule::{BOUNDARY, Edges, Rule, Topology};

pub(super) struct Object {
    /// Shared by all objects that are in the same phase and orientation.
    orbit: Rc<Orbit>,
    offset: Point,
    pub(super) track: Track,
}

impl Object {
    /// Its name, or else its apgcode.
    pub(super) fn name(&self) -> String {
        let code = apgcode_of(&self.orbit);
        names::of(&self.orbit, &code).map_or(code, str::to_owned)
    }

    pub(super) fn cells_at(&self, age: i64) -> impl ExactSizeIterator<Item = Cell> {
        self.orbit.cells_at(age).map(|(point, state)| (point + self.offset, state))
    }
}

/// Turns groups of cells into objects. It caches orbits, so each shape is run only once.
pub(super) struct Orbits {
    rule: Rule,
    generation: u128,
    longest: u64,
    known: FxHashMap<Vec<Cell>, Option<Rc<Orbit>>>,
    pieces: FxHashMap<*const Orbit, Vec<Vec<Cell>>>,
}

impl Orbits {
    /// For cells at `generation` that were watched for `watch` generations.
    pub(super) fn new(rule: Rule, generation: u128, watch: u64) -> Self {
        // On a bounded grid, a spaceship recurs only when it has gone all the way round.
        let longest = if rule.topology().is_plane() { watch.max(64) } else { Limits::USUAL.generations };
        Self { rule, generation, longest, known: FxHashMap::default(), pieces: FxHashMap::default() }
    }

    /// The objects that these sorted cells make, or `None` if they are not periodic. One group can be several
    /// objects, which had a common origin and no longer interact.
    pub(super) fn objects(&mut self, cells: &[Cell]) -> Option<Vec<Object>> {
        let whole = self.object(cells)?;
        let Self { rule, generation, .. } = *self;
        let pieces = self.pieces.entry(Rc::as_ptr(&whole.orbit)).or_insert_with(|| {
            let (motion, cells) = (whole.orbit.motion, whole.orbit.cells_at(0));
            let watch = motion.period * 4u64.div_ceil(motion.period);
            let back = Point::default() - motion.travel(watch as i64);
            let alone = Moment { pattern: Pattern::from_states(cells), rule, generation };
            separate(&alone, watch).iter().map(|piece| moved(piece, back).collect()).collect()
        });
        if pieces.len() == 1 {
            return Some(vec![whole]);
        }
        let pieces: Vec<Vec<_>> = pieces.iter().map(|piece| moved(piece, whole.offset).collect()).collect();
        let objects: Option<Vec<_>> = pieces.iter().map(|piece| self.object(piece)).collect();
        // If some piece isn't periodic alone, the group is one object after all.
        Some(objects.unwrap_or_else(|| vec![whole]))
    }

    fn object(&mut self, cells: &[Cell]) -> Option<Object> {
        let Self { rule, generation, longest, .. } = *self;
        let (freedom, first) = (Freedom::of_open_sides(rule.topology()), cells.first()?.0);
        let offset = Point::new(if freedom.x { first.x } else { 0 }, if freedom.y { first.y } else { 0 });
        let shape = moved(cells, Point::default() - offset).collect();
        let orbit = self.known.entry(shape).or_insert_with_key(|shape| {
            let alone = Moment { pattern: Pattern::from_states(shape.iter().copied()), rule, generation };
            Orbit::find(&alone, longest, freedom).map(Rc::new)
        });
        let orbit = orbit.clone()?;
        let envelope = bounds(orbit.phases.iter().flatten().copied())?.moved(offset);
        Some(Object { track: Track { envelope, motion: orbit.motion }, orbit, offset })
    }
}

/// The kinds among these objects, in no order, with their places at `age`.
pub(super) fn species_of(objects: &[Object], age: i64) -> Vec<Species> {
    let mut by_orbit: FxHashMap<*const Orbit, usize> = FxHashMap::default();
    let mut species: Vec<Species> = Vec::new();
    for object in objects.iter().filter(|object| !is_boundary(object)) {
        let at = *by_orbit.entry(Rc::as_ptr(&object.orbit)).or_insert_with(|| {
            let on_plane = on_the_plane(&object.orbit);
            let orbit = on_plane.as_ref().unwrap_or(&object.orbit);
            let apgcode = apgcode_of(orbit);
            species.iter().position(|known| known.apgcode == apgcode).unwrap_or_else(|| {
                species.push(Species { name: names::of(orbit, &apgcode), apgcode, places: Vec::new() });
                species.len() - 1
            })
        });
        species[at].places.extend(bounds(object.cells_at(age)));
    }
    species
}

fn apgcode_of(orbit: &Orbit) -> String {
    // This is Catagolue's way to name an object that is too large to draw.
    orbit.apgcode().unwrap_or_else(|| format!("ov_p{}", orbit.motion.period))
}

/// History's boundary cells are part of the grid, and no object.
fn is_boundary(object: &Object) -> bool {
    object.orbit.rule.marks().is_some() && object.cells_at(0).all(|(_, state)| state == BOUNDARY)
}

/// The orbit that an object on a bounded grid would have on the plane, if it doesn't depend on the edges.
fn on_the_plane(orbit: &Orbit) -> Option<Orbit> {
    let topology = orbit.rule.topology();
    if topology.is_plane() {
        return None;
    }
    let rule = orbit.rule.try_on(Topology::PLANE).ok()?;
    // An object that lies across a torus's seam is in one piece half a turn away.
    let (width, height) =
        if matches!(topology.edges(), Edges::Torus { .. }) { topology.size() } else { (0, 0) };
    let turns = [(0, 0), (width, 0), (0, height), (width, height)]
        .map(|(x, y)| Point::new((x / 2).into(), (y / 2).into()));
    let views = orbit.phases.iter().zip(orbit.generation..).take(64).flat_map(|(phase, generation)| {
        turns.map(|turn| {
            let folded = moved(phase, turn).filter_map(|(point, state)| Some((topology.fold(point)?, state)));
            (folded.collect::<Vec<_>>(), generation)
        })
    });
    let (cells, generation) =
        views.min_by_key(|(cells, _)| bounds(cells.iter().copied()).map(|area| area.area()))?;
    let alone = Moment { pattern: Pattern::from_states(cells), rule, generation };
    Orbit::find(&alone, orbit.motion.period, Freedom::PLANE)
}

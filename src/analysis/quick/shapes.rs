//! What each small group of cells is. Soups leave the same few again and again, so each is worked out once.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::analysis::ash::Ash;
use crate::analysis::meeting::Track;
use crate::analysis::motion::{Freedom, Motion};
use crate::analysis::orbit::Orbit;
use crate::analysis::runner::{bounds, sorted};
use crate::analysis::separate::separate;
use crate::analysis::tally::Species;
use crate::model::Moment;
use crate::model::pattern::Point;
use crate::model::rule::Rule;
use crate::support::progress::Progress;

const SHORTEST_WATCH: u64 = 4;
const LONGEST_PERIOD: u64 = 1024;
/// With more cells than this remembered, all are forgotten, which keeps memory level.
const MOST_REMEMBERED: usize = 1 << 20;

/// Cells that are periodic as a whole, with the first of them at the origin.
pub(super) struct Shape {
    /// The number of each object's kind.
    pub(super) objects: Vec<usize>,
    pub(super) track: Track,
    /// Kept only for ships, which may have to be drawn again.
    pub(super) orbit: Option<Orbit>,
}

/// A cell's place, counted from the first in its group.
type Offset = [i16; 2];

pub(super) struct Shapes {
    pub(super) rule: Rule,
    /// `None` for cells that aren't periodic.
    known: FxHashMap<Box<[Offset]>, Option<Rc<Shape>>>,
    remembered: usize,
    /// Each kind of object that has been met, without places.
    pub(super) kinds: Vec<Species>,
    numbers: FxHashMap<String, usize>,
    key: Vec<Offset>,
}

impl Shapes {
    pub(super) fn new(rule: Rule) -> Self {
        Self {
            rule,
            known: FxHashMap::default(),
            remembered: 0,
            kinds: Vec::new(),
            numbers: FxHashMap::default(),
            key: Vec::new(),
        }
    }

    /// Sorts the cells, and gives their shape. One that is new is worked out only if `is_worth_it` agrees.
    pub(super) fn of(
        &mut self,
        cells: &mut [Point],
        is_worth_it: impl FnOnce(&[Offset], Point) -> bool,
    ) -> Option<Rc<Shape>> {
        cells.sort_unstable();
        let first = *cells.first()?;
        self.key.clear();
        self.key.extend(cells.iter().map(|cell| [(cell.x - first.x) as i16, (cell.y - first.y) as i16]));
        if let Some(known) = self.known.get(&self.key[..]) {
            return known.clone();
        }
        if !is_worth_it(&self.key, first) {
            return None;
        }
        let pattern = cells.iter().map(|&cell| cell - first).collect();
        let (key, moment) = (self.key[..].into(), Moment { pattern, rule: self.rule, generation: 0 });
        let shape = self.add_up_pieces(&moment).or_else(|| self.analyse(&moment)).map(Rc::new);
        self.remembered += cells.len();
        if self.remembered > MOST_REMEMBERED {
            self.known = FxHashMap::default();
            self.remembered = 0;
        }
        self.known.insert(key, shape.clone());
        shape
    }

    /// The shape as a sum of still lifes and period 2 oscillators, if it is one. Most new shapes are only common
    /// objects that happen to lie close.
    fn add_up_pieces(&mut self, moment: &Moment) -> Option<Shape> {
        let pieces = separate(moment, SHORTEST_WATCH);
        if pieces.len() <= 1 || sorted(pieces.concat()) != sorted(moment.pattern.states()) {
            return None;
        }
        let motion = Motion { period: 1, shift: Point::default() };
        let mut track = Track { envelope: moment.pattern.bounds()?, motion };
        let mut objects = Vec::new();
        for piece in pieces {
            let mut cells: Vec<_> = piece.into_iter().map(|cell| cell.0).collect();
            let shape = self
                .of(&mut cells, |_, _| true)
                .filter(|it| it.orbit.is_none() && it.track.motion.period <= 2)?;
            track.envelope = track.envelope.union(shape.track.envelope.moved(cells[0]));
            track.motion.period = track.motion.period.max(shape.track.motion.period);
            objects.extend(&shape.objects);
        }
        Some(Shape { objects, track, orbit: None })
    }

    fn analyse(&mut self, moment: &Moment) -> Option<Shape> {
        let orbit = Orbit::find(moment, LONGEST_PERIOD, Freedom::PLANE)?;
        let ash = Ash::find(moment, (2 * orbit.motion.period).max(SHORTEST_WATCH), &Progress::default())?;
        let mut objects = Vec::new();
        for mut species in ash.species() {
            let count = std::mem::take(&mut species.places).len();
            objects.extend(std::iter::repeat_n(self.number_of(species), count));
        }
        let track = Track { envelope: bounds(orbit.phases.iter().flatten().copied())?, motion: orbit.motion };
        Some(Shape { objects, track, orbit: track.motion.is_moving().then_some(orbit) })
    }

    fn number_of(&mut self, species: Species) -> usize {
        *self.numbers.entry(species.apgcode.clone()).or_insert_with(|| {
            self.kinds.push(species);
            self.kinds.len() - 1
        })
    }
}

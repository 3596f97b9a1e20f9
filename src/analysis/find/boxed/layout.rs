//! A box's variables, and the constraints between them.

use super::implications::{self, ALIVE, CELLS, DEAD, ENTRIES, Implication, UNKNOWN};
use super::numbering::{Numbering, Variable};
use crate::analysis::find::periodic::Periodic;
use crate::analysis::find::transitions::BLOCK;
use crate::model::pattern::{Point, Rect};

/// A variable's part in a constraint: the value of its digit in that constraint's knowledge.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub(super) constraint: u32,
    pub(super) weight: u32,
}

pub(super) struct Layout {
    pub(super) implications: Vec<Implication>,
    pub(super) constraints: Vec<[Variable; CELLS]>,
    pub(super) uses: Vec<Box<[Use]>>,
    /// For each constraint, before anything is assumed.
    pub(super) knowledge: Vec<u32>,
    /// For each variable, before anything is assumed. A number that stands for no cell is dead.
    pub(super) states: Vec<u8>,
    /// For each variable, its phase and how many cells it stands for.
    pub(super) sizes: Vec<(u16, u16)>,
    /// For each layer, pairs of variables, each with a flag that is raised if the two differ.
    pub(super) comparisons: Vec<Vec<(Variable, Variable, u8)>>,
    /// The flags that a solution raises: one for having a live cell, and one for each shorter period that it lacks.
    pub(super) all_flags: u8,
    pub(super) layer_size: usize,
    /// From this layer on, a dead end is still one if it is met further down.
    pub(super) uniform_from: Option<usize>,
    pub(super) numbering: Numbering,
}

impl Layout {
    pub(super) fn new(wanted: &Periodic) -> Self {
        let &Periodic { period, room, shift, ref transitions, .. } = wanted;
        let numbering = Numbering::new(wanted);
        let (count, layer_size) = (numbering.outside() as usize + 1, numbering.layer_size());
        let mut layout = Self {
            implications: implications::table(transitions),
            constraints: Vec::new(),
            uses: Vec::new(),
            knowledge: Vec::new(),
            states: vec![DEAD; count],
            sizes: vec![(0, 0); count],
            comparisons: vec![Vec::new(); numbering.layers],
            all_flags: 0,
            layer_size,
            uniform_from: numbering.can_slide().then(|| numbering.lead(period - 1)),
            numbering,
        };
        for (cell, phase) in room.points().flat_map(|cell| (0..period).map(move |phase| (cell, phase))) {
            let variable = layout.numbering.variable(cell, phase) as usize;
            layout.states[variable] = UNKNOWN;
            layout.sizes[variable] = (phase as u16, layout.sizes[variable].1 + 1);
        }
        layout.add_constraints();

        layout.add_comparison(room, |numbering, _| numbering.outside());
        for count in transitions.repeat_counts(period, shift) {
            let part = Point::new(shift.x / count as i64, shift.y / count as i64);
            let area = room.union(room.moved(Point::default() - part));
            layout.add_comparison(area, |numbering, cell| numbering.variable(cell + part, period / count));
        }
        layout
    }

    fn add_constraints(&mut self) {
        let Periodic { period, room, shift, symmetry, ref transitions, .. } = self.numbering.wanted;
        let outside = self.numbering.outside();
        let mut uses = vec![Vec::<Use>::new(); self.states.len()];
        // Under a symmetry, the constraints on a cell's images say the same as its own.
        let is_first_image = |&cell: &Point| symmetry.images(cell, room).all(|image| cell <= image);
        for cell in room.padded(1).union(room.moved(shift)).points().filter(is_first_image) {
            for phase in 0..period {
                let variables: [_; CELLS] = std::array::from_fn(|index| match BLOCK.get(index) {
                    Some(&way) => self.numbering.variable(cell + way, phase),
                    None => self.numbering.variable(cell, phase + 1),
                });
                let constraint = self.constraints.len() as u32;
                let mut knowledge = ENTRIES * transitions.index_at(phase) as u32;
                for (&variable, digit) in variables.iter().zip(0..).filter(|it| *it.0 != outside) {
                    let (uses, weight) = (&mut uses[variable as usize], 3u32.pow(digit));
                    knowledge += weight * u32::from(UNKNOWN);
                    match uses.last_mut() {
                        Some(last) if last.constraint == constraint => last.weight += weight,
                        _ => uses.push(Use { constraint, weight }),
                    }
                }
                self.constraints.push(variables);
                self.knowledge.push(knowledge);
            }
        }
        self.uses = uses.into_iter().map(Vec::into_boxed_slice).collect();
    }

    /// Asks that some cell of the first phase differ from its `partner`. The two are always in the same layer.
    fn add_comparison(&mut self, area: Rect, partner: impl Fn(&Numbering, Point) -> Variable) {
        let flag = self.all_flags + 1;
        self.all_flags |= flag;
        for cell in area.points() {
            let (a, b) = (self.numbering.variable(cell, 0), partner(&self.numbering, cell));
            if a != b {
                self.comparisons[a.min(b) as usize / self.layer_size].push((a, b, flag));
            }
        }
    }

    /// The cells of the first phase that are known to be alive.
    pub(super) fn live_cells(&self, states: &[u8]) -> Vec<Point> {
        let is_alive = |&cell: &Point| states[self.numbering.variable(cell, 0) as usize] == ALIVE;
        self.numbering.wanted.room.points().filter(is_alive).collect()
    }
}

//! A box's cells in every phase, numbered in the order in which they are guessed, and the constraints between them.
//!
//! A *layer* is one row of each phase. A ship's later phases are further forward, so their rows are taken from further
//! forward too. Then no constraint reaches over more than three layers, and every layer is like every other.

use super::implications::{self, ALIVE, CELLS, DEAD, ENTRIES, Implication, UNKNOWN};
use crate::analysis::find::periodic::{Axes, Periodic};
use crate::analysis::find::transitions::BLOCK;
use crate::model::pattern::{Point, Rect};

/// A cell in one phase, together with those that the symmetry ties to it.
pub(super) type Variable = u32;
/// Some variables, and the states that they are taken to have.
pub(super) type Assumptions = Vec<(Variable, u8)>;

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

pub(super) struct Numbering {
    pub(super) wanted: Periodic,
    axes: Axes,
    /// In those axes.
    shift: Point,
    /// The place in its layer of each column of each phase.
    places: Vec<usize>,
    layers: usize,
}

impl Numbering {
    fn new(wanted: &Periodic) -> Self {
        let &Periodic { period, room, symmetry, shift, .. } = wanted;
        // The time grows far faster with a row's free cells than with the number of rows.
        let free = |side: u64, flips| {
            if symmetry.members().any(|member| member.flips() == Some(flips)) { side.div_ceil(2) } else { side }
        };
        let (row, column) = (free(room.width(), (true, false)), free(room.height(), (false, true)));
        let is_sideways = (column, shift.y.abs()) < (row, shift.x.abs());
        let axes = Axes::new(room, shift, is_sideways ^ (crate::knob("SIDE", 0) == 1));
        let shift = axes.direction_from_grid(shift);

        let mut order: Vec<_> = (0..axes.width).flat_map(|x| (0..period as i64).map(move |t| (x, t))).collect();
        let mode = crate::knob("ORDER", 0);
        order.sort_by_key(|&(x, t)| {
            let (a, s, c) = (x * period as i64 - t * shift.x, (-t * shift.y) % period as i64, (2 * x - axes.width + 1).abs());
            match mode { 0 => (a, s, t), 1 => (s, t, a), 2 => (c, s, t), 3 => (s, t, c), 4 => (a, -s, -t), 5 => (c, -s, -t), 6 => (-s, -t, c), _ => (s, a, t) }
        });
        let mut places = vec![0; order.len()];
        for (place, &(x, t)) in order.iter().enumerate() {
            places[x as usize * period + t as usize] = place;
        }
        let mut numbering = Self { wanted: wanted.clone(), axes, shift, places, layers: 0 };
        numbering.layers = axes.height as usize + numbering.lead(period - 1);
        numbering
    }

    /// How many layers further down a phase's rows are than the first phase's.
    fn lead(&self, phase: usize) -> usize {
        phase * self.shift.y.unsigned_abs() as usize / self.wanted.period
    }

    /// The variable after the last, which stands for every cell outside the box.
    pub(super) fn outside(&self) -> Variable {
        (self.layers * self.places.len()) as Variable
    }

    /// The variable of a cell on the grid. The phase may be the period itself.
    pub(super) fn variable(&self, cell: Point, phase: usize) -> Variable {
        let Periodic { period, room, symmetry, shift, .. } = self.wanted;
        let (cell, phase) = if phase == period { (cell - shift, 0) } else { (cell, phase) };
        if !room.contains(cell) {
            return self.outside();
        }
        let number = |image| {
            let Point { x, y } = self.axes.cell_from_grid(image);
            (y as usize + self.lead(phase)) * self.places.len() + self.places[x as usize * period + phase]
        };
        symmetry.images(cell, room).map(number).fold(self.outside(), |least, it| least.min(it as Variable))
    }

    /// Whether a solution can be moved along the box, and is then another.
    fn can_slide(&self) -> bool {
        self.wanted.fixed.is_empty() && self.wanted.symmetry.keeps(self.axes.along)
    }

    /// Cases that between them cover every solution, or a copy of it that is moved, mirrored or in another phase.
    /// Each says which cell is the first to be alive.
    pub(super) fn cases(&self) -> Vec<Assumptions> {
        let Periodic { period, symmetry, ref transitions, ref fixed, .. } = self.wanted;
        if !fixed.is_empty() {
            return vec![fixed.iter().map(|&(cell, is_alive)| (self.variable(cell, 0), is_alive.into())).collect()];
        }
        let Axes { width, height, across, .. } = self.axes;
        let at = |x, y, phase| self.variable(self.axes.cell_on_grid(Point::new(x, y)), phase);
        let is_oscillator = self.shift == Point::default();
        if !is_oscillator && !self.can_slide() {
            return vec![Vec::new()];
        }
        // A ship that moves one row fits its box from whichever phase it is started.
        let can_start_anywhere = self.shift == Point::new(0, -1) && !transitions.alternates();
        let can_mirror = self.shift.x == 0
            && self.can_slide()
            && symmetry.keeps(across)
            && transitions.in_axes(|cell| self.axes.direction_on_grid(cell)).is_symmetric_left_to_right();
        let phases = if can_start_anywhere { 1 } else { period };
        let first_phases = if is_oscillator { transitions.tables.len() } else { phases };

        let rows = if self.can_slide() { 1 } else { height };
        let (mut cases, mut dead) = (Vec::new(), Assumptions::new());
        for Point { x, y } in Rect::sized(Point::default(), width as u64, rows as u64).points() {
            for phase in 0..phases {
                let first = at(x, y, phase);
                if dead.contains(&(first, DEAD)) {
                    continue;
                }
                if phase < first_phases {
                    cases.push([&dead[..], &[(first, ALIVE)]].concat());
                }
                dead.push((first, DEAD));
            }
            if can_mirror {
                dead.extend((0..phases).map(|phase| (at(width - 1 - x, y, phase), DEAD)));
            }
        }
        cases
    }
}

impl Layout {
    pub(super) fn new(wanted: &Periodic) -> Self {
        let &Periodic { period, room, shift, ref transitions, .. } = wanted;
        let numbering = Numbering::new(wanted);
        let (count, layer_size) = (numbering.outside() as usize + 1, numbering.places.len());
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

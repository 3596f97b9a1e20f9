//! The parts that a search is split into, each of which assumes the states of some variables.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::implications::{ALIVE, DEAD};
use super::numbering::{Numbering, Variable};
use crate::analysis::find::periodic::{Axes, Periodic};
use crate::model::pattern::{Point, Rect};

#[derive(Clone, Default)]
pub(super) struct Case {
    /// The first `dead_count` of these are dead. A large box has many cases, so they share one list.
    dead: Arc<[Variable]>,
    dead_count: usize,
    others: Vec<(Variable, u8)>,
}

impl Case {
    /// Cases that between them cover every solution, or a copy of it that is moved, mirrored or in another phase.
    /// Each says which cell is the first to be alive.
    pub(super) fn all(numbering: &Numbering) -> Vec<Self> {
        let Periodic { period, symmetry, ref transitions, ref fixed, .. } = numbering.wanted;
        let (axes, shift, can_slide) = (numbering.axes, numbering.shift, numbering.can_slide());
        let is_oscillator = shift == Point::default();
        if !fixed.is_empty() || !is_oscillator && !can_slide {
            let fixed = fixed.iter().map(|&(cell, is_alive)| (numbering.variable(cell, 0), is_alive.into()));
            return vec![Self::default().with(fixed)];
        }
        let Axes { width, height, across, .. } = axes;
        let at = |x, y, phase| numbering.variable(axes.cell_on_grid(Point::new(x, y)), phase);
        // A ship that moves one row fits its box from whichever phase it is started.
        let can_start_anywhere = shift == Point::new(0, -1) && !transitions.alternates();
        let can_mirror = shift.x == 0
            && can_slide
            && symmetry.keeps(across)
            && transitions.in_axes(|cell| axes.direction_on_grid(cell)).is_symmetric_left_to_right();
        let phases = if can_start_anywhere { 1 } else { period };
        let first_phases = if is_oscillator { transitions.tables.len() } else { phases };

        let rows = if can_slide { 1 } else { height };
        let (mut firsts, mut dead, mut is_dead) = (Vec::new(), Vec::new(), FxHashSet::default());
        for Point { x, y } in Rect::sized(Point::default(), width as u64, rows as u64).points() {
            for (phase, first) in (0..phases).map(|phase| (phase, at(x, y, phase))) {
                if is_dead.insert(first) {
                    firsts.extend((phase < first_phases).then_some((dead.len(), first)));
                    dead.push(first);
                }
            }
            if can_mirror {
                let images = (0..phases).map(|phase| at(width - 1 - x, y, phase));
                dead.extend(images.filter(|&image| is_dead.insert(image)));
            }
        }
        let dead: Arc<[_]> = dead.into();
        let case =
            |(dead_count, first)| Self { dead: dead.clone(), dead_count, others: vec![(first, ALIVE)] };
        firsts.into_iter().map(case).collect()
    }

    pub(super) fn with(&self, more: impl Iterator<Item = (Variable, u8)>) -> Self {
        let mut case = self.clone();
        case.others.extend(more);
        case
    }

    pub(super) fn assumptions(&self) -> impl Iterator<Item = (Variable, u8)> {
        self.dead[..self.dead_count]
            .iter()
            .map(|&variable| (variable, DEAD))
            .chain(self.others.iter().copied())
    }
}

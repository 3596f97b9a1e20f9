//! The exact generation at which a soup settles. The quick census gives only one by which it had.

use super::QuickCensus;
use crate::analysis::ash::Ash;

use crate::engine::soup_grid::SoupGrid;
use crate::engine::{Engine, Options, Universe};
use crate::model::Moment;
use crate::model::pattern::Point;
use crate::support::progress::Progress;

/// Most soups have settled only this long before they are known to have.
const USUAL_DELAY: u64 = 16 * SoupGrid::ROUND;

impl QuickCensus {
    /// The arguments after the soup are from its [`Remains`](super::Remains). It gives `None` if only the full census can tell.
    ///
    /// Once a pattern matches its ash run backward, it always will. So the generation can be found by binary search.
    pub(crate) fn lifespan(&mut self, soup: &[Point], settled_by: u64, period: u64) -> Option<u64> {
        let (mut settled, mut delay) = (u128::from(settled_by), USUAL_DELAY);
        let mut earlier = self.moment_at(soup, settled_by.saturating_sub(delay))?;
        let ash = Ash::find(&run_to(&earlier, settled)?, period, &Progress::default())?;
        while settled > 0 && ash.matches(&earlier) {
            (settled, delay) = (earlier.generation, 3 * delay);
            earlier = self.moment_at(soup, settled_by.saturating_sub(delay))?;
        }
        while settled - earlier.generation > 1 {
            let middle = run_to(&earlier, settled.midpoint(earlier.generation))?;
            if ash.matches(&middle) {
                settled = middle.generation;
            } else {
                earlier = middle;
            }
        }
        settled.try_into().ok()
    }

    /// The soup at the end of a round.
    fn moment_at(&mut self, soup: &[Point], generation: u64) -> Option<Moment> {
        self.start(soup).ok()?;
        for end in (SoupGrid::ROUND..=generation).step_by(SoupGrid::ROUND as usize) {
            self.run_round(end).ok()?;
        }
        let mut cells: Vec<_> =
            self.ships.escaping.iter().flat_map(|ship| ship.cells_at(generation)).collect();
        self.grid.for_each_cell(|cell| cells.push(cell));
        Some(Moment {
            pattern: cells.into_iter().collect(),
            rule: self.shapes.rule,
            generation: generation.into(),
        })
    }
}

fn run_to(from: &Moment, generation: u128) -> Option<Moment> {
    let mut universe = Universe::at(from.clone(), Options { engine: Engine::Tiles, ..Options::default() });
    universe.advance(generation - from.generation).ok()?;
    Some(universe.moment())
}

//! The grid for soups, whose windows and sets of lanes have seams that the tiles' don't.

use super::*;
use crate::engine::soup_grid::SoupGrid;
use crate::model::pattern::Pattern;

#[test]
fn the_soup_grid_runs_cells_exactly_wherever_they_lie() {
    let mut random = Rng::with_seed(7);
    for rule in ["B3/S23", "B36/S125", "B3/S2-i34q", "B2/S", "B2-a/S12", "B2/S34H"] {
        let rule = rule.parse().unwrap();
        let mut grid = SoupGrid::new(&rule).unwrap();
        for _ in 0..6 {
            grid.clear();
            let mut expected = Moment { rule, ..Moment::default() };
            // Bands meet every 216 rows.
            let corner = Point::new(random.i64(250..1250), 216 * random.i64(2..6) - random.i64(0..60));
            for round in 0..4 {
                if round % 2 == 0 {
                    let place = |_| corner + Point::new(random.i64(0..14), random.i64(0..14) + 20 * round);
                    let added: Pattern = (0..90).map(place).collect();
                    assert!(grid.add(added.cells()).is_ok());
                    expected.pattern = expected.pattern.union(&added);
                }
                assert!(grid.run_round().is_ok());
                (0..SoupGrid::ROUND).for_each(|_| expected = step_plainly(&expected));
                let mut cells = Vec::new();
                grid.for_each_cell(|cell| cells.push(cell));
                assert_eq!(cells.into_iter().collect::<Pattern>(), expected.pattern, "{rule} at {corner:?}");
            }
        }
    }
}

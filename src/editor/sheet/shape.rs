//! The shapes of selections that aren't rectangles. A shape is a pattern with a cell wherever it covers one.

use crate::model::pattern::{Pattern, Point, Rect};

/// A lasso is drawn on a screen, so it spans far fewer pixels than this, unless the view jumps meanwhile.
const MOST_ROWS: u64 = 1 << 14;

/// The cells and their neighbours.
pub(super) fn with_halo(cells: &Pattern) -> Pattern {
    let spread = |pattern: Pattern, way: Point| {
        let sides = [way, Point::default() - way].map(|way| pattern.moved(way).unwrap_or_default());
        pattern.union(&sides[0]).union(&sides[1])
    };
    spread(spread(cells.map_states(|_| 1), Point::new(1, 0)), Point::new(0, 1))
}

/// The squares of side 2^`level` whose middles are inside the polygon with these cells for corners.
pub(super) fn enclosed_by(corners: &[Point], level: u8) -> Pattern {
    let corners: Vec<_> = corners.iter().map(|cell| Point::new(cell.x >> level, cell.y >> level)).collect();
    let bounds = Rect::around(corners.iter().copied());
    let Some(bounds) = bounds.filter(|it| it.width().max(it.height()) <= MOST_ROWS) else {
        return Pattern::default();
    };
    let mut shape = Pattern::default();
    for y in bounds.top..=bounds.bottom {
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let crossing = edges.filter(|(from, to)| (from.y > y) != (to.y > y));
        let mut columns: Vec<_> =
            crossing.map(|(from, to)| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y)).collect();
        columns.sort_unstable();
        for &[left, right] in columns.as_chunks().0 {
            let corner = Point::new(left << level, y << level);
            let run = Rect::sized(
                corner,
                (right.abs_diff(left) + 1).saturating_mul(1 << level).min(1 << 60),
                1 << level,
            );
            shape = shape.union(
                &run.intersection(Rect::UNIVERSE).map(|run| Pattern::solid(run, 1)).unwrap_or_default(),
            );
        }
    }
    shape
}

//! What a tile sees over the edge of a bounded grid.

use super::tile::{Cells, MARGIN, SIDE, area_of, corner_of};
use crate::pattern::node::bit_span;
use crate::pattern::{Point, REACH, Rect};
use crate::rule::{Edges, Topology};

/// A window's rows, dealt out as a tile's window is: its own first, then those below, then those above.
pub(super) type Rows = [[u32; 8]; 4];

fn row_mut(rows: &mut Rows, y_in_tile: i64) -> &mut u32 {
    let y = y_in_tile.rem_euclid(32) as usize;
    &mut rows[y % 4][y / 4]
}

/// The grid, with an infinite side going on past the end of the coordinates, which is not a wall.
pub(super) fn grid_area(topology: Topology) -> Rect {
    let Rect { left, top, right, bottom } = topology.area();
    let [left, top, right, bottom] = [left, top, right, bottom].map(|edge| edge + edge / REACH * 8 * SIDE);
    Rect { left, top, right, bottom }
}

/// The cells of a tile's window that are on the grid.
pub(super) fn on_grid(corner: Point, topology: Topology) -> Rows {
    let window = area_of(corner).padded(MARGIN);
    let mut rows = Rows::default();
    if let Some(inside) = window.intersection(grid_area(topology)) {
        for y in inside.top..=inside.bottom {
            *row_mut(&mut rows, y - corner.y) =
                bit_span(inside.left - window.left, inside.right - window.left);
        }
    }
    rows
}

/// Calls `visit` with each run of cells that a tile sees over an edge: where it appears, where it
/// really is, and its length. No run leaves the tile in which it starts.
fn for_each_run_across(corner: Point, topology: Topology, mut visit: impl FnMut(Point, Point, i64)) {
    let grid = grid_area(topology);
    let (depth, longest) = match topology.edges() {
        Edges::Walls => return,
        Edges::Torus { .. } => (MARGIN, SIDE),
        _ => (1, 1),
    };
    let Some(seen) = area_of(corner).intersection(grid).map(|own| own.padded(depth)) else { return };
    for y in seen.top..=seen.bottom {
        let mut x = seen.left;
        while x <= seen.right {
            let at = Point::new(x, y);
            let Some(source) = topology.fold(at).filter(|&source| source != at) else {
                x = grid.right + 1;
                continue;
            };
            let room = (seen.right - x)
                .min(grid.right.saturating_sub(source.x))
                .min(corner_of(source).x + SIDE - 1 - source.x);
            let before_grid = if x < grid.left { grid.left - x } else { SIDE };
            let length = (room + 1).min(longest).min(before_grid);
            visit(at, source, length);
            x += length;
        }
    }
}

/// The live cells that a tile's window shows over the edge, given the tile at each corner.
pub(super) fn seen_across<'a>(
    corner: Point,
    topology: Topology,
    tile_at: impl Fn(Point) -> &'a Cells,
) -> Rows {
    let mut rows = Rows::default();
    let mut last: Option<(Point, &Cells)> = None;
    for_each_run_across(corner, topology, |at, source, length| {
        let source_corner = corner_of(source);
        last.take_if(|last| last.0 != source_corner);
        let (_, cells) = last.get_or_insert_with(|| (source_corner, tile_at(source_corner)));
        let within = source - source_corner;
        let bits = cells.row(within.y as usize) >> within.x & bit_span(0, length - 1);
        *row_mut(&mut rows, at.y - corner.y) |= bits << (at.x - corner.x + MARGIN);
    });
    rows
}

/// The corners of the tiles that this one sees over an edge, which are also those that see it.
pub(super) fn tiles_across(corner: Point, topology: Topology) -> Vec<Point> {
    let mut corners = Vec::new();
    for_each_run_across(corner, topology, |_, source, _| corners.push(corner_of(source)));
    corners.sort_unstable();
    corners.dedup();
    corners
}

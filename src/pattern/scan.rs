//! Visiting a pattern's cells. These walks take time in proportion to the cells, not to the tree.

use super::node::{LEAF_LEVEL, LEAF_SIDE, Node, Rows, Square, set_bits};
use super::{Pattern, Point};

impl Pattern {
    /// Every live cell, in no particular order.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.leaves().flat_map(|(corner, rows)| {
            (0..)
                .zip(rows)
                .flat_map(move |(y, &row)| set_bits(row).map(move |x| corner + Point::new(x as i64, y)))
        })
    }

    /// Every leaf with its corner, near ones together.
    pub(crate) fn leaves(&self) -> impl Iterator<Item = (Point, &Rows)> {
        let mut waiting: Vec<(&Node, Square)> = vec![self.root()];
        std::iter::from_fn(move || {
            loop {
                match waiting.pop()? {
                    (Node::Empty, _) => {}
                    (Node::Leaf { rows, .. }, square) => return Some((square.corner, &**rows)),
                    (node, square) => {
                        waiting.extend((0..4).rev().map(|at| (&node.children()[at], square.child(at))))
                    }
                }
            }
        })
    }

    /// Calls `visit` with the start and length of each horizontal run of live cells, in reading order.
    pub(crate) fn try_for_each_run<E>(
        &self,
        mut visit: impl FnMut(Point, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let (root, square) = self.root();
        scan_band(&[(square.corner.x, root)], square.corner.y, square.level, &mut visit)
    }
}

/// Scans nodes of one level that stand side by side, each given with its left edge.
fn scan_band<E>(
    band: &[(i64, &Node)],
    top: i64,
    level: u8,
    visit: &mut impl FnMut(Point, u64) -> Result<(), E>,
) -> Result<(), E> {
    if band.is_empty() {
        return Ok(());
    }
    if level == LEAF_LEVEL {
        return (0..LEAF_SIDE).try_for_each(|row| scan_row(band, top, row, visit));
    }
    for south in 0..2 {
        let half = |offset: usize| (offset as i64) << (level - 1);
        let children = band.iter().flat_map(|&(left, node)| {
            [0, 1].map(|east| (left.wrapping_add(half(east)), &node.children()[2 * south + east]))
        });
        let children: Vec<_> = children.filter(|(_, child)| !child.is_empty()).collect();
        scan_band(&children, top.wrapping_add(half(south)), level - 1, visit)?;
    }
    Ok(())
}

fn scan_row<E>(
    leaves: &[(i64, &Node)],
    top: i64,
    row: usize,
    visit: &mut impl FnMut(Point, u64) -> Result<(), E>,
) -> Result<(), E> {
    let mut report = |run: std::ops::Range<i64>| match run.is_empty() {
        true => Ok(()),
        false => visit(Point::new(run.start, top + row as i64), run.end.abs_diff(run.start)),
    };
    let mut run = 0..0;
    for &(left, leaf) in leaves {
        let bits = leaf.rows()[row];
        for (first, last) in set_bits(bits & !(bits << 1)).zip(set_bits(bits & !(bits >> 1))) {
            let (start, end) = (left + first as i64, left + last as i64 + 1);
            if start != run.end {
                report(std::mem::replace(&mut run, start..end))?;
            }
            run.end = end;
        }
    }
    report(run)
}

//! Removing escaping ships from the grid, and putting them back if anything could catch them.

use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::shapes::{Shape, Shapes};
use crate::analysis::meeting::Track;
use crate::analysis::motion::Motion;
use crate::engine::soup_grid::{Island, Overflow, SoupGrid};
use crate::model::pattern::{Point, Rect};

/// An island with more cells than this isn't searched for ships.
const MOST_CELLS: u32 = 64;
/// Cells this near are looked up together, so that ships of one speed in different groups are clear of each other.
const GROUP_REACH: i64 = 9;

pub(super) struct Ship {
    pub(super) shape: Rc<Shape>,
    /// Where its first cell was at generation `since`.
    place: Point,
    since: u64,
    /// While it is on the grid, its island's part of the list of tiles.
    island: Option<Range<usize>>,
}

impl Ship {
    pub(super) fn cells_at(&self, generation: u64) -> impl Iterator<Item = Point> {
        let cells =
            self.shape.orbit.iter().flat_map(move |orbit| orbit.cells_at((generation - self.since) as i64));
        cells.map(|cell| cell.0 + self.place)
    }

    fn track_at(&self, generation: u64) -> Track {
        let Track { envelope, motion } = self.shape.track;
        // It may be part of the way through a period.
        let track = Track { envelope: envelope.union(envelope.moved(motion.shift)), motion };
        track.moved(self.place + motion.travel((generation - self.since) as i64))
    }
}

#[derive(Default)]
pub(super) struct Ships {
    /// Between calls to `review`, these are all off the grid, and none will meet another or enter `reach`.
    pub(super) escaping: Vec<Ship>,
    /// The area that the cells on the grid can reach in a round.
    pub(super) reach: Option<Rect>,
    /// Where each unknown shape in this soup was last seen, by its hash. Only one that is seen in another place can be a ship.
    last_seen: FxHashMap<u64, Point>,
    tiles: Vec<Point>,
    island: Vec<Point>,
    cells: Vec<Point>,
}

impl Ships {
    pub(super) fn clear(&mut self) {
        self.escaping.clear();
        self.last_seen.clear();
    }

    /// Call this after each round. It removes the islands that are only ships, and keeps on the grid, or puts back,
    /// any ship that may collide.
    pub(super) fn review(
        &mut self,
        grid: &mut SoupGrid,
        shapes: &mut Shapes,
        now: u64,
    ) -> Result<(), Overflow> {
        let mut buffer = std::mem::take(&mut self.island);
        let (known, last_reach) = (self.escaping.len(), self.reach);
        self.tiles.clear();
        self.reach = grid.reach_without(&mut buffer, |island| {
            let before = self.escaping.len();
            let is_only_ships = island.has_at_most(MOST_CELLS) && self.add_ships(&island, shapes, now);
            if !is_only_ships {
                self.escaping.truncate(before);
            }
            is_only_ships
        });
        self.island = buffer;
        let has_new_ships = self.escaping.len() > known;
        if !has_new_ships && last_reach.zip(self.reach).is_some_and(|(last, now)| last.encloses(now)) {
            return Ok(());
        }
        while let Some(at) = self.first_that_may_collide(shapes, now, has_new_ships) {
            // An island is removed whole or not at all, so the other ships in it must stay too.
            let island = self.escaping[at].island.clone();
            let is_with_it = |ship: &Ship| island.is_some() && ship.island == island;
            let mut staying = Some(self.escaping.swap_remove(at));
            while let Some(ship) = staying {
                self.extend_reach(ship.track_at(now).envelope.padded(SoupGrid::ROUND as i64));
                if ship.island.is_none() {
                    // It had been removed.
                    grid.add(ship.cells_at(now))?;
                }
                staying = self.escaping.iter().position(is_with_it).map(|at| self.escaping.swap_remove(at));
            }
        }
        for ship in &mut self.escaping {
            if let Some(island) = ship.island.take() {
                grid.remove(&self.tiles[island]);
            }
        }
        Ok(())
    }

    fn extend_reach(&mut self, area: Rect) {
        self.reach = Some(self.reach.map_or(area, |reach| reach.union(area)));
    }

    /// Adds the island's groups of cells to `escaping`, and tells whether all of them were ships. It stops at the
    /// first that isn't.
    fn add_ships(&mut self, island: &Island, shapes: &mut Shapes, now: u64) -> bool {
        self.cells.clear();
        island.for_each_cell(|cell| self.cells.push(cell));
        let tiles = self.tiles.len()..self.tiles.len() + island.tiles().len();
        let mut rest = &mut self.cells[..];
        while !rest.is_empty() {
            let count = gather_group(rest);
            let (group, others) = rest.split_at_mut(count);
            rest = others;
            let shape = shapes.of(group, |key, place| {
                self.last_seen.insert(FxBuildHasher.hash_one(key), place).is_some_and(|last| last != place)
            });
            let Some(shape) = shape.filter(|shape| shape.orbit.is_some()) else { return false };
            self.escaping.push(Ship { shape, place: group[0], since: now, island: Some(tiles.clone()) });
        }
        self.tiles.extend(island.tiles());
        true
    }

    fn first_that_may_collide(&self, shapes: &Shapes, now: u64, has_new_ships: bool) -> Option<usize> {
        let at_rest = Motion { period: 1, shift: Point::default() };
        let reach = self.reach.map(|envelope| Track { envelope, motion: at_rest });
        let may_meet = |ship: &Ship, other: Track| ship.track_at(now).may_meet(other, &shapes.rule);
        let enters_reach = |ship: &Ship| reach.is_some_and(|reach| may_meet(ship, reach));
        let meets_another = |ship: &Ship| {
            let mut others = self.escaping.iter().filter(|&other| !std::ptr::eq(other, ship));
            ship.island.is_some() && others.any(|other| may_meet(ship, other.track_at(now)))
        };
        let entering = self.escaping.iter().position(enters_reach);
        if entering.is_some() || !has_new_ships {
            return entering;
        }
        self.escaping.iter().position(meets_another)
    }
}

/// Moves to the front the cells that are near the first, or near those, and tells how many they are.
fn gather_group(cells: &mut [Point]) -> usize {
    let (mut area, mut count) = (Rect::spanning(cells[0], cells[0]).padded(GROUP_REACH), 1);
    loop {
        let before = count;
        for at in before..cells.len() {
            if area.contains(cells[at]) {
                area = area.union(Rect::spanning(cells[at], cells[at]).padded(GROUP_REACH));
                cells.swap(at, count);
                count += 1;
            }
        }
        if count == before || count == cells.len() {
            return count;
        }
    }
}

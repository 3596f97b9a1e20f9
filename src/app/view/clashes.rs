//! The grid's cells that placing the ghost would cover or clear, and those that it matches exactly.

use bevy::prelude::*;

use super::camera::View;
use super::ghost::Ghost;
use crate::app::Stage;
use crate::app::simulation::Sheets;
use crate::editor::sheet::Blend;
use crate::model::pattern::{Pattern, Point, Rect};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Clashes>().add_systems(Update, find_clashes.in_set(Stage::MoveCamera));
}

/// With a larger ghost, only what is in sight is compared, and only while single cells are.
const SMALL: usize = 32 << 10;

#[derive(Resource, Default)]
pub(crate) struct Clashes {
    pub(crate) cells: Pattern,
    pub(crate) matches: Pattern,
    /// Whether all of the ghost was compared.
    pub(crate) is_whole: bool,
    /// The grid's cells and the ghost's, and where and how they were compared.
    found_for: Option<([Pattern; 2], (Point, Rect, Blend))>,
}

fn find_clashes(mut clashes: ResMut<Clashes>, ghost: Res<Ghost>, sheets: Res<Sheets>, view: Res<View>) {
    let Some((stamp, at)) = ghost.shown() else {
        *clashes = default();
        return;
    };
    let (whole, offset) = (stamp.bounds_at(at), stamp.offset_to(at));
    let area = match stamp.bytes() <= SMALL && whole.area() <= 1 << 24 {
        true => whole.intersection(Rect::UNIVERSE),
        false => whole.intersection(view.visible_cells()).filter(|_| view.zoom.texel_level() == 0),
    };
    let Some(area) = area else {
        *clashes = default();
        return;
    };
    let (grid, how) = (sheets.sheet().moment(), (offset, area, ghost.blend));
    let is_known = |([under, over], known): &([Pattern; 2], _)| {
        *known == how && under.is_clone_of(&grid.pattern) && over.is_clone_of(stamp.pattern())
    };
    if !clashes.found_for.as_ref().is_some_and(is_known) {
        let cells = stamp.pattern().inside(area.moved(Point::default() - offset)).shifted(offset);
        let cells = cells.map_states(|state| grid.rule.adopt(&stamp.rule(), state));
        let matches = ghost.blend.matches(&grid.pattern, &cells, area, &grid.rule).map_states(|_| 1);
        *clashes = Clashes {
            cells: ghost
                .blend
                .clashes(&grid.pattern, &cells, area, &grid.rule)
                .without(&matches)
                .map_states(|_| 1),
            matches,
            is_whole: area == whole,
            found_for: Some(([grid.pattern.clone(), stamp.pattern().clone()], how)),
        };
    }
}

//! Offering to switch to the ghost's rule, for as long as that would still put things right.

use bevy::prelude::*;

use super::ghost::{Ghost, Placed, finish_change, withdraw_offer};
use crate::app::CollectResults;
use crate::app::notices::{Notice, Notices};
use crate::app::simulation::Sheets;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(CollectResults, (compare_rules, forget_placings).chain().after(finish_change));
}

fn compare_rules(mut ghost: ResMut<Ghost>, sheets: Res<Sheets>, mut notices: ResMut<Notices>) {
    let grid = sheets.sheet().moment();
    let now = (sheets.shown().id(), ghost.stamp().map_or(grid.rule, |it| it.rule_when_placed_on(grid)));
    // The ghost goes along to another tab, but is no longer pinned there.
    if ghost.compared_with.as_ref().is_some_and(|(tab, _)| *tab != now.0) {
        ghost.unpin();
    }
    if ghost.compared_with.replace(now) != Some(now) {
        withdraw_offer(&mut notices);
        if let Some(stamp) = ghost.stamp().filter(|stamp| !stamp.is_at_home_in(&now.1)) {
            let notice = Notice::OtherRule { theirs: stamp.rule_on_grid_of(&grid.rule), ours: grid.rule };
            notices.add_about(Some(now.0), notice);
        }
    }
}

/// Once the sheet has been run or edited, placing the ghost again would add other cells.
fn forget_placings(mut ghost: ResMut<Ghost>, sheets: Res<Sheets>, mut notices: ResMut<Notices>) {
    let now = (sheets.sheet().revision(), sheets.sheet().generation());
    if ghost.placed.edits.is_empty()
        || !sheets.sheet().is_idle()
        || *ghost.placed.outcome.get_or_insert(now) == now
    {
        return;
    }
    ghost.placed = Placed::default();
    if !ghost.is_held() {
        withdraw_offer(&mut notices);
    }
}

//! The ghost: a pasted or library pattern that follows the pointer until it is placed.

use bevy::prelude::*;

use super::action::Action;
use super::history::Editor;
use super::notices::Notices;
use super::selection::Selection;
use crate::formats::Loaded;
use crate::pattern::{Pattern, Point, Rect};
use crate::rule::Topology;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Ghost>().add_observer(pick_up).add_observer(turn_ghost);
}

#[derive(Resource, Default)]
pub(super) struct Ghost(Option<(Pattern, Rect)>);

/// Makes a pattern the ghost.
#[derive(Event)]
pub(super) struct PickUp(pub(super) Loaded);

impl Ghost {
    pub(super) fn is_held(&self) -> bool {
        self.0.is_some()
    }

    /// The cells, how far to move them to centre them on `cell`, and where they then lie.
    pub(super) fn over(&self, cell: Point) -> Option<(&Pattern, Point, Rect)> {
        let (pattern, bounds) = self.0.as_ref()?;
        let offset = cell - bounds.centre();
        Some((pattern, offset, bounds.moved(offset)))
    }

    /// Adds the ghost's cells to the grid, and lets go of it unless it is to be kept for another copy.
    pub(super) fn place(&mut self, cell: Point, keep: bool, editor: &mut Editor) {
        let Some(cells) = self.over(cell).and_then(|(pattern, offset, _)| pattern.moved(offset)) else {
            return;
        };
        editor.begin("placing a pattern");
        editor.set_pattern(editor.grid.pattern().union(&cells));
        *editor.selection = Selection::default();
        self.0 = self.0.take().filter(|_| keep);
    }

    /// Lets go of it unplaced, and with it any offer to switch to its rule.
    pub(super) fn dismiss(&mut self, notices: &mut Notices) {
        if self.0.take().is_some() {
            notices.withdraw_offers();
        }
    }
}

fn pick_up(picked: On<PickUp>, mut ghost: ResMut<Ghost>, mut editor: Editor) {
    let Loaded { document, warnings } = &picked.0;
    ghost.dismiss(&mut editor.notices);
    editor.notices.warn_all(warnings);
    ghost.0 = document.pattern.bounds().map(|bounds| (document.pattern.clone(), bounds));
    let ours = editor.grid.moment().rule;
    if !ghost.is_held() {
        editor.notices.tell("That pattern has no live cells.");
    } else if !document.rule.acts_like(&ours) {
        let [theirs, ours_named] = [document.rule, ours]
            .map(|rule| rule.name().map_or_else(|| rule.on(Topology::PLANE).to_string(), str::to_owned));
        let text = format!("That pattern's rule is {theirs}, but this grid runs {ours_named}.");
        editor.notices.offer(
            text,
            "Switch to its rule".into(),
            Action::SetRule(document.rule.on(ours.topology())),
        );
    }
}

fn turn_ghost(action: On<Action>, mut ghost: ResMut<Ghost>) {
    if let (Action::Turn(turn), Some((pattern, bounds))) = (*action, &mut ghost.0)
        && let Some(turned) = pattern.turned(turn, *bounds)
    {
        (*pattern, *bounds) = (turned, turn.in_place(*bounds));
    }
}

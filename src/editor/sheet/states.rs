//! What editing must know of states: carrying cells to another rule, and laying them over others.

use crate::model::pattern::Pattern;
use crate::model::rule::Rule;

/// The state that History and Super leave where a cell has lived.
const TRAIL: u8 = 2;

/// What was lost in carrying cells from one rule to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Dropped {
    /// The cells that are gone, or have lost their marks.
    pub(crate) cells: u128,
    /// The lowest and the highest state that they were in.
    pub(crate) states: [u8; 2],
    pub(crate) were_marks: bool,
    pub(crate) to: Rule,
}

/// A pattern of the rule `from`, as it is under the rule `to`.
pub(super) fn adopted(pattern: &Pattern, from: &Rule, to: &Rule) -> (Pattern, Option<Dropped>) {
    let lost = pattern.map_states(|state| if to.adopt(from, state) == state { 0 } else { state });
    if lost.is_empty() {
        return (pattern.clone(), None);
    }
    let span = lost.root().0.states();
    let dropped = Dropped {
        cells: lost.population(),
        states: [span.lowest, span.highest],
        were_marks: from.marks().is_some(),
        to: *to,
    };
    (pattern.map_states(|state| to.adopt(from, state)), Some(dropped))
}

/// The cells that were put there, and not just left behind by something that has passed.
pub(super) fn without_trail(pattern: &Pattern, rule: &Rule) -> Pattern {
    pattern.map_states(|state| if state == TRAIL && rule.marks().is_some() { 0 } else { state })
}

/// `top` laid over `rest`. A trail only records, so it covers nothing.
pub(super) fn laid_over(rest: &Pattern, top: &Pattern, rule: &Rule) -> Pattern {
    match rule.marks() {
        Some(_) => top.union(rest).union(&without_trail(top, rule)),
        None => rest.union(top),
    }
}

/// The same, without Super's tracers' trails too.
pub(super) fn without_trails(pattern: &Pattern, rule: &Rule) -> Pattern {
    pattern.map_states(
        |state| if matches!(state, TRAIL | 10 | 12) && rule.marks().is_some() { 0 } else { state },
    )
}

/// The pattern with its live cells in `state`, unless the rule lacks that.
pub(super) fn recoloured(pattern: &Pattern, state: u8, rule: &Rule) -> Pattern {
    pattern.map_states(
        |old| if rule.law().is_alive(old) && u16::from(state) < rule.states() { state } else { old },
    )
}

/// `old`, with `live` for its live cells, which have no marks. Marks stay where they are.
pub(super) fn with_live_cells(old: &Pattern, live: &Pattern, rule: &Rule) -> Pattern {
    if rule.marks().is_none() {
        return live.clone();
    }
    let dead = old.map_states(|state| match state {
        3 | 5 => 4,
        7 => 8,
        _ if state % 2 == 1 => 0,
        _ => state,
    });
    let alive = old.shared_with(live).map_states(|state| match state {
        4 | 8 => state - 1,
        _ if state % 2 == 1 => state,
        _ => 0,
    });
    dead.union(live).union(&alive)
}

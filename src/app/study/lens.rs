//! The lens: stepping a phase at a time, and putting the engine's state into words.

use bevy::prelude::*;

use crate::app::action::Action;
use crate::app::simulation::{Lens, Sheets};
use crate::app::view::{View, Zoom};
use crate::engine::Stepper;
use crate::engine::lists::{List, Lists, Phase};
use crate::pattern::Point;
use crate::rule::Rule;
use crate::sheet::{Move, Request, Tally};
use crate::text::counted;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(use_lens);
}

/// Cells must be this many points across for their counts to be shown.
pub(crate) const LEGIBLE_CELL: f32 = 14.0;

fn use_lens(
    action: On<Action>,
    mut lens: ResMut<Lens>,
    mut view: ResMut<View>,
    mut sheets: ResMut<Sheets>,
    mut commands: Commands,
) {
    match *action {
        Action::ToggleLens if lens.is_on => {
            lens.is_on = false;
            sheets.ask(Request::Move(Move::RestOfGeneration));
        }
        Action::ToggleLens => {
            lens.is_on = true;
            sheets.ask(Request::Move(Move::Stop));
            let legible = f64::from(LEGIBLE_CELL * view.pixels_per_point);
            if view.zoom.pixels_per_cell() < legible {
                let middle = view.centre_cell();
                view.look_at(middle, Zoom::showing(legible));
            }
        }
        Action::StepPhase if !lens.is_on => commands.trigger(Action::ToggleLens),
        Action::StepPhase => sheets.ask(Request::Move(Move::Phase)),
        _ => {}
    }
}

/// The phase that has just run, if the tally is of the generation that the lists are in or have just made.
pub(crate) fn last_phase(tally: &Tally, lists: &Lists) -> Option<Phase> {
    match lists.next_phase() {
        Phase::Live => (tally.generation? + 1 == lists.generation()).then_some(Phase::SubNbrs),
        Phase::Die => Some(Phase::Live),
        Phase::AddNbrs => Some(Phase::Die),
        Phase::SubNbrs => Some(Phase::AddNbrs),
    }
}

/// A sentence on what has just been done.
pub(crate) fn narrate(tally: &Tally, lists: &Lists) -> String {
    let cells = |count: usize| counted(count as u128, "cell");
    let stale = |checked: usize, flipped: usize| match checked - flipped.min(checked) {
        0 => String::new(),
        count => format!(" For {count}, the count had moved on since the nomination."),
    };
    let (born, died) = (tally.born, tally.died);
    match last_phase(tally, lists) {
        None => "The lists hold every cell that could change. No other cell will be looked at.".into(),
        Some(Phase::Live) => format!(
            "Live checked {} on CouldLive and brought {born} to life.{} No count has changed yet.",
            cells(tally.could_live),
            stale(tally.could_live, born)
        ),
        Some(Phase::Die) => format!(
            "Die checked {} on CouldDie and killed {died}.{} It went by the old counts, as Live did.",
            cells(tally.could_die),
            stale(tally.could_die, died)
        ),
        Some(Phase::AddNbrs) => format!(
            "AddNbrs added 1 to the counts round the {} on Live, and nominated those that now qualify.",
            cells(born)
        ),
        Some(Phase::SubNbrs) => format!(
            "SubNbrs took 1 from the counts round the {} on Die. The counts are right again, and the generation is complete.",
            cells(died)
        ),
    }
}

/// Such as "dead, 3 neighbours, on CouldLive: will be born".
pub(crate) fn explain(lists: &Lists, rule: &Rule, point: Point) -> String {
    let (cell, phase) = (lists.cell(point), lists.next_phase());
    let (is_alive, flips) = (cell.is_alive(), lists.would_flip(cell));
    let member_of: Vec<_> =
        List::ALL.into_iter().filter(|&list| cell.is_on(list)).map(|list| format!("{list:?}")).collect();
    let is_candidate = cell.is_on(List::CouldLive) || cell.is_on(List::CouldDie);
    let fate = match phase {
        _ if !rule.topology().area().contains(point) => return "off the grid".into(),
        Phase::SubNbrs if cell.is_on(List::Live) => "just born, and has added 1 to its neighbours' counts",
        _ if cell.is_on(List::Live) => "just born, and will add 1 to its neighbours' counts",
        _ if cell.is_on(List::Die) => "just died, and will take 1 from its neighbours' counts",
        Phase::SubNbrs if is_candidate => "nominated, though SubNbrs may yet change its count",
        Phase::SubNbrs => "not nominated so far",
        _ if is_candidate && flips && is_alive => "will die",
        _ if is_candidate && flips => "will be born",
        _ if is_candidate && is_alive => "its count has moved on since, so it will survive",
        _ if is_candidate => "its count has moved on since, so it will stay dead",
        _ if is_alive => "survives",
        _ => "stays dead",
    };
    format!(
        "{}, {}, on {}: {fate}",
        if is_alive { "alive" } else { "dead" },
        counted(rule.neighbourhood().count(cell.neighbours()).into(), "neighbour"),
        if member_of.is_empty() { "no list".into() } else { member_of.join(" and ") }
    )
}

//! The algorithm in a few lines, and the one that has just run.

use super::Names;
use super::words::counts_to_live;
use crate::engine::lists::{Admission, Lists, Nomination, Phase, Setup, Stage, Step, Touch, Verdict};

const CREATE_LISTS: [&str; 9] = [
    "for each cell given:",
    "  if it is new and on the grid:",
    "    make it alive, add to {Live}",
    "for each cell on {Live}:",
    "  add 1 to its neighbours' counts",
    "  list those that could change",
    "empty {Live}",
    "for each live cell:",
    "  if it would die, add to {CouldDie}",
];

const GENERATION: [&str; 13] = [
    "take each cell off {CouldLive}:",
    "  if its count is {birth}:",
    "    make it alive, add to {Live}",
    "take each cell off {CouldDie}:",
    "  if its count is not {survival}:",
    "    make it dead, add to {Die}",
    "for each cell on {Live}:",
    "  add 1 to its neighbours' counts",
    "  list those that could change",
    "for each cell on {Die}:",
    "  take 1 from its neighbours' counts",
    "  list those that could change",
    "empty {Live} and {Die}",
];

/// The same lines, where cells have more states than alive and dead.
const WITH_STATES: [&str; 13] = [
    "take each cell off {CouldLive}:",
    "  if the rule would change it:",
    "    change it, add to {Live}",
    "take each cell off {CouldDie}:",
    "  if the rule would change it:",
    "    change it, add to {Die}",
    "for each cell on {Live}:",
    "  tell its neighbours its new state",
    "  nominate those due to change",
    "for each cell on {Die}:",
    "  tell its neighbours its new state",
    "  nominate those due to change",
    "empty {Live} and {Die}",
];

pub(crate) struct Pseudocode {
    pub(crate) lines: Vec<String>,
    /// The last line that ran. Before any step, the first of the stage that is due.
    pub(crate) current: usize,
}

impl Pseudocode {
    pub(crate) fn of(lists: &Lists, last: Option<&Step>, names: Names) -> Self {
        let stage = if let Some(&Step::Ended { stage, .. }) = last { stage } else { lists.position().stage };
        let (lines, first) = match stage {
            Stage::Setup(Setup::Check) => (&CREATE_LISTS[..], 7),
            Stage::Setup(part) => (&CREATE_LISTS[..], 3 * part as usize),
            Stage::Phase(phase) if !lists.rule().is_two_state() => (&WITH_STATES[..], 3 * phase as usize),
            Stage::Phase(phase) => (&GENERATION[..], 3 * phase as usize),
        };
        let joined = |touch: &Touch| matches!(touch.nomination, Some(Nomination::Joined(_)));
        let within = match last {
            Some(Step::Ended { stage: Stage::Phase(Phase::SubNbrs), .. }) => 3,
            None | Some(Step::Ended { .. }) => 0,
            Some(Step::Read { admission: Admission::Joined, .. }) => 2,
            Some(Step::Tested { verdict: Verdict::Flipped, .. }) => 2,
            Some(Step::Told { neighbours, .. }) if neighbours.iter().any(joined) => 2,
            Some(_) => 1,
        };
        let [birth, survival] =
            [false, true].map(|is_alive| counts_to_live(lists.rule(), is_alive).unwrap_or("right".into()));
        let fill = |line: &&str| names.fill(line).replace("{birth}", &birth).replace("{survival}", &survival);
        Self { lines: lines.iter().map(fill).collect(), current: first + within }
    }
}

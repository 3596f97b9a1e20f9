//! The engine's state and steps, in words.

use super::{Names, Numbering, states};
use crate::engine::lists::{Admission, List, Lists, Nomination, Phase, Setup, Stage, Step, Touch, Verdict};
use crate::model::pattern::Point;
use crate::model::rule::Rule;
use crate::support::text::{counted, grouped, listed};

/// Describes the lists as they are now. In its methods, `last` is the step that brought them there, if any.
#[derive(Clone, Copy)]
pub(crate) struct Narrator<'a> {
    pub(crate) lists: &'a Lists,
    pub(crate) names: Names,
}

impl Narrator<'_> {
    /// Such as "Generation 0 to 1: AddNbrs, 1 of 2".
    pub(crate) fn title(&self, last: Option<&Step>) -> String {
        let (at, entries) = (self.lists.position(), self.lists.entries());
        let (stage, progress) = match last {
            Some(&Step::Ended { stage, .. }) => (stage, "done".to_owned()),
            None if !self.lists.is_mid_generation() => {
                return format!("Generation {}", grouped(at.generation));
            }
            _ if at.done == 0 => (at.stage, "next".to_owned()),
            _ => (at.stage, format!("{} of {}", grouped(at.done), grouped(entries))),
        };
        let name = self.names.stage(stage);
        match stage {
            Stage::Setup(part) => {
                let part = ["reading", "counting", "emptying {Live}", "checking"][part as usize];
                format!("{name}: {}, {progress}", self.names.fill(part))
            }
            Stage::Phase(_) => {
                let from = at.generation - u128::from(!self.lists.is_mid_generation());
                let comma = if at.done == 0 { "" } else { "," };
                format!("Generation {} to {}: {name}{comma} {progress}", grouped(from), grouped(from + 1))
            }
        }
    }

    /// A sentence or two on what has just been done.
    pub(crate) fn narrate(&self, last: Option<&Step>) -> String {
        // This text may quote a rule file, so it must not be searched for placeholders.
        if self.has_states()
            && let Some(step) = last
            && let Some(text) = self.narrate_states(step)
        {
            return text;
        }
        self.names.fill(&match last {
            None if self.lists.position().stage == Stage::Setup(Setup::Read) => format!(
                "The lists are empty, and nothing is counted. {{CreateLists()}} has {} to read.",
                cells(self.lists.unread().len())
            ),
            None if self.lists.is_mid_generation() => {
                format!(
                    "The generation is under way, and {} is next.",
                    self.names.stage(self.lists.position().stage)
                )
            }
            None => "The lists hold every cell that could change. No other cell will be looked at.".into(),
            Some(&Step::Read { cell, admission }) => {
                let outcome = match admission {
                    Admission::Joined => "comes alive, and joins {Live}",
                    Admission::Duplicate => {
                        "is on {Live} already, so it is refused: twice there, it would be counted twice"
                    }
                    Admission::OffGrid => "is off the grid, so it is refused",
                };
                format!("{} {outcome}.", self.subject(cell))
            }
            Some(&Step::Checked(touch)) => self.checked(touch),
            Some(&Step::Tested { cell, list, count, verdict }) => self.tested(cell, list, count, verdict),
            Some(Step::Told { cell, list, neighbours }) => self.told(*cell, *list, neighbours),
            Some(&Step::Ended { stage: Stage::Setup(part), entries, .. }) => self.set_up(part, entries),
            Some(&Step::Ended { stage: Stage::Phase(phase), entries, nominated }) => {
                self.ended(phase, entries, nominated)
            }
        })
    }

    /// Such as "(1, -1): dead, 3 neighbours, on CouldLive: will be born".
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn explain(&self, point: Point) -> String {
        let (cell, place) = (self.lists.cell(point), self.numbering().place(point));
        if !self.lists.rule().topology().area().contains(point) {
            return format!("{place}: off the grid");
        }
        let on = List::ALL.into_iter().filter(|&list| cell.is_on(list));
        let on = listed(on.map(|list| self.names.list(list).to_owned()));
        let on = if on.is_empty() { "no list" } else { &on };
        if self.has_states() {
            let state = states::name(self.lists.rule(), self.lists.state(point));
            return format!("{place}: {state}, on {on}: {}", states::fate(self.lists, point));
        }
        format!(
            "{place}: {}, {}, on {on}: {}",
            if cell.is_alive() { "alive" } else { "dead" },
            counted(self.lists.count(cell).into(), "neighbour"),
            self.names.fill(self.fate(point))
        )
    }

    fn fate(&self, point: Point) -> &'static str {
        let (cell, at) = (self.lists.cell(point), self.lists.position());
        let (is_alive, flips) = (cell.is_alive(), self.lists.is_due(point));
        let is_candidate = cell.is_on(List::CouldLive) || cell.is_on(List::CouldDie);
        let is_waiting = |list, phase| {
            let told = if at.stage == Stage::Phase(phase) { at.done } else { 0 };
            at.stage <= Stage::Phase(phase) && !self.lists.members(list).take(told).any(|cell| cell == point)
        };
        let is_counting = at.stage > Stage::Phase(Phase::AddNbrs)
            || self.lists.next_phase() == Phase::AddNbrs && at.done > 0;
        match at.stage {
            Stage::Setup(Setup::Read) if self.lists.unread().contains(&point) && !is_alive => "not read yet",
            Stage::Setup(Setup::Read) => "nothing is counted yet",
            Stage::Setup(Setup::Count) => "the counts are still being made",
            Stage::Setup(_) if flips && !is_candidate => {
                "has too few or too many neighbours, and is still to be checked"
            }
            Stage::Phase(_) if cell.is_on(List::Live) => {
                if is_waiting(List::Live, Phase::AddNbrs) {
                    "just born, and will add 1 to its neighbours' counts"
                } else {
                    "just born, and has added 1 to its neighbours' counts"
                }
            }
            Stage::Phase(_) if cell.is_on(List::Die) => {
                if is_waiting(List::Die, Phase::SubNbrs) {
                    "just died, and will take 1 from its neighbours' counts"
                } else {
                    "just died, and has taken 1 from its neighbours' counts"
                }
            }
            _ if is_counting && is_candidate => "nominated, though its count may yet change",
            _ if is_counting => "not nominated so far",
            _ if is_candidate && flips && is_alive => "will die",
            _ if is_candidate && flips => "will be born",
            _ if is_candidate && is_alive => "its count has moved on since, so it will survive",
            _ if is_candidate => "its count has moved on since, so it will stay dead",
            _ if is_alive => "survives",
            _ => "stays dead",
        }
    }

    fn has_states(&self) -> bool {
        !self.lists.rule().is_two_state()
    }

    /// The description of a step under a rule of many states, or `None` if the usual one will do.
    fn narrate_states(&self, step: &Step) -> Option<String> {
        let (lists, name) = (self.lists, |list| self.names.list(list));
        let state_of = |cell| states::name(lists.rule(), lists.state(cell));
        Some(match *step {
            Step::Read { cell, admission: Admission::Joined } => {
                format!("{} is given {}, and joins {}.", self.subject(cell), state_of(cell), name(List::Live))
            }
            Step::Checked(Touch { cell, nomination, .. }) => {
                let outcome = match nomination {
                    None => "It joins no list".into(),
                    Some(Nomination::Joined(list)) => format!("It joins {}", name(list)),
                    Some(Nomination::Duplicate(list)) => format!("It is on {} already", name(list)),
                };
                format!(
                    "{} is in {}: {}. {outcome}.",
                    self.subject(cell),
                    state_of(cell),
                    states::fate(lists, cell)
                )
            }
            Step::Tested { cell, list, verdict, .. } if verdict != Verdict::Edited => {
                let outcome = match (verdict, list) {
                    (Verdict::Stale, _) => "It no longer needs to change".into(),
                    (_, List::CouldLive) => format!("It joins {}", name(List::Live)),
                    _ => format!("It joins {}", name(List::Die)),
                };
                format!(
                    "{} comes off {}: {}. {outcome}.",
                    self.subject(cell),
                    name(list),
                    states::fate(lists, cell)
                )
            }
            Step::Told { cell, ref neighbours, .. } => {
                let nominations = self.nominations(neighbours);
                format!(
                    "{} tells the cells round it that it is in {}.{nominations}",
                    self.subject(cell),
                    state_of(cell)
                )
            }
            Step::Ended { stage: Stage::Phase(phase), entries, .. } => {
                let changed = |list| grouped(lists.members(list).len());
                self.names.fill(&match (phase, cells(entries)) {
                    (Phase::Live, entries) => format!("{{Live()}} took {entries} off {{CouldLive}} and changed {}. No neighbour has been told yet.", changed(List::Live)),
                    (Phase::Die, entries) => format!("{{Die()}} took {entries} off {{CouldDie}} and changed {}. It went by the old states, as {{Live()}} did.", changed(List::Die)),
                    (Phase::AddNbrs, entries) => format!("{{AddNbrs()}} told the neighbours of the {entries} on {{Live}}, and nominated those that are due to change."),
                    (Phase::SubNbrs, entries) => format!("{{SubNbrs()}} told the neighbours of the {entries} on {{Die}}. {{Live}} and {{Die}} are emptied, and any of their cells that will change again is nominated."),
                })
            }
            _ => return None,
        })
    }

    fn checked(&self, Touch { cell, after, nomination, .. }: Touch) -> String {
        let outcome = match nomination {
            None => "which lets it survive, so it joins no list",
            Some(Nomination::Duplicate(_)) => "so it can't survive, but it is on {CouldDie} already",
            Some(Nomination::Joined(_)) if after == 0 => {
                "so it joins {CouldDie}. It is nobody's neighbour, and only this check could find it"
            }
            Some(Nomination::Joined(_)) => "so it can't survive, and joins {CouldDie}",
        };
        format!("{} has {}, {outcome}.", self.subject(cell), counted(after.into(), "neighbour"))
    }

    fn tested(&self, cell: Point, list: List, count: u32, verdict: Verdict) -> String {
        let was_alive = list == List::CouldDie;
        let outcome = match (verdict, was_alive) {
            (Verdict::Flipped, false) => "so it comes alive and joins {Live}",
            (Verdict::Flipped, true) => "so it dies and joins {Die}",
            (Verdict::Stale, false) => "so it stays dead after all",
            (Verdict::Stale, true) => "so it survives after all",
            (Verdict::Edited, _) => {
                return format!(
                    "{} was edited after it joined {}, so it is passed over.",
                    self.subject(cell),
                    self.names.list(list)
                );
            }
        };
        format!(
            "{} comes off {}. {} Its count is {}{count}, {outcome}.",
            self.subject(cell),
            self.names.list(list),
            need(self.lists.rule(), was_alive),
            if verdict == Verdict::Stale { "now " } else { "" }
        )
    }

    fn told(&self, cell: Point, list: List, neighbours: &[Touch]) -> String {
        let change = if list == List::Live { "adds 1 to" } else { "takes 1 from" };
        let counts = counted(neighbours.len() as u128, "count");
        format!("{} {change} the {counts} round it.{}", self.subject(cell), self.nominations(neighbours))
    }

    /// Sentences on which of these cells were nominated, each after a space.
    fn nominations(&self, neighbours: &[Touch]) -> String {
        let mut text = String::new();
        let mut mention = |nomination, [one, many]: [String; 2]| {
            let those = neighbours.iter().filter(|touch| touch.nomination == Some(nomination));
            let those: Vec<_> = those.map(|touch| self.numbering().entry(touch.cell)).collect();
            if !those.is_empty() {
                let outcome = if those.len() == 1 { one } else { many };
                text += &format!(" {} {outcome}.", listed(those));
            }
        };
        for list in [List::CouldLive, List::CouldDie] {
            let name = self.names.list(list);
            mention(Nomination::Joined(list), ["joins", "join"].map(|verb| format!("{verb} {name}")));
            let verbs = ["would join, but is", "would join, but are"];
            mention(Nomination::Duplicate(list), verbs.map(|verbs| format!("{verbs} on {name} already")));
        }
        if neighbours.iter().all(|touch| touch.nomination.is_none()) {
            text += " None is nominated.";
        }
        text
    }

    fn set_up(&self, part: Setup, entries: usize) -> String {
        let [could_live, could_die, live, _] = List::ALL.map(|list| self.lists.members(list).len());
        let candidates =
            format!("{{CouldLive}} has {}, and {{CouldDie}} has {}", cells(could_live), grouped(could_die));
        match part {
            Setup::Read if entries > live => format!(
                "Of {} given, {} joined {{Live}}. The rest were given twice, or are off the grid.",
                cells(entries),
                grouped(live)
            ),
            Setup::Read => format!("{{Live}} has the {} given. Every count is still 0.", cells(live)),
            Setup::Count => {
                format!("{{AddNbrs()}} ran over {{Live}}, and every count is now right. {candidates}.")
            }
            Setup::Empty => "{Live} is emptied. Its cells stay alive, but they are no longer news.".into(),
            Setup::Check => {
                format!("Each live cell's count was checked, and the lists are ready. {candidates}.")
            }
        }
    }

    fn ended(&self, phase: Phase, entries: usize, nominated: usize) -> String {
        let [_, _, born, died] = List::ALL.map(|list| self.lists.members(list).len());
        let unchanged = |flipped: usize| match entries.saturating_sub(flipped) {
            0 => String::new(),
            count => format!(" For {}, the count had changed again since joining the list.", cells(count)),
        };
        let (entries, born_in_words, died_in_words) = (cells(entries), grouped(born), grouped(died));
        match phase {
            Phase::Live => format!(
                "{{Live()}} took {entries} off {{CouldLive}} and brought {born_in_words} to life.{} No count has changed yet.",
                unchanged(born)
            ),
            Phase::Die => format!(
                "{{Die()}} took {entries} off {{CouldDie}} and killed {died_in_words}.{} It went by the old counts, as {{Live()}} did.",
                unchanged(died)
            ),
            Phase::AddNbrs => format!(
                "{{AddNbrs()}} added 1 to the counts round the {entries} on {{Live}}, and listed each cell whose new count could change it."
            ),
            Phase::SubNbrs => format!(
                "{{SubNbrs()}} took 1 from the counts round the {entries} on {{Die}}. Every count is right again, so {{Live}} and {{Die}} are emptied.{}",
                match nominated {
                    0 => String::new(),
                    _ => format!(
                        " That leaves {} to nominate, which no changed count caught.",
                        cells(nominated)
                    ),
                }
            ),
        }
    }

    fn numbering(&self) -> Numbering {
        self.names.numbering(self.lists.rule())
    }

    /// A cell, to begin a sentence.
    fn subject(&self, cell: Point) -> String {
        format!("Cell {}", self.numbering().entry(cell))
    }
}

fn cells(count: usize) -> String {
    counted(count as u128, "cell")
}

/// What the rule does with a cell as the lists now have it, such as "3 neighbours" and "be born".
pub(crate) fn reason(lists: &Lists, point: Point) -> (String, &'static str) {
    let cell = lists.cell(point);
    let fate = match (cell.is_alive(), lists.is_due(point)) {
        (false, false) => "stay dead",
        (false, true) => "be born",
        (true, false) => "survive",
        (true, true) => "die",
    };
    (counted(lists.count(cell).into(), "neighbour"), fate)
}

fn need(rule: &Rule, is_alive: bool) -> String {
    let event = if is_alive { "Survival" } else { "A birth" };
    match counts_to_live(rule, is_alive) {
        Some(counts) => format!("{event} needs {counts}."),
        None => format!("{event} needs the right neighbours."),
    }
}

/// The counts with which a cell survives or is born, such as "2 or 3". `None` if there are none, if the rule looks at
/// more than the count, or if it has B0, since those rules are stored inverted.
pub(crate) fn counts_to_live(rule: &Rule, is_alive: bool) -> Option<String> {
    if rule.has_b0() {
        return None;
    }
    let counts = rule.counts()?;
    let counts = if is_alive { counts.survival } else { counts.birth };
    let counts = (0..=8).filter(|count| counts >> count & 1 == 1).map(|count| count.to_string());
    Some(listed(counts).replace("and", "or")).filter(|counts| !counts.is_empty())
}

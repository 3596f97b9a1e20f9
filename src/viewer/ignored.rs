//! The commands that aren't carried out, and how to say so.

use crate::formats::viewer_script::{self, changes_cells};
use crate::support::text::{excerpt, grouped, listed};

/// A notice names this many commands of each kind.
const MOST_NAMED: usize = 12;
const MOST_MISTAKES: usize = 3;

/// Why a command that Vivify knows wasn't carried out. It reads on from the command's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Mistake {
    #[error("needs {0}")]
    Needs(String),
    #[error("has “{0}”, which is no {1}")]
    Unknown(String, &'static str),
    #[error("can't be used {0}")]
    Unusable(&'static str),
    #[error("is past the limit of {} {}", grouped(.0), .1)]
    PastLimit(u64, &'static str),
}

impl Mistake {
    pub(super) fn needs(what: &str) -> Self {
        Self::Needs(what.into())
    }

    pub(super) fn unknown(word: &str, kind: &'static str) -> Self {
        Self::Unknown(excerpt(word), kind)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ignored {
    /// Commands that Vivify doesn't have, such as `STARS` or `COLOR ARROW`.
    names: Listing,
    /// Each is a command and what is wrong with it.
    mistakes: Listing,
    changing_cells: Vec<&'static str>,
}

/// The first few of some phrases, each once.
#[derive(Clone, Debug, Default, PartialEq)]
struct Listing {
    phrases: Vec<String>,
    has_more: bool,
}

impl Listing {
    fn add(&mut self, phrase: String, most: usize) {
        if self.phrases.contains(&phrase) {
            return;
        }
        if self.phrases.len() < most {
            self.phrases.push(phrase);
        } else {
            self.has_more = true;
        }
    }
}

impl Ignored {
    pub(super) fn add(&mut self, command: &str) {
        if !self.add_if_changing_cells(command) {
            self.names.add(command.into(), MOST_NAMED);
        }
    }

    pub(super) fn add_mistake(&mut self, command: &str, mistake: &Mistake) {
        // A paste that goes ahead without one of these may be at the wrong time, or in the wrong place.
        self.add_if_changing_cells(if command.starts_with("PASTE") { "PASTE" } else { command });
        self.mistakes.add(format!("{command} {mistake}"), MOST_MISTAKES);
    }

    pub(super) fn add_unknown(&mut self, word: &str) {
        self.add_if_changing_cells(word);
        self.mistakes.add(format!("“{}” is no command", excerpt(word)), MOST_MISTAKES);
    }

    fn add_if_changing_cells(&mut self, word: &str) -> bool {
        let Some(command) = changes_cells(word) else { return false };
        if !self.changing_cells.contains(&command) {
            self.changing_cells.push(command);
        }
        true
    }

    /// Whether the pattern may run differently for lack of them, which deserves a warning.
    pub(crate) fn changes_cells(&self) -> bool {
        !self.changing_cells.is_empty()
    }

    pub(super) fn sentences(&self) -> Option<String> {
        let mut sentences = Vec::from_iter(viewer_script::warning(self.changing_cells.iter().copied()));
        let Listing { phrases, has_more } = &self.names;
        if !phrases.is_empty() {
            let names = listed(phrases.iter().cloned().chain(has_more.then(|| "others".into())));
            let noun = if phrases.len() == 1 { "command" } else { "commands" };
            sentences.push(format!("Ignored LifeViewer's {noun} {names}."));
        }
        let Listing { phrases, has_more } = &self.mistakes;
        if !phrases.is_empty() {
            let more = if *has_more { "; and more" } else { "" };
            sentences.push(format!("Skipped among LifeViewer's commands: {}{more}.", phrases.join("; ")));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}

//! A file's rule while it is being read, and which states that rule allows.
//!
//! A rule's text comes after the cells of an RLE file, so a rule that is only named may have to wait until the end.

use std::cell::Cell;

use super::ReadError;
use super::rule_finder::RuleFinder;
use crate::model::rule::{Found, Rule};

#[derive(Default)]
pub(super) struct Ruling {
    pub(super) finder: RuleFinder,
    pub(super) keep_states: bool,
    /// Takes the place of the file's own rule.
    pub(super) chosen: Option<Rule>,
    /// Whether the rule's text may be still to come.
    pub(super) can_wait: bool,
    /// The name that is waiting for that, and its line.
    waiting: Option<(String, u64)>,
    /// Whether the file's own rule can't be used, which doesn't matter since another is `chosen`.
    is_unusable: bool,
    /// Whether a History or Super rule is being read as its base rule.
    drops_marks: bool,
}

impl Ruling {
    pub(super) fn new(finder: RuleFinder, keep_states: bool, chosen: Option<Rule>) -> Self {
        Self { finder, keep_states, chosen, ..Self::default() }
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    /// Whether there is no telling which states the file's own rule has.
    pub(super) fn is_unknown(&self) -> bool {
        self.is_waiting() || self.is_unusable
    }

    /// For a file whose own rule can't be used: the rule that is chosen in its place, or else the error.
    pub(super) fn replace_unusable(&mut self, error: ReadError) -> Result<Rule, ReadError> {
        self.is_unusable = true;
        self.chosen.ok_or(error)
    }

    pub(super) fn drops_marks(&self) -> bool {
        self.drops_marks
    }

    /// The rule that `text` stands for, or `None` if that can't be known yet.
    pub(super) fn read(&mut self, text: &str, line: u64) -> Result<Option<Rule>, ReadError> {
        let is_name = Cell::new(false);
        let without_files = Rule::parse_plain(text, &|_| {
            is_name.set(true);
            Found::Nothing(Vec::new())
        });
        (self.waiting, self.drops_marks, self.is_unusable) = (None, false, false);
        match without_files {
            Ok((base, Some(_))) if !self.keep_states => {
                self.drops_marks = true;
                Ok(Some(base))
            }
            _ if is_name.get() && self.can_wait => {
                self.waiting = Some((text.into(), line));
                Ok(None)
            }
            _ => self.find(text, line).map(Some),
        }
    }

    /// The rule that was waiting, if one was.
    pub(super) fn stop_waiting(&mut self) -> Result<Option<Rule>, ReadError> {
        self.waiting.take().map(|(text, line)| self.find(&text, line)).transpose()
    }

    fn find(&mut self, text: &str, line: u64) -> Result<Rule, ReadError> {
        let (carried_error, lacks_rule) = (Cell::new(None), Cell::new(false));
        let find = |name: &str| match self.finder.find_carried(name) {
            Some(Ok(file)) => Found::File(file),
            Some(Err(error)) => {
                carried_error.set(Some(error));
                Found::Broken(String::new())
            }
            None => match self.finder.find(name) {
                Found::Nothing(places) => {
                    lacks_rule.set(true);
                    Found::Nothing(["in the pattern's own text".into()].into_iter().chain(places).collect())
                }
                found => found,
            },
        };
        match Rule::parse_with(text, &find) {
            Ok(rule) => Ok(rule),
            Err(error) => {
                let unusable =
                    || ReadError { lacks_rule: lacks_rule.get(), ..ReadError::on_line(line, error) };
                self.replace_unusable(carried_error.take().unwrap_or_else(unusable))
            }
        }
    }
}

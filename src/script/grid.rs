//! A script's own copy of a tab: its cells, its selection, its notes, and the way back to its start.

use std::path::PathBuf;

use super::error::CallError;
use crate::editor::driver::Measured;
use crate::editor::sheet::{Revised, Snapshot};
use crate::engine::Universe;
use crate::formats::Document;
use crate::model::Moment;
use crate::model::pattern::node::{LEAF_LEVEL, Node, Square};
use crate::model::pattern::{CellWrites, Pattern, Point, Rect, place_in_leaf};
use crate::model::rule::Rule;
use crate::support::progress::Progress;

#[derive(Default)]
pub(crate) struct LayerGrid {
    /// Without the writes.
    moment: Moment,
    writes: CellWrites,
    /// The leaf that was read last, with its corner.
    read_leaf: Option<(Point, Node)>,
    pub(super) selection: Option<Rect>,
    /// What was selected when the script last ran it from its start, if it has.
    start_selection: Option<Option<Rect>>,
    /// The name, author and comments. Its cells are left empty.
    pub(super) notes: Document,
    pub(super) path: Option<PathBuf>,
    /// The tab's own edits that still lead to the present. The first is the start.
    earlier_edits: Vec<Measured>,
    /// The first and the latest moment that the script has made and then run from.
    own_edits: Vec<Moment>,
    /// Whether the present was made by an edit, and is on neither list.
    is_edited: bool,
    /// Whether the pattern owes nothing to the one that the tab had.
    is_new: bool,
    /// Grows with every change to the cells, the rule or the generation.
    revision: u64,
}

impl LayerGrid {
    pub(crate) fn of_tab(snapshot: &Snapshot, path: Option<PathBuf>) -> Self {
        let moment = snapshot.present.moment.clone();
        let edits = snapshot.timeline.edited_moments().filter(|edit| edit.generation() <= moment.generation);
        Self {
            earlier_edits: edits.cloned().collect(),
            moment,
            selection: snapshot.selection.area(),
            notes: snapshot.notes().clone(),
            path,
            ..Self::default()
        }
    }

    pub(crate) fn of_document(document: &Document, path: Option<PathBuf>, selection: Option<Rect>) -> Self {
        let mut grid = Self::default();
        grid.replace(document, path);
        Self { selection, ..grid }
    }

    /// Starts afresh with another pattern.
    pub(super) fn replace(&mut self, document: &Document, path: Option<PathBuf>) {
        self.set(document.moment());
        self.earlier_edits.clear();
        self.own_edits.clear();
        self.start_selection = None;
        self.notes = document.at(Moment::default());
        (self.path, self.selection, self.is_new) = (path, None, true);
    }

    pub(super) fn rule(&self) -> &Rule {
        &self.moment.rule
    }

    pub(super) fn generation(&self) -> u128 {
        self.moment.generation
    }

    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn moment(&mut self) -> &Moment {
        if !self.writes.is_empty() {
            self.moment.pattern = self.writes.apply(&self.moment.pattern);
            self.read_leaf = None;
        }
        &self.moment
    }

    pub(super) fn pattern(&mut self) -> &Pattern {
        &self.moment().pattern
    }

    pub(super) fn document(&mut self) -> Document {
        let moment = self.moment().clone();
        self.notes.at(moment)
    }

    #[inline]
    pub(super) fn state(&mut self, cell: Point) -> u8 {
        if let Some(state) = self.writes.get(cell) {
            return state;
        }
        let (corner, x, y) = place_in_leaf(cell);
        self.read_leaf.take_if(|(known, _)| *known != corner);
        let find = || (corner, self.moment.pattern.node_at(Square { corner, level: LEAF_LEVEL }));
        self.read_leaf.get_or_insert_with(find).1.state(x, y)
    }

    /// The cell must be on the grid, and the state one of the rule's.
    #[inline]
    pub(super) fn set_state(&mut self, cell: Point, state: u8) {
        self.writes.set(cell, state);
        self.revision += 1;
        self.is_edited = true;
        if self.writes.is_full() {
            self.moment();
        }
    }

    /// Leaves out any cells that are off the grid.
    pub(super) fn set_pattern(&mut self, pattern: Pattern) {
        self.set(Moment::new(pattern, self.moment.rule, self.moment.generation));
    }

    /// As in Golly, a state that the rule doesn't have becomes its highest.
    pub(super) fn set_rule(&mut self, rule: Rule) {
        if rule != self.moment.rule {
            let pattern = within_states_of(self.pattern(), &rule);
            self.set(Moment::new(pattern, rule, self.moment.generation));
            self.selection = self.selection.and_then(|area| area.intersection(rule.topology().area()));
        }
    }

    /// Renumbering the start makes a new start.
    pub(super) fn set_generation(&mut self, generation: u128) {
        if generation != self.moment.generation {
            self.forget_edits_from(self.moment.generation);
            let moment = Moment { generation, ..self.moment().clone() };
            self.set(moment);
        }
    }

    fn set(&mut self, moment: Moment) {
        self.writes.clear();
        (self.moment, self.read_leaf, self.is_edited) = (moment, None, true);
        self.revision += 1;
    }

    fn forget_edits_from(&mut self, generation: u128) {
        self.earlier_edits.retain(|edit| edit.generation() < generation);
        self.own_edits.retain(|edit| edit.generation < generation);
    }

    /// Puts the present on the list of edits, if an edit made it.
    fn record_edit(&mut self) {
        if std::mem::take(&mut self.is_edited) {
            let moment = self.moment().clone();
            self.forget_edits_from(moment.generation);
            self.own_edits.truncate(1);
            self.own_edits.push(moment);
        }
    }

    /// Runs on in `engine`, which holds the present already if `is_loaded`. A run that is stopped keeps what it reached.
    pub(super) fn run(
        &mut self,
        generations: u128,
        engine: &mut Universe,
        is_loaded: bool,
        progress: &Progress,
    ) -> Result<(), CallError> {
        self.record_edit();
        if self.start().is_some_and(|start| start.generation == self.moment.generation) {
            self.start_selection = Some(self.selection);
        }
        if !is_loaded {
            engine.load(self.moment().clone());
        }
        let outcome = engine.advance_with(generations, progress);
        self.set(engine.moment());
        // The editor would make a viewer script's pastes on the way here, and this run hasn't.
        self.is_edited = !self.notes.comments.is_empty() && !self.notes.commands_changing_cells().is_empty();
        Ok(outcome?)
    }

    fn start(&self) -> Option<&Moment> {
        self.earlier_edits.first().map(|edit| &edit.moment).or(self.own_edits.first())
    }

    /// Goes back to the start.
    pub(super) fn reset(&mut self) {
        let Some(start) = self.start().cloned() else { return };
        if start.generation < self.moment.generation {
            self.forget_edits_from(start.generation + 1);
            self.set(start);
            self.selection = self.start_selection.unwrap_or(self.selection);
            self.is_edited = false;
        }
    }

    /// What the tab is to become.
    pub(super) fn revised(&mut self) -> Revised {
        let present = Measured::new(self.moment().clone());
        let mut edits = self.earlier_edits.clone();
        edits.extend(self.own_edits.iter().cloned().map(Measured::new));
        if self.is_edited {
            edits.retain(|edit| edit.generation() < present.generation());
            edits.push(present.clone());
        }
        Revised {
            is_edited: self.is_edited || !self.own_edits.is_empty(),
            is_new: self.is_new,
            edits,
            present,
            notes: self.notes.clone(),
            selection: self.selection,
        }
    }
}

/// `pattern` with each state that `rule` doesn't have lowered to its highest.
pub(super) fn within_states_of(pattern: &Pattern, rule: &Rule) -> Pattern {
    let highest = (rule.states() - 1) as u8;
    if pattern.highest_state() > highest { pattern.map_states(|it| it.min(highest)) } else { pattern.clone() }
}

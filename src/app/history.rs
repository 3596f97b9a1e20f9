//! Undo and redo, and the [`Editor`] through which every change is made so that it can be undone.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::action::Action;
use super::grid::Grid;
use super::notices::Notices;
use super::playback::Playback;
use super::selection::Selection;
use super::timeline::Timeline;
use crate::engine::Moment;
use crate::formats::Document;
use crate::pattern::{Pattern, Point};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<History>().init_resource::<Details>().add_observer(undo_or_redo);
}

const MOST_STEPS: usize = 1000;
const MOST_BYTES: usize = 512 << 20;
const RUN: &str = "run";

/// What is known about the pattern besides its cells.
#[derive(Resource, Clone, Default)]
pub(super) struct Details {
    /// The name, author and comments. Its cells are left empty.
    pub(super) words: Arc<Document>,
    pub(super) file: Option<PathBuf>,
    /// Whether there are edits that are in no file of the user's.
    pub(super) is_unsaved: bool,
}

impl Details {
    pub(super) fn of(document: &Document, file: Option<PathBuf>) -> Self {
        Self { words: Arc::new(document.at(Moment::default())), file, is_unsaved: false }
    }

    pub(super) fn title(&self) -> String {
        let file_name = || Some(self.file.as_ref()?.file_name()?.to_string_lossy().into_owned());
        crate::text::excerpt(&self.words.name.clone().or_else(file_name).unwrap_or_else(|| "Untitled".into()))
    }
}

/// Everything as it was before a change. Patterns share their unchanged parts, so this is cheap.
struct Step {
    label: &'static str,
    moment: Moment,
    timeline: Timeline,
    details: Details,
    selection: Selection,
    bytes: usize,
}

#[derive(Resource, Default)]
pub(super) struct History {
    undo: VecDeque<Step>,
    redo: VecDeque<Step>,
}

impl History {
    /// What would be undone, and what redone.
    pub(super) fn labels(&self) -> [Option<&'static str>; 2] {
        [&self.undo, &self.redo].map(|steps| steps.back().map(|step| step.label))
    }
}

#[derive(SystemParam)]
pub(super) struct Editor<'w> {
    pub(super) grid: ResMut<'w, Grid>,
    pub(super) timeline: ResMut<'w, Timeline>,
    pub(super) details: ResMut<'w, Details>,
    pub(super) selection: ResMut<'w, Selection>,
    pub(super) playback: ResMut<'w, Playback>,
    pub(super) notices: ResMut<'w, Notices>,
    history: ResMut<'w, History>,
}

impl Editor<'_> {
    fn present(&self, label: &'static str) -> Step {
        let timeline = self.timeline.essentials();
        let (moment, bytes) = (self.grid.moment().clone(), self.grid.bytes() + timeline.overhead());
        Step {
            label,
            moment,
            timeline,
            details: self.details.clone(),
            selection: self.selection.clone(),
            bytes,
        }
    }

    fn push_step(&mut self, label: &'static str) {
        let step = self.present(label);
        let History { undo, redo } = &mut *self.history;
        redo.clear();
        undo.push_back(step);
        let mut bytes: usize = undo.iter().map(|step| step.bytes).sum();
        while undo.len() > MOST_STEPS || undo.len() > 2 && bytes > MOST_BYTES {
            bytes -= undo.pop_front().map_or(0, |step| step.bytes);
        }
    }

    /// Marks the point that an undo comes back to. What follows, until the next mark, is one change.
    pub(super) fn begin(&mut self, label: &'static str) {
        self.grid.complete_generation();
        self.push_step(label);
    }

    /// The moment on which to base an edit. If that will take some frames, the pattern stops and waits for it.
    pub(super) fn hold_still(&mut self) -> Moment {
        self.grid.complete_generation();
        if self.grid.is_large() {
            self.playback.stop();
        }
        self.grid.moment().clone()
    }

    /// Any amount of running counts as one change.
    pub(super) fn record_run(&mut self) {
        if self.history.labels() != [Some(RUN), None] {
            self.push_step(RUN);
        }
    }

    /// Running on from the past leaves behind the edits that were made later.
    pub(super) fn begin_run(&mut self) {
        if self.timeline.edits().next_back().is_some_and(|last| last > self.grid.generation()) {
            self.push_step(RUN);
            self.timeline.branch(self.grid.moment(), self.grid.bytes());
        } else {
            self.record_run();
        }
    }

    /// Goes to a generation: at once if it is to hand, and otherwise through the worker.
    pub(super) fn go_to(&mut self, generation: u128) {
        match self.timeline.at(generation, self.grid.moment()).cloned() {
            None => self.playback.head_for(generation),
            Some(moment) => {
                self.playback.stop();
                if moment.generation != self.grid.generation() || self.grid.is_mid_generation() {
                    self.grid.return_to(moment);
                }
            }
        }
    }

    pub(super) fn set_cells(&mut self, cells: impl Iterator<Item = Point>, alive: bool) {
        self.grid.set_cells(cells, alive);
        self.finish_edit();
    }

    pub(super) fn set_pattern(&mut self, pattern: Pattern) {
        let moment = Moment { pattern, ..self.grid.moment().clone() };
        self.set_moment(moment);
    }

    /// Cells that are off the grid are dropped, with a warning.
    pub(super) fn set_moment(&mut self, moment: Moment) {
        let mut document = Document::default().at(moment);
        if let Some(warning) = document.clip_to_grid() {
            self.notices.warn(warning);
        }
        self.grid.replace(document.moment());
        self.finish_edit();
    }

    fn finish_edit(&mut self) {
        self.timeline.branch(self.grid.moment(), self.grid.bytes());
        self.details.is_unsaved = true;
        self.playback.goal = None;
    }

    /// Starts afresh, paused, with another pattern.
    pub(super) fn open(&mut self, document: &Document, file: Option<PathBuf>) {
        self.playback.stop();
        self.grid.replace(document.moment());
        *self.timeline = Timeline::new(self.grid.moment(), self.grid.bytes());
        *self.details = Details::of(document, file);
        *self.selection = Selection::default();
    }

    /// The last whole generation, with its details.
    pub(super) fn document(&self) -> Document {
        self.details.words.at(self.grid.moment().clone())
    }
}

fn undo_or_redo(action: On<Action>, mut editor: Editor) {
    let step = match *action {
        Action::Undo => editor.history.undo.pop_back(),
        Action::Redo => editor.history.redo.pop_back(),
        _ => None,
    };
    let Some(step) = step else { return };
    let present = editor.present(step.label);
    if *action == Action::Undo { &mut editor.history.redo } else { &mut editor.history.undo }
        .push_back(present);
    editor.playback.stop();
    editor.grid.replace(step.moment);
    // The file may have been saved since, so only an untouched pattern is sure to match it.
    let is_unsaved = step.details.is_unsaved || step.details.file.is_some() && !editor.details.is_unsaved;
    (*editor.timeline, *editor.selection) = (step.timeline, step.selection);
    *editor.details = Details { is_unsaved, ..step.details };
}

//! Guided lessons: pages of text, each with a pattern and perhaps something to do on it.

mod file;
mod in_place;
mod player;
mod prediction;

use std::sync::{Arc, LazyLock};

pub(crate) use file::LessonError;
use include_dir::{Dir, include_dir};
pub(crate) use player::{Player, Scene};
use serde::Deserialize;

use crate::engine::lists::{Lists, Phase};
use crate::model::Moment;
use crate::model::pattern::Point;
use crate::teaching::lens::Grain;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/lessons");

#[derive(Clone, Debug)]
pub(crate) struct Lesson {
    pub(crate) title: String,
    /// At least one.
    pages: Vec<Page>,
    /// The file that it was read from.
    text: Arc<str>,
}

#[derive(Clone, Debug)]
pub(crate) struct Page {
    title: String,
    text: String,
    /// The pattern to show.
    pub(crate) moment: Moment,
    /// Its cells as they were listed, if they were.
    pub(crate) listed: Option<Arc<[Point]>>,
    task: Task,
}

/// What the learner does on a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
enum Task {
    /// Reads, and may run the pattern.
    #[default]
    Watch,
    /// Steps it under the lens.
    Step {
        by: Grain,
        #[serde(default)]
        from: Start,
    },
    /// Sees the cells changed as they are scanned.
    InPlace,
    /// Clicks the cells that will change.
    Predict,
    /// Has a parent found for whatever is on the grid.
    FindParent {
        generations: u32,
        /// Whether what lies outside the pattern's bounds is ignored.
        #[serde(default)]
        loose: bool,
    },
}

/// What is due to run when a page opens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
enum Start {
    CreateLists,
    #[default]
    Live,
    Die,
    AddNbrs,
    SubNbrs,
}

/// What a task draws on a cell, over the page's pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// The learner expects it to change.
    Chosen,
    Right,
    Wrong,
    Missed,
    /// A scan in place has changed it, so it is drawn the other way from the pattern.
    Born,
    Died,
    /// The scan is here.
    Scanned,
}

impl Lesson {
    /// The lessons in `assets/lessons`, in the order of their files' names.
    pub(crate) fn built_in() -> &'static [Self] {
        static LESSONS: LazyLock<Vec<Lesson>> = LazyLock::new(|| {
            FILES.files().filter_map(|file| Lesson::parse(file.contents_utf8()?).ok()).collect()
        });
        &LESSONS
    }
}

impl Page {
    /// If the lens is on, the grain to step by.
    pub(crate) fn grain(&self) -> Option<Grain> {
        if let Task::Step { by, .. } = self.task { Some(by) } else { None }
    }

    /// If the lens is on: the lists as the page opens, and the grain to step by.
    pub(crate) fn lens(&self) -> Option<(Lists, Grain)> {
        let Task::Step { by, from } = self.task else { return None };
        let mut lists = Lists::before_create_lists(&self.moment, self.listed.as_deref());
        match from {
            Start::CreateLists => {}
            Start::Live => lists.complete_generation(),
            Start::Die => lists.run_through(Phase::Live),
            Start::AddNbrs => lists.run_through(Phase::Die),
            Start::SubNbrs => lists.run_through(Phase::AddNbrs),
        }
        Some((lists, by))
    }

    /// If its button finds a parent: how many generations back, and whether what lies outside is ignored.
    pub(crate) fn parent_search(&self) -> Option<(u32, bool)> {
        if let Task::FindParent { generations, loose } = self.task {
            Some((generations, loose))
        } else {
            None
        }
    }

    /// Whether clicks on the grid belong to the lesson, and the pattern must stay as it is.
    pub(crate) fn holds_pattern(&self) -> bool {
        matches!(self.task, Task::InPlace | Task::Predict)
    }
}

#[cfg(test)]
mod tests;

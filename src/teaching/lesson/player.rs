//! A learner's place in a lesson, and all that there is to draw of it.

use std::sync::Arc;

use super::in_place::Scan;
use super::prediction::Prediction;
use super::{Lesson, Mark, Page, Task};
use crate::model::pattern::Point;
use crate::teaching::lens::Names;

pub(crate) struct Player {
    lesson: Lesson,
    at: usize,
    activity: Activity,
}

/// How far the page's task has come. The lens keeps its own place.
enum Activity {
    None,
    Scanning(Box<Scan>),
    Predicting(Box<Prediction>),
}

/// A page as it now stands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scene {
    pub(crate) title: String,
    pub(crate) paragraphs: Vec<String>,
    /// From 1.
    pub(crate) page: usize,
    pub(crate) pages: usize,
    /// The label of the task's button, if it has one.
    pub(crate) button: Option<&'static str>,
    /// What the task has to say, to go under the button.
    pub(crate) remarks: Vec<String>,
    /// To be drawn in this order. A cell may have two.
    pub(crate) marks: Vec<(Point, Mark)>,
}

impl Player {
    pub(crate) fn new(lesson: Lesson) -> Self {
        Self { activity: Activity::of(&lesson.pages[0]), lesson, at: 0 }
    }

    /// A page that the lesson doesn't have is taken for its first.
    pub(crate) fn at_page(lesson: Lesson, number: usize) -> Self {
        let mut player = Self::new(lesson);
        player.turn_to(number);
        player
    }

    pub(crate) fn title(&self) -> &str {
        &self.lesson.title
    }

    /// The lesson's file.
    pub(crate) fn text(&self) -> Arc<str> {
        Arc::clone(&self.lesson.text)
    }

    /// From 0.
    pub(crate) fn page_number(&self) -> usize {
        self.at
    }

    pub(crate) fn page(&self) -> &Page {
        &self.lesson.pages[self.at]
    }

    /// Turns the page, and tells whether there was another.
    pub(crate) fn next(&mut self) -> bool {
        self.turn_to(self.at + 1)
    }

    pub(crate) fn back(&mut self) -> bool {
        self.at > 0 && self.turn_to(self.at - 1)
    }

    pub(crate) fn restart_page(&mut self) {
        self.turn_to(self.at);
    }

    /// A click on the grid.
    pub(crate) fn click(&mut self, cell: Point) {
        if let Activity::Predicting(prediction) = &mut self.activity {
            prediction.toggle(cell);
        }
    }

    /// A press of the task's button.
    pub(crate) fn press(&mut self) {
        match &mut self.activity {
            Activity::Scanning(scan) if !scan.is_over() => scan.advance(),
            Activity::Predicting(prediction) if !prediction.is_checked => prediction.is_checked = true,
            _ => self.activity = Activity::of(self.page()),
        }
    }

    pub(crate) fn scene(&self, names: Names) -> Scene {
        let page = self.page();
        let numbering = names.numbering(&page.moment.rule);
        let (button, remarks, marks) = match &self.activity {
            Activity::None => (page.parent_search().map(|_| "Find a parent"), Vec::new(), Vec::new()),
            Activity::Scanning(scan) => {
                let button = if scan.is_over() { "Start again" } else { "Scan on" };
                (Some(button), scan.remarks(numbering), scan.marks())
            }
            Activity::Predicting(prediction) => {
                let button = if prediction.is_checked { "Try again" } else { "Check" };
                (Some(button), prediction.remarks(numbering), prediction.marks())
            }
        };
        Scene {
            title: names.fill(&page.title),
            paragraphs: page.text.lines().map(|paragraph| names.fill(paragraph)).collect(),
            page: self.at + 1,
            pages: self.lesson.pages.len(),
            button,
            remarks,
            marks,
        }
    }

    fn turn_to(&mut self, at: usize) -> bool {
        let Some(page) = self.lesson.pages.get(at) else { return false };
        self.at = at;
        self.activity = Activity::of(page);
        true
    }
}

impl Activity {
    fn of(page: &Page) -> Self {
        match page.task {
            Task::Watch | Task::Step { .. } | Task::FindParent { .. } => Self::None,
            Task::InPlace => Self::Scanning(Box::new(Scan::new(&page.moment))),
            Task::Predict => Self::Predicting(Box::new(Prediction::new(&page.moment))),
        }
    }
}

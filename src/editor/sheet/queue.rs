//! The requests that a sheet hasn't yet carried out, and what they are waiting for.

use std::collections::VecDeque;

use super::change::Outcome;
use super::edit::Edit;
use super::error::EditError;
use super::request::{Gesture, Move, Request};
use super::selection::Choice;
use super::snapshot::Snapshot;
use crate::editor::history::{LoadedVersion, Step};
use crate::editor::storage::StorageError;
use crate::formats::ReadError;
use crate::support::jobs::{Job, Unfinished};

#[derive(Default)]
pub(super) struct RequestQueue {
    waiting: VecDeque<Request>,
    /// The job that is carrying out the request before those.
    job: Option<Job<JobResult>>,
    /// Whether the first is waiting for the driver to reach its goal.
    pub(super) awaits_goal: bool,
    /// Whether they are waiting for the tab to be loaded.
    pub(super) awaits_loading: bool,
    has_random_fill: bool,
}

pub(super) enum JobResult {
    Edit(Step, Gesture, Box<Result<Outcome, EditError>>),
    Version(Navigation, Box<Result<LoadedVersion, StorageError>>),
    ReplacedFile(Box<Result<Result<Snapshot, ReadError>, StorageError>>),
}

/// How another version is reached.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Navigation {
    Undo,
    Redo,
    GoBack,
}

impl RequestQueue {
    pub(super) fn push(&mut self, request: Request) {
        self.has_random_fill |= matches!(request, Request::Edit(Edit::Fill(..), _));
        match (self.waiting.back_mut(), request) {
            // A drag that outruns the work catches up in one move, and so does a dragged timeline.
            (Some(Request::Edit(Edit::Nudge(total), drag)), Request::Edit(Edit::Nudge(way), gesture))
                if *drag == gesture =>
            {
                *total = *total + way
            }
            (Some(Request::Move(Move::GoTo(goal))), Request::Move(Move::GoTo(newer))) => *goal = newer,
            (_, request) => self.waiting.push_back(request),
        }
    }

    pub(super) fn push_front(&mut self, request: Request) {
        self.waiting.push_front(request);
    }

    /// The next request, unless it has to wait for a job or for loading.
    pub(super) fn pop(&mut self) -> Option<Request> {
        if self.has_job() || self.awaits_loading {
            return None;
        }
        let next = self.waiting.pop_front();
        if next.is_none() {
            self.awaits_goal = false;
            self.has_random_fill = false;
        }
        next
    }

    pub(super) fn take_all(&mut self) -> VecDeque<Request> {
        std::mem::take(&mut self.waiting)
    }

    pub(super) fn wait_for(&mut self, job: Job<JobResult>) {
        self.job = Some(job);
    }

    pub(super) fn finish_job(&mut self) -> Option<Result<JobResult, Unfinished>> {
        Job::finish(&mut self.job)
    }

    pub(super) fn has_job(&self) -> bool {
        self.job.is_some()
    }

    pub(super) fn len(&self) -> usize {
        self.waiting.len()
    }

    pub(super) fn is_idle(&self) -> bool {
        self.job.is_none() && self.waiting.is_empty()
    }

    pub(super) fn has_random_fill(&self) -> bool {
        self.has_random_fill
    }

    /// Whether the last request that changes the selection leaves one, if there is such a request.
    pub(super) fn leaves_selection(&self) -> Option<bool> {
        self.waiting.iter().rev().find_map(|request| match request {
            Request::Select(Choice::Shrunk | Choice::Also(_)) => None,
            Request::Select(choice) => Some(*choice != Choice::Nothing),
            _ => None,
        })
    }

    /// Stops the job, drops the changes that were meant for its result, and counts them. Saves are spared.
    pub(super) fn cancel(&mut self) -> usize {
        self.job = None;
        self.awaits_goal = false;
        let asked = self.waiting.len();
        self.waiting.retain(Request::only_reads);
        asked - self.waiting.len()
    }

    pub(super) fn drop_starts(&mut self) {
        self.waiting.retain(|request| !matches!(request, Request::Move(Move::StartOrStop)));
    }

    /// Drops the saves that name no file, up to the first that does.
    pub(super) fn drop_saves_to_own_file(&mut self) {
        let mut has_other_file = false;
        self.waiting.retain(|request| {
            has_other_file |= matches!(request, Request::Save(Some(_)));
            has_other_file || !matches!(request, Request::Save(None))
        });
    }
}

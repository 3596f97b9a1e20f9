//! The search for a pattern, which goes on beside whatever else is done. Each find gets a tab, and is kept as tabs are.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::find_form::FindForm;
use super::sheet::{Edit, Gesture, Move, Request, Revision, Snapshot, Usage};
use super::{Editor, Event, TabId};
use crate::analysis::find::{
    Activity, Budget, Collisions, Find, Finder, Goal, Outcome, Problem, ProblemError,
};
use crate::engine::default_max_memory;
use crate::formats::Document;
use crate::model::pattern::Pattern;
use crate::support::jobs::{JobKind, Queue, Task};
use crate::support::platform::{Instant, cores, discard, jobs_freeze_window, lock};
use crate::support::progress::Progress;
use crate::support::text::sentence;

/// Where a job would freeze the window, each one searches for about this long, and the next carries on.
const SLICE: Duration = Duration::from_millis(150);
/// In generations a second: slow enough to watch a parent turn into its child.
const PARENT_SPEED: u32 = 2;

pub(crate) struct Finding {
    pub(crate) form: FindForm,
    pub(crate) activity: Activity,
    /// Once it has been made from the sheet's cells, and accepted.
    pub(crate) problem: Option<Problem>,
    /// The latest last, each with the tab that it was put in.
    pub(crate) finds: Vec<(Find, TabId)>,
    pub(crate) collisions: Option<Arc<Collisions>>,
    /// Why it last ended without a find.
    pub(crate) verdict: Option<String>,
    pub(crate) prospect: Prospect,
    finder: SharedFinder,
    job: Queue<Result<(Problem, Outcome), ProblemError>>,
    /// Cancelling the job itself would drop its result.
    stop: Progress,
    /// The tab that was shown when the search last started, as it was then.
    asked_in: (TabId, Revision),
    started: Instant,
    earlier_time: Duration,
}

/// What going on would do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Prospect {
    Resume,
    FindNext,
    Nothing,
}

#[derive(Clone, Default)]
struct SharedFinder(Arc<Mutex<Option<Finder>>>);

impl SharedFinder {
    /// `so_far` is how long the search has run.
    fn next(&self, so_far: Duration, stop: &Progress) -> Outcome {
        // Some steps are done again if they are interrupted, so slices must grow until those fit.
        let time = jobs_freeze_window().then(|| SLICE.max(so_far / 100));
        // The rest of the memory is left for the tabs.
        let budget = Budget { threads: cores(), memory: default_max_memory() / 2, time };
        lock(&self.0).as_mut().expect("a search goes on only once it has begun").next(budget, stop)
    }
}

impl Finding {
    pub(crate) fn is_running(&self) -> bool {
        !self.job.is_empty()
    }

    /// How long it has searched, in all.
    pub(crate) fn time(&self) -> Duration {
        self.earlier_time + if self.is_running() { self.started.elapsed() } else { Duration::ZERO }
    }

    fn run_on(&mut self) {
        let Some(problem) = self.problem.clone() else { return };
        let (finder, stop, so_far) =
            (self.finder.clone(), self.stop.clone(), self.earlier_time + self.started.elapsed());
        self.job.push(Task::new(JobKind::Hidden, move |_| Ok((problem, finder.next(so_far, &stop)))));
    }

    /// Whether these cells are the child that it is finding parents of, or the latest parent.
    fn is_about(&self, cells: &Pattern) -> bool {
        let is_child =
            matches!(&self.problem, Some(Problem { goal: Goal::Parent { child, .. }, .. }) if child == cells);
        is_child || self.finds.last().is_some_and(|(find, _)| find.moment.pattern == *cells)
    }

    /// A parent stops by itself when it has become its child.
    fn document_of(&self, find: &Find) -> Document {
        let mut document = find.document();
        if let Some(Problem { goal: Goal::Parent { generations, .. }, .. }) = self.problem {
            let end = document.generation + u128::from(generations);
            document.comments.push(format!("[[ GPS {PARENT_SPEED} STOP {end} ]]"));
        }
        document
    }
}

impl Drop for Finding {
    fn drop(&mut self) {
        self.stop.cancel();
        discard(std::mem::take(&mut self.finder));
    }
}

impl Editor {
    pub(crate) fn finding(&self) -> Option<&Finding> {
        self.finding.as_ref()
    }

    pub(crate) fn is_finding(&self) -> bool {
        self.finding().is_some_and(Finding::is_running)
    }

    /// Starts a search from the sheet that is shown, in place of any other.
    pub(crate) fn find(&mut self, form: FindForm) {
        let (activity, finder, stop) = <(Activity, SharedFinder, Progress)>::default();
        let (mut job, shared) =
            (Queue::new(&self.jobs), (form.clone(), activity.clone(), finder.clone(), stop.clone()));
        job.push_after(self.sheet_mut().snapshot_in_turn(), move |sheet| {
            let (form, activity, finder, stop) = shared;
            Task::new(JobKind::Hidden, move |_| {
                let problem = form.problem(&sheet)?;
                *lock(&finder.0) = Some(Finder::new(problem.clone(), activity)?);
                Ok((problem, finder.next(Duration::ZERO, &stop)))
            })
        });
        self.finding = Some(Finding {
            form,
            activity,
            problem: None,
            finds: Vec::new(),
            collisions: None,
            verdict: None,
            prospect: Prospect::Nothing,
            finder,
            job,
            stop,
            asked_in: self.shown_revision(),
            started: Instant::now(),
            earlier_time: Duration::ZERO,
        });
    }

    /// Goes on with a search that was stopped, or to its next solution.
    pub(crate) fn go_on_finding(&mut self) {
        let asked_in = self.shown_revision();
        let Some(finding) = &mut self.finding else { return };
        if !finding.is_running() && finding.prospect != Prospect::Nothing {
            (finding.stop, finding.asked_in, finding.started) =
                (Progress::default(), asked_in, Instant::now());
            finding.verdict = None;
            finding.run_on();
        }
    }

    /// Finds the next parent if the sheet shows the last one or its child, and otherwise starts afresh.
    pub(crate) fn find_another(&mut self, form: FindForm) {
        let (cells, tab) = (&self.sheet().moment().pattern, self.shown().id());
        match self.finding().filter(|finding| finding.form == form && finding.asked_in.0 == tab) {
            Some(finding) if finding.is_about(cells) && finding.prospect != Prospect::Nothing => {
                self.go_on_finding()
            }
            _ => self.find(form),
        }
    }

    pub(crate) fn stop_finding(&self) {
        if let Some(finding) = &self.finding {
            finding.stop.cancel();
        }
    }

    /// Shows the tab of one of the finds, or gives it a new one if that was closed.
    pub(crate) fn show_find(&mut self, position: usize) {
        let Some(finding) = self.finding.as_ref() else { return };
        let Some((find, tab)) = finding.finds.get(position) else { return };
        if let Some(place) = self.position_of(*tab) {
            return self.show(place);
        }
        let tab = self.add_find(&finding.document_of(find), true);
        if let Some(finding) = &mut self.finding {
            finding.finds[position].1 = tab;
        }
    }

    /// Opens the example of one row of the tally of collisions.
    pub(crate) fn open_collision(&mut self, row: usize) {
        let collisions = self.finding().and_then(|finding| finding.collisions.as_ref());
        let Some(document) = collisions.and_then(|it| Some(it.document(it.rows.get(row)?))) else { return };
        let has_it =
            |tab: &super::Tab| tab.is_loaded() && *tab.sheet().timeline().start() == document.moment();
        match self.open.iter().position(has_it) {
            Some(position) => self.show(position),
            None => _ = self.add_find(&document, true),
        }
    }

    fn shown_revision(&self) -> (TabId, Revision) {
        (self.shown().id(), self.sheet().revision())
    }

    fn add_find(&mut self, document: &Document, shows_it: bool) -> TabId {
        let tab = self.new_tab(Snapshot::of(document), None, Usage { is_touched: true, has_source: false });
        let id = tab.id();
        if shows_it {
            self.insert_over_blank(self.open.len(), tab)
        } else {
            self.open.push(tab)
        }
        id
    }

    pub(super) fn poll_finding(&mut self) {
        if self.is_quitting() {
            self.stop_finding();
        }
        let Some(mut finding) = self.finding.take() else { return };
        match finding.job.poll() {
            None => {}
            Some(Ok(Ok((problem, outcome)))) => self.take_outcome(&mut finding, problem, outcome),
            Some(Ok(Err(refusal))) => self.end_without_find(&mut finding, sentence(refusal)),
            Some(Err(_)) => {
                finding.prospect = Prospect::Nothing;
                self.events.push(Event::Crashed);
            }
        }
        self.finding = Some(finding);
    }

    fn take_outcome(&mut self, finding: &mut Finding, problem: Problem, outcome: Outcome) {
        finding.problem = Some(problem.clone());
        if outcome.is_cut_short() && jobs_freeze_window() && !finding.stop.is_cancelled() {
            return finding.run_on();
        }
        finding.earlier_time += finding.started.elapsed();
        finding.prospect = match &outcome {
            _ if outcome.is_cut_short() => Prospect::Resume,
            Outcome::Found(find) if find.is_fewest.is_none() => Prospect::FindNext,
            _ => Prospect::Nothing,
        };
        let finds = finding.finds.len();
        match outcome {
            // Going on for fewer cells may give the same one again, and know more of it.
            Outcome::Found(find)
                if let Some(last) = finding.finds.last_mut().filter(|it| it.0.moment == find.moment) =>
            {
                self.events.push(Event::NotFound(find.describe()));
                last.0 = find;
            }
            Outcome::Found(find) => {
                let tab = self.place_find(finding, &find);
                self.events.push(Event::Found(tab, find.describe()));
                finding.finds.push((find, tab));
            }
            Outcome::Tallied(collisions) => {
                self.end_without_find(finding, collisions.describe());
                finding.collisions = Some(Arc::new(collisions));
            }
            Outcome::None | Outcome::GaveUp(_) => {
                self.end_without_find(finding, outcome.describe(&problem, finds))
            }
        }
    }

    /// A user who has gone on to other work isn't interrupted. In a lesson, the find takes the place of the page's cells.
    fn place_find(&mut self, finding: &Finding, find: &Find) -> TabId {
        let is_awaited = self.shown_revision() == finding.asked_in;
        let is_in_lesson =
            self.shown().lesson().is_some_and(|player| player.page().parent_search().is_some());
        let sheet = self.sheet();
        if is_awaited
            && is_in_lesson
            && sheet.selection().area().is_none()
            && !sheet.moment().rule.alternates()
        {
            let (cells, gesture) = (find.moment.pattern.cells().collect(), Gesture::fresh());
            self.ask(Request::Move(Move::Stop));
            self.ask(Request::Edit(Edit::ClearGrid, gesture));
            self.ask(Request::Paint { cells, state: 1, gesture });
            return self.shown().id();
        }
        self.add_find(&finding.document_of(find), is_awaited)
    }

    fn end_without_find(&mut self, finding: &mut Finding, words: String) {
        self.events.push(Event::NotFound(words.clone()));
        finding.verdict = Some(words);
    }
}

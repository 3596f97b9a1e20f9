//! Identifying the pattern and taking its census, off the frame.

use std::sync::Arc;

use bevy::prelude::*;

use crate::analysis::building::Salvo;
use crate::analysis::{AnalysisError, Census, Fate, Identity, census, identify};
use crate::app::CollectResults;
use crate::app::notices::{Notice, Notices};
use crate::app::panel_state::{Page, PanelAction};
use crate::app::setup::Setup;
use crate::app::simulation::Sheets;
use crate::app::view::{Follow, View};
use crate::editor::Opening;
use crate::editor::driver::Measured;
use crate::editor::sheet::{Choice, Move, Request, Revision, Sheet, Snapshot, reader};
use crate::model::pattern::Rect;
use crate::support::jobs::{JobKind, Queue, Task, Unfinished};
use crate::support::progress::Progress;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Study>()
        .add_observer(handle_analysis_action)
        .add_systems(CollectResults, take_answer);
}

#[derive(Event, Clone, Debug, PartialEq)]
pub(crate) enum AnalysisAction {
    Identify,
    TakeCensus,
    /// Lists the lanes and timings of the selected ships, or of all, and draws the lanes.
    ListLanes,
    HideLanes,
    /// Opens the soup of this name and takes its census, and then marks any objects with this apgcode.
    OpenSoup(String, Option<String>),
    /// Runs the ship that was identified, with the camera following it.
    FollowShip,
    /// Marks the objects in this row of the census.
    ShowSpecies(usize),
}

#[derive(Resource, Default)]
pub(crate) struct Study {
    /// A new question replaces the last.
    question: Option<Queue<Result<(Revision, Answer), AnalysisError>>>,
    /// The apgcode of the objects to mark, once the census that was asked for is taken.
    sought: Option<String>,
    /// For each sheet, as long as its revision lasts.
    findings: Vec<(Revision, Findings)>,
}

#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) identified: Option<Arc<Identified>>,
    pub(crate) census: Option<Census>,
    pub(crate) salvo: Option<Salvo>,
    /// The census's row whose objects are marked on the grid.
    pub(crate) marked: Option<usize>,
}

pub(crate) struct Identified {
    /// Different for each answer.
    pub(crate) number: u64,
    pub(crate) identity: Identity,
    pub(crate) is_selection: bool,
    /// Where it was, and when.
    place: Option<(Rect, u128)>,
}

enum Answer {
    Identified(Arc<Identified>),
    Counted(Box<Census>, Box<Measured>),
    Salvo(Salvo),
}

impl Study {
    pub(crate) fn of(&self, sheet: &Sheet) -> &Findings {
        static NONE: Findings = Findings { identified: None, census: None, salvo: None, marked: None };
        self.findings.iter().find(|known| known.0 == sheet.revision()).map_or(&NONE, |known| &known.1)
    }

    fn of_mut(&mut self, revision: Revision) -> &mut Findings {
        let at = self.findings.iter().position(|known| known.0 == revision).unwrap_or_else(|| {
            self.findings.push((revision, default()));
            self.findings.len() - 1
        });
        &mut self.findings[at].1
    }

    /// Where the marked objects are, if the sheet is at the generation at which they were counted.
    pub(crate) fn marked_places(&self, sheet: &Sheet) -> &[Rect] {
        let Findings { census, marked, .. } = self.of(sheet);
        let census = census.as_ref().filter(|census| census.moment.generation == sheet.generation());
        census
            .zip(*marked)
            .and_then(|(census, row)| census.species.get(row))
            .map_or(&[], |species| &species.places)
    }
}

fn identify_sheet(sheet: &Snapshot, progress: &Progress) -> Result<Answer, AnalysisError> {
    let selected = sheet.selected();
    let moment = selected.as_ref().unwrap_or(&sheet.present.moment);
    let place = moment.pattern.bounds().map(|area| (area, moment.generation));
    Ok(Answer::Identified(Arc::new(Identified {
        number: fastrand::u64(..),
        identity: identify(moment, progress)?,
        is_selection: selected.is_some(),
        place,
    })))
}

fn list_lanes(sheet: &Snapshot, progress: &Progress) -> Result<Answer, AnalysisError> {
    let moment = sheet.selected().unwrap_or_else(|| sheet.present.moment.clone());
    Ok(Answer::Salvo(Salvo::of(&moment, progress)?))
}

fn count_sheet(sheet: &Snapshot, progress: &Progress) -> Result<Answer, AnalysisError> {
    let census = census(&sheet.present.moment, progress)?;
    let last = Measured::new(census.moment.clone());
    Ok(Answer::Counted(census.into(), last.into()))
}

fn handle_analysis_action(
    action: On<AnalysisAction>,
    (mut sheets, mut study, mut notices): (ResMut<Sheets>, ResMut<Study>, ResMut<Notices>),
    (mut view, setup, mut commands): (ResMut<View>, Res<Setup>, Commands),
) {
    let (label, answer, sought): (_, fn(&_, &_) -> _, _) = match &*action {
        AnalysisAction::Identify => {
            commands.trigger(PanelAction::ShowPage(Page::Study));
            ("Identifying", identify_sheet, None)
        }
        AnalysisAction::ListLanes => {
            commands.trigger(PanelAction::ShowPage(Page::Study));
            ("Finding the ships", list_lanes, None)
        }
        AnalysisAction::HideLanes => {
            study.of_mut(sheets.sheet().revision()).salvo = None;
            return;
        }
        AnalysisAction::TakeCensus if sheets.sheet().has_pastes_to_come() => {
            return notices.add(Notice::PastesToCome);
        }
        AnalysisAction::TakeCensus => {
            commands.trigger(PanelAction::ShowPage(Page::Study));
            sheets.ask(Request::Move(Move::BeginRun));
            ("Waiting for it to settle", count_sheet, None)
        }
        AnalysisAction::OpenSoup(name, sought) => {
            match reader(sheets.rule_folders()).read(name.as_bytes()) {
                Ok(soup) => sheets.adopt(Opening::by_name(&soup)),
                Err(error) => return notices.add(Notice::Unreadable(error, Vec::new())),
            }
            sheets.ask(Request::Move(Move::BeginRun));
            ("Waiting for it to settle", count_sheet, sought.clone())
        }
        AnalysisAction::FollowShip => return follow_ship(&mut sheets, &study, &mut view),
        &AnalysisAction::ShowSpecies(row) => return show_species(row, &mut sheets, &mut study, &mut view),
    };
    study.sought = sought;
    study.question.insert(Queue::new(&setup.jobs)).push_after(
        sheets.sheet_mut().snapshot_in_turn(),
        move |sheet| {
            Task::new(JobKind::Stoppable(label), move |progress| {
                Ok((sheet.revision, answer(&sheet, progress)?))
            })
        },
    );
}

fn take_answer(
    mut sheets: ResMut<Sheets>,
    mut study: ResMut<Study>,
    mut view: ResMut<View>,
    (mut notices, mut commands): (ResMut<Notices>, Commands),
) {
    match study.question.as_mut().and_then(Queue::poll) {
        None | Some(Err(Unfinished::Cancelled)) => {}
        Some(Err(Unfinished::Crashed)) => notices.add(Notice::Crashed),
        Some(Ok(Err(error))) => notices.add(Notice::CannotAnalyse(error)),
        Some(Ok(Ok((revision, Answer::Identified(found))))) => {
            study.of_mut(revision).identified = Some(found)
        }
        Some(Ok(Ok((revision, Answer::Salvo(salvo))))) => study.of_mut(revision).salvo = Some(salvo),
        Some(Ok(Ok((revision, Answer::Counted(census, last))))) => {
            let is_shown = sheets.sheet().revision() == revision;
            if let Some(sheet) =
                sheets.sheets_mut().find(|sheet| census.fate == Fate::Settles && sheet.revision() == revision)
            {
                sheet.take_run(&census.populations, &last);
                if is_shown {
                    view.fit_grid(&last.moment);
                }
            }
            let row =
                census.species.iter().position(|species| Some(&species.apgcode) == study.sought.as_ref());
            if is_shown && let Some(row) = row {
                commands.trigger(AnalysisAction::ShowSpecies(row));
            }
            let findings = study.of_mut(revision);
            findings.census = Some(*census);
            findings.marked = None;
        }
    }
    study.findings.retain(|known| sheets.all().iter().any(|tab| tab.sheet().revision() == known.0));
}

fn follow_ship(sheets: &mut Sheets, study: &Study, view: &mut View) {
    let Some(found) = &study.of(sheets.sheet()).identified else { return };
    let (Identity::Periodic { motion, .. }, Some((area, generation))) = (&found.identity, found.place) else {
        return;
    };
    view.centre_on(area.centre());
    view.follow = Follow::Ship(*motion, generation);
    sheets.ask(Request::Select(Choice::Nothing));
    sheets.ask(Request::Move(Move::Start));
}

fn show_species(row: usize, sheets: &mut Sheets, study: &mut Study, view: &mut View) {
    let Findings { census: Some(census), marked, .. } = study.of(sheets.sheet()) else { return };
    let marked = Some(row).filter(|&row| *marked != Some(row));
    let places = marked.and_then(|row| census.species.get(row)).map_or(&[][..], |species| &species.places);
    if let Some(area) = places.iter().copied().reduce(Rect::union) {
        view.follow = Follow::Nothing;
        view.fit(area.padded(12));
    }
    sheets.ask(Request::Move(Move::GoTo(census.moment.generation)));
    study.of_mut(sheets.sheet().revision()).marked = marked;
}

//! Identifying the pattern and taking its census, off the frame.

use bevy::prelude::*;

use super::Stage;
use super::action::Action;
use super::camera::{Follow, View};
use super::grid::Grid;
use super::history::Editor;
use super::tasks::Tasks;
use crate::analysis::{Census, Identity, census, identify};
use crate::engine::Moment;
use crate::pattern::Rect;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Study>()
        .add_observer(ask)
        .add_observer(take_identity)
        .add_observer(take_census)
        .add_observer(show_finding);
    app.add_systems(Update, forget_findings.in_set(Stage::Record));
}

/// What has been found out about the grid's present edition.
#[derive(Resource, Default)]
pub(super) struct Study {
    edition: u64,
    pub(super) identified: Option<Identified>,
    pub(super) census: Option<Census>,
    /// The census's row whose objects are marked on the grid.
    pub(super) marked: Option<usize>,
}

#[derive(Event, Clone)]
pub(super) struct Identified {
    pub(super) identity: Identity,
    pub(super) is_selection: bool,
    /// Where it was, and when.
    place: Option<(Rect, u128)>,
    edition: u64,
}

#[derive(Event)]
struct Counted {
    census: Census,
    edition: u64,
}

impl Study {
    /// Where the marked objects are, if the grid is at the generation at which they were counted.
    pub(super) fn marked_places(&self, grid: &Grid) -> &[Rect] {
        let census = self.census.as_ref().filter(|census| census.moment.generation == grid.generation());
        census
            .zip(self.marked)
            .and_then(|(census, row)| census.species.get(row))
            .map_or(&[], |species| &species.places)
    }

    fn forget_unless(&mut self, edition: u64) {
        if self.edition != edition {
            *self = Self { edition, ..default() };
        }
    }
}

fn forget_findings(grid: Res<Grid>, mut study: ResMut<Study>) {
    study.forget_unless(grid.edition());
}

fn ask(action: On<Action>, mut editor: Editor, mut tasks: Tasks) {
    let (moment, edition) = (editor.grid.moment().clone(), editor.grid.edition());
    match *action {
        Action::Identify => {
            let selection = editor.selection.clone();
            tasks.run("Identifying", true, move |progress| {
                let selected = selection.split(&moment.pattern).map(|(_, layers)| layers.selected);
                let is_selection = selected.is_some();
                let moment = Moment { pattern: selected.unwrap_or(moment.pattern), ..moment };
                let identity = identify(&moment, progress).map_err(|error| error.to_string())?;
                Ok(Identified {
                    identity,
                    is_selection,
                    place: moment.pattern.bounds().map(|area| (area, moment.generation)),
                    edition,
                })
            });
        }
        Action::TakeCensus => {
            editor.playback.stop();
            editor.begin_run();
            tasks.run("Waiting for it to settle", true, move |progress| {
                census(&moment, progress)
                    .map(|census| Counted { census, edition })
                    .map_err(|error| error.to_string())
            });
        }
        _ => {}
    }
}

fn take_identity(found: On<Identified>, grid: Res<Grid>, mut study: ResMut<Study>) {
    study.forget_unless(grid.edition());
    study.identified = Some(found.clone()).filter(|found| found.edition == grid.edition());
}

fn take_census(counted: On<Counted>, mut editor: Editor, mut study: ResMut<Study>, mut view: ResMut<View>) {
    let Counted { census, edition } = &*counted;
    if *edition != editor.grid.edition() {
        return;
    }
    study.forget_unless(*edition);
    (study.census, study.marked) = (Some(census.clone()), None);
    if census.settled {
        let first = census.moment.generation + 1 - census.populations.len() as u128;
        (first..).zip(&census.populations).for_each(|(generation, &population)| {
            editor.timeline.note_population(generation, population.into())
        });
        editor.timeline.keep(&census.moment, census.moment.pattern.footprint().bytes);
        editor.go_to(census.moment.generation);
        view.fit_grid(&editor.grid);
    }
}

fn show_finding(action: On<Action>, mut editor: Editor, mut study: ResMut<Study>, mut view: ResMut<View>) {
    match (*action, &study.identified, &study.census) {
        (
            Action::FollowShip,
            Some(Identified {
                identity: Identity::Periodic { motion, .. },
                place: Some((area, generation)),
                ..
            }),
            _,
        ) => {
            let zoom = view.zoom;
            view.look_at(area.centre(), zoom);
            view.follow = Follow::Ship(*motion, *generation);
            *editor.selection = default();
            editor.begin_run();
            editor.playback.start();
        }
        (Action::ShowSpecies(row), _, Some(census)) => {
            editor.go_to(census.moment.generation);
            let area = census
                .species
                .get(row)
                .and_then(|species| species.places.iter().copied().reduce(Rect::union));
            study.marked = Some(row).filter(|&row| study.marked != Some(row));
            if let Some(area) = area.filter(|_| study.marked.is_some()) {
                view.follow = Follow::Nothing;
                view.fit(area.padded(12));
            }
        }
        _ => {}
    }
}

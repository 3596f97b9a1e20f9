//! Polling the tabs, and passing on what they and their sheets report.

use bevy::prelude::*;

use super::collections::CollectionAction;
use super::file_use::{ChooseFile, FileUse};
use super::links::LinkOpened;
use crate::app::CollectResults;
use crate::app::notices::{Notice, Notices, Offer, offer_readings, offer_remedies};
use crate::app::panel_state::Page;
use crate::app::settings::Settings;
use crate::app::simulation::Sheets;
use crate::app::study::{Presenting, shows_find_page};
use crate::app::view::{Follow, Ghost, IGNORED_IN_WINDOW, View, follow_shown_tab};
use crate::editor::sheet;
use crate::editor::{Event, TabId};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(CollectResults, (poll_tabs, follow_shown_tab, report).chain());
}

fn poll_tabs(mut sheets: ResMut<Sheets>, time: Res<Time<Real>>) {
    sheets.poll(time.elapsed());
}

/// What a tab's script has that isn't carried out, and whether the pattern may run differently for that.
fn ignored_commands(sheets: &Sheets, tab: TabId) -> Option<(String, bool)> {
    let script = sheets.all()[sheets.position_of(tab)?].sheet().viewer_script()?;
    Some((script.notice(&IGNORED_IN_WINDOW)?, script.ignored.changes_cells()))
}

fn report(
    (mut sheets, mut notices, mut settings): (ResMut<Sheets>, ResMut<Notices>, ResMut<Settings>),
    (mut view, mut ghost): (ResMut<View>, ResMut<Ghost>),
    (page, presenting): (Res<Page>, Res<Presenting>),
    mut commands: Commands,
) {
    notices.follow(&sheets);
    let shows_find_page = shows_find_page(*page, &settings, &presenting, &sheets);
    for event in sheets.take_events() {
        // What a closed tab has to say is said in the one that is shown.
        let tab = match event {
            Event::Sheet(tab, _) if sheets.position_of(tab).is_some() => tab,
            _ => sheets.shown().id(),
        };
        let notice = match event {
            Event::Opened { tab, file, mut warnings, other_readings } => {
                if let Some(file) = file {
                    settings.remember(file);
                }
                ghost.dismiss(&mut notices);
                if tab == sheets.shown().id() {
                    view.follow_viewer_script(sheets.sheet());
                }
                match ignored_commands(&sheets, tab) {
                    Some((text, changes_cells)) if changes_cells || !warnings.is_empty() => {
                        warnings.push(text)
                    }
                    Some((text, _)) => notices.add_about(Some(tab), Notice::IgnoredCommands(text)),
                    None => {}
                }
                notices.add_about(
                    Some(tab),
                    Notice::Warnings(warnings, offer_readings(other_readings, Offer::OpenInstead)),
                );
                continue;
            }
            Event::Unreadable(ref source, ref error)
                if let Some(path) = source.path().filter(|_| error.is_collection) =>
            {
                commands.trigger(CollectionAction::Add(path.clone()));
                continue;
            }
            // Whoever followed the link would take any pattern behind the message for the link's.
            Event::Unreadable(source, error) if source.is_address() => {
                if !sheets.shown().is_blank() {
                    sheets.add_blank();
                }
                notices.add_about(Some(sheets.shown().id()), Notice::BrokenAddress(error));
                continue;
            }
            Event::Unreadable(source, error) => {
                let offers = offer_remedies(&source, &error, Offer::Open);
                Notice::Unreadable(error, offers)
            }
            Event::Show(showing, lens_place) => {
                commands.trigger(LinkOpened { showing, lens_place });
                continue;
            }
            Event::Crashed => Notice::Crashed,
            Event::Exported(file) => Notice::written(file),
            Event::ExportStopped(file) => Notice::ExportStopped(file),
            Event::ExportFailed(error) => Notice::Unwritable(error),
            Event::SearchUnreadable(cause) => Notice::SearchUnreadable(cause),
            Event::Found(tab, words) if tab == sheets.shown().id() => {
                view.fit_grid(sheets.sheet().moment());
                if shows_find_page {
                    continue;
                }
                Notice::Found(words)
            }
            Event::Found(..) => Notice::FoundElsewhere,
            Event::NotFound(_) if shows_find_page => continue,
            Event::NotFound(words) => Notice::NotFound(words),
            Event::OpenedCopy => Notice::OpenedCopy,
            Event::Forked(title) => Notice::Forked(title),
            Event::OverBudget { bytes, budget } => Notice::OverBudget { bytes, budget },
            Event::Recovered(damage) => Notice::Recovered(damage),
            Event::CannotReopen(cause) => Notice::CannotReopen(cause),
            Event::CannotDelete(cause) => Notice::CannotDelete(cause),
            Event::ClosedAndStored(title) => Notice::ClosedAndStored(title),
            Event::NotKept(cause) => Notice::NotKept(cause),
            Event::KeptAgain => Notice::KeptAgain,
            Event::Sheet(source, event) => match event {
                sheet::Event::Refused(error) => Notice::Refused(error),
                sheet::Event::Clipped(cells) => Notice::Clipped(cells),
                sheet::Event::Dropped(dropped) => Notice::Dropped(dropped),
                sheet::Event::SelectedAlike(count) => Notice::SelectedAlike(count),
                sheet::Event::Replaced(count) => Notice::Replaced(count),
                sheet::Event::TookRule(rule) => Notice::TookRule(rule),
                sheet::Event::MovedOntoGrid => Notice::MovedOntoGrid,
                sheet::Event::Branched => Notice::Branched,
                sheet::Event::VersionUnreadable(cause) => Notice::VersionUnreadable(cause),
                sheet::Event::Recovered(damage) => Notice::Recovered(damage),
                sheet::Event::NotAPattern(error) => Notice::Unreadable(error, Vec::new()),
                sheet::Event::TimelineFull(start) => Notice::TimelineFull(start),
                sheet::Event::Stopped(stop) => Notice::Stopped(stop),
                sheet::Event::Cancelled(waiting) => Notice::Cancelled(waiting),
                sheet::Event::Crashed => Notice::Crashed,
                sheet::Event::SaveFailed(error) => Notice::Unwritable(error),
                sheet::Event::Saved(file, warnings) => {
                    settings.remember(file.clone());
                    notices.add_about(Some(tab), Notice::Warnings(warnings, Vec::new()));
                    Notice::Saved(file)
                }
                sheet::Event::Downloaded(file, warnings) => {
                    notices.add_about(Some(tab), Notice::Warnings(warnings, Vec::new()));
                    Notice::Downloading(file)
                }
                sheet::Event::NeedsFile => {
                    commands.trigger(ChooseFile(FileUse::SaveAs));
                    continue;
                }
                sheet::Event::Reshaped if source == sheets.shown().id() => {
                    view.follow = Follow::Nothing;
                    view.fit_grid(sheets.sheet().moment());
                    continue;
                }
                sheet::Event::Reshaped | sheet::Event::Spawned(..) => {
                    continue;
                }
            },
        };
        notices.add_about(Some(tab), notice);
    }
    notices.follow(&sheets);
}

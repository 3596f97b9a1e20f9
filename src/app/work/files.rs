//! Opening, saving and exporting.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::collections::CollectionAction;
use super::file_use::{FileUse, RuleLocated};
use super::scripts::ScriptAction;
use crate::app::Stage;
use crate::app::notices::{Notice, Notices};
use crate::app::settings::Settings;
use crate::app::simulation::{Lens, Sheets};
use crate::app::study::LessonAction;
use crate::editor::Source;
use crate::editor::driver::Grid;
use crate::editor::sheet::{Edit, Request, Snapshot, is_rule_file};
use crate::engine::lists::Lists;
use crate::formats::{WriteError, write_atomically};
use crate::picture::{self, Direction, Shot, Style};
use crate::script::Language;
use crate::support::jobs::JobKind;
use crate::support::progress::Progress;
use crate::teaching::lens::check_watchable;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_file_action).add_systems(Update, open_dropped.in_set(Stage::ReadInput));
}

#[derive(Event, Clone, Debug, PartialEq)]
pub(crate) enum FileAction {
    Open(Source),
    /// Opens it in place of the tab that is shown, which holds another reading of the same source.
    OpenInstead(Source),
    Save,
    /// Uses a file that has been chosen for this purpose.
    Use(FileUse, PathBuf),
}

fn open_dropped(mut drops: MessageReader<FileDragAndDrop>, mut commands: Commands) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            commands.trigger(FileAction::Open(Source::file(path_buf.clone())));
        }
    }
}

fn handle_file_action(action: On<FileAction>, mut sheets: ResMut<Sheets>, mut commands: Commands) {
    match action.event().clone() {
        FileAction::Open(ref source)
            if let Some(path) = source.path().filter(|path| Language::of_path(path).is_some()) =>
        {
            commands.trigger(ScriptAction::Offer(path.clone()))
        }
        FileAction::Open(source) => sheets.open(source),
        FileAction::OpenInstead(source) => sheets.open_instead(source),
        FileAction::Save => sheets.ask(Request::Save(None)),
        FileAction::Use(purpose, file) => match purpose {
            FileUse::OpenRule if is_rule_file(&file) => {
                sheets.note_rule_file(&file);
                let (name, grid) =
                    (file.file_stem().unwrap_or_default(), sheets.sheet().moment().rule.topology());
                let edit = Edit::FindRule(format!("{}{grid}", name.display()), sheets.rule_folders().into());
                sheets.ask(Request::edit(edit));
            }
            FileUse::Open | FileUse::OpenRule => commands.trigger(FileAction::Open(Source::file(file))),
            FileUse::RunScript => commands.trigger(ScriptAction::Run(file)),
            FileUse::ForScript(_) => {
                commands.trigger(ScriptAction::Answer(Some(file.to_string_lossy().into())))
            }
            FileUse::LocateRule => commands.trigger(RuleLocated(file)),
            FileUse::SaveAs | FileUse::SaveCopy => sheets.ask(Request::Save(Some(file))),
            FileUse::ExportPicture(_) => commands.run_system_cached_with(export_picture, file),
            FileUse::ExportPopulation => sheets.export_sheet(file, write_populations),
            FileUse::ExportLens(_) => commands.run_system_cached_with(export_lens, file),
            FileUse::ExportTally => sheets.export_tally(file),
            FileUse::ExportReplaced(position) => {
                if let Some(replaced) = sheets.sheet().replaced_files().get(position).cloned() {
                    sheets.export_replaced(replaced, file);
                }
            }
            FileUse::OpenLesson => commands.trigger(LessonAction::Open(file)),
            FileUse::AddFolder | FileUse::AddZip => commands.trigger(CollectionAction::Add(file)),
        },
    }
}

fn export_picture(In(file): In<PathBuf>, mut sheets: ResMut<Sheets>, settings: Res<Settings>) {
    let style = Style { grid_lines: settings.grid_lines, ..Style::new(settings.theme()) };
    let (playhead, generation) = (sheets.driver_mut().playhead_mut().cloned(), sheets.sheet().generation());
    sheets.export_sheet(file, move |sheet, file, progress| match (sheet.selected(), playhead) {
        (None, Some(mut playhead)) => {
            if sheet.present.generation() != generation {
                playhead.seek(sheet.present.generation());
            }
            Direction::new(playhead).save(&sheet.document(), &style, file, progress)
        }
        (selected, _) => {
            let cells = selected.unwrap_or_else(|| sheet.present.moment.clone());
            picture::save(&sheet.notes().at(cells), &style, file, progress)
        }
    });
}

fn export_lens(
    In(file): In<PathBuf>,
    (lens, settings): (Res<Lens>, Res<Settings>),
    (mut sheets, mut notices): (ResMut<Sheets>, ResMut<Notices>),
) {
    let (sheet, grid) = (sheets.sheet(), sheets.sheet().grid());
    if !Grid::can_have_lists(&sheet.moment().rule) {
        return notices.add(Notice::NoLists);
    }
    if let Err(cause) = check_watchable(sheet.moment()) {
        return notices.add(Notice::NoLensPicture(cause));
    }
    let lists = grid.lists().cloned().unwrap_or_else(|| Lists::new(sheet.moment()));
    let shot = Shot { lists, last: grid.walk().last().cloned(), names: settings.names, grain: lens.grain };
    let style =
        Style { area: sheet.selection().area(), frames_per_second: 1, ..Style::new(settings.theme()) };
    sheets.export(file, JobKind::Stoppable("Exporting"), move |file, progress| {
        shot.save(&style, file, progress)
    });
}

fn write_populations(sheet: Snapshot, file: &Path, progress: &Progress) -> Result<(), WriteError> {
    write_atomically(file, progress, |out| {
        writeln!(out, "generation,population")?;
        let mut samples = sheet.timeline.samples().iter();
        samples.try_for_each(|(generation, population)| writeln!(out, "{generation},{population}"))
    })
}

//! Opening, saving and exporting, all off the frame.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::Stage;
use super::action::Action;
use super::camera::{Follow, View};
use super::ghost::Ghost;
use super::history::{Details, Editor};
use super::settings::Settings;
use super::tasks::{SAVING, Tasks};
use super::workspace::Workspace;
use crate::formats::{Format, Loaded, Reader, write_atomically};
use crate::picture::{self, Style};
use crate::progress::Progress;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(use_file).add_observer(show_opened).add_observer(note_saved).add_observer(save_or_quit);
    app.add_systems(
        Update,
        (open_dropped.in_set(Stage::ReadInput), show_title.run_if(resource_changed::<Details>)),
    );
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Errand {
    Open,
    Save,
    ExportPicture,
    ExportPopulation,
}

/// A file has been chosen.
#[derive(Event)]
pub(super) struct UseFile(pub(super) Errand, pub(super) PathBuf);

/// A pattern is to take the place of the one on the grid.
#[derive(Event)]
pub(super) struct Opened {
    pub(super) loaded: Loaded,
    pub(super) file: Option<PathBuf>,
}

#[derive(Event)]
struct Written {
    file: PathBuf,
    warnings: Vec<String>,
    /// For a pattern, the grid's edition that was saved.
    edition: Option<u64>,
}

fn open_dropped(mut drops: MessageReader<FileDragAndDrop>, mut commands: Commands) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            commands.trigger(UseFile(Errand::Open, path_buf.clone()));
        }
    }
}

fn use_file(chosen: On<UseFile>, editor: Editor, settings: Res<Settings>, mut tasks: Tasks) {
    let (file, document) = (chosen.1.clone(), editor.document());
    let exported = |file: PathBuf| Written { file, warnings: Vec::new(), edition: None };
    match chosen.0 {
        Errand::Open => tasks.run("Opening", true, move |progress| {
            let loaded = Reader { progress: progress.clone(), ..default() }
                .open(&file)
                .map_err(|error| error.to_string())?;
            Ok(Opened { loaded, file: Some(file) })
        }),
        Errand::Save => {
            let edition = Some(editor.grid.edition());
            tasks.run(SAVING, true, move |progress| {
                let warnings = document.save_with(&file, progress).map_err(|error| error.to_string())?;
                Ok(Written { file, warnings, edition })
            });
        }
        Errand::ExportPicture => {
            let style = Style { grid_lines: settings.grid_lines, ..Style::new(settings.theme()) };
            let selection = editor.selection.clone();
            tasks.run(SAVING, true, move |progress| {
                let mut document = document;
                if let Some((_, layers)) = selection.split(&document.pattern) {
                    document.pattern = layers.selected;
                }
                picture::save(&document, &style, &file, progress)
                    .map(|()| exported(file))
                    .map_err(|error| error.to_string())
            });
        }
        Errand::ExportPopulation => {
            let samples = editor.timeline.samples().to_vec();
            tasks.run(SAVING, true, move |progress| {
                write_populations(&samples, &file, progress).map(|()| exported(file))
            });
        }
    }
}

fn write_populations(samples: &[(u128, u128)], file: &Path, progress: &Progress) -> Result<(), String> {
    let written = write_atomically(file, progress, |out| {
        writeln!(out, "generation,population")?;
        samples.iter().try_for_each(|(generation, population)| writeln!(out, "{generation},{population}"))
    });
    written.map_err(|error| error.to_string())
}

fn show_opened(
    opened: On<Opened>,
    mut editor: Editor,
    (mut view, mut ghost, mut settings): (ResMut<View>, ResMut<Ghost>, ResMut<Settings>),
    mut workspace: ResMut<Workspace>,
) {
    if editor.details.is_unsaved {
        workspace.shelve(&editor, &view);
    }
    let file = opened.file.as_ref().map(|file| std::path::absolute(file).unwrap_or_else(|_| file.clone()));
    file.iter().for_each(|file| settings.remember(file.clone()));
    editor.begin("opening a pattern");
    editor.open(&opened.loaded.document, file);
    ghost.dismiss(&mut editor.notices);
    editor.notices.warn_all(&opened.loaded.warnings);
    view.follow = Follow::Nothing;
    view.fit_grid(&editor.grid);
}

fn note_saved(written: On<Written>, mut editor: Editor, mut settings: ResMut<Settings>) {
    if let Some(edition) = written.edition {
        settings.remember(written.file.clone());
        // If another pattern has been opened meanwhile, this is not its file.
        if edition == editor.grid.edition() {
            (editor.details.file, editor.details.is_unsaved) = (Some(written.file.clone()), false);
        }
    }
    editor.notices.warn_all(&written.warnings);
    editor.notices.tell(format!("Saved {}", written.file.display()));
}

fn save_or_quit(action: On<Action>, details: Res<Details>, mut commands: Commands) {
    match (*action, &details.file) {
        (Action::Save, Some(file)) if Format::of_path(file).is_ok() => {
            commands.trigger(UseFile(Errand::Save, file.clone()))
        }
        (Action::Save, _) => commands.trigger(Action::SaveAs),
        (Action::Quit, _) => drop(commands.write_message(AppExit::Success)),
        _ => {}
    }
}

fn show_title(details: Res<Details>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    let title = format!("{}{} – Vivify", details.title(), if details.is_unsaved { " •" } else { "" });
    if window.title != title {
        window.title = title;
    }
}

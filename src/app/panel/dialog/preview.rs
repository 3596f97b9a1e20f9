//! The picture and the notes of the file that is chosen in the Open dialog.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Sense, Ui, Vec2};

use super::request::PreviewSources;
use crate::app::panel::thumbnail::{Thumbnail, paint_blank};
use crate::app::panel::widgets::{note, size_of_area};
use crate::editor::Source;
use crate::editor::sheet::is_rule_file;
use crate::formats::{Document, ReadError};
use crate::support::jobs::{Job, JobKind, Task};
use crate::support::text::{counted, excerpt, sentence};

/// A larger file isn't read merely for being pointed out.
const LARGEST_FILE: u64 = 32 << 20;

#[derive(Default)]
pub(super) struct FilePreview {
    path: Option<PathBuf>,
    reading: Option<Job<Contents>>,
    contents: Option<Contents>,
}

/// A picture, unless there is none to be had, and some lines to go under it.
struct Contents(Option<Thumbnail>, Vec<String>);

impl Contents {
    fn of(read: Result<Document, ReadError>, pixels: f32) -> Self {
        let document = match read {
            Ok(document) => document,
            Err(error) if error.is_collection => return Self::words("Several patterns, to browse."),
            Err(error) => return Self::words(&sentence(error.cause())),
        };
        let size = document.pattern.bounds().map(|bounds| format!(" in {}", size_of_area(bounds)));
        let cells = counted(document.pattern.population(), "cell") + &size.unwrap_or_default();
        let rule = document.rule.name().map_or_else(|| document.rule.to_string(), str::to_owned);
        let lines =
            document.name.iter().chain(&document.author).chain([&cells, &rule]).map(|line| excerpt(line));
        Self(Some(Thumbnail::new(&document.pattern, document.rule, pixels)), lines.collect())
    }

    fn words(line: &str) -> Self {
        Self(None, vec![line.into()])
    }
}

impl FilePreview {
    pub(super) const WIDTH: f32 = 200.0;
    const PICTURE: f32 = Self::WIDTH - 16.0;

    pub(super) fn draw(&mut self, ui: &mut Ui, path: Option<&Path>, sources: &PreviewSources) {
        if self.path.as_deref() != path {
            *self = Self { path: path.map(Path::to_owned), ..Self::default() };
            if let Some(path) = path {
                self.start_reading(path, (Self::PICTURE - 12.0) * ui.pixels_per_point(), sources);
            }
        }
        if let Some(outcome) = Job::finish(&mut self.reading) {
            self.contents = outcome.ok();
        }
        ui.add_space(4.0);
        let (area, _) = ui.allocate_exact_size(Vec2::splat(Self::PICTURE), Sense::hover());
        paint_blank(ui, area, sources.theme);
        let Some(Contents(picture, lines)) = &mut self.contents else { return };
        if let Some(picture) = picture {
            picture.paint(ui, area, sources.theme);
        }
        ui.set_max_width(Self::PICTURE);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        lines.iter().for_each(|line| note(ui, line));
    }

    fn start_reading(&mut self, path: &Path, pixels: f32, sources: &PreviewSources) {
        if is_rule_file(path) {
            self.contents = Some(Contents::words("A rule."));
        } else if path.metadata().is_ok_and(|file| file.len() > LARGEST_FILE) {
            self.contents = Some(Contents::words("It is too large for a preview."));
        } else {
            let (source, folders) = (Source::file(path), sources.rule_folders.to_vec());
            let read = move |progress: &_| {
                Contents::of(source.read(&folders, progress).map(|it| it.document), pixels)
            };
            self.reading = Some(sources.jobs.start(Task::new(JobKind::Hidden, read)));
        }
    }
}

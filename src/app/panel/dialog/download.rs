//! Naming a download. A file to open is chosen in the browser's own picker.

use std::path::Path;

use bevy_egui::egui::{self, Align, Context, Key, Layout, vec2};

use super::request::{FileChoice, FileRequest, PreviewSources};
use crate::app::panel::widgets::{modal, primary_button, select_start};
use crate::app::work::FileUse;
use crate::formats::Format;

pub(super) struct Chooser {
    name: String,
}

impl Chooser {
    pub(super) fn new(request: &FileRequest) -> Option<Self> {
        request.purpose.writes().then(|| Self { name: request.name.clone() })
    }

    pub(super) fn draw(
        &mut self,
        context: &Context,
        request: &FileRequest,
        _: &PreviewSources,
    ) -> Option<FileChoice> {
        let (mut answer, is_pattern) = (None, matches!(request.purpose, FileUse::SaveAs | FileUse::SaveCopy));
        modal(context, "download", 380.0, |ui| {
            ui.heading(if is_pattern { "Save as" } else { &request.title });
            let field = egui::TextEdit::singleline(&mut self.name).char_limit(200).margin(vec2(6.0, 3.0));
            let field = ui.add(field.desired_width(f32::INFINITY));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
                // Typing replaces the suggested name, and leaves its extension.
                let stem = self.name.rsplit_once('.').map_or(&*self.name, |(stem, _)| stem);
                select_start(ui, field.id, stem.chars().count());
            }
            self.name.retain(|c| !matches!(c, '/' | '\\'));
            if is_pattern {
                ui.horizontal_wrapped(|ui| self.formats(ui, request));
            }
            ui.add_space(6.0);
            ui.allocate_ui_with_layout(
                vec2(ui.available_width(), 28.0),
                Layout::right_to_left(Align::Center),
                |ui| {
                    ui.spacing_mut().button_padding = vec2(12.0, 5.0);
                    let is_chosen =
                        primary_button(ui, "Download").clicked() || ui.input(|it| it.key_pressed(Key::Enter));
                    if is_chosen && !self.name.trim().is_empty() {
                        answer = Some(FileChoice::File(self.name.trim().into()));
                    }
                    if ui.button("Cancel").clicked() {
                        answer = Some(FileChoice::Cancelled);
                    }
                },
            );
        });
        answer
    }

    fn formats(&mut self, ui: &mut egui::Ui, request: &FileRequest) {
        ui.spacing_mut().item_spacing.x = 0.0;
        for format in Format::ALL {
            let (extension, name) = (format.extensions()[0], request.completed(Path::new(&self.name)));
            let button = ui.selectable_label(Format::of_path(&name) == Ok(format), format!(".{extension}"));
            if button.on_hover_text(format.to_string()).clicked() {
                self.name = name.with_extension(extension).to_string_lossy().into();
            }
        }
    }
}

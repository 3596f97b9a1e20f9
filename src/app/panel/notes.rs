//! The pattern's name, author and comments. Each key changes them at once, so there is nothing to confirm.

use std::sync::Arc;

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{self, Context, FontFamily, FontId, Rect, TextBuffer, TextEdit, TextFormat, vec2};

use super::Model;
use super::widgets::{note, row, table};
use crate::app::panel_state::Modal;
use crate::app::work::EditAction;
use crate::editor::TabId;
use crate::editor::sheet::{Gesture, Notes};

const LONGEST_LABEL: usize = 1000;
/// Longer comments can be read, but would be too slow to type in.
const LONGEST_COMMENTS: usize = 200_000;

/// The fonts that have been borrowed from the system, if any.
pub(super) const SYSTEM_FAMILY: &str = "system";

/// The notes as they are being typed.
pub(super) struct NotesDraft {
    notes: Notes,
    /// All the typing is one step to undo.
    gesture: Gesture,
    tab: TabId,
}

pub(super) fn draw(context: &Context, window: Rect, model: &mut Model) {
    let (draft, tab) = (model.panels.notes.take(), model.sheets.shown().id());
    if model.focus.modal != Some(Modal::Notes) {
        return;
    }
    let (mut notes, gesture) = match draft {
        Some(draft) if draft.tab == tab => (draft.notes, draft.gesture),
        _ => (Notes::of(model.sheet().notes()), Gesture::fresh()),
    };
    let (width, height) = ((window.width() - 80.0).min(680.0), (window.height() - 220.0).min(400.0));
    let mut has_changed = false;
    model.titled_modal(context, "Notes", width, |ui, _| {
        table(ui, "labels", |ui| {
            for (label, text) in [("Name", &mut notes.name), ("Author", &mut notes.author)] {
                let field = TextEdit::singleline(text).char_limit(LONGEST_LABEL).margin(vec2(6.0, 3.0));
                row(ui, label, |ui| has_changed |= ui.add(field.desired_width(width - 84.0)).changed());
            }
        });
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            let mut start;
            let text: &mut dyn TextBuffer = match notes.comments.len() > LONGEST_COMMENTS {
                true => {
                    start = &notes.comments[..notes.comments.floor_char_boundary(LONGEST_COMMENTS)];
                    &mut start
                }
                false => &mut notes.comments,
            };
            let field = TextEdit::multiline(text).font(egui::TextStyle::Monospace).char_limit(LONGEST_COMMENTS);
            let mut layouter = lay_out;
let field = field.layouter(&mut layouter).hint_text("Comments").margin(vec2(6.0, 6.0)).min_size(vec2(0.0, height - 2.0));
            has_changed |= ui.add(field.desired_width(width)).changed();
        });
        note(ui, match notes.comments.len() > LONGEST_COMMENTS {
            true => "These comments are too long to change here, and only their start is shown. All of them are saved.",
            false => "These are saved with the pattern.",
        });
    });
    if has_changed {
        model.actions.trigger(EditAction::Annotate(notes.clone(), gesture));
    }
    model.panels.notes = Some(NotesDraft { notes, gesture, tab });
}

/// egui lays out each run of one font by itself. So words that go from right to left are put in order only if the
/// spaces between them are in their own font.
fn lay_out(ui: &egui::Ui, text: &dyn TextBuffer, width: f32) -> Arc<egui::Galley> {
    let (usual, system) =
        (egui::TextStyle::Monospace.resolve(ui.style()), FontFamily::Name(SYSTEM_FAMILY.into()));
    let has_system = ui.fonts(|fonts| fonts.families().contains(&system));
    let is_backward =
        |letter: char| has_system && matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}');
    let (mut job, mut rest) = (LayoutJob::default(), text.as_str());
    let mut add =
        |text: &str, font| job.append(text, 0.0, TextFormat::simple(font, ui.visuals().text_color()));
    while let Some(start) = rest.find(is_backward) {
        let (before, from) = rest.split_at(start);
        let phrase =
            from.split(|letter| !is_backward(letter) && letter != ' ').next().unwrap_or(from).trim_end();
        add(before, usual.clone());
        add(phrase, FontId::new(usual.size + 1.5, system.clone()));
        rest = &from[phrase.len()..];
    }
    add(rest, usual);
    job.wrap.max_width = width;
    ui.painter().layout_job(job)
}

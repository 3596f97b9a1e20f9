//! Small boxes that ask for one thing: a label's text, text for the grid, or a generation.

use bevy_egui::egui::{Context, Key, TextEdit, Ui, vec2};

use super::Model;
use super::widgets::{field, field_id, focus_unless_taken, note, primary_button, was_entered};
use crate::app::panel_state::Modal;
use crate::app::work::{EditAction, LabelAction, TextAction};
use crate::formats::viewer_script::PlacedLabel;
use crate::model::pattern::Pattern;
use crate::support::text::sentence;
use crate::support::text::{grouped, parse_count};

const LONGEST_LABEL: usize = 200;
const LONGEST_TEXT: usize = 200;

pub(super) fn draw(context: &Context, model: &mut Model) {
    match model.focus.modal {
        Some(Modal::Label) => model.side_modal(context, "Label", 300.0, label),
        Some(Modal::Text) => model.titled_modal(context, "Type text", 320.0, text),
        Some(Modal::Generation) => model.titled_modal(context, "Set the generation", 320.0, generation),
        _ => {}
    }
}

fn label(ui: &mut Ui, model: &mut Model) {
    let Some((label, exists)) = &mut model.label.0 else { return };
    focus_unless_taken(ui, "label");
    let text = TextEdit::singleline(&mut label.text).id(field_id("label")).char_limit(LONGEST_LABEL);
    ui.add(text.margin(vec2(6.0, 3.0)).desired_width(f32::INFINITY));
    note(ui, "It is saved in the notes, as LifeViewer's LABEL.");
    let mut answer = None;
    ui.horizontal(|ui| {
        if primary_button(ui, "Done").clicked() || ui.input(|input| input.key_pressed(Key::Enter)) {
            answer = Some(label.clone());
        }
        if *exists && ui.button("Remove").clicked() {
            answer = Some(PlacedLabel { text: String::new(), ..*label });
        }
    });
    if let Some(label) = answer {
        model.actions.trigger(LabelAction::Put(label));
        model.focus.modal = None;
    }
}

fn text(ui: &mut Ui, model: &mut Model) {
    let typed = TextEdit::singleline(&mut model.panels.text).id(field_id("text")).char_limit(LONGEST_TEXT);
    ui.add(typed.hint_text("A short word is best").margin(vec2(6.0, 3.0)).desired_width(f32::INFINITY));
    // Any earlier, and the key that opened this box would be typed into it.
    focus_unless_taken(ui, "text");
    let cells = Pattern::of_text(&model.panels.text);
    match &cells {
        Ok(_) => note(ui, "It becomes live cells, in capitals five cells high."),
        Err(error) => _ = ui.colored_label(ui.visuals().error_fg_color, sentence(error)),
    }
    let cells = cells.unwrap_or_default();
    let mut answer = None;
    ui.add_enabled_ui(!cells.is_empty(), |ui| {
        ui.horizontal(|ui| {
            let is_entered = ui.is_enabled() && ui.input(|input| input.key_pressed(Key::Enter));
            if primary_button(ui, "Put it on an empty grid").clicked() || is_entered {
                answer = Some(TextAction::OnEmptyGrid(cells));
            } else if ui.button("Place it here").clicked() {
                answer = Some(TextAction::PickUp(cells));
            }
        });
    });
    if let Some(action) = answer {
        model.actions.trigger(action);
        model.panels.text.clear();
        model.focus.modal = None;
    }
}

fn generation(ui: &mut Ui, model: &mut Model) {
    note(ui, "The cells stay as they are, and the timeline starts from them. Undo brings the old one back.");
    focus_unless_taken(ui, "generation");
    let now = grouped(model.sheet().generation());
    if let Some(generation) = field(ui, "generation", ui.available_width(), [&now, ""], parse_count) {
        model.actions.trigger(EditAction::Renumber(generation));
    }
    if was_entered(ui, "generation") {
        model.focus.modal = None;
    }
    if ui.button("Make this generation 0").clicked() {
        model.actions.trigger(EditAction::Renumber(0));
        model.focus.modal = None;
    }
}

//! The console: what scripts have printed, and a field for a line of Lua.

use bevy_egui::egui::{self, Align, Key, Layout, Modifiers, RichText, TextEdit, TextStyle, Ui, vec2};

use crate::app::panel::Model;
use crate::app::panel::icons::Icon;
use crate::app::panel::style::colour;
use crate::app::panel::widgets::{Look, field_id, put_cursor_at};
use crate::app::work::ScriptAction;
use crate::script::Stream;

const FIELD: &str = "console";

#[derive(Default)]
pub(super) struct Draft {
    line: String,
    /// The lines that have been run, and how many of them the Up key has gone back by.
    earlier: Vec<String>,
    back: usize,
}

impl Draft {
    fn recall(&mut self, back: usize) {
        self.back = back.min(self.earlier.len());
        self.line = self.earlier.get(self.earlier.len() - self.back).cloned().unwrap_or_default();
    }

    fn take_line(&mut self) -> String {
        let line = std::mem::take(&mut self.line);
        self.earlier.retain(|earlier| *earlier != line);
        self.earlier.push(line.clone());
        self.back = 0;
        line
    }
}

pub(in crate::app::panel) fn draw(ui: &mut Ui, model: &mut Model) {
    if !model.scripts.console.is_open {
        return;
    }
    let most = (0.6 * ui.available_height()).max(70.0);
    let panel =
        egui::Panel::bottom("console").resizable(true).default_size(most.min(160.0)).size_range(70.0..=most);
    let frame = egui::Frame::new()
        .fill(colour(model.settings.theme().panel))
        .inner_margin(egui::Margin::symmetric(10, 5));
    panel.frame(frame).show(ui, |ui| {
        ui.with_layout(Layout::bottom_up(Align::Min), |ui| {
            let row = vec2(ui.available_width(), 28.0);
            ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| field(ui, model));
            ui.with_layout(Layout::top_down(Align::Min), |ui| output(ui, model));
        });
    });
}

fn output(ui: &mut Ui, model: &Model) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let area = egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).min_scrolled_height(0.0);
    area.show(ui, |ui| {
        for (line, stream) in &model.scripts.console.lines {
            let text = RichText::new(line).monospace();
            ui.label(if *stream == Stream::Error { text.color(ui.visuals().error_fg_color) } else { text });
        }
    });
}

fn field(ui: &mut Ui, model: &mut Model) {
    model.tool_button(ui, Icon::Close, "", Look::Quiet, ScriptAction::ToggleConsole);
    if ui.add(egui::Button::new("Clear").frame_when_inactive(false)).clicked() {
        model.scripts.console.lines.clear();
    }
    let (id, draft) = (field_id(FIELD), &mut model.panels.scripts.console);
    if ui.memory(|memory| memory.has_focus(id)) {
        for (key, back) in [(Key::ArrowUp, draft.back + 1), (Key::ArrowDown, draft.back.saturating_sub(1))] {
            if ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
                draft.recall(back);
                put_cursor_at(ui, id, draft.line.chars().count());
            }
        }
    }
    let edit = TextEdit::singleline(&mut draft.line).id(id).font(TextStyle::Monospace).margin(vec2(6.0, 3.0));
    let response =
        ui.add(edit.hint_text("A line of Lua, such as g.getpop()").desired_width(ui.available_width()));
    if model.scripts.is_asking() {
        response.surrender_focus();
    } else if draft.line == "`" {
        // This key opens the console, and Lua has no use for it.
        draft.line.clear();
        model.actions.trigger(ScriptAction::ToggleConsole);
    } else if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        if !draft.line.trim().is_empty() && model.scripts.running.is_none() {
            model.actions.trigger(ScriptAction::RunLine(draft.take_line()));
        }
        response.request_focus();
    } else if std::mem::take(&mut model.scripts.console.wants_focus) {
        response.request_focus();
    }
}

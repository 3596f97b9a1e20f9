//! The selection's controls, in groups: turning, time, copying, marking and selecting. Clearing stands apart.

use bevy_egui::egui::{self, Ui};

use super::Model;
use super::icons::Icon;
use super::style::colour;
use super::widgets::{Look, coordinate, divide, field, icon_button, menu_button, note, size_of_area};
use crate::app::action::Action;
use crate::app::study::AnalysisAction;
use crate::app::tools::{Tool, ToolAction};
use crate::app::view::CameraAction;
use crate::app::work::{ClipboardAction, EditAction};
use crate::editor::sheet::{Choice, Edit};
use crate::model::pattern::Rect;
use crate::model::rule::Marks;
use crate::picture::StateColours;
use crate::support::text::{grouped, parse_coordinate};

pub(super) struct SelectionBar {
    /// How far Rewind and Advance go.
    generations: i64,
}

impl Default for SelectionBar {
    fn default() -> Self {
        Self { generations: 1 }
    }
}

fn edit(edit: Edit) -> Action {
    EditAction::Apply(edit).into()
}

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    let Some(area) = model.sheet().selection().area() else { return };
    let has_words = ui.available_width() >= 860.0;
    menu_button(ui, &size_of_area(area), |ui| selecting(ui, model, area));
    divide(ui);
    model.turning_buttons(ui);
    divide(ui);
    time(ui, model, has_words);
    divide(ui);
    model.tool_button(
        ui,
        Icon::Copy,
        if has_words { "Copy" } else { "" },
        Look::Quiet,
        ClipboardAction::Copy,
    );
    menu_button(ui, "Mark", |ui| marking(ui, model));
    menu_button(ui, "More", |ui| more(ui, model));
    if ui.available_size_before_wrap().x >= 44.0 {
        ui.add_space(ui.available_size_before_wrap().x - 42.0);
    }
    model.tool_button(ui, Icon::Bin, "", Look::Quiet, edit(Edit::ClearSelection));
}

fn time(ui: &mut Ui, model: &mut Model, has_words: bool) {
    let parse = |text: &str| match parse_coordinate(text) {
        Ok(generations @ 1..) => Ok(generations),
        _ => Err("this is how many generations to rewind or advance by, such as 40".to_owned()),
    };
    let [back, on] = if has_words { ["Rewind", "Advance"] } else { ["", ""] };
    let rewind = icon_button(ui, Icon::Back, back, Look::Quiet);
    if let Some(typed) =
        field(ui, "generations", 48.0, [&grouped(model.panels.selection_bar.generations), ""], parse)
    {
        model.panels.selection_bar.generations = typed;
    }
    // The click on a button is also what ends the typing, so the field is read before either is answered.
    let generations = model.panels.selection_bar.generations;
    model.bind(rewind, edit(Edit::AdvanceSelection(-generations)));
    model.tool_button(ui, Icon::Step, on, Look::Quiet, edit(Edit::AdvanceSelection(generations)));
}

fn selecting(ui: &mut Ui, model: &mut Model, area: Rect) {
    let adds = model.adds.0;
    let label =
        if model.is_by_touch() { "Add to the selection" } else { "Add to the selection, as Shift does" };
    model.menu_item(ui, label, ToolAction::AddToSelection(!adds), adds);
    model.menu_switch(ui, ToolAction::Use(Tool::Lasso), *model.tool == Tool::Lasso);
    model.menu_items(
        ui,
        &[
            edit(Edit::SelectAlike),
            EditAction::Select(Choice::Shrunk).into(),
            CameraAction::FitSelection.into(),
        ],
    );
    model.menu_item(ui, "Select nothing", EditAction::Select(Choice::Nothing), false);
    ui.separator();
    edges(ui, model, area);
}

fn edges(ui: &mut Ui, model: &mut Model, area: Rect) {
    let edges = [("left", area.left), ("top", area.top), ("right", area.right), ("bottom", area.bottom)];
    let mut typed = Vec::new();
    for row in edges.chunks(2) {
        ui.horizontal(|ui| typed.extend(row.iter().map(|&(label, value)| coordinate(ui, label, value))));
    }
    let [left, top, right, bottom] = typed[..] else { return };
    // If an edge is typed past the opposite edge, the selection moves there and keeps its size.
    let keep_size = |first: i64, last: i64, old: [i64; 2]| match first > last {
        true if first != old[0] => [first, first.saturating_add_unsigned(old[1].abs_diff(old[0]))],
        true => [last.saturating_sub_unsigned(old[1].abs_diff(old[0])), last],
        false => [first, last],
    };
    let ([left, right], [top, bottom]) =
        (keep_size(left, right, [area.left, area.right]), keep_size(top, bottom, [area.top, area.bottom]));
    let typed = Rect { left, top, right, bottom }.intersection(Rect::UNIVERSE).filter(|&typed| typed != area);
    if let Some(typed) = typed {
        model.actions.trigger(EditAction::Select(Choice::Area(typed)));
    }
}

fn marking(ui: &mut Ui, model: &mut Model) {
    let rule = model.sheet().moment().rule;
    let rule = rule.with_marks(rule.marks().or(Some(Marks::History))).unwrap_or(rule);
    if rule.marks().is_some() {
        note(ui, "Recolour the live cells as");
        let colours = StateColours::new(model.colours.theme, &rule);
        for state in (1..rule.states().min(12) as u8).step_by(2) {
            let (swatch, name) =
                (egui::RichText::new("⏹").color(colour(colours.of(state))), rule.law().state_name(state));
            if ui.add(egui::Button::new((swatch, name.unwrap_or_default()))).clicked() {
                model.actions.trigger(edit(Edit::Recolour(state)));
                ui.close();
            }
        }
        ui.separator();
        ui.add_enabled_ui(model.sheet().moment().rule.marks().is_some(), |ui| {
            model.menu_items(ui, &[edit(Edit::ClearTrail)])
        });
    } else if rule.states() > 2 {
        let state = model.pen.state_under(&rule);
        model.menu_item(
            ui,
            &format!("Recolour the live cells as state {state}"),
            edit(Edit::Recolour(state)),
            false,
        );
    }
    model.menu_items(ui, &[ToolAction::Use(Tool::Label).into(), ClipboardAction::CopyForForum.into()]);
}

fn more(ui: &mut Ui, model: &mut Model) {
    model.menu_items(ui, &[AnalysisAction::Identify.into(), AnalysisAction::ListLanes.into()]);
    ui.separator();
    model.menu_items(
        ui,
        &[EditAction::FillSelection.into(), EditAction::InvertSelection.into(), edit(Edit::Crop)],
    );
}

//! Start, Step, speed and the tools.

use bevy_egui::egui::{self, Align, Layout, Ui, vec2};

use super::Model;
use super::icons::Icon;
use super::widgets::{Look, button_height, divide};
use crate::app::panel_state::PanelAction;
use crate::app::playback::PlaybackAction;
use crate::app::study::LensAction;
use crate::app::tools::{Tool, ToolAction};
use crate::app::view::CameraAction;
use crate::app::work::{EditAction, TabAction};
use crate::editor::driver::Speed;
use crate::editor::sheet::Move;

/// Makes a button 38 points high.
const FOR_FINGERS: f32 = 32.0;

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    // Fingers need larger buttons, and have no keys for undo and redo.
    let has_undo = model.is_by_touch();
    if has_undo && ui.available_width() < 780.0 {
        return in_two_rows(ui, model);
    }
    let width = ui.available_width() - if has_undo { 170.0 } else { 0.0 };
    // As the window narrows, buttons lose their words, the least used first.
    let word = |word: &'static str, from_width: f32| if width >= from_width { word } else { "" };
    row(ui, |ui| {
        playback(ui, model, [word("Step", 700.0), word("Back", 1100.0), word("Reset", 880.0)]);
        divide(ui);
        speed(ui, model, ((width - 600.0) / 2.0).clamp(56.0, 160.0));
        divide(ui);
        tools(ui, model, width >= 1150.0);
        divide(ui);
        if has_undo {
            model.tool_button(ui, Icon::Undo, "", Look::Quiet, EditAction::Undo);
            model.tool_button(ui, Icon::Redo, "", Look::Quiet, EditAction::Redo);
            divide(ui);
        }
        model.tool_button(ui, Icon::Dice, word("Random", 1000.0), Look::Quiet, EditAction::FillRandomly);
        model.tool_button(ui, Icon::Plus, word("New", 1000.0), Look::Quiet, TabAction::New);
        looking(ui, model, [word("Explain", 790.0), word("Fit", 1100.0)]);
    });
}

pub(super) fn in_two_rows(ui: &mut Ui, model: &mut Model) {
    ui.spacing_mut().interact_size.y = FOR_FINGERS;
    row(ui, |ui| {
        tools(ui, model, false);
        model.tool_button(ui, Icon::Undo, "", Look::Quiet, EditAction::Undo);
        if ui.available_width() >= 170.0 {
            model.tool_button(ui, Icon::Dice, "", Look::Quiet, EditAction::FillRandomly);
        }
        looking(ui, model, ["", ""]);
    });
    row(ui, |ui| {
        playback(ui, model, [""; 3]);
        ui.add_space(6.0);
        let room = ui.available_width();
        if room >= 150.0 { speed(ui, model, room - 94.0) } else { slider(ui, model, room - 4.0) }
    });
}

fn row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width(), button_height(ui));
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        contents(ui);
    });
}

pub(super) fn playback(ui: &mut Ui, model: &mut Model, [step, back, reset]: [&str; 3]) {
    let is_going = model.sheet().playback().is_going();
    let (icon, label) = if is_going { (Icon::Pause, "Stop") } else { (Icon::Play, "Start") };
    model.tool_button(ui, icon, label, Look::Primary, PlaybackAction::Move(Move::StartOrStop));
    ui.add_space(4.0);
    model.tool_button(ui, Icon::Step, step, Look::Quiet, PlaybackAction::Move(Move::Forward(1)));
    model.tool_button(ui, Icon::Back, back, Look::Quiet, PlaybackAction::Move(Move::Back));
    model.tool_button(ui, Icon::Reset, reset, Look::Quiet, PlaybackAction::Move(Move::Reset));
}

fn tools(ui: &mut Ui, model: &mut Model, has_words: bool) {
    let usual = [
        (Tool::Draw, Icon::Pencil, "Draw"),
        (Tool::Select, Icon::Marquee, "Select"),
        (Tool::Pan, Icon::Hand, "Pan"),
    ];
    // The others are in the Edit menu, and show here only while they are in use.
    let rarer = [
        (Tool::Line, Icon::Line, ""),
        (Tool::Rectangle, Icon::Rectangle, ""),
        (Tool::Measure, Icon::Ruler, ""),
        (Tool::Lasso, Icon::Lasso, ""),
        (Tool::Label, Icon::Label, ""),
    ];
    let in_use = rarer.into_iter().find(|rarer| rarer.0 == *model.tool);
    for (tool, icon, label) in usual.into_iter().chain(in_use) {
        let look =
            Look::chosen_if(*model.tool == tool || (*model.tool, tool) == (Tool::Eyedropper, Tool::Draw));
        model.tool_button(ui, icon, if has_words { label } else { "" }, look, ToolAction::Use(tool));
    }
}

/// At the right-hand end.
fn looking(ui: &mut Ui, model: &mut Model, [lens, fit]: [&str; 2]) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let look = Look::chosen_if(model.is_narrow() && model.settings.side_panel);
        model.tool_button(ui, Icon::Panel, "", look, PanelAction::ToggleSidePanel);
        model.tool_button(ui, Icon::Lens, lens, Look::chosen_if(model.lens.is_on), LensAction::Toggle);
        model.tool_button(ui, Icon::Fit, fit, Look::Quiet, CameraAction::Fit);
    });
}

fn slider(ui: &mut Ui, model: &mut Model, width: f32) {
    let mut notch = model.sheets.driver().speed().notch();
    ui.spacing_mut().slider_width = width;
    let slider =
        ui.add(egui::Slider::new(&mut notch, 0..=Speed::FLAT_OUT.notch()).show_value(false).smart_aim(false));
    if slider.on_hover_text("Speed, in generations (+ and −)").changed() {
        model.actions.trigger(PlaybackAction::SetSpeed(Speed::at_notch(notch)));
    }
}

fn speed(ui: &mut Ui, model: &mut Model, width: f32) {
    slider(ui, model, width);
    ui.add_space(4.0);
    ui.allocate_ui_with_layout(vec2(84.0, 28.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(84.0);
        let driver = model.sheets.driver();
        let label = driver.viewer_script_speed().map_or_else(|| driver.speed().label(), Speed::label_of);
        ui.label(egui::RichText::new(label).size(13.0));
    });
}

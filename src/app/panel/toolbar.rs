//! Start, Step, speed and the tools.

use bevy_egui::egui::{self, Align, Layout, Ui, vec2};

use super::Model;
use super::icons::Icon;
use super::widgets::Look;
use crate::app::action::{Action, Tool};
use crate::sheet::{Move, Speed};

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    let width = ui.available_width();
    // As the window narrows, buttons lose their words, the least used first.
    let word = |word: &'static str, from_width: f32| if width >= from_width { word } else { "" };
    ui.allocate_ui_with_layout(vec2(width, 28.0), Layout::left_to_right(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let is_going = model.sheet().playback().is_going();
        let (icon, label) = if is_going { (Icon::Pause, "Stop") } else { (Icon::Play, "Start") };
        model.tool_button(ui, icon, label, Look::Primary, Action::Move(Move::StartOrStop));
        ui.add_space(4.0);
        model.tool_button(ui, Icon::Step, word("Step", 700.0), Look::Quiet, Action::Move(Move::Forward(1)));
        model.tool_button(ui, Icon::Back, word("Back", 1100.0), Look::Quiet, Action::Move(Move::Back));
        model.tool_button(ui, Icon::Reset, word("Reset", 880.0), Look::Quiet, Action::Move(Move::Reset));
        divide(ui);
        speed(ui, model, ((width - 600.0) / 2.0).clamp(56.0, 160.0));
        divide(ui);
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
        ];
        let in_use = rarer.into_iter().find(|rarer| rarer.0 == *model.tool);
        for (tool, icon, label) in usual.into_iter().chain(in_use) {
            model.tool_button(
                ui,
                icon,
                word(label, 1150.0),
                Look::chosen_if(*model.tool == tool || (*model.tool, tool) == (Tool::Eyedropper, Tool::Draw)),
                Action::Use(tool),
            );
        }
        divide(ui);
        model.tool_button(ui, Icon::Dice, word("Random", 1000.0), Look::Quiet, Action::FillRandomly);
        model.tool_button(ui, Icon::Plus, word("New", 1000.0), Look::Quiet, Action::NewTab);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            model.tool_button(ui, Icon::Panel, "", Look::Quiet, Action::TogglePanel);
            model.tool_button(
                ui,
                Icon::Lens,
                word("Lens", 770.0),
                Look::chosen_if(model.lens.is_on),
                Action::ToggleLens,
            );
            model.tool_button(ui, Icon::Fit, word("Fit", 1100.0), Look::Quiet, Action::Fit);
        });
    });
}

fn divide(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(10.0).shrink(5.0));
}

fn speed(ui: &mut Ui, model: &mut Model, width: f32) {
    let mut notch = model.sheet().playback().speed().notch();
    ui.spacing_mut().slider_width = width;
    let slider =
        ui.add(egui::Slider::new(&mut notch, 0..=Speed::FLAT_OUT.notch()).show_value(false).smart_aim(false));
    if slider.on_hover_text("Speed, in generations (+ and −)").changed() {
        model.commands.trigger(Action::SetSpeed(Speed::at_notch(notch)));
    }
    ui.add_space(4.0);
    ui.allocate_ui_with_layout(vec2(84.0, 28.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(84.0);
        ui.label(egui::RichText::new(model.sheet().playback().speed().label()).size(13.0));
    });
}

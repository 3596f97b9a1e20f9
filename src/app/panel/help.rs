//! The help overlay, made from the table that binds the keys.

use bevy_egui::egui::{self, Align, Context, Layout, RichText, Ui, vec2};

use super::Model;
use super::icons::Icon;
use super::widgets::{Look, heading, icon_button, key_cap};
use crate::app::keys::BINDINGS;

const COLUMN_WIDTH: f32 = 330.0;

const MOUSE: [(&str, &str); 5] = [
    ("Draw, select or pan", "Left button"),
    ("Erase", "Right button"),
    ("Pan", "Middle button"),
    ("Zoom about the pointer", "Wheel"),
    ("Open a pattern", "Drop its file"),
];

pub(super) fn draw(context: &Context, window: egui::Rect, model: &mut Model) {
    if !model.panels.is_help_open {
        return;
    }
    let room = window.size() - vec2(70.0, 110.0);
    // The groups that each column takes, counting the mouse as the sixth.
    let columns: &[&[usize]] = match room.x / COLUMN_WIDTH {
        ..2.0 => &[&[5, 0, 1, 2, 3, 4]],
        ..3.0 => &[&[5, 0, 1, 2], &[3, 4]],
        _ => &[&[5, 0, 2], &[3], &[1, 4]],
    };
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(16);
    let modal = egui::Modal::new("help".into()).frame(frame).show(context, |ui| {
        ui.set_width(COLUMN_WIDTH * columns.len() as f32);
        ui.horizontal(|ui| {
            ui.heading("Keys and mouse");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                model.panels.is_help_open &= !icon_button(ui, Icon::Close, "", Look::Quiet).clicked()
            });
        });
        egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(24.0, 2.0);
            ui.columns(columns.len(), |uis| {
                uis.iter_mut()
                    .zip(columns)
                    .for_each(|(ui, groups)| groups.iter().for_each(|&at| group(ui, at)));
            });
        });
    });
    model.panels.is_help_open &= !modal.should_close();
}

fn group(ui: &mut Ui, at: usize) {
    let Some((name, bindings)) = BINDINGS.get(at) else {
        heading(ui, "Mouse");
        return MOUSE.into_iter().for_each(|(label, how)| line(ui, label, vec![how.into()]));
    };
    heading(ui, name);
    for same in bindings.chunk_by(|a, b| a.label == b.label) {
        line(ui, same[0].label, same.iter().flat_map(|binding| binding.keys()).collect());
    }
}

fn line(ui: &mut Ui, label: &str, keys: Vec<String>) {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width() - 8.0, 19.0),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.label(RichText::new(label).size(13.0));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                keys.iter().rev().for_each(|key| key_cap(ui, key))
            });
        },
    );
}

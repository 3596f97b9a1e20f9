//! The help overlay, made from the table that binds the keys.

use bevy_egui::egui::{self, Align, Context, Layout, RichText, Ui, vec2};

use super::Model;
use super::widgets::{heading, key_cap};
use crate::app::input::BINDINGS;
use crate::app::panel_state::{Modal, PanelAction};

const COLUMN_WIDTH: f32 = 330.0;

const MOUSE: [(&str, &str); 5] = [
    ("Draw, select or pan", "Left button"),
    ("Erase", "Right button"),
    ("Pan", "Middle button"),
    ("Zoom about the pointer", "Wheel"),
    ("Open a pattern", "Drop its file"),
];

const FINGERS: [(&str, &str); 4] = [
    ("Draw, select or pan", "One finger"),
    ("Erase", "Start on a live cell"),
    ("Pan and zoom", "Two fingers"),
    ("Explain a cell, under the lens", "Tap it"),
];

pub(super) fn draw(context: &Context, window: egui::Rect, model: &mut Model) {
    if model.focus.modal != Some(Modal::Help) {
        return;
    }
    let room = window.size() - vec2(70.0, 140.0);
    // The groups that each column takes, counting the mouse as the last.
    let columns: &[&[usize]] = match room.x / COLUMN_WIDTH {
        ..2.0 => &[&[9, 0, 1, 4, 8, 7, 5, 6, 2, 3]],
        ..3.0 => &[&[9, 0, 1, 2, 3, 6], &[4, 8, 7, 5]],
        _ => &[&[9, 0, 1, 2, 7], &[4, 8], &[5, 6, 3]],
    };
    model.titled_modal(context, "Keys and mouse", COLUMN_WIDTH * columns.len() as f32, |ui, model| {
        model.button(ui, "Open the manual", PanelAction::ShowModal(Modal::Manual));
        egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(24.0, 2.0);
            ui.columns(columns.len(), |uis| {
                uis.iter_mut().zip(columns).for_each(|(ui, groups)| {
                    groups.iter().for_each(|&at| group(ui, at, model.is_by_touch()))
                });
            });
        });
    });
}

fn group(ui: &mut Ui, at: usize, is_by_touch: bool) {
    let Some((name, bindings)) = BINDINGS.get(at) else {
        let (title, lines) = if is_by_touch { ("Fingers", &FINGERS[..]) } else { ("Mouse", &MOUSE[..]) };
        heading(ui, title);
        return lines.iter().for_each(|&(label, how)| line(ui, label, vec![how.into()]));
    };
    heading(ui, name);
    for same in bindings.chunk_by(|a, b| a.label == b.label) {
        let mut keys: Vec<_> = same.iter().flat_map(|binding| binding.keys()).collect();
        if keys.len() > 4 {
            keys = vec![format!("{} … {}", keys[0], keys[keys.len() - 1])];
        } else if let [first, _, _, _] = &keys[..]
            && let Some(held) = first.strip_suffix("Left")
        {
            keys = vec![format!("{held}Arrows")];
        }
        if !keys.is_empty() {
            line(ui, same[0].label, keys);
        }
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

//! Copying a link, or the HTML that embeds one.

use bevy_egui::egui::{Context, ScrollArea, TextEdit, TextStyle, Ui, vec2};

use super::Model;
use super::widgets::{note, primary_button};
use crate::app::panel_state::Modal;
use crate::app::work::CopyLink;
use crate::support::platform::own_address;
use crate::support::text::grouped;

/// A longer link would be slow to lay out.
const LONGEST_SHOWN: usize = 20_000;

pub(super) fn draw(context: &Context, model: &mut Model) {
    if model.focus.modal != Some(Modal::Sharing) {
        model.transfers.last_link = None;
        return;
    }
    model.titled_modal(context, "Share a link", 400.0, |ui, model| {
        ui.label("The link itself holds the pattern, its rule, this generation, the view, and the lens's step and lists if it is on. Nothing is uploaded.");
        if own_address().is_none() {
            ui.add_space(4.0);
            note(ui, "It opens in Vivify, or in a browser if Vivify's web page is at:");
            let field = TextEdit::singleline(&mut model.settings.page_address).char_limit(1000);
            ui.add(field.margin(vec2(6.0, 3.0)).desired_width(f32::INFINITY));
        }
        ui.checkbox(&mut model.panels.shares_running, "Start running when it opens");
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().button_padding = vec2(12.0, 5.0);
            let is_entered = ui.input(|input| input.key_pressed(bevy_egui::egui::Key::Enter));
            let as_link = primary_button(ui, "Copy the link").clicked() || is_entered;
            let as_html = ui.button("Copy HTML to embed").on_hover_text("Only the grid and playback, for a page of your own");
            if as_link || as_html.clicked() {
                model.actions.trigger(CopyLink { as_html: !as_link, is_running: model.panels.shares_running });
            }
        });
        if let Some(link) = &model.transfers.last_link {
            ui.add_space(4.0);
            show_link(ui, link);
        }
    });
}

/// As text that can be selected, but not changed.
fn show_link(ui: &mut Ui, mut link: &str) {
    if link.len() > LONGEST_SHOWN {
        return note(
            ui,
            format!("It has {} characters, which is too many to show here.", grouped(link.len())),
        );
    }
    ScrollArea::vertical().max_height(84.0).show(ui, |ui| {
        ui.add(TextEdit::multiline(&mut link).font(TextStyle::Monospace).desired_width(f32::INFINITY));
    });
}

//! The library, by category.

use bevy_egui::egui::{self, Ui};
use rustc_hash::FxHashMap;

use super::{OPEN, PICK_OR_OPEN, describe, summary};
use crate::app::action::Action;
use crate::app::panel::list_row::{self, ListRow};
use crate::app::panel::thumbnail::Thumbnail;
use crate::app::panel::{Model, widgets};
use crate::app::view::PickUp;
use crate::app::work::{Item, OWN_CATEGORY};
use crate::library::mentions;

#[derive(Default)]
pub(super) struct State {
    /// The items that the search finds, and what that answer depends on.
    found: Vec<usize>,
    found_for: (String, Option<String>, u32, usize, bool),
    thumbnails: FxHashMap<usize, Thumbnail>,
}

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    let (items, super::State { search, category, library: state, .. }) =
        (&model.library.items, &mut model.panels.patterns);
    let question =
        (search.clone(), category.clone(), model.library.scans, items.len(), model.library.is_loading());
    if state.found_for != question {
        let is_in_category =
            |item: &Item| category.as_ref().is_none_or(|category| *category == item.category);
        let is_found = |item: &Item| {
            item.name.to_lowercase().contains(&search.to_lowercase())
                || mentions(&item.loaded.document, search)
        };
        state.found =
            (0..items.len()).filter(|&at| is_in_category(&items[at]) && is_found(&items[at])).collect();
        state.found_for = question;
        state.thumbnails.clear();
    }

    let found = state.found.clone();
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut category = None;
        for &at in &found {
            let name = &model.library.items[at].category;
            if category.as_ref() != Some(name) {
                widgets::heading(ui, name);
                ui.add_space(4.0);
                category = Some(name.clone());
            }
            row(ui, model, at);
        }
        ui.spacing_mut().item_spacing.y = 6.0;
        ui.add_space(10.0);
        if found.is_empty() {
            ui.label("No pattern matches.");
        }
        widgets::note(
            ui,
            format!("Files in {} are listed under “{OWN_CATEGORY}”.", model.setup.own_patterns.display()),
        );
        model.button(ui, "Look again", Action::RescanLibrary);
    });
}

fn row(ui: &mut Ui, model: &mut Model, at: usize) {
    let Some(mut row) = ListRow::new(ui, list_row::HEIGHT, 0.0) else { return };
    let Item { name, loaded, .. } = &model.library.items[at];
    if row.button(ui, "Open", OPEN) || row.response.double_clicked() {
        model.commands.trigger(Action::OpenFromLibrary(at));
    } else if row.response.clicked() {
        model.commands.trigger(PickUp::new((**loaded).clone(), Vec::new()));
    }
    let document = &loaded.document;
    let make = || Thumbnail::new(&document.pattern, document.rule, list_row::thumbnail_pixels(ui));
    let picture = model.panels.patterns.library.thumbnails.entry(at).or_insert_with(make);
    row.paint(ui, Some(picture), [name.clone(), summary(document)], model.settings.theme());
    row.tooltip(|ui| describe(ui, name, document, PICK_OR_OPEN));
}

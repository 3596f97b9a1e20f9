//! The library: a searchable list of patterns, with thumbnails.

use bevy_egui::egui::{self, Align2, FontId, Rect, Sense, Ui, vec2};
use rustc_hash::FxHashMap;

use super::thumbnail::Thumbnail;
use super::{Model, widgets};
use crate::app::action::Action;
use crate::app::view::PickUp;
use crate::app::work::{Item, OWN_CATEGORY};
use crate::formats::Behaviour;
use crate::library::mentions;
use crate::text::counted;

const ROW_HEIGHT: f32 = 50.0;
const THUMBNAIL: f32 = 42.0;

#[derive(Default)]
pub(super) struct State {
    search: String,
    category: Option<String>,
    /// The items that the search finds, and what that answer depends on.
    found: Vec<usize>,
    found_for: (String, Option<String>, u32, usize, bool),
    thumbnails: FxHashMap<usize, Thumbnail>,
}

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    let (items, state) = (&model.library.items, &mut model.panels.library);
    ui.horizontal(|ui| {
        ui.add(
            egui::TextEdit::singleline(&mut state.search)
                .hint_text("Search")
                .desired_width(118.0)
                .margin(vec2(6.0, 3.0)),
        );
        let mut categories: Vec<_> = items.iter().map(|item| &item.category).collect();
        categories.dedup();
        let menu =
            egui::ComboBox::from_id_salt("category").width(ui.available_width()).height(400.0).truncate();
        menu.selected_text(state.category.as_deref().unwrap_or("All kinds")).show_ui(ui, |ui| {
            ui.selectable_value(&mut state.category, None, "All kinds");
            categories
                .into_iter()
                .for_each(|name| _ = ui.selectable_value(&mut state.category, Some(name.clone()), name));
        });
    });
    let question = (
        state.search.clone(),
        state.category.clone(),
        model.library.scans,
        items.len(),
        model.library.is_loading(),
    );
    if state.found_for != question {
        let is_in_category =
            |item: &Item| state.category.as_ref().is_none_or(|category| *category == item.category);
        let is_found = |item: &Item| {
            item.name.to_lowercase().contains(&state.search.to_lowercase())
                || mentions(&item.loaded.document, &state.search)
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
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    if !ui.is_rect_visible(area) {
        return;
    }
    let (item, theme) = (&model.library.items[at], model.settings.theme());
    let document = &item.loaded.document;
    let is_pointed_at = ui.rect_contains_pointer(area);
    if is_pointed_at {
        ui.painter().rect_filled(area, 6, ui.visuals().faint_bg_color);
    }
    let picture = Rect::from_center_size(
        area.left_center() + vec2(4.0 + THUMBNAIL / 2.0, 0.0),
        vec2(THUMBNAIL, THUMBNAIL),
    );
    let make = || Thumbnail::new(&document.pattern, document.rule, (THUMBNAIL - 6.0) * ui.pixels_per_point());
    model.panels.library.thumbnails.entry(at).or_insert_with(make).paint(ui, picture, theme);

    let button = Rect::from_center_size(area.right_center() - vec2(36.0, 0.0), vec2(54.0, 22.0));
    let words = ui.painter().with_clip_rect(area.with_max_x(if is_pointed_at {
        button.left() - 4.0
    } else {
        area.right()
    }));
    let summary = document
        .facts
        .behaviour
        .map_or_else(|| counted(document.pattern.population(), "cell"), Behaviour::summary);
    let left = picture.right_center() + vec2(10.0, 0.0);
    words.text(left, Align2::LEFT_BOTTOM, &item.name, FontId::proportional(14.0), ui.visuals().text_color());
    words.text(
        left + vec2(0.0, 2.0),
        Align2::LEFT_TOP,
        summary,
        FontId::proportional(12.0),
        ui.visuals().weak_text_color(),
    );

    let open = is_pointed_at.then(|| {
        ui.place(button, egui::Button::new("Open").wrap_mode(egui::TextWrapMode::Extend))
            .on_hover_text("Open it in a tab of its own")
    });
    if response.double_clicked() || open.is_some_and(|open| open.clicked()) {
        model.commands.trigger(Action::OpenFromLibrary(at));
    } else if response.clicked() {
        model.commands.trigger(PickUp::new((*item.loaded).clone(), Vec::new()));
    }
    // Beside the list, so as not to hide the next rows.
    let mut tooltip = egui::Tooltip::for_enabled(&response).gap(18.0);
    tooltip.popup = tooltip.popup.align(egui::RectAlign::LEFT_START);
    tooltip.show(|ui| {
        ui.set_width(250.0);
        ui.strong(&item.name);
        let credit: Vec<_> = document
            .author
            .iter()
            .cloned()
            .chain(document.facts.year.map(|year| year.to_string()))
            .chain([document.rule.to_string()])
            .collect();
        widgets::note(ui, credit.join(" · "));
        ui.label(
            document.comments.iter().flat_map(|line| line.chars().chain([' '])).take(500).collect::<String>(),
        );
        widgets::note(ui, "Click to pick it up, or double-click to open it.");
    });
}

//! Which panels stand round the grid: the usual ones, a phone's or a presenter's.

use bevy_egui::egui::{self, RichText, Ui};

use super::icons::Icon;
use super::style::colour;
use super::widgets::Look;
use super::{
    Model, find_page, lens, lesson, menus, palette, patterns, rule_page, soups_page, study_page, tab_strip,
    timebar, toolbar, widgets,
};
use crate::app::action::Action;
use crate::app::input::Binding;
use crate::app::panel_state::Page;
use crate::app::study::LensAction;
use crate::support::text::grouped;
use crate::teaching::lesson::Scene;

const SIDE_PANEL_WIDTH: f32 = 284.0;
/// The least that a lesson leaves of the grid's width before it moves above it.
const NARROWEST_CANVAS: f32 = 420.0;
/// A presentation is laid out on this many points, however many pixels the screen has. At 1280 × 720 that makes
/// ordinary type 22 pixels high.
pub(super) const STAGE: egui::Vec2 = egui::vec2(800.0, 450.0);

fn bar(model: &Model, x: i8, y: i8) -> egui::Frame {
    egui::Frame::new().fill(colour(model.settings.theme().panel)).inner_margin(egui::Margin::symmetric(x, y))
}

fn right(id: &'static str, width: f32, model: &Model) -> egui::Panel {
    egui::Panel::right(id).resizable(false).exact_size(width).frame(bar(model, 12, 8))
}

pub(super) fn usual(ui: &mut Ui, model: &mut Model, scene: Option<&Scene>) {
    egui::Panel::top("top").frame(bar(model, 10, 5)).show(ui, |ui| {
        menus::draw(ui, model);
        toolbar::draw(ui, model);
    });
    egui::Panel::bottom("bottom").frame(bar(model, 12, 5)).show(ui, |ui| timebar::draw(ui, model));

    if scene.is_some() && model.lens.is_on {
        right("side", lens::WIDTH, model).show(ui, |ui| scrolling(ui, model, Page::Lens, lens::draw));
    } else if scene.is_none() && model.settings.side_panel {
        let width =
            if model.lens.is_on && *model.page == Page::Lens { lens::WIDTH } else { SIDE_PANEL_WIDTH };
        right("side", width, model).show(ui, |ui| side_panel(ui, model));
    }
    let has_room = !model.lens.is_on || ui.available_width() - lesson::WIDTH >= NARROWEST_CANVAS;
    if let Some(scene) = scene.filter(|_| has_room) {
        let panel = egui::Panel::left("lesson").resizable(false).exact_size(lesson::WIDTH);
        panel.frame(bar(model, 16, 8)).show(ui, |ui| lesson::column(ui, model, scene));
    }
    tabs_and_palette(ui, model);
    scene.filter(|_| !has_room).inspect(|scene| lesson_band(ui, model, scene));
}

/// The controls are at the bottom, within reach of a thumb, and the side panel rises above them.
pub(super) fn narrow(ui: &mut Ui, model: &mut Model, scene: Option<&Scene>) {
    egui::Panel::top("menus").frame(bar(model, 6, 5)).show(ui, |ui| menus::draw(ui, model));
    if let Some(scene) = scene {
        return narrow_lesson(ui, model, scene);
    }
    egui::Panel::bottom("controls").frame(bar(model, 8, 5)).show(ui, |ui| {
        timebar::draw(ui, model);
        toolbar::in_two_rows(ui, model);
    });
    tabs_and_palette(ui, model);
    if model.settings.side_panel {
        sheet(ui, model, 0.5).show(ui, |ui| side_panel(ui, model));
    }
}

/// A panel that takes this share of the height that is left.
fn sheet(ui: &Ui, model: &Model, share: f32) -> egui::Panel {
    let height = (share * ui.available_height()).round();
    egui::Panel::bottom("sheet").resizable(false).exact_size(height).frame(bar(model, 10, 6))
}

/// A lesson needs the room, so it has only the controls that its page calls for.
fn narrow_lesson(ui: &mut Ui, model: &mut Model, scene: &Scene) {
    tabs_and_palette(ui, model);
    sheet(ui, model, 0.64).show(ui, |ui| lesson::sheet(ui, model, scene));
}

fn tabs_and_palette(ui: &mut Ui, model: &mut Model) {
    if model.sheets.all().len() > 1 {
        let panel = egui::Panel::top("tabs").frame(bar(model, 0, 0));
        panel.show_separator_line(false).show(ui, |ui| tab_strip::draw(ui, model));
    }
    if model.sheet().moment().rule.states() > 2 {
        egui::Panel::top("palette").frame(bar(model, 10, 3)).show(ui, |ui| palette::draw(ui, model));
    }
}

fn lesson_band(ui: &mut Ui, model: &mut Model, scene: &Scene) {
    egui::Panel::top("lesson band").frame(bar(model, 12, 6)).show(ui, |ui| lesson::band(ui, model, scene));
}

pub(super) fn presenting(ui: &mut Ui, model: &mut Model, scene: Option<&Scene>) {
    scene.inspect(|scene| lesson_band(ui, model, scene));
    if model.lens.is_on && model.sheets.lists().is_some() {
        let words = egui::Panel::bottom("narration").resizable(false).exact_size(72.0);
        words.frame(bar(model, 12, 6)).show(ui, |ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                model.tool_button(ui, Icon::Step, "", Look::Quiet, LensAction::Step(None));
                model.tool_button(ui, Icon::Back, "", Look::Quiet, LensAction::StepBack(None));
                ui.vertical(|ui| lens::narration(ui, model, 15.5));
            })
        });
        right("workings", 336.0, model).show(ui, |ui| lens::workings(ui, model, ui.available_height()));
    } else if let Some(scene) = scene.filter(|scene| scene.button.is_some()) {
        right("task", 360.0, model).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| lesson::task(ui, model, scene))
        });
    } else {
        egui::Panel::bottom("figures")
            .frame(bar(model, 12, 6))
            .show(ui, |ui| ui.horizontal(|ui| figures(ui, model)));
    }
}

fn figures(ui: &mut Ui, model: &mut Model) {
    let moment = model.sheet().moment();
    let words = format!(
        "Generation {}     Population {}",
        grouped(moment.generation),
        grouped(model.sheet().population())
    );
    ui.label(RichText::new(words).size(17.0));
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| match model.lens.is_on {
        true => lens::explain_absence(ui, model),
        false if model.is_by_touch() => {
            model.tool_button(ui, Icon::Lens, "", Look::Quiet, LensAction::Toggle);
            toolbar::playback(ui, model, [""; 3]);
        }
        false => widgets::note(
            ui,
            format!("Enter runs · L explains · {} leaves", Binding::key_for(&Action::TogglePresenting)),
        ),
    });
}

fn side_panel(ui: &mut Ui, model: &mut Model) {
    let pages = [
        (Page::Patterns, "Patterns"),
        (Page::Rule, "Rule"),
        (Page::Study, "Study"),
        (Page::Find, "Find"),
        (Page::Soups, "Soups"),
        (Page::Lens, "Lens"),
    ];
    widgets::pages(ui, &mut *model.page, &pages);
    ui.add_space(4.0);
    match *model.page {
        Page::Patterns => patterns::draw(ui, model),
        // With more room, only its list scrolls.
        Page::Soups if ui.available_height() < 400.0 => scrolling(ui, model, Page::Soups, soups_page::draw),
        Page::Soups => soups_page::draw(ui, model),
        Page::Rule => scrolling(ui, model, Page::Rule, rule_page::draw),
        Page::Study => scrolling(ui, model, Page::Study, study_page::draw),
        Page::Find => scrolling(ui, model, Page::Find, find_page::draw),
        Page::Lens => scrolling(ui, model, Page::Lens, lens::draw),
    }
}

fn scrolling(ui: &mut Ui, model: &mut Model, page: Page, draw: fn(&mut Ui, &mut Model)) {
    egui::ScrollArea::vertical().id_salt(page as u8).auto_shrink(false).show(ui, |ui| draw(ui, model));
}

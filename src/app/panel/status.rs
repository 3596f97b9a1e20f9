//! The status line: the generation, the population, the rule and the engine, each explained when it is pointed at.

use bevy_egui::egui::{self, Align, Layout, RichText, Ui, vec2};

use super::Model;
use super::palette::describe_state;
use super::widgets::{compact, explain};
use crate::app::input::state_seen;
use crate::app::panel_state::{Modal, Page, PanelAction};
use crate::engine::Engine;
use crate::model::rule::{Edges, Law, Rule, Topology};
use crate::support::text::{excerpt, grouped};
use crate::teaching::lens::{Numbering, counts_to_live};

fn figure(ui: &mut Ui, name: &str, value: String) -> egui::Response {
    ui.label(RichText::new(name).size(12.5).weak());
    // Room for whole groups of digits, so that what follows doesn't jiggle as the figure changes.
    let width = 7.6 * (value.chars().count().div_ceil(4) * 4 + 1) as f32;
    let row = Layout::left_to_right(Align::Center);
    let shown = ui.allocate_ui_with_layout(vec2(width, 22.0), row, |ui| {
        ui.set_min_width(width);
        ui.add(egui::Label::new(RichText::new(value).monospace()).sense(egui::Sense::click()))
    });
    shown.inner
}

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    let is_wide = ui.available_width() > 1100.0;
    let moment = model.sheet().moment().clone();
    let (most_digits, population) = (if is_wide { 18 } else { 10 }, model.sheet().population());
    let generation = figure(ui, "Generation", compact(moment.generation, most_digits));
    let generation = generation.on_hover_text(format!("{}. Click to set it.", grouped(moment.generation)));
    model.bind(generation, PanelAction::ShowModal(Modal::Generation));
    explain(
        figure(ui, "Population", compact(population, most_digits)),
        match moment.rule.marks() {
            Some(_) => format!(
                "{} alive, not counting {} with only history or a mark",
                grouped(population),
                grouped(moment.pattern.population() - population)
            ),
            None if moment.rule.states() > 2 => format!("{} in any state but 0", grouped(population)),
            None => format!("{} alive", grouped(population)),
        },
    );
    if model.is_narrow() {
        return;
    }
    if let Some(rate) = model.achieved.generations_per_second {
        let shown = if rate < 10.0 { format!("{rate:.2}") } else { compact(rate.round() as u128, 7) };
        explain(figure(ui, "Speed", shown + "/s"), "The generations a second that are being achieved");
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        engine(ui, model);
        let rule = model.sheet().moment().rule;
        let pointed = model.pointer.cell.map(|cell| {
            let place = match model.settings.names.numbering(&rule) {
                Numbering::Coordinates => format!("x {}  y {}", grouped(cell.x), grouped(cell.y)),
                rows => rows.place(cell),
            };
            match rule.states() {
                2 => place,
                _ => {
                    let state = state_seen(model.sheet().grid().pattern(), cell, &model.view);
                    format!("{}   {place}", describe_state(&rule, state))
                }
            }
        });
        // What doesn't fit is left out, the pointer's place last.
        let mut room =
            ui.available_width() - pointed.as_ref().map_or(0.0, |text| 6.5 * text.len() as f32).max(100.0);
        let mut fits = |text: &str| {
            room -= 7.0 * text.chars().count() as f32 + 14.0;
            room > 0.0
        };
        let (name, zoom) = (rule_in_words(&rule), model.view.zoom.label());
        if fits(&name) {
            let button = ui
                .add(quiet_button(format!("Rule: {name}")))
                .on_hover_text(meaning_of(&rule) + "\nClick to change it.");
            model.bind(button, PanelAction::ShowPage(Page::Rule));
        }
        if fits(&zoom) {
            ui.add_space(4.0);
            explain(
                ui.label(RichText::new(zoom).size(12.5).weak()),
                "How large cells are drawn. Scroll or pinch to zoom.",
            );
        }
        ui.add_space(8.0);
        pointed.map(|text| ui.add(egui::Label::new(RichText::new(text).size(12.5)).truncate()));
    });
}

fn quiet_button(text: String) -> egui::Button<'static> {
    egui::Button::new(RichText::new(text).size(12.5).weak()).frame_when_inactive(false).small()
}

/// Such as "Life, on a 5 × 5 board".
fn rule_in_words(rule: &Rule) -> String {
    let name = rule.name().map_or_else(|| excerpt(&rule.on(Topology::PLANE).to_string()), str::to_owned);
    let (topology, (width, height)) = (rule.topology(), rule.topology().size());
    let shape = match topology.edges() {
        _ if topology.is_plane() => return name,
        _ if width == 0 || height == 0 => {
            return format!("{name}, on a strip {} wide", grouped(width.max(height)));
        }
        Edges::Walls => "board",
        Edges::Torus { .. } => "torus",
        Edges::Klein { .. } => "Klein bottle",
        Edges::CrossSurface => "cross-surface",
        Edges::Sphere => "sphere",
    };
    format!("{name}, on a {} × {} {shape}", grouped(width), grouped(height))
}

fn meaning_of(rule: &Rule) -> String {
    let notation = format!("It is written {}.", excerpt(&rule.to_string()));
    match [false, true].map(|is_alive| counts_to_live(rule, is_alive)) {
        [Some(birth), Some(survival)] => {
            format!(
                "A dead cell with {birth} live neighbours is born, and a live one with {survival} survives. {notation}"
            )
        }
        _ => notation,
    }
}

fn engine(ui: &mut Ui, model: &mut Model) {
    let describe = |engine: Engine| match engine {
        Engine::Auto => ("Automatic", "The lists while they keep up, and then whichever is faster"),
        Engine::Lists => ("Lists", "Looks only at the cells that could change"),
        Engine::Tiles => ("Tiles", "Many cells at a time: best for chaos"),
        Engine::HashLife => ("HashLife", "Remembers the futures of squares: best for regular patterns"),
        Engine::StreamLife => {
            ("StreamLife", "HashLife for ships that build themselves, with streams that pass each other")
        }
    };
    let (chosen, rule) = (model.settings.engine, model.sheet().moment().rule);
    let running = match (model.sheets.lists(), chosen.for_rule(&rule)) {
        (Some(_), _) => Engine::Lists,
        (None, Engine::Auto) => model.sheets.driver().last_engine(),
        (None, engine) => engine,
    };
    let label = format!("Engine: {}", if chosen == Engine::Auto { "automatic" } else { describe(running).0 });
    let (button, _) = egui::containers::menu::MenuButton::from_button(quiet_button(label)).ui(ui, |ui| {
        for engine in Engine::ALL {
            let (name, character) = describe(engine);
            ui.selectable_value(&mut model.settings.engine, engine, name).on_hover_text(character);
            if let Some(why) = why_not(engine, &rule) {
                ui.indent(name, |ui| ui.add(egui::Label::new(RichText::new(why).size(12.0).weak()).extend()));
            }
        }
    });
    button.on_hover_text(match why_not(chosen, &rule) {
        Some(why) => format!("{} is chosen. {why}", describe(chosen).0),
        None => format!(
            "The method that works out each generation. All give the same cells. Just now it is {}.",
            describe(running).0
        ),
    });
}

/// Explains why another engine runs than the one that was chosen.
fn why_not(engine: Engine, rule: &Rule) -> Option<String> {
    let instead =
        Some(engine.for_rule(rule)).filter(|&instead| instead != engine && engine != Engine::Auto)?;
    let obstacle = match rule.law() {
        Law::Range(_) => "Larger than Life",
        _ if !rule.topology().is_plane() => "a bounded grid",
        _ => "this rule",
    };
    Some(format!("It can't run {obstacle}, so {instead} will."))
}

//! What Identify has found: a name, a description, measurements, and a map of the cells' periods.

use bevy_egui::egui::{self, Color32, RichText, Sense, Ui, vec2};

use super::Model;
use super::style::colour;
use super::thumbnail::Thumbnail;
use super::widgets::{card, explain, note};
use crate::analysis::{Identity, Profile};
use crate::app::study::AnalysisAction;
use crate::app::work::ClipboardAction;
use crate::model::pattern::Pattern;
use crate::model::pattern::texels::Texel;
use crate::picture::{Theme, scattered};
use crate::support::text::{counted, excerpt, grouped};

const MAP: f32 = 112.0;
const MOST_IN_KEY: usize = 6;

/// The number of the result of Identify that the map was made for, and the map.
pub(super) type PeriodMap = Option<(u64, Thumbnail)>;

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    let Some(found) = model.study.of(model.sheets.sheet()).identified.clone() else { return };
    card(ui, |ui| {
        note(ui, if found.is_selection { "The selection" } else { "The whole pattern" });
        if let Some(name) = found.identity.name() {
            ui.label(RichText::new(name).size(17.0));
        }
        ui.label(found.identity.describe());
        let Identity::Periodic { motion, apgcode, profile, .. } = &found.identity else { return };
        if let Some(code) = apgcode {
            ui.add(egui::Label::new(RichText::new(excerpt(code)).monospace().weak()).truncate());
        }
        ui.horizontal(|ui| {
            if let Some(code) = apgcode
                && ui.button("Copy apgcode").clicked()
            {
                model.actions.trigger(ClipboardAction::CopyText(code.clone(), "the apgcode"));
            }
            if motion.is_moving() && model.sheet().moment().rule.topology().is_plane() {
                model.button(ui, "Follow it", AnalysisAction::FollowShip);
            }
        });
        let Some(profile) = profile else { return };
        measurements(ui, profile);
        if motion.period > 1 && !motion.is_moving() {
            ui.horizontal_top(|ui| period_map(ui, model, profile, found.number));
        }
    });
}

fn measurements(ui: &mut Ui, profile: &Profile) {
    let grid = egui::Grid::new("measurements").min_col_width(68.0).max_col_width(156.0).min_row_height(0.0);
    grid.spacing([6.0, 3.0]).show(ui, |ui| {
        for (label, value) in profile.rows() {
            explain(ui.label(RichText::new(label).size(12.5).weak()), meaning_of(label));
            ui.add(egui::Label::new(RichText::new(value).size(12.5)).truncate().selectable(true));
            ui.end_row();
        }
    });
}

fn meaning_of(measurement: &str) -> &'static str {
    match measurement {
        "population" => "How many cells are alive, over one period.",
        "bounds" => "The width and height that hold it throughout.",
        "symmetry" => "Its mirrors and turns, in Catagolue's notation. C1 is none.",
        "mod" => "The generations until it is the same again, if it may be turned or mirrored.",
        "heat" => "How many cells change in a generation, on average.",
        "volatility" => "The share of its cells that ever change. The strict share has the full period.",
        _ => "It does the same in every isotropic rule from the min rule to the max rule.",
    }
}

/// The full period has the colour of live cells, and cells that never change are grey.
fn ink(theme: &Theme, periods: &[(u64, usize)], at: usize) -> Color32 {
    colour(match periods.get(at) {
        Some((1, _)) => theme.background.towards(theme.text, 0.45),
        _ if at == 0 => theme.cell,
        _ => scattered(at as u8 + 1),
    })
}

fn period_map(ui: &mut Ui, model: &mut Model, profile: &Profile, number: u64) {
    let (periods, theme, rule) = (profile.periods(), model.settings.theme(), model.sheet().moment().rule);
    if model.panels.period_map.as_ref().is_some_and(|(made_for, _)| *made_for != number) {
        model.panels.period_map = None;
    }
    let (_, map) = model.panels.period_map.get_or_insert_with(|| {
        let state =
            |period| periods.iter().position(|known| known.0 == period).map_or(0, |at| at.min(254) as u8 + 1);
        let cells =
            Pattern::from_states(profile.cell_periods.iter().map(|&(cell, period)| (cell, state(period))));
        (number, Thumbnail::new(&cells, rule, (MAP - 8.0) * ui.pixels_per_point()))
    });
    let (area, _) = ui.allocate_exact_size(vec2(MAP, MAP), Sense::hover());
    let shade = |Texel { coverage, state }| match coverage {
        0 => Color32::TRANSPARENT,
        _ => ink(theme, &periods, usize::from(state) - 1),
    };
    map.paint_in(ui, area, theme, || shade);
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = 16.0;
        note(ui, "Each cell's period");
        for (at, &(period, cells)) in periods.iter().enumerate().take(MOST_IN_KEY) {
            ui.horizontal(|ui| {
                let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
                ui.painter().rect_filled(swatch, 2, ink(theme, &periods, at));
                ui.label(RichText::new(grouped(period)).size(12.5));
                note(ui, counted(cells as u128, "cell"));
            });
        }
        if periods.len() > MOST_IN_KEY {
            note(ui, format!("and {} more", periods.len() - MOST_IN_KEY));
        }
    });
}

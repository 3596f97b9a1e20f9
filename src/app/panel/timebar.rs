//! The timeline, with the status line under it.

use bevy_egui::egui::{Align, Layout, Pos2, Sense, Stroke, Ui, pos2, vec2};

use super::{Model, status};

use super::widgets::field;

use crate::app::playback::PlaybackAction;
use crate::editor::sheet::Move;

use crate::support::text::{grouped, parse_count};

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 26.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            if !model.is_narrow() {
                if let Some(jump) = field(ui, "jump", 64.0, [&grouped(model.settings.jump), ""], parse_count)
                {
                    model.settings.jump = jump.max(1);
                }
                model.button(ui, "Jump by", PlaybackAction::Jump);
            }
            let (width, hint) = if model.is_narrow() { (72.0, "Go to") } else { (128.0, "Go to generation") };
            let now = model.sheet().generation();
            if let Some(goal) = field(ui, "go to", width, ["", hint], |text| parse_goal(text, now)) {
                model.actions.trigger(PlaybackAction::Move(Move::GoTo(goal)));
            }
            ui.add_space(6.0);
            scrubber(ui, model);
        },
    );
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 22.0),
        Layout::left_to_right(Align::Center),
        |ui| status::draw(ui, model),
    );
}

/// A generation, or with a sign, a distance from `now`.
fn parse_goal(text: &str, now: u128) -> Result<u128, String> {
    match (text.trim().strip_prefix('+'), text.trim().strip_prefix(['-', '−'])) {
        (Some(ahead), _) => Ok(now.saturating_add(parse_count(ahead)?)),
        (_, Some(back)) => Ok(now.saturating_sub(parse_count(back)?)),
        _ => parse_count(text),
    }
}

/// The history so far, with the population drawn along it and a mark at each edit.
fn scrubber(ui: &mut Ui, model: &mut Model) {
    let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), 24.0), Sense::click_and_drag());
    let track = whole.shrink2(vec2(6.0, 0.0));
    let (first, last) = (model.sheet().timeline().start().generation, model.sheet().timeline().end());
    let span = (last - first).max(1) as f64;
    let x_of = |generation: u128| {
        track.left()
            + track.width() * (generation.clamp(first, last).saturating_sub(first) as f64 / span) as f32
    };
    let generation_at = |at: Pos2| {
        let fraction = f64::from(((at.x - track.left()) / track.width()).clamp(0.0, 1.0));
        if fraction == 1.0 { last } else { first.saturating_add((fraction * span).round() as u128).min(last) }
    };

    let (painter, visuals) = (ui.painter(), ui.visuals());
    let (baseline, now) = (track.bottom() - 6.0, x_of(model.sheets.driver().destination()));
    let stretches = known_stretches(model.sheet().timeline().samples(), 300);
    let highest = stretches.iter().flatten().map(|sample| sample.1).max().unwrap_or(0).max(1) as f64;
    let ink = visuals.weak_text_color().gamma_multiply(0.55);
    for stretch in stretches {
        let point = |(generation, population)| {
            pos2(x_of(generation), baseline - 3.0 - 13.0 * (population as f64 / highest) as f32)
        };
        match stretch[..] {
            [only] => painter.circle_filled(point(only), 1.2, ink),
            _ => painter.line(stretch.into_iter().map(point).collect(), Stroke::new(1.0, ink)),
        };
    }
    painter.hline(track.x_range(), baseline, Stroke::new(3.0, visuals.widgets.inactive.bg_fill));
    painter.hline(track.left()..=now, baseline, Stroke::new(3.0, visuals.hyperlink_color));
    for generation in model.sheet().timeline().edits() {
        painter.vline(
            x_of(generation),
            baseline - 5.0..=baseline + 5.0,
            Stroke::new(1.5, visuals.warn_fg_color),
        );
    }
    painter.circle_filled(
        pos2(now, baseline),
        if response.hovered() { 6.0 } else { 5.0 },
        visuals.text_color(),
    );

    let pointed = response.interact_pointer_pos().map(generation_at);
    if let Some(goal) = pointed.filter(|&goal| goal != model.sheets.driver().destination()) {
        model.actions.trigger(PlaybackAction::Move(Move::GoTo(goal)));
    }
    if let Some(at) = response.hover_pos() {
        response.on_hover_text_at_pointer(format!("Go to generation {}", grouped(generation_at(at))));
    }
}

/// A line between two samples that are further apart than this share of the whole would show what isn't known.
const WIDEST_GAP: u128 = 100;

/// The runs of samples that a line may join, thinned to about `most` in all.
pub(super) fn known_stretches(samples: &[(u128, u128)], most: usize) -> Vec<Vec<(u128, u128)>> {
    let span = samples.last().zip(samples.first()).map_or(0, |(last, first)| last.0 - first.0);
    let (gap, step) = ((span / WIDEST_GAP).max(1), samples.len().div_ceil(most).max(1));
    let thinned = |stretch: &[(u128, u128)]| {
        let mut kept: Vec<_> = stretch.iter().step_by(step).chain(stretch.last()).copied().collect();
        kept.dedup();
        kept
    };
    samples.chunk_by(|a, b| b.0 - a.0 <= gap).map(thinned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_crosses_generations_that_were_jumped_over() {
        let samples = [(0, 5), (1, 6), (2, 7), (1000, 9), (2000, 4), (2001, 3)];
        assert_eq!(known_stretches(&samples, 300), [&samples[..3], &samples[3..4], &samples[4..]]);
    }
}

//! Where the algorithm has got to: the stages in a row, the pseudocode, and the cost.

use bevy_egui::egui::{self, Align2, FontId, Sense, Stroke, StrokeKind, Ui, vec2};

use crate::app::panel::Model;
use crate::app::panel::widgets::{compact, explain};
use crate::app::playback::PlaybackAction;
use crate::editor::sheet::Move;
use crate::engine::lists::{Lists, Phase, Stage, Step};
use crate::teaching::lens::{Cost, Names, Pseudocode};

/// The lines of pseudocode that are shown: those of one stage.
const CODE_LINES: usize = 4;
const LINE: f32 = 16.0;
pub(super) const CODE_HEIGHT: f32 = CODE_LINES as f32 * LINE + 8.0;

const PHASE_MEANINGS: [&str; 4] = [
    "Brings to life each cell on {CouldLive} that still has the right number of neighbours.",
    "Kills each cell on {CouldDie} that still has too few or too many neighbours.",
    "“Add neighbours”: adds 1 to the count of each neighbour of a cell that was just born.",
    "“Subtract neighbours”: takes 1 from the count of each neighbour of a cell that has just died.",
];

/// CreateLists and the four phases. The one that the last step was in is filled, and the one that is due is outlined.
pub(super) fn stages(ui: &mut Ui, model: &mut Model) {
    let Some(lists) = model.sheets.lists() else { return };
    let (names, due) = (model.settings.names, lists.position().stage);
    let last = model
        .sheet()
        .grid()
        .walk()
        .last()
        .map(|step| if let Step::Ended { stage, .. } = step { *stage } else { due });
    let labels = [names.create_lists()].into_iter().chain(Phase::ALL.map(|phase| names.phase(phase)));
    let texts: Vec<_> = labels
        .map(|name| {
            (
                name,
                ui.painter().layout_no_wrap(
                    name.into(),
                    FontId::proportional(12.0),
                    ui.visuals().text_color(),
                ),
            )
        })
        .collect();
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), 24.0), Sense::hover());
    let gap = 7.0;
    let padding = (whole.width() - 4.0 * gap - texts.iter().map(|text| text.1.size().x).sum::<f32>()) / 5.0;
    let mut left = whole.left();
    for (at, (name, text)) in texts.into_iter().enumerate() {
        let area = egui::Rect::from_x_y_ranges(left..=left + text.size().x + padding, whole.y_range());
        left = area.right() + gap;
        let (painter, visuals, is) = (ui.painter(), ui.visuals(), |stage: Stage| names.stage(stage) == name);
        let fill = if last.is_some_and(is) { visuals.selection.bg_fill } else { visuals.faint_bg_color };
        let stroke = if is(due) { Stroke::new(1.0, visuals.hyperlink_color) } else { Stroke::NONE };
        painter.rect(area, 5, fill, stroke, StrokeKind::Inside);
        painter.galley(area.center() - text.size() / 2.0, text, visuals.text_color());
        if at < Phase::ALL.len() {
            let tip = area.right_center() + vec2(gap - 2.0, 0.0);
            painter.line(
                vec![tip + vec2(-3.0, -3.0), tip, tip + vec2(-3.0, 3.0)],
                Stroke::new(1.2, visuals.weak_text_color()),
            );
        }
        let response = ui.interact(area, ui.id().with(name), Sense::click());
        if at == 0 {
            model.bind(
                response.on_hover_cursor(egui::CursorIcon::PointingHand),
                PlaybackAction::Move(Move::CreateLists),
            );
        } else {
            explain(response, names.fill(PHASE_MEANINGS[at - 1]));
        }
    }
}

pub(super) fn pseudocode(ui: &mut Ui, lists: &Lists, last: Option<&Step>, names: Names) {
    let Pseudocode { lines, current } = Pseudocode::of(lists, last, names);
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), CODE_HEIGHT), Sense::hover());
    let (painter, visuals) = (ui.painter_at(area), ui.visuals());
    painter.rect_filled(area, 6, visuals.extreme_bg_color);
    let start =
        (0..=current).rfind(|&at| !lines[at].starts_with(' ')).unwrap_or(0).min(lines.len() - CODE_LINES);
    for (row, at) in (start..start + CODE_LINES).enumerate() {
        let line = egui::Rect::from_min_size(
            area.min + vec2(3.0, 4.0 + row as f32 * LINE),
            vec2(area.width() - 6.0, LINE),
        );
        if at == current && last.is_some() {
            painter.rect_filled(line, 3, visuals.selection.bg_fill);
        }
        let ink = if at == current { visuals.text_color() } else { visuals.weak_text_color() };
        painter.text(
            line.left_center() + vec2(6.0, 0.0),
            Align2::LEFT_CENTER,
            &lines[at],
            FontId::monospace(12.5),
            ink,
        );
    }
    response.on_hover_ui(|ui| {
        _ = ui.add(egui::Label::new(egui::RichText::new(lines.join("\n")).monospace()).extend())
    });
}

pub(super) fn cost(ui: &mut Ui, Cost { by_lists, by_scan, scanned }: Cost) {
    let bars = ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        bar(ui, "Cells that the lists examine", by_lists, by_lists.max(by_scan), true);
        bar(ui, "Cells that a full scan would", by_scan, by_lists.max(by_scan), false);
    });
    bars.response.on_hover_text(format!(
        "In this generation. A scan counts the neighbours of every cell in {scanned}."
    ));
}

fn bar(ui: &mut Ui, label: &str, value: u128, most: u128, is_ours: bool) {
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
    let visuals = ui.visuals();
    let filled =
        area.with_max_x(area.left() + (area.width() * (value as f64 / most.max(1) as f64) as f32).max(2.0));
    ui.painter().rect_filled(
        filled,
        4,
        if is_ours { visuals.selection.bg_fill } else { visuals.widgets.inactive.weak_bg_fill },
    );
    ui.painter().text(
        area.left_center() + vec2(7.0, 0.0),
        Align2::LEFT_CENTER,
        label,
        FontId::proportional(13.0),
        visuals.text_color(),
    );
    ui.painter().text(
        area.right_center() - vec2(4.0, 0.0),
        Align2::RIGHT_CENTER,
        compact(value, 12),
        FontId::monospace(13.0),
        visuals.text_color(),
    );
}

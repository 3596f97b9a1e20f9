//! The lens's panel: the phase diagram, the four lists, and the work that they save.

use bevy_egui::egui::{self, Align2, FontId, Sense, Stroke, StrokeKind, Ui, vec2};

use super::Model;
use super::icons::Icon;
use super::overlay::paint_mark;
use super::widgets::{Look, card, compact, heading, note};
use crate::app::action::Action;
use crate::app::simulation::MOST_LISTED_CELLS;
use crate::app::study::{last_phase, narrate};
use crate::engine::lists::{List, Lists, Phase};
use crate::text::grouped;

const PHASES: [Phase; 4] = [Phase::Live, Phase::Die, Phase::AddNbrs, Phase::SubNbrs];

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    if !model.lens.is_on {
        heading(ui, "Why does a cell live or die?");
        ui.label("The lens shows each cell's neighbour count and the lists that it is on, and lets you step through a generation one phase at a time.");
        note(ui, "A blinker, three cells in a row, is a good place to start.");
        return model.tool_button(ui, Icon::Lens, "Turn on the lens", Look::Primary, Action::ToggleLens);
    }
    let Some(next) = model.sheets.lists().map(Lists::next_phase) else {
        ui.label(match model.sheet().playback().is_running() || model.worker.is_busy() {
            true => "This pattern is too large to watch as it runs. Stop it to look inside.".into(),
            false => format!(
                "This pattern is too large for the lens, which takes up to {} cells.",
                grouped(MOST_LISTED_CELLS)
            ),
        });
        return;
    };
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        model.tool_button(ui, Icon::Step, &format!("Run {next:?}"), Look::Primary, Action::StepPhase);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            model.button(ui, "Lens off", Action::ToggleLens)
        });
    });
    let Some(lists) = model.sheets.lists() else { return };
    let last = last_phase(model.sheet().grid().tally(), lists);
    diagram(ui, last, next);
    card(ui, |ui| {
        // A fixed height keeps the lists below from jumping about.
        ui.set_min_height(66.0);
        ui.label(narrate(model.sheet().grid().tally(), lists));
    });

    heading(ui, "The four lists");
    let meanings = ["may be born", "may die", "just born", "just died"];
    for (list, meaning) in List::ALL.into_iter().zip(meanings) {
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 19.0), Sense::hover());
        let (painter, left, visuals) = (ui.painter(), area.left_center(), ui.visuals());
        paint_mark(painter, list, left + vec2(10.0, 0.0), 20.0, model.settings.theme());
        painter.text(
            left + vec2(28.0, 0.0),
            Align2::LEFT_CENTER,
            format!("{list:?}"),
            FontId::proportional(14.0),
            visuals.text_color(),
        );
        painter.text(
            left + vec2(104.0, 0.0),
            Align2::LEFT_CENTER,
            meaning,
            FontId::proportional(12.5),
            visuals.weak_text_color(),
        );
        let length = grouped(lists.members(list).len());
        painter.text(
            area.right_center() - vec2(8.0, 0.0),
            Align2::RIGHT_CENTER,
            length,
            FontId::monospace(13.0),
            visuals.text_color(),
        );
    }

    heading(ui, "Cells examined");
    let examined = if last.is_some() {
        model.sheet().grid().tally().could_live + model.sheet().grid().tally().could_die
    } else {
        lists.candidates()
    } as u128;
    let moment = model.sheet().moment();
    let (grid, around) =
        (moment.rule.topology().area(), moment.pattern.bounds().map_or(0, |bounds| bounds.padded(1).area()));
    let (scan, scanned) = if grid.area() < 1 << 62 {
        (grid.area(), "the whole grid")
    } else {
        (around, "the rectangle round the pattern")
    };
    bar(ui, "By the lists", examined, examined.max(scan), true);
    bar(ui, "By a full scan", scan, examined.max(scan), false);
    note(
        ui,
        format!(
            "A scan counts the neighbours of every cell in {scanned}. The lists only update the counts beside each birth and death."
        ),
    );
}

/// The four phases in a row: the one that has just run is filled, and the next is outlined.
fn diagram(ui: &mut Ui, last: Option<Phase>, next: Phase) {
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), 42.0), Sense::hover());
    let (painter, visuals) = (ui.painter(), ui.visuals());
    let (mut left, gap) = (whole.left(), 9.0);
    for (phase, share) in PHASES.into_iter().zip([0.2, 0.2, 0.3, 0.3]) {
        let area = egui::Rect::from_min_size(
            egui::pos2(left, whole.top()),
            vec2(share * (whole.width() - 3.0 * gap), 26.0),
        );
        left = area.right() + gap;
        let fill = if Some(phase) == last { visuals.selection.bg_fill } else { visuals.faint_bg_color };
        let stroke = if phase == next { Stroke::new(1.0, visuals.hyperlink_color) } else { Stroke::NONE };
        painter.rect(area, 5, fill, stroke, StrokeKind::Inside);
        painter.text(
            area.center(),
            Align2::CENTER_CENTER,
            format!("{phase:?}"),
            FontId::proportional(13.0),
            visuals.text_color(),
        );
        let caption = if Some(phase) == last {
            "just ran"
        } else if phase == next {
            "next"
        } else {
            ""
        };
        painter.text(
            area.center_bottom() + vec2(0.0, 2.0),
            Align2::CENTER_TOP,
            caption,
            FontId::proportional(11.5),
            visuals.weak_text_color(),
        );
        if phase != Phase::SubNbrs {
            let tip = area.right_center() + vec2(gap - 2.5, 0.0);
            painter.line(
                vec![tip + vec2(-3.5, -3.5), tip, tip + vec2(-3.5, 3.5)],
                Stroke::new(1.2, visuals.weak_text_color()),
            );
        }
    }
}

fn bar(ui: &mut Ui, label: &str, value: u128, most: u128, is_ours: bool) {
    ui.horizontal(|ui| {
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width() - 4.0, 22.0), Sense::hover());
        let visuals = ui.visuals();
        let filled = area
            .with_max_x(area.left() + (area.width() * (value as f64 / most.max(1) as f64) as f32).max(2.0));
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
    });
}

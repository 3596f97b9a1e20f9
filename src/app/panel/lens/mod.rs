//! The lens's panel: a debugger's controls, what the last step did, the four lists, the code and the cost.

mod lists;
mod marks;
mod progress;

use bevy_egui::egui::{self, Align, Layout, RichText, Ui};
pub(super) use lists::ListsView;
pub(super) use marks::{over_grid_lines, under_grid_lines};

use super::Model;
use super::icons::Icon;
use super::widgets::{Look, card, heading, note};
use crate::app::action::Action;
use crate::app::notices::NO_LISTS;
use crate::app::study::{LensAction, LessonAction};
use crate::app::work::FileUse;
use crate::editor::driver::Grid;
use crate::editor::driver::MOST_LISTED_CELLS;
use crate::picture::PictureFormat;
use crate::support::text::grouped;
use crate::teaching::lens::{Cost, Grain, Names, Narrator};

/// Wide enough for four lists.
pub(super) const WIDTH: f32 = 404.0;
const COST_HEIGHT: f32 = 42.0;

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    if !model.lens.is_on {
        heading(ui, "Why does a cell live or die?");
        ui.label("The lens shows each cell's neighbour count and the lists that it is on. Step through a generation a phase or a cell at a time, forward and back.");
        note(ui, "A blinker, three cells in a row, is a good place to start.");
        model.tool_button(ui, Icon::Lens, "Turn on the lens", Look::Primary, LensAction::Toggle);
        heading(ui, "New to it?");
        return model.button(ui, "Take the ten-minute lesson", LessonAction::Start(0));
    }
    if model.sheets.lists().is_none() {
        return explain_absence(ui, model);
    }
    // A scroll area's own height is endless.
    let bottom = ui.cursor().top() + ui.clip_rect().height() - 6.0;
    controls(ui, model);
    progress::stages(ui, model);
    card(ui, |ui| {
        // A fixed height keeps the lists below from jumping about.
        ui.set_min_height(72.0);
        narration(ui, model, 14.0);
    });
    workings(ui, model, bottom - ui.cursor().top() - 28.0);
    ui.horizontal(|ui| options(ui, model));
}

pub(super) fn explain_absence(ui: &mut Ui, model: &Model) {
    ui.label(match model.sheet().playback().is_running() || model.sheets.driver().is_busy() {
        _ if !Grid::can_have_lists(&model.sheet().moment().rule) => NO_LISTS.into(),
        true => "This pattern is too large to watch as it runs. Stop it to look inside.".into(),
        false => format!(
            "This pattern is too large for the lens, which takes up to {} cells.",
            grouped(MOST_LISTED_CELLS)
        ),
    });
}

fn controls(ui: &mut Ui, model: &mut Model) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        model.tool_button(ui, Icon::Back, "", Look::Quiet, LensAction::StepBack(None));
        model.tool_button(ui, Icon::Step, "Step", Look::Primary, LensAction::Step(None));
        ui.add_space(4.0);
        ui.spacing_mut().button_padding.x = 6.0;
        for (grain, name) in
            [(Grain::Entry, "Cell"), (Grain::Phase, "Phase"), (Grain::Generation, "Generation")]
        {
            if ui.add(egui::Button::selectable(model.lens.grain == grain, name)).clicked() {
                model.actions.trigger(LensAction::ChooseGrain(grain));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_playing = model.slow_motion.is_playing();
            model.tool_button(
                ui,
                if is_playing { Icon::Pause } else { Icon::Play },
                if model.is_narrow() { "" } else { "Slowly" },
                Look::chosen_if(is_playing),
                LensAction::ToggleSlowMotion,
            );
        });
    });
}

/// Where the lists are, and what the last step did.
pub(super) fn narration(ui: &mut Ui, model: &Model, size: f32) {
    let Some(lists) = model.sheets.lists() else { return };
    let (narrator, last) =
        (Narrator { lists, names: model.settings.names }, model.sheet().grid().walk().last());
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.label(RichText::new(narrator.title(last)).size(size - 1.0).color(ui.visuals().hyperlink_color));
    ui.label(RichText::new(with_cells_unbroken(&narrator.narrate(last))).size(size));
}

/// A line may break at a space or a hyphen, which in "(1, -2)" it shouldn't.
fn with_cells_unbroken(text: &str) -> String {
    let glue = |text: String, digit| {
        text.replace(&format!("-{digit}"), &format!("−{digit}"))
            .replace(&format!(", {digit}"), &format!(",\u{a0}{digit}"))
    };
    ('0'..='9').fold(text.to_owned(), glue).replace(", −", ",\u{a0}−")
}

/// The lists, the code and the cost. The lists get whatever height the others leave.
pub(super) fn workings(ui: &mut Ui, model: &mut Model, height: f32) {
    let others = progress::CODE_HEIGHT + COST_HEIGHT + 3.0 * ui.spacing().item_spacing.y;
    lists::draw(ui, model, (height - others).max(92.0));
    let (Some(lists), grid) = (model.sheets.lists(), model.sheet().grid()) else { return };
    progress::pseudocode(ui, lists, grid.walk().last(), model.settings.names);
    progress::cost(ui, Cost::of(lists, grid.pattern()));
}

fn options(ui: &mut Ui, model: &mut Model) {
    let mut is_kruse = model.settings.names == Names::Kruse;
    let checkbox = ui.checkbox(&mut is_kruse, "Kruse's names");
    if checkbox
        .on_hover_text(
            "As in Data Structures & Program Design in C, with rows and columns from 1 on a walled grid",
        )
        .changed()
    {
        model.settings.names = if is_kruse { Names::Kruse } else { Names::Ours };
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        model.button(ui, "Present", Action::TogglePresenting);
        ui.menu_button("Picture", |ui| picture_menu(ui, model));
        ui.menu_button("Pace", |ui| {
            for (pace, name) in [
                (0.25, "A step in 4 s"),
                (0.5, "A step in 2 s"),
                (1.0, "A step a second"),
                (3.0, "3 a second"),
                (10.0, "10 a second"),
            ] {
                ui.radio_value(&mut model.slow_motion.steps_per_second, pace, name);
            }
        });
    });
}

pub(super) fn picture_menu(ui: &mut Ui, model: &mut Model) {
    for (label, kind) in [
        ("The lens as PNG…", PictureFormat::Png),
        ("The lens as SVG…", PictureFormat::Svg),
        ("The lens as GIF…", PictureFormat::Gif),
    ] {
        model.menu_item(ui, label, Action::ChooseFile(FileUse::ExportLens(kind)), false);
    }
}

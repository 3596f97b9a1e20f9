//! The menu bar.

use std::time::SystemTime;

use bevy_egui::egui::{self, RichText, Ui};

use super::Model;
use crate::app::action::Action;
use crate::app::camera::Follow;
use crate::app::files::{Errand, UseFile};
use crate::app::keys::Binding;
use crate::app::settings::Colouring;
use crate::app::workspace::Reopen;
use crate::pattern::Turn;
use crate::picture::{Kind, Theme};
use crate::text::{counted, excerpt};

type Contents = fn(&mut Ui, &mut Model);

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 0.0;
        let menus: [(_, Contents); 5] =
            [("File", file), ("Edit", edit), ("View", view), ("Run", run), ("Help", help)];
        for (name, contents) in menus {
            ui.menu_button(name, |ui| {
                ui.set_min_width(236.0);
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.spacing_mut().button_padding.x = 6.0;
                egui::ScrollArea::vertical()
                    .max_height(ui.ctx().viewport_rect().height() - 50.0)
                    .show(ui, |ui| contents(ui, model));
            });
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let words = &model.details.words;
            let mark = if model.details.is_unsaved { " (edited)" } else { "" };
            let title =
                ui.add(egui::Label::new(RichText::new(model.details.title() + mark).weak()).truncate());
            if words.author.is_some() || !words.comments.is_empty() {
                title.on_hover_ui(|ui| {
                    ui.set_max_width(440.0);
                    words.author.iter().for_each(|author| _ = ui.strong(excerpt(author)));
                    let lines =
                        words.comments.iter().take(24).map(|line| line.chars().take(400).collect::<String>());
                    ui.label(lines.collect::<Vec<_>>().join("\n"));
                });
            }
        });
    });
}

fn labelled(ui: &mut Ui, model: &mut Model, label: &str, action: Action, is_on: bool) {
    let key = Binding::of(action).and_then(|binding| binding.keys().next()).unwrap_or_default();
    if ui.add(egui::Button::new(label).shortcut_text(key).selected(is_on)).clicked() {
        model.commands.trigger(action);
    }
}

fn switch(ui: &mut Ui, model: &mut Model, action: Action, is_on: bool) {
    labelled(ui, model, Binding::of(action).map_or("", |binding| binding.label), action, is_on);
}

fn items(ui: &mut Ui, model: &mut Model, actions: &[Action]) {
    actions.iter().for_each(|&action| switch(ui, model, action, false));
}

fn file(ui: &mut Ui, model: &mut Model) {
    items(ui, model, &[Action::Clear, Action::Open, Action::OpenClipboard]);
    ui.add_enabled_ui(!model.settings.recent_files.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for file in &model.settings.recent_files {
                let name = excerpt(&file.file_name().unwrap_or_default().to_string_lossy());
                if ui.button(name).on_hover_text(file.display().to_string()).clicked() {
                    model.commands.trigger(UseFile(Errand::Open, file.clone()));
                }
            }
        });
    });
    ui.add_enabled_ui(!model.workspace.earlier.is_empty(), |ui| {
        ui.menu_button("Earlier work", |ui| {
            egui::ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                for work in &model.workspace.earlier {
                    if ui
                        .add(
                            egui::Button::new(work.unsaved_title().unwrap_or_default())
                                .shortcut_text(ago(work.saved)),
                        )
                        .clicked()
                    {
                        model.commands.trigger(Reopen(work.folder.clone()));
                    }
                }
            });
        });
    });
    ui.separator();
    items(ui, model, &[Action::Save, Action::SaveAs]);
    ui.menu_button("Export", |ui| {
        for (label, kind) in
            [("PNG picture…", Kind::Png), ("SVG drawing…", Kind::Svg), ("GIF animation…", Kind::Gif)]
        {
            labelled(ui, model, label, Action::Export(kind), false);
        }
        labelled(ui, model, "Population as CSV…", Action::ExportPopulation, false);
    });
    ui.separator();
    items(ui, model, &[Action::Quit]);
}

fn ago(time: SystemTime) -> String {
    match time.elapsed().map_or(0, |age| u128::from(age.as_secs()) / 60) {
        0 => "just now".into(),
        minutes @ ..60 => counted(minutes, "minute") + " ago",
        minutes @ ..2880 => counted(minutes / 60, "hour") + " ago",
        minutes => counted(minutes / 1440, "day") + " ago",
    }
}

fn edit(ui: &mut Ui, model: &mut Model) {
    for (change, (verb, action)) in
        model.history.labels().into_iter().zip([("Undo", Action::Undo), ("Redo", Action::Redo)])
    {
        let label = format!("{verb} {}", change.unwrap_or_default());
        ui.add_enabled_ui(change.is_some(), |ui| labelled(ui, model, &label, action, false));
    }
    ui.separator();
    let has_selection = model.selection.area.is_some();
    ui.add_enabled_ui(has_selection, |ui| items(ui, model, &[Action::Cut]));
    items(ui, model, &[Action::Copy, Action::Paste, Action::SelectAll, Action::FillRandomly]);
    ui.separator();
    let turns = [Turn::CLOCKWISE, Turn::ANTICLOCKWISE, Turn::FLIP_X, Turn::FLIP_Y].map(Action::Turn);
    ui.add_enabled_ui(has_selection || model.ghost.is_held(), |ui| items(ui, model, &turns));
    ui.add_enabled_ui(has_selection, |ui| {
        items(ui, model, &[Action::Delete, Action::Crop, Action::AdvanceSelection])
    });
}

fn view(ui: &mut Ui, model: &mut Model) {
    items(ui, model, &[Action::ZoomIn, Action::ZoomOut, Action::Fit]);
    switch(ui, model, Action::ToggleFollow, model.view.follow != Follow::Nothing);
    switch(ui, model, Action::ToggleLens, model.lens.is_on);
    switch(ui, model, Action::TogglePanel, false);
    ui.separator();
    let settings = &mut *model.settings;
    for theme in Theme::all() {
        let name = theme.name[..1].to_uppercase() + &theme.name[1..].replace('-', " ");
        ui.radio_value(&mut settings.theme, theme.name.clone(), name);
    }
    ui.separator();
    for (colouring, name) in [
        (Colouring::Plain, "Plain cells"),
        (Colouring::Births, "Colour births"),
        (Colouring::Age, "Colour by age"),
    ] {
        ui.radio_value(&mut settings.colouring, colouring, name);
    }
    ui.checkbox(&mut settings.trails, "Fading trails");
    ui.checkbox(&mut settings.grid_lines, "Grid lines");
}

fn run(ui: &mut Ui, model: &mut Model) {
    items(
        ui,
        model,
        &[
            Action::StartOrStop,
            Action::Step,
            Action::StepPhase,
            Action::Jump,
            Action::StepBack,
            Action::Reset,
        ],
    );
    ui.separator();
    items(ui, model, &[Action::Faster, Action::Slower]);
    ui.separator();
    items(ui, model, &[Action::Identify, Action::TakeCensus]);
}

fn help(ui: &mut Ui, model: &mut Model) {
    items(ui, model, &[Action::ToggleHelp]);
    ui.separator();
    ui.weak(concat!("  Vivify ", env!("CARGO_PKG_VERSION")));
}

//! The menu bar.

use bevy_egui::egui::{self, RichText, Ui};

use super::widgets::note;
use super::{Model, lens, scripts, viewer_script};
use crate::app::action::Action;
use crate::app::input::Binding;
use crate::app::panel_state::{Modal, PanelAction};
use crate::app::playback::PlaybackAction;
use crate::app::study::{AnalysisAction, FindAction, LensAction, LessonAction};
use crate::app::tools::{Tool, ToolAction};
use crate::app::view::{CameraAction, NamedViewAction};
use crate::app::work::{ClipboardAction, EditAction, FileAction, FileUse, TabAction};
use crate::editor::Source;
use crate::editor::sheet::{Edit, Move};
use crate::editor::storage::Colouring;
use crate::picture::{PictureFormat, Theme};
use crate::support::platform::system;
use crate::support::text::excerpt;
use crate::teaching::lens::Grain;
use crate::teaching::lesson::Lesson;

type Contents = fn(&mut Ui, &mut Model);

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 0.0;
        let menus: [(_, Contents); 6] = [
            ("File", file),
            ("Edit", edit),
            ("View", view),
            ("Run", run),
            ("Scripts", scripts::menu),
            ("Help", help),
        ];
        for (name, contents) in menus {
            ui.menu_button(name, |ui| {
                ui.set_min_width(236.0);
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.spacing_mut().interact_size.y = if model.is_by_touch() { 32.0 } else { 22.0 };
                ui.spacing_mut().button_padding.x = 6.0;
                // Left to itself, a menu would scroll at 400 points however tall the window.
                ui.set_max_height(ui.ctx().viewport_rect().height().max(super::SMALLEST_WINDOW.y) - 50.0);
                egui::ScrollArea::vertical().show(ui, |ui| contents(ui, model));
            });
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let words = model.sheet().notes();
            let mark = if model.sheets.shown().is_unsaved() { " (edited)" } else { "" };
            let title = ui.add(
                egui::Label::new(RichText::new(model.sheets.shown().title() + mark).weak())
                    .truncate()
                    .selectable(false)
                    .sense(egui::Sense::click()),
            );
            let is_clicked = title.clicked();
            if words.author.is_some() || !words.comments.is_empty() {
                title.on_hover_ui(|ui| {
                    ui.set_max_width(440.0);
                    if let Some(author) = &words.author {
                        ui.strong(excerpt(author));
                    }
                    let lines =
                        words.comments.iter().take(24).map(|line| line.chars().take(400).collect::<String>());
                    ui.label(lines.collect::<Vec<_>>().join("\n"));
                    note(ui, "Click to read or change the notes.");
                });
            }
            if is_clicked {
                model.actions.trigger(PanelAction::ShowModal(Modal::Notes));
            }
        });
    });
}

fn file(ui: &mut Ui, model: &mut Model) {
    model.menu_items(
        ui,
        &[TabAction::New.into(), Action::ChooseFile(FileUse::Open), ClipboardAction::Open.into()],
    );
    ui.add_enabled_ui(!model.settings.recent_files.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for file in &model.settings.recent_files {
                let name = excerpt(&file.file_name().unwrap_or_default().to_string_lossy());
                if ui.button(name).on_hover_text(file.display().to_string()).clicked() {
                    model.actions.trigger(FileAction::Open(Source::file(file.clone())));
                }
            }
        });
    });
    model
        .menu_items(ui, &[PanelAction::ShowModal(Modal::Versions).into(), TabAction::ShowEarlierWork.into()]);
    match system().is_browser {
        true => model.menu_item(ui, "Browse a zip file…", Action::ChooseFile(FileUse::AddZip), false),
        false => model.menu_item(ui, "Browse a folder…", Action::ChooseFile(FileUse::AddFolder), false),
    }
    ui.separator();
    model.menu_items(
        ui,
        &[
            PanelAction::ShowModal(Modal::Notes).into(),
            FileAction::Save.into(),
            Action::ChooseFile(FileUse::SaveAs),
            PanelAction::ShowModal(Modal::Sharing).into(),
        ],
    );
    ui.menu_button("Export", |ui| {
        for (label, kind) in [
            ("PNG picture…", PictureFormat::Png),
            ("SVG drawing…", PictureFormat::Svg),
            ("GIF animation…", PictureFormat::Gif),
        ] {
            model.menu_item(ui, label, Action::ChooseFile(FileUse::ExportPicture(kind)), false);
        }
        model.menu_item(ui, "Population as CSV…", Action::ChooseFile(FileUse::ExportPopulation), false);
        ui.separator();
        lens::picture_menu(ui, model);
    });
    ui.separator();
    model.menu_items(ui, &[TabAction::Duplicate.into(), TabAction::Close.into()]);
    ui.add_enabled_ui(!model.sheets.earlier_work().is_empty(), |ui| {
        model.menu_items(ui, &[TabAction::Reopen.into()])
    });
    if !system().is_browser {
        ui.separator();
        model.menu_items(ui, &[Action::Quit]);
    }
}

fn edit(ui: &mut Ui, model: &mut Model) {
    for (change, (verb, action)) in
        model.sheet().undo_labels().into_iter().zip([("Undo", EditAction::Undo), ("Redo", EditAction::Redo)])
    {
        let label = format!("{verb} {}", change.unwrap_or_default());
        ui.add_enabled_ui(change.is_some(), |ui| model.menu_item(ui, &label, action, false));
    }
    ui.separator();
    let has_selection = model.sheet().selection().area().is_some();
    ui.add_enabled_ui(has_selection, |ui| model.menu_items(ui, &[ClipboardAction::Cut.into()]));
    let edit = |edit| Action::from(EditAction::Apply(edit));
    model.menu_items(
        ui,
        &[
            ClipboardAction::Copy.into(),
            ClipboardAction::CopyForForum.into(),
            ClipboardAction::Paste.into(),
            EditAction::SelectAll.into(),
        ],
    );
    ui.separator();
    ui.menu_button("Tools", |ui| {
        for tool in [Tool::Line, Tool::Rectangle, Tool::Lasso, Tool::Measure, Tool::Label] {
            model.menu_switch(ui, ToolAction::Use(tool), *model.tool == tool);
        }
    });
    ui.add_enabled_ui(has_selection || model.ghost.is_held(), |ui| {
        ui.menu_button("Selection", |ui| selection(ui, model, has_selection))
    });
    ui.separator();
    let rule = model.sheet().moment().rule;
    ui.add_enabled_ui(rule.unmarked().is_two_state(), |ui| {
        model.menu_switch(ui, edit(Edit::ToggleHistory), rule.marks().is_some())
    });
    ui.add_enabled_ui(rule.marks().is_some(), |ui| model.menu_items(ui, &[edit(Edit::ClearTrail)]));
    model.menu_items(
        ui,
        &[PanelAction::ShowModal(Modal::Text).into(), EditAction::FillRandomly.into(), edit(Edit::ClearGrid)],
    );
}

/// Every edit in the key table that needs a selection. Some of them work on a ghost too.
fn selection(ui: &mut Ui, model: &mut Model, has_selection: bool) {
    for binding in Binding::all() {
        let is_possible = match &binding.action {
            Action::Edit(EditAction::Apply(Edit::Turn(_) | Edit::AdvanceSelection(_))) => true,
            Action::Edit(EditAction::Apply(edit)) if edit.needs_selection() => has_selection,
            Action::Edit(EditAction::Select(_) | EditAction::FillSelection | EditAction::InvertSelection) => {
                has_selection
            }
            _ => continue,
        };
        ui.add_enabled_ui(is_possible, |ui| model.menu_switch(ui, binding.action.clone(), false));
    }
}

fn view(ui: &mut Ui, model: &mut Model) {
    model.menu_items(
        ui,
        &[CameraAction::ZoomIn.into(), CameraAction::ZoomOut.into(), CameraAction::Fit.into()],
    );
    ui.add_enabled_ui(model.sheet().selection().area().is_some(), |ui| {
        model.menu_items(ui, &[CameraAction::FitSelection.into()])
    });
    model.menu_items(ui, &[PanelAction::ShowModal(Modal::Places).into()]);
    for (at, named) in model.sheets.shown().views().named.clone().iter().enumerate() {
        model.menu_item(ui, &format!("    {}", excerpt(&named.name)), NamedViewAction::Show(at), false);
    }
    model.menu_switch(ui, CameraAction::ToggleFollow, model.view.is_following());
    viewer_script::switch(ui, model);
    model.menu_switch(ui, LensAction::Toggle, model.lens.is_on);
    model.menu_items(ui, &[PanelAction::ToggleSidePanel.into(), Action::TogglePresenting]);
    ui.separator();
    let has_states = model.sheet().moment().rule.states() > 2;
    let scripted_lines = model.colours.look.has_grid;
    let settings = &mut **model.settings;
    for theme in Theme::all() {
        let name = theme.name[..1].to_uppercase() + &theme.name[1..].replace('-', " ");
        ui.radio_value(&mut settings.theme, theme.name.clone(), name);
    }
    ui.separator();
    let glows = ui.add_enabled_ui(!has_states, |ui| {
        for (colouring, name) in [
            (Colouring::Plain, "Plain cells"),
            (Colouring::Births, "Colour births"),
            (Colouring::Age, "Colour by age"),
        ] {
            ui.radio_value(&mut settings.colouring, colouring, name);
        }
        ui.checkbox(&mut settings.trails, "Fading trails");
    });
    glows.response.on_disabled_hover_text("Under this rule, a cell's colour shows its state.");
    if let Some(mut has_lines) = scripted_lines {
        let lines = ui.add_enabled(false, egui::Checkbox::new(&mut has_lines, "Grid lines"));
        lines.on_disabled_hover_text("This pattern's LifeViewer commands decide that.");
    } else {
        ui.checkbox(&mut settings.grid_lines, "Grid lines");
    }
}

fn run(ui: &mut Ui, model: &mut Model) {
    model.menu_items(
        ui,
        &[
            PlaybackAction::Move(Move::StartOrStop).into(),
            PlaybackAction::Move(Move::Forward(1)).into(),
            PlaybackAction::Jump.into(),
            PlaybackAction::Move(Move::Back).into(),
            PlaybackAction::Move(Move::Reset).into(),
        ],
    );
    if model.lens.is_on {
        let steps = [Grain::Phase, Grain::Entry].map(|grain| LensAction::Step(Some(grain)).into());
        model.menu_items(ui, &steps);
        model.menu_items(ui, &[LensAction::ToggleSlowMotion.into()]);
    }
    ui.separator();
    model.menu_items(ui, &[EditAction::Renumber(0).into()]);
    model.menu_item(ui, "Set the generation…", PanelAction::ShowModal(Modal::Generation), false);
    ui.separator();
    model.menu_items(ui, &[PlaybackAction::Faster.into(), PlaybackAction::Slower.into()]);
    ui.separator();
    model.menu_items(
        ui,
        &[
            AnalysisAction::Identify.into(),
            AnalysisAction::TakeCensus.into(),
            AnalysisAction::ListLanes.into(),
            FindAction::Parent.into(),
        ],
    );
}

fn help(ui: &mut Ui, model: &mut Model) {
    model.menu_item(ui, "Manual", PanelAction::ShowModal(Modal::Manual), false);
    model.menu_items(ui, &[PanelAction::ToggleHelp.into()]);
    ui.separator();
    for (at, lesson) in Lesson::built_in().iter().enumerate() {
        model.menu_item(ui, &format!("Lesson: {}", lesson.title), LessonAction::Start(at), false);
    }
    model.menu_item(ui, "Open a lesson…", Action::ChooseFile(FileUse::OpenLesson), false);
    ui.separator();
    ui.weak(concat!("  Vivify ", env!("CARGO_PKG_VERSION")));
}

//! The bevy_egui panels: one file for each part of the screen.

mod dialog;
mod floating;
mod grid_tab;
mod help;
mod icons;
mod input;
mod lens_tab;
mod library_tab;
mod menus;
mod overlay;
mod study_tab;
mod style;
mod timebar;
mod toolbar;
mod widgets;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, LayerId, Ui, UiBuilder};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
pub(super) use input::Claims;

use super::action::Action;
use super::camera::View;
use super::ghost::Ghost;
use super::grid::Grid;
use super::history::{Details, History};
use super::lens::Lens;
use super::library::Library;
use super::notices::Notices;
use super::picking::{Pointer, Tool};
use super::playback::Playback;
use super::selection::Selection;
use super::settings::Settings;
use super::study::Study;
use super::tasks::Running;
use super::tick::Tally;
use super::timeline::Timeline;
use super::worker::Worker;
use super::workspace::{Folders, Workspace};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Panels>().add_plugins((dialog::plugin, input::plugin)).add_observer(show_or_hide);
    app.add_systems(EguiPrimaryContextPass, (draw_panels, dialog::draw).chain());
}

/// In points. Some window managers make the window smaller all the same, and the panels are then cut off.
pub(super) const SMALLEST_WINDOW: egui::Vec2 = egui::vec2(640.0, 420.0);
const SIDE_PANEL_WIDTH: f32 = 284.0;

/// What the panels remember from frame to frame.
#[derive(Resource, Default)]
pub(super) struct Panels {
    tab: Tab,
    is_help_open: bool,
    is_dialog_open: bool,
    is_typing: bool,
    is_menu_open: bool,
    styled_for: String,
    library: library_tab::State,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tab {
    #[default]
    Patterns,
    Grid,
    Study,
    Lens,
}

/// All that the panels show, and their way to act on it.
#[derive(SystemParam)]
struct Model<'w, 's> {
    grid: Res<'w, Grid>,
    playback: Res<'w, Playback>,
    timeline: Res<'w, Timeline>,
    history: Res<'w, History>,
    details: Res<'w, Details>,
    selection: Res<'w, Selection>,
    ghost: Res<'w, Ghost>,
    pointer: Res<'w, Pointer>,
    tool: Res<'w, Tool>,
    lens: Res<'w, Lens>,
    tally: Res<'w, Tally>,
    study: Res<'w, Study>,
    library: Res<'w, Library>,
    worker: Res<'w, Worker>,
    tasks: Res<'w, Running>,
    workspace: Res<'w, Workspace>,
    folders: Res<'w, Folders>,
    view: ResMut<'w, View>,
    settings: ResMut<'w, Settings>,
    notices: ResMut<'w, Notices>,
    panels: ResMut<'w, Panels>,
    commands: Commands<'w, 's>,
}

fn show_or_hide(action: On<Action>, mut panels: ResMut<Panels>, mut settings: ResMut<Settings>) {
    match *action {
        Action::ToggleHelp => panels.is_help_open ^= true,
        Action::TogglePanel => settings.side_panel ^= true,
        Action::Identify | Action::TakeCensus => (panels.tab, settings.side_panel) = (Tab::Study, true),
        Action::ToggleLens => (panels.tab, settings.side_panel) = (Tab::Lens, true),
        _ => {}
    }
}

fn draw_panels(mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>, mut model: Model) {
    let (context, model) = (context.get_mut(), &mut model);
    let theme = model.settings.theme();
    if model.panels.styled_for != theme.name {
        style::apply(context, theme);
        model.panels.styled_for.clone_from(&theme.name);
    }
    let window = context.viewport_rect().union(egui::Rect::from_min_size(egui::Pos2::ZERO, SMALLEST_WINDOW));
    let builder = UiBuilder::new().layer_id(LayerId::background()).max_rect(window);
    let mut ui = Ui::new(context.clone(), "window".into(), builder);
    let bar = |x: i8, y: i8| {
        egui::Frame::new().fill(style::colour(theme.panel)).inner_margin(egui::Margin::symmetric(x, y))
    };

    egui::Panel::top("top").frame(bar(10, 5)).show(&mut ui, |ui| {
        menus::draw(ui, model);
        toolbar::draw(ui, model);
    });
    egui::Panel::bottom("bottom").frame(bar(12, 5)).show(&mut ui, |ui| timebar::draw(ui, model));
    if model.settings.side_panel {
        let panel = egui::Panel::right("side").resizable(false).exact_size(SIDE_PANEL_WIDTH);
        panel.frame(bar(12, 8)).show(&mut ui, |ui| draw_side_panel(ui, model));
    }

    // The sprites were placed before this, so the overlay goes by the view as they saw it.
    let canvas = ui.available_rect_before_wrap();
    overlay::draw(&ui.painter_at(canvas), model);
    floating::draw(context, canvas, model);
    help::draw(context, window, model);

    let scale = context.pixels_per_point();
    let [min, max] = [canvas.min, canvas.max].map(|corner| (Vec2::new(corner.x, corner.y) * scale).round());
    if (model.view.canvas, model.view.pixels_per_point) != (Rect { min, max }, scale) {
        (model.view.canvas, model.view.pixels_per_point) = (Rect { min, max }, scale);
        context.request_repaint();
    }
    (model.panels.is_typing, model.panels.is_menu_open) =
        (context.text_edit_focused(), egui::Popup::is_any_open(context));
    // A button that kept the focus would take Space and Enter as well as the keys' own actions.
    if !model.panels.is_typing && !model.panels.is_dialog_open && !model.panels.is_menu_open {
        context.memory_mut(|memory| memory.focused().map(|id| memory.surrender_focus(id)));
    }
}

fn draw_side_panel(ui: &mut Ui, model: &mut Model) {
    let tabs = [(Tab::Patterns, "Patterns"), (Tab::Grid, "Grid"), (Tab::Study, "Study"), (Tab::Lens, "Lens")];
    widgets::tabs(ui, &mut model.panels.tab, &tabs);
    ui.add_space(4.0);
    let draw = match model.panels.tab {
        Tab::Patterns => return library_tab::draw(ui, model),
        Tab::Grid => grid_tab::draw,
        Tab::Study => study_tab::draw,
        Tab::Lens => lens_tab::draw,
    };
    egui::ScrollArea::vertical()
        .id_salt(model.panels.tab as u8)
        .auto_shrink(false)
        .show(ui, |ui| draw(ui, model));
}

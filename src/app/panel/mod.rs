//! The bevy_egui panels: one file for each part of the screen.

mod buttons;
mod dialog;
mod earlier_work;
mod floating;
mod grid_page;
mod help;
mod icons;
mod input;
mod lens_page;
mod library_page;
mod menus;
mod overlay;
mod question;
mod study_page;
mod style;
mod tab_strip;
mod thumbnail;
mod timebar;
mod toolbar;
mod widgets;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, LayerId, Ui, UiBuilder};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};

use super::action::{Action, Tool};
use super::input::{Focus, Pointer};
use super::notices::Notices;
use super::settings::Settings;
use super::setup::Setup;
use super::simulation::{AchievedSpeed, Lens, Sheets, Worker};
use super::study::Study;
use super::view::{Ghost, View};
use super::work::Library;
use crate::sheet::Sheet;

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
    page: Page,
    /// The position of the tab that the strip last scrolled to, and among how many.
    tab_in_sight: Option<(usize, usize)>,
    styled_for: String,
    library: library_page::State,
    earlier_work: earlier_work::State,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Page {
    #[default]
    Patterns,
    Grid,
    Study,
    Lens,
}

/// All that the panels show, and their way to act on it.
#[derive(SystemParam)]
struct Model<'w, 's> {
    sheets: Res<'w, Sheets>,
    achieved: Res<'w, AchievedSpeed>,
    ghost: Res<'w, Ghost>,
    pointer: Res<'w, Pointer>,
    tool: Res<'w, Tool>,
    lens: Res<'w, Lens>,
    study: Res<'w, Study>,
    library: Res<'w, Library>,
    worker: Res<'w, Worker>,
    setup: Res<'w, Setup>,
    focus: ResMut<'w, Focus>,
    view: ResMut<'w, View>,
    settings: ResMut<'w, Settings>,
    notices: ResMut<'w, Notices>,
    panels: ResMut<'w, Panels>,
    commands: Commands<'w, 's>,
}

impl Model<'_, '_> {
    fn sheet(&self) -> &Sheet {
        self.sheets.sheet()
    }
}

fn show_or_hide(
    action: On<Action>,
    mut panels: ResMut<Panels>,
    mut focus: ResMut<Focus>,
    mut settings: ResMut<Settings>,
) {
    match *action {
        Action::ToggleHelp => focus.is_help_open ^= true,
        Action::ShowEarlierWork => focus.is_earlier_work_open = true,
        Action::TogglePanel => settings.side_panel ^= true,
        Action::Identify | Action::TakeCensus => (panels.page, settings.side_panel) = (Page::Study, true),
        Action::ToggleLens => (panels.page, settings.side_panel) = (Page::Lens, true),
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
    if model.sheets.all().len() > 1 {
        egui::Panel::top("tabs")
            .frame(bar(0, 0))
            .show_separator_line(false)
            .show(&mut ui, |ui| tab_strip::draw(ui, model));
    }

    // The sprites were placed before this, so the overlay goes by the view as they saw it.
    let canvas = ui.available_rect_before_wrap();
    overlay::draw(&ui.painter_at(canvas), model);
    floating::draw(context, canvas, model);
    help::draw(context, window, model);
    earlier_work::draw(context, window, model);
    question::draw(context, model);

    let scale = context.pixels_per_point();
    let [min, max] = [canvas.min, canvas.max].map(|corner| (Vec2::new(corner.x, corner.y) * scale).round());
    if (model.view.canvas, model.view.pixels_per_point) != (Rect { min, max }, scale) {
        (model.view.canvas, model.view.pixels_per_point) = (Rect { min, max }, scale);
        context.request_repaint();
    }
    (model.focus.is_typing, model.focus.is_menu_open) =
        (context.text_edit_focused(), egui::Popup::is_any_open(context));
    // A button that kept the focus would take Space and Enter as well as the keys' own actions.
    if !model.focus.is_typing && !model.focus.is_dialog_open && !model.focus.is_menu_open {
        context.memory_mut(|memory| memory.focused().map(|id| memory.surrender_focus(id)));
    }
}

fn draw_side_panel(ui: &mut Ui, model: &mut Model) {
    let pages =
        [(Page::Patterns, "Patterns"), (Page::Grid, "Grid"), (Page::Study, "Study"), (Page::Lens, "Lens")];
    widgets::pages(ui, &mut model.panels.page, &pages);
    ui.add_space(4.0);
    let draw = match model.panels.page {
        Page::Patterns => return library_page::draw(ui, model),
        Page::Grid => grid_page::draw,
        Page::Study => study_page::draw,
        Page::Lens => lens_page::draw,
    };
    egui::ScrollArea::vertical()
        .id_salt(model.panels.page as u8)
        .auto_shrink(false)
        .show(ui, |ui| draw(ui, model));
}

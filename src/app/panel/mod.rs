//! The bevy_egui panels: one file for each part of the screen.

mod bars;
mod buttons;
mod dialog;
mod earlier_work;
mod find_page;
mod floating;
mod fonts;
mod ghost_bar;
mod help;
mod icons;
mod identity;
mod input;
mod lanes;
mod layout;
mod lens;
mod lesson;
mod letters;
mod list_row;
mod manual;
mod menus;
mod notes;
mod out_of_sight;
mod overlay;
#[cfg(target_family = "wasm")]
mod page_fields;
mod palette;
mod patterns;
mod place;
mod places;
mod prompts;
mod question;
mod rule_editor;
mod rule_page;
mod scripts;
mod selection_bar;
mod sharing;
mod soups_page;
mod state_icons;
mod status;
mod study_page;
mod style;
#[cfg(not(target_family = "wasm"))]
mod system_fonts;
mod tab_strip;
mod thumbnail;
mod timebar;
mod toolbar;
mod versions;
mod viewer_script;
mod widgets;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::text_selection::LabelSelectionState;
use bevy_egui::egui::{self, LayerId, Ui, UiBuilder};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};

use super::action::Action;
use super::input::{Fingers, Pointer};
use super::notices::Notices;
use super::panel_state::{Focus, Page};
use super::settings::Settings;
use super::setup::Setup;
use super::simulation::{AchievedSpeed, Lens, Sheets};
use super::study::{Measure, NextFind, NextSearch, Presenting, SlowMotion, Study};
use super::tools::{AddsToSelection, Pen, Tool};
use super::view::{Clashes, Colours, Ghost, PickUp, View};
use super::work::{LabelDraft, Library, PatternBrowser, Scripts, Transfers};
use crate::editor::sheet::Sheet;
use crate::support::platform::system;
#[cfg(test)]
pub(super) use rule_editor::edit_for;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Panels>().add_plugins((dialog::plugin, fonts::plugin, input::plugin));
    app.add_systems(EguiPrimaryContextPass, (draw_panels, dialog::draw).chain());
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins(system_fonts::plugin);
    #[cfg(target_family = "wasm")]
    app.add_systems(EguiPrimaryContextPass, page_fields::report.after(dialog::draw));
}

/// In points. Some window managers make the window smaller all the same, and the panels are then cut off.
pub(super) const SMALLEST_WINDOW: egui::Vec2 = egui::vec2(320.0, 260.0);
/// A window narrower than this is laid out as for a phone.
const NARROW: f32 = 640.0;

/// What the panels remember from frame to frame.
#[derive(Resource, Default)]
pub(super) struct Panels {
    /// The position of the tab that the strip last scrolled to, among how many, and in what width.
    tab_in_sight: Option<(usize, usize, f32)>,
    /// The name of the theme that egui's style was last made for, and whether it was for fingers.
    styled_for: Option<(&'static str, bool)>,
    /// How much a presentation is enlarged.
    zoom: Option<f32>,
    lens: lens::ListsView,
    patterns: patterns::PatternsPage,
    soups: soups_page::SoupsPage,
    find: find_page::FindPage,
    /// What is being typed for the grid.
    text: String,
    period_map: identity::PeriodMap,
    notes: Option<notes::NotesDraft>,
    are_places_open: bool,
    selection_bar: selection_bar::SelectionBar,
    shows_survivals: bool,
    manual: manual::Manual,
    earlier_work: earlier_work::EarlierWorkList,
    versions: Option<versions::VersionsList>,
    scripts: scripts::Drafts,
    shares_running: bool,
    is_narrow: bool,
}

/// All that the panels show, and their way to act on it.
#[derive(SystemParam)]
struct Model<'w, 's> {
    sheets: Res<'w, Sheets>,
    achieved: Res<'w, AchievedSpeed>,
    ghost: Res<'w, Ghost>,
    pointer: Res<'w, Pointer>,
    fingers: Res<'w, Fingers>,
    tool: Res<'w, Tool>,
    adds: Res<'w, AddsToSelection>,
    label: ResMut<'w, LabelDraft>,
    pen: Res<'w, Pen>,
    colours: Res<'w, Colours>,
    lens: Res<'w, Lens>,
    study: Res<'w, Study>,
    library: Res<'w, Library>,
    browser: Res<'w, PatternBrowser>,
    clashes: Res<'w, Clashes>,
    measure: Res<'w, Measure>,
    next_search: ResMut<'w, NextSearch>,
    next_find: ResMut<'w, NextFind>,
    presenting: Res<'w, Presenting>,
    slow_motion: ResMut<'w, SlowMotion>,
    setup: Res<'w, Setup>,
    focus: ResMut<'w, Focus>,
    page: ResMut<'w, Page>,
    view: ResMut<'w, View>,
    settings: ResMut<'w, Settings>,
    notices: ResMut<'w, Notices>,
    transfers: ResMut<'w, Transfers>,
    scripts: ResMut<'w, Scripts>,
    panels: ResMut<'w, Panels>,
    actions: Actions<'w, 's>,
}

/// What the panels ask for. It is carried out, in order, after they have been drawn.
#[derive(SystemParam)]
struct Actions<'w, 's> {
    commands: Commands<'w, 's>,
}

impl Actions<'_, '_> {
    fn trigger(&mut self, action: impl Into<Action>) {
        let action: Action = action.into();
        self.commands.trigger(action);
    }

    fn pick_up(&mut self, pattern: PickUp) {
        self.commands.trigger(pattern);
    }
}

impl Model<'_, '_> {
    fn sheet(&self) -> &Sheet {
        self.sheets.sheet()
    }

    /// "Click", or "Tap".
    fn click(&self) -> &'static str {
        if self.is_by_touch() { "Tap" } else { "Click" }
    }

    fn is_narrow(&self) -> bool {
        self.panels.is_narrow
    }

    /// Whether it is likely that there is no mouse and no keyboard.
    fn is_by_touch(&self) -> bool {
        self.fingers.have_touched || system().has_coarse_pointer
    }
}

fn draw_panels(mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>, mut model: Model) {
    let (context, model) = (context.get_mut(), &mut model);
    let theme = model.settings.theme();
    let wanted_style = Some((theme.name.as_str(), model.is_by_touch()));
    if model.panels.styled_for != wanted_style {
        style::apply(context, theme, model.is_by_touch());
        model.panels.styled_for = wanted_style;
    }
    let unzoomed = context.viewport_rect().size() * context.zoom_factor();
    let zoom = model
        .presenting
        .is_on
        .then(|| (20.0 * (unzoomed / layout::STAGE).min_elem().max(1.0)).round() / 20.0);
    if model.panels.zoom != zoom {
        model.panels.zoom = zoom;
        context.set_zoom_factor(zoom.unwrap_or(1.0));
    }
    let window = context.viewport_rect().union(egui::Rect::from_min_size(egui::Pos2::ZERO, SMALLEST_WINDOW));
    let builder = UiBuilder::new().layer_id(LayerId::background()).max_rect(window);
    let mut ui = Ui::new(context.clone(), "window".into(), builder);
    model.panels.lens.begin_frame();
    let scene = model.sheets.shown().lesson().map(|player| player.scene(model.settings.names));
    let was_narrow = model.is_narrow();
    model.panels.is_narrow = window.width() < NARROW;
    if model.is_narrow() && !was_narrow && !model.lens.is_on {
        // The side panel would cover half of the grid.
        model.settings.side_panel = false;
    }
    if model.is_narrow() {
        layout::narrow(&mut ui, model, scene.as_ref())
    } else if model.presenting.is_on {
        layout::presenting(&mut ui, model, scene.as_ref())
    } else {
        layout::usual(&mut ui, model, scene.as_ref())
    }

    scripts::console(&mut ui, model);

    let scale = context.pixels_per_point();
    if model.view.pixels_per_point != scale {
        model.view.pixels_per_point = scale;
        context.request_repaint();
    }
    // The sprites were placed before this, so the overlay is drawn before the view is updated below, to match them.
    let canvas = ui.available_rect_before_wrap();
    overlay::draw(&ui.painter_at(canvas), model, scene.as_ref().map_or(&[], |scene| &scene.marks));
    floating::draw(context, canvas, model);
    help::draw(context, window, model);
    earlier_work::draw(context, window, model);
    versions::draw(context, window, model);
    notes::draw(context, window, model);
    places::draw(context, window, model);
    sharing::draw(context, model);
    prompts::draw(context, model);
    letters::draw(context, window, model);
    manual::draw(context, window, model);
    scripts::boxes(context, window, model);
    question::draw(context, model);

    let [min, max] = [canvas.min, canvas.max].map(|corner| (Vec2::new(corner.x, corner.y) * scale).round());
    if model.view.canvas != (Rect { min, max }) {
        model.view.canvas = Rect { min, max };
        context.request_repaint();
    }
    (model.focus.is_typing, model.focus.is_menu_open) =
        (context.text_edit_focused(), egui::Popup::is_any_open(context));
    model.focus.has_selected_text = context.plugin::<LabelSelectionState>().lock().has_selection();
    // A button that kept the focus would take Space and Enter as well as the keys' own actions.
    if !model.focus.is_typing && !model.focus.is_dialog_open && !model.focus.is_menu_open {
        context.memory_mut(|memory| {
            if let Some(id) = memory.focused() {
                memory.surrender_focus(id);
            }
        });
    }
}

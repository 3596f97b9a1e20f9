//! The row of tabs above the grid. It is there only when there is more than one.

use bevy_egui::egui::{self, FontId, Rect, Response, Sense, Stroke, Ui, vec2};

use super::Model;
use super::icons::{self, Icon};
use super::style::colour;
use super::widgets::{Look, one_line_with_end};
use crate::app::work::TabAction;

const HEIGHT: f32 = 30.0;
const WIDTHS: egui::Rangef = egui::Rangef { min: 124.0, max: 200.0 };
/// For the button that adds a tab.
const RESERVED: f32 = 38.0;
/// For the button that lists the tabs when they don't all fit.
const LIST_BUTTON: f32 = 70.0;

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    let (count, room) = (model.sheets.all().len(), ui.available_width() - RESERVED);
    let is_crowded = count as f32 * WIDTHS.min > room;
    let room = if is_crowded { room - LIST_BUTTON } else { room };
    let width = WIDTHS.clamp((room / count as f32).floor());
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.style_mut().always_scroll_the_only_direction = true;
    ui.horizontal(|ui| {
        let strip = egui::ScrollArea::horizontal().max_width(room).animated(false);
        strip.scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
            let (whole, _) = ui.allocate_exact_size(vec2(width * count as f32, HEIGHT), Sense::hover());
            let area_of = |at: usize| {
                Rect::from_min_size(whole.min + vec2(at as f32 * width, 0.0), vec2(width, HEIGHT))
            };
            let shown = model.sheets.position();
            if model.panels.tab_in_sight.replace((shown, count, room)) != Some((shown, count, room)) {
                ui.scroll_to_rect(area_of(shown), None);
            }
            for at in 0..count {
                let response = tab(ui, model, at, area_of(at));
                if let Some(pointer) =
                    response.interact_pointer_pos().filter(|_| response.dragged() && at == shown)
                {
                    let wanted = (((pointer.x - whole.left()) / width) as usize).min(count - 1);
                    if wanted != at {
                        model.actions.trigger(TabAction::Move(wanted as isize - at as isize));
                    }
                }
            }
        });
        model.tool_button(ui, Icon::Plus, "", Look::Quiet, TabAction::New);
        if is_crowded {
            ui.menu_button(format!("{count} tabs"), |ui| {
                egui::ScrollArea::vertical().show(ui, |ui| list(ui, model))
            });
        }
    });
}

/// Tabs of one name are numbered, in the order in which they were opened.
fn title_of(model: &Model, at: usize) -> String {
    let tab = &model.sheets.all()[at];
    let title = tab.title();
    match model.sheets.all().iter().filter(|other| other.id() < tab.id() && other.title() == title).count() {
        0 => title,
        earlier => format!("{title} {}", earlier + 1),
    }
}

fn list(ui: &mut Ui, model: &mut Model) {
    ui.set_min_width(220.0);
    for at in 0..model.sheets.all().len() {
        let tab = &model.sheets.all()[at];
        let title = title_of(model, at) + if tab.is_unsaved() { " •" } else { "" };
        model.menu_item(ui, &title, TabAction::Show(at), at == model.sheets.position());
    }
}

fn tab(ui: &mut Ui, model: &mut Model, at: usize, area: Rect) -> Response {
    let (tab, is_shown) = (&model.sheets.all()[at], at == model.sheets.position());
    let (id, sheet) = (ui.id().with(tab.id()), tab.sheet());
    let response = ui.interact(area, id, Sense::click_and_drag());
    let corner = Rect::from_center_size(area.right_center() - vec2(15.0, 0.0), vec2(20.0, 20.0));
    let close = ui.interact(corner, id.with("close"), Sense::click());
    let (painter, visuals, is_pointed_at) = (ui.painter(), ui.visuals(), ui.rect_contains_pointer(area));

    if is_shown {
        painter.rect_filled(area, 0, colour(model.settings.theme().background));
        painter.hline(area.x_range(), area.top() + 1.0, Stroke::new(2.0, visuals.hyperlink_color));
    } else if is_pointed_at {
        painter.rect_filled(area, 0, visuals.faint_bg_color);
    }
    painter.vline(area.right() - 0.5, area.y_range(), visuals.widgets.noninteractive.bg_stroke);
    let ink = if is_shown || is_pointed_at { visuals.text_color() } else { visuals.weak_text_color() };
    let name = title_of(model, at);
    let title = one_line_with_end(ui, &name, FontId::proportional(13.5), area.width() - 38.0);
    let is_cut_short = title.text() != name;
    painter.galley(area.left_center() + vec2(11.0, -title.size().y / 2.0), title, ink);
    if close.hovered() {
        painter.rect_filled(corner, 4, visuals.widgets.hovered.weak_bg_fill);
    }
    // A finger can't point, so the tab that is shown always has its cross, and the others can't be closed unseen.
    let has_cross =
        if model.is_by_touch() { is_shown } else { is_pointed_at || is_shown && !tab.is_unsaved() };
    if has_cross {
        icons::paint(Icon::Close, painter, corner.center(), ink);
    } else if tab.is_unsaved() {
        painter.circle_filled(corner.center(), 3.5, ink);
    }

    let path = sheet.file().map(|file| file.path.display().to_string());
    if let Some(text) = path.or_else(|| is_cut_short.then_some(name)) {
        response.clone().on_hover_text(text);
    }
    if has_cross && close.clicked() || response.middle_clicked() {
        model.actions.trigger(TabAction::CloseAt(at));
    } else if !is_shown
        && (response.is_pointer_button_down_on() && ui.input(|input| !input.pointer.middle_down())
            || response.clicked()
            || close.clicked()
            || response.secondary_clicked())
    {
        model.actions.trigger(TabAction::Show(at));
    }
    response.context_menu(|ui| {
        ui.set_min_width(220.0);
        model.menu_items(
            ui,
            &[TabAction::Duplicate.into(), TabAction::Close.into(), TabAction::Reopen.into()],
        );
    });
    response
}

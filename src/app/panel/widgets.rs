//! Small pieces that several panels use.

use std::sync::Arc;

use bevy_egui::egui::{
    self, Align2, Color32, FontId, Response, RichText, Sense, Stroke, TextStyle, Ui, vec2,
};

use super::icons::{self, Icon};
use crate::model::pattern::Rect;
use crate::support::platform::SystemTime;
use crate::support::text::{counted, grouped, parse_coordinate};

/// The width of a control in a table.
pub(super) const CONTROL_WIDTH: f32 = 168.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    Quiet,
    Chosen,
    Primary,
}

impl Look {
    pub(super) fn chosen_if(is_chosen: bool) -> Self {
        if is_chosen { Self::Chosen } else { Self::Quiet }
    }
}

pub(super) fn button_height(ui: &Ui) -> f32 {
    ui.spacing().interact_size.y.max(22.0) + 6.0
}

pub(super) fn icon_button(ui: &mut Ui, icon: Icon, label: &str, look: Look) -> Response {
    let text = ui.painter().layout_no_wrap(
        label.into(),
        TextStyle::Button.resolve(ui.style()),
        Color32::PLACEHOLDER,
    );
    // The main button keeps its width when its word changes.
    let text_width = if look == Look::Primary { text.size().x.max(32.0) } else { text.size().x };
    let height = button_height(ui);
    let width = height + 2.0 + if label.is_empty() { 0.0 } else { text_width + 8.0 };
    let (area, response) = ui.allocate_exact_size(vec2(width, height), Sense::click());
    let visuals = ui.visuals();
    let (fill, ink) = match look {
        Look::Primary if response.hovered() => (visuals.selection.stroke.color, visuals.extreme_bg_color),
        Look::Primary => (visuals.hyperlink_color, visuals.extreme_bg_color),
        Look::Chosen => (visuals.selection.bg_fill, visuals.selection.stroke.color),
        Look::Quiet if response.hovered() => {
            (ui.style().interact(&response).weak_bg_fill, visuals.text_color())
        }
        Look::Quiet => (Color32::TRANSPARENT, visuals.text_color()),
    };
    ui.painter().rect_filled(area, 6, fill);
    icons::paint(icon, ui.painter(), area.left_center() + vec2(height / 2.0 + 1.0, 0.0), ink);
    ui.painter().galley(area.left_center() + vec2(height / 2.0 + 15.0, -text.size().y / 2.0), text, ink);
    response
}

/// A line between groups of buttons.
pub(super) fn divide(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(10.0).shrink(5.0));
}

/// A quiet button that opens a menu.
pub(super) fn menu_button(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    let button = egui::Button::new(format!("{label} ⏷"))
        .frame_when_inactive(false)
        .min_size(vec2(0.0, button_height(ui)));
    egui::containers::menu::MenuButton::from_button(button)
        .config(
            egui::containers::menu::MenuConfig::new()
                .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside),
        )
        .ui(ui, |ui| {
            ui.set_min_width(230.0);
            ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
            contents(ui);
        });
}

/// Shows `text` while the widget is pointed at, and after it has been tapped.
pub(super) fn explain(response: Response, text: impl Into<String>) {
    let (response, text) = (response.interact(Sense::click()), text.into());
    let popup = egui::Popup::from_toggle_button_response(&response).width(260.0).show(|ui| ui.label(&text));
    if popup.is_none() {
        response.on_hover_text(text);
    }
}

pub(super) fn primary_button(ui: &mut Ui, label: &str) -> Response {
    let visuals = ui.visuals();
    ui.add(
        egui::Button::new(RichText::new(label).color(visuals.extreme_bg_color)).fill(visuals.hyperlink_color),
    )
}

/// For a button whose opposite takes its place, as Stop does Find's. The second click of a double click would undo the first.
pub(super) fn is_first_click(button: &Response) -> bool {
    button.clicked() && !button.double_clicked() && !button.triple_clicked()
}

/// A box over everything else, which has the keyboard and the mouse to itself. It is narrower on a phone.
pub(super) fn modal(
    context: &egui::Context,
    id: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui),
) -> egui::ModalResponse<()> {
    show_modal(context, egui::Modal::new(egui::Id::new(id)), width, contents)
}

/// The same, but at the edge of the window, and without dimming the grid.
pub(super) fn modal_at_edge(
    context: &egui::Context,
    id: &str,
    (edge, offset): (Align2, egui::Vec2),
    width: f32,
    contents: impl FnOnce(&mut Ui),
) -> egui::ModalResponse<()> {
    let id = egui::Id::new(id);
    let area = egui::Modal::default_area(id).anchor(edge, offset);
    show_modal(context, egui::Modal::new(id).area(area).backdrop_color(Color32::TRANSPARENT), width, contents)
}

fn show_modal(
    context: &egui::Context,
    modal: egui::Modal,
    width: f32,
    contents: impl FnOnce(&mut Ui),
) -> egui::ModalResponse<()> {
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(16);
    modal.frame(frame).show(context, |ui| {
        ui.set_width(width.min(context.viewport_rect().width().max(super::SMALLEST_WINDOW.x) - 48.0));
        contents(ui);
    })
}

/// Text that ends in an ellipsis if it is wider than `width`.
pub(super) fn one_line(ui: &Ui, text: String, font: FontId, width: f32) -> Arc<egui::Galley> {
    let mut job = egui::text::LayoutJob::simple_singleline(text, font, Color32::PLACEHOLDER);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width);
    ui.painter().layout_job(job)
}

/// The same with the ellipsis in the middle, for names that differ only at their ends.
pub(super) fn one_line_with_end(ui: &Ui, text: &str, font: FontId, width: f32) -> Arc<egui::Galley> {
    let letters: Vec<char> = text.chars().collect();
    let lay_out = |text: String| ui.painter().layout_no_wrap(text, font.clone(), Color32::PLACEHOLDER);
    let shortened = (2..letters.len()).rev().map(|kept| {
        let (start, end) = (&letters[..kept - kept * 2 / 5], &letters[letters.len() - kept * 2 / 5..]);
        start.iter().chain(&['…']).chain(end).collect()
    });
    let mut tries = [text.to_owned()].into_iter().chain(shortened).map(lay_out);
    tries.find(|line| line.size().x <= width).unwrap_or_else(|| lay_out("…".into()))
}

pub(super) fn key_cap(ui: &mut Ui, key: &str) {
    let text = ui.painter().layout_no_wrap(
        key.into(),
        TextStyle::Small.resolve(ui.style()),
        ui.visuals().text_color(),
    );
    let (area, _) = ui.allocate_exact_size(vec2((text.size().x + 10.0).max(18.0), 17.0), Sense::hover());
    ui.painter().rect_filled(area, 4, ui.visuals().widgets.inactive.weak_bg_fill);
    ui.painter().galley(area.center() - text.size() / 2.0, text, Color32::PLACEHOLDER);
}

pub(super) fn pages<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, pages: &[(T, &str)]) {
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::hover());
    let font = TextStyle::Button.resolve(ui.style());
    let width_of =
        |name: &str| ui.painter().layout_no_wrap(name.into(), font.clone(), Color32::PLACEHOLDER).size().x;
    let spare = (whole.width() - pages.iter().map(|page| width_of(page.1)).sum::<f32>()) / pages.len() as f32;
    let mut left = whole.left();
    ui.painter().hline(whole.x_range(), whole.bottom(), ui.visuals().widgets.noninteractive.bg_stroke);
    for &(page, name) in pages {
        let area = whole.with_min_x(left).with_max_x(left + width_of(name) + spare);
        left = area.right();
        let response = ui.interact(area, ui.id().with(name), Sense::click());
        if response.clicked() {
            *chosen = page;
        }
        let ink = if *chosen == page || response.hovered() {
            ui.visuals().text_color()
        } else {
            ui.visuals().weak_text_color()
        };
        ui.painter().text(
            area.center() - vec2(0.0, 2.0),
            Align2::CENTER_CENTER,
            name,
            TextStyle::Button.resolve(ui.style()),
            ink,
        );
        if *chosen == page {
            ui.painter().hline(area.x_range(), area.bottom(), Stroke::new(2.0, ui.visuals().hyperlink_color));
        }
    }
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(
        RichText::new(text.to_uppercase())
            .size(11.5)
            .extra_letter_spacing(0.8)
            .color(ui.visuals().hyperlink_color),
    );
}

pub(super) fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(12.5).weak());
}

pub(super) fn table(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Ui)) {
    egui::Grid::new(id).num_columns(2).min_col_width(78.0).spacing([6.0, 6.0]).show(ui, rows);
}

/// A row of a [`table`].
pub(super) fn row(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui)) {
    ui.label(label);
    ui.horizontal(control);
    ui.end_row();
}

/// A box that sets something apart.
pub(super) fn card(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(6).inner_margin(9).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}

pub(super) fn drop_down<T: Copy + PartialEq>(
    ui: &mut Ui,
    id: &str,
    width: f32,
    chosen: &mut T,
    choices: &[(T, &str)],
) {
    let shown = choices.iter().find(|choice| choice.0 == *chosen).map_or("", |choice| choice.1);
    ui.set_max_width(width);
    egui::ComboBox::from_id_salt(id).width(width).height(400.0).truncate().selected_text(shown).show_ui(
        ui,
        |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for &(value, name) in choices {
                ui.selectable_value(chosen, value, name);
            }
        },
    );
}

pub(super) fn field_id(name: &str) -> egui::Id {
    egui::Id::new(("field", name))
}

pub(super) fn focus_unless_taken(ui: &Ui, name: &str) {
    ui.memory_mut(|memory| {
        if memory.focused().is_none() {
            memory.request_focus(field_id(name));
        }
    });
}

/// Whether Enter has just ended the typing in this field, even if nothing was changed.
pub(super) fn was_entered(ui: &Ui, name: &str) -> bool {
    let is_left = ui.ctx().read_response(field_id(name)).is_some_and(|field| field.lost_focus());
    let is_refused = ui.memory(|memory| memory.has_focus(field_id(name)));
    is_left && !is_refused && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A text field that shows `value` until it is typed in. What is typed is explained as it goes if `parse`
/// rejects it, and given back once it is sound and Enter is pressed or the field is left.
pub(super) fn field<T>(
    ui: &mut Ui,
    id: &str,
    width: f32,
    [value, hint]: [&str; 2],
    parse: impl Fn(&str) -> Result<T, String>,
) -> Option<T> {
    let id = field_id(id);
    let typed = ui.data(|data| data.get_temp::<String>(id));
    let mut text = typed.clone().unwrap_or_else(|| value.to_owned());
    let fault = typed.filter(|typed| !typed.trim().is_empty()).and_then(|typed| parse(&typed).err());
    let edit =
        egui::TextEdit::singleline(&mut text).id(id).hint_text(hint).char_limit(1200).margin(vec2(6.0, 3.0));
    let output = edit
        .desired_width(width)
        .text_color_opt(fault.as_ref().map(|_| ui.visuals().error_fg_color))
        .show(ui);
    let response = &output.response;
    if response.gained_focus() {
        select_start(ui, id, text.chars().count());
    }
    if let Some(fault) = fault.filter(|_| response.has_focus()) {
        egui::Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), id.with("fault"), response.rect)
            .show(|ui| ui.label(fault));
    }
    let [is_entered, is_abandoned] =
        [egui::Key::Enter, egui::Key::Escape].map(|key| ui.input(|input| input.key_pressed(key)));
    // `Response::has_focus` is false while another window has the keyboard, and what was typed must outlast that.
    let is_focused = ui.memory(|memory| memory.has_focus(id));
    if response.lost_focus() && is_entered && !text.trim().is_empty() && parse(&text).is_err() {
        response.request_focus();
    } else if !is_focused {
        ui.data_mut(|data| data.remove::<String>(id));
        let is_new = response.lost_focus() && !is_abandoned && text != value;
        // Text that can't be parsed is dropped. The tooltip has shown what was wrong with it while it was typed.
        return if is_new { parse(&text).ok() } else { None };
    }
    ui.data_mut(|data| data.insert_temp(id, text));
    None
}

/// Selects this many characters at the start of a text field.
pub(super) fn select_start(ui: &Ui, field: egui::Id, count: usize) {
    select(ui, field, [0, count]);
}

/// Puts a text field's cursor after this many characters.
pub(super) fn put_cursor_at(ui: &Ui, field: egui::Id, count: usize) {
    select(ui, field, [count, count]);
}

fn select(ui: &Ui, field: egui::Id, ends: [usize; 2]) {
    let mut state = egui::TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    let [start, end] = ends.map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(ui.ctx(), field);
}

/// A number in full if it is short enough, and otherwise as a power of ten.
pub(super) fn compact(number: u128, most_digits: u32) -> String {
    if number < 10u128.pow(most_digits) { grouped(number) } else { format!("{:.3e}", number as f64) }
}

pub(super) fn size_of_area(area: Rect) -> String {
    format!("{} × {}", compact(area.width().into(), 7), compact(area.height().into(), 7))
}

/// A labelled field for a coordinate, which gives the new value or the old.
pub(super) fn coordinate(ui: &mut Ui, label: &str, value: i64) -> i64 {
    note(ui, label);
    let text = grouped(value);
    let typed = field(ui, label, 7.5 * text.len().max(4) as f32 + 12.0, [&text, ""], parse_coordinate);
    ui.add_space(4.0);
    typed.unwrap_or(value)
}

/// How long ago something was.
pub(super) fn ago(time: SystemTime) -> String {
    match time.elapsed().map_or(0, |age| u128::from(age.as_secs()) / 60) {
        0 => "just now".into(),
        minutes @ ..60 => counted(minutes, "minute") + " ago",
        minutes @ ..2880 => counted(minutes / 60, "hour") + " ago",
        minutes => counted(minutes / 1440, "day") + " ago",
    }
}

/// egui's own spinner asks for frames as fast as possible, which would slow the job that we are waiting for.
pub(super) fn spinner(ui: &mut Ui) {
    let centre = ui.allocate_space(vec2(14.0, 14.0)).1.center();
    let turned = ui.input(|input| (4.0 * input.time % std::f64::consts::TAU) as f32);
    let arc = (0..=16).map(|step| centre + 5.5 * egui::Vec2::angled(turned + 0.28 * step as f32));
    ui.painter().line(arc.collect(), egui::Stroke::new(2.0, ui.visuals().text_color()));
}

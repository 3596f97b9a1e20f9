//! Describing what is sought.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Ui};

use crate::analysis::find::{LONGEST_PERIOD, MOST_GENERATIONS, RoomSymmetry};
use crate::app::panel::Model;
use crate::app::panel::widgets::{CONTROL_WIDTH, drop_down, field, note, row, table};
use crate::app::panel_state::{Modal, PanelAction};
use crate::app::study::{Constraint, FindAction};
use crate::editor::{FindForm, GridCells, Sought};
use crate::formats::{Document, apgcode};
use crate::support::text::{grouped, parse_coordinate};

const NUMBER_WIDTH: f32 = 44.0;
/// Far past what can be searched. The search itself says what is too large.
const LONGEST_SIDE: i64 = 100_000;

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    let kinds = [
        (Sought::Parent, "A parent"),
        (Sought::StillLife, "A still life"),
        (Sought::Oscillator, "An oscillator"),
        (Sought::Ship, "A spaceship"),
        (Sought::Collision, "Glider collisions"),
    ];
    let mut sought = model.next_find.sought;
    ui.horizontal(|ui| drop_down(ui, "sought", ui.available_width(), &mut sought, &kinds));
    if sought != model.next_find.sought {
        **model.next_find = FindForm::new(sought);
    }
    let has_selection = model.sheet().selection().area().is_some();
    note(ui, explanation(sought, has_selection));
    if sought == Sought::Parent {
        model.button(ui, "Type text…", PanelAction::ShowModal(Modal::Text));
    }
    let form = &mut **model.next_find;
    table(ui, "find", |ui| {
        match sought {
            Sought::Parent => parent(ui, form),
            Sought::StillLife if has_selection => {}
            Sought::StillLife => margin(ui, form),
            Sought::Oscillator | Sought::Ship => periodic(ui, form, has_selection),
            Sought::Collision => return collision(ui, form),
        }
        size_and_symmetry(ui, form);
    });
    switches(ui, form);
    if form.uses_drawing() {
        ui.horizontal(|ui| pens(ui, model));
        note(ui, "Cells that must be dead are red. Empty ones are free.");
    }
}

fn explanation(sought: Sought, has_selection: bool) -> &'static str {
    match sought {
        Sought::Parent if has_selection => {
            "A pattern that turns into the selected cells. It opens in a new tab."
        }
        Sought::Parent => "A pattern that turns into this one. It opens in a new tab.",
        Sought::StillLife => "One that completes your drawing, within the tinted room.",
        Sought::Oscillator => "A pattern that repeats in place, and stays in a box.",
        Sought::Ship => "A pattern that repeats further on, and stays in a box for one period.",
        Sought::Collision => "Every way in which gliders can meet, by what they leave.",
    }
}

fn number<T: Copy + Into<i64> + TryFrom<i64>>(
    ui: &mut Ui,
    id: &str,
    value: &mut T,
    range: RangeInclusive<i64>,
) {
    let typed =
        field(ui, id, NUMBER_WIDTH, [&grouped((*value).into()), ""], |text| parse_within(text, &range));
    *value = typed.unwrap_or(*value);
}

fn parse_within<T: TryFrom<i64>>(text: &str, range: &RangeInclusive<i64>) -> Result<T, String> {
    let number = parse_coordinate(text).ok().filter(|number| range.contains(number));
    let refusal = || format!("the number is from {} to {}", grouped(range.start()), grouped(range.end()));
    number.and_then(|number| number.try_into().ok()).ok_or_else(refusal)
}

fn parent(ui: &mut Ui, form: &mut FindForm) {
    row(ui, "Go back", |ui| {
        number(ui, "generations back", &mut form.generations, 1..=MOST_GENERATIONS.into());
        note(ui, if form.generations == 1 { "generation" } else { "generations" });
    });
    if !form.is_loose {
        margin(ui, form);
    }
}

fn margin(ui: &mut Ui, form: &mut FindForm) {
    row(ui, "Margin", |ui| {
        number(ui, "find's margin", &mut form.margin, 0..=LONGEST_SIDE);
        note(ui, "cells all round");
    });
}

fn periodic(ui: &mut Ui, form: &mut FindForm, has_selection: bool) {
    let longest = i64::from(LONGEST_PERIOD);
    row(ui, "Period", |ui| number(ui, "find's period", &mut form.period, 1..=longest));
    if form.sought == Sought::Ship {
        row(ui, "Moves by", |ui| {
            for (axis, id, cells) in
                [("x", "ship's dx", &mut form.shift.x), ("y", "ship's dy", &mut form.shift.y)]
            {
                note(ui, axis);
                number(ui, id, cells, -longest..=longest);
            }
        });
    }
    row(ui, if form.is_length_open() { "Width" } else { "Box" }, |ui| {
        if has_selection && form.uses_drawing() {
            return note(ui, "the selection");
        }
        number(ui, "box's width", &mut form.size[0], 1..=LONGEST_SIDE);
        if !form.is_length_open() {
            note(ui, "×");
            number(ui, "box's height", &mut form.size[1], 1..=LONGEST_SIDE);
        }
    });
}

fn collision(ui: &mut Ui, form: &mut FindForm) {
    let uses = [
        (GridCells::Ignored, "aren't used"),
        (GridCells::Target, "are the target"),
        (GridCells::Product, "are what to make"),
    ];
    let had_target = form.grid_cells == GridCells::Target;
    row(ui, "These cells", |ui| drop_down(ui, "grid's cells", CONTROL_WIDTH, &mut form.grid_cells, &uses));
    let has_target = form.grid_cells == GridCells::Target;
    let fewest = if has_target { 1 } else { 2 };
    if has_target != had_target {
        form.gliders = fewest;
    }
    row(ui, "Gliders", |ui| {
        for count in [fewest, fewest + 1] {
            ui.radio_value(&mut form.gliders, count, count.to_string());
        }
    });
    if form.grid_cells == GridCells::Product {
        return;
    }
    let parse = |text: &str| {
        let text = text.trim();
        let by_code = || Some(Document::read(text.as_bytes()).ok()?.document);
        let document = if apgcode::is_in(text) { by_code() } else { Document::built_in(text) };
        match document {
            _ if text.is_empty() => Ok(None),
            Some(document) => Ok(Some((text.to_owned(), document.moment()))),
            None => Err("give the name of a built-in pattern, such as pond, or an apgcode".to_owned()),
        }
    };
    row(ui, "Making", |ui| {
        let name = form.product.as_ref().map_or("", |(name, _)| name);
        if let Some(product) = field(ui, "product", CONTROL_WIDTH - 12.0, [name, "anything"], parse) {
            form.product = product;
        }
    });
}

fn size_and_symmetry(ui: &mut Ui, form: &mut FindForm) {
    let symmetries = RoomSymmetry::ALL.map(|symmetry| (symmetry, symmetry.name));
    row(ui, "Symmetry", |ui| {
        drop_down(ui, "find's symmetry", CONTROL_WIDTH, &mut form.symmetry, &symmetries)
    });
    row(ui, "At most", |ui| {
        let parse = |text: &str| {
            (!text.trim().is_empty()).then(|| parse_within(text, &(1..=LONGEST_SIDE))).transpose()
        };
        let most = form.most_cells.map(grouped).unwrap_or_default();
        form.most_cells =
            field(ui, "most cells", NUMBER_WIDTH, [&most, "any"], parse).unwrap_or(form.most_cells);
        note(ui, "live cells");
    });
}

fn switches(ui: &mut Ui, form: &mut FindForm) {
    if form.sought == Sought::Collision {
        return;
    }
    if form.sought == Sought::Ship {
        let any_length = egui::Checkbox::new(&mut form.has_any_length, "Any length");
        ui.add_enabled(form.shift.x == 0, any_length)
            .on_disabled_hover_text("Only for a ship that goes straight up or down.");
    }
    if form.is_length_open() {
        return;
    }
    ui.checkbox(&mut form.wants_fewest, "The fewest cells");
    match form.sought {
        Sought::Parent => {
            let meaning = "Other cells may be left outside the pattern's bounds. If there is still no parent, it is a Garden of Eden.";
            ui.checkbox(&mut form.is_loose, "Ignore what lies outside").on_hover_text(meaning);
        }
        Sought::Oscillator | Sought::Ship => {
            _ = ui.checkbox(&mut form.has_fixed_cells, "With the cells that I draw")
        }
        Sought::StillLife | Sought::Collision => {}
    }
}

fn pens(ui: &mut Ui, model: &mut Model) {
    ui.label("Draw cells as");
    let state = model.pen.state_under(&model.sheet().moment().rule);
    for (name, constraint) in
        [("Alive", Constraint::Alive), ("Dead", Constraint::Dead), ("Free", Constraint::Free)]
    {
        let is_chosen = model.tool.draws() && state == constraint.state();
        model.bind(ui.add(egui::Button::new(name).selected(is_chosen)), FindAction::Draw(constraint));
    }
}

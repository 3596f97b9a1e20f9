//! The rule, the grid's shape and size, and the random fill.

use bevy_egui::egui::{self, DragValue, Ui, vec2};

use super::Model;
use super::widgets::{drop_down, field, heading, note};
use crate::app::action::Action;
use crate::pattern::Symmetry;
use crate::rule::{Counts, Edges, NAMED_RULES, Neighbourhood, Rule, RuleError, Topology};
use crate::sheet::Edit;
use crate::text::{grouped, parse_count};

const CONTROL_WIDTH: f32 = 168.0;
const USUAL_SIDE: u32 = 100;

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    let before = model.sheet().moment().rule;
    let mut rule = before;
    heading(ui, "Rule");
    choose_rule(ui, &mut rule);
    heading(ui, "Edges");
    rule = rule.on(choose_topology(ui, rule.topology()));
    if rule != before {
        model.commands.trigger(Action::Edit(Edit::SetRule(rule)));
    }
    heading(ui, "Random fill");
    random_fill(ui, model);
}

fn table(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Ui)) {
    egui::Grid::new(id).num_columns(2).min_col_width(78.0).spacing([6.0, 6.0]).show(ui, rows);
}

fn row(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui)) {
    ui.label(label);
    ui.horizontal(control);
    ui.end_row();
}

fn choose_rule(ui: &mut Ui, rule: &mut Rule) {
    let (name, topology) = (rule.name(), rule.topology());
    table(ui, "rule", |ui| {
        row(ui, "Preset", |ui| {
            egui::ComboBox::from_id_salt("preset")
                .width(CONTROL_WIDTH)
                .height(380.0)
                .selected_text(name.unwrap_or("Custom"))
                .show_ui(ui, |ui| {
                    for named in NAMED_RULES {
                        if ui
                            .selectable_label(name == Some(named.name), named.name)
                            .on_hover_text(named.character)
                            .clicked()
                        {
                            *rule = named.rule().on(topology);
                        }
                    }
                });
        });
        row(ui, "Notation", |ui| {
            // A rule typed without a grid keeps the one that is there.
            let parse = |text: &str| {
                let typed: Rule = text.parse().map_err(|error: RuleError| error.cause)?;
                Ok(if text.contains(':') { typed } else { typed.on(topology) })
            };
            *rule = field(
                ui,
                "notation",
                CONTROL_WIDTH,
                [&rule.on(Topology::PLANE).to_string(), "B3/S23"],
                parse,
            )
            .unwrap_or(*rule);
        });
        if let Some(counts) = rule.counts() {
            let mut neighbourhood = rule.neighbourhood();
            let choices = [
                (Neighbourhood::Moore, "8, all round"),
                (Neighbourhood::Hexagonal, "6, hexagonal"),
                (Neighbourhood::VonNeumann, "4, von Neumann"),
            ];
            row(ui, "Neighbours", |ui| {
                drop_down(ui, "neighbourhood", CONTROL_WIDTH, &mut neighbourhood, &choices)
            });
            if neighbourhood != rule.neighbourhood() {
                *rule = Rule::from_counts(counts, neighbourhood).on(topology);
            }
        }
    });
    let Some(before) = rule.counts() else {
        return note(
            ui,
            "This rule depends on where the neighbours are, not only on how many, so it has no toggles.",
        );
    };
    let most = rule.neighbourhood().count(u8::MAX);
    let counts = Counts {
        birth: toggles(ui, "Birth", before.birth, most),
        survival: toggles(ui, "Survival", before.survival, most),
    };
    if counts != before {
        *rule = Rule::from_counts(counts, rule.neighbourhood()).on(rule.topology());
    }
    if rule.has_b0() {
        note(
            ui,
            "With birth on 0, all empty space comes alive. Such generations are shown inverted, so nothing flashes.",
        );
    }
}

fn toggles(ui: &mut Ui, label: &str, mut counts: u16, most: u32) -> u16 {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.5;
        ui.spacing_mut().button_padding.x = 2.0;
        ui.allocate_ui(vec2(83.0, 22.0), |ui| {
            ui.set_min_width(83.0);
            ui.label(label).on_hover_text("The numbers of live neighbours that give it");
        });
        for count in 0..=most {
            let button = egui::Button::new(count.to_string())
                .selected(counts >> count & 1 == 1)
                .min_size(vec2(17.3, 22.0));
            counts ^= u16::from(ui.add(button).clicked()) << count;
        }
    });
    counts
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Plane,
    Walls,
    Torus,
    TubeAcross,
    TubeDown,
    Klein,
    CrossSurface,
    Sphere,
}

const SHAPES: [(Shape, &str, &str); 8] = [
    (Shape::Plane, "Unbounded plane", "The grid goes on in every direction."),
    (Shape::Walls, "Walls", "Everything beyond the edge is dead. A side of 0 is endless."),
    (Shape::Torus, "Torus", "What leaves by one edge comes back by the opposite one."),
    (Shape::TubeAcross, "Horizontal tube", "Endless to left and right, with top and bottom joined."),
    (Shape::TubeDown, "Vertical tube", "Endless up and down, with left and right joined."),
    (Shape::Klein, "Klein bottle", "Opposite edges are joined, one pair with a twist."),
    (Shape::CrossSurface, "Cross-surface", "Opposite edges are joined, both pairs with a twist."),
    (Shape::Sphere, "Sphere", "The top is joined to the left, and the right to the bottom."),
];

fn choose_topology(ui: &mut Ui, topology: Topology) -> Topology {
    let ((mut width, mut height), mut edges) = (topology.size(), topology.edges());
    let before = match edges {
        _ if topology.is_plane() => Shape::Plane,
        Edges::Walls => Shape::Walls,
        Edges::Torus { .. } if width == 0 => Shape::TubeAcross,
        Edges::Torus { .. } if height == 0 => Shape::TubeDown,
        Edges::Torus { .. } => Shape::Torus,
        Edges::Klein { .. } => Shape::Klein,
        Edges::CrossSurface => Shape::CrossSurface,
        Edges::Sphere => Shape::Sphere,
    };
    let mut shape = before;
    table(ui, "edges", |ui| {
        row(ui, "Shape", |ui| {
            drop_down(ui, "shape", CONTROL_WIDTH, &mut shape, &SHAPES.map(|(shape, name, _)| (shape, name)))
        });
        let mut side = |label: &str, length: &mut u32| {
            let parse = |text: &str| match parse_count(text)? {
                length if length > Topology::LONGEST_SIDE.into() => {
                    Err("a side is at most 2,000,000,000".to_owned())
                }
                0 if before != Shape::Walls => Err("a side is at least 1".to_owned()),
                length => Ok(length as u32),
            };
            row(ui, label, |ui| {
                *length = field(ui, label, CONTROL_WIDTH, [&grouped(*length), ""], parse).unwrap_or(*length)
            });
        };
        match before {
            Shape::Plane => {}
            Shape::TubeAcross => side("Height", &mut height),
            Shape::TubeDown | Shape::Sphere => side("Width", &mut width),
            _ => {
                side("Width", &mut width);
                side("Height", &mut height);
            }
        }
        match &mut edges {
            Edges::Torus { shift_x, shift_y } if before == Shape::Torus => row(ui, "Shift", |ui| {
                let parse = |text: &str| {
                    text.trim().parse::<i32>().map_err(|_| "a shift is a whole number of cells".to_owned())
                };
                if let Some(shift) = field(ui, "shift x", 40.0, [&shift_x.to_string(), ""], parse) {
                    (*shift_x, *shift_y) = (shift, 0);
                }
                note(ui, "across");
                if let Some(shift) = field(ui, "shift y", 40.0, [&shift_y.to_string(), ""], parse) {
                    (*shift_x, *shift_y) = (0, shift);
                }
                note(ui, "down");
            }),
            Edges::Klein { twisted_sides, shifted } => {
                row(ui, "Twisted", |ui| {
                    drop_down(
                        ui,
                        "twist",
                        CONTROL_WIDTH,
                        twisted_sides,
                        &[(false, "Top and bottom"), (true, "Left and right")],
                    )
                });
                let is_even = (if *twisted_sides { height } else { width }) % 2 == 0;
                row(ui, "", |ui| {
                    _ = ui.add_enabled(is_even, egui::Checkbox::new(shifted, "Shifted by a cell"))
                });
            }
            _ => {}
        }
    });
    SHAPES.iter().filter(|known| known.0 == shape).for_each(|known| note(ui, known.2));

    if shape != before {
        [width, height] = [width, height].map(|side| if side == 0 { USUAL_SIDE } else { side });
        edges = match shape {
            Shape::Plane | Shape::Walls => Edges::Walls,
            Shape::Torus | Shape::TubeAcross | Shape::TubeDown => Edges::Torus { shift_x: 0, shift_y: 0 },
            Shape::Klein => Edges::Klein { twisted_sides: false, shifted: false },
            Shape::CrossSurface => Edges::CrossSurface,
            Shape::Sphere => Edges::Sphere,
        };
    }
    let (width, height) = match shape {
        Shape::Plane => (0, 0),
        Shape::TubeAcross => (0, height),
        Shape::TubeDown => (width, 0),
        Shape::Sphere => (width, width),
        _ => (width, height),
    };
    Topology::new(edges, width, height).unwrap_or(topology)
}

fn random_fill(ui: &mut Ui, model: &mut Model) {
    let is_bounded = model.sheet().moment().rule.topology().area().area() <= crate::pattern::Soup::LARGEST;
    let target = if model.sheet().selection().area().is_some() {
        "the selection"
    } else if is_bounded {
        "the grid"
    } else {
        "a square"
    };
    let settings = &mut **model.settings;
    table(ui, "fill", |ui| {
        ui.spacing_mut().slider_width = 112.0;
        row(ui, "Density", |ui| {
            _ = ui.add(egui::Slider::new(&mut settings.soup.density, 1..=100).suffix("%"))
        });
        let symmetries = [
            (Symmetry::None, "None"),
            (Symmetry::Mirror, "Mirror"),
            (Symmetry::TwoMirrors, "Two mirrors"),
            (Symmetry::HalfTurn, "Half turn"),
            (Symmetry::QuarterTurn, "Quarter turn"),
            (Symmetry::Kaleidoscope, "Kaleidoscope"),
        ];
        row(ui, "Symmetry", |ui| {
            drop_down(ui, "symmetry", CONTROL_WIDTH, &mut settings.soup.symmetry, &symmetries)
        });
        row(ui, "Seed", |ui| {
            let parse =
                |text: &str| u64::try_from(parse_count(text)?).map_err(|_| "a seed is below 2^64".to_owned());
            if let Some(seed) = field(ui, "seed", 84.0, [&settings.soup.seed.to_string(), ""], parse) {
                (settings.soup.seed, settings.fresh_seed) = (seed, false);
            }
            ui.checkbox(&mut settings.fresh_seed, "Vary").on_hover_text("Pick a new seed for each fill");
        });
        if target == "a square" {
            row(ui, "Side", |ui| {
                _ = ui.add(DragValue::new(&mut settings.soup_side).range(1..=16_384).suffix(" cells"))
            });
        }
    });
    model.button(ui, &format!("Fill {target}"), Action::FillRandomly);
}

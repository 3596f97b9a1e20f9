//! The Rule page: the rule, the grid's shape and size, and the random fill.

use bevy_egui::egui::{self, DragValue, Ui};

use super::widgets::{CONTROL_WIDTH, drop_down, field, heading, note, row, table};
use super::{Model, rule_editor};
use crate::app::work::EditAction;
use crate::model::pattern::FillSymmetry;
use crate::model::rule::{Edges, Topology};
use crate::support::text::{grouped, parse_count};

const USUAL_SIDE: u32 = 100;

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    let rule = model.sheet().moment().rule;
    heading(ui, "Rule");
    rule_editor::draw(ui, model);
    heading(ui, "Edges");
    let topology = choose_topology(ui, rule.topology());
    if topology != rule.topology() {
        rule_editor::set_rule(model, rule.try_on(topology));
    }
    heading(ui, "Random fill");
    random_fill(ui, model);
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
    let is_bounded =
        model.sheet().moment().rule.topology().area().area() <= crate::model::pattern::Soup::LARGEST;
    let target = if model.sheet().selection().area().is_some() {
        "the selection"
    } else if is_bounded {
        "the grid"
    } else {
        "a square"
    };
    let (tiling, settings) = (model.view.tiling(), &mut **model.settings);
    table(ui, "fill", |ui| {
        ui.spacing_mut().slider_width = 112.0;
        row(ui, "Density", |ui| {
            _ = ui.add(egui::Slider::new(&mut settings.soup.density, 1..=100).suffix("%"))
        });
        let symmetries = [
            (FillSymmetry::None, "None"),
            (FillSymmetry::Mirror, "Mirror"),
            (FillSymmetry::TwoMirrors, "Two mirrors"),
            (FillSymmetry::HalfTurn, "Half turn"),
            (FillSymmetry::QuarterTurn, "Quarter turn"),
            (FillSymmetry::Kaleidoscope, "Kaleidoscope"),
        ];
        row(ui, "Symmetry", |ui| {
            let possible: Vec<_> =
                symmetries.into_iter().filter(|it| tiling.symmetry(it.0) == it.0).collect();
            let mut chosen = tiling.symmetry(settings.soup.symmetry);
            drop_down(ui, "symmetry", CONTROL_WIDTH, &mut chosen, &possible);
            if chosen != tiling.symmetry(settings.soup.symmetry) {
                settings.soup.symmetry = chosen;
            }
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
    model.button(ui, &format!("Fill {target}"), EditAction::FillRandomly);
}

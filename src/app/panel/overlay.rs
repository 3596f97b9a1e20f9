//! What is drawn over the sprites: grid lines, the grid's edge, the pointer, the selection and the lens's marks.

use bevy_egui::egui::{self, CursorIcon, Painter, Shape, Stroke, StrokeKind};

use super::place::{place_of, place_of_cell};
use super::style::colour;
use super::{Model, lens, lesson};
use crate::app::action::Tool;
use crate::app::view::View;
use crate::lesson::Mark;
use crate::pattern::Point;
use crate::picture::Theme;
use crate::rule::Edges;

/// Grid lines fade in between these sizes of cell, in points.
const GRID_FADE: [f32; 2] = [4.0, 12.0];

pub(super) fn draw(painter: &Painter, model: &Model, marks: &[(Point, Mark)]) {
    let (view, theme) = (&*model.view, model.settings.theme());
    if !view.has_canvas() {
        return;
    }
    let cell_size = view.zoom.pixels_per_cell() as f32 / view.pixels_per_point;
    lens::under_grid_lines(painter, model, cell_size);
    lesson::paint_changes(painter, model, marks);
    if model.settings.grid_lines && cell_size > GRID_FADE[0] {
        grid_lines(
            painter,
            view,
            theme,
            ((cell_size - GRID_FADE[0]) / (GRID_FADE[1] - GRID_FADE[0])).min(1.0),
        );
    }
    edge(painter, model);

    let (accent, marker) = (colour(theme.accent), colour(theme.newborn));
    for &place in model.study.marked_places(model.sheet()) {
        painter.rect_stroke(
            place_of(view, place).expand(4.0),
            4,
            Stroke::new(1.5, marker),
            StrokeKind::Outside,
        );
    }
    if let Some(area) = model.sheet().selection().area() {
        painter.rect(
            place_of(view, area),
            0,
            accent.gamma_multiply(0.14),
            Stroke::new(1.5, accent),
            StrokeKind::Outside,
        );
    }
    lesson::paint_marks(painter, model, marks, cell_size);
    lens::over_grid_lines(painter, model, cell_size);
    let Some(cell) = model.pointer.cell else { return };
    if let Some((stamp, _)) = model.ghost.shown() {
        painter.rect_stroke(
            place_of(view, stamp.bounds_at(cell)),
            0,
            Stroke::new(1.0, marker.gamma_multiply(0.5)),
            StrokeKind::Outside,
        );
        return;
    }
    let place = place_of_cell(view, cell);
    painter.rect(place, 0, accent.gamma_multiply(0.18), Stroke::new(1.5, accent), StrokeKind::Outside);
    painter.ctx().set_cursor_icon(match *model.tool {
        Tool::Pan if model.pointer.is_dragging() => CursorIcon::Grabbing,
        Tool::Pan => CursorIcon::Grab,
        Tool::Select if model.sheet().selection().area().is_some_and(|area| area.contains(cell)) => {
            CursorIcon::Move
        }
        Tool::Select => CursorIcon::Crosshair,
        Tool::Draw => CursorIcon::Default,
    });
}

fn grid_lines(painter: &Painter, view: &View, theme: &Theme, opacity: f32) {
    let (cells, canvas, pixel) = (view.visible_cells(), painter.clip_rect(), 1.0 / view.pixels_per_point);
    let mut mesh = egui::Mesh::default();
    // Every tenth line is stronger, to count by.
    let ink = |at: i64| {
        colour(theme.grid_line.towards(theme.text, if at % 10 == 0 { 0.09 } else { 0.0 }))
            .gamma_multiply(opacity)
    };
    for x in cells.left..=cells.right {
        let left = view.screen_from_cell(Point::new(x, 0)).x * pixel;
        mesh.add_colored_rect(egui::Rect::from_x_y_ranges(left..=left + pixel, canvas.y_range()), ink(x));
    }
    for y in cells.top..=cells.bottom {
        let top = view.screen_from_cell(Point::new(0, y)).y * pixel;
        mesh.add_colored_rect(egui::Rect::from_x_y_ranges(canvas.x_range(), top..=top + pixel), ink(y));
    }
    painter.add(mesh);
}

/// Shades what is off the grid. A wall is a solid line, and an edge that is joined to another is dashed.
fn edge(painter: &Painter, model: &Model) {
    let (topology, theme) = (model.sheet().moment().rule.topology(), model.settings.theme());
    let (grid, canvas) = (place_of(&model.view, topology.area()), painter.clip_rect());
    if grid.contains_rect(canvas) {
        return;
    }
    let beyond = [
        canvas.with_max_x(grid.left()),
        canvas.with_min_x(grid.right()),
        canvas.with_max_y(grid.top()),
        canvas.with_min_y(grid.bottom()),
    ];
    beyond
        .into_iter()
        .filter(egui::Rect::is_positive)
        .for_each(|area| _ = painter.rect_filled(area, 0, colour(theme.outside())));
    let line = grid.expand(1.0);
    let corners =
        [line.left_top(), line.right_top(), line.right_bottom(), line.left_bottom(), line.left_top()];
    let stroke = Stroke::new(1.5, colour(theme.background.towards(theme.text, 0.6)));
    match topology.edges() {
        Edges::Walls => _ = painter.line(corners.to_vec(), stroke),
        _ => painter.extend(Shape::dashed_line(&corners, stroke, 7.0, 5.0)),
    }
}

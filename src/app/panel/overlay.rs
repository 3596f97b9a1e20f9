//! What is drawn over the sprites: grid lines, the grid's edge, the pointer, the selection and the lens's marks.

use bevy_egui::egui::{
    self, Align2, Color32, CursorIcon, FontId, Painter, Pos2, Shape, Stroke, StrokeKind, pos2, vec2,
};

use super::Model;
use super::style::colour;
use crate::app::action::Tool;
use crate::app::study::{LEGIBLE_CELL, explain};
use crate::app::view::View;
use crate::engine::lists::{List, Lists};
use crate::pattern::{Point, Rect};
use crate::picture::Theme;
use crate::rule::Edges;

/// Grid lines fade in between these sizes of cell, in points.
const GRID_FADE: [f32; 2] = [4.0, 12.0];
/// Below this size of cell, in points, the lens's marks would be specks.
const SMALLEST_MARKED: f32 = 8.0;

pub(super) fn draw(painter: &Painter, model: &Model) {
    let (view, theme) = (&*model.view, model.settings.theme());
    if !view.has_canvas() {
        return;
    }
    let cell_size = view.zoom.pixels_per_cell() as f32 / view.pixels_per_point;
    let lens = model.sheets.lists().filter(|_| model.lens.is_on);
    if let Some(lists) = lens.filter(|_| cell_size >= SMALLEST_MARKED) {
        lens_marks(painter, model, lists, cell_size);
    }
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
    let place = place_of(view, Rect::spanning(cell, cell));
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
    if let Some(lists) = lens.filter(|_| cell_size >= 1.0 && !model.pointer.is_dragging()) {
        caption(
            painter,
            place,
            explain(lists, &model.sheet().moment().rule, cell),
            model.sheet().selection().area().is_some(),
        );
    }
}

/// Where some cells are, in egui's points, cut down to a little more than the canvas.
fn place_of(view: &View, area: Rect) -> egui::Rect {
    let (screen, near) =
        (view.screen_from_area(area), view.canvas.inflate(64.0 + f32::from(view.zoom.pixels_per_texel())));
    let [min, max] =
        [screen.min, screen.max].map(|corner| corner.clamp(near.min, near.max) / view.pixels_per_point);
    egui::Rect::from_min_max(pos2(min.x, min.y), pos2(max.x, max.y))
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

/// The engine's own counts and lists. In the middle of a generation these are ahead of the sprites.
fn lens_marks(painter: &Painter, model: &Model, lists: &Lists, cell_size: f32) {
    let (theme, neighbourhood) = (model.settings.theme(), model.sheet().moment().rule.neighbourhood());
    let font = FontId::monospace((cell_size * 0.45).clamp(9.0, 30.0).round());
    let faint = colour(theme.background.towards(theme.text, 0.62));
    for (point, cell) in lists.cells_in(model.view.visible_cells()) {
        let place = place_of(&model.view, Rect::spanning(point, point));
        let has_flipped = cell.is_on(List::Live) || cell.is_on(List::Die);
        if has_flipped {
            painter.rect_filled(
                place,
                0,
                colour(if cell.is_alive() { theme.cell } else { theme.background }),
            );
        }
        List::ALL
            .into_iter()
            .filter(|&list| cell.is_on(list))
            .for_each(|list| paint_mark(painter, list, place.center(), cell_size, theme));
        if cell_size >= LEGIBLE_CELL {
            let ink = if cell.is_alive() || has_flipped { colour(theme.background) } else { faint };
            painter.text(
                place.center(),
                Align2::CENTER_CENTER,
                neighbourhood.count(cell.neighbours()),
                font.clone(),
                ink,
            );
        }
    }
}

/// Circles lead to birth and diamonds to death. A candidate's mark is hollow, and is filled when it happens.
pub(super) fn paint_mark(painter: &Painter, list: List, centre: Pos2, cell_size: f32, theme: &Theme) {
    let (radius, width) = (0.37 * cell_size, (0.085 * cell_size).clamp(1.2, 5.0));
    let diamond = || {
        [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)]
            .map(|way| centre + 1.2 * radius * way)
            .to_vec()
    };
    let (birth, death) = (colour(theme.birth), colour(theme.death));
    painter.add(match list {
        List::CouldLive => Shape::circle_stroke(centre, radius - width / 2.0, Stroke::new(width, birth)),
        List::Live => Shape::circle_filled(centre, radius, birth),
        List::CouldDie => Shape::closed_line(diamond(), Stroke::new(width, death)),
        List::Die => Shape::convex_polygon(diamond(), death, Stroke::NONE),
    });
}

/// Words about a cell. They stand at the top of the canvas, so as not to hide the counts that they explain.
fn caption(painter: &Painter, cell: egui::Rect, text: String, has_selection_bar: bool) {
    let (visuals, canvas) = (painter.ctx().global_style().visuals.clone(), painter.clip_rect().shrink(10.0));
    let words = painter.layout(text, FontId::proportional(16.0), visuals.text_color(), canvas.width() - 24.0);
    let margin = vec2(12.0, 7.0);
    let top = canvas.center_top() + vec2(0.0, if has_selection_bar { 42.0 } else { 0.0 });
    let mut area = Align2::CENTER_TOP.anchor_size(top, words.size() + 2.0 * margin);
    let neighbours = cell.expand(cell.height() + 6.0);
    if area.intersects(neighbours) {
        area = area.translate(vec2(0.0, neighbours.bottom() - area.top()));
    }
    painter.rect(area, 6, visuals.window_fill, Stroke::new(1.0, visuals.hyperlink_color), StrokeKind::Inside);
    painter.galley(area.min + margin, words, Color32::PLACEHOLDER);
}

//! What is drawn over the sprites: grid lines, the grid's edge, the pointer, the selection and the lens's marks.

use bevy::math::Vec2;
use bevy_egui::egui::{self, Color32, CursorIcon, Painter, Shape, Stroke, TextureHandle, TextureOptions};

use super::place::{axes, corners_of, fill_cell, paint_area, paint_cell, place_of_cell};
use super::style::colour;
use super::{Model, find_page, lanes, lens, lesson, viewer_script};
use crate::app::tools::Tool;
use crate::app::view::View;
use crate::model::pattern::{Pattern, Point, Rect};
use crate::model::rule::{Edges, Tiling};
use crate::teaching::lesson::Mark;

/// Grid lines fade in between these sizes of cell, in points.
const GRID_FADE: [f32; 2] = [4.0, 12.0];
/// In cells, along each of the four sides.
const LONGEST_OUTLINE: usize = 20_000;

pub(super) fn draw(painter: &Painter, model: &Model, marks: &[(Point, Mark)]) {
    let (view, theme) = (&*model.view, model.colours.theme);
    if !view.has_canvas() {
        return;
    }
    let cell_size = view.zoom.pixels_per_cell() as f32 / view.pixels_per_point;
    lens::under_grid_lines(painter, model, cell_size);
    lesson::paint_changes(painter, model, marks);
    if model.colours.has_grid_lines(&model.settings) && cell_size > GRID_FADE[0] {
        let opacity = ((cell_size - GRID_FADE[0]) / (GRID_FADE[1] - GRID_FADE[0])).min(1.0);
        match view.tiling() {
            Tiling::Squares => grid_lines(painter, model, opacity),
            Tiling::Hexagons => honeycomb(painter, view, colour(theme.grid_line).gamma_multiply(opacity)),
        }
    }
    edge(painter, model);
    viewer_script::paint_text(painter, model);

    let (accent, marker) = (colour(theme.accent), colour(theme.newborn));
    for &place in model.study.marked_places(model.sheet()) {
        paint_area(painter, view, place, 4.0, Color32::TRANSPARENT, Stroke::new(1.5, marker));
    }
    selection(painter, model, accent);
    lanes::paint(painter, model);
    find_page::paint_room(painter, model);
    if let Some(cell) = view.target {
        paint_area(
            painter,
            view,
            Rect::spanning(cell, cell),
            4.0,
            Color32::TRANSPARENT,
            Stroke::new(1.5, marker),
        );
    }
    if let Some(sketch) = &model.pointer.sketch {
        let ink = if sketch.state == 0 { theme.death } else { model.colours.of(sketch.state) };
        let cells = sketch.cells.iter().filter(|&&cell| view.shows(cell));
        cells.for_each(|&cell| fill_cell(painter, view, cell, colour(ink).gamma_multiply(0.65)));
    }
    measure(painter, model);
    lesson::paint_marks(painter, model, marks, cell_size);
    lens::over_grid_lines(painter, model, cell_size);
    if let Some((stamp, cell)) = model.ghost.shown() {
        let line = Stroke::new(1.0, marker.gamma_multiply(if model.ghost.is_pinned() { 1.0 } else { 0.5 }));
        if model.ghost.snapped().is_none() {
            paint_area(painter, view, stamp.bounds_at(cell), 0.0, Color32::TRANSPARENT, line);
        }
        return;
    }
    let Some(cell) = model.pointer.cell else { return };
    let (fill, line) = (accent.gamma_multiply(0.18), Stroke::new(1.5, accent));
    match view.tiling() {
        Tiling::Squares => paint_area(painter, view, Rect::spanning(cell, cell), 0.0, fill, line),
        Tiling::Hexagons => paint_cell(painter, view, cell, fill, line),
    }
    painter.ctx().set_cursor_icon(match *model.tool {
        Tool::Pan if model.pointer.is_dragging() => CursorIcon::Grabbing,
        Tool::Pan => CursorIcon::Grab,
        Tool::Select | Tool::Lasso if model.sheet().selection().contains(cell) => CursorIcon::Move,
        Tool::Select | Tool::Lasso | Tool::Eyedropper | Tool::Line | Tool::Rectangle | Tool::Measure => {
            CursorIcon::Crosshair
        }
        Tool::Label => CursorIcon::Text,
        Tool::Draw => CursorIcon::Default,
    });
}

/// A shape that isn't a rectangle is tinted by a sprite, and only outlined here.
fn selection(painter: &Painter, model: &Model, ink: Color32) {
    let (view, selection, line) = (&*model.view, model.sheet().selection(), Stroke::new(1.5, ink));
    match (selection.area(), selection.shape()) {
        (None, _) => {}
        (Some(area), None) => paint_area(painter, view, area, 0.0, ink.gamma_multiply(0.14), line),
        (_, Some(shape)) if view.zoom.texel_level() == 0 && view.tiling() == Tiling::Squares => {
            outline(painter, view, shape, ink)
        }
        (Some(area), Some(_)) => paint_area(
            painter,
            view,
            area,
            0.0,
            Color32::TRANSPARENT,
            Stroke::new(1.0, ink.gamma_multiply(0.5)),
        ),
    }
    let corners = model.pointer.outline.iter().map(|&cell| place_of_cell(view, cell).center());
    painter.add(Shape::closed_line(corners.collect(), line));
}

fn outline(painter: &Painter, view: &View, shape: &Pattern, ink: Color32) {
    let (visible, mut mesh) = (view.visible_cells(), egui::Mesh::default());
    let near = shape.inside(visible.padded(1));
    for (x, y) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
        let edge = near.without(&near.moved(Point::new(-x, -y)).unwrap_or_default()).inside(visible);
        for cell in edge.cells().take(LONGEST_OUTLINE) {
            let (place, way) = (place_of_cell(view, cell), egui::vec2(x as f32, y as f32));
            let size = place.size() * way.yx().abs() + egui::Vec2::splat(1.2);
            mesh.add_colored_rect(
                egui::Rect::from_center_size(place.center() + way * place.size() / 2.0, size),
                ink,
            );
        }
    }
    painter.add(mesh);
}

fn measure(painter: &Painter, model: &Model) {
    let (Some(ends), view) = (model.measure.ends, &*model.view) else { return };
    let line = Stroke::new(1.5, colour(model.colours.theme.newborn));
    let ends = ends.map(|cell| {
        let middle = view.screen_from_area(Rect::spanning(cell, cell)).center() / view.pixels_per_point;
        egui::pos2(middle.x, middle.y)
    });
    painter.line_segment(ends, line);
    painter.circle_filled(ends[0], 3.5, line.color);
    painter.circle_stroke(ends[1], 3.5, line);
    for place in model.measure.ships.into_iter().flat_map(|ships| ships.0) {
        paint_area(painter, view, place, 4.0, Color32::TRANSPARENT, line);
    }
}

fn grid_lines(painter: &Painter, model: &Model, opacity: f32) {
    let (view, theme, look) = (&*model.view, model.colours.theme, &model.colours.look);
    let (cells, canvas, pixel) = (view.visible_cells(), painter.clip_rect(), 1.0 / view.pixels_per_point);
    let mut mesh = egui::Mesh::default();
    // Every tenth line is stronger, to count by, unless a script has its own major lines.
    let (interval, origin, strong) = match model.sheet().viewer_script() {
        Some(script) if look.major_every.is_some() || look.has_grid.is_some() => {
            (look.major_interval(), script.origin, theme.major_line(look))
        }
        _ => (Some(10), Point::default(), theme.grid_line.towards(theme.text, 0.09)),
    };
    let ink = |at: i64, origin: i64| {
        let is_major = interval.is_some_and(|interval| at.abs_diff(origin).is_multiple_of(interval.into()));
        colour(if is_major { strong } else { theme.grid_line }).gamma_multiply(opacity)
    };
    for x in cells.left..=cells.right {
        let left = view.screen_from_cell(Point::new(x, 0)).x * pixel;
        mesh.add_colored_rect(
            egui::Rect::from_x_y_ranges(left..=left + pixel, canvas.y_range()),
            ink(x, origin.x),
        );
    }
    for y in cells.top..=cells.bottom {
        let top = view.screen_from_cell(Point::new(0, y)).y * pixel;
        mesh.add_colored_rect(
            egui::Rect::from_x_y_ranges(canvas.x_range(), top..=top + pixel),
            ink(y, origin.y),
        );
    }
    painter.add(mesh);
}

/// The lines between hexagons: a picture of two rows of one, repeated. It is traced from picking itself.
fn honeycomb(painter: &Painter, view: &View, ink: Color32) {
    let (side, middle) = (usize::from(view.zoom.pixels_per_texel()), view.centre_cell());
    // An even row starts on a whole pixel. At the end of the universe, only the cells on the inner side are whole.
    let inward = |at: i64| (at - 4 * at.signum()) & !1;
    let origin = view.screen_from_cell(Point::new(inward(middle.x), inward(middle.y)));
    let (context, id) = (painter.ctx(), egui::Id::new("honeycomb"));
    let known = context.data(|data| data.get_temp::<TextureHandle>(id)).filter(|tile| tile.size()[0] == side);
    let tile = known.unwrap_or_else(|| {
        let pixels = (0..2 * side * side).map(|at| {
            let pixel = origin + Vec2::new((at % side) as f32, (at / side) as f32);
            let [here, left, above] =
                [Vec2::ZERO, Vec2::X, Vec2::Y].map(|back| view.cell_from_screen(pixel - back));
            if here == left && here == above { Color32::TRANSPARENT } else { Color32::WHITE }
        });
        let image = egui::ColorImage::new([side, 2 * side], pixels.collect());
        let tile = context.load_texture("honeycomb", image, TextureOptions::NEAREST_REPEAT);
        context.data_mut(|data| data.insert_temp(id, tile.clone()));
        tile
    });
    let canvas = painter.clip_rect();
    let in_tiles = (canvas * view.pixels_per_point).translate(-egui::vec2(origin.x, origin.y));
    let [min, max] =
        [in_tiles.min, in_tiles.max].map(|corner| (corner.to_vec2() / tile.size_vec2()).to_pos2());
    painter.image(tile.id(), canvas, egui::Rect { min, max }, ink);
}

/// Shades what is off the grid. A wall is a solid line, and an edge that is joined to another is dashed.
fn edge(painter: &Painter, model: &Model) {
    let (topology, theme) = (model.sheet().moment().rule.topology(), model.colours.theme);
    let view = &*model.view;
    if topology.area().encloses(view.visible_cells().padded(1)) {
        return;
    }
    let ([across, down], far) = (axes(view), 4.0 * painter.clip_rect().size().length() + 1000.0);
    let ways = [-across - down, across - down, across + down, down - across];
    let mut beyond = egui::Mesh::default();
    for (at, (corner, way)) in (0..).zip(corners_of(view, topology.area(), 0.0).into_iter().zip(ways)) {
        [corner, corner + far * way]
            .into_iter()
            .for_each(|it| beyond.colored_vertex(it, colour(theme.outside())));
        let (inner, next) = (2 * at, (2 * at + 2) % 8);
        beyond.indices.extend([inner, inner + 1, next, next, inner + 1, next + 1]);
    }
    painter.add(beyond);
    let [a, b, c, d] = corners_of(view, topology.area(), 1.0);
    let corners = [a, b, c, d, a];
    let stroke = Stroke::new(1.5, colour(theme.background.towards(theme.text, 0.6)));
    match topology.edges() {
        Edges::Walls => _ = painter.line(corners.to_vec(), stroke),
        _ => painter.extend(Shape::dashed_line(&corners, stroke, 7.0, 5.0)),
    }
}

//! Panning and zooming.
//!
//! Floats can't tell neighbouring cells apart a trillion cells out, so the view is all integers, and
//! Bevy's own camera never moves: sprites are placed relative to it. *Screen* positions are physical
//! pixels from the window's top-left corner. A cell is always a whole number of them, or they of cells.
//! On hexagons the rows lean, so the view moves over a *plane* on which each lies half a cell left of the last.

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::math::Rect as ScreenRect;
use bevy::prelude::*;

use super::hexagons::hexagon_at;
use super::zoom::{PARTS, Zoom};
use crate::analysis::Motion;
use crate::app::Stage;

use crate::app::simulation::Sheets;
use crate::editor::sheet::Revision;
use crate::model::Moment;
use crate::model::pattern::{Point, REACH, Rect};
use crate::model::rule::Tiling;
use crate::viewer;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<View>().add_systems(Startup, spawn_camera);
    app.add_systems(Update, (refit, follow).chain().in_set(Stage::MoveCamera));
}

/// Fitting doesn't make cells larger than this many points.
const LARGEST_FITTED: f32 = 32.0;
/// Fitting leaves this many points free above and below, for the bar and the hints, on a canvas that can spare them.
const FITTED_MARGIN: f32 = 48.0;
/// A grid with no longer side than this is a classroom's board. It is fitted larger, with room for rulers.
const BOARD: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Follow {
    Nothing,
    /// Pans and zooms out as far as it must to keep every cell in sight.
    Pattern,
    /// Keeps pace with a spaceship. It was last level with it at this generation.
    Ship(Motion, u128),
    /// Goes where the pattern's script says, until anything else moves it.
    ViewerScript,
}

#[derive(Resource, Clone, Debug, PartialEq)]
pub(crate) struct View {
    /// What is in the middle of the canvas, on the plane, in parts of a cell.
    centre: [i128; 2],
    tiling: Tiling,
    pub(crate) zoom: Zoom,
    pub(crate) follow: Follow,
    /// The part of the screen that the panels leave free.
    pub(crate) canvas: ScreenRect,
    pub(crate) pixels_per_point: f32,
    /// What was last fitted, and to which canvas. Until the view is moved, a new canvas fits it again.
    fitted: Option<(Rect, ScreenRect)>,
    is_board: bool,
    /// The cell that was gone to by its coordinates, until the view is panned.
    pub(crate) target: Option<Point>,
}

impl Default for View {
    fn default() -> Self {
        Self {
            centre: [0; 2],
            tiling: Tiling::Squares,
            zoom: Zoom::showing(12.0),
            follow: Follow::Nothing,
            canvas: default(),
            pixels_per_point: 1.0,
            fitted: None,
            is_board: false,
            target: None,
        }
    }
}

impl View {
    pub(crate) fn has_canvas(&self) -> bool {
        self.canvas.size().min_element() >= 16.0
    }

    /// Whether any fitting has been done on the canvas as it now is.
    pub(crate) fn is_settled(&self) -> bool {
        self.fitted.is_none_or(|(_, canvas)| canvas == self.canvas && self.has_canvas())
    }

    /// Replaces this view with another of the same canvas, and returns the old one.
    pub(super) fn swap(&mut self, other: Self) -> Self {
        std::mem::replace(
            self,
            Self { canvas: self.canvas, pixels_per_point: self.pixels_per_point, ..other },
        )
    }

    pub(crate) fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// Keeps the same cell in the middle. An area that was fitted is fitted again.
    pub(super) fn set_tiling(&mut self, tiling: Tiling) {
        let [x, y] = self.centre;
        let column = x + self.lean(y - PARTS / 2);
        self.tiling = tiling;
        self.centre[0] = column - self.lean(y - PARTS / 2);
        if let Some((area, _)) = self.fitted {
            self.fit(area);
        }
    }

    /// How far left the rows move in going this far down.
    fn lean(&self, down: i128) -> i128 {
        if self.tiling == Tiling::Hexagons { down / 2 } else { 0 }
    }

    /// What to add to a screen position to count pixels from the corner of cell (0, 0).
    fn offset(&self) -> [i128; 2] {
        [0, 1].map(|axis| {
            self.centre[axis].div_euclid(self.zoom.parts_per_pixel()) - self.canvas.center()[axis] as i128
        })
    }

    fn middle_of_pixel(&self, screen: Vec2) -> [i128; 2] {
        let each = self.zoom.parts_per_pixel();
        [0, 1].map(|axis| (screen[axis].floor() as i128 + self.offset()[axis]) * each + each / 2)
    }

    /// From afar, the first cell of the texel.
    pub(crate) fn cell_from_screen(&self, screen: Vec2) -> Point {
        self.cell_from_plane(self.middle_of_pixel(screen), self.zoom.texel_level())
    }

    fn cell_from_plane(&self, parts: [i128; 2], level: u8) -> Point {
        let [x, y] = match self.tiling {
            Tiling::Squares => parts.map(|parts| parts.div_euclid(PARTS << level)),
            Tiling::Hexagons => hexagon_at(parts, PARTS << level),
        };
        Point::clamped(x << level, y << level)
    }

    /// The top-left corner of a cell, or of the square that a hexagon stands in for. One that is far off the
    /// screen is brought to where floats are exact.
    pub(crate) fn screen_from_cell(&self, cell: Point) -> Vec2 {
        let halves_per_texel = 2 * i128::from(self.zoom.pixels_per_texel());
        let [x, y] = [cell.x, cell.y].map(|at| i128::from(at >> self.zoom.texel_level()) * halves_per_texel);
        let [left, top] = self.offset();
        let half_pixels = [x - self.lean(y) - 2 * left, y - 2 * top];
        Vec2::from(half_pixels.map(|halves| halves.clamp(-(1 << 21), 1 << 21) as f32 / 2.0))
    }

    /// The smallest box that holds it.
    pub(crate) fn screen_from_area(&self, area: Rect) -> ScreenRect {
        let [top_right, bottom_left] = [Point::new(area.right, area.top), Point::new(area.left, area.bottom)]
            .map(|cell| self.screen_from_cell(cell));
        let size = f32::from(self.zoom.pixels_per_texel());
        ScreenRect::new(bottom_left.x, top_right.y, top_right.x + size, bottom_left.y + size)
    }

    /// Holds every cell that can be seen. On hexagons it holds some others.
    pub(crate) fn visible_cells(&self) -> Rect {
        let [first, last] = [self.canvas.min, self.canvas.max].map(|corner| self.cell_from_screen(corner));
        let points = if self.tiling == Tiling::Hexagons { 1 << self.zoom.texel_level() } else { 0 };
        Rect::spanning(first, last).padded(points).intersection(Rect::UNIVERSE).unwrap_or(Rect::UNIVERSE)
    }

    /// How many cells fit across the canvas, and down it.
    pub(crate) fn whole_cells(&self) -> [u64; 2] {
        self.canvas
            .size()
            .to_array()
            .map(|pixels| (f64::from(pixels) / self.zoom.pixels_per_cell()).max(1.0) as u64)
    }

    pub(crate) fn shows(&self, cell: Point) -> bool {
        !self.screen_from_area(Rect::spanning(cell, cell)).intersect(self.canvas).is_empty()
    }

    pub(crate) fn centre_cell(&self) -> Point {
        self.cell_from_plane(self.centre, 0)
    }

    fn move_by(&mut self, parts: [i128; 2]) {
        let reach = i128::from(REACH) * PARTS;
        let [x, y] = [0, 1].map(|axis| self.centre[axis].saturating_add(parts[axis]));
        let y = y.clamp(-reach, reach);
        self.centre = [x.clamp(-reach - self.lean(y), reach - self.lean(y)), y];
        self.fitted = None;
        self.leave_viewer_script();
    }

    pub(super) fn leave_viewer_script(&mut self) {
        if self.follow == Follow::ViewerScript {
            self.follow = Follow::Nothing;
        }
    }

    /// Whether it follows the pattern or a ship, as the user can ask it to.
    pub(crate) fn is_following(&self) -> bool {
        matches!(self.follow, Follow::Pattern | Follow::Ship(..))
    }

    /// `centre` is on the plane, in cells.
    pub(super) fn place_for_viewer_script(&mut self, centre: [f64; 2], zoom: Zoom) {
        (self.centre, self.zoom) = (centre.map(|cells| (cells * PARTS as f64) as i128), zoom);
        self.move_by([0; 2]);
        (self.follow, self.target) = (Follow::ViewerScript, None);
    }

    /// As a script knows it, with the zoom in points.
    pub(crate) fn camera(&self) -> viewer::Camera {
        let zoom = self.zoom.pixels_per_cell() / f64::from(self.pixels_per_point);
        viewer::Camera::over_page(self.centre.map(|parts| parts as f64 / PARTS as f64), self.tiling, zoom)
    }

    /// Moves the view by whole pixels, which ends any following.
    pub(crate) fn pan(&mut self, pixels: Vec2) {
        self.move_by(pixels.to_array().map(|pixels| pixels.round() as i128 * self.zoom.parts_per_pixel()));
        (self.follow, self.target) = (Follow::Nothing, None);
    }

    /// Pans by a tenth of the canvas.
    pub(crate) fn stride(&mut self, way: Point) {
        self.pan(Vec2::new(way.x as f32, way.y as f32) * self.canvas.size().min_element() / 10.0);
    }

    /// Zooms so that what is at `anchor` stays there. Closing in from afar, that is the middle of its pixel.
    pub(crate) fn zoom_about(&mut self, anchor: Vec2, notches: i32) {
        let before = self.middle_of_pixel(anchor);
        self.zoom = self.zoom.by(notches);
        let (each, from_centre) =
            (self.zoom.parts_per_pixel(), anchor.floor() - self.canvas.center().floor());
        self.move_by([0, 1].map(|axis| before[axis] - from_centre[axis] as i128 * each - self.centre[axis]));
        if self.follow == Follow::Pattern && notches > 0 {
            self.follow = Follow::Nothing;
        }
    }

    /// Zooms by as near to `factor` as the sizes of cells allow, and gives the factor that it took.
    pub(crate) fn scale_about(&mut self, anchor: Vec2, factor: f32) -> f32 {
        let before = self.zoom;
        let gain = |zoom: Zoom| (zoom.pixels_per_cell() / before.pixels_per_cell()) as f32;
        let miss = |zoom: &Zoom| (gain(*zoom) / factor).ln().abs();
        let nearest = Zoom::all().min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(before);
        if nearest != before {
            self.zoom_about(anchor, nearest.notches_from(before));
        }
        gain(nearest)
    }

    pub(crate) fn look_at(&mut self, cell: Point, zoom: Zoom) {
        (self.centre, self.zoom, self.fitted) = (self.middle_of(Rect::spanning(cell, cell)), zoom, None);
        self.leave_viewer_script();
    }

    fn middle_of(&self, area: Rect) -> [i128; 2] {
        let middle = |first: i64, last: i64| (i128::from(first) + i128::from(last) + 1) * PARTS / 2;
        let y = middle(area.top, area.bottom);
        [middle(area.left, area.right) - self.lean(y - PARTS / 2), y]
    }

    pub(crate) fn centre_on(&mut self, cell: Point) {
        self.look_at(cell, self.zoom);
    }

    /// Shows all of `area`, as large as it will go.
    pub(crate) fn fit(&mut self, area: Rect) {
        (self.fitted, self.target) = (Some((area, self.canvas)), None);
        self.leave_viewer_script();
        if self.has_canvas() {
            self.zoom = self.zoom_to_fit(area);
            self.centre = self.middle_of(area);
        }
    }

    /// Zooms out, if an area of this size is larger than the canvas.
    pub(super) fn make_room_for(&mut self, area: Rect) {
        let [width, height] = self.whole_cells();
        if self.has_canvas() && (area.width() > width || area.height() > height) {
            self.zoom_about(self.canvas.center(), self.zoom_to_fit(area).notches_from(self.zoom));
        }
    }

    /// Shows the whole pattern, or the whole grid if that is bounded and not much larger.
    pub(crate) fn fit_grid(&mut self, moment: &Moment) {
        let whole = moment.rule.topology().area();
        self.is_board = whole.width().max(whole.height()) <= BOARD;
        match moment.pattern.bounds() {
            bounds
                if whole.area()
                    <= bounds.map_or(1 << 20, |cells| cells.area().saturating_mul(16).max(1 << 14)) =>
            {
                self.fit(whole)
            }
            Some(bounds) => self.fit(bounds),
            None => self.look_at(Point::default(), Zoom::showing(12.0 * f64::from(self.pixels_per_point))),
        }
    }

    fn zoom_to_fit(&self, area: Rect) -> Zoom {
        let (room, largest) =
            match self.is_board && self.canvas.size().min_element() > 100.0 * self.pixels_per_point {
                true => (self.canvas.size() - 48.0 * self.pixels_per_point, 2.5 * LARGEST_FITTED),
                false => (self.canvas.size() * 0.92, LARGEST_FITTED),
            };
        let spared = self.canvas.height() - 2.0 * FITTED_MARGIN * self.pixels_per_point;
        let room = if spared > 0.7 * self.canvas.height() { room.with_y(room.y.min(spared)) } else { room };
        let width = i128::from(area.width()) + self.lean(area.height().into());
        let most = (f64::from(room.x) / width as f64)
            .min(f64::from(room.y) / area.height() as f64)
            .min((largest * self.pixels_per_point).into());
        Zoom::at_most(most)
    }
}

fn spawn_camera(mut commands: Commands) {
    // Cells are square and sharp, and their colours exact.
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
}

fn refit(mut view: ResMut<View>) {
    if view.follow == Follow::ViewerScript {
        return;
    }
    if let Some((area, _)) = view.fitted.filter(|&(_, canvas)| canvas != view.canvas) {
        view.fit(area);
    }
}

fn follow(mut view: ResMut<View>, sheets: Res<Sheets>, mut last_seen: Local<Option<(Revision, u128)>>) {
    let sheet = sheets.sheet();
    let now = (sheet.revision(), sheet.generation());
    let has_changed = last_seen.replace(now) != Some(now);
    match view.follow {
        Follow::Ship(motion, last) if last != sheet.generation() => {
            let travelled = |generation: u128, shift: i64| {
                let (laps, rest) =
                    (generation / u128::from(motion.period), generation % u128::from(motion.period));
                let parts = i128::from(shift) * PARTS;
                (laps as i128)
                    .wrapping_mul(parts)
                    .wrapping_add(rest as i128 * parts / i128::from(motion.period))
            };
            let since_last =
                |shift: i64| travelled(sheet.generation(), shift).wrapping_sub(travelled(last, shift));
            let [x, y] = [motion.shift.x, motion.shift.y].map(since_last);
            let x = x.wrapping_sub(view.lean(y));
            view.move_by([x, y]);
            view.follow = Follow::Ship(motion, sheet.generation());
        }
        Follow::Pattern if view.has_canvas() && (has_changed || view.is_changed()) => {
            let Some(bounds) = sheet.grid().pattern().bounds() else { return };
            let (cells, room) = (
                view.screen_from_area(bounds),
                view.canvas.inflate(-0.04 * view.canvas.size().min_element()),
            );
            let overhang = (cells.max - room.max).max(Vec2::ZERO) + (cells.min - room.min).min(Vec2::ZERO);
            if view.zoom_to_fit(bounds) < view.zoom && !cells.size().cmple(room.size()).all()
                || overhang.length() > room.size().length()
            {
                let zoom = view.zoom;
                view.fit(bounds);
                view.zoom = view.zoom.min(zoom);
            } else if overhang.abs().max_element() >= 1.0 {
                view.pan(overhang);
                view.follow = Follow::Pattern;
            }
        }
        _ => {}
    }
}

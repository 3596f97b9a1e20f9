//! Mouse picking: which cell is under the pointer, and what the buttons and the wheel do there.

use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowEvent};

use super::chord::Modifiers;
use super::claims::Claims;
use crate::app::action::{Action, Pen, Tool};
use crate::app::notices::{Notice, Notices};
use crate::app::settings::Settings;
use crate::app::simulation::Sheets;
use crate::app::view::{Ghost, View};
use crate::engine::Moment;
use crate::pattern::{Pattern, Point, Rect};
use crate::rule::Tiling;
use crate::sheet::{Choice, Edit, Gesture, Request};
use crate::storage::Id;

/// A trackpad's scrolling, in points, that counts as one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 40.0;
/// A press that moves less than this many pixels is a click.
const CLICK_SLACK: f32 = 4.0;

#[derive(Resource, Default)]
pub(crate) struct Pointer {
    screen: Option<Vec2>,
    /// The cell under the pointer, unless a panel is in the way.
    pub(crate) cell: Option<Point>,
    drag: Option<(MouseButton, Drag)>,
    /// The tab in which the drag began. It ends if another is shown.
    tab: Option<Id>,
    part_of_notch: f32,
}

#[derive(Clone, Copy)]
enum Drag {
    Paint { state: u8, last: Point, gesture: Gesture },
    Pan,
    Select { anchor: Point, pressed_at: Vec2, is_click: bool },
    Move { last: Point, gesture: Gesture },
}

impl Pointer {
    pub(crate) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }
}

pub(super) fn pick(
    InRef(event): InRef<WindowEvent>,
    (mut sheets, mut pointer, mut view): (ResMut<Sheets>, ResMut<Pointer>, ResMut<View>),
    (mut ghost, mut settings, mut notices): (ResMut<Ghost>, ResMut<Settings>, ResMut<Notices>),
    (tool, pen, modifiers, mut claims): (Res<Tool>, Res<Pen>, Res<Modifiers>, Claims),
    (windows, mut commands): (Query<&Window, With<PrimaryWindow>>, Commands),
) {
    let (pointer, Ok(window)) = (&mut *pointer, windows.single()) else { return };
    if pointer.tab.replace(sheets.shown().id().clone()).as_ref() != Some(sheets.shown().id()) {
        pointer.drag = None;
    }
    let on_grid = pointer.screen.filter(|&screen| view.canvas.contains(screen) && !claims.cover(screen));
    match (event, on_grid) {
        (WindowEvent::CursorMoved(moved), _) => {
            let screen = moved.position * window.scale_factor();
            let before = pointer.screen.replace(screen).unwrap_or(screen);
            if let Some(request) =
                pointer.drag.as_mut().and_then(|(_, drag)| drag.carry_on(before, screen, &mut view))
            {
                sheets.ask(request);
            }
        }
        (WindowEvent::CursorLeft(_), _) if !pointer.is_dragging() => pointer.screen = None,
        (WindowEvent::WindowFocused(focus), _) if !focus.focused => pointer.drag = None,
        (WindowEvent::MouseButtonInput(input), _) if !input.state.is_pressed() => {
            let ended = pointer.drag.take_if(|drag| drag.0 == input.button);
            if let Some((_, Drag::Select { anchor, is_click: true, .. })) = ended {
                sheets.ask(Request::Select(Choice::Object {
                    near: anchor,
                    texel_level: view.zoom.texel_level(),
                }));
            }
        }
        (WindowEvent::MouseButtonInput(input), Some(screen)) if !pointer.is_dragging() => {
            let (cell, gesture) = (view.cell_from_screen(screen), Gesture::fresh());
            let is_selected = sheets.sheet().selection().area().is_some_and(|area| area.contains(cell));
            let Moment { pattern, rule, .. } = sheets.sheet().moment();
            let tool = if modifiers.alt && rule.states() > 2 { Tool::Eyedropper } else { *tool };
            let mut drag = match (input.button, tool) {
                (MouseButton::Middle, _) => Drag::Pan,
                (MouseButton::Left, _) if sheets.sheet().is_frozen() => {
                    return commands.trigger(Action::PickForTask(cell));
                }
                (MouseButton::Left, _) if let Some(edit) = ghost.place(cell, modifiers.shift) => {
                    settings.hint = false;
                    return sheets.ask(Request::edit(edit));
                }
                (MouseButton::Right, _) if ghost.is_held() => return ghost.dismiss(&mut notices),
                (MouseButton::Left, Tool::Eyedropper) if rule.states() > 2 => {
                    return commands.trigger(Action::DrawState(state_seen(pattern, cell, &view)));
                }
                (MouseButton::Left, Tool::Pan) => Drag::Pan,
                (MouseButton::Left, Tool::Select) if is_selected => Drag::Move { last: cell, gesture },
                (MouseButton::Left, Tool::Select) => {
                    Drag::Select { anchor: cell, pressed_at: screen, is_click: true }
                }
                (MouseButton::Left | MouseButton::Right, _) if view.zoom.texel_level() > 0 => {
                    return notices.add(Notice::TooFarToDraw);
                }
                (button @ (MouseButton::Left | MouseButton::Right), _) => {
                    settings.hint = false;
                    let state = if button == MouseButton::Left { pen.state_under(rule) } else { 0 };
                    Drag::Paint { state, last: cell, gesture }
                }
                _ => return,
            };
            drag.carry_on(screen, screen, &mut view).into_iter().for_each(|request| sheets.ask(request));
            pointer.drag = Some((input.button, drag));
        }
        (WindowEvent::MouseWheel(wheel), Some(screen)) => {
            let notches = match wheel.unit {
                MouseScrollUnit::Line => wheel.y,
                MouseScrollUnit::Pixel => wheel.y / POINTS_PER_NOTCH / window.scale_factor(),
            };
            zoom(notches, screen, pointer, &mut view);
        }
        (WindowEvent::PinchGesture(pinch), Some(screen)) => zoom(5.0 * pinch.0, screen, pointer, &mut view),
        _ => {}
    }
}

/// The view may have moved under a pointer that hasn't.
pub(super) fn hover(
    mut pointer: ResMut<Pointer>,
    mut ghost: ResMut<Ghost>,
    view: Res<View>,
    mut claims: Claims,
) {
    let is_visible = |screen: &Vec2| view.canvas.contains(*screen) && !claims.cover(*screen);
    pointer.cell = pointer.screen.filter(is_visible).map(|screen| view.cell_from_screen(screen));
    ghost.at = pointer.cell;
}

/// The state that a cell's pixel is coloured by. From afar that may be another cell's.
pub(crate) fn state_seen(pattern: &Pattern, cell: Point, view: &View) -> u8 {
    let (level, mut state) = (view.zoom.texel_level(), 0);
    if level == 0 {
        return pattern.state(cell);
    }
    pattern
        .for_each_texel(level, Rect::spanning(cell, cell).coarsened(level), |_, texel| state = texel.state);
    state
}

fn zoom(notches: f32, screen: Vec2, pointer: &mut Pointer, view: &mut View) {
    let total = pointer.part_of_notch + notches;
    pointer.part_of_notch = total.fract();
    view.zoom_about(screen, total as i32);
}

impl Drag {
    /// Follows the pointer, and gives what that asks of the sheet.
    fn carry_on(&mut self, before: Vec2, screen: Vec2, view: &mut View) -> Option<Request> {
        let cell = view.cell_from_screen(screen);
        match self {
            Self::Pan => {
                view.pan(before.floor() - screen.floor());
                None
            }
            Self::Paint { state, last, gesture } => {
                // Only what can be seen is painted, even if the stroke strays over a panel or the view jumps.
                let (from, visible) = (std::mem::replace(last, cell), view.visible_cells());
                let is_near = visible.padded(1 << 14).encloses(Rect::spanning(from, cell));
                (is_near && view.zoom.texel_level() == 0).then(|| Request::Paint {
                    cells: line(from, cell, view.tiling()).filter(|&cell| view.shows(cell)).collect(),
                    state: *state,
                    gesture: *gesture,
                })
            }
            Self::Select { anchor, pressed_at, is_click } => {
                *is_click &= screen.distance(*pressed_at) < CLICK_SLACK;
                (!*is_click).then(|| Request::Select(Choice::Area(Rect::spanning(*anchor, cell))))
            }
            Self::Move { last, gesture } => (*last != cell)
                .then(|| Request::Edit(Edit::Nudge(cell - std::mem::replace(last, cell)), *gesture)),
        }
    }
}

/// The cells on the straight line between two, both included, with no gaps.
fn line(from: Point, to: Point, tiling: Tiling) -> impl Iterator<Item = Point> {
    let Point { x: across, y: down } = to - from;
    // Hexagons don't touch along this diagonal, so each step is across or down.
    let is_stepped = tiling == Tiling::Hexagons && across.signum() == -down.signum();
    let steps = if is_stepped { across.abs() + down.abs() } else { across.abs().max(down.abs()) };
    let along = move |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps.max(1));
    (0..=steps).map(move |step| {
        let y = along(down, step);
        from + Point::new(
            if is_stepped { across.signum() * (step - y.abs()) } else { along(across, step) },
            y,
        )
    })
}

//! Mouse picking: which cell is under the pointer, and what the buttons and the wheel do there.

use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowEvent};

use super::Stage;
use super::action::Action;
use super::camera::View;
use super::ghost::Ghost;
use super::history::Editor;
use super::keys::Modifiers;
use super::panel::Claims;
use super::selection::Selection;
use super::settings::Settings;
use crate::pattern::{Point, Rect};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pointer>().init_resource::<Tool>().add_observer(choose_tool);
    app.add_systems(Update, pick.in_set(Stage::ReadInput).after(super::keys::press_keys));
}

/// A trackpad's scrolling, in points, that counts as one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 40.0;
/// A press that moves less than this many pixels is a click.
const CLICK_SLACK: f32 = 4.0;

/// What the left button does.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Draw,
    Select,
    Pan,
}

#[derive(Resource, Default)]
pub(super) struct Pointer {
    screen: Option<Vec2>,
    /// The cell under the pointer, unless a panel is in the way.
    pub(super) cell: Option<Point>,
    drag: Option<(MouseButton, Drag)>,
    part_of_notch: f32,
}

#[derive(Clone, Copy)]
enum Drag {
    /// A stroke joins the undo history with the first cell that it changes.
    Paint {
        alive: bool,
        last: Point,
        has_begun: bool,
    },
    Pan,
    Select {
        anchor: Point,
        pressed_at: Vec2,
        is_click: bool,
    },
    Move {
        last: Point,
        has_begun: bool,
    },
}

impl Pointer {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }
}

fn choose_tool(action: On<Action>, mut tool: ResMut<Tool>, mut selection: ResMut<Selection>) {
    match *action {
        Action::Use(chosen) => *tool = chosen,
        Action::SelectAll => *tool = Tool::Select,
        _ => return,
    }
    if *tool == Tool::Draw {
        *selection = Selection::default();
    }
}

/// Takes the events in order, so that every click lands where it was made however slow the frames.
fn pick(
    mut events: MessageReader<WindowEvent>,
    (mut pointer, mut view, mut ghost, mut settings): (
        ResMut<Pointer>,
        ResMut<View>,
        ResMut<Ghost>,
        ResMut<Settings>,
    ),
    (tool, modifiers, mut claims): (Res<Tool>, Res<Modifiers>, Claims),
    window: Single<&Window, With<PrimaryWindow>>,
    mut editor: Editor,
) {
    let pointer = &mut *pointer;
    for event in events.read() {
        let on_grid = pointer.screen.filter(|&screen| view.canvas.contains(screen) && !claims.cover(screen));
        match (event, on_grid) {
            (WindowEvent::CursorMoved(moved), _) => {
                let screen = moved.position * window.scale_factor();
                let before = pointer.screen.replace(screen).unwrap_or(screen);
                if let Some((_, drag)) = &mut pointer.drag {
                    carry_on(drag, before, screen, &mut view, &mut editor);
                }
            }
            (WindowEvent::CursorLeft(_), _) if !pointer.is_dragging() => pointer.screen = None,
            (WindowEvent::WindowFocused(focus), _) if !focus.focused => pointer.drag = None,
            (WindowEvent::MouseButtonInput(input), _) if !input.state.is_pressed() => {
                if let Some((_, Drag::Select { anchor, is_click: true, .. })) =
                    pointer.drag.take_if(|drag| drag.0 == input.button)
                {
                    *editor.selection =
                        Selection::of_object_near(anchor, editor.grid.pattern(), view.zoom.texel_level());
                }
            }
            (WindowEvent::MouseButtonInput(input), Some(screen)) if !pointer.is_dragging() => {
                let cell = view.cell_from_screen(screen);
                let drag = match (input.button, *tool) {
                    (MouseButton::Middle, _) => Some(Drag::Pan),
                    (MouseButton::Left, _) if ghost.is_held() => {
                        settings.hint = false;
                        ghost.place(cell, modifiers.shift, &mut editor);
                        None
                    }
                    (MouseButton::Right, _) if ghost.is_held() => {
                        ghost.dismiss(&mut editor.notices);
                        None
                    }
                    (MouseButton::Left, Tool::Pan) => Some(Drag::Pan),
                    (MouseButton::Left, Tool::Select)
                        if editor.selection.area.is_some_and(|area| area.contains(cell)) =>
                    {
                        Some(Drag::Move { last: cell, has_begun: false })
                    }
                    (MouseButton::Left, Tool::Select) => {
                        Some(Drag::Select { anchor: cell, pressed_at: screen, is_click: true })
                    }
                    (MouseButton::Left | MouseButton::Right, _) if view.zoom.texel_level() > 0 => {
                        editor.notices.tell("Zoom in to draw: at this distance a pixel is many cells.");
                        None
                    }
                    (button @ (MouseButton::Left | MouseButton::Right), _) => {
                        settings.hint = false;
                        Some(Drag::Paint { alive: button == MouseButton::Left, last: cell, has_begun: false })
                    }
                    _ => None,
                };
                pointer.drag = drag.map(|mut drag| {
                    carry_on(&mut drag, screen, screen, &mut view, &mut editor);
                    (input.button, drag)
                });
            }
            (WindowEvent::MouseWheel(wheel), Some(screen)) => {
                let notches = if wheel.unit == MouseScrollUnit::Line {
                    wheel.y
                } else {
                    wheel.y / POINTS_PER_NOTCH / window.scale_factor()
                };
                zoom(notches, screen, pointer, &mut view);
            }
            (WindowEvent::PinchGesture(pinch), Some(screen)) => {
                zoom(5.0 * pinch.0, screen, pointer, &mut view)
            }
            _ => {}
        }
    }
    let is_visible = |screen: &Vec2| view.canvas.contains(*screen) && !claims.cover(*screen);
    pointer.cell = pointer.screen.filter(is_visible).map(|screen| view.cell_from_screen(screen));
}

fn zoom(notches: f32, screen: Vec2, pointer: &mut Pointer, view: &mut View) {
    let total = pointer.part_of_notch + notches;
    pointer.part_of_notch = total.fract();
    view.zoom_about(screen, total as i32);
}

fn carry_on(drag: &mut Drag, before: Vec2, screen: Vec2, view: &mut View, editor: &mut Editor) {
    let cell = view.cell_from_screen(screen);
    match drag {
        Drag::Pan => view.pan(before.floor() - screen.floor()),
        Drag::Paint { alive, last, has_begun } => {
            let from = std::mem::replace(last, cell);
            // Only what can be seen is painted, even if the stroke strays over a panel or the view jumps.
            let Some(area) = view.visible_cells().intersection(editor.grid.moment().rule.topology().area())
            else {
                return;
            };
            if view.zoom.texel_level() > 0
                || !view.visible_cells().padded(1 << 14).encloses(Rect::spanning(from, cell))
            {
                return;
            }
            let is_wanted = |cell: &Point| {
                editor.grid.is_mid_generation() || editor.grid.pattern().is_alive(*cell) != *alive
            };
            let cells: Vec<_> =
                line(from, cell).filter(|&cell| area.contains(cell)).filter(is_wanted).collect();
            if !cells.is_empty() {
                if !std::mem::replace(has_begun, true) {
                    editor.begin(if *alive { "drawing" } else { "erasing" });
                }
                editor.set_cells(cells.into_iter(), *alive);
            }
        }
        Drag::Select { anchor, pressed_at, is_click } => {
            *is_click &= screen.distance(*pressed_at) < CLICK_SLACK;
            if !*is_click {
                *editor.selection = Selection::of_area(Rect::spanning(*anchor, cell));
            }
        }
        Drag::Move { last, has_begun } if *last != cell => {
            if !std::mem::replace(has_begun, true) {
                editor.begin("move");
            }
            super::selection::drag_by(cell - std::mem::replace(last, cell), editor);
        }
        Drag::Move { .. } => {}
    }
}

/// The cells on the straight line between two, both included, with no gaps.
fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let Point { x: across, y: down } = to - from;
    let steps = across.abs().max(down.abs());
    let along = move |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps.max(1));
    (0..=steps).map(move |step| from + Point::new(along(across, step), along(down, step)))
}

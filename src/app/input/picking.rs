//! Mouse picking: which cell is under the pointer, and what the buttons and the wheel do there.

use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowEvent};

use super::chord::Modifiers;
use super::drag::{Drag, Sketch};
use super::panel_input::PanelInput;
use crate::app::action::Action;
use crate::app::notices::{Notice, Notices};
use crate::app::settings::Settings;
use crate::app::simulation::Sheets;
use crate::app::study::LessonAction;
use crate::app::tools::{AddsToSelection, Pen, Tool, ToolAction};
use crate::app::view::{Ghost, View};
use crate::app::work::LabelAction;
use crate::editor::TabId;
use crate::editor::sheet::{Gesture, Request};
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect};

/// A trackpad's scrolling, in points, that counts as one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 40.0;

#[derive(Resource, Default)]
pub(crate) struct Pointer {
    pub(super) screen: Option<Vec2>,
    /// The cell under the pointer, unless a panel is in the way.
    pub(crate) cell: Option<Point>,
    drag: Option<(MouseButton, Drag)>,
    pub(crate) sketch: Option<Sketch>,
    /// The corners of a lasso, or of a rectangle that is to be added to the selection.
    pub(crate) outline: Vec<Point>,
    /// The tab in which the drag began. It ends if another is shown.
    tab: Option<TabId>,
    part_of_notch: f32,
}

impl Pointer {
    pub(crate) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Ends the drag, and gives the request that takes back what it has done.
    pub(super) fn take_back_drag(&mut self) -> Option<Request> {
        self.drag.take()?.1.take_back()
    }

    /// As when the mouse leaves the window.
    pub(super) fn leave(&mut self) {
        self.screen = None;
    }

    /// Gives up the line or rectangle that is being drawn, and tells whether there was one.
    pub(super) fn drop_shape(&mut self) -> bool {
        self.drag.take_if(|drag| matches!(drag.1, Drag::Shape { .. })).is_some()
    }
}

/// Handles one event of the mouse over the grid.
pub(super) fn pick(
    InRef(event): InRef<WindowEvent>,
    (mut sheets, mut pointer, mut view): (ResMut<Sheets>, ResMut<Pointer>, ResMut<View>),
    (mut ghost, mut settings, mut notices): (ResMut<Ghost>, ResMut<Settings>, ResMut<Notices>),
    (tool, pen, modifiers, mut panels): (Res<Tool>, Res<Pen>, Res<Modifiers>, PanelInput),
    mut always_adds: ResMut<AddsToSelection>,
    (windows, mut commands): (Query<&Window, With<PrimaryWindow>>, Commands),
) {
    let (pointer, Ok(window)) = (&mut *pointer, windows.single()) else { return };
    if pointer.tab != Some(sheets.shown().id()) {
        pointer.tab = Some(sheets.shown().id());
        pointer.drag = None;
    }
    let on_grid = pointer.screen.filter(|&screen| view.canvas.contains(screen) && !panels.covers(screen));
    match (event, on_grid) {
        (WindowEvent::CursorMoved(moved), _) => {
            let screen = moved.position * window.scale_factor();
            let before = pointer.screen.replace(screen).unwrap_or(screen);
            if let Some(request) =
                pointer.drag.as_mut().and_then(|(_, drag)| drag.move_to(before, screen, &mut view))
            {
                sheets.ask(request);
            }
            if let Some((_, drag)) = pointer.drag {
                drag.trace(view.cell_from_screen(screen), &mut pointer.outline);
            }
            if let Some((_, Drag::Measure { from })) = pointer.drag {
                commands.trigger(Action::Measure([from, view.cell_from_screen(screen)]));
            }
        }
        (WindowEvent::CursorLeft(_), _) if !pointer.is_dragging() => pointer.screen = None,
        (WindowEvent::WindowFocused(focus), _) if !focus.focused => pointer.drag = None,
        (WindowEvent::MouseButtonInput(input), _) if !input.state.is_pressed() => {
            let ended = pointer.drag.take_if(|drag| drag.0 == input.button);
            let request = ended
                .zip(pointer.screen)
                .and_then(|(drag, at)| drag.1.end(at, modifiers.shift, pointer.outline.clone(), &view));
            if let Some(request) = request {
                sheets.ask(request);
            }
        }
        (WindowEvent::MouseButtonInput(input), Some(screen)) if !pointer.is_dragging() => {
            let (cell, gesture) = (view.cell_from_screen(screen), Gesture::fresh());
            always_adds.0 &= sheets.sheet().will_have_selection();
            let adds = modifiers.shift || always_adds.0;
            let is_selected = sheets.sheet().selection().contains(cell);
            let Moment { pattern, rule, .. } = sheets.sheet().moment();
            let tool = if modifiers.alt && rule.states() > 2 { Tool::Eyedropper } else { *tool };
            let mut drag = match (input.button, tool) {
                (MouseButton::Middle, _) => Drag::Pan,
                (MouseButton::Left, _) if sheets.sheet().is_frozen() => {
                    return commands.trigger(Action::Lesson(LessonAction::PickForTask(cell)));
                }
                (MouseButton::Left, _) if ghost.is_held() => {
                    settings.hint = false;
                    if let Some(request) = ghost.click(cell, modifiers.shift) {
                        sheets.ask(request);
                    }
                    return;
                }
                (MouseButton::Right, _) if ghost.is_held() => return ghost.dismiss(&mut notices),
                (MouseButton::Left, Tool::Eyedropper) if rule.states() > 2 => {
                    return commands
                        .trigger(Action::Tool(ToolAction::DrawState(state_seen(pattern, cell, &view))));
                }
                (MouseButton::Left, Tool::Pan) => Drag::Pan,
                (MouseButton::Left, Tool::Measure) => {
                    commands.trigger(Action::Measure([cell, cell]));
                    Drag::Measure { from: cell }
                }
                (MouseButton::Left, Tool::Label) => {
                    return commands.trigger(Action::Label(LabelAction::Begin(cell)));
                }
                (MouseButton::Left, Tool::Select | Tool::Lasso) if is_selected && !adds => {
                    Drag::Move { last: cell, gesture }
                }
                (MouseButton::Left, Tool::Select | Tool::Lasso) => Drag::Select {
                    anchor: cell,
                    pressed_at: screen,
                    is_click: true,
                    is_lasso: tool == Tool::Lasso,
                    adds,
                },
                (MouseButton::Left | MouseButton::Right, _) if view.zoom.texel_level() > 0 => {
                    return notices.add(Notice::TooFarToDraw);
                }
                (button @ (MouseButton::Left | MouseButton::Right), _) => {
                    settings.hint = false;
                    let state = if button == MouseButton::Left { pen.state_under(rule) } else { 0 };
                    match tool {
                        Tool::Line | Tool::Rectangle => Drag::Shape { tool, state, from: cell },
                        _ => Drag::Paint { state, last: cell, gesture },
                    }
                }
                _ => return,
            };
            if let Some(request) = drag.move_to(screen, screen, &mut view) {
                sheets.ask(request);
            }
            pointer.outline.clear();
            drag.trace(cell, &mut pointer.outline);
            pointer.drag = Some((input.button, drag));
        }
        (WindowEvent::MouseWheel(wheel), Some(screen)) => {
            let notches = match wheel.unit {
                MouseScrollUnit::Line => wheel.y,
                // A browser gives a wheel's notch as a hundred points or so.
                MouseScrollUnit::Pixel => {
                    (wheel.y / POINTS_PER_NOTCH / window.scale_factor()).clamp(-1.0, 1.0)
                }
            };
            zoom(notches, screen, pointer, &mut view);
        }
        (WindowEvent::PinchGesture(pinch), Some(screen)) => zoom(5.0 * pinch.0, screen, pointer, &mut view),
        _ => {}
    }
}

/// Finds the cell under the pointer. This runs every frame, because the view can move while the pointer is still.
pub(super) fn hover(
    mut pointer: ResMut<Pointer>,
    mut ghost: ResMut<Ghost>,
    (view, modifiers): (Res<View>, Res<Modifiers>),
    mut panels: PanelInput,
) {
    let is_visible = |screen: &Vec2| view.canvas.contains(*screen) && !panels.covers(*screen);
    pointer.cell = pointer.screen.filter(is_visible).map(|screen| view.cell_from_screen(screen));
    match pointer.cell {
        Some(cell) => ghost.follow(cell),
        // A ghost is in sight from the start, since a finger never comes to it by hovering.
        None if ghost.is_held() && ghost.shown().is_none() => ghost.follow(view.centre_cell()),
        None => {}
    }
    if !pointer.is_dragging() {
        pointer.outline.clear();
    }
    pointer.sketch =
        pointer.drag.zip(pointer.screen).and_then(|(drag, at)| drag.1.sketch(at, modifiers.shift, &view));
}

/// The state that a cell's pixel is coloured by. When a pixel covers many cells, that may be another cell's.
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

//! The tool that the left button uses, and the state that it draws.

use bevy::prelude::*;

use super::simulation::Sheets;
use crate::editor::sheet::{Choice, Request};
use crate::model::rule::Rule;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Tool>()
        .init_resource::<Pen>()
        .init_resource::<AddsToSelection>()
        .add_observer(handle_tool_action);
}

#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub(super) enum ToolAction {
    Use(Tool),
    /// Whether selecting adds to the selection, as it does with Shift.
    AddToSelection(bool),
    DrawState(u8),
    /// Draws with the state this many places along, wrapping round at the ends.
    CycleStates(i16),
}

/// What the left button does.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Draw,
    Line,
    Rectangle,
    Measure,
    Select,
    Lasso,
    Label,
    Pan,
    /// Takes the state to draw from a cell, and then changes to `Draw`.
    Eyedropper,
}

/// For fingers, which have no Shift. It lasts until another tool is chosen, or nothing is selected.
#[derive(Resource, Default)]
pub(super) struct AddsToSelection(pub(super) bool);

impl Tool {
    pub(super) fn selects(self) -> bool {
        matches!(self, Self::Select | Self::Lasso)
    }

    pub(super) fn draws(self) -> bool {
        matches!(self, Self::Draw | Self::Line | Self::Rectangle)
    }
}

/// The state that was last chosen to draw with.
#[derive(Resource, Default)]
pub(super) struct Pen(Option<u8>);

impl Pen {
    /// The chosen state, or state 1 if that isn't in the rule's palette.
    pub(super) fn state_under(&self, rule: &Rule) -> u8 {
        self.0.filter(|&state| is_in_palette(state, rule)).unwrap_or(1)
    }
}

/// A rule of two states has no palette.
fn is_in_palette(state: u8, rule: &Rule) -> bool {
    rule.states() > 2 && u16::from(state) < rule.states()
}

fn handle_tool_action(
    action: On<ToolAction>,
    (mut tool, mut pen): (ResMut<Tool>, ResMut<Pen>),
    (mut sheets, mut adds): (ResMut<Sheets>, ResMut<AddsToSelection>),
) {
    let rule = sheets.sheet().moment().rule;
    match *action {
        ToolAction::Use(chosen) => {
            adds.0 &= chosen.selects();
            use_tool(chosen, &mut tool, &mut sheets);
        }
        ToolAction::AddToSelection(is_on) => adds.0 = is_on,
        ToolAction::DrawState(state) => draw_state(state, &mut pen, &mut tool, &mut sheets),
        ToolAction::CycleStates(places) => {
            let state = (i16::from(pen.state_under(&rule)) + places).rem_euclid(rule.states() as i16);
            draw_state(state as u8, &mut pen, &mut tool, &mut sheets);
        }
    }
}

fn use_tool(chosen: Tool, tool: &mut Tool, sheets: &mut Sheets) {
    if chosen == Tool::Eyedropper && sheets.sheet().moment().rule.states() == 2 {
        return;
    }
    *tool = chosen;
    if chosen.draws() || chosen == Tool::Measure {
        sheets.ask(Request::Select(Choice::Nothing));
    }
}

fn draw_state(state: u8, pen: &mut Pen, tool: &mut Tool, sheets: &mut Sheets) {
    if !is_in_palette(state, &sheets.sheet().moment().rule) {
        return;
    }
    pen.0 = Some(state);
    // A selection is kept, so that it can be filled with the state.
    let is_selecting = tool.selects() && sheets.sheet().will_have_selection();
    if !tool.draws() && !is_selecting {
        use_tool(Tool::Draw, tool, sheets);
    }
}

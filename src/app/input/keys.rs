//! The key table. It binds the keys, labels the menus and tooltips, and fills the help.

use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::chord::Key::{
    Backspace, Delete, Down, Enter, Escape, Function, Left, PageDown, PageUp, Right, Space, Tab, Up,
};
use super::chord::{Chord, Modifiers, plain, typed};
use super::claims::Claims;
use super::picking::Pointer;
use crate::app::action::{Action, FileUse, Tool};
use crate::app::simulation::Sheets;
use crate::app::view::Ghost;
use crate::lens::Grain;
use crate::pattern::{Point, Turn};
use crate::sheet::{Choice, Edit, Move};

pub(crate) struct Binding {
    /// The first is the one that menus show.
    chords: &'static [Chord],
    pub(crate) action: Action,
    pub(crate) label: &'static str,
    /// Whether holding the key down does it again and again.
    repeats: bool,
}

const fn once(chords: &'static [Chord], action: Action, label: &'static str) -> Binding {
    Binding { chords, action, label, repeats: false }
}

const fn repeating(chords: &'static [Chord], action: Action, label: &'static str) -> Binding {
    Binding { chords, action, label, repeats: true }
}

const ARROW: &str = "Pan, or nudge";
const NUMBERED_STATE: &str = "Draw a state by number";
const NUMBERED_TAB: &str = "Go to a tab by number";

#[rustfmt::skip]
pub(crate) static BINDINGS: [(&str, &[Binding]); 9] = [
    ("Run", &[
        once(&[plain(Enter)], Action::Move(Move::StartOrStop), "Start or stop"),
        repeating(&[plain(Space)], Action::Move(Move::Forward(1)), "Step one generation"),
        repeating(&[plain(Backspace)], Action::Move(Move::Back), "Step back"),
        repeating(&[plain(Tab)], Action::Jump, "Jump ahead"),
        repeating(&[typed('+'), typed('=')], Action::Faster, "Faster"),
        repeating(&[typed('-'), typed('_')], Action::Slower, "Slower"),
        once(&[typed('R').ctrl()], Action::Move(Move::Reset), "Reset"),
        once(&[plain(Escape)], Action::Escape, "Stop, cancel or deselect"),
    ]),
    ("View", &[
        repeating(&[typed(']')], Action::ZoomIn, "Zoom in"),
        repeating(&[typed('[')], Action::ZoomOut, "Zoom out"),
        once(&[typed('F')], Action::Fit, "Fit the pattern"),
        once(&[typed('F').shift()], Action::FitSelection, "Fit the selection"),
        once(&[typed('G').ctrl()], Action::ShowPlaces, "Go to a place…"),
        once(&[typed('T')], Action::ToggleFollow, "Follow the pattern"),
        repeating(&[plain(Left)], Action::Arrow(Point::new(-1, 0)), ARROW),
        repeating(&[plain(Right)], Action::Arrow(Point::new(1, 0)), ARROW),
        repeating(&[plain(Up)], Action::Arrow(Point::new(0, -1)), ARROW),
        repeating(&[plain(Down)], Action::Arrow(Point::new(0, 1)), ARROW),
        once(&[typed('B').ctrl()], Action::TogglePanel, "Side panel"),
        once(&[typed('?'), plain(Function(1))], Action::ToggleHelp, "Keys and mouse"),
    ]),
    ("Study", &[
        once(&[typed('I')], Action::Identify, "Identify"),
        once(&[typed('C')], Action::TakeCensus, "Run until settled"),
    ]),
    ("Teach", &[
        once(&[typed('L')], Action::ToggleLens, "Lens"),
        repeating(&[typed('E')], Action::Step(Some(Grain::Entry)), "Step one entry"),
        repeating(&[typed('P')], Action::Step(Some(Grain::Phase)), "Step one phase"),
        repeating(&[typed('E').shift()], Action::StepBack(Some(Grain::Entry)), "Back one entry"),
        repeating(&[typed('P').shift()], Action::StepBack(Some(Grain::Phase)), "Back one phase"),
        repeating(&[plain(PageDown)], Action::Step(None), "Step by the chosen grain"),
        repeating(&[plain(PageUp)], Action::StepBack(None), "Back by the chosen grain"),
        once(&[typed('M')], Action::ToggleSlowMotion, "Slow motion"),
        once(&[typed('L').shift()], Action::Move(Move::CreateLists), "Set up the lists again"),
        once(&[typed('N')], Action::NextPage, "Lesson: next page"),
        once(&[typed('N').shift()], Action::PreviousPage, "Lesson: previous page"),
        once(&[typed('G')], Action::PressTaskButton, "Lesson: check, or scan on"),
        once(&[plain(Function(11))], Action::TogglePresenting, "Present"),
    ]),
    ("Edit", &[
        once(&[typed('D'), plain(Function(2))], Action::Use(Tool::Draw), "Draw tool"),
        once(&[typed('S'), plain(Function(4))], Action::Use(Tool::Select), "Select tool"),
        once(&[typed('H'), plain(Function(5))], Action::Use(Tool::Pan), "Hand tool"),
        repeating(&[typed('Z').ctrl()], Action::Undo, "Undo"),
        repeating(&[typed('Z').ctrl().shift(), typed('Y').ctrl()], Action::Redo, "Redo"),
        once(&[typed('X').ctrl()], Action::Cut, "Cut"),
        once(&[typed('C').ctrl()], Action::Copy, "Copy"),
        once(&[typed('V').ctrl()], Action::Paste, "Paste"),
        once(&[typed('A').ctrl()], Action::SelectAll, "Select all"),
        once(&[typed('R'), typed('5').ctrl()], Action::FillRandomly, "Random fill"),
        once(&[typed('>'), typed('.')], Action::Edit(Edit::Turn(Turn::CLOCKWISE)), "Rotate clockwise"),
        once(&[typed('<'), typed(',')], Action::Edit(Edit::Turn(Turn::ANTICLOCKWISE)), "Rotate anticlockwise"),
        once(&[typed('X')], Action::Edit(Edit::Turn(Turn::FLIP_X)), "Flip left to right"),
        once(&[typed('Y')], Action::Edit(Edit::Turn(Turn::FLIP_Y)), "Flip top to bottom"),
        once(&[plain(Delete)], Action::Edit(Edit::ClearSelection), "Clear the selection"),
        once(&[plain(Delete).shift()], Action::Edit(Edit::Crop), "Crop to the selection"),
        repeating(&[typed('A'), plain(Space).ctrl()], Action::Edit(Edit::AdvanceSelection), "Advance the selection"),
        once(&[plain(Delete).ctrl()], Action::Edit(Edit::ClearGrid), "Clear the grid"),
    ]),
    ("File", &[
        once(&[typed('O').ctrl()], Action::ChooseFile(FileUse::Open), "Open…"),
        once(&[typed('O').ctrl().shift()], Action::OpenClipboard, "Open the clipboard"),
        once(&[typed('I').ctrl()], Action::ShowNotes, "Notes…"),
        once(&[typed('E').ctrl()], Action::ShowEarlierWork, "Earlier work…"),
        once(&[typed('S').ctrl()], Action::Save, "Save"),
        once(&[typed('S').ctrl().shift()], Action::ChooseFile(FileUse::SaveAs), "Save as…"),
        once(&[typed('Q').ctrl()], Action::Quit, "Quit"),
    ]),
    ("Tabs", &[
        once(&[typed('N').ctrl(), typed('T').ctrl()], Action::NewTab, "New tab"),
        once(&[typed('W').ctrl(), plain(Function(4)).ctrl()], Action::CloseTab, "Close tab"),
        once(&[typed('T').ctrl().shift()], Action::ReopenTab, "Reopen closed tab"),
        once(&[typed('D').ctrl().shift()], Action::DuplicateTab, "Duplicate tab"),
        repeating(&[plain(Tab).ctrl(), plain(PageDown).ctrl()], Action::CycleTabs(1), "Next tab"),
        repeating(&[plain(Tab).ctrl().shift(), plain(PageUp).ctrl()], Action::CycleTabs(-1), "Previous tab"),
        repeating(&[plain(PageUp).ctrl().shift()], Action::MoveTab(-1), "Move tab left"),
        repeating(&[plain(PageDown).ctrl().shift()], Action::MoveTab(1), "Move tab right"),
        once(&[typed('1').alt()], Action::ShowTab(0), NUMBERED_TAB),
        once(&[typed('2').alt()], Action::ShowTab(1), NUMBERED_TAB),
        once(&[typed('3').alt()], Action::ShowTab(2), NUMBERED_TAB),
        once(&[typed('4').alt()], Action::ShowTab(3), NUMBERED_TAB),
        once(&[typed('5').alt()], Action::ShowTab(4), NUMBERED_TAB),
        once(&[typed('6').alt()], Action::ShowTab(5), NUMBERED_TAB),
        once(&[typed('7').alt()], Action::ShowTab(6), NUMBERED_TAB),
        once(&[typed('8').alt()], Action::ShowTab(7), NUMBERED_TAB),
        once(&[typed('9').alt()], Action::ShowLastTab, NUMBERED_TAB),
    ]),
    ("Many states", &[
        once(&[typed('H').shift()], Action::Edit(Edit::ToggleHistory), "History on or off"),
        once(&[typed('0')], Action::DrawState(0), NUMBERED_STATE),
        once(&[typed('1')], Action::DrawState(1), NUMBERED_STATE),
        once(&[typed('2')], Action::DrawState(2), NUMBERED_STATE),
        once(&[typed('3')], Action::DrawState(3), NUMBERED_STATE),
        once(&[typed('4')], Action::DrawState(4), NUMBERED_STATE),
        once(&[typed('5')], Action::DrawState(5), NUMBERED_STATE),
        once(&[typed('6')], Action::DrawState(6), NUMBERED_STATE),
        once(&[typed('7')], Action::DrawState(7), NUMBERED_STATE),
        once(&[typed('8')], Action::DrawState(8), NUMBERED_STATE),
        once(&[typed('9')], Action::DrawState(9), NUMBERED_STATE),
        repeating(&[typed('Q')], Action::CycleStates(-1), "Draw the previous state"),
        repeating(&[typed('W')], Action::CycleStates(1), "Draw the next state"),
        once(&[typed('K')], Action::Use(Tool::Eyedropper), "Eyedropper"),
    ]),
    ("Build", &[
        once(&[typed('/')], Action::Use(Tool::Line), "Line tool"),
        once(&[typed('B')], Action::Use(Tool::Rectangle), "Rectangle tool"),
        once(&[typed('U')], Action::Use(Tool::Measure), "Measure tool"),
        once(&[typed('S').shift()], Action::Select(Choice::Shrunk), "Shrink the selection"),
        once(&[typed('D').shift()], Action::FillSelection, "Fill the selection"),
        once(&[typed('I').shift()], Action::InvertSelection, "Invert the selection"),
        once(&[typed('M').shift()], Action::CycleBlend, "Ghost: or, xor, copy, and"),
        repeating(&[typed('A').shift()], Action::RewindGhost, "Ghost: a generation back"),
        once(&[typed('V')], Action::PlaceGhost, "Ghost: place it"),
    ]),
];

impl Binding {
    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        BINDINGS.iter().flat_map(|(_, bindings)| *bindings)
    }

    pub(crate) fn of(action: &Action) -> Option<&'static Self> {
        Self::all().find(|binding| binding.action == *action)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = String> {
        self.chords.iter().map(Chord::to_string)
    }
}

pub(super) fn press_key(
    InRef(event): InRef<WindowEvent>,
    mut held: ResMut<Modifiers>,
    (claims, sheets, ghost): (Claims, Res<Sheets>, Res<Ghost>),
    mut pointer: ResMut<Pointer>,
    mut commands: Commands,
) {
    let Some(input) = held.follow(event) else { return };
    let bound_to = |chord| Binding::all().find(|binding| binding.chords.contains(&chord));
    if let Some(binding) = Chord::meanings(input, *held).find_map(bound_to)
        && claims.allow(&binding.action, &sheets)
        && (binding.repeats || !input.repeat)
    {
        match binding.action {
            Action::Escape if pointer.drop_shape() => {}
            // Whoever has put the ghost in place by key means it, and not the run.
            Action::Move(Move::StartOrStop) if ghost.is_pinned() => commands.trigger(Action::PlaceGhost),
            _ => commands.trigger(binding.action.clone()),
        }
    }
}

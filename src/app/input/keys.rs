//! The key table. It binds the keys, labels the menus and tooltips, and fills the help.

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::chord::Key::{
    Backspace, Delete, Down, Enter, Escape, Function, Left, PageDown, PageUp, Right, Space, Tab, Up,
};
use super::chord::{Chord, Modifiers, plain, typed};
use super::panel_input::PanelInput;
use super::picking::Pointer;
use crate::app::action::Action;
use crate::app::panel_state::{Modal, PanelAction};
use crate::app::playback::PlaybackAction;
use crate::app::simulation::Sheets;
use crate::app::study::{AnalysisAction, FindAction, LensAction, LessonAction};
use crate::app::tools::{Tool, ToolAction};
use crate::app::view::{CameraAction, Ghost, GhostAction};
use crate::app::work::{ClipboardAction, EditAction, FileAction, FileUse, ScriptAction, TabAction};
use crate::editor::sheet::{Choice, Edit, Move};
use crate::model::pattern::{Point, Turn};
use crate::support::platform::{System, system};
use crate::teaching::lens::Grain;

pub(crate) struct Binding {
    /// Menus show the first chord that works on this system.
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

const fn arrow(chords: &'static [Chord], x: i64, y: i64, label: &'static str) -> Binding {
    repeating(chords, Action::Edit(EditAction::Arrow(Point::new(x, y))), label)
}

const ARROW: &str = "Pan, or nudge";
const FAR: &str = "Nudge by ten";
const DIAGONAL: &str = "Nudge diagonally";
const FAR_DIAGONAL: &str = "The same by ten";
const NUMBERED_STATE: &str = "Draw a state by number";
const NUMBERED_TAB: &str = "Go to a tab by number";

#[rustfmt::skip]
pub(crate) static BINDINGS: [(&str, &[Binding]); 9] = [
    ("Run", &[
        once(&[plain(Enter)], Action::Playback(PlaybackAction::Move(Move::StartOrStop)), "Start or stop"),
        repeating(&[plain(Space)], Action::Playback(PlaybackAction::Move(Move::Forward(1))), "Step one generation"),
        repeating(&[plain(Backspace), plain(Space).shift()], Action::Playback(PlaybackAction::Move(Move::Back)), "Step back"),
        repeating(&[plain(Tab)], Action::Playback(PlaybackAction::Jump), "Jump ahead"),
        repeating(&[typed('+'), typed('=')], Action::Playback(PlaybackAction::Faster), "Faster"),
        repeating(&[typed('-'), typed('_')], Action::Playback(PlaybackAction::Slower), "Slower"),
        once(&[typed('R').ctrl(), typed('R').shift()], Action::Playback(PlaybackAction::Move(Move::Reset)), "Reset"),
        once(&[typed('Z').shift()], Action::Edit(EditAction::Renumber(0)), "Make this generation 0"),
        once(&[plain(Escape)], Action::Escape, "Stop, cancel or deselect"),
    ]),
    ("View", &[
        repeating(&[typed(']')], Action::Camera(CameraAction::ZoomIn), "Zoom in"),
        repeating(&[typed('[')], Action::Camera(CameraAction::ZoomOut), "Zoom out"),
        once(&[typed('F')], Action::Camera(CameraAction::Fit), "Fit the pattern"),
        once(&[typed('F').shift()], Action::Camera(CameraAction::FitSelection), "Fit the selection"),
        once(&[typed('G').ctrl()], Action::Panel(PanelAction::ShowModal(Modal::Places)), "Go to a place…"),
        once(&[typed('T')], Action::Camera(CameraAction::ToggleFollow), "Follow the pattern"),
        arrow(&[plain(Left)], -1, 0, ARROW),
        arrow(&[plain(Right)], 1, 0, ARROW),
        arrow(&[plain(Up)], 0, -1, ARROW),
        arrow(&[plain(Down)], 0, 1, ARROW),
        once(&[typed('B').ctrl()], Action::Panel(PanelAction::ToggleSidePanel), "Side panel"),
        once(&[typed('?'), plain(Function(1))], Action::Panel(PanelAction::ToggleHelp), "Keys and mouse"),
    ]),
    ("Study", &[
        once(&[typed('I')], Action::Analysis(AnalysisAction::Identify), "Identify"),
        once(&[typed('C')], Action::Analysis(AnalysisAction::TakeCensus), "Run until settled"),
        once(&[typed('U').shift()], Action::Analysis(AnalysisAction::ListLanes), "Lanes and timings"),
        once(&[typed('G').shift()], Action::Find(FindAction::Parent), "Find a parent"),
    ]),
    ("The lens and lessons", &[
        once(&[typed('L')], Action::Lens(LensAction::Toggle), "Explain each cell: the lens"),
        repeating(&[typed('E')], Action::Lens(LensAction::Step(Some(Grain::Entry))), "Step one cell of a list"),
        repeating(&[typed('P')], Action::Lens(LensAction::Step(Some(Grain::Phase))), "Step one of the four phases"),
        repeating(&[typed('E').shift()], Action::Lens(LensAction::StepBack(Some(Grain::Entry))), "Back one cell of a list"),
        repeating(&[typed('P').shift()], Action::Lens(LensAction::StepBack(Some(Grain::Phase))), "Back one phase"),
        repeating(&[plain(PageDown), typed('J')], Action::Lens(LensAction::Step(None)), "Step as the lens is set"),
        repeating(&[plain(PageUp), typed('J').shift()], Action::Lens(LensAction::StepBack(None)), "Back as the lens is set"),
        once(&[typed('M')], Action::Lens(LensAction::ToggleSlowMotion), "Slow motion"),
        once(&[typed('L').shift()], Action::Playback(PlaybackAction::Move(Move::CreateLists)), "Set up the lists again"),
        once(&[typed('N')], Action::Lesson(LessonAction::NextPage), "Lesson: next page"),
        once(&[typed('N').shift()], Action::Lesson(LessonAction::PreviousPage), "Lesson: previous page"),
        once(&[typed('G')], Action::Lesson(LessonAction::PressTaskButton), "Lesson: check, or scan on"),
        once(&[plain(Function(11)), plain(Enter).ctrl()], Action::TogglePresenting, "Present"),
    ]),
    ("Edit", &[
        once(&[typed('D'), plain(Function(2))], Action::Tool(ToolAction::Use(Tool::Draw)), "Draw tool"),
        once(&[typed('S'), plain(Function(4))], Action::Tool(ToolAction::Use(Tool::Select)), "Select tool"),
        once(&[typed('H'), plain(Function(5))], Action::Tool(ToolAction::Use(Tool::Pan)), "Pan tool"),
        repeating(&[typed('Z').ctrl()], Action::Edit(EditAction::Undo), "Undo"),
        repeating(&[typed('Z').ctrl().shift(), typed('Y').ctrl()], Action::Edit(EditAction::Redo), "Redo"),
        once(&[typed('X').ctrl()], Action::Clipboard(ClipboardAction::Cut), "Cut"),
        once(&[typed('C').ctrl()], Action::Clipboard(ClipboardAction::Copy), "Copy"),
        once(&[typed('V').ctrl()], Action::Clipboard(ClipboardAction::Paste), "Paste"),
        once(&[typed('A').ctrl()], Action::Edit(EditAction::SelectAll), "Select all"),
        once(&[typed('R'), typed('5').ctrl()], Action::Edit(EditAction::FillRandomly), "Random fill"),
        once(&[typed('T').shift()], Action::Panel(PanelAction::ShowModal(Modal::Text)), "Type text…"),
        once(&[typed('>'), typed('.')], Action::Edit(EditAction::Apply(Edit::Turn(Turn::CLOCKWISE))), "Rotate clockwise"),
        once(&[typed('<'), typed(',')], Action::Edit(EditAction::Apply(Edit::Turn(Turn::ANTICLOCKWISE))), "Rotate anticlockwise"),
        once(&[typed('X')], Action::Edit(EditAction::Apply(Edit::Turn(Turn::FLIP_X))), "Flip left to right"),
        once(&[typed('Y')], Action::Edit(EditAction::Apply(Edit::Turn(Turn::FLIP_Y))), "Flip top to bottom"),
        once(&[plain(Delete)], Action::Edit(EditAction::Apply(Edit::ClearSelection)), "Clear the selection"),
        once(&[plain(Delete).shift()], Action::Edit(EditAction::Apply(Edit::Crop)), "Crop to the selection"),
        repeating(&[typed('A'), plain(Space).ctrl()], Action::Edit(EditAction::Apply(Edit::AdvanceSelection(1))), "Advance the selection"),
        repeating(&[typed('A').shift()], Action::Edit(EditAction::Apply(Edit::AdvanceSelection(-1))), "Rewind the selection"),
        once(&[plain(Delete).ctrl()], Action::Edit(EditAction::Apply(Edit::ClearGrid)), "Clear the grid"),
    ]),
    ("File", &[
        once(&[typed('O').ctrl()], Action::ChooseFile(FileUse::Open), "Open…"),
        once(&[typed('O').ctrl().shift()], Action::Clipboard(ClipboardAction::Open), "Open the clipboard"),
        once(&[typed('I').ctrl()], Action::Panel(PanelAction::ShowModal(Modal::Notes)), "Notes…"),
        once(&[typed('V').shift()], Action::Panel(PanelAction::ShowModal(Modal::Versions)), "Versions…"),
        once(&[typed('E').ctrl()], Action::Tab(TabAction::ShowEarlierWork), "Earlier work…"),
        once(&[typed('S').ctrl()], Action::File(FileAction::Save), "Save"),
        once(&[typed('S').ctrl().shift()], Action::ChooseFile(FileUse::SaveAs), "Save as…"),
        once(&[typed('K').ctrl()], Action::Panel(PanelAction::ShowModal(Modal::Sharing)), "Share a link…"),
        once(&[typed('S').alt()], Action::ChooseFile(FileUse::RunScript), "Run a script…"),
        once(&[typed('L').alt(), typed('`')], Action::Script(ScriptAction::ToggleConsole), "Lua console"),
        once(&[typed('Q').ctrl()], Action::Quit, "Quit"),
    ]),
    ("Tabs", &[
        once(&[typed('N').ctrl(), typed('T').ctrl(), typed('N').alt()], Action::Tab(TabAction::New), "New tab"),
        once(&[typed('W').ctrl(), plain(Function(4)).ctrl(), typed('W').alt()], Action::Tab(TabAction::Close), "Close tab"),
        once(&[typed('T').ctrl().shift(), typed('R').alt()], Action::Tab(TabAction::Reopen), "Reopen closed tab"),
        once(&[typed('D').ctrl().shift()], Action::Tab(TabAction::Duplicate), "Duplicate tab"),
        repeating(&[plain(Tab).ctrl(), plain(PageDown).ctrl(), plain(Down).alt()], Action::Tab(TabAction::Cycle(1)), "Next tab"),
        repeating(&[plain(Tab).ctrl().shift(), plain(PageUp).ctrl(), plain(Up).alt()], Action::Tab(TabAction::Cycle(-1)), "Previous tab"),
        repeating(&[plain(PageUp).ctrl().shift(), plain(Up).alt().shift()], Action::Tab(TabAction::Move(-1)), "Move tab left"),
        repeating(&[plain(PageDown).ctrl().shift(), plain(Down).alt().shift()], Action::Tab(TabAction::Move(1)), "Move tab right"),
        once(&[typed('1').alt()], Action::Tab(TabAction::Show(0)), NUMBERED_TAB),
        once(&[typed('2').alt()], Action::Tab(TabAction::Show(1)), NUMBERED_TAB),
        once(&[typed('3').alt()], Action::Tab(TabAction::Show(2)), NUMBERED_TAB),
        once(&[typed('4').alt()], Action::Tab(TabAction::Show(3)), NUMBERED_TAB),
        once(&[typed('5').alt()], Action::Tab(TabAction::Show(4)), NUMBERED_TAB),
        once(&[typed('6').alt()], Action::Tab(TabAction::Show(5)), NUMBERED_TAB),
        once(&[typed('7').alt()], Action::Tab(TabAction::Show(6)), NUMBERED_TAB),
        once(&[typed('8').alt()], Action::Tab(TabAction::Show(7)), NUMBERED_TAB),
        once(&[typed('9').alt()], Action::Tab(TabAction::ShowLast), NUMBERED_TAB),
    ]),
    ("Many states", &[
        once(&[typed('H').shift()], Action::Edit(EditAction::Apply(Edit::ToggleHistory)), "History on or off"),
        once(&[typed('0')], Action::Tool(ToolAction::DrawState(0)), NUMBERED_STATE),
        once(&[typed('1')], Action::Tool(ToolAction::DrawState(1)), NUMBERED_STATE),
        once(&[typed('2')], Action::Tool(ToolAction::DrawState(2)), NUMBERED_STATE),
        once(&[typed('3')], Action::Tool(ToolAction::DrawState(3)), NUMBERED_STATE),
        once(&[typed('4')], Action::Tool(ToolAction::DrawState(4)), NUMBERED_STATE),
        once(&[typed('5')], Action::Tool(ToolAction::DrawState(5)), NUMBERED_STATE),
        once(&[typed('6')], Action::Tool(ToolAction::DrawState(6)), NUMBERED_STATE),
        once(&[typed('7')], Action::Tool(ToolAction::DrawState(7)), NUMBERED_STATE),
        once(&[typed('8')], Action::Tool(ToolAction::DrawState(8)), NUMBERED_STATE),
        once(&[typed('9')], Action::Tool(ToolAction::DrawState(9)), NUMBERED_STATE),
        repeating(&[typed('Q')], Action::Tool(ToolAction::CycleStates(-1)), "Draw the previous state"),
        repeating(&[typed('W')], Action::Tool(ToolAction::CycleStates(1)), "Draw the next state"),
        once(&[typed('K')], Action::Tool(ToolAction::Use(Tool::Eyedropper)), "Eyedropper"),
    ]),
    ("Build", &[
        once(&[typed('/')], Action::Tool(ToolAction::Use(Tool::Line)), "Line tool"),
        once(&[typed('B')], Action::Tool(ToolAction::Use(Tool::Rectangle)), "Rectangle tool"),
        once(&[typed('U')], Action::Tool(ToolAction::Use(Tool::Measure)), "Measure tool"),
        once(&[typed('O')], Action::Tool(ToolAction::Use(Tool::Lasso)), "Lasso tool"),
        once(&[typed('B').shift()], Action::Tool(ToolAction::Use(Tool::Label)), "Label tool"),
        once(&[typed('A').ctrl().shift(), typed('A').alt()], Action::Edit(EditAction::Apply(Edit::SelectAlike)), "Select all like this"),
        once(&[typed('K').shift()], Action::Edit(EditAction::Apply(Edit::Recolour(3))), "Mark the live cells"),
        once(&[typed('C').shift()], Action::Edit(EditAction::Apply(Edit::ClearTrail)), "Clear the trail"),
        once(&[typed('C').alt()], Action::Clipboard(ClipboardAction::CopyForForum), "Copy for a forum"),
        once(&[typed('S').shift()], Action::Edit(EditAction::Select(Choice::Shrunk)), "Shrink the selection"),
        once(&[typed('D').shift()], Action::Edit(EditAction::FillSelection), "Fill the selection"),
        once(&[typed('I').shift()], Action::Edit(EditAction::InvertSelection), "Invert the selection"),
        once(&[typed('M').shift()], Action::Ghost(GhostAction::CycleBlend), "Ghost: or, xor, copy, and"),
        once(&[typed('V')], Action::Ghost(GhostAction::Place), "Ghost: place it"),
        once(&[typed('O').shift()], Action::Ghost(GhostAction::ReplaceAlike), "Ghost: replace all like the selection"),
        arrow(&[plain(Left).shift()], -10, 0, FAR),
        arrow(&[plain(Right).shift()], 10, 0, FAR),
        arrow(&[plain(Up).shift()], 0, -10, FAR),
        arrow(&[plain(Down).shift()], 0, 10, FAR),
        arrow(&[plain(Left).ctrl()], -1, -1, DIAGONAL),
        arrow(&[plain(Right).ctrl()], 1, 1, DIAGONAL),
        arrow(&[plain(Up).ctrl()], 1, -1, DIAGONAL),
        arrow(&[plain(Down).ctrl()], -1, 1, DIAGONAL),
        arrow(&[plain(Left).ctrl().shift()], -10, -10, FAR_DIAGONAL),
        arrow(&[plain(Right).ctrl().shift()], 10, 10, FAR_DIAGONAL),
        arrow(&[plain(Up).ctrl().shift()], 10, -10, FAR_DIAGONAL),
        arrow(&[plain(Down).ctrl().shift()], -10, 10, FAR_DIAGONAL),
    ]),
];

impl Binding {
    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        BINDINGS.iter().flat_map(|(_, bindings)| *bindings)
    }

    pub(crate) fn of(action: &Action) -> Option<&'static Self> {
        Self::all().find(|binding| binding.action == *action)
    }

    /// The names of its first two chords that work on this system. Only Quit, in a browser, has none.
    pub(crate) fn keys(&self) -> impl Iterator<Item = String> {
        self.chords.iter().filter(|chord| chord.works_on(system())).take(2).map(Chord::to_string)
    }

    /// The name of the action's first chord, or nothing if it has none.
    pub(crate) fn key_for(action: &Action) -> String {
        Self::of(action).and_then(|binding| binding.keys().next()).unwrap_or_default()
    }

    pub(super) fn bound_to(chord: Chord) -> Option<&'static Self> {
        Self::all().find(|binding| binding.chords.contains(&chord))
    }

    pub(super) fn pressed(input: &KeyboardInput, held: Modifiers, system: System) -> Option<&'static Self> {
        Chord::meanings(input, held, system).into_iter().find_map(Self::bound_to)
    }
}

pub(super) fn press_key(
    InRef(event): InRef<WindowEvent>,
    mut held: ResMut<Modifiers>,
    (panels, sheets, ghost): (PanelInput, Res<Sheets>, Res<Ghost>),
    mut pointer: ResMut<Pointer>,
    mut commands: Commands,
) {
    let Some(input) = held.follow(event) else { return };
    if let Some(binding) = Binding::pressed(input, *held, system())
        && !(system().is_browser && binding.action == Action::Quit)
        && panels.allows(&binding.action, &sheets)
        && (binding.repeats || !input.repeat)
    {
        match binding.action {
            Action::Escape if pointer.drop_shape() => {}
            // After the ghost has been moved with the keys, Enter places it instead of starting the run.
            Action::Playback(PlaybackAction::Move(Move::StartOrStop)) if ghost.is_pinned() => {
                commands.trigger(Action::Ghost(GhostAction::Place))
            }
            _ => commands.trigger(binding.action.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::input::ButtonState;
    use bevy::input::keyboard::Key as Logical;

    use super::*;

    #[test]
    fn every_action_has_a_key_of_its_own_on_every_system() {
        for (is_mac, is_browser) in [(false, false), (false, true), (true, false), (true, true)] {
            for binding in Binding::all().filter(|binding| !is_browser || binding.action != Action::Quit) {
                let system = System { is_mac, is_browser, has_coarse_pointer: false };
                assert!(
                    binding.chords.iter().any(|chord| chord.works_on(system)),
                    "{} on {system:?}",
                    binding.label
                );
            }
        }
        let chords: Vec<_> = Binding::all().flat_map(|binding| binding.chords).collect();
        assert!(chords.iter().enumerate().all(|(at, chord)| !chords[..at].contains(chord)));
    }

    #[test]
    fn a_macs_keys_do_what_is_written_on_them() {
        let press = |logical_key, key_code, held| {
            let (state, window) = (ButtonState::Pressed, Entity::PLACEHOLDER);
            let input = KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window };
            Binding::pressed(
                &input,
                held,
                System { is_mac: true, is_browser: false, has_coarse_pointer: false },
            )
            .map(|it| it.label)
        };
        let option = Modifiers { alt: true, ..default() };
        assert_eq!(press(Logical::Backspace, KeyCode::Backspace, default()), Some("Clear the selection"));
        assert_eq!(press(Logical::Dead(Some('~')), KeyCode::KeyN, option), Some("New tab"));
        assert_eq!(press(Logical::Character("#".into()), KeyCode::Digit3, option), Some(NUMBERED_TAB));
        assert_eq!(press(Logical::Character("[".into()), KeyCode::Digit5, option), Some("Zoom out"));
    }
}

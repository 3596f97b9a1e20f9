//! Everything that a key, a menu or a button can ask for.

use bevy::prelude::Event;

use super::picking::Tool;
use super::speed::Speed;
use crate::pattern::{Point, Turn};
use crate::picture::Kind;
use crate::rule::Rule;

#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    // Time
    StartOrStop,
    Step,
    StepPhase,
    StepBack,
    /// Forward by the chosen jump size.
    Jump,
    GoTo(u128),
    Reset,
    Faster,
    Slower,
    SetSpeed(Speed),
    /// Drops whatever is most pressing: long work, a ghost, the run, a selection, and last messages.
    Escape,

    // Editing
    Undo,
    Redo,
    Use(Tool),
    Clear,
    FillRandomly,
    SetRule(Rule),
    SelectAll,
    Cut,
    Copy,
    Paste,
    /// An arrow key: nudges the selection if there is one, and otherwise pans.
    Arrow(Point),
    Turn(Turn),
    Delete,
    Crop,
    AdvanceSelection,

    // Looking
    ZoomIn,
    ZoomOut,
    Fit,
    ToggleFollow,
    ToggleLens,
    TogglePanel,
    ToggleHelp,
    Identify,
    FollowShip,
    TakeCensus,
    /// By its row in the census.
    ShowSpecies(usize),

    // Files
    Open,
    OpenClipboard,
    Save,
    SaveAs,
    Export(Kind),
    ExportPopulation,
    RescanLibrary,
    Quit,
}

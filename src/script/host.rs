//! What a script needs from whatever runs it, which is the window or the command line.

use std::path::PathBuf;

use super::error::CallError;
use super::grid::LayerGrid;
use crate::editor::TabId;
use crate::editor::sheet::Revised;
use crate::model::Viewpoint;
use crate::model::pattern::{Point, Rect};

/// Its calls are made on the script's thread, and may wait. The defaults suit a host that has no window.
pub(crate) trait Host: Send {
    /// Puts a line in the status bar.
    fn show(&mut self, text: &str);

    /// Takes what the script writes to its standard output or its standard error.
    fn print(&mut self, text: &str, stream: Stream);

    /// The text that was typed, the label of the button that was pressed, or the path that was chosen. It is `None`
    /// if the dialog was cancelled.
    fn ask(&mut self, dialog: Dialog) -> Result<Option<String>, CallError>;

    fn clipboard(&mut self) -> Result<String, CallError>;

    fn set_clipboard(&mut self, text: String);

    /// Starts or stops collecting keys and clicks for the script, and gives the oldest, in Golly's words.
    fn next_event(&mut self, is_listening: bool) -> Option<String>;

    /// Lets the window handle an event as it usually would.
    fn pass_on(&mut self, _event: String) {}

    fn has_window(&self) -> bool {
        false
    }

    fn screen(&mut self) -> Screen {
        Screen::default()
    }

    /// What is selected in a layer, if the user has changed that since it was last asked.
    fn take_user_selection(&mut self, _layer: LayerId) -> Option<Option<Rect>> {
        None
    }

    /// A copy of a tab that the script hasn't used so far.
    fn fetch(&mut self, _tab: TabId) -> Result<(LayerGrid, Option<Viewpoint>), CallError> {
        Err("there are no tabs without a window".into())
    }

    /// Shows all that the script has done so far.
    fn update(&mut self, _update: Update) {}
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stream {
    Output,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Dialog {
    /// A message with buttons. The first is the default, and Escape cancels.
    Choice {
        title: String,
        message: String,
        buttons: Vec<String>,
        is_question: bool,
    },
    Text {
        title: String,
        prompt: String,
        initial: String,
    },
    Path {
        title: String,
        kind: PathKind,
        folder: PathBuf,
        name: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PathKind {
    Open,
    Save,
    Folder,
}

/// The part of the window that shows the grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Screen {
    /// In pixels.
    pub(crate) size: [f64; 2],
    /// The layer that it shows, and where. It is `None` while the window has yet to catch up with the script.
    pub(crate) view: Option<(LayerId, Viewpoint)>,
    /// The cell under the pointer.
    pub(crate) pointer: Option<Point>,
}

impl Default for Screen {
    fn default() -> Self {
        Self { size: [800.0, 600.0], view: None, pointer: None }
    }
}

/// Golly's layers are the window's tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LayerId {
    Tab(TabId),
    /// One that the script has added, by its number among those.
    Added(u64),
}

/// All the layers, as the script has left them.
pub(crate) struct Update {
    pub(crate) layers: Vec<LayerUpdate>,
    pub(crate) current: LayerId,
    /// The state to draw with, if the script has set one.
    pub(crate) drawing_state: Option<u8>,
}

pub(crate) struct LayerUpdate {
    pub(crate) id: LayerId,
    /// `None` if the script hasn't used it.
    pub(crate) contents: Option<Revised>,
    pub(crate) view: Viewpoint,
    /// How often the script has moved the view. The window follows only when this grows, so that the user can move it too.
    pub(crate) view_changes: u64,
}

//! All that a running script works on. The API's functions take it, whichever language calls them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::error::{CallError, Ending};
use super::grid::LayerGrid;
use super::host::{Host, LayerId, Update};
use super::layers::Layers;
use super::places::Places;
use super::value::{Arguments, Value};
use crate::engine::{Options, Universe};
use crate::formats::{Document, Reader};
use crate::model::Moment;
use crate::model::pattern::Point;
use crate::support::platform::SystemTime;
use crate::support::progress::Progress;

/// How long a script that has been stopped may take to tidy up, before it is ended by force.
pub(super) const TIME_TO_TIDY_UP: Duration = Duration::from_millis(100);

/// It is locked during each call, so that between calls another thread can take over from a script that won't stop.
pub(super) type SharedContext = Arc<Mutex<Context>>;

pub(super) type Function = fn(&mut Context, Arguments) -> Result<Value, CallError>;

/// What a script starts with, besides its layers.
pub(crate) struct ScriptSetup {
    pub(crate) rule_folders: Vec<PathBuf>,
    pub(crate) options: Options,
    pub(crate) drawing_state: u8,
}

pub(super) struct Context {
    pub(super) layers: Layers,
    pub(super) host: Box<dyn Host>,
    pub(super) places: Places,
    /// Cancelling it stops the script.
    pub(super) progress: Progress,
    pub(super) engine_options: Options,
    /// One engine serves all layers, so that its threads and its cache last from one run to the next.
    engine: Universe,
    /// The revision of the cells that the engine holds.
    in_engine: Option<(LayerId, u64)>,
    /// The options and the named colours that the script has set, by Golly's names.
    pub(super) options: FxHashMap<&'static str, i64>,
    pub(super) colours: FxHashMap<String, [u8; 3]>,
    pub(super) cursor: &'static str,
    pub(super) first_drawing_state: u8,
    pub(super) updates_itself: bool,
    /// Where the pointer was when the script last asked, and the revision of the cells then.
    pub(super) last_pointer: Option<(Option<Point>, (LayerId, u64))>,
    /// The last text that it showed, in any way.
    pub(super) message: Option<String>,
    /// The error that it caught and handed to `continue`.
    pub(super) caught: Option<Ending>,
    /// Whether it has been told to stop, and has asked to tidy up first.
    pub(super) is_tidying_up: bool,
    /// Whether it was `exit` that last broke off a call, and not the user.
    pub(super) has_exited: bool,
    pub(super) began: SystemTime,
    /// How many calls it has made.
    pub(super) calls: u64,
}

impl Context {
    pub(super) fn new(layers: Layers, host: Box<dyn Host>, folder: &Path, setup: ScriptSetup) -> Self {
        Self {
            layers,
            host,
            places: Places::new(folder, setup.rule_folders),
            progress: Progress::default(),
            engine_options: setup.options,
            engine: Universe::at(Moment::default(), setup.options),
            in_engine: None,
            options: FxHashMap::default(),
            colours: FxHashMap::default(),
            cursor: "Draw",
            first_drawing_state: setup.drawing_state,
            updates_itself: false,
            last_pointer: None,
            message: None,
            caught: None,
            is_tidying_up: false,
            has_exited: false,
            began: SystemTime::now(),
            calls: 0,
        }
    }

    /// Makes one call to the API. A refusal gets the function's name.
    #[inline]
    pub(super) fn call(
        &mut self,
        (name, function): (&str, Function),
        arguments: &[Value],
    ) -> Result<Value, CallError> {
        self.calls += 1;
        let is_stopped = self.progress.is_cancelled() && !self.is_tidying_up && name != "continue";
        let result = if is_stopped { Err(CallError::Stopped) } else { function(self, Arguments(arguments)) };
        if self.updates_itself {
            self.update();
        }
        result.map_err(|error| match error {
            CallError::Refused(cause) => CallError::Refused(format!("{name}: {cause}")),
            other => {
                self.has_exited = other == CallError::Exit;
                other
            }
        })
    }

    /// The grid, for a call that skips [`call`](Self::call). It is `None` if that would have more to do.
    #[inline]
    pub(super) fn grid_for_quick_call(&mut self) -> Option<&mut LayerGrid> {
        self.calls += 1;
        (!self.updates_itself && !self.progress.is_cancelled()).then_some(&mut self.layers.grid)
    }

    pub(super) fn grid(&mut self) -> &mut LayerGrid {
        &mut self.layers.grid
    }

    pub(super) fn document(&mut self) -> Document {
        self.grid().document()
    }

    pub(super) fn reader(&self) -> Reader {
        let rule_folders = self.places.rule_folders();
        Reader { keep_states: true, rule_folders, progress: self.progress.clone(), ..Reader::default() }
    }

    /// Runs the current layer. As in Golly, an empty one stays at its generation.
    pub(super) fn run(&mut self, generations: u128) -> Result<(), CallError> {
        if generations == 0 || self.grid().pattern().is_empty() {
            return Ok(());
        }
        let is_loaded = self.in_engine == Some(self.layers.revision());
        let outcome = self.layers.grid.run(generations, &mut self.engine, is_loaded, &self.progress);
        self.in_engine = Some(self.layers.revision());
        outcome
    }

    /// What cells that belong to no layer become.
    pub(super) fn evolve(&mut self, moment: Moment, generations: u128) -> Result<Moment, CallError> {
        self.in_engine = None;
        self.engine.load(moment);
        self.engine.advance_with(generations, &self.progress)?;
        Ok(self.engine.moment())
    }

    pub(super) fn engine(&self) -> &Universe {
        &self.engine
    }

    /// Takes in a selection that the user has made while the script runs.
    pub(super) fn follow_user_selection(&mut self) {
        if let Some(selection) = self.host.take_user_selection(self.layers.current().id) {
            self.grid().selection = selection;
        }
    }

    pub(super) fn next_event(&mut self, is_listening: bool) -> String {
        self.follow_user_selection();
        self.host.next_event(is_listening).unwrap_or_default()
    }

    pub(super) fn show(&mut self, text: String) {
        self.host.show(&text);
        self.message = Some(text);
    }

    /// Lets the window show all that has been done so far.
    pub(super) fn update(&mut self) {
        if self.host.has_window() {
            let drawing_state = self.options.get("drawingstate").map(|&state| state as u8);
            let update =
                Update { layers: self.layers.updates(), current: self.layers.current().id, drawing_state };
            self.host.update(update);
        }
    }

    /// How the script has ended, given that an `exit` or a stop went uncaught.
    pub(super) fn broken_off(&self) -> Ending {
        if self.has_exited { Ending::Finished } else { Ending::Stopped }
    }
}

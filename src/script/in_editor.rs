//! A script that is running on the editor's tabs.
//!
//! A tab that the script has used is *held*: it refuses every change but the script's. Those come as whole new
//! contents, at each `update` and at the end, and all belong to one gesture. So they are one step of undo, however the
//! script ends.

use std::sync::{Arc, Mutex};

use futures_channel::oneshot::Receiver;
use rustc_hash::FxHashMap;

use super::context::{Context, ScriptSetup};
use super::error::Ending;
use super::execution::Execution;
use super::grid::LayerGrid;
use super::host::{Dialog, LayerId, LayerUpdate, Screen, Stream, Update};
use super::layers::Layers;
use super::lua::Supervision;
use super::mailbox::{Mailbox, Need, Reply, Wake, WindowHost};
use super::source::Script;
use crate::editor::sheet::{Gesture, Snapshot};
use crate::editor::{Editor, TabId};
use crate::engine::Options;
use crate::model::Viewpoint;
use crate::model::pattern::{Point, Rect};
use crate::support::platform::{Instant, lock};
use crate::support::progress::Progress;

/// What the window has to show or do.
#[derive(Debug, PartialEq)]
pub(crate) enum News {
    Status(String),
    Printed(String, Stream),
    Clipboard(String),
    /// An event that the script has handed back, in Golly's words.
    PassedOn(String),
    View(TabId, Viewpoint),
    DrawingState(u8),
    /// It is the last news.
    Ended(Ending),
}

pub(crate) struct Running {
    name: String,
    is_line: bool,
    began: Instant,
    /// The script, until the tab that it starts on is ready.
    waiting: Option<(Script, u8)>,
    execution: Option<Execution>,
    mailbox: Arc<Mutex<Mailbox>>,
    wake: Wake,
    /// The tab that the script is waiting for.
    fetching: Option<(TabId, Receiver<Snapshot>)>,
    /// The layers as of the last update, in order.
    layers: Vec<LayerId>,
    current: LayerId,
    /// The tabs that have been made for layers, and how often each layer's view had moved when it was last shown.
    added: FxHashMap<LayerId, TabId>,
    view_changes: FxHashMap<LayerId, u64>,
    /// Each layer's selection, as the script knows it.
    selections: FxHashMap<LayerId, Option<Rect>>,
    gesture: Gesture,
}

impl Running {
    /// It starts once the tab that is shown has done all that it has been asked. `wake` is called when there is news.
    pub(crate) fn start(script: Script, editor: &mut Editor, drawing_state: u8, wake: Wake) -> Self {
        let tab = editor.shown().id();
        Self {
            name: script.name.clone(),
            is_line: script.is_line,
            began: Instant::now(),
            waiting: Some((script, drawing_state)),
            execution: None,
            mailbox: Arc::default(),
            wake,
            fetching: editor.hold_for_script(tab).map(|snapshot| (tab, snapshot)),
            layers: Vec::new(),
            current: LayerId::Tab(tab),
            added: FxHashMap::default(),
            view_changes: FxHashMap::default(),
            selections: FxHashMap::default(),
            gesture: Gesture::fresh(),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn began(&self) -> Instant {
        self.began
    }

    pub(crate) fn is_line(&self) -> bool {
        self.is_line
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.execution.as_ref().is_some_and(Execution::is_stopping)
    }

    pub(crate) fn stop(&mut self) {
        self.waiting = None;
        if let Some(execution) = &mut self.execution {
            execution.stop();
        }
    }

    /// The dialog that the script is waiting on.
    pub(crate) fn dialog(&self) -> Option<Dialog> {
        match &lock(&self.mailbox).need {
            Some(Need::Dialog(dialog)) => Some(dialog.clone()),
            _ => None,
        }
    }

    pub(crate) fn needs_clipboard(&self) -> bool {
        lock(&self.mailbox).need == Some(Need::Clipboard)
    }

    /// Answers the dialog, or gives the clipboard. `None` cancels.
    pub(crate) fn answer(&mut self, text: Option<String>) {
        self.reply(Reply::Text(text));
    }

    fn reply(&mut self, reply: Reply) {
        let mut mailbox = lock(&self.mailbox);
        if mailbox.need.take().is_some() {
            mailbox.reply = Some(reply);
        }
    }

    /// Whether keys and clicks are for the script.
    pub(crate) fn is_listening(&self) -> bool {
        lock(&self.mailbox).events.is_some()
    }

    pub(crate) fn send_event(&mut self, event: String) {
        if let Some(events) = &mut lock(&self.mailbox).events {
            events.push_back(event);
        }
    }

    /// Says what the window shows of the tab that is shown. Call it after acting on the news.
    pub(crate) fn describe_screen(
        &mut self,
        editor: &Editor,
        size: [f64; 2],
        view: Viewpoint,
        pointer: Option<Point>,
    ) {
        let mut layers = self.layers.iter().copied();
        let shown = layers.find(|&layer| self.tab_of(layer) == Some(editor.shown().id()));
        let mut mailbox = lock(&self.mailbox);
        let view = shown.filter(|_| mailbox.update.is_none()).map(|layer| (layer, view));
        mailbox.screen = Screen { size, view, pointer };
        let selection = editor.sheet().selection().area();
        if let Some((layer, _)) = view
            && self.selections.insert(layer, selection).is_some_and(|known| known != selection)
        {
            mailbox.user_selection = Some((layer, selection));
        }
    }

    /// Gives the tabs what the script has sent, and the script what it needs of them.
    pub(crate) fn poll(&mut self, editor: &mut Editor) -> Vec<News> {
        self.fetch(editor);
        let ending = match &mut self.execution {
            Some(execution) => execution.poll(),
            None if self.waiting.is_none() => Some(Ending::Stopped),
            None if self.fetching.is_none() => Some(Ending::failed("the tab can't be changed just now")),
            None => None,
        };
        let mut mailbox = lock(&self.mailbox);
        let mut news = Vec::from_iter(mailbox.status.take().map(News::Status));
        news.extend(mailbox.printed.drain(..).map(|(text, stream)| News::Printed(text, stream)));
        news.extend(mailbox.new_clipboard.take().map(News::Clipboard));
        news.extend(mailbox.passed_on.drain(..).map(News::PassedOn));
        mailbox.unread_bytes = 0;
        let update = mailbox.update.take();
        drop(mailbox);
        if let Some(update) = update {
            self.apply(update, editor, &mut news);
        }
        if let Some(ending) = ending {
            editor.release_from_script();
            news.push(News::Ended(ending));
        }
        news
    }

    fn fetch(&mut self, editor: &mut Editor) {
        let need = lock(&self.mailbox).need.clone();
        if let (None, Some(Need::Tab(tab))) = (&self.fetching, need) {
            self.fetching = editor.hold_for_script(tab).map(|snapshot| (tab, snapshot));
            if self.fetching.is_none() {
                self.answer(None);
            }
        }
        let Some((id, receiver)) = &mut self.fetching else { return };
        let (snapshot, position) = match (receiver.try_recv(), editor.position_of(*id)) {
            (Ok(None), Some(_)) => return,
            (Ok(Some(snapshot)), Some(position)) => (snapshot, position),
            _ => {
                self.fetching = None;
                return self.answer(None);
            }
        };
        self.selections.insert(LayerId::Tab(*id), snapshot.selection.area());
        self.fetching = None;
        let tab = &editor.all()[position];
        let path = tab.sheet().file().map(|file| file.path.clone());
        let (grid, view) = (LayerGrid::of_tab(&snapshot, path), tab.views().present);
        match self.waiting.take() {
            Some((script, drawing_state)) => {
                self.begin(script, drawing_state, editor, (position, grid, view))
            }
            None => self.reply(Reply::Tab(Box::new(grid), view)),
        }
    }

    fn begin(
        &mut self,
        script: Script,
        drawing_state: u8,
        editor: &Editor,
        (position, grid, view): (usize, LayerGrid, Option<Viewpoint>),
    ) {
        let tabs: Vec<_> = editor.all().iter().map(|tab| (tab.id(), tab.title())).collect();
        self.layers = tabs.iter().map(|tab| LayerId::Tab(tab.0)).collect();
        let (progress, wake) = (Progress::default(), Arc::clone(&self.wake));
        let mailbox = Arc::clone(&self.mailbox);
        let host =
            WindowHost { mailbox, progress: progress.clone(), wake: Arc::clone(&wake), clipboard: None };
        let options = Options { max_memory: Some(editor.memory_for_engine()), ..Options::default() };
        let setup = ScriptSetup { rule_folders: editor.rule_folders().into(), options, drawing_state };
        let layers = Layers::of_tabs(tabs, position, grid, view);
        let mut context = Context::new(layers, Box::new(host), &script.folder(), setup);
        context.progress = progress;
        self.execution = Some(Execution::start(script, context, Supervision::Hook, move || wake()));
    }

    fn tab_of(&self, layer: LayerId) -> Option<TabId> {
        match layer {
            LayerId::Tab(tab) => Some(self.added.get(&layer).copied().unwrap_or(tab)),
            LayerId::Added(_) => self.added.get(&layer).copied(),
        }
    }

    fn position_of(&self, layer: LayerId, editor: &Editor) -> Option<usize> {
        editor.position_of(self.tab_of(layer)?)
    }

    fn apply(&mut self, update: Update, editor: &mut Editor, news: &mut Vec<News>) {
        let order: Vec<_> = update.layers.iter().map(|layer| layer.id).collect();
        let mut views = Vec::new();
        for LayerUpdate { id, contents, view, view_changes } in update.layers {
            let Some(contents) = contents else { continue };
            // If the user has closed a layer's tab, the script's work gets another.
            if self.position_of(id, editor).is_none() {
                self.added.insert(id, editor.add_for_script());
            }
            let Some(tab) = self.tab_of(id) else { continue };
            self.selections.insert(id, contents.selection);
            editor.revise(tab, contents, self.gesture);
            if self.view_changes.insert(id, view_changes).unwrap_or(0) != view_changes {
                views.push((tab, view));
            }
        }
        if order != self.layers {
            for &gone in self.layers.iter().filter(|layer| !order.contains(layer)) {
                if let Some(tab) = self.tab_of(gone) {
                    editor.close_for_script(tab, matches!(gone, LayerId::Added(_)));
                }
            }
            editor.arrange(&order.iter().filter_map(|&layer| self.tab_of(layer)).collect::<Vec<_>>());
        }
        // Between such changes, the user may look at any tab.
        if (order != self.layers || update.current != self.current)
            && let Some(position) = self.position_of(update.current, editor)
        {
            editor.show(position);
        }
        (self.layers, self.current) = (order, update.current);
        for (tab, view) in views {
            editor.set_view_of(tab, view);
            news.push(News::View(tab, view));
        }
        news.extend(update.drawing_state.map(News::DrawingState));
    }
}

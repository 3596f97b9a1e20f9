//! What a running script needs of the tabs. The script itself is in [`crate::script`].

use futures_channel::oneshot::Receiver;

use super::sheet::{Gesture, Move, Request, Revised, Snapshot, Usage};
use super::tab::{Fate, LoadMode};
use super::{Editor, Tab, TabId};
use crate::formats::Document;
use crate::model::Viewpoint;

impl Editor {
    fn open_tab(&mut self, id: TabId) -> Option<&mut Tab> {
        self.open.iter_mut().find(|tab| tab.id() == id)
    }

    /// Stops a tab, and refuses every later change but a script's. The snapshot comes once all that was asked before is
    /// done. There is none if the tab has been closed, or if a lesson keeps it still.
    pub(crate) fn hold_for_script(&mut self, id: TabId) -> Option<Receiver<Snapshot>> {
        let tab = self.open_tab(id).filter(|tab| !tab.sheet.is_frozen())?;
        tab.load(LoadMode::Whole);
        if tab.sheet.playback().is_running() || !tab.sheet.is_idle() {
            tab.sheet.ask(Request::Move(Move::Stop));
        }
        tab.sheet.ask(Request::Move(Move::RestOfGeneration));
        let snapshot = tab.sheet.snapshot_in_turn();
        tab.sheet.set_held_by_script(true);
        Some(snapshot)
    }

    pub(crate) fn release_from_script(&mut self) {
        self.sheets_mut().for_each(|sheet| sheet.set_held_by_script(false));
    }

    /// Adds an empty tab that is held, and shows it.
    pub(crate) fn add_for_script(&mut self) -> TabId {
        let mut tab = self.new_tab(Snapshot::of(&Document::default()), None, Usage::WITH_SOURCE);
        tab.sheet.set_held_by_script(true);
        let id = tab.id();
        self.insert(self.open.len(), tab);
        id
    }

    pub(crate) fn revise(&mut self, id: TabId, revised: Revised, gesture: Gesture) {
        if let Some(tab) = self.open_tab(id) {
            tab.sheet.revise(revised, gesture);
        }
    }

    /// A tab that the script added itself was only its working space. Any other is kept under Earlier work.
    pub(crate) fn close_for_script(&mut self, id: TabId, is_its_own: bool) {
        if is_its_own {
            self.remove_tab(id, Fate::Deleted);
        } else if let Some(position) = self.position_of(id) {
            self.close(position);
        }
    }

    /// Puts these tabs in this order, before any others.
    pub(crate) fn arrange(&mut self, order: &[TabId]) {
        let shown = self.shown().id();
        self.open.sort_by_key(|tab| order.iter().position(|&id| id == tab.id()).unwrap_or(order.len()));
        self.shown = self.position_of(shown).expect("sorting drops no tab");
    }

    pub(crate) fn set_view_of(&mut self, id: TabId, view: Viewpoint) {
        if let Some(tab) = self.open_tab(id) {
            tab.views.present = Some(view);
        }
    }
}

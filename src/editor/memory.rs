//! The one memory budget that all tabs share.

use std::cmp::Reverse;

use super::Editor;
use crate::engine::default_max_memory;

/// For the histories and timelines of all tabs together.
const MOST_PAST_BYTES: usize = 768 << 20;

impl Editor {
    pub(super) fn share_memory(&mut self) {
        self.shrink_to(MOST_PAST_BYTES);
    }

    /// Only tabs that take more than their share give way, the largest first. They free only what can be read back
    /// from their workspaces or computed again, so nothing is lost.
    pub(super) fn shrink_to(&mut self, budget: usize) {
        let share = budget / self.tabs().count();
        while self.past_bytes() > budget {
            let mut over_share: Vec<_> =
                self.sheets_mut().filter(|sheet| sheet.past_bytes() > share).collect();
            over_share.sort_by_key(|sheet| Reverse(sheet.past_bytes()));
            if !over_share.into_iter().any(|sheet| sheet.free_some_memory()) {
                return;
            }
        }
    }

    pub(super) fn past_bytes(&self) -> usize {
        self.tabs().map(|tab| tab.sheet.past_bytes()).sum()
    }

    /// What the cells of the tabs that aren't shown leave for an engine. Engines that run at once share it.
    pub(crate) fn memory_for_engine(&self) -> usize {
        let others = || self.tabs().filter(|tab| tab.id() != self.shown().id()).map(|tab| &tab.sheet);
        let held: usize = others().map(|sheet| sheet.grid().present().bytes + sheet.past_bytes()).sum();
        let engines = 1 + others().filter(|sheet| sheet.awaits_goal()).count();
        default_max_memory().saturating_sub(held).max(default_max_memory() / 4) / engines
    }
}

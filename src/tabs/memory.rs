//! The one memory budget that all tabs share.

use super::Tabs;
use crate::engine::default_max_memory;

/// For the undo steps and timelines of all tabs together.
const MOST_PAST_BYTES: usize = 768 << 20;

impl Tabs {
    pub(super) fn share_memory(&mut self) {
        self.shrink_to(MOST_PAST_BYTES);
    }

    /// Closed tabs give way first, then hidden ones, and last the one that is shown. None gives up its present
    /// or the edits on its timeline.
    pub(super) fn shrink_to(&mut self, budget: usize) {
        while self.past_bytes() > budget {
            let (shown, is_released) = (self.shown, self.release_oldest_closed());
            let mut hidden = self.open.iter_mut().enumerate().filter(|(position, _)| *position != shown);
            if !is_released && !hidden.any(|(_, tab)| tab.sheet.shed()) && !self.sheet_mut().shed() {
                return;
            }
        }
    }

    pub(super) fn past_bytes(&self) -> usize {
        self.open.iter().chain(&self.closed).map(|tab| tab.sheet.past_bytes()).sum()
    }

    /// What the other tabs' cells leave for the engine, which runs only the tab that is shown.
    pub(crate) fn memory_for_engine(&self) -> usize {
        let others = self.open.iter().chain(&self.closed).filter(|tab| tab.id() != self.shown().id());
        let held: usize = others.map(|tab| tab.sheet.grid().present().bytes + tab.sheet.past_bytes()).sum();
        default_max_memory().saturating_sub(held).max(default_max_memory() / 4)
    }
}

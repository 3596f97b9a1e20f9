//! The notices that are up. Each belongs to a tab and to its cause, and goes when that does.

use std::time::Duration;

use bevy::prelude::*;

use super::{Notice, Scope, Tone};
use crate::editor::sheet::Revision;
use crate::editor::{Editor, TabId};

const MOST_NOTICES: usize = 4;
const PASSING_TIME: Duration = Duration::from_secs(4);

#[derive(Resource, Default)]
pub(in crate::app) struct Notices {
    entries: Vec<PostedNotice>,
    shown_tab: Option<TabId>,
}

struct PostedNotice {
    notice: Notice,
    /// The tab that it is about, if it is seen only with that.
    tab: Option<TabId>,
    /// That tab's cells when it was first seen.
    revision: Option<Revision>,
    age: Duration,
}

impl PostedNotice {
    fn is_seen_with(&self, tab: &Option<TabId>) -> bool {
        self.tab.is_none() || self.tab == *tab
    }
}

impl Notices {
    pub(in crate::app) fn add(&mut self, notice: Notice) {
        self.add_about(self.shown_tab, notice);
    }

    /// Unless it concerns the whole window, it is seen only while the tab is shown. Warnings and errors are also logged.
    pub(in crate::app) fn add_about(&mut self, tab: Option<TabId>, notice: Notice) {
        if matches!(&notice, Notice::Warnings(warnings, _) if warnings.is_empty()) {
            return;
        }
        let tab = tab.filter(|_| notice.scope() != Scope::Window);
        match notice.tone() {
            Tone::Passing => {}
            Tone::Warning => log::warn!("{}", notice.text()),
            Tone::Error => log::error!("{}", notice.text()),
        }
        self.entries.retain(|earlier| {
            !(earlier.is_seen_with(&tab.or(self.shown_tab)) && notice.outdates(&earlier.notice))
        });
        self.entries.push(PostedNotice { notice, tab, revision: None, age: Duration::ZERO });
        while self.iter().count() > MOST_NOTICES
            && let Some(oldest) = self.entries.iter().position(|entry| entry.is_seen_with(&self.shown_tab))
        {
            self.entries.remove(oldest);
        }
    }

    /// Shows the notices about this tab, and forgets those about tabs that have been closed or cells that have changed.
    pub(in crate::app) fn follow(&mut self, tabs: &Editor) {
        self.shown_tab = Some(tabs.shown().id());
        self.entries.retain_mut(|entry| {
            let Some(tab) = entry.tab else { return true };
            let Some(position) = tabs.position_of(tab) else { return false };
            let revision = tabs.all()[position].sheet().revision();
            entry.notice.scope() != Scope::Cells || *entry.revision.get_or_insert(revision) == revision
        });
    }

    /// The notices that are seen with the tab that is shown, the oldest first.
    pub(in crate::app) fn iter(&self) -> impl Iterator<Item = &Notice> {
        self.entries.iter().filter(|entry| entry.is_seen_with(&self.shown_tab)).map(|entry| &entry.notice)
    }

    /// Removes the notices for which `stays` is false. Those about hidden tabs are left alone.
    pub(in crate::app) fn retain(&mut self, mut stays: impl FnMut(&Notice) -> bool) {
        self.entries.retain(|entry| !entry.is_seen_with(&self.shown_tab) || stays(&entry.notice));
    }
}

pub(super) fn expire_notices(time: Res<Time>, mut notices: ResMut<Notices>) {
    notices.entries.retain_mut(|entry| {
        entry.age += time.delta();
        entry.notice.tone() != Tone::Passing || entry.age < PASSING_TIME
    });
}

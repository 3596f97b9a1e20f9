//! Giving a lesson. Each page's pattern is opened on an ordinary sheet, and stepped with the ordinary lens.

use super::sheet::{Snapshot, Usage};
use super::tab::Fate;
use super::{Editor, Tab, TabId};
use crate::formats::Document;
use crate::teaching::lesson::{Lesson, Player};

impl Editor {
    /// Opens the first page, in the place of an earlier run of the same lesson if there is one.
    pub(crate) fn start_lesson(&mut self, lesson: Lesson) {
        let is_earlier_run = |tab: &&Tab| {
            tab.sheet().notes().name.as_ref() == Some(&lesson.title) && tab.sheet().file().is_none()
        };
        let earlier = self.open.iter().find(is_earlier_run).map(Tab::id);
        self.open_page(Player::new(lesson), earlier);
    }

    /// Goes on to the next page of the lesson that is shown, or back to the previous one, and tells whether there was one.
    pub(crate) fn turn_page(&mut self, is_forward: bool) -> bool {
        let Some(mut player) = self.shown_mut().set_lesson(None) else { return false };
        let has_turned = if is_forward { player.next() } else { player.back() };
        if has_turned {
            self.open_page(player, Some(self.shown().id()));
        } else {
            self.shown_mut().set_lesson(Some(player));
        }
        has_turned
    }

    /// Opens the lesson's page afresh.
    pub(crate) fn restart_page(&mut self) {
        if let Some(mut player) = self.shown_mut().set_lesson(None) {
            player.restart_page();
            self.open_page(player, Some(self.shown().id()));
        }
    }

    /// Leaves the page's pattern as an ordinary tab.
    pub(crate) fn end_lesson(&mut self) {
        self.shown_mut().set_lesson(None);
    }

    fn open_page(&mut self, player: Player, in_place_of: Option<TabId>) {
        let page = player.page();
        let document =
            Document { name: Some(player.title().into()), ..Document::default() }.at(page.moment.clone());
        let sheet = Snapshot { listed: page.listed.clone(), ..Snapshot::of(&document) };
        let mut tab = self.new_tab(sheet, None, Usage::WITH_SOURCE);
        if let Some((lists, _)) = page.lens() {
            tab.sheet.driver_mut().use_lists(lists);
        }
        tab.set_lesson(Some(player));

        let Some(position) = in_place_of.and_then(|id| self.position_of(id)) else {
            self.insert_over_blank(self.open.len(), tab);
            return;
        };
        let old = &mut self.open[position];
        old.set_lesson(None);
        let fate = if old.is_disposable() && old.sheet.is_idle() { Fate::Deleted } else { Fate::ToBeStored };
        let old = old.id();
        self.insert(position + 1, tab);
        self.remove_tab(old, fate);
    }
}

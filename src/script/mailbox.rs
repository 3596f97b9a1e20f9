//! What a script's thread and the window leave for each other. Neither holds its lock for more than a moment.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::error::CallError;
use super::grid::LayerGrid;
use super::host::{Dialog, Host, LayerId, Screen, Stream, Update};
use crate::editor::TabId;
use crate::model::Viewpoint;
use crate::model::pattern::Rect;
use crate::support::platform::{jobs_freeze_window, lock, rest};
use crate::support::progress::Progress;

/// A script that prints faster than the window reads waits, once this many bytes are unread.
const MOST_UNREAD: usize = 1 << 20;
const PAUSE: Duration = Duration::from_millis(2);

#[derive(Default)]
pub(super) struct Mailbox {
    // From the script. A later status, update or clipboard takes the place of one that is unread.
    pub(super) status: Option<String>,
    pub(super) update: Option<Update>,
    pub(super) new_clipboard: Option<String>,
    pub(super) printed: Vec<(String, Stream)>,
    pub(super) unread_bytes: usize,
    pub(super) passed_on: Vec<String>,
    /// What the script is waiting for.
    pub(super) need: Option<Need>,

    // From the window.
    pub(super) reply: Option<Reply>,
    pub(super) screen: Screen,
    pub(super) user_selection: Option<(LayerId, Option<Rect>)>,
    /// `None` unless the script has asked for events.
    pub(super) events: Option<VecDeque<String>>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Need {
    Dialog(Dialog),
    Clipboard,
    Tab(TabId),
}

pub(super) enum Reply {
    Text(Option<String>),
    Tab(Box<LayerGrid>, Option<Viewpoint>),
}

/// Makes the window run a frame. It may be called from any thread.
pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

pub(super) struct WindowHost {
    pub(super) mailbox: Arc<Mutex<Mailbox>>,
    pub(super) progress: Progress,
    pub(super) wake: Wake,
    /// What the script last put on the clipboard. It reads that back without waiting for the window, until it next
    /// waits for the user.
    pub(super) clipboard: Option<String>,
}

impl WindowHost {
    fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        lock(&self.mailbox)
    }

    fn request(&mut self, need: Need) -> Result<Reply, CallError> {
        if jobs_freeze_window() {
            return Err("this browser can't pause a script while it waits for the window".into());
        }
        self.mailbox().need = Some(need);
        (self.wake)();
        loop {
            if let Some(reply) = self.mailbox().reply.take() {
                return Ok(reply);
            }
            if self.progress.is_cancelled() {
                self.mailbox().need = None;
                return Err(CallError::Stopped);
            }
            rest(PAUSE);
        }
    }

    fn request_text(&mut self, need: Need) -> Result<Option<String>, CallError> {
        match self.request(need)? {
            Reply::Text(text) => Ok(text),
            Reply::Tab(..) => Ok(None),
        }
    }
}

impl Host for WindowHost {
    fn show(&mut self, text: &str) {
        let was_read = self.mailbox().status.replace(text.into()).is_none();
        if was_read {
            (self.wake)();
        }
    }

    fn print(&mut self, text: &str, stream: Stream) {
        let is_full = || self.mailbox().unread_bytes > MOST_UNREAD;
        while is_full() && !jobs_freeze_window() && !self.progress.is_cancelled() {
            rest(PAUSE);
        }
        let mut mailbox = self.mailbox();
        let was_read = mailbox.printed.is_empty();
        mailbox.unread_bytes += text.len();
        match mailbox.printed.last_mut() {
            Some((earlier, same)) if *same == stream => *earlier += text,
            _ => mailbox.printed.push((text.into(), stream)),
        }
        drop(mailbox);
        if was_read {
            (self.wake)();
        }
    }

    fn ask(&mut self, dialog: Dialog) -> Result<Option<String>, CallError> {
        self.clipboard = None;
        self.request_text(Need::Dialog(dialog))
    }

    fn clipboard(&mut self) -> Result<String, CallError> {
        match &self.clipboard {
            Some(text) => Ok(text.clone()),
            None => Ok(self.request_text(Need::Clipboard)?.unwrap_or_default()),
        }
    }

    fn set_clipboard(&mut self, text: String) {
        self.mailbox().new_clipboard = Some(text.clone());
        self.clipboard = Some(text);
    }

    fn next_event(&mut self, is_listening: bool) -> Option<String> {
        let mut mailbox = lock(&self.mailbox);
        if !is_listening {
            mailbox.events = None;
            return None;
        }
        let event = mailbox.events.get_or_insert_default().pop_front()?;
        self.clipboard = None;
        Some(event)
    }

    fn pass_on(&mut self, event: String) {
        self.mailbox().passed_on.push(event);
        (self.wake)();
    }

    fn has_window(&self) -> bool {
        true
    }

    fn screen(&mut self) -> Screen {
        self.mailbox().screen
    }

    fn take_user_selection(&mut self, layer: LayerId) -> Option<Option<Rect>> {
        self.mailbox().user_selection.take_if(|selection| selection.0 == layer).map(|selection| selection.1)
    }

    fn fetch(&mut self, tab: TabId) -> Result<(LayerGrid, Option<Viewpoint>), CallError> {
        match self.request(Need::Tab(tab))? {
            Reply::Tab(grid, view) => Ok((*grid, view)),
            Reply::Text(_) => Err("that layer's tab has been closed, or couldn't be opened".into()),
        }
    }

    fn update(&mut self, update: Update) {
        let mut mailbox = self.mailbox();
        mailbox.screen.view = None;
        let unread = mailbox.update.replace(update);
        drop(mailbox);
        if unread.is_none() {
            (self.wake)();
        }
    }
}

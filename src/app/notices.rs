//! Messages for the user. The panel shows them in a corner of the grid.

use std::time::Duration;

use bevy::prelude::*;

use super::action::Action;
use crate::engine::Stop;
use crate::text::printable;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(Update, expire_notices);
}

const MOST_NOTICES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tone {
    /// Goes away by itself. The others stay until they are dismissed.
    Passing,
    Warning,
    Error,
}

pub(super) struct Notice {
    pub(super) text: String,
    pub(super) tone: Tone,
    /// A button's words, and what it does.
    pub(super) offer: Option<(String, Action)>,
    age: Duration,
}

#[derive(Resource, Default)]
pub(super) struct Notices(pub(super) Vec<Notice>);

impl Notices {
    fn add(&mut self, text: &str, tone: Tone, offer: Option<(String, Action)>) {
        let mut text = text.lines().map(printable).collect::<Vec<_>>().join("\n");
        // Errors are written to follow "error: ", but a file's name must keep its case.
        if text.starts_with("can't")
            || text.starts_with("it ")
            || text.starts_with("no ")
            || text.starts_with("the ")
        {
            text[..1].make_ascii_uppercase();
        }
        // A message that differs from the last only in its figures is an update of it.
        let words = |text: &str| text.replace(|c: char| c.is_ascii_digit() || c == ',' || c == 's', "");
        self.0.retain(|notice| notice.tone != Tone::Passing && words(&notice.text) != words(&text));
        self.0.drain(..self.0.len().saturating_sub(MOST_NOTICES - 1));
        self.0.push(Notice { text, tone, offer, age: Duration::ZERO });
    }

    pub(super) fn tell(&mut self, text: impl AsRef<str>) {
        self.add(text.as_ref(), Tone::Passing, None);
    }

    pub(super) fn warn(&mut self, text: impl AsRef<str>) {
        self.add(text.as_ref(), Tone::Warning, None);
    }

    /// Several warnings about one thing make one notice.
    pub(super) fn warn_all(&mut self, warnings: &[String]) {
        if !warnings.is_empty() {
            self.warn(warnings.join("\n"));
        }
    }

    pub(super) fn offer(&mut self, text: impl AsRef<str>, button: String, action: Action) {
        self.add(text.as_ref(), Tone::Warning, Some((button, action)));
    }

    pub(super) fn withdraw_offers(&mut self) {
        self.0.retain(|notice| notice.offer.is_none());
    }

    pub(super) fn error(&mut self, text: impl AsRef<str>) {
        self.add(text.as_ref(), Tone::Error, None);
    }

    pub(super) fn stopped(&mut self, stop: Stop) {
        self.error(format!("Stopped at the last whole generation: {stop}."));
    }

    pub(super) fn has_passing(&self) -> bool {
        self.0.iter().any(|notice| notice.tone == Tone::Passing)
    }
}

fn expire_notices(time: Res<Time>, mut notices: ResMut<Notices>) {
    notices.0.retain_mut(|notice| {
        notice.age += time.delta();
        notice.tone != Tone::Passing || notice.age < Duration::from_secs(4)
    });
}

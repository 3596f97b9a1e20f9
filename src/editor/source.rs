//! Where a pattern is read from, and how.

use std::path::PathBuf;
use std::sync::Arc;

use crate::editor::sheet::reader;
use crate::formats::link::Link;
use crate::formats::{Loaded, ReadError, Reader, Reading};
use crate::model::rule::Rule;
use crate::support::progress::Progress;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Source {
    location: Location,
    /// The user's choice, for what could be read in more than one way.
    reading: Option<Reading>,
}

#[derive(Clone, Debug, PartialEq)]
enum Location {
    File(PathBuf),
    Clipboard(Arc<str>),
    /// By its fragment.
    Link(Arc<str>),
    /// The same, from the page's own address.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
    Address(Arc<str>),
}

impl Source {
    pub(crate) fn file(path: impl Into<PathBuf>) -> Self {
        Self { location: Location::File(path.into()), reading: None }
    }

    pub(crate) fn clipboard(text: &str) -> Self {
        let as_text = || Self { location: Location::Clipboard(text.into()), reading: None };
        Link::find(text).map_or_else(as_text, |fragment| Self::link(&fragment))
    }

    pub(crate) fn link(fragment: &str) -> Self {
        Self { location: Location::Link(fragment.into()), reading: None }
    }

    #[cfg(any(test, target_family = "wasm"))]
    pub(crate) fn address(fragment: &str) -> Self {
        Self { location: Location::Address(fragment.into()), reading: None }
    }

    /// Pasted text, unless it is a link.
    pub(crate) fn text(&self) -> Option<&str> {
        if let Location::Clipboard(text) = &self.location { Some(text) } else { None }
    }

    pub(crate) fn is_link(&self) -> bool {
        matches!(self.location, Location::Link(_) | Location::Address(_))
    }

    pub(crate) fn is_address(&self) -> bool {
        matches!(self.location, Location::Address(_))
    }

    /// `None` unless it is a sound link.
    pub(crate) fn as_link(&self) -> Option<Link> {
        let (Location::Link(fragment) | Location::Address(fragment)) = &self.location else { return None };
        Link::parse(fragment).ok()
    }

    pub(crate) fn path(&self) -> Option<&PathBuf> {
        match &self.location {
            Location::File(path) => Some(path),
            Location::Clipboard(_) | Location::Link(_) | Location::Address(_) => None,
        }
    }

    /// The same, read in each of these ways.
    pub(crate) fn read_as(&self, readings: &[Reading]) -> Vec<(Reading, Self)> {
        readings.iter().map(|&reading| (reading, Self { reading: Some(reading), ..self.clone() })).collect()
    }

    pub(crate) fn read(&self, rule_folders: &[PathBuf], progress: &Progress) -> Result<Loaded, ReadError> {
        let reader = Reader { progress: progress.clone(), reading: self.reading, ..reader(rule_folders) };
        match &self.location {
            Location::File(path) => reader.open(path),
            Location::Link(fragment) | Location::Address(fragment) => {
                Ok(Link::parse(fragment)?.read(reader)?)
            }
            Location::Clipboard(text) => {
                reader.read(text.as_bytes()).map_err(|error| error.in_file("The clipboard"))
            }
        }
    }

    /// Even a short text can describe a great many cells, but only through long numbers. A rule file may be slow
    /// to compile.
    pub(crate) fn is_quick(&self) -> bool {
        let Location::Clipboard(text) = &self.location else { return false };
        text.len() <= 50_000
            && !names_rule_file(text)
            && !text.as_bytes().windows(5).any(|five| five.iter().all(u8::is_ascii_digit))
    }
}

fn names_rule_file(text: &str) -> bool {
    let mut rules = text.lines().filter_map(|line| line.split_once("rule")?.1.trim_start().strip_prefix('='));
    text.contains("@RULE") || rules.any(|rule| rule.parse::<Rule>().is_err())
}

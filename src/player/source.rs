//! Reading what an element says: its attributes, and the text inside it.

use std::sync::Arc;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use crate::formats::link::{Link, LinkError, Showing};
use crate::formats::{Document, Loaded, ReadError, Reader};
use crate::model::pattern::Point;
use crate::model::rule::RuleError;
use crate::picture::Theme;
use crate::support::text::{excerpt, grouped, parse_count};
use crate::viewer::ViewerScript;

/// An element's attributes, as they were written.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Source {
    pub(super) pattern: Option<String>,
    pub(super) link: Option<String>,
    pub(super) text: String,
    pub(super) rule: Option<String>,
    pub(super) generation: Option<String>,
    pub(super) theme: Option<String>,
    pub(super) run: Option<String>,
    /// False if the reader has asked their system for less motion.
    pub(super) may_start: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum SourceError {
    #[error("this player has no pattern: give it a “pattern” or a “link”, or put a pattern's text inside it")]
    Nothing,
    #[error("this player has both a “pattern” and a “link”, and can show only one")]
    Both,
    #[error("the link can't be opened: {0}")]
    Link(LinkError),
    #[error("the pattern can't be shown: {0}")]
    Named(LinkError),
    #[error("the pattern can't be read: {0}")]
    Text(#[from] ReadError),
    #[error("the rule can't be used: {0}")]
    Rule(#[from] RuleError),
    #[error("the generation can't be used: {0}")]
    Generation(String),
    #[error("there is no theme called “{0}”: there are dark, light and high-contrast")]
    Theme(String),
}

/// A pattern, and how it is to be shown.
pub(super) struct Opened {
    /// As it is at first, and after Reset.
    pub(super) document: Document,
    pub(super) script: Option<Arc<ViewerScript>>,
    /// The cells in the order in which CreateLists reads them.
    pub(super) listed: Option<Arc<[Point]>>,
    pub(super) showing: Showing,
    /// A link to the whole app. A pattern that is too large has none.
    pub(super) link: Option<Link>,
    pub(super) theme: &'static Theme,
    /// A sentence for each thing that was guessed or ignored.
    pub(super) notes: Vec<String>,
}

impl Source {
    pub(super) fn open(&self) -> Result<Opened, SourceError> {
        let theme = match &self.theme {
            Some(name) => Theme::named(name.trim()).ok_or_else(|| SourceError::Theme(excerpt(name)))?,
            None => &Theme::all()[0],
        };
        let (mut loaded, link) = self.read()?;
        let mut showing = link.as_ref().map_or_else(Showing::default, |link| link.showing);
        let script = ViewerScript::of(&loaded.document).map(Arc::new);
        if let Some(script) = &script {
            loaded.drop_viewer_script_warning();
            loaded.warnings.extend(script.notice(&[]));
            loaded.document = script.opened(&loaded.document);
            showing.generation = showing.generation.or(script.opens_at);
            showing.is_running |= script.starts_running;
        }
        let Loaded { document, warnings: notes, listed, .. } = loaded;
        if let Some(text) = &self.generation {
            showing.generation = Some(parse_generation(text, &document)?);
        }
        if let Some(run) = &self.run {
            showing.is_running = !["0", "false"].contains(&run.as_str());
        }
        showing.is_running &= self.may_start;
        let link = link.or_else(|| Link::to(&document, Showing::default()).ok());
        Ok(Opened { document, script, listed, showing, link, theme, notes })
    }

    fn read(&self) -> Result<(Loaded, Option<Link>), SourceError> {
        match (&self.pattern, &self.link) {
            (Some(_), Some(_)) => Err(SourceError::Both),
            (None, Some(link)) => {
                let fragment = link.split_once('#').map_or(link.as_str(), |(_, fragment)| fragment);
                let unwrapped = Link::find(link).unwrap_or_else(|| fragment.trim().into());
                self.read_link(unwrapped).map_err(SourceError::Link)
            }
            (Some(rle), None) if rle.contains('!') => Ok((self.read_text(rle)?, None)),
            (Some(name), None) => self.read_link(field("pattern", name.trim())).map_err(SourceError::Named),
            (None, None) if self.text.trim().is_empty() => Err(SourceError::Nothing),
            (None, None) => Ok((self.read_text(&self.text)?, None)),
        }
    }

    fn read_link(&self, fragment: String) -> Result<(Loaded, Option<Link>), LinkError> {
        let rule = self.rule.as_ref().map(|rule| field("rule", rule)).unwrap_or_default();
        let link = Link::parse(&(fragment + &rule))?;
        Ok((link.read(Reader::default().keep_states(true))?, Some(link)))
    }

    fn read_text(&self, text: &str) -> Result<Loaded, SourceError> {
        let reader = Reader::default().keep_states(true);
        let rule = self.rule.as_ref().map(|rule| reader.parse_rule(rule)).transpose()?;
        Ok(Reader { rule, ..reader }.read(text.as_bytes())?)
    }
}

/// One more field for a link.
fn field(key: &str, value: &str) -> String {
    format!("&{key}={}", utf8_percent_encode(value, NON_ALPHANUMERIC))
}

fn parse_generation(text: &str, document: &Document) -> Result<u128, SourceError> {
    let generation = parse_count(text).map_err(SourceError::Generation)?;
    if generation < document.generation {
        let cause = format!("the cells are already at generation {}", grouped(document.generation));
        return Err(SourceError::Generation(cause));
    }
    Ok(generation)
}

//! What reading and writing know of a *script*: LifeViewer's commands, which stand between `[[` and `]]` in a
//! pattern's comments. The module `viewer` gives the words their meaning.

mod anchor;
#[cfg_attr(not(feature = "window"), allow(dead_code))]
mod labels;
mod words;

use std::collections::BTreeSet;

pub(crate) use anchor::Anchor;
#[cfg_attr(not(feature = "window"), allow(unused_imports))]
pub(crate) use labels::PlacedLabel;
pub(crate) use words::{ScriptLines, Word, changes_cells};

use super::{Document, Loaded};
use crate::support::text::listed;

const WARNING_START: &str = "The comments have LifeViewer's ";

impl Document {
    /// The words of its script, in order.
    pub(crate) fn viewer_script_words(&self) -> Vec<Word<'_>> {
        words::between_brackets(
            self.name.iter().chain(&self.author).chain(&self.comments).map(String::as_str),
        )
    }

    /// Where its script counts from.
    pub(crate) fn viewer_script_anchor(&self) -> Anchor {
        self.anchor.unwrap_or_else(|| Anchor::of(&self.pattern, self.generation))
    }

    /// The anchor, if it has a script. A document that takes other cells keeps this.
    pub(crate) fn lasting_anchor(&self) -> Option<Anchor> {
        self.anchor.or_else(|| (!self.viewer_script_words().is_empty()).then(|| self.viewer_script_anchor()))
    }

    /// Takes a line that gives the anchor out of the comments. Without one, the anchor is `assumed`.
    pub(super) fn read_anchor(&mut self, assumed: Anchor) {
        if self.viewer_script_words().is_empty() {
            return;
        }
        let line = self.comments.iter().position(|line| Anchor::parse(line).is_some());
        let written = line.and_then(|line| Anchor::parse(&self.comments.remove(line)));
        self.anchor = Some(written.unwrap_or(assumed));
        self.anchor = self.anchor_to_write();
    }

    /// The anchor, unless a reader would assume it.
    pub(super) fn anchor_to_write(&self) -> Option<Anchor> {
        let anchor = self.anchor.filter(|_| !self.viewer_script_words().is_empty())?;
        (anchor != Anchor::of(&self.pattern, self.generation)).then_some(anchor)
    }

    /// The commands in its script that change the cells.
    pub(crate) fn commands_changing_cells(&self) -> BTreeSet<&'static str> {
        let mut found = BTreeSet::new();
        let mut previous = "";
        for word in self.viewer_script_words() {
            let Word::Plain(word) = word else { continue };
            // After `COLOR`, a word such as `PASTE` only names what is to be coloured.
            if !["COLOR", "COLOUR"].iter().any(|colour| previous.eq_ignore_ascii_case(colour)) {
                found.extend(changes_cells(word));
            }
            previous = word;
        }
        found
    }

    /// Whether LifeViewer, which knows of no anchor, would paste other cells or at other times than Vivify does.
    pub(super) fn pastes_differ_in_lifeviewer(&self) -> bool {
        self.anchor_to_write().is_some() && self.commands_changing_cells().contains("PASTE")
    }
}

/// What to say when these commands, which change the cells, were not carried out.
pub(crate) fn warning<'a>(commands: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let commands: Vec<String> = commands.into_iter().map(str::to_owned).collect();
    let what = match commands.len() {
        0 => return None,
        1 => format!("command {}, which changes the cells. It was", listed(commands)),
        _ => format!("commands {}, which change the cells. They were", listed(commands)),
    };
    Some(format!("{WARNING_START}{what} not carried out, so the outcome may differ."))
}

impl Loaded {
    /// Drops the warning that commands weren't carried out, for a caller that carries them out and says what it ignores.
    pub(crate) fn drop_viewer_script_warning(&mut self) {
        self.warnings.retain(|warning| !warning.starts_with(WARNING_START));
    }
}

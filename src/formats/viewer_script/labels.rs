//! The labels that are put on the grid by hand. Each is one comment, which is LifeViewer's `LABEL` command.

use std::fmt;

use super::words::between_brackets;
use crate::formats::Document;
use crate::model::pattern::{Point, Rect};
use crate::support::text::printable;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlacedLabel {
    pub(crate) cell: Point,
    /// The zoom at which it has its usual size: pixels a cell, or if it is negative, cells a pixel.
    pub(crate) zoom: i32,
    pub(crate) text: String,
}

impl PlacedLabel {
    /// Reads what `to_string` writes.
    fn parse(line: &str) -> Option<Self> {
        let (numbers, text) = line.strip_prefix("[[ LABEL ")?.strip_suffix("\" ]]")?.split_once(" \"")?;
        let [x, y, zoom] = numbers.split(' ').collect::<Vec<_>>()[..] else { return None };
        let cell = Point::new(x.parse().ok()?, y.parse().ok()?);
        let label = Self { cell, zoom: zoom.parse().ok()?, text: text.replace("##", "#") };
        (label.to_string() == line).then_some(label)
    }
}

/// Whatever would end the text or the commands is changed, and `#` is doubled, since it would start a name.
impl fmt::Display for PlacedLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text =
            printable(&self.text).replace('"', "”").replace('#', "##").replace(']', ")").replace('[', "(");
        write!(f, "[[ LABEL {} {} {} \"{}\" ]]", self.cell.x, self.cell.y, self.zoom, text.trim())
    }
}

impl Document {
    pub(crate) fn placed_labels(&self) -> impl Iterator<Item = PlacedLabel> {
        self.comments.iter().filter_map(|line| PlacedLabel::parse(line))
    }

    /// With `label` in place of any other on its cell. One without text only removes that.
    pub(crate) fn with_label(&self, label: &PlacedLabel) -> Self {
        let mut document = self.clone();
        document.comments.retain(|line| PlacedLabel::parse(line).is_none_or(|old| old.cell != label.cell));
        if !printable(&label.text).trim().is_empty() {
            document.comments.push(label.to_string());
        }
        document
    }

    /// With the labels that are in `area` moved, and without the others.
    pub(crate) fn with_labels_moved(&self, by: Point, area: Rect) -> Self {
        let moved = |line: &String| match PlacedLabel::parse(line) {
            Some(label) if !area.contains(label.cell) => None,
            Some(label) => Some(PlacedLabel { cell: label.cell + by, ..label }.to_string()),
            None => Some(line.clone()),
        };
        Self { comments: self.comments.iter().filter_map(moved).collect(), ..self.clone() }
    }

    pub(crate) fn has_commands_besides_labels(&self) -> bool {
        let lines = self.name.iter().chain(&self.author).chain(&self.comments);
        !between_brackets(lines.map(String::as_str).filter(|line| PlacedLabel::parse(line).is_none()))
            .is_empty()
    }
}

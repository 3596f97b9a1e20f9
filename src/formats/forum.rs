//! A pattern as people post it: RLE in a code block, which a forum's LifeViewer shows.

use super::{Document, WriteError, rule_text};
use crate::model::pattern::{Pattern, Point, Rect};

impl Document {
    /// Only these cells, which were selected in `area`, with the labels that are there.
    pub(crate) fn part(&self, pattern: Pattern, area: Rect) -> Self {
        let labels = self.placed_labels().filter(|label| area.contains(label.cell));
        Self {
            pattern,
            rule: self.rule,
            comments: labels.map(|label| label.to_string()).collect(),
            ..Self::default()
        }
    }

    /// The cells lose their position and generation, unless a grid or LifeViewer's commands depend on those. A rule that
    /// isn't built in follows in a block of its own.
    pub(crate) fn to_forum_post(&self) -> Result<String, WriteError> {
        let is_tied =
            self.has_commands_besides_labels() || !self.rule.topology().is_plane() || self.rule.alternates();
        let corner = self.pattern.bounds().map(|bounds| bounds.corner()).unwrap_or_default();
        let way = Point::default() - corner;
        let document = match self.pattern.moved(way).filter(|_| !is_tied) {
            Some(pattern) => {
                Self { pattern, generation: 0, anchor: None, ..self.with_labels_moved(way, Rect::UNIVERSE) }
            }
            None => self.clone(),
        };
        let blocks = [Some(document.to_rle_without_rule_text()?), rule_text::to_carry(&self.rule)];
        Ok(blocks.into_iter().flatten().map(|text| code_block(&text)).collect())
    }
}

/// Nothing in the text can end the block.
fn code_block(text: &str) -> String {
    format!("[code]{}\n[/code]\n", text.trim_end().replace("[/", "[ /"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::viewer_script::PlacedLabel;

    #[test]
    fn a_post_reads_back_with_its_labels_on_the_same_cells() {
        let glider = Document::built_in("glider").unwrap();
        let far = Document {
            pattern: glider.pattern.shifted(Point::new(-40, 70)),
            generation: 9,
            ..glider.clone()
        };
        let label =
            PlacedLabel { cell: Point::new(-38, 75), zoom: 8, text: "\"in\" #1 ]] [/code] STOP 4".into() };
        let mut labelled = far.with_label(&PlacedLabel { text: "old".into(), ..label }).with_label(&label);
        labelled.comments.push("[/CODE] is text".into());
        let post = labelled.to_forum_post().unwrap();
        assert!(post.starts_with("[code]#N glider") && post.ends_with("!\n[/code]\n"), "{post}");
        assert_eq!(post.to_lowercase().matches("[/code]").count(), 1);
        let read = Document::read(post.as_bytes()).unwrap().document;
        assert!(read.pattern == glider.pattern && !read.has_commands_besides_labels());
        assert_eq!(read.placed_labels().map(|label| label.cell).collect::<Vec<_>>(), [Point::new(2, 5)]);
    }
}

//! MCell (`.mcl`): run-length encoded cells on `#L` lines.

use super::ReadError;
use super::draft::Draft;
use super::lines::Lines;
use super::runs::Decoder;
use crate::pattern::Point;
use crate::rule::{Edges, Topology};
use crate::text::excerpt;

pub(super) fn read(lines: &mut Lines, draft: &mut Draft) -> Result<(), ReadError> {
    let mut decoder = Decoder::new(Point::default());
    let (mut board, mut wraps, mut has_own_rule) = (None, false, false);
    let mut foreign_game = None;
    while let Some(line) = lines.next_line()? {
        let Some((tag, text)) = line.directive() else {
            if !line.text().is_empty() {
                draft.skip_prose(&line, || line.error("every line of an MCell file starts with “#”"));
            }
            continue;
        };
        match (tag.to_ascii_uppercase().as_str(), text.trim()) {
            ("GAME", game)
                if !matches!(game.to_lowercase().as_str(), "life" | "generations" | "larger than life") =>
            {
                foreign_game =
                    Some(line.error(format!("MCell's “{}” rules aren't supported", excerpt(game))));
            }
            // Golly's name for the rule outranks MCell's own.
            ("GOLLY", rule) => {
                draft.set_rule(rule, line.number)?;
                (foreign_game, has_own_rule) = (None, true);
            }
            ("RULE", rule) if !has_own_rule && foreign_game.is_none() => draft.set_rule(rule, line.number)?,
            ("BOARD", size) => {
                let sides = size
                    .split_once(['x', 'X'])
                    .map(|(width, height)| (width.trim().parse(), height.trim().parse()));
                let Some((Ok(width), Ok(height))) = sides else {
                    return Err(line.error("a board's size is written as in 60x40"));
                };
                board = Some((width, height, line.number));
            }
            ("WRAP", flag) => wraps = flag != "0",
            ("D", _) => draft.labelled_comment(text),
            ("L", cells) => {
                foreign_game.take().map_or(Ok(()), Err)?;
                draft.meet_cells()?;
                // MCell's Life colours its cells by age, so any letter is alive.
                let cells: Vec<u8> = cells
                    .bytes()
                    .map(|c| if c.is_ascii_uppercase() && !draft.has_marks { b'o' } else { c })
                    .collect();
                decoder.feed(&cells, draft).map_err(|cause| line.error(cause))?;
            }
            _ => {}
        }
    }
    foreign_game.map_or(Ok(()), Err)?;
    decoder.flush(draft).map_err(ReadError::new)?;
    if let Some((width, height, line)) = board {
        let edges = if wraps { Edges::Torus { shift_x: 0, shift_y: 0 } } else { Edges::Walls };
        let topology =
            Topology::new(edges, width, height).map_err(|cause| ReadError::on_line(line, cause))?;
        draft.document.rule = draft.document.rule.on(topology);
        // As in Golly, it moves by half its own size, whatever blank rows and columns come first.
        let pattern = std::mem::take(&mut draft.cells).build();
        let shift = pattern.bounds().map(|bounds| bounds.corner() - bounds.centre());
        draft.document.pattern = shift.and_then(|shift| pattern.moved(shift)).unwrap_or(pattern);
    }
    Ok(())
}

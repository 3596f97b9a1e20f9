//! Which cells go on which pixels, and painting them there.

use std::io;

use super::{Style, Theme};
use crate::pattern::{Pattern, Point, Rect};
use crate::rule::Rule;
use crate::text::grouped;

const MARGIN: i64 = 2;
const LARGEST_CELL: u32 = 24;
const MOST_PIXELS: u128 = 1 << 26;
/// In the palette a coverage stands for itself. None is even, but for 0, so this index is free.
const GRID_LINE: u8 = 2;

pub(super) struct Canvas {
    /// The texels shown, each 2^`level` cells across and `scale` pixels across.
    pub(super) texels: Rect,
    pub(super) level: u8,
    pub(super) scale: usize,
    pub(super) has_grid_lines: bool,
    pub(super) width: usize,
    pub(super) height: usize,
}

impl Canvas {
    /// A canvas for cells within `bounds`, or for the whole grid if that is bounded and not much larger.
    pub(super) fn around(bounds: Option<Rect>, rule: &Rule, style: &Style) -> io::Result<Self> {
        let cells = bounds.unwrap_or(Rect::sized(Point::default(), 1, 1)).padded(MARGIN);
        let grid = rule.topology().area();
        let area = style.area.unwrap_or(if grid.area() <= (1 << 16).max(cells.area().saturating_mul(4)) {
            grid
        } else {
            cells
        });
        let mut canvas = match style.scale {
            None => Self::fitted(area, style.longest_side, LARGEST_CELL),
            Some(scale) => Self::new(area, 0, scale as usize),
        };
        check_size(
            [canvas.texels.width(), canvas.texels.height()]
                .map(|side| u128::from(side) * canvas.scale as u128),
        )?;
        canvas.has_grid_lines = style.grid_lines && canvas.scale >= 6;
        Ok(canvas)
    }

    pub(super) fn fitted(area: Rect, longest_side: u32, largest_cell: u32) -> Self {
        let side_at = |level: u8| area.coarsened(level).width().max(area.coarsened(level).height());
        let level = (0..62).find(|&level| side_at(level) <= longest_side.into()).unwrap_or(62);
        let scale =
            if level == 0 { (u64::from(longest_side) / side_at(0)).min(largest_cell.into()) } else { 1 };
        Self::new(area, level, scale as usize)
    }

    fn new(area: Rect, level: u8, scale: usize) -> Self {
        let texels = area.coarsened(level);
        let [width, height] =
            [texels.width(), texels.height()].map(|side| (side as usize).saturating_mul(scale));
        Self { texels, level, scale, has_grid_lines: false, width, height }
    }

    /// A palette index for each pixel, with the canvas moved right and down by `pan` pixels.
    pub(super) fn paint(&self, pattern: &Pattern, pan: [i64; 2]) -> Vec<u8> {
        let scale = self.scale as i64;
        let gap = i64::from(self.has_grid_lines);
        let mut pixels = vec![0; self.width * self.height];
        if self.has_grid_lines {
            let is_line = |pixel: usize, pan: i64| (pixel as i64 + pan).rem_euclid(scale) == 0;
            for (y, row) in pixels.chunks_mut(self.width).enumerate() {
                (0..self.width)
                    .filter(|&x| is_line(x, pan[0]) || is_line(y, pan[1]))
                    .for_each(|x| row[x] = GRID_LINE);
            }
        }
        let seen = self.texels.moved(Point::new(pan[0] / scale, pan[1] / scale)).padded(1);
        pattern.for_each_texel(self.level, seen, |texel, look| {
            let at = texel - self.texels.corner();
            let span = |texel: i64, pan: i64, length: usize| {
                let clip = |pixel: i64| (pixel - pan).clamp(0, length as i64) as usize;
                clip(texel * scale + gap)..clip((texel + 1) * scale)
            };
            for y in span(at.y, pan[1], self.height) {
                pixels[y * self.width..][span(at.x, pan[0], self.width)].fill(look.coverage);
            }
        });
        pixels
    }
}

pub(super) fn check_size([width, height]: [u128; 2]) -> io::Result<()> {
    if width.max(height) > Style::LONGEST_SIDE.into() || width * height > MOST_PIXELS {
        let (width, height) = (grouped(width), grouped(height));
        return Err(io::Error::other(format!(
            "{width} × {height} pixels is over the limit of 16,384 a side and 67 million in all"
        )));
    }
    Ok(())
}

/// Red, green and blue for each index that `paint` uses.
pub(super) fn palette(theme: &Theme) -> Vec<u8> {
    (0..=255)
        .flat_map(|index| if index == GRID_LINE { theme.grid_line.0 } else { theme.shade(index).0 })
        .collect()
}

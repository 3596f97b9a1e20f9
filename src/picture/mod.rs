//! Pictures of patterns, as PNG, SVG and GIF. None of this needs a display.

mod animation;
mod canvas;
mod colours;
pub(crate) mod fonts;
mod icons;
mod lens;
mod look;
mod painter;
mod palette;
mod scene;
mod svg;
pub(crate) mod theme;
mod tiling;

use std::io;
use std::path::Path;

use crate::model::rule::{Rule, Tiling};
use canvas::Canvas;
#[cfg_attr(not(feature = "window"), allow(unused_imports))]
pub(crate) use colours::{StateColours, scattered};
pub(crate) use icons::StateIcons;
pub(crate) use lens::Shot;
use painter::Painter;
pub(crate) use scene::Direction;
pub(crate) use theme::Theme;

use crate::formats::{Document, WriteError, write_atomically};
use crate::model::pattern::texels::Texel;
use crate::model::pattern::{Pattern, Rect};
use crate::support::progress::Progress;

/// How a picture should look. Whatever isn't set is chosen to suit the pattern.
#[derive(Clone, Copy)]
pub struct Style {
    pub(crate) theme: &'static Theme,
    /// The cells to show.
    pub(crate) area: Option<Rect>,
    /// Pixels for each cell. Without it, the picture is as large as fits in `longest_side`.
    pub(crate) scale: Option<u32>,
    pub(crate) longest_side: u32,
    pub(crate) grid_lines: bool,
    /// Whether a rule's icons are drawn, where the cells are large enough.
    pub(crate) icons: bool,
    pub(crate) frames: Option<u32>,
    /// Generations from one frame to the next.
    pub(crate) step: Option<u64>,
    pub(crate) frames_per_second: u32,
}

impl Style {
    pub(crate) const LONGEST_SIDE: u32 = 16_384;
    pub(crate) const MOST_FRAMES: u32 = 10_000;

    pub(crate) fn new(theme: &'static Theme) -> Self {
        Self {
            theme,
            area: None,
            scale: None,
            longest_side: 800,
            grid_lines: true,
            icons: true,
            frames: None,
            step: None,
            frames_per_second: 10,
        }
    }

    /// The usual style in one of the themes of `vivify render`, such as `light`. It is `None` if there is no such theme.
    pub fn themed(name: &str) -> Option<Self> {
        Theme::named(name).map(Self::new)
    }

    /// Shows these cells, and not the whole pattern.
    #[must_use]
    pub fn area(self, area: Rect) -> Self {
        Self { area: Some(area), ..self }
    }

    /// Gives each cell this many pixels on a side, and at least one.
    #[must_use]
    pub fn scale(self, pixels: u32) -> Self {
        Self { scale: Some(pixels.max(1)), ..self }
    }

    /// Whether lines are drawn between cells that are large enough. They are unless this says otherwise.
    #[must_use]
    pub fn grid_lines(self, grid_lines: bool) -> Self {
        Self { grid_lines, ..self }
    }

    /// Gives a GIF this many frames, from 1 to 10,000, and not one period.
    #[must_use]
    pub fn frames(self, frames: u32) -> Self {
        Self { frames: Some(frames.clamp(1, Self::MOST_FRAMES)), ..self }
    }
}

/// The dark theme, and at most 800 pixels on a side.
impl Default for Style {
    fn default() -> Self {
        Self::new(&Theme::all()[0])
    }
}

impl Document {
    /// Draws the pattern as a PNG, an SVG or an animated GIF, as the file's extension says.
    ///
    /// ```
    /// use vivify::{Document, Style};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("glider.gif");
    /// let glider = Document::read("xq4_153".as_bytes())?.document;
    /// glider.save_picture(&path, &Style::default().scale(12).grid_lines(false))?;
    /// assert!(std::fs::read(&path)?.starts_with(b"GIF89a"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save_picture(&self, path: impl AsRef<Path>, style: &Style) -> Result<(), WriteError> {
        save(&self.at(self.moment()), style, path.as_ref(), &Progress::default())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PictureFormat {
    Png,
    Svg,
    Gif,
}

impl PictureFormat {
    pub(crate) const ALL: [Self; 3] = [Self::Png, Self::Svg, Self::Gif];

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Gif => "gif",
        }
    }

    pub(crate) fn of_path(path: &Path) -> Result<Self, WriteError> {
        let is_named = |format: &Self| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(format.extension()))
        };
        Self::ALL
            .into_iter()
            .find(is_named)
            .ok_or_else(|| WriteError::about(path, "the name must end in .png, .svg or .gif"))
    }
}

/// Writes the kind of picture that the file's extension names.
pub(crate) fn save(
    document: &Document,
    style: &Style,
    path: &Path,
    progress: &Progress,
) -> Result<(), WriteError> {
    let format = PictureFormat::of_path(path)?;
    write_atomically(path, progress, |out| {
        let still =
            || Canvas::around(document.rule.tiling().extent(&document.pattern), &document.rule, style);
        match format {
            PictureFormat::Png => write_png(document, &still()?, style.theme, out),
            PictureFormat::Svg => svg::write(document, &still()?, style.theme, out),
            PictureFormat::Gif => animation::write(&document.moment(), style, progress, out),
        }
    })
}

fn write_png(document: &Document, canvas: &Canvas, theme: &Theme, out: &mut dyn io::Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, canvas.width as u32, canvas.height as u32);
    encoder.set_color(png::ColorType::Indexed);
    let painter = Painter::new(theme, &document.rule, canvas);
    encoder.set_palette(painter.palette());
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&painter.paint(canvas, &document.pattern, [0, 0]))?;
    Ok(writer.finish()?)
}

/// A small picture of the whole pattern, in `side` × `side` pixels, for [`StateColours::shade`] to colour.
#[cfg_attr(not(feature = "window"), allow(dead_code))]
pub(crate) fn thumbnail(pattern: &Pattern, rule: &Rule, side: usize) -> Vec<Texel> {
    let (mut pixels, tiling) = (vec![Texel::default(); side * side], rule.tiling());
    let Some(extent) = tiling.extent(pattern) else { return pixels };
    let page = extent.padded(i64::from(tiling == Tiling::Hexagons));
    let canvas = Canvas::fitted(page, tiling, side as u32, side as u32 / 6);
    // A faint pixel would be shaded too strongly for the edge of a hexagon.
    let ink = |pixel: Option<Texel>| {
        pixel.filter(|pixel| !canvas.has_soft_edges() || pixel.coverage > 100).unwrap_or_default()
    };
    let margin = (side - canvas.height) / 2 * side + (side - canvas.width) / 2;
    for (y, row) in canvas.paint(pattern, [0, 0], ink).chunks(canvas.width).enumerate() {
        pixels[margin + y * side..][..canvas.width].copy_from_slice(row);
    }
    pixels
}

#[cfg(test)]
mod tests;

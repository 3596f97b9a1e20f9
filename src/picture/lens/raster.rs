//! A figure as pixels, in the monospaced type that the window uses.

use std::io::{self, Write};

use ab_glyph::{Font, FontRef, point};
use rustc_hash::FxHashMap;
use tiny_skia::{FillRule, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash, Transform};

use super::shape::{DASHES, Figure, LETTER, Outline, Shape, diamond_corners};
use crate::picture::theme::Colour;

pub(super) fn write_png(figure: &Figure, out: &mut dyn Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, figure.size[0], figure.size[1]);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&colours_of(&paint(figure)?).flatten().collect::<Vec<_>>())?;
    Ok(writer.finish()?)
}

/// For a GIF: some colours, and the blends between each two that smooth edges need.
pub(super) struct Palette {
    colours: Vec<[u8; 3]>,
    nearest: FxHashMap<[u8; 3], u8>,
}

impl Palette {
    /// The `pure` colours and their blends, and then as many `others` as there is room for.
    pub(super) fn between(pure: &[Colour; 9], others: impl Iterator<Item = Colour>) -> Self {
        let pairs = (0..pure.len()).flat_map(|a| (0..a).map(move |b| (pure[a], pure[b])));
        let blends = pairs.flat_map(|(a, b)| (1..7u8).map(move |part| a.towards(b, f32::from(part) / 7.0)));
        let colours =
            pure.iter().copied().chain(blends).chain(others).take(256).map(|colour| colour.0).collect();
        Self { colours, nearest: FxHashMap::default() }
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        self.colours.concat()
    }

    pub(super) fn indices(&mut self, figure: &Figure) -> io::Result<Vec<u8>> {
        let index = |wanted: [u8; 3]| {
            *self.nearest.entry(wanted).or_insert_with(|| {
                let distance = |colour: [u8; 3]| {
                    (0..3).map(|at| u32::from(colour[at].abs_diff(wanted[at])).pow(2)).sum::<u32>()
                };
                (0..self.colours.len()).min_by_key(|&at| distance(self.colours[at])).unwrap_or(0) as u8
            })
        };
        Ok(colours_of(&paint(figure)?).map(index).collect())
    }
}

/// Every pixel is opaque.
fn colours_of(pixels: &Pixmap) -> impl Iterator<Item = [u8; 3]> {
    pixels.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()])
}

fn paint(figure: &Figure) -> io::Result<Pixmap> {
    let font = FontRef::try_from_slice(crate::picture::fonts::MONOSPACE).map_err(io::Error::other)?;
    let mut pixels = Pixmap::new(figure.size[0], figure.size[1]).ok_or(io::ErrorKind::OutOfMemory)?;
    for &(ref shape, colour) in &figure.shapes {
        let (outline, stroke) = match *shape {
            Shape::Filled(outline) => (outline, None),
            Shape::Stroked { outline, width } => (outline, Some(Stroke { width, ..Stroke::default() })),
            Shape::Dashed { outline, width } => (
                outline,
                Some(Stroke { width, dash: StrokeDash::new(DASHES.into(), 0.0), ..Stroke::default() }),
            ),
            Shape::Text { ref text, start, size } => {
                paint_text(&mut pixels, &font, text, start, size, colour);
                continue;
            }
        };
        let Some(path) = path_of(outline) else { continue };
        let mut ink = Paint::default();
        ink.set_color_rgba8(colour.0[0], colour.0[1], colour.0[2], u8::MAX);
        match stroke {
            None => pixels.fill_path(&path, &ink, FillRule::Winding, Transform::identity(), None),
            Some(stroke) => pixels.stroke_path(&path, &ink, &stroke, Transform::identity(), None),
        }
    }
    Ok(pixels)
}

fn path_of(outline: Outline) -> Option<Path> {
    match outline {
        Outline::Box { corner: [x, y], size: [width, height] } => {
            tiny_skia::Rect::from_xywh(x, y, width, height).map(PathBuilder::from_rect)
        }
        Outline::Circle { centre: [x, y], radius } => PathBuilder::from_circle(x, y, radius),
        Outline::Diamond { centre, radius } => {
            let [[x, y], others @ ..] = diamond_corners(centre, radius);
            let mut path = PathBuilder::new();
            path.move_to(x, y);
            others.into_iter().for_each(|[x, y]| path.line_to(x, y));
            path.close();
            path.finish()
        }
    }
}

fn paint_text(
    pixels: &mut Pixmap,
    font: &FontRef,
    text: &str,
    [left, baseline]: [f32; 2],
    size: f32,
    ink: Colour,
) {
    // The crate scales type by its whole height, and SVG by its em.
    let scale = size * font.height_unscaled() / font.units_per_em().unwrap_or(1.0);
    let (width, height) = (pixels.width() as usize, pixels.height() as usize);
    let (pixels, _) = pixels.data_mut().as_chunks_mut::<4>();
    for (at, letter) in text.chars().enumerate() {
        let start = point(left + at as f32 * LETTER * size, baseline.round());
        let Some(glyph) = font.outline_glyph(font.glyph_id(letter).with_scale_and_position(scale, start))
        else {
            continue;
        };
        let corner = glyph.px_bounds().min;
        glyph.draw(|x, y, coverage| {
            let (x, y) = ((corner.x + x as f32) as usize, (corner.y + y as f32) as usize);
            if x < width && y < height {
                let [under @ .., _] = &mut pixels[y * width + x];
                *under = Colour(*under).towards(ink, coverage.min(1.0)).0;
            }
        });
    }
}

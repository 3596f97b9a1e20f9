//! Labels and captions, set in the type that the window uses.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, OutlineCurve};
use tiny_skia::{Path, PathBuilder, Transform};

use crate::picture::theme::Colour;
use crate::picture::{Theme, fonts};
use crate::viewer::{Alignment, ShownLabel};

static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(fonts::PROPORTIONAL).expect("the font is built in"));

/// In pixels.
const CAPTION_SIZE: f64 = 24.0;
/// How far the baseline lies below the middle of a line, as a part of the type's size.
const BASELINE: f32 = 0.35;

pub(super) struct Text {
    pub(super) lines: Vec<String>,
    /// The type's size in pixels, which is also the distance from line to line.
    pub(super) size: f32,
    /// Where the middle of the first line is in the frame.
    pub(super) middle: [f32; 2],
    pub(super) angle: f32,
    pub(super) alignment: Alignment,
    pub(super) colour: Colour,
    pub(super) opacity: f32,
    pub(super) shadow: Option<Colour>,
}

impl Text {
    pub(super) fn label(label: &ShownLabel, middle: [f64; 2], magnification: f64, theme: &Theme) -> Self {
        let colour = label.colour.map_or(theme.text, Colour);
        Self {
            lines: label.text.lines().map(str::to_owned).collect(),
            size: (label.size * magnification) as f32,
            middle: middle.map(|pixels| pixels as f32),
            angle: label.angle as f32,
            alignment: label.alignment,
            colour,
            opacity: label.opacity as f32,
            shadow: label.has_shadow.then(|| theme.shadow_for(colour)),
        }
    }

    /// At the foot of a frame of this size, and small enough to fit across it.
    pub(super) fn caption(
        caption: &str,
        [width, height]: [f64; 2],
        magnification: f64,
        colour: Colour,
        theme: &Theme,
    ) -> Self {
        let lines: Vec<String> = caption.lines().map(str::to_owned).collect();
        let size = ((CAPTION_SIZE * magnification) as f32).min(0.92 * width as f32 / widest(&lines));
        let middle = [width as f32 / 2.0, height as f32 - size * (lines.len() as f32 + 0.5)];
        Self {
            lines,
            size,
            middle,
            angle: 0.0,
            alignment: Alignment::Centre,
            colour,
            opacity: 1.0,
            shadow: Some(theme.shadow_for(colour)),
        }
    }

    /// Where the lines start, end or are centred, as their alignment says, in pixels right of the middle.
    pub(super) fn anchor(&self) -> f32 {
        self.size * widest(&self.lines) * (self.share_before_anchor() - 0.5)
    }

    fn share_before_anchor(&self) -> f32 {
        match self.alignment {
            Alignment::Left => 0.0,
            Alignment::Centre => 0.5,
            Alignment::Right => 1.0,
        }
    }

    /// In pixels below the middle of the first line.
    pub(super) fn baseline(&self, line: usize) -> f32 {
        self.size * (line as f32 + BASELINE)
    }

    /// The width of the stroke that surrounds the letters as their shadow.
    pub(super) fn shadow_width(&self) -> f32 {
        (self.size / 6.0).max(2.0)
    }

    /// The letters' outlines, in the frame's pixels.
    pub(super) fn outline(&self) -> Option<Path> {
        let (mut path, anchor, scale) = (PathBuilder::new(), self.anchor(), self.size / units_per_em());
        for (number, line) in self.lines.iter().enumerate() {
            let mut left = anchor - self.size * width(line) * self.share_before_anchor();
            for glyph in line.chars().map(|letter| FONT.glyph_id(letter)) {
                let place = Transform::from_row(scale, 0.0, 0.0, -scale, left, self.baseline(number));
                let letter =
                    FONT.outline(glyph).and_then(|outline| path_of(&outline.curves)?.transform(place));
                if let Some(letter) = letter {
                    path.push_path(&letter);
                }
                left += scale * FONT.h_advance_unscaled(glyph);
            }
        }
        path.finish()?
            .transform(Transform::from_rotate(self.angle).post_translate(self.middle[0], self.middle[1]))
    }
}

fn units_per_em() -> f32 {
    FONT.units_per_em().unwrap_or(1000.0)
}

/// As a multiple of the type's size.
fn width(line: &str) -> f32 {
    line.chars().map(|letter| FONT.h_advance_unscaled(FONT.glyph_id(letter))).sum::<f32>() / units_per_em()
}

fn widest(lines: &[String]) -> f32 {
    lines.iter().map(|line| width(line)).fold(0.0, f32::max)
}

fn path_of(curves: &[OutlineCurve]) -> Option<Path> {
    let (mut path, mut pen) = (PathBuilder::new(), None);
    for curve in curves {
        let (OutlineCurve::Line(from, to)
        | OutlineCurve::Quad(from, _, to)
        | OutlineCurve::Cubic(from, _, _, to)) = *curve;
        if pen.replace(to) != Some(from) {
            path.move_to(from.x, from.y);
        }
        match *curve {
            OutlineCurve::Line(..) => path.line_to(to.x, to.y),
            OutlineCurve::Quad(_, via, _) => path.quad_to(via.x, via.y, to.x, to.y),
            OutlineCurve::Cubic(_, first, second, _) => {
                path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y)
            }
        }
    }
    path.finish()
}

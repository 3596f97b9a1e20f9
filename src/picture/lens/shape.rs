//! A picture as shapes and text, in pixels, ready to be painted or written as SVG.

use crate::picture::theme::Colour;

/// A letter's width, as a part of the type's size. Nearly all monospaced type agrees on it.
pub(super) const LETTER: f32 = 0.602;

pub(super) struct Figure {
    pub(super) size: [u32; 2],
    pub(super) title: String,
    /// From the back to the front.
    pub(super) shapes: Vec<(Shape, Colour)>,
}

pub(super) enum Shape {
    Filled(Outline),
    Stroked {
        outline: Outline,
        width: f32,
    },
    Dashed {
        outline: Outline,
        width: f32,
    },
    /// `start` is the left end of the baseline.
    Text {
        text: String,
        start: [f32; 2],
        size: f32,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Outline {
    Box { corner: [f32; 2], size: [f32; 2] },
    Circle { centre: [f32; 2], radius: f32 },
    Diamond { centre: [f32; 2], radius: f32 },
}

pub(super) const DASHES: [f32; 2] = [7.0, 5.0];

pub(super) fn diamond_corners([x, y]: [f32; 2], radius: f32) -> [[f32; 2]; 4] {
    [[x, y - radius], [x + radius, y], [x, y + radius], [x - radius, y]]
}

//! The sizes at which cells can be shown.

use crate::support::text::{counted, grouped};

/// Positions are kept in these parts of a cell. Every cell size divides it.
pub(super) const PARTS: i128 = 1920;
const CELL_SIZES: [u8; 20] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 24, 30, 40, 48, 60, 80, 96, 120, 160];
/// At 2^56 cells a pixel, the whole universe is 128 pixels across.
const FURTHEST: i8 = -56;

/// From 0 up, an index into the cell sizes. Below, a pixel is 2^−n cells across.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Zoom(i8);

impl Zoom {
    const FURTHEST: Self = Self(FURTHEST);

    pub(super) fn all() -> impl DoubleEndedIterator<Item = Self> {
        (FURTHEST..CELL_SIZES.len() as i8).map(Self)
    }

    pub(super) fn by(self, notches: i32) -> Self {
        Self((i32::from(self.0) + notches).clamp(FURTHEST.into(), CELL_SIZES.len() as i32 - 1) as i8)
    }

    pub(super) fn notches_from(self, other: Self) -> i32 {
        i32::from(self.0) - i32::from(other.0)
    }

    /// The least zoom at which a cell is this many pixels across.
    pub(crate) fn showing(pixels_per_cell: f64) -> Self {
        Self::all().find(|zoom| zoom.pixels_per_cell() >= pixels_per_cell).unwrap_or(Self(0).by(100))
    }

    /// The greatest zoom at which a cell is no more than this many pixels across.
    pub(crate) fn at_most(pixels_per_cell: f64) -> Self {
        Self::all().rfind(|zoom| zoom.pixels_per_cell() <= pixels_per_cell).unwrap_or(Self::FURTHEST)
    }

    pub(super) fn nearest(pixels_per_cell: f64) -> Self {
        let miss = |zoom: &Self| (zoom.pixels_per_cell() / pixels_per_cell).ln().abs();
        Self::all().min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(Self::FURTHEST)
    }

    /// A texel is 2^level cells across.
    pub(crate) fn texel_level(self) -> u8 {
        self.0.min(0).unsigned_abs()
    }

    pub(crate) fn pixels_per_texel(self) -> u8 {
        CELL_SIZES[self.0.max(0) as usize]
    }

    pub(crate) fn pixels_per_cell(self) -> f64 {
        PARTS as f64 / self.parts_per_pixel() as f64
    }

    pub(super) fn parts_per_pixel(self) -> i128 {
        (PARTS << self.texel_level()) / i128::from(self.pixels_per_texel())
    }

    pub(crate) fn label(self) -> String {
        match self.texel_level() {
            0 => format!("{} a cell", counted(self.pixels_per_texel().into(), "pixel")),
            level @ 1..=10 => format!("{} cells a pixel", grouped(1 << level)),
            level => format!("2^{level} cells a pixel"),
        }
    }
}

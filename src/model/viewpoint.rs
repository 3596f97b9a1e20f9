//! Which part of the grid is looked at.

use serde::{Deserialize, Serialize};

/// The cell in the middle of the view, and the zoom.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Viewpoint {
    pub(crate) centre: (i64, i64),
    pub(crate) pixels_per_cell: f64,
}

impl Viewpoint {
    /// Its zoom, or as much less as lets a span of cells fit a canvas. Each is a width and a height.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn zoom_to_fit(self, span: [u64; 2], canvas: [f64; 2]) -> f64 {
        self.pixels_per_cell.min(canvas[0] / span[0] as f64).min(canvas[1] / span[1] as f64)
    }
}

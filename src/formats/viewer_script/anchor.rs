//! Where a script counts from.
//!
//! LifeViewer counts a script's times from the file's generation, and its camera from the middle of the file's cells.
//! So the same script would mean something else in a file that was saved after running or editing. Such a file gets one
//! more comment, which says where the script counted from at first.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::pattern::{Pattern, Point, Rect};

const START: &str = "Vivify counts LifeViewer's commands from generation ";
const BEFORE_MIDDLE: &str = " and the cell ";
const PASTED: &str = " The pastes of that generation have been made.";
const OFF: &str = " They are turned off.";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    pub(crate) generation: u128,
    /// Half the width and height of the cells that the script was written for, rounded down.
    pub(crate) middle: (i64, i64),
    /// Whether the pastes of that generation have been made. A later generation never lacks its own.
    #[serde(default)]
    pub(crate) is_pasted: bool,
    /// Whether the user has turned the script off.
    #[serde(default)]
    pub(crate) is_off: bool,
}

impl Anchor {
    pub(crate) fn of(pattern: &Pattern, generation: u128) -> Self {
        Self::of_area(pattern.bounds(), generation)
    }

    /// For cells that the file gives from `corner` on, perhaps with dead ones first.
    pub(crate) fn with_corner(pattern: &Pattern, corner: Option<Point>, generation: u128) -> Self {
        let bounds = pattern.bounds();
        Self::of_area(
            bounds.map(|it| Rect::spanning(corner.unwrap_or(it.corner()), it.far_corner())),
            generation,
        )
    }

    fn of_area(area: Option<Rect>, generation: u128) -> Self {
        let middle = area.map_or((0, 0), |area| ((area.width() / 2) as i64, (area.height() / 2) as i64));
        Self { generation, middle, is_pasted: false, is_off: false }
    }

    pub(crate) fn middle(&self) -> Point {
        Point::new(self.middle.0, self.middle.1)
    }

    /// Reads what `to_string` writes.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let (generation, rest) = line.trim().strip_prefix(START)?.split_once(BEFORE_MIDDLE)?;
        let (middle, flags) = rest.split_once('.')?;
        let (x, y) = middle.split_once(',')?;
        let anchor = Self {
            generation: generation.parse().ok()?,
            middle: (x.parse().ok()?, y.parse().ok()?),
            is_pasted: flags.contains(PASTED),
            is_off: flags.contains(OFF),
        };
        (Rect::UNIVERSE.contains(anchor.middle()) && anchor.to_string() == line.trim()).then_some(anchor)
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (x, y) = self.middle;
        let pasted = if self.is_pasted { PASTED } else { "" };
        let off = if self.is_off { OFF } else { "" };
        write!(f, "{START}{}{BEFORE_MIDDLE}{x},{y}.{pasted}{off}", self.generation)
    }
}

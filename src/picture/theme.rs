//! Colour themes: the RON files in `assets/themes`.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use crate::model::pattern::texels::Coverage;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/themes");
const VERSION: u32 = 1;

/// Red, green and blue in sRGB, written `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Colour(pub(crate) [u8; 3]);

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Theme {
    version: u32,
    pub(crate) name: String,
    pub(crate) background: Colour,
    pub(crate) grid_line: Colour,
    pub(crate) cell: Colour,
    /// With colouring by age, a cell starts as `newborn` and turns into `cell`.
    pub(crate) newborn: Colour,
    pub(crate) trail: Colour,
    /// The lens's marks for the lists that lead to birth and to death.
    pub(crate) birth: Colour,
    pub(crate) death: Colour,
    pub(crate) panel: Colour,
    pub(crate) text: Colour,
    pub(crate) accent: Colour,
    /// The states that a script has given colours of their own.
    #[serde(skip)]
    pub(super) states: Vec<(u8, [u8; 3])>,
}

impl Theme {
    /// For what fits exactly: a green that stands out from the background.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn fitting(&self) -> Colour {
        Colour(if self.background.is_dark() { [80, 220, 120] } else { [10, 135, 60] })
    }

    /// The built-in themes, the default first.
    pub(crate) fn all() -> &'static [Self] {
        static THEMES: LazyLock<Vec<Theme>> = LazyLock::new(|| {
            let themes = FILES.files().filter_map(|file| ron::de::from_bytes::<Theme>(file.contents()).ok());
            let mut themes: Vec<_> = themes.filter(|theme| theme.version == VERSION).collect();
            themes.sort_by_key(|theme| (theme.name != "dark", theme.name.len()));
            themes
        });
        &THEMES
    }

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|theme| theme.name == name)
    }

    /// Beyond the edge of a bounded grid.
    pub(crate) fn outside(&self) -> Colour {
        self.background.towards(self.grid_line, 0.55)
    }
}

/// How far a texel's colour goes from the background towards a live cell's.
pub(crate) fn strength(coverage: Coverage) -> f32 {
    if coverage == 0 { 0.0 } else { (0.7 + 0.42 * (f32::from(coverage) / 255.0).sqrt()).min(1.0) }
}

impl Colour {
    pub(crate) fn towards(self, other: Self, fraction: f32) -> Self {
        let mix =
            |at: usize| f32::from(self.0[at]) + fraction * (f32::from(other.0[at]) - f32::from(self.0[at]));
        Self(std::array::from_fn(|at| mix(at).round() as u8))
    }

    /// WCAG's contrast ratio, from 1 for colours equally bright to 21 for black and white.
    pub(crate) fn contrast(self, other: Self) -> f32 {
        let [ours, theirs] = [self, other].map(|colour| colour.luminance() + 0.05);
        (ours / theirs).max(theirs / ours)
    }

    fn luminance(self) -> f32 {
        let [red, green, blue] = self.0.map(|part| match f32::from(part) / 255.0 {
            part @ ..0.04045 => part / 12.92,
            part => ((part + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    pub(crate) fn is_dark(self) -> bool {
        self.0.into_iter().map(u32::from).sum::<u32>() < 3 * 128
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let number = text
            .strip_prefix('#')
            .filter(|digits| digits.len() == 6)
            .and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, red, green, blue] = number.ok_or("a colour is written as \"#rrggbb\"")?.to_be_bytes();
        Ok(Self([red, green, blue]))
    }
}

impl std::fmt::Display for Colour {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

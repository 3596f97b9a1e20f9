//! The colours of texels, including the glow of cells that have lately been born or died.
//!
//! Only texels that are still fading are on a list, so a picture that has settled costs nothing.

use crate::pattern::texels::Coverage;
use crate::picture::Theme;
use crate::picture::theme::{Colour, strength};
use crate::storage::{Colouring, Settings};

pub(super) type Rgba = [u8; 4];

/// The generations that age colours and trails take to fade.
const FADE: u8 = 24;

#[derive(Clone, PartialEq)]
pub(super) struct Palette {
    shades: [Rgba; 256],
    /// For dead cells and live ones, by the generations of fading that are left.
    glows: [Vec<Rgba>; 2],
}

fn rgba(Colour([red, green, blue]): Colour) -> Rgba {
    [red, green, blue, 255]
}

impl Palette {
    pub(super) fn for_cells(settings: &Settings) -> Self {
        let theme = settings.theme();
        let shades =
            std::array::from_fn(
                |coverage| if coverage == 0 { [0; 4] } else { rgba(theme.shade(coverage as u8)) },
            );
        let fade = |from: Colour, to: Colour, length: u8, settled: Rgba| {
            let step = |left: u8| rgba(to.towards(from, (f32::from(left) / f32::from(length)).powi(2)));
            [settled].into_iter().chain((1..=length).map(step)).collect()
        };
        let youth = match settings.colouring {
            Colouring::Plain => 0,
            Colouring::Births => 1,
            Colouring::Age => FADE,
        };
        let trail = fade(theme.trail, theme.background, if settings.trails { FADE } else { 0 }, shades[0]);
        Self { glows: [trail, fade(theme.newborn, theme.cell, youth, shades[255])], shades }
    }

    pub(super) fn for_ghost(theme: &Theme) -> Self {
        let Colour([red, green, blue]) = theme.newborn;
        let shades =
            std::array::from_fn(|coverage| [red, green, blue, (strength(coverage as u8) * 220.0) as u8]);
        Self { shades, glows: [vec![shades[0]], vec![shades[255]]] }
    }

    pub(super) fn shade(&self, coverage: Coverage) -> Rgba {
        self.shades[usize::from(coverage)]
    }

    pub(super) fn has_glow(&self) -> bool {
        self.glows.iter().any(|glow| glow.len() > 1)
    }
}

/// The texels of one chunk that are still fading.
#[derive(Default)]
pub(super) struct Glow {
    /// For each texel: whether it is alive, and the generations of fading left. Empty until it is needed.
    texels: Vec<(bool, u8)>,
    fading: Vec<u16>,
}

impl Glow {
    pub(super) fn is_settled(&self) -> bool {
        self.fading.is_empty()
    }

    /// Ages every fading texel, and repaints it.
    pub(super) fn fade(&mut self, generations: u8, palette: &Palette, mut paint: impl FnMut(usize, Rgba)) {
        self.fading.retain(|&at| {
            let (alive, left) = &mut self.texels[usize::from(at)];
            *left = left.saturating_sub(generations);
            paint(at.into(), palette.glows[usize::from(*alive)][usize::from(*left)]);
            *left > 0
        });
    }

    /// Starts a texel fading, or puts it out if it was changed by hand, and gives its colour.
    pub(super) fn flip(&mut self, at: usize, alive: bool, glows: bool, palette: &Palette) -> Rgba {
        let colours = &palette.glows[usize::from(alive)];
        let left = if glows { colours.len() as u8 - 1 } else { 0 };
        if self.texels.len() <= at {
            self.texels.resize(at + 1, (false, 0));
        }
        if std::mem::replace(&mut self.texels[at], (alive, left)).1 == 0 && left > 0 {
            self.fading.push(at as u16);
        }
        colours[usize::from(left)]
    }
}

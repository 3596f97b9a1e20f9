//! The colours of texels, including the glow of cells that have lately been born or died.
//!
//! Only texels that are still fading are on a list, so a picture that has settled costs nothing.

use super::colours::Colours;
use crate::editor::storage::{Colouring, Settings};
use crate::model::pattern::texels::Texel;
use crate::model::rule::Rule;
use crate::picture::theme::{Colour, strength};
use crate::picture::{StateColours, Theme};

pub(super) type Rgba = [u8; 4];

/// The generations that age colours and trails take to fade.
const FADE: u8 = 24;

#[derive(Clone, PartialEq)]
pub(super) struct Palette {
    /// By state, and then by coverage.
    shades: Vec<[Rgba; 256]>,
    /// For dead cells and live ones, by the generations of fading that are left.
    glows: [Vec<Rgba>; 2],
}

fn rgba(Colour([red, green, blue]): Colour) -> Rgba {
    [red, green, blue, 255]
}

fn shades(rule: &Rule, shade: impl Fn(Texel) -> Rgba) -> Vec<[Rgba; 256]> {
    let of_state = |state| {
        std::array::from_fn(|coverage| match (state as u8, coverage as u8) {
            (0, _) | (_, 0) => [0; 4],
            (state, coverage) => shade(Texel { coverage, state }),
        })
    };
    (0..rule.states()).map(of_state).collect()
}

impl Palette {
    pub(super) fn for_cells(settings: &Settings, grid: &Colours, rule: &Rule) -> Self {
        let (theme, colours) = (grid.theme, StateColours::new(grid.theme, rule));
        let shades = shades(rule, |texel| rgba(colours.shade(texel)));
        // Under a rule of many states, a glowing cell would look as if it were in another state.
        if rule.states() > 2 {
            return Self { shades, glows: Default::default() };
        }
        let fade = |from: Colour, to: Colour, length: u8, settled: Rgba| {
            let step = |left: u8| rgba(to.towards(from, (f32::from(left) / f32::from(length)).powi(2)));
            [settled].into_iter().chain((1..=length).map(step)).collect()
        };
        let youth = match settings.colouring {
            _ if grid.look.alive.is_some() => 0,
            Colouring::Plain => 0,
            Colouring::Births => 1,
            Colouring::Age => FADE,
        };
        let trail = fade(theme.trail, theme.background, if settings.trails { FADE } else { 0 }, [0; 4]);
        Self { glows: [trail, fade(theme.newborn, theme.cell, youth, rgba(theme.cell))], shades }
    }

    /// For a pattern of the rule `from`, as it will be under the rule `to`.
    pub(super) fn for_ghost(theme: &Theme, from: &Rule, to: &Rule) -> Self {
        let colours = StateColours::new(theme, to);
        let shades = shades(from, |Texel { coverage, state }| {
            let Colour([red, green, blue]) = match to.adopt(from, state) {
                0 => return [0; 4],
                1 if to.file().is_none() => theme.newborn,
                state => colours.of(state),
            };
            [red, green, blue, (strength(coverage) * 220.0) as u8]
        });
        Self { shades, glows: Default::default() }
    }

    /// One colour for every cell.
    pub(super) fn plain(Colour([red, green, blue]): Colour, opacity: u8) -> Self {
        Self { shades: shades(&Rule::default(), |_| [red, green, blue, opacity]), glows: Default::default() }
    }

    pub(super) fn shade(&self, texel: Texel) -> Rgba {
        self.shades[usize::from(texel.state)][usize::from(texel.coverage)]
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
        let was_fading = self.texels[at].1 > 0;
        self.texels[at] = (alive, left);
        if !was_fading && left > 0 {
            self.fading.push(at as u16);
        }
        colours[usize::from(left)]
    }
}

//! Hexagons: which one a point is in, and showing a chunk's texels as them.
//!
//! Cell (x, y) is drawn half a cell to the left for each row down, with corners at (0, ±2/3) and (±1/2, ±1/3)
//! from its middle. A chunk's image is the same as for squares, and a shader looks up each pixel's texel.

use bevy::asset::embedded_asset;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dPlugin};

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "hexagons.wgsl");
    app.add_plugins(Material2dPlugin::<Hexagons>::default());
}

/// From a hexagon's middle, clockwise from the top, in cells.
pub(crate) const HEXAGON: [[f32; 2]; 6] = [
    [0.0, -2.0 / 3.0],
    [0.5, -1.0 / 3.0],
    [0.5, 1.0 / 3.0],
    [0.0, 2.0 / 3.0],
    [-0.5, 1.0 / 3.0],
    [-0.5, -1.0 / 3.0],
];

/// The column and row of the hexagon at a point, where one is an even number `side` across, and the middle of
/// (0, 0) is at half of that. A point on an edge goes to the right, as in the shader.
pub(super) fn hexagon_at([x, y]: [i128; 2], side: i128) -> [i128; 2] {
    let along = |row: i128| x + row * side / 2;
    let row = y.div_euclid(side);
    let [across, down] = [along(row), y].map(|at| at.rem_euclid(side) - side / 2);
    let is_in_corner = 2 * across.abs() + 3 * down.abs() + i128::from(across >= 0) > 2 * side;
    let row = if is_in_corner { row + down.signum() } else { row };
    [along(row).div_euclid(side), row]
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(crate) struct Hexagons {
    #[texture(0)]
    pub(crate) texels: Handle<Image>,
}

impl Hexagons {
    /// The box that shows a chunk of this side, in texels from the corner of its first: the rows lean left, and
    /// there is a margin for the points. The shader counts on it.
    pub(super) fn frame(side: f32) -> Rect {
        Rect::new(-side / 2.0, -1.0, side, side + 1.0)
    }
}

impl Material2d for Hexagons {
    fn fragment_shader() -> ShaderRef {
        "embedded://vivify/app/view/hexagons.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

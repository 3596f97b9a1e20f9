//! Sprite updates for changed cells only.
//!
//! A sprite is a chunk of 128 × 128 texels, and remembers the node of the pattern that it shows. Patterns
//! share whatever hasn't changed, so comparing that node with the new one finds the changed cells without
//! looking at the rest. Only their texels are rewritten, and only chunks that are on screen exist.

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::window::PrimaryWindow;
use rustc_hash::FxHashMap;

use super::camera::View;
use super::clashes::Clashes;
use super::colours::Colours;
use super::ghost::Ghost;
use super::glow::{Glow, Palette, Rgba};
use super::hexagons::Hexagons;
use crate::app::Stage;
use crate::app::settings::Settings;
use crate::app::simulation::Sheets;
use crate::editor::TabId;
use crate::model::pattern::node::{Node, Square};
use crate::model::pattern::texels::for_each_change;
use crate::model::pattern::{Pattern, Point, Rect};
use crate::model::rule::{Rule, Tiling};
use crate::support::platform::discard;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Sprites>().init_resource::<ClearColor>();
    app.add_systems(
        Update,
        (apply_colours, update_sprites).chain().in_set(Stage::Draw).after(super::follow_shown_tab),
    );
}

const CHUNK_LEVEL: u8 = 7;
const CHUNK_SIDE: usize = 1 << CHUNK_LEVEL;
/// However many generations a frame covers, glow fades by no more than this many, so that it can be seen.
const FASTEST_FADE: u128 = 3;
const SELECTION_OPACITY: u8 = 16;

#[derive(Resource, Default)]
pub(crate) struct Sprites {
    cells: Layer,
    ghost: Layer,
    clashes: Layer,
    matches: Layer,
    /// The shape of a selection that isn't a rectangle.
    selection: Layer,
    /// The rules that the palettes were made for: the grid's, the ghost's own, and the one that it will be under.
    rules: Option<[Rule; 3]>,
    /// What a chunk of hexagons is drawn on.
    quad: Option<Handle<Mesh>>,
    tab: Option<TabId>,
    generation: u128,
    /// The pattern that the chunks show. Holding it here lets us free a large one in the background, which a chunk
    /// that dropped the last reference would not.
    shown: Pattern,
    /// How many texels have ever been written.
    pub(crate) rewritten: u64,
}

#[derive(Default)]
struct Layer {
    /// By position, counted in chunks.
    chunks: FxHashMap<Point, Chunk>,
    /// The texel level and the tiling that they were made for.
    made_for: (u8, Tiling),
    palette: Option<Palette>,
}

#[derive(Default)]
struct Chunk {
    shown: Node,
    glow: Glow,
    /// A chunk that has never had anything to show has no sprite.
    sprite: Option<ChunkSprite>,
}

struct ChunkSprite {
    entity: Entity,
    image: Handle<Image>,
    material: Option<Handle<Hexagons>>,
}

/// What a layer is to show this frame.
struct LayerContents<'a> {
    pattern: &'a Pattern,
    offset: Point,
    /// The generations since the last frame, as far as glow is concerned.
    elapsed: u8,
    depth: f32,
}

struct Painter<'a, 'w, 's> {
    view: &'a View,
    window: &'a Window,
    images: &'a mut Assets<Image>,
    materials: &'a mut Assets<Hexagons>,
    quad: Handle<Mesh>,
    commands: Commands<'w, 's>,
    rewritten: u64,
}

fn apply_colours(
    (settings, sheets, ghost, colours): (Res<Settings>, Res<Sheets>, Res<Ghost>, Res<Colours>),
    mut sprites: ResMut<Sprites>,
    mut clear: ResMut<ClearColor>,
    mut commands: Commands,
) {
    let grid = sheets.sheet().moment();
    let [from, to] =
        ghost.stamp().map_or([Rule::default(); 2], |it| [it.rule(), it.rule_when_placed_on(grid)]);
    let has_same_rules = sprites.rules.replace([grid.rule, from, to]) == Some([grid.rule, from, to]);
    if has_same_rules && !settings.is_changed() && !colours.is_changed() {
        return;
    }
    let Sprites { cells, ghost, clashes, matches, selection, .. } = &mut *sprites;
    for (layer, palette) in [
        (cells, Palette::for_cells(&settings, &colours, &grid.rule)),
        (ghost, Palette::for_ghost(colours.theme, &from, &to)),
        (clashes, Palette::plain(colours.theme.death, u8::MAX)),
        (matches, Palette::plain(colours.theme.fitting(), u8::MAX)),
        (selection, Palette::plain(colours.theme.accent, SELECTION_OPACITY)),
    ] {
        if layer.palette.as_ref() != Some(&palette) {
            layer.keep_only(&mut commands, |_| false);
            layer.palette = Some(palette);
        }
    }
    let [red, green, blue] = colours.theme.background.0;
    clear.0 = Color::srgb_u8(red, green, blue);
}

fn update_sprites(
    (sheets, view, ghost, clashes): (Res<Sheets>, Res<View>, Res<Ghost>, Res<Clashes>),
    window: Single<&Window, With<PrimaryWindow>>,
    (mut sprites, mut images): (ResMut<Sprites>, ResMut<Assets<Image>>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<Hexagons>>),
    commands: Commands,
) {
    if !view.has_canvas() {
        return;
    }
    let quad = sprites.quad.get_or_insert_with(|| meshes.add(Rectangle::default())).clone();
    let (images, materials) = (&mut *images, &mut *materials);
    let mut painter =
        Painter { view: &view, window: &window, images, materials, quad, commands, rewritten: 0 };
    let (grid, generation) = (sheets.sheet().grid(), sheets.sheet().generation());
    let before = std::mem::replace(&mut sprites.generation, generation);
    let is_other_tab = sprites.tab.replace(sheets.shown().id()) != Some(sheets.shown().id());
    if (generation < before || is_other_tab) && sprites.cells.palette.as_ref().is_some_and(Palette::has_glow)
    {
        sprites.cells.keep_only(&mut painter.commands, |_| false);
    }
    let elapsed = generation.saturating_sub(before).min(FASTEST_FADE) as u8;
    sprites.cells.show(
        &LayerContents { pattern: grid.pattern(), offset: Point::default(), elapsed, depth: 0.0 },
        &mut painter,
    );
    match ghost.shown() {
        Some((stamp, cell)) => {
            let scene = LayerContents {
                pattern: stamp.pattern(),
                offset: stamp.offset_to(cell),
                elapsed: 0,
                depth: 1.0,
            };
            sprites.ghost.show(&scene, &mut painter)
        }
        None => sprites.ghost.keep_only(&mut painter.commands, |_| false),
    }
    let Sprites { clashes: clashing, matches, selection, .. } = &mut *sprites;
    let shape = sheets.sheet().selection().shape();
    for (layer, pattern, depth) in [
        (clashing, Some(&clashes.cells), 2.0),
        (matches, Some(&clashes.matches), 2.0),
        (selection, shape, -1.0),
    ] {
        match pattern.filter(|pattern| !pattern.is_empty()) {
            Some(pattern) => layer
                .show(&LayerContents { pattern, offset: Point::default(), elapsed: 0, depth }, &mut painter),
            None => layer.keep_only(&mut painter.commands, |_| false),
        }
    }
    sprites.rewritten += painter.rewritten;

    let before = std::mem::replace(&mut sprites.shown, grid.pattern().clone());
    if grid.present().is_large() && !before.is_clone_of(grid.pattern()) {
        discard(before);
    }
}

impl Layer {
    fn keep_only(&mut self, commands: &mut Commands, keep: impl Fn(Point) -> bool) {
        for (_, chunk) in self.chunks.extract_if(|&at, _| !keep(at)) {
            if let Some(sprite) = chunk.sprite {
                commands.entity(sprite.entity).despawn();
            }
        }
    }

    fn show(&mut self, scene: &LayerContents, painter: &mut Painter) {
        let texel_level = painter.view.zoom.texel_level();
        let level = texel_level + CHUNK_LEVEL;
        let seen =
            painter.view.visible_cells().moved(Point::default() - scene.offset).intersection(Rect::UNIVERSE);
        let on_screen = seen.map(|cells| cells.coarsened(level));
        let wanted = (texel_level, painter.view.tiling());
        let is_same_scale = self.made_for == wanted;
        self.made_for = wanted;
        self.keep_only(&mut painter.commands, |at| {
            is_same_scale && on_screen.is_some_and(|chunks| chunks.contains(at))
        });
        let Some(palette) = &self.palette else { return };

        for at in on_screen.into_iter().flat_map(Rect::points) {
            let square = Square { corner: Point::new(at.x << level, at.y << level), level };
            // Cells that have only just come into view weren't born just now.
            let elapsed = if self.chunks.contains_key(&at) { scene.elapsed } else { 0 };
            let chunk = self.chunks.entry(at).or_default();
            chunk.repaint(scene.pattern.node_at(square), texel_level, elapsed, palette, painter);
            if let Some(ChunkSprite { entity, .. }) = chunk.sprite {
                let place = painter.place(square.corner + scene.offset, scene.depth);
                painter.commands.entity(entity).insert(place);
            }
        }
    }
}

impl Chunk {
    fn repaint(
        &mut self,
        node: Node,
        texel_level: u8,
        elapsed: u8,
        palette: &Palette,
        painter: &mut Painter,
    ) {
        let is_fading = elapsed > 0 && !self.glow.is_settled();
        if node.identity() == self.shown.identity() && !is_fading {
            return;
        }
        let ChunkSprite { image: handle, material, .. } =
            self.sprite.get_or_insert_with(|| painter.spawn_sprite());
        // Marking an image as changed uploads all of it again, so Bevy is told only if a texel really changes.
        let Some(data) = painter.images.get_mut_untracked(&*handle).and_then(|image| image.data.as_mut())
        else {
            return;
        };
        let (texels, mut rewritten) = (data.as_chunks_mut().0, 0);
        let mut paint = |at: usize, colour: Rgba| {
            texels[at] = colour;
            rewritten += 1;
        };
        if is_fading {
            self.glow.fade(elapsed, palette, &mut paint);
        }
        let glows = texel_level == 0 && palette.has_glow();
        for_each_change(&self.shown, &node, texel_level + CHUNK_LEVEL, texel_level, &mut |x, y, look| {
            let at = y * CHUNK_SIDE + x;
            paint(
                at,
                if glows {
                    self.glow.flip(at, look.coverage > 0, elapsed > 0, palette)
                } else {
                    palette.shade(look)
                },
            );
        });
        self.shown = node;
        if rewritten > 0 {
            // Borrowing an asset mutably marks it as changed.
            if let Some(image) = painter.images.get_mut(&*handle) {
                image.into_inner();
            }
            // A material goes on showing the old image unless it is marked as changed too.
            if let Some(material) = material.as_ref().and_then(|handle| painter.materials.get_mut(handle)) {
                material.into_inner();
            }
            painter.rewritten += rewritten;
        }
    }
}

impl Painter<'_, '_, '_> {
    fn spawn_sprite(&mut self) -> ChunkSprite {
        let size = Extent3d { width: CHUNK_SIDE as u32, height: CHUNK_SIDE as u32, depth_or_array_layers: 1 };
        let blank = vec![0; CHUNK_SIDE * CHUNK_SIDE * size_of::<Rgba>()];
        let image = Image::new(
            size,
            TextureDimension::D2,
            blank,
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::all(),
        );
        let image = self.images.add(Image { sampler: ImageSampler::nearest(), ..image });
        let is_hexagonal = self.view.tiling() == Tiling::Hexagons;
        let material = is_hexagonal.then(|| self.materials.add(Hexagons { texels: image.clone() }));
        let entity = match &material {
            Some(material) => {
                self.commands.spawn((Mesh2d(self.quad.clone()), MeshMaterial2d(material.clone())))
            }
            None => self.commands.spawn(Sprite::from_image(image.clone())),
        };
        ChunkSprite { entity: entity.id(), image, material }
    }

    /// Bevy's world is in points, from the middle of the window, with y upward.
    fn place(&self, corner: Point, depth: f32) -> Transform {
        let pixels_per_texel = f32::from(self.view.zoom.pixels_per_texel());
        let side = CHUNK_SIDE as f32;
        let (middle, size) = match self.view.tiling() {
            // A sprite already has the size of its image.
            Tiling::Squares => (Vec2::splat(side / 2.0), Vec2::ONE),
            Tiling::Hexagons => (Hexagons::frame(side).center(), Hexagons::frame(side).size()),
        };
        let middle = self.view.screen_from_cell(corner) + middle * pixels_per_texel;
        let world = (middle - self.window.physical_size().as_vec2() / 2.0) * Vec2::new(1.0, -1.0)
            / self.window.scale_factor();
        Transform::from_translation(world.extend(depth))
            .with_scale((size * pixels_per_texel / self.window.scale_factor()).extend(1.0))
    }
}

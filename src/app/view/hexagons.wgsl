// Shows each texel of a chunk as a hexagon. `hexagons.rs` has the same geometry, for picking.

#import bevy_sprite::mesh2d_vertex_output::VertexOutput

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var texels: texture_2d<f32>;

// Far less than a pixel. It settles which hexagon has a pixel whose middle is on an edge.
const NUDGE: f32 = 0.001;

@fragment
fn fragment(mesh: VertexOutput) -> @location(0) vec4<f32> {
    let side = f32(textureDimensions(texels).x);
    let at = vec2(NUDGE - side / 2.0, -1.0) + mesh.uv * vec2(1.5 * side, side + 2.0);
    var row = floor(at.y);
    let offset = fract(vec2(at.x + row / 2.0, at.y)) - 0.5;
    if dot(abs(offset), vec2(2.0, 3.0)) > 2.0 {
        row += sign(offset.y);
    }
    let texel = vec2(floor(at.x + row / 2.0), row);
    if any(texel < vec2(0.0)) || any(texel >= vec2(side)) {
        discard;
    }
    return textureLoad(texels, vec2<i32>(texel), 0);
}

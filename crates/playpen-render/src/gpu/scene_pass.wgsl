// Rooms, models and sprites. Colours are mixed as the console mixes them, with no gamma.

const MAX_SHADOWS = 24;
const LONGEST_DROP = 3600.0;

struct Uniforms {
    to_clip: mat4x4f,
    shadow_count: u32,
    // The most samples of a texture for a pixel; 0 to show the nearest texel, as the console does.
    taps: u32,
    // 1 if an edge's coverage is spread over several samples.
    multisampled: u32,
    // Each shadow's foot, measured from the eye, and its radius.
    shadows: array<vec4f, MAX_SHADOWS>,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(2) var atlas_filter: sampler;

struct Corner {
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) tile: vec4u,
    @location(3) colour_and_layer: vec4u,
    @location(4) mix: vec4f,
    @location(5) row_x: vec4f,
    @location(6) row_y: vec4f,
    @location(7) row_z: vec4f,
    @location(8) tint_and_shadowed: vec4f,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(perspective, centroid) colour: vec3f,
    @location(3) @interpolate(flat, either) tile: vec4f,
    @location(4) @interpolate(flat, either) mix_and_shadowed: vec3f,
}

@vertex
fn place(corner: Corner) -> Point {
    let local = vec4f(corner.position, 1.0);
    var point: Point;
    point.from_eye = vec3f(dot(corner.row_x, local), dot(corner.row_y, local), dot(corner.row_z, local));
    point.clip = uniforms.to_clip * vec4f(point.from_eye, 1.0);
    // A layer is two units nearer than the one under it, and further ahead a little more.
    point.clip.z *= 1.0 + f32(corner.colour_and_layer.w) * (2.0 / max(point.clip.w, 1000.0) + 0.0001);
    point.uv = corner.uv;
    point.colour = vec3f(corner.colour_and_layer.rgb) / 128.0 * corner.tint_and_shadowed.rgb;
    point.tile = vec4f(corner.tile);
    point.mix_and_shadowed = vec3f(corner.mix.xy, corner.tint_and_shadowed.w);
    return point;
}

// The texture's colour, multiplied by its coverage.
//
// A slanted surface is sampled here at several points along the pixel, and not by the adapter's
// own anisotropic filter, which would stray into the neighbouring pictures of the atlas.
fn texel(point: Point) -> vec4f {
    let across = dpdx(point.uv);
    let down = dpdy(point.uv);
    if uniforms.taps == 0u {
        return textureLoad(atlas, vec2i(clamp(point.uv, point.tile.xy, point.tile.zw - 0.5)), 0);
    }
    // Close up, texels keep their colour and only the seams between them are softened.
    let seam = floor(point.uv + 0.5);
    let softness = clamp(abs(across) + abs(down), vec2f(0.55), vec2f(1.0));
    let middle = seam + clamp((point.uv - seam) / softness, vec2f(-0.5), vec2f(0.5));
    let long = select(across, down, dot(down, down) > dot(across, across));
    let short = max(min(length(across), length(down)), 1.0);
    let taps = clamp(round(length(long) / short), 1.0, f32(uniforms.taps));
    let level = log2(max(length(long) / taps, 1.0));
    var sum = vec4f(0.0);
    for (var tap = 0.5; tap < taps; tap += 1.0) {
        let uv = clamp(middle + long * (tap / taps - 0.5), point.tile.xy, point.tile.zw);
        sum += textureSampleLevel(atlas, atlas_filter, uv / vec2f(textureDimensions(atlas)), level);
    }
    return sum / taps;
}

// How much of the light a point loses to the shadows above it.
fn shade(from_eye: vec3f) -> f32 {
    var darkest = 0.0;
    for (var i = 0u; i < uniforms.shadow_count; i++) {
        let shadow = uniforms.shadows[i];
        let drop = from_eye.y - shadow.y;
        let off = distance(from_eye.xz, shadow.xz) / shadow.w;
        let beneath = smoothstep(-0.6, -0.2, drop / shadow.w) * (1.0 - smoothstep(0.0, LONGEST_DROP, drop));
        darkest = max(darkest, beneath * (1.0 - smoothstep(0.25, 1.0, off)));
    }
    return darkest;
}

@fragment
fn solid(point: Point) -> @location(0) vec4f {
    let normal = normalize(cross(dpdy(point.from_eye), dpdx(point.from_eye)));
    let texel = texel(point);
    var cover = saturate((texel.a - 0.5) / max(fwidth(texel.a), 0.01) + 0.5);
    if uniforms.multisampled == 0u {
        cover = step(0.5, texel.a);
    }
    if cover <= 0.0 {
        discard;
    }
    var colour = saturate(texel.rgb / max(texel.a, 0.01) * point.colour);
    if point.mix_and_shadowed.z > 0.0 && normal.y < -0.4 {
        colour *= mix(vec3f(1.0), vec3f(0.56, 0.52, 0.58), shade(point.from_eye));
    }
    return vec4f(colour, cover);
}

@fragment
fn blended(point: Point) -> @location(0) vec4f {
    let texel = texel(point);
    let colour = min(texel.rgb * point.colour, vec3f(texel.a));
    return vec4f(colour * point.mix_and_shadowed.x, texel.a * point.mix_and_shadowed.y);
}

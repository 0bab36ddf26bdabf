// Brings the scene to the size of the picture, and draws the canvas over it.

const HOLE = 1u;
const LETTER = 2u;
// The font's sheet: cells in a row, units in a cell, and the distances that 0 and 1 stand for.
const CELLS = 16.0;
const CELL = 32.0;
const RANGE = vec2f(-2.0, 5.0);

struct Uniforms {
    canvas: vec2f,
    pixels: vec2f,
    // 1 to cut the scene to 15 bits of colour, with the console's dither.
    dithered: u32,
    // 1 if the target encodes what is written to it, which must then be decoded first.
    linear: u32,
    unused: vec2u,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(1) var scene: texture_2d<f32>;
@group(0) @binding(2) var font: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

fn encoded(colour: vec3f) -> vec3f {
    if uniforms.linear == 0u {
        return colour;
    }
    return select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
}

fn corner_of(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

struct SceneVertex {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn scene_vertex(@builtin(vertex_index) index: u32) -> SceneVertex {
    let corner = corner_of(index);
    return SceneVertex(vec4f(corner.x, -corner.y, 0.0, 1.0), corner * 0.5 + 0.5);
}

fn dithered(at: vec2i) -> vec3f {
    let pixel = clamp(at, vec2i(0), vec2i(textureDimensions(scene)) - 1);
    var offsets = array(-4.0, 0.0, -3.0, 1.0, 2.0, -2.0, 3.0, -1.0, -3.0, 1.0, -4.0, 0.0, 3.0, -1.0, 2.0, -2.0);
    let colour = round(textureLoad(scene, pixel, 0).rgb * 255.0) + offsets[(pixel.y & 3) * 4 + (pixel.x & 3)];
    return clamp(floor(colour / 8.0), vec3f(0.0), vec3f(31.0)) / 31.0;
}

@fragment
fn scene_fragment(vertex: SceneVertex) -> @location(0) vec4f {
    if uniforms.dithered == 0u {
        return vec4f(encoded(textureSampleLevel(scene, bilinear, vertex.uv, 0.0).rgb), 1.0);
    }
    // Large pixels are mixed only where one of the picture's straddles two, so all look one size.
    let size = vec2f(textureDimensions(scene));
    let seam = floor(vertex.uv * size + 0.5);
    let share = saturate((vertex.uv * size - seam) * uniforms.pixels / size + 0.5);
    let at = vec2i(seam);
    let above = mix(dithered(at - 1), dithered(at - vec2i(0, 1)), share.x);
    let below = mix(dithered(at - vec2i(1, 0)), dithered(at), share.x);
    return vec4f(encoded(mix(above, below, share.y)), 1.0);
}

struct Shape {
    @location(0) centre: vec2f,
    @location(1) half_size: vec2f,
    @location(2) cell: vec2f,
    @location(3) angle: f32,
    @location(4) radius_and_softness: vec2f,
    @location(5) kind: u32,
    @location(6) colour: vec4f,
}

struct ShapeVertex {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) half_size_and_cell: vec4f,
    @location(2) @interpolate(flat, either) radius_and_softness: vec2f,
    @location(3) @interpolate(flat, either) kind: u32,
    @location(4) @interpolate(flat, either) colour: vec4f,
}

fn pixel_size() -> f32 {
    return uniforms.canvas.y / uniforms.pixels.y;
}

@vertex
fn shape_vertex(@builtin(vertex_index) index: u32, shape: Shape) -> ShapeVertex {
    var offset = corner_of(index) * (shape.half_size + shape.radius_and_softness.y + pixel_size());
    if shape.kind == HOLE {
        offset = (corner_of(index) * 0.5 + 0.5) * uniforms.canvas - shape.centre;
    } else if shape.kind == LETTER {
        offset = corner_of(index) * shape.half_size * 0.98;
    }
    let turn = mat2x2f(cos(shape.angle), sin(shape.angle), -sin(shape.angle), cos(shape.angle));
    let at = (shape.centre + turn * offset) / uniforms.canvas * 2.0 - 1.0;
    return ShapeVertex(vec4f(at.x, -at.y, 0.0, 1.0), offset, vec4f(shape.half_size, shape.cell), shape.radius_and_softness, shape.kind, shape.colour);
}

@fragment
fn shape_fragment(vertex: ShapeVertex) -> @location(0) vec4f {
    let half_size = vertex.half_size_and_cell.xy;
    let radius = vertex.radius_and_softness.x;
    var outside: f32;
    if vertex.kind == LETTER {
        let uv = (vertex.half_size_and_cell.zw + vertex.offset / half_size * 0.5 + 0.5) / CELLS;
        let from_stroke = mix(RANGE.x, RANGE.y, textureSampleLevel(font, bilinear, uv, 0.0).r);
        outside = (from_stroke - radius) * 2.0 * half_size.x / CELL;
    } else {
        let beyond = abs(vertex.offset) - half_size + radius;
        outside = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
    }
    let edge = max(vertex.radius_and_softness.y, pixel_size() * 0.7);
    let cover = smoothstep(-edge, edge, select(-outside, outside, vertex.kind == HOLE));
    return vec4f(encoded(vertex.colour.rgb), 1.0) * vertex.colour.a * cover;
}

// What the passes that filter one whole picture into another share.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Point {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Point {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Point(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

fn tap(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, bilinear, uv, 0.0);
}

fn source_texel() -> vec2f {
    return 1.0 / vec2f(textureDimensions(source));
}

// Blurred light as a premultiplied colour. Noise of one 8-bit step (Jimenez's interleaved gradient)
// hides the bands of its long slopes; where there is no light there is no noise.
fn halo(light: vec3f, pixel: vec2f) -> vec4f {
    let noise = fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715)))) - 0.5;
    let peak = max(light.r, max(light.g, light.b));
    let alpha = saturate(peak / (1.0 + 0.6 * peak) + noise * min(peak, 1.0 / 255.0));
    return vec4f(light / max(peak, 1e-6), 1.0) * alpha;
}

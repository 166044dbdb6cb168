// What every shader of the scene pass shares. Colours are sRGB-encoded throughout.

struct View {
    view_projection: mat4x4f,
    eye: vec3f,
    time: f32,
    right: vec3f,
    // The size of a pixel one unit in front of the eye.
    pixel: f32,
    up: vec3f,
    shadow_count: u32,
    sun: vec3f,
    fog_start: f32,
    sky: vec4f,
    // Level, facet size, wave height, cells along a side.
    sea: vec4f,
    sea_center: vec2f,
    sea_colors: f32,
    fog_rate: f32,
    sea_haze: f32,
    // 1 for a picture without perspective.
    orthographic: f32,
    // Half of the picture's width and height, one unit in front of an eye with perspective.
    half_size: vec2f,
    // Centre and radius of each ball that casts a shadow.
    shadows: array<vec4f, 8>,
    palette: array<vec4f, 8>,
    sun_projection: mat4x4f,
    // In the shadow map: the tile's centre, half of its side, and the side of a texel.
    shadow_tile: vec4f,
    shade: vec3f,
    // The side of a texel of the shadow map in the world.
    shadow_offset: f32,
    zenith: vec4f,
    nadir: vec4f,
    forward: vec3f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(3) var wwm_shadow_map: texture_depth_2d;
@group(0) @binding(4) var wwm_shadow_sampler: sampler_comparison;

// Whether the quality level pays for bicubic magnification.
override BICUBIC: bool = false;
// Whether the pass reads the shadow map, and whether it draws it.
override wwm_shadows: bool = false;
override wwm_casting: bool = false;

const TAU = 6.2831853;

// Both are premultiplied, and blended alike because WebGL2 has one blend state for all targets.
struct Output {
    @location(0) color: vec4f,
    @location(1) emission: vec4f,
}

fn output(color: vec3f, alpha: f32, emission: vec3f) -> Output {
    return Output(vec4f(color, 1.0) * alpha, vec4f(emission, 1.0) * alpha);
}

fn to_clip(world: vec3f) -> vec4f {
    return view.view_projection * vec4f(world, 1.0);
}

// The size of a pixel at this distance from the eye.
fn wwm_pixel_at(distance: f32) -> f32 {
    return view.pixel * select(distance, 1.0, view.orthographic > 0.0);
}

// The share of the sun that reaches a point. Four bilinear comparisons soften the edge over three texels.
fn wwm_sunlight(world: vec3f) -> f32 {
    let seen = (view.sun_projection * vec4f(world, 1.0)).xyz;
    let uv = view.shadow_tile.xy + seen.xy * vec2f(1.0, -1.0) * view.shadow_tile.z;
    var light = 0.0;
    for (var i = 0u; i < 4u; i++) {
        let offset = (vec2f(vec2u(i & 1u, i >> 1u)) - 0.5) * view.shadow_tile.w;
        light += textureSampleCompareLevel(wwm_shadow_map, wwm_shadow_sampler, uv + offset, saturate(seen.z));
    }
    return mix(light / 4.0, 1.0, smoothstep(0.8, 0.97, length(seen.xy)));
}

// The factor by which the sun's shadows darken a surface. It is tested a little above itself, or it would be
// in its own shadow.
fn wwm_shade(world: vec3f, normal: vec3f) -> vec3f {
    let facing = smoothstep(0.0, 0.3, dot(normal, view.sun));
    let lifted = world + (normal * 1.6 + view.sun) * view.shadow_offset;
    return mix(view.shade, vec3f(1.0), facing * wwm_sunlight(lifted));
}

// The same for something small and round, which is shaded by other things but not by itself.
fn wwm_shade_beyond(world: vec3f, center: vec3f, radius: f32) -> vec3f {
    let beyond = dot(center - world, view.sun) + radius + 2.0 * view.shadow_offset;
    return mix(view.shade, vec3f(1.0), wwm_sunlight(world + view.sun * beyond));
}

// 0 in clear air, 1 where only fog is seen.
fn fog_at(world: vec3f) -> f32 {
    let depth = saturate((distance(world, view.eye) - view.fog_start) * view.fog_rate);
    return depth * (2.0 - depth);
}

// Glossy plastic. Shade deepens the colour instead of greying it, and a level top keeps it exactly.
fn lit(color: vec3f, normal: vec3f, world: vec3f) -> vec3f {
    let light = saturate(1.0 + 0.42 * (normal.y - 1.0) + 0.36 * (dot(normal, view.sun) - view.sun.y));
    let halfway = normalize(normalize(view.eye - world) + view.sun);
    let facing = saturate(dot(normal, halfway) * 12.0 - 11.0);
    let gloss = facing * facing * 0.5 * saturate(12.0 - 12.0 * normal.y);
    return mix(color * mix(0.32 + 0.52 * color * color, vec3f(1.0), light), vec3f(1.0), gloss);
}

// What the balls overhead leave of the light: a shadow that widens and fades with their height.
fn ball_shadow(world: vec3f) -> vec3f {
    var light = 1.0;
    for (var i = 0u; i < view.shadow_count; i++) {
        let ball = view.shadows[i];
        let offset = (ball.xyz - world) / ball.w;
        let spread = 1.25 + 0.45 * max(offset.y, 0.0);
        let inside = saturate(1.0 - dot(offset.xz, offset.xz) / spread);
        light *= 1.0 - inside * inside * saturate(offset.y * 2.0) * min(1.15 / spread, 0.7);
    }
    return mix(vec3f(0.06, 0.11, 0.22), vec3f(1.0), light);
}

// Three numbers in 0..1 from two integers: the pcg3d hash of Jarzynski and Olano.
fn random3(a: u32, b: u32) -> vec3f {
    var v = vec3u(a, b, a ^ b) * 1664525u + 1013904223u;
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v ^= v >> vec3u(16u);
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    return vec3f(v >> vec3u(8u)) / 16777216.0;
}

// The corners, from -1 to 1, of a square drawn as six vertices.
fn quad_corner(index: u32) -> vec2f {
    let corner = index % 6u;
    return vec2f(f32((0x16u >> corner) & 1u), f32((0x34u >> corner) & 1u)) * 2.0 - 1.0;
}

// The per-frame record of a placed model.
struct Placement {
    @location(8) row_x: vec4f,
    @location(9) row_y: vec4f,
    @location(10) row_z: vec4f,
    @location(11) tint: vec4f,
    // Glow and progress.
    @location(12) extra: vec4f,
}

fn place(placement: Placement, point: vec3f) -> vec3f {
    return vec4f(point, 1.0) * mat3x4f(placement.row_x, placement.row_y, placement.row_z);
}

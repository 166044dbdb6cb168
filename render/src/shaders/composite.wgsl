// The last pass: smooths edges, lays the glow over the scene, and scales it to the target.

@group(1) @binding(0) var blurred: texture_2d<f32>;
@group(1) @binding(1) var blurred_sampler: sampler;

override FXAA: bool = false;
// The glow's strength; 0 for none.
override GLOW: f32 = 0.0;
// Whether the target takes linear light.
override LINEAR: bool = false;

fn luma(uv: vec2f) -> f32 {
    return dot(tap(uv), vec4f(0.27, 0.48, 0.15, 0.1));
}

// How far an edge runs from `start`, in steps, and the luma that ends it.
fn edge_end(start: vec2f, step: vec2f, level: f32, tolerance: f32) -> vec2f {
    var run = 0.0;
    var difference = 0.0;
    for (var i = 0; i < 7; i++) {
        run += max(1.0, f32(i));
        difference = luma(start + step * run) - level;
        if abs(difference) >= tolerance {
            break;
        }
    }
    return vec2f(run, difference);
}

// Timothy Lottes's FXAA. It blends single pixels less than usual, to spare small lettering.
fn antialiased(uv: vec2f) -> vec4f {
    let texel = source_texel();
    let middle = luma(uv);
    let north = luma(uv - vec2f(0.0, texel.y));
    let south = luma(uv + vec2f(0.0, texel.y));
    let west = luma(uv - vec2f(texel.x, 0.0));
    let east = luma(uv + vec2f(texel.x, 0.0));
    let range = max(middle, max(max(north, south), max(west, east))) - min(middle, min(min(north, south), min(west, east)));
    if range < 0.045 {
        return tap(uv);
    }
    let north_west = luma(uv - texel);
    let south_east = luma(uv + texel);
    let north_east = luma(uv + vec2f(texel.x, -texel.y));
    let south_west = luma(uv + vec2f(-texel.x, texel.y));
    let bend_down = abs(north_west + south_west - 2.0 * west) + 2.0 * abs(north + south - 2.0 * middle)
        + abs(north_east + south_east - 2.0 * east);
    let bend_across = abs(north_west + north_east - 2.0 * north) + 2.0 * abs(west + east - 2.0 * middle)
        + abs(south_west + south_east - 2.0 * south);
    let is_level = bend_down >= bend_across;

    let sides = select(vec2f(west, east), vec2f(north, south), is_level);
    let is_before = abs(sides.x - middle) >= abs(sides.y - middle);
    let beyond = select(sides.y, sides.x, is_before);
    let across = select(vec2f(texel.x, 0.0), vec2f(0.0, texel.y), is_level) * select(1.0, -1.0, is_before);
    let along = select(vec2f(0.0, texel.y), vec2f(texel.x, 0.0), is_level);
    let level = 0.5 * (middle + beyond);
    let tolerance = 0.25 * abs(beyond - middle);
    let back = edge_end(uv + 0.5 * across, -along, level, tolerance);
    let ahead = edge_end(uv + 0.5 * across, along, level, tolerance);
    let nearer = select(ahead, back, back.x < ahead.x);
    let stair = select(0.0, 0.5 - nearer.x / (back.x + ahead.x), (nearer.y < 0.0) != (middle < level));
    let speck = smoothstep(0.0, 1.0, abs(0.25 * (north + south + west + east) - middle) / range);
    return tap(uv + across * max(stair, 0.4 * speck * speck));
}

fn to_linear(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    var color: vec4f;
    if FXAA {
        color = antialiased(in.uv);
    } else {
        color = tap(in.uv);
    }
    if GLOW > 0.0 {
        let veil = halo(textureSampleLevel(blurred, blurred_sampler, in.uv, 0.0).rgb * GLOW, in.pixel.xy);
        color = veil + color * (1.0 - veil.a);
    }
    if LINEAR {
        color = vec4f(to_linear(color.rgb / max(color.a, 1e-4)) * color.a, color.a);
    }
    return color;
}

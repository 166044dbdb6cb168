// The page in its true colours. Close up, the edges of its lettering are drawn anew, as from a distance field.

fn reach(t: f32) -> f32 {
    return saturate(3.0 * t);
}

// The darkest or lightest of a row's texels. The outer two count less as `t` takes them out of the row.
fn row_low(row: mat4x4f, t: f32) -> vec4f {
    return min(min(row[1], row[2]), min(mix(row[1], row[0], reach(1.0 - t)), mix(row[2], row[3], reach(t))));
}

fn row_high(row: mat4x4f, t: f32) -> vec4f {
    return max(max(row[1], row[2]), max(mix(row[1], row[0], reach(1.0 - t)), mix(row[2], row[3], reach(t))));
}

// `footprint` is the size of a pixel in texels.
fn redrawn(texel: vec2f, last: vec2i, footprint: f32) -> vec3f {
    let first = vec2i(floor(texel - 0.5)) - 1;
    let t = fract(texel - 0.5);
    let a = texel_row(first, last);
    let b = texel_row(first + vec2i(0, 1), last);
    let c = texel_row(first + vec2i(0, 2), last);
    let d = texel_row(first + vec2i(0, 3), last);
    // Between the two cubics, outlines are neither lumpy nor lost.
    let across = mix(b_spline(t.x), catmull_rom(t.x), 0.6);
    let down = mix(b_spline(t.y), catmull_rom(t.y), 0.6);
    let color = (mat4x4f(a * across, b * across, c * across, d * across) * down).rgb;
    // Ink and paper vary without steps from texel to texel, or their squares would show.
    let darkest = row_low(mat4x4f(row_low(a, t.x), row_low(b, t.x), row_low(c, t.x), row_low(d, t.x)), t.y).rgb;
    let lightest = row_high(mat4x4f(row_high(a, t.x), row_high(b, t.x), row_high(c, t.x), row_high(d, t.x)), t.y).rgb;
    // A stroke just out of reach still darkens the surroundings, and its faint fringe must not be taken for another.
    let surroundings = textureSampleLevel(material_texture, material_sampler, texel / vec2f(last + 1), 2.5).rgb;
    let low = min(darkest, surroundings);
    let high = max(lightest, surroundings);

    let range = high - low;
    let weights = range / max(dot(range, range), 1e-5);
    let share = dot(color - low, weights);
    // A thin stroke never reaches its full colour, so the outline leans toward the colour of the surroundings.
    let outline = mix(0.5, saturate(dot(surroundings - low, weights)), 0.18);
    let softness = 0.14 + 0.5 * footprint;
    let crisp = color + range * (smoothstep(outline - softness, outline + softness, share) - share);
    // Faint edges are the grain of photographs and of JPEG, and stay smooth.
    let strength = smoothstep(0.2, 0.5, max(range.r, max(range.g, range.b)));
    return clamp(mix(color, crisp, strength), darkest, lightest);
}

fn page_color(uv: vec2f) -> vec3f {
    if !BICUBIC {
        return sample_texture(uv).rgb;
    }
    let filtered = textureSample(material_texture, material_sampler, uv).rgb;
    let size = vec2i(textureDimensions(material_texture));
    let texel = uv * vec2f(size);
    let footprint = max(length(dpdx(texel)), length(dpdy(texel)));
    if footprint >= 1.0 {
        return filtered;
    }
    return mix(filtered, redrawn(texel, size - 1, footprint), saturate(3.0 - 3.0 * footprint));
}

fn surface(in: Fragment) -> Surface {
    return Surface(page_color(in.uv) * ball_shadow(in.world), 1.0, vec3f(0.0), 1.0);
}

// The dual filter of Marius Bjørge's "Bandwidth-Efficient Rendering" (SIGGRAPH 2015), after Kawase.

override SPREAD: f32 = 0.6;
override STRENGTH: f32 = 1.0;

fn diagonals(uv: vec2f, step: vec2f) -> vec3f {
    let flipped = vec2f(step.x, -step.y);
    return (tap(uv + step) + tap(uv - step) + tap(uv + flipped) + tap(uv - flipped)).rgb;
}

// Straight to a quarter of the size. Every source texel weighs the same, so a moving spark cannot flicker.
@fragment
fn gather(in: Point) -> @location(0) vec4f {
    return vec4f(diagonals(in.uv, source_texel()) * 0.25, 1.0);
}

@fragment
fn down(in: Point) -> @location(0) vec4f {
    return vec4f(tap(in.uv).rgb * 0.5 + diagonals(in.uv, source_texel()) * 0.125, 1.0);
}

// Alpha is the share of this wider level in the blend with the narrower one.
@fragment
fn up(in: Point) -> @location(0) vec4f {
    let texel = source_texel();
    let x = vec2f(texel.x, 0.0);
    let y = vec2f(0.0, texel.y);
    let sides = (tap(in.uv + x) + tap(in.uv - x) + tap(in.uv + y) + tap(in.uv - y)).rgb;
    return vec4f((sides + 2.0 * diagonals(in.uv, texel * 0.5)) / 12.0, SPREAD);
}

// The largest level has four times the pixels of the next, and its source is smooth already: half the taps do.
@fragment
fn finish(in: Point) -> @location(0) vec4f {
    return vec4f(diagonals(in.uv, source_texel() * 0.5) * 0.25, 1.0);
}

@fragment
fn apply(in: Point) -> @location(0) vec4f {
    return halo(tap(in.uv).rgb * STRENGTH, in.pixel.xy);
}

// Fills one viewport with the sky's gradient.

struct Sky {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Sky {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let across = corner * view.half_size;
    return Sky(vec4f(corner, 0.0, 1.0), view.forward + view.right * across.x + view.up * across.y);
}

@fragment
fn fragment(in: Sky) -> Output {
    let height = normalize(in.direction).y;
    // Most of the change is near the horizon, as in a real sky.
    let left = 1.0 - abs(height);
    let color = mix(view.sky, select(view.nadir, view.zenith, height > 0.0), 1.0 - left * left * left);
    // Jimenez's interleaved gradient noise hides the steps of eight bits.
    let noise = fract(52.9829189 * fract(dot(in.clip.xy, vec2f(0.06711056, 0.00583715)))) - 0.5;
    return output(color.rgb + noise / 255.0, color.a, vec3f(0.0));
}

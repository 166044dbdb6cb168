// Clears one viewport, which a pass cannot do by itself.

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment() -> Output {
    return output(view.sky.rgb, view.sky.a, vec3f(0.0));
}

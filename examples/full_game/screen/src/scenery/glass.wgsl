// The pane under a handrail, with its posts and sill. They are painted, so they cost no triangles and never shimmer.

// How much of a pixel `blur` wide lies within `half_width` of a line `offset` away.
fn line(offset: f32, half_width: f32, blur: f32) -> f32 {
    return saturate((half_width - offset) / blur + 0.5) * min(2.0 * half_width / blur, 1.0);
}

fn surface(in: Fragment) -> Surface {
    let blur = max(fwidth(in.uv), vec2f(1e-4));
    let across = fract(in.uv.x + 0.5) - 0.5;
    let post = line(abs(across), 0.04, blur.x);
    let sill = line(in.uv.y, 0.11, blur.y);
    let solid = max(post, sill);
    let shade = 0.97 - 0.13 * smoothstep(-0.04, 0.04, across) * post - 0.1 * smoothstep(0.75, 1.0, in.uv.y);
    let paint = in.color.rgb * vec3f(mix(shade, 1.0, 0.6), shade, shade);
    return Surface(paint, mix(0.1 + 0.08 * in.uv.y, 1.0, solid), vec3f(0.0), 1.0);
}

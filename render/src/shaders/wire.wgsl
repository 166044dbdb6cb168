// A mesh as a cage of glowing edges, whose triangles swirl in and lock together from the bottom up.

struct WireVertex {
    @location(0) position: vec3f,
    // The triangle's centre, and its height within the mesh from 0 to 1.
    @location(1) center: vec4f,
}

struct Wire {
    @builtin(position) clip: vec4f,
    @location(0) barycentric: vec3f,
    @location(1) color: vec4f,
    @location(2) glow: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, in: WireVertex, placement: Placement) -> Wire {
    let chance = random3(index / 3u, 7u);
    let arrived = saturate((placement.extra.y - 0.45 * in.center.w - 0.15 * chance.x) / 0.4);
    let away = (1.0 - arrived) * (1.0 - arrived);
    let flown = in.center.xyz * (1.0 + away * (1.0 + 2.0 * chance.y)) + (in.position - in.center.xyz) * arrived;
    let turn = vec2f(cos(away * 2.5), sin(away * 2.5));
    let point = vec3f(dot(flown.xz, turn), flown.y, flown.z * turn.x - flown.x * turn.y);
    let barycentric = vec3f(vec3u(index % 3u) == vec3u(0u, 1u, 2u));
    return Wire(to_clip(place(placement, point)), barycentric, placement.tint, placement.extra.x);
}

@fragment
fn fragment(in: Wire, @builtin(front_facing) is_front: bool) -> Output {
    let pixels = in.barycentric / max(fwidth(in.barycentric), vec3f(1e-6));
    let edge = saturate(1.15 - min(pixels.x, min(pixels.y, pixels.z)));
    let alpha = in.color.a * max(edge, 0.08) * select(0.35, 1.0, is_front);
    return output(in.color.rgb, alpha, in.color.rgb * in.glow);
}

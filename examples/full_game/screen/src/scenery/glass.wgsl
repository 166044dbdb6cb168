// The pane under a handrail, with its posts. They are painted, so they cost no triangles and never shimmer.

fn surface(in: Fragment) -> Surface {
    const HALF_POST = 0.013;
    let blur = max(fwidth(in.uv.x), 1e-4);
    let across = fract(in.uv.x + 0.5) - 0.5;
    let post = saturate((HALF_POST - abs(across)) / blur + 0.5) * min(2.0 * HALF_POST / blur, 1.0);
    let paint = in.color.rgb * (1.0 - 0.14 * smoothstep(-HALF_POST, HALF_POST, across) * post);
    let alpha = mix(0.03 + 0.13 * in.uv.y * in.uv.y, 1.0, post);
    return Surface(paint, alpha * presence(in.world), paint * in.glow, 1.0);
}

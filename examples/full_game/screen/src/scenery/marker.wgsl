// A badge on the map with a ripple around it: a dot for a ball (`progress` 0) or a star for the goal (1).

// Roughly the distance to a five-pointed star of radius 1, negative inside.
fn star_distance(at: vec2f) -> f32 {
    let sector = TAU / 5.0;
    let angle = abs((fract(atan2(at.x, -at.y) / sector + 0.5) - 0.5) * sector);
    return dot(length(at) * vec2f(cos(angle), sin(angle)) - vec2f(1.0, 0.0), vec2f(0.44, 0.898));
}

fn surface(in: Fragment) -> Surface {
    let at = in.uv * 2.0 - 1.0;
    let radius = length(at);
    let blur = fwidth(at.x) * 1.2;
    let figure = mix(radius - 0.11, star_distance(at / 0.25 + 1e-5) * 0.25, in.progress);
    let white = max(saturate(0.5 - figure / blur), saturate((radius - 0.33) / blur + 0.5));
    let badge = saturate((0.41 - radius) / blur + 0.5);
    let age = fract(view.time * 0.8);
    let ripple = saturate((0.4 + 0.58 * age - radius) / blur) * (1.0 - age) * 0.6;
    let rim = saturate((0.45 - radius) / blur + 0.5);
    let color = mix(in.color.rgb, vec3f(1.0), white * badge);
    return Surface(color, max(rim, ripple) * in.color.a, vec3f(0.0), 0.0);
}

// Glossy plastic that thins out in front of the ball. It drops pixels, since blending would need sorting.

fn surface(in: Fragment) -> Surface {
    // A 4×4 Bayer matrix.
    let at = vec2u(in.pixel.xy);
    let mixed = at.x ^ at.y;
    let rank = (mixed & 1u) * 8u + (at.y & 1u) * 4u + (mixed & 2u) + (at.y & 2u) / 2u;
    if presence(in.world) * 16.0 < f32(rank) + 0.5 {
        discard;
    }
    let color = lit(in.color.rgb, normalize(in.normal), in.world) * ball_shadow(in.world);
    return Surface(mix(color, in.color.rgb, saturate(in.glow)), 1.0, in.color.rgb * in.glow, 1.0);
}

fn surface(in: Fragment) -> Surface {
    let color = sample_texture(in.uv) * in.color;
    return Surface(color.rgb * ball_shadow(in.world), color.a, color.rgb * in.glow, 1.0);
}

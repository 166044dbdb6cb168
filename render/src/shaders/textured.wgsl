fn surface(in: Fragment) -> Surface {
    let paint = sample_texture(in.uv) * in.color;
    let color = lit(paint.rgb, normalize(in.normal), in.world) * ball_shadow(in.world);
    return Surface(mix(color, paint.rgb, saturate(in.glow)), paint.a, paint.rgb * in.glow, 1.0);
}

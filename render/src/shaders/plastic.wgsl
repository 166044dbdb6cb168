fn surface(in: Fragment) -> Surface {
    let color = lit(in.color.rgb, normalize(in.normal), in.world) * ball_shadow(in.world);
    return Surface(mix(color, in.color.rgb, saturate(in.glow)), in.color.a, in.color.rgb * in.glow, 1.0);
}

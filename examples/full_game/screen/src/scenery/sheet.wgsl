// The page in the opening. As `progress` goes to 1 its content leaves with the islands, and squared paper remains.

fn surface(in: Fragment) -> Surface {
    let page = sample_texture(in.uv).rgb;
    let cell = in.world.xz / 5.0;
    let pixels = abs(fract(cell) - 0.5) / max(fwidth(cell), vec2f(1e-4));
    let paper = mix(in.color.rgb, vec3f(1.0), 0.3 + 0.35 * saturate(1.0 - min(pixels.x, pixels.y)));
    let is_border = in.uv.x < -0.5;
    return Surface(select(mix(page, paper, in.progress), in.color.rgb, is_border), in.color.a, vec3f(0.0), 1.0);
}

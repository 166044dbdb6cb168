// One length of the ribbon behind a fast ball. `uv` runs along it and across, and `progress` is how far back along
// the whole ribbon it begins. `wwm_parameters[0].x` is its share of the whole.

fn surface(in: Fragment) -> Surface {
    let left = saturate(1.0 - in.progress - in.uv.x * wwm_parameters[0].x);
    let across = abs(in.uv.y * 2.0 - 1.0) / (0.25 + 0.75 * left);
    let edge = saturate(1.0 - abs(across - 0.8) * 5.0);
    let alpha = (0.3 * saturate((1.0 - across) * 5.0) + 0.7 * edge) * left * in.color.a;
    return Surface(in.color.rgb, alpha, in.color.rgb * 0.6, 1.0);
}

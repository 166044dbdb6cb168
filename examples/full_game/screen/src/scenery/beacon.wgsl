// The goal's beam. `uv.x` is the height above the goal, and `progress` goes from 0 close by to 1 far off.

fn surface(in: Fragment) -> Surface {
    let height = in.uv.x;
    let facing = abs(dot(normalize(in.normal.xz), normalize((view.eye - in.world).xz)));
    let wave = fract(height * 0.5 - view.time * 0.6);
    let ring = smoothstep(0.72, 0.97, wave) * (1.0 - smoothstep(0.97, 1.0, wave));
    // Close by it is a thin wall of light that the ball shows through; far off, a solid shaft.
    let wall = (0.07 + 0.3 * (1.0 - facing) * (1.0 - facing) + 0.22 * ring) * (1.0 + 1.2 * exp(-abs(height) * 1.5));
    let shaft = (0.42 + 0.2 * ring) * smoothstep(0.0, 0.8, facing);
    let ends = (1.0 - smoothstep(15.0, 60.0, height)) * smoothstep(-40.0, -6.0, height);
    return Surface(in.color.rgb, mix(wall, shaft, in.progress) * ends, in.color.rgb * 0.45, 0.0);
}

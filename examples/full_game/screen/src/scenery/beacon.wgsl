// The goal's beam. `uv.x` is the height above the goal, and `progress` goes from 0 close by to 1 far off.

fn surface(in: Fragment) -> Surface {
    let height = in.uv.x;
    let facing = abs(dot(normalize(in.normal.xz), normalize((view.eye - in.world).xz + 1e-5)));
    let wave = fract(height * 0.6 - view.time * 0.7);
    let ring = smoothstep(0.6, 0.95, wave) * (1.0 - smoothstep(0.95, 1.0, wave));
    // Close by it is a thin wall of light that the ball shows through; far off, a shaft with a bright heart.
    let rim = (1.0 - facing) * (1.0 - facing);
    let wall = (0.035 + 0.3 * rim + 0.2 * ring) * (0.7 + 1.3 * exp(-abs(height) * 0.9));
    let pulse = 0.5 + 0.5 * sin(height * 0.5 - view.time * 4.0);
    let shaft = (0.36 + 0.16 * pulse) * smoothstep(0.1, 0.95, facing);
    let ends = (1.0 - smoothstep(6.0, 48.0, height)) * smoothstep(-30.0, -2.0, height);
    let color = mix(in.color.rgb, vec3f(1.0, 0.9, 0.94), smoothstep(0.94, 1.0, facing) * in.progress * 0.3);
    return Surface(color, mix(wall, shaft, in.progress * in.progress) * ends, in.color.rgb * 0.4, 0.0);
}

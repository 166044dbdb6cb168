// A mirror with a glowing core.

@group(1) @binding(0) var surroundings: texture_cube<f32>;
@group(1) @binding(1) var surroundings_sampler: sampler;

// What the ball shows where the cube map is empty. A plain sky would make it look like chalk,
// so it sees a photographer's studio: a bright horizon, a darker dome and two lamps.
fn studio(direction: vec3f) -> vec3f {
    let pale = mix(view.sky.rgb, vec3f(1.0), 0.35);
    let dome = mix(vec3f(0.25, 0.29, 0.36), vec3f(0.88, 0.92, 0.97), smoothstep(0.25, 0.95, direction.y));
    let above = mix(pale, dome, smoothstep(0.0, 0.36, direction.y));
    let below = mix(vec3f(0.16, 0.22, 0.3), pale * 0.8, smoothstep(0.0, 0.7, -direction.y));
    let key = smoothstep(0.9, 0.94, dot(direction, view.sun));
    let fill = smoothstep(0.955, 0.975, dot(direction, normalize(view.sun * vec3f(-1.0, 0.7, -1.0))));
    return mix(below, above, smoothstep(-0.03, 0.03, direction.y)) + key + 0.6 * fill;
}

@fragment
fn fragment(in: Square) -> Traced {
    let hit = trace(in);
    let mirrored = reflect(hit.ray, hit.normal);
    // Cube maps are left-handed.
    let seen = textureSampleLevel(surroundings, surroundings_sampler, mirrored * vec3f(1.0, 1.0, -1.0), 0.0);
    let steel = vec3f(0.92, 0.94, 0.97) * (0.6 + 0.4 * smoothstep(0.0, 0.55, hit.facing));
    let chrome = (seen.rgb + studio(mirrored) * (1.0 - seen.a)) * steel;

    // The core shows through a groove round the equator and a port at each pole, which also show the spin.
    // The poles lie askew, so that rolling along either axis of the world moves them.
    let axis = rotate(in.rotation, vec3f(0.48, 0.8, 0.36));
    let latitude = abs(dot(hit.normal, normalize(axis)));
    let gap = min(latitude - 0.075, (0.955 - latitude) * 2.6);
    let soft = hit.pixel / max(hit.facing, 0.25);
    let core = saturate(0.5 - gap / soft);
    let lip = saturate(0.5 - (gap - 0.035) / soft);
    let heat = saturate(in.glow.x);
    let hot = mix(in.color.rgb, vec3f(1.0), 0.7 * saturate(-gap * 14.0));
    let shell = mix(chrome, in.color.rgb, heat * 0.4 * saturate(1.0 - gap * 7.0)) * (1.0 - lip * 0.72 * (1.0 - heat));
    let color = mix(shell, mix(in.color.rgb * (0.55 + 0.35 * hit.facing), hot, heat), core);

    if misses(hit) {
        discard;
    }
    return finish(in, hit, color, in.color.rgb * in.glow.x * lip * 0.85);
}

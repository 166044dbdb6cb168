// A chrome ball, ray-traced on one square so that its outline is round and smooth at any resolution.

@group(1) @binding(0) var surroundings: texture_cube<f32>;
@group(1) @binding(1) var surroundings_sampler: sampler;

struct Ball {
    @location(8) sphere: vec4f,
    @location(9) rotation: vec4f,
    @location(10) color: vec4f,
    @location(11) glow: vec4f,
}

struct Square {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) sphere: vec4f,
    @location(2) rotation: vec4f,
    @location(3) color: vec4f,
    @location(4) glow: f32,
}

struct Traced {
    @location(0) color: vec4f,
    @location(1) emission: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, ball: Ball) -> Square {
    let offset = ball.sphere.xyz - view.eye;
    let range = length(offset);
    let forward = offset / range;
    let right = normalize(cross(forward, view.up));
    let radius = ball.sphere.w;
    // The cone of sight that touches the sphere is wider than the sphere where it passes the centre.
    let half_size = radius * range / sqrt(max(range * range - radius * radius, 1e-6)) + 2.0 * range * view.pixel;
    let corner = quad_corner(index) * half_size;
    let world = ball.sphere.xyz + right * corner.x + cross(right, forward) * corner.y;
    return Square(to_clip(world), world, ball.sphere, ball.rotation, ball.color, ball.glow.x);
}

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
    let ray = normalize(in.world - view.eye);
    let radius = in.sphere.w;
    let along = dot(in.sphere.xyz - view.eye, ray);
    let nearest = (view.eye + ray * along - in.sphere.xyz) / radius;
    let miss = length(nearest);
    let pixel = along * view.pixel / radius;
    let coverage = saturate((1.0 - miss) / pixel + 0.5);
    let facing = sqrt(saturate(1.0 - miss * miss));
    let normal = normalize(nearest - ray * facing);
    let world = in.sphere.xyz + normal * radius;

    let mirrored = reflect(ray, normal);
    // Cube maps are left-handed.
    let seen = textureSampleLevel(surroundings, surroundings_sampler, mirrored * vec3f(1.0, 1.0, -1.0), 0.0);
    let steel = vec3f(0.92, 0.94, 0.97) * (0.6 + 0.4 * smoothstep(0.0, 0.55, facing));
    let chrome = (seen.rgb + studio(mirrored) * (1.0 - seen.a)) * steel;

    // The core shows through a groove round the equator and a port at each pole, which also show the spin.
    let q = in.rotation;
    // The poles lie askew, so that rolling along either axis of the world moves them.
    let pole = vec3f(0.48, 0.8, 0.36);
    let axis = pole + 2.0 * cross(q.xyz, cross(q.xyz, pole) + q.w * pole);
    let latitude = abs(dot(normal, normalize(axis)));
    let gap = min(latitude - 0.075, (0.955 - latitude) * 2.6);
    let soft = pixel / max(facing, 0.25);
    let core = saturate(0.5 - gap / soft);
    let lip = saturate(0.5 - (gap - 0.035) / soft);
    let heat = saturate(in.glow);
    let hot = mix(in.color.rgb, vec3f(1.0), 0.7 * saturate(-gap * 14.0));
    let shell = mix(chrome, in.color.rgb, heat * 0.4 * saturate(1.0 - gap * 7.0)) * (1.0 - lip * 0.72 * (1.0 - heat));
    let color = mix(shell, mix(in.color.rgb * (0.55 + 0.35 * facing), hot, heat), core);

    let fog = fog_at(world);
    // A see-through ball is densest at its rim, like a bubble.
    let alpha = coverage * mix(in.color.a, min(in.color.a * 2.0, 1.0), 1.0 - facing);
    let shaded = output(mix(color, view.sky.rgb, fog), alpha, in.color.rgb * in.glow * lip * 0.85 * (1.0 - fog));
    if coverage <= 0.0 {
        discard;
    }
    let clip = to_clip(world);
    return Traced(shaded.color, shaded.emission, clip.z / clip.w);
}

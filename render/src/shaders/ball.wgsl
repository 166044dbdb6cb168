// A ball, ray-traced on one square so that its outline is round and smooth at any resolution. A finish adds the
// fragment shader.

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
    // The glow, 1 for a texture, and the squash.
    @location(4) glow: vec3f,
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
    let is_flat = view.orthographic > 0.0;
    let forward = select(offset / range, view.forward, is_flat);
    let right = normalize(cross(forward, view.up));
    let radius = ball.sphere.w * (1.0 + 0.5 * ball.glow.z);
    // The cone of sight that touches the sphere is wider than the sphere where it passes the centre.
    let widening = select(range / sqrt(max(range * range - radius * radius, 1e-6)), 1.0, is_flat);
    let half_size = radius * widening + 2.0 * wwm_pixel_at(range);
    let corner = quad_corner(index) * half_size;
    let world = ball.sphere.xyz + right * corner.x + cross(right, forward) * corner.y;
    return Square(to_clip(world), world, ball.sphere, ball.rotation, ball.color, ball.glow.xyz);
}

struct Hit {
    ray: vec3f,
    world: vec3f,
    normal: vec3f,
    // The cosine between the normal and the line of sight.
    facing: f32,
    // The size of a pixel, in radii.
    pixel: f32,
    coverage: f32,
}

fn trace(in: Square) -> Hit {
    let is_flat = view.orthographic > 0.0;
    let origin = select(view.eye, in.world, is_flat);
    let ray = select(normalize(in.world - view.eye), view.forward, is_flat);
    let radius = in.sphere.w;
    // A squashed ball is traced in the space in which it is round.
    let shape = 1.0 + vec3f(0.5, -1.0, 0.5) * in.glow.z;
    let start = (origin - in.sphere.xyz) / shape;
    let heading = normalize(ray / shape);
    let along = -dot(start, heading);
    let nearest = (start + heading * along) / radius;
    let miss = length(nearest);
    let pixel = wwm_pixel_at(along) / radius;
    let facing = sqrt(saturate(1.0 - miss * miss));
    let normal = normalize(nearest - heading * facing);
    let world = in.sphere.xyz + normal * shape * radius;
    return Hit(ray, world, normalize(normal / shape), facing, pixel, saturate((1.0 - miss) / pixel + 0.5));
}

fn rotate(q: vec4f, point: vec3f) -> vec3f {
    return point + 2.0 * cross(q.xyz, cross(q.xyz, point) + q.w * point);
}

// Adds shadow, fog and the ball's outline to its colour.
fn finish(in: Square, hit: Hit, surface: vec3f, emission: vec3f) -> Traced {
    var color = surface;
    if wwm_shadows {
        color *= mix(wwm_shade_beyond(hit.world, in.sphere.xyz, in.sphere.w), vec3f(1.0), 0.5 * saturate(in.glow.x));
    }
    let fog = fog_at(hit.world);
    // A see-through ball is densest at its rim, like a bubble.
    let alpha = hit.coverage * mix(in.color.a, min(in.color.a * 2.0, 1.0), 1.0 - hit.facing);
    let shaded = output(mix(color, view.sky.rgb, fog), alpha, emission * (1.0 - fog));
    let clip = to_clip(hit.world);
    return Traced(shaded.color, shaded.emission, clip.z / clip.w);
}

// Whether a pixel lies outside the ball. A shadow has no soft edge, so it ends halfway through.
fn misses(hit: Hit) -> bool {
    return hit.coverage <= select(0.0, 0.5, wwm_casting);
}

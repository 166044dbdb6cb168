// Bursts of sparks. An instance is a whole burst, and each spark's flight is a formula of its age.

struct Burst {
    // Position and age in seconds.
    @location(8) origin: vec4f,
    // Speed, gravity, drag and lifetime.
    @location(9) flight: vec4f,
    // Size, lift, seed and count.
    @location(10) shape: vec4f,
    // Colour and glow.
    @location(11) color: vec4f,
    // Second colour and trail in seconds.
    @location(12) accent: vec4f,
}

struct Spark {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    @location(1) color: vec4f,
    @location(2) glow: f32,
}

fn flown(burst: Burst, velocity: vec3f, age: f32) -> vec3f {
    let drag = burst.flight.z;
    let terminal = vec3f(0.0, -burst.flight.y / drag, 0.0);
    return burst.origin.xyz + terminal * age + (velocity - terminal) * (1.0 - exp(-drag * age)) / drag;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, burst: Burst) -> Spark {
    let spark = index / 6u;
    let count = burst.shape.w;
    let chance = random3(spark, u32(burst.shape.z));
    // A Fibonacci spiral spreads the sparks evenly over the sphere.
    let height = 1.0 - 2.0 * min((f32(spark) + chance.x) / count, 1.0);
    let angle = f32(spark) * 2.3999632 + chance.y * 0.6 + burst.shape.z;
    let ring = sqrt(saturate(1.0 - height * height));
    let is_inner = spark % 3u == 0u;
    let speed = burst.flight.x * select(0.85 + 0.15 * chance.z, 0.35 + 0.25 * chance.z, is_inner);
    let velocity = vec3f(ring * cos(angle), height + burst.shape.y, ring * sin(angle)) * speed;

    let age = burst.origin.w;
    let spent = saturate(age / (burst.flight.w * (0.65 + 0.35 * chance.y)));
    let head = flown(burst, velocity, age);
    let tail = flown(burst, velocity, max(age - burst.accent.w, 0.0));
    let is_alive = f32(spark) < count && spent < 1.0;
    // A spark thinner than a pixel would flicker, so it grows fainter instead.
    let size = burst.shape.x * (1.0 - spent * spent);
    let width = select(0.0, max(size, wwm_pixel_at(distance(head, view.eye))), is_alive);
    let streak = vec2f(dot(head - tail, view.right), dot(head - tail, view.up)) + vec2f(0.0, 1e-5);
    let along = normalize(streak);
    let corner = quad_corner(index);
    let offset = (along * corner.y + vec2f(along.y, -along.x) * corner.x) * width;
    let world = select(tail, head, corner.y > 0.0) + view.right * offset.x + view.up * offset.y;
    let color = select(burst.color.rgb, burst.accent.rgb, is_inner);
    return Spark(to_clip(world), corner, vec4f(color, size / max(width, 1e-6)), burst.color.w);
}

@fragment
fn fragment(in: Spark) -> Output {
    // A teardrop: round at the head, thin at the tail.
    let across = in.corner.x / (0.62 + 0.38 * in.corner.y);
    let inside = saturate(1.0 - across * across - in.corner.y * in.corner.y);
    let color = mix(in.color.rgb, vec3f(1.0), inside * inside * 0.35 * saturate(in.corner.y + 0.5));
    return output(color, in.color.a * saturate(inside * 2.5), in.color.rgb * in.glow);
}

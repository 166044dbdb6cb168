// Spinning, bobbing pick-ups, each over a pool of its own light.

struct Style {
    spin: f32,
    bob: f32,
    glow: f32,
    // How far below an item its pool lies.
    hover: f32,
    reveal: f32,
    // WebGL2 binds uniforms in multiples of 16 bytes.
    unused_a: f32,
    unused_b: f32,
    unused_c: f32,
}

@group(1) @binding(0) var<uniform> style: Style;

struct ItemVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(3) color: vec4f,
    // 1 for the corners of the pool.
    @location(5) is_pool: u32,
    @location(8) center_and_size: vec4f,
    @location(9) item_color: vec4f,
    @location(10) taken_at: f32,
}

struct Shaded {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    @location(1) emission: vec3f,
    @location(2) pool: vec2f,
}

const POP_SECONDS = 0.35;

@vertex
fn vertex(in: ItemVertex) -> Shaded {
    let center = in.center_and_size.xyz;
    // Neighbours are slightly out of step, so a wave runs along a row.
    let phase = dot(center.xz, vec2f(0.55, 0.4));
    let pop = saturate((view.time - in.taken_at) / POP_SECONDS);
    let shown = saturate(style.reveal * 2.0 - fract(phase * 0.03));
    let size = in.center_and_size.w * shown * (1.0 + 2.2 * pop) * (1.0 - pop * pop);
    let paint = in.color.rgb * in.item_color.rgb;
    let fog = fog_at(center);

    if in.is_pool == 1u {
        let world = center + vec3f(0.0, -style.hover, 0.0) + in.position * select(size * 1.5, 0.0, wwm_casting);
        return Shaded(to_clip(world), vec4f(paint, 0.42 * (1.0 - fog) * (1.0 - pop)), vec3f(0.0), in.position.xz);
    }

    let angle = view.time * style.spin + phase + pop * 5.0;
    let turn = mat3x3f(cos(angle), 0.0, -sin(angle), 0.0, 1.0, 0.0, sin(angle), 0.0, cos(angle));
    let rise = style.bob * sin(view.time * 2.4 + phase) + in.center_and_size.w * 5.0 * pop * (2.0 - pop);
    let world = center + vec3f(0.0, rise, 0.0) + turn * in.position * size;
    let normal = turn * in.normal;
    // A gem: facets range from deep to pale, and paler still toward the top.
    let light = dot(normal, normalize(view.sun + 0.9 * view.right)) + 0.35 * in.position.y;
    let bright = mix(min(paint * 1.35, vec3f(1.0)), vec3f(1.0), 0.5);
    var gem = mix(paint * (1.0 + 0.3 * min(light, 0.0)), bright, saturate(light * abs(light) * 0.8 + pop));
    if wwm_shadows {
        gem *= mix(wwm_shade_beyond(world, center, size * 1.5 + abs(rise)), vec3f(1.0), 0.6 * saturate(style.glow));
    }
    let emission = min(paint * 1.2, vec3f(1.0)) * style.glow * (1.0 - fog);
    return Shaded(to_clip(world), vec4f(mix(gem, view.sky.rgb, fog), 1.0), emission, vec2f(0.0));
}

@fragment
fn fragment(in: Shaded) -> Output {
    let inside = saturate(1.0 - dot(in.pool, in.pool));
    return output(in.color.rgb, in.color.a * inside * inside, in.emission);
}

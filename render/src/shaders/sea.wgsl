// A lattice of triangles that follows the camera in whole cells. All the work is per vertex,
// because the sea fills most of the screen.

struct Facet {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    // The position, and how little of the sea has faded into the sky.
    @location(1) world: vec4f,
}

const ROW_HEIGHT = 0.8660254;

fn lattice_point(cell: vec2i) -> vec3f {
    let chance = random3(bitcast<u32>(cell.x), bitcast<u32>(cell.y));
    let at = vec2f(f32(cell.x) + 0.5 * f32(cell.y & 1), f32(cell.y) * ROW_HEIGHT) + (chance.xy - 0.5) * 0.42;
    let wave = sin(dot(at, vec2f(0.9, 0.55)) + chance.z * 4.0 - view.time * 1.1);
    return vec3f(at.x * view.sea.y, view.sea.x + wave * view.sea.z, at.y * view.sea.y);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Facet {
    let side = u32(view.sea.w);
    let triangle = index / 3u;
    let square = triangle / 2u;
    let first = vec2i(floor(view.sea_center / (view.sea.y * vec2f(1.0, ROW_HEIGHT)))) - i32(side / 2u);
    let cell = first + vec2i(vec2u(square % side, square / side));
    // Odd rows are shifted by half a cell, which flips the diagonal.
    let odd = cell.y & 1;
    let second = i32(triangle & 1u);
    let a = lattice_point(cell + vec2i(0, second));
    let b = lattice_point(cell + vec2i(1, second));
    let c = lattice_point(cell + vec2i(odd ^ second, 1 - second));
    let corner = index % 3u;
    let world = select(select(c, b, corner == 1u), a, corner == 0u);

    // Neighbours take neighbouring colours, so the palette drifts across the sea in broad bands.
    let chance = random3(bitcast<u32>(cell.x * 2 + second), bitcast<u32>(cell.y) + 977u);
    let at = vec2f(cell);
    let drift = 0.05 * at.x + 0.037 * at.y + 0.16 * sin(at.x * 0.31 - at.y * 0.23) + 0.13 * sin(at.y * 0.41);
    let paint = view.palette[u32(fract(drift + chance.x * 0.24) * view.sea_colors) & 7u].rgb;
    let across = cross(b - a, c - a);
    let normal = normalize(across) * sign(across.y);
    let light = dot(normal.xz, view.sun.xz) * 0.42 + (chance.y - 0.5) * 0.07;
    let color = mix(paint * (1.0 + min(light, 0.0) * (1.6 - paint)), vec3f(1.0), max(light, 0.0) * 1.5);

    let reach = (0.5 * view.sea.w - 1.5) * view.sea.y * ROW_HEIGHT;
    let fade = mix(view.sea_haze, 1.0, smoothstep(0.35, 1.0, distance(world.xz, view.sea_center) / reach));
    return Facet(to_clip(world), mix(vec4f(color, 1.0), vec4f(view.sky.rgb, 1.0) * view.sky.a, fade), vec4f(world, 1.0 - fade));
}

@fragment
fn fragment(in: Facet) -> Output {
    var color = in.color;
    if wwm_shadows {
        color *= vec4f(mix(vec3f(1.0), view.shade, (1.0 - wwm_sunlight(in.world.xyz)) * in.world.w), 1.0);
    }
    return Output(color, vec4f(0.0));
}

// A plain program's own shader: a neon knot threaded through three pillars.

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
    @location(1) glows: f32,
}

struct Output {
    @location(0) color: vec4f,
    // The one change for the glow: a second attachment, black wherever nothing should shine.
    @location(1) emission: vec4f,
}

const SEGMENTS = 600.0;

fn knot(turn: f32) -> vec3f {
    let t = turn * 6.2831853;
    return vec3f(0.78 * sin(3.0 * t), 0.72 * sin(4.0 * t), 0.5 + 0.4 * cos(3.0 * t));
}

// Instance 0 is the knot, and the others are pillars. Each is one triangle strip.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
    let turn = f32(index / 2u) / SEGMENTS;
    let side = f32(index % 2u) * 2.0 - 1.0;
    if instance > 0u {
        let x = (f32(instance) - 2.0) * 0.46 + side * 0.07;
        return Corner(vec4f(x, turn * 1.8 - 0.9, 0.5, 1.0), vec3f(0.7, 0.72, 0.8) + 0.14 * side, 0.0);
    }
    let aspect = vec2f(16.0 / 9.0, 1.0);
    let ahead = normalize((knot(turn + 0.001) - knot(turn)).xy * aspect);
    let offset = vec2f(-ahead.y, ahead.x) / aspect * side * 0.011;
    let color = 0.6 + 0.4 * cos(6.2831853 * (turn + vec3f(0.0, 0.33, 0.67)));
    return Corner(vec4f(knot(turn) + vec3f(offset, 0.0), 1.0), color, 1.0);
}

@fragment
fn fragment(in: Corner) -> Output {
    return Output(vec4f(in.color, 1.0), vec4f(in.color * in.glows, 1.0));
}

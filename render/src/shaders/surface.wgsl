// Static and moving meshes. A material adds `fn surface(in: Fragment) -> Surface`, and `shaders.rs` its options.

@group(1) @binding(0) var material_texture: texture_2d<f32>;
@group(1) @binding(1) var<uniform> wwm_parameters: array<vec4f, 4>;
// One texel a part: an offset and a scale.
@group(2) @binding(0) var part_poses: texture_2d<f32>;

struct MeshVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) glow: f32,
    @location(5) part: u32,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) glow: f32,
    @location(5) progress: f32,
}

struct Surface {
    color: vec3f,
    alpha: f32,
    emission: vec3f,
    // How much the fog hides this surface, from 0 to 1.
    fog: f32,
}

@vertex
fn still(in: MeshVertex) -> Fragment {
    let pose = textureLoad(part_poses, vec2u(in.part & 255u, in.part >> 8u), 0);
    let world = in.position * pose.w + pose.xyz;
    return Fragment(to_clip(world), world, in.normal, in.uv, in.color, in.glow, 1.0);
}

@vertex
fn moving(in: MeshVertex, placement: Placement) -> Fragment {
    let world = place(placement, in.position);
    // Cofactors keep normals upright under uneven scaling.
    let x = placement.row_x.xyz;
    let y = placement.row_y.xyz;
    let z = placement.row_z.xyz;
    let turned = in.normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    let normal = turned / max(length(turned), 1e-20);
    let glow = in.glow + placement.extra.x;
    return Fragment(to_clip(world), world, normal, in.uv, in.color * placement.tint, glow, placement.extra.y);
}

@fragment
fn fragment(in: Fragment) -> Output {
    var shaded = surface(in);
    if wwm_shadows && wwm_receives_shadows {
        let shine = saturate(max(shaded.emission.r, max(shaded.emission.g, shaded.emission.b)));
        shaded.color *= mix(wwm_shade(in.world, normalize(in.normal)), vec3f(1.0), shine);
    }
    let fog = fog_at(in.world) * shaded.fog;
    return output(mix(shaded.color, view.sky.rgb, fog), shaded.alpha, shaded.emission * (1.0 - fog));
}

fn texel_row(first: vec2i, last: vec2i) -> mat4x4f {
    var x = clamp(first.x + vec4i(0, 1, 2, 3), vec4i(0), vec4i(last.x));
    var y = clamp(first.y, 0, last.y);
    if wwm_repeats {
        // `first` is at least -2, and the remainder of a negative number is undefined in GLSL.
        x = (first.x + vec4i(0, 1, 2, 3) + 2 * (last.x + 1)) % (last.x + 1);
        y = (first.y + 2 * (last.y + 1)) % (last.y + 1);
    }
    return mat4x4f(
        textureLoad(material_texture, vec2i(x.x, y), 0),
        textureLoad(material_texture, vec2i(x.y, y), 0),
        textureLoad(material_texture, vec2i(x.z, y), 0),
        textureLoad(material_texture, vec2i(x.w, y), 0),
    );
}

fn catmull_rom(t: f32) -> vec4f {
    return ((vec4f(-0.5, 1.5, -1.5, 0.5) * t + vec4f(1.0, -2.5, 2.0, -0.5)) * t + vec4f(-0.5, 0.0, 0.5, 0.0)) * t
        + vec4f(0.0, 1.0, 0.0, 0.0);
}

fn b_spline(t: f32) -> vec4f {
    return (((vec4f(-1.0, 3.0, -3.0, 1.0) * t + vec4f(3.0, -6.0, 3.0, 0.0)) * t + vec4f(-3.0, 0.0, 3.0, 0.0)) * t
        + vec4f(1.0, 4.0, 1.0, 0.0)) / 6.0;
}

fn least(m: mat4x4f) -> vec4f {
    return min(min(m[0], m[1]), min(m[2], m[3]));
}

fn greatest(m: mat4x4f) -> vec4f {
    return max(max(m[0], m[1]), max(m[2], m[3]));
}

// Keeps enlarged lettering crisp: a bicubic filter with an unsharp mask, held within the colours
// of the texels around so that edges get no halo and flat areas keep their colour.
fn magnified(texel: vec2f, last: vec2i) -> vec4f {
    let first = vec2i(floor(texel - 0.5)) - 1;
    let t = fract(texel - 0.5);
    let a = texel_row(first, last);
    let b = texel_row(first + vec2i(0, 1), last);
    let c = texel_row(first + vec2i(0, 2), last);
    let d = texel_row(first + vec2i(0, 3), last);
    let across = catmull_rom(t.x);
    let sharp = mat4x4f(a * across, b * across, c * across, d * across) * catmull_rom(t.y);
    let smoothly = b_spline(t.x);
    let soft = mat4x4f(a * smoothly, b * smoothly, c * smoothly, d * smoothly) * b_spline(t.y);
    let low = least(mat4x4f(least(a), least(b), least(c), least(d)));
    let high = greatest(mat4x4f(greatest(a), greatest(b), greatest(c), greatest(d)));
    // Only strong edges are sharpened. Faint ones are the grain of photographs and of JPEG, and are smoothed.
    let range = high.rgb - low.rgb;
    let contrast = smoothstep(0.12, 0.75, max(range.r, max(range.g, range.b)));
    return clamp(mix(soft, sharp, 0.3 + 1.4 * contrast), low, high);
}

// The material's texture, filtered as well as the quality level allows.
fn sample_texture(uv: vec2f) -> vec4f {
    if !BICUBIC {
        // Without anisotropy the level is chosen for the longer axis; the bias wins back some of the other.
        return textureSampleBias(material_texture, material_sampler, uv, -0.7);
    }
    let filtered = textureSample(material_texture, material_sampler, uv);
    let size = vec2i(textureDimensions(material_texture));
    let texel = uv * vec2f(size);
    let closeness = saturate(3.0 - 3.0 * max(length(dpdx(texel)), length(dpdy(texel))));
    if closeness <= 0.0 {
        return filtered;
    }
    return mix(filtered, magnified(select(texel, fract(uv) * vec2f(size), wwm_repeats), size - 1), closeness);
}

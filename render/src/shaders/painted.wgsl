// Gloss over paint or a texture.

@group(0) @binding(2) var repeating: sampler;
@group(1) @binding(0) var wrapping: texture_2d<f32>;

@fragment
fn fragment(in: Square) -> Traced {
    let hit = trace(in);
    let local = rotate(in.rotation * vec4f(-1.0, -1.0, -1.0, 1.0), hit.normal);
    let blur = hit.pixel / max(hit.facing, 0.25);

    // One level serves the whole ball: the longitude jumps at the seam, and Mesa draws a line where levels meet.
    let size = vec2f(textureDimensions(wrapping));
    let level = max(log2(1.4 * hit.pixel * size.x / TAU), 0.0);
    let margin = min(0.5 * exp2(ceil(level)) / size.y, 0.5);
    let latitude = clamp(acos(clamp(local.y, -1.0, 1.0)) * 2.0 / TAU, margin, 1.0 - margin);
    let picture = textureSampleLevel(wrapping, repeating, vec2f(atan2(local.x, local.z) / TAU + 0.5, latitude), level);
    // The seam of a tennis ball shows a spin about any axis.
    let seam = abs(local.y - 0.75 * (local.x * local.x - local.z * local.z));
    let swirl = saturate(0.5 - (seam - 0.13) / (1.5 * blur)) * (1.0 - in.glow.y);
    let paint = mix(in.color.rgb * picture.rgb, vec3f(1.0), 0.85 * swirl);

    let light = saturate(0.58 + 0.5 * dot(hit.normal, view.sun));
    let matte = paint * mix(0.3 + 0.4 * paint, vec3f(1.0), light);
    let rim = pow(1.0 - hit.facing, 3.0);
    let spot = smoothstep(0.95, 0.985, dot(reflect(hit.ray, hit.normal), view.sun));
    let color = mix(mix(matte, paint, saturate(in.glow.x)), mix(view.sky.rgb, vec3f(1.0), 0.5), 0.4 * rim) + 0.7 * spot;
    if misses(hit) {
        discard;
    }
    return finish(in, hit, color, paint * in.glow.x * 0.6);
}

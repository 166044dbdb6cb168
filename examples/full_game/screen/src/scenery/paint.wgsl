// Patterns that lie over the page and leave it readable. The vertices' alpha is `Pattern` of element/paint.rs, and `uv`
// runs along and across the element in diameters. `wwm_parameters[0].x` is a conveyor's speed.

// How much of a pixel `blur` wide lies within `half_width` of a line `offset` away.
fn band(offset: f32, half_width: f32, blur: f32) -> f32 {
    return saturate((half_width - abs(offset)) / blur + 0.5) * min(2.0 * half_width / blur, 1.0);
}

fn noise_at(cell: vec2f) -> vec3f {
    return random3(u32(cell.x + 4096.0), u32(cell.y + 4096.0));
}

fn surface(in: Fragment) -> Surface {
    let blur = max(length(fwidth(in.uv)) * 0.7, 1e-4);
    let tint = in.color.rgb;
    let at = in.uv;
    var color = tint;
    var alpha = 0.0;
    var shine = 0.0;
    switch i32(in.color.a * 255.0 + 0.5) {
        case 0: {
            // Streaks of light slide over ice as the eye moves, and it mirrors more at a slant.
            let toward = normalize(view.eye - in.world);
            let sweep = (in.world.x + in.world.z) * 0.22 + (toward.x + toward.z) * 0.9;
            let streaks = band(fract(sweep) - 0.5, 0.07, blur * 0.3 + 0.02) + band(fract(sweep + 0.14) - 0.5, 0.018, blur * 0.3 + 0.01);
            // From far above they would only hatch the photograph.
            let streak = streaks * (1.0 - smoothstep(25.0, 70.0, distance(view.eye, in.world)));
            let spark = noise_at(floor(at * 0.9));
            let offset = abs(fract(at * 0.9) - 0.2 - 0.6 * spark.xy);
            let twinkle = pow(max(sin(view.time * 2.2 + spark.z * 40.0), 0.0), 6.0);
            let star = saturate((0.3 * twinkle - sqrt(offset.x) - sqrt(offset.y) + 0.12) / (blur * 4.0 + 0.05)) * twinkle;
            let glare = pow(1.0 - abs(toward.y), 3.0);
            color = mix(tint, vec3f(1.0), saturate(streak + star));
            alpha = 0.18 + 0.45 * glare + 0.36 * streak + star;
            shine = star;
        }
        case 1: {
            let grain = noise_at(floor(at * 5.0));
            let speck = band(length(fract(at * 5.0) - 0.25 - 0.5 * grain.xy), 0.08 + 0.13 * grain.z, blur * 5.0);
            color = tint * (1.15 - 0.5 * speck * grain.x);
            alpha = 0.24 + 0.5 * speck;
        }
        case 2: {
            let phase = fract((at.x + abs(at.y) * 0.9) * 0.8 - view.time * 2.6);
            let arrow = band(phase - 0.5, 0.15, blur);
            color = mix(tint, vec3f(1.0, 0.42, 0.05), arrow);
            alpha = 0.3 + 0.62 * arrow;
            shine = 0.6 * arrow;
        }
        case 3: {
            let along = at.x - view.time * wwm_parameters[0].x;
            let slat = band(fract(along * 0.5) - 0.5, 0.03, blur * 0.5);
            let across = abs(fract(at.y * 0.4 + 0.5) - 0.5) * 2.5;
            let arrow = band(fract((along + across) * 0.5 + 0.35) - 0.5, 0.06, blur * 0.7) * band(across, 0.5, blur);
            color = mix(tint, vec3f(1.0, 0.8, 0.15), arrow);
            alpha = 0.14 + 0.55 * slat + 0.7 * arrow;
        }
        case 4: {
            let lane = noise_at(vec2f(floor(at.y * 1.6), 0.0));
            let gust = fract(at.x * 0.2 - view.time * (1.1 + 0.7 * lane.x) + lane.y);
            let wave = 0.16 * sin(at.x * 1.6 + lane.z * 6.0);
            let line = band(fract(at.y * 1.6) - 0.5 + wave, 0.085, blur * 1.6);
            alpha = 0.12 + 0.85 * line * smoothstep(0.45, 0.95, gust) * (1.0 - smoothstep(0.95, 1.0, gust));
        }
        case 5: {
            let phase = (at.x + abs(at.y) * 0.7) * 1.5;
            let pulse = 0.8 + 0.2 * sin(view.time * 7.0 - floor(phase) * 1.6);
            alpha = band(fract(phase) - 0.5, 0.25, blur * 1.5) * pulse;
            shine = 0.4 * alpha;
        }
        case 6: {
            let ripple = 1.0 - fract(view.time * 0.8);
            let radius = length(at);
            alpha = 0.85 * band(radius - 0.9, 0.06, blur) + band(radius - 0.9 * ripple, 0.04, blur) * ripple * 0.7 + 0.8 * band(radius, 0.1, blur);
        }
        case 8: {
            // A crack runs in from each corner.
            let corner = abs(at);
            let zigzag = abs(fract((corner.x + corner.y) * 1.6 + 0.3 * sign(at.x * at.y)) - 0.5) - 0.25;
            let crack = band(corner.x - corner.y + 0.3 * zigzag, 0.05 * (corner.x + corner.y - 0.6), blur);
            alpha = 0.12 + 0.8 * max(crack, 0.0) * step(0.6, corner.x + corner.y);
        }
        case 9: {
            let arrow = band(fract((at.x + abs(at.y)) * 0.9 - view.time * 2.2) - 0.5, 0.16, blur);
            // They part before a camera that flies along them.
            alpha = 0.85 * arrow * smoothstep(0.3, 1.2, at.x) * smoothstep(2.5, 5.0, distance(view.eye, in.world));
            shine = 0.7;
        }
        default: {
            let radius = length(at);
            let dash = step(0.5, fract(atan2(at.y, at.x + 1e-5) / TAU * 20.0));
            alpha = 0.12 * band(radius, 0.97, blur) + 0.9 * band(radius - 0.96, 0.035, blur) * dash;
        }
    }
    return Surface(color, saturate(alpha), color * shine * 0.6, 1.0);
}

//! From a 1280×720 picture of emission to a glow on the target, until the device has finished.

use criterion::Criterion;
use glam::{UVec2, Vec2};
use wwm_render::{Glow, GlowOptions, Offscreen};

use crate::gpu::{Filter, Gpu, SIZE};

const STRENGTH: f32 = GlowOptions::DEFAULT.strength;

/// A Gaussian out to 2.5 σ, with two texels in each bilinear tap. `step` is one texel along the axis.
fn gaussian_taps(sigma: f32, step: Vec2) -> String {
    let radius = (2.5 * sigma).round() as i32;
    let weight = |i: i32| if i > radius { 0.0 } else { (-0.5 * (i as f32 / sigma).powi(2)).exp() };
    let total: f32 = (-radius..=radius).map(weight).sum();
    let taps = (-radius..=radius).step_by(2).map(|i| {
        let pair = weight(i) + weight(i + 1);
        let Vec2 { x, y } = step * (i as f32 + weight(i + 1) / pair);
        format!("tap0(uv + vec2f({x:?}, {y:?})) * {:?}", pair / total)
    });
    taps.collect::<Vec<_>>().join(" + ")
}

/// Three levels from `1 / divisor` of the size, each blurred across and then down, added to the target in one pass.
fn gaussian(gpu: &Gpu, emission: &Offscreen, target: &Offscreen, divisor: u32, sigma: f32) -> Vec<Filter> {
    let (mut filters, mut levels) = (Vec::new(), vec![emission.view().clone()]);
    if divisor > 2 {
        // A first blur that shrank by four would skip rows, and flicker.
        let half = gpu.target(SIZE.map(|side| side / 2));
        filters.push(gpu.filter("tap0(uv)", &[emission.view()], half.view(), None));
        levels[0] = half.view().clone();
    }
    for level in 0..3 {
        let size = SIZE.map(|side| side / (divisor << level));
        let (across, down, texel) = (gpu.target(size), gpu.target(size), 1.0 / UVec2::from(size).as_vec2());
        filters.push(gpu.filter(
            &gaussian_taps(sigma, texel * Vec2::X),
            &[&levels[level]],
            across.view(),
            None,
        ));
        filters.push(gpu.filter(&gaussian_taps(sigma, texel * Vec2::Y), &[across.view()], down.view(), None));
        levels.push(down.view().clone());
    }
    let sum = format!("(tap0(uv) + tap1(uv) + tap2(uv)) * {:?}", STRENGTH / 3.0);
    let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
    let blend = wgpu::BlendState { color: add, alpha: add };
    filters.push(gpu.filter(&sum, &[&levels[1], &levels[2], &levels[3]], target.view(), Some(blend)));
    filters
}

/// The root-mean-square distance in pixels at which light lands beside a shining upright line.
fn radius(gpu: &Gpu, target: &Offscreen, glow: impl FnOnce(&mut wgpu::CommandEncoder)) -> f32 {
    let mut encoder = gpu.encoder();
    let color_attachments = &[crate::gpu::attachment(target.view(), wgpu::LoadOp::Clear(wgpu::Color::BLACK))];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
    glow(&mut encoder);
    let pixels = target.finish(encoder).unwrap();
    let (mut light, mut moment) = (0.0, 0.0);
    for (index, pixel) in pixels.chunks(4).enumerate() {
        light += f64::from(pixel[0]);
        moment += f64::from(pixel[0]) * ((index % 1280) as f64 - 639.5).powi(2);
    }
    (moment / light).sqrt() as f32
}

pub(crate) fn bench(criterion: &mut Criterion, gpu: &Gpu) {
    let (emission, target) = (gpu.paint("vec4f(step(abs(uv.x - 0.5), 4.0 / 1280.0))"), gpu.target(SIZE));
    let mut glow = Glow::new(&gpu.device, Offscreen::FORMAT, GlowOptions::DEFAULT);
    let mut ours =
        |encoder: &mut wgpu::CommandEncoder| _ = glow.encode(encoder, emission.view(), target.view());
    let our_radius = radius(gpu, &target, &mut ours);
    let mut group = criterion.benchmark_group("glow");
    group.bench_function("ours", |bencher| bencher.iter(|| gpu.run(&mut ours)));

    for (name, divisor) in [("gaussian", 2), ("gaussian_from_quarter_size", 4)] {
        // The levels' variances are 1, 5 and 21 times the first's, which makes their mean 9 times.
        let sigma = our_radius / (3.0 * divisor as f32);
        let filters = gaussian(gpu, &emission, &target, divisor, sigma);
        let encode =
            |encoder: &mut wgpu::CommandEncoder| filters.iter().for_each(|filter| filter.encode(encoder));
        let their_radius = radius(gpu, &target, encode);
        println!("glow radius: ours {our_radius:.1} px, {name} {their_radius:.1} px");
        assert!((their_radius / our_radius - 1.0).abs() < 0.1, "the radii differ");
        group.bench_function(name, |bencher| bencher.iter(|| gpu.run(encode)));
    }
}

//! A whole 1280×720 frame of the game, until the device has finished, beside one plain textured pass.
//!
//! The page is a bundled one, or the picture or capture folder that `WWM_BENCH_PAGE` names.

use criterion::Criterion;
use glam::Vec3;
use wwm_maze_core::{BuildOptions, Navigator, Page};
use wwm_render::{Camera, Offscreen, Quality};

use crate::gpu::{Gpu, SIZE};
use crate::scenery::{Ball, Frame, Scenery, Viewport};

const BUNDLED_PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/full_game/pages/news");

pub(crate) fn bench(criterion: &mut Criterion, gpu: &Gpu) {
    let page = Page::load(std::env::var("WWM_BENCH_PAGE").unwrap_or_else(|_| BUNDLED_PAGE.into())).unwrap();
    let stage = wwm_maze_core::build_stage(&page, 0, &BuildOptions::DEFAULT).unwrap();
    let route = Navigator::new(&stage).unwrap().route(stage.start, stage.goal).unwrap();
    let mut scenery = Scenery::new(&gpu.device, &gpu.queue, Offscreen::FORMAT);
    scenery.load(&stage, &page.texture(&stage), false).unwrap();

    // The chase camera on every leg of the way to the goal, in an order that mixes near and far.
    let legs = route.waypoints.len() - 1;
    let shot = |turn: usize| {
        let leg = &route.waypoints[turn * 7919 % legs..];
        let heading = (leg[1].position - leg[0].position).with_y(0.0).normalize_or(Vec3::Z);
        let position = leg[0].position + Vec3::Y * 0.5;
        let camera = Camera::new(position + Vec3::Y * 2.64 - heading * 3.77, position + Vec3::Y * 0.6);
        (
            Viewport::chase(camera.with_fov_y(70_f32.to_radians())),
            Ball { position, power: 1.0, ..Ball::default() },
        )
    };

    let target = gpu.target(SIZE);
    let mut group = criterion.benchmark_group("stage");
    let texture = gpu.paint("vec4f(uv, fract(uv.x * 99.0), 1.0)");
    let plain = gpu.filter("tap0(uv)", &[texture.view()], target.view(), None);
    group.bench_function("plain_pass", |bencher| bencher.iter(|| gpu.run(|encoder| plain.encode(encoder))));
    for (name, quality) in
        [("ours", Quality::LOWEST), ("ours_full_without_anisotropy", Quality::FULL.with_anisotropy(1))]
    {
        let mut turn = 0;
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                turn += 1;
                let (viewport, ball) = shot(turn);
                let frame = Frame {
                    time: turn as f32 / 60.0,
                    quality,
                    viewports: &[viewport],
                    balls: &[ball],
                    ..Frame::default()
                };
                gpu.run(|encoder| scenery.draw(encoder, target.view(), SIZE, &frame).unwrap())
            });
        });
    }
}

//! A whole 1280×720 frame of the game, until the device has finished, beside one plain textured pass.
//!
//! The page is a bundled one, or the picture or capture folder that `WWM_BENCH_PAGE` names.

use std::sync::Arc;

use criterion::Criterion;
use wwm_game_screen::{MatchView, PageStages, Painter, Settings};
use wwm_maze_core::Page;
use wwm_render::{Offscreen, Quality};

use crate::gpu::{Gpu, SIZE};

const BUNDLED_PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/full_game/pages/news");

pub(crate) fn bench(criterion: &mut Criterion, gpu: &Gpu) {
    let page = Page::load(std::env::var("WWM_BENCH_PAGE").unwrap_or_else(|_| BUNDLED_PAGE.into())).unwrap();
    let stage = Arc::new(PageStages::build(page, None).unwrap().load(0).unwrap());
    let settings = Settings::default();
    // The chase camera all along the autopilot's way to the goal, a second apart.
    let views: Vec<_> = (0..stage.trial.take.ticks / 120)
        .map(|second| {
            let mut view = MatchView::recorded(Arc::clone(&stage), &stage.trial.take, &settings).unwrap();
            view.fast_forward(second as f32, &settings);
            view
        })
        .collect();
    let mut painter = Painter::new(&gpu.device, &gpu.queue, Offscreen::FORMAT);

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
                // A large prime mixes the start of the way with its end.
                let view = &views[turn * 7919 % views.len()];
                gpu.run(|encoder| {
                    painter.draw_match(encoder, (target.view(), SIZE), Some(view), quality).unwrap()
                })
            });
        });
    }
}

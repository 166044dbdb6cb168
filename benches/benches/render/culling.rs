//! A whole frame of a level, and of one ten times as large, with and without culling.

use criterion::{BenchmarkId, Criterion};
use glam::Vec3;
use wwm_render::*;

use crate::gpu::{Gpu, SIZE};

pub(crate) fn bench(criterion: &mut Criterion, gpu: &Gpu) {
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue, Offscreen::FORMAT);
    let target = gpu.target(SIZE);
    let view = View::new(Camera::new(Vec3::new(0.0, 5.0, 9.0), Vec3::ZERO)).with_reach(30.0);
    let views = [view.with_environment(Environment::DEFAULT.with_fog(Some(Fog::new(10.0, 30.0))))];
    let frame = Frame::new(SIZE, &views).with_quality(Quality::LOWEST);
    let mut group = criterion.benchmark_group("culling");
    for side in [40, 127] {
        let mut scene = Scene::new(&renderer);
        let plastic = scene.add_material(Material::PLASTIC).unwrap();
        let mut merger = Merger::new();
        let part = merger.new_part();
        for block in 0..side * side {
            let at = Vec3::new((2 * (block % side) - side) as f32, 0.0, (2 * (block / side) - side) as f32);
            merger.add(part, plastic, &Mesh::sphere(0.7, 2).translated(at)).unwrap();
        }
        let merged = merger.finish();
        for (name, set) in ["ours", "unculled"].into_iter().zip([Scene::set_static_culled, Scene::set_static])
        {
            set(&mut scene, &merged).unwrap();
            group.bench_function(BenchmarkId::new(name, side * side), |bencher| {
                bencher.iter(|| {
                    gpu.run(|encoder| renderer.render(encoder, target.view(), &mut scene, &frame).unwrap())
                })
            });
        }
    }
}

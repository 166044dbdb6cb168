//! The CPU's share of a frame in which a wire mesh forms. It should not depend on the mesh's size.

use criterion::{BenchmarkId, Criterion};
use glam::{Mat4, Vec3};
use wwm_render::{Camera, Frame, Mesh, Offscreen, Placement, Quality, Renderer, Scene, View};

use crate::encode::time_encoding;
use crate::gpu::{Gpu, SIZE};

pub(crate) fn bench(criterion: &mut Criterion, gpu: &Gpu) {
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue, Offscreen::FORMAT);
    let (target, views) = (gpu.target(SIZE), [View::new(Camera::new(Vec3::Z * 4.0, Vec3::ZERO))]);
    let mut group = criterion.benchmark_group("wire");
    for frequency in [4, 123] {
        let (mut scene, mesh) = (Scene::new(&renderer), Mesh::sphere(1.0, frequency));
        let placements =
            [Placement::new(scene.add_wire_model(&mesh).unwrap(), Mat4::IDENTITY).with_progress(0.6)];
        let frame = Frame::new(SIZE, &views).with_placements(&placements).with_quality(Quality::LOWEST);
        let mut draw =
            |encoder: &mut _| _ = renderer.render(encoder, target.view(), &mut scene, &frame).unwrap();
        let triangles = mesh.indices.len() / 3;
        group.bench_function(BenchmarkId::new("encode", triangles), |bencher| {
            time_encoding(bencher, gpu, &mut draw)
        });
        group.bench_function(BenchmarkId::new("frame", triangles), |bencher| {
            bencher.iter(|| gpu.run(&mut draw))
        });
    }
}

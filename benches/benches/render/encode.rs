//! CPU time to encode a frame of 2,000 objects (100,000 triangles, four materials) and 5,000 spinning items.
//!
//! Both sides draw the scene, one face of a reflection, and the same glow.

use std::time::{Duration, Instant};

use criterion::{Bencher, Criterion};
use glam::{Mat4, Quat, Vec2, Vec3};
use wgpu::util::DeviceExt;
use wwm_render::{
    Ball, Camera, Color, Frame, Glow, GlowOptions, Item, ItemStyle, Material, Merger, Mesh, Offscreen,
    Renderer, Scene, Vertex, View, bytemuck,
};

use crate::gpu::{Gpu, attachment};

const OBJECTS: usize = 2000;
const ITEMS: usize = 5000;
/// Encoding does not depend on the size, and a small one shortens the untimed wait for the device.
const SIZE: [u32; 2] = [128, 72];
const CAMERA: Camera = Camera::new(Vec3::new(25.0, 30.0, 70.0), Vec3::new(25.0, 0.0, 20.0));
/// The alignment of dynamic uniform offsets.
const SLOT: usize = 256;

/// A cone of 50 triangles.
fn object(index: usize) -> Mesh {
    let profile = [Vec2::ZERO, Vec2::new(0.4, 0.0), Vec2::new(0.0, 1.0 + (index % 7) as f32 * 0.1)];
    Mesh::lathe(&profile, 25).translated(Vec3::new((index % 50) as f32, 0.0, (index / 50) as f32))
}

fn item_position(index: usize) -> Vec3 {
    Vec3::new((index % 100) as f32 * 0.5, 2.0, (index / 100) as f32 * 0.8)
}

fn item_shape() -> Mesh {
    Mesh::lathe(&[Vec2::NEG_Y, Vec2::X, Vec2::Y], 4).faceted()
}

/// Times from the new encoder to the finished command buffer, with the writes to the queue in between.
pub(crate) fn time_encoding(
    bencher: &mut Bencher<'_>,
    gpu: &Gpu,
    mut record: impl FnMut(&mut wgpu::CommandEncoder),
) {
    bencher.iter_custom(|frames| {
        let time_one = |_| {
            let start = Instant::now();
            let mut encoder = gpu.encoder();
            record(&mut encoder);
            let commands = encoder.finish();
            let elapsed = start.elapsed();
            gpu.wait_for(commands);
            elapsed
        };
        (0..frames).map(time_one).sum::<Duration>()
    });
}

fn ours(gpu: &Gpu, target: &Offscreen) -> impl FnMut(&mut wgpu::CommandEncoder) {
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue, Offscreen::FORMAT);
    let mut scene = Scene::new(&renderer);
    let materials = [(); 4].map(|()| scene.add_material(Material::PLASTIC).unwrap());
    let mut merger = Merger::new();
    for index in 0..OBJECTS {
        let part = merger.new_part();
        merger.add(part, materials[index % 4], &object(index)).unwrap();
    }
    let merged = merger.finish();
    assert_eq!(merged.indices().len(), 3 * 100_000);
    scene.set_static(&merged).unwrap();
    let items: Vec<_> = (0..ITEMS).map(|index| Item::new(item_position(index), 0.2, Color::WHITE)).collect();
    scene.add_items(&item_shape(), &items, ItemStyle::DEFAULT).unwrap();
    let (views, balls, mut time) = ([View::new(CAMERA)], [Ball::new(CAMERA.target, 1.0)], 0.0);
    move |encoder| {
        time += 0.016;
        let frame = Frame::new(SIZE, &views).with_balls(&balls).with_time(time);
        renderer.render(encoder, target.view(), &mut scene, &frame).unwrap();
    }
}

/// A careful scene graph: one pipeline, all matrices in one write, buffers bound only when they change.
fn per_object(gpu: &Gpu, target: &Offscreen) -> impl FnMut(&mut wgpu::CommandEncoder) {
    let device = &gpu.device;
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    };
    let upload = |mesh: Mesh| {
        let vertices = buffer(bytemuck::cast_slice(&mesh.vertices), wgpu::BufferUsages::VERTEX);
        (
            vertices,
            buffer(bytemuck::cast_slice(&mesh.indices), wgpu::BufferUsages::INDEX),
            mesh.indices.len() as u32,
        )
    };
    let meshes: Vec<_> = (0..OBJECTS).map(object).chain([item_shape()]).map(upload).collect();
    // Slot 0 serves all static objects, and each item has its own.
    let mut matrices = vec![0; (1 + ITEMS) * SLOT];
    let uniforms = buffer(&matrices, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
    let ty = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: true,
        min_binding_size: None,
    };
    let entries =
        &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::VERTEX, ty, count: None }];
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let slot = wgpu::BufferBinding { buffer: &uniforms, offset: 0, size: wgpu::BufferSize::new(64) };
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(slot) }];
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries });
    let wgsl = "@group(0) @binding(0) var<uniform> matrix: mat4x4f;
        @vertex fn vertex(@location(0) at: vec3f) -> @builtin(position) vec4f { return matrix * vec4f(at, 1.0); }
        @fragment fn fragment() -> @location(0) vec4f { return vec4f(1.0); }";
    let pipeline = gpu.pipeline(wgsl, |base| {
        let groups =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
        let targets = &[Some(Offscreen::FORMAT.into())];
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            layout: Some(&device.create_pipeline_layout(&groups)),
            vertex: wgpu::VertexState { buffers: &[Some(Vertex::LAYOUT)], ..base.vertex.clone() },
            fragment: base.fragment.clone().map(|fragment| wgpu::FragmentState { targets, ..fragment }),
            ..base
        })
    });
    let (face, picture) = (gpu.target(SIZE), gpu.target(SIZE));
    let (mut glow, mut time) = (Glow::new(device, Offscreen::FORMAT, GlowOptions::DEFAULT), 0.0);

    move |encoder| {
        time += 0.016;
        for (slot, matrix) in matrices.chunks_mut(SLOT).zip(all_matrices(time)) {
            slot[..64].copy_from_slice(bytemuck::cast_slice(&matrix.to_cols_array()));
        }
        gpu.queue.write_buffer(&uniforms, 0, &matrices);
        for picture in [&face, &picture] {
            let mut pass = cleared_pass(encoder, picture);
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[0]);
            for (index, (vertices, indices, count)) in meshes.iter().enumerate() {
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                if index < OBJECTS {
                    pass.draw_indexed(0..*count, 0, 0..1);
                }
            }
            for item in 1..=ITEMS {
                pass.set_bind_group(0, &group, &[(item * SLOT) as u32]);
                pass.draw_indexed(0..meshes[OBJECTS].2, 0, 0..1);
            }
        }
        glow.encode(encoder, picture.view(), target.view());
    }
}

/// What an engine does with such a scene: a draw for each object, and one for all items, whose matrices it uploads.
fn instanced(gpu: &Gpu, target: &Offscreen) -> impl FnMut(&mut wgpu::CommandEncoder) {
    let device = &gpu.device;
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    };
    // All meshes share two buffers, so that a draw binds nothing.
    let (mut vertices, mut indices, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
    for mesh in (0..OBJECTS).map(object).chain([item_shape()]) {
        let first = indices.len() as u32;
        indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
        vertices.extend(mesh.vertices);
        ranges.push(first..indices.len() as u32);
    }
    let vertices = buffer(bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX);
    let indices = buffer(bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX);
    // Instance 0 serves all static objects.
    let mut matrices = vec![[0.0f32; 16]; 1 + ITEMS];
    let instances =
        buffer(bytemuck::cast_slice(&matrices), wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST);
    let wgsl = "@vertex fn vertex(@location(0) at: vec3f, @location(8) x: vec4f, @location(9) y: vec4f,
            @location(10) z: vec4f, @location(11) w: vec4f) -> @builtin(position) vec4f {
            return mat4x4f(x, y, z, w) * vec4f(at, 1.0);
        }
        @fragment fn fragment() -> @location(0) vec4f { return vec4f(1.0); }";
    let pipeline = gpu.pipeline(wgsl, |base| {
        let matrix = wgpu::VertexBufferLayout {
            array_stride: 64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![8 => Float32x4, 9 => Float32x4, 10 => Float32x4, 11 => Float32x4],
        };
        let targets = &[Some(Offscreen::FORMAT.into())];
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            vertex: wgpu::VertexState { buffers: &[Some(Vertex::LAYOUT), Some(matrix)], ..base.vertex.clone() },
            fragment: base.fragment.clone().map(|fragment| wgpu::FragmentState { targets, ..fragment }),
            ..base
        })
    });
    let (face, picture) = (gpu.target(SIZE), gpu.target(SIZE));
    let (mut glow, mut time) = (Glow::new(device, Offscreen::FORMAT, GlowOptions::DEFAULT), 0.0);

    move |encoder| {
        time += 0.016;
        for (slot, matrix) in matrices.iter_mut().zip(all_matrices(time)) {
            *slot = matrix.to_cols_array();
        }
        gpu.queue.write_buffer(&instances, 0, bytemuck::cast_slice(&matrices));
        for picture in [&face, &picture] {
            let mut pass = cleared_pass(encoder, picture);
            pass.set_pipeline(&pipeline);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_vertex_buffer(1, instances.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            for range in &ranges[..OBJECTS] {
                pass.draw_indexed(range.clone(), 0, 0..1);
            }
            pass.draw_indexed(ranges[OBJECTS].clone(), 0, 1..1 + ITEMS as u32);
        }
        glow.encode(encoder, picture.view(), target.view());
    }
}

fn cleared_pass<'a>(encoder: &'a mut wgpu::CommandEncoder, picture: &Offscreen) -> wgpu::RenderPass<'a> {
    let color_attachments = &[attachment(picture.view(), wgpu::LoadOp::Clear(wgpu::Color::BLACK))];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
}

/// That of the static objects, and then each item's.
fn all_matrices(time: f32) -> impl Iterator<Item = Mat4> {
    let camera = CAMERA.view_projection(16.0 / 9.0);
    let item = move |index| {
        let spin = Quat::from_rotation_y(time + index as f32);
        camera * Mat4::from_scale_rotation_translation(Vec3::splat(0.2), spin, item_position(index))
    };
    [camera].into_iter().chain((0..ITEMS).map(item))
}

/// Each side has its own device: the baseline's 4,000 buffers slow down every allocation on theirs.
pub(crate) fn bench(criterion: &mut Criterion) {
    let (our_gpu, their_gpu) = (Gpu::open().unwrap(), Gpu::open().unwrap());
    let (our_target, their_target) = (our_gpu.target(SIZE), their_gpu.target(SIZE));
    let (mut ours, mut per_object) = (ours(&our_gpu, &our_target), per_object(&their_gpu, &their_target));
    let mut group = criterion.benchmark_group("encode");
    group.bench_function("ours", |bencher| time_encoding(bencher, &our_gpu, &mut ours));
    group.bench_function("per_object", |bencher| time_encoding(bencher, &their_gpu, &mut per_object));
    let gpu = Gpu::open().unwrap();
    let target = gpu.target(SIZE);
    let mut instanced = instanced(&gpu, &target);
    group.bench_function("instanced", |bencher| time_encoding(bencher, &gpu, &mut instanced));
}

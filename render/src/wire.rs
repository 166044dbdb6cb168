//! The vertices of the wire-mesh effect. They share nothing, so that triangles can fly apart.

use glam::Vec3;

use crate::Mesh;

pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<[f32; 7]>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x4],
};

/// The mesh must have been checked.
pub(crate) fn vertices(mesh: &Mesh) -> Vec<[f32; 7]> {
    let (low, high) = mesh.bounds();
    let triangles = mesh.indices.chunks_exact(3).flat_map(|triangle| {
        let corners = [0, 1, 2].map(|i| Vec3::from(mesh.vertices[triangle[i] as usize].position));
        let center = corners.iter().sum::<Vec3>() / 3.0;
        let height = (center.y - low.y) / (high.y - low.y).max(f32::MIN_POSITIVE);
        corners.map(|at| [at.x, at.y, at.z, center.x, center.y, center.z, height.clamp(0.0, 1.0)])
    });
    triangles.collect()
}

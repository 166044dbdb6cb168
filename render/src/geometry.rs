use crate::context::Context;
use crate::{Error, Vertex, gpu};

/// Indexed triangles on the device.
#[derive(Debug)]
pub(crate) struct Geometry {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    pub(crate) index_count: u32,
}

impl Geometry {
    pub(crate) fn new(
        context: &Context,
        label: &str,
        vertices: &[Vertex],
        indices: &[u32],
    ) -> Result<Self, Error> {
        let Context { device, queue, .. } = context;
        Ok(Self {
            vertices: gpu::filled_buffer(device, queue, label, vertices, wgpu::BufferUsages::VERTEX)?,
            indices: gpu::filled_buffer(device, queue, label, indices, wgpu::BufferUsages::INDEX)?,
            index_count: indices.len() as u32,
        })
    }

    pub(crate) fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::context::Context;
use crate::error::{check_finite, check_index};
use crate::geometry::Geometry;
use crate::setters::setters;
use crate::{Color, Error, Mesh, gpu};

/// One of many small things to pick up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Item {
    /// Its centre.
    pub position: Vec3,
    /// A factor on the set's mesh, which should reach about 1 from its origin.
    pub size: f32,
    /// Multiplies the mesh's colours.
    pub color: Color,
}

impl Item {
    /// An item that has not been taken.
    pub const fn new(position: Vec3, size: f32, color: Color) -> Self {
        Self { position, size, color }
    }
}

/// How a set of items moves and shines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ItemStyle {
    /// Radians a second about the vertical. Default 1.8.
    pub spin: f32,
    /// How far they bob up and down. Default 0.05.
    pub bob: f32,
    /// From 0 to 1. Default 1.
    pub glow: f32,
    /// If set, each casts a pool of its colour this far below its centre: just above the floor. Default none.
    pub pool_below: Option<f32>,
    /// Whether balls mirror them, which takes a draw call for each refreshed face. Default true.
    pub reflected: bool,
}

impl ItemStyle {
    /// The defaults.
    pub const DEFAULT: Self = Self { spin: 1.8, bob: 0.05, glow: 1.0, pool_below: None, reflected: true };

    setters!(
        with_spin => spin: f32,
        with_bob => bob: f32,
        with_glow => glow: f32,
        with_pool_below => pool_below: Option<f32>,
        with_reflected => reflected: bool,
    );
}

impl Default for ItemStyle {
    fn default() -> Self {
        Self::DEFAULT
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Record {
    center_and_size: [f32; 4],
    color: Color,
    taken_at: f32,
}

const NEVER: f32 = 1e30;
/// Where `reveal` lies in the shader's `Style`.
const REVEAL_OFFSET: u64 = 16;

pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Record>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![8 => Float32x4, 9 => Unorm8x4, 10 => Float32],
};

/// Any number of items of one shape, in one draw call. The vertex shader does all their animation.
#[derive(Debug)]
pub struct ItemSet {
    queue: wgpu::Queue,
    records: Vec<Record>,
    style_buffer: wgpu::Buffer,
    reveal: f32,
    pub(crate) reflected: bool,
    pub(crate) geometry: Geometry,
    pub(crate) instances: wgpu::Buffer,
    pub(crate) group: wgpu::BindGroup,
}

impl ItemSet {
    pub(crate) fn new(
        context: &Context,
        shape: &Mesh,
        items: &[Item],
        style: ItemStyle,
    ) -> Result<Self, Error> {
        let Context { device, queue, layouts, .. } = context;
        shape.check()?;
        check_finite("item", items.iter().map(|item| item.position.is_finite() && item.size.is_finite()))?;
        let uniform =
            [style.spin, style.bob, style.glow, style.pool_below.unwrap_or(0.0), 1.0, 0.0, 0.0, 0.0];
        check_finite("item style field", uniform.map(f32::is_finite))?;

        let mut mesh =
            if style.pool_below.is_some() { Mesh::plane(Vec2::splat(2.0)) } else { Mesh::default() };
        let pool_vertices = mesh.vertices.len();
        mesh.append(shape);
        for (index, vertex) in mesh.vertices.iter_mut().enumerate() {
            vertex.part = (index < pool_vertices).into();
        }
        let record = |item: &Item| Record {
            center_and_size: item.position.extend(item.size).into(),
            color: item.color,
            taken_at: NEVER,
        };
        let records: Vec<_> = items.iter().map(record).collect();
        let style_buffer =
            gpu::filled_buffer(device, queue, "item style", &uniform, wgpu::BufferUsages::UNIFORM)?;
        Ok(Self {
            queue: queue.clone(),
            reveal: 1.0,
            reflected: style.reflected,
            geometry: Geometry::new(context, "item shape", &mesh.vertices, &mesh.indices)?,
            instances: gpu::filled_buffer(device, queue, "items", &records, wgpu::BufferUsages::VERTEX)?,
            group: gpu::group(device, "item style", &layouts.item_style, [style_buffer.as_entire_binding()]),
            records,
            style_buffer,
        })
    }

    /// Makes an item pop and vanish, starting at `time` on the clock of [`Frame::time`](crate::Frame::time).
    /// It writes four bytes. Negative infinity removes the item at once, and infinity puts it back.
    ///
    /// # Errors
    /// If there is no such item, or the time is NaN.
    pub fn take(&mut self, index: usize, time: f32) -> Result<(), Error> {
        check_index("item", index, self.records.len())?;
        check_finite("time", [!time.is_nan()])?;
        let offset = index * size_of::<Record>() + offset_of!(Record, taken_at);
        self.queue.write_buffer(&self.instances, offset as u64, &time.clamp(-NEVER, NEVER).to_le_bytes());
        Ok(())
    }

    /// Puts every item back.
    pub fn reset(&mut self) {
        self.queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(&self.records));
    }

    /// Lets the items grow in, in waves, as `reveal` goes from 0 (none shown) to 1 (all; the default).
    pub fn set_reveal(&mut self, reveal: f32) {
        let reveal = if reveal > 0.0 { reveal.min(1.0) } else { 0.0 };
        if std::mem::replace(&mut self.reveal, reveal) != reveal {
            self.queue.write_buffer(&self.style_buffer, REVEAL_OFFSET, &reveal.to_le_bytes());
        }
    }

    pub(crate) fn drawn_count(&self) -> u32 {
        if self.reveal > 0.0 && self.geometry.index_count > 0 { self.records.len() as u32 } else { 0 }
    }
}

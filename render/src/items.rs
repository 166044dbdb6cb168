use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::context::Context;
use crate::error::{check_finite, check_index, check_limit};
use crate::geometry::Geometry;
use crate::setters::setters;
use crate::slots::{Handle, new_owner};
use crate::{Color, Error, Mesh, gpu};

/// One of many small things to pick up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Item {
    /// The item's centre.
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

/// An item in an [`ItemSet`], for as long as it is not removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(Handle);

impl ItemId {
    /// The item's index, for [`ItemSet::take`]. Once it is removed, a new item may get the same.
    pub fn index(self) -> usize {
        self.0.index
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
    /// Items that spin, bob and glow, without a pool.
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

impl From<&Item> for Record {
    fn from(item: &Item) -> Self {
        Self { center_and_size: item.position.extend(item.size).into(), color: item.color, taken_at: NEVER }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    /// How many items it has held before this one.
    generation: u32,
    is_removed: bool,
}

/// As in `items.wgsl`.
const POP_SECONDS: f32 = 0.35;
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
    device: wgpu::Device,
    queue: wgpu::Queue,
    serial: u32,
    records: Vec<Record>,
    slots: Vec<Slot>,
    /// The indices of removed items that may still be popping, and of those that have vanished.
    leaving: Vec<usize>,
    free: std::collections::BTreeSet<usize>,
    /// How many records reach the last item that the current frame shows.
    shown: usize,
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
        let records: Vec<_> = items.iter().map(Record::from).collect();
        let style_buffer =
            gpu::filled_buffer(device, queue, "item style", &uniform, wgpu::BufferUsages::UNIFORM)?;
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            serial: new_owner(),
            slots: vec![Slot::default(); items.len()],
            leaving: Vec::new(),
            free: Default::default(),
            shown: 0,
            reveal: 1.0,
            reflected: style.reflected,
            geometry: Geometry::new(context, "item shape", &mesh.vertices, &mesh.indices)?,
            instances: gpu::filled_buffer(device, queue, "items", &records, wgpu::BufferUsages::VERTEX)?,
            group: gpu::group(device, "item style", &layouts.item_style, [style_buffer.as_entire_binding()]),
            records,
            style_buffer,
        })
    }

    /// Adds an item, in the place of a removed one if there is any.
    ///
    /// # Errors
    /// If the item is not finite, or the device can hold no more.
    pub fn add(&mut self, item: Item) -> Result<ItemId, Error> {
        check_finite("item", [item.position.is_finite() && item.size.is_finite()])?;
        let index = self.free.pop_first().map_or_else(|| self.grow(), Ok)?;
        self.slots[index].is_removed = false;
        self.write(index, Record::from(&item));
        self.id(index)
    }

    /// The handle of the item with this index. Those that the set was made with count from 0.
    ///
    /// # Errors
    /// If there is no such item.
    pub fn id(&self, index: usize) -> Result<ItemId, Error> {
        check_index("item", index, self.slots.len())?;
        let Slot { generation, is_removed } = self.slots[index];
        if is_removed {
            Err(Error::StaleHandle("item"))
        } else {
            Ok(ItemId(Handle { owner: self.serial, index, generation }))
        }
    }

    /// Moves, resizes or recolours an item. One that has been taken stays so.
    ///
    /// # Errors
    /// If the handle is stale or another set's, or the item is not finite.
    pub fn update(&mut self, id: ItemId, item: Item) -> Result<(), Error> {
        let index = self.check(id)?;
        check_finite("item", [item.position.is_finite() && item.size.is_finite()])?;
        self.write(index, Record { taken_at: self.records[index].taken_at, ..Record::from(&item) });
        Ok(())
    }

    /// Takes an item for good, as [`take`](Self::take) does, and frees its place once it has vanished.
    ///
    /// # Errors
    /// If the handle is stale or another set's, or the time is NaN.
    pub fn remove(&mut self, id: ItemId, time: f32) -> Result<(), Error> {
        let index = self.check(id)?;
        self.take(index, time)?;
        self.slots[index] = Slot { generation: id.0.generation.wrapping_add(1), is_removed: true };
        self.leaving.push(index);
        Ok(())
    }

    /// Makes an item pop and vanish, starting at `time` on the clock of [`Frame::time`](crate::Frame::time).
    /// It writes four bytes. Negative infinity removes the item at once, and infinity puts it back.
    ///
    /// # Errors
    /// If there is no such item, or the time is NaN.
    pub fn take(&mut self, index: usize, time: f32) -> Result<(), Error> {
        self.id(index)?;
        check_finite("time", [!time.is_nan()])?;
        let offset = index * size_of::<Record>() + offset_of!(Record, taken_at);
        self.records[index].taken_at = time.clamp(-NEVER, NEVER);
        self.queue.write_buffer(&self.instances, offset as u64, &self.records[index].taken_at.to_le_bytes());
        Ok(())
    }

    /// Puts back every item that has been taken, but none that has been removed.
    pub fn reset(&mut self) {
        for (record, slot) in self.records.iter_mut().zip(&self.slots) {
            record.taken_at = if slot.is_removed { -NEVER } else { NEVER };
        }
        self.queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(&self.records));
    }

    /// Lets the items grow in, in waves, as `reveal` goes from 0 (none shown) to 1 (all; the default).
    pub fn set_reveal(&mut self, reveal: f32) {
        let reveal = if reveal > 0.0 { reveal.min(1.0) } else { 0.0 };
        if std::mem::replace(&mut self.reveal, reveal) != reveal {
            self.queue.write_buffer(&self.style_buffer, REVEAL_OFFSET, &reveal.to_le_bytes());
        }
    }

    pub(crate) fn advance(&mut self, time: f32) {
        let has_vanished = |record: &Record| record.taken_at + POP_SECONDS <= time;
        self.free.extend(self.leaving.extract_if(.., |&mut index| has_vanished(&self.records[index])));
        self.shown = self.records.iter().rposition(|record| !has_vanished(record)).map_or(0, |last| last + 1);
    }

    pub(crate) fn drawn_count(&self) -> u32 {
        if self.reveal > 0.0 && self.geometry.index_count > 0 { self.shown as u32 } else { 0 }
    }

    fn check(&self, id: ItemId) -> Result<usize, Error> {
        if id.0.owner != self.serial {
            return Err(Error::ForeignHandle("item"));
        }
        if self.id(id.index())? == id { Ok(id.index()) } else { Err(Error::StaleHandle("item")) }
    }

    /// Adds a record at the end, and returns its index. A full buffer is doubled.
    fn grow(&mut self) -> Result<usize, Error> {
        let count = self.records.len() + 1;
        let size = count as u64 * LAYOUT.array_stride;
        if size > self.instances.size() {
            let most = self.device.limits().max_buffer_size / LAYOUT.array_stride;
            check_limit("items", count, most)?;
            let size = (2 * count as u64).min(most) * LAYOUT.array_stride;
            self.instances = gpu::empty_buffer(&self.device, "items", size, self.instances.usage());
            self.queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(&self.records));
        }
        self.records.push(Record::zeroed());
        self.slots.push(Slot::default());
        Ok(count - 1)
    }

    fn write(&mut self, index: usize, record: Record) {
        self.records[index] = record;
        self.queue.write_buffer(
            &self.instances,
            index as u64 * LAYOUT.array_stride,
            bytemuck::bytes_of(&record),
        );
    }
}

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::context::{Context, MaterialPrograms};
use crate::geometry::Geometry;
use crate::parts::Parts;
use crate::{
    Blend, Burst, Error, Item, ItemSet, ItemStyle, Material, Merged, Mesh, PartId, PartPose, Renderer,
    TextureUpload, gpu, texture, wire,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Handle {
    scene: u32,
    index: usize,
}

/// A texture in a [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextureId(Handle);

/// A material in a [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(Handle);

/// A mesh in a [`Scene`] that each frame may place anywhere, any number of times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModelId(Handle);

/// An [`ItemSet`] in a [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemSetId(Handle);

#[derive(Clone, Debug)]
pub(crate) struct BoundMaterial {
    pub(crate) programs: Arc<MaterialPrograms>,
    pub(crate) texture: wgpu::BindGroup,
    pub(crate) blend: Blend,
}

#[derive(Debug)]
pub(crate) struct Statics {
    pub(crate) geometry: Geometry,
    pub(crate) batches: Vec<(BoundMaterial, Range<u32>)>,
    pub(crate) parts: Parts,
}

#[derive(Debug)]
pub(crate) enum Model {
    Solid { geometry: Geometry, material: BoundMaterial },
    Wire { vertices: wgpu::Buffer, count: u32 },
}

/// What lasts from frame to frame: textures, materials, static geometry, items, models and bursts.
///
/// Dropping it frees all of that on the device.
#[derive(Debug)]
pub struct Scene {
    pub(crate) context: Arc<Context>,
    pub(crate) serial: u32,
    white: Option<TextureId>,
    textures: Vec<wgpu::BindGroup>,
    materials: Vec<BoundMaterial>,
    models: Vec<Model>,
    pub(crate) statics: Option<Statics>,
    pub(crate) item_sets: Vec<ItemSet>,
    pub(crate) bursts: VecDeque<Burst>,
}

impl Scene {
    /// The most bursts that are alive or waiting. One more replaces the oldest.
    pub const MAX_BURSTS: usize = 256;

    /// An empty scene, for this renderer only.
    pub fn new(renderer: &Renderer) -> Self {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        Self {
            context: renderer.context.clone(),
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            white: None,
            textures: Vec::new(),
            materials: Vec::new(),
            models: Vec::new(),
            statics: None,
            item_sets: Vec::new(),
            bursts: VecDeque::new(),
        }
    }

    /// Uploads an sRGB image, given as rows of RGBA bytes from the top, and makes its mipmaps.
    /// A side longer than the device allows is shrunk to fit.
    ///
    /// # Errors
    /// If the image is empty, or the bytes do not match its size.
    pub fn add_texture(&mut self, size: [u32; 2], rgba: &[u8]) -> Result<TextureId, Error> {
        texture::check_size(size, rgba.len())?;
        let (id, mut upload) = self.begin_texture(size)?;
        upload.advance(rgba, usize::MAX)?;
        Ok(id)
    }

    /// Adds a texture whose image is uploaded a little at a time, so that no frame waits long for a large one.
    /// Advance the upload once a frame; until it is complete, parts of the texture are transparent black.
    ///
    /// # Errors
    /// If the size is empty.
    pub fn begin_texture(&mut self, size: [u32; 2]) -> Result<(TextureId, TextureUpload), Error> {
        if size.contains(&0) {
            return Err(Error::ImageSize { width: size[0], height: size[1], bytes: 0 });
        }
        let Context { device, queue, layouts, .. } = &*self.context;
        let upload = TextureUpload::new(device, queue, size);
        let view = upload.texture.create_view(&Default::default());
        let group =
            gpu::group(device, "material", &layouts.texture, [wgpu::BindingResource::TextureView(&view)]);
        Ok((TextureId(push(self.serial, &mut self.textures, group)), upload))
    }

    /// Compiles a material, unless the renderer has met its source before.
    ///
    /// # Errors
    /// If its WGSL does not compile, or its texture is another scene's.
    pub fn add_material(&mut self, material: Material<'_>) -> Result<MaterialId, Error> {
        let TextureId(texture) = match material.texture.or(self.white) {
            Some(texture) => texture,
            None => {
                let white = self.add_texture([1, 1], &[255; 4])?;
                *self.white.insert(white)
            }
        };
        let bound = BoundMaterial {
            texture: self.textures[self.index("texture", texture)?].clone(),
            programs: self.context.material(material.wgsl, material.blend)?,
            blend: material.blend,
        };
        Ok(MaterialId(push(self.serial, &mut self.materials, bound)))
    }

    /// Replaces the static geometry, which takes one draw call for each material.
    ///
    /// # Errors
    /// If a material is another scene's, or the geometry is more than the device can hold.
    pub fn set_static(&mut self, merged: &Merged<MaterialId>) -> Result<(), Error> {
        let batches =
            merged.batches().iter().map(|batch| Ok((self.material(batch.material)?, batch.indices.clone())));
        self.statics = Some(Statics {
            batches: batches.collect::<Result<_, Error>>()?,
            geometry: Geometry::new(&self.context, "static geometry", merged.vertices(), merged.indices())?,
            parts: Parts::new(&self.context, merged.part_centers())?,
        });
        Ok(())
    }

    /// Moves, shrinks or hides a part of the static geometry, without touching its vertices.
    ///
    /// # Errors
    /// If the static geometry has no such part, or the pose is not finite.
    pub fn set_part(&mut self, part: PartId, pose: PartPose) -> Result<(), Error> {
        let missing = Error::BadIndex { what: "part", index: part.index(), count: 0 };
        self.statics.as_mut().ok_or(missing)?.parts.set(part, pose)
    }

    /// Adds items that all have the given shape.
    ///
    /// # Errors
    /// If the mesh has a number that is not finite, a partial triangle or an index without a vertex; if an
    /// item is not finite; or if they are more than the device can hold.
    pub fn add_items(&mut self, shape: &Mesh, items: &[Item], style: ItemStyle) -> Result<ItemSetId, Error> {
        let set = ItemSet::new(&self.context, shape, items, style)?;
        Ok(ItemSetId(push(self.serial, &mut self.item_sets, set)))
    }

    /// A set of items, to take from or reset.
    ///
    /// # Errors
    /// If the set is another scene's.
    pub fn items_mut(&mut self, ItemSetId(set): ItemSetId) -> Result<&mut ItemSet, Error> {
        let index = self.index("item set", set)?;
        Ok(&mut self.item_sets[index])
    }

    /// Adds a mesh for [`Placement`](crate::Placement)s to move about.
    ///
    /// # Errors
    /// If the mesh has a number that is not finite, a partial triangle or an index without a vertex, or is
    /// more than the device can hold; or if the material is another scene's.
    pub fn add_model(&mut self, mesh: &Mesh, material: MaterialId) -> Result<ModelId, Error> {
        mesh.check()?;
        let material = self.material(material)?;
        let geometry = Geometry::new(&self.context, "model", &mesh.vertices, &mesh.indices)?;
        Ok(ModelId(push(self.serial, &mut self.models, Model::Solid { geometry, material })))
    }

    /// Adds a mesh that is drawn as a cage of edges in its placement's tint. Its triangles swirl in around
    /// its origin and lock together as [`Placement::progress`](crate::Placement::progress) goes from 0 to 1.
    ///
    /// # Errors
    /// If the mesh has a number that is not finite, a partial triangle or an index without a vertex, or is
    /// more than the device can hold.
    pub fn add_wire_model(&mut self, mesh: &Mesh) -> Result<ModelId, Error> {
        mesh.check()?;
        let Context { device, queue, .. } = &*self.context;
        let vertices = gpu::filled_buffer(
            device,
            queue,
            "wire model",
            &wire::vertices(mesh),
            wgpu::BufferUsages::VERTEX,
        )?;
        let model = Model::Wire { vertices, count: mesh.indices.len() as u32 };
        Ok(ModelId(push(self.serial, &mut self.models, model)))
    }

    /// Sets off a burst. The scene forgets it after the first frame in which it has faded.
    pub fn add_burst(&mut self, burst: Burst) {
        if self.bursts.len() == Self::MAX_BURSTS {
            self.bursts.pop_front();
        }
        self.bursts.push_back(burst);
    }

    /// Removes all bursts, alive or waiting.
    pub fn clear_bursts(&mut self) {
        self.bursts.clear();
    }

    pub(crate) fn model(&self, ModelId(model): ModelId) -> Result<&Model, Error> {
        Ok(&self.models[self.index("model", model)?])
    }

    fn material(&self, MaterialId(material): MaterialId) -> Result<BoundMaterial, Error> {
        Ok(self.materials[self.index("material", material)?].clone())
    }

    fn index(&self, what: &'static str, handle: Handle) -> Result<usize, Error> {
        if handle.scene == self.serial { Ok(handle.index) } else { Err(Error::ForeignHandle(what)) }
    }

    pub(crate) fn advance(&mut self, time: f32) {
        self.bursts.retain(|burst| time < burst.start + burst.lifetime);
        if let Some(statics) = &mut self.statics {
            statics.parts.flush(&self.context.queue);
        }
    }
}

fn push<T>(scene: u32, list: &mut Vec<T>, value: T) -> Handle {
    list.push(value);
    Handle { scene, index: list.len() - 1 }
}

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crate::context::{Context, MaterialPrograms};
use crate::culling::Chunks;
use crate::error::{check_finite, check_limit};
use crate::geometry::Geometry;
use crate::parts::Parts;
use crate::slots::{Handle, Slots, new_owner};
use crate::{
    Blend, Burst, Error, Item, ItemSet, ItemStyle, Material, Merged, Mesh, PartId, PartPose, Renderer,
    TextureUpload, gpu, texture, wire,
};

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

#[derive(Debug)]
pub(crate) struct Texture {
    view: wgpu::TextureView,
    /// For balls, which have no material.
    pub(crate) group: wgpu::BindGroup,
}

#[derive(Debug)]
pub(crate) struct BoundMaterial {
    pub(crate) programs: Arc<MaterialPrograms>,
    pub(crate) group: wgpu::BindGroup,
    pub(crate) blend: Blend,
    texture: TextureId,
    parameters: wgpu::Buffer,
}

#[derive(Debug)]
pub(crate) struct Statics {
    pub(crate) geometry: Geometry,
    pub(crate) batches: Vec<(MaterialId, Range<u32>)>,
    pub(crate) parts: Parts,
    /// Present if views leave out what they cannot see.
    pub(crate) chunks: Option<Chunks>,
}

#[derive(Debug)]
pub(crate) enum Model {
    Solid { geometry: Geometry, material: MaterialId },
    Wire { vertices: wgpu::Buffer, count: u32 },
}

/// What lasts from frame to frame: textures, materials, static geometry, items, models and bursts.
///
/// Each can be updated or removed, and dropping the scene frees all of them on the device. Every call that takes a
/// handle fails if the handle is another scene's or what it named has been removed, and a call that fails changes
/// nothing.
#[derive(Debug)]
pub struct Scene {
    pub(crate) context: Arc<Context>,
    pub(crate) serial: u32,
    pub(crate) white: Option<TextureId>,
    textures: Slots<Texture>,
    materials: Slots<BoundMaterial>,
    models: Slots<Model>,
    pub(crate) statics: Option<Statics>,
    pub(crate) item_sets: Slots<ItemSet>,
    pub(crate) bursts: VecDeque<Burst>,
}

impl Scene {
    /// The most bursts that are alive or waiting. One more replaces the oldest.
    pub const MAX_BURSTS: usize = 256;

    /// An empty scene, for this renderer only.
    pub fn new(renderer: &Renderer) -> Self {
        let serial = new_owner();
        Self {
            context: renderer.context.clone(),
            serial,
            white: None,
            textures: Slots::new("texture", serial),
            materials: Slots::new("material", serial),
            models: Slots::new("model", serial),
            statics: None,
            item_sets: Slots::new("item set", serial),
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
        let (texture, upload) = self.new_texture(size);
        Ok((TextureId(self.textures.insert(texture)), upload))
    }

    /// Replaces a texture's image, by one of any size, in every material and ball that uses it.
    ///
    /// # Errors
    /// Those of [`Self::add_texture`].
    pub fn update_texture(&mut self, id: TextureId, size: [u32; 2], rgba: &[u8]) -> Result<(), Error> {
        self.texture(id)?;
        texture::check_size(size, rgba.len())?;
        let (texture, mut upload) = self.new_texture(size);
        upload.advance(rgba, usize::MAX)?;
        for material in self.materials.values_mut().filter(|material| material.texture == id) {
            material.group = material_group(&self.context, &texture, &material.parameters);
        }
        *self.textures.get_mut(id.0)? = texture;
        Ok(())
    }

    /// Frees a texture.
    ///
    /// # Errors
    /// If a material still uses it.
    pub fn remove_texture(&mut self, id: TextureId) -> Result<(), Error> {
        self.textures.remove(id.0).map(drop)
    }

    fn new_texture(&self, size: [u32; 2]) -> (Texture, TextureUpload) {
        let Context { device, queue, layouts, .. } = &*self.context;
        let upload = TextureUpload::new(device, queue, size);
        let view = upload.texture.create_view(&Default::default());
        let group =
            gpu::group(device, "texture", &layouts.texture, [wgpu::BindingResource::TextureView(&view)]);
        (Texture { view, group }, upload)
    }

    /// Compiles a material, unless the renderer has met its source before.
    ///
    /// # Errors
    /// If its WGSL does not compile.
    pub fn add_material(&mut self, material: Material<'_>) -> Result<MaterialId, Error> {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let size = size_of::<[f32; Material::PARAMETERS]>() as u64;
        let parameters = gpu::empty_buffer(&self.context.device, "material parameters", size, usage);
        let bound = self.bind_material(material, parameters)?;
        Ok(MaterialId(self.materials.insert(bound)))
    }

    /// Replaces a material wherever it is used. Its parameters stay.
    ///
    /// # Errors
    /// If its WGSL does not compile.
    pub fn update_material(&mut self, id: MaterialId, material: Material<'_>) -> Result<(), Error> {
        let bound = self.bind_material(material, self.material(id)?.parameters.clone())?;
        let old = std::mem::replace(self.materials.get_mut(id.0)?, bound);
        self.textures.release(old.texture.0);
        Ok(())
    }

    /// Sets the numbers that a custom material reads as `wwm_parameters`, from the first on. All begin as 0.
    ///
    /// # Errors
    /// If one is not finite, or there are more than [`Material::PARAMETERS`].
    pub fn set_parameters(&mut self, id: MaterialId, parameters: &[f32]) -> Result<(), Error> {
        check_limit("parameters", parameters.len(), Material::PARAMETERS as u64)?;
        check_finite("parameter", parameters.iter().map(|number| number.is_finite()))?;
        self.context.queue.write_buffer(&self.material(id)?.parameters, 0, bytemuck::cast_slice(parameters));
        Ok(())
    }

    /// Frees a material, but not its texture.
    ///
    /// # Errors
    /// If a model or the static geometry still uses it.
    pub fn remove_material(&mut self, id: MaterialId) -> Result<(), Error> {
        let material = self.materials.remove(id.0)?;
        self.textures.release(material.texture.0);
        Ok(())
    }

    fn bind_material(
        &mut self,
        material: Material<'_>,
        parameters: wgpu::Buffer,
    ) -> Result<BoundMaterial, Error> {
        let texture = material.texture.map_or_else(|| self.white(), Ok)?;
        let group = material_group(&self.context, self.texture(texture)?, &parameters);
        let programs = self.context.material(&material)?;
        self.textures.retain(texture.0);
        Ok(BoundMaterial { programs, group, blend: material.blend, texture, parameters })
    }

    /// The texture of whatever has none.
    pub(crate) fn white(&mut self) -> Result<TextureId, Error> {
        let white = self.white.map_or_else(|| self.add_texture([1, 1], &[255; 4]), Ok)?;
        Ok(*self.white.insert(white))
    }

    /// Replaces the static geometry, which takes one draw call for each material. An empty one removes it.
    ///
    /// # Errors
    /// If the geometry is more than the device can hold.
    pub fn set_static(&mut self, merged: &Merged<MaterialId>) -> Result<(), Error> {
        self.replace_statics(merged, merged.indices(), None)
    }

    /// Like [`Self::set_static`], but each view, reflection and shadow draws only the triangles near what it can
    /// see, in up to eight calls for each material. It is for levels much larger than a view; see [`View::reach`].
    ///
    /// Opaque triangles are sorted by place, so of two in one plane either may be on top.
    ///
    /// # Errors
    /// Those of [`Self::set_static`].
    ///
    /// [`View::reach`]: crate::View::reach
    pub fn set_static_culled(&mut self, merged: &Merged<MaterialId>) -> Result<(), Error> {
        let is_opaque =
            |&material: &MaterialId| self.material(material).is_ok_and(|own| own.blend == Blend::Opaque);
        let (chunks, indices) = Chunks::new(merged, is_opaque);
        self.replace_statics(merged, &indices, Some(chunks))
    }

    fn replace_statics(
        &mut self,
        merged: &Merged<MaterialId>,
        indices: &[u32],
        chunks: Option<Chunks>,
    ) -> Result<(), Error> {
        for batch in merged.batches() {
            self.material(batch.material)?;
        }
        let statics = Statics {
            batches: merged.batches().iter().map(|batch| (batch.material, batch.indices.clone())).collect(),
            geometry: Geometry::new(&self.context, "static geometry", merged.vertices(), indices)?,
            parts: Parts::new(&self.context, merged.part_centers())?,
            chunks,
        };
        for (material, _) in &statics.batches {
            self.materials.retain(material.0);
        }
        for (material, _) in self.statics.replace(statics).into_iter().flat_map(|old| old.batches) {
            self.materials.release(material.0);
        }
        Ok(())
    }

    /// Moves, shrinks or hides a part of the static geometry, without touching its vertices.
    ///
    /// # Errors
    /// If the static geometry has no such part, or the pose is not finite.
    pub fn set_part(&mut self, part: PartId, pose: PartPose) -> Result<(), Error> {
        let missing = Error::BadIndex { what: "part", index: part.index(), count: 0 };
        let statics = self.statics.as_mut().ok_or(missing)?;
        if statics.parts.set(part, pose)?
            && let Some(chunks) = &mut statics.chunks
        {
            chunks.note_move(part);
        }
        Ok(())
    }

    /// Adds items that all have the given shape.
    ///
    /// # Errors
    /// If the mesh has a number that is not finite, a partial triangle or an index without a vertex; if an
    /// item is not finite; or if they are more than the device can hold.
    pub fn add_items(&mut self, shape: &Mesh, items: &[Item], style: ItemStyle) -> Result<ItemSetId, Error> {
        let set = ItemSet::new(&self.context, shape, items, style)?;
        Ok(ItemSetId(self.item_sets.insert(set)))
    }

    /// A set of items, to add to, take from or reset.
    ///
    /// # Errors
    /// Only those of any handle.
    pub fn items_mut(&mut self, id: ItemSetId) -> Result<&mut ItemSet, Error> {
        self.item_sets.get_mut(id.0)
    }

    /// Frees a set of items.
    ///
    /// # Errors
    /// Only those of any handle.
    pub fn remove_items(&mut self, id: ItemSetId) -> Result<(), Error> {
        self.item_sets.remove(id.0).map(drop)
    }

    /// Adds a mesh for [`Placement`](crate::Placement)s to move about.
    ///
    /// # Errors
    /// If the mesh has a number that is not finite, a partial triangle or an index without a vertex, or is
    /// more than the device can hold.
    pub fn add_model(&mut self, mesh: &Mesh, material: MaterialId) -> Result<ModelId, Error> {
        let model = self.new_model(mesh, Some(material))?;
        Ok(ModelId(self.models.insert(model)))
    }

    /// Adds a mesh that is drawn as a cage of edges in its placement's tint. Its triangles swirl in around
    /// its origin and lock together as [`Placement::progress`](crate::Placement::progress) goes from 0 to 1.
    ///
    /// # Errors
    /// If the mesh has a number that is not finite, a partial triangle or an index without a vertex, or is
    /// more than the device can hold.
    pub fn add_wire_model(&mut self, mesh: &Mesh) -> Result<ModelId, Error> {
        let model = self.new_model(mesh, None)?;
        Ok(ModelId(self.models.insert(model)))
    }

    /// Replaces a model's mesh. It keeps its material, or stays a wire model.
    ///
    /// # Errors
    /// Those of [`Self::add_model`].
    pub fn update_model(&mut self, id: ModelId, mesh: &Mesh) -> Result<(), Error> {
        let model = self.new_model(mesh, self.model(id)?.material())?;
        let old = std::mem::replace(self.models.get_mut(id.0)?, model);
        self.release_model(&old);
        Ok(())
    }

    /// Frees a model, but not its material.
    ///
    /// # Errors
    /// Only those of any handle.
    pub fn remove_model(&mut self, id: ModelId) -> Result<(), Error> {
        let old = self.models.remove(id.0)?;
        self.release_model(&old);
        Ok(())
    }

    /// Without a material it is a wire model.
    fn new_model(&mut self, mesh: &Mesh, material: Option<MaterialId>) -> Result<Model, Error> {
        mesh.check()?;
        let Some(material) = material else {
            let Context { device, queue, .. } = &*self.context;
            let usage = wgpu::BufferUsages::VERTEX;
            let vertices = gpu::filled_buffer(device, queue, "wire model", &wire::vertices(mesh), usage)?;
            return Ok(Model::Wire { vertices, count: mesh.indices.len() as u32 });
        };
        self.material(material)?;
        let geometry = Geometry::new(&self.context, "model", &mesh.vertices, &mesh.indices)?;
        self.materials.retain(material.0);
        Ok(Model::Solid { geometry, material })
    }

    fn release_model(&mut self, model: &Model) {
        if let Some(material) = model.material() {
            self.materials.release(material.0);
        }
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

    pub(crate) fn model(&self, id: ModelId) -> Result<&Model, Error> {
        self.models.get(id.0)
    }

    pub(crate) fn material(&self, id: MaterialId) -> Result<&BoundMaterial, Error> {
        self.materials.get(id.0)
    }

    pub(crate) fn texture(&self, id: TextureId) -> Result<&Texture, Error> {
        self.textures.get(id.0)
    }

    pub(crate) fn advance(&mut self, time: f32) {
        self.bursts.retain(|burst| time < burst.start + burst.lifetime);
        for set in self.item_sets.values_mut() {
            set.advance(time);
        }
        if let Some(statics) = &mut self.statics {
            statics.parts.flush(&self.context.queue);
            if let Some(chunks) = &mut statics.chunks {
                chunks.follow(&statics.parts);
            }
        }
    }
}

impl Model {
    fn material(&self) -> Option<MaterialId> {
        if let Self::Solid { material, .. } = self { Some(*material) } else { None }
    }
}

fn material_group(context: &Context, texture: &Texture, parameters: &wgpu::Buffer) -> wgpu::BindGroup {
    let resources = [wgpu::BindingResource::TextureView(&texture.view), parameters.as_entire_binding()];
    gpu::group(&context.device, "material", &context.layouts.material, resources)
}

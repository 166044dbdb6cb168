//! What a renderer shares with its scenes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use wgpu::TextureViewDimension::{Cube, D2};

use crate::program::{Program, Raster};
use crate::{Blend, Error, Vertex, gpu, instances, items, shaders, wire};

/// Compiled materials that no scene uses are kept for the next scene, up to this many.
const KEPT_MATERIALS: usize = 32;

#[derive(Debug)]
pub(crate) struct Layouts {
    pub(crate) view: wgpu::BindGroupLayout,
    pub(crate) texture: wgpu::BindGroupLayout,
    pub(crate) parts: wgpu::BindGroupLayout,
    pub(crate) item_style: wgpu::BindGroupLayout,
    pub(crate) cube: wgpu::BindGroupLayout,
}

#[derive(Debug)]
pub(crate) struct MaterialPrograms {
    pub(crate) still: Program,
    pub(crate) moving: Program,
}

#[derive(Debug)]
pub(crate) struct Context {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) layouts: Layouts,
    pub(crate) backdrop: Program,
    pub(crate) sea: Program,
    pub(crate) items: Program,
    pub(crate) ball: Program,
    pub(crate) wire: Program,
    pub(crate) sparks: Program,
    materials: Mutex<HashMap<(String, Blend), Arc<MaterialPrograms>>>,
}

fn program(
    device: &wgpu::Device,
    label: &'static str,
    module: wgpu::ShaderModule,
    groups: &[&wgpu::BindGroupLayout],
    buffers: &[wgpu::VertexBufferLayout<'static>],
    raster: Raster,
) -> Program {
    Program {
        label,
        module,
        layout: gpu::pipeline_layout(device, label, groups),
        vertex_entry: "vertex",
        buffers: buffers.iter().cloned().map(Some).collect(),
        raster,
        samples_texture: false,
        pipelines: Default::default(),
    }
}

impl Context {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let layouts = Layouts {
            view: gpu::group_layout(device, "view", &[gpu::uniform_binding(true), gpu::SAMPLER]),
            texture: gpu::group_layout(device, "material", &[gpu::texture_binding(D2, true)]),
            parts: gpu::group_layout(device, "parts", &[gpu::texture_binding(D2, false)]),
            item_style: gpu::group_layout(device, "item style", &[gpu::uniform_binding(false)]),
            cube: gpu::group_layout(device, "reflection", &[gpu::texture_binding(Cube, true), gpu::SAMPLER]),
        };
        let build = |label, source, own: Option<&wgpu::BindGroupLayout>, buffers: &[_], raster| {
            let groups: Vec<_> = [&layouts.view].into_iter().chain(own).collect();
            program(device, label, gpu::shader(device, label, source), &groups, buffers, raster)
        };
        let two_sided = Raster { culls: false, ..Raster::OPAQUE };
        let item_buffers = [Vertex::LAYOUT, items::LAYOUT];
        Self {
            device: device.clone(),
            queue: queue.clone(),
            backdrop: build(
                "backdrop",
                shaders::BACKDROP,
                None,
                &[],
                Raster { tests_depth: false, ..two_sided },
            ),
            sea: build("sea", shaders::SEA, None, &[], two_sided),
            items: build(
                "items",
                shaders::ITEMS,
                Some(&layouts.item_style),
                &item_buffers,
                Raster::SOFT_EDGED,
            ),
            ball: build("ball", shaders::BALL, Some(&layouts.cube), &[instances::LAYOUT], Raster::SOFT_EDGED),
            wire: build("wire", shaders::WIRE, None, &[wire::LAYOUT, instances::LAYOUT], Raster::TRANSLUCENT),
            sparks: build("sparks", shaders::SPARKS, None, &[instances::LAYOUT], Raster::TRANSLUCENT),
            layouts,
            materials: Mutex::default(),
        }
    }

    pub(crate) fn material(&self, wgsl: &str, blend: Blend) -> Result<Arc<MaterialPrograms>, Error> {
        let mut materials = self.materials.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (wgsl.to_owned(), blend);
        if let Some(known) = materials.get(&key) {
            return Ok(known.clone());
        }
        let source = shaders::material_module(wgsl);
        // wgpu would report a fault to the device's error handler, which panics by default.
        shaders::validate_material(&source).map_err(Error::Shader)?;
        let module = gpu::shader(&self.device, "material", &source);
        let Layouts { view, texture, parts, .. } = &self.layouts;
        let build = |vertex_entry, groups: &[_], buffers: &[_]| Program {
            vertex_entry,
            samples_texture: wgsl.contains("sample_texture"),
            ..program(&self.device, "material", module.clone(), groups, buffers, blend.into())
        };
        let programs = Arc::new(MaterialPrograms {
            still: build("still", &[view, texture, parts], &[Vertex::LAYOUT]),
            moving: build("moving", &[view, texture], &[Vertex::LAYOUT, instances::LAYOUT]),
        });
        if materials.len() >= KEPT_MATERIALS {
            materials.retain(|_, programs| Arc::strong_count(programs) > 1);
        }
        materials.insert(key, programs.clone());
        Ok(programs)
    }
}

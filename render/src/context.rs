//! What a renderer shares with its scenes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use wgpu::TextureViewDimension::{Cube, D2};

use crate::program::{Program, Raster};
use crate::{Blend, Error, Material, Vertex, gpu, instances, items, shaders, wire};

/// Compiled materials that no scene uses are kept for the next scene, up to this many.
const KEPT_MATERIALS: usize = 32;

#[derive(Debug)]
pub(crate) struct Layouts {
    pub(crate) view: wgpu::BindGroupLayout,
    pub(crate) texture: wgpu::BindGroupLayout,
    pub(crate) material: wgpu::BindGroupLayout,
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
    pub(crate) sky: Program,
    pub(crate) sea: Program,
    pub(crate) items: Program,
    pub(crate) chrome_ball: Program,
    pub(crate) painted_ball: Program,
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
        is_traced: false,
        pipelines: Default::default(),
    }
}

impl Context {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let shadow_map = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: D2,
            multisampled: false,
        };
        let comparing = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let view = [gpu::uniform_binding(true), gpu::SAMPLER, gpu::SAMPLER, shadow_map, comparing];
        let layouts = Layouts {
            view: gpu::group_layout(device, "view", &view),
            texture: gpu::group_layout(device, "texture", &[gpu::texture_binding(D2, true)]),
            material: gpu::group_layout(
                device,
                "material",
                &[gpu::texture_binding(D2, true), gpu::uniform_binding(false)],
            ),
            parts: gpu::group_layout(device, "parts", &[gpu::texture_binding(D2, false)]),
            item_style: gpu::group_layout(device, "item style", &[gpu::uniform_binding(false)]),
            cube: gpu::group_layout(device, "reflection", &[gpu::texture_binding(Cube, true), gpu::SAMPLER]),
        };
        let build = |label, source, own: Option<&wgpu::BindGroupLayout>, buffers: &[_], raster| {
            let groups: Vec<_> = [&layouts.view].into_iter().chain(own).collect();
            program(device, label, gpu::shader(device, label, source), &groups, buffers, raster)
        };
        let two_sided = Raster { culls: false, ..Raster::OPAQUE };
        let behind = Raster { tests_depth: false, ..two_sided };
        let ball = |label, source, layout| Program {
            is_traced: true,
            ..build(label, source, Some(layout), &[instances::LAYOUT], Raster::SOFT_EDGED)
        };
        let item_buffers = [Vertex::LAYOUT, items::LAYOUT];
        Self {
            device: device.clone(),
            queue: queue.clone(),
            backdrop: build("backdrop", shaders::BACKDROP, None, &[], behind),
            sky: build("sky", shaders::SKY, None, &[], behind),
            sea: build("sea", shaders::SEA, None, &[], two_sided),
            items: build(
                "items",
                shaders::ITEMS,
                Some(&layouts.item_style),
                &item_buffers,
                Raster::SOFT_EDGED,
            ),
            chrome_ball: ball("chrome ball", shaders::CHROME_BALL, &layouts.cube),
            painted_ball: ball("painted ball", shaders::PAINTED_BALL, &layouts.texture),
            wire: build("wire", shaders::WIRE, None, &[wire::LAYOUT, instances::LAYOUT], Raster::TRANSLUCENT),
            sparks: build("sparks", shaders::SPARKS, None, &[instances::LAYOUT], Raster::TRANSLUCENT),
            layouts,
            materials: Mutex::default(),
        }
    }

    pub(crate) fn material(&self, material: &Material<'_>) -> Result<Arc<MaterialPrograms>, Error> {
        let Material { wgsl, blend, .. } = *material;
        let mut materials = self.materials.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (shaders::material_module(material), blend);
        if let Some(known) = materials.get(&key) {
            return Ok(known.clone());
        }
        let source = &key.0;
        // wgpu would report a fault to the device's error handler, which panics by default.
        shaders::validate_material(source).map_err(Error::Shader)?;
        let module = gpu::shader(&self.device, "material", source);
        let Layouts { view, material: own, parts, .. } = &self.layouts;
        let build = |vertex_entry, groups: &[_], buffers: &[_]| Program {
            vertex_entry,
            samples_texture: wgsl.contains("sample_texture"),
            ..program(&self.device, "material", module.clone(), groups, buffers, blend.into())
        };
        let programs = Arc::new(MaterialPrograms {
            still: build("still", &[view, own, parts], &[Vertex::LAYOUT]),
            moving: build("moving", &[view, own], &[Vertex::LAYOUT, instances::LAYOUT]),
        });
        if materials.len() >= KEPT_MATERIALS {
            materials.retain(|_, programs| Arc::strong_count(programs) > 1);
        }
        materials.insert(key, programs.clone());
        Ok(programs)
    }
}

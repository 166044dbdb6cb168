//! Records the draw calls of one view, shadow tile or reflection face.

use std::ops::Range;

use crate::culling::Frustum;
use crate::instances::Instances;
use crate::program::{Program, Variant};
use crate::scene::{Model, Scene};
use crate::{BallFinish, Blend, Placement, Sea, Stats};

pub(crate) struct Painter<'a, 'pass> {
    pub(crate) pass: &'a mut wgpu::RenderPass<'pass>,
    pub(crate) variant: Variant,
    pub(crate) frustum: Frustum,
    pub(crate) scene: &'a Scene,
    pub(crate) placements: &'a [Placement],
    pub(crate) instances: &'a Instances,
    pub(crate) stats: &'a mut Stats,
}

impl Painter<'_, '_> {
    pub(crate) fn backdrop(&mut self) {
        self.select(&self.scene.context.backdrop);
        self.draw(3, 1);
    }

    pub(crate) fn sky(&mut self) {
        self.select(&self.scene.context.sky);
        self.draw(3, 1);
    }

    pub(crate) fn sea(&mut self, sea: &Sea) {
        self.select(&self.scene.context.sea);
        self.draw(sea.cells().pow(2) * 6, 1);
    }

    /// The static batches of one kind of blending, then the placements of that kind which pass the filter.
    pub(crate) fn meshes(&mut self, blend: Blend, is_shown: impl Fn(&Placement) -> bool) {
        let scene = self.scene;
        if let Some(statics) = &scene.statics {
            for (material, indices) in &statics.batches {
                let Some(material) =
                    scene.material(*material).ok().filter(|material| material.blend == blend)
                else {
                    continue;
                };
                self.select(&material.programs.still);
                self.pass.set_bind_group(1, &material.group, &[]);
                self.pass.set_bind_group(2, &statics.parts.group, &[]);
                statics.geometry.bind(self.pass);
                let Some(chunks) = &statics.chunks else {
                    self.draw_indexed(indices.clone(), 1);
                    continue;
                };
                for visible in chunks.visible(indices, &self.frustum) {
                    self.draw_indexed(visible, 1);
                }
            }
        }
        let mut next = 0;
        for run in self.placements.chunk_by(|a, b| a.model == b.model && is_shown(a) == is_shown(b)) {
            let records = next..next + run.len();
            next = records.end;
            match scene.model(run[0].model) {
                _ if !is_shown(&run[0]) => {}
                Ok(Model::Solid { geometry, material }) if geometry.index_count > 0 => {
                    let Some(material) =
                        scene.material(*material).ok().filter(|material| material.blend == blend)
                    else {
                        continue;
                    };
                    self.select(&material.programs.moving);
                    self.pass.set_bind_group(1, &material.group, &[]);
                    geometry.bind(self.pass);
                    self.pass.set_vertex_buffer(1, self.instances.slice(&records));
                    self.draw_indexed(0..geometry.index_count, run.len() as u32);
                }
                Ok(Model::Wire { vertices, count }) if blend == Blend::Translucent && *count > 0 => {
                    self.select(&scene.context.wire);
                    self.pass.set_vertex_buffer(0, vertices.slice(..));
                    self.pass.set_vertex_buffer(1, self.instances.slice(&records));
                    self.draw(*count, run.len() as u32);
                }
                _ => {}
            }
        }
    }

    pub(crate) fn items(&mut self, only_reflected: bool) {
        let scene = self.scene;
        for set in
            scene.item_sets.values().filter(|set| set.drawn_count() > 0 && (set.reflected || !only_reflected))
        {
            self.select(&scene.context.items);
            self.pass.set_bind_group(1, &set.group, &[]);
            set.geometry.bind(self.pass);
            self.pass.set_vertex_buffer(1, set.instances.slice(..));
            self.draw_indexed(0..set.geometry.index_count, set.drawn_count());
        }
    }

    pub(crate) fn balls(&mut self, reflection: &wgpu::BindGroup) {
        let scene = self.scene;
        for (finish, is_solid, records) in &self.instances.balls {
            let texture = match *finish {
                _ if self.variant.casting && !is_solid => continue,
                BallFinish::Chrome => None,
                BallFinish::Painted => scene.white,
                BallFinish::Textured(texture) => Some(texture),
            };
            let (program, group) = match texture.and_then(|texture| scene.texture(texture).ok()) {
                Some(texture) => (&scene.context.painted_ball, &texture.group),
                None => (&scene.context.chrome_ball, reflection),
            };
            self.select(program);
            self.pass.set_bind_group(1, group, &[]);
            self.pass.set_vertex_buffer(0, self.instances.slice(records));
            self.draw(6, records.len() as u32);
        }
    }

    pub(crate) fn sparks(&mut self) {
        let Instances { bursts, most_sparks, .. } = self.instances;
        if *most_sparks > 0 {
            self.select(&self.scene.context.sparks);
            self.pass.set_vertex_buffer(0, self.instances.slice(bursts));
            self.draw(most_sparks * 6, bursts.len() as u32);
        }
    }

    fn select(&mut self, program: &Program) {
        self.pass.set_pipeline(program.pipeline(&self.scene.context.device, self.variant));
    }

    fn draw(&mut self, vertices: u32, instances: u32) {
        self.stats.count_draw(vertices, instances);
        self.pass.draw(0..vertices, 0..instances);
    }

    fn draw_indexed(&mut self, indices: Range<u32>, instances: u32) {
        self.stats.count_draw(indices.len() as u32, instances);
        self.pass.draw_indexed(indices, 0, 0..instances);
    }
}

use std::sync::Arc;

use glam::Mat4;

use crate::context::Context;
use crate::culling::Frustum;
use crate::instances::Instances;
use crate::painter::Painter;
use crate::post::Post;
use crate::program::Variant;
use crate::reflection::{self, Reflection};
use crate::setters::setters;
use crate::shadow::Tile;
use crate::timer::{FRAME_END, FRAME_START, SCENE_END, Timer};
use crate::uniforms::Uniforms;
use crate::{BallFinish, Blend, Error, Frame, GlowOptions, Scene, Stats, View, gpu};

/// What a [`Renderer`] draws into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RendererOptions {
    /// The format of the views that it will be given.
    pub target_format: wgpu::TextureFormat,
    /// Whether to write linear light instead of sRGB-encoded values. By default that is so for `Srgb` formats
    /// (which encode it again) and for floating-point ones, so that every format shows the same picture.
    pub linear_output: bool,
    /// The glow's shape.
    pub glow: GlowOptions,
}

impl RendererOptions {
    /// The defaults for targets of this format.
    pub fn new(target_format: wgpu::TextureFormat) -> Self {
        use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        let linear_output =
            target_format.is_srgb() || matches!(target_format, Rgba16Float | Rgba32Float | Rg11b10Ufloat);
        Self { target_format, linear_output, glow: GlowOptions::DEFAULT }
    }

    setters!(with_linear_output => linear_output: bool, with_glow => glow: GlowOptions);
}

impl From<wgpu::TextureFormat> for RendererOptions {
    fn from(target_format: wgpu::TextureFormat) -> Self {
        Self::new(target_format)
    }
}

/// The scene pass, lent to your own pipelines after everything solid of one view has been drawn.
#[derive(Debug)]
#[non_exhaustive]
pub struct ScenePass<'a, 'pass> {
    /// Its viewport is set. Its depth buffer has [`Renderer::DEPTH_FORMAT`], and nearer is *greater*.
    pub pass: &'a mut wgpu::RenderPass<'pass>,
    /// The index into [`Frame::views`].
    pub view: usize,
    /// From world to clip space.
    pub view_projection: Mat4,
    /// The colour attachments: the picture, and its emission while glow is on. Both are sRGB-encoded and premultiplied.
    pub color_formats: &'static [wgpu::TextureFormat],
    /// The samples of a pixel: 4 with [`Quality::msaa`](crate::Quality::msaa), and otherwise 1.
    pub sample_count: u32,
}

/// Draws [`Scene`]s with your device, into your encoder and target.
///
/// It follows the frame's size by itself. After losing a device, make a new renderer and new scenes.
/// Until then its calls do not panic, provided you have replaced wgpu's own panicking handler
/// with `Device::on_uncaptured_error`.
#[derive(Debug)]
pub struct Renderer {
    pub(crate) context: Arc<Context>,
    largest_texture: u32,
    uniforms: Uniforms,
    instances: Instances,
    reflection: Reflection,
    post: Post,
    timer: Option<Timer>,
    /// The frame's shadow tiles, and what each of its slots of uniforms sees: views, then tiles, then faces.
    tiles: Vec<Tile>,
    frustums: Vec<Frustum>,
}

impl Renderer {
    /// The format of the scene's depth buffer.
    pub const DEPTH_FORMAT: wgpu::TextureFormat = gpu::DEPTH_FORMAT;

    /// Takes [`RendererOptions`] or just the target's format. The device needs no features, and only WebGL2's limits.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, options: impl Into<RendererOptions>) -> Self {
        let RendererOptions { target_format, linear_output, glow } = options.into();
        let context = Arc::new(Context::new(device, queue));
        Self {
            largest_texture: device.limits().max_texture_dimension_2d,
            uniforms: Uniforms::new(&context),
            instances: Instances::new(device),
            reflection: Reflection::new(&context),
            post: Post::new(device, target_format, linear_output, glow),
            timer: Timer::new(device, queue),
            tiles: Vec::new(),
            frustums: Vec::new(),
            context,
        }
    }

    /// Records a frame that replaces all of `target`.
    ///
    /// The frame's data travels through the queue, so submit the encoder before you render the next one.
    ///
    /// # Errors
    /// If the scene is another renderer's or a handle is stale or another scene's, a number is not finite, or the frame
    /// holds more than its limits or the device allow. Nothing is recorded then.
    pub fn render(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        scene: &mut Scene,
        frame: &Frame<'_>,
    ) -> Result<Stats, Error> {
        self.render_with(encoder, target, scene, frame, |_| {})
    }

    /// Like [`Self::render`], and calls `draw` once for each view, so that your own pipelines share
    /// its depth buffer, glow, FXAA and scaling.
    ///
    /// # Errors
    /// Those of [`Self::render`].
    pub fn render_with(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        scene: &mut Scene,
        frame: &Frame<'_>,
        mut draw: impl FnMut(ScenePass<'_, '_>),
    ) -> Result<Stats, Error> {
        let _span = tracing::debug_span!("render").entered();
        if !Arc::ptr_eq(&self.context, &scene.context) {
            return Err(Error::ForeignScene);
        }
        if frame.size.contains(&0) || frame.views.is_empty() {
            return Ok(Stats::default());
        }
        frame.check()?;
        for placement in frame.placements {
            scene.model(placement.model)?;
        }
        for ball in frame.balls {
            match ball.finish {
                BallFinish::Chrome => {}
                BallFinish::Painted => _ = scene.white()?,
                BallFinish::Textured(texture) => _ = scene.texture(texture)?,
            }
        }

        let scale = frame.quality.scale.clamp(0.1, 2.0);
        let size = frame.size.map(|side| ((side as f32 * scale).ceil() as u32).min(self.largest_texture));
        let faces = self.upload(scene, frame, size)?;
        let is_timed = self.timer.as_mut().is_some_and(Timer::collect);
        let timer = self.timer.as_ref().filter(|_| is_timed);
        let gpu = self.timer.as_ref().and_then(|timer| timer.latest);
        let mut stats = Stats { scene_size: size, gpu, ..Stats::default() };

        let has_shadows = !self.tiles.is_empty();
        self.encode_shadows(encoder, scene, frame, timer, &mut stats);
        self.encode_reflection(encoder, scene, frame, faces, timer.filter(|_| !has_shadows), &mut stats);
        let is_first = faces.is_empty() && !has_shadows;
        let timestamps = timer.map(|timer| timer.writes(is_first.then_some(FRAME_START), Some(SCENE_END)));
        self.encode_scene(encoder, scene, frame, timestamps, &mut stats, &mut draw);
        let timestamps = timer.map(|timer| timer.writes(None, Some(FRAME_END)));
        let filters = self.post.encode(encoder, target, frame.quality.fxaa, timestamps);
        for _ in 0..filters {
            stats.count_draw(3, 1);
        }
        stats.passes = u32::from(has_shadows) + faces.len() as u32 + 1 + filters;
        if let Some(timer) = timer {
            timer.finish(encoder);
        }
        Ok(stats)
    }

    /// The last frame's depth, to sample or to test against in later passes. Its size is [`Stats::scene_size`],
    /// and its values are those of [`Camera::view_projection`](crate::Camera::view_projection).
    /// A frame with MSAA has none, because WebGL2 cannot read it.
    pub fn depth(&self) -> Option<&wgpu::TextureView> {
        let attachments = self.post.attachments.as_ref()?;
        attachments.multisampled.is_none().then_some(&attachments.depth)
    }

    /// Has the next frame draw all six faces of the reflection, whatever its quality: for after a cut.
    pub fn refresh_reflection(&mut self) {
        self.reflection.scene = None;
    }

    /// Sends the frame's data to the device, and returns the reflection's faces that are due.
    fn upload(
        &mut self,
        scene: &mut Scene,
        frame: &Frame<'_>,
        size: [u32; 2],
    ) -> Result<&'static [usize], Error> {
        let _span = tracing::trace_span!("upload").entered();
        scene.advance(frame.time);
        self.instances.upload(&self.context, frame, scene.bursts.make_contiguous())?;
        self.post.prepare(size, size != frame.size, frame.quality);
        let shadow_side = frame.quality.shadow_size.min(self.largest_texture);
        let shadow_side = if shadow_side > 0 { shadow_side.max(16) } else { 0 };
        self.tiles.clear();
        if shadow_side > 0 {
            self.tiles.extend((0..frame.views.len()).map(|index| Tile::new(frame.views, index, shadow_side)));
        }
        self.frustums.clear();
        let mut push = |view: &View, [width, height]: [u32; 2], tile| {
            self.uniforms.push(frame, view, [width, height], tile);
            let view_projection = view.camera.view_projection(width.max(1) as f32 / height.max(1) as f32);
            self.frustums.push(Frustum::new(view_projection, view.camera.eye, view.reach));
        };
        for (index, view) in frame.views.iter().enumerate() {
            let [_, _, width, height] = view.pixels(size);
            push(view, [width, height], self.tiles.get(index));
        }
        for tile in &self.tiles {
            push(&View::new(tile.camera), [tile.side; 2], None);
        }
        let mut faces: &[usize] = &[];
        if let Some(ball) =
            frame.balls.iter().find(|ball| ball.is_solid() && ball.finish == BallFinish::Chrome)
        {
            faces = self.reflection.due_faces(scene.serial, frame.quality.reflections);
            for &face in faces {
                let view = View { camera: Reflection::camera(face, ball), ..frame.views[0] };
                push(&view, reflection::SIZE, self.tiles.first());
            }
        }
        self.uniforms.upload(&self.context, frame.quality.anisotropy, shadow_side);
        Ok(faces)
    }

    /// Readies `pass` to draw what the slot of uniforms with this index sees.
    fn painter<'a, 'pass>(
        &'a self,
        pass: &'a mut wgpu::RenderPass<'pass>,
        (slot, variant): (usize, Variant),
        scene: &'a Scene,
        frame: &Frame<'a>,
        stats: &'a mut Stats,
    ) -> Painter<'a, 'pass> {
        self.uniforms.bind(pass, slot, variant.shadows);
        let frustum = self.frustums[slot];
        Painter {
            pass,
            variant,
            frustum,
            scene,
            placements: frame.placements,
            instances: &self.instances,
            stats,
        }
    }

    fn encode_shadows(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        frame: &Frame<'_>,
        timer: Option<&Timer>,
        stats: &mut Stats,
    ) {
        let Some(map) = &self.uniforms.shadows else { return };
        let _span = tracing::trace_span!("shadows").entered();
        let pass = &mut map.begin(encoder, timer.map(|timer| timer.writes(Some(FRAME_START), None)));
        let variant = Variant { casting: true, ..Variant::default() };
        for (index, (view, &Tile { corner: [x, y], side, .. })) in
            frame.views.iter().zip(&self.tiles).enumerate()
        {
            pass.set_viewport(x as f32, y as f32, side as f32, side as f32, 0.0, 1.0);
            pass.set_scissor_rect(x, y, side, side);
            let mut painter = self.painter(pass, (frame.views.len() + index, variant), scene, frame, stats);
            painter.meshes(Blend::Opaque, |placement| {
                placement.casts_shadow && placement.layers & view.layers != 0
            });
            painter.items(false);
            painter.balls(&self.reflection.group);
        }
    }

    fn encode_reflection(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        frame: &Frame<'_>,
        faces: &[usize],
        timer: Option<&Timer>,
        stats: &mut Stats,
    ) {
        for (turn, &face) in faces.iter().enumerate() {
            let _span = tracing::trace_span!("reflection", face).entered();
            let timestamps = timer.filter(|_| turn == 0).map(|timer| timer.writes(Some(FRAME_START), None));
            let pass = &mut self.reflection.begin_face(encoder, face, timestamps);
            let variant = Variant { shadows: !self.tiles.is_empty(), ..Variant::default() };
            let mut painter = self.painter(
                pass,
                (frame.views.len() + self.tiles.len() + turn, variant),
                scene,
                frame,
                stats,
            );
            painter.meshes(Blend::Opaque, |placement| placement.reflected);
            painter.items(true);
        }
    }

    fn encode_scene(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        frame: &Frame<'_>,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
        stats: &mut Stats,
        draw: &mut dyn FnMut(ScenePass<'_, '_>),
    ) {
        let _span = tracing::trace_span!("scene").entered();
        let Some(attachments) = &self.post.attachments else { return };
        let [r, g, b, a] = frame.views[0].environment.sky.to_floats().map(f64::from);
        let colors = attachments.colors(wgpu::Color { r: r * a, g: g * a, b: b * a, a });
        let variant = Variant {
            emission: attachments.emission.is_some(),
            bicubic: frame.quality.bicubic,
            msaa: frame.quality.msaa,
            shadows: !self.tiles.is_empty(),
            casting: false,
        };
        let color_formats = &[gpu::COLOR_FORMAT; 2][..1 + usize::from(variant.emission)];
        let pass = &mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &colors[..color_formats.len()],
            depth_stencil_attachment: gpu::depth_attachment(&attachments.depth),
            timestamp_writes,
            ..Default::default()
        });
        let size = stats.scene_size;
        for (index, view) in frame.views.iter().enumerate() {
            let [x, y, width, height] = view.pixels(size);
            if width == 0 || height == 0 {
                continue;
            }
            pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
            pass.set_scissor_rect(x, y, width, height);
            let mut painter = self.painter(pass, (index, variant), scene, frame, stats);
            let is_shown = |placement: &crate::Placement| placement.layers & view.layers != 0;
            if view.environment.gradient.is_some() {
                painter.sky();
            } else if index > 0 {
                painter.backdrop();
            }
            painter.meshes(Blend::Opaque, is_shown);
            if let Some(sea) = &view.environment.sea {
                painter.sea(sea);
            }
            painter.items(false);
            painter.balls(&self.reflection.group);
            let view_projection = view.camera.view_projection(width as f32 / height as f32);
            draw(ScenePass {
                pass: painter.pass,
                view: index,
                view_projection,
                color_formats,
                sample_count: variant.samples(),
            });
            self.uniforms.bind(painter.pass, index, variant.shadows);
            painter.meshes(Blend::Translucent, is_shown);
            painter.sparks();
            painter.meshes(Blend::Overlay, is_shown);
        }
    }
}

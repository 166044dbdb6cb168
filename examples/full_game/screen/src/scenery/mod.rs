//! The game's 3D look: turns a stage into a scene of `wwm-render`, and draws it.
//!
//! [`Scenery`] holds what is on the device, and a [`Frame`] says where everything is now.

mod cameras;
mod coast;
pub(crate) mod element;
mod environment;
mod frame;
mod loader;
mod opening;
mod palette;
mod props;
mod railing;
mod structures;
#[cfg(test)]
mod tests;
mod theme;
mod trail;
mod world;

use std::f32::consts::TAU;

use glam::Vec3;
use wwm_maze_core::image::RgbaImage;
use wwm_maze_core::{Stage, StageFault};
use wwm_render::{Burst, Color, Renderer, Stats};

pub(crate) use self::cameras::{map_camera, opening_camera};
pub(crate) use self::frame::{Ball, Frame, ItemSize, Viewport};
pub(crate) use self::loader::Loader;
pub(crate) use self::opening::{OPENING_SECONDS, ball_formed};
pub(crate) use self::palette::PLAYER_COLORS;
pub(crate) use self::theme::Theme;
pub(crate) use self::trail::TRAIL_POINTS;
use self::world::World;

/// How far the sea lies below the lowest island.
const SEA_DEPTH: f32 = 16.0;

/// The world height of the sea under a stage.
pub(crate) fn sea_level(stage: &Stage) -> f32 {
    cameras::Extent::of(stage).low.y - SEA_DEPTH
}

/// Why a stage cannot be shown.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// The stage is not valid.
    #[error(transparent)]
    Stage(#[from] StageFault),
    /// The renderer refused it.
    #[error(transparent)]
    Render(#[from] wwm_render::Error),
}

/// Draws one stage at a time, or only the sea while there is none.
#[derive(Debug)]
pub(crate) struct Scenery {
    renderer: Renderer,
    world: World,
}

impl Scenery {
    /// Draws to targets of this format. One that is not `Srgb` looks the same, and is faster in software.
    pub(crate) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        target_format: wgpu::TextureFormat,
    ) -> Self {
        let renderer = Renderer::new(device, queue, target_format);
        Self { world: World::empty(&renderer), renderer }
    }

    /// Replaces the stage; after an error the old one stays. `practice` puts rails on the bridges.
    pub(crate) fn load(
        &mut self,
        stage: &Stage,
        texture: &RgbaImage,
        theme: Theme,
        practice: bool,
    ) -> Result<(), Error> {
        let mut loader = self.begin_load(stage, texture, theme, practice)?;
        while !loader.advance(texture)? {}
        self.world = loader.finish(stage)?;
        Ok(())
    }

    /// Begins what [`load`](Self::load) does, for a caller who spreads it over several frames.
    pub(crate) fn begin_load(
        &self,
        stage: &Stage,
        texture: &RgbaImage,
        theme: Theme,
        practice: bool,
    ) -> Result<Loader, Error> {
        Loader::new(&self.renderer, stage, texture, theme, practice)
    }

    pub(crate) fn finish_load(&mut self, loader: Loader, stage: &Stage) -> Result<(), Error> {
        self.world = loader.finish(stage)?;
        self.world.should_warm_up = true;
        Ok(())
    }

    /// Frees the stage, and leaves the sea at a height of −16.
    pub(crate) fn unload(&mut self) {
        self.world = World::empty(&self.renderer);
    }

    /// Records a frame that replaces all of `target`, which is `size` pixels large.
    /// Submit the encoder before drawing the next.
    pub(crate) fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        size: [u32; 2],
        frame: &Frame<'_>,
    ) -> Result<Stats, Error> {
        self.world.draw(&mut self.renderer, encoder, target, size, frame)
    }

    /// Pops an item at `time`; a time long past removes it silently. An unknown item is ignored.
    pub(crate) fn take_item(&mut self, size: ItemSize, index: usize, time: f32) {
        let Some(position) = self.world.take_item(size, index, time) else { return };
        let sparkle =
            Burst::firework(position, time, [self.world.theme.gem, palette::ITEM_SPARKLE]).with_trail(0.06);
        self.world.scene.add_burst(match size {
            ItemSize::Small => {
                sparkle.with_sparks(10).with_speed(4.5).with_lift(0.9).with_size(0.04).with_lifetime(0.5)
            }
            ItemSize::Large => {
                sparkle.with_sparks(90).with_speed(7.0).with_lift(0.6).with_size(0.06).with_lifetime(1.1)
            }
        });
    }

    /// Puts every item back, and ends all fireworks.
    pub(crate) fn reset_items(&mut self) {
        self.world.reset_items();
        self.world.scene.clear_bursts();
    }

    /// Starts a display of about four seconds: a fountain at `position`, then shells from 3 to 14 above it.
    pub(crate) fn fireworks(&mut self, position: Vec3, time: f32) {
        let colors =
            |shell: usize| [shell, shell + 2].map(|i| palette::FIREWORKS[i % palette::FIREWORKS.len()]);
        for jet in 0..3 {
            let fountain = Burst::firework(position, time + 0.15 * jet as f32, colors(jet));
            self.world.scene.add_burst(
                fountain.with_speed(6.0).with_lift(2.2).with_gravity(9.0).with_size(0.05).with_trail(0.08),
            );
        }
        for shell in 0..14 {
            // Golden-ratio steps scatter the shells without clumps.
            let turn = shell as f32 * 0.381_966;
            let scatter = (shell as f32 * 0.618_034).fract();
            let (sin, cos) = (turn * TAU).sin_cos();
            let offset = Vec3::new(cos, 0.0, sin) * (4.0 + 4.0 * scatter)
                + Vec3::Y * (3.0 + (shell as f32 * 1.7).min(7.0 + 4.0 * scatter));
            let burst = Burst::firework(position + offset, time + 0.3 + 0.18 * shell as f32, colors(shell));
            self.world.scene.add_burst(burst.with_speed(9.0 + 4.0 * scatter));
        }
    }

    /// Strikes sparks where a ball hits a rail.
    pub(crate) fn sparks(&mut self, position: Vec3, time: f32) {
        let sparks = Burst::firework(position, time, palette::SPARKS).with_sparks(22).with_speed(6.0);
        self.world.scene.add_burst(
            sparks.with_lift(0.5).with_gravity(18.0).with_size(0.028).with_trail(0.05).with_lifetime(0.4),
        );
    }

    /// Throws up spray where a ball meets the sea.
    pub(crate) fn splash(&mut self, position: Vec3, time: f32) {
        let spray = Burst::splash(position, time, [palette::SPRAY, Color::WHITE]);
        self.world.scene.add_burst(spray);
        let foam = Burst::splash(position, time, [Color::WHITE; 2]);
        self.world.scene.add_burst(foam.with_speed(11.0).with_lift(0.7).with_size(0.3).with_lifetime(0.9));
        self.world.scene.add_burst(spray.with_speed(3.0).with_lift(6.5).with_sparks(60));
    }
}

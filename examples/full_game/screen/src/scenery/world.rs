//! One stage on the device, and its pose in each frame.

use glam::{Mat4, Vec3};
use wwm_render::{
    Burst, Camera, Color, MaterialId, ModelId, PartId, PartPose, Placement, Renderer, Scene, Stats, View,
};

use super::cameras::Extent;
use super::element::{Machines, Movement};
use super::environment::environment;
use super::opening::{self, BRIDGES, ISLANDS, ITEMS, SHEET_LEAVES, ease, overshoot, share, staggered};
use super::props::{self, Gems, Props};
use super::structures::PAINT;
use super::{Error, Frame, ItemSize, SEA_DEPTH, Theme, trail};

/// A camera that is farther than this from a ball is not following it.
const FOLLOWING: f32 = 12.0;

/// A part of the static geometry, with its turn in the opening: from 0 at the start to 1 farthest from it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub part: PartId,
    pub turn: f32,
    pub role: Role,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Role {
    Island { height: f32 },
    Fixture(Movement),
}

#[derive(Debug)]
pub(super) struct Maze {
    pub extent: Extent,
    pub pieces: Vec<Piece>,
    pub gems: Vec<Gems>,
    pub machines: Machines,
    pub props: Props,
    pub sheet: ModelId,
    pub trail: ModelId,
    /// The materials that give way in front of the ball.
    pub fading: [MaterialId; 2],
    /// Under every island, for the map.
    pub shadows: ModelId,
}

#[derive(Debug)]
pub(super) struct World {
    pub(super) scene: Scene,
    pub(super) theme: Theme,
    sea_level: f32,
    maze: Option<Maze>,
    /// Whether the balls' reflection is from before the maze was complete.
    was_opening: bool,
    /// Whether the next frame also draws what is seldom seen.
    pub(super) should_warm_up: bool,
}

impl World {
    pub(super) fn empty(renderer: &Renderer) -> Self {
        Self {
            scene: Scene::new(renderer),
            theme: Theme::CLASSIC,
            sea_level: -SEA_DEPTH,
            maze: None,
            was_opening: false,
            should_warm_up: false,
        }
    }

    pub(super) fn new(scene: Scene, theme: Theme, sea_level: f32, maze: Maze) -> Self {
        Self { scene, theme, sea_level, maze: Some(maze), was_opening: false, should_warm_up: false }
    }

    /// Returns where the item was.
    pub(super) fn take_item(&mut self, size: ItemSize, index: usize, time: f32) -> Option<Vec3> {
        let holds = |gems: &&Gems| gems.size == size && gems.first <= index;
        let gems = self.maze.as_ref()?.gems.iter().rfind(holds)?;
        let index = index - gems.first;
        self.scene.items_mut(gems.set).and_then(|set| set.take(index, time)).ok()?;
        Some(gems.items[index].position)
    }

    pub(super) fn reset_items(&mut self) {
        for gems in self.maze.iter().flat_map(|maze| &maze.gems) {
            if let Ok(set) = self.scene.items_mut(gems.set) {
                set.reset();
            }
        }
    }

    pub(super) fn draw(
        &mut self,
        renderer: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        size: [u32; 2],
        frame: &Frame<'_>,
    ) -> Result<Stats, Error> {
        let mut placements = Vec::new();
        if let Some(maze) = &self.maze {
            maze.pose(&mut self.scene, frame)?;
            maze.place(&mut placements, frame);
            if std::mem::take(&mut self.should_warm_up) {
                // What is drawn at no size has its shader compiled now, and not in the middle of play.
                let models =
                    [maze.sheet, maze.shadows, maze.trail].into_iter().chain(maze.props.occasional_models());
                placements
                    .extend(models.map(|model| Placement::new(model, Mat4::from_scale(Vec3::splat(1e-6)))));
                let spark = Burst::firework(Vec3::ZERO, frame.time, [Color::WHITE; 2]);
                self.scene.add_burst(spark.with_sparks(1).with_size(0.0).with_lifetime(0.1));
            }
        }
        let is_opening = frame.opening < ITEMS.end;
        if std::mem::replace(&mut self.was_opening, is_opening) && !is_opening {
            renderer.refresh_reflection();
        }
        let views = frame.viewports.iter().enumerate().map(|(index, viewport)| {
            View::new(viewport.camera)
                .with_rect(viewport.rect)
                .with_environment(environment(&viewport.camera, &self.theme, self.sea_level, frame.quality))
                .with_layers(layer(index))
        });
        let views: Vec<_> = views.collect();
        let balls: Vec<_> = frame.balls.iter().map(|ball| props::ball(ball, frame.is_race)).collect();
        // After MSAA, FXAA would only blur the lettering.
        let quality = frame.quality.with_fxaa(frame.quality.fxaa && !frame.quality.msaa);
        let frame = wwm_render::Frame::new(size, &views)
            .with_time(frame.time)
            .with_quality(quality)
            .with_balls(&balls)
            .with_placements(&placements);
        Ok(renderer.render(encoder, target, &mut self.scene, &frame)?)
    }
}

impl Maze {
    fn pose(&self, scene: &mut Scene, frame: &Frame<'_>) -> Result<(), Error> {
        for &Piece { part, turn, role } in &self.pieces {
            let pose = match role {
                Role::Island { height } => match staggered(frame.opening, ISLANDS, turn) {
                    0.0 => PartPose::HIDDEN,
                    risen => {
                        let sunk = opening::sheet_level(&self.extent) + PAINT - height;
                        PartPose::raised(sunk * (1.0 - overshoot(ease(risen))))
                    }
                },
                Role::Fixture(movement) => {
                    let pose = movement.pose(frame);
                    pose.with_scale(pose.scale * overshoot(staggered(frame.opening, BRIDGES, turn)))
                }
            };
            scene.set_part(part, pose)?;
        }
        for material in self.fading {
            scene.set_parameters(material, sights(frame).as_flattened())?;
        }
        for gems in &self.gems {
            scene.items_mut(gems.set)?.set_reveal(share(frame.opening, ITEMS));
        }
        Ok(())
    }

    fn place(&self, placements: &mut Vec<Placement>, frame: &Frame<'_>) {
        let gone = share(frame.opening, SHEET_LEAVES);
        if gone < 1.0 {
            let sheet = Placement::new(self.sheet, opening::sheet_transform(&self.extent, frame.opening));
            let spent = ease(share(frame.opening, ISLANDS.start + 0.03..SHEET_LEAVES.start));
            placements.push(sheet.with_tint(Color::WHITE.with_alpha(1.0 - ease(gone))).with_progress(spent));
        }
        self.machines.place(placements, frame, overshoot(share(frame.opening, BRIDGES)));
        let shown = share(frame.opening, ITEMS);
        if shown > 0.0 {
            placements.push(self.props.star(frame.time, shown));
        }
        for (index, viewport) in frame.viewports.iter().enumerate() {
            let camera = &viewport.camera;
            let first = placements.len();
            if frame.shows_portals && shown > 0.0 {
                placements.extend(self.props.portals(camera, frame.time, shown));
            }
            if viewport.is_map {
                placements.push(Placement::new(self.shadows, Mat4::IDENTITY));
                placements.push(self.props.goal_marker(camera));
                placements.extend(frame.balls.iter().rev().map(|ball| self.props.ball_marker(camera, ball)));
            } else if shown > 0.0 {
                placements.push(self.props.beacon(camera, shown));
            }
            for placement in &mut placements[first..] {
                placement.layers = layer(index);
            }
        }
        placements.extend(frame.balls.iter().flat_map(|ball| trail::placements(self.trail, ball)));
        placements.extend(frame.balls.iter().filter_map(|ball| self.props.cage(ball)));
    }
}

fn layer(viewport: usize) -> u32 {
    1 << (viewport % 32)
}

/// What `sight.wgsl` reads: for each of the first four views, the ball that it follows and how far off that is.
fn sights(frame: &Frame<'_>) -> [[f32; 4]; 4] {
    std::array::from_fn(|index| {
        let sight = frame.viewports.get(index).filter(|view| !view.is_map).and_then(|view| {
            let Camera { eye, target, .. } = view.camera;
            let balls = frame.balls.iter().filter(|ball| !ball.is_ghost).map(|ball| ball.position);
            let ball = balls.min_by(|a, b| a.distance(target).total_cmp(&b.distance(target)))?;
            (ball.distance(eye) < FOLLOWING).then(|| ball.extend(ball.distance(eye)).into())
        });
        sight.unwrap_or_default()
    })
}

//! One stage on the device, and its pose in each frame.

use glam::{Mat4, Vec3};
use wwm_maze_core::image::RgbaImage;
use wwm_maze_core::{Geometry, Stage};
use wwm_render::{
    Blend, Camera, Color, Environment, Fog, Material, MaterialId, Merger, Mesh, ModelId, PartId, PartPose,
    Placement, Renderer, Scene, Sea, Stats, View,
};

use super::cameras::Extent;
use super::opening::{self, BRIDGES, ISLANDS, ITEMS, SHEET_LEAVES, ease, overshoot, share, staggered};
use super::props::{self, Gems, Props};
use super::structures::{self, PAINT, Railing, convert};
use super::{Error, Frame, ItemSize, SEA_DEPTH, palette};

/// A part of the static geometry, with its turn in the opening: from 0 at the start to 1 farthest from it.
#[derive(Clone, Copy, Debug)]
struct Piece {
    part: PartId,
    turn: f32,
    role: Role,
}

#[derive(Clone, Copy, Debug)]
enum Role {
    Island { height: f32 },
    Fixture,
    Lift { index: usize, rest: f32 },
}

/// Merges a stage's meshes into three materials.
struct Assembly {
    merger: Merger<MaterialId>,
    pieces: Vec<Piece>,
    page: MaterialId,
    plastic: MaterialId,
    glass: MaterialId,
    start: Vec3,
    diagonal: f32,
}

impl Assembly {
    fn piece(&mut self, role: Role, at: Vec3, plastic: &Mesh) -> Result<PartId, Error> {
        let part = self.merger.new_part();
        self.pieces.push(Piece { part, turn: (at.distance(self.start) / self.diagonal).min(1.0), role });
        self.merger.add(part, self.plastic, plastic)?;
        Ok(part)
    }

    fn rails(&mut self, part: PartId, lines: &[impl AsRef<[Vec3]>]) -> Result<(), Error> {
        let mut railing = Railing::default();
        lines.iter().try_for_each(|feet| railing.add(feet.as_ref()))?;
        self.merger.add(part, self.plastic, &railing.handrail)?;
        Ok(self.merger.add(part, self.glass, &railing.glass)?)
    }

    fn add_stage(&mut self, geometry: &Geometry, practice: bool) -> Result<(), Error> {
        for island in &geometry.islands {
            let Some(&corner) = island.top.positions.first() else { continue };
            let sides = convert(&island.sides).with_color(palette::ISLAND_SIDE);
            let part = self.piece(Role::Island { height: corner.y }, corner, &sides)?;
            self.merger.add(part, self.page, &convert(&island.top))?;
            self.rails(part, &island.rails)?;
        }
        for deck in &geometry.decks {
            let part = self.piece(Role::Fixture, deck.edges[0][0], &structures::deck(deck))?;
            if practice {
                self.rails(part, &deck.edges)?;
            }
        }
        for (index, lift) in geometry.lifts.iter().enumerate() {
            self.piece(Role::Fixture, lift.center, &structures::lift_masts(lift))?;
            let part = self.piece(
                Role::Lift { index, rest: lift.heights[0] },
                lift.center,
                &structures::lift(lift)?,
            )?;
            if practice {
                let [near_left, near_right, far_right, far_left] = lift.corners(lift.heights[0]);
                self.rails(part, &[[near_left, far_left], [near_right, far_right]])?;
            }
        }
        Ok(())
    }
}

#[derive(Debug)]
struct Maze {
    extent: Extent,
    pieces: Vec<Piece>,
    /// Indexed by [`ItemSize`].
    gems: [Gems; 2],
    props: Props,
    sheet: ModelId,
    /// Under every island, for the map.
    shadows: ModelId,
}

#[derive(Debug)]
pub(super) struct World {
    pub(super) scene: Scene,
    sea_level: f32,
    maze: Option<Maze>,
    /// Whether the balls' reflection is from before the maze was complete.
    was_opening: bool,
}

impl World {
    pub(super) fn empty(renderer: &Renderer) -> Self {
        Self { scene: Scene::new(renderer), sea_level: -SEA_DEPTH, maze: None, was_opening: false }
    }

    pub(super) fn new(
        renderer: &Renderer,
        stage: &Stage,
        texture: &RgbaImage,
        practice: bool,
    ) -> Result<Self, Error> {
        let geometry = Geometry::new(stage)?;
        let (extent, goal, sea_level) =
            (Extent::of(stage), stage.floor_at(stage.goal), super::sea_level(stage));
        let mut scene = Scene::new(renderer);
        let picture = Material::picture(scene.add_texture(texture.dimensions().into(), texture)?);
        let mut assembly = Assembly {
            merger: Merger::new(),
            pieces: Vec::new(),
            page: scene.add_material(picture)?,
            plastic: scene.add_material(Material::PLASTIC)?,
            glass: scene
                .add_material(Material::custom(include_str!("glass.wgsl")).with_blend(Blend::Translucent))?,
            start: stage.floor_at(stage.start),
            diagonal: extent.low.distance(extent.high),
        };
        assembly.add_stage(&geometry, practice)?;
        assembly.piece(Role::Fixture, goal, &props::goal_pad(goal))?;
        scene.set_static(&assembly.merger.finish())?;

        let sheet = Material::custom(include_str!("sheet.wgsl")).with_texture(picture.texture);
        let sheet = scene.add_material(sheet.with_blend(Blend::Translucent))?;
        let shade = scene.add_material(Material::PLASTIC.with_blend(Blend::Translucent))?;
        let maze = Maze {
            shadows: scene.add_model(&structures::shadows(&geometry), shade)?,
            extent,
            pieces: assembly.pieces,
            gems: [
                Gems::new(&mut scene, stage, ItemSize::Small)?,
                Gems::new(&mut scene, stage, ItemSize::Large)?,
            ],
            props: Props::new(&mut scene, assembly.plastic, stage)?,
            sheet: scene.add_model(&structures::sheet(extent.page)?, sheet)?,
        };
        Ok(Self { scene, sea_level, maze: Some(maze), was_opening: false })
    }

    /// Returns where the item was.
    pub(super) fn take_item(&mut self, size: ItemSize, index: usize, time: f32) -> Option<Vec3> {
        let gems = &self.maze.as_ref()?.gems[size as usize];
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
        }
        let is_opening = frame.opening < ITEMS.end;
        if std::mem::replace(&mut self.was_opening, is_opening) && !is_opening {
            renderer.refresh_reflection();
        }
        let views = frame.viewports.iter().enumerate().map(|(index, viewport)| {
            View::new(viewport.camera)
                .with_rect(viewport.rect)
                .with_environment(environment(&viewport.camera, self.sea_level))
                .with_layers(layer(index))
        });
        let views: Vec<_> = views.collect();
        let balls: Vec<_> = frame.balls.iter().map(props::chrome).collect();
        let frame = wwm_render::Frame::new(size, &views)
            .with_time(frame.time)
            .with_quality(frame.quality)
            .with_balls(&balls)
            .with_placements(&placements);
        Ok(renderer.render(encoder, target, &mut self.scene, &frame)?)
    }
}

impl Maze {
    fn pose(&self, scene: &mut Scene, frame: &Frame<'_>) -> Result<(), Error> {
        for &Piece { part, turn, role } in &self.pieces {
            let built = PartPose::REST.with_scale(overshoot(staggered(frame.opening, BRIDGES, turn)));
            let pose = match role {
                Role::Island { height } => match staggered(frame.opening, ISLANDS, turn) {
                    0.0 => PartPose::HIDDEN,
                    risen => {
                        let sunk = opening::sheet_level(&self.extent) + PAINT - height;
                        PartPose::raised(sunk * (1.0 - overshoot(ease(risen))))
                    }
                },
                Role::Fixture => built,
                Role::Lift { index, rest } => {
                    built.with_offset(Vec3::Y * frame.lifts.get(index).map_or(0.0, |top| top - rest))
                }
            };
            scene.set_part(part, pose)?;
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
        let shown = share(frame.opening, ITEMS);
        if shown > 0.0 {
            placements.push(self.props.star(frame.time, shown));
        }
        for (index, viewport) in frame.viewports.iter().enumerate() {
            let (camera, first) = (&viewport.camera, placements.len());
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
            placements[first..].iter_mut().for_each(|placement| placement.layers = layer(index));
        }
        placements.extend(frame.balls.iter().filter_map(|ball| self.props.cage(ball)));
    }
}

fn layer(viewport: usize) -> u32 {
    1 << (viewport % 32)
}

/// Fog and sea draw back with the camera, so one rule serves the chase, the opening and the map.
fn environment(camera: &Camera, sea_level: f32) -> Environment {
    let distance = camera.eye.distance(camera.target);
    let reach = 135.0 + distance * (camera.fov_y / 2.0).tan() * 2.6;
    // From high up the sea is only a backdrop, and must not compete with the page.
    let haze = 0.08 + 0.24 * share(distance, 10.0..120.0);
    let sea = Sea::new(sea_level, &palette::SEA).with_facet(7.0).with_reach(reach).with_haze(haze);
    Environment::DEFAULT
        .with_fog(Some(Fog::new(18.0 + distance * 1.5, 170.0 + distance * 4.0)))
        .with_sea(Some(sea))
}

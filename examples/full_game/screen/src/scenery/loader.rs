//! Puts a stage on the device, in steps that each take a small part of a frame.

use glam::Vec3;
use wwm_maze_core::image::RgbaImage;
use wwm_maze_core::{Geometry, IslandPart, Stage};
use wwm_render::{
    Blend, Material, MaterialId, Merger, Mesh, PartId, Renderer, Scene, TextureId, TextureUpload,
};

use super::cameras::Extent;
use super::element::{self, Machines, Part};
use super::props::{self, Gems, Props};
use super::railing::Railing;
use super::structures::{self, convert};
use super::world::{Maze, Piece, Role, World};
use super::{Error, Theme, coast, trail};

const PLASTIC: &str = concat!(include_str!("plastic.wgsl"), include_str!("sight.wgsl"));
const GLASS: &str = concat!(include_str!("glass.wgsl"), include_str!("sight.wgsl"));

const PIXELS_PER_STEP: usize = 1 << 20;
const ISLANDS_PER_STEP: usize = 24;

/// Merges a stage's meshes into four materials, and uploads its texture.
#[derive(Debug)]
pub(crate) struct Loader {
    scene: Scene,
    geometry: Geometry,
    /// How many islands have been merged.
    islands: usize,
    texture: (TextureId, TextureUpload),
    merger: Merger<MaterialId>,
    pieces: Vec<Piece>,
    page: MaterialId,
    plastic: MaterialId,
    glass: MaterialId,
    paint: MaterialId,
    theme: Theme,
    start: Vec3,
    extent: Extent,
    has_bridge_rails: bool,
}

impl Loader {
    pub(super) fn new(
        renderer: &Renderer,
        stage: &Stage,
        texture: &RgbaImage,
        theme: Theme,
        practice: bool,
    ) -> Result<Self, Error> {
        let mut scene = Scene::new(renderer);
        let texture = scene.begin_texture(texture.dimensions().into())?;
        let glass = Material::custom(GLASS).with_blend(Blend::Translucent).with_receives_shadows(false);
        let paint = scene
            .add_material(Material::custom(include_str!("paint.wgsl")).with_blend(Blend::Translucent))?;
        scene.set_parameters(paint, &[wwm_game_sim::CONVEYOR_SPEED])?;
        Ok(Self {
            paint,
            theme,
            geometry: Geometry::new(stage)?,
            islands: 0,
            merger: Merger::new(),
            pieces: Vec::new(),
            page: scene
                .add_material(Material::custom(include_str!("page.wgsl")).with_texture(Some(texture.0)))?,
            plastic: scene.add_material(Material::custom(PLASTIC))?,
            glass: scene.add_material(glass)?,
            start: stage.floor_at(stage.start),
            extent: Extent::of(stage),
            has_bridge_rails: practice,
            texture,
            scene,
        })
    }

    /// Does the next step. Returns whether none was left, so that only [`finish`](Self::finish) remains.
    pub(crate) fn advance(&mut self, texture: &RgbaImage) -> Result<bool, Error> {
        let next: Vec<_> =
            self.geometry.islands.iter().skip(self.islands).take(ISLANDS_PER_STEP).cloned().collect();
        self.islands += next.len();
        for island in &next {
            self.add_island(island)?;
        }
        Ok(next.is_empty() && self.texture.1.advance(texture, PIXELS_PER_STEP)?)
    }

    pub(super) fn finish(mut self, stage: &Stage) -> Result<World, Error> {
        let is_beam =
            |bridge| stage.format > Stage::FORMAT && stage.crossing(bridge).is_beam(stage.ball_radius);
        let decks = self.geometry.decks.iter().map(|deck| Part {
            plastic: structures::deck(deck, is_beam(deck.bridge), &self.theme),
            center: deck.edges[0][0],
            rails: if is_beam(deck.bridge) { Vec::new() } else { deck.edges.into() },
            ..Part::default()
        });
        for part in decks.chain(element::parts(stage, &self.geometry, &self.theme)?).collect::<Vec<_>>() {
            let id = self.add_piece(Role::Fixture(part.movement), part.center, &part.plastic)?;
            for (material, mesh) in [(self.page, &part.page), (self.paint, &part.paint)] {
                if !mesh.indices.is_empty() {
                    self.merger.add(id, material, mesh)?;
                }
            }
            if self.has_bridge_rails && !part.rails.is_empty() {
                self.add_rails(id, &part.rails)?;
            }
        }
        let goal = stage.floor_at(stage.goal);
        self.add_piece(Role::Fixture(Default::default()), goal, &props::goal_pad(goal, self.theme.goal))?;

        let Self { mut scene, merger, extent, pieces, theme, .. } = self;
        scene.set_static(&merger.finish())?;
        let sheet = Material::custom(include_str!("sheet.wgsl")).with_texture(Some(self.texture.0));
        let sheet = scene.add_material(sheet.with_blend(Blend::Translucent))?;
        let shade = scene.add_material(Material::PLASTIC.with_blend(Blend::Translucent))?;
        let maze = Maze {
            shadows: scene.add_model(&structures::shadows(&self.geometry), shade)?,
            gems: Gems::all_of(&mut scene, stage, &theme)?,
            machines: Machines::new(&mut scene, self.plastic, &self.geometry.elements)?,
            props: Props::new(&mut scene, self.plastic, stage, theme.goal)?,
            trail: trail::model(&mut scene)?,
            fading: [self.plastic, self.glass],
            sheet: scene.add_model(&structures::sheet(extent.page, &theme)?, sheet)?,
            extent,
            pieces,
        };
        Ok(World::new(scene, theme, super::sea_level(stage), maze))
    }

    fn add_island(&mut self, island: &IslandPart) -> Result<(), Error> {
        let Some(&corner) = island.top.positions.first() else { return Ok(()) };
        let sides = coast::sides(island, corner.y, &self.theme);
        let part = self.add_piece(Role::Island { height: corner.y }, corner, &sides)?;
        self.merger.add(part, self.page, &convert(&island.top))?;
        self.add_rails(part, &island.rails)
    }

    fn add_piece(&mut self, role: Role, at: Vec3, plastic: &Mesh) -> Result<PartId, Error> {
        let part = self.merger.new_part();
        let turn = (at.distance(self.start) / self.extent.low.distance(self.extent.high)).min(1.0);
        self.pieces.push(Piece { part, turn, role });
        self.merger.add(part, self.plastic, plastic)?;
        Ok(part)
    }

    fn add_rails(&mut self, part: PartId, lines: &[impl AsRef<[Vec3]>]) -> Result<(), Error> {
        let mut railing = Railing::default();
        for feet in lines {
            railing.add(feet.as_ref(), &self.theme)?;
        }
        self.merger.add(part, self.plastic, &railing.handrail)?;
        Ok(self.merger.add(part, self.glass, &railing.glass)?)
    }
}

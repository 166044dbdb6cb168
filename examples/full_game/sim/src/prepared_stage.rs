use std::sync::OnceLock;

use glam::Vec3;
use wwm_maze_core::{ElementPart, Ferry, Geometry, Lift, Navigator, Spot, Stage, Tile};
use wwm_netproto::Motion;
use wwm_physics::{Ghosts, Material, Mesh, SurfaceId, World};

use crate::element::{floor, lift};
use crate::simulation::Trigger;
use crate::{Error, Mode, TICK_RATE};

pub(crate) const BALL_RADIUS: f32 = 0.5;
/// How far below the lowest island a ball is lost.
const FALL_DEPTH: f32 = 6.0;

pub(crate) const FLOOR: Material = Material::DEFAULT;
/// With more friction, a spinning ball climbs a rail.
pub(crate) const RAIL: Material = Material::DEFAULT.with_friction(0.1);

/// A stage made ready to play. Any number of matches can share one.
#[derive(Debug)]
pub struct PreparedStage {
    stage: Stage,
    pub(crate) identity: u64,
    pub(crate) navigator: Navigator,
    pub(crate) lifts: Vec<Lift>,
    ferries: Vec<Ferry>,
    elements: Vec<ElementPart>,
    tiles: Vec<Tile>,
    pub(crate) fall_height: f32,
    floor: Mesh,
    fences: Vec<Mesh>,
    bridge_rails: Option<Mesh>,
    /// One for each lift.
    pub(crate) platforms: Vec<Mesh>,
    /// What a match begins with, outside a race and in one. Sharing them halves a room's memory.
    pub(crate) triggers: [OnceLock<Ghosts<Trigger>>; 2],
}

impl PreparedStage {
    /// Prepares `stage` as it would be read from its file, so that a stored stage plays the same.
    pub fn new(stage: &Stage) -> Result<Self, Error> {
        Self::from_json(stage.to_json().as_bytes())
    }

    pub(crate) fn from_json(json: &[u8]) -> Result<Self, Error> {
        let stage = Stage::from_json(json)?;
        let geometry = Geometry::new(&stage).map_err(wwm_maze_core::Error::Unplayable)?;
        let solid = |mesh: &wwm_maze_core::Mesh| Mesh::new(&mesh.positions, &mesh.triangles);
        let optional = |mesh: &wwm_maze_core::Mesh| (!mesh.triangles.is_empty()).then(|| solid(mesh));

        let lowest = stage.islands.iter().map(|island| island.height).fold(f32::MAX, f32::min);
        Ok(Self {
            identity: stage.identity(),
            navigator: Navigator::new(&stage).map_err(wwm_maze_core::Error::Unplayable)?,
            fall_height: stage.to_world(glam::Vec2::ZERO, lowest).y - FALL_DEPTH,
            floor: solid(&geometry.floor)?.with_regions(&geometry.floor_regions)?,
            fences: [&geometry.walls, &geometry.rails]
                .into_iter()
                .filter_map(optional)
                .collect::<Result<_, _>>()?,
            bridge_rails: optional(&geometry.bridge_rails).transpose()?,
            platforms: geometry.lifts.iter().map(lift::platform_mesh).collect::<Result<_, _>>()?,
            lifts: geometry.lifts,
            ferries: geometry.ferries,
            elements: geometry.elements,
            tiles: geometry.tiles,
            triggers: Default::default(),
            stage,
        })
    }

    /// The stage as its file describes it.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The stage's routes.
    pub fn navigator(&self) -> &Navigator {
        &self.navigator
    }

    /// The lifts, in the order of their heights in the motion.
    pub fn lifts(&self) -> &[Lift] {
        &self.lifts
    }

    /// The ferries, in the order in which effects count them.
    pub fn ferries(&self) -> &[Ferry] {
        &self.ferries
    }

    /// The stage's elements, in world units.
    pub fn elements(&self) -> &[ElementPart] {
        &self.elements
    }

    /// The tiles, in the order of [`State::tiles`](crate::State::tiles).
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The [clock](crate::State::clock) that goes with a motion's lifts and, in a room, with its predicted ball.
    pub fn clock(&self, motion: &Motion) -> f32 {
        motion.values.get(self.lifts.len()).copied().unwrap_or(0.0)
    }

    /// The centre of a ball that rests at `spot`.
    pub fn ball_at(&self, spot: Spot) -> Vec3 {
        self.stage.floor_at(spot) + Vec3::Y * BALL_RADIUS
    }

    /// A world of only the floors and walls, for a camera's casts.
    pub fn obstacles(&self) -> Result<World, Error> {
        let mut world = World::new(TICK_RATE)?;
        for mesh in std::iter::once(&self.floor).chain(self.fences.first()) {
            world.add_static(mesh, Vec3::ZERO, FLOOR)?;
        }
        Ok(world)
    }

    /// A world of the surfaces that never move, and which of them are rails and walls.
    pub(crate) fn static_world(&self, mode: Mode) -> Result<(World, Vec<SurfaceId>), Error> {
        let mut world = World::new(TICK_RATE)?;
        let ground = world.add_static(&self.floor, Vec3::ZERO, FLOOR)?;
        floor::set_materials(&self.elements, &mut world, ground)?;
        let fences = self.fences.iter().chain(self.bridge_rails.iter().filter(|_| mode == Mode::Practice));
        let fences = fences.map(|mesh| world.add_static(mesh, Vec3::ZERO, RAIL)).collect::<Result<_, _>>()?;
        Ok((world, fences))
    }
}

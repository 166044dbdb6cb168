use glam::{Quat, Vec3};
use wwm_maze_core::{Geometry, Lift, Navigator, Spot, Stage};
use wwm_physics::{Material, Mesh, Pose, SurfaceId, World};

use crate::{Error, Mode, TICK_RATE, Trip};

pub(crate) const BALL_RADIUS: f32 = 0.5;
/// How far below the lowest island a ball is lost.
const FALL_DEPTH: f32 = 6.0;

const FLOOR: Material = Material::DEFAULT;
/// With more friction, a spinning ball climbs a rail.
const RAIL: Material = Material::DEFAULT.with_friction(0.1);

/// A stage made ready to play. Any number of matches can share one.
#[derive(Debug)]
pub struct Course {
    stage: Stage,
    pub(crate) identity: u64,
    pub(crate) navigator: Navigator,
    pub(crate) lifts: Vec<Lift>,
    pub(crate) fall_height: f32,
    floor: Mesh,
    fences: Vec<Mesh>,
    bridge_rails: Option<Mesh>,
    platforms: Vec<Mesh>,
}

/// A course's surfaces in a world of their own.
pub(crate) struct Surfaces {
    pub world: World,
    pub fences: Vec<SurfaceId>,
    pub platforms: Vec<SurfaceId>,
}

impl Course {
    /// Prepares `stage` as it would be read from its file, so that a stored stage plays the same.
    pub fn new(stage: &Stage) -> Result<Self, Error> {
        Self::from_json(stage.to_json().as_bytes())
    }

    pub(crate) fn from_json(json: &[u8]) -> Result<Self, Error> {
        let stage = Stage::from_json(json)?;
        let geometry = Geometry::new(&stage).map_err(wwm_maze_core::Error::Unplayable)?;
        let solid = |mesh: &wwm_maze_core::Mesh| Mesh::new(&mesh.positions, &mesh.triangles);
        let optional = |mesh: &wwm_maze_core::Mesh| (!mesh.triangles.is_empty()).then(|| solid(mesh));
        let platform =
            |lift: &Lift| Mesh::cuboid(Vec3::new(lift.length, Geometry::DECK_THICKNESS, lift.width));
        let lowest = stage.islands.iter().map(|island| island.height).fold(f32::MAX, f32::min);
        Ok(Self {
            identity: stage.identity(),
            navigator: Navigator::new(&stage).map_err(wwm_maze_core::Error::Unplayable)?,
            fall_height: stage.to_world(glam::Vec2::ZERO, lowest).y - FALL_DEPTH,
            floor: solid(&geometry.floor)?,
            fences: [&geometry.walls, &geometry.rails]
                .into_iter()
                .filter_map(optional)
                .collect::<Result<_, _>>()?,
            bridge_rails: optional(&geometry.bridge_rails).transpose()?,
            platforms: geometry.lifts.iter().map(platform).collect::<Result<_, _>>()?,
            lifts: geometry.lifts,
            stage,
        })
    }

    /// The stage.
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

    /// Each lift waits at the end that a ball from the start reaches first.
    pub(crate) fn first_trips(&self) -> Vec<Trip> {
        let mut reached = vec![false; self.stage.islands.len()];
        let mut entered_at = vec![0; self.stage.bridges.len()];
        let mut frontier = vec![self.stage.start.island];
        while let Some(here) = frontier.pop() {
            reached[here] = true;
            for (index, bridge) in self.stage.bridges.iter().enumerate() {
                let [a, b] = bridge.islands;
                let there = if a == here { b } else { a };
                if bridge.islands.contains(&here) && !reached[there] {
                    entered_at[index] = here;
                    frontier.push(there);
                }
            }
        }
        self.lifts
            .iter()
            .map(|lift| Trip { up: entered_at[lift.bridge] == lift.islands[1], began: None })
            .collect()
    }

    pub(crate) fn surfaces(&self, mode: Mode, trips: &[Trip]) -> Result<Surfaces, Error> {
        let mut world = World::new(TICK_RATE)?;
        world.add_static(&self.floor, Vec3::ZERO, FLOOR)?;
        let fences = self.fences.iter().chain(self.bridge_rails.iter().filter(|_| mode == Mode::Practice));
        let fences = fences.map(|mesh| world.add_static(mesh, Vec3::ZERO, RAIL)).collect::<Result<_, _>>()?;
        let platforms = self.lifts.iter().zip(&self.platforms).zip(trips);
        let platforms = platforms
            .map(|((lift, mesh), trip)| {
                world.add_platform(mesh, platform_pose(lift, trip.height(lift, 0)), FLOOR)
            })
            .collect::<Result<_, _>>()?;
        Ok(Surfaces { world, fences, platforms })
    }
}

/// The pose of a lift's box when its top is at `height`.
pub(crate) fn platform_pose(lift: &Lift, height: f32) -> Pose {
    let turn = Quat::from_rotation_y(libm::atan2f(-lift.heading.z, lift.heading.x));
    Pose::new(lift.center.with_y(height - Geometry::DECK_THICKNESS / 2.0), turn)
}

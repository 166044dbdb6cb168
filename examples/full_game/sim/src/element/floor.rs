//! Ice, rough ground and conveyors: regions of the floor with materials of their own.

use wwm_maze_core::{ElementKind, ElementPart};
use wwm_physics::{Material, SurfaceId, World};

use crate::Error;
use crate::prepared_stage::FLOOR;

/// The share of the tilt that acts on ice.
pub(crate) const ICE_TRACTION: f32 = 0.33;
const ICE: Material = Material::ICE.with_friction(0.06).with_traction(ICE_TRACTION);
/// It halves the top speed of the arrow keys, and holds a ball that is let go.
const ROUGH: Material = FLOOR.with_rolling_resistance(0.2).with_spin_resistance(0.2).with_bounce(0.05);
/// In diameters a second.
pub const CONVEYOR_SPEED: f32 = 5.0;

pub(crate) fn set_materials(parts: &[ElementPart], world: &mut World, floor: SurfaceId) -> Result<(), Error> {
    for (part, region) in parts.iter().zip(1..) {
        let material = match part.kind {
            ElementKind::Ice => ICE,
            ElementKind::Rough => ROUGH,
            ElementKind::Conveyor => FLOOR.with_conveyor(part.direction * CONVEYOR_SPEED),
            _ => continue,
        };
        world.set_region_material(floor, region, material)?;
    }
    Ok(())
}

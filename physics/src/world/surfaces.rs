use glam::Vec3;
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, RigidBodyBuilder, RigidBodyHandle};

use super::{Body, World};
use crate::{Error, Material, Mesh, Pose};

/// Names a static mesh or a platform of one [`World`]. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SurfaceId(pub(super) u64);

#[derive(Clone, Debug)]
pub(super) struct Surface {
    pub id: SurfaceId,
    pub collider: ColliderHandle,
    pub material: Material,
    platform: Option<Platform>,
}

#[derive(Clone, Debug)]
struct Platform {
    body: RigidBodyHandle,
    /// Where the next step takes it.
    target: Option<Pose>,
    is_moving: bool,
}

pub(super) fn index_of(surfaces: &[Surface], id: SurfaceId) -> Result<usize, Error> {
    surfaces.binary_search_by_key(&id, |surface| surface.id).map_err(|_| Error::StaleHandle)
}

/// Surfaces.
impl World {
    /// Adds a mesh that never moves.
    ///
    /// # Errors
    /// If the pose or the material is out of range.
    pub fn add_static(
        &mut self,
        mesh: &Mesh,
        pose: impl Into<Pose>,
        material: Material,
    ) -> Result<SurfaceId, Error> {
        self.add_surface(mesh, pose.into(), material, false)
    }

    /// Adds a mesh that [`move_platform`](Self::move_platform) moves. It carries balls and pushes them,
    /// and nothing stops it.
    ///
    /// # Errors
    /// If the pose or the material is out of range.
    pub fn add_platform(
        &mut self,
        mesh: &Mesh,
        pose: impl Into<Pose>,
        material: Material,
    ) -> Result<SurfaceId, Error> {
        self.add_surface(mesh, pose.into(), material, true)
    }

    /// Moves a platform smoothly, during the next step, to `pose`. There it stays until it is moved again.
    ///
    /// # Errors
    /// If the surface is static or has been removed, or the pose is out of range.
    pub fn move_platform(&mut self, platform: SurfaceId, pose: impl Into<Pose>) -> Result<(), Error> {
        let target = Pose::of(&pose.into().checked()?);
        let index = index_of(&self.surfaces, platform)?;
        self.surfaces[index].platform.as_mut().ok_or(Error::NotAPlatform)?.target = Some(target);
        Ok(())
    }

    /// Where a surface is.
    ///
    /// # Errors
    /// If the surface has been removed.
    pub fn surface_pose(&self, surface: SurfaceId) -> Result<Pose, Error> {
        let surface = &self.surfaces[index_of(&self.surfaces, surface)?];
        Ok(Pose::of(self.rapier.colliders[surface.collider].position()))
    }

    /// Removes a static mesh or a platform.
    ///
    /// # Errors
    /// If it is already gone.
    pub fn remove_surface(&mut self, surface: SurfaceId) -> Result<(), Error> {
        let surface = self.surfaces.remove(index_of(&self.surfaces, surface)?);
        self.rapier.remove_collider(surface.collider);
        if let Some(platform) = surface.platform {
            self.rapier.remove_body(platform.body);
        }
        Ok(())
    }

    fn add_surface(
        &mut self,
        mesh: &Mesh,
        pose: Pose,
        material: Material,
        moves: bool,
    ) -> Result<SurfaceId, Error> {
        material.validate()?;
        let pose = pose.checked()?;
        let id = SurfaceId(self.take_id());
        // Without mass, a platform turns about its own origin.
        let shape =
            ColliderBuilder::new(mesh.shape.clone()).density(0.0).user_data(Body::Surface(id).user_data());
        let (collider, platform) = if moves {
            let body = RigidBodyBuilder::kinematic_velocity_based().pose(pose);
            let (body, collider) = self.rapier.insert(body, shape);
            (collider, Some(Platform { body, target: None, is_moving: false }))
        } else {
            (self.rapier.colliders.insert(shape.position(pose)), None)
        };
        self.publish_bounds(collider, 0.0);
        self.surfaces.push(Surface { id, collider, material, platform });
        Ok(id)
    }

    /// Gives each platform the velocity that takes it to its target, and returns the top speed.
    pub(super) fn drive_platforms(&mut self) -> f32 {
        let rate = self.step_seconds().recip();
        let mut top_speed = 0.0_f32;
        for platform in self.surfaces.iter_mut().filter_map(|surface| surface.platform.as_mut()) {
            let target = platform.target.take();
            if target.is_none() && !platform.is_moving {
                continue;
            }
            platform.is_moving = target.is_some();
            let body = &mut self.rapier.bodies[platform.body];
            let (velocity, spin) = target.map_or((Vec3::ZERO, Vec3::ZERO), |target| {
                let turn = target.rotation * body.rotation().inverse();
                let shortest = if turn.w < 0.0 { -turn } else { turn };
                ((target.position - body.translation()) * rate, shortest.to_scaled_axis() * rate)
            });
            body.set_linvel(velocity, true);
            body.set_angvel(spin, true);
            top_speed = top_speed.max(velocity.length());
        }
        top_speed
    }
}

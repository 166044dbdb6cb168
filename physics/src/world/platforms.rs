use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};

use super::{Body, World};
use crate::error::{Error, bounded};
use crate::{Mesh, Pose, SurfaceId};

/// A smaller turn in one step, in radians, is the rounding of two equal rotations.
const MIN_TURN: f32 = 1.0e-5;

#[derive(Clone, Debug)]
pub(super) struct Platform {
    pub body: RigidBodyHandle,
    motion: Motion,
    /// Whether rapier's body has a velocity from the last step.
    is_moving: bool,
    /// Whether it turned in the last step.
    pub is_turning: bool,
    /// How far the mesh reaches from its origin.
    radius: f32,
}

#[derive(Clone, Copy, Debug)]
enum Motion {
    Still,
    /// The next step takes the platform to this pose.
    To(Pose),
    Steady {
        velocity: Vec3,
        spin: Vec3,
    },
}

/// How a platform moves in one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlatformDrive {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    pub velocity: Vec3,
    pub spin: Vec3,
    /// The top speed of any of its points.
    speed: f32,
}

impl Platform {
    pub(super) fn new(body: RigidBodyHandle, mesh: &Mesh) -> Self {
        let bounds = mesh.trimesh().local_aabb();
        let radius = bounds.mins.abs().max(bounds.maxs.abs()).length();
        Self { body, motion: Motion::Still, is_moving: false, is_turning: false, radius }
    }
}

impl Motion {
    fn velocity_and_spin(self, pose: &parry3d::math::Pose, steps_per_second: f32) -> (Vec3, Vec3) {
        match self {
            Self::Still => (Vec3::ZERO, Vec3::ZERO),
            Self::Steady { velocity, spin } => (velocity, spin),
            Self::To(target) => {
                let turn = target.rotation * pose.rotation.inverse();
                let shortest = if turn.w < 0.0 { -turn } else { turn };
                let velocity = (target.position - pose.translation) * steps_per_second;
                (velocity, shortest.to_scaled_axis() * steps_per_second)
            }
        }
    }
}

/// Platforms.
impl World {
    /// Moves and turns a platform smoothly, during the next step, to `pose`. There it stays until it is
    /// moved again.
    ///
    /// # Errors
    /// If the surface is static or has been removed, or the pose is out of range.
    pub fn move_platform(&mut self, platform: SurfaceId, pose: impl Into<Pose>) -> Result<(), Error> {
        let target = Pose::of(&pose.into().checked()?);
        self.platform_mut(platform)?.motion = Motion::To(target);
        Ok(())
    }

    /// Keeps a platform moving and turning until this or [`move_platform`](Self::move_platform) is called
    /// again: a turntable or a sweeping arm. `spin` is a world axis, with a length in radians/s.
    ///
    /// # Errors
    /// If the surface is static or has been removed, or a value is out of range.
    pub fn set_platform_velocity(
        &mut self,
        platform: SurfaceId,
        velocity: Vec3,
        spin: Vec3,
    ) -> Result<(), Error> {
        bounded(velocity, "velocity")?;
        bounded(spin, "spin")?;
        self.platform_mut(platform)?.motion = Motion::Steady { velocity, spin };
        Ok(())
    }

    /// Puts a platform somewhere at once. It hits nothing on the way, and leaves its riders behind. This
    /// cancels a pending [`move_platform`](Self::move_platform); a steady velocity goes on from there.
    ///
    /// # Errors
    /// If the surface is static or has been removed, or the pose is out of range.
    pub fn place_platform(&mut self, platform: SurfaceId, pose: impl Into<Pose>) -> Result<(), Error> {
        let pose = pose.into().checked()?;
        let collider = self.surfaces.get(platform)?.collider;
        let platform = self.platform_mut(platform)?;
        if let Motion::To(_) = platform.motion {
            platform.motion = Motion::Still;
        }
        let body = platform.body;
        self.wake_props_near(collider);
        self.put(body, collider, pose);
        Ok(())
    }

    /// Lists the drives of the platforms that move or stop in this step, and returns the top speed of any point of one.
    pub(super) fn drive_platforms(&mut self) -> f32 {
        let rate = self.step_seconds().recip();
        let mut top_speed = 0.0_f32;
        for surface in self.surfaces.iter_mut() {
            let Some(platform) = &mut surface.platform else { continue };
            let motion = platform.motion;
            let was_moving = platform.is_moving;
            platform.is_moving = !matches!(motion, Motion::Still);
            if !was_moving && !platform.is_moving {
                continue;
            }
            if let Motion::To(_) = motion {
                platform.motion = Motion::Still;
            }
            let collider = surface.collider;
            let (velocity, spin) = motion.velocity_and_spin(&self.rapier.body_pose(platform.body), rate);
            let mut speed = velocity.length();
            platform.is_turning = spin.length() > MIN_TURN * rate;
            if platform.is_turning {
                speed += spin.length().min(rate) * platform.radius;
            }
            top_speed = top_speed.max(speed);
            self.platform_drives.push(PlatformDrive { body: platform.body, collider, velocity, spin, speed });
        }
        if !self.props.is_empty() {
            // A prop that a platform wakes is driven in this very step.
            self.hand_platforms_to_rapier();
        }
        top_speed
    }

    /// Brings rapier up to date, and gives it the platforms' drives if it does not have them yet.
    pub(super) fn hand_platforms_to_rapier(&mut self) {
        self.rapier.edit();
        let mut drives = std::mem::take(&mut self.platform_drives);
        for drive in drives.drain(..) {
            let body = &mut self.rapier.edit().bodies[drive.body];
            body.set_linvel(drive.velocity, true);
            body.set_angvel(drive.spin, true);
            if drive.speed > 0.0 {
                // rapier would put a slow platform to sleep, and its riders with it.
                body.wake_up(true);
                self.wake_props_near(drive.collider);
            }
        }
        self.platform_drives = drives;
    }

    pub(super) fn is_turning(&self, body: Body) -> bool {
        let Body::Surface(id) = body else { return false };
        self.surfaces.get(id).is_ok_and(|surface| surface.platform.as_ref().is_some_and(|it| it.is_turning))
    }

    fn platform_mut(&mut self, platform: SurfaceId) -> Result<&mut Platform, Error> {
        self.surfaces.get_mut(platform)?.platform.as_mut().ok_or(Error::NotAPlatform)
    }
}

use glam::Vec3;
use rapier3d::prelude::{Collider, ColliderBuilder, ColliderHandle, RigidBodyBuilder};

use super::body::Attributes;
use super::list::HasId;
use super::platforms::Platform;
use super::{Body, World};
use crate::{Error, Material, Mesh, Pose};

/// Names a static mesh or a platform of one [`World`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SurfaceId(pub(crate) u64);

#[derive(Clone, Debug)]
pub(super) struct Surface {
    pub id: SurfaceId,
    pub collider: ColliderHandle,
    pub attributes: Attributes,
    pub mesh: Mesh,
    pub platform: Option<Platform>,
    material: Material,
    /// The regions that have a material of their own, sorted by region.
    region_materials: Vec<(u32, Material)>,
}

impl HasId for Surface {
    type Id = SurfaceId;

    fn id(&self) -> SurfaceId {
        self.id
    }
}

impl Surface {
    pub(super) fn material_of(&self, region: u32) -> &Material {
        match self.region_materials.binary_search_by_key(&region, |entry| entry.0) {
            Ok(index) => &self.region_materials[index].1,
            Err(_) => &self.material,
        }
    }
}

/// The velocity in the world of a conveyor's belt, where its normal is `normal`.
pub(super) fn belt_velocity(material: &Material, surface: &Collider, normal: Vec3) -> Vec3 {
    if material.conveyor == Vec3::ZERO {
        return Vec3::ZERO;
    }
    (surface.position().rotation * material.conveyor).reject_from_normalized(normal)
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

    /// Adds a mesh that you move, and that turns about its own origin. It carries balls and props and
    /// pushes them, and nothing stops it.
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

    /// Where a surface is.
    ///
    /// # Errors
    /// If the surface has been removed.
    pub fn surface_pose(&self, surface: SurfaceId) -> Result<Pose, Error> {
        Ok(Pose::of(&self.rapier.collider_pose(self.surfaces.get(surface)?.collider)))
    }

    /// The material of one region of a surface. A mesh without regions is all region 0.
    ///
    /// # Errors
    /// If the surface has been removed.
    pub fn material(&self, surface: SurfaceId, region: u32) -> Result<Material, Error> {
        Ok(*self.surfaces.get(surface)?.material_of(region))
    }

    /// Changes the material of a surface, except in the regions that have their own.
    ///
    /// # Errors
    /// If the surface has been removed, or the material is out of range.
    pub fn set_material(&mut self, surface: SurfaceId, material: Material) -> Result<(), Error> {
        material.validate()?;
        let surface = self.surfaces.get_mut(surface)?;
        surface.material = material;
        let collider = surface.collider;
        self.wake_props_near(collider);
        Ok(())
    }

    /// Gives one of a mesh's [regions](Mesh::with_regions) a material of its own, or changes it.
    ///
    /// # Errors
    /// If the surface has been removed, or the material is out of range.
    pub fn set_region_material(
        &mut self,
        surface: SurfaceId,
        region: u32,
        material: Material,
    ) -> Result<(), Error> {
        material.validate()?;
        let surface = self.surfaces.get_mut(surface)?;
        match surface.region_materials.binary_search_by_key(&region, |entry| entry.0) {
            Ok(index) => surface.region_materials[index].1 = material,
            Err(index) => surface.region_materials.insert(index, (region, material)),
        }
        let collider = surface.collider;
        self.wake_props_near(collider);
        Ok(())
    }

    /// Removes a static mesh or a platform. What lay on it falls.
    ///
    /// # Errors
    /// If it is already gone.
    pub fn remove_surface(&mut self, surface: SurfaceId) -> Result<(), Error> {
        let surface = self.surfaces.remove(surface)?;
        self.wake_props_near(surface.collider);
        self.rapier.edit().remove_collider(surface.collider);
        if let Some(platform) = surface.platform {
            self.rapier.edit().remove_body(platform.body);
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
        let mut platform = None;
        let collider = if moves {
            let body = RigidBodyBuilder::kinematic_velocity_based().pose(pose);
            let (body, collider) = self.rapier.edit().insert(body, shape);
            platform = Some(Platform::new(body, mesh));
            collider
        } else {
            self.rapier.edit().colliders.insert(shape.position(pose))
        };
        self.publish_bounds(collider, 0.0);
        self.surfaces.push(Surface {
            id,
            collider,
            attributes: Attributes::default(),
            mesh: mesh.clone(),
            platform,
            material,
            region_materials: Vec::new(),
        });
        Ok(id)
    }
}

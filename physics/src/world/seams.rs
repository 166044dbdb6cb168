//! Hides from props the edges and faces inside a floor or a wall.
//!
//! A crate that slides over a floor meets the side of every tile, and the edges at its top, as a
//! kerb. Such a contact can be told by its point: some other triangle begins there and goes on toward the
//! crate. The test is geometric, so it needs no welding and works between meshes and platforms.

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::shape::Triangle;
use rapier3d::prelude::ColliderSet;

use super::list::List;
use super::planes::{SEAM, nearest_point};
use super::props::Prop;
use super::surfaces::Surface;
use super::{Body, World};

/// The cosine of the greatest angle, 0.3°, at which a normal still is a triangle's own.
const IS_FACE: f32 = 0.999_986;
/// The sine of the least angle at which a triangle counts as going on toward the prop.
const GOES_ON: f32 = 0.003;

/// The surfaces around one prop.
pub(super) struct Surroundings<'a> {
    pub prop: &'a Prop,
    pub surfaces: &'a List<Surface>,
    pub colliders: &'a ColliderSet,
}

impl Surroundings<'_> {
    /// Whether the contact with `triangle`, at `points` on it, is inside a floor or a wall. All is in the
    /// world's coordinates, and `normal` points at the prop.
    pub(super) fn hide(
        &self,
        triangle: &Triangle,
        mut points: impl Iterator<Item = Vec3>,
        normal: Vec3,
    ) -> bool {
        let Some(face) = triangle.normal() else { return true };
        let is_face = face.dot(normal).abs() >= IS_FACE;
        let centre = self.prop.as_mover().from;
        // A wall's foot also has floor before it. A face is hidden only if all of it is behind that floor.
        let covers = |other: &Triangle| !is_face || self.is_behind(triangle, other, centre);
        points.all(|point| {
            self.any_triangle_at(point, |other| self.goes_on(other, point, normal) && covers(other))
        })
    }

    fn seam(&self) -> f32 {
        SEAM * self.prop.shape.outer_radius
    }

    fn goes_on(&self, triangle: &Triangle, point: Vec3, normal: Vec3) -> bool {
        triangle.vertices().iter().any(|&corner| {
            let way = corner - point;
            way.dot(normal) > self.seam().max(GOES_ON * way.length())
        })
    }

    /// Whether the plane of `cover` lies between `triangle` and `centre`.
    fn is_behind(&self, triangle: &Triangle, cover: &Triangle, centre: Vec3) -> bool {
        let Some(normal) = cover.normal() else { return false };
        let outward = normal * (centre - cover.a).dot(normal).signum();
        triangle.vertices().iter().all(|&corner| (corner - cover.a).dot(outward) <= self.seam())
    }

    /// Whether `test` holds for any triangle within a seam's width of `point`.
    fn any_triangle_at(&self, point: Vec3, test: impl Fn(&Triangle) -> bool) -> bool {
        let seam = self.seam();
        for surface in self.prop.nearby.iter().filter_map(|&id| self.surfaces.get(id).ok()) {
            let pose = self.colliders[surface.collider].position();
            let mesh = surface.mesh.trimesh();
            let around = Aabb::from_half_extents(pose.inverse_transform_point(point), Vec3::splat(seam));
            for index in mesh.bvh().intersect_aabb(&around) {
                let triangle = mesh.triangle(index).transformed(pose);
                if test(&triangle) && nearest_point(&triangle, point).distance_squared(point) <= seam * seam {
                    return true;
                }
            }
        }
        false
    }
}

impl World {
    /// Notes the surfaces within `reach` of each prop that is awake. The solver's hooks cannot search.
    pub(super) fn find_surfaces_near_props(&mut self, reach: f32) {
        let queries = self.rapier.query_pipeline();
        for prop in self.props.iter_mut().filter(|prop| !self.rapier.bodies[prop.body].is_sleeping()) {
            prop.nearby.clear();
            let bounds = self.rapier.colliders[prop.collider].compute_collision_aabb(reach);
            for (_, collider) in queries.intersect_aabb_conservative(bounds) {
                if let Body::Surface(id) = Body::of(collider)
                    && collider.collision_groups().test(prop.attributes.groups.to_rapier())
                {
                    prop.nearby.push(id);
                }
            }
        }
    }
}

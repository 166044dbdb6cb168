//! Copies of the triangles around each ball, so that most steps never search a mesh's tree.
//!
//! This is only a cache: every answer is the tree's own, in the tree's order.

use std::sync::{Arc, Weak};

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::shape::{Shape, Triangle};

use crate::Mesh;

/// How far a copy reaches beyond the box that was asked for, in radii.
const MARGIN: f32 = 1.2;
/// A copy is renewed when less margin than this is left, so that it also covers the wider box of a patch.
const MIN_MARGIN: f32 = 0.3;
/// An excerpt keeps room for this many triangles, and for twice its own.
const MAX_SPARE: usize = 128;

#[derive(Debug)]
pub(super) struct NearbyTriangle {
    pub bounds: Aabb,
    pub index: u32,
    pub shape: Triangle,
}

/// The triangles of one mesh within `bounds`, in the mesh's coordinates.
#[derive(Debug)]
struct Excerpt {
    /// Weak, so that a removed mesh is freed while its address stays taken.
    mesh: Weak<dyn Shape>,
    bounds: Aabb,
    triangles: Vec<NearbyTriangle>,
    last_used: u32,
}

impl Excerpt {
    fn is_of(&self, mesh: &Mesh) -> bool {
        std::ptr::addr_eq(self.mesh.as_ptr(), Arc::as_ptr(&mesh.shape.0))
    }

    fn covers(&self, mesh: &Mesh, bounds: &Aabb) -> bool {
        self.is_of(mesh) && self.bounds.contains(bounds)
    }

    fn within(&self, bounds: Aabb) -> impl Iterator<Item = &NearbyTriangle> {
        self.triangles.iter().filter(move |triangle| triangle.bounds.intersects(&bounds))
    }
}

/// The excerpts around one ball.
#[derive(Debug, Default)]
pub(super) struct Nearby {
    excerpts: Vec<Excerpt>,
    step: u32,
}

impl Nearby {
    pub(super) fn begin_step(&mut self) {
        self.step = self.step.wrapping_add(1);
    }

    /// The triangles whose boxes meet `bounds`, which surrounds a ball of this `radius`.
    pub(super) fn triangles(
        &mut self,
        mesh: &Mesh,
        bounds: Aabb,
        radius: f32,
    ) -> impl Iterator<Item = &NearbyTriangle> {
        let needed = bounds.loosened(MIN_MARGIN * radius);
        let wanted = bounds.loosened(MARGIN * radius);
        // An excerpt from a moment of great speed would be slow to sift ever after.
        let fits = |excerpt: &Excerpt| {
            excerpt.covers(mesh, &needed) && excerpt.bounds.extents().x <= 2.0 * wanted.extents().x
        };
        let index = self.excerpts.iter().position(fits).unwrap_or_else(|| self.copy(mesh, wanted));
        let excerpt = &mut self.excerpts[index];
        excerpt.last_used = self.step;
        excerpt.within(bounds)
    }

    /// Replaces `indices` by those of the triangles whose boxes meet `bounds`.
    pub(super) fn list(&self, mesh: &Mesh, bounds: &Aabb, indices: &mut Vec<u32>) {
        indices.clear();
        match self.excerpts.iter().find(|excerpt| excerpt.covers(mesh, bounds)) {
            Some(excerpt) => indices.extend(excerpt.within(*bounds).map(|triangle| triangle.index)),
            None => indices.extend(mesh.trimesh().bvh().intersect_aabb(bounds)),
        }
    }

    /// Makes an excerpt, in the place of one that has served its turn if there is one, and returns its index.
    fn copy(&mut self, mesh: &Mesh, bounds: Aabb) -> usize {
        let age = |excerpt: &Excerpt| self.step.wrapping_sub(excerpt.last_used);
        let outgrown = self.excerpts.iter().position(|excerpt| excerpt.is_of(mesh) && age(excerpt) > 0);
        let spare = outgrown.or_else(|| self.excerpts.iter().position(|excerpt| age(excerpt) > 1));
        let mut triangles = spare.map_or_else(Vec::new, |index| self.excerpts.swap_remove(index).triangles);
        triangles.clear();
        let trimesh = mesh.trimesh();
        triangles.extend(trimesh.bvh().intersect_aabb(&bounds).map(|index| {
            let shape = trimesh.triangle(index);
            NearbyTriangle { bounds: bounds_of(&shape), index, shape }
        }));
        triangles.shrink_to(MAX_SPARE + 2 * triangles.len());
        let mesh = Arc::downgrade(&mesh.shape.0);
        self.excerpts.push(Excerpt { mesh, bounds, triangles, last_used: self.step });
        self.excerpts.len() - 1
    }
}

pub(super) fn bounds_of(&Triangle { a, b, c }: &Triangle) -> Aabb {
    Aabb::new(a.min(b).min(c), a.max(b).max(c))
}

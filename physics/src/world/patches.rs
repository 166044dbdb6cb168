//! What a ball's contacts with a mesh keep from one step to the next.
//!
//! A triangle's last impulse decides whether the ball bounces off it. parry keeps that in a manifold for every
//! triangle near the ball, which costs more than solving the contact. A patch holds only the impulses that are
//! not zero, and forgets each in the very step in which parry would: recorded games depend on that.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use parry3d::query::PointQuery;
use parry3d::shape::Triangle;
use rapier3d::prelude::ColliderHandle;

use super::SurfaceId;
use super::nearby::{Nearby, bounds_of};
use super::planes::{Plane, is_beyond};
use crate::{BallId, Mesh};

/// The impulses of a contact when it was last solved.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Load {
    pub normal: f32,
    pub friction: Vec3,
}

/// A ball and a surface as a step begins.
pub(super) struct Encounter<'a> {
    mesh: &'a Mesh,
    nearby: &'a Nearby,
    radius: f32,
    /// The widest gap that still makes a contact.
    prediction: f32,
    /// The ball's centre in the mesh's coordinates, as parry has it for boxes and for distances. The two differ
    /// by rounding if the ball is the pair's first collider.
    box_centre: Vec3,
    centre: Vec3,
}

impl<'a> Encounter<'a> {
    /// `pose` is that of the pair's second collider, as the first sees it.
    pub(super) fn new(
        (mesh, nearby): (&'a Mesh, &'a Nearby),
        pose: Pose,
        ball_is_first: bool,
        radius: f32,
        prediction: f32,
    ) -> Self {
        let for_boxes = if ball_is_first { pose.inverse() } else { pose };
        let for_distances = if ball_is_first { for_boxes.inverse().inverse() } else { pose };
        let box_centre = for_boxes.translation;
        Self { mesh, nearby, radius, prediction, box_centre, centre: for_distances.translation }
    }

    /// The gap between the ball and a triangle, if it is narrow enough for a contact.
    pub(super) fn gap(&self, triangle: u32) -> Option<f32> {
        let reach = self.radius + self.prediction;
        let triangle = self.triangle(triangle);
        if is_beyond(&triangle, self.centre, reach) {
            return None;
        }
        let nearest = triangle.project_local_point(self.centre, true);
        let distance = self.centre.distance(nearest.point);
        let distance = if nearest.is_inside { -distance } else { distance };
        (distance <= reach).then_some(distance - self.radius)
    }

    fn reach(&self) -> Aabb {
        Aabb::from_half_extents(self.box_centre, Vec3::splat(self.radius)).loosened(self.prediction)
    }

    fn triangle(&self, index: u32) -> Triangle {
        self.mesh.trimesh().triangle(index)
    }
}

/// Lists of triangles whose buffers last from step to step.
#[derive(Debug)]
pub(super) struct TriangleLists {
    before: Vec<u32>,
    now: Vec<u32>,
}

impl Default for TriangleLists {
    /// With room from the start, since a slow ball first needs it long after the other buffers have grown.
    fn default() -> Self {
        Self { before: Vec::with_capacity(32), now: Vec::with_capacity(32) }
    }
}

/// The part of a mesh around a ball. It lasts as long as rapier pairs the two.
#[derive(Debug)]
pub(super) struct Patch {
    key: (BallId, SurfaceId),
    /// In the mesh's coordinates. It moves only when the ball's reach leaves it.
    bounds: Aabb,
    loads: Vec<(u32, Load)>,
    /// Whether rapier has asked about the pair in this step.
    is_paired: bool,
}

impl Patch {
    /// Moves with the ball, and forgets the loads that are left behind. Doing so twice changes nothing.
    pub(super) fn follow(&mut self, encounter: &Encounter<'_>, lists: &mut TriangleLists) {
        self.loads.retain(|&(triangle, _)| encounter.gap(triangle).is_some());
        let reach = encounter.reach();
        if self.bounds.contains(&reach) {
            return;
        }
        let slack = (reach.extents() / 10.0).min(Vec3::splat(0.1));
        let before = std::mem::replace(&mut self.bounds, Aabb::new(reach.mins - slack, reach.maxs + slack));
        if !self.loads.is_empty() {
            encounter.nearby.list(encounter.mesh, &before, &mut lists.before);
            encounter.nearby.list(encounter.mesh, &self.bounds, &mut lists.now);
            self.loads.retain(|&(triangle, _)| is_carried_over(triangle, lists));
        }
    }

    /// The triangles of the patch that gave one of `planes`, in the order in which they are solved.
    pub(super) fn chosen<'a>(
        &self,
        encounter: &Encounter<'_>,
        (planes, surface): (&[Plane], ColliderHandle),
        lists: &'a mut TriangleLists,
    ) -> &'a [u32] {
        let own = planes.iter().filter(|plane| plane.collider == surface).map(|plane| plane.triangle);
        let list = &mut lists.now;
        list.clear();
        list.extend(own.clone());
        if list.len() > 1 {
            // A triangle outside this box makes no contact, however the sums round.
            encounter.nearby.list(encounter.mesh, &encounter.reach().loosened(0.1 * encounter.radius), list);
            list.retain(|&triangle| own.clone().any(|chosen| chosen == triangle));
        }
        list.retain(|&triangle| bounds_of(&encounter.triangle(triangle)).intersects(&self.bounds));
        list
    }

    pub(super) fn load(&self, triangle: u32) -> Load {
        self.loads.iter().find(|entry| entry.0 == triangle).map_or_else(Load::default, |entry| entry.1)
    }

    pub(super) fn set_load(&mut self, triangle: u32, load: Load) {
        self.loads.retain(|entry| entry.0 != triangle);
        if load != Load::default() {
            self.loads.push((triangle, load));
        }
    }
}

/// parry merges the two lists as if they were sorted. They are in the tree's order, so it loses some triangles
/// that are in both.
fn is_carried_over(triangle: u32, lists: &TriangleLists) -> bool {
    let mut before = lists.before.iter().copied().peekable();
    for &now in &lists.now {
        while before.next_if(|&old| old < now).is_some() {}
        let is_found = before.next_if_eq(&now).is_some();
        if now == triangle {
            return is_found;
        }
    }
    false
}

/// Written out because the derived `clone_from` would not reuse the allocation.
impl Clone for Patch {
    fn clone(&self) -> Self {
        Self { loads: self.loads.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        let mut loads = std::mem::take(&mut self.loads);
        loads.clone_from(&source.loads);
        *self = Self { loads, ..*source };
    }
}

/// Every patch of a world, sorted by ball and surface.
#[derive(Clone, Debug, Default)]
pub(super) struct Patches(Vec<Patch>);

impl Patches {
    pub(super) fn get_mut(&mut self, ball: BallId, surface: SurfaceId) -> Option<&mut Patch> {
        let index = self.search(ball, surface).ok()?;
        Some(&mut self.0[index])
    }

    pub(super) fn count_of(&self, ball: BallId) -> usize {
        self.0.iter().filter(|patch| patch.key.0 == ball).count()
    }

    /// The patch of a pair that rapier has in this step, which is new if the pair is.
    pub(super) fn pair(&mut self, ball: BallId, surface: SurfaceId) -> &mut Patch {
        let index = self.search(ball, surface).unwrap_or_else(|index| {
            let bounds = Aabb::new_invalid();
            self.0.insert(index, Patch { key: (ball, surface), bounds, loads: Vec::new(), is_paired: true });
            index
        });
        self.0[index].is_paired = true;
        &mut self.0[index]
    }

    /// Drops the patches that have not been [paired](Self::pair) since the last call.
    pub(super) fn drop_unpaired(&mut self) {
        self.0.retain_mut(|patch| std::mem::take(&mut patch.is_paired));
    }

    pub(super) fn drop_all_of(&mut self, ball: BallId) {
        self.0.retain(|patch| patch.key.0 != ball);
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }

    fn search(&self, ball: BallId, surface: SurfaceId) -> Result<usize, usize> {
        self.0.binary_search_by_key(&(ball, surface), |patch| patch.key)
    }
}

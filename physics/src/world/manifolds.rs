//! Contact points for props.
//!
//! parry knows four corners of a face at most, so a hexagonal prism rests on half of its base and topples.
//! Its normal against a triangle also wavers when the two only just touch. Wherever a contact is with a face,
//! the points here come from clipping whole faces, and the normal is the face's own. All else is parry's.

use arrayvec::ArrayVec;
use glam::Vec3;
use parry3d::math::Pose;
use parry3d::query::details::{NormalConstraints, contact_manifolds_trimesh_shape_shapes};
use parry3d::query::{
    ContactManifoldsWorkspace, DefaultQueryDispatcher, PersistentQueryDispatcher, TrackedContact, Unsupported,
};
use parry3d::shape::{PackedFeatureId, Shape, ShapeType};
use rapier3d::prelude::{ContactData, ContactManifold, ContactManifoldData};

use super::ball_manifolds::write_manifolds;
use super::faces::{Face, MAX_POINTS, Points};
use super::queries::delegate_queries;

/// A prop that is no deeper than this in a face's plane lies on that plane. This and the next two are
/// shares of the prop's shortest side.
const SINKING: f32 = 0.02;
/// Lengths that differ by less are equal.
const TOLERANCE: f32 = 0.001;
/// A point that has moved less since the last step keeps its impulse.
const SAME_POINT: f32 = 0.1;
/// The cosine of the greatest angle, 2°, at which a normal counts as a face's.
const IS_FACE: f32 = 0.9994;
/// The solver takes this many points of one manifold.
const SOLVER_POINTS: usize = 4;

pub(super) struct Dispatcher;

/// Two convex shapes, and the pose of the second as the first sees it.
#[derive(Clone, Copy)]
struct Pair<'a> {
    shapes: [&'a dyn Shape; 2],
    pose: Pose,
    /// Whether the manifold has the shapes in the other order.
    is_swapped: bool,
}

impl Pair<'_> {
    fn swapped(self) -> Self {
        Self {
            shapes: [self.shapes[1], self.shapes[0]],
            pose: self.pose.inverse(),
            is_swapped: !self.is_swapped,
        }
    }

    fn size(&self) -> f32 {
        let props = self.shapes.iter().filter(|shape| shape.shape_type() != ShapeType::Triangle);
        props.map(|shape| shape.compute_local_aabb().extents().min_element()).fold(f32::MAX, f32::min)
    }

    /// The first shape's face toward the second, if the second lies on or above that face's plane, with the
    /// points that are over the face.
    ///
    /// A triangle then gives no other contact: its edges would be kerbs in a floor. A prop's face counts only
    /// if the second shape's nearest part is over it.
    fn separating_face(&self, reach: f32, size: f32) -> Option<(Face, Points)> {
        let [first, second] = self.shapes;
        let centre = self.pose.transform_point(second.compute_local_aabb().center());
        let triangle = first.as_triangle();
        let own_centre = triangle.map_or_else(|| first.compute_local_aabb().center(), |triangle| triangle.a);
        let face = Face::toward(first, centre - own_centre).filter(Face::is_flat)?;
        let gap = face.height_of(face.deepest_point(second, &self.pose)?);
        if gap < -SINKING * size {
            return None;
        }
        let points = face.points_under(second, &self.pose, reach, TOLERANCE * size)?;
        let is_nearest = |&point: &Vec3| face.height_of(point) <= gap + SINKING * size;
        (triangle.is_some() || points.iter().any(is_nearest)).then_some((face, points))
    }

    /// The first shape's face, if the manifold's normal is nearly that face's.
    fn touching_face(&self, manifold: &ContactManifold) -> Option<Face> {
        let normal = if self.is_swapped { manifold.local_n2 } else { manifold.local_n1 };
        Face::toward(self.shapes[0], normal)
            .filter(|face| face.is_flat() && face.normal.dot(normal) >= IS_FACE)
    }

    /// Replaces the manifold's contact with the one between a face of the first shape and `points` of the second.
    fn write(&self, face: &Face, points: &[Vec3], manifold: &mut ContactManifold) {
        let other_normal = self.pose.rotation.inverse() * -face.normal;
        manifold.local_n1 = if self.is_swapped { other_normal } else { face.normal };
        manifold.local_n2 = if self.is_swapped { face.normal } else { other_normal };
        manifold.points.clear();
        for (&point, number) in points.iter().zip(0..) {
            let height = face.height_of(point);
            let on_face = point - face.normal * height;
            let on_other = self.pose.inverse_transform_point(point);
            let id = PackedFeatureId::vertex(number);
            manifold.points.push(TrackedContact::flipped(on_face, on_other, id, id, height, self.is_swapped));
        }
    }
}

/// Hands each impulse of the last step to one point near its own, so that stacks stand.
fn keep_impulses(manifold: &mut ContactManifold, old: &[TrackedContact<ContactData>], reach: f32) {
    for old in old {
        let distance = |new: &TrackedContact<ContactData>| {
            new.local_p1.distance(old.local_p1).min(new.local_p2.distance(old.local_p2))
        };
        let free = manifold.points.iter_mut().filter(|new| new.data.impulse == 0.0 && distance(new) < reach);
        if let Some(nearest) = free.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            nearest.data = old.data;
        }
    }
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Dispatcher {
    fn contact_manifolds(
        &self,
        pose: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        reach: f32,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        use ShapeType::{Ball, Cuboid, TriMesh};
        let mesh_first = first.as_trimesh().zip(second.as_ball());
        if let Some(shapes) = mesh_first.or_else(|| second.as_trimesh().zip(first.as_ball())) {
            write_manifolds(shapes, pose, mesh_first.is_none(), reach, manifolds);
            return Ok(());
        }
        match (first.shape_type(), second.shape_type()) {
            (Ball, _) | (_, Ball) | (Cuboid, Cuboid) | (TriMesh, TriMesh) => {
                DefaultQueryDispatcher.contact_manifolds(pose, first, second, reach, manifolds, workspace)
            }
            (TriMesh, _) | (_, TriMesh) => {
                contact_manifolds_trimesh_shape_shapes(
                    self, pose, first, second, reach, manifolds, workspace,
                );
                Ok(())
            }
            _ => {
                // Four points of a wide face are a lopsided base for a stack, so the rest go in a second manifold.
                manifolds.resize_with(2, ContactManifold::new);
                let [main, rest] = &mut manifolds[..] else { unreachable!("there are two manifolds") };
                main.points.append(&mut rest.points);
                self.contact_manifold_convex_convex(pose, first, second, None, None, reach, main)?;
                rest.points.extend(main.points.drain(SOLVER_POINTS.min(main.points.len())..));
                rest.local_n1 = main.local_n1;
                rest.local_n2 = main.local_n2;
                Ok(())
            }
        }
    }

    fn contact_manifold_convex_convex(
        &self,
        pose: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        _: Option<&dyn NormalConstraints>,
        _: Option<&dyn NormalConstraints>,
        reach: f32,
        manifold: &mut ContactManifold,
    ) -> Result<(), Unsupported> {
        let old: ArrayVec<_, MAX_POINTS> = manifold
            .points
            .iter()
            .filter(|point| point.data.impulse > 0.0)
            .copied()
            .take(MAX_POINTS)
            .collect();
        let pair = Pair { shapes: [first, second], pose: *pose, is_swapped: false };
        let size = pair.size();
        let points_under = |pair: &Pair<'_>, face: &Face| {
            face.points_under(pair.shapes[1], &pair.pose, reach, TOLERANCE * size)
        };
        let both_ways = [pair, pair.swapped()];

        // Against a triangle only its own plane is tried, so that `seams` judges every contact with an edge.
        let has_triangle = first.as_triangle().or(second.as_triangle()).is_some();
        let mut planes =
            both_ways.iter().filter(|pair| !has_triangle || pair.shapes[0].as_triangle().is_some());
        if let Some((pair, (face, points))) =
            planes.find_map(|pair| Some((pair, pair.separating_face(reach, size)?)))
        {
            pair.write(&face, &points, manifold);
            if has_triangle {
                manifold.points.truncate(SOLVER_POINTS);
            }
        } else {
            DefaultQueryDispatcher
                .contact_manifold_convex_convex(pose, first, second, None, None, reach, manifold)?;
            if !manifold.points.is_empty()
                && let Some((pair, face)) =
                    both_ways.iter().find_map(|pair| Some((pair, pair.touching_face(manifold)?)))
                && let Some(points) = points_under(pair, &face).filter(|points| !points.is_empty())
            {
                pair.write(&face, &points, manifold);
            }
        }
        for point in &mut manifold.points {
            point.data = ContactData::default();
        }
        keep_impulses(manifold, &old, SAME_POINT * size);
        Ok(())
    }
}

delegate_queries!(Dispatcher);

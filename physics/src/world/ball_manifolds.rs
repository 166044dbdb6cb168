//! Manifolds between a ball and a mesh, for only the triangles whose planes were chosen.

use std::cell::RefCell;

use parry3d::math::Pose;
use parry3d::query::details::contact_manifold_convex_ball;
use parry3d::shape::{Ball, TriMesh};
use rapier3d::prelude::{ContactData, ContactManifold};

use super::patches::Load;

thread_local! {
    /// rapier does not tell a dispatcher which pair it is asking about. It calls the pair's filter just before,
    /// on the same thread, and the filter leaves the triangles here.
    static OFFERED: RefCell<Vec<(u32, Load)>> = const { RefCell::new(Vec::new()) };
}

/// Names the triangles for the next call of [`write_manifolds`], each with its last load.
pub(super) fn offer(triangles: impl Iterator<Item = (u32, Load)>) {
    OFFERED.with_borrow_mut(|offered| {
        offered.clear();
        offered.extend(triangles);
    });
}

/// `pose` is that of the pair's second collider, as the first sees it.
///
/// A manifold's place in the list may change from step to step. rapier copes, because it lists all contacts
/// anew in a step before which any body was written to, as every ball is.
pub(super) fn write_manifolds(
    (mesh, ball): (&TriMesh, &Ball),
    pose: &Pose,
    ball_is_first: bool,
    reach: f32,
    manifolds: &mut Vec<ContactManifold>,
) {
    // parry turns the pose round three times, and each time rounds it.
    let pose = if ball_is_first { pose.inverse().inverse().inverse() } else { *pose };
    for manifold in manifolds.iter_mut() {
        manifold.clear();
    }
    OFFERED.with_borrow(|offered| {
        if manifolds.len() < offered.len() {
            manifolds.resize_with(offered.len(), ContactManifold::new);
        }
        for (manifold, &(index, load)) in manifolds.iter_mut().zip(offered) {
            manifold.subshape1 = if ball_is_first { 0 } else { index };
            manifold.subshape2 = if ball_is_first { index } else { 0 };
            let triangle = mesh.triangle(index);
            contact_manifold_convex_ball(&pose, &triangle, ball, None, None, reach, manifold, ball_is_first);
            if let Some(point) = manifold.points.first_mut() {
                point.data = ContactData {
                    impulse: load.normal,
                    warmstart_impulse: load.normal,
                    warmstart_tangent_world: load.friction,
                    ..ContactData::default()
                };
            }
        }
    });
}

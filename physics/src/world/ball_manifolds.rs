use parry3d::math::Pose;
use parry3d::query::details::{NormalConstraints, contact_manifold_convex_ball};
use parry3d::query::{ContactManifoldsWorkspace, PersistentQueryDispatcher, Unsupported};
use parry3d::shape::Shape;
use rapier3d::prelude::{ContactData, ContactManifold, ContactManifoldData};

use super::planes::is_beyond;
use super::queries::delegate_queries;

/// Gives parry's own contacts between a ball and a mesh, and skips the triangles that are plainly out of reach.
pub(super) struct BallDispatcher;

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for BallDispatcher {
    fn contact_manifolds(
        &self,
        _: &Pose,
        _: &dyn Shape,
        _: &dyn Shape,
        _: f32,
        _: &mut Vec<ContactManifold>,
        _: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        Err(Unsupported)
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
        let (triangle, ball, pose, is_swapped) = match first.as_triangle() {
            Some(triangle) => (Some(triangle), second.as_ball(), *pose, false),
            None => (second.as_triangle(), first.as_ball(), pose.inverse(), true),
        };
        let (triangle, ball) = triangle.zip(ball).ok_or(Unsupported)?;
        if is_beyond(triangle, pose.translation, ball.radius + reach) {
            manifold.clear();
        } else {
            contact_manifold_convex_ball(&pose, triangle, ball, None, None, reach, manifold, is_swapped);
        }
        Ok(())
    }
}

delegate_queries!(BallDispatcher);

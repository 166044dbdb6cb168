/// Implements parry's `QueryDispatcher`, which whatever makes contacts must also be, by parry's own answers.
macro_rules! delegate_queries {
    ($dispatcher:ident) => {
        const _: () = {
            use glam::Vec3;
            use parry3d::math::Pose;
            use parry3d::query::*;
            use parry3d::shape::Shape;

            impl QueryDispatcher for $dispatcher {
                delegate_queries! {
                    fn intersection_test(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeIntersection;
                    fn distance(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeDistance;
                    fn contact(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> Option<Contact>;
                    fn closest_points(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> ClosestPoints;
                    fn cast_shapes(
                        pose: &Pose, velocity: Vec3, a: &dyn Shape, b: &dyn Shape, options: ShapeCastOptions
                    ) -> Option<ShapeCastHit>;
                    fn cast_shapes_nonlinear(
                        motion_a: &NonlinearRigidMotion, a: &dyn Shape, motion_b: &NonlinearRigidMotion,
                        b: &dyn Shape, start: f32, end: f32, stop_at_penetration: bool
                    ) -> Option<ShapeCastHit>;
                }
            }
        };
    };
    ($(fn $name:ident($($argument:ident: $type:ty),+) -> $output:ty;)+) => {$(
        fn $name(&self, $($argument: $type),+) -> Result<$output, Unsupported> {
            DefaultQueryDispatcher.$name($($argument),+)
        }
    )+};
}

pub(super) use delegate_queries;

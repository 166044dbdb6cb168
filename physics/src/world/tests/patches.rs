use glam::{Quat, Vec3};
use parry3d::math::Pose;
use parry3d::query::{DefaultQueryDispatcher, PersistentQueryDispatcher};
use parry3d::shape::Ball;
use proptest::prelude::*;
use rapier3d::prelude::ContactManifold;

use super::game::hills;
use super::seeded_cases;
use crate::world::nearby::Nearby;
use crate::world::patches::{Encounter, Load, Patches, TriangleLists};
use crate::{BallId, SurfaceId};

const RADIUS: f32 = 0.5;

proptest! {
    #![proptest_config(seeded_cases(32))]

    /// Every triangle in reach is loaded in every step, and must be forgotten when parry forgets it.
    #[test]
    fn a_patch_keeps_the_loads_that_parrys_manifolds_keep(
        path in prop::collection::vec((prop::array::uniform3(-0.1..0.1_f32), 0.02..0.4_f32), 100),
    ) {
        let mesh = hills(0.2, 32);
        let mut nearby = Nearby::default();
        let mut patches = Patches::default();
        let mut lists = TriangleLists::default();
        let mut manifolds: Vec<ContactManifold> = Vec::new();
        let mut workspace = None;
        let mut centre = Vec3::Y * RADIUS;
        for (shift, prediction) in path {
            centre += Vec3::from(shift) * Vec3::new(2.0, 0.2, 2.0);
            let pose = Pose::from_parts(centre, Quat::IDENTITY);
            let ball = Ball::new(RADIUS);
            DefaultQueryDispatcher
                .contact_manifolds(&pose, &*mesh.shape, &ball, prediction, &mut manifolds, &mut workspace)
                .unwrap();
            nearby.begin_step();
            let _ = nearby.triangles(&mesh, ball.aabb(&pose), RADIUS);
            let encounter = Encounter::new((&mesh, &nearby), pose, false, RADIUS, prediction);
            let patch = patches.pair(BallId(1), SurfaceId(2));
            patch.follow(&encounter, &mut lists);
            for manifold in &mut manifolds {
                let triangle = manifold.subshape1;
                let point = manifold.points.first_mut();
                prop_assert_eq!(encounter.gap(triangle), point.as_ref().map(|point| point.dist));
                prop_assert_eq!(patch.load(triangle).normal, point.as_ref().map_or(0.0, |point| point.data.impulse));
                if let Some(point) = point {
                    point.data.impulse += 1.0;
                    patch.set_load(triangle, Load { normal: point.data.impulse, friction: Vec3::ZERO });
                }
            }
        }
    }
}

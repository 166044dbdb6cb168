use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use wwm_render::glam::{Vec2, Vec3, Vec3Swizzles};
use wwm_render::{Camera, ChaseCamera, ChaseOptions};

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() })]

    #[test]
    fn projecting_agrees_with_the_matrix_and_undoes_unprojecting(
        eye in prop::array::uniform3(1.0_f32..20.0),
        pixel in prop::array::uniform2(0.0_f32..600.0),
        distance in 0.5_f32..50.0,
        orthographic in prop::option::of(1.0_f32..40.0),
    ) {
        let camera = Camera::new(eye.into(), Vec3::ZERO).with_orthographic(orthographic);
        let size = Vec2::new(800.0, 600.0);
        let ray = camera.unproject(pixel.into(), size);
        let point = ray.origin + ray.direction * distance;
        prop_assert!(camera.project(point, size).unwrap().distance(pixel.into()) < 0.1);
        let clip = camera.view_projection(size.x / size.y).project_point3(point);
        prop_assert!(((clip.xy() * Vec2::new(1.0, -1.0) + 1.0) * size / 2.0).distance(pixel.into()) < 0.1);
        prop_assert!((0.0..=1.0).contains(&clip.z));
        prop_assert_eq!(camera.project(ray.origin - ray.direction, size), None);
        prop_assert!(ray.at_height(0.0).is_none_or(|ground| ground.y.abs() < 1e-3));
    }
}

#[test]
fn the_chase_camera_is_the_same_at_any_frame_rate_and_keeps_out_of_walls() {
    let eye = |rate: u32, wall: Option<f32>| {
        let mut chase = ChaseCamera::new(Vec3::ZERO, Vec2::NEG_Y, ChaseOptions::DEFAULT);
        for frame in 1..=2 * rate {
            chase.steer(1.0 / rate as f32, Vec3::X * 6.0, 0.0);
            chase.follow(1.0 / rate as f32, Vec3::X * 6.0 * frame as f32 / rate as f32, |_, _| wall);
        }
        chase.camera().eye - chase.focus()
    };
    assert!([30, 144].iter().all(|&rate| eye(rate, None).distance(eye(60, None)) < 0.1));
    assert!(eye(60, Some(2.0)).length() < 2.01);
}

//! The sun's shadows, MSAA, the sky, and what surfaces and balls are made of.

use image::{Rgba, RgbaImage};
use wwm_render::glam::{Mat4, Vec2, Vec3};
use wwm_render::*;

use crate::studio::*;

const SUNNY: Quality = Quality::FULL.with_shadow_size(512).with_fxaa(false).with_glow(false);
const SHADE: Color = Color::hex(0x404040);

/// From above without perspective, at 8 pixels a unit. The sun is 45° up in the west, so a shadow lies as far east
/// of a thing as that is high.
fn noon(target: Vec3) -> View {
    let camera = Camera::new(target + Vec3::Y * 20.0, target).with_orthographic(Some(16.0));
    let environment = Environment::DEFAULT.with_sun(Vec3::new(-1.0, 1.0, 0.0)).with_shade(SHADE);
    View::new(camera).with_environment(environment.with_shadow_reach(20.0))
}

fn at(image: &RgbaImage, x: f32, z: f32) -> Color {
    Color(image[((96.0 + 8.0 * x) as u32, (64.0 + 8.0 * z) as u32)].0)
}

#[test]
#[ignore = "needs a graphics adapter"]
fn everything_casts_a_shadow_along_the_sun_and_a_roof_stops_it() {
    let mut studio = Studio::new();
    let unlit = Material::custom(
        "fn surface(in: Fragment) -> Surface { return Surface(vec3f(1.0), 1.0, vec3f(0.0), 1.0); }",
    );
    let floor = (unlit, Mesh::plane(Vec2::splat(40.0)));
    studio.build(&[floor, tile(2.0, Vec3::new(0.0, 4.0, -6.0), RED)]);
    let plastic = studio.scene.add_material(Material::PLASTIC).unwrap();
    let cube = studio.scene.add_model(&Mesh::cuboid(Vec3::ONE), plastic).unwrap();
    let item = Item::new(Vec3::new(0.0, 4.0, 0.0), 0.8, RED);
    studio.scene.add_items(&Mesh::sphere(1.0, 2), &[item], ItemStyle::DEFAULT).unwrap();
    let place = |x, z| Placement::new(cube, Mat4::from_translation(Vec3::new(x, 4.0, z)));
    let placements = [place(0.0, -3.0), place(-8.0, -3.0).with_casts_shadow(false)];
    let balls = [
        Ball::new(Vec3::new(0.0, 4.0, 3.0), 0.7),
        Ball::painted(Vec3::new(0.0, 4.0, 6.0), 0.7, RED),
        Ball::painted(Vec3::new(-8.0, 4.0, 6.0), 0.7, RED.with_alpha(0.5)),
        Ball::painted(Vec3::new(3.0, 1.0, -6.0), 0.4, GREEN),
        Ball::painted(Vec3::new(-8.0, 1.0, -6.0), 0.4, GREEN),
    ];
    let views = [noon(Vec3::ZERO)];
    let frame = Frame::new(SIZE, &views).with_balls(&balls).with_placements(&placements);
    for quality in [SUNNY, SUNNY.with_msaa(true).with_glow(true)] {
        let image = studio.shoot(frame.with_quality(quality));
        for z in [-6.0, -3.0, 0.0, 3.0, 6.0] {
            assert!(largest_difference(&at(&image, 4.1, z).0, &SHADE.0) < 30, "no shadow at z = {z}");
            assert!(
                pixels_in(&image, 150..192, 0..128).all(|pixel| pixel[1] > 245),
                "a floor is not in its own shadow"
            );
        }
        assert!(at(&image, -4.0, -3.0).0[1] > 245 && at(&image, -4.0, 6.0).0[1] > 245, "neither casts one");
        assert!(
            at(&image, 3.0, -6.0).0[1] < at(&image, -8.0, -6.0).0[1] / 2,
            "a ball under the roof is in its shadow"
        );
    }
    let image = studio.shoot(frame.with_quality(SUNNY.lowered(Quality::LOWEST_LEVEL)));
    assert_eq!(at(&image, 4.0, -3.0), Color::WHITE);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn shadows_stay_put_while_the_camera_moves_and_each_view_has_its_own() {
    let mut studio = Studio::new();
    let roof =
        Mesh::plane(Vec2::splat(3.0)).transformed(Mat4::from_rotation_y(0.4)).translated(Vec3::Y * 4.0);
    studio.build(&[tile(400.0, Vec3::ZERO, Color::WHITE), (Material::PLASTIC, roof)]);
    // The coarse map would show any crawling. Moving the target along the line of sight moves the map, but no pixel.
    let pictures = [0.0, 0.13, 0.41, 1.07].map(|rise| {
        let mut view = noon(Vec3::ZERO);
        view.camera.target.y = rise;
        studio.shoot(Frame::new(SIZE, &[view]).with_quality(SUNNY.with_shadow_size(128)))
    });
    assert!(pictures.iter().all(|picture| largest_difference(picture, &pictures[0]) <= 2));

    let views = [
        noon(Vec3::X * 100.0).with_rect([0.0, 0.0, 0.5, 1.0]),
        noon(Vec3::ZERO).with_rect([0.5, 0.0, 0.5, 1.0]),
    ];
    let image = studio.shoot(Frame::new(SIZE, &views).with_quality(SUNNY));
    assert_eq!([at(&image, -2.0, 0.0), at(&image, 10.0, 0.0)], [Color::WHITE, SHADE]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn msaa_keeps_a_rail_whole_that_is_thinner_than_a_pixel() {
    let mut studio = Studio::new();
    let rail = Mesh::plane(Vec2::new(30.0, 0.06)).transformed(Mat4::from_rotation_y(0.1));
    studio.build(&[(Material::PLASTIC, rail.with_color(Color::BLACK))]);
    let views = [noon(Vec3::ZERO)];
    let [plain, smooth] = [false, true].map(|msaa| {
        let image = studio
            .shoot(Frame::new(SIZE, &views).with_quality(Quality::FULL.with_fxaa(false).with_msaa(msaa)));
        assert_eq!(studio.renderer.depth().is_none(), msaa);
        (0..192).filter(|&x| pixels_in(&image, x..x + 1, 0..128).all(|pixel| pixel[0] == 255)).count()
    });
    assert!(plain > 50 && smooth == 0, "{plain} and {smooth} gaps");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_sky_turns_from_the_horizon_to_its_zenith_and_nadir() {
    let mut studio = Studio::new();
    let environment = Environment::DEFAULT.with_gradient(Some(SkyGradient::new(RED, GREEN)));
    for (direction, expected) in [(Vec3::Y, RED), (Vec3::X, Color::WHITE), (Vec3::NEG_Y, GREEN)] {
        let views = [View::new(Camera::new(Vec3::ZERO, direction)).with_environment(environment)];
        assert!(
            largest_difference(&at(&studio.shoot(Frame::new(SIZE, &views)), 0.0, 0.0).0, &expected.0) < 6
        );
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn textures_repeat_are_lit_and_wrap_round_balls() {
    let mut studio = Studio::new();
    let halves = RgbaImage::from_fn(16, 16, |x, _| Rgba(if x < 8 { RED.0 } else { GREEN.0 }));
    let texture = studio.scene.add_texture([16, 16], &halves).unwrap();
    let mut floor = Mesh::plane(Vec2::splat(16.0));
    for vertex in &mut floor.vertices {
        vertex.uv = [vertex.position[0] / 4.0, vertex.position[2] / 4.0];
    }
    let views = [noon(Vec3::ZERO)];
    for quality in [Quality::FULL, Quality::FULL.with_bicubic(false)] {
        for (repeats, expected) in [(true, [RED, GREEN, RED]), (false, [RED, RED, GREEN])] {
            studio.build(&[(Material::textured(texture).with_repeats(repeats), floor.clone())]);
            let image = studio.shoot(Frame::new(SIZE, &views).with_quality(quality));
            assert_eq!([-7.0, -5.0, 5.0].map(|x| at(&image, x, 5.0)), expected);
        }
    }
    studio.build(&[(Material::textured(texture), floor.transformed(Mat4::from_rotation_z(-1.0)))]);
    assert!(
        at(&studio.shoot(Frame::new(SIZE, &views)), -3.0, 0.0).0[0] < 240,
        "a slope away from the sun is darker"
    );

    studio.build(&[]);
    let balls = [Ball::painted(Vec3::ZERO, 6.0, Color::WHITE).with_finish(BallFinish::Textured(texture))];
    let image = studio.shoot(Frame::new(SIZE, &views).with_balls(&balls));
    let [left, right] = [-3.0, 3.0].map(|x| at(&image, x, 3.0).0);
    assert!(left[0] > 2 * left[1] && right[1] > 2 * right[0], "{left:?} {right:?}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_squashed_ball_is_lower_and_wider() {
    let mut studio = Studio::new();
    let camera = Camera::new(Vec3::Z * 20.0, Vec3::ZERO).with_orthographic(Some(16.0));
    let views = [View::new(camera).with_environment(Environment::DEFAULT.with_sky(GREEN))];
    let covered = [0.0, 0.4].map(|squash| {
        let balls = [Ball::painted(Vec3::ZERO, 5.0, RED).with_squash(squash)];
        let image = studio.shoot(Frame::new(SIZE, &views).with_balls(&balls).with_quality(SUNNY));
        [(0.0, 2.5), (0.0, 3.5), (5.5, 0.0), (6.5, 0.0)].map(|(x, y)| at(&image, x, y) != GREEN)
    });
    assert_eq!(covered, [[true, true, false, false], [true, false, true, false]]);
}

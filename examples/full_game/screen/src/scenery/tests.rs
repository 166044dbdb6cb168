use glam::{Vec3, Vec3Swizzles};
use wwm_maze_core::{BuildOptions, Page, Stage};
use wwm_render::{Camera, Offscreen, Quality};

use super::*;

fn news() -> (Page, Stage) {
    let page = Page::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../pages/news")).unwrap();
    let stage = wwm_maze_core::build_stage(&page, 0, &BuildOptions::DEFAULT).unwrap();
    (page, stage)
}

fn chase(ball: Vec3) -> Camera {
    Camera::new(ball + Vec3::new(3.0, 2.6, -2.3), ball).with_fov_y(1.22)
}

#[test]
fn the_map_shows_every_coast_and_little_else() {
    let (_, stage) = news();
    for aspect in [0.45, 1.0, 16.0 / 9.0, 3.5] {
        let to_screen = map_camera(&stage, aspect).view_projection(aspect);
        let coasts = stage
            .islands
            .iter()
            .flat_map(|island| island.outline.iter().map(|&at| stage.to_world(at, island.height)));
        let farthest =
            coasts.map(|at| to_screen.project_point3(at).xy().abs().max_element()).fold(0.0, f32::max);
        assert!((0.7..1.0).contains(&farthest), "{farthest} at an aspect of {aspect}");
    }
}

#[test]
fn the_opening_flies_without_a_cut_and_ends_on_the_chase_camera() {
    let (_, stage) = news();
    let chase = chase(stage.floor_at(stage.start));
    let flight: Vec<_> =
        (0..=420).map(|frame| opening_camera(&stage, 1.8, frame as f32 / 420.0, &chase)).collect();
    for pair in flight.windows(2) {
        let step = pair[0].eye.distance(pair[1].eye) / pair[0].eye.distance(pair[0].target);
        assert!(step < 0.1, "{pair:?}");
    }
    assert_eq!(flight[420], chase);
    assert_eq!([0.0, 1.0].map(ball_formed), [0.0, 1.0]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_busiest_frames_take_at_most_40_draw_calls_within_webgl2_limits() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("an adapter");
    let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let target = Offscreen::new(&device, &queue, [160, 90]).unwrap();
    let mut scenery = Scenery::new(&device, &queue, Offscreen::FORMAT);

    let (page, stage) = news();
    let start = stage.floor_at(stage.start) + Vec3::Y * 0.5;
    let balls: [Ball; 8] = std::array::from_fn(|player| Ball {
        position: start + Vec3::X * player as f32,
        formed: 1.0 - 0.1 * player as f32,
        is_ghost: player == 2,
        ..Ball::default()
    });
    let (play, map) = (Viewport::chase(chase(start)), Viewport::map(map_camera(&stage, 1.8)));
    for (viewport, opening) in [(play, 1.0), (play, 0.65), (map, 1.0), (map, 0.65)] {
        // The first frame after a load draws all six faces of the reflection.
        scenery.load(&stage, &page.texture(&stage), true).unwrap();
        scenery.fireworks(start, 0.0);
        scenery.splash(start, 0.5);
        scenery.take_item(ItemSize::Large, 0, 0.9);
        scenery.take_item(ItemSize::Small, usize::MAX, 0.9);
        let frame = Frame {
            time: 1.0,
            quality: Quality::FULL,
            viewports: &[viewport],
            balls: &balls,
            opening,
            ..Frame::default()
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let stats = scenery.draw(&mut encoder, target.view(), target.size(), &frame).unwrap();
        assert!((30..=40).contains(&stats.draw_calls), "{stats:?}");
        let pixels = target.finish(encoder).unwrap();
        assert!(pixels.chunks(4).filter(|pixel| pixel[..3] != [255; 3]).count() > 160 * 90 / 4);
    }
}

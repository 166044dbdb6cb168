use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wwm_maze_core::{BuildOptions, Difficulty, Element, ElementKind, Geometry, Page, Stage};
use wwm_render::{Camera, Offscreen, Quality};

use super::*;

fn bundled(name: &str, difficulty: Difficulty) -> (Page, Stage) {
    let page = Page::load(format!("{}/../pages/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let stage = wwm_maze_core::build_stage(&page, 0, &BuildOptions::DEFAULT.with_difficulty(difficulty));
    (page, stage.unwrap())
}

fn news() -> (Page, Stage) {
    bundled("news", Difficulty::Classic)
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
fn of_the_bundled_pages_only_the_dark_one_plays_at_night_and_never_in_classic() {
    for name in ["article", "dashboard", "news", "shop", "welcome"] {
        for difficulty in [Difficulty::Classic, Difficulty::Normal, Difficulty::Hard] {
            let (page, stage) = bundled(name, difficulty);
            let is_night = name == "dashboard" && difficulty != Difficulty::Classic;
            assert_eq!(Theme::of(&stage, &page.texture(&stage)).is_night, is_night, "{name}");
        }
    }
}

#[test]
fn sides_face_the_sea_and_leave_the_lift_shafts_open() {
    let (_, stage) = news();
    let geometry = Geometry::new(&stage).unwrap();
    assert!(!geometry.lifts.is_empty());
    for island in &geometry.islands {
        let height = island.top.positions[0].y;
        let sides = coast::sides(island, height, &Theme::CLASSIC);
        let slab = height - Geometry::ISLAND_THICKNESS - 1e-3..=height;
        assert!(sides.vertices.iter().all(|vertex| slab.contains(&vertex.position[1])));
        // With the top they make a closed solid, whose areas as seen from above cancel.
        let area = |corners: [Vec3; 3]| (corners[1] - corners[0]).cross(corners[2] - corners[0]).y;
        let top: f32 = island
            .top
            .triangles
            .iter()
            .map(|corners| area(corners.map(|i| island.top.positions[i as usize])))
            .sum();
        let areas = sides
            .indices
            .as_chunks()
            .0
            .iter()
            .map(|corners| area(corners.map(|i| Vec3::from(sides.vertices[i as usize].position))));
        assert!((areas.sum::<f32>() + top).abs() < 0.01 * top);
        let reach = |points: &mut dyn Iterator<Item = f32>| points.fold(f32::MIN, f32::max);
        let lip = reach(&mut sides.vertices.iter().map(|vertex| vertex.position[0]));
        assert!(lip > reach(&mut island.top.positions.iter().map(|at| at.x)) + 0.05);
    }
}

/// A device with WebGL2's limits, and a small picture.
struct Studio {
    device: wgpu::Device,
    target: Offscreen,
    scenery: Scenery,
}

impl Studio {
    fn new() -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("an adapter");
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        let target = Offscreen::new(&device, &queue, [160, 90]).unwrap();
        Self { scenery: Scenery::new(&device, &queue, Offscreen::FORMAT), device, target }
    }

    fn load(&mut self, (page, stage): &(Page, Stage)) {
        let texture = page.texture(stage);
        self.scenery.load(stage, &texture, Theme::of(stage, &texture), true).unwrap();
    }

    fn shoot(&mut self, frame: &Frame<'_>) -> (Stats, Vec<u8>) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let stats = self.scenery.draw(&mut encoder, self.target.view(), self.target.size(), frame).unwrap();
        (stats, self.target.finish(encoder).unwrap())
    }
}

fn assert_busiest_frames_take(draw_calls: RangeInclusive<u32>, built: &(Page, Stage), quality: Quality) {
    let mut studio = Studio::new();
    let stage = &built.1;
    let start = stage.floor_at(stage.start) + Vec3::Y * 0.5;
    let balls: [Ball; 8] = std::array::from_fn(|player| Ball {
        position: start + Vec3::X * player as f32,
        formed: 1.0 - 0.1 * player as f32,
        is_ghost: player == 2,
        rush: 1.0,
        ..Ball::default()
    });
    let (play, map) = (Viewport::chase(chase(start)), Viewport::map(map_camera(stage, 1.8)));
    for (viewport, opening) in [(play, 1.0), (play, 0.65), (map, 1.0), (map, 0.65)] {
        // The first frame after a load draws all six faces of the reflection.
        studio.load(built);
        studio.scenery.fireworks(start, 0.0);
        studio.scenery.splash(start, 0.5);
        studio.scenery.take_item(ItemSize::Large, 0, 0.9);
        studio.scenery.take_item(ItemSize::Small, usize::MAX, 0.9);
        let viewports = &[viewport];
        let frame = Frame { time: 1.0, quality, viewports, balls: &balls, opening, ..Frame::default() };
        let (stats, pixels) = studio.shoot(&frame);
        assert!(draw_calls.contains(&stats.draw_calls), "{stats:?}");
        assert!(pixels.chunks(4).filter(|pixel| pixel[..3] != [255; 3]).count() > 160 * 90 / 4);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_busiest_classic_frames_take_at_most_40_draw_calls_without_the_sun() {
    assert_busiest_frames_take(30..=40, &news(), Quality::FULL);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_busiest_frames_take_at_most_50_draw_calls_within_webgl2_limits() {
    let (page, mut stage) = bundled("shop", Difficulty::Normal);
    // Only these kinds have draw calls of their own.
    for kind in [ElementKind::Sweeper, ElementKind::Fan] {
        stage.elements.push(Element::new(kind, stage.goal, Vec2::splat(24.0)));
    }
    assert!(!stage.air_items.is_empty() && !stage.portals.is_empty());
    assert_busiest_frames_take(45..=50, &(page, stage), Quality::FINEST);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_dark_page_is_night_at_the_lowest_quality_too() {
    let mut studio = Studio::new();
    let built = bundled("dashboard", Difficulty::Normal);
    studio.load(&built);
    let viewports = &[Viewport::map(map_camera(&built.1, 1.8))];
    for quality in [Quality::FINEST, Quality::LOWEST] {
        let (_, pixels) = studio.shoot(&Frame { quality, viewports, ..Frame::default() });
        assert!(pixels[..3].iter().all(|&channel| channel < 100), "{:?}", &pixels[..3]);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn what_stands_before_the_ball_lets_it_show() {
    let mut studio = Studio::new();
    let (page, mut stage) = bundled("shop", Difficulty::Normal);
    stage.elements.push(Element::new(ElementKind::Bumper, stage.goal, Vec2::splat(24.0)));
    let bumper = stage.floor_at(stage.goal) + Vec3::Y * 0.7;
    studio.load(&(page, stage));
    let green = Color::hex(0x00ff00);
    let balls = &[Ball { position: bumper - Vec3::X * 1.6, color: green, ..Ball::default() }];
    let camera = Camera::new(bumper + Vec3::X * 2.0, balls[0].position).with_fov_y(0.1);
    let viewports = &[Viewport::chase(camera)];
    let quality = Quality::LOWEST.with_scale(1.0);
    let (_, pixels) = studio.shoot(&Frame { quality, viewports, balls, is_race: true, ..Frame::default() });
    let seen = pixels.chunks(4).filter(|pixel| pixel[1].saturating_sub(pixel[0]) > 40).count();
    assert!(seen > 160 * 90 / 3, "{seen}");
}

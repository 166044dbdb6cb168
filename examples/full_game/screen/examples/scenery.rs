//! Draws set pieces of a page's first stage, for judging the look without playing.
//!
//! `cargo run -p wwm-game-screen --example scenery -- PICTURE FOLDER WIDTH SHOT...`
//!
//! A SHOT is `chase:SHARE` (that far along the way to the goal), `lowest:SHARE` (the same at the lowest quality),
//! `race:SHARE` (a rival, a ghost and a split screen),
//! `opening:SHARE`, `fireworks:SECONDS`, `splash:SECONDS`, `portal:INDEX` or `map:0`.

use std::error::Error;
use std::path::Path;

use glam::{Quat, Vec3};
use wwm_game_screen::scenery::{self, Ball, Frame, Scenery, Viewport};
use wwm_maze_core::{BuildOptions, Navigator, Page, Route, image};
use wwm_render::{Camera, Offscreen, Quality};

/// The floor and the heading at a share of the route's length.
fn along(route: &Route, share: f32) -> (Vec3, Vec3) {
    let mut left = route.length() * share;
    let mut found = (route.waypoints[0].position, Vec3::NEG_Z);
    for pair in route.waypoints.windows(2) {
        let step = pair[1].position - pair[0].position;
        if left >= 0.0 {
            found = (pair[0].position + step.clamp_length_max(left), step.with_y(0.0).normalize_or(found.1));
        }
        left -= step.length();
    }
    found
}

fn chase(ball: Vec3, heading: Vec3) -> Camera {
    let (rise, run) = 35_f32.to_radians().sin_cos();
    Camera::new(ball + (Vec3::Y * rise - heading * run) * 4.6, ball + Vec3::Y * 0.6)
        .with_fov_y(70_f32.to_radians())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [picture, folder, width, shots @ ..] = &arguments[..] else {
        return Err("usage: scenery PICTURE FOLDER WIDTH SHOT...".into());
    };
    let (width, aspect): (u32, f32) = (width.parse()?, 16.0 / 9.0);
    let page = Page::load(picture)?;
    let stage = wwm_maze_core::build_stage(&page, 0, &BuildOptions::DEFAULT)?;
    let route = Navigator::new(&stage)?.route(stage.start, stage.goal).ok_or("no way to the goal")?;

    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let target = Offscreen::new(&device, &queue, [width, (width as f32 / aspect) as u32])?;
    let mut scenery = Scenery::new(&device, &queue, Offscreen::FORMAT);
    std::fs::create_dir_all(folder)?;

    for shot in shots {
        let (kind, value) = shot.split_once(':').ok_or("a shot is KIND:NUMBER")?;
        let value: f32 = value.parse()?;
        scenery.load(&stage, &page.texture(&stage), false)?;
        let (floor, heading) =
            along(&route, if matches!(kind, "chase" | "lowest" | "race") { value } else { 0.0 });
        let rotation = Quat::from_rotation_x(0.9) * Quat::from_rotation_y(value * 9.0);
        let mut ball = Ball { position: floor + Vec3::Y * 0.5, rotation, power: 1.0, ..Ball::default() };
        let mut viewport = Viewport::chase(chase(ball.position, heading));
        let mut frame = Frame { time: value, ..Frame::default() };
        match kind {
            "chase" | "race" => {}
            "lowest" => frame.quality = Quality::LOWEST,
            "map" => viewport = Viewport::map(scenery::map_camera(&stage, aspect)),
            "opening" => {
                viewport.camera = scenery::opening_camera(&stage, aspect, value, &viewport.camera);
                (frame.opening, ball.formed, ball.power) = (value, scenery::ball_formed(value), 0.0);
            }
            "fireworks" => {
                let goal = stage.floor_at(stage.goal);
                scenery.fireworks(goal, 0.0);
                ball.position = goal + Vec3::Y * 5.0 * value;
                viewport.camera =
                    Camera::new(goal + Vec3::new(6.0, 6.0, 14.0), goal + Vec3::Y * 5.0).with_fov_y(1.2);
            }
            "portal" => {
                let portal = stage.portals.get(value as usize).ok_or("the stage has no such portal")?;
                ball.position = stage.floor_at(portal.spot()) + Vec3::new(-1.5, 0.5, 1.0);
                viewport.camera = chase(ball.position, Vec3::NEG_Z);
            }
            "splash" => {
                let spot = floor.with_y(scenery::sea_level(&stage));
                scenery.splash(spot, 0.0);
                viewport.camera = Camera::new(spot + Vec3::new(0.0, 12.0, 8.0), spot).with_fov_y(1.2);
            }
            _ => return Err(format!("no such shot: {kind}").into()),
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        let (mut viewports, mut balls) = (vec![viewport], vec![ball]);
        if kind == "race" {
            let beside = |side: f32| ball.position + heading * 1.2 + heading.cross(Vec3::Y) * side;
            balls.push(Ball { position: beside(0.9), color: scenery::PLAYER_COLORS[1], power: 0.0, ..ball });
            balls.push(Ball { position: beside(-0.9), power: 0.0, is_ghost: true, ..ball });
            viewports[0].rect = [0.0, 0.0, 0.5, 1.0];
            let map = Viewport::map(scenery::map_camera(&stage, aspect / 2.0));
            viewports.push(Viewport { rect: [0.5, 0.0, 0.5, 1.0], ..map });
        }
        let frame = Frame { viewports: &viewports, balls: &balls, ..frame };
        let stats = scenery.draw(&mut encoder, target.view(), target.size(), &frame)?;
        let path = Path::new(folder).join(format!("{kind}-{value}.png"));
        image::save_buffer(
            &path,
            &target.finish(encoder)?,
            width,
            target.size()[1],
            image::ColorType::Rgba8,
        )?;
        println!("{}: {} draw calls, {} triangles", path.display(), stats.draw_calls, stats.triangles);
    }
    Ok(())
}

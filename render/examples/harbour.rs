//! A toy harbour town at dusk: merged houses, a thousand lanterns, a custom material, a chrome ball and fireworks.
//!
//! `cargo run -p wwm-render --example harbour -- harbour.png`

mod common;

use std::f32::consts::TAU;

use wwm_render::glam::{Mat4, Quat, Vec2, Vec3};
use wwm_render::{
    Ball, Burst, Camera, Color, Environment, Error, Fog, Frame, GlowOptions, Item, ItemStyle, Material,
    Merger, Mesh, Offscreen, Renderer, RendererOptions, Scene, Sea, View,
};

/// Plastic walls with rows of windows, some of them lit.
const WINDOWS: &str = "
fn surface(in: Fragment) -> Surface {
    let cell = vec2f(in.uv.x * 3.0, in.world.y * 1.6);
    let pane = step(abs(fract(cell) - 0.5), vec2f(0.24, 0.27));
    let is_window = pane.x * pane.y * step(abs(in.normal.y), 0.5);
    let is_lit = step(0.45, fract(dot(floor(cell), vec2f(0.37, 0.61)) + in.color.g * 7.0));
    let lamp = vec3f(1.0, 0.8, 0.4) * is_lit;
    let wall = lit(in.color.rgb, normalize(in.normal), in.world);
    return Surface(mix(wall, max(lamp, wall * 0.4), is_window), 1.0, lamp * is_window * 0.4, 1.0);
}";

fn on_circle(turns: f32, radius: f32, height: f32) -> Vec3 {
    Quat::from_rotation_y(turns * TAU) * Vec3::new(radius, height, 0.0)
}

fn build_town(scene: &mut Scene) -> Result<(), Error> {
    let plastic = scene.add_material(Material::PLASTIC)?;
    let windows = scene.add_material(Material::custom(WINDOWS))?;
    let mut merger = Merger::new();
    let town = merger.new_part();

    let shore: Vec<_> = (0..=96)
        .map(|i| on_circle((i % 96) as f32 / 96.0, 15.0 + (i as f32 * TAU / 16.0).sin(), 0.0))
        .collect();
    let quay = Mesh::fill(&[shore.iter().map(|at| Vec2::new(at.x, at.z)).collect::<Vec<_>>()])?;
    merger.add(town, plastic, &quay.skirt(3.0)?.with_color(Color::hex(0x3c3a80)))?;
    merger.add(town, plastic, &quay.with_color(Color::hex(0x46458a)))?;
    let neon = Mesh::rail(&shore, 0.14, 0.14)?.translated(Vec3::Y * 0.15);
    merger.add(town, plastic, &neon.with_color(Color::hex(0x5fe8ff)).with_glow(1.0))?;

    let roof = Mesh::lathe(&[Vec2::ZERO, Vec2::new(1.45, 0.0), Vec2::new(0.0, 1.1)], 4).faceted();
    let roof = roof.transformed(Mat4::from_rotation_y(TAU / 8.0)).with_color(Color::hex(0xd9566b));
    for i in 0..24 {
        let (row, turns) = ((i % 2) as f32, 0.12 + i as f32 / 46.0);
        let height = 0.625 * (3 + i * 7 % 4) as f32 + row * 1.875;
        let site = Mat4::from_rotation_translation(
            Quat::from_rotation_y(turns * TAU),
            on_circle(turns, 8.5 + 3.2 * row, 0.0),
        );
        let paint = Color::hex([0xe8a0a8, 0x8fb4e8, 0xe9c58c, 0x8fd0c0, 0xb79be0][i % 5]);
        let walls = Mesh::cuboid(Vec3::new(1.8, height, 1.8)).translated(Vec3::Y * height / 2.0);
        merger.add(town, windows, &walls.transformed(site).with_color(paint))?;
        merger.add(town, plastic, &roof.clone().translated(Vec3::Y * height).transformed(site))?;
    }
    for ring in [4.2, 5.6] {
        let inlay = Mesh::torus(ring, 0.07).translated(Vec3::new(2.5, 0.0, 3.0));
        merger.add(town, plastic, &inlay.with_color(Color::hex(0xff7fb8)).with_glow(1.0))?;
    }
    scene.set_static(&merger.finish())?;

    let lantern = |i: usize| {
        let position = on_circle(i as f32 * 0.381_966, 18.0 + i as f32 * 0.04, -1.0);
        Item::new(position, 0.16, Color::hex([0xffb03a, 0xff6f91][i % 2]))
    };
    let lanterns: Vec<_> = (0..1000).map(lantern).collect();
    scene.add_items(&Mesh::sphere(1.0, 1).faceted(), &lanterns, ItemStyle::DEFAULT)?;
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, queue) = common::open_device()?;
    let options = RendererOptions::new(Offscreen::FORMAT).with_glow(GlowOptions::DEFAULT.with_strength(3.0));
    let mut renderer = Renderer::new(&device, &queue, options);
    let mut scene = Scene::new(&renderer);
    build_town(&mut scene)?;
    for (position, start, colors) in [
        (Vec3::new(-22.0, 9.0, -2.0), 0.2, [0xff5fa2, 0xffe27a]),
        (Vec3::new(3.0, 8.5, -24.0), 0.4, [0x5fe8ff, 0xffffff]),
    ] {
        scene.add_burst(Burst::firework(position, start, colors.map(Color::hex)));
    }

    let sea = Sea::new(-2.0, &[0x27357a, 0x2f4a94, 0x2a5c9c, 0x3b3f8f].map(Color::hex));
    let dusk = Environment::DEFAULT
        .with_sky(Color::hex(0x1b1d45))
        .with_fog(Some(Fog::new(40.0, 120.0)))
        .with_sea(Some(sea.with_facet(2.5).with_wave_height(0.45).with_reach(80.0)));
    let camera = Camera::new(Vec3::new(19.0, 12.0, 23.0), Vec3::new(0.0, 2.5, 0.0)).with_fov_y(0.8);
    let views = [View::new(camera).with_environment(dusk)];
    let ball =
        Ball::new(Vec3::new(2.5, 2.6, 3.0), 2.6).with_rotation(Quat::from_rotation_z(0.8)).with_glow(1.0);

    let target = Offscreen::new(&device, &queue, [1280, 720])?;
    let mut encoder = device.create_command_encoder(&Default::default());
    let balls = [ball];
    let frame = Frame::new(target.size(), &views).with_time(1.0).with_balls(&balls);
    let stats = renderer.render(&mut encoder, target.view(), &mut scene, &frame)?;
    println!("{} draw calls, {} triangles", stats.draw_calls, stats.triangles);
    common::save("harbour.png", target.size(), &target.finish(encoder)?)
}

//! The wwm libraries inside Bevy: a picture becomes a maze, and a phone or the arrow keys roll a ball through it.
//!
//! `cargo run --release -- [PICTURE]`. With `WWM_SHOT=FILE` it saves a picture of its window and ends.
//!
//! Bevy has another version of glam than the libraries, so vectors pass between them as arrays.

mod maze;
mod phone;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use wwm_physics::{BallId, BallOptions, BallState, Control, Ghosts, Pose};

use crate::maze::{Prize, Spawned};
use crate::phone::Phone;

const STEPS_PER_SECOND: u32 = 120;
const MAX_TILT: f32 = 25_f32.to_radians();
const CAMERA_OFFSET: Vec3 = Vec3::new(0.0, 13.0, 10.0);

#[derive(Resource)]
struct Physics {
    world: wwm_physics::World,
    prizes: Ghosts<Prize>,
    ball: BallId,
    start: BallState,
    middle: Vec3,
    /// The ball's pose before the last step, to draw between the two.
    previous: Pose,
}

#[derive(Component)]
struct Ball;

fn main() -> AppExit {
    App::new()
        .add_plugins(DefaultPlugins)
        .insert_resource(ClearColor(Color::srgb(0.36, 0.6, 0.86)))
        .insert_resource(Time::<Fixed>::from_hz(STEPS_PER_SECOND.into()))
        .add_systems(Startup, (set_up, phone::start))
        .add_systems(PreUpdate, phone::listen)
        .add_systems(FixedUpdate, roll)
        .add_systems(Update, (follow_ball, take_picture))
        .run()
}

fn set_up(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let bundled = concat!(env!("CARGO_MANIFEST_DIR"), "/../full_game/pages/welcome/page.png");
    let path = std::env::args_os().nth(1).unwrap_or(bundled.into());
    let mut world = wwm_physics::World::new(STEPS_PER_SECOND)?;
    let Spawned { start, middle, prizes } =
        maze::spawn(path.as_ref(), &mut world, &mut commands, &mut meshes, &mut materials, &mut images)?;
    let ball = world.add_ball(start.position, BallOptions::DEFAULT)?;
    commands.insert_resource(Physics { world, prizes, ball, start, middle, previous: start.pose() });

    let paint = StandardMaterial { perceptual_roughness: 0.25, ..Color::srgb(0.95, 0.2, 0.25).into() };
    commands.spawn((Ball, Mesh3d(meshes.add(Sphere::new(0.5))), MeshMaterial3d(materials.add(paint))));
    commands.spawn((Camera3d::default(), Tonemapping::None, AmbientLight { brightness: 450.0, ..default() }));
    commands.spawn((
        DirectionalLight { illuminance: 2200.0, shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(-3.0, 6.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    Ok(())
}

fn roll(
    mut physics: ResMut<Physics>,
    phone: Res<Phone>,
    keys: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
) -> Result {
    let Physics { world, prizes, ball, start, previous, .. } = &mut *physics;
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let arrows =
        Vec2::new(axis(KeyCode::ArrowLeft, KeyCode::ArrowRight), axis(KeyCode::ArrowDown, KeyCode::ArrowUp));
    let tilt = (phone.stick + arrows).clamp_length_max(1.0) * MAX_TILT;
    world.set_control(*ball, Control::DEFAULT.with_tilt([tilt.x, 0.0, -tilt.y].into()))?;
    *previous = world.ball(*ball)?.pose();
    world.step();

    let mut is_over = previous.position.y < -20.0;
    for event in prizes.update(world.sweeps())? {
        match event.tag {
            Prize::Gem(entity) => commands.entity(entity).despawn(),
            Prize::Goal => is_over = true,
        }
    }
    if is_over {
        world.set_ball(*ball, *start)?;
        *previous = start.pose();
    }
    Ok(())
}

/// The camera shows the whole maze until the ball first moves.
fn follow_ball(
    mut closeness: Local<f32>,
    frame_time: Res<Time>,
    physics: Res<Physics>,
    time: Res<Time<Fixed>>,
    mut ball: Single<&mut Transform, With<Ball>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Ball>)>,
) -> Result {
    let (from, from_rotation) = physics.previous.to_arrays();
    let (to, to_rotation) = physics.world.ball(physics.ball)?.pose().to_arrays();
    let share = time.overstep_fraction();
    ball.translation = Vec3::from(from).lerp(to.into(), share);
    ball.rotation = Quat::from_array(from_rotation).slerp(Quat::from_array(to_rotation), share);
    if *closeness > 0.0 || ball.translation.distance(physics.start.position.to_array().into()) > 0.3 {
        closeness.smooth_nudge(&1.0, 2.5, frame_time.delta_secs());
    }
    let target = physics.middle.lerp(ball.translation, *closeness);
    let offset = CAMERA_OFFSET * (physics.middle.length() / 10.0).lerp(1.0, *closeness);
    **camera = Transform::from_translation(target + offset).looking_at(target, Vec3::Y);
    Ok(())
}

/// Waits some frames first, because Bevy draws nothing with a shader that is still being compiled.
fn take_picture(mut commands: Commands, mut frames: Local<u32>) {
    *frames += 1;
    if let Some(path) = std::env::var_os("WWM_SHOT").filter(|_| *frames == 20) {
        let end =
            |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success);
        commands.spawn(Screenshot::primary_window()).observe(save_to_disk(path)).observe(end);
    }
}

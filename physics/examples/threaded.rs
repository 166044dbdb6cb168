//! A ball bounces at 120 steps a second on its own thread, while the "renderer" stalls.

use std::time::Duration;

use wwm_physics::glam::Vec3;
use wwm_physics::{BallOptions, FixedClock, Material, Mesh, Pose, Runner, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(120)?;
    world.add_static(
        &Mesh::cuboid(Vec3::new(10.0, 1.0, 10.0))?,
        Vec3::Y * -1.0,
        Material::DEFAULT.with_bounce(0.9),
    )?;
    let ball = world.add_ball(Vec3::Y * 10.0, BallOptions::DEFAULT.with_damping(0.0))?;

    let runner = Runner::spawn(FixedClock::new(120)?, world.ball(ball)?.pose(), move |pose: &mut Pose| {
        world.step();
        *pose = world.ball(ball).map_or(*pose, |state| state.pose());
    })?;

    for frame in 0..30 {
        std::thread::sleep(Duration::from_millis(if frame == 15 { 600 } else { 60 }));
        let column = (runner.interpolated().position.y * 5.0) as usize;
        println!("step {:3} |{:column$}o", runner.steps(), "");
    }
    Ok(())
}

//! A ball rides a hoist up to a bell.

use wwm_physics::glam::Vec3;
use wwm_physics::{BallOptions, Ghost, Ghosts, Material, Mesh, World};

fn main() -> Result<(), wwm_physics::Error> {
    let mut world = World::new(120)?;
    let hoist =
        world.add_platform(&Mesh::cuboid(Vec3::new(3.0, 1.0, 3.0))?, Vec3::ZERO, Material::DEFAULT)?;
    let ball = world.add_ball(Vec3::Y, BallOptions::DEFAULT)?;
    let mut ghosts = Ghosts::new();
    ghosts.add(Ghost::sphere(Vec3::Y * 6.0, 0.5, "bell").one_shot())?;

    for step in 0..600 {
        world.move_platform(hoist, Vec3::Y * step as f32 / 60.0)?;
        world.step();
        if let Some(event) = ghosts.update(world.sweeps())?.first() {
            let height = world.ball(ball)?.position.y;
            assert!((height - 5.0).abs() < 0.1, "{height}");
            println!("the {} rang in step {step}, with the ball {height:.2} up", event.tag);
            return Ok(());
        }
    }
    panic!("the bell never rang");
}

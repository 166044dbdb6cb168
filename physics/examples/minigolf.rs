//! One hole of minigolf: a putt rolls through sand and over a moving ferry into the cup.

use wwm_physics::glam::Vec3;
use wwm_physics::{BallOptions, BallState, Crossing, Error, Ghost, Ghosts, Material, Mesh, World};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Sand,
    Cup,
    Pond,
}

fn main() -> Result<(), Error> {
    let felt = Material::DEFAULT.with_rolling_resistance(0.02).with_spin_resistance(0.02);
    let sand = Material::DEFAULT.with_rolling_resistance(0.2).with_spin_resistance(0.2).with_bounce(0.0);
    let tile = Mesh::cuboid(Vec3::new(6.0, 1.0, 6.0))?;
    let below = |x: f32| Vec3::new(x, -0.5, 0.0);

    let mut world = World::new(120)?;
    world.add_static(&tile, below(0.0), felt)?;
    world.add_static(&tile, below(6.0), sand)?;
    let ferry = world.add_platform(&tile, below(12.0), felt)?;
    world.add_static(&tile, below(18.0), felt)?;
    world.add_static(&tile, Vec3::new(24.0, 0.5, 0.0), felt.with_friction(0.1).with_bounce(0.6))?;

    let mut ghosts = Ghosts::new();
    ghosts.add(Ghost::cuboid(Vec3::X * 6.0, Vec3::new(5.0, 1.0, 6.0), Place::Sand))?;
    ghosts.add(Ghost::cylinder(Vec3::X * 18.0, 1.0, 0.6, Place::Cup))?;
    ghosts.add(Ghost::cuboid(Vec3::Y * -9.0, Vec3::new(198.0, 2.0, 198.0), Place::Pond))?;

    let tee = Vec3::Y * 0.5;
    let ball = world.add_ball(tee, BallOptions::DEFAULT.with_damping(0.05))?;
    world.set_ball(ball, BallState::at(tee).with_velocity(Vec3::X * 15.5))?;

    for step in 0..1200 {
        let seconds = step as f32 * world.step_seconds();
        world.move_platform(ferry, below(12.0) + Vec3::Z * (1.0 - seconds.cos()) * 0.3)?;
        world.step();
        let speed = world.ball(ball)?.velocity.length();
        for contact in world.contacts() {
            println!("{seconds:5.2} s  knock at {:.1} units/s", contact.speed);
        }
        for event in ghosts.update(world.sweeps())? {
            let verb = if event.crossing == Crossing::Enter { "into" } else { "out of" };
            println!("{seconds:5.2} s  {verb} the {:?} at {speed:.1} units/s", event.tag);
        }
        if speed < 4.0 && ghosts.touching(ball).any(|(_, &place)| place == Place::Cup) {
            println!("{seconds:5.2} s  slow enough to drop: a hole in one");
            return Ok(());
        }
    }
    println!("the ball stopped at {:.1}", world.ball(ball)?.position);
    Ok(())
}

//! A ball is tilted over ice and through a boost, scatters a stack of crates, and comes back off a bumper.

use wwm_physics::glam::Vec3;
use wwm_physics::{
    BallOptions, Body, ContactPhase, Control, Error, Field, Material, Mesh, PropOptions, Shape, World,
};

/// The tag of a body is its place in this list.
const NAMES: [&str; 4] = ["the floor", "the boost", "a crate", "the bumper"];
const ICE: u32 = 1;

fn main() -> Result<(), Error> {
    let mut world = World::new(120)?;
    let corners = [-2.0, 6.0, 30.0].map(|x| [[x, 0.0, -9.0], [x, 0.0, 9.0]]);
    let floor = Mesh::from_arrays(corners.as_flattened(), &[[0, 1, 2], [2, 1, 3], [2, 3, 4], [4, 3, 5]])?;
    let floor = world.add_static(&floor.with_regions(&[ICE, ICE, 0, 0])?, Vec3::ZERO, Material::DEFAULT)?;
    world.set_region_material(floor, ICE, Material::ICE)?;

    let push = Field::along(Vec3::X * 200.0).with_top_speed(30.0);
    let boost = world.add_field(&Shape::cuboid(Vec3::splat(3.0))?, Vec3::X * 9.0, push)?;
    world.set_tag(boost, 1)?;

    let cube = Shape::cuboid(Vec3::ONE)?;
    let mut crates = Vec::new();
    for level in [0.5, 1.5, 2.5] {
        let prop = world.add_prop(&cube, Vec3::new(15.0, level, 0.8), PropOptions::DEFAULT.with_mass(0.2))?;
        world.set_tag(prop, 2)?;
        crates.push(prop);
    }

    let wall = Mesh::cuboid(Vec3::new(1.0, 4.0, 18.0))?;
    let bumper =
        world.add_static(&wall, Vec3::X * 24.0, Material::DEFAULT.with_friction(0.1).with_kick(15.0))?;
    world.set_tag(bumper, 3)?;

    let ball = world.add_ball(Vec3::Y * 0.5, BallOptions::DEFAULT)?;
    world.set_control(ball, Control::DEFAULT.with_tilt(Vec3::X * 25_f32.to_radians()))?;
    for step in 0..480 {
        world.step();
        let seconds = step as f32 * world.step_seconds();
        let speed = world.ball(ball)?.velocity.x;
        for event in world.contact_events() {
            if event.body == Body::Ball(ball) && event.phase == ContactPhase::Begin {
                let name = if event.region == ICE { "the ice" } else { NAMES[event.other_tag as usize] };
                println!("{seconds:5.2} s  the ball meets {name}, and goes on at {speed:.1} units/s");
            }
        }
    }
    for prop in crates {
        println!("a crate ends at {:.1}", world.prop(prop)?.position);
    }
    Ok(())
}

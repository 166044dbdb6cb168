//! A random world and random play, from a seed and through the public interface alone.

use glam::{Quat, Vec3};

use crate::{
    BallId, BallOptions, BallState, Control, Field, Groups, Material, Mesh, Pose, PropId, PropOptions, Shape,
    Snapshot, SurfaceId, World,
};

/// Half the width of the floor.
const HALF: f32 = 12.0;

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ bits >> 31) % limit as u64) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn within(&mut self, limit: f32) -> f32 {
        (self.below(2001) as f32 / 1000.0 - 1.0) * limit
    }

    fn level(&mut self, limit: f32) -> Vec3 {
        Vec3::new(self.within(limit), 0.0, self.within(limit))
    }

    fn material(&mut self) -> Material {
        let plain = Material::DEFAULT;
        let belt = plain.with_conveyor(self.level(4.0));
        let sand = plain.with_rolling_resistance(0.1).with_spin_resistance(0.05);
        let slick = plain.with_friction(0.0).with_bounce(0.0);
        self.pick(&[plain, plain, plain, Material::ICE, belt, sand, slick, plain.with_bounce(1.1)])
    }

    fn ball_options(&mut self) -> BallOptions {
        let plain = BallOptions::DEFAULT;
        let other = plain.with_radius(0.5 + self.within(0.3)).with_mass(3.0 + self.within(2.9));
        self.pick(&[plain, plain.with_min_impact_speed(0.0), other])
    }
}

/// A floor of `cells` by `cells` squares, in stripes of three regions.
pub(super) fn hills(height: f32, cells: u32) -> Mesh {
    let side = cells + 1;
    let vertex = |n: u32| {
        let [x, z] = [n % side, n / side].map(|line| (line as f32 / cells as f32 * 2.0 - 1.0) * HALF);
        Vec3::new(x, height * libm::sinf(x * 0.7) * libm::cosf(z * 0.5), z)
    };
    let vertices: Vec<Vec3> = (0..side * side).map(vertex).collect();
    let corners = (0..cells * cells).map(|n| n / cells * side + n % cells);
    let triangles: Vec<_> =
        corners.flat_map(|n| [[n, n + side, n + 1], [n + 1, n + side, n + side + 1]]).collect();
    let regions: Vec<u32> = (0..triangles.len() as u32).map(|n| n / (4 * cells) % 3).collect();
    Mesh::new(&vertices, &triangles).unwrap().with_regions(&regions).unwrap()
}

/// What the world holds, which goes back with it.
#[derive(Clone, Default)]
struct Ids {
    balls: Vec<BallId>,
    tiles: Vec<SurfaceId>,
    platforms: Vec<SurfaceId>,
    sweeper: Option<SurfaceId>,
    prop: Option<PropId>,
}

pub(super) struct Game {
    pub world: World,
    dice: Dice,
    ids: Ids,
    saved: Option<(Snapshot, Ids)>,
    /// A lift, and the steps that are left of its trip.
    trip: Option<(SurfaceId, u32)>,
    tile: Mesh,
}

impl Game {
    pub(super) fn new(seed: u64) -> Self {
        let mut dice = Dice(seed);
        let world = World::new(dice.pick(&[120, 120, 120, 60, 30])).unwrap();
        let tile = Mesh::cuboid(Vec3::new(3.0, 0.2, 3.0)).unwrap();
        let mut game = Self { world, dice, ids: Ids::default(), saved: None, trip: None, tile };
        // Which of two came first decides how rapier orders them.
        if game.dice.one_in(10) {
            game.add_ball();
        }
        game.add_scenery();
        for _ in 0..game.dice.pick(&[1, 1, 1, 1, 2, 3, 4, 8]) {
            game.add_ball();
        }
        game
    }

    fn add_scenery(&mut self) {
        let Self { world, dice, .. } = self;
        let floor = hills(dice.pick(&[0.0, 0.0, 0.3, 0.8]), dice.pick(&[1, 7, 24, 40]));
        let tilted = Pose::new(dice.level(1.0), Quat::from_scaled_axis(dice.level(0.05) + Vec3::Y));
        let pose = dice.pick(&[Pose::from(Vec3::ZERO), Pose::from(Vec3::ZERO), tilted]);
        let floor = world.add_static(&floor, pose, dice.material()).unwrap();
        world.set_region_material(floor, 1, dice.material()).unwrap();
        let walls = Mesh::cuboid(Vec3::new(1.8 * HALF, 30.0, 1.8 * HALF)).unwrap();
        world.add_static(&walls, pose, Material::DEFAULT.with_friction(0.1)).unwrap();
        if dice.one_in(2) {
            let bumper = Mesh::cuboid(Vec3::splat(2.0)).unwrap();
            world.add_static(&bumper, dice.level(HALF), Material::DEFAULT.with_kick(8.0)).unwrap();
            let fan = Field::along(Vec3::Y * 50.0);
            world.add_field(&Shape::cuboid(Vec3::splat(4.0)).unwrap(), dice.level(HALF), fan).unwrap();
        }
        for _ in 0..dice.pick(&[0, 0, 2, 4]) {
            let place = dice.level(HALF) - Vec3::Y * 0.1;
            let pose = Pose::new(place, Quat::from_rotation_y(dice.within(3.0)));
            self.ids.platforms.push(world.add_platform(&self.tile, pose, dice.material()).unwrap());
        }
        if dice.one_in(3) {
            let corners = [Vec3::ZERO, Vec3::Y, Vec3::new(3.0, 0.5, 0.0)];
            let arm = Mesh::new(&corners, &[[0, 1, 2]]).unwrap();
            self.ids.sweeper = Some(world.add_platform(&arm, dice.level(HALF), dice.material()).unwrap());
        }
        // rapier keeps a tree of more than 16 colliders in another way.
        for _ in 0..dice.pick(&[0, 0, 3, 40]) {
            self.add_tile();
        }
    }

    /// Tiles are level with a flat floor and on a grid, so they meet it and one another in seams.
    fn add_tile(&mut self) {
        let place = self.dice.level(7.0).round() * 3.0 - Vec3::Y * 0.1;
        self.ids.tiles.push(self.world.add_static(&self.tile, place, self.dice.material()).unwrap());
    }

    fn add_ball(&mut self) {
        let place = self.dice.level(0.6 * HALF) + Vec3::Y * 1.5;
        self.ids.balls.push(self.world.add_ball(place, self.dice.ball_options()).unwrap());
    }

    /// Makes the calls that come before a step.
    pub(super) fn act(&mut self) {
        for index in 0..self.ids.balls.len() {
            self.steer(self.ids.balls[index]);
        }
        self.move_platforms();
        if self.dice.one_in(60) {
            self.rearrange();
        }
    }

    fn steer(&mut self, ball: BallId) {
        let Self { world, dice, .. } = self;
        let state = world.ball(ball).unwrap();
        let result = match dice.below(1200) {
            0..20 => world.set_control(ball, Control::DEFAULT.with_tilt(dice.level(0.5))),
            20..23 => world.set_control(ball, Control::DEFAULT.with_torque(dice.level(9.0) + Vec3::Y)),
            23..27 => world.set_control(ball, Control::DEFAULT.with_brake(dice.pick(&[0.0, 1.0]))),
            27..33 => world.jump(ball),
            33..40 => world.apply_force(ball, dice.level(200.0)),
            40 => world.apply_impulse_at(ball, dice.level(30.0), state.position + Vec3::Y * 0.3),
            41 => world.set_ball(ball, state.with_velocity(dice.level(9.0)).with_spin(-Vec3::ZERO)),
            42 => world.set_ball(ball, BallState::at(dice.level(0.6 * HALF) + Vec3::Y * 2.0)),
            43 => world.set_ball_options(ball, dice.ball_options()),
            _ => Ok(()),
        };
        result.unwrap();
    }

    fn move_platforms(&mut self) {
        let Self { world, dice, ids, .. } = self;
        if let Some((lift, steps)) = self.trip {
            let pose = world.surface_pose(lift).unwrap();
            let rise = Vec3::Y * if steps > 20 { 0.02 } else { -0.02 };
            world.move_platform(lift, Pose::new(pose.position + rise, pose.rotation)).unwrap();
            self.trip = (steps > 1).then_some((lift, steps - 1));
        } else if !ids.platforms.is_empty() && dice.one_in(300) {
            let platform = dice.pick(&ids.platforms);
            let spin = Vec3::Y * dice.within(2.0);
            match dice.below(4) {
                0 => world.set_platform_velocity(platform, dice.level(1.0), spin).unwrap(),
                1 => world.place_platform(platform, dice.level(HALF)).unwrap(),
                _ => self.trip = Some((platform, 40)),
            }
        } else if !ids.platforms.is_empty() && dice.one_in(200) {
            // This stops it, and lets it fall asleep.
            let platform = dice.pick(&ids.platforms);
            world.move_platform(platform, world.surface_pose(platform).unwrap()).unwrap();
        }
        if let Some(sweeper) = ids.sweeper {
            let pose = world.surface_pose(sweeper).unwrap();
            let turn = Quat::from_xyzw(0.0, 0.006, 0.0, 1.0);
            world
                .move_platform(sweeper, Pose::new(pose.position, (turn * pose.rotation).normalize()))
                .unwrap();
        }
    }

    fn rearrange(&mut self) {
        let Self { world, dice, ids, .. } = self;
        if let Some(prop) = ids.prop.take() {
            return world.remove_prop(prop).unwrap();
        }
        match dice.below(14) {
            0..3 => self.saved = Some((world.save(), ids.clone())),
            3..6 => {
                if let Some((snapshot, saved_ids)) = &self.saved {
                    world.restore(snapshot);
                    ids.clone_from(saved_ids);
                }
            }
            6..8 if !ids.tiles.is_empty() => {
                world.set_groups(dice.pick(&ids.tiles), dice.pick(&[Groups::NONE, Groups::ALL])).unwrap();
            }
            8 if !ids.tiles.is_empty() => {
                world.remove_surface(ids.tiles.swap_remove(dice.below(ids.tiles.len()))).unwrap();
            }
            9 => self.add_tile(),
            10 | 11 => {
                // A client goes back in time like this.
                world.remove_ball(ids.balls.swap_remove(dice.below(ids.balls.len()))).unwrap();
                world.step();
                self.add_ball();
            }
            12 => {
                let cube = Shape::cuboid(Vec3::ONE).unwrap();
                let place = world.ball(ids.balls[0]).unwrap().position + dice.level(2.0) + Vec3::Y;
                ids.prop = Some(world.add_prop(&cube, place, PropOptions::DEFAULT).unwrap());
            }
            _ => {}
        }
    }

    /// Takes a step, and returns the bits of all that can be seen of it.
    pub(super) fn step(&mut self) -> Vec<u32> {
        let world = &mut self.world;
        world.step();
        let mut numbers = Vec::new();
        for state in world.bodies().filter_map(|body| world.state(body).ok()) {
            numbers.extend([state.position, state.velocity, state.spin].iter().flat_map(Vec3::to_array));
            numbers.extend(state.rotation.to_array());
        }
        for pose in self
            .ids
            .platforms
            .iter()
            .chain(&self.ids.sweeper)
            .map(|&platform| world.surface_pose(platform).unwrap())
        {
            numbers.extend(pose.position.to_array());
            numbers.extend(pose.rotation.to_array());
        }
        for event in world.contact_events() {
            numbers.extend([event.point, event.normal].iter().flat_map(Vec3::to_array));
            numbers.extend([event.speed, event.impulse]);
        }
        numbers.extend(world.contacts().iter().map(|contact| contact.speed));
        numbers.into_iter().map(f32::to_bits).collect()
    }

    /// How far rays and spheres fall onto each ball and platform. Where two surfaces coincide, the last bit depends
    /// on which is tried first.
    pub(super) fn casts(&self) -> Vec<f32> {
        let world = &self.world;
        let balls = self.ids.balls.iter().map(|&ball| world.ball(ball).unwrap().position);
        let platforms = self.ids.platforms.iter().chain(&self.ids.sweeper);
        let targets = balls.chain(platforms.map(|&platform| world.surface_pose(platform).unwrap().position));
        let casts = targets.flat_map(|to| {
            [0.0, 0.3]
                .map(|radius| world.cast(to + Vec3::new(0.1, 4.0, 0.1), to - Vec3::Y, radius, Groups::ALL))
        });
        casts.map(|hit| hit.unwrap().map_or(0.0, |hit| hit.distance)).collect()
    }
}

//! The rules of motion. The host runs them for real, and each player runs them ahead of the host.

use std::f32::consts::TAU;

use anyhow::Result;
use glam::{Quat, Vec2, Vec3};
use wwm_netproto::{Frame, RigidBody, Serde, Simulation};
use wwm_physics::*;

use crate::protocol::{Bout, Input, SEATS, Sumo, TICK_RATE};

pub(crate) const RADIUS: f32 = 0.6;
pub(crate) const TILE_SPACING: f32 = 2.3;
pub(crate) const SEA_LEVEL: f32 = -6.0;

pub(crate) struct Tile {
    pub center: Vec3,
    pub ring: u32,
    pub is_ice: bool,
    pub is_boost: bool,
    /// The seconds into a bout at which it drops.
    pub drops_at: f32,
}

/// Hexagons in four rings round the bumper. They drop ring by ring, from the outside in.
pub(crate) fn tiles() -> impl Iterator<Item = Tile> {
    let corner = |side: u32| Quat::from_rotation_y(side as f32 * TAU / 6.0) * Vec3::X * TILE_SPACING;
    (1..=4).flat_map(|ring| (0..6 * ring).map(move |index| (ring, index))).map(move |(ring, index)| Tile {
        center: corner(index / ring) * ring as f32 + corner(index / ring + 2) * (index % ring) as f32,
        ring,
        is_ice: matches!((ring, index), (3, 3..=5 | 12..=14) | (2, 3 | 9)),
        is_boost: matches!((ring, index), (3, 0 | 9)),
        drops_at: 48.0 - 10.0 * ring as f32 + (index * 7 % (6 * ring)) as f32 / ring as f32,
    })
}

/// One tile, with its top at 0. `size` is 1 for tiles that leave no gap.
pub(crate) fn hexagon(size: f32) -> Result<wwm_triangulate::Slab> {
    let corner = |index| Vec2::from_angle((index as f32 + 0.5) * TAU / 6.0) * TILE_SPACING / 3_f32.sqrt();
    let outline = [0, 1, 2, 3, 4, 5].map(|index| corner(index) * size);
    Ok(wwm_triangulate::triangulate(&[outline])?.extrude_y(-0.9))
}

/// Where a body waits, under the sea, while it is out of play.
fn parked(id: usize) -> BallState {
    BallState::at(Vec3::new(2.0 * id as f32, SEA_LEVEL - 9.0, 0.0))
}

pub(crate) struct Arena {
    pub world: World,
    pub bout: Bout,
    /// On a client, the seat whose input it knows sooner than the host does.
    pub own_seat: Option<usize>,
    /// Each seat's marble, and then the crates. A body's place here is its id in frames.
    bodies: Vec<Body>,
    /// What drops out of the world, and when.
    floor: Vec<(Body, f32)>,
    /// For each seat, the ticks until it may dash again.
    cooldowns: Vec<f32>,
}

impl Arena {
    pub(crate) fn new() -> Result<Self> {
        let mut world = World::new(TICK_RATE)?;
        let slab = hexagon(1.0)?;
        let mesh = Mesh::from_arrays(&slab.positions, &slab.triangles)?;
        let mut floor = Vec::new();
        for Tile { center, is_ice, is_boost, drops_at, .. } in tiles() {
            let material = if is_ice { Material::ICE } else { Material::DEFAULT };
            floor.push((world.add_static(&mesh, center, material)?.into(), drops_at));
            if is_boost {
                let push = Field::along(-center.normalize() * 110.0).with_top_speed(18.0);
                floor.push((world.add_field(&Shape::cylinder(2.0, 0.6)?, center, push)?.into(), drops_at));
            }
        }
        let bumper = Material::DEFAULT.with_friction(0.05).with_kick(9.0);
        world.add_static(&Shape::cylinder(2.4, 1.0)?.to_mesh()?, Vec3::ZERO, bumper)?;
        let lively = Material::DEFAULT.with_bounce(0.85).with_friction(0.6);
        let marble = BallOptions::DEFAULT.with_radius(RADIUS).with_material(lively);
        let cube = Shape::cuboid(Vec3::splat(1.1))?;
        let mut bodies = Vec::new();
        for id in 0..SEATS + 4 {
            bodies.push(match id {
                ..SEATS => world.add_ball(parked(id).position, marble)?.into(),
                _ => world.add_prop(&cube, parked(id).position, PropOptions::DEFAULT)?.into(),
            });
            world.set_tag(bodies[id], id as u64)?;
        }
        Ok(Self { world, bout: Bout::default(), own_seat: None, bodies, floor, cooldowns: vec![0.0; SEATS] })
    }

    /// Stands the marbles of these seats in a circle, and the crates in a smaller one.
    pub(crate) fn line_up(&mut self, seats: &[usize]) -> Result<()> {
        let circle = |turns: f32, z| Quat::from_rotation_y(turns * TAU) * Vec3::new(0.0, RADIUS, z);
        for (id, &body) in self.bodies.iter().enumerate() {
            let state = match seats.iter().position(|&seat| seat == id) {
                Some(turn) => BallState::at(circle(turn as f32 / seats.len() as f32, 7.6)),
                None if id >= SEATS => BallState::at(circle(0.125 + id as f32 / 4.0, 4.2)),
                None => parked(id),
            };
            self.world.set_state(body, state)?;
        }
        Ok(())
    }
}

impl Simulation<Sumo> for Arena {
    type Error = Error;

    fn save(&self, frame: &mut Frame) {
        for (id, state) in (0..).zip(self.bodies.iter().flat_map(|&body| self.world.state(body))) {
            let body = RigidBody::new(id, state.position.into()).with_rotation(state.rotation.into());
            frame.insert(body.with_velocity(state.velocity.into()).with_spin(state.spin.into()));
        }
        frame.values_mut().clone_from(&self.cooldowns);
    }

    fn restore(&mut self, frame: &Frame, bout: Option<&Serde<Bout>>) -> Result<(), Error> {
        self.bout = bout.map_or(self.bout, |bout| bout.0);
        self.cooldowns = frame.values().iter().take(SEATS).map(|ticks| ticks.round()).collect();
        for (&body, RigidBody { position, rotation, velocity, spin, .. }) in
            self.bodies.iter().zip(frame.bodies())
        {
            let state = BallState::at(position.into()).with_rotation(Quat::from_array(rotation).normalize());
            self.world.set_state(body, state.with_velocity(velocity.into()).with_spin(spin.into()))?;
        }
        Ok(())
    }

    fn step(&mut self, tick: u32, own: &Serde<Input>) -> Result<(), Error> {
        if !(self.bout.start..self.bout.end).contains(&tick) {
            return Ok(());
        }
        for &(body, drops_at) in &self.floor {
            let has_dropped = self.bout.seconds_at(tick) >= drops_at;
            self.world.set_groups(body, if has_dropped { Groups::NONE } else { Groups::ALL })?;
        }
        for (seat, cooldown) in self.cooldowns.iter_mut().enumerate() {
            let Body::Ball(ball) = self.bodies[seat] else { continue };
            let input = if self.own_seat == Some(seat) { own.0 } else { self.bout.inputs[seat] };
            self.world.set_control(ball, Control::DEFAULT.with_tilt(input.direction() * 0.6))?;
            *cooldown = (*cooldown - 1.0).max(0.0);
            if input.dash && *cooldown == 0.0 {
                self.world.apply_impulse(ball, input.direction().normalize_or_zero() * 11.0)?;
                *cooldown = 1.2 * TICK_RATE as f32;
            }
        }
        self.world.step();
        for (id, &body) in self.bodies.iter().enumerate() {
            if self.world.state(body)?.position.y < SEA_LEVEL - 3.0 {
                self.world.set_state(body, parked(id))?;
            }
        }
        Ok(())
    }
}

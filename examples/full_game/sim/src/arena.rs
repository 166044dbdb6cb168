//! The moving parts of a match: balls and lifts. It knows no scores, so a client can run it to predict.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use wwm_maze_core::Spot;
use wwm_physics::{BallId, BallOptions, BallState, Body, SurfaceId, World};

use crate::course::{BALL_RADIUS, Surfaces, platform_pose};
use crate::lifts::{self, Passenger};
use crate::{Command, Course, Error, Mode, Obstacle, Trip};

/// Any contact that faces upward at all is ground, so a ball that sits between two rails can jump out.
const BALL: BallOptions = BallOptions::DEFAULT.with_max_slope(85_f32.to_radians()).with_min_impact_speed(1.5);

#[derive(Clone, Debug)]
pub(crate) struct Ball {
    /// Present while the ball is in the world.
    pub id: Option<BallId>,
    pub state: BallState,
    pub command: Command,
    /// Where it last rolled on an island.
    pub last_seen: Spot,
    pub ashore_at: u32,
    pub ticks_in_air: u32,
}

#[derive(Debug)]
pub(crate) struct Arena {
    pub course: Arc<Course>,
    pub world: World,
    pub balls: Vec<Ball>,
    fences: Vec<SurfaceId>,
    platforms: Vec<SurfaceId>,
}

impl Arena {
    pub(crate) fn new(
        course: Arc<Course>,
        mode: Mode,
        players: usize,
        trips: &[Trip],
    ) -> Result<Self, Error> {
        let Surfaces { world, fences, platforms } = course.surfaces(mode, trips)?;
        let mut arena = Self { course, world, balls: Vec::new(), fences, platforms };
        let start = arena.course.stage().start;
        for _ in 0..players {
            let state = BallState::at(arena.free_place(start)?);
            arena.balls.push(Ball {
                id: None,
                state,
                command: Command::default(),
                last_seen: start,
                ashore_at: 0,
                ticks_in_air: 0,
            });
        }
        Ok(arena)
    }

    /// The place nearest to `spot`, on its island, where no other ball is. On a full island it is in the air.
    pub(crate) fn free_place(&self, spot: Spot) -> Result<Vec3, Error> {
        const SPACING: f32 = 2.3 * BALL_RADIUS;
        let centre = self.course.ball_at(spot);
        let is_vacant =
            |place: Vec3| self.balls.iter().all(|ball| ball.state.position.distance(place) > 0.95 * SPACING);
        let rings = (0..=3_u32).flat_map(|ring| (0..(6 * ring).max(1)).map(move |step| (ring, step)));
        for (ring, step) in rings {
            let (sin, cos) = libm::sincosf(step as f32 * std::f32::consts::TAU / (6 * ring).max(1) as f32);
            let place = centre + Vec3::new(cos, 0.0, sin) * (ring as f32 * SPACING);
            let raised = Vec3::Y * 0.05;
            if is_vacant(place)
                && self.course.navigator.spot_at(place).is_some_and(|there| there.island == spot.island)
                && self.world.cast_sphere(centre + raised, place + raised, BALL_RADIUS)?.is_none()
            {
                return Ok(place);
            }
        }
        let mut above = (1..).map(|level| centre + Vec3::new(0.01, SPACING, 0.0) * level as f32);
        Ok(above.find(|&place| is_vacant(place)).unwrap_or(centre))
    }

    /// Puts a player's ball into play where it stands.
    pub(crate) fn release(&mut self, player: usize) -> Result<(), Error> {
        let ball = &mut self.balls[player];
        let id = self.world.add_ball(ball.state.position, BALL)?;
        (ball.id, ball.ticks_in_air) = (Some(id), 0);
        Ok(self.world.set_ball(id, ball.state)?)
    }

    /// Takes a player's ball out of play, and leaves it standing where it is.
    pub(crate) fn freeze(&mut self, player: usize) -> Result<(), Error> {
        let ball = &mut self.balls[player];
        ball.state = ball.state.with_velocity(Vec3::ZERO).with_spin(Vec3::ZERO);
        Ok(ball.id.take().map_or(Ok(()), |id| self.world.remove_ball(id))?)
    }

    pub(crate) fn steer(&mut self, player: usize, command: Command) -> Result<(), Error> {
        let ball = &mut self.balls[player];
        ball.command = command;
        Ok(ball.id.filter(|_| command.jump).map_or(Ok(()), |id| self.world.jump(id))?)
    }

    pub(crate) fn lift_should_leave(&self, lift: usize, trip: &Trip, tick: u32) -> bool {
        let passengers = self.balls.iter().filter(|ball| ball.id.is_some());
        let passengers = passengers.map(|ball| Passenger {
            position: ball.state.position,
            island: ball.last_seen.island,
            ashore_at: ball.ashore_at,
        });
        !trip.is_under_way(tick) && lifts::should_leave(&self.course.lifts[lift], trip, tick, passengers)
    }

    /// Whether a lift leaves because a ball has boarded it. Unlike its other reasons, that needs no knowledge of other balls.
    pub(crate) fn is_boarded(&self, lift: usize, trip: &Trip, tick: u32) -> bool {
        let own = &self.course.lifts[lift];
        let is_on_it = |ball: &Ball| lifts::carries(own, trip, ball.state.position);
        self.balls.iter().any(is_on_it) && self.lift_should_leave(lift, trip, tick)
    }

    /// Puts the lifts as they were at `tick`, and the first ball, out of play, as given.
    pub(crate) fn rewind(
        &mut self,
        tick: u32,
        trips: &[Trip],
        state: BallState,
        island: usize,
    ) -> Result<(), Error> {
        self.freeze(0)?;
        for ((lift, trip), &platform) in self.course.lifts.iter().zip(trips).zip(&self.platforms) {
            self.world.move_platform(platform, platform_pose(lift, trip.height(lift, tick)))?;
        }
        self.world.step();
        let ball = &mut self.balls[0];
        (ball.state, ball.last_seen.island, ball.ashore_at) = (state, island, tick);
        Ok(())
    }

    /// Advances from `tick` to the next.
    pub(crate) fn step(&mut self, tick: u32, trips: &[Trip]) -> Result<(), Error> {
        for ((lift, trip), &platform) in self.course.lifts.iter().zip(trips).zip(&self.platforms) {
            if !trip.is_under_way(tick) {
                continue;
            }
            self.world.move_platform(platform, platform_pose(lift, trip.height(lift, tick + 1)))?;
            for Ball { id, state, .. } in &self.balls {
                if let Some(id) = *id
                    && let Some(velocity) = lifts::guide(lift, trip, tick, state.position, state.velocity)
                {
                    let rolling = Vec3::Y.cross(velocity) / BALL_RADIUS;
                    self.world.set_ball(id, state.with_velocity(velocity).with_spin(rolling))?;
                }
            }
        }
        for ball in &self.balls {
            ball.id.map_or(Ok(()), |id| self.world.set_control(id, ball.command.control()))?;
        }
        self.world.step();
        for ball in &mut self.balls {
            let Some(id) = ball.id else { continue };
            ball.state = self.world.ball(id)?;
            ball.ticks_in_air = if self.world.ground(id)?.is_some() { 0 } else { ball.ticks_in_air + 1 };
            if ball.ticks_in_air == 0
                && let Some(spot) = self.course.navigator.spot_at(ball.state.position)
                && (self.course.ball_at(spot).y - ball.state.position.y).abs() < BALL_RADIUS
            {
                (ball.last_seen, ball.ashore_at) = (spot, tick);
            }
        }
        Ok(())
    }

    pub(crate) fn player_of(&self, id: BallId) -> Option<usize> {
        self.balls.iter().position(|ball| ball.id == Some(id))
    }

    pub(crate) fn obstacle(&self, body: Body) -> Obstacle {
        match body {
            Body::Surface(surface) if self.fences.contains(&surface) => Obstacle::Rail,
            Body::Ball(_) => Obstacle::Ball,
            _ => Obstacle::Floor,
        }
    }
}

/// A level vector's x and z.
pub(crate) fn level(vector: Vec3) -> Vec2 {
    Vec2::new(vector.x, vector.z)
}

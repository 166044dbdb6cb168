//! Motion whose bodies have identities and spin: enough to restore a physics world.

use super::{Body, Motion};
use crate::setters::setters;

/// A moving thing that keeps its identity while others come and go. Lengths are in the game's own unit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigidBody {
    /// The game's number for the body. Small numbers cost the fewest bits.
    pub id: u32,
    /// The place of the body's centre.
    pub position: [f32; 3],
    /// Units a second.
    pub velocity: [f32; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// Angular velocity in radians a second, sent on the grid of [`velocity_step`](crate::MotionFormat::velocity_step).
    pub spin: [f32; 3],
}

impl RigidBody {
    /// A body at rest at `position`.
    pub const fn new(id: u32, position: [f32; 3]) -> Self {
        Self { id, position, velocity: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], spin: [0.0; 3] }
    }

    setters! {
        with_velocity => velocity: [f32; 3],
        with_rotation => rotation: [f32; 4],
        with_spin => spin: [f32; 3],
    }
}

/// Everything that moves, at one tick, by identity. It is a [`Motion`] with an id and a spin for each body.
///
/// ```
/// # use wwm_netproto::{Frame, RigidBody};
/// let mut frame = Frame::new(120);
/// frame.insert(RigidBody::new(7, [1.0, 0.5, 0.0]).with_spin([0.0, 3.0, 0.0]));
/// assert_eq!(frame.body(7).map(|body| body.position), Some([1.0, 0.5, 0.0]));
/// ```
#[derive(Debug, Default, PartialEq)]
pub struct Frame {
    pub(crate) motion: Motion,
    /// Ascending, and one for each body.
    pub(crate) ids: Vec<u32>,
    pub(crate) spins: Vec<[f32; 3]>,
}

impl Frame {
    /// An empty frame.
    pub fn new(tick: u32) -> Self {
        Self { motion: Motion { tick, ..Motion::default() }, ..Self::default() }
    }

    /// Empties the frame for another tick, and keeps its memory.
    pub fn reset(&mut self, tick: u32) {
        self.motion.tick = tick;
        self.motion.bodies.clear();
        self.motion.values.clear();
        self.ids.clear();
        self.spins.clear();
    }

    /// The number of steps that lead to this state. A tick lower than the one before starts a new timeline.
    pub fn tick(&self) -> u32 {
        self.motion.tick
    }

    /// Adds a body, or replaces the one with its id. Adding in the order of ids is quickest.
    pub fn insert(&mut self, body: RigidBody) {
        let RigidBody { id, position, velocity, rotation, spin } = body;
        let body = Body { position, velocity, rotation };
        match self.ids.binary_search(&id) {
            Ok(index) => {
                self.motion.bodies[index] = body;
                self.spins[index] = spin;
            }
            Err(index) => {
                self.ids.insert(index, id);
                self.motion.bodies.insert(index, body);
                self.spins.insert(index, spin);
            }
        }
    }

    /// The body with this id.
    pub fn body(&self, id: u32) -> Option<RigidBody> {
        self.ids.binary_search(&id).ok().map(|index| self.body_at(index))
    }

    /// All bodies, in the order of their ids.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = RigidBody> {
        (0..self.ids.len()).map(|index| self.body_at(index))
    }

    /// Single numbers, such as the heights of lifts. They are known by their index.
    pub fn values(&self) -> &[f32] {
        &self.motion.values
    }

    /// The single numbers, to change or add to.
    pub fn values_mut(&mut self) -> &mut Vec<f32> {
        &mut self.motion.values
    }

    /// The frame without ids and spin. Bodies are in the order of their ids.
    pub fn motion(&self) -> &Motion {
        &self.motion
    }

    /// Becomes a copy of `motion`, with each body's index as its id, and no spin.
    pub fn set_motion(&mut self, motion: &Motion) {
        self.motion.clone_from(motion);
        self.identify_by_index();
    }

    pub(crate) fn identify_by_index(&mut self) {
        let count = self.motion.bodies.len();
        self.ids.clear();
        self.ids.extend(0..count as u32);
        self.spins.clear();
        self.spins.resize(count, [0.0; 3]);
    }

    /// Whether the ids may be mere indices, which shift when a body is removed.
    pub(super) fn is_indexed(&self) -> bool {
        self.ids.last().is_none_or(|&last| last as usize + 1 == self.ids.len())
    }

    fn body_at(&self, index: usize) -> RigidBody {
        let Body { position, velocity, rotation } = self.motion.bodies[index];
        RigidBody { id: self.ids[index], position, velocity, rotation, spin: self.spins[index] }
    }
}

impl Clone for Frame {
    fn clone(&self) -> Self {
        Self { motion: self.motion.clone(), ids: self.ids.clone(), spins: self.spins.clone() }
    }

    /// Keeps the allocations: this runs every tick.
    fn clone_from(&mut self, source: &Self) {
        self.motion.clone_from(&source.motion);
        self.ids.clone_from(&source.ids);
        self.spins.clone_from(&source.spins);
    }
}

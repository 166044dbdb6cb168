//! What the scenery is told every frame.

use glam::{Quat, Vec3};
use wwm_render::{Camera, Color, Quality};

use super::{PLAYER_COLORS, TRAIL_POINTS};

/// Where everything is now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame<'a> {
    /// Seconds on the clock that items, fireworks and splashes are timed by.
    pub time: f32,
    /// What the frame may spend.
    pub quality: Quality,
    /// Later ones cover earlier ones.
    pub viewports: &'a [Viewport],
    /// The first that is no ghost gets true reflections, so put the player's own first.
    pub balls: &'a [Ball],
    /// The motion's values, by which elements are posed. One that is left out leaves its element at rest.
    pub values: &'a [f32],
    /// The match's clock, by which ferries and sweepers move.
    pub clock: f32,
    /// For each tile, the seconds since it was loosened.
    pub tile_ages: &'a [Option<f32>],
    /// For each element, the `time` at which a ball last touched it.
    pub touches: &'a [f32],
    /// From 0 to 1 during the opening, and 1 after it.
    pub opening: f32,
    /// Whether the links' gates are there; a race has none.
    pub shows_portals: bool,
    /// Whether balls are painted in their players' colours, and are not chrome.
    pub is_race: bool,
}

impl Default for Frame<'_> {
    fn default() -> Self {
        Self {
            time: 0.0,
            quality: Quality::FULL,
            viewports: &[],
            balls: &[],
            values: &[],
            clock: 0.0,
            tile_ages: &[],
            touches: &[],
            opening: 1.0,
            shows_portals: true,
            is_race: false,
        }
    }
}

/// One camera's picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewport {
    /// Fog and sea draw back as the eye leaves the target, so aim at what matters, not just in its direction.
    pub camera: Camera,
    /// Left, top, width and height, as shares of the target.
    pub rect: [f32; 4],
    /// Whether the balls and the goal are marked.
    pub is_map: bool,
}

impl Viewport {
    /// A view of play that fills the target.
    pub(crate) fn chase(camera: Camera) -> Self {
        Self { camera, rect: [0.0, 0.0, 1.0, 1.0], is_map: false }
    }

    /// A map that fills the target; see [`map_camera`](super::map_camera).
    pub(crate) fn map(camera: Camera) -> Self {
        Self { is_map: true, ..Self::chase(camera) }
    }
}

/// A player's ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ball {
    /// The ball's centre.
    pub position: Vec3,
    /// How the ball has turned.
    pub rotation: Quat,
    /// The colour of its core and its marker: one of [`PLAYER_COLORS`].
    pub color: Color,
    /// How brightly the core glows, from 0 to 1.
    pub power: f32,
    /// From 0 (not there) through the wire mesh to 1 (solid).
    pub formed: f32,
    /// Whether it is see-through and casts no shadow.
    pub is_ghost: bool,
    /// How much its speed shows, from 0 to 1.
    pub rush: f32,
    /// Where it has been, the latest first.
    pub trail: [Vec3; TRAIL_POINTS],
    /// The share of its height that it has lost in a landing.
    pub squash: f32,
}

impl Default for Ball {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            color: PLAYER_COLORS[0],
            power: 0.0,
            formed: 1.0,
            is_ghost: false,
            rush: 0.0,
            trail: [Vec3::ZERO; TRAIL_POINTS],
            squash: 0.0,
        }
    }
}

/// Which of a stage's two lists an item is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ItemSize {
    /// `Stage::small_items`, and then `Stage::air_items`.
    Small,
    /// `Stage::large_items`.
    Large,
}

use glam::{Mat4, Quat, Vec3};

use crate::error::{check_finite, check_limit};
use crate::setters::setters;
use crate::{Camera, Color, Environment, Error, ModelId, Quality, TextureId};

/// One camera's picture, in a rectangle of the target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Where it is seen from.
    pub camera: Camera,
    /// Left, top, width and height, as shares of the target. Default all of it. Later views cover earlier ones.
    pub rect: [f32; 4],
    /// Sky, light, fog and sea.
    pub environment: Environment,
    /// It shows the placements that share a bit with this. Default all.
    pub layers: u32,
    /// Culled static geometry that is further from the eye may be left out; the fog's end suits. Default infinity.
    pub reach: f32,
}

impl View {
    /// A view that fills the target.
    pub const fn new(camera: Camera) -> Self {
        Self {
            camera,
            rect: [0.0, 0.0, 1.0, 1.0],
            environment: Environment::DEFAULT,
            layers: u32::MAX,
            reach: f32::INFINITY,
        }
    }

    setters!(
        with_rect => rect: [f32; 4],
        with_environment => environment: Environment,
        with_layers => layers: u32,
        with_reach => reach: f32,
    );

    /// Left, top, width and height in whole pixels, cut to the picture. Neighbours leave no gap.
    pub(crate) fn pixels(&self, [width, height]: [u32; 2]) -> [u32; 4] {
        let snap = |share: f32, side: u32| ((share * side as f32).round() as u32).min(side);
        let [x, y, across, down] = self.rect;
        let (left, top) = (snap(x, width), snap(y, height));
        [left, top, snap(x + across, width).saturating_sub(left), snap(y + down, height).saturating_sub(top)]
    }
}

/// What a [`Ball`] is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BallFinish {
    /// A mirror, with a core of the ball's colour that shows through a groove.
    #[default]
    Chrome,
    /// Gloss in the ball's colour, with a pale swirl that shows its spin.
    Painted,
    /// Gloss over a texture that is wrapped round it as a map is round a globe, times the ball's colour.
    Textured(TextureId),
}

/// A perfectly smooth ball. Neighbours in the list with the same finish share a draw call.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ball {
    /// The ball's centre.
    pub position: Vec3,
    /// 0 hides it.
    pub radius: f32,
    /// How it has turned.
    pub rotation: Quat,
    /// The colour of its core or paint. Alpha below 1 makes the whole ball a ghost.
    pub color: Color,
    /// How brightly the core glows, from 0 (the default) to 1.
    pub glow: f32,
    /// What it is made of. Default chrome.
    pub finish: BallFinish,
    /// The share of its height that it has lost, as in a landing, from 0 (the default) to 0.9. It widens by half as
    /// much, and its centre stays where it is.
    pub squash: f32,
}

impl Ball {
    /// A solid chrome ball with a blue core.
    pub const fn new(position: Vec3, radius: f32) -> Self {
        Self {
            position,
            radius,
            rotation: Quat::IDENTITY,
            color: Color::hex(0x2f9bff),
            glow: 0.0,
            finish: BallFinish::Chrome,
            squash: 0.0,
        }
    }

    /// A solid ball that is painted in `color`.
    pub const fn painted(position: Vec3, radius: f32, color: Color) -> Self {
        Self::new(position, radius).with_finish(BallFinish::Painted).with_color(color)
    }

    setters!(
        with_rotation => rotation: Quat,
        with_color => color: Color,
        with_glow => glow: f32,
        with_finish => finish: BallFinish,
        with_squash => squash: f32,
    );

    pub(crate) fn is_shown(&self) -> bool {
        self.radius > 0.0 && self.color.0[3] > 0
    }

    pub(crate) fn is_solid(&self) -> bool {
        self.radius > 0.0 && self.color.0[3] == u8::MAX
    }
}

/// A model, somewhere, for one frame. Neighbours in the list with the same model share a draw call.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// What to draw.
    pub model: ModelId,
    /// From the model's space to the world: affine, and not mirroring.
    pub transform: Mat4,
    /// Multiplies the model's colours. Default white.
    pub tint: Color,
    /// Added to the model's glow. Default 0.
    pub glow: f32,
    /// How far a wire model has come together, from 0 to 1 (the default). Custom materials may use it as they like.
    pub progress: f32,
    /// Views that share a bit with this show it. Default all.
    pub layers: u32,
    /// Whether balls mirror it, if it is opaque. Default true.
    pub reflected: bool,
    /// Whether it casts a shadow in the sun, if it is opaque. Default true.
    pub casts_shadow: bool,
}

impl Placement {
    /// The model as it is, in every view.
    pub const fn new(model: ModelId, transform: Mat4) -> Self {
        Self {
            model,
            transform,
            tint: Color::WHITE,
            glow: 0.0,
            progress: 1.0,
            layers: u32::MAX,
            reflected: true,
            casts_shadow: true,
        }
    }

    setters!(
        with_tint => tint: Color,
        with_glow => glow: f32,
        with_progress => progress: f32,
        with_layers => layers: u32,
        with_reflected => reflected: bool,
        with_casts_shadow => casts_shadow: bool,
    );
}

/// Everything that changes from one picture of a scene to the next.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The target's width and height in pixels. If either is 0, nothing is drawn.
    pub size: [u32; 2],
    /// Up to [`Frame::MAX_VIEWS`]. What they leave uncovered gets the first one's sky.
    pub views: &'a [View],
    /// Seconds on any clock that starts near 0. It drives all animation.
    pub time: f32,
    /// Default [`Quality::FULL`].
    pub quality: Quality,
    /// The balls. Reflections are taken from where the first solid chrome one is.
    pub balls: &'a [Ball],
    /// The moving meshes.
    pub placements: &'a [Placement],
}

impl<'a> Frame<'a> {
    /// The most views in one frame.
    pub const MAX_VIEWS: usize = 16;

    /// A frame at time 0 in which nothing moves.
    pub const fn new(size: [u32; 2], views: &'a [View]) -> Self {
        Self { size, views, time: 0.0, quality: Quality::FULL, balls: &[], placements: &[] }
    }

    setters!(
        with_time => time: f32,
        with_quality => quality: Quality,
        with_balls => balls: &'a [Ball],
        with_placements => placements: &'a [Placement],
    );

    pub(crate) fn check(&self) -> Result<(), Error> {
        check_limit("views", self.views.len(), Self::MAX_VIEWS as u64)?;
        check_finite("frame", [self.time.is_finite() && self.quality.scale.is_finite()])?;
        let is_finite = |view: &View| {
            view.camera.is_finite()
                && view.environment.shadow_reach.is_finite()
                && !view.reach.is_nan()
                && view.rect.iter().all(|share| share.is_finite())
        };
        check_finite("view", self.views.iter().map(is_finite))?;
        let is_finite = |ball: &Ball| {
            (ball.position + ball.radius + ball.glow + ball.squash).is_finite() && ball.rotation.is_finite()
        };
        check_finite("ball", self.balls.iter().map(is_finite))?;
        check_finite("placement", self.placements.iter().map(|placement| placement.transform.is_finite()))
    }
}

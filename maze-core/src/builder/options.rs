use crate::setters::setters;
use crate::{Difficulty, Error, Stage, Strictness};

/// How to build. Start from [`BuildOptions::DEFAULT`], which gives classic stages.
///
/// With other options than a seed and a difficulty, a stage is [`Strictness::Playable`], but may fail [`Stage::validate`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BuildOptions {
    /// Chooses bridges, heights and items. `None` takes [`Page::seed`](crate::Page::seed), or 0 without a page.
    pub seed: Option<u64>,
    /// The ball's radius: from 3 to 18 page pixels, or from 0.01 to 1000 in the units of your own mask or
    /// polygons. All other sizes follow it. Default 6.
    pub ball_radius: f32,
    /// The width of bridges, from 1.5 to 10 diameters. Where a coast has no room for it they are narrower,
    /// down to 2. The default, `None`, makes them 3 wide, and long ones 4.
    pub bridge_width: Option<f32>,
    /// How many bridges are added to the tree, as far as there are places for them. Each makes a second way
    /// between two islands, which may flatten the ramps and lifts on the first. Default 0.
    pub loops: usize,
    /// The share of the coasts, from 0 to 1, that has rails. They stay longest beside the bridges. Default 1.
    pub rails: f32,
    /// How many lifts there are, as far as there are places for them. The default, `None`, makes up to six,
    /// by the size of the maze.
    pub lifts: Option<usize>,
    /// Whether decks may slope. Without ramps and lifts a stage is flat. Default true.
    pub ramps: bool,
    /// The length of the way from start to goal to aim for, in diameters and before loops shorten it.
    /// The default, `None`, takes a way from the top left to the bottom right, of up to 500.
    pub route_length: Option<f32>,
    /// Which game to build for. Normal and hard stages choose their own rails, and their way climbs the page.
    /// Default: classic.
    pub difficulty: Difficulty,
}

impl BuildOptions {
    /// The defaults listed on each field.
    pub const DEFAULT: Self = Self {
        seed: None,
        ball_radius: Stage::BALL_RADIUS,
        bridge_width: None,
        loops: 0,
        rails: 1.0,
        lifts: None,
        ramps: true,
        route_length: None,
        difficulty: Difficulty::Classic,
    };

    setters! {
        with_ball_radius => ball_radius: f32,
        with_loops => loops: usize,
        with_rails => rails: f32,
        with_ramps => ramps: bool,
        with_difficulty => difficulty: Difficulty,
    }

    /// Sets the seed; takes a number or an `Option`.
    #[must_use]
    pub fn with_seed(self, seed: impl Into<Option<u64>>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Sets [`bridge_width`](Self::bridge_width).
    #[must_use]
    pub const fn with_bridge_width(self, diameters: f32) -> Self {
        Self { bridge_width: Some(diameters), ..self }
    }

    /// Sets [`lifts`](Self::lifts).
    #[must_use]
    pub const fn with_lifts(self, count: usize) -> Self {
        Self { lifts: Some(count), ..self }
    }

    /// Sets [`route_length`](Self::route_length).
    #[must_use]
    pub const fn with_route_length(self, diameters: f32) -> Self {
        Self { route_length: Some(diameters), ..self }
    }

    /// `radii` is the range of the ball's radius, which depends on what is built from.
    pub(super) fn check(&self, radii: [f32; 2]) -> Result<(), Error> {
        for (name, value, [least, most]) in [
            ("ball_radius", Some(self.ball_radius), radii),
            ("bridge_width", self.bridge_width, [1.5, 10.0]),
            ("rails", Some(self.rails), [0.0, 1.0]),
            ("route_length", self.route_length, [1.0, 100_000.0]),
        ] {
            if let Some(value) = value
                && !(least..=most).contains(&value)
            {
                return Err(Error::BadOption { name, value, least, most });
            }
        }
        Ok(())
    }

    /// The size of one of the builder's pixels, in the input's. The builder works with the default ball.
    pub(super) fn scale(&self) -> f32 {
        self.ball_radius / Stage::BALL_RADIUS
    }

    /// What a page's stage must pass.
    pub(super) fn strictness(&self) -> Strictness {
        let is_default = self.with_seed(None).with_difficulty(Difficulty::Classic) == Self::DEFAULT;
        if is_default { Strictness::Classic } else { Strictness::Playable }
    }
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}
